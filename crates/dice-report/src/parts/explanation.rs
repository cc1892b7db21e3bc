//! An expression in the native notation and in words, with its range.

use std::collections::BTreeMap;
use std::io::{self, Write};

use dice_charts::internals::{markdown, number};
use dice_core::internals::json::{Exact, Valued, Written};
use dice_core::internals::{facts, typed_values, visible};
use dice_core::{Expr, Number, Text};
use serde::{Serialize, Serializer};

use super::output::{Output, title_of};
use crate::format::Format;
use crate::json;
use crate::warning::{Warning, Warnings};

#[derive(Debug)]
pub struct Explanation {
    pub expr: Expr,
    /// Those of a Roll20 roll that a number can choose from, each with the number of its default.
    pub drop_downs: Vec<(Text, Number)>,
    pub warnings: Warnings,
}

/// What a roll means.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Explanation"))]
pub struct Record<'a> {
    #[cfg_attr(feature = "typescript", ts(skip))]
    format: u32,
    /// In the native notation, with any definitions that it needs.
    notation: String,
    /// In words.
    description: String,
    comment: Option<&'a str>,
    /// Null where there is no bound.
    #[cfg_attr(feature = "typescript", ts(as = "Option<f64>"))]
    min: Option<Written>,
    #[cfg_attr(feature = "typescript", ts(as = "Option<f64>"))]
    max: Option<Written>,
    min_exact: Option<Exact>,
    max_exact: Option<Exact>,
    /// Those that still lack a value.
    variables: Vec<&'a str>,
    /// The 3 of `{str=3}`, and the 1 of `?{Level|1,8d6|2,9d6}`, where the caller has not replaced it.
    defaults: BTreeMap<&'a str, Exact>,
    /// What a chart calls it.
    title: String,
    /// Whether it has a `best`, a `worst` or a `cheapest`. It is left out if not.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    has_choices: Option<bool>,
    #[cfg_attr(feature = "typescript", ts(skip))]
    warnings: &'a [Warning],
}

impl Explanation {
    pub(super) fn write(&self, output: &mut Output) -> io::Result<()> {
        let expr = &self.expr;
        let mut lines = vec![expr.to_string(), expr.describe()];
        lines.extend(range(expr));
        lines.extend(expr.comment().map(|comment| format!("Comment, not rolled: {comment}")));
        lines.iter().try_for_each(|line| match output.format {
            Format::Markdown => writeln!(output, "- {}", markdown(line)),
            _ => writeln!(output, "{}", visible(line)),
        })
    }
}

impl Serialize for Explanation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { expr, drop_downs, warnings } = self;
        let labels = drop_downs.iter().map(|(name, label)| (&**name, *label));
        let defaults = typed_values(expr).into_iter().chain(labels);
        let bounds = expr.bounds();
        let bound = |end: Number| Valued::of(&end.into()).value;
        let record = Record {
            format: json::FORMAT,
            notation: expr.to_string(),
            description: expr.describe(),
            comment: expr.comment(),
            has_choices: facts(expr).has_choices.then_some(true),
            min: bounds.min().map(bound),
            max: bounds.max().map(bound),
            min_exact: bounds.min().map(Exact::of),
            max_exact: bounds.max().map(Exact::of),
            variables: expr.variables(),
            defaults: defaults.map(|(name, value)| (name, Exact::of(value))).collect(),
            title: title_of(expr),
            warnings,
        };
        record.serialize(serializer)
    }
}

fn range(expr: &Expr) -> Option<String> {
    let bounds = expr.bounds();
    Some(match (bounds.min().map(number), bounds.max().map(number)) {
        (Some(min), Some(max)) if min == max => format!("Range: always {min}"),
        (Some(min), Some(max)) => format!("Range: {min} to {max}"),
        (Some(min), None) => format!("Range: {min} or more"),
        (None, Some(max)) => format!("Range: {max} or less"),
        (None, None) => return None,
    })
}
