//! Reads a device's buttons and dials, and finds their names in the play.

use std::cell::{OnceCell, RefCell};
use std::time::Duration;

use pathema_grammar::mend;
use pathema_mind::Play;
use pathema_mind::hosting::MindModule;
use pathema_protocol::Name;

use super::entry::Entry;
use super::scale;
use crate::venue::Layout;
use crate::venue::button::Timing;
use crate::venue::dial::Dial;

/// A dial's dead band, unless the file says, as a share of its range.
const DEAD_BAND: f64 = 0.005;
/// The time between a dial's values, unless the file says.
const EVERY: Duration = Duration::from_millis(100);

/// The names in a play.
pub(super) struct Names<'a> {
    play: &'a Play,
    /// A mind to try a dial's value on, which is only opened if there is a dial.
    mind: OnceCell<RefCell<MindModule>>,
}

impl<'a> Names<'a> {
    pub fn of(play: &'a Play) -> Self {
        Self { play, mind: OnceCell::new() }
    }

    pub fn has_visitors(&self) -> bool {
        self.play.checked().tracked.is_some()
    }

    /// The sensor that an entry names.
    pub fn sensor(&self, entry: Entry<'_>) -> Option<Name> {
        let name = entry.value().as_str().or_else(|| {
            let title = format!("`{}` should be a sensor's name in quotes", entry.key);
            entry.wrong(title, Some("a device's own settings go above its buttons' heading".into()))
        })?;
        let sensors = self.play.checked().sensors.iter().map(|sensor| &sensor.name);
        sensors.clone().find(|sensor| ***sensor == *name).cloned().or_else(|| {
            let help = mend(name, sensors.map(|sensor| &**sensor));
            entry.wrong(format!("the play has no sensor `{name}`"), help)
        })
    }

    /// Notes why the play would refuse a dial's values, if it would.
    fn try_out(&self, dial: &Dial, entry: Entry<'_>) -> Option<()> {
        let open = || MindModule::new(self.play, 0, 0, false).into();
        let Err(why) = self.mind.get_or_init(open).borrow_mut().check(&dial.input(0.0).0) else {
            return Some(());
        };
        let why = why.to_string().replace("that value", "a number");
        match why.split_once("; ") {
            Some((title, help)) => entry.wrong(title, Some(help.into())),
            None => entry.wrong(why, None),
        }
    }
}

/// What a device's table says of its buttons and dials. `spell` checks the device's name for each,
/// and gives it as the device will.
pub(super) fn layout<'a>(
    table: Entry<'a>,
    names: &Names<'_>,
    spell: impl Fn(Entry<'a>) -> Option<String>,
) -> Layout {
    let mut layout = Layout { timing: timing(table), ..Layout::default() };
    layout.only_taps = table.get("sends_release").and_then(Entry::truth) == Some(false);
    let entries = |key: &str| table.get(key).map(Entry::entries).unwrap_or_default();
    let fresh = |entry: Entry<'a>, layout: &Layout| match spell(entry)? {
        name if layout.buttons.contains_key(&name) => {
            entry.misnamed(format!("`{name}` is already a button"), None)
        }
        name => Some(name),
    };
    for entry in entries("buttons") {
        let button = fresh(entry, &layout).zip(names.sensor(entry));
        layout.buttons.extend(button);
    }
    for entry in entries("dials") {
        let dial = fresh(entry, &layout).zip(dial(entry, names));
        layout.dials.extend(dial);
    }
    layout
}

pub(super) fn timing(table: Entry<'_>) -> Timing {
    let (usual, time) = (Timing::default(), |key| table.get(key).and_then(Entry::time));
    Timing {
        debounce: time("debounce").unwrap_or(usual.debounce),
        stuck_after: time("stuck_after").or(usual.stuck_after).filter(|time| !time.is_zero()),
    }
}

fn dial(table: Entry<'_>, names: &Names<'_>) -> Option<Dial> {
    if !table.value().is_table() {
        return table.should_be("a table, such as { set = \"Isolda.hunger\" }");
    }
    table.allow(&["set", "from", "to", "dead_band", "every"]);
    let scale = scale(table);
    let dead_band = table.get("dead_band").and_then(|entry| {
        Some(entry.number()?).filter(|&it| it >= 0.0).or_else(|| entry.should_be("0 or more"))
    });
    let range = scale.map_or(0.0, |scale| (scale.from[1] - scale.from[0]).abs());
    let every = table.get("every").and_then(Entry::time).unwrap_or(EVERY);
    let target = table.need("set", "\"Isolda.hunger\"")?;
    let (who, attribute) = target.text()?.split_once('.').or_else(|| {
        target.should_be("whose it is, a dot, and an attribute or a need, as in \"Isolda.hunger\"")
    })?;
    let dead_band = dead_band.unwrap_or(range * DEAD_BAND);
    let dial = Dial { who: who.into(), attribute: attribute.into(), scale, dead_band, every };
    names.try_out(&dial, target).map(|()| dial)
}
