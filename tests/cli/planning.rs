//! `achieve` on long searches, and doors under the real body.

use crate::harness::{Folder, output_of, trace};

/// The towers of Hanoi, whose shortest plan has 2ⁿ − 1 steps.
fn hanoi(discs: usize, wanted: &str) -> String {
    let disc = |it| {
        let under = if it == discs { "left".into() } else { format!("d{}", it + 1) };
        format!(
            "prop d{it} is base in HALL {{ has size = {it}  has on = {under}  has clear = {} }}\n",
            it == 1
        )
    };
    let stacked: String = (1..discs).map(|it| format!("d{it}.on == d{} and ", it + 1)).collect();
    format!(
        "area HALL
        kind base is prop {{ has size = 99  has on:base = none  has clear = true }}
        prop left is base in HALL {{ has clear = false }}
        prop middle is base in HALL
        prop right is base in HALL
        {}
        action shift(?disc:base, ?to:base) requires ?disc.clear and ?to.clear and ?disc.size < ?to.size {{
          set ?disc.on.clear = true  set ?disc.on = ?to  set ?to.clear = false
        }}
        character Ann in HALL {{ goal g {{ cooldown 1d  plan {{ achieve {stacked}d{discs}.on == {wanted} with shift }} }} }}",
        String::from_iter((1..=discs).map(disc)),
    )
}

#[test]
fn a_long_search_is_spread_over_cycles_and_can_be_saved_in_the_middle() {
    let folder = Folder::with_play(&hanoi(8, "right"));
    let run =
        |it| folder.output_of(&format!("run --stage none --body stand-in --fast --trace - {it}"));
    let whole = run(". --for 10min");
    let (first, rest) = (run(". --for 0.2s --save s"), run("--resume s --for 599.8s"));
    assert!(!first.contains("shift") && whole.contains("succeeded"), "{first}");
    let steps = trace(&whole).iter().filter(|it| it["type"] == "directive").count();
    assert!((255..=318).contains(&steps), "{steps}");
    assert_eq!(first + &rest, whole);
}

#[test]
fn an_edit_in_the_middle_of_a_plan_does_not_lose_the_goal() {
    for at in ["0.2s", "1min"] {
        let folder = Folder::with_play(&hanoi(8, "right"));
        let run = |it: &str| {
            folder.output_of(&format!("run . --stage none --body stand-in --fast --trace - {it}"))
        };
        run(&format!("--for {at} --save s"));
        folder.write("main.play", format!("action hum  prop rug in HALL  {}", hanoi(8, "right")));
        assert!(run("--resume s --for 10min").contains("succeeded"), "{at}");
    }
}

#[test]
fn why_shows_the_plan_or_what_cannot_be_reached() {
    let why = |wanted| Folder::with_play(&hanoi(2, wanted)).output_of("why . Ann --at 0.5s");
    let (solved, stuck) = (why("right"), why("d1"));
    assert!(solved.contains("shift(d1, middle), shift(d2, right), shift(d1, d2)"), "{solved}");
    assert!(stuck.contains("there is none") && stuck.contains("d2.on == d1"), "{stuck}");
}

#[test]
fn a_walker_tries_the_other_door_and_then_fetches_the_key() {
    let story = trace(&output_of("run inn --stage none --fast --for 10min --trace -"));
    let outcomes = story.iter().filter(|it| {
        it["type"] == "outcome" && it["who"] == "Quill" && it["time"].as_f64() > Some(480.0)
    });
    let word =
        |it: &serde_json::Value| it["reason"].as_str().or(it["verb"].as_str()).unwrap().to_owned();
    let done = Vec::from_iter(outcomes.map(word).filter(|it| it != "say" && it != "meet"));
    assert_eq!(done[..4], ["back_door is locked", "pocket", "unlock", "walk"]);
}

#[test]
fn a_walker_goes_round_a_locked_door_and_never_through_it() {
    let folder = Folder::with_play(
        "area HALL from (0, 0, 0) to (5, 3, 5)
        area STUDY from (5, 0, 0) to (10, 3, 5)
        area YARD from (0, 0, 5) to (10, 3, 9)
        wall from (5, 0, 0) to (5, 0, 5)  door from (5, 0, 1) to (5, 0, 2.4)
        prop oak in STUDY at (5.3, 0, 0.5) { has locked = true }
        prop desk in STUDY at (8, 0, 1.5)
        path HALL <-> STUDY through oak
        path HALL <-> YARD <-> STUDY
        action go takes 5s goes to desk
        character Ann in HALL at (2, 0, 1.5) { look person  goal g { cooldown 1h  plan { do go } } }",
    );
    let story = folder.output_of("run . --stage none --fast --for 1min --trace - --poses p");
    assert!(story.contains("succeeded"), "{story}");
    let poses = folder.read("p");
    let rows = poses.lines().map(|it| Vec::from_iter(it.split(','))).filter(|it| it[1] == "Ann");
    let places = Vec::from_iter(rows.map(|it| [2, 4].map(|axis| it[axis].parse::<f64>().unwrap())));
    let crossing = places.iter().position(|it| it[0] > 5.0).unwrap();
    assert!(places[crossing][1] > 5.0, "{:?}", places[crossing]);
    assert!(
        places[..crossing].iter().any(|it| it[0] > 4.0 && it[1] < 2.5),
        "she never tried the door"
    );
}
