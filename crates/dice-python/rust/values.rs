//! Results and exact numbers, to and from Python.

use dice_core::{Error, ErrorKind, Number, Symbols, Value};
use dice_odds::internals::foreign::bytes_of;
use dice_odds::{Chance, Fraction, Ways};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyBytes, PyInt, PyList, PyString, PyTuple, PyType};
use pyo3::{IntoPyObjectExt, intern};

use crate::calls::exception;

/// A list may hold itself, and a process may wrap its state in a tuple at every step.
const DEEPEST: usize = 128;
const VALUES: &str = "dice_toolkit._values";

static FRACTION: PyOnceLock<Py<PyType>> = PyOnceLock::new();
static SYMBOLS: PyOnceLock<Py<PyType>> = PyOnceLock::new();

/// A result: an `int`, a `Fraction`, a `str`, a `Symbols`, or a tuple of these.
pub struct Outcome(pub Value);

/// An `int` of any size. It crosses as bytes, since Python refuses a text of over 4,300 digits.
pub struct Big(pub Ways);

/// A `Fraction`.
pub struct Ratio(pub Fraction);

/// The lowest that a chance may be, and the highest if that is another.
pub type Bounds = (Ratio, Option<Ratio>);

pub fn bounds(chance: &Chance) -> Bounds {
    (Ratio(chance.low()), (!chance.is_exact()).then(|| Ratio(chance.high())))
}

impl<'py> IntoPyObject<'py> for Outcome {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self.0 {
            Value::Number(number) => match number.to_i64() {
                Some(whole) => whole.into_bound_py_any(py),
                None => Ratio(number.into()).into_pyobject(py),
            },
            Value::Symbols(symbols) => {
                SYMBOLS.import(py, VALUES, "Symbols")?.call1((symbols.iter().into_py_dict(py)?,))
            }
            Value::Tuple(parts) => {
                PyTuple::new(py, parts.iter().cloned().map(Self)).map(Bound::into_any)
            }
            Value::Text(text) => (&*text).into_bound_py_any(py),
            other => other.to_string().into_bound_py_any(py),
        }
    }
}

impl FromPyObject<'_, '_> for Outcome {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        value_of(&object, DEEPEST).map(Self)
    }
}

fn overflow() -> Error {
    Error::new(ErrorKind::Arithmetic, "a result must be a ratio of 64-bit integers")
}

fn value_of(object: &Bound<PyAny>, depth: usize) -> PyResult<Value> {
    let py = object.py();
    if let Some(whole) = object.cast::<PyInt>().ok().and_then(|whole| whole.extract::<i64>().ok()) {
        return Ok(Number::from(whole).into());
    }
    if let Ok(text) = object.cast::<PyString>() {
        return Ok(text.to_str()?.into());
    }
    if object.is_instance_of::<PyTuple>() || object.is_instance_of::<PyList>() {
        let too_deep = || PyValueError::new_err(format!("a result nests at most {DEEPEST} deep"));
        let depth = depth.checked_sub(1).ok_or_else(too_deep)?;
        return object.try_iter()?.map(|part| value_of(&part?, depth)).collect();
    }
    if object.is_instance(SYMBOLS.import(py, VALUES, "Symbols")?)? {
        let counts =
            object.call_method0("items")?.try_iter()?.map(|pair| pair?.extract::<(String, u64)>());
        return Ok(counts.collect::<PyResult<Symbols>>()?.into());
    }
    let ratio = py.import(VALUES)?.call_method1("result_ratio_of", (object,))?;
    let number = ratio.extract().map_err(|_| overflow()).and_then(|(a, b)| Number::new(a, b));
    Ok(number.map_err(exception)?.into())
}

impl<'py> IntoPyObject<'py> for Big {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        if let Some(small) = self.0.to_u128().and_then(|ways| u64::try_from(ways).ok()) {
            return small.into_bound_py_any(py);
        }
        let bytes = PyBytes::new(py, &bytes_of(&self.0));
        py.get_type::<PyInt>()
            .call_method1(intern!(py, "from_bytes"), (bytes, intern!(py, "little")))
    }
}

impl<'py> IntoPyObject<'py> for Ratio {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let parts = (Big(self.0.unsigned_numerator()), Big(self.0.denominator()));
        let size = FRACTION.import(py, VALUES, "Exact")?.call1(parts)?;
        if self.0.is_negative() { size.neg() } else { Ok(size) }
    }
}
