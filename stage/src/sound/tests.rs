//! The mixer, judged by what it records.

use std::fs;
use std::path::Path;

use glam::Vec3;
use pathema_protocol::{Programme, Sound, Timbre, Time};

use super::Mixer;
use crate::view::{Heard, Lens, Noise};

/// A camera at the origin, with +x on its right.
const AHEAD: Lens = Lens { eye: Vec3::ZERO, target: Vec3::NEG_Z };

/// A programme with one sound.
fn programme_with(name: &str, timbre: Timbre) -> Programme {
    let mut programme = Programme::default();
    programme.sounds.insert(name.into(), Sound { timbre, volume: 1.0 });
    programme
}

/// A noise at full strength.
fn noise(timbre: Timbre, at: Vec3) -> Noise {
    Noise { sound: Sound { timbre, volume: 1.0 }, at, strength: 1.0 }
}

/// A short whistle at a place.
fn whistle(at: Vec3) -> Noise {
    noise(Timbre::Whistle { contour: vec![2000.0], lasts: 0.2 }, at)
}

/// The samples recorded of some ticks, left and right by turns.
fn record(programme: &Programme, ticks: &[Heard], end: Time) -> Vec<i16> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("show.wav");
    let mut mixer = Mixer::new(programme, Some(&path)).unwrap();
    for heard in ticks {
        mixer.hear(heard).unwrap();
    }
    mixer.finish(end).unwrap();
    let mut reader = hound::WavReader::open(&path).unwrap();
    assert_eq!((reader.spec().channels, reader.spec().sample_rate), (2, 48_000));
    reader.samples::<i16>().map(Result::unwrap).collect()
}

/// The amplitudes that reach the left and right ears from one noise.
fn loudness(lens: Lens, noise: Noise) -> [f64; 2] {
    let tick = Heard { time: 100, lens, sounds: vec![noise] };
    let samples = record(&Programme::default(), &[tick], 400);
    [0, 1].map(|ear| {
        let heard = samples.iter().skip(ear).step_by(2);
        heard.map(|sample| f64::from(*sample).powi(2)).sum::<f64>().sqrt()
    })
}

/// Why a programme with this sound file cannot open.
fn refusal_of(file: &Path) -> String {
    let programme = programme_with("song", Timbre::File { path: file.to_owned() });
    Mixer::new(&programme, None).err().unwrap().to_string()
}

#[test]
fn a_noise_on_the_left_is_louder_on_the_left() {
    let [left, right] = loudness(AHEAD, whistle(Vec3::new(-5.0, 0.0, 0.0)));
    assert!(left > 2.0 * right, "{left} against {right}");
}

#[test]
fn the_ears_move_and_turn_with_the_camera() {
    let facing_x = Lens { eye: Vec3::new(200.0, 0.0, 0.0), target: Vec3::new(201.0, 0.0, 0.0) };
    let [left, right] = loudness(facing_x, whistle(Vec3::new(200.0, 0.0, 5.0)));
    assert!(right > 2.0 * left, "{left} against {right}");
}

#[test]
fn nearer_is_louder() {
    let [near, middling, far] =
        [4.0, 15.0, 40.0].map(|metres| loudness(AHEAD, whistle(Vec3::NEG_Z * metres))[0]);
    assert!(near > 1.5 * middling && middling > 1.5 * far && far > 0.0);
}

#[test]
fn stronger_is_louder_and_the_faintest_is_still_heard() {
    let [faint, full] =
        [0.0, 1.0].map(|strength| loudness(AHEAD, Noise { strength, ..whistle(Vec3::NEG_Z) })[0]);
    assert!(full > 3.0 * faint && faint > 0.0);
}

#[test]
fn the_file_holds_exactly_the_story_time_with_each_noise_in_its_place() {
    let start = 120 * 24 * 3_600_000;
    let tick = |after: Time, sounds| Heard { time: start + after, lens: AHEAD, sounds };
    let clap = vec![noise(Timbre::Clap, Vec3::NEG_Z)];
    let ticks = [tick(0, vec![]), tick(7, vec![]), tick(7, vec![]), tick(1503, clap)];
    let samples = record(&Programme { start, ..Programme::default() }, &ticks, start + 2001);
    assert_eq!(samples.len(), 2001 * 96);
    assert_eq!(samples.iter().position(|sample| *sample != 0).unwrap() / 96, 1503);
}

#[test]
fn the_ambience_goes_on_past_its_own_end() {
    let samples = record(&programme_with("ambience", Timbre::Clap), &[], 2000);
    assert!(samples[1500 * 96..].iter().any(|sample| sample.abs() > 3000));
}

#[test]
fn a_din_is_the_same_every_time_and_never_clips() {
    let programme = programme_with("ambience", Timbre::Bubbles);
    let sounds = vec![noise(Timbre::Splash, Vec3::X); 100];
    let tick = |number: Time| Heard { time: 20 * number, lens: AHEAD, sounds: sounds.clone() };
    let ticks: Vec<Heard> = (0..20).map(tick).collect();
    let samples = record(&programme, &ticks, 500);
    let peak = samples.iter().map(|sample| sample.unsigned_abs()).max().unwrap();
    assert!((20_000..32_000).contains(&peak), "{peak}");
    assert!(samples == record(&programme, &ticks, 500));
}

#[test]
fn voices_are_used_again() {
    let sounds = vec![noise(Timbre::Click { pitch: 4000.0 }, Vec3::NEG_Z)];
    let tick = |number: Time| Heard { time: 20 * number, lens: AHEAD, sounds: sounds.clone() };
    let samples = record(&Programme::default(), &(0..500).map(tick).collect::<Vec<_>>(), 10_000);
    assert!(samples.chunks(20 * 96).all(|tick| tick.iter().any(|sample| sample.abs() > 1000)));
}

#[test]
fn a_sound_file_is_played() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("canção.wav");
    let programme = programme_with("ambience", Timbre::Chime { pitch: 440.0 });
    Mixer::new(&programme, Some(&path)).unwrap().finish(600).unwrap();
    assert!(loudness(AHEAD, noise(Timbre::File { path }, Vec3::NEG_Z))[0] > 0.0);
}

#[test]
fn a_missing_broken_or_empty_sound_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let [missing, broken, empty] =
        ["missing.wav", "broken.ogg", "empty.wav"].map(|name| folder.path().join(name));
    fs::write(&broken, "These are words, not sounds.").unwrap();
    Mixer::new(&Programme::default(), Some(&empty)).unwrap().finish(0).unwrap();
    for file in [&missing, &broken, &empty] {
        assert!(refusal_of(file).contains(&file.display().to_string()), "{}", refusal_of(file));
    }
    assert!(refusal_of(&broken).contains("damaged"), "{}", refusal_of(&broken));
}

#[test]
fn a_recording_too_long_for_wav_is_refused_and_what_came_before_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("show.wav");
    let mut mixer = Mixer::new(&Programme::default(), Some(&path)).unwrap();
    mixer.hear(&Heard { time: 100, ..Heard::default() }).unwrap();
    let fault = mixer.hear(&Heard { time: 7 * 3_600_000, ..Heard::default() }).unwrap_err();
    assert!(fault.to_string().contains("4 GB"), "{fault}");
    drop(mixer);
    assert_eq!(hound::WavReader::open(&path).unwrap().duration(), 4800);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_fault() {
    let mixer = Mixer::new(&Programme::default(), Some(Path::new("/dev/full"))).unwrap();
    let fault = mixer.finish(1000).unwrap_err().to_string();
    assert!(fault.contains("/dev/full") && fault.contains("space"), "{fault}");
}
