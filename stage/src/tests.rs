//! The stage as the ring sees it, mostly in plays with floors.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use pathema_catalog::Shape;
use pathema_protocol::{
    Area, Cue, Entrance, Frame, Input, Look, Module, Name, Pose, Programme, Role, Snapshot, Status,
    Town,
};

use crate::module::Stage;

const LOT: Vec2 = vec2(16.0, 27.0);

fn person(name: &str, x: f32, z: f32) -> Entrance {
    let look = Look {
        shape: Shape::Person.name().into(),
        height: 1.72,
        length: 0.5,
        width: 0.5,
        ..Look::default()
    };
    let role = Arc::new(Role { look, ..Role::default() });
    let at = Some(vec3(x, 0.86, z));
    Entrance { name: name.into(), character: true, area: "hall".into(), at, role, sight: None }
}

/// A long hall with someone at the middle of each side.
fn hall() -> Programme {
    let (from, to) = (Vec3::ZERO, vec3(60.0, 3.0, 14.0));
    let sides = [("Ann", 30.0, 0.0), ("Bob", 60.0, 7.0), ("Cy", 0.0, 7.0), ("Di", 30.0, 14.0)];
    Programme {
        terrain: pathema_protocol::Terrain::Floors,
        areas: vec![Area { name: "hall".into(), from, to, paths: vec![], floor: None }],
        cast: sides.map(|(name, x, z)| person(name, x, z)).into(),
        ..Programme::default()
    }
}

fn town(houses: u64) -> Programme {
    let town = Town { name: "house".into(), houses, columns: 1000, lot: LOT };
    Programme {
        terrain: pathema_protocol::Terrain::Floors,
        town: Some(town),
        ..Programme::default()
    }
}

fn open(programme: &Programme, size: (u32, u32)) -> Stage {
    let mut stage = Stage::new(size);
    stage.open(programme).unwrap();
    stage
}

/// Plays a frame and then some empty ones. Gives what the mind is told of the outside.
fn play(stage: &mut Stage, mut frame: Frame, ticks: u32) -> Vec<Input> {
    let mut told = Vec::new();
    for _ in 0..ticks {
        let report = stage.step(stage.view().time() + 100, std::mem::take(&mut frame)).unwrap();
        assert_eq!(report.viewpoint, None, "the viewer's camera would reach the body");
        told.extend(report.inputs);
    }
    told
}

/// Gives the stage an input, and time for the camera to settle.
fn ask(stage: &mut Stage, input: Input) -> Vec<Input> {
    stage.input(input);
    play(stage, Frame::default(), 30)
}

fn watch(names: &[&str]) -> Input {
    Input::Watch { names: names.iter().map(|&name| name.into()).collect() }
}

fn houses(numbers: [u64; 6]) -> Input {
    Input::Watch { names: numbers.map(|number| Name::from(format!("house_{number}"))).into() }
}

fn follow(who: Option<&str>) -> Input {
    Input::Follow { who: who.map(Name::from) }
}

fn pan(right: f32, ahead: f32) -> Input {
    Input::Steer { turn: [0.0; 2], pan: [right, ahead], zoom: 0.0 }
}

fn followed(stage: &Stage) -> Option<&str> {
    stage.view().followed.map(|position| &*stage.view().figures[position].pose.who)
}

#[test]
fn the_camera_circles_by_itself_and_keeps_the_whole_set_in_the_picture() {
    for size in [(1024, 768), (600, 900), (1920, 600)] {
        let (mut stage, mut sides) = (open(&hall(), size), [false; 2]);
        for _ in 0..50 {
            play(&mut stage, Frame::default(), 50);
            assert!(stage.sightings().all(|sighting| sighting.in_frame), "{size:?}");
            sides[usize::from(stage.view().lens.eye.z > 7.0)] = true;
        }
        assert_eq!(sides, [true; 2]);
    }
}

#[test]
fn a_mark_out_on_the_pavement_does_not_draw_the_camera_back() {
    let camera_with = |shape: Option<Shape>| {
        let mut programme = hall();
        programme.areas[0].to.z = 30.0;
        if let Some(shape) = shape {
            let role = Arc::new(Role {
                look: Look { shape: shape.name().into(), ..Look::default() },
                ..Role::default()
            });
            programme.cast.push(Entrance { character: false, role, ..person("it", 30.0, 29.0) });
        }
        let mut stage = open(&programme, (1024, 768));
        play(&mut stage, Frame::default(), 1);
        stage.view().camera()
    };
    assert_eq!(camera_with(Some(Shape::Mark)), camera_with(None));
    assert_ne!(camera_with(Some(Shape::Lamp)), camera_with(None));
}

