//! The answers that a report is made of, and how each is written. `work` makes them.
//!
//! Each kind of [`Part`] has a file, with its JSON record and its other formats.

pub mod anydice;
pub mod chance;
pub mod explanation;
pub mod figures;
pub mod finding;
pub mod found;
mod fractions;
mod histogram;
pub mod listing;
pub mod odds;
mod output;
mod part;
pub mod played;
mod reply;
pub mod roll;
pub mod strategy;
mod summary;
pub mod tally;
mod verdict;
pub mod why;
mod writer;

pub use self::anydice::EmptyDie;
pub use self::output::title_of;
pub use self::part::{Part, Sink, Tabulated};
pub use self::writer::{Setup, Writer};
