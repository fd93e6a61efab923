//! The sound that `--wav` records, and the files that a play takes sounds from.

use crate::harness::{Folder, ann, assert_says, succeeded};

#[test]
fn a_recording_is_as_long_as_the_story_and_is_not_silent() {
    let folder = Folder::empty();
    folder.output_of("run --stage none --fast --for 2s --press please@0s --wav sea.wav");
    let wav = folder.bytes("sea.wav");
    let number = |at: usize| u32::from_le_bytes(wav[at..at + 4].try_into().unwrap()) as usize;
    let (bytes_a_second, samples) = (number(28), &wav[44..]);
    assert!(wav.starts_with(b"RIFF") && wav[8..].starts_with(b"WAVE"));
    assert_eq!(number(40), samples.len(), "the header gives the length");
    assert_eq!(samples.len(), 2 * bytes_a_second);
    assert!(samples.iter().any(|&byte| byte != 0));
}

#[test]
fn a_missing_or_broken_sound_file_is_named() {
    let folder = Folder::with_play(&ann("sound cry = file(\"cry.wav\")", ""));
    let line = "run main.play --stage none --fast --for 1s --wav heard.wav";
    assert_says(&folder.pathema(line), 2, &["cannot read `cry.wav`", "main.play:3:"]);
    folder.write("cry.wav", "not a sound at all");
    assert_says(&folder.pathema(line), 1, &["cannot read the sound file", "cry.wav"]);
}

/// The loudness and the pitch of the second second of a run whose ambience ffmpeg has made.
fn heard(file: &str, tone: &str, options: &str) -> (f64, usize) {
    let folder = Folder::with_play(&format!("area ROOM\nsound ambience = file(\"{file}\")"));
    succeeded(&folder.shell(&format!("ffmpeg -v error -f lavfi -i sine={tone} {options}")));
    folder.output_of("run . --stage none --fast --for 2s --wav heard.wav");
    let wav = folder.bytes("heard.wav");
    let frames = wav[44..].as_chunks::<4>().0;
    let left = Vec::from_iter(
        frames[frames.len() / 2..].iter().map(|it| f64::from(i16::from_le_bytes([it[0], it[1]]))),
    );
    let rises = left.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
    (left.iter().fold(0.0, |most, it| it.abs().max(most)), rises)
}

#[test]
fn files_that_other_players_take_are_heard_at_their_pitch() {
    for (file, seconds, options) in [
        ("it.wav", 3, "-f wav - > it.wav"),
        ("it.wav", 3, "-rf64 always it.wav"),
        ("it.wav", 3, "-c:a adpcm_ms it.wav"),
        ("it.wav", 3, "-c:a adpcm_ima_wav it.wav"),
        ("it.flac", 3, "-ac 6 it.flac"),
        ("it.aiff", 3, "it.aiff"),
        ("it.m4a", 3, "it.m4a"),
        ("it.mp3", 3, "-ar 22050 it.mp3"),
        ("it.flac", 60, "-ar 96000 it.flac"),
    ] {
        let (peak, pitch) = heard(file, &format!("440:d={seconds}"), options);
        assert!(peak > 1000.0 && pitch.abs_diff(440) <= 2, "{options}: {peak} at {pitch} Hz");
    }
}

#[test]
fn ultrasound_is_not_folded_down_to_where_it_can_be_heard() {
    for tone in ["45000:r=96000:d=3", "50000:r=192000:d=3", "45000:r=96000:d=30"] {
        assert!(heard("it.wav", tone, "it.wav").0 < 10.0, "{tone}");
    }
}
