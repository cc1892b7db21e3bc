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
