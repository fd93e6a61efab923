use std::sync::atomic::{AtomicBool, Ordering};

use pathema_body::Body;
use pathema_mind::hosting::MindModule;

use super::*;
use crate::tick::Trigger;

/// Keeps a run's ticks.
impl MindObserver for Vec<Tick> {
    fn note(&mut self, trigger: Trigger<'_>, _: &Script) {
        if let Trigger::Ticks(ticks) = trigger {
            self.extend_from_slice(ticks);
        }
    }
}

fn open(play: &PlayWithFiles) -> Ring {
    let (mind, kind) = (MindModule::new(play, 7, 0, false), ModuleKind::BuiltIn);
    let info =
        RunInfo { seed: 7, start: 0, size: (1024, 768), mind: kind, body: kind, locale: None };
    Ring::open(info, play, mind.programme(), Box::new(mind), Box::new(Body::default())).unwrap()
}

#[test]
fn a_checkpoint_of_a_live_ring_is_the_state_of_one_thread_after_the_same_ticks() {
    let play = crate::reload::WatchedPlay::read("dolphins".as_ref()).unwrap().play().clone();
    let (inbox, stop) = (RingInbox::new(0), AtomicBool::new(false));
    let (handle, mut states, mut ticks) = (inbox.handle.clone(), Vec::<State>::new(), Vec::new());
    let save = || {
        for round in 0..20 {
            handle.clock.set_paused(round % 10 >= 8);
            states.push(handle.save()?);
        }
        stop.store(true, Ordering::Relaxed);
        Ok(())
    };
    live::run(&mut open(&play), Time::MAX, &stop, inbox, &mut ticks, (), save).unwrap();
    assert!(handle.save().is_err(), "the run is over");

    let (mut ring, mut ticks) = (open(&play), ticks.into_iter());
    for state in &states {
        while ring.time() < state.time() {
            ring.repeat(ticks.next().unwrap(), &mut (), &mut ()).unwrap();
        }
        assert!(ring.save().unwrap().text().unwrap() == state.text().unwrap(), "{}", state.time());
    }
    assert!(states.iter().any(|state| state.in_flight.len() >= 2));
}
