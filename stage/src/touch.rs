//! What a screen tells the host of its keys and of the fingers on it.

use pathema_protocol::{Input, Name};

/// Something that a visitor has done.
#[derive(Clone, Debug, PartialEq)]
pub enum Touch {
    /// A key has gone down or come up. The system's repeats are left out, and every key comes up
    /// when the window loses the keyboard.
    Key {
        /// One of [`Touch::KEYS`].
        name: &'static str,
        /// Whether it has gone down.
        is_down: bool,
    },
    /// A finger, or the mouse's left button, has gone down or come up.
    Finger {
        /// Tells it from the others that are down.
        id: u64,
        /// Where it went down, in shares of the picture from its left and from its top.
        place: [f32; 2],
        /// The sensor whose button it went down on.
        button: Option<Name>,
        /// Whether it has gone down.
        is_down: bool,
    },
    /// Moved the camera, or picked someone, a speed, a choice or a language. It is for [`crate::Stage::input`].
    Ask(Input),
    /// Asked the desktop to close the window.
    Close,
}

impl Touch {
    /// The keys' names. They are of places on a US keyboard, whatever the layout, and a key of the
    /// keypad has the name of its twin.
    #[rustfmt::skip]
    pub const KEYS: &[&str] = &[
        "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M",
        "N", "O", "P", "Q", "R", "S", "T", "U", "V", "W", "X", "Y", "Z",
        "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
        "SPACE", "ENTER", "TAB", "BACKSPACE", "ESCAPE", "UP", "DOWN", "LEFT", "RIGHT",
        "CTRL", "ALT", "SHIFT", "RIGHT_CTRL", "RIGHT_ALT", "RIGHT_SHIFT",
        "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12",
        "HOME", "END", "PAGE_UP", "PAGE_DOWN", "INSERT", "DELETE",
        "PLUS", "MINUS", "EQUALS", "COMMA", "PERIOD", "SLASH", "BACKSLASH",
        "SEMICOLON", "APOSTROPHE", "GRAVE", "LEFT_BRACKET", "RIGHT_BRACKET",
    ];
}
