//! What a table asks of each roll, and the answers.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use dice_core::{Error, ErrorKind, Expr, Number, Value};
use dice_odds::{Chance, Distribution, Fraction, Options};

use super::{Cell, Dimension, Measure, Numbers};
use crate::error::{invalid, quoted};
use crate::figures;

/// What the cells of a table say about a roll.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Question {
    /// Its mean.
    Mean,
    /// The chance that it is true, which any number but 0 is.
    Chance,
    /// The chance of each of these numbers or more.
    AtLeast(Numbers),
    /// The chance of each of these numbers or less.
    AtMost(Numbers),
    /// The chance of each of these results.
    Exactly(Vec<Value>),
    /// The chance of every result that it can have, of which there may be 100.
    Outcomes,
    /// The lowest result that it is at or below at least half of the time.
    Median,
    /// The lowest result that it is at or below at least this share of the time, from 0 to 1.
    Quantile(Number),
    /// Its standard deviation.
    StdDev,
}

/// No two results are further apart, so unresolved weight moves a mean by at most this times itself.
const WIDEST_GAP: f64 = u64::MAX as f64;

const MOST_OUTCOMES: usize = 100;

/// What is kept of one roll's odds, until the table's question and its results are all known.
#[derive(Debug)]
pub enum Answer {
    Cells(Vec<Cell>),
    /// The chance of each result, ascending, and the chance of one that is not listed.
    Outcomes(Vec<(Value, Cell)>, Cell),
}

impl Question {
    pub(super) fn measure(&self) -> Measure {
        match self {
            Self::Mean => Measure::Mean,
            Self::Median => Measure::Median,
            Self::Quantile(_) => Measure::Quantile,
            Self::StdDev => Measure::StdDev,
            _ => Measure::Chance,
        }
    }

    /// What tells the cells of one answer apart. The results of `Outcomes` are not yet known.
    pub(super) fn parts(&self) -> (Dimension, Vec<Value>) {
        let values = |targets: &Numbers| targets.as_slice().iter().map(|&n| n.into()).collect();
        match self {
            Self::Mean | Self::Chance | Self::Median | Self::Quantile(_) | Self::StdDev => {
                (Dimension::Measure, vec![self.measure().name().into()])
            }
            Self::AtLeast(targets) => (Dimension::AtLeast, values(targets)),
            Self::AtMost(targets) => (Dimension::AtMost, values(targets)),
            Self::Exactly(results) => (Dimension::Result, results.clone()),
            Self::Outcomes => (Dimension::Result, Vec::new()),
        }
    }

    /// What heads the column of one of its parts, beside those of other questions.
    pub(super) fn heading(&self, part: &Value) -> String {
        let part = figures::value(part);
        match self {
            Self::Mean | Self::Chance | Self::Median | Self::StdDev => part,
            Self::Quantile(share) => {
                let percent = share.checked_mul(100.into()).unwrap_or(*share);
                format!("Quantile {}%", figures::number(percent))
            }
            Self::AtLeast(_) => format!("At least {part}"),
            Self::AtMost(_) => format!("At most {part}"),
            Self::Exactly(_) | Self::Outcomes => format!("Exactly {part}"),
        }
    }

    /// The question in words.
    pub(super) fn phrase(&self) -> String {
        let (lead, any) = match self {
            Self::Mean | Self::Chance | Self::Median | Self::StdDev => {
                return self.measure().name().to_lowercase();
            }
            Self::Quantile(share) => return format!("quantile {}", figures::number(*share)),
            Self::AtLeast(_) => ("chance of at least", "each target"),
            Self::AtMost(_) => ("chance of at most", "each target"),
            Self::Exactly(_) | Self::Outcomes => ("chance of", "each result"),
        };
        match self.parts().1.as_slice() {
            [only] => format!("{lead} {}", figures::value(only)),
            _ => format!("{lead} {any}"),
        }
    }

