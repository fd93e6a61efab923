//! The ground as the body has reported it, over which `route` is measured.

use glam::{DVec3, Vec2};
use pathema_protocol::{Ground, Name};
use serde::{Deserialize, Serialize};

#[cfg(feature = "ground")]
pub(crate) type LazyMap = std::sync::Arc<std::sync::OnceLock<pathema_crowd::Map>>;
#[cfg(not(feature = "ground"))]
pub(crate) type LazyMap = std::marker::PhantomData<()>;

/// The survey of each site.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Surveys(Vec<Survey>);

#[derive(Clone)]
pub(crate) struct Survey {
    /// `None` for the programme's own set.
    pub site: Option<Name>,
    pub ground: Ground,
    /// The least and the greatest corners of its floors.
    pub bounds: [Vec2; 2],
    /// Made when it is first needed, which in most plays is never.
    pub map: LazyMap,
}

impl Surveys {
    /// Takes a survey, in place of any of the same site.
    pub fn learn(&mut self, site: Option<Name>, mut ground: Ground) {
        self.0.retain(|survey| survey.site != site);
        // A map would leave these out, and a snapshot could not hold them.
        ground.floors.retain(|corners| corners.iter().all(|corner| corner.is_finite()));
        ground.barriers.retain(|corners| corners.iter().all(|corner| corner.is_finite()));
        let corners = || ground.floors.iter().flatten().copied();
        if let Some((low, high)) = corners().reduce(Vec2::min).zip(corners().reduce(Vec2::max)) {
            self.0.push(Survey { site, ground, bounds: [low, high], map: LazyMap::default() });
        }
    }

    /// Drops the surveys of the sites that pass a test.
    pub fn forget(&mut self, is_gone: impl Fn(&str) -> bool) {
        self.0.retain(|survey| !survey.site.as_deref().is_some_and(&is_gone));
    }

    /// Metres by the way from one point to another, or `None` if there is no way. Off any ground
    /// that has been surveyed, the way is straight.
    #[cfg(feature = "ground")]
    pub fn route(&self, from: DVec3, to: DVec3) -> Option<f64> {
        use glam::Vec3Swizzles;
        let start = from.xz().as_vec2();
        let holds = |survey: &&Survey| start.clamp(survey.bounds[0], survey.bounds[1]) == start;
        // A site lies over the programme's set, and is surveyed after it.
        let Some(survey) = self.0.iter().filter(holds).max_by_key(|survey| survey.site.is_some())
        else {
            return Some(from.distance(to));
        };
        let map = survey.map.get_or_init(|| pathema_crowd::Map::new(&survey.ground));
        map.route(start, to.xz().as_vec2()).map(f64::from)
    }

    /// A game surveys nothing.
    #[cfg(not(feature = "ground"))]
    pub fn route(&self, from: DVec3, to: DVec3) -> Option<f64> {
        Some(from.distance(to))
    }
}
