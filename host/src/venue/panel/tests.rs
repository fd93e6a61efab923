//! A panel under loads that would take too long by the clock.

use crossbeam_channel::{Receiver, bounded};
use pathema_protocol::Datum;

use super::*;
use crate::venue::button::Timing;
use crate::venue::dial::Dial;

/// That of a play with the sensor `bell`.
fn programme() -> Programme {
    let bell = Sensor { name: "bell".into(), key: None, icon: None, colour: [0; 3] };
    Programme { sensors: vec![bell], ..Programme::default() }
}

/// A board with the button `a` and the dial `knob`, and a ring with room for so many inputs.
fn panel(room: usize) -> (Panel, Receiver<Input>) {
    let knob = Dial {
        who: "Ann".into(),
        attribute: "warmth".into(),
        scale: None,
        dead_band: 0.0,
        every: Duration::ZERO,
    };
    let layout = Layout {
        buttons: [("a".into(), "bell".into())].into(),
        dials: [("knob".into(), knob)].into(),
        timing: Timing { debounce: Duration::ZERO, stuck_after: None },
        ..Layout::default()
    };
    let (touches, ring) = bounded(room);
    let outlets = Outlets { touches, vitals: Arc::default(), is_monitored: false };
    let mut panel = Panel::new("board".into(), Device::Serial, layout, outlets);
    panel.restage(&programme());
    (panel, ring)
}

#[test]
fn presses_up_to_the_limit_all_arrive_and_a_flood_is_cut_to_it() {
    for (rate, arrivals) in [(2000, 20_000), (10_000, 21_999)] {
        let (mut panel, ring) = panel(100_000);
        (0..rate * 10).for_each(|it| panel.hear("a", None, Duration::from_secs(1) * it / rate));
        assert_eq!(ring.len(), arrivals);
        assert_eq!(matches!(panel.health(), Some(Health::Ailing(_))), rate > PRESSES);
        panel.tend(Duration::from_secs(12));
        assert!(matches!(panel.health(), Some(Health::Well(_))));
    }
}

#[test]
fn a_dials_last_number_waits_for_room_in_the_ring() {
    let (mut panel, ring) = panel(1);
    panel.hear("a", None, Duration::ZERO);
    for reading in [1.0, 2.0, f64::NAN, f64::INFINITY] {
        panel.hear("knob", Some(reading), Duration::ZERO);
        panel.tend(Duration::ZERO);
    }
    assert_eq!(ring.try_recv(), Ok(Input::Press { sensor: "bell".into() }));
    panel.tend(Duration::ZERO);
    let (who, attribute) = ("Ann".into(), "warmth".into());
    assert_eq!(ring.try_recv(), Ok(Input::Set { who, attribute, value: Datum::Number(2.0) }));
}

#[test]
fn a_button_that_is_held_through_an_edit_and_an_unplugging_counts_once() {
    let (mut panel, ring) = panel(10);
    panel.hear("a", Some(1.0), Duration::ZERO);
    panel.restage(&programme());
    panel.link(Err("it is unplugged".into()));
    panel.link(Ok("it is back".into()));
    panel.hear("a", Some(1.0), Duration::from_secs(3));
    assert_eq!(ring.len(), 1);
}

#[test]
fn at_opening_time_a_dial_is_heard_and_the_presses_of_the_night_are_not() {
    let (mut panel, ring) = panel(10);
    panel.outlets.vitals.set_dark(true);
    for reading in [1.0, 2.0] {
        panel.hear("a", Some(reading - 1.0), Duration::ZERO);
        panel.hear("knob", Some(reading), Duration::ZERO);
        panel.tend(Duration::ZERO);
    }
    panel.outlets.vitals.set_dark(false);
    panel.hear("a", Some(1.0), Duration::from_secs(1));
    panel.tend(Duration::from_secs(1));
    let inputs = Vec::from_iter(ring.try_iter());
    assert!(matches!(inputs[..], [Input::Set { value: Datum::Number(2.0), .. }]), "{inputs:?}");
}
