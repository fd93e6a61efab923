//! Episodes, hearsay and other minds: saved, kept through an edit, explained, and refused when miswritten.

use crate::harness::{Folder, ann, stderr};

const VILLAGE: &str = r#"
area WELL
area LANE
prop purse in WELL { has full = true }
fact thief(one character) fades 1h
action accuse(?to:character) takes 2s { tell ?to thief(Eva) }
action empty takes 2s { set purse.full = false }
action leave takes 2s goes to LANE
action tally(?count:number, ?full:any) takes 5s
path WELL <-> LANE
character Eva in WELL { goal go { cooldown 1d  plan { do leave } } }
character Rui in WELL { goal lie { cooldown 1d  plan { wait 4s  do empty  do accuse(Ana) } } }
character Ana in WELL {
  trusts Rui 80%
  remembers any accuse(self)
  goal suspect {
    do tally(count(recalls ?who accuse(self) at ?t), Eva thinks purse.full)
      when believes thief(Eva) from Rui
  }
}"#;

const RUN: &str = "run --stage none --body stand-in --fast --trace -";

#[test]
fn all_of_it_is_saved() {
    let folder = Folder::with_play(VILLAGE);
    let run = |options| folder.output_of(&format!("{RUN} {options}"));
    let whole = run(". --for 1h");
    let (first, rest) = (run(". --for 20s --save s"), run("--resume s --for 3580s"));
    assert!(rest.contains("[Ana] tally 1 true"), "{rest}");
    assert_eq!(first + &rest, whole);
}

#[test]
fn all_of_it_is_kept_through_an_edit() {
    let folder = Folder::with_play(VILLAGE);
    folder.output_of(&format!("{RUN} . --for 20s --save s"));
    let more = "fact rich(character)  action boast(?to:character) { tell ?to rich(self) }
        character Ben in LANE { remembers any boast  has age = 3  goal g { do boast(Eva) } }";
    folder.write("main.play", format!("{more}{VILLAGE}"));
    let rest = folder.output_of(&format!("{RUN} . --resume s --for 20s"));
    assert!(rest.contains("[Ben] boast") && rest.contains("[Ana] tally 1 true"), "{rest}");
}

#[test]
fn a_belief_outlasts_its_rule_being_changed_from_while_to_when() {
    let play = |word| {
        ann(
            &format!("rule r {word} true -> believe wary  goal g {{ do hide when believes wary }}"),
            "fact wary  action hide  action gossip(?to:character) { tell ?to any }",
        )
    };
    let folder = Folder::with_play(&play("while"));
    folder.output_of(&format!("{RUN} . --for 5s --save s"));
    folder.write("main.play", play("when"));
    assert!(
        folder.output_of(&format!("{RUN} . --resume s --for 9s")).matches("] hide").count() > 5
    );
}

#[test]
fn why_follows_a_belief_to_its_teller() {
    let folder = Folder::with_play(VILLAGE);
    let why = folder.output_of("why . Ana --at 20s");
    assert!(why.contains("it was told so by Rui, whom it trusts 80%"), "{why}");
}

#[test]
fn mistakes_are_refused_with_their_causes() {
    for (traits, declarations, phrase) in [
        ("feature f = recalls Ann hum", "action hum", "remembers"),
        ("feature f = disbelieves x(1) from Ann", "fact x(number)", "nothing can disprove"),
        ("goal g { plan { do r } }", "routine r { do r }", "does itself"),
        ("goal g { do r }", "routine r { wait 1s }", "is a routine"),
        ("remembers any hum reminds 50", "action hum", "`50%`"),
        ("emotion anger builds 50", "", "`50%`"),
        ("rule r while true -> believe x(time)", "fact x(number)", "worked out once"),
        (
            "",
            "area A  area B  prop d in A { has locked = true }  path A <-> B  path A <-> B through d",
            "joined twice",
        ),
        (
            "",
            "action hum  kind k { goal g { plan { do hum } } }  area A  character B is k in A { goal g extended { do hum } }",
            "not both",
        ),
        ("goal g extended { priority 1 }", "", "extend"),
        ("goal g { plan { achieve true with hmu } }", "action hum", "hum"),
    ] {
        let output = Folder::with_play(&ann(traits, declarations)).pathema("check .");
        let said = stderr(&output);
        assert!(said.contains(phrase), "{traits}: {said}");
    }
}
