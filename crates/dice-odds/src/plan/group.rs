//! Finding the names that must be rolled together, and all that is asked of them.

use std::collections::BTreeSet;

use dice_core::internals::program::{
    Bound, Control, Id, Op, PoolOp, Program, Slot, ValueId, ValueOp,
};
use dice_core::internals::rules::{Pattern, Question};

use super::Planner;
use super::contests::ranked_targets;
use crate::stop::{Attempt, Stop};

pub(super) struct Group<'p> {
    program: &'p Program,
    /// By slot: whether the name is in force already.
    is_given: Vec<bool>,
    pub pools: BTreeSet<Slot>,
    /// Later names for numbers that the pools or the questions need.
    pub numbers: BTreeSet<Slot>,
    pub readers: BTreeSet<ValueId>,
    /// Whether a [ranked](ranked_targets) target is left to the walk, and not supposed.
    pub leaves_targets: bool,
    work: u64,
}

/// What must be known before some readers can be asked.
#[derive(Default)]
pub(super) struct Needs {
    pub names: BTreeSet<Slot>,
    /// The readers whose answers go into others, as `max(p)` does in `count(p = max(p))`.
    pub inner: BTreeSet<ValueId>,
    /// Whether any such is left out, since it is a target that the walk can find.
    pub has_targets: bool,
}

impl<'a> Planner<'a> {
    /// It declines if the body does something with the pools that no walk can answer beforehand.
    pub(super) fn group(&self, pools: BTreeSet<Slot>, body: Id) -> Attempt<Group<'a>> {
        let mut group = Group {
            program: self.program,
            is_given: self.names.all().iter().map(Option::is_some).collect(),
            pools,
            numbers: BTreeSet::new(),
            readers: BTreeSet::new(),
            leaves_targets: false,
            work: self.program.slots() as u64 / 50,
        };
        loop {
            let known = group.pools.len();
            let is_possible = group.scan(body).is_some();
            self.budget.spend(50 * std::mem::take(&mut group.work))?;
            if !is_possible || group.pools.len() == known {
                return is_possible.then_some(group).ok_or(Stop::Declined);
            }
        }
    }
}

