//! Adding up the members of a pool, and counting the symbols in a total.

use super::Sign;
use crate::number::overflow;
use crate::{Number, Result, Symbols, Text, Value};

/// How many of the named symbols a value holds. A text counts as one symbol of that name.
pub fn symbols(value: &Value, names: &[Text]) -> Result<Number> {
    let add = |total: Number, count: Result<Number>| total.checked_add(count?);
    match value {
        Value::Number(_) => Ok(Number::ZERO),
        Value::Text(text) => Ok(i64::from(names.contains(text)).into()),
        Value::Symbols(held) => (held.iter())
            .filter(|(name, _)| names.iter().any(|wanted| **wanted == **name))
            .map(|(_, count)| i64::try_from(count).map(Number::from).map_err(|_| overflow()))
            .try_fold(Number::ZERO, add),
        Value::Tuple(parts) => {
            parts.iter().map(|part| symbols(part, names)).try_fold(Number::ZERO, add)
        }
    }
}

/// The total of a pool: the sum of its members, unless they are to be `listed` or hold a text or
/// a tuple. Then it is the one member, or a tuple of the several.
pub fn total(members: &[Value], listed: bool) -> Result<Value> {
    let adds = |member: &Value| matches!(member, Value::Number(_) | Value::Symbols(_));
    match members {
        [only] => Ok(only.clone()),
        [_, ..] if listed || !members.iter().all(adds) => Ok(Value::Tuple(members.into())),
        _ => {
            let mut leading = members.iter().map_while(Value::as_number);
            let sum = leading.try_fold(Number::ZERO, Number::checked_add)?.into();
            let Some(first) = members.iter().position(|member| member.as_number().is_none()) else {
                return Ok(sum);
            };
            // The symbols are added all at once, since each sum of two would copy the names so far.
            let symbols = Symbols::checked_sum(members.iter().filter_map(Value::as_symbols))?;
            // Symbols can be added to 0, and to no other number.
            let later = members[first..].iter().filter(|member| member.as_number().is_some());
            let add = |all, zero| Sign::Plus.apply_to_values(&all, zero);
            [&sum].into_iter().chain(later).try_fold(symbols.into(), add)
        }
    }
}
