//! The kinds of die, and what can be known of each without rolling it.

#![allow(missing_docs, reason = "visible only through `internals`")]

use std::sync::Arc;

use super::face::FaceList;
use super::{Die, Exploding};
use crate::rules::{Comparison, Criterion, End};
use crate::yields::Yields;
use crate::{Number, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// 1 up to this number of sides.
    Standard(u64),
    /// Both ends are included, and `low` is not 1.
    Range {
        low: i64,
        high: i64,
    },
    /// Never a plain run of whole numbers.
    Listed(Arc<FaceList>),
    Constant(Number),
    Exploding(Arc<Exploding>),
    /// Rerolls its `low` bottom faces. In an expression it becomes a modifier.
    Rerolling {
        sides: u64,
        low: u64,
        always: bool,
    },
    Handful(Handful),
    /// The `d:red` of a program: one roll of the function with this number. It has no faces to list, and no top.
    Defined {
        function: u32,
        yields: Yields,
    },
}

/// Several d6 that are read as one die.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Handful {
    TensAndOnes,
    SumOfThree,
    BestThreeOfFour,
}

impl Handful {
    pub fn dice(self) -> u32 {
        match self {
            Self::TensAndOnes => 2,
            Self::SumOfThree => 3,
            Self::BestThreeOfFour => 4,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::TensAndOnes => "d66",
            Self::SumOfThree => "d3d6",
            Self::BestThreeOfFour => "d4d6dl",
        }
    }

    /// The value at a position, counted from 1, in the list of every way the dice can fall.
    pub fn at(self, position: u64) -> i64 {
        let faces =
            (0..self.dice()).rev().map(|die| (position as i64 - 1) / 6_i64.pow(die) % 6 + 1);
        match self {
            Self::TensAndOnes => faces.fold(0, |number, digit| number * 10 + digit),
            Self::SumOfThree => faces.sum(),
            Self::BestThreeOfFour => faces.clone().sum::<i64>() - faces.min().unwrap_or(0),
        }
    }
}

impl Kind {
    #[inline]
    pub fn sides(&self) -> u64 {
        match self {
            Self::Standard(sides) | Self::Rerolling { sides, .. } => *sides,
            Self::Range { low, high } => high.abs_diff(*low) + 1,
            Self::Listed(list) => list.sides(),
            Self::Constant(_) => 1,
            Self::Defined { .. } => i64::MAX as u64,
            Self::Exploding(die) => die.sides,
            Self::Handful(handful) => 6_u64.pow(handful.dice()),
        }
    }

    /// The value printed at a position, counted from 1.
    #[inline]
    pub fn value_at(&self, position: u64) -> Value {
        match self {
            Self::Standard(_)
            | Self::Exploding(_)
            | Self::Rerolling { .. }
            | Self::Defined { .. } => (position as i64).into(),
            Self::Range { low, .. } => (low + (position - 1) as i64).into(),
            Self::Listed(list) => list.at(position).value().clone(),
            Self::Constant(number) => (*number).into(),
            Self::Handful(handful) => handful.at(position).into(),
        }
    }

    /// The top or bottom face.
    #[inline]
    pub fn face_at(&self, end: End) -> Value {
        match (self, end) {
            (Self::Listed(list), End::Low) => list.values[0].clone(),
            (Self::Listed(list), End::High) => list.values[list.values.len() - 1].clone(),
            (_, End::Low) => self.value_at(1),
            (_, End::High) => self.value_at(self.sides()),
        }
    }

    /// What an explosion tests by default.
    #[inline]
    pub fn on_top(&self) -> Criterion {
        Criterion::Compare(Comparison::Equal, self.face_at(End::High))
    }

    /// What a reroll or a critical tests by default: that face, or anything beyond it.
    #[inline]
    pub fn at_or_beyond(&self, end: End) -> Criterion {
        Criterion::Compare(end.toward(), self.face_at(end))
    }

