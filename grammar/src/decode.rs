//! Turns a file's bytes, however they were saved, into one form of text.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// The text in normal form C, with `\n` for line breaks and no byte-order mark.
pub fn decode(bytes: &[u8]) -> String {
    let mut text = plain(characters(bytes));
    // DOS editors end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\u{1A}').len());
    text
}

fn plain(mut text: String) -> String {
    if text.contains(['\r', '\u{85}', '\u{2028}', '\u{2029}']) {
        text = text.replace("\r\n", "\n").replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n");
    }
    if is_nfc_quick(text.chars()) == IsNormalized::Yes { text } else { text.nfc().collect() }
}

fn characters(bytes: &[u8]) -> String {
    let (encoding, bytes) = match Encoding::for_bom(bytes) {
        Some((encoding, mark)) => (Some(encoding), &bytes[mark..]),
        None => (unmarked_utf_16(bytes), bytes),
    };
    match encoding {
        Some(encoding) if encoding != encoding_rs::UTF_8 => {
            encoding.decode_without_bom_handling(bytes).0.into_owned()
        }
        // Stray bytes are read one run at a time, so a file that two editors have saved keeps the
        // accents of both.
        _ => bytes.utf8_chunks().fold(String::with_capacity(bytes.len()), |mut text, chunk| {
            text.push_str(chunk.valid());
            text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
            text
        }),
    }
}

/// Keywords are ASCII, so in UTF-16 many of the bytes on one side of each pair are zero.
fn unmarked_utf_16(bytes: &[u8]) -> Option<&'static Encoding> {
    let sample = &bytes[..bytes.len().min(4096)];
    let zeros =
        |side: usize| sample.iter().skip(side).step_by(2).filter(|&&byte| byte == 0).count();
    let (first, second) = (zeros(0), zeros(1));
    match first.abs_diff(second) * 10 > sample.len() {
        true if second > first => Some(UTF_16LE),
        true => Some(UTF_16BE),
        false => None,
    }
}

/// A file as it is written and as it is decoded, with the way from a place in one to the other.
#[derive(Debug)]
pub struct Text {
    written: String,
    decoded: String,
    /// The offsets, decoded and written, after each stretch in which the two differ.
    anchors: Vec<[usize; 2]>,
}

const DECODED: usize = 0;
const WRITTEN: usize = 1;

impl Text {
    /// A file's characters, without its byte-order mark, as an editor would show them.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self::new(characters(bytes))
    }

    /// The text that an editor holds.
    pub fn new(written: String) -> Self {
        let mut at = if written.starts_with('\u{FEFF}') { '\u{FEFF}'.len_utf8() } else { 0 };
        let mut decoded = String::with_capacity(written.len());
        let mut anchors = vec![[0, at]];
        let end = written.trim_end_matches('\u{1A}').len();
        while at < end {
            let stretch = first_stretch(&written[at..end]);
            at += stretch.len();
            if stretch.len() == 1 {
                decoded.push_str(if stretch == "\r" { "\n" } else { stretch });
                continue;
            }
            let normal = plain(stretch.into());
            decoded.push_str(&normal);
            anchors.extend((normal != stretch).then_some([decoded.len(), at]));
        }
        Self { written, decoded, anchors }
    }

    /// As it is written.
    pub fn written(&self) -> &str {
        &self.written
    }

    /// As the parser reads it: in normal form C, with `\n` for line breaks.
    pub fn decoded(&self) -> &str {
        &self.decoded
    }

    /// Where a place in the decoded text is written.
    pub fn to_written(&self, offset: usize) -> usize {
        self.written.floor_char_boundary(self.across(offset, DECODED, WRITTEN))
    }

    /// Where a place in the written text is in the decoded one.
    pub fn to_decoded(&self, offset: usize) -> usize {
        self.decoded.floor_char_boundary(self.across(offset, WRITTEN, DECODED))
    }

    fn across(&self, offset: usize, from: usize, to: usize) -> usize {
        let next = self.anchors.partition_point(|anchor| anchor[from] <= offset);
        let last = self.anchors[next.saturating_sub(1)];
        let most = self.anchors.get(next).map_or(usize::MAX, |anchor| anchor[to]);
        (last[to] + offset.saturating_sub(last[from])).min(most)
    }
}

/// The first character and all that could combine with it. Each such stretch is decoded alone.
fn first_stretch(text: &str) -> &str {
    let stands_alone = |c: char| {
        c.is_ascii()
            || (canonical_combining_class(c) == 0
                && is_nfc_quick([c].into_iter()) == IsNormalized::Yes)
    };
    if text.starts_with("\r\n") {
        return &text[..2];
    }
    let next = text.char_indices().skip(1).find(|&(_, c)| stands_alone(c));
    &text[..next.map_or(text.len(), |(at, _)| at)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_decoded_as_its_bytes_are_and_its_marks_keep_their_places() {
        let pieces = [
            "a",
            "e\u{301}",
            "\u{301}\u{323}",
            "é",
            "\r\n",
            "\r",
            "\u{2028}",
            "海",
            "𠮷",
            "\u{212B}",
            "\u{1112}\u{1161}\u{11AB}",
            "\u{958}",
            "\u{FEFF}",
            "\u{1A}",
        ];
        for (one, other) in pieces.iter().flat_map(|one| pieces.map(|other| (one, other))) {
            let written = format!("{one}|{one}{other}|{other}");
            let text = Text::new(written.clone());
            assert_eq!(text.decoded(), decode(written.as_bytes()), "{written:?}");
            let bars = written.match_indices('|').zip(text.decoded().match_indices('|'));
            for ((outside, _), (inside, _)) in bars {
                assert_eq!(text.to_written(inside), outside, "{written:?}");
                assert_eq!(text.to_decoded(outside), inside, "{written:?}");
            }
        }
    }
}
