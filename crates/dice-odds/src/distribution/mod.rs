//! The odds of every result of a roll, and the questions that they answer.

mod arithmetic;
mod charged;
pub mod foreign;
#[cfg(feature = "serde")]
pub mod json;
mod moments;
mod origin;
mod process;
mod statistics;

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};

use dashu_int::UBig;
use dice_core::internals::visible;
use dice_core::{Error, ErrorKind, Expr, Number, Result, Value};

pub use process::Versus;

use self::origin::Origin;
use crate::algebra::{Collector, Odds, Tail};
use crate::budget::Budget;
use crate::weights::big;
use crate::{Chance, Fraction, Moment, Options, PlayBounds, Ways};

/// Every result of a roll, each with its ways over one shared total.
///
/// A roll without a top also has an [`unresolved`](Self::unresolved) weight, of results that are
/// not listed or are listed a little short. The ways and that weight sum to exactly the total.
///
/// [`exactly`](Self::exactly), [`at_least`](Self::at_least), [`at_most`](Self::at_most) and
/// [`between`](Self::between) are exact all the same where further explosions can only raise the
/// result, for any target up to the highest that is listed. For that they solve the roll again, with
/// the [`Options`] that it was solved with, and all such questions share one limit of work. If that
/// is refused or cancelled, or the distribution was made from another, they give a range.
///
/// ```
/// let d6x = dice_odds::odds(&dice_core::ready::d6x())?;
/// assert!(!d6x.unresolved().is_zero());
/// assert_eq!(d6x.at_least(7)?.to_string(), "1/6");
/// # Ok::<(), dice_core::Error>(())
/// ```
///
/// Two distributions are equal if they give each result the same chance.
#[derive(Clone)]
pub struct Distribution {
    /// Every row has some weight.
    odds: Odds,
    unresolved: UBig,
    /// The mean and the variance, once they have been asked for. Either may be unknown.
    moments: OnceLock<Box<[Option<Moment>; 2]>>,
    /// The limits of what is made from it, unless they are the default. A watcher that panics
    /// leaves no distribution half changed, since none is ever changed.
    options: Option<Arc<AssertUnwindSafe<Options>>>,
    /// Only for the odds of a roll that has unresolved weight.
    origin: Option<Arc<AssertUnwindSafe<Origin>>>,
    condition: Option<Box<Chance>>,
    play: Option<Box<PlayBounds>>,
}

/// One result of a [`Distribution`].
#[derive(Clone, Copy)]
pub struct Outcome<'a> {
    odds: &'a Odds,
    at: usize,
}

impl Distribution {
    #[inline]
    pub(crate) fn new(mut odds: Odds) -> Self {
        let unresolved = if odds.tail.is_none() { UBig::ZERO } else { &odds.total - odds.mass() };
        if unresolved.is_zero() {
            odds.tail = Tail::None;
        }
        Self {
            odds,
            unresolved,
            moments: OnceLock::new(),
            options: None,
            origin: None,
            condition: None,
            play: None,
        }
    }

    #[inline]
    pub(crate) fn with_condition(self, condition: Option<Chance>) -> Self {
        Self { condition: condition.map(Box::new), ..self }
    }

    #[inline]
    pub(crate) fn with_play(self, play: Option<PlayBounds>) -> Self {
        Self { play: play.map(Box::new), ..self }
    }

    /// Keeps the roll that these are the odds of, to solve it again for an exact chance or a surer mean.
    #[cold]
    pub(crate) fn remember(&mut self, roll: &Expr, options: &Options) {
        self.origin = Some(Arc::new(AssertUnwindSafe(Origin::new(roll.clone(), options.clone()))));
    }

    #[inline]
    pub(crate) fn is_resolved(&self) -> bool {
        self.unresolved.is_zero()
    }

    /// One result that is certain, such as the start of a process.
    pub fn certain(value: impl Into<Value>) -> Self {
        Self::new(Odds::certain(value.into()))
    }