#[test]
fn a_click_follows_someone_and_a_click_on_nothing_lets_go() {
    let mut stage = open(&hall(), (1024, 768));
    assert_eq!(ask(&mut stage, follow(Some("Di"))), [watch(&["Di"])]);
    assert!(stage.view().lens.eye.distance(vec3(30.0, 0.86, 14.0)) < 8.0);

    // The panel stays with her when someone before her in the cast leaves.
    let status = Status { who: "Di".into(), goal: Some("dine".into()), ..Status::default() };
    let cues = vec![Cue::Status(status.clone())];
    play(&mut stage, Frame { left: vec!["Ann".into()], cues, ..Frame::default() }, 1);
    assert_eq!(followed(&stage), Some("Di"));
    assert_eq!(stage.view().figures[2].status.as_deref(), Some(&status));

    assert_eq!(ask(&mut stage, follow(None)), [watch(&[])]);
    assert!(followed(&stage).is_none() && stage.sightings().all(|sighting| sighting.in_frame));
    assert_eq!(ask(&mut stage, follow(None)), []);
}

#[test]
fn a_watch_from_outside_waits_for_someone_who_has_yet_to_enter() {
    let mut stage = open(&hall(), (1024, 768));
    assert_eq!(ask(&mut stage, watch(&["Eve"])), [watch(&["Eve"])]);
    play(&mut stage, Frame { entered: vec![person("Eve", 9.0, 3.0)], ..Frame::default() }, 30);
    assert_eq!(followed(&stage), Some("Eve"));
    assert!(stage.view().lens.target.xz().distance(vec2(9.0, 3.0)) < 0.01);
}

#[test]
fn steering_tells_the_mind_nothing_and_no_number_loses_the_camera() {
    let mut stage = open(&hall(), (1024, 768));
    for number in [0.3, -1e30, f32::NAN, f32::INFINITY, 1e30, 8.0, -8.0] {
        let steer = Input::Steer { turn: [number; 2], pan: [number; 2], zoom: number };
        assert_eq!(ask(&mut stage, steer), []);
        let (eye, target, _) = stage.view().camera();
        assert!(eye.y > 0.0 && (2.4..200.0).contains(&eye.distance(target)), "{number}: {eye}");
        assert!(hall().areas[0].distance_squared(target.with_y(1.0)) < 1e-3, "{number}: {target}");
    }
}

#[test]
fn a_town_watches_the_houses_in_the_middle_whatever_its_size_or_the_pictures() {
    let told = |count, size| {
        let mut stage = open(&town(count), size);
        let mut told = play(&mut stage, Frame::default(), 300);
        for _ in 0..3 {
            told.extend(ask(&mut stage, pan(-0.5, 0.5)));
        }
        told
    };
    let usual = told(1_000_000, (1024, 768));
    assert_eq!(usual[0], houses([1, 2, 3, 1001, 1002, 1003]));
    assert_eq!(usual.len(), 4);
    assert_eq!(usual, told(20_000, (300, 900)));
    assert_eq!(told(1, (1024, 768)), [watch(&["house_1"])]);
}

#[test]
fn a_watch_from_outside_takes_the_camera_across_town_and_rules_until_the_viewer_moves() {
    let mut stage = open(&town(1_000_000), (1024, 768));
    assert_eq!(ask(&mut stage, watch(&["house_999500"])), [watch(&["house_999500"])]);
    let within = stage.view().lens.target.xz() - vec2(499.0, 999.0) * LOT;
    assert!(within.cmpgt(Vec2::ZERO).all() && within.cmplt(LOT).all(), "{within}");
    assert_eq!(ask(&mut stage, watch(&[])), [watch(&[])]);
    let near = houses([998_499, 998_500, 998_501, 999_499, 999_500, 999_501]);
    assert_eq!(ask(&mut stage, pan(0.0, 0.01)), [near]);
}

#[test]
fn the_camera_keeps_to_the_viewers_time_at_any_speed() {
    let eye_after = |speed: u32| {
        let mut stage = open(&town(10), (1024, 768));
        stage.input(Input::Pace { speed });
        for tick in 0..50 {
            stage.step(tick * 100 * u64::from(speed), Frame::default()).unwrap();
        }
        stage.view().lens.eye
    };
    assert!(eye_after(1).distance(eye_after(3600)) < 0.01);
}

