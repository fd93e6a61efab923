//! Cuts doors out of the walls that they lie along.

use glam::DVec2;

/// How far a door's ends may be from the face of a wall that it cuts, in metres.
const SLACK: f64 = 0.05;
/// What is left of a wall is dropped if it is shorter than this, in metres.
const SLIVER: f64 = 0.005;
/// How many times a wall may be tried against a group of doors, in all.
const TRIES: usize = 50_000_000;
/// How many gaps there may be, in all.
const GAPS: usize = 2_000_000;

/// A straight wall, on the ground.
pub(super) struct Run {
    pub from: DVec2,
    pub to: DVec2,
    /// Half its thickness.
    pub half: f64,
}

/// A doorway, on the ground.
pub(super) struct Door {
    pub from: DVec2,
    pub to: DVec2,
}

/// Walls with their doors cut out.
pub(super) struct Cut {
    /// What is left, in order: the run that each piece is of, and its ends.
    pub pieces: Vec<(usize, DVec2, DVec2)>,
    /// Whether each door cut anything.
    pub used: Vec<bool>,
    /// Whether each run has a gap in it.
    pub pierced: Vec<bool>,
}

impl Run {
    /// A point as a distance along the run, and one to its side.
    fn local(&self, point: DVec2) -> DVec2 {
        let way = (self.to - self.from).normalize_or_zero();
        DVec2::new(way.dot(point - self.from), way.perp_dot(point - self.from))
    }

    /// Whether a door inside a box could cut it.
    fn nears(&self, least: DVec2, most: DVec2) -> bool {
        let reach = self.half + SLACK;
        let way = (self.to - self.from).normalize_or_zero();
        let aside = self.local(least.midpoint(most)).y.abs();
        (self.from.min(self.to) - reach).cmple(most).all()
            && (self.from.max(self.to) + reach).cmpge(least).all()
            && aside <= reach + way.perp().abs().dot(most - least) / 2.0
    }

    /// The stretch of it that a door takes away.
    fn gap(&self, door: &Door) -> Option<(f64, f64)> {
        let (one, other) = (self.local(door.from), self.local(door.to));
        let (start, end) = (one.x.min(other.x), one.x.max(other.x));
        let along = one.y.abs().max(other.y.abs()) <= self.half + SLACK
            && (one.y - other.y).abs() < end - start;
        let (start, end) = (start.max(0.0), end.min(self.from.distance(self.to)));
        (along && end - start > SLIVER).then_some((start, end))
    }
}

/// Finds which doors cut which walls.
struct Search<'a> {
    runs: &'a [Run],
    doors: &'a [Door],
    /// A run, and a stretch of it that is open.
    gaps: Vec<(usize, (f64, f64))>,
    used: Vec<bool>,
    tries: usize,
}

impl Search<'_> {
    /// Halves the doors again and again, each half keeping only the walls that come near it, so
    /// that a town's worth of them takes no longer than to sort.
    fn meet(&mut self, runs: &[usize], doors: &mut [usize]) -> Option<()> {
        self.tries += runs.len();
        if self.tries > TRIES || self.gaps.len() > GAPS {
            return None;
        }
        if let [door] = *doors {
            for &run in runs {
                let gap = self.runs[run].gap(&self.doors[door]);
                self.used[door] |= gap.is_some();
                self.gaps.extend(gap.map(|gap| (run, gap)));
            }
        } else if !runs.is_empty() && !doors.is_empty() {
            let ends = doors.iter().flat_map(|&door| [self.doors[door].from, self.doors[door].to]);
            let (least, most) = ends.fold((DVec2::MAX, DVec2::MIN), |(least, most), end| {
                (least.min(end), most.max(end))
            });
            let near = runs.iter().copied().filter(|&run| self.runs[run].nears(least, most));
            let (near, axis) = (Vec::from_iter(near), (most - least).max_position());
            let middle = doors.len() / 2;
            let place = |door: usize| self.doors[door].from[axis];
            doors
                .select_nth_unstable_by(middle, |&one, &other| place(one).total_cmp(&place(other)));
            let (first, second) = doors.split_at_mut(middle);
            self.meet(&near, first)?;
            self.meet(&near, second)?;
        }
        Some(())
    }
}

