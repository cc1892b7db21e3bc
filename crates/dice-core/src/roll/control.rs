//! Choices and names, which come to a value or to a pool in the same way.

use super::Randomness;
use super::machine::{Machine, Next};
use super::record::Record;
use super::scratch::{Task, Want};
use crate::Result;
use crate::program::{Bound, Control, Id, SlotRange, ValueId};
use crate::rules::{self, Operand, Test};

impl<S: Randomness, R: Record> Machine<'_, S, R> {
    /// `None` once its last operand, of which `want` is wanted, has been rolled. The members of that
    /// then start at the task's `place`, above any that its names stand for.
    #[inline]
    pub(super) fn control<B: Copy + Into<Id>>(
        &mut self,
        control: &Control<B>,
        want: Want,
        task: &mut Task,
    ) -> Result<Option<Next>> {
        let last = match (control, task.done) {
            (&Control::Let { value, .. }, 0) => return Ok(Some(Next::bound(value))),
            (&Control::Let { slot, value, body }, 1) => {
                let at = self.held(slot);
                match value {
                    Bound::Total(_) => self.scratch.totals[at] = self.scratch.pop(),
                    Bound::Pool(_) => self.scratch.pools[at] = self.scratch.members_of(task),
                }
                body
            }
            (&Control::Unpack { value, .. }, 0) => return Ok(Some(Next::value(value))),
            (&Control::Unpack { slots, body, .. }, 1) => self.unpack(slots).map(|()| body)?,
            (&Control::If { condition, .. }, 0) => return Ok(Some(Next::number(condition))),
            (&Control::If { then, otherwise, .. }, 1) => {
                if self.scratch.pop() == 0 {
                    otherwise
                } else {
                    then
                }
            }
            (&Control::Inlined { body, .. } | &Control::Run { body }, 0) => body,
            (&Control::Given { condition, .. }, 0) => return Ok(Some(Next::number(condition))),
            (&Control::Given { body, .. }, 1) => match self.scratch.pop() == 0 {
                true => return Ok(Some(Next::Again)),
                false => body,
            },
            (
                Control::Let { .. }
                | Control::Unpack { .. }
                | Control::If { .. }
                | Control::Run { .. }
                | Control::Given { .. }
                | Control::Inlined { .. },
                _,
            ) => return Ok(None),
            (&Control::Case { subject, .. }, 0) => return Ok(Some(Next::value(subject))),
            (Control::Case { arms, otherwise, .. }, _) => {
                return self.case(arms, *otherwise, want, task);
            }
            (Control::Choose { .. }, _) => return self.choose(want, task),
            (Control::Call { function, arguments }, _) => {
                return self.call(*function, arguments, want, task);
            }
        };
        task.place = self.scratch.members.len();
        Ok(Some(Next::Pass(last.into(), want, task.is_last)))
    }

    fn unpack(&mut self, slots: SlotRange) -> Result<()> {
        let tuple = self.scratch.pop();
        self.budget.steps(slots.iter().len() as u64)?;
        for (slot, part) in slots.iter().zip(rules::unpack(&tuple, slots.iter().len())?) {
            let at = self.held(slot);
            self.scratch.totals[at] = part.clone();
        }
        Ok(())
    }

    fn case<B: Copy + Into<Id>>(
        &mut self,
        arms: &[(Test<ValueId>, B)],
        otherwise: B,
        want: Want,
        task: &mut Task,
    ) -> Result<Option<Next>> {
        const CHOSEN: usize = usize::MAX;
        if task.place == CHOSEN {
            task.place = task.mark.members;
            return Ok(None);
        }
        // The subject stays on the stack, under the targets of each test in turn.
        let mut targets = *task;
        targets.mark.values += 1;
        let mut chosen = otherwise;
        while let Some((test, then)) = arms.get(task.place) {
            if let Some(next) = self.missing(&targets, [Operand::Test(test)].into_iter()) {
                return Ok(Some(next));
            }
            self.budget.steps(1)?;
            let test = test.settle(&mut self.scratch.rolled(&targets))?;
            if test.matches(&self.scratch.values[task.mark.values])? {
                chosen = *then;
                break;
            }
            task.place += 1;
        }
        self.scratch.pop();
        task.place = CHOSEN;
        Ok(Some(Next::Pass(chosen.into(), want, task.is_last)))
    }
}

impl Next {
    #[inline]
    pub(super) fn bound(bound: Bound) -> Self {
        match bound {
            Bound::Total(value) => Self::value(value),
            Bound::Pool(pool) => Self::members(pool),
        }
    }
}
