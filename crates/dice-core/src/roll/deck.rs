//! Drawing cards from a deck or a bag, none twice.

use super::Randomness;
use super::draw::face;
use super::machine::{Machine, Next};
use super::record::{NONE, Record};
use super::scratch::{Member, Task, Want};
use crate::Result;
use crate::program::{Faces, PoolId, ValueId};
use crate::rules::{Amount, Arg, cost};

impl<S: Randomness, R: Record> Machine<'_, S, R> {
    pub(super) fn draw(
        &mut self,
        count: &Arg<ValueId>,
        faces: &Faces<ValueId>,
        task: &Task,
    ) -> Result<Option<Next>> {
        if let Some(&next) = self.program.operands(task.node).get(task.done) {
            return Ok(Some(Next::Roll(next, Want::Number)));
        }
        let deck = self.settle_faces(faces)?;
        let count = Amount::Cards.of(count.settle(&mut |_| Ok(self.scratch.pop()))?)?;
        let Some(deck) = deck else { return Ok(None) };
        let index = self.scratch.dice.len() as u32;
        self.deal(count, deck.sides(), |machine, position| {
            let value = deck.kind.value_at(position);
            let entry = machine.record.die(&deck, &value, NONE);
            machine.scratch.members.push(Member { value, die: index, entry });
        })?;
        self.scratch.dice.extend((count > 0).then_some(deck));
        Ok(None)
    }

    /// What is drawn from a pool is only its value, and no longer a die.
    pub(super) fn take(
        &mut self,
        count: &Arg<ValueId>,
        pool: PoolId,
        task: &Task,
    ) -> Result<Option<Next>> {
        match (count, self.program.operands(task.node).len() - task.done) {
            (&Arg::Computed(count), 2) => return Ok(Some(Next::number(count))),
            (_, 1) => return Ok(Some(Next::members(pool))),
            _ => {}
        }
        let count = Amount::Cards.of(count.settle(&mut |_| Ok(self.scratch.pop()))?)?;
        let members = self.scratch.members_of(task);
        self.deal(count, members.len() as u64, |machine, position| {
            let value =
                machine.scratch.members[members.start + position as usize - 1].value.clone();
            let entry = machine.record.taken(&value);
            machine.scratch.members.push(Member { value, die: NONE, entry });
        })?;
        self.scratch.members.drain(members);
        Ok(None)
    }

    pub(super) fn bag(&mut self, faces: &Faces<ValueId>, task: &Task) -> Result<Option<Next>> {
        if let Some(&next) = self.program.operands(task.node).get(task.done) {
            return Ok(Some(Next::Roll(next, Want::Number)));
        }
        let Some(die) = self.settle_faces(faces)? else { return Ok(None) };
        self.budget.afford_steps(die.sides().saturating_mul(cost::MEMBER))?;
        (1..=die.sides())
            .try_for_each(|at| self.push_constant(die.kind.value_at(at)))
            .map(|()| None)
    }

    /// Each draw is a position among the faces that are left, so 2, 2, 2 from `d[10,20,30,40]` are 20,
    /// 30 and 40.
    fn deal(
        &mut self,
        count: u64,
        sides: u64,
        mut dealt: impl FnMut(&mut Self, u64),
    ) -> Result<()> {
        let count = count.min(sides);
        self.budget.draws(count)?;
        // Each card is put in its place among those that are gone, which moves the rest.
        self.budget.steps(count.saturating_mul(count / 64 + 2))?;
        self.scratch.taken.clear();
        for gone in 0..count {
            let among_left = face(self.source, sides - gone)?;
            let before = gone_before(&self.scratch.taken, among_left);
            let position = among_left + before as u64;
            self.scratch.taken.insert(before, position);
            self.record.drew(sides, position);
            dealt(self, position);
        }
        Ok(())
    }
}

/// How many of the positions that are taken, which ascend, lie before one of those that are left.
fn gone_before(taken: &[u64], among_left: u64) -> usize {
    let (mut low, mut high) = (0, taken.len());
    while low < high {
        let middle = low.midpoint(high);
        let left_before = taken[middle] - 1 - middle as u64;
        if left_before < among_left { low = middle + 1 } else { high = middle }
    }
    low
}
