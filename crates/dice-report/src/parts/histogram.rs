//! The odds of one roll or several as one chart, with their figures under it.

use dice_charts::{Chart, Series};
use dice_core::Limit;

use super::odds::Solved;
use super::output::{Output, name_of};
use super::summary::{self, Summary};
use crate::error::Result;
use crate::format::Format;
use crate::names::{Name, Names};
use crate::request::task;

/// Measured, for CSV, which takes the most.
const BYTES_PER_RESULT: u64 = 128;

/// It keeps a series of each roll, which is far smaller than its exact odds.
#[derive(Default)]
pub struct Histogram {
    series: Vec<Series>,
    summaries: Vec<Summary>,
    results: usize,
    kind: Option<task::Chart>,
}

impl Histogram {
    /// Refuses a chart of so many results that it would itself take more than `memory`.
    pub fn add(
        &mut self,
        solved: &Solved,
        format: Format,
        memory: u64,
        names: &Names,
    ) -> Result<()> {
        self.results += solved.odds.len();
        check_size(self.results, memory, names)?;
        let name = name_of(&solved.expr);
        if format.is_prose() {
            self.summaries.extend(Summary::of(name.clone(), &solved.odds));
        }
        self.series.push(Series::exact(name, &solved.odds));
        self.kind = solved.chart;
        Ok(())
    }

    /// Writes nothing if no odds were added.
    pub fn write(self, output: &mut Output) -> Result<()> {
        let lone_name = match self.series.as_slice() {
            [] => return Ok(()),
            [only] => Some(only.name().to_owned()),
            _ => None,
        };
        let is_alone = lone_name.is_some();
        let mut chart = match self.kind.map_or(is_alone, |kind| kind == task::Chart::Bar) {
            true => Chart::bars(self.series)?,
            false => Chart::lines(self.series)?,
        };
        // Text names several rolls over their columns, but one only in a title.
        if let Some(name) = lone_name.filter(|_| output.format.is_prose()) {
            chart = chart.with_title(name);
        }
        output.chart(chart)?;
        summary::write(&self.summaries, is_alone, output)
    }
}

fn check_size(results: usize, memory: u64, names: &Names) -> Result<()> {
    let needed = results as u64 * BYTES_PER_RESULT;
    if needed <= memory {
        return Ok(());
    }
    let message = format!(
        "a chart of {results} results needs more than the limit of {memory} bytes of memory"
    );
    let hint = format!(
        "raise the limit with `{}`, or use `{}` or `{}`",
        names.spell(Name::Limit(Limit::Memory, Some(needed.next_multiple_of(1 << 20)))),
        names.setting("at_least"),
        names.choice("format", Format::Json),
    );
    Err(dice_core::Error::over(Limit::Memory, message).with_hint(hint).into())
}
