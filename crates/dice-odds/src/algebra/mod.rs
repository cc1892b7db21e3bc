//! The odds of one value, and the ways in which independent ones combine.

mod approximate;
mod collect;
mod mix;
mod moments;
mod order;
mod power;
mod product;
mod share;
mod sum;
mod tuples;

use std::rc::Rc;

use dashu_int::UBig;

use dice_core::internals::{Unary, Yields, bulk};
use dice_core::{Number, Result, Value};

pub use approximate::LONG_BITS;
pub(crate) use approximate::{PATIENCE, bits_for};
pub(crate) use collect::{Collector, lookup_cost};
pub(crate) use mix::Mixer;
pub(crate) use moments::{Moments, Tail};
pub use power::sorted_rolls;
pub(crate) use share::Share;

use crate::budget::{Budget, LOOKUP, cost, size};
use crate::weights::{Table, big, row};

/// A weight for each value, over one total: `2d6` has the weights 1, 2, … 6, … 2, 1 over 36.
///
/// The weights may sum to less than the total. Either some are unresolved, as with the longest
/// chains of `d6x`, or this is a *part* of a distribution, such as the faces 1 to 5 of a d6, still
/// over 6.
#[derive(Clone, Debug)]
pub(crate) struct Odds {
    values: Values,
    /// A row for each of the values.
    pub table: Table,
    pub total: UBig,
    pub tail: Tail,
}

/// All that is known of a body in one case, part by part: the value of a part that is settled, or `None`
/// and then the parts within it.
pub(crate) type Residue = Vec<Option<Value>>;

/// The value that each row of the table stands for.
#[derive(Clone, Debug)]
enum Values {
    /// Whole numbers upward from this one. Any but the first and last may have no weight, as the
    /// odd numbers of `2*d6` have none.
    Run(i64),
    /// Ascending, and each with some weight.
    Listed(Vec<Value>),
}

impl Odds {
    /// The odds of a constant.
    pub fn certain(value: Value) -> Self {
        let values = value.as_i64().map_or_else(|| Values::Listed(vec![value]), Values::Run);
        Self { values, table: Table::one(), total: UBig::ONE, tail: Tail::None }
    }

    /// The part of a distribution that holds nothing.
    pub fn nothing() -> Self {
        Self { values: Values::Run(0), table: Table::empty(1), total: UBig::ONE, tail: Tail::None }
    }

    /// One die whose faces are the `sides` whole numbers from `low` up.
    pub fn uniform(budget: &Budget, low: i64, sides: u64) -> Result<Self> {
        let mut table = Table::zeros(budget, size(sides), 1)?;
        table.words_mut().fill(1);
        Ok(Self::run(low, table, sides.into()))
    }

    /// One of some values, each as likely as it is frequent.
    pub fn of_members(budget: &Budget, values: Vec<Value>) -> Result<Self> {
        let mut odds = Collector::new(budget, values.len().max(1).into());
        for run in values.chunk_by(|a, b| a == b) {
            odds.add(run[0].clone(), &[run.len() as u64], &[1])?;
        }
        odds.finish(Tail::None)
    }

    /// The weights of the whole numbers from `low` up. Rows of 0 at either end are dropped.
    #[inline]
    pub fn run(mut low: i64, mut table: Table, total: UBig) -> Self {
        let has_weight = |at: &usize| !row::is_zero(table.row(*at));
        let end = (0..table.len()).rfind(has_weight).map_or(0, |last| last + 1);
        let start = (0..end).find(has_weight).unwrap_or(0);
        if (start, end) != (0, table.len()) {
            table.keep(start..end);
            low += start as i64;
        }
        Self { values: Values::Run(low), table, total, tail: Tail::None }
    }

    #[inline]
    pub fn with_tail(self, tail: Tail) -> Self {
        Self { tail, ..self }
    }

    /// The odds of a part, given that it is the case: the faces 2 to 6 of a d6, over 5.
    pub fn given(self) -> Self {
        let mass = self.mass();
        self.within(mass)
    }

    /// The same weights over another total, which is no less than their sum.
    pub fn within(self, total: UBig) -> Self {
        let tail = self.tail.unknown();
        Self { total, tail, ..self }
    }

    /// The same chances over the least total: 1 and 9 in 10 for `d100 > 10`.
    pub fn in_lowest_terms(mut self, budget: &Budget) -> Result<Self> {
        let mut divisor = self.total.clone();
        for (_, ways) in self.entries() {
            if divisor.is_one() {
                break;
            }
            divisor = big::gcd(budget, &divisor, &big::from_words(ways))?;
        }
        if divisor.is_one() || self.is_empty() {
            return Ok(self);
        }
        self.total = big::quotient(budget, &self.total, &divisor)?;
        let mut table = Table::zeros(budget, self.len(), big::width(&self.total))?;
        for at in self.present() {
            table.set(at, &big::quotient(budget, &big::from_words(self.table.row(at)), &divisor)?);
        }
        Ok(Self { table, ..self })
    }

