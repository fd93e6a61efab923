//! Guesses what a misspelt word was meant to be.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Longer words are no slip of the finger, and comparing them takes quadratic time.
const LONGEST: usize = 200;

/// A name without its case and accents.
pub(crate) fn fold(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    unaccented(name).chars().flat_map(char::to_lowercase).collect()
}

/// Text without its accents.
pub fn unaccented(text: &str) -> String {
    text.nfd().filter(|&c| !is_combining_mark(c)).collect()
}

/// The candidate that is nearest to a word, if any is near.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = fold(word);
    let length = word.chars().count();
    let allowed = (length / 3).max(1) + usize::from(length == 5);
    let score = |candidate: &'a str| {
        if length > LONGEST || candidate.len() > LONGEST {
            return None;
        }
        let folded = fold(candidate);
        let other = folded.chars().count();
        let stem =
            length.min(other) >= 4 && (folded.starts_with(&word) || word.starts_with(&folded));
        let near = length.abs_diff(other) <= allowed;
        #[cfg(not(feature = "diagnostics"))]
        let distance = (near && word == folded).then_some(0);
        #[cfg(feature = "diagnostics")]
        let distance = near.then(|| strsim::osa_distance(&word, &folded));
        let distance = distance.filter(|&distance| distance <= allowed && distance < length);
        Some((distance.or(stem.then_some(allowed + 1))?, candidate))
    };
    candidates.into_iter().filter_map(score).min().map(|(_, candidate)| candidate)
}

/// A likely mend for an unknown name: the nearest candidate, or else the first few of them.
pub fn mend<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    match nearest(word, candidates.iter().copied()) {
        Some(meant) => Some(format!("did you mean `{meant}`?")),
        None if candidates.is_empty() || candidates.len() > 24 => None,
        None => Some(format!("the choices are {}", listed(candidates))),
    }
}

/// "`a`, `b` and `c`".
pub(crate) fn listed<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let mut words: Vec<String> = words.into_iter().map(|word| format!("`{word}`")).collect();
    match words.pop() {
        Some(last) if !words.is_empty() => format!("{} and {last}", words.join(", ")),
        last => last.unwrap_or_default(),
    }
}
