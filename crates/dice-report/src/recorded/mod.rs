//! Reads recorded rolls from a file as people save one.
//!
//! `rows` cuts the text into cells, `sheet` tells the rolls from the titles around them, `layout`
//! works out what the columns are, and `results` reads each cell.

mod cell;
mod layout;
mod results;
mod rows;
mod sheet;

use dice_core::Value;
use dice_stats::Tally;

use self::layout::Layout;
pub use self::results::Results;
use self::rows::Row;
use self::sheet::Sheet;
use crate::error::Result;
use crate::names::Names;
use crate::request::task;

/// The rolls in a file, and how it was understood.
#[derive(Debug)]
pub struct Recorded {
    pub tally: Tally,
    /// Such as "column 2 as the rolls".
    pub layout: String,
    /// The lines that were not blank, and held no roll.
    pub skipped_lines: Vec<usize>,
}

pub fn read(text: &str, results: &Results, task: &task::Fair, names: &Names) -> Result<Recorded> {
    let mut sheet = Sheet::new(rows::split(text, results)?, results)?;
    let layout = Layout::choose(&mut sheet, results, task, names)?;
    let (mut counts, mut skipped_lines) = (Vec::new(), sheet.skipped_lines.clone());
    for row in &sheet.body {
        let before = counts.len();
        match layout {
            Layout::Everywhere | Layout::Column(_) => {
                for (_, cell) in row.filled().filter(|(column, _)| layout.has_rolls_in(*column)) {
                    counts.extend(results.rolls(cell)?.into_iter().map(|roll| (roll, 1)));
                }
            }
            Layout::Counts { faces, counts: column } => {
                match face_and_count(row, faces, column, results)? {
                    Counted::Face(face, count) => counts.push((face, count)),
                    Counted::Never => continue,
                    Counted::Nothing => {}
                }
            }
        }
        if counts.len() == before {
            skipped_lines.push(row.line());
        }
    }
    skipped_lines.sort_unstable();
    skipped_lines.dedup();
    Ok(Recorded {
        tally: Tally::from_counts(counts)?,
        layout: layout.describe(&sheet),
        skipped_lines,
    })
}

/// What one row of a table of counts says.
enum Counted {
    Face(Value, u64),
    /// A count of 0, whose face is not read: a table for `2d6` may well start with `1,0`.
    Never,
    /// Both cells are empty.
    Nothing,
}

fn face_and_count(row: &Row, faces: usize, counts: usize, results: &Results) -> Result<Counted> {
    match (row.get(faces), row.get(counts)) {
        (Some(face), Some(count)) => Ok(match results::count(count)? {
            0 => Counted::Never,
            count => Counted::Face(results.roll(face)?, count),
        }),
        (Some(face), None) => {
            Err(face.refuse("has no count").with_hint("write 0 if it never came up"))
        }
        (None, Some(count)) => Err(count.refuse("is a count without a face")),
        (None, None) => Ok(Counted::Nothing),
    }
}
