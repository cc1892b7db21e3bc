//! When `6d10>=7` plainly counts dice. The parser refuses the rest, and the printer avoids them.

#![allow(missing_docs, reason = "visible only through `internals`")]

use crate::Expr;
use crate::bounds::member_ranges;
use crate::expr::node::{Arg, Choice, Faces, Modifier, Node, Question, Test};
use crate::number::Number;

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

pub fn count_reading(pool: &Expr, test: &Test) -> CountReading {
    if is_one_die(pool) {
        return CountReading::OneDie;
    }
    // A range is never a comparison of totals.
    let Test::Compare(comparison, target) = test else { return CountReading::Clear };
    if pool.facts().size == Some(0) {
        return CountReading::Clear;
    }
    if is_chosen(pool) {
        return CountReading::Doubtful(Doubt::Kept);
    }
    let Some(target) = target.written().filter(|_| pool.facts().height <= MAX_HEIGHT) else {
        return CountReading::Clear;
    };
    let settled = match pool.node() {
        Node::Dice { faces: Faces::Of(die), .. } => {
            let always = |by| die.kind.always(&crate::rules::Criterion::Compare(by, target.into()));
            [true, false]
                .into_iter()
                .find(|&met| always(if met { *comparison } else { comparison.negated() }))
        }
        _ => member_ranges(pool).iter().find_map(|range| range.settles(*comparison, target)),
    };
    match settled {
        Some(true) => CountReading::Doubtful(Doubt::NeverMissed),
        Some(false) => CountReading::Doubtful(Doubt::NeverMet),
        None => CountReading::Clear,
    }
}

/// Whether a roll counts several dice, and prints as what could be taken for a comparison of their
/// total, as `2d12>={dc}` does.
pub fn is_count_of_dice(roll: &Expr) -> bool {
    let roll = roll.unlabelled();
    matches!(roll.node(), Node::Ask { pool, question: Question::Count { .. } } if !is_one_die(pool))
        && !roll.to_string().ends_with(')')
}

/// Whether a pool is written to leave one die at most.
pub fn is_one_die(pool: &Expr) -> bool {
    if pool.facts().size == Some(1) {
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
