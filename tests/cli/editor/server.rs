//! Errors as one types, places in every way of counting, and the protocol's manners.

use crate::harness::read_file;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use super::client::{Client, unmarked};

#[test]
fn errors_come_unasked_as_one_types_and_go_when_mended() {
    let mut editor = Client::start();
    editor.type_in("untitled:Untitled-1", "area ROOM\ncharacter Ann in ROM");
    let report = editor.receive()["params"].take();
    assert_eq!(report["uri"], "untitled:Untitled-1");
    assert_eq!(report["diagnostics"][0]["message"], "unknown area `ROM`\ndid you mean `ROOM`?");
    assert_eq!(report["diagnostics"][0]["severity"], 1);
    editor.type_in("untitled:Untitled-1", "area ROOM\ncharacter Ann in room");
    assert_eq!(editor.receive()["params"]["diagnostics"][0]["severity"], 2);
    editor.type_in("untitled:Untitled-1", "area ROOM\ncharacter Ann in ROOM");
    assert_eq!(editor.receive()["params"]["diagnostics"], json!([]));
}

#[test]
fn a_part_is_checked_in_its_play_with_what_is_unsaved() {
    let (mut editor, place, cast) =
        (Client::start(), "my peça/parts/place.play", "my peça/cást.play");
    editor.folder.write("my peça/main.play", "use \"parts/place.play\"\nuse \"cást.play\"");
    editor.folder.write(place, "area ROOM");
    editor.folder.write(cast, "character Ann in ROOM");
    editor.type_in(place, "area ROOM\nprop hat in ROOM { has owner = Ann }");
    assert_eq!(editor.diagnostics(place), [] as [Value; 0]);

    editor.type_in(place, "area HALL");
    let errors = editor.diagnostics(cast);
    assert_eq!(editor.marking(cast, &errors), "character Ann in «ROOM»");
    editor.close(place);
    assert_eq!(editor.diagnostics(cast), [] as [Value; 0]);
}

#[test]
fn a_part_of_a_play_with_no_main_is_found_and_a_stranger_stands_alone() {
    let mut editor = Client::start();
    editor.folder.write("main.play", "area ROOM");
    editor.folder.write("duet.play", "area STAGE\nuse \"singers.play\"");
    editor.type_in("singers.play", "character Ann in STAGE\ncharacter Rui in ROOM");
    let errors = editor.diagnostics("singers.play");
    let marked = "character Ann in STAGE\ncharacter Rui in «ROOM»";
    assert_eq!(editor.marking("singers.play", &errors), marked);
}

#[test]
fn a_change_on_disk_is_noticed_and_a_second_declaration_points_to_the_first() {
    let mut editor = Client::start();
    editor.type_in("main.play", "use \"more.play\"\narea ROOM");
    assert!(editor.diagnostics("main.play")[0]["message"].to_string().contains("cannot read"));
    editor.folder.write("more.play", "area ROOM");
    editor.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
    let first = editor.diagnostics("main.play")[0]["relatedInformation"][0]["location"].take();
    assert_eq!(editor.marking("more.play", &[first]), "area «ROOM»");
}

#[test]
fn places_are_right_however_names_are_spelt_saved_and_counted() {
    let main = "\u{FEFF}area 海 character «Trista\u{303}o» in 海 use \"𠮷 é.play\"\r\n\
        # 🐬\u{2028}prop 𠮷e\u{301} in 海 { has x = \"🐬{«Tristão»}\" has y = «Tris‸ta\u{303}o» }\r\n";
    let part = "prop 한\u{1112}\u{1161}\u{11AB} in 海 { has 𠮷 = «Trista\u{303}o» }\r\n";
    for encoding in ["utf-8", "utf-16", "utf-32"] {
        let mut editor = Client::counting_in(encoding);
        editor.folder.write("𠮷 é.play", format!("\u{FEFF}{}", unmarked(part)));
        editor.type_in("main.play", main);
        assert_eq!(editor.diagnostics("main.play"), [] as [Value; 0]);
        let found = editor.ask("references").unwrap().as_array().unwrap().clone();
        assert_eq!(editor.marking("main.play", &found), main.replace('‸', ""));
        assert_eq!(editor.marking("𠮷 é.play", &found), part);

        let edits = editor.rename("海豚").unwrap()[editor.uri("𠮷 é.play")].take();
        let renamed = part.replace("«Trista\u{303}o»", "海豚");
        assert_eq!(editor.applying("𠮷 é.play", &edits), renamed);

        editor.type_in("main.play", "area 𠮷e\u{301} prop p in «海e\u{301}x»");
        let errors = editor.diagnostics("main.play");
        assert_eq!(editor.marking("main.play", &errors), "area 𠮷e\u{301} prop p in «海e\u{301}x»");
    }
}

