//! A recipe for each timbre.
//!
//! Times are in seconds and pitches in hertz. Each recipe ends by setting its peak, as a share of
//! full scale, and those peaks are the balance of the mix.

use std::f64::consts::{PI, TAU};

use kira::Frame;
use pathema_protocol::Timbre;

use super::wave::{HIGHEST, RATE, Ring, Wave, ease, swell};
use super::within;

/// The seconds after which the sea repeats.
const SEA_LOOP: f64 = 20.0;

/// The samples of a timbre. A file has none here, since it is loaded instead.
pub(super) fn frames(timbre: &Timbre) -> Vec<Frame> {
    let audible = |pitch: &f32| f64::from(within(*pitch, 20.0, HIGHEST as f32));
    let length = |lasts: &f32| f64::from(within(*lasts, 0.02, 30.0));
    let mono = match timbre {
        Timbre::Whistle { contour, lasts } => {
            whistle(&contour.iter().map(audible).collect::<Vec<_>>(), length(lasts))
        }
        Timbre::Click { pitch } => click(audible(pitch)),
        Timbre::Squawk { pitch, lasts } => {
            squawk(f64::from(within(*pitch, 1.0, 3000.0)), length(lasts))
        }
        Timbre::Breath => breath(),
        Timbre::Splash => splash(),
        Timbre::Clap => clap(),
        Timbre::Bubbles => bubbles(),
        Timbre::Chime { pitch } => chime(audible(pitch)),
        Timbre::Sea => {
            let ears = sea("left sea", 0.0).into_iter().zip(sea("right sea", 0.25));
            return ears.map(|(left, right)| Frame::new(left, right)).collect();
        }
        Timbre::File { .. } => Vec::new(),
    };
    mono.into_iter().map(Frame::from_mono).collect()
}

/// A tone along a contour, with the slight waver and faint octave of a living voice.
fn whistle(contour: &[f64], lasts: f64) -> Vec<f32> {
    let mut wave = Wave::silence("whistle", lasts);
    let octaves: Vec<f64> = contour.iter().map(|pitch| pitch.log2()).collect();
    let mut phase = 0.0_f64;
    for (number, sample) in wave.samples.iter_mut().enumerate() {
        let time = number as f64 / RATE;
        let Some(octave) = curve(&octaves, time / lasts) else { break };
        let waver = 0.003 * (TAU * 13.0 * time).sin() + 0.002 * (TAU * 31.0 * time).sin();
        let pitch = octave.exp2().min(HIGHEST) * (1.0 + waver);
        phase += TAU * pitch / RATE;
        let overtone = 0.1 * ease((HIGHEST - 2.0 * pitch) / 4000.0);
        let tremor = 1.0 + 0.12 * (TAU * 5.3 * time).sin();
        *sample = tremor * (phase.sin() + overtone * (2.0 * phase).sin());
    }
    wave.tapered((lasts / 3.0).min(0.05), (lasts / 2.0).min(0.12)).peaking_at(0.2)
}

/// The Catmull-Rom curve through evenly spaced points, at a progress of 0..1.
fn curve(points: &[f64], progress: f64) -> Option<f64> {
    let last = points.len().checked_sub(1)?;
    let place = progress * last as f64;
    let (span, along) = (place as usize, place.fract());
    let [before, from, to, after] =
        [span.saturating_sub(1), span, span + 1, span + 2].map(|point| points[point.min(last)]);
    let square = 2.0 * before - 5.0 * from + 4.0 * to - after;
    let cube = 3.0 * (from - to) + after - before;
    Some(from + 0.5 * along * (to - before + along * (square + along * cube)))
}

/// A few cycles, over a lower knock that gives them body.
fn click(pitch: f64) -> Vec<f32> {
    let mut wave = Wave::silence("click", 0.004 + 12.0 / pitch);
    wave.ring(Ring { at: 0.0, pitch, fall: 1.2 / pitch, glide: 0.0, gain: 1.0 });
    wave.ring(Ring { at: 0.0, pitch: 0.45 * pitch, fall: 1.3 / pitch, glide: 0.0, gain: 0.4 });
    wave.tapered(0.00005, 0.002).peaking_at(0.3)
}

/// Uneven pulses through three resonances, which quicken and brighten toward the middle.
fn squawk(pulses_a_second: f64, lasts: f64) -> Vec<f32> {
    let resonances = [(1500.0, 0.0009, 1.0), (2900.0, 0.0006, 0.7), (5200.0, 0.0004, 0.3)];
    let mut wave = Wave::silence("squawk", lasts);
    let mut at = 0.0_f64;
    while at < lasts {
        let effort = (PI * at / lasts).sin();
        let force = wave.between(0.75, 1.0);
        for (pitch, fall, share) in resonances {
            let pitch = pitch * (0.85 + 0.25 * effort);
            wave.ring(Ring { at, pitch, fall, glide: 0.0, gain: force * share });
        }
        at += wave.between(0.98, 1.02) / (pulses_a_second * (0.8 + 0.3 * effort));
    }
    wave.tapered((lasts / 3.0).min(0.02), (lasts / 2.0).min(0.08)).peaking_at(0.4)
}

