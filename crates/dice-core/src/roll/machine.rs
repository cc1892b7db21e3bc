//! The loop that takes a program's nodes through their operands.
//!
//! It keeps its own stack, so a roll needs no more of the thread's however deeply it nests. A node
//! is a [`Task`], which is advanced once to begin with and once more after each operand that it
//! asks for. An operand leaves its value on one stack, or its members on another.

use super::Randomness;
use super::budget::Budget;
use super::record::Record;
use super::scratch::{Scratch, Task, Want};
use crate::program::{Id, Op, PoolId, Program, ValueId};
use crate::rules::Operand;
use crate::{Error, Limits, Number, Result, Value};

pub(super) struct Machine<'a, S, R> {
    pub(super) program: &'a Program,
    pub(super) source: &'a mut S,
    pub(super) scratch: &'a mut Scratch,
    pub(super) budget: Budget<'a>,
    pub(super) record: R,
}

/// What a task needs next.
pub(super) enum Next {
    Roll(Id, Want),
    /// It is done, and this is its value.
    Give(Value),
    /// It is done, and its members are on their stack.
    Keep,
}

impl Next {
    #[inline]
    pub(super) fn value(id: ValueId) -> Self {
        Self::Roll(id.into(), Want::Value)
    }

    #[inline]
    pub(super) fn number(id: ValueId) -> Self {
        Self::Roll(id.into(), Want::Number)
    }

    #[inline]
    pub(super) fn weighed(id: ValueId) -> Self {
        Self::Roll(id.into(), Want::Weighed)
    }

    #[inline]
    pub(super) fn members(id: PoolId) -> Self {
        Self::Roll(id.into(), Want::Members)
    }

    #[inline]
    pub(super) fn give(value: impl Into<Value>) -> Self {
        Self::Give(value.into())
    }
}

impl<'a, S: Randomness, R: Record> Machine<'a, S, R> {
    #[inline]
    pub(super) fn new(
        program: &'a Program,
        source: &'a mut S,
        scratch: &'a mut Scratch,
        limits: &'a Limits,
        record: R,
    ) -> Self {
        scratch.prepare(program.slots());
        Self { program, source, scratch, budget: Budget::new(limits), record }
    }

    pub(super) fn run(&mut self) -> Result<Value> {
        let mut task = self.begin(self.program.root().into(), Want::Value);
        loop {
            let value = match self.advance(&mut task) {
                Ok(Next::Roll(operand, want)) => {
                    task.done += 1;
                    let operand = self.begin(operand, want);
                    self.scratch.tasks.push(std::mem::replace(&mut task, operand));
                    continue;
                }
                Ok(Next::Give(value)) => self.accept(&task, value).map(Some),
                Ok(Next::Keep) => Ok(None),
                Err(error) => Err(error),
            };
            let value = value.map_err(|error| self.place(error, &task))?;
            let Some(parent) = self.scratch.tasks.pop() else {
                return Ok(value.expect("the root gives a value"));
            };
            self.scratch.values.extend(value);
            task = parent;
        }
    }

    #[inline]
    fn begin(&mut self, node: Id, want: Want) -> Task {
        let step = self.record.open(node);
        Task { node, want, done: 0, place: 0, step, mark: self.scratch.mark() }
    }

    #[inline]
    fn advance(&mut self, task: &mut Task) -> Result<Next> {
        if task.done == 0 {
            self.budget.steps(1)?;
        }
        match &self.program[task.node] {
            Op::Value(op) => self.advance_value(op, task),
            Op::Pool(op) => self.advance_pool(op, task),
        }
    }

    /// Ends a task with a value, if that is of the kind wanted.
    #[inline]
    fn accept(&mut self, task: &Task, value: Value) -> Result<Value> {
        self.scratch.release(task.mark);
        self.record.close(task.step, || Some(value.clone()));
        match task.want {
            _ if value.as_number().is_some() => {}
            Want::Number => _ = Number::try_from(&value)?,
            Want::Weighed => self.budget.steps(value.bulk())?,
            Want::Value | Want::Members => {}
        }
        Ok(value)
    }

    /// Places an error at the innermost node that came from text.
    #[cold]
    fn place(&self, error: Error, task: &Task) -> Error {
        let mut tasks = self.scratch.tasks.iter().chain([task]).rev();
        error.or_at(tasks.find_map(|task| self.program.about(task.node).span))
    }

    /// The first of a modifier's or a question's operands that has yet to be rolled.
    #[inline]
    pub(super) fn missing<'o>(
        &self,
        task: &Task,
        operands: impl Iterator<Item = Operand<'o, ValueId>>,
    ) -> Option<Next> {
        let mut rolled = self.scratch.values.len() - task.mark.values;
        for operand in operands {
            for &id in operand.args().filter_map(|arg| arg.computed()) {
                if rolled == 0 {
                    return Some(if operand.is_numeric() {
                        Next::number(id)
                    } else {
                        Next::weighed(id)
                    });
                }
                rolled -= 1;
            }
        }
        None
    }
}
