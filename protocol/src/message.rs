//! What the ring's messages have in common: each can take in a later one.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Name;
use crate::frame::Frame;
use crate::report::Report;
use crate::scene::Scene;
use crate::script::Script;
use crate::wire::Wire;

/// What passes along one of the ring's channels.
pub trait Message:
    Default + Send + Serialize + DeserializeOwned + Into<Wire> + TryFrom<Wire, Error = Wire> + 'static
{
    /// Folds a later message into this one, for a sender that finds its channel full. Nothing is
    /// lost but poses, of which the latest win.
    fn merge(&mut self, later: Self);
}

impl Message for Report {
    fn merge(&mut self, later: Self) {
        self.time = later.time;
        self.news.extend(later.news);
        self.inputs.extend(later.inputs);
        self.viewpoint = later.viewpoint.or(self.viewpoint);
    }
}

impl Message for Script {
    fn merge(&mut self, later: Self) {
        self.time = later.time;
        self.changes.extend(later.changes);
        self.viewpoint = later.viewpoint.or(self.viewpoint);
        self.trace.extend(later.trace);
        self.errors.extend(later.errors);
        self.curtain |= later.curtain;
    }
}

impl Message for Frame {
    fn merge(&mut self, later: Self) {
        self.time = later.time;
        later.left.into_iter().for_each(|who| self.leave(who));
        later.struck.into_iter().for_each(|site| self.strike(site));
        self.built.extend(later.built);
        let outdated: std::collections::BTreeSet<&Name> =
            later.poses.iter().map(|pose| &pose.who).collect();
        self.poses.retain(|pose| !outdated.contains(&pose.who));
        self.poses.extend(later.poses);
        self.entered.extend(later.entered);

        self.sounds.extend(later.sounds);
        self.effects.extend(later.effects);
        self.cues.extend(later.cues);
        self.news.extend(later.news);
    }
}

impl Message for Scene {
    fn merge(&mut self, later: Self) {
        let earlier = std::mem::replace(self, later);
        self.sounds.splice(..0, earlier.sounds);
        self.effects.splice(..0, earlier.effects);
        self.cues.splice(..0, earlier.cues);
    }
}
