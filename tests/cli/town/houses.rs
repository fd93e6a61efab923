//! `pathema town`.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde::Deserialize;

use super::{House, houses};
use crate::harness::{Folder, Process, assert_says, command, output_of, pathema, words};

/// The paper's Tables I and II: the share of each size of family, and of males in it.
const SIZES: [f64; 5] = [22.65, 30.18, 24.45, 16.07, 6.65];
const MALES: [f64; 5] = [39.39, 48.00, 55.12, 59.75, 55.91];
const COUPLES: f64 = 36.57;

#[test]
fn a_hundred_thousand_families_are_within_a_point_of_the_paper() {
    #[derive(Deserialize)]
    struct Family {
        couple: bool,
        members: Vec<super::Member>,
    }
    let mut town =
        Process::start(command(&words("town --houses 100000 --json")).stdout(Stdio::piped()));
    let (mut sizes, mut males, mut couples) = ([0.0; 5], [0.0; 5], 0.0);
    // For each number of bedrooms: houses, and their members.
    let mut by_bedrooms = [[0.0; 2]; 4];
    for line in BufReader::new(town.0.stdout.take().unwrap()).lines().map(Result::unwrap) {
        let (plan, family) = line.split_at(line.find("\"couple\"").unwrap());
        let Family { couple, members } = serde_json::from_str(&format!("{{{family}")).unwrap();
        sizes[members.len() - 1] += 1.0;
        males[members.len() - 1] +=
            members.iter().filter(|member| member.gender == "male").count() as f64;
        couples += f64::from(couple);
        let tally = &mut by_bedrooms[plan.matches("\"kind\":\"bedroom\"").count() - 1];
        *tally = [tally[0] + 1.0, tally[1] + members.len() as f64];
    }
    assert_eq!((town.exit_code(), sizes.iter().sum::<f64>()), (Some(0), 100_000.0));
    assert!((couples / 1000.0 - COUPLES).abs() < 1.0, "{couples}");
    for size in 0..5 {
        assert!((sizes[size] / 1000.0 - SIZES[size]).abs() < 1.0, "{sizes:?}");
        let male = 100.0 * males[size] / (sizes[size] * (size + 1) as f64);
        assert!((male - MALES[size]).abs() < 1.0, "{male}% in families of {}", size + 1);
    }
    let means = by_bedrooms.map(|[houses, members]| members / houses);
    assert!(means.is_sorted() && means[0] + 2.0 < means[3], "{means:?}");
}

/// Holds a house to the rules of plans and of families, as its JSON shows them.
fn check(house: &House) {
    let (rooms, whole) = (&house.rooms, house.place);
    let floor: f64 = rooms.iter().map(|room| room.place.width * room.place.depth).sum();
    assert!((floor - whole.width * whole.depth).abs() < 1e-9, "{house:?}");
    assert!(rooms.iter().all(|room| room.place.width.min(room.place.depth) >= 0.9));
    let mut reached = BTreeSet::from([-1]);
    for &[from, into] in house.doors.iter().cycle().take(rooms.len().pow(2)) {
        let is_private =
            from >= 0 && ["bedroom", "bathroom"].contains(&&*rooms[from as usize].kind);
        reached.extend((reached.contains(&from) && !is_private).then_some(into));
    }
    assert_eq!(reached.len(), rooms.len() + 1, "{house:?}");
    for head in &house.members[..1 + usize::from(house.couple)] {
        assert_eq!(
            (&*head.age, &*head.role, head.bed),
            ("adult", "responsible", house.members[0].bed)
        );
    }
    for member in &house.members {
        let (bedroom, bed) = (&rooms[member.bedroom], &house.furniture[member.bed]);
        assert_eq!((&*bedroom.kind, &*bed.kind), ("bedroom", "bed"));
        assert!(bedroom.place.depth_of([bed.place.x, bed.place.z]) > 0.0);
        assert_eq!(member.height < 1.5, member.age == "child");
    }
}

#[test]
fn the_houses_of_the_street_keep_the_rules() {
    (1..4)
        .flat_map(|seed| houses(&format!("--houses 500 --seed {seed}")))
        .for_each(|house| check(&house));
}

