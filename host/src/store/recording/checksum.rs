//! The checksum that ends each line of a recording. It covers all the lines before, so one that is
//! changed, lost or moved is noticed.

use std::io;
use std::io::Write;

use pathema_protocol::fingerprint;
use serde::Serialize;

/// The bytes of what takes the place of a line's closing brace.
const LENGTH: usize = r#","sum":"0123456789abcdef"}"#.len();

/// The checksum of the lines so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Seal(u64);

impl Seal {
    /// Takes in some bytes, and gives the ending of a line that holds them.
    pub fn add(&mut self, bytes: &[u8]) -> String {
        self.0 = fingerprint(self.0.to_le_bytes().into_iter().chain(bytes.iter().copied()));
        format!(r#","sum":"{:016x}"}}"#, self.0)
    }

    /// Writes a line. The value must be an object with something in it.
    pub fn write(&mut self, value: &impl Serialize, file: &mut dyn Write) -> io::Result<()> {
        let mut line = serde_json::to_vec(value)?;
        line.pop();
        line.extend(self.add(&line).bytes().chain([b'\n']));
        file.write_all(&line)
    }

    /// The JSON that a line was written from, if it is as it was written. It has no line break.
    pub fn open(&mut self, line: &[u8]) -> Option<Vec<u8>> {
        let (json, ending) = line.split_at(line.len().checked_sub(LENGTH)?);
        (self.add(json).as_bytes() == ending).then(|| [json, b"}"].concat())
    }
}
