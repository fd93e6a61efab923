use std::sync::atomic::{AtomicBool, Ordering};

use pathema_body::Company;

use super::*;

/// Keeps a run's beats.
impl Chronicler for Vec<Beat> {
    fn note(&mut self, cause: Cause<'_>, _: &Script) {
        if let Cause::Beats(beats) = cause {
            self.extend_from_slice(beats);
        }
    }
}

fn open(play: &Play) -> Ring {
    let (mind, casting) = (play.writer(7, 0, false), Casting::BuiltIn);
    let bill = Bill { seed: 7, start: 0, size: (1024, 768), mind: casting, body: casting };
    Ring::open(bill, play, mind.programme(), Box::new(mind), Box::new(Company::default())).unwrap()
}

#[test]
fn a_cut_of_a_live_ring_is_the_state_of_one_thread_after_the_same_beats() {
    let play = Play::load("dolphins").unwrap();
    let (prompts, stop) = (Prompts::new(0), AtomicBool::new(false));
    let (prompter, mut states, mut beats) =
        (prompts.prompter.clone(), Vec::<State>::new(), Vec::new());
    let save = || {
        for round in 0..20 {
            prompter.clock.set_paused(round % 10 >= 8);
            states.push(prompter.save()?);
        }
        stop.store(true, Ordering::Relaxed);
        Ok(())
    };
    live::run(&mut open(&play), Time::MAX, &stop, prompts, &mut beats, || Ok(()), save).unwrap();
    assert!(prompter.save().is_err(), "the run is over");

    let (mut ring, mut beats) = (open(&play), beats.into_iter());
    for state in &states {
        while ring.time() < state.time() {
            ring.repeat(beats.next().unwrap(), &mut (), &mut ()).unwrap();
        }
        assert!(ring.save().unwrap().text().unwrap() == state.text().unwrap(), "{}", state.time());
    }
    assert!(states.iter().any(|state| state.in_flight.len() >= 2));
}
