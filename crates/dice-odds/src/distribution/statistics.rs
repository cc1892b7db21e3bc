//! The numbers that sum up a distribution.

use dashu_int::ops::UnsignedAbs;
use dashu_ratio::RBig;
use dice_core::{Error, ErrorKind, Number, Result, Value};

use crate::algebra::Tail;
use crate::budget::Budget;
use crate::weights::{big, row};
use crate::{Distribution, Fraction, Moment, Options};

/// Statistics. Those that return a [`Result`] fail if a result is not a number.
impl Distribution {
    /// The mean. It is exact for sums, differences and plain counts of exploding dice too.
    pub fn mean(&self) -> Result<Moment> {
        self.moments().map(|[mean, _]| mean)
    }

    /// The variance, which is exact where the mean is.
    pub fn variance(&self) -> Result<Moment> {
        self.moments().map(|[_, variance]| variance)
    }

    /// The standard deviation.
    pub fn std_dev(&self) -> Result<f64> {
        Ok(self.variance()?.to_f64().sqrt())
    }

    /// The lowest result such that at least half of the listed weight is no higher.
    pub fn median(&self) -> Result<Number> {
        self.quantile(0.5)
    }

    /// The lowest result such that at least this share of the listed weight is no higher. The share
    /// is from 0 to 1, and is read as the simplest fraction that gives that float: 0.05 is 1/20.
    pub fn quantile(&self, share: f64) -> Result<Number> {
        self.odds.demand_numbers()?;
        let Some(exact) = RBig::simplest_from_f64(share).filter(|_| (0.0..=1.0).contains(&share))
        else {
            return Err(Error::new(
                ErrorKind::Invalid,
                format!("a quantile is from 0 to 1, not {share}"),
            ));
        };
        let needed =
            (exact * RBig::from(&self.odds.total - &self.unresolved)).ceil().unsigned_abs();
        let needed = big::words(&needed);
        let mut sum = vec![0; self.odds.table.width() + 1];
        let at = self.odds.table.rows().position(|ways| {
            row::add(&mut sum, ways);
            row::compare(&sum, &needed).is_ge()
        });
        (&self.odds.value(at.unwrap_or(0))).try_into()
    }

    /// The likeliest results, ascending.
    pub fn modes(&self) -> Vec<Value> {
        let most = self.odds.table.rows().max_by(|a, b| row::compare(a, b));
        (0..self.len())
            .filter(|&at| Some(self.odds.table.row(at)) == most)
            .map(|at| self.odds.value(at))
            .collect()
    }

    /// The lowest result that is listed, if all are numbers.
    pub fn min(&self) -> Option<Number> {
        self.odds.ends().map(|(low, _)| low)
    }

    /// The highest result that is listed, if all are numbers. A roll without a top goes higher;
    /// [`Expr::bounds`](dice_core::Expr::bounds) tells.
    pub fn max(&self) -> Option<Number> {
        self.odds.ends().map(|(_, high)| high)
    }

    /// The mean and the variance, whatever they cost.
    pub(super) fn moments(&self) -> Result<[Moment; 2]> {
        let unlimited = Options::default().with_work(u64::MAX).with_memory(u64::MAX);
        self.moments_within(&Budget::new(&unlimited)).cloned()
    }

    /// The mean and the variance, which are worked out only once.
    pub(super) fn moments_within(&self, budget: &Budget) -> Result<&[Moment; 2]> {
        if let Some(known) = self.moments.get() {
            return Ok(known);
        }
        self.odds.demand_numbers()?;
        let (moments, is_exact) = match &self.odds.tail {
            Tail::Known(moments) => ((**moments).clone(), true),
            tail => {
                let listed = self.odds.listed_moments(budget)?;
                (listed.expect("the results are numbers"), tail.is_none())
            }
        };
        budget.spend(moments.reducing_cost())?;
        let both = [moments.mean(), moments.variance()]
            .map(|value| Moment { value: Fraction(value), is_exact });
        Ok(self.moments.get_or_init(|| Box::new(both)))
    }
}
