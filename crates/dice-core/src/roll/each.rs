//! `each`, and the ranges that it may run through.

use super::Randomness;
use super::machine::{Machine, Next};
use super::record::{Marks, Record};
use super::scratch::Task;
use crate::program::{Each, ValueId};
use crate::rules::{self, cost};
use crate::{Result, Value};

impl<S: Randomness, R: Record> Machine<'_, S, R> {
    /// The results gather above the members that they are of, which are then taken out. How many of those there are waits
    /// on the stack of values. The task's `place` is twice that of the member, and one more once it has passed the `where`.
    pub(super) fn each(&mut self, each: &Each, task: &mut Task) -> Result<Option<Next>> {
        match task.done {
            0 => return Ok(Some(Next::members(each.pool))),
            1 => self.scratch.values.push((self.scratch.members_of(task).len() as i64).into()),
            _ if task.place % 2 == 1 => {
                let result = self.scratch.pop();
                self.push_total(result)?;
                task.place += 1;
            }
            _ if self.scratch.pop() != 0 => {
                task.place += 1;
                return Ok(Some(Next::weighed(each.body)));
            }
            _ => {
                self.record.mark(
                    self.scratch.members[task.mark.members + task.place / 2].entry,
                    Marks::DROPPED,
                );
                task.place += 2;
            }
        }
        let size = self.scratch.values[task.mark.values].as_i64().unwrap_or_default() as usize;
        if task.place / 2 == size {
            self.scratch.pop();
            self.scratch.members.drain(task.mark.members..task.mark.members + size);
            return Ok(None);
        }
        let member = self.scratch.members[task.mark.members + task.place / 2].value.clone();
        self.budget.steps(each.slots.iter().len() as u64)?;
        for (slot, part) in each.slots.iter().zip(each.parts(&member)?) {
            let at = self.held(slot);
            self.scratch.totals[at] = part.clone();
        }
        task.place += usize::from(each.filter.is_none());
        Ok(Some(each.filter.map_or(Next::weighed(each.body), Next::number)))
    }

    pub(super) fn range(&mut self, ends: [ValueId; 2], task: &Task) -> Result<Option<Next>> {
        if let Some(&end) = ends.get(task.done) {
            return Ok(Some(Next::number(end)));
        }
        let (high, low) = (self.scratch.pop_number()?, self.scratch.pop_number()?);
        let (mut numbers, count) = rules::range(low, high)?;
        self.budget.afford_steps(count.saturating_mul(cost::MEMBER))?;
        numbers.try_for_each(|number| self.push_constant(Value::from(number))).map(|()| None)
    }
}
