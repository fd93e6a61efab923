//! Reading a venue file, and what is said of a mistake in one.

use super::hall::folder;
use crate::harness::{Folder, assert_says, pathema, read_file, stderr, utf_16, words};

const CHECK: &str = "check main.play --venue venue.toml";

#[test]
fn a_file_of_the_first_version_is_accepted() {
    let check = pathema(&words("check dolphins --venue tests/fixtures/venue-1.toml"));
    assert_says(&check, 0, &["venue-1.toml: ok"]);
}

#[test]
fn the_example_is_accepted_with_all_that_it_offers() {
    let example = read_file("examples/venue/dolphins.toml");
    let is_offer = |line: &&str| !line.starts_with(' ') || line.starts_with("  {");
    let lines = example.lines().map(|line| line.strip_prefix('#').filter(is_offer).unwrap_or(line));
    let folder = Folder::with_file("venue.toml", Vec::from_iter(lines).join("\n"));
    assert_says(&folder.pathema("check dolphins --venue venue.toml"), 0, &[]);
}

#[test]
fn the_manuals_examples_are_accepted() {
    let manual = read_file("docs/venue.md");
    let blocks = manual.split("```toml\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let blocks = Vec::from_iter(blocks);
    assert!(blocks.len() > 4);
    let folder = Folder::empty();
    for block in blocks {
        folder.write("venue.toml", format!("version = 1\n{}", block.replace("version = 1", "")));
        let play = if block.contains("tracker") { "glade" } else { "dolphins" };
        assert_says(&folder.pathema(&format!("check {play} --venue venue.toml")), 0, &[]);
    }
}

#[test]
fn a_file_is_read_however_an_editor_has_saved_it() {
    let text = "version = 1\r\n[keyboard.buttons]\r\na = \"coração\"\r\n";
    let forms: [Vec<u8>; 4] = [
        format!("\u{feff}{text}").into(),
        text.replace('ã', "a\u{303}").into(),
        text.chars().map(|c| c as u8).collect(),
        utf_16(&format!("\u{feff}{text}"), u16::to_le_bytes),
    ];
    let folder = folder("");
    for form in forms {
        folder.write("venue.toml", form);
        assert_says(&folder.pathema(CHECK), 0, &[]);
    }
}

/// A line of a file, the column of its mistake, and what is said.
#[rustfmt::skip]
const MISTAKES: &[(&str, usize, &str)] = &[
    ("keybord = {}", 1, "did you mean `keyboard`?"),
    ("monitor = 'yes'", 11, "`monitor` should be `true` or `false`"),
    ("keyboard = 3", 12, "`keyboard` should be a table"),
    ("keyboard.buttons.a = 'bel'", 22, "did you mean `bell`?"),
    ("keyboard.buttons.a = bell", 22, "must be quoted"),
    ("keyboard.buttons.a = “bell”", 22, "use straight quotes"),
    ("/1/push = 'bell'", 1, "put the address in quotes"),
    ("keyboard.monitor = true", 10, "move it above the first heading"),
    ("serial = { port = 'a', buttons.baud = 9600 }", 39, "above its buttons' heading"),
    ("keyboard.buttons.'left control' = 'bell'", 18, "did you mean `CTRL`?"),
    ("keyboard.buttons.entr = 'bell'", 18, "did you mean `ENTER`?"),
    ("keyboard.buttons = { A = 'bell', a = 'mark' }", 34, "`A` is already a button"),
    ("keyboard.debounce = 30", 21, "a time in quotes, such as \"30ms\""),
    ("keyboard.debounce = '-1s'", 21, "`debounce` is not a time"),
    ("touch.regions = [{ press = 'bell', x = [0, 512] }]", 40, "shares of the picture"),
    ("touch.regions = [{ x = [0, 1] }]", 18, "`press` is missing"),
    ("osc.listen = 70000", 14, "a port, such as 9000"),
    ("osc = [{ listen = 9 }, { listen = '9' }]", 24, "already one at `127.0.0.1:9`"),
    ("osc = { listen = 9, buttons.push = 'bell' }", 29, "begins with `/`"),
    ("serial = { port = '/dev/*/a' }", 19, "a `*` only at its end"),
    ("serial = { port = 'a', baud = 0 }", 31, "the speed in the sketch"),
    ("serial = { port = 'a', buttons.'b 1' = 'bell' }", 32, "only letters, digits"),
    ("serial = { port = 'a', dials.k.set = 'Zoa.warmth' }", 38, "did you mean `Zoë`?"),
    ("serial = { port = 'a', dials.k.set = 'Zoë.warmt' }", 38, "did you mean `warmth`?"),
    ("serial = { port = 'a', dials.k.set = 'Zoë.glow' }", 38, "no attribute or need `glow`"),
    ("serial = { port = 'a', dials.k.set = 'Zoë.coat' }", 38, "cannot hold a number"),
    ("serial = { port = 'a', dials.k = { set = 'Zoë.warmth', to = [0, 1] } }", 34, "`from` is missing"),
    ("serial = { port = 'a', dials.k = { set = 'Zoë.warmth', to = [0, 1], from = [2, 2] } }", 76, "that differ"),
    ("serial = { port = 'a', dials.k = { set = 'Zoë.warmth', dead_band = nan } }", 68, "should be a number"),
    ("lights.desk = '192.168.1.20'", 15, "a host and a port"),
    ("lights = { desk = 9, send.source = '/pathema/feature/Zoe/glo' }", 36, "did you mean `/pathema/feature/Zoe/glow`?"),
    ("lights = { desk = 9, send = { source = '/pathema/open', value = 1 } }", 57, "no setting `value` here"),
    ("hours.daily = 'noon'", 15, "noon"),
];

#[test]
fn a_mistake_is_shown_with_its_place_its_line_and_a_likely_mend() {
    for (line, column, phrase) in MISTAKES {
        let check = folder(line).pathema(CHECK);
        assert_says(&check, 2, &[&format!("venue.toml:2:{column}\n"), line, phrase]);
        assert_eq!(stderr(&check).matches("error").count(), 1, "{}", stderr(&check));
    }
}

#[test]
fn all_the_mistakes_are_shown_before_a_run_opens_anything() {
    let folder = folder("[keyboard]\ndebounc = 0\nbuttons.a = 'gong'\n[osc]");
    let run = folder.pathema("run main.play --venue venue.toml");
    assert_says(&run, 2, &["venue.toml:3:1", "venue.toml:4:13", "`listen` is missing"]);
}

#[test]
fn a_file_that_cannot_be_a_venues_is_refused() {
    let deep = format!("version = 1\na = {}", "[".repeat(100_000));
    for (text, phrase) in [
        ("", "add it, as in `version = 1`"),
        ("version = 2\nlasers = true", "of version 2, for a later Pathema"),
        ("version = '1'", "`version` should be 1"),
        ("version = 1\n[osc", "venue.toml:2:"),
        ("version = 1\n[osc]\n[osc]", "double brackets"),
        (&deep, "venue.toml:2:"),
        (&"#".repeat(300_000), "over the limit of 256 KB"),
    ] {
        let folder = folder("");
        folder.write("venue.toml", text);
        let check = folder.pathema(CHECK);
        assert_says(&check, 2, &[phrase]);
        assert!(!stderr(&check).contains("lasers") && stderr(&check).len() < 2000);
    }
    let missing = folder("").pathema("check main.play --venue other.toml");
    assert_says(&missing, 2, &["cannot read the venue file `other.toml`"]);
}
