//! The shortest ways from area to area, by their paths.

use std::collections::VecDeque;

/// The hops to an area that cannot be reached.
const UNREACHED: u32 = u32::MAX;
/// The most paths out of one area that are judged by the landmarks. A search suits a hub better.
const MOST_JUDGED: usize = 16;

/// Of equally short ways, it gives the one that at each fork takes the earliest path.
#[derive(Default)]
pub(crate) struct Routes {
    /// For each area, those that it leads to.
    paths: Vec<Vec<usize>>,
    /// For each area, those that lead to it, each with the position of that path among its own.
    entries: Vec<Vec<(usize, usize)>>,
    /// For a few areas at the outskirts, the hops from there to each.
    landmarks: Vec<Vec<u32>>,
    /// The hops from each area to the first of those.
    outward: Vec<u32>,
}

/// Which end of a search has come to an area.
#[derive(Clone, Copy, PartialEq)]
enum Reached {
    Not,
    /// The start, by its path in this position.
    FromStart(u32),
    FromEnd,
}

impl Routes {
    /// `paths` has, for each area, those that it leads to.
    pub fn new(paths: Vec<Vec<usize>>) -> Self {
        let count = paths.len();
        if count == 0 {
            return Self::default();
        }
        let mut entries = vec![Vec::<(usize, usize)>::new(); count];
        for (from, onward) in paths.iter().enumerate() {
            for (position, &to) in onward.iter().enumerate() {
                entries[to].push((from, position));
            }
        }
        let hops_from = |start: usize| hops(count, start, |area| paths[area].iter().copied());
        // Two pairs of opposite ends, which in a grid are its corners.
        let corner = farthest(&hops_from(0));
        let first = hops_from(corner);
        let second = hops_from(farthest(&first));
        let nearer = Vec::from_iter(first.iter().zip(&second).map(|(&one, &other)| one.min(other)));
        let third = hops_from(farthest(&hops_from(farthest(&nearer))));
        let fourth = hops_from(farthest(&third));
        let outward = hops(count, corner, |area| entries[area].iter().map(|entry| entry.0));
        Self { paths, entries, landmarks: vec![first, second, third, fourth], outward }
    }

    /// Whether there is a way from one area to another.
    pub fn joins(&self, from: usize, to: usize) -> bool {
        let is_by_landmark = self.outward[from] != UNREACHED && self.landmarks[0][to] != UNREACHED;
        is_by_landmark || self.next(from, to).is_some()
    }

    /// The area that is next on the shortest way from one to another, if there is a way.
    pub fn next(&self, from: usize, to: usize) -> Option<usize> {
        if from == to {
            return Some(to);
        }
        self.by_landmarks(from, to).or_else(|| Some(self.paths[from][self.search(from, to)?]))
    }

    /// The same with no search, if there is a way that is as short as the landmarks allow.
    fn by_landmarks(&self, from: usize, to: usize) -> Option<usize> {
        let fewest = |area: usize| {
            self.landmarks.iter().map(|hops| hops[to].saturating_sub(hops[area])).fold(0, u32::max)
        };
        let (mut area, mut first) = (from, None);
        for left in (0..fewest(from)).rev() {
            let mut onward = self.paths[area].iter().copied().take(MOST_JUDGED);
            area = onward.find(|&next| fewest(next) <= left)?;
            first = first.or(Some(area));
        }
        first.filter(|_| area == to)
    }