impl Group<'_> {
    /// The numbers that roll dice themselves.
    pub fn rolled_numbers(&self) -> impl Iterator<Item = Slot> {
        let draws = |slot: &Slot| {
            self.program[*slot].bound.is_some_and(|value| !self.program.effects(value).is_certain())
        };
        self.numbers.iter().copied().filter(draws)
    }

    pub fn needs(&mut self, readers: &[ValueId]) -> Needs {
        let (mut needs, mut seen) = (Needs::default(), BTreeSet::new());
        let (program, leaves_targets) = (self.program, self.leaves_targets);
        let operands = |id: Id| {
            let targets = if leaves_targets { ranked_targets(program, id) } else { Vec::new() };
            program
                .operands(id)
                .iter()
                .map(move |&it| (it, targets.iter().any(|&target| it == target.into())))
        };
        let mut pending =
            Vec::from_iter(readers.iter().flat_map(|&reader| operands(reader.into())));
        while let Some((id, is_target)) = pending.pop() {
            if self.program.effects(id).names().is_empty() || !seen.insert((id, is_target)) {
                continue;
            }
            needs.has_targets |= is_target && self.is_reader(id);
            if self.is_reader(id) && !self.is_other_side(id) && !is_target {
                needs.inner.extend(self.program.as_value(id));
            }
            let name = self.program[id]
                .local()
                .filter(|name| self.pools.contains(name) || self.numbers.contains(name));
            needs.names.extend(name);
            pending.extend(
                name.and_then(|slot| self.program[slot].bound).map(|it| (it.into(), false)),
            );
            pending.extend(operands(id));
        }
        needs
    }

    fn is_reader(&mut self, id: Id) -> bool {
        let may_read = matches!(
            self.program[id],
            Op::Value(
                ValueOp::Total(_) | ValueOp::Ask { .. } | ValueOp::Wins(..) | ValueOp::Fold { .. }
            )
        );
        may_read && self.reads(id)
    }

    /// Whether a node is the other side of a `.cancel`, which is a pool in the guise of a value.
    fn is_other_side(&self, id: Id) -> bool {
        matches!(self.program[id], Op::Value(ValueOp::Ask { pool, question: Question::Pattern(Pattern::Sorted) })
            if matches!(self.program[pool], PoolOp::Join(_)))
    }

    /// Finds the readers of the pools so far, and any more pools that they read.
    fn scan(&mut self, body: Id) -> Option<()> {
        let (mut pending, mut seen) = (vec![(body, false)], BTreeSet::new());
        while let Some((id, is_repeated)) = pending.pop() {
            let (effects, known) = (self.program.effects(id), self.pools.len());
            self.work += 1;
            if !effects.names().iter().any(|slot| self.pools.contains(slot)) {
                continue;
            }
            // One answer cannot stand for a part that is rolled anew in several places.
            if !seen.insert(id) {
                if effects.is_certain() { continue } else { return None }
            }
            let (mut operands, mut is_taken) = (self.program.operands(id), false);
            match self.program[id] {
                _ if self.is_reader(id) => {
                    self.readers.extend(self.program.as_value(id));
                    is_taken = self.take_names(id)? || !effects.is_certain();
                    operands = &[];
                }
                Op::Value(ValueOp::Control(Control::Let {
                    slot,
                    value: Bound::Pool(pool),
                    ..
                })) if self.reads(pool.into()) => {
                    if self.program[slot].uses.is_seen {
                        return None;
                    }
                    self.pools.insert(slot);
                    is_taken = self.take_names(pool.into())?;
                    operands = &operands[1..];
                }
                Op::Pool(PoolOp::Local(_)) => return None,
                _ if self.program.choice(id).is_some() => return None,
                Op::Value(_) | Op::Pool(_) => {}
            }
            if is_repeated && (is_taken || self.pools.len() > known) {
                return None;
            }
            let repeats =
                matches!(self.program[id], Op::Pool(PoolOp::Repeat { .. } | PoolOp::Each(_)))
                    || self.program.is_run(id);
            pending.extend(operands.iter().map(|&operand| (operand, is_repeated || repeats)));
        }
        Some(())
    }

    /// Whether a node takes in the members of one of the pools. `(count(p=6))d8` only takes a number.
    fn reads(&mut self, id: Id) -> bool {
        let (mut pending, mut seen) = (vec![id], BTreeSet::new());
        while let Some(id) = pending.pop() {
            self.work += 1;
            if matches!(self.program[id], Op::Pool(PoolOp::Local(slot)) if self.pools.contains(&slot))
            {
                return true;
            }
            let has_members =
                |&part: &Id| self.program.as_pool(part).is_some() || self.is_other_side(part);
            pending.extend(
                self.program
                    .operands(id)
                    .iter()
                    .copied()
                    .filter(has_members)
                    .filter(|&part| seen.insert(part)),
            );
        }
        false
    }

    /// Adds the names of a node that are not yet in force, and those that they need in turn. It tells
    /// whether any of those is a number that draws.
    fn take_names(&mut self, id: Id) -> Option<bool> {
        let (mut pending, mut seen, mut draws) = (vec![id], BTreeSet::new(), false);
        while let Some(id) = pending.pop() {
            let free = self.program.effects(id).names().iter();
            for &slot in free.filter(|&&slot| !self.is_given[slot.index()] && seen.insert(slot)) {
                self.work += 1;
                let bound =
                    self.program[slot].bound.filter(|_| !self.program[slot].uses.is_seen)?;
                match bound {
                    Bound::Pool(_) if !self.pools.insert(slot) => continue,
                    Bound::Pool(_) => {}
                    Bound::Total(number) => {
                        self.numbers.insert(slot);
                        draws |= !self.program.effects(number).is_certain();
                    }
                }
                pending.push(bound.into());
            }
        }
        Some(draws)
    }
}
