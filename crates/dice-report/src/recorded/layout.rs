//! Works out which columns hold what, or says why that cannot be told.

use std::collections::BTreeSet;

use dice_core::Value;

use super::cell::{ambiguous, quoted};
use super::results::{Results, plain};
use super::sheet::Sheet;
use crate::error::{Error, Result};
use crate::names::Names;
use crate::request::task;

const ROLL_NAMES: &str =
    "roll rolls rolled result results value values outcome face faces side die dice total";
const COUNT_NAMES: &str = "count counts frequency freq times tally observed occurrences";
const INDEX_NAMES: &str = "# n no nr id index trial throw attempt order row";

/// Where the rolls are.
#[derive(Clone, Copy, Debug)]
pub enum Layout {
    Everywhere,
    Column(usize),
    Counts { faces: usize, counts: usize },
}

/// A sheet, with the questions that are asked of its columns.
struct Columns<'a> {
    sheet: &'a Sheet,
    results: &'a Results,
    names: &'a Names,
}

impl Layout {
    /// Follows what the request says, and works out the rest from the sheet.
    pub fn choose(
        sheet: &mut Sheet,
        results: &Results,
        task: &task::Fair,
        names: &Names,
    ) -> Result<Self> {
        if task.layout != Some(task::Layout::Rolls) {
            sheet.stand_up(results);
        }
        let columns = Columns { sheet, results, names };
        let find =
            |name: &Option<String>| name.as_deref().map(|name| columns.find(name)).transpose();
        let (chosen, counts) = (find(&task.column)?, find(&task.counts)?);
        // A column of counts may have been left empty.
        let headed = 0..sheet.header.as_ref().map_or(0, |header| header.cells.len());
        let named_counts = columns.named(&Vec::from_iter(headed), COUNT_NAMES);
        let named_counts = named_counts.into_iter().find(|column| {
            let has_words =
                sheet.column(*column).next().is_some() && !sheet.columns.contains(column);
            Some(*column) != chosen && !has_words
        });

        match (task.layout, counts) {
            (Some(task::Layout::Rolls), _) => Ok(chosen.map_or(Layout::Everywhere, Layout::Column)),
            (_, Some(counts)) => columns.table(chosen, counts),
            (Some(task::Layout::Counts), None) => {
                let faces = chosen.or(sheet.columns.first().copied());
                let next = sheet.columns.iter().copied().find(|column| Some(*column) > faces);
                let missing = || Error::invalid("there is no column of counts beside the faces");
                columns.table(chosen, named_counts.or(next).ok_or_else(missing)?)
            }
            (None, None) => match (chosen, named_counts) {
                (_, Some(counts)) => columns.named_table(chosen, counts),
                (Some(column), None) => Ok(Layout::Column(column)),
                (None, None) => columns.guess(),
            },
        }
    }

    pub fn has_rolls_in(self, column: usize) -> bool {
        match self {
            Self::Everywhere => true,
            Self::Column(own) => own == column,
            Self::Counts { .. } => false,
        }
    }

    pub fn describe(self, sheet: &Sheet) -> String {
        match self {
            Self::Everywhere => "every entry as a roll".into(),
            Self::Column(column) => format!("column {} as the rolls", sheet.label(column)),
            Self::Counts { faces, counts } => {
                let (faces, counts) = (sheet.label(faces), sheet.label(counts));
                format!("column {faces} as the faces and column {counts} as their counts")
            }
        }
    }
}