    /// Asks about `roll`, whose odds are `odds`.
    pub(super) fn answer(
        &self,
        roll: &Expr,
        odds: &Distribution,
        options: &Options,
    ) -> Result<Answer, Error> {
        let (mut answer, condition) =
            (self.figures(roll, odds, options)?, figures::condition_of(odds));
        match &mut answer {
            Answer::Cells(cells) => cells.iter_mut().for_each(|cell| cell.condition = condition),
            Answer::Outcomes(listed, unlisted) => {
                let cells = listed.iter_mut().map(|(_, cell)| cell).chain([unlisted]);
                cells.for_each(|cell| cell.condition = condition);
            }
        }
        Ok(answer)
    }

    fn figures(
        &self,
        roll: &Expr,
        odds: &Distribution,
        options: &Options,
    ) -> Result<Answer, Error> {
        // A tail that the list of outcomes leaves unresolved may still be exact for one target.
        let listed = odds.unresolved_ways().is_zero();
        let each = |targets: &Numbers, chance: &dyn Fn(Number) -> Result<Chance, Error>| {
            let cells = targets.as_slice().iter().map(|&target| chance(target).map(Cell::of));
            cells.collect::<Result<_, _>>()
        };
        let within = |ranges: Vec<RangeInclusive<Value>>| -> Result<Vec<Cell>, Error> {
            Ok(options.chances_within(odds, &ranges)?.into_iter().map(Cell::of).collect())
        };
        // Numbers sort first, so if the last result is one, all are.
        let demand_numbers =
            || odds.outcomes().next_back().map(|last| Number::try_from(&last.value())).transpose();
        let with_moments = || demand_numbers().and(options.find_moments(odds)).map(|()| odds);
        let each_within = |targets: &Numbers, range: fn(Value) -> RangeInclusive<Value>| {
            demand_numbers()?;
            within(targets.as_slice().iter().map(|&target| range(target.into())).collect())
        };
        let exactly = |results: &[Value]| {
            within(results.iter().map(|result| result.clone()..=result.clone()).collect())
        };
        Ok(Answer::Cells(match self {
            Self::Mean => vec![with_moments().map(Cell::mean)?],
            Self::StdDev => vec![with_moments().map(Cell::std_dev)?],
            Self::Median => {
                vec![Cell { measure: Measure::Median, ..Cell::quantile(odds, Number::new(1, 2)?)? }]
            }
            Self::Quantile(share) => vec![Cell::quantile(odds, *share)?],
            Self::Chance if !odds.is_numeric() => {
                return Err(invalid("only a number can be true, and this roll has other results"));
            }
            Self::Chance => vec![Cell::of(options.chance_that(odds, |value| *value != 0)?)],
            Self::AtLeast(targets) if listed => each_within(targets, |n| n..=i64::MAX.into())?,
            Self::AtLeast(targets) => each(targets, &|n| options.at_least(roll, n))?,
            Self::AtMost(targets) if listed => each_within(targets, |n| i64::MIN.into()..=n)?,
            Self::AtMost(targets) => each(targets, &|n| options.at_most(roll, n))?,
            Self::Exactly(results) => exactly(results)?,
            Self::Outcomes => {
                check_outcomes(odds.len())?;
                let values: Vec<_> = odds.outcomes().map(|outcome| outcome.value()).collect();
                let cells = exactly(&values)?;
                let unlisted = Cell::of(options.chance_that(odds, |_| false)?);
                return Ok(Answer::Outcomes(values.into_iter().zip(cells).collect(), unlisted));
            }
        }))
    }
}

