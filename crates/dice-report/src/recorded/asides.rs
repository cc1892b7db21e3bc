//! Tells the lines among the rolls that hold none: comments, rules, totals and titles.

use std::collections::BTreeMap;

use super::cell::Cell;
use super::results::Results;
use super::rows::Row;
use super::words::{COUNT_NAMES, ROLL_NAMES, SECTIONS, TOTALS, is_among, key};
use crate::error::Result;

/// The lines above the first roll, which files that were joined repeat.
pub struct Asides {
    above: BTreeMap<Vec<String>, Above>,
}

enum Above {
    Heading,
    /// The `crit` that opens a list looks like its title, until it comes again.
    Doubtful(Cell),
}

impl Asides {
    pub fn new(above: &[Row], body: &[Row], results: &Results) -> Self {
        let own = key(results.notation());
        let judge = |row: &Row| {
            let words = || row.texts().flat_map(str::split_whitespace);
            let is_name = |word| {
                [ROLL_NAMES, COUNT_NAMES, SECTIONS, &own].iter().any(|names| is_among(word, names))
            };
            // `red,blue` names columns, but `crit,Ann` shares a cell with the `12,Ann` below it.
            let is_like = |other: &Row| {
                let is_shared = |(at, cell): (usize, &Cell)| {
                    other.get(at).is_some_and(|other| other.text == cell.text)
                };
                other.filled().count() > 1
                    && row.filled().take(8).any(is_shared)
                    && !row.texts().eq(other.texts())
            };
            let is_unlike_rolls = row.filled().count() > 1 && !body.iter().take(200).any(is_like);
            match row.filled().next() {
                Some((_, cell)) if !is_unlike_rolls && !words().any(is_name) => {
                    Above::Doubtful(cell.clone())
                }
                _ => Above::Heading,
            }
        };
        Self { above: above.iter().rev().map(|row| (texts(row), judge(row))).collect() }
    }

    /// Whether a row below the first roll is to be passed over.
    pub fn has(&self, row: &Row, results: &Results) -> Result<bool> {
        // Nearly every row is settled here, at no cost.
        if row.texts().next().is_some_and(|text| text.bytes().all(|byte| byte.is_ascii_digit())) {
            return Ok(false);
        }
        if is_comment(row) || is_rule(row, results) || is_section(row, results) {
            return Ok(true);
        }
        match self.above.get(&texts(row)) {
            Some(Above::Heading) => Ok(true),
            Some(Above::Doubtful(cell)) => Err(cell
                .refuse(&format!("is not a result of {}", results.notation()))
                .with_hint(format!(
                    "it comes again on line {}: write the result that it stands for, or put \
                         `# ` before a title",
                    row.line()
                ))),
            None => Ok(is_total(row, results)),
        }
    }
}

/// Neither `#1` nor a spreadsheet's `#N/A` is a comment.
pub fn is_comment(row: &Row) -> bool {
    let rest = row.cells[0].text.strip_prefix('#');
    rest.is_some_and(|rest| {
        !rest.starts_with(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
    })
}

/// A line such as `|---|---|`, or a Markdown fence. For Fate dice, `+-+` and `---` may be rolls.
pub fn is_rule(row: &Row, results: &Results) -> bool {
    let is_line = |text: &str| text.len() >= 3 && text.chars().all(|c| "-=_:+|".contains(c));
    let may_be_signs = row.cells.len() == 1 && results.may_be_signs(&row.cells[0].text);
    row.texts().all(is_line) && !may_be_signs || row.cells[0].text.starts_with("```")
}

/// A title such as `Game 2`, in one cell. Spaces may have cut that in two.
pub fn is_section(row: &Row, results: &Results) -> bool {
    let mut words = row.texts().flat_map(str::split_whitespace);
    let (Some(name), Some(number), None) = (words.next(), words.next(), words.next()) else {
        return false;
    };
    (row.is_spaced || row.filled().count() == 1)
        && number.trim_start_matches('#').parse::<u32>().is_ok()
        && is_among(name, SECTIONS)
        && !results.is_result(name)
}

pub fn is_total(row: &Row, results: &Results) -> bool {
    let is_label = |text: &str| {
        text.starts_with(char::is_alphabetic) && is_among(text, TOTALS) && !results.is_result(text)
    };
    row.texts().next().is_some_and(is_label)
}

fn texts(row: &Row) -> Vec<String> {
    row.texts().map(Into::into).collect()
}
