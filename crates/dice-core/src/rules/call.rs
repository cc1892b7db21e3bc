//! What passes into and out of a definition, and taking a tuple apart.

use crate::{Error, ErrorKind, Result, Value};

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
