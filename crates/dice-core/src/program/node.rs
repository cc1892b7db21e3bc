//! The nodes of a program. Each either gives a value or is a pool, and its id says which.

use super::{PoolId, Slot, ValueId};
use crate::rules::{Arg, Comparison, End, Factor, Logic, Modifier, Question, Sign, Test, Unary};
use crate::{Die, Number, Rounding, Text, Value};

#[derive(Clone, Debug)]
pub enum Op {
    Value(ValueOp),
    Pool(PoolOp),
}

/// A node that gives one value.
#[derive(Clone, Debug)]
pub enum ValueOp {
    Constant(Value),
    /// A number that the caller supplies. No program that is rolled has one without a value.
    Variable(Option<Number>),
    /// The total that a name stands for.
    Local(Slot),
    /// A pool where a value is wanted, as in `2d6+1`.
    Total(PoolId),
    Ask {
        pool: PoolId,
        question: Question<ValueId>,
    },
    Wins(PoolId, PoolId),
    /// The first sign is always `Plus`.
    Sum(Vec<(Sign, ValueId)>),
    /// The first operator is always `Times`.
    Product(Vec<(Factor, ValueId)>),
    Unary(Unary, ValueId),
    Power(ValueId, ValueId),
    Round {
        mode: Rounding,
        value: ValueId,
        places: Arg<ValueId>,
    },
    Extreme(End, Vec<ValueId>),
    Compare(Comparison, ValueId, ValueId),
    Logic(Logic, Vec<ValueId>),
    /// Rolls what the name is [bound](super::Name::bound) to, and then the body.
    Let {
        slot: Slot,
        body: ValueId,
    },
    If {
        condition: ValueId,
        then: ValueId,
        otherwise: ValueId,
    },
    Case {
        subject: ValueId,
        arms: Vec<(Test<ValueId>, ValueId)>,
        otherwise: ValueId,
    },
    Tuple(Vec<ValueId>),
    Symbols {
        of: ValueId,
        names: Vec<Text>,
    },
    Label(ValueId, Text),
}

/// A node that gives members, which can be modified and asked about.
#[derive(Clone, Debug)]
pub enum PoolOp {
    Dice {
        count: Arg<ValueId>,
        faces: Faces<ValueId>,
    },
    /// One member for each total.
    Members(Vec<ValueId>),
    Repeat {
        times: Arg<ValueId>,
        body: ValueId,
    },
    Modified {
        pool: PoolId,
        modifiers: Vec<Modifier<ValueId>>,
    },
    /// A sum where a pool is wanted, as in `(2d6+d8+3)kh2`.
    Join(Vec<Term>),
    /// A copy of the pool that a name stands for.
    Local(Slot),
    Label(PoolId, Text),
}

/// One term of a [`PoolOp::Join`].
#[derive(Clone, Copy, Debug)]
pub enum Term {
    Pool(PoolId),
    /// A constant, which is one member.
    Member(Sign, ValueId),
}

/// What the dice of a term are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Faces<E> {
    Of(Die),
    /// Standard dice whose sides are computed.
    Sides(E),
}

impl ValueOp {
    /// Its value, if that is written or supplied.
    pub fn constant(&self) -> Option<Value> {
        match self {
            Self::Constant(value) => Some(value.clone()),
            Self::Variable(number) => number.map(Value::from),
            _ => None,
        }
    }
}

impl<E> Faces<E> {
    #[inline]
    pub fn map<'a, T>(&'a self, f: &mut impl FnMut(&'a E) -> T) -> Faces<T> {
        match self {
            Self::Of(die) => Faces::Of(die.clone()),
            Self::Sides(sides) => Faces::Sides(f(sides)),
        }
    }
}
