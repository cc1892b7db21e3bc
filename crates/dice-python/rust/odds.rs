//! Exact odds, which Python computes with.

use std::sync::Arc;

use dice_core::{Combined, Die, Error, ErrorKind, Expr, Face, Number, Value};
use dice_odds::internals::foreign;
use dice_odds::{Distribution, Moment, Options};
use dice_report::internals::{Subject, options_of, report_of, versus_of};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::answers::{Answer, written};
use crate::calls::{apart, call_back, exception, here, watch};
use crate::request::{self, Files, caveats, is_deep, read, read_request, reporter};
use crate::rolls::plainly;
use crate::values::{Big, Bounds, Outcome, Ratio, bounds};

/// About 10 ms.
const PLAIN_WORK: u64 = 10_000_000;

/// The odds of every result of a roll.
#[pyclass(frozen, module = "dice_toolkit._native")]
pub struct Odds {
    subject: Subject,
    odds: Arc<Distribution>,
    /// The limits of each thing that is worked out from them.
    options: Options,
}

/// The odds of each roll or output, or the name of one that is the empty die.
#[derive(IntoPyObject)]
pub enum Solved {
    Odds(Odds),
    Empty(String),
}

/// Answers a request for odds, or runs an AnyDice program. It also gives the JSON of any caveats.
#[pyfunction]
pub fn solve(py: Python, request: &str, files: Files) -> PyResult<(Vec<Solved>, Option<String>)> {
    use dice_report::internals::solve;

    let request = read_request(request, files)?;
    let options = options_of(&request.limits);
    let (answers, of_all) = match is_deep(&request) {
        true => apart(py, move |stop| Ok(solve(&reporter(move || stop.watch()), &request)?))?,
        false => here(py, || solve(&reporter(watch), &request))?,
    };
    let solved = answers.into_iter().map(|(subject, odds)| match odds {
        Some(odds) => Solved::Odds(Odds::new(subject, odds, options.clone())),
        None => Solved::Empty(subject.name()),
    });
    Ok((solved.collect(), caveats(&of_all)?))
}

/// The odds of a text that can be read [plainly], unless they are refused.
#[pyfunction]
pub fn solve_plainly(
    py: Python,
    text: &Bound<PyAny>,
    numbers: Option<&Bound<PyDict>>,
) -> PyResult<Option<Odds>> {
    let Some(roll) = text.extract().ok().and_then(|text| plainly(text, numbers)) else {
        return Ok(None);
    };
    let options = options_of(&dice_report::Limits::default());
    // A roll that is dear is left to a request, which can be stopped, so little is done twice.
    let odds = py.detach(|| options.clone().with_fallback(false).with_work(PLAIN_WORK).odds(&roll));
    Ok(odds.ok().map(|odds| Odds::new(Subject::Roll(roll), odds, options)))
}

/// The notation of a die with these faces and counts.
#[pyfunction]
pub fn die_of(faces: Vec<(Outcome, u64)>) -> PyResult<String> {
    let die = Die::with_faces(
        faces.into_iter().map(|(value, count)| Face::new(value.0).with_count(count)),
    );
    Ok(Expr::from(die.map_err(exception)?).to_string())
}

/// The odds of the last state of `step(state, value, *counts)`, over the values that some pools show.
#[pyfunction]
pub fn fold(
    py: Python,
    pools: Vec<String>,
    start: Outcome,
    step: Py<PyAny>,
    limits: &str,
) -> PyResult<Odds> {
    let options = options_of(&read(limits)?);
    let step = move |state: &Value, value: &Value, counts: &[u64]| {
        let counts = counts.iter().map(|&count| Number::from(count as i64).into());
        ask(&step, [state.clone(), value.clone()].into_iter().chain(counts))
    };
    let odds = here(py, || {
        let pools =
            pools.iter().map(|pool| dice_notation::parse(pool)).collect::<Result<Vec<_>, _>>()?;
        options.clone().with_watcher(|_| watch()).odds(&Combined::fold(pools, start.0, step)?)
    })?;
    Ok(Odds::new(unnamed(), odds, options))
}

/// Some odds side by side, in a format.
#[pyfunction]
pub fn write_odds(
    py: Python,
    all: Vec<PyRef<Odds>>,
    chart: &str,
    format: &str,
    style: &str,
) -> PyResult<Vec<u8>> {
    let (chart, format, style) = (read(chart)?, read(format)?, read(style)?);
    let options = all.first().map(|first| first.options.clone()).unwrap_or_default();
    let all: Vec<_> = all.iter().map(|it| (it.subject.clone(), it.odds.clone())).collect();
    apart(py, move |stop| {
        let its_stop = stop.clone();
        let options = options.with_watcher(move |_| its_stop.watch());
        // Python must not be called from this thread, as the odds' own watcher would.
        let all = all.into_iter().map(|(subject, odds)| {
            (subject, Arc::unwrap_or_clone(odds).with_options(options.clone()))
        });
        written(
            &report_of(&reporter(move || stop.watch()), all, chart, format, &options)?,
            format,
            &style,
        )
    })
}

