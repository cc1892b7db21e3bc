//! What is left of a body once some of its names have values.
//!
//! Two cases that leave the same residue give the body the same odds, and are solved as one. In `let r = d20;
//! if r>=15 then 2d6` the residue is whether `r>=15`, so there are two cases and not twenty. In `a+b+c -
//! min(a,b,c)`, before `c` is rolled, it is `a+b` and `min(a,b)`.

use dice_core::internals::program::{Bound, Control, Id, Op, Slot, ValueId, ValueOp};
use dice_core::{ErrorKind, Number, Result, Value};

use super::Planner;
use super::memo::Key;
use super::names::Binding;
use crate::algebra::{Odds, Residue};
use crate::budget::cost;
use crate::method::Method;
use crate::stop::{Attempt, Stop};

/// The last residue that was found, and the room that finding another needs.
#[derive(Default)]
pub(super) struct Residues {
    pub found: Residue,
    pending: Vec<Id>,
    /// The names whose values matter.
    names: Vec<Slot>,
}

impl Planner<'_> {
    /// Whether a `let` rolls dice, and reads several outer names that all have values.
    #[inline]
    pub(super) fn may_have_residue(&self, id: ValueId) -> bool {
        let effects = self.program.effects(id);
        let has_value =
            |binding| matches!(binding, &Some(Binding::Total(_) | Binding::Answers(..)));
        effects.names().len() > 1
            && !effects.is_certain()
            && self.names.of(effects.names()).all(has_value)
            && self.methods().allow(Method::Residue)
    }

    /// The odds of such a `let`. In `let a = d6; a + (let b = d6; b + (let c = d6; c - min(a,b,c)))` the last
    /// is met 36 times, and solved six.
    #[inline(never)]
    pub(super) fn by_residue(&mut self, id: ValueId, control: &Control<ValueId>) -> Attempt<Odds> {
        let mut residues = Residues::default();
        if !self.residue(id.into(), self.program.effects(id).names(), &mut residues)? {
            return self.control(id.into(), control);
        }
        let residue: Vec<_> =
            residues.found.into_iter().map(|part| part.map(Binding::Total)).collect();
        let solve = |planner: &mut Self| Ok(planner.control(id.into(), control)?.into());
        Ok(self.remembered(Key::Residue(id, &residue), solve)?.odds.copy(self.budget)?)
    }

    /// Finds the residue for what some names now stand for. It is false if some part fails, which is no
    /// error of the roll's if that part is never reached.
    pub(super) fn residue(
        &mut self,
        body: Id,
        names: &[Slot],
        residues: &mut Residues,
    ) -> Attempt<bool> {
        residues.found.clear();
        residues.pending.clear();
        residues.pending.push(body);
        names.clone_into(&mut residues.names);
        let found = self.scope(|planner| {
            while let Some(id) = residues.pending.pop() {
                planner.budget.spend(20 + cost([residues.names.len(), 4]))?;
                let effects = planner.program.effects(id);
                if residues.names.iter().any(|&name| effects.reads(name)) {
                    planner.add_residue(id, residues)?;
                }
            }
            Ok(())
        });
        match found {
            Ok(()) => Ok(true),
            // A part that needs more memory than there is may never be reached either.
            Err(Stop::Failed(error)) if error.kind() != ErrorKind::Cancelled => {
                Ok(self.budget.afford(0).map(|()| false)?)
            }
            Err(Stop::Declined) => Ok(false),
            Err(stop) => Err(stop),
        }
    }

    fn add_residue(&mut self, id: Id, residues: &mut Residues) -> Attempt<()> {
        let (program, Residues { found: residue, pending, names }) = (self.program, &mut *residues);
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
                    pending.push(if is_true { then } else { otherwise }.into());
                    return Ok(());
                }
                residue.push(None);
            }
            // All the cases in which it fails are alike.
            Op::Value(ValueOp::Control(Control::Given { condition, .. })) => {
                let fails = self.known_value(condition)?.is_some_and(|verdict| verdict == 0);
                residue.push(Some(fails.into()));
                if fails {
                    return Ok(());
                }
            }
            Op::Value(ValueOp::Control(Control::Let { slot, value, body })) => {
                if let (Bound::Total(value), None) = (value, &self.names[slot])
                    && let Some(value) = self.known_value(value)?
                {
                    self.names.give(slot, Some(Binding::Total(value)));
                }
                let has_value = self.names[slot].is_some();
                residue.push(Some(has_value.into()));
                if has_value {
                    names.push(slot);
                    pending.push(body.into());
                    return Ok(());
                }
            }
            Op::Value(ValueOp::Sum(ref terms)) => {
                return self.add_gathered(
                    terms.iter().map(|&(_, term)| term),
                    residues,
                    |sum, at, term| terms[at].0.apply(sum.unwrap_or_default(), term),
                );
            }
            Op::Value(ValueOp::Extreme(end, ref all)) => {
                return self.add_gathered(all.iter().copied(), residues, |best, _, next| {
                    Ok(best.map_or(next, |best| end.pick(best, next)))
                });
            }
            Op::Value(_) | Op::Pool(_) => {}
        }
        pending.extend(program.operands(id));
        Ok(())
    }

    /// For a node whose known operands matter only together, as in a sum.
    fn add_gathered(
        &mut self,
        operands: impl Iterator<Item = ValueId>,
        Residues { found: residue, pending, .. }: &mut Residues,
        gather: impl Fn(Option<Number>, usize, Number) -> Result<Number>,
    ) -> Attempt<()> {
        let mut gathered = None;
        for (at, operand) in operands.enumerate() {
            self.budget.spend(15)?;
            match self.known_value(operand)?.and_then(|value| value.as_number()) {
                Some(number) => gathered = Some(gather(gathered, at, number)?),
                None => {
                    residue.push(Some((at as i64).into()));
                    pending.push(operand.into());
                }
            }
        }
        residue.extend([None, gathered.map(Value::from)]);
        Ok(())
    }

    /// The value of a node, if what names now stand for settles it.
    #[inline]
    fn known_value(&mut self, id: ValueId) -> Attempt<Option<Value>> {
        if let Some(value) = self.as_whole(id)?.map(Value::from).or_else(|| self.answered(id)) {
            return Ok(Some(value));
        }
        let effects = self.program.effects(id);
        // A call may be of a long process, which the body starts only for some values.
        let is_known = effects.is_certain()
            && effects.is_movable()
            && self
                .names
                .of(effects.names())
                .all(|binding| !matches!(binding, None | Some(Binding::Unrolled(_))));
        is_known.then(|| self.value(id)).transpose()
    }
}
