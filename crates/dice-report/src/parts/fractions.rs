//! The chance of each result as an exact fraction, for one roll or several side by side.

use std::collections::{BTreeSet, HashMap};

use dice_charts::Cumulative;
use dice_charts::internals::{Entry, Sheet, condition, condition_of, grouped, label};
use dice_core::Value;
use dice_core::internals::sort;
use dice_core::internals::written_texts;
use dice_odds::{Chance, Distribution};

use super::odds::{Solved, Subject};
use crate::error::{Error, Result};
use crate::style::Style;

/// Fractions cannot be binned, and each cell reads all of its roll's results.
const MOST_CELLS: usize = 1000;
/// Those of `1000d6` have 779 digits below the line, and nobody reads more.
const LONGEST: usize = 2000;

pub fn sheet_of(rolls: &[&Solved], style: &Style) -> Result<Sheet> {
    let most_rows = (MOST_CELLS / rolls.len()).clamp(1, 200);
    let lowest = rolls.iter().flat_map(|roll| roll.odds.outcomes().take(most_rows + 1));
    let mut values = Vec::from_iter(BTreeSet::from_iter(lowest.map(|outcome| outcome.value())));
    let mut notes = Vec::new();
    if values.len() > most_rows {
        values.truncate(most_rows);
        notes.push(format!("These are the {} lowest results.", grouped(most_rows as u128)));
    }
    put_in_written_order(&mut values, rolls);

    let is_yes_or_no = style.cumulative.is_none() && rolls.iter().all(|roll| roll.is_yes_or_no());
    let (mut rows, mut has_bounds) = (Vec::new(), false);
    for value in &values {
        let answer = || Entry::Text(if *value == 0 { "no" } else { "yes" }.into());
        let mut row = vec![if is_yes_or_no { answer() } else { label(value) }];
        for roll in rolls {
            let chance = chance(&roll.odds, value, style.cumulative)?;
            let fraction = chance.low().to_string();
            if fraction.len() > LONGEST {
                let message = format!("the fractions have more than {LONGEST} digits");
                return Err(Error::invalid(message).with_hint("JSON has them in full"));
            }
            has_bounds |= !chance.is_exact();
            let mark = if chance.is_exact() { "" } else { "≥ " };
            row.push(Entry::Figure(format!("{mark}{fraction}")));
        }
        rows.push(row);
    }
    if has_bounds {
        notes.push("A fraction marked ≥ may be short by the chance that is unresolved.".into());
    }
    let conditions = rolls.iter().filter_map(|roll| condition_of(&roll.odds));
    notes.extend(condition(conditions, style.decimals()).filter(|_| !style.no_notes));
    let corner = match style.cumulative {
        None => "Result",
        Some(Cumulative::AtLeast) => "At least",
        Some(_) => "At most",
    };
    let names = rolls.iter().map(|roll| roll.subject.title());
    let heading = std::iter::once(corner.into()).chain(names).map(Entry::Text).collect();
    Ok(Sheet { heading, rows, notes })
}

fn chance(odds: &Distribution, value: &Value, cumulative: Option<Cumulative>) -> Result<Chance> {
    Ok(match (cumulative, value.as_number()) {
        (None, _) => odds.exactly(value.clone()),
        (Some(Cumulative::AtLeast), Some(least)) => odds.at_least(least)?,
        (Some(_), Some(most)) => odds.at_most(most)?,
        (Some(_), None) => return Err(Error::invalid("only numbers can be cumulative")),
    })
}

/// "miss", "weak hit" and "strong hit" stand as they do in the roll, and not by the alphabet.
fn put_in_written_order(values: &mut [Value], rolls: &[&Solved]) {
    let texts = rolls.iter().flat_map(|roll| match &roll.subject {
        Subject::Roll(roll) => written_texts(roll),
        Subject::Output(_) => Vec::new(),
    });
    let mut places = HashMap::new();
    for (place, text) in texts.enumerate() {
        places.entry(Value::Text(text)).or_insert(place);
    }
    sort::by_key(values, |value| places.get(value).copied());
}
