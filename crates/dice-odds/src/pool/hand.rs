//! One way for a pool to fall.

use dice_core::internals::program::{Ordered, Uses};
use dice_core::internals::rules::{Choice, End, Joint, uncancelled};
use dice_core::{Number, Result, Value};

use super::{DieId, Step};

pub(crate) type Hand = Vec<Member>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Member {
    pub value: Value,
    /// `None` for a total, or where the die no longer matters.
    pub die: Option<DieId>,
}

/// How much of a hand's order matters, least first. Hands that differ in no more are one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Order {
    Sorted,
    /// Among equal dice the earlier is kept, which shows if they are unlike and are rolled again.
    ByDie,
    /// The total is a tuple, or a step looks at the order.
    Rolled,
}

impl Order {
    pub fn needed_by(step: &Step) -> Self {
        match (step.needs_order(), step.draws()) {
            (true, _) => Self::Rolled,
            (false, true) => Self::ByDie,
            (false, false) => Self::Sorted,
        }
    }

    /// For a pool that has a name. `sums` tells whether its total is a plain sum.
    pub fn for_name(uses: &Uses, sums: impl FnOnce() -> bool) -> Self {
        match uses.ordered {
            Ordered::Always => Self::Rolled,
            Ordered::IfListed if !sums() => Self::Rolled,
            _ if uses.draws => Self::ByDie,
            _ => Self::Sorted,
        }
    }

    pub fn arrange(self, hand: &mut Hand) {
        if self == Self::Sorted {
            hand.iter_mut().for_each(|member| member.die = None);
        }
        if self != Self::Rolled {
            hand.chunk_by_mut(|a, b| a.die == b.die).for_each(<[Member]>::sort);
        }
    }
}

pub(crate) fn values_of(hand: Hand) -> Vec<Value> {
    hand.into_iter().map(|member| member.value).collect()
}

/// What a step does to a hand before it draws anything.
pub(crate) fn choose(hand: &mut Hand, step: &Step) -> Result<()> {
    match *step {
        Step::Rank { choice, end, count } => return rank(hand, choice, end, count),
        Step::Filter { .. } | Step::Clamp { .. } => {
            return alter(hand, &step.against(hand.iter().map(|member| &member.value)));
        }
        Step::Joint(Joint::First { choice, count }) => {
            let mut places = 0..;
            hand.retain(|_| (places.next() < Some(count)) == (choice == Choice::Keep));
        }
        Step::Joint(Joint::Cancel(ref others)) => {
            let mut is_left =
                uncancelled(hand.iter().map(|member| &member.value), others).into_iter();
            hand.retain(|_| is_left.next() == Some(true));
        }
        Step::Explode { .. }
        | Step::Reroll(_)
        | Step::Joint(Joint::RerollLowest { .. } | Joint::Unique) => {}
    }
    Ok(())
}

/// Applies a filter or a clamp.
fn alter(hand: &mut Hand, step: &Step) -> Result<()> {
    for Member { value, die } in std::mem::take(hand) {
        hand.extend(step.alter(value)?.map(|value| Member { value, die }));
    }
    Ok(())
}

/// Keeps or drops so many members at one end.
fn rank(hand: &mut Hand, choice: Choice, end: End, count: u64) -> Result<()> {
    let count = count.min(hand.len() as u64) as usize;
    let (kept, end) = match choice {
        Choice::Keep => (count, end),
        Choice::Drop => (hand.len() - count, end.opposite()),
    };
    if kept < hand.len() {
        let mut keeps = nearest(hand, end, kept, |_| Ok(true))?.into_iter();
        hand.retain(|_| keeps.next() == Some(true));
    }
    Ok(())
}

/// Marks up to `count` of the eligible members that are nearest an end; among equals the earlier.
pub(super) fn nearest(
    hand: &Hand,
    end: End,
    count: usize,
    is_eligible: impl Fn(&Value) -> Result<bool>,
) -> Result<Vec<bool>> {
    let mut ranked = Vec::with_capacity(hand.len());
    for (at, member) in hand.iter().enumerate() {
        if is_eligible(&member.value)? {
            ranked.push((Number::try_from(&member.value)?, at));
        }
    }
    ranked.sort_by(|a, b| if end == End::High { b.0.cmp(&a.0) } else { a.0.cmp(&b.0) });
    let mut marks = vec![false; hand.len()];
    ranked.into_iter().take(count).for_each(|(_, at)| marks[at] = true);
    Ok(marks)
}
