//! The rules of houses and families, over many seeds.

use std::collections::BTreeSet;

use pathema_catalog::Shape;
use pathema_grammar::play::census::*;

use crate::seed::Draws;
use crate::treemap::squarify;
use crate::*;

/// A walker's radius, and the side of the cells that the floor is searched by, in centimetres.
const RADIUS: i32 = 25;
const CELL: i32 = 5;

const LIVING_ROOM: usize = 0;
const KITCHEN: usize = 1;
const BATHROOM: usize = 2;
const BEDROOM: usize = 3;
const STORE: usize = 4;

fn room(name: &str, used_as: Use, needed: &[&str], extra: &[&str]) -> RoomKind {
    let piece = |name: &&str| {
        let look = Shape::named(name).unwrap().look();
        Furniture { name: (*name).into(), look, is_needed: needed.contains(name) }
    };
    let furniture = needed.iter().chain(extra).map(piece).collect();
    RoomKind { name: name.into(), used_as, floor: None, furniture }
}

fn layout(size: [f64; 2], bedrooms: usize, stores: usize) -> Layout {
    let mut rooms = vec![(LIVING_ROOM, 16.0), (KITCHEN, 8.0), (BATHROOM, 5.0)];
    rooms.extend(vec![(BEDROOM, 12.0); bedrooms].into_iter().chain(vec![(STORE, 3.0); stores]));
    Layout { name: "test".into(), share: 1.0, size, varies: 0.3, rooms }
}

fn census() -> Census {
    let size =
        |members: usize| FamilySize { members, share: 1.0, male: 0.5, couple: 0.5, child: 0.5 };
    let kind = |age, role| MemberKind { age, role, share: 1.0, away: 0.5, schedules: vec![1.0] };
    Census {
        name: "house".into(),
        houses: 1000,
        rooms: vec![
            room("living_room", Use::Social, &["sofa"], &["table", "plant"]),
            room("kitchen", Use::Service, &["stove", "fridge"], &["slot_machine"]),
            room("bathroom", Use::Private, &["shower", "toilet"], &[]),
            room("bedroom", Use::Sleeping, &["bed"], &["box"]),
            room("store", Use::Service, &[], &["box"]),
            room("corridor", Use::Passage, &[], &[]),
            room("garden", Use::Garden, &[], &[]),
            room("elsewhere", Use::Away, &[], &[]),
        ],
        layouts: vec![
            layout([6.0, 7.0], 1, 1),
            layout([7.0, 9.0], 2, 1),
            layout([8.0, 10.0], 3, 2),
        ],
        families: (1..=5).map(size).collect(),
        members: vec![
            kind(Age::Adult, Role::Responsible),
            kind(Age::Adult, Role::Relative),
            kind(Age::Child, Role::Student),
        ],
        schedules: vec![Schedule {
            name: "day".into(),
            kind: "person".into(),
            hours: vec![[1, 2]],
        }],
        bedrooms: Bedrooms::default(),
    }
}

/// Houses of the town, and as many of odd sizes and lists of rooms.
fn houses(census: &Census, count: u64) -> impl Iterator<Item = House> {
    (1..=count).flat_map(move |number| {
        let mut draws = Draws::new(number, "test");
        let (bedrooms, stores) = (1 + draws.below(6), draws.below(4));
        let area = (32 + 14 * bedrooms + 4 * stores) as f64 * draws.between(1.0, 2.0);
        let width = (area * draws.between(0.5, 2.0)).sqrt();
        let odd = Generator(census).house_to_order(
            number,
            &layout([width, area / width], bedrooms, stores),
            1,
            None,
        );
        [Generator(census).house(number % 7, number).unwrap(), odd.unwrap()]
    })
}

#[test]
fn the_treemap_is_that_of_its_authors() {
    let cells = squarify(&[6.0, 6.0, 4.0, 3.0, 2.0, 2.0, 1.0], [[0.0, 0.0], [6.0, 4.0]]);
    let (tall, short) = (7.0 / 3.0, 5.0 / 3.0);
    let sizes = [
        [3.0, 2.0],
        [3.0, 2.0],
        [12.0 / 7.0, tall],
        [9.0 / 7.0, tall],
        [1.2, short],
        [1.2, short],
        [0.6, short],
    ];
    assert_eq!(cells.len(), sizes.len());
    for ([from, to], size) in cells.into_iter().zip(sizes) {
        assert!(
            (0..2).all(|axis| (to[axis] - from[axis] - size[axis]).abs() < 1e-9),
            "{from:?} {to:?}"
        );
    }
}

