//! Resolving decks, bags, and dice that are definitions.

use super::operands::Operands;
use super::{Job, Resolver};
use crate::die::kind::Kind;
use crate::expr::definition::Callee;
use crate::expr::need::Need;
use crate::expr::node::{Faces, Node};
use crate::program::{FunctionId, Op, PoolOp};
use crate::yields::Yields;
use crate::{Die, Expr};

impl<'e> Resolver<'e> {
    /// The faces of a deck, unless it is a pool or they lie in a definition that computes them.
    #[inline(never)]
    pub(super) fn faces_of(&self, deck: &'e Expr) -> Option<Faces<&'e Expr>> {
        if let Some(die) = deck.deck() {
            return Some(Faces::Of(die.clone()));
        }
        match deck.unlabelled().node() {
            Node::Dice { faces, .. } if deck.facts().is_deck => {
                Some(faces.map(&mut |operand| operand))
            }
            Node::Call { callee, .. } | Node::DefinedDice { callee, .. }
                if self.calls.table_of(callee).is_none() =>
            {
                Some(Faces::Of(unknown()))
            }
            _ => None,
        }
    }

    /// Adds the jobs for what a `draw` draws from.
    #[inline(never)]
    pub(super) fn plan_deck(&mut self, deck: &'e Expr) {
        match self.faces_of(deck) {
            Some(faces) => {
                self.jobs.extend(faces.operands().map(|&it| Job::Enter(it, Need::Total)))
            }
            None if deck.facts().is_deck => self.jobs.push(Job::Enter(deck, Need::Faces)),
            None => self.jobs.push(Job::Enter(deck, Need::Members)),
        }
    }

    /// The node of a bag, a `draw` or a term such as `3d:red`, whose operands are finished from `first` on.
    pub(super) fn dice_op(&mut self, expr: &'e Expr, wanted: Need, first: usize) -> Option<Op> {
        let (count, faces) = match expr.node() {
            _ if wanted == Need::Faces => (None, Some(self.faces_of(expr)?)),
            Node::Draw { count, deck } => (Some(count), self.faces_of(deck)),
            Node::DefinedDice { count, callee } => {
                (Some(count), Some(Faces::Of(self.defined_die(callee))))
            }
            _ => return None,
        };
        let mut operands = Operands { program: &self.program, ids: self.finished[first..].iter() };
        let count = count.map(|count| operands.arg(count));
        Some(Op::Pool(match (count, faces.map(|faces| faces.map(&mut |_| operands.value()))) {
            (None, faces) => PoolOp::Bag(faces?),
            (Some(count), None) => PoolOp::Take { count, pool: operands.pool() },
            (Some(count), Some(faces)) if matches!(expr.node(), Node::Draw { .. }) => {
                PoolOp::Draw { count, faces }
            }
            (Some(count), Some(faces)) => PoolOp::Dice { count, faces },
        }))
    }

    /// A definition that is only a die is that die, with its top and its bottom.
    #[inline(never)]
    fn defined_die(&mut self, callee: &'e Callee) -> Die {
        let Some(table) = self.calls.table_of(callee) else { return unknown() };
        let definition = table.definition(callee.name());
        definition.body.deck().cloned().unwrap_or_else(|| {
            let function = self.calls.of_values(table, definition).index() as u32;
            Die::of(Kind::Defined { function, yields: definition.body.facts().yields })
        })
    }
}

/// Stands for a definition that is not looked into. No program that is rolled has one.
fn unknown() -> Die {
    Die::of(Kind::Defined { function: FunctionId::NONE, yields: Yields::ANYTHING })
}
