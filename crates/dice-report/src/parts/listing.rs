//! A ready-made die, as a line of the list.

use dice_charts::internals::{Entry, Sheet};
use dice_core::Die;
use serde::Serialize;

use super::output::sheet;
use crate::json;

#[derive(Debug, Serialize)]
pub struct ListedDie {
    format: u32,
    name: &'static str,
    notation: String,
    description: String,
    sides: String,
    numeric: bool,
}

impl ListedDie {
    pub fn new(name: &'static str, die: &Die) -> Self {
        Self {
            format: json::FORMAT,
            name,
            notation: die.to_string(),
            description: die.describe(),
            sides: die.sides().to_string(),
            numeric: die.is_numeric(),
        }
    }

    pub(super) fn add_to(&self, list: &mut Option<Sheet>) {
        let list = list.get_or_insert_with(|| sheet(&["Name", "Notation", "Description"], vec![]));
        let row = [self.name, &self.notation, &self.description];
        list.rows.push(row.map(|text| Entry::Text(text.into())).into());
    }
}
