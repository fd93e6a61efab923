//! The stages that draw. These need a graphics adapter, which may be Mesa's software one.

mod models;

use std::path::Path;
use std::process::Command;

use pathema_catalog::Shape;

use crate::harness::{Folder, ann, assert_says};

/// A hall in which Ann, who wears the only magenta, stands in the very middle.
pub const HALL: &str = r##"
play "Hall" {}
area HALL from (0, 0, 0) to (16, 3, 16) { look tiles(walls: 2.6) }
character Ann in HALL at (8, 0, 8) {
  look person(shirt: "#ff00ff", legs: "#ff00ff")
  resources legs
  goal stand { plan { do stay } }
}
action stay uses legs takes 1h { perform hold }
"##;

/// The pixels of a picture, or of all a film's.
fn decoded(file: &Path) -> Vec<[u8; 3]> {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.arg("-i").arg(file).args(["-f", "rawvideo", "-pix_fmt", "rgb24", "-"]);
    ffmpeg.output().expect("ffmpeg").stdout.as_chunks().0.to_vec()
}

/// The pixels of the last picture of a run, which is 320x240.
fn picture(folder: &Folder, options: &str) -> Vec<[u8; 3]> {
    let line = format!("run {options} --stage offscreen --fast --size 320x240 --screenshot it.png");
    folder.output_of(&line);
    let pixels = decoded(&folder.path("it.png"));
    assert_eq!(pixels.len(), 320 * 240);
    pixels
}

fn count(pixels: &[[u8; 3]], is_wanted: fn([u8; 3]) -> bool) -> usize {
    pixels.iter().filter(|&&pixel| is_wanted(pixel)).count()
}

fn is_magenta([red, green, blue]: [u8; 3]) -> bool {
    red > 110 && green < 50 && blue > 100
}

#[test]
fn watching_someone_brings_the_camera_close_and_shows_their_panel() {
    let folder = Folder::with_play(HALL);
    let far = picture(&folder, "main.play --for 3s");
    let near = picture(&folder, "main.play --for 3s --watch Ann@1s");
    let sizes = [&far, &near].map(|pixels| count(pixels, is_magenta));
    assert!(sizes[0] > 10 && sizes[1] > 6 * sizes[0], "{sizes:?}");
    // Seen close, the white floor fills the picture but for the panel.
    let dark = count(&near, |pixel| pixel.iter().all(|&channel| channel < 75));
    assert!((8000..20_000).contains(&dark), "{dark}");
}

#[test]
fn a_film_has_a_new_picture_in_every_frame_though_a_tick_is_longer() {
    let folder = Folder::with_play(HALL);
    let line = "run main.play --stage offscreen --fast --for 1s --size 160x120 --watch Ann@0.1s --video it.gif";
    folder.output_of(line);
    // The camera is closing in all the while.
    let pixels = decoded(&folder.path("it.gif"));
    let frames = Vec::from_iter(pixels.chunks(160 * 120).take(15));
    assert!(frames.len() == 15 && frames.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn every_piece_and_floor_can_be_seen_at_every_quality() {
    let floors =
        ["carpet", "tiles", "boards", "paving", "grass", "gravel", "road", "crossing", "pond"];
    let mut play = String::from("area ALL from (0, 0, 0) to (36, 3, 34)\n");
    play += "character Ann in ALL { look person }\n";
    for (number, floor) in floors.iter().enumerate() {
        let (from, to) = (4 * number, 4 * number + 4);
        play +=
            &format!("area F{number} from ({from}, 0, 16) to ({to}, 3, 20) {{ look {floor} }}\n");
    }
    for (number, piece) in Shape::ALL.iter().filter(|it| it.piece().is_some()).enumerate().skip(1) {
        let (x, z, shape) = (3 + number % 6 * 6, 3 + number / 6 * 6, piece.name());
        play += &format!(
            "prop p{number} in ALL at ({x}, 0, {z}) {{ look {shape}(colour: \"#ff00ff\") }}\n"
        );
    }
    let folder = Folder::with_play(&play);
    for quality in ["low", "high"] {
        let pixels = picture(&folder, &format!("main.play --for 1s --quality {quality}"));
        assert!(count(&pixels, is_magenta) > 500, "{quality}: no furniture");
        let water = count(&pixels, |[red, green, blue]| red < 110 && green > 120 && blue > 150);
        assert!(water > 50, "{quality}: the pond is under the larger floor");
    }
}

#[test]
fn a_town_is_dark_at_night_but_for_its_rooms_even_far_from_the_origin() {
    let folder = Folder::empty();
    let [day, night] = ["5h", "17h"].map(|start| {
        let options = format!("street --start {start} --for 2s --watch house_999500@{start}");
        let pixels = picture(&folder, &options);
        let is_lit: fn([u8; 3]) -> bool = |[red, green, _]| red.max(green) > 110;
        // The house is in the middle.
        let middle = pixels.chunks(320).skip(105).take(30).map(|row| count(&row[140..180], is_lit));
        (count(&pixels, is_lit), middle.sum::<usize>())
    });
    assert!(night.0 * 2 < day.0 && night.1 > 300, "{day:?} by day, {night:?} by night");
}

#[test]
fn an_offscreen_run_saves_a_png_of_the_size_asked_for() {
    let folder = Folder::empty();
    folder.output_of("run --stage offscreen --fast --for 1s --size 200x120 --screenshot sea.png");
    let png = folder.bytes("sea.png");
    let number = |at: usize| u32::from_be_bytes(png[at..at + 4].try_into().unwrap());
    assert!(png.starts_with(b"\x89PNG\r\n\x1a\n"));
    assert_eq!((number(16), number(20)), (200, 120));
    assert!(png.len() > 5000, "{} bytes is the size of a blank picture", png.len());
}

#[test]
fn a_missing_or_broken_model_is_named() {
    let folder = Folder::with_play(&ann("look model(\"ann.glb\")", ""));
    let line = "run main.play --stage offscreen --fast --for 1s --size 64x64 --screenshot ann.png";
    assert_says(&folder.pathema(line), 2, &["cannot read `ann.glb`", "main.play:3:"]);
    folder.write("ann.glb", "not a model at all");
    assert_says(&folder.pathema(line), 1, &["cannot use the model", "ann.glb"]);
}

#[test]
fn a_video_says_which_colours_it_means() {
    let folder = Folder::with_play(HALL);
    folder.output_of("run . --stage offscreen --fast --for 0.2s --size 64x48 --video it.mp4");
    let probe = Command::new("ffprobe").arg("-show_streams").arg(folder.path("it.mp4")).output();
    let said = String::from_utf8(probe.expect("ffprobe").stdout).unwrap();
    for tag in ["color_space=bt709", "color_primaries=bt709", "color_range=tv"] {
        assert!(said.contains(tag), "{said}");
    }
}

#[test]
fn the_shape_of_the_picture_does_not_change_the_story() {
    let story = |size: &str| {
        let options = "--fast --for 20s --press please@1s --trace - --poses /dev/null";
        Folder::empty().output_of(&format!("run --stage none --size {size} {options}"))
    };
    assert!(story("1024x768") == story("300x900"));
}