/// Cuts every door out of every wall. Gives `None` if too many of them are in one place.
pub(super) fn cut(runs: &[Run], doors: &[Door]) -> Option<Cut> {
    let used = vec![false; doors.len()];
    let mut search = Search { runs, doors, gaps: Vec::new(), used, tries: 0 };
    search.meet(&Vec::from_iter(0..runs.len()), &mut Vec::from_iter(0..doors.len()))?;
    search.gaps.sort_by(|one, other| one.0.cmp(&other.0).then(one.1.0.total_cmp(&other.1.0)));

    let mut pierced = vec![false; runs.len()];
    for &(run, _) in &search.gaps {
        pierced[run] = true;
    }
    let mut gaps = search.gaps.into_iter().peekable();
    let mut pieces = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let (length, mut reached) = (run.from.distance(run.to), 0.0_f64);
        let point = |along: f64| run.from.lerp(run.to, along / length);
        let own = std::iter::from_fn(|| gaps.next_if(|gap| gap.0 == index).map(|gap| gap.1));
        for (start, end) in own.chain([(length, length)]) {
            if start - reached > SLIVER {
                pieces.push((index, point(reached), point(start)));
            }
            reached = reached.max(end);
        }
    }
    Some(Cut { pieces, used: search.used, pierced })
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;

    fn run(from: [f64; 2], to: [f64; 2]) -> Run {
        Run { from: from.into(), to: to.into(), half: 0.1 }
    }

    fn door(from: [f64; 2], to: [f64; 2]) -> Door {
        Door { from: from.into(), to: to.into() }
    }

    #[test]
    fn doors_may_overlap_run_backwards_and_overhang_but_not_cross() {
        let runs = [run([0.0, 0.0], [16.0, 0.0]), run([3.0, 4.0], [3.0, 0.0])];
        let doors = [
            door([4.0, 0.1], [2.0, 0.1]),
            door([3.0, 0.0], [5.0, 0.0]),
            door([14.0, 0.0], [20.0, 0.0]),
            door([8.0, -0.1], [8.0, 0.1]),
            door([8.0, 0.2], [9.0, 0.2]),
        ];
        let Cut { pieces, used, .. } = cut(&runs, &doors).unwrap();
        let left = [
            (0, dvec2(0.0, 0.0), dvec2(2.0, 0.0)),
            (0, dvec2(5.0, 0.0), dvec2(14.0, 0.0)),
            (1, dvec2(3.0, 4.0), dvec2(3.0, 0.0)),
        ];
        assert_eq!((pieces, used), (left.into(), vec![true, true, true, false, false]));
    }

    #[test]
    fn each_of_many_doors_finds_its_wall_at_any_angle() {
        let (mut runs, mut doors) = (Vec::new(), Vec::new());
        for index in 0..20_000 {
            let from = dvec2(f64::from(index % 100), f64::from(index / 100)) * 10.0;
            let way = DVec2::from_angle(f64::from(index));
            runs.push(Run { from, to: from + way * 4.0, half: 0.1 });
            doors.push(Door { from: from + way, to: from + way * 2.0 });
        }
        let pieces = cut(&runs, &doors).unwrap().pieces;
        assert_eq!(pieces.len(), 2 * runs.len());
        for (piece, length) in pieces.iter().zip([1.0, 2.0].iter().cycle()) {
            assert!((piece.1.distance(piece.2) - length).abs() < 1e-9);
        }
    }

    #[test]
    fn a_heap_of_walls_and_doors_is_refused() {
        let runs = Vec::from_iter((0..2000).map(|_| run([0.0, 0.0], [4.0, 0.0])));
        let doors = Vec::from_iter((0..2000).map(|_| door([1.0, 0.0], [2.0, 0.0])));
        assert!(cut(&runs, &doors).is_none());
    }
}
