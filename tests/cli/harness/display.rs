//! An X server of a test's own. It needs `Xvfb` and `xdotool`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use super::{Folder, Process, eventually, stdout, wait_until, words};

/// An X server with no window manager.
pub struct Display {
    pub server: Process,
    name: String,
}

impl Display {
    pub fn new(size: &str) -> Self {
        let options = format!("-displayfd 1 -screen 0 {size}x24 -nolisten tcp -noreset");
        let mut server = Process::start(
            Command::new("Xvfb").args(words(&options)).stdout(Stdio::piped()).stderr(Stdio::null()),
        );
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        Self { server, name: format!(":{}", number.trim()) }
    }

    /// Has a command open its window on it.
    pub fn attach<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("DISPLAY", &self.name).env_remove("WAYLAND_DISPLAY")
    }

    /// Starts a command on it, which writes to `log` and finds its sound card in `alsa.conf`.
    pub fn start(&self, folder: &Folder, line: &str) -> Process {
        let mut command = folder.command(line);
        command.env("ALSA_CONFIG_PATH", folder.path("alsa.conf"));
        folder.start(self.attach(&mut command))
    }

    /// Works its mouse and its keys.
    pub fn xdotool(&self, line: &str) -> String {
        let mut command = Command::new("xdotool");
        stdout(&command.args(words(line)).env("DISPLAY", &self.name).output().expect("xdotool"))
    }

    /// Waits for a window, and gives its number.
    pub fn window(&self, title: &str) -> String {
        let search = format!("search --onlyvisible --name {title}");
        eventually("the window opens", || self.xdotool(&search).lines().next().map(str::to_owned))
    }

    /// Waits for a window to be given the keyboard, and gives its number.
    pub fn focused(&self, title: &str) -> String {
        let window = self.window(title);
        wait_until("the window has the keyboard", || {
            self.xdotool("getwindowfocus -f").trim() == window
        });
        window
    }
}
