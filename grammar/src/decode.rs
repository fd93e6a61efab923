//! Turns a file's bytes, however they were saved, into one form of text.

use std::io;

#[cfg(feature = "encodings")]
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// The text in normal form C, with `\n` for line breaks and no byte-order mark.
pub fn decode(bytes: &[u8]) -> io::Result<String> {
    let mut text = plain(characters(bytes)?);
    // DOS editors end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\u{1A}').len());
    Ok(text)
}

fn plain(mut text: String) -> String {
    if text.contains(['\r', '\u{85}', '\u{2028}', '\u{2029}']) {
        text = text.replace("\r\n", "\n").replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n");
    }
    if is_nfc_quick(text.chars()) == IsNormalized::Yes { text } else { text.nfc().collect() }
}

/// The encoding of bytes with no byte-order mark: UTF-8, or Windows-1252 if none of them is that.
#[cfg(feature = "encodings")]
fn unmarked(bytes: &[u8]) -> &'static Encoding {
    let is_utf_8 = |chunk: std::str::Utf8Chunk<'_>| !chunk.valid().is_ascii();
    if bytes.is_ascii() || bytes.utf8_chunks().any(is_utf_8) { UTF_8 } else { WINDOWS_1252 }
}

#[cfg(not(feature = "encodings"))]
fn characters(bytes: &[u8]) -> io::Result<String> {
    let why = "it is not UTF-8; save it again as that, or turn on the mind's feature `encodings`";
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text = text.ok_or_else(|| io::Error::new(io::ErrorKind::InvalidData, why))?;
    Ok(text.strip_prefix('\u{FEFF}').unwrap_or(text).into())
}

#[cfg(feature = "encodings")]
fn characters(bytes: &[u8]) -> io::Result<String> {
    let (text, encoding, is_broken) = unmarked(bytes).decode(bytes);
    let cause = if text.contains('\0') {
        "it is not plain text, or is UTF-16 with no byte-order mark".into()
    } else if is_broken {
        let line = text.lines().position(|line| line.contains('\u{FFFD}')).unwrap_or(0) + 1;
        format!("line {line} is not in {}, though other parts are", encoding.name())
    } else {
        return Ok(text.into_owned());
    };
    Err(io::Error::new(io::ErrorKind::InvalidData, format!("{cause}; save it again as UTF-8")))
}

/// A file as it is written and as it is decoded, with the way from a place in one to the other.
#[derive(Debug, Default)]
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
    pub fn from_bytes(bytes: &[u8]) -> io::Result<Self> {
        characters(bytes).map(Self::new)
    }

    /// A text, in the encoding and with the mark of the bytes that this was read from.
    #[cfg(feature = "encodings")]
    pub fn encode_like(text: &str, original: &[u8]) -> Vec<u8> {
        let (encoding, mark) = Encoding::for_bom(original).unwrap_or((unmarked(original), 0));
        let units = text.encode_utf16();
        let bytes = match encoding.name() {
            "UTF-16LE" => units.flat_map(u16::to_le_bytes).collect(),
            "UTF-16BE" => units.flat_map(u16::to_be_bytes).collect(),
            _ => encoding.encode(text).0.into_owned(),
        };
        [&original[..mark], &bytes].concat()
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
            assert_eq!(text.decoded(), decode(written.as_bytes()).unwrap(), "{written:?}");
            let bars = written.match_indices('|').zip(text.decoded().match_indices('|'));
            for ((outside, _), (inside, _)) in bars {
                assert_eq!(text.to_written(inside), outside, "{written:?}");
                assert_eq!(text.to_decoded(outside), inside, "{written:?}");
            }
        }
    }
}
