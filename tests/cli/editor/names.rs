//! Definitions, references, hover and rename.

use std::fs;
use std::path::Path;

use pathema_grammar::Survey;
use pathema_grammar::{Part, Text, is_name, tokens};

use super::client::{Client, unmarked};
use super::plays_under;
use crate::harness::{Folder, repository};

/// Each names one thing, at every `«»` and nowhere else.
const REFERENCES: &[&str] = &[
    // One spelling in several namespaces.
    "action «rest» fact rest sensor rest kind rest character A in R { goal rest { do «re‸st» } }",
    "action rest character A in R { goal «rest» { do rest } rule rest when goal «rest‸» active -> feel joy 1 }",
    "action a uses «tail» prop tail in R kind k { resources «tail» } kind j { resources «‸tail» }",
    "sensor «please» kind k { has x = please among please on sensor «plea‸se» -> set x = please }",
    "sensor please kind k { has x = «please» among «please» on sensor please -> set x = «plea‸se» }",
    // What belongs to a kind.
    "kind a { has «size» = 1 } kind b { has size = 2 } kind c is a { has «size» = 3 feature f = «si‸ze» }",
    "kind a { has «size‸» = 1 } kind b { has size = 2 } action eat(?x:a, ?y:b) requires ?x.«size» < ?y.size",
    "kind a { has «size» = 1 } kind b { has «size‸» = 2 } action eat(?x:any) requires ?x.«size» < 2",
    "kind a { feature «f‸» = 1 shows «f» as tense } kind b { feature f = 2 shows f as timid }",
    "kind a { feature «big»(?x) = 1 feature f = «bi‸g»(self) }",
    "kind a { opinion «trust» of a = 0 on ?x:a hit -> set ?x.«tru‸st» -= 1 } action hit",
    "kind a { has «hue‸» = 1 } character B in R { perceives a as «hue» = 2 }",
    "character A in R { need «n‸» feature f = «n» } character B in R { need n feature f = n }",
    "character A in «R‸» { has h = «R» } character B in «R» { has h = «R» }",
    // Variables and options.
    "action a(«?x»:any) { caption \"?x is {«?‸x»}\" perform face(«?x») } action b(?x:any) goes to ?x",
    "action a(«far»: 1) takes «far» { perform wander(speed: «far») } kind k { goal g { do a(«fa‸r»: 2) } }",
    "action a(?t:any) kind k { goal g { do a(«?x‸») when sees «?x»:k do a(?x) when knows ?x:k } }",
    "action a(?t:any) kind k { goal g { do a(«?x») when sees «?x‸»:k or knows «?x»:k } }",
    "kind k { rule r when not sees ?x:k and knows «?x»:k -> feel joy 1 toward «?x‸» }",
    "action a(?t:any) kind k { goal g { start when sees «?x»:k subgoals h } goal h { do a(«?x‸») } }",
    "action a(?t:any) kind k { goal g { while sees «?x»:k subgoals h } goal h { do a(«?x») }
        goal i { start when knows «?x‸»:k subgoals h } goal j { while sees ?x:k } }",
    // Staging, casts, and a name that is nearly right.
    "sound «song» = chime kind k { sound «song» = clap } action a { perform sound(«so‸ng») }",
    "prop «bell» in R camera c follows «bell» action a { perform face(«be‸ll»), cut(c) }",
    "cast 2 «fish‸» in R character A in R { likes «fish_2» 1 dislikes «fish» 1 }",
    "character «Zé‸» in R character A in R { likes «ze» 1 }",
];

/// A play with the area `R` before it, marked if the play is about it.
fn whole(play: &str) -> String {
    format!("area {}\n{play}", if play.contains("«R»") { "«R»" } else { "R" })
}

#[test]
fn references_and_rename_reach_each_word_that_names_the_thing_and_no_other() {
    let mut editor = Client::start();
    for play in REFERENCES.iter().map(|play| whole(play)) {
        editor.type_in("main.play", &play);
        let errors = editor.diagnostics("main.play");
        assert!(errors.iter().all(|found| found["severity"] == 2), "{play}\n{errors:?}");
        let (found, marked) = (editor.ask("references").unwrap(), play.replace('‸', ""));
        assert_eq!(editor.marking("main.play", found.as_array().unwrap()), marked);

        let edits = editor.rename("新").unwrap()[editor.uri("main.play")].take();
        let renamed = marked.split(['«', '»']).enumerate().map(|(index, part)| match part {
            _ if index % 2 == 0 => part,
            "fish_2" => "新_2",
            "?x" => "?新",
            _ => "新",
        });
        assert_eq!(editor.applying("main.play", &edits), String::from_iter(renamed));
    }
}