    #[inline]
    pub fn yields(&self) -> Yields {
        match self {
            Self::Listed(list) => list.yields,
            Self::Defined { yields, .. } => *yields,
            _ => Yields::NUMBER,
        }
    }

    /// Whether several of these dice give a tuple, and not a sum.
    #[inline]
    pub fn lists(&self) -> bool {
        !self.is_defined() && self.yields().may_be(Yields::TEXT.or(Yields::TUPLE))
    }

    /// Whether it is a definition, whose rolls are totals.
    #[inline]
    pub fn is_defined(&self) -> bool {
        matches!(self, Self::Defined { .. })
    }

    /// A number that no roll of the die goes beyond, if there is one.
    pub fn bound(&self, end: End) -> Option<Number> {
        match self {
            Self::Exploding(die) => die.bound(end),
            Self::Defined { .. } => None,
            Self::Rerolling { low, always: true, .. } if end == End::Low => {
                Some((*low as i64 + 1).into())
            }
            _ if self.yields() == Yields::NUMBER => self.face_at(end).as_number(),
            _ => None,
        }
    }

    /// Whether every roll of the die is known to match.
    pub fn always(&self, criterion: &Criterion) -> bool {
        let matches = |value: &Value| criterion.matches(value).unwrap_or(false);
        let at = |end| self.bound(end).is_some_and(|bound| matches(&bound.into()));
        match (criterion, self) {
            (_, Self::Defined { .. }) => false,
            (Criterion::Compare(Comparison::AtLeast | Comparison::Greater, _), _) => at(End::Low),
            (Criterion::Compare(Comparison::AtMost | Comparison::Less, _), _) => at(End::High),
            // A face with symbols passes tests for more values than the one that it is.
            (
                Criterion::Compare(Comparison::NotEqual, _) | Criterion::Among { .. },
                Self::Listed(list),
            ) if list.yields != Yields::NUMBER => list.values.iter().all(matches),
            (Criterion::Compare(Comparison::NotEqual, target), _) => !self.may_roll(target),
            (Criterion::Between(..), _) => at(End::Low) && at(End::High),
            (Criterion::Among { values, is_wanted: false, .. }, _) => {
                !values.iter().any(|value| self.may_roll(value))
            }
            (_, Self::Listed(list)) => list.values.iter().all(matches),
            (_, Self::Exploding(_)) => false,
            // A set is finite, so this soon meets a face that it lacks.
            _ => (1..=self.sides()).all(|position| matches(&self.value_at(position))),
        }
    }

    /// How many different values a roll of the die can have, or more. `None` if it explodes.
    pub fn most_values(&self) -> Option<u64> {
        match self {
            Self::Exploding(_) | Self::Defined { .. } => None,
            Self::Listed(list) => Some(list.values.len() as u64),
            Self::Handful(Handful::SumOfThree | Handful::BestThreeOfFour) => Some(16),
            _ => Some(self.sides()),
        }
    }

    fn may_roll(&self, value: &Value) -> bool {
        let within = |number: Number| {
            self.bound(End::Low).is_none_or(|low| low <= number)
                && self.bound(End::High).is_none_or(|high| number <= high)
        };
        match (self, value.as_number()) {
            (Self::Listed(list), _) => list.values.binary_search(value).is_ok(),
            (Self::Handful(_), _) => (1..=self.sides()).any(|at| self.value_at(at) == *value),
            (Self::Constant(_) | Self::Exploding(_), Some(number)) => within(number),
            (_, Some(number)) => number.is_whole() && within(number),
            (_, None) => false,
        }
    }
}

pub fn kind(die: &Die) -> &Kind {
    &die.kind
}

/// Gives a die the name that follows `d:`.
pub fn keyed(mut die: Die, key: &str) -> Die {
    die.names_mut().key = Some(key.into());
    die
}

/// The die of the definition that has this number, for an engine that numbers them itself.
pub fn defined(function: u32, yields: Yields) -> Die {
    Die::of(Kind::Defined { function, yields })
}
