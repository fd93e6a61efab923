//! The OSC addresses that Pathema has by default.

use pathema_grammar::unaccented;

/// The address of some names, under `/pathema`.
pub(super) fn address(names: &[&str]) -> String {
    names.iter().fold("/pathema".into(), |all, name| all + "/" + &plain(name))
}

/// A name in ASCII, which is all that OSC allows. Accents are dropped, and a letter that has no
/// plain form is given by its number in Unicode, so that such names stay apart.
pub(super) fn plain(name: &str) -> String {
    let spelt = |c: char| if c.is_ascii() { c.into() } else { format!("u{:04x}", u32::from(c)) };
    if name.is_ascii() { name.into() } else { unaccented(name).chars().map(spelt).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_makes_an_address_in_ascii() {
        assert_eq!(address(&["mood", "Tristão", "valence"]), "/pathema/mood/Tristao/valence");
        assert_eq!(address(&["Søren_2", "海豚"]), "/pathema/Su00f8ren_2/u6d77u8c5a");
    }
}
