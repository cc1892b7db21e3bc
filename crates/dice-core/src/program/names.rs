//! The names in a program: what each is bound to, and who uses it.

use std::sync::Arc;

use super::{About, Id, Op, PoolId, PoolOp, Program, ValueId, ValueOp};
use crate::Text;
use crate::rules::Modifier;
use crate::yields::Yields;

/// One `let` name. Of two that a node uses, the inner has the higher slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot(u32);

/// A set of slots, ascending. Most nodes share theirs with an operand.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Slots(Option<Arc<[Slot]>>);

#[derive(Clone, Debug)]
pub struct Name {
    pub text: Text,
    pub bound: Bound,
    pub uses: Uses,
}

/// What a name stands for. It is a pool only if some use needs the dice.
#[derive(Clone, Copy, Debug)]
pub enum Bound {
    Total(ValueId),
    Pool(PoolId),
}

/// What is done with a name.
#[derive(Clone, Debug, Default)]
pub struct Uses {
    /// The nodes that each read one value off it, through any labels and modifiers, ascending. In
    /// `let p = 5d6; max(p) + p.keep_lowest(2)` they are the two terms.
    pub readers: Vec<ValueId>,
    /// Whether its members are also mixed with others, as in `(p+q)kh2` or `wins(p, q)`.
    pub is_mixed: bool,
    /// Whether its dice are rolled again, so that it matters which die each member came from.
    pub draws: bool,
    /// Whether the order in which its members were rolled may matter to a modifier.
    pub needs_order: bool,
}

impl Slot {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Slots {
    #[inline]
    pub fn as_slice(&self) -> &[Slot] {
        self.0.as_deref().unwrap_or_default()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn contains(&self, slot: Slot) -> bool {
        self.as_slice().binary_search(&slot).is_ok()
    }

    /// The slot of the innermost name.
    pub fn innermost(&self) -> Option<Slot> {
        self.as_slice().last().copied()
    }

    fn union<'a>(sets: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let mut sets = sets.filter(|set| !set.is_empty());
        let Some(first) = sets.next() else { return Self::default() };
        if sets.clone().all(|set| set == first) {
            return first.clone();
        }
        sets.chain([first]).flat_map(Self::as_slice).copied().collect()
    }
}

impl FromIterator<Slot> for Slots {
    fn from_iter<I: IntoIterator<Item = Slot>>(slots: I) -> Self {
        let mut slots = Vec::from_iter(slots);
        slots.sort_unstable();
        slots.dedup();
        Self((!slots.is_empty()).then(|| slots.into()))
    }
}

impl From<Bound> for Id {
    #[inline]
    fn from(bound: Bound) -> Self {
        match bound {
            Bound::Total(value) => value.into(),
            Bound::Pool(pool) => pool.into(),
        }
    }
}

impl Program {
    /// Adds a name for a node that is there already.
    pub(crate) fn declare(&mut self, text: Text, value: Id, draws: bool) -> Slot {
        let bound = match self[value] {
            Op::Value(_) => Bound::Total(ValueId(value)),
            Op::Pool(_) => Bound::Pool(PoolId(value)),
        };
        self.names.push(Name { text, bound, uses: Uses { draws, ..Uses::default() } });
        Slot(self.names.len() as u32 - 1)
    }

    /// Puts each name's readers in order, once every node is there.
    pub(crate) fn finish(&mut self) {
        for Name { uses, .. } in &mut self.names {
            uses.readers.sort_unstable();
            uses.readers.dedup();
        }
    }

    /// Works out which names the next node depends on, and notes those that it uses.
    pub(super) fn find_names(&mut self, op: &Op, about: &mut About, operands: &[Id]) {
        about.free = Slots::union(operands.iter().map(|&operand| &self.about(operand).free));
        let first = operands.first().map(|&first| self.about(first));
        let mut operands = operands.iter();
        match *op {
            Op::Value(ValueOp::Local(slot)) | Op::Pool(PoolOp::Local(slot)) => {
                (about.free, about.name) = (Slots::from_iter([slot]), Some(slot));
            }
            Op::Value(ValueOp::Let { slot, .. }) => {
                let others = about.free.as_slice().iter().filter(|&&other| other != slot);
                about.free = others.copied().collect();
            }
            // `p.keep_highest(2)[best]` is not yet a use of `p`: that is the node around it.
            Op::Value(ValueOp::Total(_) | ValueOp::Label(..))
            | Op::Pool(PoolOp::Label(..) | PoolOp::Modified { .. }) => {
                about.name = first.and_then(|first| first.name);
                operands.next();
            }
            Op::Value(ValueOp::Ask { .. } | ValueOp::Symbols { .. }) => {
                if let Some(slot) = first.and_then(|first| first.name) {
                    let reader = ValueId(Id(self.nodes.len() as u32));
                    self.names[slot.index()].uses.readers.push(reader);
                }
                operands.next();
            }
            // These take the whole of each operand, which is what the loop below notes.
            Op::Value(
                ValueOp::Constant(_)
                | ValueOp::Variable(_)
                | ValueOp::Wins(..)
                | ValueOp::Sum(_)
                | ValueOp::Product(_)
                | ValueOp::Unary(..)
                | ValueOp::Power(..)
                | ValueOp::Round { .. }
                | ValueOp::Extreme(..)
                | ValueOp::Compare(..)
                | ValueOp::Logic(..)
                | ValueOp::If { .. }
                | ValueOp::Case { .. }
                | ValueOp::Tuple(_),
            )
            | Op::Pool(
                PoolOp::Dice { .. } | PoolOp::Members(_) | PoolOp::Repeat { .. } | PoolOp::Join(_),
            ) => {}
        }
        for &operand in operands {
            let Some(slot) = self.about(operand).name else { continue };
            match self.as_value(operand) {
                Some(reader) => self.names[slot.index()].uses.readers.push(reader),
                None => self.names[slot.index()].uses.is_mixed = true,
            }
        }
        let ordered = match op {
            Op::Pool(PoolOp::Modified { pool, modifiers }) => {
                modifiers.iter().any(Modifier::needs_order).then_some(Id::from(*pool))
            }
            &Op::Value(ValueOp::Let { slot, .. }) => {
                self[slot].uses.needs_order.then_some(self[slot].bound.into())
            }
            Op::Value(_) | Op::Pool(_) => None,
        };
        for slot in ordered.map(|pool| self.about(pool).free.clone()).unwrap_or_default().as_slice()
        {
            self.names[slot.index()].uses.needs_order = true;
        }
        // An expression cannot know what a name holds, but its program can.
        if let (Op::Pool(_), Some(slot)) = (op, about.name)
            && self.about(self[slot].bound).yields == Yields::NUMBER
        {
            about.yields = Yields::NUMBER;
        }
    }
}
