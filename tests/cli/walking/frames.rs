//! Postures, news, sites and long steps.

use glam::{Vec3Swizzles, vec2, vec3};
use pathema_body::StandIn;
use pathema_catalog::joints::person::{CHEST, LEFT_ARM, LIE, NOD, RIGHT_ELBOW, SIT, STRIDE, SWING};
use pathema_catalog::skills::Gesture;
use pathema_protocol::{Change, Directive, Frame, Module, News, Posture, Script};

use super::body::{Body, direct, enter, house, programme};

fn ann() -> Change {
    enter("Ann", "person", "HOME_WEST", Some(vec3(1.0, 0.0, 1.0)))
}

fn told(id: u64, text: &str) -> Change {
    Change::Direct(direct(id, text))
}

fn feeling(fright: f64, valence: f64, activity: f64) -> Change {
    Change::Feel {
        who: "Ann".into(),
        features: [("fright".into(), fright)].into(),
        valence,
        activity,
    }
}

fn news(frames: &[Frame]) -> impl Iterator<Item = &News> {
    frames.iter().flat_map(|frame| &frame.news)
}

fn surveys(frames: &[Frame]) -> Vec<(Option<&str>, usize)> {
    let surveys = news(frames).filter_map(|news| match news {
        News::Surveyed { site, ground } => Some((site.as_deref(), ground.barriers.len())),
        _ => None,
    });
    surveys.collect()
}

#[test]
fn mood_shows_in_the_posture_and_the_pace() {
    let with = |feeling: Change| {
        let mut body = Body::open();
        body.ticks(
            50,
            vec![ann(), enter("end", "mark", "HOME_WEST", Some(vec3(1.0, 0.0, 5.5))), feeling],
        );
        let posture = body.poses["Ann"].posture;
        body.ticks(20, vec![told(1, "[Ann] approach [end]")]);
        (posture, body.poses["Ann"].position.z - 1.0)
    };
    let [plain, sad, glad, keen, afraid] =
        [(0.0, 0.0, 0.0), (0.0, -0.8, -0.8), (0.0, 0.8, 0.0), (0.0, 0.0, 1.0), (20.0, 0.0, 0.0)]
            .map(|it| with(feeling(it.0, it.1, it.2)));
    assert!(
        sad.0[CHEST] < -0.4
            && sad.0[NOD] < -0.3
            && plain.0[CHEST].abs() < 0.03
            && glad.0[CHEST] > 0.2
    );
    assert!(sad.1 < 0.93 * plain.1 && keen.1 > 1.08 * plain.1 && glad.1 == plain.1);
    assert!(afraid.0[LEFT_ARM] < -0.4 && afraid.0[CHEST] < -0.2);
}

#[test]
fn every_gesture_moves_a_person_and_leaves_her_where_she_stood() {
    let postures = |changes: Vec<Change>| {
        let frames = Body::open().ticks(40, changes);
        assert!(frames.iter().all(|frame| frame.poses[0].position == vec3(1.0, 0.86, 1.0)));
        Vec::<Posture>::from_iter(frames.iter().map(|frame| frame.poses[0].posture))
    };
    let mut seen = vec![postures(vec![ann()])];
    assert_ne!(seen[0][10], seen[0][30], "an idle person is a statue");
    for gesture in Gesture::NAMES {
        let own = postures(vec![ann(), told(1, &format!("[Ann] {gesture}"))]);
        assert!(!seen.contains(&own), "`{gesture}` looks like something else");
        seen.push(own);
    }
}

#[test]
fn the_stride_keeps_time_with_the_ground_and_what_is_held_goes_along() {
    let mut body = Body::open();
    let end = enter("end", "mark", "HOME_EAST", Some(vec3(11.0, 0.0, 4.5)));
    let cup = [
        enter("cup", "glass", "HOME_WEST", None),
        Change::Put { who: "cup".into(), into: "Ann".into() },
    ];
    body.ticks(
        20,
        [ann(), end].into_iter().chain(cup).chain([told(1, "[Ann] approach [end]")]).collect(),
    );
    for _ in 0..20 {
        let before = body.poses["Ann"].clone();
        body.step(100, Vec::new());
        let (ann, cup) = (&body.poses["Ann"], &body.poses["cup"]);
        let cycles = (ann.posture[STRIDE] - before.posture[STRIDE]).rem_euclid(1.0);
        assert!((ann.position.distance(before.position) / cycles - 0.85 * 1.72).abs() < 0.05);
        assert!((ann.posture[SWING] - 1.0).abs() < 0.05 && ann.posture[RIGHT_ELBOW] > 0.55);
        assert!(ann.position.xz().distance(cup.position.xz()) < 0.5 && cup.position.y > 1.0);
    }
    body.ticks(80, Vec::new());
    assert!(body.poses["Ann"].posture[SWING] < 0.01);
}

#[test]
fn things_on_a_table_do_not_share_a_spot_and_a_sitter_is_lowered_by_degrees() {
    let mut changes = vec![ann(), enter("desk", "table", "HOME_WEST", Some(vec3(3.0, 0.0, 3.0)))];
    for dish in ["one", "two", "three"] {
        changes.push(enter(dish, "plate", "HOME_WEST", Some(vec3(1.0, 0.0, 3.0))));
        changes.push(Change::Put { who: dish.into(), into: "desk".into() });
    }
    changes.push(told(1, "[Ann] sit [desk]"));
    let mut body = Body::open();
    let sits =
        Vec::from_iter(body.ticks(60, changes).iter().map(|frame| frame.poses[0].posture[SIT]));
    assert!(
        sits.windows(2).all(|pair| (0.0..0.2).contains(&(pair[1] - pair[0]))) && sits[59] == 1.0
    );
    let dishes = ["one", "two", "three"].map(|dish| body.poses[dish].position);
    for (number, dish) in dishes.iter().enumerate() {
        assert!((dish.xz() - 3.0).abs().max_element() < 0.5 && (dish.y - 0.78).abs() < 0.001);
        assert!(dish.distance(dishes[(number + 1) % 3]) > 0.25, "{dishes:?}");
    }
}

