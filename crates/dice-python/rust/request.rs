//! Reading a request, and what all its answers share.

use std::ops::ControlFlow;

use dice_report::internals::{read_options, spell_caveats};
use dice_report::{Caveats, File, Name, Reporter, Request};
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::calls::exception;

/// The name and the bytes of each file, which are kept out of the JSON.
pub type Files = Vec<(String, Vec<u8>)>;

pub fn read_request(json: &str, files: Files) -> PyResult<Request> {
    let mut request: Request = read(json)?;
    request.files = files.into_iter().map(|(name, contents)| File::new(name, contents)).collect();
    Ok(request)
}

/// Those of some names that no text of a request has as a variable.
#[pyfunction]
pub fn unmentioned(request: &str, files: Files, names: Vec<String>) -> PyResult<Vec<String>> {
    Ok(dice_report::internals::unmentioned(&read_request(request, files)?, names))
}

pub fn read<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    read_options(json).map_err(exception)
}

/// Whether its text may nest too deeply for the stack of a thread that Python made.
pub fn is_deep(request: &Request) -> bool {
    request.limits.depth.is_some()
}

/// Whether one of its rolls may take long. Nothing can stop a roll halfway, so Ctrl-C can only leave it behind.
pub fn is_long(request: &Request) -> bool {
    let (limits, usual) = (&request.limits, dice_core::Limits::default());
    limits.steps > Some(usual.steps()) || limits.draws > Some(usual.draws())
}

pub fn reporter(watch: impl Fn() -> ControlFlow<()> + Send + Sync + 'static) -> Reporter {
    Reporter::default().with_names(spell).with_watcher(move |_| watch())
}

/// The notes and the warnings as JSON, if there are any.
pub fn caveats(caveats: &Caveats) -> PyResult<Option<String>> {
    let (notes, warnings) = spell_caveats(caveats);
    if notes.is_empty() && warnings.is_empty() {
        return Ok(None);
    }
    json(&(notes, warnings)).map(Some).map_err(exception)
}

pub fn json(value: &impl Serialize) -> Result<String, dice_report::Error> {
    Ok(serde_json::to_string(value).map_err(std::io::Error::from)?)
}

/// A setting as a caller would write it: `limits={"work": 100}`.
pub fn spell(name: Name) -> String {
    let literal = |value: &str| match value.parse::<f64>() {
        Ok(_) => value.to_owned(),
        Err(_) => format!("{value:?}"),
    };
    let plain = name.to_string();
    let (path, value) =
        plain.split_once('=').map_or((&*plain, None), |(path, value)| (path, Some(literal(value))));
    match (name, path.split_once('.'), value) {
        (Name::Task(task), ..) => format!("dice.{task}()"),
        (Name::Variable(name, None), ..) => format!("{{{name}}}"),
        (Name::Variable(name, _), _, Some(value)) if is_keyword(name) => format!("{name}={value}"),
        (_, Some(("limits", "approximate")), _) => r#"limits={"approximate": True}"#.into(),
        (_, Some((outer, inner)), value) => {
            format!("{outer}={{{inner:?}: {}}}", value.as_deref().unwrap_or("..."))
        }
        (_, None, Some(value)) => format!("{path}={value}"),
        (_, None, None) => plain,
    }
}

/// Whether it can be written as `str=3` in a call.
fn is_keyword(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}
