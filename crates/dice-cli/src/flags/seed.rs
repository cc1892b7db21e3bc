//! The seed of a run.

use std::io;

use dice_report::Error;

/// The seed that the user gave, or else one from the operating system.
pub fn or_random(seed: Option<u64>) -> Result<u64, Error> {
    seed.map_or_else(getrandom::u64, Ok).map_err(|error| {
        Error::from(io::Error::other(format!("the system gave no random seed: {error}")))
            .with_hint("give one with `--seed`")
    })
}
