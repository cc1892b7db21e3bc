//! The product and the quotients of two independent values.

use dice_core::internals::Factor;
use dice_core::{Number, Result, Value};

use super::{Moments, Odds, span};
use crate::budget::{Budget, cost};
use crate::weights::{Table, big, row};

impl Odds {
    /// The odds of this value times the other, or divided by it in one of the ways of [`Factor`].
    pub fn by(&self, budget: &Budget, operator: Factor, other: &Self) -> Result<Self> {
        let apply =
            |a: &Value, b: &Value| operator.apply(a.try_into()?, b.try_into()?).map(Value::from);
        let tail = match operator {
            Factor::Times => self.joint_tail(budget, other, Moments::times)?,
            // `exact(d6x / 2)` is `d6x` times 1/2, so its moments follow. Those of `d6x / 2`, which
            // rounds, do not.
            Factor::Over if !self.tail.is_none() => {
                let inverse = other.map(budget, |divisor| apply(&1.into(), &divisor))?;
                self.joint_tail(budget, &inverse, Moments::times)?
            }
            _ => self.tail.either(&other.tail),
        };
        let dense =
            if operator == Factor::Times { self.dense_product(budget, other)? } else { None };
        Ok(dense.map_or_else(|| self.combine(budget, other, apply), Ok)?.with_tail(tail))
    }

    /// The product in a row for every whole number, which spares `d20 * d20` a lookup for each
    /// pair. Declines unless the products are whole numbers that lie close together: those of
    /// `d6 * 1000` would fill 6 rows of 5,001.
    fn dense_product(&self, budget: &Budget, other: &Self) -> Result<Option<Self>> {
        let Some(((a, b), (c, d))) = self.whole_ends().zip(other.whole_ends()) else {
            return Ok(None);
        };
        // Either side may be negative, so any pair of ends may give the least or the greatest
        // product.
        let corner = |x: i64, y: i64| Number::from(x).checked_mul(y.into());
        let mut corners = [corner(a, c)?, corner(a, d)?, corner(b, c)?, corner(b, d)?];
        corners.sort();
        let (low, len) = span(Ok(corners[0]), Ok(corners[3]))?;
        // Empty rows do not count, or each doubling in `2*(2*(2*d2))` would double the table.
        if len / 4 > self.present().count().saturating_mul(other.present().count()) {
            return Ok(None);
        }
        let total = big::product(budget, &self.total, &other.total)?;
        // The products land all over the table. Once that outgrows the processor's cache, reaching
        // a row takes longer than the arithmetic.
        let work_to_reach_row = if len < 1 << 16 { 3 } else { 16 };
        let work_per_value =
            cost([other.len(), self.table.width() * other.table.width() + work_to_reach_row]);
        budget.afford(work_per_value.saturating_mul(self.len() as u64))?;
        let mut table = Table::zeros(budget, len, big::width(&total))?;
        let whole = |value: Value| value.as_i64().unwrap_or_default();
        // An entry of `theirs` is an 8-byte number and a 16-byte slice, and one of `short` is two numbers.
        let _room = budget.lease(cost([other.len(), 40]))?;
        let theirs: Vec<_> = other.entries().map(|(value, ways)| (whole(value), ways)).collect();
        let short: Option<Vec<_>> = theirs
            .iter()
            .map(|&(factor, times)| (times.len() == 1).then(|| (factor, times[0])))
            .collect();
        for (value, ways) in self.entries() {
            budget.spend(work_per_value)?;
            let (value, width) = (whole(value), table.width());
            let (place, words) = (|factor: i64| (value * factor - low) as usize, table.words_mut());
            // The first two are the same sum, but with the lengths known, so that no inner loop is left.
            match (width, ways, &short) {
                (1, &[ways], Some(short)) => {
                    short.iter().for_each(|&(factor, times)| words[place(factor)] += ways * times)
                }
                (2, &[ways], Some(short)) => {
                    let rows = words.as_chunks_mut().0;
                    short.iter().for_each(|&(factor, times)| {
                        row::add_to_pair(&mut rows[place(factor)], ways, times)
                    });
                }
                _ => theirs.iter().for_each(|&(factor, times)| {
                    row::add_product(&mut words[place(factor) * width..][..width], ways, times)
                }),
            }
        }
        Ok(Some(Self::run(low, table, total)))
    }
}
