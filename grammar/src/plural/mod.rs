//! gettext's `Plural-Forms`: an expression in C that says which form goes with a number.

#[cfg(feature = "translations")]
mod parse;

type Apply = fn(u64, u64) -> u64;

/// Which of a language's forms goes with each number.
#[derive(Debug)]
pub struct PluralRule {
    /// How many forms there are.
    pub forms: usize,
    choice: Term,
}

#[derive(Debug)]
enum Term {
    Count,
    Number(u64),
    Apply(Apply, Box<[Term; 2]>),
    If(Box<[Term; 3]>),
}

impl PluralRule {
    /// The form for a number. A fraction takes that of 2.
    pub fn form(&self, count: f64) -> usize {
        let whole = if count.fract() == 0.0 { count.abs() as u64 } else { 2 };
        (self.choice.of(whole) as usize).min(self.forms - 1)
    }
}

impl Term {
    fn of(&self, count: u64) -> u64 {
        match self {
            Self::Count => count,
            Self::Number(number) => *number,
            Self::Apply(apply, terms) => apply(terms[0].of(count), terms[1].of(count)),
            Self::If(terms) => terms[if terms[0].of(count) != 0 { 1 } else { 2 }].of(count),
        }
    }
}
