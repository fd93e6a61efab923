//! `aim`, `pathema aims` and `pathema tune`.

use std::process::Command;

use serde_json::Value;

use crate::harness::{Folder, assert_says, output_of, signal, stderr, stdout, wait_until};

const REX: &str = "area YARD
sensor bell
action bark takes 2s
character Rex in YARD {
  on sensor bell -> desirability -6
  emotion distress fades tune 30s in 2s..2min  # How long he minds.
  has age = tune −3 in -5..5
  feature cross = negative
  goal complain { do bark when cross > 3 }
}

aim \"he barks, but not all day\" {
  run 1h
  press bell every 2min
  want Rex: share(does bark) in 5%..10%
}
";

/// Each want's figures, in the first aim.
fn wants(folder: &Folder, options: &str) -> Vec<Value> {
    let output = folder.pathema(&format!("aims . --json {options}"));
    let aims: Value =
        serde_json::from_str(&stdout(&output)).unwrap_or_else(|_| panic!("{}", stderr(&output)));
    aims[0]["wants"].as_array().unwrap().clone()
}

fn means(play: &str) -> Vec<f64> {
    let round = |it: &Value| (it["mean"].as_f64().unwrap() * 1e3).round() / 1e3;
    wants(&Folder::with_play(play), "--seeds 2").iter().map(round).collect()
}

#[test]
fn each_measure_is_exact_for_a_play_that_keeps_time() {
    let play = "area YARD
        action work takes 3s
        action rest takes 1s
        cast 12 hand in YARD {
          has wage = 1
          need thirst = 0 grows 1 / 400 per s
          goal toil { plan { while true { do work  do rest } } }
        }
        aim \"a shift\" {
          run 400s
          set hand_1.wage = 5 at 100s
          want hand: share(does work) in 0..1
          want hand_1: mean(wage) in 0..9
          want hand_1: mean(thirst) in 0..9
          want hand: times(self work) in 0..999
          want hand_1: times(hand work) per min in 0..999
          want hand: delay(self work, self rest) in 0..9
          want hand_2: delay(goal toil started, self work) in 0..9
        }";
    assert_eq!(means(play), [0.75, 4.0, 0.5, 100.0, 180.0, 1.0, 3.0]);
}

#[test]
fn a_count_for_each_day_is_that_of_the_worst() {
    let play = "play \"Days\" { pace solo every 1h }
        area HOME
        action eat takes 1h
        character Ann in HOME {}
        aim \"meals\" {
          run 3d
          make Ann eat at 1h
          make Ann eat at 2h
          make Ann eat at 50h
          want Ann: times(self eat) per d in 1..2
          want Ann: times(self eat) each d in 1..2
        }";
    assert_eq!(means(play), [1.0, 0.0]);
    assert_says(&Folder::with_play(play).pathema("aims ."), 1, &[]);
    let story =
        Folder::with_play(&REX.replace("every 2min", "at 7s")).output_of("rehearse . --aim he");
    assert!(story.contains("bell") && story.contains("bark"), "{story}");
}

#[test]
fn the_intervals_cover_a_known_rate_about_95_times_in_100() {
    let aim =
        "aim \"rate\" { run 10min  press bell every 20s  want Ann: times(sensor bell) in 0..99 }\n";
    let folder = Folder::with_play(&format!(
        "play \"Bells\" {{ pace solo every 1min }}\narea HALL\nsensor bell\ncharacter Ann in HALL {{}}\n{aim}"
    ));
    let covers = |trial: &u32| {
        let interval = &wants(&folder, &format!("--seeds 6 --seed {}", trial * 6))[0]["interval"];
        (interval[0].as_f64().unwrap()..interval[1].as_f64().unwrap()).contains(&30.0)
    };
    let covered = (0..300).filter(covers).count();
    println!("{covered} of 300");
    assert!((275..=294).contains(&covered), "{covered} of 300");
}

#[test]
fn a_want_may_ask_for_a_share_of_the_runs_and_a_test_names_the_seed_that_fails() {
    let folder = Folder::with_play(
        "area HALL
        character Ann in HALL { has luck = random(0, 1) }
        aim \"luck\" {
          run 1s
          want Ann: mean(luck) in 0.2..0.8
          want Ann: mean(luck) in 0.2..0.8 in at least 90% of runs
        }
        test \"lucky\" { seeds 200  expect Ann: luck > 0.02 }",
    );
    let wants = wants(&folder, "--seeds 400");
    assert!(wants[0]["is_met"] == true && wants[1]["is_met"] == false);
    assert!((wants[1]["held"].as_f64().unwrap() - 0.6).abs() < 0.07);
    let said = stderr(&folder.pathema("test ."));
    let seed = said.split_once("fails at seed ").unwrap().1.split_once(':').unwrap().0;
    folder.edit("main.play", "seeds 200", "");
    assert_says(&folder.pathema(&format!("test . --seed {seed}")), 1, &["does not hold"]);
    assert_says(&folder.pathema(&format!("test . --seeds {seed}")), 0, &[]);
}

