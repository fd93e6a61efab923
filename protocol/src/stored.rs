//! The way in which each crate declares what it stores.

/// Declares the stored form of some types: a mirror of each, in which every field and variant has its
/// name in the file as a string. Nothing is copied to write or read one.
///
/// So to rename a field cannot change a user's file, and to add one or change its type does not compile
/// until its mirror has been seen to. A new field needs `#[serde(default)]`, and comes last, since a packed
/// snapshot knows fields by their order.
#[macro_export]
macro_rules! stored {
    () => {};
    ($(#[$outer:meta])* struct $working:ident {
        $($(#[$inner:meta])* $($name:literal =>)? $field:ident: $type:ty,)*
    } $($rest:tt)*) => {
        $crate::stored!(@mirror $working $(#[$outer])* struct Stored {
            $($(#[serde(rename = $name)])? $(#[$inner])* $field: $type,)*
        });
        $crate::stored!($($rest)*);
    };
    (enum $working:ident {
        $($name:literal => $variant:ident $(($($type:ty),*))?,)*
    } $($rest:tt)*) => {
        $crate::stored!(@mirror $working enum Stored {
            $(#[serde(rename = $name)] $variant $(($($type),*))?,)*
        });
        $crate::stored!($($rest)*);
    };
    (@mirror $working:ident $($mirror:tt)*) => {
        const _: () = {
            type Working = $working;

            #[derive(serde::Serialize, serde::Deserialize)]
            #[serde(remote = "Working")]
            $($mirror)*

            impl serde::Serialize for Working {
                fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                    Stored::serialize(self, to)
                }
            }

            impl<'de> serde::Deserialize<'de> for Working {
                fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    Stored::deserialize(from)
                }
            }
        };
    };
}
