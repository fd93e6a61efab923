//! `pathema play`, through a pipe.

use crate::harness::{Folder, assert_says, repository, succeeded_quietly, with_input};

/// The way to Quill's confession.
const SOLUTION: &str =
    "Go to the parlour\nTalk to Madam Vane\nIt must have meant a great deal to you.
Was anything strange about your room?\nThat's all for now.\nGo to the kitchen\nTalk to Pip
Here's a coin. I don't believe you did it.\nWhat did you see tonight?\nThat's all for now.
Talk to Marta\nWho in this house smells of cloves?\nThat's all for now.\nGo out to the yard
Search the woodpile\nGo to the taproom\nTalk to Doctor Quill\nI think you took the locket.\n1\n1\n1\n";

#[track_caller]
fn play(folder: &Folder, options: &str, input: &str) -> String {
    succeeded_quietly(&with_input(
        &mut folder.command(&format!("play inn --as Player {options}")),
        input,
    ))
}

#[test]
fn the_inn_has_several_endings() {
    let folder = Folder::empty();
    for (input, ending) in [
        (format!("{SOLUTION}1"), "in irons"),
        (format!("{SOLUTION}2"), "on his knees"),
        ("go to the KITCHEN\r\n2.\r\nI think you took the locket.\r\n".into(), "never found"),
    ] {
        let story = play(&folder, "", &input);
        assert!(story.contains(ending) && story.ends_with("* * *\n"), "{story}");
    }
}

#[test]
fn only_what_the_player_perceives_is_told() {
    let (folder, waits) = (Folder::empty(), "\n".repeat(4));
    assert!(play(&folder, "", &waits).contains("About that slate"));
    let away = play(&folder, "", &format!("Go to the kitchen\n{waits}"));
    assert!(
        !away.contains("About that slate") && away.contains("(Marta runs to the stove.)"),
        "{away}"
    );
}

#[test]
fn undo_and_load_go_back_to_the_same_turn_of_a_conversation() {
    let folder = Folder::empty();
    let answer = |story: String| story.rsplit_once("> ").unwrap().1.to_owned();
    let first = answer(play(&folder, "", "1\nsave my game\n2\n"));
    assert!(first.contains("Old Bram: "), "{first}");
    assert_eq!(answer(play(&folder, "", "1\n3\n2\nundo\nundo\n2\n")), first);
    assert_eq!(answer(play(&folder, "", "load my game\n2\n")), first);
}

#[test]
fn a_released_game_opens() {
    let fixture = repository("tests/fixtures/games/ferry-1.save");
    let play = repository("tests/fixtures/games/ferry.play");
    let line = format!("play {} --as Ana --load {}", play.display(), fixture.display());
    let story = succeeded_quietly(&with_input(&mut Folder::empty().command(&line), "1\n"));
    assert!(story.contains("Ferryman: That leaves you 2 coins."), "{story}");
}

#[test]
fn a_wrong_choice_or_file_is_refused_and_nothing_is_lost() {
    let folder = Folder::with_file("notes", "mine");
    for (input, phrase) in [
        ("1\n99\n", "line 2 of the input"),
        ("undo\n", "nothing to undo"),
        ("save notes\n", "will not be written over"),
        ("load notes\n", "not a game"),
        ("load nowhere\n", "cannot read `nowhere`"),
    ] {
        assert_says(&with_input(&mut folder.command("play inn --as Player"), input), 2, &[phrase]);
    }
    assert_eq!(folder.read("notes"), "mine");
    assert_says(&folder.pathema("play inn --as Playr"), 2, &["--as", "Player"]);
    assert_says(&folder.pathema("play inn --as Player --locale fr"), 2, &["en, pt"]);
}
