//! Fades a model's clips and morph targets in and out.

use pathema_protocol::{Blend, Name};
use smallvec::SmallVec;

use super::{Kind, Performance};

/// The seconds that a fade takes.
const FADE: f32 = 0.25;

/// Moves a pose's blends toward those that features ask for, and the clips and gestures that are being played.
pub(crate) fn fade_blends(
    blends: &mut Vec<Blend>,
    felt: &[(Name, f32)],
    performances: &[Performance],
    seconds: f32,
) {
    let mut wanted = SmallVec::<[(Name, f32, Option<f32>); 4]>::from_iter(
        felt.iter().map(|it| (it.0.clone(), it.1, None)),
    );
    for performance in performances {
        let age = Some(pathema_protocol::seconds(performance.age) as f32);
        for step in performance.lines.front().into_iter().flatten().filter(|it| !it.is_over) {
            match &step.kind {
                Kind::Clip(name) => wanted.push((name.clone(), step.strength(), age)),
                Kind::Gesture(gesture) => {
                    wanted.push((gesture.name().into(), step.strength(), age))
                }
                _ => {}
            }
        }
    }
    for (name, ..) in &wanted {
        if blends.iter().all(|it| it.name != *name) {
            blends.push(Blend { name: name.clone(), weight: 0.0, time: 0.0 });
        }
    }
    blends.retain_mut(|blend| {
        let (weight, time) = match wanted.iter().rfind(|it| it.0 == blend.name) {
            // It goes round once an hour, so that an `f32` stays fine.
            Some(&(_, weight, age)) => (weight, age.unwrap_or((blend.time + seconds) % 3600.0)),
            None => (0.0, blend.time),
        };
        blend.weight += (weight - blend.weight).clamp(-seconds / FADE, seconds / FADE);
        blend.time = time;
        blend.weight > 0.0 || weight > 0.0
    });
}
