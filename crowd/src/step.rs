//! One substep of a crowd: everyone intends, then everyone steers, then everyone moves.
//!
//! A walker steers by where the others were as the substep began, so the order does not matter.

use glam::Vec2;

use crate::RADIUS;
use crate::errand::Presence;
use crate::figure::{Figure, Gait, Stride};
use crate::grid::Grid;
use crate::map::Map;
use crate::person::Person;
use crate::plot::around;
use crate::steer::{KERB, Scratch, View};
use crate::vehicle::Vehicle;

/// Working space, kept so that it is not allocated again. Nothing in it outlasts a substep.
#[derive(Clone, Debug, Default)]
pub(crate) struct Step {
    /// By slot.
    intents: Vec<Figure>,
    /// The slots of those who are not absent.
    present: Vec<u32>,
    /// Where each of those is.
    points: Vec<Vec2>,
    /// The same by place.
    grid: Grid,
    /// In the grid's order, so that neighbours are near in memory.
    figures: Vec<Figure>,
    /// In the same order.
    strides: Vec<Stride>,
}

impl Step {
    /// Moves people on by a substep.
    pub fn run(&mut self, people: &mut [Person], map: &Map, vehicles: &[Vehicle], seconds: f32) {
        self.intents.clear();
        self.intents.extend(people.iter_mut().map(|person| person.intend(map, seconds)));
        self.sort(people);
        let view = View { map, grid: &self.grid, figures: &self.figures, vehicles, seconds };
        let mut scratch = Scratch::default();
        self.strides.clear();
        self.strides.extend((0..self.figures.len()).map(|index| view.steer(index, &mut scratch)));
        for (&slot, &place) in self.present.iter().zip(&self.grid.places) {
            let person = &mut people[slot as usize];
            if person.presence == Presence::Afoot
                && let Some(reach) = person.advance(&self.strides[place as usize], seconds)
                && let Some(course) = &mut person.course
            {
                let barriers = self.fixtures(person.position, reach, vehicles);
                let local = map.excerpt(person.position, reach, barriers);
                course.detour(&local, person.position, reach);
            }
        }
    }

    fn sort(&mut self, people: &[Person]) {
        self.present.clear();
        self.points.clear();
        for (person, slot) in people.iter().zip(0..) {
            if person.presence != Presence::Absent {
                self.present.push(slot);
                self.points.push(person.position);
            }
        }
        self.grid.fill(&self.points);
        let slots = self.grid.order.iter().map(|&number| self.present[number as usize]);
        self.figures.clear();
        self.figures.extend(slots.map(|slot| self.intents[slot as usize]));
    }

    /// Barriers for the pinned walkers and the vehicles about a point.
    fn fixtures(&self, point: Vec2, reach: f32, vehicles: &[Vehicle]) -> Vec<[Vec2; 4]> {
        let wide = |vehicle: &Vehicle| Vehicle { half: vehicle.half + KERB, ..*vehicle }.corners();
        let mut barriers: Vec<_> = vehicles.iter().map(wide).collect();
        self.grid.each(around(point, reach), |run| {
            for figure in self.figures[run].iter().filter(|figure| figure.gait == Gait::Pinned) {
                // A cross grows into something rounder than a square does.
                for arm in [Vec2::new(RADIUS, 0.42 * RADIUS), Vec2::new(0.42 * RADIUS, RADIUS)] {
                    let other = arm * Vec2::new(-1.0, 1.0);
                    barriers.push([arm, other, -arm, -other].map(|it| figure.position + it));
                }
            }
        });
        barriers
    }
}
