//! Counts the rolls a row at a time, and keeps account of all that is not counted.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use dice_core::Value;
use dice_stats::Tally;

use super::cell::{Cell, ambiguous};
use super::layout::Layout;
use super::reading::{Reading, Skipped};
use super::results::{self, Results};
use super::rows::{Row, WIDEST};
use super::sheet::Sheet;
use crate::error::{Error, Result};

/// How many spellings of a roll are remembered, so that `17` is made sense of only once.
const MOST_SPELLINGS: usize = 1 << 14;

pub struct Counter<'a> {
    sheet: &'a Sheet,
    layout: &'a Layout,
    results: &'a Results,
    /// What to say if a face stands twice, in a table that was only guessed to be one.
    repeat_hint: Option<String>,
    counts: BTreeMap<Value, u64>,
    /// Further rolls, by how they were written.
    spellings: HashMap<String, (Value, u64)>,
    skipped: Skipped,
    empty_cells: u64,
    unread_columns: BTreeSet<usize>,
}

impl<'a> Counter<'a> {
    pub fn new(
        sheet: &'a Sheet,
        layout: &'a Layout,
        results: &'a Results,
        repeat_hint: Option<String>,
    ) -> Self {
        let (counts, spellings, skipped, empty_cells, unread_columns) = Default::default();
        let mut counter = Self {
            sheet,
            layout,
            results,
            repeat_hint,
            counts,
            spellings,
            skipped,
            empty_cells,
            unread_columns,
        };
        sheet.skipped_lines.iter().for_each(|line| counter.skipped.add(*line));
        counter
    }

    /// Notes a row that holds no roll.
    pub fn skip(&mut self, row: &Row) {
        (row.line()..=row.line() + row.quoted_lines).for_each(|line| self.skipped.add(line));
    }

    pub fn take(&mut self, row: &Row) -> Result<()> {
        if row.is_part && *self.layout != Layout::Everywhere {
            let error = format!("a row of a table has more than {WIDEST} columns or 1 MiB");
            return Err(Error::of_kind(dice_core::ErrorKind::Limit, error).with_line(row.line()));
        }
        let mut has_rolls = false;
        match self.layout {
            Layout::Everywhere => {
                for (column, cell) in row.cells.iter().enumerate() {
                    // A margin to the left of the rolls is no gap among them.
                    if !cell.text.is_empty() || self.sheet.columns.binary_search(&column).is_ok() {
                        has_rolls |= self.rolls(Some(cell))?;
                    }
                }
            }
            Layout::Columns(columns) => {
                for column in columns {
                    has_rolls |= self.rolls(row.get(*column))?;
                }
            }
            Layout::Counts { faces, counts } => {
                has_rolls = self.face_and_count(row.get(*faces), row.get(*counts))?;
            }
        }
        for (column, _) in row.filled().filter(|(column, _)| !self.layout.reads(*column)) {
            self.unread_columns.insert(column);
        }
        // Two stray quotation marks make one cell of all the rolls between them.
        let first = row.line() + usize::from(has_rolls || row.is_part);
        (first..=row.line() + row.quoted_lines).for_each(|line| self.skipped.add(line));
        Ok(())
    }

    pub fn finish(self) -> Result<(Tally, Reading)> {
        let tally =
            Tally::from_counts(self.counts.into_iter().chain(self.spellings.into_values()))?;
        let Self { layout, sheet, skipped, empty_cells, unread_columns, .. } = self;
        Ok((tally, Reading::new(layout, sheet, skipped, empty_cells, &unread_columns)))
    }

    /// Counts the rolls in a cell, and says whether it has any.
    fn rolls(&mut self, cell: Option<&Cell>) -> Result<bool> {
        if let Some((_, count)) = cell.and_then(|cell| self.spellings.get_mut(&cell.text)) {
            *count += 1;
            return Ok(true);
        }
        let Some(cell) = cell.filter(|cell| !self.results.is_gap(&cell.text)) else {
            self.empty_cells += 1;
            return Ok(false);
        };
        match &self.results.rolls(cell)?[..] {
            [roll] if self.spellings.len() < MOST_SPELLINGS && cell.text.len() <= 64 => {
                self.spellings.insert(cell.text.clone(), (roll.clone(), 1));
            }
            rolls => {
                rolls.iter().for_each(|roll| *self.counts.entry(roll.clone()).or_default() += 1);
            }
        }
        Ok(true)
    }

    /// Counts a row of a table, and says whether it is one.
    fn face_and_count(&mut self, face: Option<&Cell>, count: Option<&Cell>) -> Result<bool> {
        let (face, count) = match (face, count) {
            (Some(face), Some(count)) => (face, results::count(count)?),
            (Some(face), None) => {
                return Err(face.refuse("has no count").with_hint("write 0 if it never came up"));
            }
            (None, Some(count)) => return Err(count.refuse("is a count without a face")),
            (None, None) => return Ok(false),
        };
        // The face of a count of 0 is not read: a table for `2d6` may well start with `1,0`.
        if count > 0 {
            let total = self.counts.entry(self.results.roll(face)?).or_default();
            if let Some(hint) = self.repeat_hint.as_ref().filter(|_| *total > 0) {
                let why = "this looks like a table of counts, but it repeats a face";
                return Err(ambiguous(why.into(), hint.clone()).with_line(face.line));
            }
            *total = total.checked_add(count).ok_or_else(|| face.refuse("is counted too often"))?;
        }
        Ok(true)
    }
}
