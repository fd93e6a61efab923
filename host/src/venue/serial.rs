//! Listens to a board on a serial line.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;
use std::{fs, io};

use pathema_protocol::{Backoff, excerpt};
use serialport::{ClearBuffer, SerialPort};

use super::RETRY;
use super::lines::{Lines, readings};
use super::panel::Panel;
use super::wiring::PanelHandle;

/// A board that stops for this long is not in the middle of a line.
const PAUSE: Duration = Duration::from_millis(500);
/// Where Linux gives each board a name that stays the same.
const BY_ID: &str = "/dev/serial/by-id";

/// Where a board is, and what is expected of it.
#[derive(Clone)]
pub(super) struct Port {
    /// It may end in `*`.
    pub path: String,
    pub baud: u32,
    /// How long it may go without a line that is understood. With none, for ever.
    pub silent_after: Option<Duration>,
}

/// Listens until the run is over. A board that is missing or silent is opened again, which also
/// resets an Uno that has hung.
pub(super) fn run(port: &Port, handle: &PanelHandle) -> Option<()> {
    let mut retry = RETRY;
    handle.link(Ok("waiting for the board".into()))?;
    loop {
        let why = match port.open() {
            Ok(line) => listen(port, line, handle, &mut retry)?,
            Err(why) => why,
        };
        handle.link(Err(why))?;
        sleep(retry.wait());
    }
}

/// Gives why the board was given up, or nothing if the run is over.
fn listen(
    port: &Port,
    mut source: Box<dyn SerialPort>,
    handle: &PanelHandle,
    retry: &mut Backoff,
) -> Option<String> {
    let (mut lines, mut bytes) = (Lines::default(), [0; 1024]);
    let (mut understood_at, mut is_connected, mut is_garbled) = (handle.now(), false, false);
    loop {
        let length = match source.read(&mut bytes) {
            Ok(length @ 1..) => length,
            Err(why) if why.kind() == ErrorKind::TimedOut => 0,
            Err(why) if why.kind() == ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => return Some("the board has been unplugged".into()),
        };
        let mut is_understood = false;
        handle.work(|panel, now| {
            for line in bytes[..length].iter().filter_map(|&byte| lines.push(byte)) {
                is_understood |= deliver(&line, panel, now);
            }
            if let Some(cut) = (length == 0).then(|| lines.pause()).flatten() {
                panel.ignore("", &format!("the line `{}` was not ended", excerpt(&cut)), now);
            }
        })?;
        is_garbled = (is_garbled || length > 0) && !is_understood;
        if is_understood || port.silent_after.is_none() {
            understood_at = handle.now();
            if !std::mem::replace(&mut is_connected, true) {
                retry.reset();
                handle.link(Ok("connected".into()))?;
            }
        } else if port.silent_after.is_some_and(|most| handle.now() >= understood_at + most) {
            return Some(if is_garbled {
                format!("nothing that the board says is understood: is its speed {}?", port.baud)
            } else {
                "the board is silent".into()
            });
        }
    }
}

/// Gives whether the line was understood. Noise can pass for a name alone, but hardly for one of
/// the board's buttons, or for a name with a number.
fn deliver(line: &str, panel: &mut Panel, now: Duration) -> bool {
    let Some(readings) = readings(line) else {
        panel.ignore("", &format!("the line `{}` is not understood", excerpt(line)), now);
        return false;
    };
    readings.iter().for_each(|&(name, number)| panel.hear(name, number, now));
    readings.iter().any(|&(name, number)| number.is_some() || panel.has_button(name))
}

impl Port {
    /// Opens it, or the first that its `*` stands for and that no one else has.
    fn open(&self) -> Result<Box<dyn SerialPort>, String> {
        let mut why = None;
        for path in self.paths() {
            let settings = serialport::new(path.to_string_lossy(), self.baud).timeout(PAUSE);
            // A board with its own USB says nothing until DTR tells it that someone is listening.
            match settings.dtr_on_open(true).open() {
                Ok(source) => {
                    // What was pressed while no one listened is stale. Not every driver can clear it.
                    let _ = source.clear(ClearBuffer::Input);
                    return Ok(source);
                }
                Err(failure) => why = why.or(Some(failure)),
            }
        }
        Err(explain(&why.unwrap_or_else(|| io::Error::from(ErrorKind::NotFound).into())))
    }

    fn paths(&self) -> Vec<PathBuf> {
        let Some(start) = self.path.strip_suffix('*') else { return vec![(&self.path).into()] };
        let mut paths = contents(Path::new(&self.path).parent().unwrap_or(Path::new(".")));
        paths.retain(|path| path.to_string_lossy().starts_with(start));
        paths
    }
}

/// What is in a folder, in order. One that is not there holds nothing.
fn contents(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.path()));
    paths.sort();
    paths
}

/// Why a port did not open, in words that say what to do.
fn explain(why: &serialport::Error) -> String {
    match why.kind() {
        serialport::ErrorKind::Io(ErrorKind::NotFound) => match contents(BY_ID.as_ref()).first() {
            Some(other) => format!("it is not plugged in, but `{}` is", other.display()),
            None => "it is not plugged in".into(),
        },
        serialport::ErrorKind::Io(ErrorKind::PermissionDenied) => {
            "this user may not open it, and may need to be in the group `dialout`".into()
        }
        serialport::ErrorKind::NoDevice if cfg!(unix) => "another program has it open".into(),
        _ => format!("it cannot be opened as a serial port: {why}"),
    }
}
