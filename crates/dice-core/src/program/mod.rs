//! A roll in the form that engines read.
//!
//! An `Expr` is what was written. Its program has settled what the writing leaves to the context:
//! which `let` each name means, whether `2d6+d8` is a number or three dice, and where each name is
//! used. Nodes are numbered, so what an engine knows of them is a plain table.

mod choice;
mod effects;
mod faces;
mod function;
mod names;
mod narrow;
mod node;
mod order;
mod relink;
mod run;

use std::ops::{Index, Range};

pub use choice::Choice;
pub use effects::Effects;
pub use faces::Faces;
pub(crate) use faces::ways_of_chance;
pub use function::{Function, FunctionId};
pub use names::{Bound, Name, Slot, SlotRange, Slots, Uses};
pub use node::{Control, Each, Op, PoolOp, Term, ValueOp};
pub use order::Ordered;
pub use run::Link;

use crate::yields::Yields;
use crate::{Origin, Span};

/// The nodes of one roll. A node comes after its operands, and a use of a name after what the name
/// is bound to, so one pass forward or backward meets them in a useful order. The nodes of the
/// functions come after those of the roll.
#[derive(Clone, Debug, Default)]
pub struct Program {
    nodes: Vec<Node>,
    operands: Vec<Id>,
    names: Vec<Name>,
    /// By node, if there are any names.
    orders: Vec<Ordered>,
    root: Id,
    functions: Vec<Function>,
    choices: Vec<Id>,
    /// The other texts that definitions come from, each with the number of its first place.
    origins: Vec<(usize, Origin)>,
}

/// A node of either kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u32);

/// A node that is a [`ValueOp`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ValueId(Id);

/// A node that is a [`PoolOp`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PoolId(Id);

/// What is known of a node without rolling it.
#[derive(Clone, Debug)]
pub struct About {
    pub span: Option<Span>,
    /// For a pool, what its total may be.
    pub yields: Yields,
    /// Whether any dice are in it. The dice behind a name are not.
    pub has_dice: bool,
    pub effects: Effects,
    /// Whether it only adds up pools, as `2d6+d8[fire]` does and `2d6+1` does not.
    pub is_sum_of_pools: bool,
    /// The name that it is, under any labels and modifiers: `p` in `p.keep_highest(2)[best]`.
    pub name: Option<Slot>,
}

#[derive(Clone, Debug)]
struct Node {
    op: Op,
    about: About,
    operands: Range<u32>,
}

impl Program {
    /// The node that gives the result.
    #[inline]
    pub fn root(&self) -> ValueId {
        ValueId(self.root)
    }

    /// Every node, operands first.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Id> + ExactSizeIterator + use<> {
        (0..self.nodes.len() as u32).map(Id)
    }

    #[inline]
    pub fn about(&self, id: impl Into<Id>) -> &About {
        &self.nodes[id.into().index()].about
    }

    /// The operands of a node, in the order of their draws.
    #[inline]
    pub fn operands(&self, id: impl Into<Id>) -> &[Id] {
        let Range { start, end } = self.nodes[id.into().index()].operands;
        &self.operands[start as usize..end as usize]
    }

    /// The node as one that gives a value, if it is.
    pub fn as_value(&self, id: Id) -> Option<ValueId> {
        matches!(self[id], Op::Value(_)).then_some(ValueId(id))
    }

    /// The node as a pool, if it is one.
    pub fn as_pool(&self, id: Id) -> Option<PoolId> {
        matches!(self[id], Op::Pool(_)).then_some(PoolId(id))
    }

    /// How many names there are. Their slots are numbered from 0.
    #[inline]
    pub fn slots(&self) -> usize {
        self.names.len()
    }

    /// Every name, by slot.
    pub fn names(&self) -> impl Iterator<Item = Slot> + use<> {
        SlotRange::new(0, self.slots()).iter()
    }

    pub(crate) fn with_capacity(nodes: usize) -> Self {
        let (nodes, operands) = (Vec::with_capacity(nodes), Vec::with_capacity(nodes));
        Self { nodes, operands, ..Self::default() }
    }

    /// Completes it, once every node is there.
    pub(crate) fn finish(&mut self, root: Id, functions: Vec<Function>) {
        (self.root, self.functions) = (root, functions);
        if !self.names.is_empty() {
            self.finish_names();
            self.find_orders();
        }
        if !self.functions.is_empty() {
            self.find_calls();
        }
    }

    /// Adds a node whose operands are there already. The names that it reads, and the name that it is, are
    /// worked out here.
    pub(crate) fn push(&mut self, op: Op, mut about: About, operands: &[Id]) -> Id {
        if !self.names.is_empty() {
            self.find_names(&op, &mut about, operands);
        }
        let start = self.operands.len() as u32;
        self.operands.extend_from_slice(operands);
        self.nodes.push(Node { op, about, operands: start..self.operands.len() as u32 });
        let id = Id(self.nodes.len() as u32 - 1);
        self.note_choice(id);
        id
    }
}

impl Id {
    /// Its place in a table that has an entry for each node.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl ValueId {
    #[inline]
    pub fn index(self) -> usize {
        self.0.index()
    }
}

impl PoolId {
    #[inline]
    pub fn index(self) -> usize {
        self.0.index()
    }
}

impl From<ValueId> for Id {
    #[inline]
    fn from(id: ValueId) -> Self {
        id.0
    }
}

impl From<PoolId> for Id {
    #[inline]
    fn from(id: PoolId) -> Self {
        id.0
    }
}

impl Index<Id> for Program {
    type Output = Op;

    #[inline]
    fn index(&self, id: Id) -> &Op {
        &self.nodes[id.index()].op
    }
}

impl Index<ValueId> for Program {
    type Output = ValueOp;

    #[inline]
    fn index(&self, id: ValueId) -> &ValueOp {
        match &self[id.0] {
            Op::Value(op) => op,
            Op::Pool(_) => unreachable!("a `ValueId` is made only for a value"),
        }
    }
}

impl Index<PoolId> for Program {
    type Output = PoolOp;

    #[inline]
    fn index(&self, id: PoolId) -> &PoolOp {
        match &self[id.0] {
            Op::Pool(op) => op,
            Op::Value(_) => unreachable!("a `PoolId` is made only for a pool"),
        }
    }
}

impl Index<Slot> for Program {
    type Output = Name;

    #[inline]
    fn index(&self, slot: Slot) -> &Name {
        &self.names[slot.index()]
    }
}
