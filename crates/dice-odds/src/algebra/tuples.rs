//! Tuples, and their sums part by part, as when a pool is asked for several counts.
//!
//! The parts are written as the digits of one number, each in a base that its sum cannot reach. If no count
//! can pass 9, (2, 1) is 21. Those numbers add up as the tuples do, by the fast methods for numbers.

use dice_core::{Result, Value};

use super::Odds;
use crate::budget::Budget;

/// One part of the tuples.
#[derive(Clone, Default)]
struct Digit {
    /// Its least sum, and how many sums it can have.
    low: i64,
    base: i64,
    /// What 1 more of it is worth.
    unit: i64,
}

impl Odds {
    /// The odds of these tuples with one more part.
    pub fn followed_by(&self, budget: &Budget, next: &Self) -> Result<Self> {
        self.combine(budget, next, |all, next| {
            Ok(all.as_tuple().into_iter().flatten().chain([next]).collect())
        })
    }

    /// The sum of so many of each. Declines unless the parts are whole numbers, and small enough.
    pub fn sum_of_tuples(budget: &Budget, each: &[(Self, u64)]) -> Result<Option<Self>> {
        let ends: Option<Vec<_>> = each.iter().map(|(odds, _)| odds.ends_of_parts()).collect();
        let Some((digits, ends)) = ends.and_then(|ends| Some((digits(each, &ends)?, ends))) else {
            return Ok(None);
        };
        let mut sum = Self::certain(0.into());
        for ((odds, count), ends) in each.iter().zip(ends) {
            let number = |tuple: Value| {
                let parts = wholes(&tuple).flatten().zip(&ends).zip(&digits);
                Ok(parts
                    .map(|((part, (low, _)), digit)| (part - low) * digit.unit)
                    .sum::<i64>()
                    .into())
            };
            sum = odds.map(budget, number)?.repeated(budget, *count)?.plus(budget, &sum)?;
        }
        let tuple = |number: Value| {
            let number = number.as_i64().unwrap_or_default();
            Ok(digits.iter().map(|digit| digit.low + number / digit.unit % digit.base).collect())
        };
        sum.map(budget, tuple).map(Some)
    }

    /// The least and the greatest of each part.
    fn ends_of_parts(&self) -> Option<Vec<(i64, i64)>> {
        let mut ends = vec![(i64::MAX, i64::MIN); self.entries().next()?.0.as_tuple()?.len()];
        for (tuple, _) in self.entries() {
            for (part, (low, high)) in wholes(&tuple).zip(&mut ends) {
                (*low, *high) = (part?.min(*low), part?.max(*high));
            }
        }
        Some(ends)
    }
}

fn wholes(tuple: &Value) -> impl Iterator<Item = Option<i64>> {
    tuple.as_tuple().unwrap_or_default().iter().map(Value::as_i64)
}

/// The first part is the highest digit, so that the numbers are in the order of their tuples.
fn digits(each: &[(Odds, u64)], ends: &[Vec<(i64, i64)>]) -> Option<Vec<Digit>> {
    let (mut digits, mut unit) = (vec![Digit::default(); ends.first()?.len()], 1_i64);
    for (at, digit) in digits.iter_mut().enumerate().rev() {
        let sum = |end: fn((i64, i64)) -> i64| {
            let mut terms = each.iter().zip(ends);
            terms.try_fold(0_i64, |sum, ((_, count), ends)| {
                sum.checked_add(end(ends[at]).checked_mul((*count).try_into().ok()?)?)
            })
        };
        let (low, high) = (sum(|ends| ends.0)?, sum(|ends| ends.1)?);
        *digit = Digit { low, base: high.checked_sub(low)?.checked_add(1)?, unit };
        unit = unit.checked_mul(digit.base)?;
    }
    Some(digits)
}
