//! What the command says when a test fails, or when it is used wrongly.

use crate::harness::{Folder, ann, assert_says, stdout};

#[test]
fn trouble_in_a_test_is_explained_at_its_line() {
    for (checks, code, phrase) in [
        ("cycle expect Ann: coins == 8", 1, "`coins` is 7"),
        ("run 5s always Ann: coins > 7", 1, "`coins` is 7"),
        ("thwart Ann wave expect Ann: true", 1, "no running directive for `wave`"),
        ("expect Ann: coins / heirs == 0", 0, "warning: division by zero"),
    ] {
        let tests = format!(
            "test \"doubtful\" {{ {checks} }}\ntest \"sound\" {{ expect Ann: coins == 7 }}\naction wave"
        );
        let play = ann("has coins = 7 has heirs = 0", &tests);
        let output = Folder::with_play(&play).pathema("test main.play");
        assert_says(&output, code, &[phrase, "main.play:5:"]);
        let verdicts = stdout(&output);
        assert!(verdicts.ends_with(&format!("{} passed, {code} failed\n", 2 - code)), "{verdicts}");
    }
}

#[test]
fn bad_usage_is_explained_and_exits_with_2() {
    for (line, phrase) in [
        ("dance", "dance"),
        ("check nowhere.play", "there is no play `nowhere.play`"),
        ("check .", "has no `main.play`"),
        ("rehearse --for soon", "such as 1.5s or 10min"),
        ("rehearse --press please", "such as please@12s"),
        ("rehearse --press pleese@1s", "did you mean `please`?"),
        ("rehearse --start 5s --press please@1s", "before --start"),
        ("rehearse --threads 0", "--threads"),
        ("run --stage moon", "window, offscreen, none"),
        ("run --mind python3", "built-in, exec:COMMAND, ws://ADDRESS or listen:ADDRESS"),
        ("run --body exec:", "needs a command"),
        ("run --body exec:'half", "not closed"),
        ("run --body wss://127.0.0.1:1", "no TLS"),
        ("run --stage listen:soon", "such as 8080"),
        ("run --speed 60 --fast", "--speed"),
        ("conform", "--mind"),
        ("rehearse --watch Isolda", "such as house_7@2h"),
        ("rehearse --watch Isolde@1s", "did you mean `Isolda`?"),
        ("run --size 0x0", "such as 1024x768"),
        ("run --stage none --screenshot last.png", "use `--stage offscreen`"),
    ] {
        let output = Folder::empty().pathema(line);
        assert_says(&output, 2, &[phrase]);
        assert_eq!(stdout(&output), "", "{line}");
    }
}

#[test]
fn every_command_refuses_a_bad_play_with_2() {
    let folder = Folder::with_play("area ROOM\ncharacter Ann in ROMM\n");
    for command in ["check", "test", "rehearse", "run --stage none --fast --for 1s"] {
        let output = folder.pathema(&format!("{command} main.play"));
        assert_says(&output, 2, &["main.play:2:18", "`ROOM`"]);
    }
}
