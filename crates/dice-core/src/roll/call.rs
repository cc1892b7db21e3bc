//! Calls of functions, and folds, which call one for each value of a pool.
//!
//! A call that is the last thing that its function does takes over that function's frame and task.
//! So `def down(n) = if n=0 then 7 else down(n-1)` is a loop, and needs no more room as it goes on.
//! In `1 + down(n-1)` only the 1 waits, and is added once the loop has ended.

use super::Randomness;
use super::machine::{Machine, Next};
use super::record::Record;
use super::scratch::{Frame, Task, Want};
use crate::program::{Bound, Function, FunctionId, Op, PoolId, ValueId, ValueOp};
use crate::rules::{self, cost};
use crate::{Error, ErrorKind, Result, Value};

/// Each takes some of the thread's own stack.
const MAX_DEFINED_DICE: u32 = 32;

impl<S: Randomness, R: Record> Machine<'_, S, R> {
    /// `None` once the function has given its result.
    pub(super) fn call(
        &mut self,
        id: FunctionId,
        arguments: &[Bound],
        want: Want,
        task: &mut Task,
    ) -> Result<Option<Next>> {
        if task.done > arguments.len() {
            return self.leave(want, !task.is_last).map(|()| None);
        }
        // A pool leaves the place where its members end, so that each argument has one value.
        if let Some(Bound::Pool(_)) = arguments[..task.done].last() {
            self.scratch.values.push((self.scratch.members.len() as i64).into());
        }
        if let Some(&argument) = arguments.get(task.done) {
            return Ok(Some(Next::bound(argument)));
        }
        let function = &self.program[id];
        self.enter(function, !task.is_last)?;
        let mut start = task.mark.members;
        for (at, (slot, argument)) in function.parameters.iter().zip(arguments).enumerate() {
            let value =
                std::mem::replace(&mut self.scratch.values[task.mark.values + at], 0.into());
            let held = self.held(slot);
            if let (Bound::Pool(_), Some(end)) = (argument, value.as_i64()) {
                self.scratch.pools[held] =
                    std::mem::replace(&mut start, end as usize)..end as usize;
            } else {
                self.charge_for_passing(&value)?;
                self.scratch.totals[held] = value;
            }
        }
        self.scratch.values.truncate(task.mark.values);
        task.place = self.scratch.members.len();
        // A trace shows the choices that led to each call, so those stay open while it has room.
        Ok(Some(if task.is_last && !self.record.takes_steps() {
            Next::Jump(id, want)
        } else {
            Next::Pass(function.body, want, true)
        }))
    }

    /// Drops the tasks that were waiting only to pass a call's result on, down to the one that
    /// wants it. Any pools among the arguments move down over the members that those tasks held.
    pub(super) fn unwind(&mut self, tasks: &mut Vec<Task>, function: FunctionId) -> Result<()> {
        let parameters = self.program[function].parameters.iter().len();
        let scratch = &mut *self.scratch;
        let arguments = tasks.last().expect("there is a call").mark.members;
        let waiting = scratch.waiting.len();
        while let Some(task) = tasks.pop_if(|task| task.is_last) {
            if let Op::Value(ValueOp::Sum(_)) = self.program[task.node] {
                self.budget.steps(cost::MEMBER)?;
                let total = scratch.pop();
                scratch.waiting.push((task.node, task.done as u32 - 1, total));
            }
        }
        scratch.waiting[waiting..].reverse();
        let caller = tasks.last_mut().expect("a function is running");
        let dropped = scratch.members.drain(caller.mark.members..arguments).len();
        if dropped > 0 {
            for members in &mut scratch.pools[self.frame.start..][..parameters] {
                *members =
                    members.start.saturating_sub(dropped)..members.end.saturating_sub(dropped);
            }
        }
        if scratch.members.len() == caller.mark.members {
            scratch.dice.truncate(caller.mark.dice);
        }
        caller.place = scratch.members.len();
        Ok(())
    }

    pub(super) fn fold(
        &mut self,
        pool: PoolId,
        start: ValueId,
        function: FunctionId,
        task: &mut Task,
    ) -> Result<Next> {
        let members = self.scratch.members_of(task);
        match task.done {
            0 => return Ok(Next::members(pool)),
            1 => return Ok(Next::value(start)),
            2 => {
                self.charge_for_sorting(members.clone())?;
                self.scratch.members[members.clone()]
                    .sort_unstable_by(|a, b| b.value.cmp(&a.value));
            }
            _ => self.leave(Want::Value, true)?,
        }
        let mut sets =
            self.scratch.members[members.start + task.place..].chunk_by(|a, b| a.value == b.value);
        let Some((value, count)) = sets.next().map(|set| (set[0].value.clone(), set.len())) else {
            return Ok(Next::Give);
        };
        task.place += count;
        let function = &self.program[function];
        self.enter(function, true)?;
        for (slot, argument) in
            function.parameters.iter().zip([self.scratch.pop(), value, (count as i64).into()])
        {
            self.charge_for_passing(&argument)?;
            let held = self.held(slot);
            self.scratch.totals[held] = argument;
        }
        Ok(Next::Roll(function.body, Want::Value))
    }

    /// One die of `3d:red`. A modifier may roll it again halfway through its work, so this has tasks of its own.
    #[inline(never)]
    pub(super) fn roll_definition(&mut self, function: FunctionId) -> Result<Value> {
        if self.defined_dice == MAX_DEFINED_DICE {
            let message =
                format!("dice that are definitions nest more than {MAX_DEFINED_DICE} deep");
            return Err(Error::new(ErrorKind::Limit, message)
                .with_hint("call the definition, as `red` and not as `d:red`"));
        }
        self.budget.steps(cost::MEMBER)?;
        self.defined_dice += 1;
        self.enter(&self.program[function], true)?;
        self.run_node(self.program[function].body, Want::Weighed)?;
        self.leave(Want::Value, true)?;
        self.defined_dice -= 1;
        Ok(self.scratch.pop())
    }

    /// Gives a function a frame: a new one if it `nests`, and otherwise its caller's.
    fn enter(&mut self, function: &Function, nests: bool) -> Result<()> {
        if nests {
            // A trace nests its sums, but its roll has been within the limits once.
            if self.scratch.frames.len() == rules::MAX_CALLS && !R::IS_ON {
                return Err(rules::too_many_calls());
            }
            self.scratch.frames.push(self.frame);
            (self.frame.start, self.frame.waiting) = (self.frame.end, self.scratch.waiting.len());
        }
        let (start, slots) = (self.frame.start, function.slots.indices());
        let end = start + slots.len();
        let new_room = end.saturating_sub(self.frame.end) as u64 * cost::MEMBER;
        self.budget.steps(cost::CALL + 2 * function.parameters.iter().len() as u64 + new_room)?;
        self.scratch.make_room(end);
        let turns = if nests { 0 } else { self.frame.turns + 1 };
        self.frame =
            Frame { shift: start.wrapping_sub(slots.start), start, end, turns, ..self.frame };
        Ok(())
    }

    fn leave(&mut self, want: Want, nests: bool) -> Result<()> {
        if !nests {
            return Ok(());
        }
        while self.scratch.waiting.len() > self.frame.waiting
            && let Some((sum, at, total)) = self.scratch.waiting.pop()
            && let Op::Value(ValueOp::Sum(terms)) = &self.program[sum]
        {
            self.scratch.values.insert(self.scratch.values.len() - 1, total);
            self.budget.steps(terms.len() as u64 - u64::from(at))?;
            for &(sign, term) in &terms[at as usize..] {
                self.scratch.values.extend(self.program[term].constant());
                let added = self.add_term(sum, (sign, term));
                added.map_err(|error| error.or_at(self.program.about(sum).span))?;
            }
        }
        self.frame = self.scratch.frames.pop().expect("it was entered");
        match self.scratch.values.last().filter(|_| want != Want::Members) {
            Some(result @ Value::Tuple(_)) => self.charge_for_passing(&result.clone()),
            _ => Ok(()),
        }
    }

    #[inline]
    fn charge_for_passing(&mut self, value: &Value) -> Result<()> {
        if value.as_tuple().is_some() {
            self.budget.steps(value.bulk() / 16)?;
        }
        rules::check_nesting(value)
    }
}