#[test]
fn the_three_houses_of_table_five_can_be_ordered() {
    for (rooms, bedrooms, size, x) in
        [(5, 1, [6.0, 7.0], -15.0), (7, 2, [7.0, 9.0], -3.0), (8, 3, [7.0, 9.0], 10.0)]
    {
        let order = format!("--size {}x{} --rooms {rooms} --bedrooms {bedrooms}", size[0], size[1]);
        let [house] = &houses(&format!("{order} --at {x},5"))[..] else { panic!("not one house") };
        check(house);
        let count = |kind: &str| house.rooms.iter().filter(|room| room.kind == kind).count();
        assert_eq!((house.rooms.len() - count("corridor"), count("bedroom")), (rooms, bedrooms));
        assert_eq!(house.place, super::Place { x, z: 5.0, width: size[0], depth: size[1] });
        let copies = houses(&format!("{order} --houses 10"));
        assert!(copies.iter().all(|copy| copy.rooms == house.rooms));
        assert!(copies[1..].iter().all(|copy| copy.members != copies[0].members));
    }
    let listed = houses("--size 9x8 --rooms living_room:30,kitchen,bathroom,bathroom,bedroom");
    check(&listed[0]);
    assert_eq!(listed[0].rooms.iter().filter(|room| room.kind == "bathroom").count(), 2);
}

#[test]
fn a_house_is_the_same_alone_and_in_any_company() {
    let line = |options: &str| output_of(&format!("town --json {options}"));
    assert_eq!(
        line("--house 999999 --houses 2").lines().nth(1),
        line("--house 1000000").lines().next()
    );
    assert!(line("--houses 50").starts_with(&line("--houses 7")));
    assert_ne!(line("--house 3"), line("--house 3 --seed 1"));
}

#[test]
fn the_layouts_hold_under_other_bedroom_rules_and_larger_families() {
    for (old, new) in [
        ("others evenly", "others by_gender"),
        ("others evenly", "others by_age"),
        ("family 5 ", "family 10 "),
    ] {
        let folder = Folder::copy_of("scripts/street");
        folder.edit("census.play", old, new);
        let houses = folder.output_of("town . --houses 100 --json");
        assert_ne!(houses, output_of("town --houses 100 --json"));
        assert_eq!(houses.lines().count(), 100);
    }
}

#[test]
fn another_census_gives_other_families() {
    let folder = Folder::copy_of("scripts/street");
    folder.edit(
        "census.play",
        "family 5 share 6.65%, male 55.91%",
        "family 7 share 99999, male 0%",
    );
    for line in folder.output_of("town . --houses 40 --json").lines() {
        let house: House = serde_json::from_str(line).unwrap();
        check(&house);
        assert!(house.members.len() == 7 && house.members.iter().all(|one| one.gender == "female"));
    }
}

#[test]
fn the_drawing_has_each_house_and_each_room() {
    let drawing = output_of("town --houses 5 --svg -");
    assert!(drawing.starts_with("<svg xmlns=") && drawing.ends_with("</svg>\n"));
    assert_eq!(drawing.matches("<g ").count(), drawing.matches("</g>").count());
    assert_eq!(drawing.matches("<text class=\"title\"").count(), 5);
    let rooms: usize = houses("--houses 5").iter().map(|house| house.rooms.len()).sum();
    assert_eq!(drawing.matches("<text class=\"room\"").count(), rooms);
}

#[test]
fn what_cannot_be_had_is_refused_in_words() {
    for (line, says) in [
        ("town dolphins", "declares no `town`"),
        ("town --size 3x3 --rooms 8 --bedrooms 3", "8 rooms do not fit in 3 by 3 m"),
        ("town --size 0x7 --rooms 5", "from 2 to 100 m"),
        ("town --size 6x7 --rooms 3 --bedrooms 3", "cannot have 3 bedrooms"),
        ("town --size 6x7 --rooms 99", "the limit is 24"),
        ("town --size 6x7 --rooms living_room,kichen", "did you mean `kitchen`?"),
        ("town --size 6x7 --rooms living_room:nan,bedroom", "share of the floor"),
        ("town --size 6x7 --rooms kitchen,bedroom", "front door"),
        ("town --size 6x7", "needs --rooms or --layout"),
        ("town --layout smal", "did you mean `small`?"),
        ("town --houses 20000 --svg -", "the limit is 10000"),
        ("town --json --svg -", "both to go to standard output"),
        ("rehearse street --watch house_1000001@0s", "`house_1` to `house_1000000`"),
        ("rehearse street --watch house_1_resident_9@0s", "house_1_resident_"),
        ("rehearse street --watch house_1..5000@0s", "the limit is 4096"),
    ] {
        assert_says(&pathema(&words(line)), 2, &[says]);
    }
}
