//! The ground as the body has reported it, over which `route` is measured.

use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec2, Vec3Swizzles};
use pathema_crowd::Map;
use pathema_protocol::{Ground, Name};
use serde::{Deserialize, Serialize};

/// The survey of each site.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ways(Vec<Survey>);

#[derive(Clone, Serialize, Deserialize)]
struct Survey {
    site: Option<Name>,
    ground: Ground,
    /// The least and the greatest corners of its floors.
    bounds: [Vec2; 2],
    /// Made when it is first needed, which in most plays is never.
    #[serde(skip)]
    map: Arc<OnceLock<Map>>,
}

impl std::fmt::Debug for Survey {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.site.fmt(formatter)
    }
}

impl Ways {
    /// Takes a survey, in place of any of the same site.
    pub fn learn(&mut self, site: Option<Name>, ground: Ground) {
        self.0.retain(|survey| survey.site != site);
        let corners = ground.floors.iter().flatten().filter(|corner| corner.is_finite());
        let bounds = corners
            .map(|&corner| [corner; 2])
            .reduce(|[low, high], [corner, _]| [low.min(corner), high.max(corner)]);
        self.0.extend(bounds.map(|bounds| Survey { site, ground, bounds, map: Arc::default() }));
    }

    /// Metres by the way from one point to another, or `None` if there is no way. Off any ground
    /// that has been surveyed, the way is straight.
    pub fn route(&self, from: DVec3, to: DVec3) -> Option<f64> {
        let start = from.xz().as_vec2();
        let holds = |survey: &&Survey| start.clamp(survey.bounds[0], survey.bounds[1]) == start;
        // A site lies over the programme's set, and is surveyed after it.
        let Some(survey) = self.0.iter().filter(holds).max_by_key(|survey| survey.site.is_some())
        else {
            return Some(from.distance(to));
        };
        let map = survey.map.get_or_init(|| Map::new(&survey.ground));
        map.route(start, to.xz().as_vec2()).map(f64::from)
    }
}
