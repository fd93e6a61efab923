//! What makes a town's houses and families.

use std::ops::Deref;

use pathema_grammar::play::census::Census;

/// Makes houses and families from a census.
pub struct Generator<'a>(pub &'a Census);

impl Deref for Generator<'_> {
    type Target = Census;

    fn deref(&self) -> &Census {
        self.0
    }
}
