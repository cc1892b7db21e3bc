//! The first rows of a file, parted into the rolls and the titles and column names above them.

use std::collections::BTreeSet;

use super::asides::{Asides, is_comment, is_rule, is_section, is_total};
use super::cell::{Cell, quoted};
use super::results::{Results, plain};
use super::rows::{Row, Rows};
use super::words::{ROLL_NAMES, STAND_INS, is_among};
use crate::error::{Error, Result};

/// The layout is worked out from about so many cells, or bytes, at the top of a file.
const MOST_CELLS: usize = 50_000;
const MOST_BYTES: usize = 4 << 20;

pub struct Sheet {
    /// The names of the columns.
    pub header: Option<Row>,
    /// There is at least one.
    pub body: Vec<Row>,
    /// The columns in which at least half of what is written is results, in order.
    pub columns: Vec<usize>,
    pub is_spaced: bool,
    pub skipped_lines: Vec<usize>,
    pub asides: Asides,
}

impl Sheet {
    pub fn new(file: &mut Rows, results: &Results) -> Result<Self> {
        let (mut rows, mut skipped_lines) = (Vec::new(), Vec::new());
        let mut skip = |row: &Row| skipped_lines.extend(row.line()..=row.line() + row.quoted_lines);
        let (mut cells, mut bytes) = (0, 0);
        while cells < MOST_CELLS
            && bytes < MOST_BYTES
            && let Some(row) = file.next()?
        {
            cells += row.cells.len() + row.quoted_lines;
            bytes += row.texts().map(str::len).sum::<usize>();
            match is_rule(&row, results) || is_section(&row, results) {
                true => skip(&row),
                false => rows.push(row),
            }
        }
        let Some(start) = first_of_body(&rows, results) else {
            let error = Error::invalid(format!("there are no rolls of {}", results.notation()));
            return Err(match rows.last().and_then(|row| row.filled().next()) {
                Some((_, cell)) => {
                    let text = quoted(&cell.text);
                    error.with_hint(format!("line {} has {text}, which is not one", cell.line))
                }
                None => error.with_hint("the file is empty"),
            });
        };
        let start = start + usize::from(numbers_columns(&rows[start..]));
        let below = rows.split_off(start);
        rows.iter().for_each(&mut skip);

        let asides = Asides::new(&rows, &below, results);
        // Two rows may be a table on its side, whose second row is called `count`.
        let is_on_its_side =
            matches!(&below[..], [_, lower] if lower.cells.len() > 3 && is_total(lower, results));
        let mut body = Vec::new();
        for row in below {
            match !body.is_empty() && !is_on_its_side && asides.has(&row, results)? {
                true => skip(&row),
                false => body.push(row),
            }
        }

        let (columns, is_spaced) = (result_columns(&body, results), body[0].is_spaced);
        let header = header(&rows, &body, &columns);
        Ok(Self { header, body, columns, is_spaced, skipped_lines, asides })
    }

    /// Turns two long rows, the first in ascending order, into two columns.
    pub fn stand_up(&mut self, results: &Results) {
        let [upper, lower] = &self.body[..] else { return };
        let values: Vec<_> =
            upper.cells.iter().filter_map(|cell| results.value(&cell.text)).collect();
        let labels = upper.cells.len() - values.len();
        let is_table = upper.cells.len() == lower.cells.len() && labels <= 1 && values.len() > 2;
        if is_table && values.is_sorted_by(|a, b| a < b) {
            let pairs = upper.cells.iter().zip(&lower.cells);
            let mut rows = pairs.map(|(a, b)| Row::of(vec![a.clone(), b.clone()]));
            self.header = if labels == 1 { rows.next() } else { None };
            (self.body, self.columns) = (rows.collect(), vec![0, 1]);
        }
    }

    /// What is written in one column of the body.
    pub fn column(&self, column: usize) -> impl Iterator<Item = &Cell> {
        self.body.iter().filter_map(move |row| row.get(column))
    }

    pub fn name(&self, column: usize) -> Option<&str> {
        Some(&self.header.as_ref()?.get(column)?.text)
    }

    /// A column's name, or else its number.
    pub fn label(&self, column: usize) -> String {
        self.name(column).map_or((column + 1).to_string(), quoted)
    }
}

/// The row above the body that names its columns.
fn header(above: &[Row], body: &[Row], columns: &[usize]) -> Option<Row> {
    let width = body[0].cells.len();
    // R's `write.table` and the tables that pandas prints have no heading over the row numbers.
    if let Some(row) = above.last()
        && row.filled().count() + 1 == width
        && row.cells.len() + 1 == width
        && width > 2
        && are_row_numbers(body)
    {
        let corner = Cell { text: String::new(), line: row.line() };
        return Some(Row::of([&[corner], &row.cells[..]].concat()));
    }
    // Row numbers that were moved to the end still have no heading: `Freq,hits,`.
    let last_named = match *columns {
        [.., _, before, last]
            if body.len() > 1
                && counts_from_the_start(body.iter().flat_map(|row| row.get(last))) =>
        {
            Some(before)
        }
        _ => columns.last().copied(),
    };
    let fits = |row: &&Row| match row.is_spaced {
        true => row.cells.len() == width,
        false => last_named.is_some_and(|last| row.cells.len() > last),
    };
    let headers = || above.iter().rev().filter(fits);
    headers().find(|row| !is_comment(row)).or(headers().next()).cloned()
}

