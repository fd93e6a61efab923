//! The version of a body's snapshot, which a game may keep for as long as it likes.

use pathema_protocol::{Fault, Snapshot};
use serde::{Deserialize, Serialize};

/// The version that this release writes. It grows when an earlier release would misread a snapshot.
const LATEST: u32 = 1;

/// The `version` field of each body's state.
#[derive(Serialize, Deserialize)]
pub(crate) struct Version(u32);

impl Default for Version {
    fn default() -> Self {
        Self(LATEST)
    }
}

impl Version {
    /// Refuses a snapshot that a later release took, before the rest of it is read.
    pub fn check(snapshot: &Snapshot) -> Result<(), Fault> {
        #[derive(Deserialize)]
        struct Heading {
            version: u32,
        }
        let Heading { version } = snapshot.state()?;
        if version > LATEST {
            return Err(Fault::new(format!(
                "the snapshot is from a later release: its version is {version}, and this body reads up to {LATEST}"
            )));
        }
        Ok(())
    }
}
