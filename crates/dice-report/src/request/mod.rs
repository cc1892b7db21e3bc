//! What is asked.

pub(crate) mod lenient;
mod limits;
pub mod task;

use dice_notation::Dialect;
use serde::Deserialize;

pub use self::limits::Limits;
use crate::format::Format;

/// What to do, and what to do it to.
///
/// Make one with [`Request::new`] and set its fields, or deserialise it from any format that
/// describes itself. All but the task may be left out, and an unknown field is refused. Seeds, and
/// numbers of the notation, may also be written as strings, which JavaScript does not round.
///
/// ```
/// use dice_report::{Format, Reporter, Request, Style};
///
/// let request: Request = serde_json::from_str(
///     r#"{
///         "task": {"table": {"question": {"at_least": [1, 2]}, "fractions": true}},
///         "expressions": ["{n}d6>=5"],
///         "variables": {"n": "1..2"}
///     }"#,
/// )?;
/// let csv = Reporter::default().run(&request)?.to_text(Format::Csv, &Style::default())?;
/// assert_eq!(csv, "n,>=1,>=2\n1,1/3,0\n2,5/9,1/9\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Request {
    /// What to do.
    pub task: Task,
    /// The rolls, as they were typed.
    #[serde(default)]
    pub expressions: Vec<String>,
    /// The files, for a task that reads some. For a roll, odds, a table, a search, a strategy, a simulation
    /// or an explanation they are [`.dice` files](dice_notation::Options::with_file): the expressions may
    /// use their definitions, and if there is no expression, their rolls are run.
    #[serde(default)]
    pub files: Vec<File>,
    /// The notation that the expressions are in, which is deserialised from its name.
    #[serde(default, deserialize_with = "lenient::parsed")]
    pub dialect: Dialect,
    /// The name of each variable and its value: a number, or else a [roll, a definition's name or a
    /// text](dice_notation::Options::with_variable); in another tool's notation, any
    /// [text](dice_notation::Options::with_reference). For a table or a search it may be several
    /// between commas, with [ranges](dice_charts::Numbers). They are deserialised from a map or from pairs.
    #[serde(default, deserialize_with = "lenient::variables")]
    pub variables: Vec<(String, String)>,
    /// What the work may cost.
    #[serde(default)]
    pub limits: Limits,
    /// Whether to refuse an expression that has a [warning](crate::Warning).
    #[serde(default)]
    pub strict: bool,
    /// Whether a release has answered it before, as it has that of a pickle. Spellings that are now
    /// refused then keep their meaning.
    #[doc(hidden)]
    #[serde(default)]
    pub stored: bool,
}

/// What a request asks for, with the options of that task.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Task {
    /// Rolls each expression, and shows every die.
    Roll(task::Roll),
    /// Works out the exact odds of each expression, side by side.
    Odds(task::Odds),
    /// Tabulates the odds of the expressions as their variables change.
    Table(task::Table),
    /// Rolls each expression many times, and estimates its odds.
    Simulate(task::Simulate),
    /// Joins files that hold the JSON of simulations, such as the shards of one run.
    Merge(task::Merge),
    /// Tests whether the rolls recorded in one file could have come from one expression.
    Fair(task::Fair),
    /// Shows each expression in the native notation and in words, with its range.
    Explain(task::Explain),
    /// Lists the ready-made dice.
    List(task::List),
    /// Turns each definition file into a page of tables, with its pictures.
    #[cfg(feature = "pages")]
    Pages(task::Pages),
    /// Runs each expression, and each file, as an AnyDice program.
    #[serde(rename = "anydice")]
    AnyDice(task::AnyDice),
    /// Ranks the settings of the variables by how near the expressions then come to a goal.
    Find(task::Find),
    /// Finds what best play is worth, and how to play each choice.
    Strategy(task::Strategy),
    /// Rolls each expression as far as the next choice that its player has yet to make, and says what the others cost.
    Play(task::Play),
}

/// A file that the caller has read.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct File {
    /// What errors call it.
    pub name: String,
    /// Its bytes, as they were saved. They are deserialised from bytes or from a string.
    #[serde(deserialize_with = "lenient::bytes")]
    pub contents: Vec<u8>,
}

impl Request {
    /// A request with no expressions or files yet, and the default limits.
    pub fn new(task: Task) -> Self {
        let (expressions, files, dialect, variables, limits, strict, stored) = Default::default();
        Self { task, expressions, files, dialect, variables, limits, strict, stored }
    }
}

impl Task {
    /// The formats that its report can be written in, with the features that are on. The first is
    /// the usual one.
    pub fn formats(&self) -> &'static [Format] {
        use Format::{Compact, Csv, Json, Markdown, Steps, Text, VegaLite};

        const OF_PROGRAMS: &[Format] = &[
            Text,
            Json,
            Markdown,
            Csv,
            VegaLite,
            #[cfg(feature = "svg")]
            Format::Svg,
            #[cfg(feature = "png")]
            Format::Png,
            Format::AnyDiceCsv,
        ];
        const CHARTED: &[Format] = OF_PROGRAMS.split_at(OF_PROGRAMS.len() - 1).0;
        match self {
            Self::Roll(_) => &[Text, Json, Markdown, Steps, Compact, Csv],
            Self::Play(_) => &[Text, Json],
            Self::Odds(task::Odds { why: true, .. }) | Self::Explain(_) => &[Text, Json, Markdown],
            Self::Odds(task::Odds { target: Some(_), .. }) | Self::List(_) => {
                &[Text, Json, Markdown, Csv]
            }
            Self::Odds(_)
            | Self::Table(_)
            | Self::Find(_)
            | Self::Strategy(_)
            | Self::Simulate(_)
            | Self::Merge(_)
            | Self::Fair(_) => CHARTED,
            Self::AnyDice(task::AnyDice { versus: true, .. }) => CHARTED,
            Self::AnyDice(_) => OF_PROGRAMS,
            #[cfg(feature = "pages")]
            Self::Pages(task::Pages { html: true, .. }) => &[Format::Html, Json],
            #[cfg(feature = "pages")]
            Self::Pages(_) => &[Markdown, Json],
        }
    }
}

impl File {
    /// A file of this name, with these bytes.
    pub fn new(name: impl Into<String>, contents: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), contents: contents.into() }
    }
}