#[test]
fn rooms_tile_the_house_and_none_is_narrow() {
    for House { plan, .. } in houses(&census(), 1500) {
        assert_eq!(
            plan.rooms.iter().map(|room| room.rect.area()).sum::<i32>(),
            plan.outline.area()
        );
        for (position, room) in plan.rooms.iter().enumerate() {
            assert!(plan.outline.holds(room.rect) && room.rect.breadth() >= 100, "{plan:?}");
            assert!(plan.rooms[..position].iter().all(|other| !other.rect.overlaps(room.rect)));
        }
    }
}

#[test]
fn every_room_is_reached_without_passing_through_a_private_one() {
    for House { plan, .. } in houses(&census(), 1500) {
        let front = plan.doors[0];
        assert_eq!((front.from, front.rect.from[1], front.rect.to[1]), (None, 0, 0));
        let mut reached = BTreeSet::from([front.into]);
        for door in plan.doors[1..].iter().cycle().take(plan.doors.len().pow(2)) {
            let from = door.from.unwrap();
            assert!(!matches!(plan.rooms[from].used_as, Use::Private | Use::Sleeping));
            let wall = plan.rooms[from].rect.shared(plan.rooms[door.into].rect).unwrap();
            assert!(wall.holds(door.rect) && door.rect.length() >= 80);
            reached.extend(reached.contains(&from).then_some(door.into));
        }
        assert_eq!(reached.len(), plan.rooms.len());
        assert!(plan.windows.iter().all(|window| !plan.outline.grown(-1).holds(window.rect)));
        assert!(plan.windows.iter().any(|window| window.into == front.into), "{plan:?}");
    }
}

/// Floods the floor from the front door with a square that holds a walker. It knows nothing of lanes.
fn walkable(house: &House) -> impl Fn([i32; 2]) -> bool + use<> {
    let [columns, rows] = house.plan.outline.to.map(|side| side / CELL + 1);
    let cell = move |[x, z]: [i32; 2]| (z * columns + x) as usize;
    let mut closed = vec![false; (columns * rows) as usize];
    let walls =
        house.plan.walls().into_iter().chain(house.plan.windows.iter().map(|window| window.rect));
    let solids =
        walls.map(|wall| wall.grown(5)).chain(house.furniture.iter().map(|piece| piece.rect));
    for Rect { from, to } in solids.map(|solid| solid.grown(RADIUS)) {
        let span = |axis: usize, end: i32| {
            from[axis].div_euclid(CELL).max(-1) + 1..=((to[axis] - 1) / CELL).min(end - 1)
        };
        span(0, columns).for_each(|x| span(1, rows).for_each(|z| closed[cell([x, z])] = true));
    }
    let mut reached = vec![false; closed.len()];
    let mut open = vec![[house.plan.doors[0].rect.centre()[0] / CELL, 0]];
    while let Some([x, z]) = open.pop() {
        if (0..columns).contains(&x)
            && (0..rows).contains(&z)
            && !std::mem::replace(&mut closed[cell([x, z])], true)
        {
            reached[cell([x, z])] = true;
            open.extend([[x + 1, z], [x - 1, z], [x, z + 1], [x, z - 1]]);
        }
    }
    move |at| reached[cell(at.map(|at| (at + CELL / 2) / CELL))]
}

#[test]
fn a_walker_reaches_every_door_and_the_front_of_every_piece() {
    let crowded = Census { bedrooms: Bedrooms { fit: 0.0, ..Bedrooms::default() }, ..census() };
    for house in houses(&census(), 200).chain(houses(&crowded, 200)) {
        let is_reached = walkable(&house);
        assert!(house.plan.doors.iter().all(|door| is_reached(door.rect.centre())), "{house:?}");
        for (position, piece) in house.furniture.iter().enumerate() {
            let way = piece.look.heading.sin_cos();
            let reach = piece.look.length * 50.0 + 35.0;
            let [x, z] = piece.rect.centre();
            let front = [x + (way.0 * reach) as i32, z + (way.1 * reach) as i32];
            assert!(is_reached(front), "{piece:?} in {house:?}");
            assert!(house.plan.rooms[piece.room].rect.grown(-5).holds(piece.rect));
            assert!(
                house.furniture[..position].iter().all(|other| !other.rect.overlaps(piece.rect))
            );
        }
        for kind in ["sofa", "stove", "shower", "toilet"] {
            assert!(house.furniture.iter().any(|piece| *piece.kind == *kind));
        }
        for (position, member) in house.family.members.iter().enumerate() {
            let beds = house.furniture.iter().filter(|piece| piece.sleepers.contains(&position));
            assert_eq!(Vec::from_iter(beds.map(|bed| bed.room)), [member.bedroom]);
        }
    }
}

