//! The figures of a report as cells, for a front end that lays out its own tables.

use dice_charts::internals::{Entry, Sheet, number, sheet_of, sheet_of_chart};
use serde::Serialize;

use super::chance;
use super::histogram::Histogram;
use super::output::sheet;
use super::strategy::Advised;
use super::{Part, Setup, fractions, summary, tally};
use crate::error::Result;
use crate::format::Format;
use crate::request::task::Target;
use crate::style::Style;

/// What the text of odds, of a table, of a strategy or of a simulation says.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Figures {
    /// The chance of each result, or the cells of a table.
    results: Option<Cells>,
    /// The mean, standard deviation, median and range of each roll that is a number.
    summary: Option<Cells>,
    /// What best play is worth, in a sentence.
    worth: Option<String>,
    /// How to play each choice.
    choices: Vec<Guidance>,
}

/// How to play one choice, for a reader.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Guidance {
    heading: String,
    rule: Option<String>,
    cells: Option<Cells>,
    /// Whether two names change, so that it is best seen as a picture.
    is_map: bool,
}

/// A table for a reader. Its cells are plain text, which has not been escaped.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Cells {
    heading: Vec<String>,
    rows: Vec<Vec<String>>,
    notes: Vec<String>,
    /// The same, as a Markdown table in which users' words stay text.
    markdown: String,
}

impl Figures {
    /// With `exact`, chances and means are fractions.
    pub(crate) fn of(parts: &[Part], setup: &Setup, style: &Style, exact: bool) -> Result<Self> {
        let (mut histogram, mut solved, mut notes) = (Histogram::default(), Vec::new(), Vec::new());
        for part in parts {
            match part {
                Part::Table(tabulated) => {
                    let results = sheet_of(&tabulated.table.clone().with_fractions(exact));
                    return Ok(Self { results: Some(results.into()), ..Self::default() });
                }
                Part::Strategy(advised) => return Ok(Self::of_strategy(advised, style)),
                Part::Odds(odds) => {
                    histogram.add(odds, Format::Text, style, setup.memory, &setup.names)?;
                    solved.push(&**odds);
                }
                Part::Tally(run) => {
                    histogram.add_simulated(run, Format::Text);
                    notes.push(tally::method(&run.tally, run.confidence) + ".");
                }
                _ => {}
            }
        }
        let Some((chart, summaries)) = histogram.finish()? else { return Ok(Self::default()) };
        let mut results = match exact && !solved.is_empty() {
            true => fractions::sheet_of(&solved, style)?,
            false => sheet_of_chart(&style.apply(chart), &style.of_text())?,
        };
        let mut summary = Some(summary::sheet_of(&summaries)).filter(|it| !it.rows.is_empty());
        notes.dedup();
        summary.as_mut().unwrap_or(&mut results).notes.extend(notes);
        Ok(Self {
            results: Some(results.into()),
            summary: summary.map(Into::into),
            ..Self::default()
        })
    }
}

impl Figures {
    #[inline(never)]
    fn of_strategy(advised: &Advised, style: &Style) -> Self {
        let choices = advised.guides().map(|guide| Guidance {
            heading: guide.heading(style.ascii),
            rule: guide.rule(),
            cells: guide.sheet(style).map(Into::into),
            is_map: guide.plane().is_some(),
        });
        Self { worth: advised.worth(style), choices: choices.collect(), ..Self::default() }
    }

    /// Its `results` have a row for each roll.
    pub(crate) fn of_target(parts: &[Part], target: Target, style: &Style) -> Result<Self> {
        let (event, range) = match target {
            Target::AtLeast(least) => {
                (format!("at least {}", number(least)), least..=i64::MAX.into())
            }
            Target::AtMost(most) => (format!("at most {}", number(most)), i64::MIN.into()..=most),
        };
        let mut rows = Vec::new();
        for part in parts {
            let (name, figure) = match (part, target) {
                (Part::Odds(it), Target::AtLeast(least)) => {
                    (it.subject.title(), chance::spell(&it.odds.at_least(least)?, style))
                }
                (Part::Odds(it), Target::AtMost(most)) => {
                    (it.subject.title(), chance::spell(&it.odds.at_most(most)?, style))
                }
                (Part::Tally(run), _) => {
                    let counts = run.tally.counts().filter(|(value, _)| {
                        value.as_number().is_some_and(|it| range.contains(&it))
                    });
                    (
                        run.title.clone(),
                        run.share(counts.map(|(_, count)| count).sum()).unwrap_or_default(),
                    )
                }
                _ => continue,
            };
            rows.push(vec![Entry::Text(name), Entry::Figure(figure)]);
        }
        Ok(Self {
            results: Some(sheet(&["Roll", &format!("Chance of {event}")], rows).into()),
            ..Self::default()
        })
    }
}

impl From<Sheet> for Cells {
    fn from(sheet: Sheet) -> Self {
        let plain = |row: &Vec<Entry>| row.iter().map(|cell| cell.spell(str::to_owned)).collect();
        Self {
            heading: plain(&sheet.heading),
            rows: sheet.rows.iter().map(plain).collect(),
            markdown: sheet.to_markdown(),
            notes: sheet.notes,
        }
    }
}
