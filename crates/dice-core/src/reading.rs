//! When a short spelling plainly means what it is read as: that `6d10>=7` counts dice, or that the test
//! of `5d6!!>4` is the explosion's. The parser refuses the rest, and the printer avoids them.

#![allow(missing_docs, reason = "visible only through `internals`")]

use std::collections::HashSet;

use crate::Expr;
use crate::bounds::{Interval, member_ranges};
use crate::expr::facts::Facts;
use crate::expr::node::{Arg, Choice, Comparison, Faces, Factor, Modifier, Node, Question, Test};
use crate::number::Number;
use crate::rules::{Criterion, Operand, Unary};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CountReading {
    Clear,
    /// Counting and comparing are the same, unless there is arithmetic beside it.
    OneDie,
    Doubtful(Doubt),
}

/// Why the total may be meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    Kept,
    NeverMet,
    NeverMissed,
}

/// Taller pools are not looked into, so that reading nested counts takes linear time.
const MAX_HEIGHT: u32 = 12;
/// Nor is what a longer chain of modifiers leaves, for the same reason.
const MAX_MODIFIERS: usize = 8;

pub fn count_reading(pool: &Expr, test: &Test) -> CountReading {
    if is_one_die(pool) {
        return CountReading::OneDie;
    }
    let (comparison, target) = match test {
        _ if pool.facts().size == Some(0) => return CountReading::Clear,
        Test::Compare(comparison, target) => (comparison, target),
        Test::Between(low, high) if is_beyond_the_faces(pool, low, high) => {
            return CountReading::Doubtful(Doubt::NeverMet);
        }
        _ => return CountReading::Clear,
    };
    if is_chosen(pool) {
        return CountReading::Doubtful(Doubt::Kept);
    }
    let Some(target) = target.written().filter(|_| pool.facts().height <= MAX_HEIGHT) else {
        return CountReading::Clear;
    };
    let settled = match pool.node() {
        Node::Dice { faces: Faces::Of(die), .. } => {
            let always = |by| die.kind.always(&Criterion::Compare(by, target.into()));
            [true, false]
                .into_iter()
                .find(|&met| always(if met { *comparison } else { comparison.negated() }))
        }
        _ => member_ranges(pool).1.iter().find_map(|range| range.settles(*comparison, target)),
    };
    match settled {
        Some(true) => CountReading::Doubtful(Doubt::NeverMissed),
        Some(false) => CountReading::Doubtful(Doubt::NeverMet),
        None => CountReading::Clear,
    }
}

/// A range counts dice, unless no face comes near it, as in `2d6=7..9`.
fn is_beyond_the_faces(pool: &Expr, low: &Arg, high: &Arg) -> bool {
    let ends = low.written().zip(high.written()).filter(|_| pool.facts().height <= MAX_HEIGHT);
    let Some((low, high)) = ends else { return false };
    let is_beyond = |faces: &Interval| {
        faces.max.is_some_and(|max| max < low) || faces.min.is_some_and(|min| min > high)
    };
    let (_, kinds) = member_ranges(pool);
    !kinds.is_empty() && kinds.iter().all(is_beyond)
}

/// Whether a pool may have several dice, of which some have no face as high, or none as low, as the
/// target. `3d6<={skill}` is then meant for the total, but `{n}d10>={t}` still counts when `t` is 1.
pub(crate) fn is_outside_the_faces(pool: &Expr, target: &Arg) -> bool {
    let Some(target) = known(target).filter(|_| pool.facts().height <= MAX_HEIGHT) else {
        return false;
    };
    let (size, kinds) = member_ranges(pool);
    size.max.is_none_or(|most| most > Number::ONE)
        && kinds.iter().any(|faces| !faces.contains(target))
}

/// Whether no die can meet the test of the modifier at a place, as none does in `5d6!!>8`.
pub fn is_never_met(pool: &Expr, modifiers: &[Modifier], at: usize) -> bool {
    let Some((comparison, target)) = compared(pool, modifiers, at) else { return false };
    let Some(target) = known(target) else { return false };
    let before = match (pool.node(), &modifiers[..at]) {
        (Node::Dice { faces: Faces::Of(die), .. }, []) if die.is_numeric() => {
            return die.kind.always(&Criterion::Compare(comparison.negated(), target.into()));
        }
        (_, []) => pool.clone(),
        (_, earlier) => {
            Expr::new(Node::Modified { pool: pool.clone(), modifiers: earlier.to_vec() }, None)
        }
    };
    let (_, kinds) = member_ranges(&before);
    !kinds.is_empty() && kinds.iter().all(|faces| faces.settles(comparison, target) == Some(false))
}

/// Whether what a pool's dice can do against a target waits on a part of which `is_open` is true. It
/// does in `3d6>={t}` and `3d{s}>=5`, and not in `{n}d6>=5`.
pub fn depends_on_variables(pool: &Expr, target: &Arg, is_open: fn(&Facts) -> bool) -> bool {
    let has_open_faces = |layer: &Expr| match layer.node() {
        Node::Dice { faces: Faces::Of(_), .. } | Node::Label(..) | Node::Sum(_) => false,
        Node::Dice { faces: Faces::Sides(sides), .. } => is_open(sides.facts()),
        Node::Modified { modifiers, .. } => has_open_operand(modifiers, is_open),
        _ => is_open(layer.facts()),
    };
    pool.facts().height <= MAX_HEIGHT
        && (target.computed().is_some_and(|target| is_open(target.facts()))
            || (is_open(pool.facts()) && pool.layers(|_| true).any(has_open_faces)))
}

