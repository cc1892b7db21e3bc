//! A pool whose counts and modifiers' numbers are all known.

use std::rc::Rc;

use dice_core::internals::rules::{Choice, Step};

use super::Member;
use crate::algebra::Odds;

/// A die that an engine has met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct DieId(pub(super) u32);

/// Steps are kept as near the dice as they can be. `(3d6+2d8)r1kh2` is two groups that each reroll,
/// and one step on the whole.
#[derive(Clone, Default)]
pub(crate) struct Pool {
    pub(super) parts: Vec<Part>,
    /// If there are any, the first is one that looks at the whole pool.
    pub(super) steps: Vec<Step>,
}

#[derive(Clone)]
pub(super) enum Part {
    Group(Group),
    Nested(Pool),
}

/// Independent members that are alike.
#[derive(Clone)]
pub(super) struct Group {
    pub count: u64,
    pub source: Source,
    /// Each looks at one member at a time.
    pub steps: Vec<Step>,
}

#[derive(Clone)]
pub(crate) enum Source {
    /// A die that has yet to be rolled.
    Fresh(DieId),
    /// A constant, or a member of a hand that has been rolled.
    Shown(Member),
    /// A total, as in `repeat(6, 4d6dl)`.
    Totals(Rc<Odds>),
}

impl Pool {
    pub fn of(count: u64, source: Source) -> Self {
        let group = (count > 0).then(|| Part::Group(Group { count, source, steps: Vec::new() }));
        Self { parts: group.into_iter().collect(), steps: Vec::new() }
    }

    pub fn of_hand(hand: &[Member]) -> Self {
        let mut pool = Self::default();
        for run in hand.chunk_by(|a, b| a == b) {
            pool.join(Self::of(run.len() as u64, Source::Shown(run[0].clone())));
        }
        pool
    }

    /// Adds another pool's members after those of this one, which has had no step on the whole.
    pub fn join(&mut self, other: Self) {
        if other.steps.is_empty() {
            self.parts.extend(other.parts);
        } else {
            self.parts.push(Part::Nested(other));
        }
    }

    pub fn apply(&mut self, step: Step) {
        if matches!(step, Step::Rank { choice: Choice::Drop, count: 0, .. }) {
            return;
        }
        if !self.steps.is_empty() || !step.is_single() {
            return self.steps.push(step);
        }
        for part in &mut self.parts {
            match part {
                Part::Group(group) => group.steps.push(step.clone()),
                Part::Nested(pool) => pool.steps.push(step.clone()),
            }
        }
    }

    /// How many parts a step may be copied to.
    pub fn breadth(&self) -> usize {
        self.parts.len()
    }

    /// The groups, unless some are in a nested pool.
    pub(super) fn flat(&self) -> Option<Vec<&Group>> {
        self.parts.iter().map(Part::group).collect()
    }

    /// This pool and all that are nested in it.
    pub(super) fn pools(&self) -> Vec<&Self> {
        let (mut pools, mut at) = (vec![self], 0);
        while let Some(pool) = pools.get(at) {
            pools.extend(pool.parts.iter().filter_map(|part| match part {
                Part::Nested(pool) => Some(pool),
                Part::Group(_) => None,
            }));
            at += 1;
        }
        pools
    }

    pub(super) fn groups(&self) -> Vec<&Group> {
        self.pools().into_iter().flat_map(|pool| &pool.parts).filter_map(Part::group).collect()
    }

    /// Whether any die is rolled again after a step on a whole pool.
    pub(super) fn draws_late(&self) -> bool {
        self.pools().iter().any(|pool| pool.steps.iter().any(Step::draws))
    }
}

impl Part {
    fn group(&self) -> Option<&Group> {
        if let Self::Group(group) = self { Some(group) } else { None }
    }
}

impl Source {
    pub(super) fn die(&self) -> Option<DieId> {
        match self {
            Self::Fresh(die) => Some(*die),
            Self::Shown(member) => member.die,
            Self::Totals(_) => None,
        }
    }
}
