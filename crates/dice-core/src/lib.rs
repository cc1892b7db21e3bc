//! Dice, expressions, and rolls that explain themselves.
//!
//! ```
//! use dice_core::{Expr, Roller, ready};
//!
//! let stat = Expr::dice(4, ready::d6())?.drop_lowest(1)?;
//! let trace = Roller::scripted([5, 3, 1, 6]).roll(&stat)?;
//! assert_eq!(*trace.total(), 14);
//! # Ok::<(), dice_core::Error>(())
//! ```
//!
//! An [`Expr`] describes a roll, and a [`Roller`] rolls it. This crate does not read notation
//! (see `dice-notation`) or work out odds (see `dice-odds`). It does no input or output, and has
//! no global state: nothing rolls unless it is handed a source of [`Randomness`].
//!
//! # Untrusted input
//!
//! No expression makes a roll panic, hang or overflow the stack. Numbers are exact, and overflow
//! is an error. [`Limits`] caps the work of each whole roll. An expression may be built to any
//! depth, but one that is more than 1,024 operations deep is refused when it is rolled.
//!
//! # Features
//!
//! - `entropy`: `Roller::from_entropy`, which takes a seed from the operating system.
//! - `serde`: traces, values and errors serialise as the repository's `docs/json.md` describes, and
//!   an expression as its notation.
//! - `json`: `serde`, and `format::Json`.

mod bounds;
mod builders;
mod choose;
mod combined;
mod describe;
mod die;
mod error;
mod expr;
pub mod format;
mod genesys;
#[doc(hidden)]
pub mod internals;
#[cfg(feature = "serde")]
mod json;
mod limits;
mod number;
mod print;
#[allow(missing_docs, reason = "visible only through `internals`")]
mod program;
mod reading;
pub mod ready;
mod refusal;
mod roll;
mod roller;
#[allow(missing_docs, reason = "visible only through `internals`")]
mod rules;
mod sort;
mod text;
mod trace;
mod value;
#[allow(missing_docs, reason = "visible only through `internals`")]
mod yields;

pub use bounds::Bounds;
pub use builders::{Among, Explosion, Reroll, Test};
pub use choose::{Chooser, Decision, Shown};
pub use combined::{Combined, Rollable};
pub use die::{Die, Exploding, Face};
pub use error::{Error, ErrorKind, Fix, Limit, Origin, Remedy, Result, Span};
pub use expr::{Definition, Expr};
pub use genesys::Genesys;
pub use limits::Limits;
pub use number::{Number, Rounding};
pub use roll::{FromFn, Generator, Randomness, Scripted, Seeded};
pub use roller::Roller;
pub use rules::Aim;
pub use text::Text;
pub use trace::{Draw, Rolled, Trace};
pub use value::{Symbols, Value};
