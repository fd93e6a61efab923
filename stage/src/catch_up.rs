//! Makes the frames that bring a stage up to date, where there is no body to give them.

use std::collections::BTreeSet;

use pathema_protocol::{Entrance, Frame, Programme, Scene, Site};

use crate::view::{Figure, View};

impl View {
    /// A frame that leads from the programme that the stage opened with to this view.
    pub fn changes_since(&self, programme: &Programme) -> Frame {
        let cast = BTreeSet::from_iter(programme.cast.iter().map(|entrance| &entrance.name));
        let present = BTreeSet::from_iter(self.figures.iter().map(|figure| &figure.pose.who));
        let newcomers = self.figures.iter().filter(|figure| !cast.contains(&figure.pose.who));
        Frame {
            time: self.time,
            left: cast.difference(&present).map(|&name| name.clone()).collect(),
            built: self.sites.iter().map(|site| Site::clone(site)).collect(),
            entered: newcomers.map(|figure| self.entrance(figure, programme)).collect(),
            poses: self.figures.iter().map(|figure| figure.pose.clone()).collect(),
            ..Frame::default()
        }
    }

    /// The frame that leads from this view to a scene.
    pub fn changes_to(&self, scene: Scene) -> Frame {
        let Scene { time, poses, mut entered, mut built, sounds, effects, cues, .. } = scene;
        let were = BTreeSet::from_iter(self.figures.iter().map(|figure| &figure.pose.who));
        let are = BTreeSet::from_iter(poses.iter().map(|pose| &pose.who));
        let left = were.difference(&are).map(|&name| name.clone()).collect();
        let gone = self.sites.iter().filter(|site| built.iter().all(|it| it.name != site.name));
        let struck = gone.map(|site| site.name.clone()).collect();
        entered.retain(|entrance| !were.contains(&entrance.name));
        built.retain(|site| self.sites.iter().all(|it| it.name != site.name));
        Frame {
            time,
            left,
            struck,
            built,
            entered,
            poses,
            sounds,
            effects,
            cues,
            ..Frame::default()
        }
    }

    /// As if a figure came on where it now is.
    fn entrance(&self, figure: &Figure, programme: &Programme) -> Entrance {
        let at = figure.pose.position;
        // A site's rooms come first, since they lie within the set's areas.
        let areas = self.sites.iter().flat_map(|site| &site.areas).chain(&programme.areas);
        let nearest =
            areas.min_by(|a, b| a.distance_squared(at).total_cmp(&b.distance_squared(at)));
        Entrance {
            name: figure.pose.who.clone(),
            character: figure.character,
            area: nearest.map(|area| area.name.clone()).unwrap_or_default(),
            at: Some(at),
            role: figure.role.clone(),
            sight: None,
        }
    }
}
