//! Residents on foot.

use std::collections::BTreeMap;

use super::{House, houses};
use crate::harness::poses;
use crate::harness::{Folder, output_of, trace};

/// How near a walker's middle may come to that of a wall: its radius and half the wall, less 2 cm.
const CLEARANCE: f64 = 0.28;
/// The furniture that is sat on, lain in or stood in.
const SEATS: [&str; 4] = ["bed", "sofa", "toilet", "shower"];

/// Runs some houses from a story time. Gives each resident's track, from the corner of their house.
fn tracks(street: &[House], start: &str, length: &str) -> BTreeMap<(usize, usize), Vec<[f64; 2]>> {
    let (folder, first, last) = (Folder::empty(), street[0].id, street[street.len() - 1].id);
    let when = format!("--start {start} --for {length} --watch house_{first}..{last}@{start}");
    folder.output_of(&format!("run street --stage none --fast {when} --poses poses --trace story"));
    let story = trace(&folder.read("story"));
    assert_eq!(story.iter().find(|line| line["result"] == "failed"), None);
    let mut tracks = BTreeMap::new();
    for (who, track) in poses::tracks(&folder.read("poses"), |row| row.point()) {
        let numbers = Vec::from_iter(who.split('_').filter_map(|word| word.parse::<usize>().ok()));
        let house = numbers[0] - first as usize;
        let corner = street[house].place;
        let track = track.iter().map(|&[x, z]| [x - corner.x, z - corner.z]);
        tracks.insert((house, numbers[1] - 1), Vec::from_iter(track));
    }
    tracks
}

/// Whether a point is clear of the walls, or else in a doorway.
fn is_clear_of_walls(house: &House, point: [f64; 2]) -> bool {
    let is_in_doorway = house.doorways.iter().any(|door| {
        (0..2).all(|axis| {
            let reach = if door.from[axis] == door.to[axis] { CLEARANCE } else { 0.0 };
            (door.from[axis] - reach..=door.to[axis] + reach).contains(&point[axis])
        })
    });
    // A sleeper's middle is nearer to the side of a narrow bed than a walker's may be to a wall.
    let is_seated = house.furniture.iter().any(|piece| piece.place.depth_of(point) > 0.0);
    let clearance = if is_seated { 0.2 } else { CLEARANCE };
    is_in_doorway
        || point[1] < -clearance
        || house.rooms.iter().any(|room| room.place.depth_of(point) > clearance)
}

#[test]
fn residents_go_from_room_to_room_through_neither_walls_nor_furniture() {
    // From 17:55 some come home, and all want the bathroom and the kitchen. The farthest houses have
    // the coarsest coordinates.
    let street = houses("--house 999993 --houses 8");
    let (mut crossings, mut bathrooms) = (0, BTreeMap::new());
    for ((house, resident), track) in tracks(&street, "655min", "80min") {
        let (house, who) = (&street[house], street[house].resident(resident));
        let room_of =
            |point: [f64; 2]| house.rooms.iter().position(|room| room.place.depth_of(point) >= 0.0);
        for (step, &[from, to]) in track.array_windows().enumerate() {
            assert!(is_clear_of_walls(house, to), "{who} is in a wall at {to:?}");
            assert!((to[0] - from[0]).hypot(to[1] - from[1]) < 0.3, "{who} jumps to {to:?}");
            crossings += usize::from(room_of(from) != room_of(to));
            if room_of(to).is_some_and(|room| house.rooms[room].kind == "bathroom") {
                assert_eq!(
                    bathrooms.insert((house.id, step), resident),
                    None,
                    "{who} is not alone"
                );
            }
        }
        for piece in house.furniture.iter().filter(|piece| piece.kind != "shower") {
            // Whoever comes onto a piece stays there a while, and so is not passing through.
            let is_on = |point: &[f64; 2]| piece.place.depth_of(*point) > 0.0;
            let stays = Vec::from_iter(track.chunk_by(|one, next| is_on(one) == is_on(next)));
            for stay in stays[..stays.len() - 1].iter().filter(|stay| is_on(&stay[0])) {
                assert!(
                    SEATS.contains(&&*piece.kind) && stay.len() > 100,
                    "{who} crosses {piece:?} at {:?}",
                    stay[0]
                );
            }
        }
    }
    assert!(crossings > 60 && !bathrooms.is_empty(), "{crossings}");
}

#[test]
fn a_house_that_comes_into_view_has_everyone_in_place_at_once() {
    let street = houses("--houses 30");
    for (start, hour) in [("20h", 3.0), ("8h", 15.0)] {
        let tracks = tracks(&street, start, "2s");
        assert_eq!(tracks.len(), street.iter().map(|house| house.members.len()).sum::<usize>());
        for ((house, resident), track) in tracks {
            let (member, first) = (&street[house].members[resident], track[0]);
            assert_eq!(first[1] < -2.5, member.is_out_at(hour), "{member:?} at {first:?}");
            let is_in_bed = street[house].furniture[member.bed].place.depth_of(first) > 0.0;
            assert!(is_in_bed || hour != 3.0, "{member:?} at {first:?}");
        }
    }
}

#[test]
fn glances_away_cost_a_house_none_of_its_meals_washes_or_sleeps() {
    let deeds = |watches: &str| {
        let line = format!("run street --stage none --fast --for 8h --trace - {watches}");
        let lines = trace(&output_of(&line));
        let is_done =
            |line: &serde_json::Value, verb| line["verb"] == verb && line["result"] == "done";
        assert!(lines.iter().all(|line| line["result"] != "failed"));
        ["eat", "wash", "use_toilet"]
            .map(|verb| lines.iter().filter(|line| is_done(line, verb)).count())
    };
    let glance = |at: u32| format!("--watch none@{at}s --watch house_7@{}s ", at + 1);
    let glances = String::from_iter((1..24).map(|number| glance(1200 * number)));
    let steady = deeds("--watch house_7@0s");
    assert!(steady[0] > 0, "{steady:?}");
    assert_eq!(deeds(&format!("--watch house_7@0s {glances}")), steady);
}
