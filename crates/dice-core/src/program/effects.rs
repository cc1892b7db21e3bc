//! What a node does, besides giving its value.
//!
//! Whatever moves, merges or remembers a part of a roll asks here whether it may. The fields are private, so
//! a new effect is taught to the few questions below, and not to each of their callers.

use super::{Control, Faces, Id, Op, PoolOp, Program, Slot, Slots, ValueId, ValueOp};
use crate::Die;
use crate::die::kind::Kind;
use crate::rules::Sign;

/// What a node does, with all its operands. What is behind a name is left out: in `let r = d6; r+r` the
/// sum reads `r`, and draws nothing.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    draws: bool,
    explodes: bool,
    /// Whether it has a call or a fold.
    calls: bool,
    /// Whether one of those may come to a definition that calls itself.
    loops: bool,
    pub(super) names: Slots,
}

impl Effects {
    /// The names that it reads and does not give itself, outermost first. Its odds depend on nothing else,
    /// and so can be remembered by what these stand for.
    #[inline]
    pub fn names(&self) -> &[Slot] {
        self.names.as_slice()
    }

    /// Whether this is one of its [names](Self::names).
    #[inline]
    pub fn reads(&self, name: Slot) -> bool {
        self.names().binary_search(&name).is_ok()
    }

    /// Whether it has one value once its names have theirs, as `hp<=0` has. That value can then stand for
    /// it wherever it is met, even within a `repeat`.
    #[inline]
    pub fn is_certain(&self) -> bool {
        !self.draws
    }

    /// Whether it may be solved by itself, away from where it is written. A call may not: it could lead
    /// back to one that is still being solved, and so have only some of its odds as yet.
    #[inline]
    pub fn is_movable(&self) -> bool {
        !self.calls
    }

    /// Whether it may be solved before it is known to be reached. In `if d20=1 then f(1000)` the process
    /// might never end, although the roll nearly always does.
    #[inline]
    pub fn may_be_tried_ahead(&self) -> bool {
        !self.loops
    }

    /// Whether it holds dice that explode without a limit, so that its odds leave some weight unresolved.
    #[inline]
    pub fn is_endless(&self) -> bool {
        self.explodes
    }

    /// Those of a node's dice. Its names and its calls are found by its program.
    pub(crate) fn of_dice(draws: bool, explodes: bool) -> Self {
        Self { draws, explodes, ..Self::default() }
    }

    /// Takes on the dice of an operand.
    pub(super) fn include(&mut self, operand: &Self) {
        self.draws |= operand.draws;
        self.explodes |= operand.explodes;
    }
}

impl Program {
    /// What a node does.
    #[inline]
    pub fn effects(&self, id: impl Into<Id>) -> &Effects {
        &self.about(id).effects
    }

    /// Whether a term of a sum comes to a process, and only written numbers follow it. In `1 + f(n)` and `f(n) + 1`, the
    /// call then need not nest, since no name is read after it.
    #[inline]
    pub fn ends_sum(&self, terms: &[(Sign, ValueId)], at: usize) -> bool {
        self.effects(terms[at].1).loops
            && terms[at + 1..].iter().all(|&(_, it)| self[it].constant().is_some())
    }

    /// Notes the nodes that have calls in them, once every function is known.
    pub(super) fn find_calls(&mut self) {
        for id in self.ids() {
            let function = match self[id] {
                Op::Value(ValueOp::Control(Control::Call { function, .. }))
                | Op::Pool(PoolOp::Control(Control::Call { function, .. }))
                | Op::Value(ValueOp::Fold { function, .. }) => Some(&self[function]),
                Op::Pool(PoolOp::Dice {
                    faces: Faces::Of(Die { kind: Kind::Defined { function, .. }, .. }),
                    ..
                }) => self.functions.get(function as usize),
                Op::Value(_) | Op::Pool(_) => None,
            };
            let operands = || self.operands(id).iter().map(|&operand| self.effects(operand));
            let calls = function.is_some() || operands().any(|operand| operand.calls);
            let loops = function.is_some_and(|function| function.is_process)
                || operands().any(|operand| operand.loops);
            let effects = &mut self.nodes[id.index()].about.effects;
            (effects.calls, effects.loops) = (calls, loops);
        }
    }
}
