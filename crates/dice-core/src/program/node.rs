//! The nodes of a program. Each either gives a value or is a pool, and its id says which.

use super::{Bound, Faces, FunctionId, PoolId, Slot, SlotRange, ValueId};
use crate::rules::{
    Aim, Arg, Comparison, End, Factor, Logic, Menu, Modifier, Question, Sign, Test, Unary, unpack,
};
use crate::{Number, Result, Rounding, Text, Value};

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
    Fold {
        pool: PoolId,
        start: ValueId,
        function: FunctionId,
    },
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
    Control(Control<ValueId>),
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
    /// So many of a die's faces, none twice.
    Draw {
        count: Arg<ValueId>,
        faces: Faces<ValueId>,
    },
    /// So many of a pool's members, none twice.
    Take {
        count: Arg<ValueId>,
        pool: PoolId,
    },
    /// Every face of a die.
    Bag(Faces<ValueId>),
    /// The whole numbers from one to the other.
    Range(ValueId, ValueId),
    Each(Each),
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
    Control(Control<PoolId>),
}

/// A node that gives names or makes a choice, and then is whatever its last operand is. That
/// operand, a `B`, is a value or a pool as the node is.
#[derive(Clone, Debug)]
pub enum Control<B> {
    Let {
        slot: Slot,
        value: Bound,
        body: B,
    },
    Unpack {
        slots: SlotRange,
        value: ValueId,
        body: B,
    },
    If {
        condition: ValueId,
        then: B,
        otherwise: B,
    },
    Case {
        subject: ValueId,
        arms: Vec<(Test<ValueId>, B)>,
        otherwise: B,
    },
    /// `best` or `worst`. Its pool, if it has one, draws nothing.
    Choose {
        aim: Aim,
        menu: Box<Menu<ValueId, PoolId, Slot>>,
        branches: Vec<B>,
    },
    /// Stands around a run of `let`s that has a `given`. Only `let`s and other `Given`s lie between it and those.
    Run {
        body: B,
    },
    /// Starts its run again, unless the condition holds. The run is over once its last has held.
    Given {
        condition: ValueId,
        body: B,
        is_last: bool,
    },
    /// The call of a small definition, whose body is written out in its place. Each argument is a
    /// `let` around that. So all that engines can do for a `let` they do for `hits(p) + glitch(p)`.
    Inlined {
        name: Text,
        arguments: usize,
        body: B,
    },
    /// Any other call. It has no last operand, since the function's body stands for that.
    Call {
        function: FunctionId,
        arguments: Vec<Bound>,
    },
}

/// One term of a [`PoolOp::Join`].
#[derive(Clone, Copy, Debug)]
pub enum Term {
    Pool(PoolId),
    /// A constant, which is one member.
    Member(Sign, ValueId),
}

/// `each (a, b) in pool where filter; body`.
#[derive(Clone, Debug)]
pub struct Each {
    pub slots: SlotRange,
    pub is_tuple: bool,
    pub pool: PoolId,
    pub filter: Option<ValueId>,
    pub body: ValueId,
}

impl Each {
    /// What each of its names stands for, at one member.
    pub fn parts<'v>(&self, member: &'v Value) -> Result<&'v [Value]> {
        if self.is_tuple {
            unpack(member, self.slots.iter().len())
        } else {
            Ok(std::slice::from_ref(member))
        }
    }
}

impl Op {
    /// The name that it is, if it is nothing more.
    pub fn local(&self) -> Option<Slot> {
        match self {
            Self::Value(ValueOp::Local(slot)) | Self::Pool(PoolOp::Local(slot)) => Some(*slot),
            Self::Value(_) | Self::Pool(_) => None,
        }
    }

    /// The names that it gives.
    pub fn slots(&self) -> SlotRange {
        match self {
            Self::Value(ValueOp::Control(control)) => control.slots(),
            Self::Pool(PoolOp::Control(control)) => control.slots(),
            Self::Pool(PoolOp::Each(each)) => each.slots,
            Self::Value(_) | Self::Pool(_) => SlotRange::default(),
        }
    }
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

impl<B: Copy> Control<B> {
    /// The operands that it may come to.
    pub fn branches(&self) -> impl Iterator<Item = B> {
        let (arms, last): (&[_], _) = match self {
            Self::Let { body, .. }
            | Self::Unpack { body, .. }
            | Self::Run { body }
            | Self::Given { body, .. }
            | Self::Inlined { body, .. } => (&[], [Some(*body), None]),
            Self::If { then, otherwise, .. } => (&[], [Some(*then), Some(*otherwise)]),
            Self::Case { arms, otherwise, .. } => (arms, [Some(*otherwise), None]),
            Self::Choose { .. } | Self::Call { .. } => (&[], [None, None]),
        };
        let options = if let Self::Choose { branches, .. } = self { &branches[..] } else { &[] };
        arms.iter()
            .map(|(_, then)| *then)
            .chain(options.iter().copied())
            .chain(last.into_iter().flatten())
    }

    /// The names that it gives.
    pub fn slots(&self) -> SlotRange {
        match self {
            Self::Let { slot, .. } => SlotRange::only(*slot),
            Self::Unpack { slots, .. } => *slots,
            Self::Choose { menu, .. } => match **menu {
                Menu::Among { name, .. } => SlotRange::only(name),
                Menu::Listed(_) => SlotRange::default(),
            },
            Self::If { .. }
            | Self::Case { .. }
            | Self::Run { .. }
            | Self::Given { .. }
            | Self::Inlined { .. }
            | Self::Call { .. } => SlotRange::default(),
        }
    }
}