    /// Each result with its share of all the weights. A result may be given more than once.
    ///
    /// ```
    /// let weather = dice_odds::Distribution::from_weights([("rain", 1), ("sun", 3)])?;
    /// assert_eq!(weather.to_string(), "rain: 1/4\nsun: 3/4");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If no weight is above 0, or there are too many results for the default [`Options`].
    pub fn from_weights(
        weights: impl IntoIterator<Item = (impl Into<Value>, u64)>,
    ) -> Result<Self> {
        let ways = weights.into_iter().map(|(value, weight)| (value.into(), weight.into()));
        Self::from_ways(ways.collect())
    }

    /// Sets the limits and the watcher of each method that makes a new distribution, of
    /// [`versus`](Self::versus), and of solving again for an exact chance. What they make has the
    /// same options.
    ///
    /// Without this each call has the default limits to itself, unless the odds came of
    /// [pooled](Options::pooled) options.
    #[must_use]
    pub fn with_options(self, options: Options) -> Self {
        let origin = self.origin.as_ref().map(|origin| origin.with_options(options.clone()));
        let origin = origin.map(|origin| Arc::new(AssertUnwindSafe(origin)));
        Self { options: Some(Arc::new(AssertUnwindSafe(options))), origin, ..self }
    }

    fn within_limits<T>(&self, work: impl FnOnce(&Budget) -> Result<T>) -> Result<T> {
        let default = Options::default();
        work(&Budget::new(self.options.as_ref().map_or(&default, |options| &options.0)))
    }

    /// A distribution that is made from this one, and so has its options.
    fn derive(&self, make: impl FnOnce(&Budget) -> Result<Odds>) -> Result<Self> {
        let odds =
            self.within_limits(|budget| make(budget)?.approximated(budget)?.compact(budget))?;
        Ok(Self { options: self.options.clone(), ..Self::new(odds) })
    }

    /// The results that can happen, ascending.
    pub fn outcomes(
        &self,
    ) -> impl ExactSizeIterator<Item = Outcome<'_>> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|at| Outcome { odds: &self.odds, at })
    }

    /// How many results are listed, which is at least 1.
    #[expect(clippy::len_without_is_empty, reason = "it is never empty")]
    pub fn len(&self) -> usize {
        self.odds.len()
    }

    /// The total that all ways are out of. For plain dice it is the product of their sides;
    /// otherwise only the ratios are promised.
    pub fn total_ways(&self) -> Ways {
        Ways(self.odds.total.clone())
    }

    /// The ways that no listed result accounts for.
    pub fn unresolved_ways(&self) -> Ways {
        Ways(self.unresolved.clone())
    }

    /// The chance that no listed result accounts for. It is 0 unless dice explode without end.
    pub fn unresolved(&self) -> Fraction {
        Fraction::new(self.unresolved.clone(), &self.odds.total)
    }

    /// How likely it was, at one try, that the conditions held. That is known if the whole roll is a run of `let`s with a
    /// `given`, as `let r = d6; given r>4; r` is, and these are its own odds.
    pub fn condition(&self) -> Option<&Chance> {
        self.condition.as_deref()
    }

    /// What the choices of its roll rest on. It is `None` if there are none, or all were exact and of the whole game.
    pub fn play(&self) -> Option<PlayBounds> {
        self.play.as_deref().copied()
    }

    /// Whether every result is a number.
    pub fn is_numeric(&self) -> bool {
        self.odds.ends().is_some()
    }

    /// The chance of one result. To read every result use [`outcomes`](Self::outcomes), which never
    /// solves the roll again.
    pub fn exactly(&self, value: impl Into<Value>) -> Chance {
        match value.into() {
            Value::Number(number) => self.chance_from(number, number),
            value => self.chance_that(|result| *result == value),
        }
    }

    /// The chance of a number or more. For a roll without a top, [`at_least`](crate::at_least)
    /// is also exact past the highest result that is listed.
    ///
    /// # Errors
    /// If a result is not a number.
    pub fn at_least(&self, least: impl Into<Number>) -> Result<Chance> {
        self.between(least, i64::MAX)
    }

    /// The chance of a number or less.
    ///
    /// # Errors
    /// If a result is not a number.
    pub fn at_most(&self, most: impl Into<Number>) -> Result<Chance> {
        self.between(i64::MIN, most)
    }

    /// The chance of a number from `least` to `most`, both included.
    ///
    /// # Errors
    /// If a result is not a number.
    pub fn between(&self, least: impl Into<Number>, most: impl Into<Number>) -> Result<Chance> {
        self.odds.demand_numbers()?;
        Ok(self.chance_from(least.into(), most.into()))
    }

    fn chance_from(&self, least: Number, most: Number) -> Chance {
        let exact = self.origin.as_ref().and_then(|origin| {
            // `at_least(7)` need not tell 7 from 8, but `at_most(7)` must.
            let is_open = most == i64::MAX.into();
            let needed = if is_open { least } else { most.checked_add(Number::ONE).ok()? };
            origin.exact_below(needed, self.odds.ends()?)
        });
        let range = Value::from(least)..=Value::from(most);
        exact.as_deref().unwrap_or(self).chance_that(|value| range.contains(value))
    }

    /// The chance of any result that passes a test. It reads only what is listed, so it is a range
    /// if any weight is unresolved.
    pub fn chance_that(&self, mut test: impl FnMut(&Value) -> bool) -> Chance {
        let ways = self.odds.table.sum((0..self.len()).filter(|&at| test(&self.odds.value(at))));
        Chance::new(ways, &self.unresolved, &self.odds.total)
    }

    #[inline]
    pub(crate) fn unresolved_chance(&self) -> f64 {
        if self.unresolved.is_zero() {
            return 0.0;
        }
        big::share(&self.unresolved, &self.odds.total)
    }
}

