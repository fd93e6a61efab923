//! What a cone of vision shows the mind.

use super::run::{FIELD, Run, person};

/// Ann stands at (10, 10) and looks along +z. She notes each of some names that she sees, after some steps.
fn seen(set: &str, steps: &str, names: &[&str]) -> Vec<String> {
    let checks = names.iter().map(|name| format!("if sees {name} {{ do note({name}) }};"));
    let ann = person(
        "Ann",
        "FIELD at (10, 0, 10)",
        &format!("wait 1s; {steps}; {}", String::from_iter(checks)),
    );
    let run = Run::of(&[FIELD, set, &ann.replacen('{', "{ sight 90deg, 8m", 1)], "--for 25s");
    run.notes("Ann").into_iter().map(Into::into).collect()
}

#[test]
fn only_what_is_in_the_cone_and_in_range_or_at_arms_length_is_seen() {
    let set = "
        area NOOK from (9, 0, 15) to (11, 3, 17)
        character Ahead is person in NOOK at (10, 0, 16)
        character Far is person in FIELD at (10, 0, 18.6)
        character Aside is person in FIELD at (14, 0, 12)
        character Behind is person in FIELD at (10, 0, 8)
        character Touching is person in FIELD at (10.6, 0, 9.8)
        prop long in FIELD at (5, 0, 13) { look counter(width: 5m) }
        prop short in FIELD at (5, 0, 11) { look counter(width: 5m) }";
    let names = ["Ahead", "Far", "Aside", "Behind", "Touching", "long", "short"];
    assert_eq!(seen(set, "", &names), ["Ahead", "Touching", "long"]);
}

#[test]
fn walls_and_tall_props_hide_and_glass_and_low_things_do_not() {
    let screens = [
        ("wall from (5, 0, 13) to (15, 0, 13)", false),
        ("wall from (5, 0, 13) to (15, 0, 13) look glass", true),
        ("wall from (5, 0, 13) to (15, 0, 13) look hedge(height: 1m)", true),
        ("wall from (5, 0, 13) to (15, 0, 13)\ndoor from (9.5, 0, 13) to (10.5, 0, 13)", true),
        ("prop it in FIELD at (10, 0, 13) { look box(height: 2m) }", false),
        ("prop it in FIELD at (10, 0, 13) { look counter }", true),
    ];
    for (screen, shows) in screens {
        let set = format!("{screen}\ncharacter Max is person in FIELD at (10, 0, 16)");
        assert_eq!(seen(&set, "", &["Max"]).len(), usize::from(shows), "{screen}");
    }
    let set = "
        prop screen in FIELD at (10, 0, 13) { look box(height: 2m) }
        prop wide in FIELD at (10, 0, 15) { look counter }
        prop narrow in FIELD at (10, 0, 16) { look stove }";
    assert_eq!(seen(set, "", &["screen", "wide", "narrow"]), ["screen", "wide"]);
}

#[test]
fn sight_is_up_to_date_when_a_directive_ends_and_takes_in_what_is_carried() {
    let set = "
        character Max is person in FIELD at (10, 0, 5)
        character Eve is person in FIELD at (10, 0, 15)
        prop cup in FIELD at (19, 0, 19) { look glass }
        prop news in FIELD at (1, 0, 19) { look newspaper }
        prop dish in FIELD at (19, 0, 1) { look plate }
        action glance(?it:any) takes 0.7s { perform face(?it) }";
    let steps = "do place(cup, Max); do place(news, self); do place(dish, Eve); do glance(Max)";
    assert_eq!(seen(set, steps, &["Max", "Eve", "cup", "news", "dish"]), ["Max", "cup", "news"]);
}

#[test]
fn someone_who_sees_nothing_does_not_see_her_area() {
    let set = "character Max is person in FIELD at (10, 0, 5)";
    assert_eq!(seen(set, "do note(self)", &["Max"]), ["Ann"]);
}
