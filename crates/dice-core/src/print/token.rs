//! The spellings of numbers, texts, names and signs.

use crate::expr::node::{Comparison, Factor, Pattern, Sign};
use crate::{Number, Rounding};

const KEYWORDS: [&str; 9] = ["and", "case", "else", "if", "let", "not", "or", "then", "when"];

/// Whether a `let` cannot give this word as a bare name.
pub fn is_reserved(word: &str) -> bool {
    let is = |other: &&str| word.eq_ignore_ascii_case(other);
    let is_die = matches!(word.as_bytes(), [b'd' | b'D', b'0'..=b'9', ..]);
    is_die || ["df", "dfv"].iter().any(is) || KEYWORDS.iter().any(is)
}

/// Whether a character could move the cursor, restyle a terminal or reorder a line.
pub fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{61c}')
        || matches!(character, '\u{200e}' | '\u{200f}')
}

/// Text with each hidden character spelt as its escape.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            hidden if is_hidden(hidden) => shown.extend(hidden.escape_default()),
            plain => shown.push(plain),
        }
    }
    shown
}

/// A decimal where there is one, and otherwise a ratio.
pub(crate) fn number(number: Number) -> String {
    number.decimal().unwrap_or_else(|| number.to_string())
}

/// A text as it is typed.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", visible(&text.replace('\\', "\\\\").replace('"', "\\\"")))
}

/// A word, or else the text in quotes.
pub(super) fn word_or_quoted(text: &str) -> String {
    if is_plain(text, "_") { text.to_owned() } else { quoted(text) }
}

pub(crate) fn local(name: &str) -> String {
    let lower = name.to_ascii_lowercase();
    let could_be_dice = lower == "d" || lower.starts_with("df");
    let starts_word = name.starts_with(|first: char| first.is_alphabetic() || first == '_');
    // A name would hide these keywords.
    let is_keyword = lower == "given" || lower == "each";
    if is_plain(name, "_") && starts_word && !is_reserved(name) && !could_be_dice && !is_keyword {
        return name.to_owned();
    }
    format!("${}", quoted(name))
}

/// A definition may hide a function, which the printed text may yet need: `d6.is_at_least(4)` prints
/// with `sum`. In quotes it hides none.
pub(crate) fn definition(name: &str) -> String {
    if is_function(name) { format!("${}", quoted(name)) } else { local(name) }
}

/// Whether the printer may write a function of this name.
fn is_function(name: &str) -> bool {
    const FUNCTIONS: &str = "abs bag best ceil chance cheapest count draw exact floor fold max min nth one_of pool repeat round sum symbols trunc tuple wins worst";
    let mut all = FUNCTIONS.split(' ').chain(Pattern::ALL.iter().map(|pattern| pattern.name()));
    all.any(|function| function.eq_ignore_ascii_case(name))
}

pub(crate) fn variable(name: &str, value: Option<Number>) -> String {
    let is_bare = is_plain(name, "_. -") && !name.starts_with(|first: char| first.is_ascii_digit());
    let name = if is_bare { name.to_owned() } else { quoted(name) };
    match value {
        Some(value) => format!("{{{name}={}}}", number(value)),
        None => format!("{{{name}}}"),
    }
}

pub(super) fn label(text: &str, may_bracket: bool) -> String {
    if may_bracket && is_plain(text, "_. -',:!?+/&") {
        return format!("[{text}]");
    }
    format!("#{}", quoted(text))
}

/// Whether the text is letters, digits and these signs, with no space at either end. Full-width
/// letters are not plain, since the parser would read them as ASCII.
fn is_plain(text: &str, signs: &str) -> bool {
    let is_plain =
        |c: char| signs.contains(c) || (c.is_alphanumeric() && !('！'..='～').contains(&c));
    !text.is_empty() && text.trim() == text && text.chars().all(is_plain)
}

impl Comparison {
    pub(crate) fn sign(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::NotEqual => "<>",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        }
    }

    /// The test as a method, with its dot.
    pub fn method(self) -> &'static str {
        match self {
            Self::Equal => ".equal",
            Self::NotEqual => ".not_equal",
            Self::Less => ".less_than",
            Self::AtMost => ".at_most",
            Self::Greater => ".greater_than",
            Self::AtLeast => ".at_least",
        }
    }
}

impl Sign {
    pub(crate) fn sign(self) -> &'static str {
        if self == Self::Plus { "+" } else { "-" }
    }
}

impl Factor {
    pub(crate) fn sign(self) -> &'static str {
        match self {
            Self::Times => "*",
            Self::Over | Self::OverNearest => "/",
            Self::OverDown => "//",
            Self::Modulo => "%",
        }
    }
}

impl Rounding {
    pub(crate) fn function(self) -> &'static str {
        match self {
            Self::Nearest => "round",
            Self::Down => "floor",
            Self::Up => "ceil",
            Self::TowardZero => "trunc",
        }
    }
}
