//! What a kernel does: the part of an expression that has whole numbers and pools of fixed size.

use dice_core::internals::{Comparison, End, Interval};

use super::faces::Uniform;

/// One number for each trial.
#[derive(Clone, Debug)]
pub(super) enum Total {
    Constant(i64),
    /// The sum of the members' scores.
    Sum(Pool, Score),
    /// Operations applied to the first total, from left to right.
    Chain(Box<Total>, Vec<(Operator, Total)>),
    /// A condition and two branches. Both are rolled, since neither can fail.
    If(Box<[Total; 3]>),
    /// A value, and a body in which it is the last local.
    Let(Box<[Total; 2]>),
    /// An index into the values of the enclosing `Let`s, outermost first.
    Local(usize),
}

/// The same number of members in each trial.
#[derive(Clone, Debug)]
pub(super) enum Pool {
    Dice(u64, Die),
    Repeat(u64, Box<Total>),
    Joined(Vec<Pool>),
    /// So many members from one end.
    Kept(Box<Pool>, End, usize),
}

#[derive(Clone, Debug)]
pub(super) struct Die {
    pub(super) uniform: Uniform,
    /// The value at each position, for a die that is not a run of whole numbers.
    pub(super) listed: Option<Vec<i64>>,
    pub(super) steps: Vec<Step>,
}

/// What a modifier does to each die, whatever the others show.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Reroll {
        test: Test,
        limit: u64,
    },
    /// The die becomes the sum of the scores of its rolls, each after the first `less` lower.
    Explode {
        test: Test,
        limit: u64,
        less: i64,
        score: Score,
    },
    Clamp(End, i64),
}

/// What a member adds to a sum.
#[derive(Clone, Copy, Debug)]
pub(super) enum Score {
    Value,
    /// 1 for a success, less 1 for a failure.
    Count(Test, Option<Test>),
}

/// Holds inside an interval, or else outside it. The interval may be empty.
#[derive(Clone, Copy, Debug)]
pub(super) struct Test {
    pub(super) interval: Range,
    pub(super) inside: bool,
}

/// The divisions and the remainder are by a positive number.
#[derive(Clone, Copy, Debug)]
pub(super) enum Operator {
    Plus,
    Minus,
    Times,
    OverDown,
    OverNearest,
    Modulo,
    /// The distance between the two.
    Distance,
    Pick(End),
    Compare(Comparison),
    And,
    Or,
}

/// An [`Interval`] that a lane can hold: the whole numbers from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Range {
    pub(super) low: i64,
    pub(super) high: i64,
}

impl Range {
    pub(super) const ZERO: Self = Self::only(0);
    pub(super) const TRUTH: Self = Self { low: 0, high: 1 };

    pub(super) const fn only(number: i64) -> Self {
        Self { low: number, high: number }
    }

    pub(super) fn fits<T: TryFrom<i64>>(self) -> bool {
        T::try_from(self.low).is_ok() && T::try_from(self.high).is_ok()
    }

    /// `None` if the arithmetic that made the interval overflowed.
    fn of(interval: Interval) -> Option<Self> {
        Some(Self { low: interval.min?.to_i64()?, high: interval.max?.to_i64()? })
    }

    fn interval(self) -> Interval {
        Interval::new(Some(self.low.into()), Some(self.high.into()))
    }

    pub(super) fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Holds a sum of `count` numbers from this range.
    pub(super) fn times(self, count: u64) -> Option<Self> {
        Operator::Times.bound(self, Self::only(count.try_into().ok()?))
    }
}

impl Operator {
    /// Holds every result, and whatever is worked out on the way to it.
    pub(super) fn bound(self, left: Range, right: Range) -> Option<Range> {
        let (a, b) = (left.interval(), right.interval());
        Range::of(match self {
            Self::Plus => a.plus(b),
            Self::Minus => a.plus(b.negated()),
            Self::Times => a.times(b),
            Self::OverDown | Self::OverNearest | Self::Modulo if right.low < 1 => return None,
            Self::OverDown | Self::OverNearest => a.hull(Interval::ZERO),
            Self::Modulo => return Some(Range { low: 0, high: right.high - 1 }),
            Self::Distance => Range::of(a.plus(b.negated()))?.interval().abs().hull(Interval::ZERO),
            Self::Pick(end) => a.extreme(end, b),
            Self::Compare(_) | Self::And | Self::Or => Interval::TRUTH,
        })
    }
}

impl Test {
    pub(super) const NEVER: Self = Self { interval: Range { low: 1, high: 0 }, inside: true };

    pub(super) fn holds(self, number: i64) -> bool {
        (self.interval.low..=self.interval.high).contains(&number) == self.inside
    }
}

impl Score {
    /// Holds the score of any member in an interval.
    pub(super) fn bound(self, member: Range) -> Range {
        match self {
            Self::Value => member,
            Self::Count(_, failure) => Range { low: -i64::from(failure.is_some()), high: 1 },
        }
    }
}
