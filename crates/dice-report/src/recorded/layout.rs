//! Works out which columns hold what, or says why that cannot be told.

use std::collections::BTreeSet;

use dice_core::Value;

use super::cell::{ambiguous, listed, quoted};
use super::results::Results;
use super::sheet::Sheet;
use super::words::{COUNT_NAMES, INDEX_NAMES, LABEL_NAMES, ROLL_NAMES, key};
use crate::error::{Error, Result};
use crate::names::Names;
use crate::request::task;

/// Where the rolls are.
#[derive(Clone, Debug, PartialEq)]
pub enum Layout {
    Everywhere,
    /// In ascending order.
    Columns(Vec<usize>),
    Counts {
        faces: usize,
        counts: usize,
    },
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
        let counts = task.counts.as_deref().map(|name| columns.find(name)).transpose()?;
        let chosen =
            match task.column.as_deref().map(|names| columns.find_all(names)).transpose()? {
                Some(several) if several.len() > 1 => {
                    if counts.is_some() || task.layout == Some(task::Layout::Counts) {
                        return Err(Error::invalid(
                            "a table of counts has only one column of faces",
                        ));
                    }
                    return Ok(Layout::Columns(several));
                }
                one => one.and_then(|one| one.first().copied()),
            };
        // A column of counts may have been left empty.
        let headed = 0..sheet.header.as_ref().map_or(0, |header| header.cells.len());
        let named_counts = columns.named(&Vec::from_iter(headed), COUNT_NAMES);
        let named_counts = named_counts.into_iter().find(|column| {
            let has_words =
                sheet.column(*column).next().is_some() && !sheet.columns.contains(column);
            Some(*column) != chosen && !has_words
        });

        match (task.layout, counts) {
            (Some(task::Layout::Rolls), _) => {
                Ok(chosen.map_or_else(|| columns.all_rolls(), Layout::column))
            }
            (_, Some(counts)) => columns.table(chosen, counts),
            (Some(task::Layout::Counts), None) => {
                let unnumbered = columns.unnumbered();
                let all = if unnumbered.len() > 1 { &unnumbered } else { &sheet.columns };
                let faces = chosen.or(all.first().copied());
                let next = all.iter().copied().find(|column| Some(*column) > faces);
                let missing = || Error::invalid("there is no column of counts beside the faces");
                columns.table(chosen, named_counts.or(next).ok_or_else(missing)?)
            }
            (None, None) => match (chosen, named_counts) {
                (_, Some(counts)) => columns.named_table(chosen, counts),
                (Some(column), None) => Ok(Layout::column(column)),
                (None, None) => columns.guess(),
            },
        }
    }

    pub fn reads(&self, column: usize) -> bool {
        match self {
            Self::Everywhere => true,
            Self::Columns(own) => own.binary_search(&column).is_ok(),
            Self::Counts { faces, counts } => column == *faces || column == *counts,
        }
    }

    fn column(column: usize) -> Self {
        Self::Columns(vec![column])
    }
}

