//! Where a Markov chain ends, exactly or between proven bounds.
//!
//! ```
//! use dice_markov::{Model, Solver, Step, Target, Unlimited};
//!
//! // A gambler with 1 coin stakes it on a toss, until broke or holding 3.
//! let (broke, rich) = (Target::end(0), Target::end(1));
//! let mut model = Model::new(&Unlimited);
//! let toss = model.add_chances([1_u8, 1].map(Into::into), 2_u8.into())?;
//! model.add_state(toss, &[broke, Target::state(1)].map(Step::to))?;
//! model.add_state(toss, &[Target::state(0), rich].map(Step::to))?;
//!
//! let arrivals = Solver::new(model, 2)?.exactly()?;
//! assert_eq!(arrivals.total(), &3_u8.into());
//! assert_eq!(Vec::from_iter(arrivals.iter()), [(0, 0, &[2][..]), (1, 0, &[1])]);
//! # Ok::<(), dice_markov::Error>(())
//! ```
//!
//! This crate knows nothing of dice. It is a part of `dice-odds`, which is the crate to use: nothing here is API,
//! and it may change in any release.
//!
//! A step may have a *gain*, and the answer is the chance of each end with each sum of gains. The states are taken
//! a strongly connected component at a time, from the start on.
//!
//! | Call | A state that is in no loop | A loop | A loop that gains |
//! | --- | --- | --- | --- |
//! | [`Solver::exactly`] | shares out its weight in whole numbers | is eliminated | has no end of answers, but see [`Solver::moments`] |
//! | [`Solver::within`] | shares it out, rounding down | is iterated, and the answer proven; or else eliminated | sends its weight round until none is left |
//!
//! A chain with no end of states is first cut off, where [`Reach`] finds that next to no weight comes.
//!
//! A game with choices is first solved by [`play`]. The play that is chosen there is a chain.

mod bounded;
mod circulate;
mod components;
mod eliminate;
mod exact;
mod forecast;
mod iterate;
mod krylov;
mod meter;
mod model;
mod moments;
pub mod play;
mod reach;
mod solver;
mod strips;
pub mod weights;

pub use meter::{Error, Meter, Result, TOO_MUCH, Unlimited, cost};
pub use model::{Chances, Model, Step, Target};
pub use moments::Moments;
pub use reach::Reach;
pub use solver::Solver;
pub use strips::Arrivals;
