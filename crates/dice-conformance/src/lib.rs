//! What the tests that span several crates share: a generator of expressions, and the reference
//! that exact odds are held to.

pub mod anydice;
mod census;
mod contest;
mod generate;
mod properties;
mod reference;

pub use census::{Census, Pair, Shares};
pub use contest::{Contest, Tried};
pub use generate::{Generator, Nestings, Question};
pub use properties::{check_fault, check_parse, check_roll, check_text};
pub use reference::{Reference, best_play, differ, exact, is_process, logged};

/// The Rust examples in the manual are doctests.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($name:ident $path:literal)*) => {$(
            #[doc = include_str!(concat!("../../../", $path, ".md"))]
            mod $name {}
        )*};
    }

    pages! {
        readme "README"
        anydice "docs/anydice"
        charts "docs/charts"
        choices "docs/choices"
        library "docs/library"
        migrating "docs/migrating"
        odds "docs/odds"
        simulation "docs/simulation"
        tables "docs/tables"
        untrusted_input "docs/untrusted-input"
    }
}

/// How many generated cases a property is tried on: `usual`, or else `DICE_CASES` if that is set.
pub fn cases(usual: u64) -> u64 {
    std::env::var("DICE_CASES")
        .map_or(usual, |cases| cases.parse().expect("DICE_CASES is a number"))
}
