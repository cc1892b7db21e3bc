//! The ranges of `each`, and the conditions of `given`.

use std::ops::RangeInclusive;

use crate::{Error, ErrorKind, Number, Result};

/// The numbers of a range such as `1..n`, and how many there are.
pub fn range(low: Number, high: Number) -> Result<(RangeInclusive<i64>, u64)> {
    let whole = |end: Number| {
        end.to_i64().ok_or_else(|| {
            Error::invalid(format!("a range runs between whole numbers, and {end} is not one"))
        })
    };
    let (low, high) = (whole(low)?, whole(high)?);
    Ok((low..=high, if low > high { 0 } else { high.abs_diff(low).saturating_add(1) }))
}

/// The error for `let r = d6; given r>6; r`.
#[cold]
pub fn never_given() -> Error {
    Error::new(ErrorKind::Endless, "the condition of this `given` can never hold")
}
