//! Following a path.

use glam::Vec2;

use crate::LIMIT;
use crate::errand::Errand;
use crate::map::Map;

/// How near to a point is at it, in metres.
const THERE: f32 = 0.02;
/// How many metres a walker goes between looks at its path.
const GLANCE: f32 = 0.4;
/// The same when it is turning a corner, or held up.
const CLOSE_GLANCE: f32 = 0.03;
/// The metres from a corner within which it is turning it.
const TURNING: f32 = 1.0;
/// The metres from the end within which it is a step away.
const LAST_STEP: f32 = 0.6;
/// A path is found again when its goal has moved by this share of what lies beyond the next corner.
const DRIFT: f32 = 0.15;
/// The deceleration at the end, in m/s².
const BRAKING: f32 = 3.0;

/// An errand under way.
#[derive(Clone, Debug, Default)]
pub(crate) struct Course {
    /// What was asked.
    pub errand: Errand,
    /// Where the errand led when the path was found. There is none before that.
    pub planned: Option<Vec2>,
    /// The corner that the walker is making for, or the path's end.
    pub next: Vec2,
    /// The corners after it, the end first.
    pub later: Vec<Vec2>,
    /// The length of the path after `next`.
    pub beyond: f32,
    /// How far short of the path's end is near enough.
    pub spare: f32,
    /// How many corners, from `next` on, go round something that is not on the map.
    pub forced: usize,
    /// Where the walker last looked at its path.
    pub looked: Vec2,
    /// The least that has been left to walk. It starts at the greatest `f32`, as JSON has no infinity.
    pub best: f32,
    /// The seconds since that was bettered.
    pub stalled: f32,
    /// How many of those, lately, it has spent within a step of the end.
    pub hovered: f32,
    /// How many detours it has sought in that time.
    pub detours: u32,
    /// How many of the last could not be found.
    pub failures: u32,
}

impl Course {
    /// One that has no path yet.
    pub fn new(errand: Errand) -> Self {
        Self { errand, next: errand.to, looked: errand.to, best: f32::MAX, ..Self::default() }
    }

    /// Changes the errand, and keeps the path for as long as it serves.
    pub fn redirect(&mut self, errand: Errand) {
        self.best = (self.best + errand.to.distance(self.errand.to) * 2.0).min(f32::MAX);
        if errand.within != self.errand.within {
            self.planned = None;
        }
        self.errand = errand;
    }

    /// Drops the path.
    pub fn forget(&mut self) {
        *self = Self::new(self.errand);
    }

    /// Whether the path is still good on a new map. Finding every path again would stall a large
    /// crowd.
    pub fn holds(&self, map: &Map, position: Vec2) -> bool {
        let mut from = position;
        let mut corners = std::iter::once(&self.next).chain(self.later.iter().rev());
        corners.all(|&corner| map.is_clear(std::mem::replace(&mut from, corner), corner))
            && (from == self.errand.to || !map.is_free(self.errand.to))
    }

    /// How far is left to walk.
    pub fn left(&self, position: Vec2) -> f32 {
        position.distance(self.next) + self.beyond - self.spare
    }

    /// Whether the walker is near enough, on a path that is up to date.
    pub fn is_done(&self, position: Vec2) -> bool {
        let slack = if self.spare > THERE { 0.0 } else { THERE - self.spare };
        self.planned.is_some() && self.left(position) <= slack
    }

    /// Brings the path up to date. `None` if there is no way.
    pub fn review(&mut self, map: &Map, position: Vec2) -> Option<()> {
        let drift = self.planned.map_or(f32::INFINITY, |to| to.distance(self.errand.to));
        if drift > DRIFT * self.beyond {
            self.replan(map, position)?;
        }
        let turning = !self.later.is_empty() && position.distance(self.next) < TURNING;
        let glance = if turning || self.stalled > 0.5 { CLOSE_GLANCE } else { GLANCE };
        if position.distance(self.looked) > glance || turning && self.is_at_corner(position) {
            self.look(map, position)?;
        }
        Some(())
    }

    fn is_at_corner(&self, position: Vec2) -> bool {
        position.distance(self.next) < if self.forced > 0 { 0.2 } else { 0.05 }
    }

