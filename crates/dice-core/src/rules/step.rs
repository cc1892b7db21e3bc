//! A modifier whose operands have been worked out, and what kind of change it makes.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Choice, Criterion, End};
use crate::{Error, ErrorKind, Number, Result, Value};

/// One change to the members of a pool.
///
/// Faster methods know the first five by name. They all decline a [`Joint`] step, so that is where
/// a new modifier starts.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Rank { choice: Choice, end: End, count: u64 },
    Filter { choice: Choice, test: Criterion },
    Clamp { end: End, bound: Number },
    Explode { compound: bool, penetrate: bool, again: Again },
    Reroll(Again),
    Joint(Joint),
}

/// A step in which what happens to one member may depend on all the others.
#[derive(Clone, Debug, PartialEq)]
pub enum Joint {
    RerollLowest {
        count: u64,
        test: Option<Criterion>,
    },
    First {
        choice: Choice,
        count: u64,
    },
    /// The values that each drop one equal member, highest first.
    Cancel(Arc<[Value]>),
    Unique,
}

/// When a die is rolled again, and at most how often.
#[derive(Clone, Debug, PartialEq)]
pub struct Again {
    /// `None` for the die's own top or bottom face.
    pub test: Option<Criterion>,
    pub limit: Option<u64>,
}

impl Step {
    /// Whether it rolls dice again.
    pub fn draws(&self) -> bool {
        match self {
            Self::Rank { .. }
            | Self::Filter { .. }
            | Self::Clamp { .. }
            | Self::Joint(Joint::First { .. } | Joint::Cancel(_)) => false,
            Self::Explode { .. }
            | Self::Reroll(_)
            | Self::Joint(Joint::RerollLowest { .. } | Joint::Unique) => true,
        }
    }

    /// Whether it looks at one member at a time, so that independent dice stay independent.
    pub fn is_single(&self) -> bool {
        match self {
            Self::Filter { .. } | Self::Clamp { .. } | Self::Explode { .. } | Self::Reroll(_) => {
                !self.needs_sets()
            }
            Self::Rank { .. } | Self::Joint(_) => false,
        }
    }

    /// Whether its result depends on the order in which unequal members were rolled.
    pub fn needs_order(&self) -> bool {
        match self {
            Self::Joint(Joint::First { .. } | Joint::Unique) => true,
            Self::Rank { .. }
            | Self::Joint(Joint::Cancel(_))
            | Self::Filter { .. }
            | Self::Clamp { .. }
            | Self::Explode { .. }
            | Self::Reroll(_)
            | Self::Joint(Joint::RerollLowest { .. }) => false,
        }
    }

    /// Whether the pool may be larger afterwards.
    pub fn adds_dice(&self) -> bool {
        match self {
            Self::Explode { compound, .. } => !compound,
            Self::Rank { .. }
            | Self::Filter { .. }
            | Self::Clamp { .. }
            | Self::Reroll(_)
            | Self::Joint(
                Joint::RerollLowest { .. } | Joint::First { .. } | Joint::Cancel(_) | Joint::Unique,
            ) => false,
        }
    }

    /// A number above which it treats all members alike, leaving aside their order and the dice's
    /// own faces. `.keep.at_least(9)` cannot tell a 40 from a 46.
    pub fn highest_target(&self) -> Option<Number> {
        match self {
            Self::Joint(Joint::Cancel(others)) => others.first()?.as_number(),
            Self::Joint(Joint::Unique) => None,
            Self::Rank { .. }
            | Self::Filter { .. }
            | Self::Clamp { .. }
            | Self::Explode { .. }
            | Self::Reroll(_)
            | Self::Joint(Joint::RerollLowest { .. } | Joint::First { .. }) => {
                self.test().map_or(Some(Number::ZERO), Criterion::highest_target)
            }
        }
    }

    /// The test that it puts members to, unless that is the die's own.
    pub fn test(&self) -> Option<&Criterion> {
        match self {
            Self::Filter { test, .. } => Some(test),
            Self::Explode { again, .. } | Self::Reroll(again) => again.test.as_ref(),
            Self::Joint(Joint::RerollLowest { test, .. }) => test.as_ref(),
            Self::Rank { .. }
            | Self::Clamp { .. }
            | Self::Joint(Joint::First { .. } | Joint::Cancel(_) | Joint::Unique) => None,
        }
    }

    /// Whether its test looks at how many members show a value, as `.keep.matched` does.
    #[inline]
    pub fn needs_sets(&self) -> bool {
        self.test().is_some_and(Criterion::needs_sets)
    }

    /// The same step for one pool as it now is; see [`Criterion::against`].
    #[inline]
    pub fn against<'v>(&self, members: impl Iterator<Item = &'v Value>) -> Cow<'_, Self> {
        if !self.needs_sets() {
            return Cow::Borrowed(self);
        }
        let mut step = self.clone();
        let test = match &mut step {
            Self::Filter { test, .. } => Some(test),
            Self::Explode { again, .. } | Self::Reroll(again) => again.test.as_mut(),
            Self::Joint(Joint::RerollLowest { test, .. }) => test.as_mut(),
            Self::Rank { .. }
            | Self::Clamp { .. }
            | Self::Joint(Joint::First { .. } | Joint::Cancel(_) | Joint::Unique) => None,
        };
        if let Some(test) = test {
            *test = test.against(members).into_owned();
        }
        Cow::Owned(step)
    }

    /// What a filter or a clamp leaves of a value. The other steps need more than the value, and
    /// leave it as it is.
    #[inline]
    pub fn alter(&self, value: Value) -> Result<Option<Value>> {
        Ok(match self {
            Self::Filter { choice, test } => {
                (test.matches(&value)? == (*choice == Choice::Keep)).then_some(value)
            }
            Self::Clamp { end, bound } => {
                Some(end.opposite().pick(Number::try_from(&value)?, *bound).into())
            }
            Self::Rank { .. } | Self::Explode { .. } | Self::Reroll(_) | Self::Joint(_) => {
                Some(value)
            }
        })
    }
}

/// The error for an explosion or reroll whose test every face meets.
#[cold]
pub fn endless() -> Error {
    Error::new(ErrorKind::Endless, "every face matches, so the die would be rolled for ever")
        .with_hint("narrow the test, or cap it with `.limit(n)`")
}

/// The error for `7d6u`.
#[cold]
pub fn never_unique() -> Error {
    Error::new(ErrorKind::Endless, "there are too few different faces for every die to be unique")
        .with_hint("roll fewer dice, or dice with more faces")
}

/// For each member in turn, whether `.cancel` leaves it. Among equal members the earlier are left.
pub fn uncancelled<'v>(
    members: impl DoubleEndedIterator<Item = &'v Value>,
    others: &[Value],
) -> Vec<bool> {
    let mut unspent: Vec<_> =
        others.chunk_by(|a, b| a == b).map(|set| (&set[0], set.len())).collect();
    let mut spend = |value: &Value| {
        let at = unspent.binary_search_by(|(other, _)| value.cmp(other)).ok()?;
        unspent[at].1 = unspent[at].1.checked_sub(1)?;
        Some(())
    };
    let mut is_left: Vec<_> = members.rev().map(|value| spend(value).is_none()).collect();
    is_left.reverse();
    is_left
}

/// The error for `3d:stat!`, whose explosion would test a top face.
#[cold]
pub fn no_top() -> Error {
    Error::invalid("a die that is a definition has no top or bottom face")
        .with_hint("give the test, as in `.reroll.less_than(8)` or `.explodes.equal(18)`")
}
