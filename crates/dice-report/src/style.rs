//! How a report looks.

use dice_charts::{Chart, Cumulative, TextStyle, Theme};
use serde::Deserialize;

/// How a report looks. Nothing here changes what is worked out, so one report can take many styles.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "StyleSet"))]
#[non_exhaustive]
pub struct Style {
    /// The title, in place of one made from the notation. CSV has none, nor has JSON but a table's.
    pub title: Option<String>,
    /// Charts the chance of `at-least`, or `at-most`, each value.
    pub cumulative: Option<Cumulative>,
    /// The width and height of a picture, each from 200 to 3,000 pixels.
    pub size: Option<(u32, u32)>,
    /// In text, how many columns a line has room for.
    pub columns: Option<usize>,
    /// In text, the length of the longest bar or the width of a scatter plot. The default is 60.
    pub width: Option<usize>,
    /// In text, the height of a scatter plot. The default is 20.
    pub height: Option<usize>,
    /// In text and Markdown, how many values get a line before they are binned. The default is 100.
    pub rows: Option<usize>,
    /// In text and Markdown, gives every value a line, and folds no tail.
    pub every_row: bool,
    /// In text, draws with ASCII alone.
    pub ascii: bool,
    /// The decimal places of chances and means, up to 10. The default is 2. CSV and JSON are not rounded.
    pub decimals: Option<usize>,
    /// Leaves out the notes, and `≈`, except where the error could change a printed digit.
    pub no_notes: bool,
    /// Enlarges a picture, text and all, by from 0.5 to 10 times.
    pub scale: Option<f64>,
    /// The title under a picture's level axis.
    pub x_title: Option<String>,
    /// The title beside a picture's upright axis.
    pub y_title: Option<String>,
    /// Prints its figure on each bar of a picture, as those of named results do anyway.
    pub values: bool,
    /// Shows only the results from the first to the second, and says what is left out. Null is no bound.
    pub range: Option<(Option<f64>, Option<f64>)>,
    /// Shades a heat map outward from this figure, such as the 0.5 of an even match.
    #[serde(alias = "center")]
    pub centre: Option<f64>,
    /// The colours of a picture: `light`, which is the default, or `dark`.
    pub theme: Option<Theme>,
    /// Of a strategy, shows only the choice at this place in the text, from 1. A picture or CSV holds one.
    pub choice: Option<usize>,
    /// The most characters in the whole reply, with its line ends, counted as UTF-16.
    ///
    /// Rolls shed dice, charts are binned, and then whole lines are left out; the reply says so. JSON,
    /// CSV and pages that do not fit are refused, since a program would take a part for the whole. A
    /// picture has no such bound.
    pub max_chars: Option<usize>,
}

impl Style {
    pub(crate) fn apply(&self, mut chart: Chart) -> Chart {
        if let Some(title) = &self.title {
            chart = chart.with_title(title);
        }
        if let Some(cumulative) = self.cumulative {
            chart = chart.with_cumulative(cumulative);
        }
        if let Some((width, height)) = self.size {
            chart = chart.with_size(width, height);
        }
        if self.decimals.is_some() {
            chart = chart.with_decimals(self.decimals());
        }
        if let Some(title) = &self.x_title {
            chart = chart.with_x_title(title);
        }
        if let Some(title) = &self.y_title {
            chart = chart.with_y_title(title);
        }
        if let Some((least, most)) = self.range {
            chart = chart
                .with_range(least.unwrap_or(f64::NEG_INFINITY)..=most.unwrap_or(f64::INFINITY));
        }
        if let Some(centre) = self.centre {
            chart = chart.with_centre(centre);
        }
        if self.values {
            chart = chart.with_values(true);
        }
        let chart =
            chart.with_scale(self.scale.unwrap_or(1.0)).with_theme(self.theme.unwrap_or_default());
        chart.with_notes(!self.no_notes)
    }

    pub(crate) fn decimals(&self) -> usize {
        self.decimals.unwrap_or(2).min(10)
    }

    pub(crate) fn of_text(&self) -> TextStyle {
        let mut style = TextStyle::default().with_ascii(self.ascii).with_every_row(self.every_row);
        if let Some(columns) = self.columns {
            style = style.with_columns(columns);
        }
        if let Some(width) = self.width {
            style = style.with_width(width);
        }
        if let Some(height) = self.height {
            style = style.with_height(height);
        }
        if let Some(rows) = self.rows {
            style = style.with_rows(rows);
        }
        style
    }
}
