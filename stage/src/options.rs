//! What can be chosen of a screen.

/// How a screen is to be opened.
#[derive(Clone, Debug)]
pub struct Options {
    /// Its width and height, in pixels.
    pub size: (u32, u32),
    /// Whether it is a window. If not, it needs no display.
    pub window: bool,
    /// Whether the window covers a monitor, whatever the size, and shows no cursor.
    pub full_screen: bool,
    /// How finely to draw. Without one, it is low on a CPU and high on a GPU.
    pub quality: Option<Quality>,
    /// Whether to show the captions.
    pub captions: bool,
    /// Whether to show the sensors' buttons and their pulses.
    pub buttons: bool,
}

/// How finely a picture is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    /// Fast enough for a software renderer.
    Low,
    /// With antialiasing, cast shadows and bloom.
    Medium,
    /// The same, with sharper shadows and caustics, and thicker seagrass.
    High,
}

#[cfg(feature = "graphics")]
impl Quality {
    /// Whichever of three values is for this quality.
    pub(super) fn pick<Value>(self, low: Value, medium: Value, high: Value) -> Value {
        match self {
            Self::Low => low,
            Self::Medium => medium,
            Self::High => high,
        }
    }

    /// Whether there are antialiasing, cast shadows and bloom.
    pub(super) fn is_fine(self) -> bool {
        self != Self::Low
    }
}
