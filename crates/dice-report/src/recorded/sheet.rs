//! Tells the rows of rolls from the titles, column names, comments and totals around them.

use std::collections::BTreeSet;

use super::cell::{Cell, quoted};
use super::results::{Results, plain};
use super::rows::{Row, Rows};
use crate::error::{Error, Result};

/// How the rows begin that people put under their figures.
const FOOTERS: [&str; 7] = ["total", "totals", "grand total", "sum", "mean", "average", "count"];

/// What programs and people write for a number that they lack.
const MISSING: [&str; 10] =
    ["nan", "na", "n/a", "#n/a", "null", "none", "inf", "infinity", "?", "-"];

pub struct Sheet {
    /// The names of the columns.
    pub header: Option<Row>,
    /// There is at least one.
    pub body: Vec<Row>,
    /// The columns in which at least half of what is written is results.
    pub columns: Vec<usize>,
    pub is_spaced: bool,
    pub skipped_lines: Vec<usize>,
}

impl Sheet {
    pub fn new(Rows { mut rows, is_spaced }: Rows, results: &Results) -> Result<Self> {
        rows.retain(|row| !is_rule(row));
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
        let mut body = rows.split_off(start);
        let mut skipped_lines: Vec<_> = rows.iter().map(Row::line).collect();

        // Files that were joined repeat their headers.
        let above: BTreeSet<Vec<_>> = rows.iter().map(|row| texts(row).collect()).collect();
        let is_repeat = |row: &Row| above.contains(&Vec::from_iter(texts(row)));
        let asides = body.extract_if(1.., |row| is_comment(row) || is_repeat(row));
        skipped_lines.extend(asides.map(|row| row.line()));
        // Two rows may be a table on its side, whose second row is called `count`.
        while body.len() > 2
            && let Some(footer) = body.pop_if(|row| is_footer(row, results))
        {
            skipped_lines.push(footer.line());
        }

        let columns = result_columns(&body, results);
        let width = body[0].cells.len();
        let fits = |row: &&Row| match is_spaced {
            true => row.cells.len() == width,
            false => columns.last().is_some_and(|last| row.cells.len() > *last),
        };
        let headers = || rows.iter().rev().filter(fits);
        let header = headers().find(|row| !is_comment(row)).or(headers().next()).cloned();
        Ok(Self { header, body, columns, is_spaced, skipped_lines })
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
            let mut rows = pairs.map(|(a, b)| Row { cells: vec![a.clone(), b.clone()] });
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
            row.filled().partition(|(_, cell)| results.holds_results(&cell.text));
        let is_in_place = |&(column, _): &(usize, _)| {
            !columns.contains(&column) && (uses.get(column) == Some(&true) || is_named && at > 0)
        };
        // A word among many rolls is a slip of the hand, which must be reported.
        let is_slip = found.len() >= 3 * words.len();
        !is_comment(row) && !found.is_empty() && (is_slip || words.iter().all(is_in_place))
    })?;

    // A spoilt first roll must be reported too, and not taken for a title.
    let is_spoilt = |at: &usize| {
        let is_sign =
            |cell: &Cell| is_failed_number(&cell.text) || *at > 0 && results.is_result(&cell.text);
        let row = &rows[*at];
        let mut cells = row.filled().filter(|(column, _)| columns.contains(column));
        !is_comment(row) && row.cells.len() <= uses.len() && cells.any(|(_, cell)| is_sign(cell))
    };
    Some((0..first).rev().take_while(is_spoilt).last().unwrap_or(first))
}

/// Such as `NaN`, `#REF!`, or `1O` for 10. `3d6` is a title.
fn is_failed_number(text: &str) -> bool {
    let text = plain(text);
    let is_typo =
        text.len() <= 3 && text.starts_with(|c: char| c.is_ascii_digit()) && !text.contains('d');
    is_typo || MISSING.contains(&&*text) || text.starts_with('#') && text.ends_with(['!', '?'])
}

/// The columns in which at least half of what is written is results.
fn result_columns(rows: &[Row], results: &Results) -> Vec<usize> {
    // For each column, how many cells hold results and how many do not.
    let mut kinds = Vec::<[usize; 2]>::new();
    for (column, cell) in rows.iter().filter(|row| !is_comment(row)).flat_map(Row::filled) {
        kinds.resize(kinds.len().max(column + 1), [0; 2]);
        kinds[column][usize::from(!results.holds_results(&cell.text))] += 1;
    }
    let is_of_results = |[found, words]: [usize; 2]| found > 0 && found >= words;
    (0..kinds.len()).filter(|column| is_of_results(kinds[*column])).collect()
}

/// Neither `#1` nor a spreadsheet's `#N/A` is a comment.
fn is_comment(row: &Row) -> bool {
    let rest = row.cells[0].text.strip_prefix('#');
    rest.is_some_and(|rest| {
        !rest.starts_with(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
    })
}

/// A line such as `|---|---|`, or a Markdown fence.
fn is_rule(row: &Row) -> bool {
    texts(row).all(|text| text.len() >= 3 && text.chars().all(|c| "-=_:+|".contains(c)))
        || row.cells[0].text.starts_with("```")
}

fn is_footer(row: &Row, results: &Results) -> bool {
    let is_label = |text| FOOTERS.contains(&&*plain(text)) && !results.is_result(text);
    texts(row).next().is_some_and(is_label)
}

fn texts(row: &Row) -> impl Iterator<Item = &str> {
    row.filled().map(|(_, cell)| cell.text.as_str())
}
