//! A whole house: its plan, then its family, then their beds.

use std::cmp::Reverse;

use pathema_grammar::play::census::{Family, Layout, MOST_ROOMS, SIDES, Use};
use pathema_grammar::play::town;
use pathema_grammar::play::town::Builder;
use pathema_protocol::{Fault, Name};

use crate::furnish::{Bed, Placed, furnish};
use crate::generator::Generator;
use crate::plan;
use crate::plan::Plan;
use crate::rect::{Rect, centimetres, metres, on_grid};
use crate::room::Tolerance;
use crate::seed::{Draws, seed};

/// How many attempts at a plan are made with each tolerance, from the strictest.
const ATTEMPTS: [(usize, Tolerance); 4] = [
    (8, Tolerance { shares: 0.12, slenderness: 2.2, any_order: false, any_bedroom: false }),
    (60, Tolerance { shares: 0.15, slenderness: 2.6, any_order: true, any_bedroom: false }),
    (40, Tolerance { shares: 0.2, slenderness: 3.0, any_order: true, any_bedroom: true }),
    (400, Tolerance { shares: 0.3, slenderness: 6.0, any_order: true, any_bedroom: true }),
];
/// How many of those plan each bedroom for the most that the census could put in it. That is rare,
/// so it is better to crowd such a family than to refuse the layout.
const ROOMY_ATTEMPTS: usize = 200;
/// The width of each sleeper's part of a bed that all must share, in metres.
const LEAST_BERTH: f32 = 0.55;
/// What a second sleeper adds to the width of a bed, in metres.
const SECOND_BERTH: f32 = 0.6;

/// A house and those who live in it.
#[derive(Clone, Debug, PartialEq)]
pub struct House {
    /// Its number, from 1.
    pub number: u64,
    /// The name of its layout.
    pub layout: Name,
    /// The x and z of its least corner in the town, in metres.
    pub corner: [f64; 2],
    /// The environment seed.
    pub seed: u64,
    /// Its rooms.
    pub plan: Plan,
    /// Its furniture, room by room.
    pub furniture: Vec<Placed>,
    /// Its family.
    pub family: Family,
}

/// How many houses of a layout must come out at its least size, for it to be trusted.
const TRIALS: u64 = 12;

/// What the checker and the mind are handed, to make houses with.
pub const BUILDER: Builder = Builder {
    house: |census, town, number| {
        let house = Generator(census).house(town, number)?;
        let parts = house.parts(census);
        Ok(town::House { site: house.site(census, &parts), parts, family: house.family })
    },
    try_layout: |census, layout| {
        let least = Layout { varies: 0.0, ..layout.clone() };
        let mut trials = (0..TRIALS).map(|seed| (seed, &least)).chain([(0, layout)]);
        trials.try_for_each(|(seed, layout)| {
            Generator(census).house_to_order(seed, layout, 1, None).map(drop)
        })
    },
};

