//! A state that is not whole is refused, and a good one is never spoilt.

use std::fs;

use super::{QUICK, kept};
use crate::harness::assert_says;

#[test]
fn a_damaged_state_is_refused_with_its_name_and_what_is_wrong() {
    let folder = kept();
    let whole = folder.read("kept");
    let cases = [
        (String::new(), "it is empty"),
        (whole[..20].into(), "is damaged, or is not a state"),
        (whole[..whole.len() / 2].into(), "it stops after"),
        (whole[..whole.len() - 1].into(), "it stops after"),
        (whole.replacen("\"packed\":\"e", "\"packed\":\"f", 1), "does not match its checksum"),
        (whole.replacen("\"bytes\"", "\"bites\"", 1), "its checksum cannot be read"),
        ("\0".repeat(whole.len()), "is damaged, or is not a state"),
        (whole.replacen("\"version\":3", "\"version\":4", 1), "in a newer format"),
        (
            whole.replacen("state\",\"version\":3", "recording\",\"version\":2", 1),
            "is a recording, not a state",
        ),
    ];
    for (text, why) in cases {
        folder.write("bad", &text);
        let output = folder.pathema(&format!("run --resume bad {QUICK} --for 1s --save bad"));
        assert_says(&output, 2, &["`bad`", why]);
        assert_eq!(folder.read("bad"), text);
    }
    assert_says(&folder.pathema("run --resume nowhere"), 2, &["cannot read `nowhere`"]);
}

#[test]
fn no_output_is_written_over_the_state_that_is_being_resumed() {
    let folder = kept();
    for option in ["--trace", "--record", "--poses"] {
        let output = folder.pathema(&format!("run --resume kept {QUICK} --for 1s {option} ./kept"));
        assert_says(&output, 2, &["`kept` is being read"]);
    }
}

#[test]
fn two_outputs_are_not_written_to_one_file_by_two_names() {
    let output = kept().pathema(&format!("run main.play {QUICK} --for 1s --record it --save ./it"));
    assert_says(&output, 2, &["two outputs"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_cannot_write_its_trace_stops_and_is_still_saved() {
    let folder = kept();
    let output =
        folder.pathema(&format!("run --resume kept {QUICK} --trace /dev/full --save later"));
    assert_says(&output, 1, &["cannot write `/dev/full`"]);
    let told = folder.output_of(&format!("run --resume later {QUICK} --for 3s --trace -"));
    assert!(crate::harness::trace(&told)[0]["time"].as_f64() > Some(10.0));
}

#[test]
fn a_state_that_could_not_be_written_is_found_out_before_the_run() {
    let output = kept().pathema("run main.play --stage none --save nowhere/kept");
    assert_says(&output, 1, &["cannot write `nowhere/kept`"]);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_leaves_the_last_state_whole_and_no_litter() {
    let folder = kept();
    let before = folder.bytes("kept");
    let line = format!(
        "trap '' XFSZ; ulimit -f 1; exec \"$0\" run --resume kept {QUICK} --for 1s --save kept"
    );
    assert_says(&folder.shell(&line), 1, &["cannot write `kept`"]);
    assert_eq!(folder.bytes("kept"), before);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
    folder.output_of(&format!("run --resume kept {QUICK} --for 1s"));
}
