//! What `dice-report` borrows, to spell its own figures and tables as the charts do. It is not
//! public API: it may change in any release.

pub use crate::escape::{csv, distinct, markdown, shortened, visible, xml};
pub use crate::export::{datum, label};
pub use crate::figures::{
    condition, condition_of, data, field, fixed, fraction_to_chance, grouped, number, percent,
    root_error, sure_places, titled,
};
pub use crate::sheet::{Entry, Sheet, csv_line};
#[cfg(feature = "typescript")]
pub use crate::table::json::TableRecord;
pub use crate::table::map::{Spot, map_of};
pub use crate::table::{MOST_CELLS, combinations, takes, too_many};
use crate::{Chart, Series, Table, TextStyle};

/// The numbers of a list that was parsed, and so is known to be whole.
pub fn listed(numbers: &crate::Numbers) -> &[dice_core::Number] {
    numbers.as_slice()
}

/// A series of [amounts](Series::amounts) from 0 to 1, which are shown as percentages.
pub fn as_chances(series: Series) -> Series {
    Series { unit: crate::series::Unit::Chance, ..series }
}

/// A series in which no unresolved result lies below the first, or above the last.
pub fn with_sure_ends(series: Series, first: bool, last: bool) -> Series {
    Series { sure_ends: (first, last), ..series }
}

/// The cells of a table as a reader sees them.
pub fn sheet_of(table: &Table) -> Sheet {
    table.sheet(false)
}

/// The cells of a chart's Markdown.
pub fn sheet_of_chart(chart: &Chart, style: &TextStyle) -> Result<Sheet, dice_core::Error> {
    chart.sheet(style)
}

/// Whether any cell of a table is shown with `≈`.
pub fn has_marks(table: &Table) -> bool {
    table.has_marks()
}
