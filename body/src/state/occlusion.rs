//! Works out what one can see past, from walls and props.

use pathema_crowd::Screens;
use pathema_crowd::plot::Plot;
use pathema_protocol::Wall;

use super::entity::{EYE_LEVEL, Entity};

/// What cannot be seen through.
pub(crate) fn screens<'a>(walls: &[Wall], props: impl Iterator<Item = &'a Entity>) -> Screens {
    // Both faces, so that a prop that is pushed into a wall is not seen from the other side.
    let faces =
        walls.iter().filter(|wall| !wall.clear && wall.height >= EYE_LEVEL).flat_map(|wall| {
            let [a, b, c, d] = Plot::of_wall(wall).corners();
            [[a, b], [c, d]]
        });
    // Its diagonals hide all that a prop does. They stop short, to leave its own corners in sight.
    let diagonals = props.filter(|prop| prop.screens()).flat_map(|prop| {
        let [a, b, c, d] = prop.plot().grown(-0.02).corners();
        [[a, c], [b, d]]
    });
    Screens::new(faces.chain(diagonals))
}
