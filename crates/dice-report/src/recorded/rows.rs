//! Cuts text into rows of cells, at whichever separator it uses.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, Terminator};
use dice_core::ErrorKind;

use super::cell::Cell;
use super::results::Results;
use super::text::Text;
use crate::error::{Error, Result};

/// In order of preference. A space stands for any run of spaces and tabs.
const SEPARATORS: [u8; 5] = *b"\t;,| ";
/// A line with more cells, such as a million rolls between commas, comes as several rows.
pub const WIDEST: usize = 20_000;
/// The most bytes in a cell.
const LONGEST: usize = 1 << 20;

/// Its last cell is not empty.
#[derive(Clone, Debug)]
pub struct Row {
    pub cells: Vec<Cell>,
    /// Whether it is only a part of a line that is wider than [`WIDEST`].
    pub is_part: bool,
    /// Whether only spaces part the cells, so that the words of a title look like column names.
    pub is_spaced: bool,
    /// How many further lines lie within its quoted cells.
    pub quoted_lines: usize,
}

/// The rows of a file that are not blank.
pub struct Rows<'a> {
    text: Text<'a>,
    cutter: Cutter,
}

/// Makes rows of bytes that come in blocks.
struct Cutter {
    csv: csv_core::Reader,
    is_spaced: bool,
    /// The cell that is under way is the first `length` bytes.
    field: Vec<u8>,
    length: usize,
    /// The last two bytes taken, which are `",` after a cell that is quoted properly.
    ending: [u8; 2],
    cells: Vec<Cell>,
    row_bytes: usize,
    is_part: bool,
    quoted_lines: usize,
}

impl Row {
    pub fn of(cells: Vec<Cell>) -> Self {
        Self { cells, is_part: false, is_spaced: false, quoted_lines: 0 }
    }

    /// A cell that is not empty.
    pub fn get(&self, column: usize) -> Option<&Cell> {
        self.cells.get(column).filter(|cell| !cell.text.is_empty())
    }

    /// The cells that are not empty, with their columns.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &Cell)> {
        self.cells.iter().enumerate().filter(|(_, cell)| !cell.text.is_empty())
    }

    /// What the cells that are not empty say.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.filled().map(|(_, cell)| cell.text.as_str())
    }

    pub fn line(&self) -> usize {
        self.cells[0].line
    }
}

impl<'a> Rows<'a> {
    /// The separator is the one that sets the most results apart in the first block: in `3;4;1`, a
    /// comma finds none and a semicolon three.
    pub fn new(mut text: Text<'a>, results: &Results) -> Result<Self> {
        let sample = text.peek()?;
        let score = |separator: &u8| {
            let (mut cutter, mut rest, mut cells) = (Cutter::new(*separator), sample, Vec::new());
            while !rest.is_empty()
                && let Ok((taken, row)) = cutter.take(rest)
            {
                cells.extend(row.into_iter().flat_map(|row| row.cells));
                rest = &rest[taken..];
            }
            let cells = cells.iter().chain(&cutter.cells);
            (cells.filter(|cell| results.is_result(&cell.text)).count(), sample.contains(separator))
        };
        // Of equal scores `max_by_key` gives the last, so the preferred separator is put last.
        let separator = SEPARATORS.into_iter().rev().max_by_key(score).unwrap_or(b' ');
        Ok(Self { text, cutter: Cutter::new(separator) })
    }

    pub fn next(&mut self) -> Result<Option<Row>> {
        loop {
            let bytes = self.text.peek()?;
            if bytes.is_empty() {
                // The text ends with a line end, which ends any cell that is not in quotes.
                return if self.cutter.length == 0 {
                    Ok(None)
                } else {
                    Err(self.cutter.unclosed())
                };
            }
            let (taken, row) = self.cutter.take(bytes)?;
            self.text.consume(taken);
            if row.is_some() {
                return Ok(row);
            }
        }
    }
}

impl Cutter {
    fn new(separator: u8) -> Self {
        let is_spaced = separator == b' ';
        let mut builder = csv_core::ReaderBuilder::new();
        builder.delimiter(separator).terminator(Terminator::Any(b'\n')).quoting(!is_spaced);
        let (length, ending, cells, row_bytes, is_part, quoted_lines) = Default::default();
        let (csv, field) = (builder.build(), vec![0; LONGEST + 1]);
        Self { csv, is_spaced, field, length, ending, cells, row_bytes, is_part, quoted_lines }
    }

