//! `pathema new` and `pathema completions`.

use std::process::Command;

use crate::harness::{Folder, assert_says, command, pathema, stderr, succeeded, succeeded_quietly};

#[test]
fn a_new_play_passes_its_tests_and_runs_with_no_warning() {
    let folder = Folder::empty();
    assert!(folder.output_of("new plays/peça").contains("pathema run plays/peça"));
    let tested = folder.pathema("test plays/peça");
    assert!(succeeded_quietly(&tested).ends_with("2 passed, 0 failed\n"));
    let line = "run plays/peça --stage none --fast --for 1min --press wave@5s --press scold@30s";
    let run = folder.pathema(&format!("{line} --trace -"));
    let story = succeeded(&run);
    assert!(["jump_for_joy", "dart", "sulk"].iter().all(|verb| story.contains(verb)));
    assert!(!story.contains("failed") && !stderr(&run).contains("warning"), "{story}");
}

#[test]
fn a_new_play_is_written_over_nothing() {
    let folder = Folder::with_play("mine");
    assert_says(&folder.pathema("new ."), 2, &["`./main.play` is there already"]);
    assert_says(&folder.pathema("new main.play"), 2, &["give a folder, such as `main`"]);
    assert_says(&folder.pathema("new main.play/in"), 2, &["cannot make `main.play/in`"]);
    assert_eq!(folder.bytes("main.play"), b"mine");
    folder.write("Ana's play/notes.txt", "mine");
    let made = command(&["new", "Ana's play"]).current_dir(folder.path("")).output().unwrap();
    assert!(!cfg!(unix) || succeeded(&made).contains(r"pathema test 'Ana'\''s play'"));
    assert_eq!(folder.bytes("Ana's play/notes.txt"), b"mine");
}

#[test]
fn each_shell_gets_its_completions() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(succeeded(&pathema(&["completions", shell])).contains("rehearse"), "{shell}");
    }
    assert_says(&pathema(&["completions", "dos"]), 2, &["bash"]);
}

#[cfg(unix)]
#[test]
fn bash_completes_a_command_and_an_option() {
    let script = succeeded(&pathema(&["completions", "bash"]));
    let folder = Folder::with_file("pathema.bash", script);
    let tries = "source pathema.bash
        COMP_WORDS=(pathema reh) COMP_CWORD=1; _pathema pathema reh pathema; echo $COMPREPLY
        COMP_WORDS=(pathema fmt --ch) COMP_CWORD=2; _pathema pathema --ch fmt; echo $COMPREPLY";
    let output = Command::new("bash").args(["-c", tries]).current_dir(folder.path("")).output();
    assert_eq!(succeeded(&output.unwrap()), "rehearse\n--check\n");
}

#[test]
fn a_built_in_play_can_be_copied_to_start_from() {
    let folder = Folder::empty();
    folder.output_of("new pod --from dolphins");
    let story = |play: &str| folder.output_of(&format!("rehearse {play} --for 60s"));
    assert_eq!(story("pod"), story("dolphins"));

    folder.write("mine/fish.play", "mine");
    assert_says(&folder.pathema("new mine --from dolphins"), 2, &["fish.play` is there already"]);
    assert!(!folder.path("mine/main.play").exists());
}