    /// The position of the path to take. It spreads from whichever end has fewer paths to try, so
    /// it never goes through all those of a hub.
    fn search(&self, from: usize, to: usize) -> Option<usize> {
        let mut reached = vec![Reached::Not; self.paths.len()];
        (reached[from], reached[to]) = (Reached::FromStart(0), Reached::FromEnd);
        let (mut ahead, mut behind) = (vec![(from, 0_usize)], vec![to]);
        while !ahead.is_empty() && !behind.is_empty() {
            let onward: usize = ahead.iter().map(|&(area, _)| self.paths[area].len()).sum();
            let back: usize = behind.iter().map(|&area| self.entries[area].len()).sum();
            if onward <= back {
                for (area, first) in std::mem::take(&mut ahead) {
                    for (position, &next) in self.paths[area].iter().enumerate() {
                        let first = if area == from { position } else { first };
                        if reached[next] == Reached::FromEnd {
                            return Some(first);
                        }
                        if reached[next] == Reached::Not {
                            reached[next] = Reached::FromStart(first as u32);
                            ahead.push((next, first));
                        }
                    }
                }
                continue;
            }
            let mut firsts = Vec::new();
            for area in std::mem::take(&mut behind) {
                for &(before, position) in &self.entries[area] {
                    match reached[before] {
                        Reached::FromStart(_) if before == from => firsts.push(position),
                        Reached::FromStart(first) => firsts.push(first as usize),
                        Reached::FromEnd => {}
                        Reached::Not => {
                            reached[before] = Reached::FromEnd;
                            behind.push(before);
                        }
                    }
                }
            }
            if !firsts.is_empty() {
                return firsts.into_iter().min();
            }
        }
        None
    }
}

/// The hops from one of `count` areas to each.
fn hops<Onward: Iterator<Item = usize>>(
    count: usize,
    start: usize,
    onward: impl Fn(usize) -> Onward,
) -> Vec<u32> {
    let (mut hops, mut open) = (vec![UNREACHED; count], VecDeque::from([start]));
    hops[start] = 0;
    while let Some(area) = open.pop_front() {
        for next in onward(area) {
            if hops[next] == UNREACHED {
                hops[next] = hops[area] + 1;
                open.push_back(next);
            }
        }
    }
    hops
}

/// The area with the most hops, of those that are reached.
fn farthest(hops: &[u32]) -> usize {
    let reached = (0..hops.len()).filter(|&area| hops[area] != UNREACHED);
    reached.max_by_key(|&area| hops[area]).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use pathema_protocol::Dice;

    use super::*;

    /// The first step to each area, by a plain search from one.
    fn first_steps(paths: &[Vec<usize>], from: usize) -> Vec<Option<usize>> {
        let (mut steps, mut open) = (vec![None; paths.len()], VecDeque::from([from]));
        steps[from] = Some(from);
        while let Some(area) = open.pop_front() {
            for &next in &paths[area] {
                if steps[next].is_none() {
                    steps[next] = if area == from { Some(next) } else { steps[area] };
                    open.push_back(next);
                }
            }
        }
        steps
    }

    fn join(paths: &mut [Vec<usize>], one: usize, other: usize) {
        paths[one].push(other);
        paths[other].push(one);
    }

    #[test]
    fn routes_are_those_of_a_plain_search() {
        let mut dice = Dice::new(1, "routes", "");
        for round in 0..200_usize {
            let count = 1 + round / 5;
            let mut any = || (dice.unit() * count as f64) as usize;
            let mut paths = vec![Vec::<usize>::new(); count];
            for _ in 0..count * (1 + round % 5) / 2 {
                let (one, other) = (any(), any());
                paths[one].push(other);
                if any() > count / 3 {
                    paths[other].push(one);
                }
            }
            let routes = Routes::new(paths.clone());
            for from in 0..count {
                for (to, step) in first_steps(&paths, from).into_iter().enumerate() {
                    assert_eq!(routes.next(from, to), step, "{from} to {to} in {paths:?}");
                    assert_eq!(routes.joins(from, to), step.is_some());
                }
            }
        }
    }

    #[test]
    fn a_grid_needs_no_search() {
        for (columns, rows) in [(7_usize, 7_usize), (9, 4), (3, 8), (12, 1)] {
            let mut paths = vec![Vec::<usize>::new(); columns * rows];
            for area in 0..columns * rows {
                if area % columns >= 1 {
                    join(&mut paths, area, area - 1);
                }
                if area >= columns {
                    join(&mut paths, area, area - columns);
                }
            }
            let routes = Routes::new(paths.clone());
            for from in 0..columns * rows {
                for (to, step) in first_steps(&paths, from).into_iter().enumerate() {
                    assert_eq!(routes.by_landmarks(from, to), step.filter(|_| from != to));
                }
            }
        }
    }
}
