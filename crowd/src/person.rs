//! All that is kept of one walker, and its part in a substep before and after it steers.

use glam::Vec2;

use crate::course::Course;
use crate::errand::{Errand, Presence, Progress};
use crate::figure::{Claim, Figure, Gait, Stride};
use crate::map::Map;
use crate::patience::Patience;

/// The speed of someone who has no errand and must move, in metres a second.
const AMBLE: f32 = 1.0;
/// The seconds without gain after which a walker gives up, if it knows that its way is blocked.
const BLOCKED: f32 = 20.0;
/// The same in any case. It is longer than a thousand take to pass one door.
const DESPAIR: f32 = 1200.0;
/// The seconds that a walker tries for a spot that is at hand, before it makes do.
const AT_HAND: f32 = 4.5;
/// The seconds without gain after which it stops behind those who stand round its goal.
const JOINING: f32 = 0.5;
/// The seconds without gain after which it seeks a way round someone pinned who is only in view.
const SUSPICION: f32 = 3.0;
/// The seconds that it tries to leave a barrier before it pushes past whatever cannot move.
const SQUEEZE: f32 = 2.0;

/// One walker.
#[derive(Clone, Debug, Default)]
pub(crate) struct Person {
    /// Its centre.
    pub position: Vec2,
    /// What rounding has left out of that. Far from the origin, it would add up to an overlap.
    pub residue: Vec2,
    /// Its velocity over the last substep.
    pub velocity: Vec2,
    /// How it counts for the others.
    pub presence: Presence,
    /// How its errand stands.
    pub progress: Progress,
    /// Its errand, while that is under way.
    pub course: Option<Course>,
    /// The errand that brought it to where it stands.
    pub settled: Option<Errand>,
    /// Whether it is known to be clear of every barrier.
    pub is_footed: bool,
    /// How far it can go before it need look for solids again.
    pub room: f32,
    /// The right of way that someone has lent it.
    pub lent: Option<Claim>,
    /// How it has been held up.
    pub patience: Patience,
}

impl Person {
    /// One with a number of its own.
    pub fn new(number: u32, presence: Presence) -> Self {
        Self { presence, patience: Patience::new(number), ..Self::default() }
    }

    /// Starts an errand, or changes the one that is under way.
    pub fn send(&mut self, errand: Errand) {
        match &mut self.course {
            Some(course) => course.redirect(errand),
            None => self.course = Some(Course::new(errand)),
        }
        self.progress = Progress::Walking;
        self.settled = None;
    }

    /// Ends the errand.
    pub fn finish(&mut self, progress: Progress) {
        if let Some(course) = self.course.take() {
            self.settled = (progress == Progress::Arrived).then_some(course.errand);
            self.patience.reset();
        }
        self.progress = progress;
    }

    /// Forgets what it knew of its surroundings, because it has been moved.
    pub fn disorient(&mut self) {
        self.velocity = Vec2::ZERO;
        self.is_footed = false;
        self.settled = None;
        self.lent = None;
        self.patience.reset();
        if let Some(course) = &mut self.course {
            course.forget();
        }
    }

    /// Takes in a new map.
    pub fn resurvey(&mut self, map: &Map) {
        self.is_footed = false;
        if let Some(course) = &mut self.course
            && !course.holds(map, self.position)
        {
            course.forget();
        }
    }

    /// Whether it will stay as it is, unless someone else moves.
    pub fn is_at_rest(&self) -> bool {
        let content = self.is_footed && self.course.is_none() && self.lent.is_none();
        self.presence != Presence::Afoot || content && self.velocity == Vec2::ZERO
    }

    /// Decides where it wants to go, and shows that to the others.
    pub fn intend(&mut self, map: &Map, seconds: f32) -> Figure {
        let mut figure = Figure::pinned(self.position);
        if self.presence != Presence::Afoot {
            return figure;
        }
        figure.gait = Gait::Idle;
        figure.velocity = self.velocity;
        figure.top = AMBLE;
        if let Some(exit) = self.way_out(map) {
            figure.gait =
                if self.patience.still < SQUEEZE { Gait::Leaving } else { Gait::Squeezing };
            figure.top = self.course.as_ref().map_or(AMBLE, |course| course.errand.speed.max(0.1));
            figure.heading = (exit - self.position).normalize_or_zero();
            figure.speed = figure.top.min(exit.distance(self.position) / seconds);
            figure.rank = Claim::FIRST;
        } else {
            self.follow(map, seconds, &mut figure);
            if let Some(errand) = self.settled {
                figure.gait = Gait::Settled;
                figure.goal = errand.to;
                figure.within = errand.within;
            }
        }
        let own = Claim { way: figure.heading, rank: figure.rank, ..Claim::NONE };
        let claim = self.lent.or(self.patience.is_pressing().then_some(own));
        Figure { claim: claim.unwrap_or(Claim::NONE), room: self.room, ..figure }
    }

    /// Where it must go first, if it is in a barrier.
    fn way_out(&mut self, map: &Map) -> Option<Vec2> {
        if self.is_footed {
            return None;
        }
        let exit = map.way_out(self.position, self.course.as_ref().map(|course| course.errand.to));
        self.is_footed = exit.is_none();
        self.room = 0.0;
        exit
    }

    fn follow(&mut self, map: &Map, seconds: f32, figure: &mut Figure) {
        let Some(course) = &mut self.course else { return };
        if course.review(map, self.position).is_none() {
            return self.finish(Progress::Unreachable);
        }
        if course.is_done(self.position) {
            return self.finish(Progress::Arrived);
        }
        figure.gait = Gait::Walking;
        figure.goal = course.errand.to;
        figure.top = course.errand.speed;
        figure.within = course.errand.within;
        figure.left = course.left(self.position);
        figure.next = course.next;
        (figure.heading, figure.speed) = course.wish(self.position, seconds);
        figure.rank = self.patience.rank(figure.left);
        figure.recoil = self.patience.recoil();
    }

    /// Takes a stride. Returns how far to look for a detour, if it wants one.
    pub fn advance(&mut self, stride: &Stride, seconds: f32) -> Option<f32> {
        let before = self.position;
        let moved = stride.velocity * seconds + self.residue;
        if stride.velocity != Vec2::ZERO {
            self.position += moved;
            self.residue = moved - (self.position - before);
        }
        self.velocity = stride.velocity;
        self.lent = stride.lent;
        self.room = stride.room - self.position.distance(before);
        if !self.is_footed {
            self.patience.record(self.position, stride, false, seconds);
            return None;
        }
        let course = self.course.as_mut()?;
        course.record(self.position, seconds);
        self.patience.record(self.position, stride, course.stalled == 0.0, seconds);
        let crowded_out = stride.joined && course.stalled > JOINING || course.hovered > AT_HAND;
        let endurance = if course.failures > 0 { BLOCKED } else { DESPAIR };
        if crowded_out || course.is_done(self.position) {
            self.finish(Progress::Arrived);
        } else if course.stalled > endurance {
            self.finish(Progress::Unreachable);
        } else if stride.obstructed || stride.by_fixture && course.stalled > SUSPICION {
            return course.detour_due();
        }
        None
    }
}
