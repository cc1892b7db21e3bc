//! Arithmetic and tests on whole columns. Each is a loop that the compiler can vectorise.

use dice_core::internals::End;

use super::Column;
use crate::kernel::lane::Lane;
use crate::kernel::plan::{Operator, Score, Test};

/// Leaves the `kept` members nearest an end, by moving out whichever side has fewer.
pub(super) fn select<L: Lane>(members: &mut Vec<Column<L>>, end: End, kept: usize) {
    let dropped = members.len() - kept;
    let (toward, moved) = if kept <= dropped { (end, kept) } else { (end.opposite(), dropped) };
    for place in 0..moved {
        let (best, others) = members[place..].split_first_mut().expect("fewer than all are moved");
        for other in others {
            match toward {
                End::Low => order(best, other),
                End::High => order(other, best),
            }
        }
    }
    if kept <= dropped {
        members.truncate(kept)
    } else {
        members.drain(..dropped);
    }
}

pub(super) fn order<L: Lane>(low: &mut [L], high: &mut [L]) {
    for (low, high) in low.iter_mut().zip(high) {
        (*low, *high) = (L::min(*low, *high), L::max(*low, *high));
    }
}

pub(super) fn add_scores<L: Lane>(sum: &mut [L], member: &[L], score: Score) {
    match score {
        Score::Value => {
            zip(sum, member, |sum, lane| sum + if lane == L::GAP { L::ZERO } else { lane })
        }
        Score::Count(success, None) => {
            let holds = holds(success);
            zip(sum, member, |sum, lane| sum + holds(lane).into());
        }
        Score::Count(success, failure) => {
            let net = net(success, failure);
            zip(sum, member, |sum, lane| sum + net(lane));
        }
    }
}

pub(super) fn net<L: Lane>(success: Test, failure: Option<Test>) -> impl Fn(L) -> L {
    let (succeeds, fails) = (holds(success), holds(failure.unwrap_or(Test::NEVER)));
    move |lane| L::from(succeeds(lane)) - fails(lane).into()
}

pub(super) fn holds<L: Lane>(Test { interval, inside }: Test) -> impl Fn(L) -> bool {
    let (low, high) = (L::nearest(interval.low), L::nearest(interval.high));
    move |lane| (((low <= lane) & (lane <= high)) == inside) & (lane != L::GAP)
}

pub(super) fn apply<L: Lane>(operator: Operator, left: &mut [L], right: &[L]) {
    match operator {
        Operator::Plus => zip(left, right, L::add),
        Operator::Minus => zip(left, right, L::sub),
        Operator::Times => zip(left, right, L::mul),
        Operator::OverDown => zip(left, right, L::div_euclid),
        Operator::OverNearest => zip(left, right, |a, b| {
            let rest = a.rem_euclid(b);
            a.div_euclid(b) + (rest >= b - rest).into()
        }),
        Operator::Modulo => zip(left, right, L::rem_euclid),
        Operator::Distance => zip(left, right, |a, b| a.max(b) - a.min(b)),
        Operator::Pick(End::High) => zip(left, right, L::max),
        Operator::Pick(End::Low) => zip(left, right, L::min),
        Operator::Compare(how) => {
            let [less, equal, greater] = [-1, 0, 1].map(|side| how.holds(side.cmp(&0)));
            zip(left, right, |a, b| (less & (a < b) | equal & (a == b) | greater & (a > b)).into());
        }
        Operator::And => zip(left, right, |a, b| ((a != L::ZERO) & (b != L::ZERO)).into()),
        Operator::Or => zip(left, right, |a, b| ((a != L::ZERO) | (b != L::ZERO)).into()),
    }
}

#[inline]
pub(super) fn zip<L: Lane>(left: &mut [L], right: &[L], combine: impl Fn(L, L) -> L) {
    left.iter_mut().zip(right).for_each(|(left, right)| *left = combine(*left, *right));
}

#[inline]
pub(super) fn map<L: Lane>(mut column: Column<L>, change: impl Fn(L) -> L) -> Column<L> {
    column.iter_mut().for_each(|lane| *lane = change(*lane));
    column
}
