//! What the messages have in common. Each hides one of the protocol's, which is free to grow.

use pathema_protocol as protocol;
use pathema_protocol::{Fault as Error, Misread, Wire};

use super::{Frame, Report, Scene, Script};

/// A [`Report`], a [`Script`], a [`Frame`] or a [`Scene`]. Nothing else can be one.
#[expect(private_bounds, reason = "it seals the trait, and hides the protocol's own types")]
pub trait Message: Carried {}

/// The way between a message and the one that it hides.
pub(super) trait Carried {
    type Inner: protocol::Message;

    fn around(inner: Self::Inner) -> Self;

    fn into_inner(self) -> Self::Inner;
}

/// Reads what should be a message of a type. What is unknown is an error, since the user wrote it.
pub(super) fn read(json: &str, kind: &str) -> Result<Wire, Error> {
    use Misread::{Malformed, Stray, Unknown, Version};
    Wire::read(json).map_err(|(Stray(what) | Unknown(what) | Malformed(what) | Version(what))| {
        Error::new(format!("cannot read a `{kind}` from {what}"))
    })
}

/// The error for a message of another type than was wanted.
pub(super) fn mistaken(kind: &str, found: &Wire) -> Error {
    Error::new(format!("cannot read a `{kind}` from a `{}`", found.kind()))
}

macro_rules! messages {
    ($($message:ident $kind:literal),*) => {$(
        impl $message {
            /// All of it, as JSON on one line.
            pub fn json(&self) -> String {
                Wire::$message(self.0.clone()).text()
            }

            #[doc = concat!("Reads a JSON object whose `type` is `", $kind, "`.")]
            pub fn from_json(json: &str) -> Result<Self, Error> {
                read(json, $kind)?.try_into().map(Self).map_err(|other| mistaken($kind, &other))
            }
        }

        impl Message for $message {}

        impl Carried for $message {
            type Inner = protocol::$message;

            fn around(inner: Self::Inner) -> Self {
                Self(inner)
            }

            fn into_inner(self) -> Self::Inner {
                self.0
            }
        }
    )*};
}

messages!(Report "report", Script "script", Frame "frame", Scene "scene");
