//! Writes the parts of one report in one format.

use std::io::Write;

use dice_charts::Chart;
use dice_charts::internals::Sheet;

use super::anydice;
use super::histogram::Histogram;
use super::output::Output;
use super::part::{Part, Sink, Tabulated};
use super::reply::Reply;
use super::tally::footprint;
use crate::error::{Error, Result};
use crate::format::Format;
use crate::names::Names;
use crate::request::task;
use crate::style::Style;

/// What writing needs to know of the request, and of the front end.
#[derive(Clone, Debug)]
pub struct Setup {
    pub formats: &'static [Format],
    /// The limit, in bytes.
    pub memory: u64,
    pub names: Names,
}

/// Writes each part at once if it stands alone, and otherwise gathers what the finish will need.
pub struct Writer<'a> {
    setup: Setup,
    output: Output<'a>,
    has_written: bool,
    has_written_a_chart: bool,
    /// The odds so far, which share one chart.
    histogram: Histogram,
    /// The rows so far, whose columns are aligned together.
    sheet: Option<Sheet>,
    waiting: Waiting,
}

/// The parts of a [`Reply`], which cannot share out its room until it has them all.
#[derive(Default)]
struct Waiting {
    parts: Vec<Part>,
    bytes: u64,
    /// How many came after those, and could not be shown.
    more: u64,
}

impl<'a> Writer<'a> {
    pub fn new(
        setup: Setup,
        format: Format,
        style: &'a Style,
        out: &'a mut dyn Write,
    ) -> Result<Self> {
        if !setup.formats.contains(&format) {
            let formats = Vec::from_iter(setup.formats.iter().map(Format::to_string)).join(", ");
            return Err(Error::invalid(format!("this result cannot be written as {format}"))
                .with_hint(format!("`{}` takes {formats}", setup.names.setting("format"))));
        }
        Ok(Self {
            setup,
            output: Output::new(format, style, out),
            has_written: false,
            has_written_a_chart: false,
            histogram: Histogram::default(),
            sheet: None,
            waiting: Waiting::default(),
        })
    }

    /// Writes a whole report, and finishes.
    pub fn write_all(mut self, parts: &[Part]) -> Result<()> {
        if let Some(room) = self.room() {
            return self.reply(room, parts, 0);
        }
        for part in parts {
            self.make_room()?;
            self.write(part)?;
        }
        self.finish()
    }

    /// The most characters that may be written. A picture is not read as characters.
    fn room(&self) -> Option<usize> {
        self.output.style.max_chars.filter(|_| !self.output.format.is_picture())
    }

    fn reply(mut self, room: usize, parts: &[Part], more: u64) -> Result<()> {
        let Output { format, style, .. } = self.output;
        let text = Reply { setup: &self.setup, format, style, room }.of(parts, more)?;
        self.output.write_all(text.as_bytes())?;
        self.flush()
    }

    fn write(&mut self, part: &Part) -> Result<()> {
        let is_first = !self.has_written;
        self.has_written |= !matches!(part, Part::Why(_));
        let Self { output, setup, .. } = self;
        match part {
            Part::Table(table) => write_table(table, output),
            _ if output.format == Format::Json => output.json(part),
            Part::Roll(rolled) => Ok(rolled.write(is_first, output)?),
            Part::Odds(solved) if output.format == Format::AnyDiceCsv => {
                Ok(anydice::write_csv(&solved.subject.name(), Some(&solved.odds), output)?)
            }
            Part::EmptyDie(empty) => Ok(empty.write(output)?),
            Part::Odds(solved) => {
                self.histogram.add(solved, output.format, output.style, setup.memory, &setup.names)
            }
            Part::Chance(chance) => Ok(chance.write(is_first, &mut self.sheet, output)?),
            Part::Tally(run) if run.can_share_a_chart() && !output.format.is_prose() => {
                footprint::check(run, output, setup)?;
                self.histogram.add_simulated(run, output.format);
                Ok(())
            }
            Part::Tally(run) => {
                footprint::check(run, output, setup)?;
                run.write(&setup.names, output)?;
                self.has_written_a_chart = true;
                Ok(())
            }
            Part::Why(why) => why.write(output),
            Part::Found(found) => found.write(output),
            Part::Strategy(advised) => {
                advised.write(&setup.names, output)?;
                self.has_written_a_chart = true;
                Ok(())
            }
            Part::Played(played) => Ok(played.write(output)?),
            Part::Finding(finding) => finding.write(output),
            Part::Explanation(explanation) => Ok(explanation.write(output)?),
            Part::Die(die) => {
                die.add_to(&mut self.sheet);
                Ok(())
            }
            #[cfg(feature = "pages")]
            Part::File(file) if file.is_page() => Ok(output.write_all(file.text.as_bytes())?),
            #[cfg(feature = "pages")]
            Part::File(_) => Ok(()),
        }
    }

    pub fn flush(&mut self) -> Result<()> {
        Ok(self.output.flush()?)
    }

    pub fn finish(mut self) -> Result<()> {
        if let Some(room) = self.room() {
            let Waiting { parts, more, .. } = std::mem::take(&mut self.waiting);
            return self.reply(room, &parts, more);
        }
        self.histogram.write(&mut self.output)?;
        if let Some(sheet) = &self.sheet {
            self.output.sheet(sheet)?;
        }
        Ok(self.output.flush()?)
    }
}

impl Sink for Writer<'_> {
    fn format(&self) -> Option<Format> {
        Some(self.output.format)
    }

    /// A scatter plot, a comparison or a strategy is a chart of its own, and a picture or a CSV file holds one.
    fn make_room(&mut self) -> Result<()> {
        match self.output.format {
            _ if !self.has_written_a_chart => Ok(()),
            Format::Text | Format::Markdown => Ok(writeln!(self.output)?),
            format => Err(Error::invalid(format!("{format} holds only one chart of this kind"))),
        }
    }

    fn take(&mut self, part: Part) -> Result<()> {
        if let Some(room) = self.room() {
            let Waiting { parts, bytes, more } = &mut self.waiting;
            if parts.len() < Reply::most_parts(room) && *bytes <= self.setup.memory {
                *bytes = bytes.saturating_add(part.bytes());
                parts.push(part);
            } else {
                *more += 1;
            }
            return Ok(());
        }
        self.write(&part)?;
        // The next answer may be ten seconds away. Rolls come too fast to flush one by one.
        if matches!(part, Part::Roll(_) | Part::Die(_)) { Ok(()) } else { self.flush() }
    }
}

/// A table is the one answer whose JSON has a title.
fn write_table(tabulated: &Tabulated, output: &mut Output) -> Result<()> {
    let mut tabulated = tabulated.clone();
    if let Some(title) = &output.style.title {
        tabulated.table = tabulated.table.with_title(title);
    }
    match (output.format, tabulated.chart) {
        (Format::Json, _) => output.json(&tabulated),
        (_, Some(task::Chart::Line)) => output.chart(Chart::trend(&tabulated.table)),
        (_, Some(task::Chart::Stacked)) => output.chart(Chart::stacked(&tabulated.table)?),
        _ => output.chart(Chart::heat_map(&tabulated.table)),
    }
}
