//! The body reads exactly what the mind wrote.

use pathema_grammar::directive::Sentence;
use pathema_protocol::{Datum, Name};
use proptest::collection::vec;
use proptest::prelude::*;

fn name() -> impl Strategy<Value = Name> {
    "[A-Za-z_ãéç][A-Za-z0-9_ãéç]{0,8}".prop_map(Name::from)
}

fn datum() -> impl Strategy<Value = Datum> {
    prop_oneof![
        Just(Datum::None),
        any::<bool>().prop_map(Datum::Truth),
        any::<i32>().prop_map(|thousandths| Datum::Number(f64::from(thousandths) / 1000.0)),
        name().prop_map(|name| Datum::Entity { name }),
        vec(any::<char>(), 0..20).prop_map(|text| Datum::Text(text.into_iter().collect())),
        // Texts made of the directives' own punctuation.
        r#"[\[\]"\\{}\-un0 \n]{0,12}"#.prop_map(Datum::Text),
    ]
}

proptest! {
    #![proptest_config(super::cases(1000))]

    #[test]
    fn a_directive_survives_printing_and_parsing_on_one_line(
        (actor, verb, area) in (name(), name(), name()),
        objects in vec(datum(), 0..4),
        options in vec((name(), datum()), 0..3),
    ) {
        let sentence = Sentence { actor, verb, objects, options, area };
        let text = sentence.to_string();
        prop_assert!(!text.contains(char::is_control), "{:?}", text);
        prop_assert_eq!(text.parse::<Sentence>().ok(), Some(sentence), "{}", text);
    }
}
