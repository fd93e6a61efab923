//! What is built into Pathema's body and stage: the shapes, the joints and the motor skills.
//!
//! Each is one table, which the checker, the editor, the body and the stage all read. The protocol
//! carries only their names.
//!
//! This crate is a part of `pathema`, which is the crate to depend on. Its own items may change in
//! any release.

#![cfg_attr(not(feature = "wire"), allow(dead_code, reason = "the schema reads some tables"))]

/// Declares an enum from rows of a variant, its name in a play, its description and its data.
macro_rules! table {
    ($(#[$doc:meta])* $table:ident: $row:ty {
        $($variant:ident, $name:literal, $help:literal, $data:expr;)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
        pub enum $table {
            $(#[doc = $help] #[serde(rename = $name)] $variant,)*
        }

        impl $table {
            /// Every one, in the table's order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            /// Their names in a play.
            pub const NAMES: &[&str] = &[$($name),*];

            /// The one that has a name.
            #[inline]
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// Its name in a play.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            /// What it is, in a sentence.
            pub fn help(self) -> &'static str {
                [$($help),*][self as usize]
            }

            /// The rest of its row.
            #[inline]
            pub fn row(self) -> &'static $row {
                const ROWS: &[$row] = &[$($data),*];
                &ROWS[self as usize]
            }
        }
    };
}

mod details;
pub mod joints;
pub mod landscape;
pub mod rig;
#[cfg(feature = "wire")]
mod schema;
mod seats;
mod shapes;
pub mod skills;
mod solid;

pub use details::{Costume, Details, colour};
#[cfg(feature = "wire")]
pub use schema::schema;
pub use seats::{Seat, half_size, seat};
pub use shapes::{Piece, Seating, Shape};
pub use solid::{Solid, perch, solids, standing_solids};
