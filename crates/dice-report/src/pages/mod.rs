//! Pages of probability tables, made from definition files.

mod definition;
mod page;
mod section;
mod source;

pub use self::page::{File, Page, index};
pub use self::source::Source;
