//! Cuts text into rows of cells, at whichever separator it uses.

use super::cell::Cell;
use super::results::Results;
use crate::error::{Error, Result};

/// In order of preference. A space stands for any run of white space.
const SEPARATORS: [u8; 5] = *b"\t;,| ";
/// How many bytes are looked at to choose among them.
const SAMPLE: usize = 1 << 16;

/// Its last cell is not empty.
#[derive(Clone, Debug)]
pub struct Row {
    pub cells: Vec<Cell>,
}

/// The rows that are not blank.
pub struct Rows {
    pub rows: Vec<Row>,
    /// Whether only spaces part the cells, so that the words of a title look like column names.
    pub is_spaced: bool,
}

impl Row {
    /// A cell that is not empty.
    pub fn get(&self, column: usize) -> Option<&Cell> {
        self.cells.get(column).filter(|cell| !cell.text.is_empty())
    }

    /// The cells that are not empty, with their columns.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &Cell)> {
        self.cells.iter().enumerate().filter(|(_, cell)| !cell.text.is_empty())
    }

    pub fn line(&self) -> usize {
        self.cells[0].line
    }

    fn new<'a>(texts: impl Iterator<Item = &'a str>, line: usize) -> Option<Self> {
        let mut cells: Vec<_> = texts.map(|text| Cell { text: tidy(text), line }).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.text.is_empty())? + 1);
        Some(Self { cells })
    }
}

/// The separator is the one that sets the most results apart: in `3;4;1`, a comma finds none and a
/// semicolon three.
pub fn split(text: &str, results: &Results) -> Result<Rows> {
    let end = (0..=SAMPLE.min(text.len())).rfind(|end| text.is_char_boundary(*end)).unwrap_or(0);
    let score = |separator: &u8| {
        let (rows, _) = split_at(&text[..end], *separator);
        let cells = || rows.iter().flat_map(Row::filled);
        let is_used = text[..end].contains(char::from(*separator));
        (cells().filter(|(_, cell)| results.is_result(&cell.text)).count(), is_used)
    };
    // Of equal scores `max_by_key` gives the last, so the preferred separator is put last.
    let separator = SEPARATORS.into_iter().rev().max_by_key(score).unwrap_or(b' ');
    match split_at(text, separator) {
        (rows, None) => Ok(Rows { rows, is_spaced: separator == b' ' }),
        (_, Some(line)) => Err(Error::invalid("a quotation mark is never closed").with_line(line)),
    }
}

/// The rows, and the line of one whose open quotation swallows the lines after it.
fn split_at(text: &str, separator: u8) -> (Vec<Row>, Option<usize>) {
    if separator == b' ' {
        let rows = text.lines().zip(1..).filter_map(|(row, n)| Row::new(row.split_whitespace(), n));
        return (rows.collect(), None);
    }
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    let (mut reader, mut record) = (builder.from_reader(text.as_bytes()), csv::StringRecord::new());
    let (mut rows, mut unclosed, mut start, mut line) = (Vec::new(), None, 0, 1);
    // Reading cannot fail: the text is in memory, is UTF-8, and may have rows of any length.
    while reader.read_record(&mut record).unwrap_or(false) {
        let end = reader.position().byte() as usize;
        let (whole, own) = (&text[start..end], text[start..end].trim_start_matches('\n'));
        let first_line = line + whole.len() - own.len();
        if own.trim_end().contains('\n') && own.matches('"').count() % 2 == 1 {
            unclosed.get_or_insert(first_line);
        }
        rows.extend(Row::new(record.iter(), first_line));
        (start, line) = (end, line + whole.matches('\n').count());
    }
    (rows, unclosed)
}

/// Takes off what surrounds a value: spaces, quotes, brackets, the `="7"` and `'7` by which
/// spreadsheets keep text, and the punctuation of `7:` and `7)`.
fn tidy(text: &str) -> String {
    let is_around = |c: char| c.is_whitespace() || "\"'“”‘’[]\u{200b}\u{200e}\u{200f}".contains(c);
    let text = text.trim().strip_prefix("=\"").unwrap_or(text).trim_matches(is_around);
    let bare = text.trim_end_matches([':', ')']);
    if bare.is_empty() || text.contains('(') { text.into() } else { bare.into() }
}
