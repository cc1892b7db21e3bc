//! The choices in a program.

use super::{Control, Id, Op, PoolId, PoolOp, Program, Slot, ValueId, ValueOp};
use crate::Shown;
use crate::rules::{Aim, Menu};

/// A [`Control::Choose`], whether it comes to a value or to a pool.
#[derive(Clone, Copy, Debug)]
pub struct Choice<'p> {
    pub aim: Aim,
    pub menu: &'p Menu<ValueId, PoolId, Slot>,
    pub branches: &'p [Id],
}

impl Program {
    /// The node as a choice, if it is one.
    pub fn choice(&self, id: Id) -> Option<Choice<'_>> {
        let (aim, menu, branches) = match &self[id] {
            Op::Value(ValueOp::Control(Control::Choose { aim, menu, branches })) => {
                (*aim, menu, branches.len())
            }
            Op::Pool(PoolOp::Control(Control::Choose { aim, menu, branches })) => {
                (*aim, menu, branches.len())
            }
            Op::Value(_) | Op::Pool(_) => return None,
        };
        let operands = self.operands(id);
        Some(Choice { aim, menu, branches: &operands[operands.len() - branches..] })
    }

    /// Every choice, ascending.
    #[inline]
    pub fn choices(&self) -> &[Id] {
        &self.choices
    }

    /// Notes the last node, if it is a choice.
    #[inline]
    pub(super) fn note_choice(&mut self, id: Id) {
        let (Op::Value(ValueOp::Control(Control::Choose { menu, .. }))
        | Op::Pool(PoolOp::Control(Control::Choose { menu, .. }))) = &self.nodes[id.index()].op
        else {
            return;
        };
        if let Menu::Among { name, is_part: false, pool, .. } = **menu {
            self.names[name.index()].member_of = Some(pool);
        }
        for name in self.nodes[id.index()].about.effects.names() {
            let uses = &mut self.names[name.index()].uses;
            (uses.is_seen, uses.is_mixed) = (true, true);
        }
        self.choices.push(id);
    }
}

impl Choice<'_> {
    /// The `n` of `best n in`.
    pub fn name(&self) -> Option<Slot> {
        if let Menu::Among { name, .. } = *self.menu { Some(name) } else { None }
    }

    /// An option of a list: its name, or else its place from 1.
    pub fn listed(&self, place: usize) -> Shown {
        let name = match self.menu {
            Menu::Listed(options) => options[place].name.clone(),
            Menu::Among { .. } => None,
        };
        Shown::Value(name.map_or_else(|| (place as i64 + 1).into(), Into::into))
    }
}
