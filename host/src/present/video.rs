//! Pipes pictures to ffmpeg, so that a recording of any length takes no memory.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use pathema_protocol::{Fault, Time};
use tempfile::TempDir;

use crate::output::{Output, is_standard, scratch};

/// Milliseconds between frames.
pub(super) const FRAME: Time = 40;

/// Untagged, a picture of this size is taken for BT.709, though ffmpeg would write BT.601.
const BT_709: [&str; 8] = [
    "-vf",
    "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
     setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv",
    "-colorspace",
    "bt709",
    "-color_primaries",
    "bt709",
    "-color_trc",
    "bt709",
];

/// A recording that is being made.
pub(super) struct Video {
    ffmpeg: Child,
    output: Output,
    /// Holds the pictures until the sound is ready to join them. The user's path never reaches ffmpeg.
    folder: TempDir,
    format: String,
    size: (u32, u32),
    /// The story time of the next frame.
    next: Time,
}

impl Video {
    pub fn open(path: &Path, size: (u32, u32), start: Time) -> Result<Self, Fault> {
        let format = if is_standard(path) {
            "mkv".into()
        } else {
            path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
        };
        // H.264 wants even sides, and a GIF a palette of its own.
        let coding: &[&str] = match format.as_str() {
            "gif" => {
                &["-vf", "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1"]
            }
            "mp4" | "mkv" | "mov" | "webm" => &BT_709,
            // AVI has no tags of its own, so it gets a codec that does.
            "avi" => &[&BT_709[..], &["-c:v", "libx264"]].concat(),
            _ => {
                return Err(Fault::new(format!(
                    "cannot record `{}`: name it .mp4, .mkv, .mov, .webm, .avi or .gif",
                    path.display()
                )));
            }
        };
        let (output, folder) = (Output::replace(path)?, scratch()?);
        let (rate, frame) = ((1000 / FRAME).to_string(), format!("{}x{}", size.0, size.1));
        let mut command = ffmpeg();
        command
            .args(["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", &frame, "-r", &rate, "-i", "-"])
            .args(coding);
        let ffmpeg = command
            .arg(folder.path().join("silent").with_extension(&format))
            .stdin(Stdio::piped())
            .spawn()
            .map_err(missing)?;
        Ok(Self { ffmpeg, output, folder, format, size, next: start })
    }

    /// The times of the frames that fall before a time, and have yet to be added.
    pub fn due_before(&self, time: Time) -> impl Iterator<Item = Time> + use<> {
        (self.next..time).step_by(FRAME as usize)
    }

    pub fn wants(&self, time: Time) -> bool {
        time >= self.next
    }

    /// Adds a picture for every frame up to a time, so that a slow screen still keeps to the sound.
    pub fn add(
        &mut self,
        pixels: &[u8],
        (width, height): (u32, u32),
        time: Time,
    ) -> Result<(), Fault> {
        let mut fitted = Vec::new();
        if (width, height) != self.size {
            // The window has been resized. The video keeps its size.
            let nearest = |x: u32, y: u32| {
                3 * (y * height / self.size.1 * width + x * width / self.size.0) as usize
            };
            let starts =
                (0..self.size.1).flat_map(|y| (0..self.size.0).map(move |x| nearest(x, y)));
            starts.for_each(|start| {
                fitted.extend_from_slice(pixels.get(start..start + 3).unwrap_or(&[0; 3]))
            });
        }
        while let (true, Some(pipe)) = (time >= self.next, &mut self.ffmpeg.stdin) {
            pipe.write_all(if fitted.is_empty() { pixels } else { &fitted })
                .map_err(|why| Fault::new(format!("ffmpeg has stopped: {why}")))?;
            self.next += FRAME;
        }
        Ok(())
    }

    pub fn finish(mut self, sound: Option<&Path>) -> Result<(), Fault> {
        let file =
            |name: &str| -> PathBuf { self.folder.path().join(name).with_extension(&self.format) };
        let (silent, whole) = (file("silent"), file("whole"));
        succeeded(self.ffmpeg.wait())?;
        let Some(sound) = sound.filter(|_| self.format != "gif") else {
            return self.output.copy(&silent);
        };
        succeeded(
            ffmpeg()
                .arg("-i")
                .arg(&silent)
                .arg("-i")
                .arg(sound)
                .args(["-c:v", "copy"])
                .arg(&whole)
                .stdin(Stdio::null())
                .status(),
        )?;
        self.output.copy(&whole)
    }
}

fn ffmpeg() -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-loglevel", "error", "-y"]).stdout(Stdio::null());
    // It must live to finish the file.
    crate::process::shield_from_interrupt(&mut command);
    command
}

fn missing(why: std::io::Error) -> Fault {
    Fault::new(format!(
        "--video needs ffmpeg, which could not be started ({why}); on Debian or Ubuntu, `sudo apt-get install ffmpeg`"
    ))
}

fn succeeded(status: std::io::Result<std::process::ExitStatus>) -> Result<(), Fault> {
    let status = status.map_err(missing)?;
    if status.success() {
        Ok(())
    } else {
        Err(Fault::new(format!("ffmpeg could not make the video: {status}")))
    }
}
