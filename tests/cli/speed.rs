//! Speed changes only how fast the story is told.

use crate::harness::{Folder, assert_says, stdout};

#[test]
fn the_story_and_every_pose_are_the_same_at_any_speed() {
    for play in [
        "casino --for 40s",
        "dolphins --for 60s --press please@5s",
        "street --for 1h --watch house_1..3@0s",
    ] {
        let told = |speed: &str| {
            let folder = Folder::empty();
            let line = format!("run {play} --stage none --trace - --poses poses {speed}");
            let story = folder.output_of(&line);
            // The camera keeps to the viewer's time, so who is in the picture may differ.
            let poses = folder.read("poses");
            (story, String::from_iter(poses.lines().map(|row| row.rsplit_once(',').unwrap().0)))
        };
        let usual = told("--fast");
        assert!(usual.0.lines().count() > 10, "{play}");
        assert!(told("--speed 600") == usual && told("--speed 3600") == usual, "{play}");
    }
}

#[test]
fn a_speed_that_cannot_be_kept_is_told_of() {
    let output = Folder::empty().pathema("run casino --stage none --for 20min --speed 3600");
    assert_says(&output, 0, &["cannot keep a speed of 3600"]);
    assert_eq!(stdout(&output), "");
}