#[test]
fn a_rename_that_would_change_the_play_is_refused_with_its_reason() {
    let mut editor = Client::start();
    for (play, name, reason) in [
        ("prop hat‸ in R prop cap in R", "cap", "`cap` is declared twice (main.play:2:"),
        ("prop hat‸ in R", "area", "already built in"),
        ("prop hat‸ in R", "When", "`When` is reserved"),
        ("prop hat‸ in R", "top hat", "is not a name"),
        ("prop hat‸ in R", "", "is not a name"),
        ("prop hat‸ in R", "?hat", "only a variable"),
        ("prop hat in R kind k { has x‸ = R has y = hat }", "hat", "would change its meaning"),
        ("kind k { has x‸ = 1 feature f = joy }", "joy", "would change its meaning"),
        ("kind a { goal g { } } kind b is a { goal h‸ { } }", "g", "would change its meaning"),
        ("kind k { rule r when sees ?a:k and sees ?b‸:k -> feel joy 1 }", "a", "would change"),
        ("kind k { feature f = jo‸y }", "bliss", "`joy` is built in"),
        ("cast 2 fish in R kind k { likes fish_1‸ 1 }", "Bo", "named after its cast"),
        ("sound ambience‸ = sea", "waves", "the stage plays"),
        ("sound waves‸ = sea", "ambience", "gives a meaning"),
        ("kind k { has t = a among a‸, b feature f = t == \"a\" }", "c", "equals this symbol"),
        ("prop hat‸ in R kind k { likes hat 1 + }", "cap", "mend it first"),
        ("prop hat‸ in R kind k { goal g { do doff(hat) } }", "cap", "mend it first"),
    ] {
        editor.type_in("main.play", &whole(play));
        let said = editor.rename(name).expect_err(play);
        assert!(said.contains(reason), "{play}: {said}");
    }
    editor.type_in("main.play", &whole("prop hat‸ in R kind k { likes stranger 1 has x = }"));
    assert!(editor.rename("cap").is_ok(), "an error that has no bearing on it is no hindrance");
}

#[test]
fn a_rename_follows_a_name_through_the_tables_of_a_town() {
    let mut editor = Client::start();
    for play in plays_under(&repository("scripts/street")) {
        editor.folder.write(play.file_name().unwrap().to_str().unwrap(), fs::read(&play).unwrap());
    }
    let census = editor.folder.read("census.play");
    editor.type_in("census.play", &census.replace("schedule night", "schedule night‸"));
    let edits = editor.rename("late").unwrap()[editor.uri("census.play")].take();
    let renamed = editor.applying("census.play", &edits);
    assert!(renamed.contains("schedule late") && renamed.contains("%, late "), "{renamed}");

    editor.type_in("census.play", &format!("{census} kind k is lark {{ has age‸ = none }}"));
    assert!(editor.rename("years").unwrap_err().contains("the town fills it in"));
}

#[test]
fn a_definition_is_found_in_another_file_even_from_a_broken_line() {
    let (mut editor, acts) = (Client::start(), "fact swim\naction «swim»(?to:area)");
    editor.folder.write("acts.play", unmarked(acts));
    editor.type_in("main.play", "use \"acts.play\" area R kind k { goal g { do sw‸im(R) }");
    let found = editor.ask("definition").unwrap();
    assert_eq!(editor.marking("acts.play", found.as_array().unwrap()), acts);
    editor.type_in("main.play", "use \"acts.play\" kind k { goal g { do sw‸im( } }");
    let found = editor.ask("definition").unwrap();
    let both = "fact «swim»\naction «swim»(?to:area)";
    assert_eq!(editor.marking("acts.play", found.as_array().unwrap()), both);
    editor.type_in("main.play", "use \"ac‸ts.play\"");
    assert_eq!(editor.ask("definition").unwrap()[0]["uri"], editor.uri("acts.play"));
}