/// The table of how often each of some odds beats each other one.
#[pyfunction]
pub fn versus(py: Python, all: Vec<PyRef<Odds>>) -> PyResult<Answer> {
    let options = all.first().map(|first| first.options.clone()).unwrap_or_default();
    let all = Vec::from_iter(all.iter().map(|it| (it.subject.clone(), (*it.odds).clone())));
    here(py, || versus_of(&reporter(watch), all, &options)).map(|report| Answer(Arc::new(report)))
}

#[pymethods]
impl Odds {
    /// Each result with its weight, as little-endian bytes.
    #[staticmethod]
    fn from_weights(py: Python, weights: Vec<(Outcome, Vec<u8>)>) -> PyResult<Self> {
        let weights = weights.into_iter().map(|(value, weight)| (value.0, weight)).collect();
        Ok(Self::new(unnamed(), here(py, || foreign::from_weights(weights))?, Options::default()))
    }

    /// Reads what [`Self::stored`] gave.
    #[staticmethod]
    fn from_stored(py: Python, json: &str, notation: Option<&str>) -> PyResult<Self> {
        let odds = py
            .detach(|| serde_json::from_str(json))
            .map_err(|why| PyValueError::new_err(why.to_string()))?;
        // A text that needed higher limits cannot be read, and the odds are whole without it.
        let stored = dice_notation::Options::default().for_stored_text();
        Ok(match notation.and_then(|text| stored.parse(text).ok()) {
            Some(roll) => {
                let odds = foreign::with_origin(odds, &roll);
                Self::new(Subject::Roll(roll), odds, Options::default())
            }
            None => Self::new(unnamed(), odds, Options::default()),
        })
    }

    /// The documented JSON, and the notation of the roll if they are of one.
    fn stored(&self, py: Python) -> PyResult<(String, Option<String>)> {
        let notation = match &self.subject {
            Subject::Roll(roll) => Some(roll.to_string()),
            Subject::Output(_) => None,
        };
        let odds = self.odds.clone();
        Ok((apart(py, move |_| Ok(request::json(&*odds)?))?, notation))
    }

    /// That of their roll, without its comment, if it can stand within another.
    fn notation(&self) -> Option<String> {
        let Subject::Roll(roll) = &self.subject else { return None };
        (!dice_core::internals::facts(roll).has_calls).then(|| roll.to_string())
    }

    fn name(&self) -> String {
        self.subject.name()
    }

    fn named(&self, name: String) -> Self {
        let subject = match &self.subject {
            Subject::Roll(roll) if self.name() != name => {
                Subject::Roll(roll.clone().with_comment(name))
            }
            Subject::Roll(_) => self.subject.clone(),
            Subject::Output(_) => Subject::Output(name),
        };
        Self { subject, odds: self.odds.clone(), options: self.options.clone() }
    }

    /// The same odds, with other limits.
    fn within(&self, limits: &str) -> PyResult<Self> {
        Ok(Self::new(self.subject.clone(), (*self.odds).clone(), options_of(&read(limits)?)))
    }

    fn is_numeric(&self) -> bool {
        self.odds.is_numeric()
    }

    fn count(&self) -> usize {
        self.odds.len()
    }

    fn outcomes(&self) -> Vec<Outcome> {
        self.odds.outcomes().map(|outcome| Outcome(outcome.value())).collect()
    }

    fn ways(&self) -> Vec<Big> {
        self.odds.outcomes().map(|outcome| Big(outcome.ways())).collect()
    }

    fn probabilities(&self) -> Vec<f64> {
        self.odds.outcomes().map(|outcome| outcome.probability()).collect()
    }

    fn total_ways(&self) -> Big {
        Big(self.odds.total_ways())
    }

    fn unresolved_ways(&self) -> Big {
        Big(self.odds.unresolved_ways())
    }

    fn condition(&self) -> Option<Bounds> {
        self.odds.condition().map(bounds)
    }

    fn equals(&self, py: Python, other: &Self) -> bool {
        py.detach(|| self.odds == other.odds)
    }

    fn exactly(&self, py: Python, value: Outcome) -> PyResult<Bounds> {
        here(py, || Ok::<_, Error>(bounds(&self.odds.exactly(value.0))))
    }

    fn between(
        &self,
        py: Python,
        least: Option<Outcome>,
        most: Option<Outcome>,
    ) -> PyResult<Bounds> {
        let number = |end: Option<Outcome>, open: i64| {
            end.map_or(Ok(open.into()), |end| Number::try_from(&end.0))
        };
        here(py, || {
            self.odds
                .between(number(least, i64::MIN)?, number(most, i64::MAX)?)
                .map(|chance| bounds(&chance))
        })
    }

    fn versus(&self, py: Python, other: &Self) -> PyResult<[Bounds; 3]> {
        let versus = here(py, || self.odds.versus(&other.odds))?;
        Ok([versus.wins(), versus.ties(), versus.losses()].map(bounds))
    }