#[test]
fn a_restored_stage_goes_on_as_the_first_does() {
    let mut stages = [(); 2].map(|()| open(&hall(), (1024, 768)));
    let change = Frame {
        left: vec!["Bob".into()],
        entered: vec![person("Eve", 9.0, 3.0)],
        ..Frame::default()
    };
    play(&mut stages[0], change, 1);
    ask(&mut stages[0], follow(Some("Eve")));
    ask(&mut stages[0], Input::Steer { turn: [1.0, 0.2], pan: [0.0; 2], zoom: -1.0 });
    stages[1].restore(&stages[0].snapshot().unwrap()).unwrap();
    let [first, second] = stages.map(|mut stage| {
        let pose = Pose { who: "Eve".into(), position: vec3(10.0, 0.86, 3.0), ..Pose::default() };
        (play(&mut stage, Frame { poses: vec![pose], ..Frame::default() }, 5), stage.snapshot())
    });
    assert_eq!(first, second);
}

/// A stage that has been given the text of another's snapshot.
fn restored(stage: &Stage, programme: &Programme) -> Stage {
    let mut twin = open(programme, (1024, 768));
    twin.restore(&Snapshot::from_text(&stage.snapshot().unwrap().text()).unwrap()).unwrap();
    twin
}

#[test]
fn cues_in_force_and_inputs_that_wait_outlast_a_restore() {
    let mut stage = open(&hall(), (1024, 768));
    let caption = |who: &str, text: &str| Cue::Caption { who: who.into(), text: text.into() };
    let cues = vec![
        Cue::Focus { on: "Bob".into(), close: true, lasts: 2000 },
        Cue::Light { colour: [255, 0, 0], lasts: 1000 },
        caption("Ann", "one"),
        caption("Bob", "two"),
        caption("Bob", "three"),
        caption("Cy", "four"),
    ];
    play(&mut stage, Frame { cues, ..Frame::default() }, 2);
    stage.input(Input::Steer { turn: [f32::NAN, 0.1], pan: [0.0; 2], zoom: f32::INFINITY });
    let mut twin = restored(&stage, &hall());
    for tick in 2..50 {
        let captions: &[&str] = if tick <= 40 { &["three", "four"] } else { &[] };
        assert_eq!(twin.view().captions(), captions, "tick {tick}");
        assert_eq!(twin.view().tint(), stage.view().tint());
        assert_eq!(twin.view().camera(), stage.view().camera());
        play(&mut stage, Frame::default(), 1);
        play(&mut twin, Frame::default(), 1);
    }
}

#[test]
fn the_camera_minds_a_prop_that_was_never_posed_as_it_does_after_a_restore() {
    let mut programme = Programme { terrain: pathema_protocol::Terrain::Open, ..hall() };
    let look = Look { shape: Shape::Rock.name().into(), length: 30.0, ..Look::default() };
    let role = Arc::new(Role { look, ..Role::default() });
    programme.cast.push(Entrance { character: false, role, ..person("rock", 30.0, 7.0) });
    let stage = open(&programme, (1024, 768));
    let [twin, first] = [restored(&stage, &programme), stage]
        .map(|mut stage| stage.step(100, Frame::default()).unwrap().viewpoint.unwrap());
    assert_eq!(twin, first);
    assert!(first.distance(vec3(30.0, 0.86, 7.0)) > 15.0, "{first} is in the rock");
}

#[test]
fn the_camera_takes_in_a_set_that_an_edit_has_made_larger() {
    let mut stage = open(&hall(), (1024, 768));
    play(&mut stage, Frame::default(), 30);
    let mut larger = hall();
    larger.areas[0].to.x = 200.0;
    larger.cast.push(person("Eve", 200.0, 7.0));
    stage.reopen(&Arc::new(larger)).unwrap();
    play(&mut stage, Frame::default(), 30);
    assert!(stage.sightings().all(|sighting| sighting.in_frame));
}

#[test]
fn walkers_are_drawn_between_ticks_even_as_another_leaves_but_never_slide_far() {
    let mut stage = open(&hall(), (1024, 768));
    let earlier = stage.view().clone();
    let pose =
        |who: &str, x, z| Pose { who: who.into(), position: vec3(x, 0.86, z), ..Pose::default() };
    let poses = vec![pose("Di", 40.0, 14.0), pose("Cy", 0.2, 7.0)];
    play(&mut stage, Frame { left: vec!["Ann".into()], poses, ..Frame::default() }, 1);
    let between = stage.view().after(&earlier, 0.5);
    assert_eq!(
        Vec::from_iter(between.figures.iter().map(|it| it.pose.position.x)),
        [60.0, 0.1, 40.0]
    );
}