/// A sharp puff with the chest behind it, and then a thinner gasp.
fn breath() -> Vec<f32> {
    let mut wave = Wave::silence("breath", 1.0);
    wave.hiss(0.6, |time| (700.0 + 1300.0 * (-time / 0.12).exp(), swell(time, 0.008, 0.1)));
    wave.hiss(0.9, |time| (220.0, 0.7 * swell(time, 0.006, 0.06)));
    wave.hiss(1.6, |time| {
        let gasp = ease((time - 0.42) / 0.21) * ease((0.85 - time) / 0.21);
        (900.0 + 900.0 * time, 0.13 * gasp)
    });
    wave.tapered(0.002, 0.1).peaking_at(0.55)
}

/// A thump and a slap, the water closing in, spray falling back, and the bubbles left behind.
fn splash() -> Vec<f32> {
    let mut wave = Wave::silence("splash", 1.8);
    wave.ring(Ring { at: 0.0, pitch: 95.0, fall: 0.07, glide: -0.06, gain: 1.2 });
    wave.hiss(0.5, |time| (600.0 + 2000.0 * (-time / 0.08).exp(), swell(time, 0.004, 0.09)));
    wave.hiss(0.7, |time| (260.0, 0.6 * swell(time - 0.03, 0.03, 0.2)));
    wave.hiss(0.6, |time| (3800.0, 0.22 * swell(time - 0.1, 0.1, 0.3)));
    for _ in 0..140 {
        let at = 0.05 + 1.4 * wave.between(0.0, 1.0).powi(2);
        let (pitch, gain) = (wave.pitch_between(400.0, 3800.0), wave.between(0.1, 0.6));
        wave.bubble(at, pitch, gain * (-at / 0.6).exp());
    }
    wave.tapered(0.001, 0.3).peaking_at(0.7)
}

/// A crack, over the hollow knock of bone.
fn clap() -> Vec<f32> {
    let mut wave = Wave::silence("clap", 0.3);
    for (pitch, fall, gain) in [(190.0, 0.028, 0.8), (520.0, 0.014, 1.0), (1250.0, 0.007, 0.7)] {
        wave.ring(Ring { at: 0.0, pitch, fall, glide: -0.02, gain });
    }
    wave.hiss(0.6, |time| (2400.0, 1.2 * swell(time, 0.0003, 0.005)));
    wave.hiss(0.7, |time| (700.0, 0.08 * swell(time, 0.005, 0.05)));
    wave.tapered(0.0002, 0.08).peaking_at(0.75)
}

/// A gurgle: large, low bubbles first, and then fewer and smaller ones.
fn bubbles() -> Vec<f32> {
    let mut wave = Wave::silence("bubbles", 1.2);
    for _ in 0..36 {
        let at = 0.9 * wave.between(0.0, 1.0).powf(1.6);
        let pitch = wave.pitch_between(260.0, 1300.0) * (1.0 + at);
        let gain = wave.between(0.3, 1.0) * (300.0 / pitch).sqrt() * (1.0 - 0.7 * at);
        wave.bubble(at, pitch, gain);
    }
    wave.hiss(0.9, |time| (240.0, 0.1 * swell(time, 0.03, 0.22)));
    wave.tapered(0.002, 0.15).peaking_at(0.35)
}

/// A bell whose upper partials die first. The lowest two are a little apart, so that it shimmers.
fn chime(note: f64) -> Vec<f32> {
    let partials = [
        (1.0, 0.55, 1.0),
        (1.003, 0.5, 0.35),
        (2.0, 0.3, 0.25),
        (3.01, 0.16, 0.1),
        (4.2, 0.07, 0.05),
    ];
    let mut wave = Wave::silence("chime", 2.5);
    for (ratio, fall, gain) in partials {
        wave.ring(Ring { at: 0.0, pitch: note * ratio, fall, glide: 0.0, gain });
    }
    wave.tapered(0.006, 0.6).peaking_at(0.3)
}