#[test]
fn hover_shows_a_declaration_with_its_comments_or_some_help() {
    let mut editor = Client::start();
    let need = "kind k {\n  # Not this.\n\n  # Grows <b>fast</b>.\n  need hunger  # ```\n";
    for (play, shown) in [
        (
            &*format!("{need}  feature f = hun‸ger }}"),
            "````play\n# Grows <b>fast</b>.\nneed hunger  # ```\n````",
        ),
        ("# A diver.\nkind k { }\nprop p is k‸ in R", "```play\n# A diver.\nkind k\n```"),
        ("kind k { goal g { cool‸down 2s } }", "cannot start again"),
        ("happ‸ening storm", "happens unbidden"),
        ("kind k { feature f = rel‸ief }", "a goal that was feared for succeeds"),
        ("kind k { feature f = ho‸ps(R) }", "Paths to an area"),
        ("action a { perform or‸bit(self) }", "Circles a target. Options: `speed`, `radius`"),
    ] {
        editor.type_in("main.play", &whole(play));
        let hover = editor.ask("hover").unwrap();
        assert!(hover["contents"]["value"].as_str().unwrap().contains(shown), "{play}: {hover}");
    }
}

/// So a new form of the language cannot be added without the editor's knowing its names.
#[test]
fn every_name_in_the_repository_has_a_known_meaning() {
    let mut plays = plays_under(&repository("scripts"));
    plays.extend(plays_under(&repository("tests/plays")));
    let (mut whole, mut unknown) = (0, Vec::new());
    for survey in plays
        .iter()
        .map(|path| Survey::of(path, &pathema_mind::hosting::Origin::Disk, pathema_town::BUILDER))
    {
        let paths = survey.sources.paths().filter(|_| survey.diagnostics.errors() == 0);
        for (file, path) in paths.enumerate() {
            let text = Text::from_bytes(&fs::read(path).unwrap()).unwrap();
            let row = tokens(path, text.decoded()).unwrap();
            for token in row.iter().filter(|token| token.part != Part::Unit) {
                let word = &text.decoded()[token.range.clone()];
                let place = survey.sources.point(file, token.range.start);
                // These are neither names nor seen by the checker.
                let is_plain = ["s", "min", "h", "d", "use"].contains(&&*word.to_lowercase());
                if is_name(word) && !is_plain && survey.at(place).is_none() {
                    unknown.push(format!("{}: {word}", survey.sources.locate(place)));
                }
            }
            whole += 1;
        }
    }
    assert!(whole > 60, "only {whole} files are whole");
    assert!(unknown.is_empty(), "the checker does not note these:\n{}", unknown.join("\n"));
}

#[test]
fn the_dolphins_tell_the_same_story_with_every_name_but_their_own_changed() {
    let (survey, folder) = (
        Survey::of(
            &repository("scripts/dolphins/main.play"),
            &pathema_mind::hosting::Origin::Disk,
            pathema_town::BUILDER,
        ),
        Folder::empty(),
    );
    for (file, path) in survey.sources.paths().enumerate() {
        let mut text = Text::from_bytes(&fs::read(path).unwrap()).unwrap().decoded().to_owned();
        for mention in survey.mentions.iter().rev() {
            let (home, word) = survey.sources.in_file(mention.span);
            // Each character's dice are keyed by its name, and conversations know `meet` by its own.
            let is_free = home == file
                && !["character", "cast"].contains(&&*mention.what)
                && text[word.clone()] != *"meet";
            if let Some(symbol) = mention.symbol.filter(|_| is_free) {
                text.insert_str(word.end, &format!("新{symbol:04}"));
            }
        }
        folder.write(path.file_name().unwrap().to_str().unwrap(), text);
    }
    let story = |play: &Path| {
        let told = folder.output_of(&format!("rehearse {} --for 5min", play.display()));
        let parts = told.split('新').enumerate();
        let plain = String::from_iter(parts.map(|(index, part)| &part[index.min(1) * 4..]));
        (Vec::from_iter(plain.split_whitespace().map(String::from)), told.contains('新'))
    };
    let (renamed, original) = (story(Path::new(".")), story(Path::new("dolphins")));
    assert!(renamed.1 && original.0.len() > 1000);
    assert!(renamed.0 == original.0);
}
