//! Any text is either a play or a list of errors.

use pathema::{Mind, Play};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

const EXAMPLES: &[&str] = &[
    include_str!("../../plays/examples/appendix.play"),
    include_str!("../../plays/examples/bar.play"),
    include_str!("../plays/cafe.play"),
];

/// Pieces of the language, and pieces of trouble, between spaces.
const PIECES: &str = "{ } ( ) \" “ \\ # \n ? ?x : , . .. - -> = == / % 0 1e999 0,5 25:00 ã \u{303} \
    \u{0} 🐬 area kind character goal plan do when not if else is in on self any none use test";

fn piece() -> impl Strategy<Value = &'static str> {
    select(PIECES.split(' ').collect::<Vec<_>>())
}

fn check(text: &str) {
    match Play::from_text(text) {
        Ok(play) => {
            Mind::new(&play, 0).step(0);
        }
        Err(error) => assert!(error.to_string().contains("error: "), "{error}"),
    }
}

proptest! {
    #![proptest_config(super::cases(500))]

    #[test]
    fn no_characters_panic_the_reader(characters in vec(any::<char>(), 0..80)) {
        check(&characters.into_iter().collect::<String>());
    }

    #[test]
    fn no_jumble_of_words_panics_the_reader(pieces in vec(piece(), 0..40)) {
        check(&pieces.join(" "));
    }

    #[test]
    fn no_slip_of_the_hand_in_an_example_panics_the_reader(
        example in select(EXAMPLES),
        slips in vec((any::<Index>(), 0..12_usize, piece()), 1..4),
    ) {
        let mut text: Vec<char> = example.chars().collect();
        for (place, lost, typed) in slips {
            let start = place.index(text.len());
            let end = text.len().min(start + lost);
            text = text[..start]
                .iter()
                .copied()
                .chain(typed.chars())
                .chain(text[end..].iter().copied())
                .collect();
        }
        check(&text.into_iter().collect::<String>());
    }
}
