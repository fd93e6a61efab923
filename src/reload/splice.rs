//! Changes numbers in a file, and leaves every other byte as it is.

use std::ops::Range;

use pathema_grammar::Text;

/// The ways of saving an ASCII character: how many bytes it takes, and which of them holds it.
const LAYOUTS: [(usize, usize); 3] = [(1, 0), (2, 0), (2, 1)];

/// A number's bytes in the decoded text, and what is to stand there.
pub(super) type Edit = (Range<usize>, String);

/// The file with some edits, which must be in order.
///
/// Decoding drops marks, joins accents and shortens line ends, but it keeps every digit. So a number
/// is found by counting those, in each layout until the result decodes to what was meant.
pub(super) fn spliced(bytes: &[u8], edits: &[Edit]) -> Option<Vec<u8>> {
    let text = Text::from_bytes(bytes);
    let mut meant = text.decoded().to_owned();
    edits.iter().rev().for_each(|(range, number)| meant.replace_range(range.clone(), number));
    let digits = text.decoded().bytes().enumerate().filter(|(_, byte)| byte.is_ascii_digit());
    let digits = Vec::from_iter(digits.map(|(at, _)| at));
    let mut attempts =
        LAYOUTS.into_iter().filter_map(|layout| attempt(bytes, &digits, edits, layout));
    attempts.find(|bytes| Text::from_bytes(bytes).decoded() == meant)
}

fn attempt(
    bytes: &[u8],
    digits: &[usize],
    edits: &[Edit],
    (width, low): (usize, usize),
) -> Option<Vec<u8>> {
    let unit = |byte: u8| (0..width).map(move |at| if at == low { byte } else { 0 });
    let is_digit =
        |found: &[u8]| found[low].is_ascii_digit() && unit(found[low]).eq(found.iter().copied());
    let units = bytes.chunks_exact(width).enumerate();
    let saved = Vec::from_iter(units.filter(|(_, found)| is_digit(found)).map(|(at, _)| at));
    let (mut result, mut copied) = (Vec::new(), 0);
    for (range, number) in edits {
        let count = digits.partition_point(|&at| at < range.start);
        let start = saved.get(count)?.checked_sub(digits.get(count)? - range.start)?;
        result.extend(bytes.get(copied..start * width)?);
        result.extend(number.bytes().flat_map(unit));
        copied = (start + range.len()) * width;
    }
    result.extend(bytes.get(copied..)?);
    Some(result)
}
