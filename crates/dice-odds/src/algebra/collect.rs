//! Adding up weights whose values come in any order.

use dashu_int::UBig;
use dice_core::{Result, Value};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Odds, Tail, Values, footprint};
use crate::budget::{Budget, LOOKUP, cost};
use crate::weights::{Table, big, row};

/// Builds odds from weighted values, which may repeat.
pub(crate) struct Collector<'a> {
    budget: &'a Budget<'a>,
    values: IndexSet<Value, FxBuildHasher>,
    /// A row for each value, in the order first met.
    table: Table,
    total: UBig,
    /// The memory of the values, which the finished odds take over.
    value_bytes: u64,
}

impl<'a> Collector<'a> {
    /// The weights that are added must sum to no more than `total`, which sets the rows' width.
    pub fn new(budget: &'a Budget<'a>, total: UBig) -> Self {
        let table = Table::empty(big::width(&total));
        Self { budget, values: IndexSet::default(), table, total, value_bytes: 0 }
    }

    /// Adds `ways` × `times` to the weight of a value.
    #[inline]
    pub fn add(&mut self, value: Value, ways: &[u64], times: &[u64]) -> Result<()> {
        let bytes = footprint(&value);
        self.budget
            .spend(lookup_cost(self.values.len()) + bytes + cost([ways.len(), times.len()]))?;
        let (at, is_new) = self.values.insert_full(value);
        if is_new {
            self.value_bytes += bytes;
            // Beside the value, the set holds a hash, an index and room to grow.
            self.budget.extend(&mut self.table.lease, bytes + 80)?;
            self.table.push(self.budget)?;
        }
        row::add_product(self.table.row_mut(at), ways, times);
        Ok(())
    }

    /// Sorts the values, and drops those that have no weight.
    pub fn finish(self, tail: Tail) -> Result<Odds> {
        let Self { budget, values, table: unsorted, total, value_bytes } = self;
        budget.spend(cost([values.len(), values.len().max(1).ilog2() as usize, 10]))?;
        let mut sorted: Vec<_> = values.into_iter().zip(0..).collect();
        sorted.retain(|(_, at)| !row::is_zero(unsorted.row(*at)));
        sorted.sort_unstable();
        let mut table = Table::zeros(budget, sorted.len(), unsorted.width())?;
        budget.extend(&mut table.lease, value_bytes)?;
        for (to, (_, from)) in sorted.iter().enumerate() {
            row::copy(table.row_mut(to), unsorted.row(*from));
        }
        let first = sorted.first().map_or(Some(0), |(value, _)| value.as_i64());
        let runs_from = |low: &i64| {
            (0..)
                .zip(&sorted)
                .all(|(at, (value, _))| low.checked_add(at).is_some_and(|next| *value == next))
        };
        let values = match first.filter(runs_from) {
            Some(low) => Values::Run(low),
            None => Values::Listed(sorted.into_iter().map(|(value, _)| value).collect()),
        };
        Ok(Odds { values, table, total, tail })
    }
}

/// The work of one lookup in a map of this size. At some 65,000 entries a map outgrows the
/// processor's cache, and lookups wait for memory.
#[inline]
pub(crate) fn lookup_cost(entries: usize) -> u64 {
    if entries < 1 << 16 { LOOKUP } else { 6 * LOOKUP }
}
