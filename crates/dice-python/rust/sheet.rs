//! A character's sheet, which is any mapping.

use dice_core::{Number, Value};
use dice_report::internals::{Given, Sheet};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::calls::call_back;
use crate::values::Outcome;

/// Some mappings, of which the earlier hide the later. What they raise is raised when the work ends.
pub struct Sheets<'s, 'py>(pub &'s [Option<&'s Bound<'py, PyAny>>]);

impl Sheet for Sheets<'_, '_> {
    fn get(&self, name: &str) -> Option<Given> {
        self.0.iter().flatten().find_map(|sheet| {
            let value = match sheet.cast_exact::<PyDict>() {
                Ok(dict) => dict.get_item(name),
                Err(_) => sheet.call_method1("get", (name,)).map(Some),
            };
            let given = value.and_then(|value| {
                value.filter(|it| !it.is_none()).map(|it| given(&it)).transpose()
            });
            given.unwrap_or_else(|raised| call_back(|_| Err(raised)))
        })
    }

    fn names(&self) -> Vec<String> {
        let keys = self.0.iter().flatten().filter_map(|sheet| sheet.try_iter().ok()).flatten();
        keys.filter_map(|key| key.ok()?.extract().ok()).collect()
    }
}

fn given(value: &Bound<PyAny>) -> PyResult<Given> {
    if let Ok(whole) = value.extract::<i64>() {
        return Ok(Given::Number(Number::from(whole)));
    }
    if let Ok(text) = value.cast::<PyString>() {
        return Ok(Given::of_text(&text.to_string_lossy()));
    }
    if let Some(notation) = value.getattr_opt("_as_variable")? {
        return Ok(Given::Text(notation.call0()?.extract()?));
    }
    Ok(match value.extract() {
        Ok(Outcome(Value::Number(number))) => Given::Number(number),
        _ if value.hasattr("__float__")? => {
            Given::Other("number that is too large, or is not one number".into())
        }
        _ => Given::Other(value.get_type().name()?.to_string()),
    })
}
