//! How a chart looks.

use dice_charts::Cumulative;
use dice_report::Style;

/// The flags of every command that draws a chart.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Chart")]
pub struct Look {
    /// The title, in place of one made from the notation; not in CSV, nor in JSON but a table's
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// The size of a picture in pixels, such as 800x450
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<(u32, u32)>,

    /// In text, the length of the longest bar or the width of a scatter plot [default: 60]
    #[arg(long, value_name = "N")]
    width: Option<usize>,

    /// In text, the height of a scatter plot [default: 20]
    #[arg(long, value_name = "N")]
    height: Option<usize>,

    /// In text and Markdown, how many values get a line each before they are binned [default: 100]
    #[arg(long, value_name = "N")]
    rows: Option<usize>,

    /// In text and Markdown, give every value a line, and fold no tail
    #[arg(long, conflicts_with = "rows")]
    all: bool,

    /// In text, draw with ASCII alone
    #[arg(long)]
    ascii: bool,
}

impl Look {
    pub fn style(self, cumulative: Option<Cumulative>) -> Style {
        let mut style = Style::default();
        (style.title, style.size, style.cumulative) = (self.title, self.size, cumulative);
        (style.width, style.height, style.rows) = (self.width, self.height, self.rows);
        (style.every_row, style.ascii) = (self.all, self.ascii);
        style
    }
}

fn size(text: &str) -> Result<(u32, u32), &'static str> {
    let sides = text.split_once(['x', 'X', '×', ',']);
    let sides = sides.and_then(|(w, h)| w.trim().parse().ok().zip(h.trim().parse().ok()));
    sides.ok_or("write a width and a height, as in 800x450")
}
