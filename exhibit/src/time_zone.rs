//! The time zone that an exhibit keeps to.

use jiff::tz;
use jiff::tz::TimeZone;
use pathema_grammar::nearest;
use pathema_protocol::{Fault, excerpt};

/// Refuses a `TZ` that names no zone, in whose place the system would silently take UTC.
pub fn check_time_zone() -> Result<(), Fault> {
    let Some(name) = std::env::var_os("TZ").filter(|_| TimeZone::try_system().is_err()) else {
        return Ok(());
    };
    let (name, zones) =
        (name.to_string_lossy(), Vec::from_iter(tz::db().available().map(|it| it.to_string())));
    let help = match nearest(&name, zones.iter().map(String::as_str)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "give one such as `Europe/Lisbon`, or unset it to take the machine's".into(),
    };
    Err(Fault::new(format!(
        "TZ names the unknown time zone `{}`, so the opening hours would follow UTC; {help}",
        excerpt(&name)
    )))
}

/// A zone's name, or else its offset now.
pub(super) fn name(now: &jiff::ZonedDateTime) -> String {
    now.time_zone().iana_name().map_or_else(|| now.strftime("UTC%:z").to_string(), str::to_owned)
}