/// The same, for the test of the modifier at a place.
pub fn modifier_depends_on_variables(
    pool: &Expr,
    modifiers: &[Modifier],
    at: usize,
    is_open: fn(&Facts) -> bool,
) -> bool {
    compared(pool, modifiers, at).is_some_and(|(_, target)| {
        depends_on_variables(pool, target, is_open) || has_open_operand(&modifiers[..at], is_open)
    })
}

/// Whether a product starts with a fraction of written numbers that its `/` rounds, as `2/3*d6` does.
pub fn is_rounded(factors: &[(Factor, Expr)]) -> bool {
    let [(_, above), (Factor::OverNearest, below), ..] = factors else { return false };
    match (above.unlabelled().node(), below.unlabelled().node()) {
        (Node::Number(above), Node::Number(below)) => {
            above.checked_div(*below).is_ok_and(|fraction| !fraction.is_whole())
        }
        _ => false,
    }
}

/// The test of the modifier at a place, unless the pool is one that is not looked into.
fn compared<'m>(
    pool: &Expr,
    modifiers: &'m [Modifier],
    at: usize,
) -> Option<(Comparison, &'m Arg)> {
    let is_looked_into = at < MAX_MODIFIERS && pool.facts().height <= MAX_HEIGHT;
    match modifiers.get(at).filter(|_| is_looked_into)?.operands().next()? {
        Operand::Test(Test::Compare(comparison, target)) => Some((*comparison, target)),
        _ => None,
    }
}

fn has_open_operand(modifiers: &[Modifier], is_open: fn(&Facts) -> bool) -> bool {
    let args = modifiers.iter().flat_map(Modifier::operands).flat_map(|operand| operand.args());
    args.filter_map(Arg::computed).any(|operand| is_open(operand.facts()))
}

/// A number that is written, or a variable's value.
fn known(arg: &Arg) -> Option<Number> {
    arg.written().or_else(|| match arg.computed()?.node() {
        Node::Variable { value, .. } => *value,
        _ => None,
    })
}

/// Whether a roll counts several dice, and prints as what could be taken for a comparison of their
/// total, as `2d12>={dc}` does.
pub fn is_count_of_dice(roll: &Expr) -> bool {
    let roll = roll.unlabelled();
    matches!(roll.node(), Node::Ask { pool, question: Question::Count { .. } } if !is_one_die(pool))
        && !roll.to_string().ends_with(')')
}

/// Whether a roll asks a question, as `sum(3d6)>=10`, `d20>=15` and `if d6=6 then d20>=10` do, so that
/// its 1 and its 0 mean yes and no. Those of `d2-1` are only numbers.
pub fn is_yes_or_no(roll: &Expr) -> bool {
    let (mut pending, mut called, mut asks) = (vec![(roll, None)], HashSet::new(), false);
    while let Some((expr, table)) = pending.pop() {
        let parts = match expr.node() {
            Node::Label(body, _)
            | Node::Given { body, .. }
            | Node::Apart(body)
            | Node::Let { body, .. }
            | Node::Unpack { body, .. } => vec![body],
            Node::If { then, otherwise, .. } => vec![then, otherwise],
            Node::Choose { branches, .. } => branches.iter().collect(),
            Node::Case { arms, otherwise, .. } => {
                arms.iter().map(|arm| &arm.1).chain([otherwise]).collect()
            }
            Node::Call { callee, .. } => {
                let Some(table) = callee.table().or(table) else { return false };
                let body = &table.definition(callee.name()).body;
                pending.extend(called.insert(body.address()).then_some((body, Some(table))));
                continue;
            }
            Node::Number(Number::ZERO | Number::ONE) => continue,
            Node::Ask { pool, question: Question::Count { failure: None, .. } }
                if is_one_die(pool) =>
            {
                Vec::new()
            }
            Node::Dice { faces: Faces::Chance(_), .. }
            | Node::Compare(..)
            | Node::Logic(..)
            | Node::Unary(Unary::Not, _) => Vec::new(),
            _ => return false,
        };
        asks |= parts.is_empty();
        pending.extend(parts.into_iter().map(|part| (part, table)));
    }
    asks
}

/// Whether a pool is written to leave one die at most.
pub fn is_one_die(pool: &Expr) -> bool {
    let draws_one =
        matches!(pool.unlabelled().node(), Node::Draw { count: Arg::Written(Number::ONE), .. });
    if pool.facts().size == Some(1) || draws_one {
        return true;
    }
    let Node::Modified { pool, modifiers } = pool.unlabelled().node() else { return false };
    let adds = |modifier: &&Modifier| matches!(modifier, Modifier::Explode { compound: false, .. });
    let keeps_one = |modifier: &Modifier| {
        matches!(
            modifier,
            Modifier::Rank { choice: Choice::Keep, count: Arg::Written(Number::ONE), .. }
        )
    };
    modifiers.iter().rev().take_while(|modifier| !adds(modifier)).any(keeps_one)
        || (pool.facts().size == Some(1) && !modifiers.iter().any(|modifier| adds(&modifier)))
}

/// Whether any of the pool's dice have been through a keep or a drop.
fn is_chosen(pool: &Expr) -> bool {
    pool.layers(|_| true).any(|layer| {
        matches!(layer.node(), Node::Modified { modifiers, .. } if modifiers.iter().any(Modifier::chooses))
    })
}
