//! Reads dice notation as people type it, and refuses what could mean two things.
//!
//! ```
//! use dice_core::{ErrorKind, Roller};
//!
//! let stat = dice_notation::parse("4 D6 DL + 2")?;
//! assert_eq!(stat.to_string(), "4d6dl+2");
//! assert_eq!(Roller::scripted([5, 3, 1, 6]).total(&stat)?, 16);
//!
//! let error = dice_notation::parse("3d6>=10").unwrap_err();
//! assert_eq!(error.kind(), ErrorKind::Ambiguous);
//! assert_eq!(error.fixes()[0].text(), "sum(3d6)>=10");
//! # Ok::<(), dice_core::Error>(())
//! ```
//!
//! `3d6<={skill}` is refused in the same way once the skill is 10, by whatever rolls it or works out
//! its odds. Text that only another tool would read differently has [`warnings`].
//!
//! The repository's `docs/notation.md` gives the whole notation, and `docs/dialects.md` what is
//! read and refused of each [`Dialect`]. This crate does not find a roll in the middle of a text.
//!
//! # Untrusted input
//!
//! No text makes the parser panic. It takes time and memory in proportion to the text, and
//! [`Limits`](dice_core::Limits) caps the text's length and depth. The default limits fit a 2 MiB
//! stack.
//!
//! # Features
//!
//! - `serde`: the `stored` module, which stores an expression as its notation, and reads a trace back.

mod anydice;
mod chat;
mod defined;
mod dialect;
mod file;
mod grammar;
mod inputs;
mod lex;
mod lower;
mod macros;
mod options;
mod phrase;
mod read;
mod reread;
mod source;
#[cfg(feature = "serde")]
pub mod stored;
mod substitute;
mod syntax;
mod translate;
mod warning;

pub use dialect::Dialect;
use dice_core::{Expr, Randomness, Result, Roller, Trace};
pub use file::FileRoll;
#[doc(hidden)]
pub use inputs::Input;
pub use options::Options;
#[doc(hidden)]
pub use source::folded;
pub use warning::{Warning, warnings};

/// Reads a whole text as one roll, with the default [`Options`].
///
/// # Errors
/// If the text is not notation, is ambiguous, cannot work or is past a limit. The error has a span,
/// and any likely [fixes](dice_core::Error::fixes).
pub fn parse(text: &str) -> Result<Expr> {
    Options::default().parse(text)
}

/// Reads the roll at the front of a chat message, and gives the rest of the message.
///
/// The roll ends at the first word that is not wholly modifiers. So `2d6 fire + 1d4 cold` is `2d6`
/// and some text, which is worth showing; `2d6[fire] + 1d4[cold]` is one roll.
///
/// ```
/// let (roll, rest) = dice_notation::parse_front("1d8+3 piercing and a shove")?;
/// assert_eq!((roll.to_string().as_str(), rest), ("d8+3", "piercing and a shove"));
/// # Ok::<(), dice_core::Error>(())
/// ```
///
/// # Errors
/// As for [`parse`], and if the rest touches the roll or starts with an operator.
pub fn parse_front(message: &str) -> Result<(Expr, &str)> {
    Options::default().parse_front(message)
}

/// Parses a text and rolls it.
///
/// ```
/// let trace = dice_notation::roll("2d20kh+5", &mut dice_core::Roller::scripted([4, 17]))?;
/// assert_eq!(*trace.total(), 22);
/// # Ok::<(), dice_core::Error>(())
/// ```
///
/// # Errors
/// If either step fails.
pub fn roll(text: &str, roller: &mut Roller<impl Randomness>) -> Result<Trace> {
    Options::default().roll(text, roller)
}