/// How many sleep in each bedroom.
fn sleepers(house: &House) -> Vec<(usize, usize)> {
    let bedrooms =
        house.plan.rooms.iter().enumerate().filter(|room| room.1.used_as == Use::Sleeping);
    let count = |room| house.family.members.iter().filter(|member| member.bedroom == room).count();
    bedrooms.map(|(room, _)| (room, count(room))).collect()
}

#[test]
fn a_couple_has_a_room_and_the_others_share_the_rest_evenly() {
    for house in houses(&census(), 1000) {
        let Family { couple, members, .. } = &house.family;
        let mut rooms = sleepers(&house);
        assert_eq!(rooms.iter().map(|room| room.1).sum::<usize>(), members.len());
        let heads = &members[..1 + usize::from(*couple)];
        assert!(heads.iter().all(|head| (head.age, head.role, head.bedroom)
            == (Age::Adult, Role::Responsible, heads[0].bedroom)));
        if *couple && rooms.len() > 1 {
            assert!(rooms.contains(&(heads[0].bedroom, 2)));
            rooms.retain(|room| room.0 != heads[0].bedroom);
        }
        assert!(rooms.iter().all(|one| rooms.iter().all(|other| one.1.abs_diff(other.1) <= 1)));
    }
}

#[test]
fn other_bedroom_rules_can_be_had() {
    let bedrooms = Bedrooms { fit: 0.65, couples: Couples::Apart, others: Sharing::ByGender };
    let census = Census { bedrooms, layouts: vec![layout([8.0, 10.0], 2, 0)], ..census() };
    for house in (1..300).map(|number| Generator(&census).house(0, number).unwrap()) {
        let members = &house.family.members;
        // Only when one gender has filled both rooms first does the other have to share.
        if members.len() > 1 && members[0].gender != members[1].gender {
            let is_apart = |one: &Member| {
                (one.gender == members[0].gender) == (one.bedroom == members[0].bedroom)
            };
            assert!(members.iter().all(is_apart));
        }
    }
}

#[test]
fn any_fit_keeps_the_shares_of_the_sizes() {
    let mut leads = Vec::new();
    for fit in [0.0, 0.65, 1.0] {
        let census = Census { bedrooms: Bedrooms { fit, ..Bedrooms::default() }, ..census() };
        let (mut sizes, mut members) = ([0.0; 5], [0.0; 3]);
        for seed in 0..30_000 {
            let size =
                Generator(&census).family(seed, &[0, 1, 2][..=seed as usize % 3]).members.len();
            sizes[size - 1] += 1.0 / 30_000.0;
            members[seed as usize % 3] += size as f64 / 10_000.0;
        }
        assert!(sizes.iter().all(|share: &f64| (share - 0.2).abs() < 0.01), "{sizes:?}");
        leads.push(members[2] - members[0]);
    }
    assert!(leads[0].abs() < 0.1 && leads[1] > 2.0 && leads[2] > leads[1], "{leads:?}");
}

#[test]
fn the_same_plan_in_another_place_has_another_family() {
    let census = census();
    let at = |x: f64| {
        Generator(&census).house_to_order(3, &census.layouts[2], 1, Some([x, 5.0])).unwrap()
    };
    assert_eq!(at(10.0), at(10.0));
    let copies = Vec::from_iter((0..40).map(|x| at(f64::from(x))));
    assert!(copies.iter().all(|copy| copy.plan == copies[0].plan));
    assert_eq!(BTreeSet::from_iter(copies.iter().map(|copy| copy.family.seed)).len(), 40);
    assert!(copies.iter().any(|copy| copy.family.members.len() != copies[0].family.members.len()));
}

#[test]
fn what_cannot_be_built_says_why() {
    let census = census();
    let why = |layout: Layout| {
        Generator(&census)
            .house_to_order(0, &Layout { varies: 0.0, ..layout }, 1, None)
            .unwrap_err()
            .to_string()
    };
    assert!(why(layout([3.0, 3.0], 4, 4)).starts_with("11 rooms do not fit in 3 by 3 m"));
    assert!(why(layout([4.0, 4.0], 1, 0)).contains("has no place for its"));
    assert!(why(layout([f64::NAN, 7.0], 1, 0)).contains("from 2 to 100 m"));
    assert!(why(layout([9.0, 9.0], 0, 0)).contains("needs a bedroom"));
    assert!(why(layout([90.0, 90.0], 30, 0)).contains("the limit is 24"));
}
