//! No output costs another file.

use super::{QUICK, kept};
use crate::harness::{Process, assert_says};

#[test]
fn the_file_of_a_later_release_is_not_written_over() {
    let folder = kept();
    for (sort, version, release) in
        [("state", 4, "0.1.0"), ("recording", 3, "0.2.0"), ("state", 2, "99.0.0")]
    {
        let later = format!(
            "{{\"pathema\":\"{sort}\",\"version\":{version},\"written_by\":\"{release}\"}}\n"
        );
        folder.write("later", &later);
        for option in ["--save", "--record", "--trace"] {
            let output = folder.pathema(&format!("run . {QUICK} --for 1s {option} later"));
            assert_says(&output, 2, &["`later`", release, "will not be written over"]);
            assert_eq!(folder.read("later"), later);
        }
    }
}

#[test]
fn a_second_run_is_refused_the_state_that_a_first_will_save() {
    let folder = kept();
    let first = "run --resume kept --save kept --stage none --press bell@6s --trace story";
    let first = Process::start(&mut folder.command(first));
    folder.await_phrase("story", "bell");
    let second = format!("run --resume kept --save kept {QUICK} --for 1s");
    assert_says(&folder.pathema(&second), 1, &["`kept`", "another run"]);
    drop(first);
    folder.output_of(&second);
}

#[cfg(target_os = "linux")]
#[test]
fn a_state_is_saved_whichever_other_output_fails() {
    for option in ["--poses", "--record", "--wav"] {
        let folder = kept();
        let line = format!("run . {QUICK} --for 60s {option} /dev/full --save new");
        assert_says(&folder.pathema(&line), 1, &["/dev/full"]);
        folder.output_of(&format!("run --resume new {QUICK} --for 1s"));
    }
}

#[test]
fn a_run_that_never_starts_leaves_its_outputs_as_they_were() {
    let folder = kept();
    for option in ["--trace", "--record", "--wav", "--save"] {
        folder.write("old", "precious");
        let line = format!("run . {QUICK} --for 1s {option} old --poses typo/poses");
        assert_says(&folder.pathema(&line), 1, &["typo/poses"]);
        assert_eq!(folder.read("old"), "precious", "{option}");
    }
}

#[cfg(unix)]
#[test]
fn a_new_play_that_cannot_be_written_leaves_nothing_in_the_way_of_the_next_try() {
    let folder = crate::harness::Folder::empty();
    assert_says(&folder.shell("ulimit -f 0; \"$0\" new pond"), 2, &["pond/main.play"]);
    folder.output_of("new pond");
}
