//! Tables, simulations and the rest: answers that are only read and shown.

use std::sync::Arc;

use dice_report::internals::{Fault, Piece, split};
use dice_report::{Error, Format, Report, Style, Task};
use pyo3::prelude::*;

use crate::calls::{STACK, apart, here, watch};
use crate::request::{self, Files, caveats, is_deep, is_long, read, read_request, reporter};
use crate::rolls::Throw;

/// One answer to a request.
#[pyclass(frozen, module = "dice_toolkit._native")]
pub struct Answer(pub Arc<Report>);

/// A roll, or any other answer.
#[derive(IntoPyObject)]
pub enum Any {
    Roll(Throw),
    Other(Answer),
}

/// Each answer to a request, and the JSON of any caveats.
#[pyfunction]
pub fn answer(py: Python, request: &str, files: Files) -> PyResult<(Vec<Any>, Option<String>)> {
    let request = read_request(request, files)?;
    let report = match request.task {
        Task::Roll(_) | Task::Explain(_) if !is_deep(&request) && !is_long(&request) => {
            here(py, || reporter(watch).run(&request))?
        }
        _ => apart(py, move |stop| {
            // Rayon's global pool would have no threads left in a process that `multiprocessing` forks.
            let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK).build();
            let pool = pool.map_err(|why| Error::from(std::io::Error::other(why)))?;
            Ok(pool.install(|| reporter(move || stop.watch()).run(&request))?)
        })?,
    };
    let (reports, of_all) = split(report);
    let any = |piece| match piece {
        Piece::Roll(rolled) => Any::Roll(Throw(rolled)),
        Piece::Other(report) => Any::Other(Answer(report.into())),
    };
    Ok((reports.into_iter().map(any).collect(), caveats(&of_all)?))
}

/// Raises if the JSON is not that of a style.
#[pyfunction]
pub fn check_style(style: &str) -> PyResult<()> {
    read::<Style>(style).map(drop)
}

#[pymethods]
impl Answer {
    /// An array of its one record of the documented JSON.
    fn records(&self, py: Python) -> PyResult<String> {
        here(py, || request::json(&*self.0))
    }

    /// It, in a format.
    fn write(&self, py: Python, format: &str, style: &str) -> PyResult<Vec<u8>> {
        let (report, format, style) = (self.0.clone(), read(format)?, read(style)?);
        apart(py, move |_| written(&report, format, &style))
    }
}

pub fn written(report: &Report, format: Format, style: &Style) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    report.write(format, style, &mut bytes)?;
    Ok(bytes)
}