    /// The mean and the variance, each as a fraction if it is exact, and as a float if it is known.
    fn moments(&self, py: Python) -> PyResult<[(Option<Ratio>, Option<f64>); 2]> {
        let both = here(py, || {
            self.options.find_moments(&self.odds)?;
            let known = |moment: Result<Moment, Error>| match moment {
                Err(_) if self.odds.is_numeric() => Ok(None),
                moment => moment.map(Some),
            };
            Ok::<_, Error>([known(self.odds.mean())?, known(self.odds.variance())?])
        })?;
        Ok(both.map(|moment| match moment {
            Some(moment) => (moment.exact().map(Ratio), Some(moment.to_f64())),
            None => (None, None),
        }))
    }

    fn modes(&self) -> Vec<Outcome> {
        self.odds.modes().into_iter().map(Outcome).collect()
    }

    fn quantile(&self, py: Python, share: f64) -> PyResult<Outcome> {
        here(py, || self.odds.quantile(share).map(|number| Outcome(number.into())))
    }

    /// The odds of `self + other`, or of another of Python's operators.
    fn operate(&self, py: Python, sign: &str, other: &Self) -> PyResult<Self> {
        let operation = match sign {
            "+" => Distribution::plus,
            "-" => Distribution::minus,
            "*" => Distribution::times,
            "/" => Distribution::div_exact,
            "//" => Distribution::div_floor,
            "%" => Distribution::modulo,
            "**" => Distribution::pow,
            "@" => sum_of,
            _ => return Err(PyValueError::new_err(format!("{sign} is no operator"))),
        };
        self.derive(py, |odds| operation(odds, &other.odds))
    }

    fn abs(&self, py: Python) -> PyResult<Self> {
        self.derive(py, Distribution::abs)
    }

    fn map(&self, py: Python, function: Py<PyAny>) -> PyResult<Self> {
        self.derive(py, |odds| odds.map(|value| ask(&function, [value.clone()])))
    }

    fn combine(&self, py: Python, other: &Self, function: Py<PyAny>) -> PyResult<Self> {
        self.derive(py, |odds| {
            odds.combine(&other.odds, |a, b| ask(&function, [a.clone(), b.clone()]))
        })
    }

    fn given(&self, py: Python, test: Py<PyAny>) -> PyResult<Self> {
        let passes = |value: &Value| {
            call_back(|py| test.bind(py).call1((Outcome(value.clone()),))?.is_truthy())
        };
        self.derive(py, |odds| odds.given(|value| passes(value) == Some(true)))
    }

    fn then(&self, py: Python, step: Py<PyAny>) -> PyResult<Self> {
        self.derive(py, |odds| odds.then(|value| next(&step, value)?.ok_or_else(cancelled)))
    }

    fn run_to_end(&self, py: Python, step: Py<PyAny>) -> PyResult<Self> {
        self.derive(py, |odds| odds.run_to_end(|state| next(&step, state)))
    }
}

impl Odds {
    fn new(subject: Subject, odds: Distribution, options: Options) -> Self {
        let options = options.with_watcher(|_| watch());
        Self { subject, odds: Arc::new(odds.with_options(options.clone())), options }
    }

    fn derive(
        &self,
        py: Python,
        make: impl FnOnce(&Distribution) -> Result<Distribution, Error> + Send,
    ) -> PyResult<Self> {
        Ok(Self::new(unnamed(), here(py, || make(&self.odds))?, self.options.clone()))
    }
}

/// `d4 @ d6` is the sum of as many of `each` as the `counts` show.
fn sum_of(counts: &Distribution, each: &Distribution) -> Result<Distribution, Error> {
    counts.then(|count| match count.as_i64().map(u64::try_from) {
        Some(Ok(count)) => each.sum_of(count),
        _ => {
            let message =
                format!("the count before `@` must be a whole number from 0, not {count}");
            Err(Error::new(ErrorKind::Invalid, message))
        }
    })
}

/// What a function gives for some results. Once it has raised, the work is being cancelled, and any
/// value will do.
fn ask(function: &Py<PyAny>, values: impl IntoIterator<Item = Value>) -> Value {
    let values: Vec<_> = values.into_iter().map(Outcome).collect();
    let result =
        call_back(|py| function.bind(py).call1(PyTuple::new(py, values)?)?.extract::<Outcome>());
    result.map_or(Number::ZERO.into(), |result| result.0)
}

/// The odds that a step gives for a state, or none if that is an end.
fn next(step: &Py<PyAny>, state: &Value) -> Result<Option<Distribution>, Error> {
    let next = call_back(|py| {
        let next = step.bind(py).call1((Outcome(state.clone()),))?;
        Ok(next.extract::<Option<PyRef<Odds>>>()?.map(|next| (*next.odds).clone()))
    });
    next.ok_or_else(cancelled)
}

/// No user sees it, since what the callback raised is raised in its place.
fn cancelled() -> Error {
    Error::new(ErrorKind::Cancelled, "a callback raised")
}

fn unnamed() -> Subject {
    Subject::Output("Odds".into())
}