    /// Cuts the corners that can be cut, and finds the way back to a path that is out of sight.
    fn look(&mut self, map: &Map, position: Vec2) -> Option<()> {
        self.looked = position;
        let Some(here) = map.footing(position) else { return self.replan(map, position) };
        let mut advanced = false;
        while let Some(&after) = self.later.last() {
            if !(self.is_at_corner(position) || self.forced == 0 && map.sees(here, after)) {
                break;
            }
            self.beyond = (self.beyond - self.next.distance(after)).max(0.0);
            self.next = after;
            self.forced = self.forced.saturating_sub(1);
            advanced = true;
            self.later.pop();
        }
        if self.later.is_empty() {
            self.beyond = 0.0;
        }
        if !advanced && !map.sees(here, self.next) && !map.is_clear(position, self.next) {
            let rejoin = self.later.pop().unwrap_or(self.next);
            self.forced = 0;
            self.splice(position, &map.path(position, rejoin)?);
        }
        Some(())
    }

    fn replan(&mut self, map: &Map, position: Vec2) -> Option<()> {
        self.later.clear();
        self.planned = Some(self.errand.to);
        self.forced = 0;
        self.splice(position, &map.path(position, self.errand.to)?);
        Some(())
    }

    /// Puts a path from the walker before the `later` corners.
    fn splice(&mut self, position: Vec2, path: &[Vec2]) {
        self.later.extend(path.iter().skip(1).rev());
        let end = self.later.first().copied().unwrap_or(position);
        self.beyond = self.later.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        self.next = self.later.pop().unwrap_or(position);
        self.spare = (self.errand.within - end.distance(self.errand.to)).max(0.0);
        self.looked = position;
    }

    /// How many metres to look for a detour, if it is time to. Each try waits longer, and each failure
    /// makes it look farther.
    pub fn detour_due(&mut self) -> Option<f32> {
        let wait = 0.3 + (self.detours * self.detours) as f32;
        if self.stalled <= wait {
            return None;
        }
        self.detours += 1;
        Some(match self.failures {
            0 => 5.0,
            1 => 10.0,
            2 => 20.0,
            // All the ground, by which the detour goes to the very end.
            _ => 4.0 * LIMIT,
        })
    }

    /// Goes round what is not on the map, by a local map that has it, to a point along the path
    /// that is within that map's reach.
    pub fn detour(&mut self, local: &Map, position: Vec2, reach: f32) {
        // The point differs from try to try, since it may itself be taken.
        let mut ahead = 0.6 * reach + 0.4 * (self.detours % 3) as f32;
        let mut from = position;
        let mut to = self.next;
        let mut kept = self.later.len();
        while kept > 0 && from.distance(to) < ahead {
            ahead -= from.distance(to);
            kept -= 1;
            from = to;
            to = self.later[kept];
        }
        let rejoin = from.move_towards(to, ahead);
        // From a crack that is too narrow, `path` would be glad to start on the far side.
        let Some(path) = local.nearest_free(position).and_then(|start| local.path(start, rejoin))
        else {
            self.failures += 1;
            return;
        };
        self.failures = 0;
        self.later.truncate(kept);
        if rejoin != to || kept > 0 {
            self.later.push(to);
        }
        self.forced = path.len().saturating_sub(2);
        self.splice(position, &path);
        self.best = self.best.max(self.left(position));
    }

    /// The direction and the speed that the walker would take if it were alone.
    pub fn wish(&self, position: Vec2, seconds: f32) -> (Vec2, f32) {
        let mut aim = self.next - position;
        let mut speed = self.errand.speed;
        if let Some(&after) = self.later.last() {
            // A wide berth leaves room to turn, and brings walkers to the middle of a door.
            let outward = aim.perp() * -aim.perp_dot(after - self.next).signum();
            aim += (outward * 0.5).clamp_length_max(if self.forced > 0 { 0.05 } else { 0.2 });
        } else {
            speed = speed.min(aim.length() / seconds);
        }
        let stopping = (2.0 * BRAKING * self.left(position).max(THERE)).sqrt();
        (aim.normalize_or_zero(), speed.min(stopping))
    }

    /// Notes how a substep went.
    pub fn record(&mut self, position: Vec2, seconds: f32) {
        let left = self.left(position);
        self.stalled += seconds;
        self.hovered = if left < LAST_STEP { self.hovered + seconds } else { 0.0 };
        if left < self.best - 0.1 * self.errand.speed.min(1.0) {
            self.best = left;
            self.stalled = 0.0;
            self.hovered = 0.0;
            self.detours = 0;
            self.failures = 0;
        }
    }
}