#[test]
fn a_performed_aim_has_the_real_body() {
    let play = |how| {
        format!(
            "area HALL from (0, 0, 0) to (30, 3, 4) {{ look tiles }}
            prop door in HALL at (28, 0, 2) {{ look mark }}
            action leave takes 2s goes to door
            character Ann in HALL at (1, 0, 2) {{ look person  goal go {{ start when time < 1s  plan {{ do leave }} }} }}
            aim \"out\" {{ {how} 1min  want Ann: delay(goal go started, self leave) in 0..60 }}"
        )
    };
    assert_eq!(means(&play("run")), [2.0]);
    assert!((18.0..25.0).contains(&means(&play("perform"))[0]));
}

#[test]
fn tuning_changes_only_the_number_that_matters_and_its_diff_applies() {
    for ending in ["\n", "\r\n"] {
        let play = REX.replace('\n', ending);
        let folder = Folder::with_play(&play);
        assert_says(&folder.pathema("aims ."), 1, &[]);
        let tuned = folder.pathema("tune .");
        assert_says(&tuned, 0, &["met on fresh seeds", "rises with `emotion distress fades …`"]);
        assert_eq!(folder.read("main.play"), play);
        folder.write("it.diff", tuned.stdout);
        let mut git = Command::new("git");
        assert!(
            git.args(["apply", "it.diff"]).current_dir(folder.path("")).status().unwrap().success()
        );
        let applied = folder.read("main.play");
        let number = applied.split_once("fades tune ").unwrap().1.split_once('s').unwrap().0;
        assert_eq!(applied, play.replace("tune 30s", &format!("tune {number}s")));
        assert_says(&folder.pathema("aims . --seed 5000 --seeds 50"), 0, &[]);
        assert_says(&folder.pathema("tune ."), 0, &["Nothing needs to change"]);
        folder.write("main.play", &play);
        assert_says(&folder.pathema("tune . --write"), 0, &["wrote"]);
        assert_eq!(folder.read("main.play"), applied);
    }
}

#[test]
fn a_number_with_a_typographic_minus_is_tuned_and_the_tests_are_kept() {
    let aim = "aim \"older\" { run 1s  want Rex: mean(age) in -2..4 }\ntest \"grown\" { expect Rex: age > 1 }";
    let folder = Folder::with_play(&format!("{}{aim}", REX.split_once("aim ").unwrap().0));
    assert_says(&folder.pathema("tune . --write"), 0, &[]);
    assert!(folder.read("main.play").contains("age = tune 1."), "{}", folder.read("main.play"));
}

#[test]
fn aims_that_cannot_both_be_met_are_named_and_nothing_is_written() {
    let play = REX.replace("5%..10%", "5%..10%\n  want Rex: times(self bark) in 600..700");
    let folder = Folder::with_play(&play);
    let conflict = "`Rex: share(does bark)` conflicts with `Rex: times(self bark)`";
    assert_says(&folder.pathema("tune . --write"), 1, &[conflict, "nothing was written"]);
    assert_eq!(folder.read("main.play"), play);
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_search_says_so() {
    let folder = Folder::with_play(&REX.replace("run 1h", "run 1000d"));
    let mut process = folder.start(&mut folder.command("tune ."));
    let threads = || std::fs::read_dir(format!("/proc/{}/task", process.0.id())).unwrap().count();
    wait_until("it listens for Ctrl-C", || threads() > 1);
    signal("INT", process.0.id());
    assert_eq!(process.exit_code(), Some(1));
    assert!(folder.log().contains("Stopped"), "{}", folder.log());
}

#[test]
fn mistakes_in_aims_are_named() {
    for (old, new, said) in [
        ("tune 30s", "tune 1s", "not in its range"),
        ("  run 1h\n", "", "has no `run`"),
        ("5%..10%", "5..10", "at most 100%"),
        ("5%..10%", "10%..5%", "runs downward"),
        ("share(", "portion(", "`share(..)`"),
        ("does bark) in", "does brak) in", "`bark`"),
    ] {
        assert_says(&Folder::with_play(&REX.replace(old, new)).pathema("check ."), 2, &[said]);
    }
}

#[test]
fn each_built_in_play_meets_its_aims() {
    for play in ["dolphins", "glade", "casino", "park", "street", "inn"] {
        assert!(output_of(&format!("aims {play} --seeds 8")).contains(" 0 missed"), "{play}");
    }
}
