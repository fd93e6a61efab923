//! The sound that `--wav` records, and the files that a play takes sounds from.

use std::fs;

use crate::harness::{Folder, ann, assert_says, succeeded};

#[test]
fn a_recording_is_as_long_as_the_story_and_is_not_silent() {
    let folder = Folder::empty();
    succeeded(&folder.pathema("run --stage none --fast --for 2s --press please@0s --wav sea.wav"));
    let wav = fs::read(folder.path("sea.wav")).unwrap();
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