/// Whether the first row is the `,0,1` that pandas puts over columns without names.
fn numbers_columns(rows: &[Row]) -> bool {
    rows[0].get(0).is_none()
        && counts_from_the_start(rows[0].cells.iter().skip(1))
        && are_row_numbers(&rows[1..])
}

fn are_row_numbers(rows: &[Row]) -> bool {
    rows.len() > 1 && counts_from_the_start(rows.iter().map(|row| &row.cells[0]))
}

/// Whether cells read 0, 1, 2 or 1, 2, 3.
fn counts_from_the_start<'a>(cells: impl Iterator<Item = &'a Cell> + Clone) -> bool {
    let counts_from = |n: usize| cells.clone().zip(n..).all(|(cell, n)| cell.text.parse() == Ok(n));
    counts_from(0) || counts_from(1)
}

/// The first row with results where the others have them, and with no words where they have none.
fn first_of_body(rows: &[Row], results: &Results) -> Option<usize> {
    let columns = BTreeSet::from_iter(result_columns(rows, results));
    // The columns that the lower half fills, which is surely below any title.
    let mut uses = Vec::new();
    for (column, _) in rows.iter().rev().take(rows.len().div_ceil(2)).flat_map(Row::filled) {
        uses.resize(uses.len().max(column + 1), false);
        uses[column] = true;
    }
    // A first row that is wider still names the columns, and one of notes may be mostly empty.
    let is_named = rows.first().is_some_and(|row| row.cells.len() > uses.len());
    let first = rows.iter().enumerate().position(|(at, row)| {
        let (found, words): (Vec<_>, Vec<_>) =
            written(row, results).partition(|(_, cell)| results.holds_results(&cell.text));
        let is_in_place = |&(column, _): &(usize, _)| {
            !columns.contains(&column) && (uses.get(column) == Some(&true) || is_named && at > 0)
        };
        // A word among many rolls is a slip of the hand, which must be reported.
        let is_slip = found.len() >= 3 * words.len();
        !is_comment(row) && !found.is_empty() && (is_slip || words.iter().all(is_in_place))
    })?;

    // A spoilt first roll must be reported too, and not taken for a title.
    let is_spoilt = |at: &usize| {
        let row = &rows[*at];
        // `Ann 2` over rows of ten rolls is a title, but `x 2` over rows of two is not.
        let is_title = row.is_spaced
            && row.cells.len() < rows[first].cells.len()
            && row.cells[0].text.starts_with(char::is_alphabetic);
        let is_sign = |cell: &Cell| match results.is_result(&cell.text) {
            true => !is_title,
            false => is_failed_number(&cell.text, results),
        };
        let mut cells = row.filled().filter(|(column, _)| columns.contains(column));
        !is_comment(row) && row.cells.len() <= uses.len() && cells.any(|(_, cell)| is_sign(cell))
    };
    // Right under the heading `roll`, neither `about 3` nor a row with that cell empty is a title.
    let is_under_heading = |at: &usize| {
        let (row, Some(above)) = (&rows[*at], at.checked_sub(1).map(|at| &rows[at])) else {
            return false;
        };
        let has_roll = |cell: &Cell| cell.text.split(' ').any(|word| results.is_possible(word));
        let mut headings = above.filled().filter(|(column, _)| columns.contains(column));
        (!above.is_spaced || above.cells.len() == 1)
            && !is_comment(row)
            && headings.any(|(column, heading)| {
                is_among(&heading.text, ROLL_NAMES)
                    && (row.get(column).is_none_or(has_roll)
                        || row.is_spaced && row.cells.iter().any(has_roll))
            })
    };
    Some(
        (0..first)
            .rev()
            .take_while(|at| is_spoilt(at) || is_under_heading(at))
            .last()
            .unwrap_or(first),
    )
}

/// Such as `NaN`, `#REF!`, `crit`, or `1O` for 10. `3d6` is a title.
fn is_failed_number(text: &str, results: &Results) -> bool {
    let text = plain(text);
    let is_typo =
        text.len() <= 3 && text.starts_with(|c: char| c.is_ascii_digit()) && !text.contains('d');
    is_typo
        || results.is_gap(&text)
        || results.may_be_signs(&text)
        || is_among(&text, STAND_INS)
        || text.starts_with('#') && text.ends_with(['!', '?'])
}

/// The columns in which at least half of what is written is results.
fn result_columns(rows: &[Row], results: &Results) -> Vec<usize> {
    // For each column, how many cells hold results and how many do not.
    let mut kinds = Vec::<[usize; 2]>::new();
    for (column, cell) in
        rows.iter().filter(|row| !is_comment(row)).flat_map(|row| written(row, results))
    {
        kinds.resize(kinds.len().max(column + 1), [0; 2]);
        kinds[column][usize::from(!results.holds_results(&cell.text))] += 1;
    }
    let is_of_results = |[found, words]: [usize; 2]| found > 0 && found >= words;
    (0..kinds.len()).filter(|column| is_of_results(kinds[*column])).collect()
}

/// The cells that are neither empty nor marked as missing, with their columns.
fn written<'a>(row: &'a Row, results: &'a Results) -> impl Iterator<Item = (usize, &'a Cell)> {
    row.filled().filter(|(_, cell)| !results.is_gap(&cell.text))
}
