//! Comparing two independent values, in one pass over both.

use std::cmp::Ordering;

use dashu_int::UBig;
use dice_core::internals::{Comparison, End};
use dice_core::{Result, Value};

use super::{Collector, Odds};
use crate::budget::Budget;
use crate::weights::{Table, big};

impl Odds {
    /// The weights with which this value is less than, equal to and greater than the other, over
    /// the product of their totals.
    pub fn orderings(&self, budget: &Budget, other: &Self) -> Result<[UBig; 3]> {
        let [mut less, mut equal, mut greater] = [UBig::ZERO; 3];
        self.sweep(budget, other, End::High, |_, [ours, theirs], [our_past, their_past]| {
            less += theirs * our_past;
            equal += ours * theirs;
            greater += ours * their_past;
            Ok(())
        })?;
        Ok([less, equal, greater])
    }

    /// The odds of a comparison such as `d20 > d12`, which is 1 if it holds and 0 if not.
    pub fn compared(&self, budget: &Budget, comparison: Comparison, other: &Self) -> Result<Self> {
        // Tuples of numbers sort as they compare.
        let are_tuples = || {
            [self, other]
                .iter()
                .all(|odds| odds.entries().all(|(value, _)| is_ordered_tuple(&value)))
        };
        if !matches!(comparison, Comparison::Equal | Comparison::NotEqual)
            && self.ends().and(other.ends()).is_none()
            && !are_tuples()
        {
            return self.combine(budget, other, |a, b| comparison.of_values(a, b).map(Value::from));
        }
        // `{hit,crit}` equals `"hit"`, although the two do not sort together.
        if (self.has_texts() && other.has_symbols()) || (self.has_symbols() && other.has_texts()) {
            return self.combine(budget, other, |a, b| comparison.of_values(a, b).map(Value::from));
        }
        let mut ways = [UBig::ZERO; 2];
        let orderings = [Ordering::Less, Ordering::Equal, Ordering::Greater];
        for (ordering, weight) in orderings.into_iter().zip(self.orderings(budget, other)?) {
            ways[usize::from(comparison.holds(ordering))] += weight;
        }
        let total = big::product(budget, &self.total, &other.total)?;
        let mut table = Table::zeros(budget, 2, big::width(&total))?;
        ways.iter().enumerate().for_each(|(truth, ways)| table.set(truth, ways));
        Ok(Self::run(0, table, total).with_tail(self.tail.either(&other.tail)))
    }

    fn has_texts(&self) -> bool {
        self.not_numbers().any(|value| value.as_text().is_some())
    }

    fn has_symbols(&self) -> bool {
        self.not_numbers().any(|value| value.as_symbols().is_some())
    }

    /// They sort after the numbers, so a table of numbers costs one look.
    fn not_numbers(&self) -> impl Iterator<Item = Value> {
        (0..self.len())
            .rev()
            .map(|at| self.value(at))
            .take_while(|value| value.as_number().is_none())
    }

    /// The higher or the lower of the two.
    pub fn extreme(&self, budget: &Budget, end: End, other: &Self) -> Result<Self> {
        self.demand_numbers().and(other.demand_numbers())?;
        let mut best = Collector::new(budget, big::product(budget, &self.total, &other.total)?);
        self.sweep(budget, other, end, |value, [ours, theirs], [our_past, their_past]| {
            // A value wins if we roll it and they do no better, or they roll it and we do worse.
            best.add(value, &big::words(&(ours * (their_past + theirs) + theirs * our_past)), &[1])
        })?;
        best.finish(self.tail.either(&other.tail))
    }

    /// Visits each value that either side has, in order toward an end. `visit` is given the value,
    /// its weight on each side, and each side's weight of the values that came before it.
    ///
    /// Going up through `d4` and `d6`, the value 5 has the weights `[0, 1]`, with `[4, 4]` before
    /// it.
    fn sweep(
        &self,
        budget: &Budget,
        other: &Self,
        toward: End,
        mut visit: impl FnMut(Value, &[UBig; 2], &[UBig; 2]) -> Result<()>,
    ) -> Result<()> {
        let work_per_value = 3 * big::product_cost(self.table.width(), other.table.width()) + 100;
        let mut sides = [self, other].map(|odds| {
            let row = move |at| if toward == End::High { at } else { odds.len() - 1 - at };
            (0..odds.len()).map(move |at| (odds.value(row(at)), odds.table.row(row(at)))).peekable()
        });
        let mut past = [UBig::ZERO; 2];
        loop {
            let heads = sides.each_mut().map(|side| side.peek().map(|(value, _)| value.clone()));
            let Some(next) =
                heads.into_iter().flatten().reduce(|a, b| toward.opposite().pick(a, b))
            else {
                return Ok(());
            };
            let here = sides.each_mut().map(|side| {
                side.next_if(|(value, _)| *value == next)
                    .map_or(UBig::ZERO, |(_, ways)| big::from_words(ways))
            });
            budget.spend(work_per_value)?;
            visit(next, &here, &past)?;
            past.iter_mut().zip(here).for_each(|(past, here)| *past += here);
        }
    }
}

fn is_ordered_tuple(value: &Value) -> bool {
    value.as_tuple().is_some_and(|parts| parts.iter().all(|part| part.as_number().is_some()))
}