#[test]
fn there_is_no_news_of_what_has_not_changed() {
    let mut body = Body::open();
    let first = body.ticks(1, vec![ann()]);
    assert_eq!(surveys(&first), [(None, 2)]);
    assert!(
        news(&first)
            .any(|news| *news == News::Saw { who: "Ann".into(), gained: vec![], lost: vec![] })
    );
    assert_eq!(news(&body.ticks(50, Vec::new())).count(), 0);

    let take = |what: &str| Change::Put { who: what.into(), into: "Ann".into() };
    let prop = |name, piece| enter(name, piece, "HOME_EAST", None);
    assert_eq!(
        surveys(&body.ticks(2, vec![prop("cup", "glass"), prop("gift", "box"), take("gift")])),
        []
    );
    assert_eq!(surveys(&body.ticks(2, vec![prop("one", "box"), prop("two", "box")])), [(None, 4)]);
    assert_eq!(surveys(&body.ticks(2, vec![take("one")])), [(None, 3)]);
    assert_eq!(surveys(&body.ticks(2, vec![Change::Leave { who: "two".into() }])), [(None, 2)]);
}

/// A house far from the origin, with Max in one room and a bed in the other.
fn far_house() -> Vec<Change> {
    vec![
        Change::Build(house("FAR", vec2(20_000.0, 20_000.0))),
        enter("bed", "bed", "FAR_EAST", Some(vec3(20_011.5, 0.0, 20_001.0))),
        enter("Max", "person", "FAR_WEST", None),
    ]
}

#[test]
fn a_site_comes_and_goes_and_no_one_walks_from_one_to_another() {
    let mut body = Body::open();
    body.ticks(1, vec![ann()]);
    let to_bed = |id, who: &str| {
        Change::Direct(Directive {
            goes_to: Some("bed".into()),
            ..direct(id, &format!("[{who}] sit [bed]"))
        })
    };
    let frames = body
        .ticks(200, far_house().into_iter().chain([to_bed(1, "Ann"), to_bed(2, "Max")]).collect());
    assert_eq!((surveys(&frames), frames[0].built.len()), (vec![(Some("FAR"), 3)], 1));
    for expected in [
        News::Failed { id: 1, reason: "no route leads there".into() },
        News::Crossed { who: "Max".into(), area: "FAR_EAST".into() },
        News::Done { id: 2 },
    ] {
        assert!(news(&frames).any(|news| *news == expected), "no {expected:?}");
    }
    let frame = body.step(100, vec![Change::Strike { site: "FAR".into() }]);
    assert_eq!((frame.struck.len(), frame.left.len(), frame.poses.len()), (1, 2, 1));
}

#[test]
fn someone_who_is_under_way_is_in_bed_in_the_first_frame_and_stays_for_the_time_left() {
    let asleep = Directive { under_way: true, takes: 60_000, ..direct(1, "[Max] sleep [bed]") };
    let mut body = Body::open();
    body.step(0, far_house().into_iter().chain([Change::Direct(asleep)]).collect());
    let max = &body.poses["Max"];
    assert_eq!((max.position.xz(), max.posture[LIE]), (vec2(20_011.5, 20_001.0), 1.0));
    let frames = body.ticks(610, Vec::new());
    assert_eq!(
        frames.iter().position(|frame| frame.news.contains(&News::Done { id: 1 })),
        Some(599)
    );
}

#[test]
fn steps_of_minutes_end_where_short_ones_do() {
    let mut body = Body::open();
    let night = Directive { takes: 8 * 3_600_000, ..direct(1, "[Max] sleep [bed]") };
    body.step(360_000, far_house().into_iter().chain([Change::Direct(night)]).collect());
    assert_eq!(
        (body.poses["Max"].position.xz(), body.poses["Max"].posture[LIE]),
        (vec2(20_011.5, 20_001.0), 1.0)
    );
    let woke =
        (0..100).position(|_| body.step(360_000, Vec::new()).news.contains(&News::Done { id: 1 }));
    assert_eq!(woke, Some(79));
    // A year costs no more.
    let frame = body.step(365 * 86_400_000, vec![told(2, "[Max] approach [FAR_WEST]")]);
    assert!(frame.news.contains(&News::Done { id: 2 }) && body.poses["Max"].position.x < 20_005.5);
    assert_eq!(body.poses["Max"].posture[LIE], 0.0);
}

#[test]
fn the_stand_in_goes_from_room_to_room_of_a_site() {
    let mut body = StandIn::default();
    body.open(&programme()).unwrap();
    let go = |id, to: &str| {
        Change::Direct(Directive { goes_to: Some(to.into()), ..direct(id, "[Max] nod") })
    };
    let changes = far_house().into_iter().chain([go(1, "FAR_EAST"), go(2, "HOME_WEST")]).collect();
    let news = body.step(3000, Script { changes, ..Script::default() }).unwrap().news;
    assert!(news.contains(&News::Crossed { who: "Max".into(), area: "FAR_EAST".into() }));
    assert!(news.contains(&News::Done { id: 1 }));
    assert!(news.contains(&News::Failed { id: 2, reason: "no route leads there".into() }));
}