impl Columns<'_> {
    /// The column that a request names.
    fn find(&self, name: &str) -> Result<usize> {
        let header = || self.sheet.header.iter().flat_map(|header| header.filled());
        let like = header().filter(|(_, cell)| key(&cell.text) == key(name));
        let number = name.trim().parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        match (&Vec::from_iter(like.map(|(column, _)| column))[..], number) {
            ([column], _) => Ok(*column),
            ([], Some(column)) if self.sheet.column(column).next().is_some() => Ok(column),
            ([], _) => {
                let names = listed(header().map(|(_, cell)| quoted(&cell.text)));
                let hint = match self.sheet.header {
                    Some(_) => format!("the columns are {names}"),
                    None => "the columns have no names, and are numbered from 1".into(),
                };
                Err(Error::invalid(format!("there is no column {}", quoted(name))).with_hint(hint))
            }
            ([first, ..], _) => Err(ambiguous(
                format!("several columns are called {}", quoted(name)),
                format!("give the number of one, such as {}", first + 1),
            )),
        }
    }

    /// A table with these counts, whose faces are in the column given or else the likeliest.
    fn table(&self, faces: Option<usize>, counts: usize) -> Result<Layout> {
        let others: Vec<_> = self.sheet.columns.iter().copied().filter(|c| *c != counts).collect();
        let named = self.named(&others, ROLL_NAMES);
        match faces.or(named.first().or(others.first()).copied()) {
            Some(faces) if faces != counts => Ok(Layout::Counts { faces, counts }),
            _ => Err(Error::invalid(format!(
                "column {} holds counts, but no other holds results of {}",
                self.sheet.label(counts),
                self.results.notation()
            ))
            .with_hint(format!("if it holds the rolls, pass `{}`", self.layout_of_rolls()))),
        }
    }

    /// A column called `count` may only be numbering the rolls, and then faces repeat.
    fn named_table(&self, faces: Option<usize>, counts: usize) -> Result<Layout> {
        match self.table(faces, counts)? {
            Layout::Counts { faces, .. } if !self.is_distinct(faces) => Err(ambiguous(
                format!(
                    "column {} looks like the counts of a table, but column {} repeats a face",
                    self.sheet.label(counts),
                    self.sheet.label(faces)
                ),
                format!(
                    "pass `{}` to add them up, or `{} {}` to ignore them",
                    self.names.choice("counts", counts + 1),
                    self.layout_of_rolls(),
                    self.names.choice("column", faces + 1),
                ),
            )),
            layout => Ok(layout),
        }
    }

    /// The layout of a sheet of which neither the request nor a heading says anything.
    fn guess(&self) -> Result<Layout> {
        let all = &self.sheet.columns;
        if self.sheet.body.iter().all(|row| row.cells.len() == 1) {
            return Ok(Layout::Everywhere);
        }
        let columns: Vec<_> = all.iter().copied().filter(|c| !self.is_index(*c)).collect();
        match columns[..] {
            [only] => Ok(Layout::Column(only)),
            // Faces that each stand once, beside numbers that cannot be rolls.
            [faces, counts] if self.lists_faces(faces) && !self.is_possible(counts) => {
                Ok(Layout::Counts { faces, counts })
            }
            [faces, counts] if self.lists_faces(faces) => Err(ambiguous(
                format!(
                    "this could be a table of faces and counts, or rolls: column {} repeats no \
                     result, and everything in column {} could be one",
                    self.sheet.label(faces),
                    self.sheet.label(counts)
                ),
                format!(
                    "pass `{}` for a table, `{}` for numbered rolls, or `{}` if every entry is a roll",
                    self.names.choice("layout", "counts"),
                    self.names.choice("column", counts + 1),
                    self.layout_of_rolls(),
                ),
            )),
            _ => self.choose_among(&columns),
        }
    }

    /// Several columns hold results. Six rows that ascend are unlikely to be rolls, and a column
    /// called `roll` is likely to be.
    fn choose_among(&self, columns: &[usize]) -> Result<Layout> {
        let rows = self.sheet.body.len();
        let is_tall = rows >= 6 && rows > columns.len();
        let sorted = columns
            .iter()
            .find(|column| is_tall && self.is_full(**column) && self.values(**column).is_sorted());
        let why = match (&self.sheet.header, &self.named(columns, ROLL_NAMES)[..], sorted) {
            (Some(_), [named], _) if !self.sheet.is_spaced && !self.lists_faces(*named) => {
                return Ok(Layout::Column(*named));
            }
            (None, _, None) if columns.len() == self.sheet.columns.len() => {
                return Ok(Layout::Everywhere);
            }
            (None, _, Some(column)) => {
                format!("column {} is in ascending order, so it may not hold rolls", column + 1)
            }
            _ if columns.is_empty() => "the columns seem only to number the rows".into(),
            _ => {
                let labels = columns.iter().map(|column| self.sheet.label(*column));
                format!("several columns could hold the rolls: {}", listed(labels))
            }
        };
        let (column, rolls) = (self.names.setting("column"), self.layout_of_rolls());
        let hint =
            format!("choose one with `{column}`, or pass `{rolls}` if every entry is a roll");
        Err(ambiguous(why, hint))
    }

    /// How the user says that every entry is a roll.
    fn layout_of_rolls(&self) -> String {
        self.names.choice("layout", "rolls")
    }

    /// Those of `columns` that have one of these names, or the roll's own.
    fn named(&self, columns: &[usize], names: &str) -> Vec<usize> {
        let own = (names == ROLL_NAMES).then(|| key(self.results.notation()));
        let is_named = |column: &usize| {
            let name = self.sheet.name(*column).map(key);
            name.is_some_and(|name| names.split(' ').chain(own.as_deref()).any(|n| n == name))
        };
        columns.iter().copied().filter(is_named).collect()
    }

    /// Whether a column counts the rows, and is surely no list of faces.
    fn is_index(&self, column: usize) -> bool {
        let numbers = || self.values(column).map(|value| value.as_i64());
        let counts_up =
            || numbers().is_sorted_by(|a, b| a.is_some() && a.and_then(|a| a.checked_add(1)) == *b);
        let impossible =
            self.sheet.column(column).filter(|cell| !self.results.is_possible(&cell.text));
        let is_called_so = self.sheet.header.is_some()
            && (self.sheet.name(column).is_none()
                || !self.named(&[column], INDEX_NAMES).is_empty());
        self.is_full(column) && counts_up() && (is_called_so || impossible.count() > 1)
    }

    /// Whether a column could be the faces of a table.
    fn lists_faces(&self, column: usize) -> bool {
        self.sheet.body.len() > 1 && self.is_full(column) && self.is_distinct(column)
    }

    /// Whether every row has one result in a column.
    fn is_full(&self, column: usize) -> bool {
        self.sheet
            .body
            .iter()
            .all(|row| row.get(column).is_some_and(|cell| self.results.is_result(&cell.text)))
    }

    fn is_distinct(&self, column: usize) -> bool {
        let mut seen = BTreeSet::new();
        self.values(column).all(|value| seen.insert(value))
    }

    fn is_possible(&self, column: usize) -> bool {
        self.sheet.column(column).all(|cell| self.results.is_possible(&cell.text))
    }

    fn values(&self, column: usize) -> impl Iterator<Item = Value> {
        self.sheet.column(column).filter_map(|cell| self.results.value(&cell.text))
    }
}

/// A column's name, less its case, spaces and punctuation.
fn key(name: &str) -> String {
    let name = plain(name);
    let letters: String = name.chars().filter(|c| c.is_alphanumeric()).collect();
    if letters.is_empty() { name } else { letters }
}

/// Up to twelve items, between commas.
fn listed(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<_> = items.take(13).collect();
    if let Some(last) = items.get_mut(12) {
        *last = "…".into();
    }
    items.join(", ")
}
