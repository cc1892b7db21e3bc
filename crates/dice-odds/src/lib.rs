//! Exact odds of any dice roll, exploding dice included.
//!
//! ```
//! use dice_core::{Expr, ready};
//!
//! let stat = dice_odds::odds(&Expr::dice(4, ready::d6())?.drop_lowest(1)?)?;
//! assert_eq!(stat.exactly(18).to_string(), "7/432");
//! assert_eq!(stat.mean()?.to_string(), "15869/1296");
//!
//! // A die that explodes without end has an exact tail, and an exact mean.
//! assert_eq!(dice_odds::at_least(&ready::d4x(), 6)?.to_string(), "3/16");
//! assert_eq!(dice_odds::odds(&ready::d4x())?.mean()?.to_string(), "10/3");
//! # Ok::<(), dice_core::Error>(())
//! ```
//!
//! Whatever can be rolled has odds, and they are the roller's odds. They are ratios of whole
//! numbers, never floats or samples. What would cost too much is refused, never guessed: see
//! [`Options`] for the limits, and `dice-stats` to simulate it instead. A roll without a top cannot
//! list all of its results, so its [`Distribution`] reports the weight that it leaves unresolved.
//!
//! This crate does not read notation; `dice-notation` does.
//!
//! # Features
//!
//! - `serde`: distributions and chances serialise as the repository's `docs/json.md` describes,
//!   and a distribution can be read back.

mod algebra;
mod budget;
mod distribution;
mod exact;
mod method;
mod options;
mod plan;
mod pool;
mod process;
mod solve;
mod stop;
mod strategy;
mod turn;
mod uses;
mod weights;
mod whole;

use dice_core::{Number, Result, Rollable};
pub use distribution::{Distribution, Outcome, Versus};
pub use exact::{Chance, Fraction, Moment, Ways};
pub use options::{Options, Progress};
pub use strategy::{Advice, BestPlay, Extent, PlayBounds, Situation, Strategy};

/// What a sibling crate needs to work out odds of its own. It is not API, and may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::algebra::{LONG_BITS, sorted_rolls};
    pub use crate::budget::{Budget, Lease, cost, size};
    pub use crate::distribution::foreign;
    #[cfg(feature = "serde")]
    pub use crate::distribution::json;
    pub use crate::method::{Log, Method, MethodSet, Part};
    pub use crate::whole::{Blend, Whole};

    pub mod turn {
        pub use crate::turn::*;
    }

    pub mod big {
        pub use crate::weights::big::{power, product, product_cost, share, width};
    }

    /// Whether the options ask to approximate. Fails if their tolerance is out of range.
    pub fn approximates(options: &crate::Options) -> dice_core::Result<bool> {
        options.check_tolerance().map(|()| options.approximates)
    }
}

/// The odds of every result of a roll, with the default [`Options`].
///
/// # Errors
/// If they would cost too much, if a variable has no value, or if any possible roll is an error.
#[inline]
pub fn odds(roll: &(impl Rollable + ?Sized)) -> Result<Distribution> {
    Options::default().odds(roll)
}

/// The chance of a number or more; see [`Options::at_least`].
///
/// # Errors
/// As for [`odds`], or if a result is not a number.
pub fn at_least(roll: &(impl Rollable + ?Sized), least: impl Into<Number>) -> Result<Chance> {
    Options::default().at_least(roll, least)
}

/// The chance of a number or less; see [`Options::at_most`].
///
/// # Errors
/// As for [`at_least`].
pub fn at_most(roll: &(impl Rollable + ?Sized), most: impl Into<Number>) -> Result<Chance> {
    Options::default().at_most(roll, most)
}
