//! Completion knows the block, and the kind of name that is wanted.

use super::client::Client;

const WORLD: &str = "
area BAY
kind fish { has size = 1 need hunger }
kind wreck { has rust = 1 }
prop wing is wreck in BAY
character 海豚 is fish in BAY
sensor cheer
fact met(fish)
sound song = chime
# Goes somewhere.
action swim(?to:area, pace: 1)
action give(?what:wreck, ?whom:fish)
";

/// What is typed in the braces of a character, what must be offered, and what must not.
const IN_A_CHARACTER: &[(&str, &str, &str)] = &[
    ("‸", "goal need likes", "kind do priority BAY"),
    ("go‸", "goal", "swim"),
    ("goal g {\n‸\n}", "start do plan", "need kind find"),
    ("goal g { priority 1\n  ‸ }", "start do", "need"),
    ("goal g { plan { if true { }\n‸ } }", "find wait else", "priority"),
    ("goal g { start ‸ }", "on when every", "do swim"),
    ("goal g { do ‸ }", "swim give", "BAY cheer met when"),
    ("goal g {\n do ‸\n priority 1\n}", "swim", "BAY"),
    ("goal g { do swim(BAY) ‸ }", "when prefer", "swim"),
    ("goal g { do swim(‸) }", "BAY pace:", "wing 海豚 hunger fish not joy"),
    ("goal g {\n do swim(BAY, ‸\n}", "pace:", "BAY"),
    ("goal g { do give(‸) }", "wing", "BAY 海豚"),
    ("goal g {\n do give(wing, 海‸\n}", "海豚 self", "wing"),
    ("goal g { do give(?‸, self) when sees ?hulk:wreck }", "?hulk", "wing self"),
    ("goal g { start when sees ?a:fish } goal h { while sees ?b:fish and ?‸ }", "?b", "?a"),
    ("goal g { start when ‸ }", "hunger size time distance sees not", "rust swim fish"),
    ("goal g { start when sees ?x:‸ }", "fish wreck", "BAY wing"),
    ("goal g { start when sees ?x:wreck and ?x.‸ > 1 }", "rust area", "size hunger"),
    ("goal g { start when believes ‸ }", "met", "swim"),
    ("goal g { subgoals ‸ } goal other { }", "other", "swim"),
    ("on sensor ‸\n", "cheer", "swim BAY"),
    ("on ‸\n", "fish 海豚 any sensor goal", "swim hunger"),
    ("on fish ‸\n", "swim fails", "cheer"),
    ("on fish swim -> ‸\n", "feel desirability set", "swim"),
    ("on fish swim -> feel ‸\n", "joy fears_confirmed", "hunger"),
    ("on fish swim -> set ‸\n", "hunger", "rust"),
    ("feature f = \"I am {‸}\"", "hunger", "swim"),
    ("look ‸\n", "dolphin rock", "swim"),
    ("look dolphin(‸)", "length: colour:", "pace:"),
    ("likes stranger 1 + * \n goal g { do ‸ }", "swim", "BAY"),
    ("# do ‸\n", "", "swim goal"),
    ("has x = \"do ‸\"", "", "swim goal hunger"),
    ("goal ‸ { }", "", "swim goal fish"),
];

/// Likewise, at the top of a file.
const AT_THE_TOP: &[(&str, &str, &str)] = &[
    ("‸", "kind character test use", "goal do"),
    ("character Ann ‸", "is in", "fish BAY"),
    ("character Ann is ‸ {\n need sleep\n}", "fish", "BAY wing"),
    ("character Ann in ‸", "BAY", "fish wing"),
    ("action a ‸", "uses takes goes requires", "when"),
    ("action a {\n perform ‸\n}", "approach gesture", "swim"),
    ("action a { perform gesture(‸) }", "nod strength:", "bubbles speed:"),
    ("action a { perform sound(‸) }", "song", "nod"),
    ("action a(?x:fish) { perform face(‸) }", "?x wing audience", "fish"),
    ("test \"t\" {\n ‸", "expect press cycle", "do"),
    ("test \"t\" { expect 海豚: ‸ }", "hunger does", "rust"),
];

#[test]
fn what_could_stand_at_the_cursor_is_offered_and_nothing_else() {
    let (mut editor, mut faults) = (Client::start(), Vec::new());
    editor.folder.write("main.play", format!("{WORLD}\nuse \"part.play\""));
    let inner = IN_A_CHARACTER.iter().map(|case| (case, "character Ann is fish in BAY {\n", "}"));
    for ((typed, wanted, unwanted), open, close) in
        inner.chain(AT_THE_TOP.iter().map(|case| (case, "", "")))
    {
        editor.type_in("part.play", &format!("{open}{typed}{close}"));
        let answer = editor.ask("completion").unwrap();
        let items = answer["items"].as_array().unwrap();
        let labels = Vec::from_iter(items.iter().map(|item| item["label"].as_str().unwrap()));
        let missing = wanted.split_whitespace().any(|word| !labels.contains(&word));
        if missing || unwanted.split(' ').any(|word| labels.contains(&word)) {
            faults.push(format!("{typed:?} offers {labels:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_item_replaces_what_was_typed_and_shows_its_declaration() {
    let mut editor = Client::start();
    editor.type_in("main.play", &format!("{WORLD}kind 𠮷e\u{301} {{ goal g {{ do sw‸ }} }}"));
    let item = editor.ask("completion").unwrap()["items"][0].take();
    let typed = editor.applying("main.play", &[item["textEdit"].clone()].as_slice().into());
    assert!(typed.ends_with("{ goal g { do swim } }"), "{typed}");
    assert_eq!(item["detail"], "action");
    let about = "```play\n# Goes somewhere.\naction swim(?to:area, pace: 1)\n```";
    assert_eq!(item["documentation"]["value"], about);
}