#[test]
fn a_change_to_a_range_is_followed() {
    let mut editor = Client::start();
    editor.type_in("main.play", "area 𠮷A\r\nprop hat in 𠮷B");
    let range = json!({"start": {"line": 1, "character": 14}, "end": {"line": 1, "character": 99}});
    let (uri, change) = (editor.uri("main.play"), json!({"range": range, "text": "A"}));
    assert_eq!(editor.diagnostics("main.play").len(), 1);
    let message = json!({"textDocument": {"uri": uri}, "contentChanges": [change]});
    editor.notify("textDocument/didChange", message);
    assert_eq!(editor.diagnostics("main.play").len(), 0);
}

#[test]
fn a_document_is_formatted_unless_it_has_errors_of_syntax() {
    let mut editor = Client::start();
    editor.type_in("main.play", "area A\r\nkind 海{\r\nhas x=1\r\n}\r\narea B‸");
    let edits = editor.ask("formatting").unwrap();
    let formatted = "area A\r\nkind 海 {\r\n  has x = 1\r\n}\r\narea B\r\n";
    assert_eq!(editor.applying("main.play", &edits), formatted);
    editor.type_in("main.play", formatted);
    assert_eq!(editor.ask("formatting"), Ok(json!([])));
    editor.type_in("main.play", "kind  a {");
    assert_eq!(editor.ask("formatting"), Ok(Value::Null));
}

#[test]
fn wrong_requests_are_answered_and_the_server_ends_when_told() {
    let mut editor = Client::start();
    let code = |answer: Result<Value, Value>| answer.unwrap_err()["code"].take();
    assert_eq!(code(editor.request("textDocument/codeLens", json!({}))), -32601);
    assert_eq!(code(editor.request("textDocument/hover", json!({"position": "here"}))), -32602);
    editor.notify("textDocument/didChange", json!(7));
    editor.type_in("main.play", "use \".\"");
    for name in ["main.play", "unopened.play"] {
        let position = json!({"line": 99, "character": 4_000_000_000_u32});
        let far = json!({"textDocument": {"uri": editor.uri(name)}, "position": position});
        assert_eq!(editor.request("textDocument/hover", far), Ok(Value::Null));
    }
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.exit_code(), Some(0));

    let mut rude = Client::start();
    rude.notify("exit", Value::Null);
    assert_eq!(rude.server.exit_code(), Some(1));
}

#[test]
fn no_slip_of_the_hand_panics_the_server() {
    let plays = ["src/cli/authoring/starter.play", "tests/plays/examples/bar.play"];
    let plays = plays.map(read_file);
    let pieces =
        "{ } ( ) \" “ \\ # \n \r ? ?x : , . -> = 0 \u{303} \u{0} \u{1A} 🐬 goal do if else use";
    let slip = (any::<Index>(), 0..40_usize, select(Vec::from_iter(pieces.split(' '))));
    let editor = std::cell::RefCell::new(Client::start());
    let config = crate::properties::cases(150);
    let tried = TestRunner::new(config).run(&(select(plays.to_vec()), slip), |(play, slip)| {
        let ((place, lost, typed), editor) = (slip, &mut *editor.borrow_mut());
        let start = play.floor_char_boundary(place.index(play.len()));
        let end = play.floor_char_boundary(start + lost);
        editor.type_in("main.play", &format!("{}{typed}‸{}", &play[..start], &play[end..]));
        for what in ["completion", "hover", "definition", "references"] {
            prop_assert!(editor.ask(what).is_ok());
        }
        // These may be refused, but the client fails the test if either is a panic.
        let _ = (editor.rename("other"), editor.ask("formatting"));
        Ok(())
    });
    tried.unwrap();
}
