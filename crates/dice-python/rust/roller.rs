//! A roller with state, and what it reads.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dice_core::{Error, ErrorKind};
use dice_odds::BestPlay;
use dice_report::internals::{
    self, Fault, Parsed, Reader, Reading, Rolled, Source, Start, Thrower, options_of,
};
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::PyString;

use crate::calls::{attached, call_back, exception, here, watch};
use crate::request::{self, Files, read};
use crate::rolls::Throw;
use crate::sheet::Sheets;

type Sheet<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// Saved rolls, by name.
#[pyclass(frozen, module = "dice_toolkit._native")]
pub struct Macros(internals::Macros);

/// A roll that has been read.
#[pyclass(frozen, module = "dice_toolkit._native")]
pub struct Expression {
    parsed: Parsed,
    /// What it was read with, in case a variable turns out to hold dice.
    reader: Arc<Reader>,
    text: String,
    sheet: Py<PyAny>,
    macros: Py<Macros>,
}

/// A source of faces, and how to read texts.
#[pyclass(frozen, module = "dice_toolkit._native")]
pub struct Roller {
    reader: Arc<Reader>,
    thrower: Mutex<Thrower>,
}

#[pymethods]
impl Macros {
    #[new]
    fn new(all: Vec<(Bound<PyString>, Bound<PyString>)>) -> Self {
        Self(
            all.iter()
                .map(|(head, text)| (head.to_string_lossy(), text.to_string_lossy()))
                .collect(),
        )
    }
}

#[pymethods]
impl Expression {
    fn notation(&self) -> String {
        self.parsed.expr().to_string()
    }

    fn variables(&self) -> Vec<String> {
        self.parsed.expr().variables().into_iter().map(Into::into).collect()
    }
}

#[pymethods]
impl Roller {
    /// The `source` is a seed, the JSON of a generator, or a function from sides to a face.
    #[new]
    fn new(reading: &str, files: Files, source: Bound<PyAny>) -> PyResult<Self> {
        let mut reading: Reading = read(reading)?;
        files
            .into_iter()
            .try_for_each(|(name, bytes)| reading.add_file(name, &bytes))
            .map_err(exception)?;
        let limits = reading.limits.clone();
        let reader = Reader::new(reading, request::spell).map_err(exception)?;
        let source = if let Ok(seed) = source.extract() {
            Source::Seeded(Start::Seed(seed).generator())
        } else if let Ok(state) = source.extract::<&str>() {
            Source::Seeded(read(state)?)
        } else {
            let draw = source.unbind();
            Source::Own(Box::new(move |sides| {
                let face = call_back(|py| draw.call1(py, (sides,))?.extract(py));
                face.ok_or_else(|| Error::new(ErrorKind::Cancelled, "the generator raised"))
            }))
        };
        let chooser = BestPlay::new(options_of(&limits).with_watcher(|_| watch()));
        Ok(Self {
            reader: Arc::new(reader),
            thrower: Mutex::new(Thrower::new(source, &limits, chooser)),
        })
    }

    /// The JSON of its generator, unless that is the caller's.
    fn state(&self, py: Python) -> PyResult<Option<String>> {
        match self.thrower(py).source() {
            Source::Seeded(seeded) => request::json(seeded).map(Some).map_err(exception),
            Source::Own(_) => Ok(None),
        }
    }

    fn parse(
        &self,
        text: Bound<PyString>,
        sheet: Bound<PyAny>,
        macros: Py<Macros>,
    ) -> PyResult<Expression> {
        let text = text.to_string_lossy().into_owned();
        let parsed =
            attached(|| self.reader.read(&text, &Sheets(&[Some(&sheet)]), &macros.get().0))?;
        Ok(Expression { parsed, reader: self.reader.clone(), text, sheet: sheet.unbind(), macros })
    }

    /// Rolls a text or an expression; or else the roll at the `front` of a message.
    fn roll(
        &self,
        roll: &Bound<PyAny>,
        keywords: Sheet,
        sheet: Sheet,
        macros: &Macros,
        front: bool,
    ) -> PyResult<Throw> {
        let (py, sheets) = (roll.py(), Sheets(&[keywords, sheet]));
        let parsed = if let Ok(expression) = roll.cast::<Expression>() {
            let Expression { parsed, reader, text, sheet: first, macros } = expression.get();
            let again = || {
                reader.read(
                    text,
                    &Sheets(&[keywords, sheet, Some(first.bind(py))]),
                    &macros.get().0,
                )
            };
            attached(|| reader.bind(parsed, &sheets).map_or_else(again, Ok))?
        } else {
            let (text, read) = (
                roll.cast::<PyString>()?.to_string_lossy(),
                if front { Reader::read_front } else { Reader::read },
            );
            attached(|| read(&self.reader, &text, &sheets, &macros.0))?
        };
        let thrower = &mut *self.thrower(py);
        here(py, || thrower.roll(&self.reader, &parsed)).map(Throw)
    }

    /// Each roll of a sentence, or the JSON of its fault, after the characters at which it starts and ends.
    fn roll_inline(
        &self,
        sentence: &Bound<PyString>,
        keywords: Sheet,
        sheet: Sheet,
        macros: &Macros,
    ) -> PyResult<Vec<(usize, usize, Made)>> {
        let (py, text) = (sentence.py(), sentence.to_str()?);
        let parsed =
            attached(|| self.reader.read_sentence(text, &Sheets(&[keywords, sheet]), &macros.0))?;
        let thrower = &mut *self.thrower(py);
        let all = here(py, || Ok::<_, Error>(thrower.roll_inline(&self.reader, parsed)))?;
        let place = |byte: usize| text[..byte].chars().count();
        Ok(all
            .into_iter()
            .map(|(at, made)| (place(at.start), place(at.end), made.into()))
            .collect())
    }
}

impl Roller {
    /// A thread that waited with the GIL would keep it from the generator of the one that is rolling.
    fn thrower(&self, py: Python) -> MutexGuard<'_, Thrower> {
        self.thrower.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(IntoPyObject)]
enum Made {
    Roll(Throw),
    Fault(String),
}

impl From<Result<Rolled, dice_report::Error>> for Made {
    fn from(made: Result<Rolled, dice_report::Error>) -> Self {
        made.map_or_else(
            |error| Self::Fault(Fault::from(error).to_string()),
            |rolled| Self::Roll(Throw(rolled)),
        )
    }
}