/// The odds of results whose ways sum to no more than `total`.
fn listing(
    budget: &Budget,
    results: impl IntoIterator<Item = (Value, UBig)>,
    total: UBig,
    tail: Tail,
) -> Result<Odds> {
    let mut odds = Collector::new(budget, total);
    for (value, ways) in results.into_iter().filter(|(_, ways)| !ways.is_zero()) {
        odds.add(value, &big::words(&ways), &[1])?;
    }
    let odds = Some(odds.finish(tail)?).filter(|odds| !odds.is_empty());
    odds.ok_or_else(|| Error::new(ErrorKind::Invalid, "no result has any weight"))
}

impl Outcome<'_> {
    /// The result.
    pub fn value(&self) -> Value {
        self.odds.value(self.at)
    }

    /// Its ways, out of [`Distribution::total_ways`].
    pub fn ways(&self) -> Ways {
        Ways(big::from_words(self.odds.table.row(self.at)))
    }

    /// Its ways over the total, in lowest terms.
    pub fn fraction(&self) -> Fraction {
        Fraction::new(self.ways().0, &self.odds.total)
    }

    /// Its ways over the total, as a float.
    pub fn probability(&self) -> f64 {
        big::ratio(self.odds.table.row(self.at), &big::words(&self.odds.total))
    }
}

impl PartialEq for Distribution {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |(a, b): (Outcome, Outcome)| {
            a.value() == b.value()
                && a.ways().0 * &other.odds.total == b.ways().0 * &self.odds.total
        };
        self.len() == other.len() && self.outcomes().zip(other.outcomes()).all(is_same)
    }
}

impl Eq for Distribution {}

/// A line for each result, such as `7: 1/6`, and one for any weight that is unresolved. With a
/// precision, as in `{:.4}`, the chances are decimals.
impl fmt::Display for Distribution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, outcome) in self.outcomes().enumerate() {
            let start = if at == 0 { "" } else { "\n" };
            write!(f, "{start}{}: ", visible(&outcome.value().to_string()))?;
            outcome.fraction().fmt(f)?;
        }
        if !self.unresolved.is_zero() {
            f.write_str("\nunresolved: ")?;
            self.unresolved().fmt(f)?;
        }
        Ok(())
    }
}

impl fmt::Debug for Distribution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Distribution")
            .field("outcomes", &self.outcomes().collect::<Vec<_>>())
            .field("total_ways", &self.total_ways())
            .field("unresolved_ways", &self.unresolved_ways())
            .finish()
    }
}

impl fmt::Debug for Outcome<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.value(), self.ways())
    }
}
