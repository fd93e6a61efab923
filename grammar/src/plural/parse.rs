//! Reads a rule from its header.

use winnow::ascii::{dec_uint, space0};
use winnow::combinator::{alt, delimited, opt, preceded};
use winnow::{Parser, Result};

use super::{Apply, PluralRule, Term};

/// The longest rule that is read, which also bounds its depth. Arabic's has 110 bytes.
const LONGEST: usize = 400;

/// The operators, loosest first.
const LEVELS: [&[(&str, Apply)]; 6] = [
    &[("||", |a, b| (a != 0 || b != 0).into())],
    &[("&&", |a, b| (a != 0 && b != 0).into())],
    &[("==", |a, b| (a == b).into()), ("!=", |a, b| (a != b).into())],
    &[
        ("<=", |a, b| (a <= b).into()),
        (">=", |a, b| (a >= b).into()),
        ("<", |a, b| (a < b).into()),
        (">", |a, b| (a > b).into()),
    ],
    &[("+", u64::wrapping_add), ("-", u64::wrapping_sub)],
    &[
        ("*", u64::wrapping_mul),
        ("/", |a, b| a.checked_div(b).unwrap_or(0)),
        ("%", |a, b| a.checked_rem(b).unwrap_or(0)),
    ],
];

impl PluralRule {
    /// The header for a language, as far as its family is known here.
    pub fn header(locale: &str) -> &'static str {
        match locale.split('_').next().unwrap_or(locale) {
            "ja" | "ko" | "zh" | "th" | "vi" | "id" => "nplurals=1; plural=0;",
            _ if locale == "pt_BR" => "nplurals=2; plural=(n > 1);",
            "fr" | "hi" | "fa" | "bn" => "nplurals=2; plural=(n > 1);",
            "cs" | "sk" => "nplurals=3; plural=(n==1 ? 0 : n>=2 && n<=4 ? 1 : 2);",
            "pl" => {
                "nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);"
            }
            "ru" | "uk" | "be" | "sr" | "hr" | "bs" => {
                "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);"
            }
            "ar" => {
                "nplurals=6; plural=(n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5);"
            }
            _ => "nplurals=2; plural=(n != 1);",
        }
    }

    /// Reads a header such as `nplurals=2; plural=(n != 1);`.
    pub fn read(header: &str) -> Option<Self> {
        let field = |name| {
            header.split(';').find_map(|it| it.trim().strip_prefix(name)?.trim().strip_prefix('='))
        };
        let forms =
            field("nplurals")?.trim().parse().ok().filter(|forms| (1..=16).contains(forms))?;
        let choice = choice.parse(field("plural").filter(|it| it.len() <= LONGEST)?).ok()?;
        Some(Self { forms, choice })
    }
}

fn choice(text: &mut &str) -> Result<Term> {
    let test = level(text, 0)?;
    Ok(match opt((preceded('?', choice), preceded(':', choice))).parse_next(text)? {
        Some((then, otherwise)) => Term::If(Box::new([test, then, otherwise])),
        None => test,
    })
}

fn level(text: &mut &str, depth: usize) -> Result<Term> {
    let Some(operators) = LEVELS.get(depth) else {
        let is_zero = |term| Term::Apply(|a, b| (a == b).into(), Box::new([term, Term::Number(0)]));
        let not = preceded('!', |text: &mut &str| level(text, depth)).map(is_zero);
        let plain = alt((
            'n'.map(|_| Term::Count),
            dec_uint.map(Term::Number),
            delimited('(', choice, ')'),
            not,
        ));
        return delimited(space0, plain, space0).parse_next(text);
    };
    let mut left = level(text, depth + 1)?;
    while let Some(&(sign, apply)) = operators.iter().find(|it| text.starts_with(it.0)) {
        *text = &text[sign.len()..];
        left = Term::Apply(apply, Box::new([left, level(text, depth + 1)?]));
    }
    Ok(left)
}
