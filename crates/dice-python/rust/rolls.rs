//! One roll that has been made.

use dice_core::internals::facts;
use dice_core::{Expr, Number, Roller};
use dice_report::Format;
use dice_report::internals::Rolled;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyTuple, PyType};

use crate::answers::written;
use crate::calls::{exception, here, watch};
use crate::request::{self, read, reporter};
use crate::values::Outcome;

static DIE: PyOnceLock<Py<PyType>> = PyOnceLock::new();
static PLAIN_DIE: PyOnceLock<Py<PyDict>> = PyOnceLock::new();

/// A roll, with its dice.
#[pyclass(frozen, module = "dice_toolkit._native")]
pub struct Throw(pub Rolled);

/// A text in our own notation, with these numbers for all its variables and for no others, if there is nothing to say
/// of it. Whatever is doubtful, is faulty or has a choice is left to a request.
pub fn plainly(text: &str, numbers: Option<&Bound<PyDict>>) -> Option<Expr> {
    let mut roll = dice_notation::parse(text).ok()?;
    for (name, value) in numbers.into_iter().flatten() {
        let (name, mut is_used) = (name.extract::<&str>().ok()?, false);
        let number = Number::from(value.extract::<i64>().ok()?);
        roll = roll.bind_with(|it| (it == name).then_some(number).inspect(|_| is_used = true));
        is_used.then_some(())?;
    }
    (!facts(&roll).has_choices && dice_notation::warnings(&roll).is_empty()).then_some(roll)
}

/// Rolls a text that can be read [plainly], unless the roll fails. With no seed it takes a fresh one.
#[pyfunction]
pub fn roll_plainly(
    py: Python,
    text: &Bound<PyAny>,
    numbers: Option<&Bound<PyDict>>,
    seed: Option<u64>,
) -> Option<Throw> {
    let roll = plainly(text.extract().ok()?, numbers)?;
    let seed = seed.or_else(|| getrandom::u64().ok())?;
    py.detach(|| Roller::seeded(seed).roll(&roll))
        .ok()
        .map(|trace| Throw(Rolled::seeded(trace, seed)))
}

#[pymethods]
impl Throw {
    fn total(&self) -> Outcome {
        Outcome(self.0.trace().total().clone())
    }

    /// Each die, unless one has earlier faces: those are read from the record.
    fn dice<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        let class = DIE.import(py, "dice_toolkit._records", "Die")?;
        let plain = PLAIN_DIE.import(py, "dice_toolkit._records", "PLAIN_DIE")?;
        let (new, mut all) = (class.getattr(intern!(py, "__new__"))?, Vec::new());
        for die in self.0.trace().dice() {
            if !dice_core::internals::is_plain(&die) || die.text().is_some() {
                return Ok(None);
            }
            // The `__init__` of a frozen dataclass would take longer than all the rest of a roll.
            let made = new.call1((class,))?;
            let fields = made.getattr(intern!(py, "__dict__"))?.cast_into::<PyDict>()?;
            fields.update(plain.as_mapping())?;
            fields.set_item(intern!(py, "sides"), die.sides())?;
            fields.set_item(intern!(py, "face"), die.face())?;
            fields.set_item(intern!(py, "value"), Outcome(die.value().clone()))?;
            for (name, mark, usual) in [
                (intern!(py, "kept"), die.is_kept(), true),
                (intern!(py, "added"), die.is_added(), false),
                (intern!(py, "exploded"), die.is_exploded(), false),
                (intern!(py, "success"), die.is_success(), false),
                (intern!(py, "failure"), die.is_failure(), false),
                (intern!(py, "critical_success"), die.is_critical_success(), false),
                (intern!(py, "critical_failure"), die.is_critical_failure(), false),
            ] {
                if mark != usual {
                    fields.set_item(name, mark)?;
                }
            }
            all.push(made);
        }
        PyTuple::new(py, all).map(Some)
    }

    /// It as text or as Markdown, with no style and no line end.
    fn line(&self, markdown: bool) -> Option<String> {
        self.0.line(if markdown { Format::Markdown } else { Format::Text }, usize::MAX)
    }

    /// The JSON of its caveats, if it has any.
    fn caveats(&self) -> PyResult<Option<String>> {
        let doubts = Some(self.0.doubts()).filter(|all| !all.is_empty());
        doubts.map(|all| request::json(&([(); 0], all))).transpose().map_err(exception)
    }

    /// An array of its one record of the documented JSON.
    fn records(&self, py: Python) -> PyResult<String> {
        here(py, || request::json(&[&self.0]))
    }

    /// It, in a format.
    fn write(&self, py: Python, format: &str, style: &str) -> PyResult<Vec<u8>> {
        let (format, style) = (read(format)?, read(style)?);
        here(py, || written(&self.0.report(&reporter(watch)), format, &style))
    }
}