impl Generator<'_> {
    /// A house of the town. It depends on no other, nor on how many there are.
    pub fn house(&self, town: u64, number: u64) -> Result<House, Fault> {
        let lot = seed([town, number]);
        let shares = self.layouts.iter().map(|layout| layout.share);
        let layout = self.layouts.get(Draws::new(lot, "layout").pick(shares));
        let layout = layout.ok_or_else(|| Fault::new("the town has no layout"))?;
        self.build(layout, lot, lot, number, None)
    }

    /// A house to order. For one seed it has the same plan wherever it stands, and another family.
    pub fn house_to_order(
        &self,
        town: u64,
        layout: &Layout,
        number: u64,
        corner: Option<[f64; 2]>,
    ) -> Result<House, Fault> {
        let point = corner.into_iter().flatten().map(|at| centimetres(at) as u64);
        let place = seed([town, number].into_iter().chain(point));
        self.build(layout, town, place, number, corner)
    }

    /// A house whose plan comes from the seed `design`, and its family from `place` as well.
    fn build(
        &self,
        layout: &Layout,
        design: u64,
        place: u64,
        number: u64,
        corner: Option<[f64; 2]>,
    ) -> Result<House, Fault> {
        let mut draws = Draws::new(design, "plan");
        let (plan, mut furniture) = self.furnished_plan(layout, &mut draws)?;
        let is_bedroom = |room: &usize| plan.rooms[*room].used_as == Use::Sleeping;
        let mut bedrooms = Vec::from_iter((0..plan.rooms.len()).filter(is_bedroom));
        bedrooms.sort_by_key(|&room| Reverse(plan.rooms[room].rect.area()));
        let [width, depth] = plan.outline.to.map(|side| side as u64);
        // Corridors are not counted, so that a change of furniture leaves every family as it was.
        let seed = seed([layout.rooms.len() as u64, bedrooms.len() as u64, width, depth, place]);
        let family = self.family(seed, &bedrooms);
        for room in bedrooms {
            self.make_beds(&plan, room, &family, &mut furniture[room], &mut draws);
        }
        let layout = layout.name.clone();
        let furniture = furniture.into_iter().flatten().collect();
        let corner = corner.unwrap_or_else(|| self.corner(number, metres(plan.outline.to[0])));
        Ok(House { number, layout, corner, seed, plan, furniture, family })
    }

    /// A plan that holds its furniture, with a bed in each bedroom for the most that may sleep there.
    fn furnished_plan(
        &self,
        layout: &Layout,
        draws: &mut Draws,
    ) -> Result<(Plan, Vec<Vec<Placed>>), Fault> {
        let entrance = self.entrance(layout).map_err(Fault::new)?;
        let to = layout.size.map(|side| {
            centimetres(side) + on_grid(100.0 * side * draws.between(0.0, layout.varies))
        });
        let outline = Rect { from: [0; 2], to };
        let sleepers = self.most_sleepers(self.bedrooms_of(layout));

        let mut cause =
            "each must be 1 m wide, and be reached without passing through a private room".into();
        let tolerances =
            ATTEMPTS.into_iter().flat_map(|(times, it)| std::iter::repeat_n(it, times));
        for (attempt, tolerance) in tolerances.enumerate() {
            let berths = if attempt < ROOMY_ATTEMPTS { sleepers } else { sleepers.min(2) };
            let beds = [Bed { width: LEAST_BERTH * berths as f32, sleepers: Vec::new() }];
            let Some(plan) =
                plan::attempt(self, &layout.rooms, entrance, outline, tolerance, draws)
            else {
                continue;
            };
            let furniture = plan.rooms.iter().enumerate().map(|(position, room)| {
                let kind = &self.rooms[room.kind];
                furnish(&plan, position, &kind.furniture, &beds, draws)
                    .map_err(|piece| (kind, piece))
            });
            match furniture.collect() {
                Ok(furniture) => return Ok((plan, furniture)),
                Err((room, piece)) => {
                    cause = format!("the `{}` has no place for its `{piece}`", room.name)
                }
            }
        }
        let (rooms, [width, depth]) = (layout.rooms.len(), to.map(metres));
        Err(Fault::new(format!("{rooms} rooms do not fit in {width} by {depth} m: {cause}")))
    }

    /// The room that has the front door, if a layout makes sense.
    fn entrance(&self, layout: &Layout) -> Result<usize, String> {
        let [shortest, longest] = SIDES;
        let fits = |side: &f64| *side >= shortest && side * (1.0 + layout.varies) <= longest;
        let kinds = || layout.rooms.iter().map(|room| &self.rooms[room.0]);
        if !layout.size.iter().all(fits) {
            return Err(format!("each side of a house must be from {shortest} to {longest} m"));
        } else if layout.rooms.len() > MOST_ROOMS {
            return Err(format!("too many rooms: the limit is {MOST_ROOMS}"));
        } else if !layout.rooms.iter().all(|room| (1e-3..=1e6).contains(&room.1)) {
            return Err("a room's share of the floor must be from 0.001 to 1000000".into());
        } else if let Some(kind) = kinds().find(|kind| !kind.used_as.is_listed()) {
            return Err(format!("`{}` is not listed: a house gets it unasked", kind.name));
        } else if self.bedrooms_of(layout) == 0 {
            return Err("a house needs a bedroom".into());
        }
        let entrance = kinds().position(|kind| kind.used_as == Use::Social);
        entrance
            .ok_or("a house needs a social room, such as a living room, for its front door".into())
    }

    /// Gives each a bed of their own, or the couple one between them. Where those do not fit, all
    /// share the bed that the room was planned with.
    fn make_beds(
        &self,
        plan: &Plan,
        room: usize,
        family: &Family,
        placed: &mut Vec<Placed>,
        draws: &mut Draws,
    ) {
        let furniture = &self.rooms[plan.rooms[room].kind].furniture;
        let Some(bed) = furniture.iter().find(|piece| piece.is_bed(Use::Sleeping)) else { return };
        let sleepers = Vec::from_iter(
            (0..family.members.len()).filter(|&at| family.members[at].bedroom == room),
        );
        let groups = sleepers.chunk_by(|&one, &next| family.couple && (one, next) == (0, 1));
        // A spare room has a spare bed.
        let groups = groups.chain(sleepers.is_empty().then_some(&[][..]));
        for narrowing in [1.0, 0.8] {
            let beds = Vec::from_iter(groups.clone().map(|sleepers| {
                let width = bed.look.width + if sleepers.len() > 1 { SECOND_BERTH } else { 0.0 };
                Bed {
                    width: (width * narrowing * 100.0).round() / 100.0,
                    sleepers: sleepers.to_vec(),
                }
            }));
            if let Ok(better) = furnish(plan, room, furniture, &beds, draws) {
                *placed = better;
                return;
            }
        }
        if let Some(shared) = placed.iter_mut().find(|piece| piece.kind == bed.name) {
            shared.sleepers = sleepers;
        }
    }
}
