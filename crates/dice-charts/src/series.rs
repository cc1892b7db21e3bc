//! What every chart is drawn from: values with their chances, or with any other numbers.

use std::collections::BTreeMap;

use dice_core::Value;
use dice_odds::Distribution;

use crate::figures;

/// Numbers under a name: the exact odds of a roll, how often each result was seen, or any others.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub(crate) name: String,
    pub(crate) unit: Unit,
    /// Ascending, without repeats.
    pub(crate) points: Vec<Point>,
    /// The caller's categories as they were given, with any that never came up. It is empty if
    /// `points` has them all, and in that order.
    pub(crate) categories: Vec<Value>,
    pub(crate) unresolved: f64,
    /// Whether none of that lies below the first point, and whether none lies above the last.
    pub(crate) sure_ends: (bool, bool),
    /// How likely the condition of its `given` was.
    pub(crate) condition: Option<f64>,
    /// How many rolls were counted, if they were.
    pub(crate) trials: Option<u128>,
    /// How often each point came up, if they were counted.
    pub(crate) counts: Vec<u128>,
    /// Whether its 0 and 1 are no and yes.
    pub(crate) is_yes_or_no: bool,
    /// What other charts know it by, if that is not its name.
    pub(crate) key: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Point {
    pub value: Value,
    /// Among odds it is never 0, however unlikely the value is.
    pub amount: f64,
}

/// What the amounts of a series are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unit {
    /// The chances of one roll's results, which may be added up into bins and tails.
    Odds,
    /// Chances of separate rolls, such as that of a hit at each level.
    Chance,
    /// Any numbers.
    Plain,
}

impl Series {
    /// The exact odds of a roll, with whatever weight is unresolved.
    pub fn exact(name: impl Into<String>, odds: &Distribution) -> Self {
        let points = odds.outcomes().map(|outcome| Point {
            value: outcome.value(),
            amount: outcome.probability().max(figures::LEAST),
        });
        let unresolved = figures::fraction_to_chance(&odds.unresolved());
        Self {
            unresolved,
            condition: figures::condition_of(odds),
            ..Self::new(name.into(), Unit::Odds, points.collect(), Vec::new())
        }
    }

    /// Rolls that were simulated or recorded: each value with the number of times that it came up.
    ///
    /// The counts of a repeated value are added. Numbers may come in any order. Categories, such as
    /// "miss" and "hit", are shown in the order given, even those with a count of 0.
    pub fn observed<V: Into<Value>>(
        name: impl Into<String>,
        counts: impl IntoIterator<Item = (V, u64)>,
    ) -> Self {
        let (mut tally, given) =
            gathered(counts, |sum: &mut u128, count| *sum += u128::from(count));
        tally.retain(|_, count| *count > 0);
        let trials: u128 = tally.values().sum();
        let counts = tally.values().copied().collect();
        let point = |(value, count)| Point { value, amount: count as f64 / trials as f64 };
        let points = tally.into_iter().map(point).collect();
        Self { trials: Some(trials), counts, ..Self::new(name.into(), Unit::Odds, points, given) }
    }

    /// Any numbers, each at a number or a category of its own, such as mean damage by level.
    ///
    /// They are shown as they are: never as percentages, folded or binned. Categories keep the order
    /// given, and of two amounts for one value the later stands.
    ///
    /// ```
    /// use dice_charts::{Chart, Series, TextStyle};
    ///
    /// let damage = Series::amounts("Mean damage", [(1, 3.5), (5, 7.0)]);
    /// let text = Chart::bars([damage])?.to_text(&TextStyle::default().with_width(4))?;
    /// assert_eq!(text, "1  3.50 ██\n5  7.00 ████");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    pub fn amounts<V: Into<Value>>(
        name: impl Into<String>,
        amounts: impl IntoIterator<Item = (V, f64)>,
    ) -> Self {
        let (amounts, given) = gathered(amounts, |kept: &mut f64, amount| *kept = amount);
        let points = amounts.into_iter().map(|(value, amount)| Point { value, amount }).collect();
        Self::new(name.into(), Unit::Plain, points, given)
    }

    /// Labels its 0 and its 1 as no and yes, for a roll such as `sum(3d6)>=10`. CSV keeps the numbers, as
    /// does a chart that is cumulative or has any other results.
    #[must_use]
    pub fn yes_or_no(self) -> Self {
        let is_yes_or_no =
            self.unit == Unit::Odds && self.points.iter().all(|it| it.value == 0 || it.value == 1);
        Self { is_yes_or_no, ..self }
    }

    #[cfg(any(feature = "plotters", feature = "vega-lite"))]
    pub(crate) fn key(&self) -> &str {
        self.key.as_deref().unwrap_or(&self.name)
    }

    /// The name that titles and legends show.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether every result is a number, as a cumulative chart needs.
    pub fn is_numeric(&self) -> bool {
        self.points.iter().all(|point| matches!(point.value, Value::Number(_)))
    }

    fn new(name: String, unit: Unit, points: Vec<Point>, categories: Vec<Value>) -> Self {
        let (unresolved, trials, counts) = (0.0, None, Vec::new());
        let mut series = Self {
            name,
            unit,
            points,
            categories,
            unresolved,
            trials,
            counts,
            sure_ends: (false, false),
            condition: None,
            is_yes_or_no: false,
            key: None,
        };
        let listed = series.points.iter().map(|point| &point.value);
        if series.is_numeric() || listed.eq(&series.categories) {
            series.categories = Vec::new();
        }
        series
    }
}

impl Unit {
    /// An amount as a reader sees it. One that is [missing](crate::layout::MISSING) is blank.
    pub fn spell(self, amount: f64, decimals: usize) -> String {
        match self {
            _ if amount.is_nan() => String::new(),
            Self::Odds | Self::Chance => figures::percent(amount, decimals),
            Self::Plain => figures::fixed(amount, decimals),
        }
    }
}

/// What each value comes to, and the values in the order first given.
fn gathered<V: Into<Value>, N, Sum: Default>(
    pairs: impl IntoIterator<Item = (V, N)>,
    add: impl Fn(&mut Sum, N),
) -> (BTreeMap<Value, Sum>, Vec<Value>) {
    let (mut sums, mut given) = (BTreeMap::new(), Vec::new());
    for (value, number) in pairs {
        let first = |value: &Value| {
            given.push(value.clone());
            Sum::default()
        };
        add(sums.entry(value.into()).or_insert_with_key(first), number);
    }
    (sums, given)
}