    /// Takes the bytes up to the end of a cell. It gives their number, and any row that ends.
    fn take(&mut self, bytes: &[u8]) -> Result<(usize, Option<Row>)> {
        let (state, taken, written) = self.csv.read_field(bytes, &mut self.field[self.length..]);
        self.length += written;
        for byte in &bytes[taken.saturating_sub(2)..taken] {
            self.ending = [self.ending[1], *byte];
        }
        match state {
            ReadFieldResult::Field { record_end } => Ok((taken, self.end_cell(record_end)?)),
            ReadFieldResult::InputEmpty | ReadFieldResult::End => Ok((taken, None)),
            ReadFieldResult::OutputFull if self.line_ends() > 0 => Err(self.unclosed()),
            ReadFieldResult::OutputFull => {
                let error = Error::of_kind(ErrorKind::Limit, "an entry is longer than 1 MiB");
                Err(error.with_line(self.line()))
            }
        }
    }

    fn end_cell(&mut self, ends_line: bool) -> Result<Option<Row>> {
        let line_ends = self.line_ends();
        if line_ends > 0 && self.ending[0] != b'"' {
            return Err(self.unclosed());
        }
        let (line, bytes) = (self.line(), &self.field[..self.length]);
        // What is not UTF-8 is most likely Windows-1252, whose letters are those of Latin-1.
        let text: Cow<str> = match str::from_utf8(bytes) {
            Ok(text) => text.into(),
            Err(_) => bytes.iter().copied().map(char::from).collect(),
        };
        if self.is_spaced {
            self.cells.extend(text.split_whitespace().map(|word| Cell { text: tidy(word), line }));
        } else if ends_line && self.cells.is_empty() && text.is_empty() && self.ending[0] == b'"' {
            // This is how pandas writes an empty cell in a lone column, and it is no blank line.
            self.cells.push(Cell { text: "\"\"".into(), line });
        } else {
            self.cells.push(Cell { text: tidy(&text), line });
        }
        self.quoted_lines += line_ends;
        self.row_bytes += std::mem::take(&mut self.length);
        if !ends_line && self.cells.len() < WIDEST && self.row_bytes < LONGEST {
            return Ok(None);
        }

        let mut cells = std::mem::take(&mut self.cells);
        let is_part = std::mem::replace(&mut self.is_part, !ends_line) || !ends_line;
        let quoted_lines = std::mem::take(&mut self.quoted_lines);
        self.row_bytes = 0;
        Ok(cells.iter().rposition(|cell| !cell.text.is_empty()).map(|last| {
            cells.truncate(last + 1);
            Row { cells, is_part, is_spaced: self.is_spaced, quoted_lines }
        }))
    }

    /// Those within the cell that is under way.
    fn line_ends(&self) -> usize {
        self.field[..self.length].iter().filter(|byte| **byte == b'\n').count()
    }

    /// The line on which the row began.
    fn line(&self) -> usize {
        if let Some(first) = self.cells.first() {
            return first.line;
        }
        let is_after_line = self.ending[1] == b'\n' && !self.field[..self.length].ends_with(b"\n");
        (self.csv.line() as usize).saturating_sub(self.line_ends() + usize::from(is_after_line))
    }

    fn unclosed(&self) -> Error {
        Error::invalid("a quotation mark is never closed").with_line(self.line())
    }
}

/// Takes off what surrounds a value: spaces, quotes, brackets, the `="7"` and `'7` by which
/// spreadsheets keep text, and the punctuation of `7:` and `7)`. Files that were joined have a byte
/// order mark each, and DOS ends a file with Ctrl-Z.
fn tidy(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return text.into();
    }
    let is_around =
        |c: char| c.is_whitespace() || "\"'“”‘’[]\u{200b}\u{200e}\u{200f}\u{feff}\x1a".contains(c);
    let text = text.trim().strip_prefix("=\"").unwrap_or(text).trim_matches(is_around);
    let bare = text.trim_end_matches([':', ')']);
    if bare.is_empty() || text.contains('(') { text.into() } else { bare.into() }
}
