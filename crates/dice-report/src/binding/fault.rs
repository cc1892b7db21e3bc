//! An error or a warning, on its way to another language.

use annotate_snippets::Level;
use dice_core::format::Markdown;
use dice_core::{Fix, Limit, Remedy};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Caveats, Error};

/// All that is known of an error or a warning. It displays as JSON.
#[derive(Debug, Default, Serialize)]
pub struct Fault(Box<Fields>);

#[derive(Debug, Default, Serialize)]
struct Fields {
    kind: String,
    message: String,
    hint: Option<String>,
    /// Their spans are in bytes of `text`.
    fixes: Vec<Fix>,
    remedies: Vec<Remedy>,
    limit: Option<Limit>,
    /// The expression, or the lines of a file.
    text: Option<String>,
    /// In bytes of `text`.
    span: Option<[usize; 2]>,
    file: Option<String>,
    line: Option<usize>,
    /// With the fault underlined, and without `error: `, which each language says in its way.
    rendered: String,
    /// As Markdown for whoever typed the roll.
    postable: String,
}

const COLUMNS: usize = 100;
/// Half of a chat message.
const LONGEST_POST: usize = 1000;

/// Reads the JSON that a binding made of its caller's arguments.
///
/// # Errors
/// With the kind `option`. It names the option, since the caller never saw the JSON.
pub fn read_options<T: DeserializeOwned>(json: &str) -> Result<T, Fault> {
    read_options_with(json, |key| format!("`{key}`"))
}

/// The same, for a front end that has other words for its options.
///
/// # Errors
/// As for [`read_options`].
pub fn read_options_with<T: DeserializeOwned>(
    json: &str,
    name_of: fn(&str) -> String,
) -> Result<T, Fault> {
    serde_json::from_str(json).map_err(|error| {
        let place = format!(" at line {} column {}", error.line(), error.column());
        let why = error.to_string().replace(&place, "");
        // Where reading stopped at a colon, the key itself is at fault, and serde names it.
        let read = json.split_at_checked(error.column()).filter(|(_, rest)| !rest.starts_with(':'));
        let message = match read.and_then(|(read, _)| last_key(read)) {
            Some(key) => format!("{}: {why}", name_of(key)),
            None => why,
        };
        let (kind, rendered, postable) = ("option".into(), message.clone(), escaped(&message));
        Fault(Box::new(Fields { kind, message, rendered, postable, ..Fields::default() }))
    })
}

/// The `seed` of `{"roll":{"seed":"hello"`.
fn last_key(json: &str) -> Option<&str> {
    Some(json.rsplit_once("\":")?.0.rsplit_once('"')?.1)
}

/// The notes and the warnings of a report. A call that answers cannot also raise an error, so a roll
/// that was left out of a macro is a warning.
pub fn spell_caveats(caveats: &Caveats) -> (Vec<String>, Vec<Fault>) {
    let shortfall = caveats.shortfall.iter().map(ToString::to_string);
    let notes = caveats.notes.iter().cloned().chain(shortfall);
    let left_out = caveats.faults.iter().map(|fault| fault.clone().about("a roll is left out"));
    let warnings = left_out.chain(caveats.warnings.iter().cloned().map(Error::from));
    (notes.collect(), warnings.map(Fault::from).collect())
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self(Box::new(Fields {
            kind: error.kind_name(),
            message: error.message().into(),
            hint: error.hint().map(Into::into),
            fixes: error.text().map_or(Vec::new(), |_| error.fixes().into()),
            remedies: error.remedies().into(),
            limit: error.limit(),
            text: error.text().map(Into::into),
            span: error.text().and(error.span()).map(|span| [span.start(), span.end()]),
            file: error.file().map(Into::into),
            line: error.line(),
            rendered: error.render_as(Level::ERROR.no_name(), None, COLUMNS, false),
            postable: postable(&error),
        }))
    }
}

/// Its remedies are left out, since only the programmer can raise a limit or pass a variable.
fn postable(error: &Error) -> String {
    let place = error.file().map(|file| format!("In {file}: ")).unwrap_or_default();
    let advice = error.cause().advice().map(|advice| format!(" ({advice})")).unwrap_or_default();
    // Escaped, the backticks around a fix would only be clutter.
    escaped(&format!("{place}{}{advice}", error.message()).replace('`', "\""))
}

fn escaped(text: &str) -> String {
    Markdown::default().with_max_chars(LONGEST_POST).escape(text)
}

impl From<dice_core::Error> for Fault {
    fn from(error: dice_core::Error) -> Self {
        Error::from(error).into()
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| std::fmt::Error)?)
    }
}
