//! One entry of a file, and the errors that quote it.

use dice_core::ErrorKind;

use crate::error::Error;

#[derive(Clone, Debug)]
pub struct Cell {
    /// Trimmed, and perhaps empty.
    pub text: String,
    pub line: usize,
}

impl Cell {
    /// An error that quotes the cell, and gives its line.
    pub fn refuse(&self, why: &str) -> Error {
        Error::invalid(format!("{} {why}", quoted(&self.text))).with_line(self.line)
    }
}

/// The error of a file that could be read in two ways. The hint says how to choose.
pub fn ambiguous(why: String, hint: String) -> Error {
    Error::of_kind(ErrorKind::Ambiguous, why).with_hint(hint)
}

/// A text between backticks, cut short if it is long.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

/// Up to twelve items, between commas.
pub fn listed(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<_> = items.take(13).collect();
    if let Some(last) = items.get_mut(12) {
        *last = "…".into();
    }
    items.join(", ")
}