/// One ear's sea: a rumble, the wash of waves, far bubbles and the ticking of shrimps. The waves
/// reach this ear `lag` radians of the loop late, so that they seem to roll past.
fn sea(name: &str, lag: f64) -> Vec<f32> {
    // Each swell fits the loop a whole number of times.
    let surge = |time: f64| {
        let turn = TAU * time / SEA_LOOP - lag;
        0.5 + 0.3 * (3.0 * turn).sin() + 0.2 * (5.0 * turn + 1.0).sin()
    };
    let mut wave = Wave::silence(name, SEA_LOOP + 1.0);
    wave.hiss(0.6, |time| (110.0, 0.7 + 0.3 * surge(time)));
    wave.hiss(0.5, |time| {
        let crest = surge(time).powi(2);
        (320.0 + 520.0 * crest, 0.2 + 0.55 * crest)
    });
    for _ in 0..50 {
        let (at, gain) = (wave.between(0.0, SEA_LOOP), wave.between(0.1, 0.6));
        let pitch = wave.pitch_between(450.0, 2200.0);
        wave.bubble(at, pitch, gain);
    }
    for _ in 0..160 {
        let (at, gain) = (wave.between(0.0, SEA_LOOP), wave.between(0.1, 0.6));
        let pitch = wave.pitch_between(2500.0, 7000.0);
        wave.ring(Ring { at, pitch, fall: 0.0004, glide: 0.0, gain });
    }
    wave.looped(SEA_LOOP).peaking_at(0.16)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The loudest pitch, to the nearest 50 Hz, in the 10 ms around a second.
    fn loudest_pitch(frames: &[Frame], second: f64) -> f64 {
        let window = &frames[(second * RATE) as usize - 240..][..480];
        let power = |pitch: f64| {
            let (mut real, mut imaginary) = (0.0_f64, 0.0_f64);
            for (number, frame) in window.iter().enumerate() {
                let (sine, cosine) = (TAU * pitch * number as f64 / RATE).sin_cos();
                real += cosine * f64::from(frame.left);
                imaginary += sine * f64::from(frame.left);
            }
            real * real + imaginary * imaginary
        };
        let pitches = (1..480).map(|step| 50.0 * f64::from(step));
        pitches.max_by(|one, other| power(*one).total_cmp(&power(*other))).unwrap()
    }

    /// Every timbre that has a beginning and an end, made with these numbers.
    fn passing_timbres(pitch: f32, lasts: f32) -> [Timbre; 8] {
        [
            Timbre::Whistle { contour: vec![pitch, 2.0 * pitch], lasts },
            Timbre::Click { pitch },
            Timbre::Squawk { pitch, lasts },
            Timbre::Chime { pitch },
            Timbre::Breath,
            Timbre::Splash,
            Timbre::Clap,
            Timbre::Bubbles,
        ]
    }

    #[test]
    fn a_whistle_peaks_on_its_contour() {
        let contour = vec![5000.0, 9000.0, 7000.0, 12_000.0, 6000.0];
        let whistle = frames(&Timbre::Whistle { contour, lasts: 1.0 });
        assert_eq!(whistle.len(), 48_000);
        for (second, pitch) in [(0.25, 9000.0), (0.5, 7000.0), (0.75, 12_000.0)] {
            let heard = loudest_pitch(&whistle, second);
            assert!((heard - pitch).abs() <= 150.0, "{heard} Hz at {second} s");
        }
    }

    #[test]
    fn every_sound_is_heard_and_begins_and_ends_in_silence() {
        for timbre in passing_timbres(800.0, 0.5) {
            let made = frames(&timbre);
            assert!(made.iter().any(|frame| frame.left.abs() > 0.1), "{timbre:?}");
            assert_eq!([made[0], made[made.len() - 1]], [Frame::ZERO; 2], "{timbre:?}");
        }
    }

    #[test]
    fn absurd_numbers_still_give_samples_in_range() {
        let no_contour = Timbre::Whistle { contour: Vec::new(), lasts: 1.0 };
        let numbers = [(0.0, 0.0), (-5.0, f32::INFINITY), (1e30, -1.0), (f32::NAN, f32::NAN)];
        let absurd = numbers.into_iter().flat_map(|(pitch, lasts)| passing_timbres(pitch, lasts));
        for timbre in absurd.chain([no_contour]) {
            assert!(frames(&timbre).iter().all(|frame| frame.left.abs() < 1.0), "{timbre:?}");
        }
    }

    #[test]
    fn the_sea_loops_without_a_seam() {
        let sea = sea("test", 0.0);
        let second = RATE as usize;
        let join = [&sea[sea.len() - second..], &sea[..second]].concat();
        // A break shows as a kink, which is far sharper than any in so low a sound.
        let kinks: Vec<f32> =
            join.windows(3).map(|three| three[0] - 2.0 * three[1] + three[2]).collect();
        let rms = |samples: &[f32]| {
            let power: f32 = samples.iter().map(|sample| sample * sample).sum();
            (power / samples.len() as f32).sqrt()
        };
        assert!(rms(&kinks[second - 2..second]) < 4.0 * rms(&kinks));
        let change = rms(&join[second..][..second / 4]) / rms(&join[second * 3 / 4..second]);
        assert!((0.6..1.6).contains(&change), "the loudness changes {change} times");
    }
}
