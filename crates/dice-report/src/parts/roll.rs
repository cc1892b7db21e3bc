//! One roll, with its dice.

use std::io::{self, Write};

use dice_charts::internals::{Entry, csv_line, datum};
use dice_core::{Trace, format};
use serde::{Serialize, Serializer};

use super::output::Output;
use crate::format::Format;

#[derive(Debug, Serialize)]
pub struct Rolled {
    #[serde(flatten)]
    pub trace: Trace,
    /// That of the whole request, unless the faces were scripted.
    #[serde(serialize_with = "as_string")]
    pub seed: Option<u64>,
}

impl Rolled {
    pub(super) fn write(&self, is_first: bool, output: &mut Output) -> io::Result<()> {
        let trace = &self.trace;
        match output.format {
            Format::Markdown => writeln!(output, "{}", trace.format(&format::Markdown::default())),
            Format::Steps => writeln!(output, "{}", trace.format(&format::Steps)),
            Format::Compact => writeln!(output, "{}", trace.format(&format::Compact)),
            Format::Csv => {
                let heading = if is_first { "notation,total\n" } else { "" };
                let row = [Entry::Text(trace.expr().to_string()), datum(trace.total())];
                write!(output, "{heading}{}", csv_line(&row))
            }
            _ => writeln!(output, "{}", trace.format(&format::Plain)),
        }
    }
}

/// JavaScript would round a seed that was written as a number.
fn as_string<S: Serializer>(seed: &Option<u64>, serializer: S) -> Result<S::Ok, S::Error> {
    seed.map(|seed| seed.to_string()).serialize(serializer)
}
