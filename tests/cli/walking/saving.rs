//! The bodies' snapshots.

use glam::vec3;
use pathema_body::StandIn;
use pathema_protocol::{Change, Frame, Module, News, Programme, Script, Snapshot};

use super::body::{Body, direct, enter, programme};

#[test]
fn each_body_refuses_the_snapshot_of_a_later_release() {
    let swimming = Programme { terrain: pathema_protocol::Terrain::Open, ..programme() };
    let bodies: [(Box<dyn Module<Input = Script, Output = Frame>>, _); 3] = [
        (Box::new(pathema_body::Body::default()), programme()),
        (Box::new(pathema_body::Body::default()), swimming),
        (Box::new(StandIn::default()), programme()),
    ];
    for (mut body, programme) in bodies {
        body.open(&programme).unwrap();
        let own = body.snapshot().unwrap();
        assert_eq!(body.restore(&own), Ok(()));
        let later = own.text().replacen(r#"{"version":"#, r#"{"version":9"#, 1);
        let refusal = body.restore(&Snapshot::from_text(&later).unwrap()).unwrap_err();
        assert!(refusal.to_string().contains("later release"), "{refusal}");
    }
}

#[test]
fn a_snapshot_that_refers_to_what_it_lacks_is_refused_or_does_no_harm() {
    let mut body = Body::open();
    let cast = [("Ann", "person"), ("Eve", "person"), ("cup", "glass"), ("seat", "bench")];
    let mut changes = Vec::from(cast.map(|(name, piece)| enter(name, piece, "HOME_WEST", None)));
    changes.extend([
        Change::Put { who: "cup".into(), into: "Ann".into() },
        Change::Direct(direct(1, "[Ann] sit [seat]")),
        Change::Direct(direct(2, "[Eve] approach [HOME_EAST]")),
    ]);
    body.ticks(3, changes);
    let whole = body.module.snapshot().unwrap();
    let (text, mut refused) = (whole.text(), 0);
    for (at, field) in [r#""idx":"#, r#""area":"#].iter().flat_map(|it| text.match_indices(it)) {
        // A 9 before each key's or area's number makes one that there is not.
        let (before, after) = text.split_at(at + field.len());
        let damaged = Snapshot::from_text(&format!("{before}9{after}")).unwrap();
        let mut twin = Body { time: body.time, ..Body::open() };
        twin.module.restore(&whole).unwrap();
        if twin.module.restore(&damaged).is_err() {
            assert_eq!(twin.module.snapshot().unwrap(), whole, "a refusal has changed the body");
            refused += 1;
        }
        assert!(twin.ticks(30, Vec::new()).iter().all(|frame| frame.poses.len() >= 2));
    }
    assert!(refused >= 15, "only {refused} were refused");
}

#[test]
fn a_low_prop_in_the_place_of_a_tall_one_hides_nothing_with_or_without_a_restore() {
    let place = |name, piece, z| enter(name, piece, "HOME_WEST", Some(vec3(3.0, 0.0, z)));
    let crate_of = |name, height| {
        let mut change = place(name, "box", 3.0);
        let Change::Enter(entrance) = &mut change else { unreachable!() };
        std::sync::Arc::make_mut(&mut entrance.role).look.height = height;
        change
    };
    let mut body = Body::open();
    let cast =
        vec![place("Ann", "person", 1.0), place("Eve", "person", 5.0), crate_of("tall", 2.0)];
    let sees_eve = |frames: &[Frame]| {
        let mut news = frames.iter().flat_map(|frame| &frame.news);
        news.any(|news| matches!(news, News::Saw { gained, .. } if gained.contains(&"Eve".into())))
    };
    assert!(!sees_eve(&body.ticks(10, cast)));
    let mut frames =
        body.ticks(1, vec![Change::Leave { who: "tall".into() }, crate_of("low", 0.5)]);
    let later = body.restored().ticks(10, Vec::new());
    assert_eq!(body.ticks(10, Vec::new()), later);
    frames.extend(later);
    assert!(sees_eve(&frames));
}
