//! A roll as arithmetic on its faces.

use super::spell::{Speller, Style, total};
use super::{Formatter, Part};
use crate::expr::node::Node;
use crate::print::token::visible;
use crate::print::{Level, level};
use crate::trace::{Index, Worker};
use crate::{Expr, Trace};

/// Every dice term in parentheses, ascending, with dropped dice subtracted: `(2+2+3+4-2)+5`.
/// Dice that are counted show what each adds to the count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Compact;

impl Compact {
    /// Each term and operator as it was typed, with its part of the result:
    /// `("4d6v", "2+2+3+4-2")`, `("+", "+")`, `("5", "5")`.
    pub fn pairs(&self, trace: &Trace) -> Vec<(String, String)> {
        let Some(index) = Index::of(trace) else {
            return vec![(trace.expr().without_macros(), total(trace))];
        };
        let mut pairs = Vec::new();
        let source = trace.expr().source().map(|text| &**text);
        gather(&index, source, (trace.expr(), 0), Level::Control, &mut pairs);
        pairs
    }
}

impl Formatter for Compact {
    fn format(&self, trace: &Trace) -> String {
        trace
            .working()
            .map_or_else(|| total(trace), |parts| Speller::new(Style::Compact).working(&parts))
    }
}

/// Takes sums and products apart, with each part beside the step that rolled it.
fn gather(
    index: &Index,
    source: Option<&str>,
    (expr, step): (&Expr, u32),
    needed: Level,
    pairs: &mut Vec<(String, String)>,
) {
    let is_grouped = level(expr) < needed;
    let (operands, inner): (Vec<_>, _) = match expr.node() {
        Node::Sum(terms) if !is_grouped => {
            (terms.iter().map(|(sign, term)| (sign.sign(), term)).collect(), Level::Product)
        }
        Node::Product(factors) if !is_grouped => {
            (factors.iter().map(|(by, factor)| (by.sign(), factor)).collect(), Level::Signed)
        }
        node => {
            let typed = source.zip(expr.span()).and_then(|(source, span)| source.get(span.range()));
            let typed = typed
                .filter(|_| !matches!(node, Node::Number(_)))
                .map_or_else(|| expr.to_string(), visible);
            let parts = Worker::new(index).parts_within(step, needed);
            let mut part = Speller::new(Style::Compact).working(&parts);
            if matches!(
                parts[..],
                [Part::Pool(_) | Part::Count(_)] | [Part::Pool(_), Part::Label(_)]
            ) {
                part = part[1..part.len() - 1].to_owned();
            }
            return pairs.push((if is_grouped { format!("({typed})") } else { typed }, part));
        }
    };
    for (at, ((sign, operand), child)) in operands.into_iter().zip(index.children(step)).enumerate()
    {
        pairs.extend((at > 0).then(|| (sign.to_owned(), sign.to_owned())));
        gather(index, source, (operand, child), inner, pairs);
    }
}