impl Columns<'_> {
    /// The columns of `red,blue`, unless that is the name of one.
    fn find_all(&self, names: &str) -> Result<Vec<usize>> {
        let mut headings = self.sheet.header.iter().flat_map(|header| header.texts());
        if headings.any(|heading| heading.contains(',') && key(heading) == key(names)) {
            return Ok(vec![self.find(names)?]);
        }
        let columns: Result<BTreeSet<_>> = names.split(',').map(|name| self.find(name)).collect();
        Ok(Vec::from_iter(columns?))
    }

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
        match faces.map_or_else(|| self.faces_among(&others, counts), |faces| Ok(Some(faces)))? {
            Some(faces) if faces != counts => Ok(Layout::Counts { faces, counts }),
            _ => Err(Error::invalid(format!(
                "column {} holds counts, but no other holds results of {}",
                self.sheet.label(counts),
                self.results.notation()
            ))
            .with_hint(format!("if it holds the rolls, pass `{}`", self.layout_of_rolls()))),
        }
    }

    /// Which column has the faces for these counts. In `id,hits,count` it is not the first.
    fn faces_among(&self, columns: &[usize], counts: usize) -> Result<Option<usize>> {
        let mut columns = columns;
        while let [first, next, ..] = *columns
            && next < counts
            && self.is_index(first)
        {
            columns = &columns[1..];
        }
        let named = self.named(columns, ROLL_NAMES).first().copied();
        let Some(faces) = named.or(columns.first().copied()) else { return Ok(None) };
        // 1, 2, 3 under a name that says nothing may be faces, or row numbers beside the faces. So
        // may those under `roll`, where the faces stand between them and the counts.
        let is_called_roll = !self.named(&[faces], "roll").is_empty();
        let is_rival = |other: &&usize| {
            (named.is_none() || is_called_roll && (faces + 1..counts).contains(*other))
                && **other != faces
                && (self.is_index(faces) || !self.is_index(**other))
                && self.lists_faces(**other)
                && self.is_possible(**other)
                && (**other < counts || self.is_index(faces) || self.values(**other).is_sorted())
                && !self.values(**other).eq(self.values(faces))
        };
        match self.counts_up(faces).then(|| columns.iter().find(is_rival)).flatten() {
            Some(other) => Err(ambiguous(
                format!(
                    "the faces could be in column {} or in column {}",
                    self.sheet.label(faces),
                    self.sheet.label(*other)
                ),
                format!("choose one with `{}`", self.names.setting("column")),
            )),
            None => Ok(Some(faces)),
        }
    }

    /// Every entry is a roll, but for the numbers of the rows.
    fn all_rolls(&self) -> Layout {
        let is_headed = self.sheet.header.is_some() && self.sheet.body.len() > 3;
        let is_numbers = |c: &usize| self.is_index(*c) || is_headed && self.counts_up(*c);
        let width = self.sheet.body.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        match self.sheet.columns[..] {
            [first, _, ..] if is_numbers(&first) => {
                Layout::Columns((0..width).filter(|column| *column > first).collect())
            }
            _ => Layout::Everywhere,
        }
    }

    /// The columns of results, less those that number the rows.
    fn unnumbered(&self) -> Vec<usize> {
        self.sheet.columns.iter().copied().filter(|column| !self.is_index(*column)).collect()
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
            let rows = self.sheet.body.len();
            if rows > 5 && rows == self.results.len() && self.counts_up(0) && self.is_possible(0) {
                return Err(ambiguous(
                    "this lists each result once, in order, like a table without its counts".into(),
                    format!("add a column of counts, or pass `{}`", self.layout_of_rolls()),
                ));
            }
            return Ok(Layout::Everywhere);
        }
        if let Some(row) = self.sheet.body.first().filter(|row| row.is_part)
            && row.texts().filter_map(|text| self.results.value(text)).is_sorted_by(|a, b| a < b)
        {
            return Err(ambiguous(
                "the first line ascends like the faces of a table, but is too wide for one".into(),
                format!("put the faces in a column, or pass `{}`", self.layout_of_rolls()),
            ));
        }
        // R and pandas write the faces of a tally as they do row numbers, under no heading.
        let is_tally = |first: usize| {
            self.sheet.name(first).is_none()
                && self.is_possible(first)
                && (self.sheet.body.len() == self.results.len() || !self.counts_up(first))
        };
        let columns = match all[..] {
            [first, _] if is_tally(first) => all.clone(),
            _ => self.unnumbered(),
        };
        match columns[..] {
            [only] => Ok(Layout::column(only)),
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
                return Ok(Layout::column(*named));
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
        let example = if columns.is_empty() { &self.sheet.columns } else { columns };
        let example =
            example.iter().filter(|column| example.len() < 2 || !self.counts_up(**column));
        let mut numbers = Vec::from_iter(example.take(12).map(|column| (column + 1).to_string()));
        if numbers.is_empty() {
            numbers.push("1".into());
        }
        let (column, rolls) = (self.names.setting("column"), self.layout_of_rolls());
        let hint = format!(
            "choose one or several with `{column}`, as in `{}`, or pass `{rolls}` if every entry \
             is a roll",
            self.names.choice("column", numbers.join(","))
        );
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

    /// Whether a column numbers the rows, by its name or by running past the results.
    fn is_index(&self, column: usize) -> bool {
        if !self.is_full(column) {
            return false;
        }
        let is_called = |names| !self.named(&[column], names).is_empty();
        let is_unnamed = self.sheet.header.is_some() && self.sheet.name(column).is_none();
        if self.counts_up(column) {
            let impossible =
                self.sheet.column(column).filter(|cell| !self.results.is_possible(&cell.text));
            return is_unnamed
                || is_called(INDEX_NAMES)
                || is_called(LABEL_NAMES)
                || impossible.count() > 1;
        }
        // Rows keep their labels when some are dropped, or when they are sorted.
        (is_unnamed && column == 0 || is_called(LABEL_NAMES)) && self.is_distinct(column)
    }

    /// Whether each row of a column has one more than the last.
    fn counts_up(&self, column: usize) -> bool {
        let numbers = self.values(column).map(|value| value.as_i64());
        self.is_full(column)
            && numbers.is_sorted_by(|a, b| a.is_some() && a.and_then(|a| a.checked_add(1)) == *b)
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
