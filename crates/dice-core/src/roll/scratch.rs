//! The stacks that a roll works on. A roller reuses them, so a warm one does not allocate.

use std::ops::Range;

use super::choose::Listing;
use super::record::NONE;
use crate::program::{Id, ValueId};
use crate::rules::{self, Memory};
use crate::{Die, Number, Result, Value};

#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    /// The nodes that have begun, innermost last. All but that one are waiting for an operand.
    pub(super) tasks: Vec<Task>,
    /// What their operands have given so far.
    pub(super) values: Vec<Value>,
    /// The pools being worked on, innermost last. Dropped members are removed.
    pub(super) members: Vec<Member>,
    /// The dice that the members came from.
    pub(super) dice: Vec<Die>,
    /// By slot: the total that a name stands for, or else its range of `members`. Each call that has
    /// not returned has slots of its own, after the program's.
    pub(super) totals: Vec<Value>,
    pub(super) pools: Vec<Range<usize>>,
    /// The frames that those calls will return to.
    pub(super) frames: Vec<Frame>,
    /// The sums with a call that has taken over its caller's frame, each with the place of that term and its total so far.
    pub(super) waiting: Vec<(Id, u32, Value)>,
    /// Room for one modifier or question to work in.
    pub(super) spare: Vec<Member>,
    pub(super) numbers: Vec<Number>,
    pub(super) taken: Vec<u64>,
    pub(super) memory: Memory,
    pub(super) listing: Listing,
}

/// A node that is being rolled.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    pub node: Id,
    pub want: Want,
    /// Whether all that is left for its function to do is to give its result.
    pub is_last: bool,
    /// How many operands it has rolled.
    pub done: usize,
    /// For a node that cannot tell from `done` how far it is: its next modifier or `case` arm, how
    /// many times it repeats, or where its second pool or its body's members start.
    pub place: usize,
    /// Its step in the recording.
    pub step: u32,
    pub mark: Mark,
}

/// Where the names of the function that is running are kept.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    /// What is added to a slot's index.
    pub shift: usize,
    pub start: usize,
    pub end: usize,
    /// How many calls have taken it over, each being the last thing that its caller did.
    pub turns: u64,
    /// How many sums were waiting when it was entered.
    pub waiting: usize,
}

/// What a task's parent wants of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Want {
    Value,
    Number,
    /// A value that is about to be compared, copied or printed, and so is charged for its size.
    Weighed,
    /// A pool's members, and not its total.
    Members,
}

#[derive(Clone, Debug)]
pub(super) struct Member {
    pub value: Value,
    /// An index into [`Scratch::dice`], or `NONE` for a total.
    pub die: u32,
    /// Its entry in the recording.
    pub entry: u32,
}

/// The heights of the stacks when a task began. All above them belongs to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub values: usize,
    pub members: usize,
    pub dice: usize,
}

impl Task {
    /// Whether a call within it may take over its function's frame. A sum that a trace shows must wait for the call, to
    /// have a total of its own.
    #[inline]
    pub(super) fn may_be_left(&self) -> bool {
        self.is_last && self.step == NONE
    }
}

impl Scratch {
    /// Makes room for a program's names, and clears what a roll that failed has left behind.
    #[inline]
    pub(super) fn prepare(&mut self, slots: usize) {
        self.tasks.clear();
        self.values.clear();
        self.members.clear();
        self.dice.clear();
        self.frames.clear();
        self.waiting.clear();
        self.make_room(slots);
    }

    #[inline]
    pub(super) fn make_room(&mut self, slots: usize) {
        if self.totals.len() < slots {
            self.totals.resize(slots, 0.into());
            self.pools.resize(slots, 0..0);
        }
    }

    #[inline]
    pub(super) fn mark(&self) -> Mark {
        Mark { values: self.values.len(), members: self.members.len(), dice: self.dice.len() }
    }

    pub(super) fn release(&mut self, mark: Mark) {
        self.values.truncate(mark.values);
        self.members.truncate(mark.members);
        self.dice.truncate(mark.dice);
    }

    /// Goes back to a mark, but for the value on top, which it gives.
    #[inline(always)]
    pub(super) fn release_under_value(&mut self, mark: Mark) -> &Value {
        if self.values.len() > mark.values + 1 {
            self.values.drain(mark.values..self.values.len() - 1);
        }
        if self.members.len() > mark.members || self.dice.len() > mark.dice {
            self.members.truncate(mark.members);
            self.dice.truncate(mark.dice);
        }
        &self.values[mark.values]
    }

    /// The members that a task has gathered.
    #[inline]
    pub(super) fn members_of(&self, task: &Task) -> Range<usize> {
        task.mark.members..self.members.len()
    }

    /// What the last operand gave.
    #[inline]
    pub(super) fn pop(&mut self) -> Value {
        self.values.pop().expect("an operand was rolled")
    }

    #[inline]
    pub(super) fn pop_number(&mut self) -> Result<Number> {
        (&self.pop()).try_into()
    }

    /// What the last operand gave, to be changed where it lies. It was wanted as a number.
    #[inline]
    pub(super) fn last_number(&mut self) -> &mut Number {
        match self.values.last_mut() {
            Some(Value::Number(number)) => number,
            _ => unreachable!("a number was rolled"),
        }
    }

    /// Takes all that a task's operands have given, and hands it out in order, to settle them with.
    #[inline]
    pub(super) fn rolled(&mut self, task: &Task) -> impl FnMut(&ValueId) -> Result<Value> {
        let mut values = self.values.drain(task.mark.values..);
        move |_| Ok(values.next().expect("each operand was rolled"))
    }

    #[inline]
    pub(super) fn die_of(&self, member: &Member) -> Option<&Die> {
        self.dice.get(member.die as usize)
    }

    /// Copies some members, which must be numbers, into `numbers`.
    pub(super) fn copy_numbers(&mut self, members: Range<usize>) -> Result<()> {
        self.numbers.clear();
        for member in &self.members[members] {
            self.numbers.push((&member.value).try_into()?);
        }
        Ok(())
    }

    /// The sum, if every member is a whole number and the sum fits.
    #[inline]
    pub(super) fn whole_sum(&self, members: Range<usize>) -> Option<i64> {
        self.members[members].iter().try_fold(0_i64, |sum, m| sum.checked_add(m.value.as_i64()?))
    }

    pub(super) fn total(&self, members: Range<usize>) -> Result<Value> {
        let lists = |member| self.die_of(member).is_some_and(|die| die.kind.lists());
        let listed = self.members[members.clone()].iter().any(lists);
        if !listed && let Some(sum) = self.whole_sum(members.clone()) {
            return Ok(sum.into());
        }
        let values: Vec<_> = self.members[members].iter().map(|m| m.value.clone()).collect();
        rules::total(&values, listed)
    }
}
