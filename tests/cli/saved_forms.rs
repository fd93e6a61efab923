//! A play tells the same story however it was saved, and wherever it is run from.

use crate::harness::{Folder, stderr, succeeded, succeeded_quietly, utf_16};

const CAFE: &str = include_str!("plays/cafe.play");
const REHEARSE: &str = "rehearse --for 30s --trace -";

fn story(play: &[u8]) -> String {
    let folder = Folder::with_file("cafe.play", play);
    succeeded_quietly(&folder.pathema(&format!("{REHEARSE} cafe.play")))
}

fn replaced(pairs: &[(&str, &str)]) -> Vec<u8> {
    pairs.iter().fold(CAFE.to_owned(), |text, (old, new)| text.replace(old, new)).into_bytes()
}

#[test]
fn accents_quotes_and_minus_signs_reach_the_directives() {
    let plain = story(CAFE.as_bytes());
    assert!(plain.contains(r#"[Tristão] say \"Olá, Inês: são 2 cafés\" [SALÃO]"#), "{plain}");
    assert!(plain.contains("[Tristão] frown depth--2 [SALÃO]"), "{plain}");
}

#[test]
fn every_saved_form_gives_the_same_trace() {
    let decomposed = [("ã", "a\u{303}"), ("Ã", "A\u{303}"), ("é", "e\u{301}"), ("ê", "e\u{302}")];
    let curly = [("(\"", "(“"), (" \"", " “"), ("\"", "”")];
    let forms: [(&str, Vec<u8>); 13] = [
        ("a byte-order mark", format!("\u{FEFF}{CAFE}").into_bytes()),
        ("CRLF", replaced(&[("\n", "\r\n")])),
        ("CR", replaced(&[("\n", "\r")])),
        ("UTF-16LE", utf_16(&format!("\u{FEFF}{CAFE}"), u16::to_le_bytes)),
        ("UTF-16BE", utf_16(&format!("\u{FEFF}{CAFE}"), u16::to_be_bytes)),
        ("Windows-1252", CAFE.chars().map(|letter| u8::try_from(letter).unwrap()).collect()),
        ("decomposed accents", replaced(&decomposed)),
        ("tabs", replaced(&[("  ", "\t")])),
        ("no-break spaces", replaced(&[("  ", "\u{A0}\u{A0}"), (" in ", "\u{A0}in\u{A0}")])),
        ("curly quotes", replaced(&curly)),
        ("a typographic minus", replaced(&[(" -4", " \u{2212}4"), (" -2", " \u{2212}2")])),
        ("no newline after a last brace", CAFE.trim_end().as_bytes().to_vec()),
        ("no newline after a last name", format!("{CAFE}area KITCHEN").into_bytes()),
    ];
    let plain = story(CAFE.as_bytes());
    for (form, bytes) in forms {
        assert_ne!(bytes, CAFE.as_bytes(), "{form} changes nothing");
        assert_eq!(story(&bytes), plain, "{form}");
    }
}

#[test]
fn an_encoding_that_could_only_be_guessed_is_refused_with_its_cause() {
    let mixed = [b"# Jo\xE3o\n", CAFE.as_bytes()].concat();
    let unmarked = utf_16(CAFE, u16::to_le_bytes);
    for (bytes, cause) in
        [(unmarked, "UTF-16 with no byte-order mark"), (mixed, "line 1 is not in UTF-8")]
    {
        let folder = Folder::with_file("cafe.play", bytes);
        let said = stderr(&folder.pathema("check cafe.play"));
        assert!(said.contains(cause) && said.contains("save it again as UTF-8"), "{said}");
    }
}

#[test]
fn the_locale_the_working_folder_and_the_path_change_nothing() {
    let folder = Folder::with_file("As peças/São João/main.play", "use \"um ato/o café.play\"\n");
    folder.write("As peças/São João/um ato/o café.play", CAFE);
    folder.write("elsewhere/notes.txt", "");
    let whole = folder.path("As peças/São João");
    let plain = story(CAFE.as_bytes());
    for (locale, working, play) in [
        ("C", "elsewhere", whole.to_str().unwrap()),
        ("pt_PT.UTF-8", "elsewhere", "../As peças/São João/main.play"),
        ("tr_TR.ISO-8859-9", "As peças", "São João"),
        ("de_DE.UTF-8", "As peças/São João", "."),
    ] {
        let mut command = folder.command(REHEARSE);
        command.arg(play).current_dir(folder.path(working)).env("LC_ALL", locale);
        assert_eq!(succeeded(&command.output().unwrap()), plain, "{play} under {locale}");
    }
}

#[cfg(unix)]
#[test]
fn a_play_that_is_reached_through_a_link_finds_its_own_neighbours() {
    let folder = Folder::with_file(
        "library/main.play",
        "use \"kinds.play\"\narea ROOM\ncharacter Rex is dog in ROOM",
    );
    folder.write("library/kinds.play", "kind dog is character { }");
    std::os::unix::fs::symlink("library/main.play", folder.path("current.play")).unwrap();
    folder.output_of("check current.play");
}
