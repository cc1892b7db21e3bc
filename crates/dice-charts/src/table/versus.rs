//! Who wins: each roll against each other one.

use dice_core::{Error, ErrorKind, Value};
use dice_odds::{Distribution, Options};

use super::{Cell, Dimension, Measure, Row, Table};
use crate::error::{invalid, quoted};
use crate::escape;

/// Their pairs have nearly the 10,000 cells that a table holds.
const MOST_ROLLS: usize = 58;

impl Table {
    /// How often each roll beats, ties with and loses to each other one. The higher result wins.
    ///
    /// [`Chart::stacked`](crate::Chart::stacked) draws a bar for each pair, and
    /// [`Chart::heat_map`](crate::Chart::heat_map) a grid of the chances to win.
    ///
    /// ```
    /// use dice_charts::Table;
    /// use dice_notation::parse;
    ///
    /// let (sword, axe) = (dice_odds::odds(&parse("2d6")?)?, dice_odds::odds(&parse("d12")?)?);
    /// let table = Table::versus([("Sword", &sword), ("Axe", &axe)], &Default::default())?;
    /// assert!(table.with_fractions(true).to_csv().contains("Sword,Axe,1/2,1/12,5/12"));
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless there are from 2 to 58 rolls, all of numbers, which can be compared within the limits of
    /// the `options`.
    pub fn versus<'a>(
        rolls: impl IntoIterator<Item = (impl Into<String>, &'a Distribution)>,
        options: &Options,
    ) -> Result<Self, Error> {
        let rolls = rolls.into_iter().take(MOST_ROLLS + 1).map(|(name, odds)| (name.into(), odds));
        let (names, odds): (Vec<String>, Vec<_>) = rolls.unzip();
        if let Some((name, _)) = names.iter().zip(&odds).find(|(_, odds)| !odds.is_numeric()) {
            return Err(invalid(format!(
                "only numbers can win, and `{}` has other results",
                quoted(name)
            )));
        }
        match names.len() {
            ..2 => return Err(invalid("it takes two rolls for one to win")),
            2..=MOST_ROLLS => {}
            _ => {
                return Err(Error::new(
                    ErrorKind::Limit,
                    format!("at most {MOST_ROLLS} rolls can be set against each other"),
                ));
            }
        }
        let names = Vec::from_iter(escape::distinct(names).into_iter().map(Value::from));
        let (mut rows, count) = (Vec::<Row>::new(), names.len());
        for (ours, theirs) in
            (0..count).flat_map(|ours| (0..count).map(move |theirs| (ours, theirs)))
        {
            let cells = if ours < theirs {
                let versus = options.versus(odds[ours], odds[theirs])?;
                [versus.wins(), versus.ties(), versus.losses()]
                    .map(|it| Cell::of(it.clone()))
                    .into()
            } else if ours > theirs {
                rows[theirs * (count - 1) + ours - 1].cells.iter().rev().cloned().collect()
            } else {
                continue;
            };
            rows.push(Row { keys: vec![names[ours].clone(), names[theirs].clone()], cells });
        }
        Ok(Self {
            title: "Who wins".into(),
            measure: Measure::Chance,
            keys: vec![Dimension::Roll, Dimension::Opponent],
            across: Dimension::Result,
            columns: ["wins", "ties", "loses"].map(Value::from).into(),
            rows,
            typed: Default::default(),
            options: Vec::new(),
            decimals: 2,
            fractions: false,
            has_notes: true,
        })
    }

    /// If this says who wins, the chance that each roll beats each other one. Where a roll would meet
    /// itself the cell is unknown.
    #[cfg(any(feature = "plotters", feature = "vega-lite"))]
    pub(crate) fn grid_of_wins(&self) -> Option<Self> {
        self.keys.contains(&Dimension::Opponent).then_some(())?;
        let of_each = self.rows.chunk_by(|a, b| a.keys[0] == b.keys[0]);
        let rows = Vec::from_iter(of_each.enumerate().map(|(at, pairs)| {
            let mut cells = Vec::from_iter(pairs.iter().map(|pair| pair.cells[0].clone()));
            cells.insert(at, Cell::unknown(Measure::Chance));
            Row { keys: pairs[0].keys[..1].into(), cells }
        }));
        let columns = rows.iter().map(|row| row.keys[0].clone()).collect();
        Some(Self {
            keys: vec![Dimension::Roll],
            across: Dimension::Opponent,
            columns,
            rows,
            ..self.clone()
        })
    }
}
