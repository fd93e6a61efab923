//! Builds ground, and runs a crowd while checking what must always hold.

use glam::{Vec2, vec2};
use pathema_crowd::{Crowd, Errand, Map, Presence, Progress, Walker};
use pathema_protocol::{Dice, Ground};

/// An ordinary walking speed.
pub const SPEED: f32 = 1.34;

/// The dice for one of a test's seeds.
pub fn dice(seed: u64) -> Dice {
    Dice::new(seed, "crowd", "test")
}

/// A point in a rectangle.
pub fn somewhere(dice: &mut Dice, [x0, z0, x1, z1]: [f32; 4]) -> Vec2 {
    vec2(dice.between(x0, x1), dice.between(z0, z1))
}

/// Ground from rectangles, each as its least x and z and then its greatest.
pub fn ground(floors: &[[f32; 4]], barriers: &[[f32; 4]]) -> Ground {
    let corners = |&[a, b, c, d]: &[f32; 4]| [vec2(a, b), vec2(c, b), vec2(c, d), vec2(a, d)];
    Ground {
        floors: floors.iter().map(|&[a, b, c, d]| [vec2(a, b), vec2(c, d)]).collect(),
        barriers: barriers.iter().map(corners).collect(),
    }
}

/// A large empty floor.
pub fn field() -> Ground {
    ground(&[[-50.0, -50.0, 50.0, 50.0]], &[])
}

/// A room of 8 × 5 m west of the origin, with a door there onto a yard.
pub fn room(door: f32) -> Ground {
    let walls = [[-0.1, -8.0, 0.1, -door / 2.0], [-0.1, door / 2.0, 0.1, 8.0]];
    ground(&[[-8.0, -2.5, 0.0, 2.5], [0.0, -8.0, 16.0, 8.0]], &walls)
}

/// A floor 20 m square with boxes and thin walls at any angle, some of them overlapping.
pub fn clutter(dice: &mut Dice, count: usize, origin: Vec2) -> Ground {
    let barrier = |index: usize| {
        let centre = origin + somewhere(dice, [0.0, 0.0, 20.0, 20.0]);
        let turn =
            Vec2::from_angle(if index.is_multiple_of(2) { 0.0 } else { dice.between(0.0, 3.2) });
        let thin = index.is_multiple_of(3);
        let half = somewhere(dice, if thin { [1.0, 0.0, 3.0, 0.1] } else { [0.2, 0.2, 1.0, 1.0] });
        [half, half * vec2(-1.0, 1.0), -half, half * vec2(1.0, -1.0)]
            .map(|it| centre + turn.rotate(it))
    };
    Ground { floors: vec![[origin, origin + 20.0]], barriers: (0..count).map(barrier).collect() }
}

/// The distance from a point to the nearest barrier, worked out without the map. It is zero off
/// the floor and in a barrier.
pub fn clearance(ground: &Ground, point: Vec2) -> f32 {
    let on = |[least, most]: &[Vec2; 2]| point.cmpge(*least).all() && point.cmple(*most).all();
    let mut least = if ground.floors.iter().any(on) { f32::INFINITY } else { 0.0 };
    for corners in &ground.barriers {
        let sides =
            [0, 1, 2, 3].map(|it| (point - corners[it], corners[(it + 1) % 4] - corners[it]));
        if sides.iter().all(|(from, side)| side.perp_dot(*from) > 0.0) {
            return 0.0;
        }
        for (from, side) in sides {
            let share = (from.dot(side) / side.length_squared().max(1e-9)).clamp(0.0, 1.0);
            least = least.min(from.distance(side * share));
        }
    }
    least
}

/// A crowd on some ground.
pub struct Run {
    pub ground: Ground,
    pub map: Map,
    pub crowd: Crowd,
    /// All but those who are pinned.
    pub walkers: Vec<Walker>,
    /// The length of a step.
    pub tick: f32,
    /// The seconds so far.
    pub time: f32,
    /// Whether those who arrive are taken away, as if they had walked on.
    pub leaving: bool,
    /// When someone crossed x = 0.
    pub crossings: Vec<f32>,
}

