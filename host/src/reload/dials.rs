//! Finds the numbers in a play that are worth a slider.

use std::ops::Range;
use std::path::PathBuf;

use pathema_grammar::play::{CHARACTER, Index, Persona, Trait};
use pathema_grammar::{Part, Token, tokens};
use serde::Serialize;

use crate::play::PlayWithFiles;

/// The most characters of its line that are shown on each side of a number.
const CONTEXT: usize = 200;

/// A number in a character's line.
#[derive(Clone, Serialize)]
pub(crate) struct Dial {
    /// The sort of line, as a heading.
    group: &'static str,
    /// The last word before it that says what it is, such as `threshold`.
    keyword: String,
    /// Its file.
    #[serde(serialize_with = "shown")]
    pub(super) file: PathBuf,
    /// Its line, from 1.
    pub(super) line: usize,
    /// What comes before it on that line.
    before: String,
    /// What comes after it, from its unit on.
    after: String,
    /// Its value in the file, in that unit.
    pub written: f64,
    /// Its range in that unit, if it is marked `tune`.
    pub free: Option<[f64; 2]>,
    /// Its bytes in the file's decoded text, with its sign.
    #[serde(skip)]
    pub(super) range: Range<usize>,
    /// Its trait.
    #[serde(skip)]
    pub(super) part_of: Index,
}

/// A path need not be Unicode.
fn shown<S: serde::Serializer>(path: &std::path::Path, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&path.display())
}

impl Dial {
    /// Its place and its words.
    pub fn name(&self) -> String {
        let words = Vec::from_iter(self.before.split_whitespace().filter(|&it| it != "tune"));
        let words = words[words.len().saturating_sub(6)..].join(" ");
        format!("`{words} …` at {}:{}", self.file.display(), self.line)
    }

    /// What an edit elsewhere in the play leaves as it is.
    pub(super) fn likeness(&self) -> impl PartialEq {
        (&self.file, self.before.trim_start(), self.written, &self.after)
    }
}

/// A play's dials, in the order of its text.
pub(super) fn find(play: &PlayWithFiles) -> Vec<Dial> {
    let (checked, sources) = (play.checked(), play.sources());
    let mut lines = Vec::from_iter((0..).zip(&checked.traits).zip(&checked.places).filter_map(
        |((index, line), &place)| Some((sources.in_file(place), index, line.slider_group()?, None)),
    ));
    let free = checked.free_numbers.values();
    lines.extend(
        free.clone()
            .map(|it| (sources.in_file(it.digits), Index::MAX, "Free numbers", Some(it.range))),
    );
    lines.sort_by_key(|((file, range), ..)| (*file, range.start));
    let marked = Vec::from_iter(free.map(|it| sources.in_file(it.whole)));
    let (paths, mut dials) = (Vec::from_iter(sources.paths()), Vec::new());
    for lines in lines.chunk_by(|one, other| one.0.0 == other.0.0) {
        let file = lines[0].0.0;
        let text = play.files.text(paths[file]);
        let text = text.decoded();
        let Ok(tokens) = tokens(paths[file], text) else { continue };
        let breaks = Vec::from_iter(text.match_indices('\n').map(|(at, _)| at));
        let first_of_file = dials.len();
        for ((_, span), part_of, group, free) in lines {
            let from = |at: usize| tokens.partition_point(|token| token.range.start < at);
            for (keyword, range) in numbers(text, &tokens[from(span.start)..from(span.end)]) {
                // A starting value is no tuning: to change it would only put the story back.
                let is_start =
                    matches!(checked.traits.get(*part_of as usize), Some(Trait::Attribute(_)))
                        && !["grows", "falls", "fades"].contains(&keyword);
                let is_marked = free.is_none()
                    && marked.iter().any(|it| it.0 == file && it.1.contains(&range.start));
                let digits =
                    text[range.clone()].trim_start_matches(|it: char| !it.is_ascii_digit());
                let sign = if digits.len() < range.len() { -1.0 } else { 1.0 };
                let written = digits.parse::<f64>().ok().map(|it| sign * it);
                let Some(written) = written.filter(|it| !is_start && !is_marked && it.is_finite())
                else {
                    continue;
                };
                let line = breaks.partition_point(|&at| at < range.start);
                let first = line.checked_sub(1).map_or(0, |line| breaks[line] + 1);
                let first = text.ceil_char_boundary(range.start.saturating_sub(CONTEXT).max(first));
                let last = breaks.get(line).copied().unwrap_or(text.len());
                dials.push(Dial {
                    group,
                    keyword: keyword.into(),
                    file: paths[file].into(),
                    line: line + 1,
                    before: text[first..range.start].into(),
                    after: text[range.end..last].chars().take(CONTEXT).collect(),
                    written,
                    free: *free,
                    range,
                    part_of: *part_of,
                });
            }
        }
        dials[first_of_file..].sort_by_key(|it: &Dial| it.range.start);
    }
    dials
}

/// The numbers among some tokens, each with the last keyword before it.
fn numbers<'a>(text: &'a str, tokens: &[Token]) -> Vec<(&'a str, Range<usize>)> {
    #[rustfmt::skip]
    const KEYWORDS: [&str; 11] = [
        "threshold", "fades", "grows", "falls", "desirability", "praiseworthiness", "feel", "when",
        "set", "believe", "prefer",
    ];
    let (mut keyword, mut sign, mut found) = ("", None::<&Range<usize>>, Vec::new());
    for Token { range, part, .. } in tokens {
        let word = &text[range.clone()];
        if *part == Part::Head || KEYWORDS.contains(&word) {
            keyword = word;
        } else if word.starts_with(|first: char| first.is_ascii_digit()) {
            found.push((keyword, sign.unwrap_or(range).start..range.end));
        }
        sign = (*part == Part::Sign).then_some(range);
    }
    found
}

/// A character's traits. For one whose name does not tell, such as a townsman, they are everyone's.
pub(super) fn traits_of(play: &PlayWithFiles, who: &str) -> std::collections::BTreeSet<Index> {
    let play = play.checked();
    let declared = play.entities.iter().find(|entity| *entity.name == *who);
    let spawned = || {
        let (kind, _) = who.rsplit_once('_')?;
        play.kinds.iter().find(|known| *known.name == *kind).map(|kind| kind.persona)
    };
    let own = declared.map(|entity| entity.persona).or_else(spawned);
    let is_wanted = |(index, persona): &(Index, &Persona)| {
        own.map_or(persona.used && persona.is(CHARACTER), |own| own == *index)
    };
    let personas = (0..).zip(&play.personas).filter(is_wanted);
    personas.flat_map(|(_, persona)| persona.traits.iter().copied()).collect()
}
