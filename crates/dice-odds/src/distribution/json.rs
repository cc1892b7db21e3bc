//! Results as the documented JSON. Big integers and fractions are strings.

#![allow(missing_docs, missing_debug_implementations, reason = "visible only through `internals`")]

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use dice_core::internals::json::{Exact, Valued};
use dice_core::{Number, Value};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::listing;
use crate::algebra::{Moments, Tail};
use crate::budget::Budget;
use crate::{Chance, Distribution, Fraction, Moment, Options, Outcome, PlayBounds, Ways};

/// The odds as they are written. A caller may have a quicker way to write the outcomes.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(concrete(O = Vec<OutcomeRecord>)))]
pub struct OddsRecord<O = Vec<OutcomeRecord>> {
    /// The sum of all the ways and `unresolved_ways`.
    total_ways: Exact,
    /// What no listed outcome holds, as when dice explode without end.
    unresolved_ways: Exact,
    /// The same, as a chance.
    unresolved: f64,
    /// Ascending.
    outcomes: O,
    #[serde(flatten)]
    summary: Summary,
    /// How likely the condition was, if the roll has a `given`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    condition: Option<ChanceRecord>,
    /// What its choices rest on, unless all were exact and of the whole game.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    play: Option<PlayBounds>,
}

#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Summary {
    /// Null if it is not exact, or the roll is not a number.
    mean: Option<Exact>,
    variance: Option<Exact>,
    /// Null if the roll is not a number, or if it is infinite or unknown, as `std_dev` may be too.
    approximate_mean: Option<f64>,
    std_dev: Option<f64>,
    median: Option<f64>,
}

/// One result of a roll, with its weight.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Outcome"))]
pub struct OutcomeRecord {
    #[serde(flatten)]
    value: Valued,
    ways: Exact,
    probability: f64,
}

/// The truth is from `low` to `high`, which are mostly equal. `probability` is `low`.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Bounds"))]
pub struct ChanceRecord {
    low: Exact,
    high: Exact,
    probability: f64,
}

struct Outcomes<'a>(&'a Distribution);

impl<O> OddsRecord<O> {
    pub fn of(odds: &Distribution, outcomes: O) -> Self {
        let moments = odds.moments().ok();
        let [mean, variance] = [0, 1].map(|at| moments.and_then(|moments| moments[at].as_ref()));
        Self {
            total_ways: Exact::of(odds.total_ways()),
            unresolved_ways: Exact::of(odds.unresolved_ways()),
            unresolved: odds.unresolved_chance(),
            outcomes,
            condition: odds.condition().map(ChanceRecord::of),
            play: odds.play(),
            summary: Summary {
                mean: mean.and_then(Moment::exact).map(Exact::of),
                variance: variance.and_then(Moment::exact).map(Exact::of),
                approximate_mean: mean.map(Moment::to_f64),
                std_dev: variance.map(|variance| variance.to_f64().sqrt()),
                median: odds.median().ok().map(Number::to_f64),
            },
        }
    }
}

impl OddsRecord {
    /// That of AnyDice's empty die, which no [`Distribution`] can be.
    pub fn empty() -> Self {
        let [total_ways, unresolved_ways] = [0, 0].map(Exact::of);
        let (outcomes, summary) = (Vec::new(), Summary::default());
        Self {
            total_ways,
            unresolved_ways,
            unresolved: 0.0,
            outcomes,
            summary,
            condition: None,
            play: None,
        }
    }
}

impl OutcomeRecord {
    /// `ways` displays as the outcome's do.
    pub fn of(outcome: &Outcome, ways: impl ToString) -> Self {
        let (value, probability) = (Valued::of(&outcome.value()), outcome.probability());
        Self { value, ways: Exact::of(ways), probability }
    }
}

impl ChanceRecord {
    pub fn of(chance: &Chance) -> Self {
        let [low, high] = [chance.low(), chance.high()].map(Exact::of);
        Self { low, high, probability: chance.probability() }
    }
}

impl Serialize for Distribution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        OddsRecord::of(self, Outcomes(self)).serialize(serializer)
    }
}

impl Serialize for Outcomes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.outcomes())
    }
}

impl Serialize for Outcome<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        OutcomeRecord::of(self, self.ways()).serialize(serializer)
    }
}

impl Serialize for Chance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ChanceRecord::of(self).serialize(serializer)
    }
}

impl Serialize for Ways {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Serialize for Fraction {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Reads what it writes, or a line of `dice odds --format json`. The floats are not looked at. It
/// is refused if its ways do not sum to its total, or if it is too large for the default [`Options`].
impl<'de> Deserialize<'de> for Distribution {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Stored {
            total_ways: Ways,
            unresolved_ways: Ways,
            outcomes: Vec<StoredOutcome>,
            mean: Option<Fraction>,
            variance: Option<Fraction>,
            condition: Option<StoredChance>,
            play: Option<PlayBounds>,
        }
        #[derive(Deserialize)]
        struct StoredChance {
            low: Fraction,
            high: Fraction,
        }

        #[derive(Deserialize)]
        struct StoredOutcome {
            #[serde(flatten)]
            value: Value,
            ways: Ways,
        }

        let Stored { total_ways, unresolved_ways, outcomes, mean, variance, condition, play } =
            Stored::deserialize(deserializer)?;
        let listed: UBig = outcomes.iter().map(|outcome| &outcome.ways.0).sum();
        if listed + unresolved_ways.0 != total_ways.0 {
            return Err(D::Error::custom("the ways do not sum to `total_ways`"));
        }
        let condition = condition.map(|StoredChance { low, high }| {
            Chance::between(low, high)
                .ok_or_else(|| D::Error::custom("the `condition` is no chance"))
        });
        let condition = condition.transpose()?;
        // The moments of a roll without a top cannot be worked out from what is listed.
        let tail = mean.zip(variance).map(|(mean, variance)| Moments::new(mean.0, variance.0));
        let results = outcomes.into_iter().map(|outcome| (outcome.value, outcome.ways.0));
        let (options, tail) = (Options::default(), tail.map_or(Tail::Unknown, Tail::from));
        let odds = listing(&Budget::new(&options), results, total_ways.0, tail);
        odds.map(|odds| Self::new(odds).with_condition(condition).with_play(play))
            .map_err(D::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Ways {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let ways = String::deserialize(deserializer)?.parse().map(Self);
        ways.map_err(|_| D::Error::custom("a count of ways is a string of digits"))
    }
}

impl<'de> Deserialize<'de> for Fraction {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let (top, bottom) = text.split_once('/').unwrap_or((&text, "1"));
        match (top.parse::<IBig>(), bottom.parse::<UBig>()) {
            (Ok(top), Ok(bottom)) if !bottom.is_zero() => Ok(Self(RBig::from_parts(top, bottom))),
            _ => Err(D::Error::custom("a fraction is a string such as \"-7/2\" or \"3\"")),
        }
    }
}