impl Run {
    pub fn new(ground: Ground) -> Self {
        let (map, crowd) = (Map::new(&ground), Crowd::default());
        let (walkers, crossings) = (Vec::new(), Vec::new());
        Self { ground, map, crowd, walkers, tick: 0.1, time: 0.0, leaving: false, crossings }
    }

    pub fn leaving(ground: Ground) -> Self {
        Self { leaving: true, ..Self::new(ground) }
    }

    pub fn idle(&mut self, at: Vec2) -> Walker {
        self.walkers.push(self.crowd.add(at));
        self.walkers[self.walkers.len() - 1]
    }

    pub fn pin(&mut self, at: Vec2) -> Walker {
        let walker = self.crowd.add(at);
        self.crowd.set_presence(walker, Presence::Pinned);
        walker
    }

    pub fn walk(&mut self, from: Vec2, to: Vec2) -> Walker {
        let walker = self.idle(from);
        self.crowd.send(walker, Errand { to, speed: SPEED, within: 0.25 });
        walker
    }

    /// A point in a rectangle where a walker fits, and no one is.
    pub fn vacancy(&self, dice: &mut Dice, within: [f32; 4]) -> Vec2 {
        let vacant = |&point: &Vec2| self.map.is_free(point) && self.nearest(point, None) > 0.52;
        (0..10_000).map(|_| somewhere(dice, within)).find(vacant).expect("there is no room")
    }

    /// How far a point is from the nearest walker but one, up to a metre.
    pub fn nearest(&self, point: Vec2, but: Option<Walker>) -> f32 {
        let mut least = 1.0_f32;
        self.crowd.near(point, 1.0, |other, position| {
            if Some(other) != but {
                least = least.min(point.distance(position));
            }
        });
        least
    }

    pub fn positions(&self) -> Vec<Vec2> {
        self.walkers.iter().map(|&walker| self.crowd.position(walker)).collect()
    }

    /// Takes a step in which no one is too fast, overlaps another or touches a barrier.
    #[track_caller]
    pub fn step(&mut self) {
        let before = self.positions();
        self.crowd.step(&self.map, self.tick);
        self.time += self.tick;
        for (&walker, before) in self.walkers.iter().zip(before) {
            let (at, time) = (self.crowd.position(walker), self.time);
            // Far from the origin, a position is only good to 2 mm.
            let slack = if at.length() > 1000.0 { 0.015 } else { 0.003 };
            assert!(at.distance(before) < SPEED * self.tick + slack, "too fast at {at}, {time} s");
            assert!(self.nearest(at, Some(walker)) > 0.5 - slack, "an overlap at {at}, {time} s");
            assert!(clearance(&self.ground, at) > 0.25 - 2.0 * slack, "a scrape at {at}, {time} s");
            if (before.x < 0.0) != (at.x < 0.0) {
                self.crossings.push(time);
            }
        }
        if self.leaving {
            let arrived = |walker: &mut Walker| self.crowd.progress(*walker) == Progress::Arrived;
            for walker in self.walkers.extract_if(.., arrived).collect::<Vec<_>>() {
                self.crowd.remove(walker);
            }
        }
    }

    /// Steps until no one is walking, which must be within some seconds.
    #[track_caller]
    pub fn settle(&mut self, seconds: f32) {
        let end = self.time + seconds;
        while let Some(&late) = self.with(Progress::Walking).first() {
            assert!(self.time < end, "someone is still at {}", self.crowd.position(late));
            self.step();
        }
    }

    /// The same, and no one may have given up.
    #[track_caller]
    pub fn arrive(&mut self, seconds: f32) {
        self.settle(seconds);
        assert_eq!(self.with(Progress::Unreachable), []);
    }

    fn with(&self, progress: Progress) -> Vec<Walker> {
        self.walkers.iter().copied().filter(|&it| self.crowd.progress(it) == progress).collect()
    }
}