    /// The number of rows, including any that have no weight.
    #[inline]
    pub fn len(&self) -> usize {
        self.table.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value that a row stands for.
    #[inline]
    pub fn value(&self, at: usize) -> Value {
        match &self.values {
            Values::Run(low) => (low + at as i64).into(),
            Values::Listed(values) => values[at].clone(),
        }
    }

    /// The rows that have some weight.
    #[inline]
    pub fn present(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        (0..self.len()).filter(|&at| !row::is_zero(self.table.row(at)))
    }

    /// Each value that has some weight, ascending.
    #[inline]
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (Value, &[u64])> + Clone {
        self.present().map(|at| (self.value(at), row::trimmed(self.table.row(at))))
    }

    /// The sum of the weights.
    pub fn mass(&self) -> UBig {
        self.table.sum(0..self.len())
    }

    /// The value, if there is only one and nothing is unresolved.
    #[inline]
    pub fn only(&self) -> Option<Value> {
        (self.len() == 1 && self.tail.is_none()).then(|| self.value(0))
    }

    /// The first and last value, if all are numbers. Numbers sort before other values, so if the
    /// last is one, all are.
    pub fn ends(&self) -> Option<(Number, Number)> {
        let last = self.value(self.len().checked_sub(1)?).as_number()?;
        Some((self.value(0).as_number()?, last))
    }

    /// The kinds of value that it has.
    pub fn yields(&self) -> Yields {
        let each = || self.entries().map(|(value, _)| Yields::of(&value)).reduce(Yields::or);
        self.ends().is_none().then(each).flatten().unwrap_or(Yields::NUMBER)
    }

    /// Fails as arithmetic would if any value is not a number.
    pub fn demand_numbers(&self) -> Result<()> {
        self.len()
            .checked_sub(1)
            .map_or(Ok(()), |last| Number::try_from(&self.value(last)).map(drop))
    }

    /// The first and last value, if all are whole numbers.
    #[inline]
    pub fn whole_ends(&self) -> Option<(i64, i64)> {
        match &self.values {
            Values::Run(low) => Some((*low, low + self.len().checked_sub(1)? as i64)),
            Values::Listed(values) if values.iter().all(|value| value.as_i64().is_some()) => {
                values.first()?.as_i64().zip(values.last()?.as_i64())
            }
            Values::Listed(_) => None,
        }
    }

    /// The lowest face, if these are the odds of one fair die numbered in steps of 1, as `d6 + 2`
    /// is.
    #[inline]
    pub fn uniform_from(&self) -> Option<i64> {
        let Values::Run(low) = self.values else { return None };
        let is_one = |ways| row::trimmed(ways) == [1];
        (self.total == UBig::from(self.len()) && self.table.rows().all(is_one)).then_some(low)
    }

    /// Whether it has the same weights as other odds, over the same total. The tails may differ.
    pub fn lists_the_same(&self, other: &Self) -> bool {
        self.total == other.total && self.entries().eq(other.entries())
    }

    /// Whether every value is as likely as any other, and nothing is unresolved.
    pub fn is_even(&self) -> bool {
        let first = self.entries().next().map(|(_, ways)| ways);
        self.tail.is_none() && self.entries().all(|(_, ways)| Some(ways) == first)
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> u64 {
        let values = match &self.values {
            Values::Run(_) => 0,
            Values::Listed(values) => values.iter().map(footprint).sum(),
        };
        200 + values + cost([self.len() + 1, self.table.width(), 8])
    }

    /// A clone that is paid for from the budget.
    pub fn copy(&self, budget: &Budget) -> Result<Self> {
        let lease = budget.lease(self.bytes())?;
        budget.spend(self.bytes() / 4)?;
        let mut copy = self.clone();
        copy.table.lease = lease;
        Ok(copy)
    }

    /// The odds themselves, or a copy if they are shared.
    pub fn owned(self: Rc<Self>, budget: &Budget) -> Result<Self> {
        Rc::try_unwrap(self).or_else(|shared| shared.copy(budget))
    }

    /// The same odds with no row that lacks a weight.
    #[inline]
    pub fn compact(self, budget: &Budget) -> Result<Self> {
        match self.table.sparse_rows() {
            Some(rows) => self.select(budget, rows),
            None => Ok(self),
        }
    }

    /// The same values, each with a weight of 1.
    pub fn each_once(&self, budget: &Budget) -> Result<Self> {
        let mut each = Collector::new(budget, self.present().count().into());
        self.entries().try_for_each(|(value, _)| each.add(value, &[1], &[1]))?;
        each.finish(Tail::None)
    }

    /// The chance that no listed value accounts for.
    pub fn unresolved(&self) -> f64 {
        big::share(&(&self.total - self.mass()), &self.total)
    }

    /// The part that is made of these rows.
    fn select(&self, budget: &Budget, rows: Vec<usize>) -> Result<Self> {
        let mut table = self.table.select(budget, &rows)?;
        budget.spend(cost([self.len(), 10]))?;
        let values = match (&self.values, rows.first().zip(rows.last())) {
            (Values::Run(low), Some((first, last))) if last - first + 1 == rows.len() => {
                Values::Run(low + *first as i64)
            }
            (values, _) => {
                budget.extend(&mut table.lease, cost([rows.len(), size_of::<Value>()]))?;
                Values::Listed(match values {
                    Values::Run(low) => rows.iter().map(|&at| (low + at as i64).into()).collect(),
                    Values::Listed(values) => rows.iter().map(|&at| values[at].clone()).collect(),
                })
            }
        };
        Ok(Self { values, table, total: self.total.clone(), tail: self.tail.clone() })
    }

    /// The part whose values pass a test, and the part whose values do not.
    pub fn split(
        &self,
        budget: &Budget,
        mut test: impl FnMut(&Value) -> Result<bool>,
    ) -> Result<[Self; 2]> {
        let (mut passed, mut failed) = (Vec::new(), Vec::new());
        // An 8-byte index for each row, in vectors that may have doubled.
        let _room = budget.lease(cost([self.len(), 16]))?;
        for at in self.present() {
            let rows = if test(&self.value(at))? { &mut passed } else { &mut failed };
            rows.push(at);
        }
        let [passed, failed] = [passed, failed]
            .map(|rows| self.select(budget, rows).map(|part| part.with_tail(self.tail.unknown())));
        Ok([passed?, failed?])
    }

    /// Applies a function to each value, and adds up the weights of equal results.
    pub fn map(&self, budget: &Budget, mut f: impl FnMut(Value) -> Result<Value>) -> Result<Self> {
        let mut mapped = Collector::new(budget, self.total.clone());
        for (value, ways) in self.entries() {
            mapped.add(f(value)?, ways, &[1])?;
        }
        mapped.finish(self.tail.unknown())
    }

    /// Applies a function to each pair of values. This works for any operation, at the price of a
    /// lookup for each pair, so sums, products and comparisons have faster methods.
    #[inline(never)]
    pub fn combine(
        &self,
        budget: &Budget,
        other: &Self,
        f: impl Fn(&Value, &Value) -> Result<Value>,
    ) -> Result<Self> {
        // Two constants, as in `7 / 2`, need no collector.
        if let Some((a, b)) =
            self.only().zip(other.only()).filter(|_| self.total.is_one() && other.total.is_one())
        {
            let value = f(&a, &b)?;
            budget.spend(bulk(&value))?;
            return Ok(Self::certain(value));
        }
        let mut combined = Collector::new(budget, big::product(budget, &self.total, &other.total)?);
        budget.afford(cost([self.present().count(), other.present().count(), LOOKUP as usize]))?;
        // An entry of `theirs` is a 24-byte value and a 16-byte slice.
        let _room = budget.lease(cost([other.len(), 40]))?;
        let theirs: Vec<_> = other.entries().collect();
        for (a, a_ways) in self.entries() {
            theirs.iter().try_for_each(|(b, b_ways)| combined.add(f(&a, b)?, a_ways, b_ways))?;
        }
        combined.finish(self.tail.either(&other.tail))
    }

    /// The odds of minus the value.
    pub fn negated(mut self, budget: &Budget) -> Result<Self> {
        let tail = self.tail.then(Moments::negated);
        match (&self.values, self.whole_ends()) {
            // `i64::MIN` has no negative, so it is left to the other arm to report the overflow.
            (Values::Run(_), Some((low, high))) if low != i64::MIN => {
                budget.spend(cost([self.len(), self.table.width()]))?;
                self.table.reverse();
                Ok(Self { values: Values::Run(-high), tail, ..self })
            }
            _ => {
                let negate =
                    |value: Value| Unary::Negate.apply((&value).try_into()?).map(Value::from);
                Ok(self.map(budget, negate)?.with_tail(tail))
            }
        }
    }
}

/// About how much memory a value holds.
#[inline]
pub(crate) fn footprint(value: &Value) -> u64 {
    if value.as_number().is_some() { 24 } else { 24 + 2 * bulk(value) }
}

/// The first of the whole numbers from `low` to `high`, and how many there are. Fails if working
/// out either end overflowed.
#[inline]
fn span(low: Result<Number>, high: Result<Number>) -> Result<(i64, usize)> {
    let (low, high) = (low?.numerator(), high?.numerator());
    Ok((low, size(high.abs_diff(low)) + 1))
}
