//! The nodes that are pools. Their members go on one stack, where their modifiers work on them.

use std::ops::Range;

use super::Randomness;
use super::machine::{Machine, Next};
use super::record::{NONE, Record};
use super::scratch::{Member, Task, Want};
use crate::die::face::no_faces;
use crate::die::kind::Kind;
use crate::number::overflow;
use crate::program::{Faces, PoolId, PoolOp, Slot, Term, ValueId};
use crate::rules::{Amount, Arg, Modifier, cost};
use crate::yields::Yields;
use crate::{Die, Number, Result, Value};

impl<S: Randomness, R: Record> Machine<'_, S, R> {
    pub(super) fn advance_pool(&mut self, op: &PoolOp, task: &mut Task) -> Result<Next> {
        let next = match op {
            PoolOp::Dice { count, faces } => return self.dice(count, faces, task),
            PoolOp::Local(slot) => return self.local(*slot, task),
            PoolOp::Draw { count, faces } => self.draw(count, faces, task)?,
            PoolOp::Take { count, pool } => self.take(count, *pool, task)?,
            PoolOp::Bag(faces) => self.bag(faces, task)?,
            &PoolOp::Range(low, high) => self.range([low, high], task)?,
            PoolOp::Each(each) => self.each(each, task)?,
            PoolOp::Control(control) => {
                let next = self.control(control, Want::Members, task)?;
                if next.is_none() {
                    self.scratch.members.drain(task.mark.members..task.place);
                }
                next
            }
            PoolOp::Members(totals) => {
                self.take_total(task)?;
                totals.get(task.done).map(|&next| Next::weighed(next))
            }
            PoolOp::Repeat { times, body } => self.repeat(times, *body, task)?,
            PoolOp::Modified { pool, modifiers } => self.modified(*pool, modifiers, task)?,
            PoolOp::Join(terms) => self.join(terms, task)?,
            PoolOp::Label(inner, _) => (task.done == 0).then(|| Next::members(*inner)),
        };
        next.map_or_else(|| self.close_pool(task), Ok)
    }

    /// Ends a task whose members are all there, with them or with their total.
    fn close_pool(&mut self, task: &Task) -> Result<Next> {
        let members = self.scratch.members_of(task);
        if task.want != Want::Members
            && self.program.about(task.node).yields == Yields::NUMBER
            && let Some(sum) = self.scratch.whole_sum(members.clone())
        {
            return Ok(self.give(sum));
        }
        // A trace shows the total of every pool, and must not cost more steps than the roll did.
        self.charge_for_total(members.clone())?;
        match task.want {
            Want::Members => Ok(self.keep_members(task)),
            Want::Value | Want::Number | Want::Weighed => {
                self.scratch.total(members).map(|total| self.give(total))
            }
        }
    }

    /// Finding the size of a member takes as long as it is large, so each is paid for in turn.
    fn charge_for_total(&mut self, members: Range<usize>) -> Result<()> {
        self.scratch.members[members].iter().try_for_each(|member| {
            self.budget.steps(match &member.value {
                Value::Number(number) if number.is_whole() => 1,
                Value::Number(_) => cost::FRACTION,
                other => other.bulk(),
            })
        })
    }

    /// For putting members of any kind in order. Comparing two texts takes as long as they are alike.
    pub(super) fn charge_for_sorting(&mut self, members: Range<usize>) -> Result<()> {
        self.budget.steps(2 * cost::sorting(members.len()))?;
        self.charge_for_total(members)
    }

    #[inline]
    fn keep_members(&mut self, task: &Task) -> Next {
        self.record.close(task.step, || self.scratch.total(self.scratch.members_of(task)).ok());
        Next::Keep
    }

    #[inline]
    fn dice(&mut self, count: &Arg<ValueId>, faces: &Faces<ValueId>, task: &Task) -> Result<Next> {
        let operands = self.program.operands(task.node);
        if task.done > 0 || !operands.is_empty() {
            // `(0-1)d(d6)` is refused before its sides are rolled.
            if let (Arg::Computed(_), 1) = (count, task.done) {
                Amount::Dice.of((&self.scratch.values[task.mark.values]).try_into()?)?;
            }
            if let Some(&next) = operands.get(task.done) {
                return Ok(Next::Roll(next, Want::Number));
            }
        }
        let sized;
        let die = match faces {
            Faces::Of(die) => die,
            _ => {
                sized = self.settle_faces(faces)?.ok_or_else(no_faces)?;
                &sized
            }
        };
        let count = Amount::Dice.of(count.settle(&mut |_| Ok(self.scratch.pop()))?)?;
        match die.kind {
            Kind::Constant(_) | Kind::Defined { .. } => {
                self.budget.afford_steps(count.saturating_mul(cost::MEMBER))?
            }
            _ => self.budget.afford_draws(count)?,
        }
        if task.want != Want::Members && die.is_numeric() {
            return self.sum_of_dice(count, die).map(|sum| self.give(sum));
        }
        self.gather_dice(count, die)?;
        match (task.want, &die.kind) {
            // Their draws have paid for their total.
            (Want::Members, Kind::Standard(_)) => Ok(self.keep_members(task)),
            _ => self.close_pool(task),
        }
    }

    /// Takes the operands of some faces, which were the last to be rolled.
    pub(super) fn settle_faces(&mut self, faces: &Faces<ValueId>) -> Result<Option<Die>> {
        self.budget.steps(faces.steps())?;
        let mut rolled =
            self.scratch.values.drain(self.scratch.values.len() - faces.operands().count()..);
        faces.settle(&mut |_| Ok(rolled.next().expect("each operand was rolled")))
    }

    /// The sum of numeric dice, which needs no members.
    #[inline]
    fn sum_of_dice(&mut self, count: u64, die: &Die) -> Result<Number> {
        let Kind::Standard(sides) = die.kind else {
            return (0..count).try_fold(Number::ZERO, |sum, _| {
                let value = self.roll_die(&die.kind)?;
                self.record.die(die, &value, NONE);
                let number = Number::try_from(&value)?;
                self.budget.arithmetic(sum, number)?;
                sum.checked_add(number)
            });
        };
        self.budget.draws(count)?;
        let mut sum = 0_u128;
        for _ in 0..count {
            let face = self.paid_face(sides)?;
            if R::IS_ON {
                self.record.die(die, &(face as i64).into(), NONE);
            }
            sum += u128::from(face);
        }
        i64::try_from(sum).map(Number::from).map_err(|_| overflow())
    }

    #[inline]
    fn gather_dice(&mut self, count: u64, die: &Die) -> Result<()> {
        let index = self.scratch.dice.len() as u32;
        if let Kind::Standard(sides) = die.kind {
            self.budget.draws(count)?;
            for _ in 0..count {
                let face = self.paid_face(sides)? as i64;
                let entry = self.record.die(die, &face.into(), NONE);
                self.scratch.members.push(Member { value: face.into(), die: index, entry });
            }
        } else {
            for _ in 0..count {
                let value = self.roll_die(&die.kind)?;
                let entry = self.record.die(die, &value, NONE);
                self.scratch.members.push(Member { value, die: index, entry });
            }
        }
        if count > 0 {
            self.scratch.dice.push(die.clone());
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        times: &Arg<ValueId>,
        body: ValueId,
        task: &mut Task,
    ) -> Result<Option<Next>> {
        let before_body = usize::from(times.computed().is_some());
        if let (&Arg::Computed(times), 0) = (times, task.done) {
            return Ok(Some(Next::number(times)));
        }
        if task.done == before_body {
            let times = Amount::Repeats.of(times.settle(&mut self.scratch.rolled(task))?)?;
            self.budget.afford_steps(times.saturating_mul(cost::MEMBER))?;
            task.place = usize::try_from(times).unwrap_or(usize::MAX);
        }
        self.take_total(task)?;
        Ok((task.done - before_body < task.place).then(|| Next::weighed(body)))
    }

    #[inline]
    fn modified(
        &mut self,
        pool: PoolId,
        modifiers: &[Modifier<ValueId>],
        task: &mut Task,
    ) -> Result<Option<Next>> {
        if task.done == 0 {
            return Ok(Some(Next::members(pool)));
        }
        let has_computed = self.program.operands(task.node).len() > 1;
        while let Some(modifier) = modifiers.get(task.place) {
            if has_computed && let Some(next) = self.missing(task, modifier.operands()) {
                return Ok(Some(next));
            }
            let effect = modifier.settle(&mut self.scratch.rolled(task))?;
            self.modify(task.mark.members, &effect)?;
            task.place += 1;
        }
        Ok(None)
    }

    fn join(&mut self, terms: &[Term], task: &Task) -> Result<Option<Next>> {
        if let Some(Term::Member(sign, _)) = terms[..task.done].last() {
            let constant = sign.apply_to_values(&0.into(), &self.scratch.pop())?;
            self.push_total(constant)?;
        }
        Ok(terms.get(task.done).map(|term| match *term {
            Term::Pool(pool) => Next::members(pool),
            Term::Member(_, constant) => Next::weighed(constant),
        }))
    }

    /// Makes a member of the total that was just rolled, if one was.
    fn take_total(&mut self, task: &Task) -> Result<()> {
        if self.scratch.values.len() > task.mark.values {
            let total = self.scratch.pop();
            self.push_total(total)?;
        }
        Ok(())
    }

    /// A member that no step gave, as those of a bag are.
    pub(super) fn push_constant(&mut self, value: Value) -> Result<()> {
        self.budget.steps(cost::MEMBER)?;
        let entry = self.record.constant(&value);
        self.scratch.members.push(Member { value, die: NONE, entry });
        Ok(())
    }

    pub(super) fn push_total(&mut self, value: Value) -> Result<()> {
        self.budget.steps(cost::MEMBER)?;
        let entry = self.record.member(&value);
        self.scratch.members.push(Member { value, die: NONE, entry });
        Ok(())
    }

    /// A modifier on a name leaves the name as it was, so it is given copies. A total needs none.
    fn local(&mut self, slot: Slot, task: &Task) -> Result<Next> {
        let members = self.scratch.pools[self.held(slot)].clone();
        if task.want != Want::Members {
            self.charge_for_total(members.clone())?;
            return self.scratch.total(members).map(|total| self.give(total));
        }
        self.budget.steps(members.len() as u64 * cost::MEMBER)?;
        self.scratch.members.extend_from_within(members);
        if R::IS_ON {
            for member in &mut self.scratch.members[task.mark.members..] {
                member.entry = self.record.copy(member.entry);
            }
        }
        self.close_pool(task)
    }
}