impl Answer {
    /// Every result that any of the answers lists, ascending.
    pub fn results<'a>(answers: impl Iterator<Item = &'a Self>) -> Result<Vec<Value>, Error> {
        let mut results = BTreeSet::new();
        for answer in answers {
            if let Self::Outcomes(listed, _) = answer {
                results.extend(listed.iter().map(|(value, _)| value));
                check_outcomes(results.len())?;
            }
        }
        Ok(results.into_iter().cloned().collect())
    }

    /// A cell for each of the question's parts.
    pub fn into_cells(self, parts: &[Value]) -> Vec<Cell> {
        match self {
            Self::Cells(cells) => cells,
            Self::Outcomes(listed, unlisted) => {
                let find = |part| listed.binary_search_by(|(value, _)| value.cmp(part));
                let cell = |part| find(part).map_or(&unlisted, |at| &listed[at].1).clone();
                parts.iter().map(cell).collect()
            }
        }
    }
}

impl Cell {
    pub(super) fn unknown(measure: Measure) -> Self {
        Self {
            measure,
            number: f64::NAN,
            exact: None,
            error: 0.0,
            likely_error: 0.0,
            condition: None,
        }
    }

    pub(super) fn of(chance: Chance) -> Self {
        let (low, unknown) = (chance.low(), Self::unknown(Measure::Chance));
        if chance.is_exact() {
            return Self { number: figures::fraction_to_chance(&low), exact: Some(low), ..unknown };
        }
        let number = low.to_f64().clamp(figures::LEAST, figures::MOST);
        Self { number, error: (chance.high().to_f64() - number).max(figures::LEAST), ..unknown }
    }

    /// The mean of numbers, whose moments have been found.
    fn mean(odds: &Distribution) -> Self {
        let Ok(mean) = odds.mean() else { return Self::unknown(Measure::Mean) };
        let exact = mean.exact();
        let error = if exact.is_some() { 0.0 } else { unresolved(odds) * WIDEST_GAP };
        Self {
            measure: Measure::Mean,
            number: mean.to_f64(),
            exact,
            error,
            likely_error: mean.error(),
            condition: None,
        }
    }

    fn std_dev(odds: &Distribution) -> Self {
        let Ok(variance) = odds.variance() else { return Self::unknown(Measure::StdDev) };
        let number = variance.to_f64().sqrt();
        let error = match variance.exact() {
            Some(_) => 0.0,
            None => figures::root_error(number, 2.0 * unresolved(odds) * WIDEST_GAP * WIDEST_GAP),
        };
        let likely_error = figures::root_error(number, variance.error());
        Self { measure: Measure::StdDev, number, exact: None, error, likely_error, condition: None }
    }

    /// It is sure if enough is known to lie on each side of it, wherever the unresolved weight does.
    fn quantile(odds: &Distribution, share: Number) -> Result<Self, Error> {
        let result = odds.quantile(share.to_f64())?;
        let is_sure = odds.unresolved_ways().is_zero()
            || (odds.at_most(result)?.low() >= Fraction::from(share)
                && odds.at_least(result)?.low() > Fraction::from(Number::ONE.checked_sub(share)?));
        let error = if is_sure { 0.0 } else { WIDEST_GAP };
        let exact = is_sure.then(|| result.into());
        Ok(Self { number: result.to_f64(), exact, error, ..Self::unknown(Measure::Quantile) })
    }
}

fn unresolved(odds: &Distribution) -> f64 {
    odds.unresolved().to_f64().max(figures::LEAST)
}

/// Refuses a text that the notation never mentions and no roll gives, which is likely misspelt.
pub fn check_spelling(result: &Value, is_known: impl FnOnce() -> bool) -> Result<(), Error> {
    match result.as_text() {
        Some(text) if !is_known() => Err(Error::new(
            ErrorKind::UnknownName,
            format!("the roll never gives the result `{}`", quoted(text)),
        )),
        _ => Ok(()),
    }
}

fn check_outcomes(count: usize) -> Result<(), Error> {
    if count <= MOST_OUTCOMES {
        return Ok(());
    }
    let message = format!("a table has room for {MOST_OUTCOMES} results, and this roll has more");
    Err(Error::new(ErrorKind::Limit, message)
        .with_hint("group them with `case`, or ask for the chance of at least some targets"))
}
