//! How a file was understood, in words and as JSON, so that a misreading cannot go unseen.

use std::collections::BTreeSet;

use dice_charts::internals::grouped;
use serde::Serialize;

use super::cell::{listed, quoted};
use super::layout::Layout;
use super::sheet::Sheet;

/// Any further lines without a roll are only counted, so that memory does not grow with the file.
const MOST_LISTED: usize = 1_000_000;

#[derive(Debug, Serialize)]
pub struct Reading {
    layout: Kind,
    /// Those of the rolls, or that of a table's faces.
    columns: Vec<Column>,
    counts: Option<Column>,
    /// Those that are not empty, and were left aside.
    unread_columns: Vec<Column>,
    /// The places for a roll that held nothing, or a mark such as `N/A`.
    empty_cells: u64,
    skipped_line_count: u64,
    #[serde(skip)]
    pub skipped_lines: Vec<usize>,
}

/// The lines that were not blank, and held no roll.
#[derive(Default)]
pub struct Skipped {
    lines: Vec<usize>,
    count: u64,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    Rolls,
    Columns,
    Counts,
}

#[derive(Debug, Serialize)]
struct Column {
    /// From 1.
    number: usize,
    name: Option<String>,
}

impl Skipped {
    pub fn add(&mut self, line: usize) {
        self.count += 1;
        if self.lines.len() < MOST_LISTED {
            self.lines.push(line);
        }
    }
}

impl Reading {
    pub(super) fn new(
        layout: &Layout,
        sheet: &Sheet,
        mut skipped: Skipped,
        empty_cells: u64,
        unread_columns: &BTreeSet<usize>,
    ) -> Self {
        let column = |at: &usize| Column { number: at + 1, name: sheet.name(*at).map(Into::into) };
        let (layout, columns, counts) = match layout {
            Layout::Everywhere => (Kind::Rolls, Vec::new(), None),
            Layout::Columns(columns) => (Kind::Columns, columns.iter().map(column).collect(), None),
            Layout::Counts { faces, counts } => {
                (Kind::Counts, vec![column(faces)], Some(column(counts)))
            }
        };
        // A very wide line is skipped a part at a time.
        let listed = skipped.lines.len();
        skipped.lines.sort_unstable();
        skipped.lines.dedup();
        Self {
            layout,
            columns,
            counts,
            unread_columns: unread_columns.iter().map(column).collect(),
            empty_cells,
            skipped_line_count: skipped.count - (listed - skipped.lines.len()) as u64,
            skipped_lines: skipped.lines,
        }
    }

    /// Whether anything in the file was not counted.
    pub fn leaves_out(&self) -> bool {
        self.skipped_line_count > 0 || self.empty_cells > 0 || !self.unread_columns.is_empty()
    }

    /// It follows "Read 60 rolls, ".
    pub fn describe(&self) -> String {
        let columns = labels(&self.columns);
        let mut words = match (&self.layout, &self.counts) {
            (Kind::Rolls, _) => "taking every entry as a roll.".into(),
            (_, None) => format!("taking {columns} as the rolls."),
            (_, Some(counts)) => {
                let counts = labels(std::slice::from_ref(counts));
                format!("taking {columns} as the faces and {counts} as their counts.")
            }
        };
        let lines = Vec::from_iter(self.skipped_lines.iter().take(8).map(usize::to_string));
        let lines = lines.join(", ");
        words += &match self.skipped_line_count {
            0 => String::new(),
            1 => format!(" Line {lines} holds none."),
            2..=8 => format!(" Lines {lines} hold none."),
            all => format!(" Lines {lines} and {} more hold none.", grouped((all - 8).into())),
        };
        words += &match self.empty_cells {
            0 => String::new(),
            1 => " 1 cell held no roll, being empty or marked as missing.".into(),
            all => {
                let all = grouped(all.into());
                format!(" {all} cells held no roll, being empty or marked as missing.")
            }
        };
        if !self.unread_columns.is_empty() {
            words += &format!(" Nothing was taken from {}.", labels(&self.unread_columns));
        }
        words
    }
}

/// Such as "column 2", or "columns `red`, `blue`".
fn labels(columns: &[Column]) -> String {
    let label = |column: &Column| column.name.as_deref().map_or(column.number.to_string(), quoted);
    let plural = if columns.len() == 1 { "" } else { "s" };
    format!("column{plural} {}", listed(columns.iter().map(label)))
}
