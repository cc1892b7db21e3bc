//! Rolling one node of a program, for a simulation that runs the rest itself.

use std::borrow::Cow;
use std::ops::Range;

use super::Randomness;
use super::machine::Machine;
use super::record::{NONE, Unrecorded};
use super::scratch::{Member, Scratch, Want};
use crate::program::{Id, Program, Slot};
use crate::{Die, Limits, Result, Value};

/// What a node comes to, and so what a name can stand for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Rolled {
    /// One value.
    Total(Value),
    /// Each member, with its die if it has one.
    Pool(Vec<(Value, Option<Die>)>),
}

/// The stacks of a roller.
#[derive(Debug, Default)]
pub struct PartRoller(Scratch);

impl PartRoller {
    /// Rolls a node whose names stand for these, and takes its draws and steps out of what is `left`.
    pub fn roll<'n>(
        &mut self,
        (program, node): (&Program, Id),
        names: impl Iterator<Item = (Slot, Cow<'n, Rolled>)>,
        mut source: &mut dyn Randomness,
        left: &mut Limits,
    ) -> Result<Rolled> {
        let limits = *left;
        let mut machine = Machine::new(program, &mut source, &mut self.0, &limits, Unrecorded);
        names.for_each(|(slot, rolled)| machine.scratch.give(slot, &rolled));
        let (first, is_pool) = (machine.scratch.members.len(), program.as_pool(node).is_some());
        machine.run_node(node, if is_pool { Want::Members } else { Want::Value })?;
        *left = machine.budget.left();
        let scratch = &mut self.0;
        if !is_pool {
            return Ok(Rolled::Total(scratch.pop()));
        }
        Ok(scratch.pool(first..scratch.members.len()))
    }
}

impl Scratch {
    pub(super) fn pool(&self, members: Range<usize>) -> Rolled {
        let member = |member: &Member| (member.value.clone(), self.die_of(member).cloned());
        Rolled::Pool(self.members[members].iter().map(member).collect())
    }

    fn give(&mut self, slot: Slot, rolled: &Rolled) {
        let members = match rolled {
            Rolled::Total(value) => return self.totals[slot.index()].clone_from(value),
            Rolled::Pool(members) => members,
        };
        self.pools[slot.index()] = self.members.len()..self.members.len() + members.len();
        for (value, die) in members {
            let new = die.as_ref().filter(|die| self.dice.last().is_none_or(|last| !last.is(die)));
            self.dice.extend(new.cloned());
            let die = if die.is_some() { self.dice.len() as u32 - 1 } else { NONE };
            self.members.push(Member { value: value.clone(), die, entry: NONE });
        }
    }
}
