//! What passes into and out of a definition, and what gives names their values.

use std::ops::RangeInclusive;

use crate::{Error, ErrorKind, Number, Result, Value};

/// How deeply calls may nest. A call that is the last thing its definition does is not counted, and nor is one that
/// is then only added to something, as in `1 + rounds(hp-d6)`.
pub const MAX_CALLS: usize = 2000;

/// Comparing, printing and dropping a value all recurse into its tuples, and a process could wrap
/// one more around it on every turn.
const MAX_NESTING: usize = 128;

/// Refuses an argument or a result that is nested too deeply.
#[inline]
pub fn check_nesting(value: &Value) -> Result<()> {
    fn fits(value: &Value, depth: usize) -> bool {
        value
            .as_tuple()
            .is_none_or(|parts| depth > 0 && parts.iter().all(|part| fits(part, depth - 1)))
    }
    if value.as_tuple().is_none() || fits(value, MAX_NESTING) {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::Limit,
        format!("a call takes or gives tuples that nest more than {MAX_NESTING} deep"),
    ))
}

#[cold]
pub fn too_many_calls() -> Error {
    Error::new(ErrorKind::Limit, format!("calls nest more than {MAX_CALLS} deep")).with_hint(
        "see that the definition can stop; a call that is the last thing it does never nests",
    )
}

/// The parts of a value, for `let (a, b) = …`.
#[inline]
pub fn unpack(value: &Value, names: usize) -> Result<&[Value]> {
    let parts = value.as_tuple();
    parts
        .filter(|parts| parts.len() == names)
        .ok_or_else(|| wrong_size(parts.map(<[_]>::len), names))
}

/// `parts` is `None` for what is not a tuple.
#[cold]
pub fn wrong_size(parts: Option<usize>, names: usize) -> Error {
    Error::invalid(match parts {
        Some(parts) => format!("the names need a tuple of {names}, and this is a tuple of {parts}"),
        None => format!("the names need a tuple of {names}, and this is not a tuple"),
    })
}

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
