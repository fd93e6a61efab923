//! A name as a directive has it, ready to be copied.

/// The most bytes that are kept in place. Copying just so many needs no call and no loop.
const ROOM: usize = 23;

/// A short piece of a directive. It is empty if the piece is too long.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Label {
    bytes: [u8; ROOM],
    length: u8,
}

impl Label {
    /// A name in brackets, and the space after it.
    pub fn of_entity(name: &str) -> Self {
        Self::of(&["[", name, "] "])
    }

    pub fn of(parts: &[&str]) -> Self {
        let mut label = Self::default();
        if parts.iter().map(|part| part.len()).sum::<usize>() <= ROOM {
            for byte in parts.iter().flat_map(|part| part.bytes()) {
                label.bytes[usize::from(label.length)] = byte;
                label.length += 1;
            }
        }
        label
    }

    /// Adds it to a text, or else the parts that it was too small for.
    #[inline(always)]
    pub fn write<'p, const N: usize>(
        &self,
        text: &mut Vec<u8>,
        parts: impl FnOnce() -> [&'p str; N],
    ) {
        if self.length == 0 {
            for part in parts() {
                text.extend_from_slice(part.as_bytes());
            }
            return;
        }
        let end = text.len() + usize::from(self.length);
        text.extend_from_slice(&self.bytes);
        text.truncate(end);
    }
}
