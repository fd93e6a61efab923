//! Reads a time from the command line or a venue file.

use pathema_protocol::{Time, milliseconds};

/// A time as plays write it, or in days.
pub fn duration(text: &str) -> Result<Time, String> {
    const LONGEST: f64 = 36_500.0 * 86_400.0;
    let text = text.trim().to_ascii_lowercase();
    let units =
        [("ms", 0.001), ("min", 60.0), ("s", 1.0), ("h", 3600.0), ("d", 86_400.0), ("", 1.0)];
    let in_unit = |(unit, seconds): (&str, f64)| {
        Some(text.strip_suffix(unit)?.trim_end().parse::<f64>().ok()? * seconds)
    };
    let on_clock = || {
        text.split_once(':').and_then(|(hours, minutes)| {
            Some(
                f64::from(hours.parse::<u16>().ok()?) * 3600.0
                    + f64::from(minutes.parse::<u8>().ok()?) * 60.0,
            )
        })
    };
    match units.into_iter().find_map(in_unit).or_else(on_clock) {
        Some(seconds) if (0.0..=LONGEST).contains(&seconds) => Ok(milliseconds(seconds)),
        Some(_) => Err("a time runs from 0s to 36500d".into()),
        None => {
            Err("write a number and one of the units ms, s, min, h and d, such as 1.5s or 10min"
                .into())
        }
    }
}
