//! Listens to MIDI keyboards and controllers.

use std::collections::BTreeMap;
use std::thread::sleep;
use std::time::Duration;

use midir::{MidiInput, MidiInputConnection, MidiInputPort};

use super::wiring::PanelHandle;

/// How often the ports are listed, since MIDI does not tell of one that comes or goes.
const POLL: Duration = Duration::from_secs(1);

/// Listens to every port with some words in its name, until the run is over.
pub(super) fn run(wanted: &str, handle: &PanelHandle) -> Option<()> {
    let (mut open, mut said) = (BTreeMap::new(), None);
    loop {
        let link = refresh(wanted, &mut open, handle);
        if said.replace(link.clone()).as_ref() != Some(&link) {
            handle.link(link)?;
        }
        handle.work(|_, _| {})?;
        sleep(POLL);
    }
}

fn client() -> Result<MidiInput, String> {
    // ALSA would print its own complaint at each try.
    if cfg!(target_os = "linux") && !std::path::Path::new("/dev/snd/seq").exists() {
        return Err("this machine has no MIDI: there is no /dev/snd/seq".into());
    }
    MidiInput::new("Pathema").map_err(|why| why.to_string())
}

/// Opens the ports that have come and closes those that have gone, and says how things stand.
fn refresh(
    wanted: &str,
    open: &mut BTreeMap<String, MidiInputConnection<()>>,
    handle: &PanelHandle,
) -> Result<String, String> {
    let lister = client()?;
    let named = |port: MidiInputPort| Some((lister.port_name(&port).ok()?, port));
    let ports = BTreeMap::from_iter(lister.ports().into_iter().filter_map(named));
    open.retain(|name, _| ports.contains_key(name));
    for (name, port) in &ports {
        if name.to_lowercase().contains(&wanted.to_lowercase()) && !open.contains_key(name) {
            let handle = handle.clone();
            let hear = move |_, bytes: &[u8], (): &mut ()| {
                if let Some((name, number)) = reading(bytes) {
                    handle.work(|panel, now| panel.hear(&name, number, now));
                }
            };
            let connection = client()?.connect(port, "Pathema", hear, ());
            open.insert(name.clone(), connection.map_err(|why| format!("`{name}`: {why}"))?);
        }
    }
    let list = |names: Vec<&String>| Vec::from_iter(names.into_iter().cloned()).join(", ");
    match (open.is_empty(), ports.is_empty()) {
        (false, _) => Ok(format!("listening to {}", list(open.keys().collect()))),
        (true, true) => Err("nothing is plugged in".into()),
        (true, false) => Err(format!("it is not among {}", list(ports.keys().collect()))),
    }
}

/// What a message works, on any channel, and its number.
fn reading(bytes: &[u8]) -> Option<(String, Option<f64>)> {
    let (&status, data) = bytes.split_first()?;
    Some(match (status >> 4, data) {
        (0x8, [note, _]) => (format!("note {note}"), Some(0.0)),
        (0x9, &[note, velocity]) => (format!("note {note}"), Some(velocity.into())),
        (0xB, &[control, value]) => (format!("control {control}"), Some(value.into())),
        (0xC, [program]) => (format!("program {program}"), None),
        (0xE, &[low, high]) => ("bend".into(), Some(f64::from(high) * 128.0 + f64::from(low))),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn notes_controls_programs_and_bends_are_read_on_any_channel_and_a_clock_is_not() {
        let read = |bytes| super::reading(bytes).map(|(name, it)| format!("{name} {it:?}"));
        assert_eq!(read(&[0x90, 60, 100]).unwrap(), "note 60 Some(100.0)");
        assert_eq!(read(&[0x99, 36, 0]).unwrap(), "note 36 Some(0.0)");
        assert_eq!(read(&[0x8F, 60, 64]).unwrap(), "note 60 Some(0.0)");
        assert_eq!(read(&[0xB3, 7, 127]).unwrap(), "control 7 Some(127.0)");
        assert_eq!(read(&[0xC0, 5]).unwrap(), "program 5 None");
        assert_eq!(read(&[0xE0, 0, 64]).unwrap(), "bend Some(8192.0)");
        assert_eq!([read(&[0xF8]), read(&[0x90, 60]), read(&[])], [None, None, None]);
    }
}
