//! Reads recorded rolls from a file as people save one.
//!
//! `text` decodes it and `rows` cuts it into cells. The first rows are kept as a `sheet`, from
//! which `layout` works out what the columns are. Then `count` takes those rows and the rest one at
//! a time, less the `asides`; `results` reads each cell, and `reading` says what was done.

mod asides;
mod cell;
mod count;
mod layout;
mod reading;
mod results;
mod rows;
mod sheet;
mod text;
mod words;

use dice_stats::Tally;

use self::count::Counter;
use self::layout::Layout;
pub use self::reading::Reading;
pub use self::results::Results;
use self::rows::Rows;
use self::sheet::Sheet;
pub use self::text::Text;
use crate::error::Result;
use crate::names::Names;
use crate::request::task;

/// The rolls in a file, and how it was understood.
#[derive(Debug)]
pub struct Recorded {
    pub tally: Tally,
    pub reading: Reading,
}

pub fn read(text: Text, results: &Results, task: &task::Fair, names: &Names) -> Result<Recorded> {
    let mut rows = Rows::new(text, results)?;
    let mut sheet = Sheet::new(&mut rows, results)?;
    let layout = Layout::choose(&mut sheet, results, task, names)?;
    let repeat_hint = (task.layout.is_none() && task.counts.is_none()).then(|| {
        let (counts, column) = (names.choice("layout", "counts"), names.setting("column"));
        format!("pass `{counts}` to add them up, or choose the rolls with `{column}`")
    });

    let mut counter = Counter::new(&sheet, &layout, results, repeat_hint);
    sheet.body.iter().try_for_each(|row| counter.take(row))?;
    while let Some(row) = rows.next()? {
        match sheet.asides.has(&row, results)? {
            true => counter.skip(&row),
            false => counter.take(&row)?,
        }
    }
    let (tally, reading) = counter.finish()?;
    Ok(Recorded { tally, reading })
}
