//! What walkers see of one another, and what each makes of it.

use glam::Vec2;

use crate::RADIUS;

/// The distance between the centres of two who touch, in metres.
pub(crate) const TOUCH: f32 = 2.0 * RADIUS;

/// What a walker is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Gait {
    /// It cannot be moved.
    #[default]
    Pinned,
    /// It has nowhere to go.
    Idle,
    /// It is idle where an errand brought it.
    Settled,
    /// It follows a path.
    Walking,
    /// It is getting out of a barrier.
    Leaving,
    /// It could not get out of a barrier, and now pushes past whatever cannot move.
    Squeezing,
}

/// A call for others to make way.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Claim {
    /// The direction in which room is wanted.
    pub way: Vec2,
    /// Those of lower rank heed it.
    pub rank: f32,
    /// How many have passed it on.
    pub hands: u8,
    /// Whether its maker is itself making way.
    pub backing: bool,
}

impl Claim {
    /// The highest rank.
    pub const FIRST: f32 = 1000.0;
    /// One that no one heeds.
    pub const NONE: Self = Self { way: Vec2::ZERO, rank: f32::MIN, hands: 0, backing: false };
}

/// A walker as it begins a substep.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Figure {
    /// Its centre.
    pub position: Vec2,
    /// Its velocity over the last substep.
    pub velocity: Vec2,
    /// The direction that it would take if it were alone, or zero.
    pub heading: Vec2,
    /// The speed that it would take.
    pub speed: f32,
    /// Its greatest speed.
    pub top: f32,
    /// Where its errand leads, or led.
    pub goal: Vec2,
    /// How near to that is near enough.
    pub within: f32,
    /// How far it has left to walk.
    pub left: f32,
    /// Its next corner.
    pub next: Vec2,
    /// How far it can go before it need look for solids.
    pub room: f32,
    /// Its own right of way.
    pub rank: f32,
    /// What it asks of those in its way.
    pub claim: Claim,
    /// If it is backing out of a wedge, how far to its right, from -1 to 1.
    pub recoil: Option<f32>,
    /// What it is doing.
    pub gait: Gait,
}

impl Figure {
    /// One who does nothing.
    pub fn pinned(position: Vec2) -> Self {
        let (rank, claim) = (f32::MIN, Claim::NONE);
        Self { position, goal: position, next: position, rank, claim, ..Self::default() }
    }

    /// The velocity that it would take if it were alone.
    pub fn wish(&self) -> Vec2 {
        self.heading * self.speed
    }

    /// Whether either of two walkers is headed for the other's next corner.
    pub fn shares_way(&self, other: &Self) -> bool {
        let passes = |walker: &Self, point: Vec2| {
            let offset = point - walker.position;
            (offset.dot(walker.heading) > 0.0) & (offset.perp_dot(walker.heading).abs() < 1.5)
        };
        (self.heading.dot(other.heading) > 0.0)
            & (passes(self, other.next) | passes(other, self.next))
    }

    /// Whether it is another's turn first. At a door the nearer goes first, wherever each is bound.
    pub fn defers_to(&self, other: &Self) -> bool {
        let middle = self.position.midpoint(other.position);
        let is_nearer = self.next.distance_squared(middle) < other.next.distance_squared(middle);
        let corner = if is_nearer { self.next } else { other.next };
        let is_at_door = corner.distance(middle) < 2.0 && self.heading.dot(other.heading) > -0.5;
        if !is_at_door && !self.shares_way(other) {
            return other.rank > self.rank;
        }
        let lead = self.position.distance(corner) - other.position.distance(corner);
        // Rank parts those who are abreast.
        lead + 0.02 * (other.rank - self.rank).signum() > 0.0
    }

    /// Whether another was sent to the same point, got there first and stands nearer.
    pub fn comes_after(&self, other: &Self) -> bool {
        self.gait == Gait::Walking
            && other.gait == Gait::Settled
            && self.goal.distance(other.goal) < 0.3
            && other.within < self.within + 0.3
            && other.position.distance(self.goal) < self.position.distance(self.goal)
    }
}

/// Another walker, from where one stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Neighbour<'a> {
    /// Who it is.
    pub figure: &'a Figure,
    /// The unit vector towards it.
    pub bearing: Vec2,
    /// From centre to centre.
    pub distance: f32,
}

impl Neighbour<'_> {
    /// From skin to skin.
    pub fn gap(&self) -> f32 {
        self.distance - TOUCH
    }
}

/// What a walker chose, and what it noticed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stride {
    /// Its velocity for this substep.
    pub velocity: Vec2,
    /// How far it could go from where it stood before it need look for solids.
    pub room: f32,
    /// The right of way that someone has lent it.
    pub lent: Option<Claim>,
    /// Whether it is much slower than the density explains.
    pub held_up: bool,
    /// Whether it touches someone who can move.
    pub touching: bool,
    /// Whether someone is close in front, and wants to go the other way.
    pub confronted: bool,
    /// Whether it has come to those who stand round its goal.
    pub joined: bool,
    /// Whether something that is not on the map, and will not move, is close in front.
    pub obstructed: bool,
    /// Whether someone who is pinned is in view, and so may be what holds up those in front.
    pub by_fixture: bool,
}
