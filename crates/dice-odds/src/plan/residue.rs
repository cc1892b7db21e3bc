//! What is left of a body once some of its names have values.
//!
//! Two cases that leave the same residue give the body the same odds, and are solved as one. In `let r = d20;
//! if r>=15 then 2d6` the residue is whether `r>=15`, so there are two cases and not twenty. In `a+b+c -
//! min(a,b,c)`, before `c` is rolled, it is `a+b` and `min(a,b)`.

use std::collections::HashMap;

use dice_core::internals::program::{Bound, Control, Id, Op, Slot, ValueId, ValueOp};
use dice_core::{ErrorKind, Number, Result, Value};
use rustc_hash::FxBuildHasher;

use super::{Binding, Planner};
use crate::algebra::{Odds, Residue, footprint};
use crate::budget::cost;

/// The room that working out a residue needs, which is kept from one to the next.
#[derive(Default)]
pub(super) struct Scratch {
    pending: Vec<Id>,
    /// The names whose values matter, and those of them that have been given theirs on the way.
    names: Vec<Slot>,
    given: Vec<Slot>,
}

/// The odds of `let`s, by their residues.
#[derive(Default)]
pub(super) struct Solved {
    all: HashMap<(ValueId, Residue), Odds, FxBuildHasher>,
    bytes: u64,
}

impl Planner<'_> {
    /// The odds of a `let` that uses several outer names. In `let a = d6; a + (let b = d6; b + (let c = d6;
    /// c - min(a,b,c)))` the last is met 36 times, and solved six.
    #[inline(never)]
    pub(super) fn by_residue(&mut self, id: ValueId, control: &Control<ValueId>) -> Result<Odds> {
        let (names, mut residue) = (self.program.about(id).free.as_slice(), Residue::new());
        let has_value = |slot: &Slot| {
            matches!(self.bindings[slot.index()], Some(Binding::Total(_) | Binding::Answers(..)))
        };
        if !names.iter().all(has_value) || !self.residue(id.into(), names, &mut residue)? {
            return self.control(id.into(), control);
        }
        let (key, doubts) = ((id, residue), self.calls.doubts());
        if let Some(known) = self.solved_lets.get_or_insert_default().all.get(&key) {
            return known.copy(self.budget);
        }
        let odds = self.control(id.into(), control)?;
        // Nothing may ever be met twice, so what is kept must leave room for the work itself.
        let bytes =
            odds.bytes() + key.1.iter().map(|own| own.as_ref().map_or(24, footprint)).sum::<u64>();
        let solved = self.solved_lets.get_or_insert_default();
        if doubts == self.calls.doubts() && solved.bytes + bytes <= self.budget.memory() / 16 {
            solved.bytes += bytes;
            self.budget.extend(&mut self.room, bytes)?;
            self.budget.spend(bytes / 4)?;
            solved.all.insert(key, odds.clone());
        }
        Ok(odds)
    }

    /// The residue for what some names now stand for. It is false if some part fails, which is no error of
    /// the roll's if that part is never reached.
    pub(super) fn residue(
        &mut self,
        body: Id,
        names: &[Slot],
        residue: &mut Residue,
    ) -> Result<bool> {
        let mut scratch = self.scratch.take().unwrap_or_default();
        scratch.pending.clear();
        scratch.pending.push(body);
        names.clone_into(&mut scratch.names);
        residue.clear();
        let mut result = Ok(());
        while let Some(id) = scratch.pending.pop().filter(|_| result.is_ok()) {
            let free = &self.program.about(id).free;
            if scratch.names.iter().any(|&slot| free.contains(slot)) {
                result = self.add_residue(id, residue, &mut scratch);
            }
            result = result.and(self.budget.spend(20 + cost([scratch.names.len(), 4])));
        }
        scratch.given.drain(..).for_each(|slot| self.bindings[slot.index()] = None);
        self.scratch = Some(scratch);
        match result {
            Err(error) if error.kind() == ErrorKind::Cancelled => Err(error),
            result => self.budget.afford(0).map(|()| result.is_ok()),
        }
    }

    fn add_residue(&mut self, id: Id, residue: &mut Residue, scratch: &mut Scratch) -> Result<()> {
        let program = self.program;

        let known = program.as_value(id).map_or(Ok(None), |value| self.known_value(value))?;
        if known.is_some() {
            residue.push(known);
            return Ok(());
        }
        residue.push(None);
        match program[id] {
            Op::Value(ValueOp::Control(Control::If { condition, then, otherwise })) => {
                if let Some(value) = self.known_value(condition)? {
                    let is_true = Number::try_from(&value)? != Number::ZERO;
                    residue.push(Some(is_true.into()));
                    scratch.pending.push(if is_true { then } else { otherwise }.into());
                    return Ok(());
                }
                residue.push(None);
            }
            Op::Value(ValueOp::Control(Control::Let { slot, value, body })) => {
                if let (Bound::Total(value), None) = (value, &self.bindings[slot.index()])
                    && let Some(value) = self.known_value(value)?
                {
                    self.bindings[slot.index()] = Some(Binding::Total(value));
                    scratch.given.push(slot);
                }
                let has_value = self.bindings[slot.index()].is_some();
                residue.push(Some(has_value.into()));
                if has_value {
                    scratch.names.push(slot);
                    scratch.pending.push(body.into());
                    return Ok(());
                }
            }
            Op::Value(ValueOp::Sum(ref terms)) => {
                return self.add_gathered(
                    terms.iter().map(|own| own.1),
                    residue,
                    scratch,
                    |sum, at, term| terms[at].0.apply(sum.unwrap_or_default(), term),
                );
            }
            Op::Value(ValueOp::Extreme(end, ref all)) => {
                return self.add_gathered(
                    all.iter().copied(),
                    residue,
                    scratch,
                    |best, _, next| Ok(best.map_or(next, |best| end.pick(best, next))),
                );
            }
            Op::Value(_) | Op::Pool(_) => {}
        }
        scratch.pending.extend(program.operands(id));
        Ok(())
    }

    /// For a node whose known operands matter only together, as in a sum.
    fn add_gathered(
        &mut self,
        operands: impl Iterator<Item = ValueId>,
        residue: &mut Residue,
        scratch: &mut Scratch,
        gather: impl Fn(Option<Number>, usize, Number) -> Result<Number>,
    ) -> Result<()> {
        let mut gathered = None;
        for (at, operand) in operands.enumerate() {
            self.budget.spend(15)?;
            match self.known_value(operand)?.and_then(|value| value.as_number()) {
                Some(number) => gathered = Some(gather(gathered, at, number)?),
                None => {
                    residue.push(Some((at as i64).into()));
                    scratch.pending.push(operand.into());
                }
            }
        }
        residue.extend([None, gathered.map(Value::from)]);
        Ok(())
    }

    /// The value of a node, if what names now stand for settles it.
    #[inline]
    fn known_value(&mut self, id: ValueId) -> Result<Option<Value>> {
        if let Some(value) = self.as_whole(id)?.map(Value::from).or_else(|| self.answered(id)) {
            return Ok(Some(value));
        }
        let about = self.program.about(id);
        // A call may be of a long process, which the body starts only for some values.
        let is_known = !about.draws
            && !self.calls.is_within(id.into())
            && about.free.as_slice().iter().all(|slot| {
                !matches!(self.bindings[slot.index()], None | Some(Binding::Shared(_)))
            });
        is_known.then(|| self.evaluate(id)).transpose()
    }
}
