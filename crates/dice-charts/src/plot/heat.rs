//! Heat maps of tables.

use unicode_width::UnicodeWidthStr;

use super::axis::{CHARACTER, widest};
use super::palette::Palette;
use super::shading::Shading;
use super::{Axis, Grid, Marks, Panel, Plot, Tile, side};
use crate::look::Look;
use crate::table::{Dimension, Measure};
use crate::{Row, Table, escape, figures};

const TILE_HEIGHT: usize = 26;

/// What the axis' title takes of the width, and the title and the axes of the height.
const FRAME: (usize, usize) = (70, 110);

/// Each setting of any further variables has a panel. All the panels are shaded alike.
pub fn plot(table: &Table, look: &Look) -> Plot {
    let (mut notes, wins) = (table.notes(false), table.grid_of_wins());
    if wins.is_some() {
        notes.push("Each cell is the chance that the roll on its left wins.".into());
    }
    let table = wins.as_ref().unwrap_or(table);
    let further = table.further_variables();
    let groups =
        Vec::from_iter(table.rows().chunk_by(|a, b| a.keys()[..further] == b.keys()[..further]));
    let (down, rows) = table.row_labels(groups[0], further);
    let columns = Vec::from_iter(table.columns().iter().map(|it| table.column_label(it, false)));
    let cells = table.rows().iter().flat_map(Row::cells);
    let longest = cells.map(|cell| table.figure(cell, false).width()).fold(0, usize::max);

    let margin = FRAME.0 + widest(&rows).min(40) * CHARACTER;
    let figure_width = longest * (CHARACTER + 1) + 4;
    let tile_width =
        (figure_width + 8).min(240).max(widest(&columns).min(24) * CHARACTER + 12).max(44);
    let tiles = (columns.len() * tile_width, rows.len() * TILE_HEIGHT);
    let grid = match groups.len() {
        1 => Grid::single(
            look.size.unwrap_or_else(|| size_for((margin + tiles.0, FRAME.1 + tiles.1), look)),
        ),
        count => {
            let wanted = ((tiles.0 + 14).clamp(150, 900) + margin / 3, (tiles.1 + 56).min(700));
            Grid::new(count, wanted, look)
        }
    };
    let (width, height) = grid.as_a_whole();
    let is_printed = margin + columns.len() * figure_width <= width as usize
        && FRAME.1 + rows.len() * 13 <= height as usize;

    let (shadings, palette) = (shadings(table, look), Palette::of(look.theme));
    let across = match &table.across {
        Dimension::AtLeast | Dimension::AtMost => "Result",
        other => other.name(),
    };
    let x = Axis::bands(across, columns, 24 * CHARACTER as u32);
    let y = Axis::bands(&down, rows, width * 2 / 5);
    let panel = |rows: &&[Row]| {
        let cells = rows
            .iter()
            .enumerate()
            .flat_map(|(row, it)| it.cells().iter().zip(0..).zip(std::iter::repeat(row)));
        let cells = cells.filter(|((_, column), row)| wins.is_none() || column != row);
        let cells = cells
            .filter(|((cell, _), _)| table.measure != Measure::Option || cell.known().is_some());
        let tiles = cells.map(|((cell, column), row)| {
            let (number, figure) = (cell.to_f64(), table.figure(cell, false));
            let colour = match are_named(table, palette) {
                true => palette.series(number as usize),
                false => shadings[column % shadings.len()].colour(number, palette),
            };
            let figure = escape::visible(&figure);
            Tile { column, row, number, figure, is_printed, colour }
        });
        let settings = table.keys.iter().zip(&rows[0].keys()[..further]);
        let title =
            Vec::from_iter(settings.map(|(key, value)| table.setting(key, value))).join(", ");
        Panel { title, x: x.clone(), y: y.clone(), marks: Marks::Tiles(tiles.collect()) }
    };
    notes.extend(match table.measure {
        Measure::Option => legend_of_options(table, palette).filter(|_| !is_printed),
        _ => legend(table, &shadings, is_printed, look),
    });
    Plot::new(grid, groups.iter().take(grid.shown).map(panel).collect(), notes, look)
}

fn size_for((width, height): (usize, usize), look: &Look) -> (u32, u32) {
    // A table of few columns is widened, so that its title is not shortened.
    let title_width = look.title.as_ref().map_or(0, |title| 40 + 9 * title.width());
    let wanted = (width.max(title_width.clamp(480, 720)), height);
    match (side(wanted.0), side(wanted.1)) {
        (width, height) if width as usize >= wanted.0 && height as usize >= wanted.1 => {
            (width, height)
        }
        // With no room for the figures at any size, the shades need little.
        (width, height) => (width.min(900), height.min(700)),
    }
}

/// One for the whole table, or one for each of several measures. Beside chances, only those have a centre.
fn shadings(table: &Table, look: &Look) -> Vec<Shading> {
    let count = if table.measure == Measure::Several { table.columns().len() } else { 1 };
    let is_chance = |column: usize| table.rows()[0].cells()[column].measure() == Measure::Chance;
    let has_chances = (0..count).any(is_chance);
    let of = |column: usize| {
        let cells = table.rows().iter().flat_map(|row| row.cells()[column..].iter().step_by(count));
        let centre = look.centre.filter(|_| is_chance(column) == has_chances);
        Shading::new(cells.filter_map(|cell| cell.known()).collect(), centre)
    };
    (0..count).map(of).collect()
}

/// Whether it is a map whose options are few enough to have a colour each, which a note can name.
fn are_named(table: &Table, palette: &Palette) -> bool {
    (1..=palette.names.len()).contains(&table.options.len())
}

#[inline(never)]
fn legend_of_options(table: &Table, palette: &Palette) -> Option<String> {
    let spell = |option| escape::shortened(&figures::value(option), 32, "…");
    if !are_named(table, palette) {
        let [first, last] = [table.options.first()?, table.options.last()?].map(spell);
        return Some(format!("The shades run from {first}, the faintest, to {last}."));
    }
    let each = palette
        .names
        .iter()
        .zip(&table.options)
        .map(|(colour, it)| format!("{colour}: {}.", spell(it)));
    Some(Vec::from_iter(each).join("  "))
}

/// What the shades mean. With no figures it is the legend, and so stays even if notes are off.
fn legend(table: &Table, shadings: &[Shading], is_printed: bool, look: &Look) -> Option<String> {
    let at = shadings.iter().position(|shading| shading.centre.is_some()).unwrap_or(0);
    let spell = |number| match table.rows()[0].cells()[at].measure() {
        Measure::Chance => figures::percent(number, table.decimals),
        _ => figures::fixed(number, table.decimals),
    };
    let Shading { low, high, centre, .. } = shadings[at];
    let sides = centre.map(|centre| format!("Blue is above {}, and orange below.", spell(centre)));
    match (sides, shadings) {
        (sides, _) if is_printed => sides.filter(|_| look.has_notes),
        (_, [_, _, ..]) => {
            Some("Each column is shaded from its least figure to its greatest.".into())
        }
        (Some(sides), _) => {
            Some(format!("{sides} The figures run from {} to {}.", spell(low), spell(high)))
        }
        (None, _) => {
            let middle = shadings[0].middle().map(|it| format!(" through {} halfway,", spell(it)));
            let (low, middle, high) = (spell(low), middle.unwrap_or_default(), spell(high));
            Some(format!("The shades run from {low}, the faintest,{middle} to {high}."))
        }
    }
}
