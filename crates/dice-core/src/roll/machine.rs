//! The loop that takes a program's nodes through their operands.
//!
//! It keeps its own stack, so a roll needs no more of the thread's however deeply it nests. A node
//! is a [`Task`], which is advanced once to begin with and once more after each operand that it
//! asks for. An operand leaves its value on one stack, or its members on another.

use super::budget::Budget;
use super::record::Record;
use super::scratch::{Frame, Scratch, Task, Want};
use super::{Choose, Randomness};
use crate::program::{FunctionId, Id, Op, PoolId, Program, Slot, ValueId, ValueOp};
use crate::rules::Operand;
use crate::{Error, Limits, Number, Result, Value};

/// A loop that meets a limit after so many turns may have stepped over its end, as `f(n-d2)` can
/// over `n=0`.
const MANY_TURNS: u64 = 1000;

pub(super) struct Machine<'a, S, R> {
    pub(super) program: &'a Program,
    pub(super) source: &'a mut S,
    pub(super) scratch: &'a mut Scratch,
    pub(super) budget: Budget<'a>,
    pub(super) record: R,
    pub(super) chooser: Option<&'a mut Choose<'a>>,
    pub(super) frame: Frame,
    /// How many dice that are definitions are being rolled, one within another.
    pub(super) defined_dice: u32,
}

/// What a task needs next.
#[derive(Clone, Copy)]
pub(super) enum Next {
    Roll(Id, Want),
    /// An operand that gives the task its result, such as a branch. It is the last thing that its
    /// function does if the flag is set.
    Pass(Id, Want, bool),
    /// The function that it belongs to goes on as this one.
    Jump(FunctionId, Want),
    /// The run that it stands in starts again.
    Again,
    /// It is done, and its value is on top of that stack.
    Give,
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
        let frame = Frame { shift: 0, start: 0, end: program.slots(), turns: 0, waiting: 0 };
        Self {
            program,
            source,
            scratch,
            budget: Budget::new(limits),
            record,
            frame,
            chooser: None,
            defined_dice: 0,
        }
    }

    #[inline]
    pub(super) fn with_chooser(self, choose: &'a mut Choose) -> Self {
        Self { chooser: Some(choose), ..self }
    }

    #[inline]
    pub(super) fn run(&mut self) -> Result<Value> {
        self.run_node(self.program.root().into(), Want::Value).map(|()| self.scratch.pop())
    }

    /// Leaves what is wanted of a node on its stack.
    pub(super) fn run_node(&mut self, node: Id, want: Want) -> Result<()> {
        // They are lent out, so that a task can be advanced where it lies.
        let mut tasks = std::mem::take(&mut self.scratch.tasks);
        let result =
            self.run_tasks(&mut tasks, node, want).map_err(|error| self.place(error, &tasks));
        self.scratch.tasks = tasks;
        result
    }

    #[inline(always)]
    fn run_tasks(&mut self, tasks: &mut Vec<Task>, node: Id, want: Want) -> Result<()> {
        self.begin(tasks, node, want, false);
        while let Some(task) = tasks.last_mut() {
            let (operand, want, is_last) = match self.advance(task)? {
                Next::Roll(operand, want) => (operand, want, false),
                Next::Pass(operand, want, is_last) => (operand, want, is_last),
                Next::Jump(function, want) => {
                    self.unwind(tasks, function)?;
                    self.begin(tasks, self.program[function].body, want, true);
                    continue;
                }
                Next::Again => {
                    let Task { node, want, is_last, .. } = self.give_up_try(tasks);
                    self.begin(tasks, node, want, is_last);
                    continue;
                }
                ended @ (Next::Give | Next::Keep) => {
                    if matches!(ended, Next::Give) {
                        self.accept(task)?;
                    }
                    tasks.pop();
                    continue;
                }
            };
            task.done += 1;
            if !self.give_at_once(operand) {
                self.begin(tasks, operand, want, is_last);
            }
        }
        Ok(())
    }

    /// Half of the nodes of `hp - 2 <= 0` are a number or a name for one, which needs no task.
    #[inline(always)]
    fn give_at_once(&mut self, node: Id) -> bool {
        let number = match &self.program[node] {
            _ if self.record.takes_steps() => None,
            Op::Value(ValueOp::Constant(value)) => value.as_number(),
            Op::Value(ValueOp::Local(slot)) => self.scratch.totals[self.held(*slot)].as_number(),
            Op::Value(_) | Op::Pool(_) => None,
        };
        let Some(number) = number.filter(|_| self.budget.steps(1).is_ok()) else { return false };
        self.scratch.values.push(number.into());
        true
    }

    /// Where a name of the function that is running is kept.
    #[inline]
    pub(super) fn held(&self, slot: Slot) -> usize {
        slot.index().wrapping_add(self.frame.shift)
    }

    /// Ends a task with this value.
    #[inline(always)]
    pub(super) fn give(&mut self, value: impl Into<Value>) -> Next {
        self.scratch.values.push(value.into());
        Next::Give
    }

    #[inline(always)]
    fn begin(&mut self, tasks: &mut Vec<Task>, node: Id, want: Want, is_last: bool) {
        let (step, mark) = (self.record.open(node), self.scratch.mark());
        tasks.push(Task { node, want, is_last, done: 0, place: 0, step, mark });
    }

    #[inline(always)]
    fn advance(&mut self, task: &mut Task) -> Result<Next> {
        if task.done == 0 {
            self.budget.steps(1)?;
        }
        match &self.program[task.node] {
            Op::Value(op) => self.advance_value(op, task),
            Op::Pool(op) => self.advance_pool(op, task),
        }
    }

    /// Leaves nothing of a task but its value, and checks that it is of the kind wanted.
    #[inline(always)]
    fn accept(&mut self, task: &Task) -> Result<()> {
        let value = self.scratch.release_under_value(task.mark);
        self.record.close(task.step, || Some(value.clone()));
        match task.want {
            _ if value.as_number().is_some() => Ok(()),
            Want::Number => Number::try_from(value).map(drop),
            Want::Weighed => self.budget.steps(value.bulk()),
            Want::Value | Want::Members => Ok(()),
        }
    }

    /// Places an error at the innermost node that came from text, and advises a loop to stop.
    #[cold]
    fn place(&self, error: Error, tasks: &[Task]) -> Error {
        let mut error = self.blame_run(error, tasks);
        let mut frames = self.scratch.frames.iter().chain([&self.frame]);
        if error.limit().is_some() && frames.any(|frame| frame.turns > MANY_TURNS) {
            let advice = "see that the definition can stop, as with `n<=0` in place of `n=0`";
            error = error.with_advice(advice);
        }
        error.or_at(tasks.iter().rev().find_map(|task| self.program.about(task.node).span))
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
