//! A table as lines: damage against armour, with a line for each weapon.

use dice_core::{Error, Value};
use indexmap::IndexMap;

use super::palette::MOST;
use super::series::{self, Group};
use super::{Marks, Plot};
use crate::chart::Form;
use crate::error::invalid;
use crate::look::Look;
use crate::series::Unit;
use crate::table::{Dimension, Measure};
use crate::{Row, Series, Table, escape};

/// One value of one of the things that vary.
type Part<'t> = (&'t Dimension, &'t Value);

/// The cells of one column, in the rows that differ only in what runs along the axis.
struct Line<'t> {
    parts: Vec<Part<'t>>,
    measure: Measure,
    points: Vec<(Value, f64)>,
}

/// The first thing that changes down the table runs along the axis, and each mix of the others is a line.
/// Each of several measures has a panel, and lines that are too many for one are shared among more.
pub fn plot(table: &Table, look: &Look) -> Result<Plot, Error> {
    let lines = lines_of(table);
    if lines.is_empty() {
        return Err(invalid("every figure of the table is infinite or unknown, so it has no line"));
    }
    let is_measure =
        |part: &Part| table.measure == Measure::Several && *part.0 == Dimension::Measure;
    // The earliest parts go from the legend to the panels' titles, until few enough lines are left in each.
    let split = |titled: usize| {
        let mut panels = IndexMap::<Vec<Part>, Vec<(Vec<Part>, &Line)>>::new();
        for line in &lines {
            let (mut title, mut name) = (Vec::new(), Vec::new());
            for (at, &part) in line.parts.iter().enumerate() {
                if at < titled || is_measure(&part) { title.push(part) } else { name.push(part) }
            }
            panels.entry(title).or_default().push((name, line));
        }
        panels
    };
    let splits = (table.further_variables()..).map(split);
    let panels =
        splits.take(table.keys.len() + 1).find(|all| all.values().all(|it| it.len() <= MOST));

    let (mut groups, mut series) = (Vec::new(), Vec::new());
    for (title, lines) in panels.unwrap_or_default() {
        let measure = title.iter().find(|part| is_measure(part));
        let quantity =
            measure.map_or(table.measure.name().into(), |part| table.label(part.0, part.1));
        groups.push(Group {
            title: name(table, &title),
            quantity: quantity.clone(),
            count: lines.len(),
        });
        series.extend(lines.into_iter().map(|(parts, line)| {
            let name = Some(name(table, &parts)).filter(|name| !name.is_empty());
            Series {
                unit: if line.measure == Measure::Chance { Unit::Chance } else { Unit::Plain },
                // `boat = tug` and `rival = tug` are one boat.
                key: if let [(_, Value::Text(only))] = parts[..] {
                    Some(table.label(parts[0].0, &only.clone().into()))
                } else {
                    None
                },
                ..Series::amounts(name.unwrap_or_else(|| quantity.clone()), line.points.clone())
            }
        }));
    }
    let mut look = Look { decimals: table.decimals, ..look.clone() };
    look.order.extend(table.rows().iter().map(|row| along(table, row)));
    let mut plot = series::in_groups(Form::Lines, &series, &groups, &look);
    for panel in &mut plot.panels {
        let is_sideways = matches!(panel.marks, Marks::Layers { sideways: true, .. });
        let axis = if is_sideways { &mut panel.y } else { &mut panel.x };
        axis.title = escape::shortened(table.keys[0].name(), 50, "…");
    }
    plot.notes.extend(table.has_marks().then(|| "The figures are approximate.".to_owned()));
    plot.notes.extend(table.condition());
    if table.rows().iter().flat_map(Row::cells).any(|cell| cell.known().is_none()) {
        plot.notes.push("Figures that are infinite or unknown are left out.".to_owned());
    }
    Ok(plot)
}

fn lines_of(table: &Table) -> Vec<Line<'_>> {
    let mut lines = IndexMap::<Vec<Part>, Line>::new();
    for row in table.rows() {
        for (column, cell) in table.columns().iter().zip(row.cells()) {
            let others = table.keys.iter().zip(row.keys()).skip(1);
            let parts = Vec::from_iter(others.chain([(&table.across, column)]));
            let new = Line { parts: parts.clone(), measure: cell.measure(), points: Vec::new() };
            let points = &mut lines.entry(parts).or_insert(new).points;
            points.extend(cell.known().map(|number| (along(table, row), number)));
        }
    }
    lines.into_values().filter(|line| !line.points.is_empty()).collect()
}

/// Where a row stands along the axis.
fn along(table: &Table, row: &Row) -> Value {
    match &table.keys[0] {
        Dimension::Roll => table.label(&Dimension::Roll, &row.keys()[0]).into(),
        _ => row.keys()[0].clone(),
    }
}

/// Such as `Maul, armour = 2`.
fn name(table: &Table, parts: &[Part]) -> String {
    let part = |&(dimension, value): &Part| match dimension {
        Dimension::Measure if table.measure != Measure::Several => None,
        _ if *dimension == table.across && !matches!(dimension, Dimension::Variable(_)) => {
            Some(table.column_label(value, false))
        }
        _ => Some(table.setting(dimension, value)),
    };
    Vec::from_iter(parts.iter().filter_map(part)).join(", ")
}
