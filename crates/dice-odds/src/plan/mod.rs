//! From a program to its odds, node by node. Parts that share no `let` name are independent.
//!
//! The planner recurses once for each level of the roll, up to a [depth]. Its larger methods are
//! `#[inline(never)]` so that their locals are on the stack only where a roll has such a node.

mod answers;
mod binding;
mod calls;
mod ceiling;
mod certain;
mod choice;
mod combined;
mod depth;
mod fold;
mod group;
mod linear;
mod names;
mod picks;
mod pools;
mod process;
mod residue;
mod together;
mod uses;

use std::rc::Rc;

use dice_core::internals::Subject;
use dice_core::internals::program::{Control, Id, Op, PoolOp, Program, ValueId, ValueOp};
use dice_core::internals::rules::{self, Arg, End, Factor, Sign, Unary};
use dice_core::{Number, Result, Value};

use answers::Answers;
use calls::Calls;
pub(crate) use ceiling::Ceilings;
use depth::{DEEP, Deferred};
use names::{Binding, Cases};

use crate::algebra::Odds;
use crate::budget::{Budget, LEAST_COUNTED_BYTES, Lease, cost};
use crate::pool::{Engine, unshareable};

pub(crate) struct Planner<'a> {
    budget: &'a Budget<'a>,
    engine: Engine<'a>,
    program: &'a Program,
    ceilings: &'a Ceilings,
    /// By slot: what each name that is in force stands for.
    bindings: Vec<Option<Binding>>,
    /// How many names the node above depends on. In `let a = d6; let b = d6; (a)d8 + b` the sum
    /// depends on two and `(a)d8` on one, so its odds are the same for each `b` and worth keeping.
    varying: usize,
    /// The odds of such nodes, by what their own names stand for.
    known: Cases<Rc<Odds>>,
    /// The same for all that is asked of a `let` pool, by its slot.
    asked: Cases<Rc<Answers>>,
    /// The pools that choices and calls have come to, each with what its names stood for. The odds of a
    /// choice of pools are those of a place in this list.
    leaves: Cases<()>,
    /// Whether a `let` within a pool may be left unlisted, for the joint walk; and whether one has been.
    may_share: bool,
    has_shared: bool,
    calls: Calls,
    depth: u32,
    deferred: Option<Deferred>,
    /// These two are made when first needed, which for most rolls is never.
    scratch: Option<Box<residue::Scratch>>,
    solved_lets: Option<Box<residue::Solved>>,
    room: Lease,
}

impl<'a> Planner<'a> {
    #[inline]
    pub fn new(engine: Engine<'a>, program: &'a Program, ceilings: &'a Ceilings) -> Self {
        let (
            varying,
            known,
            asked,
            leaves,
            may_share,
            has_shared,
            depth,
            deferred,
            scratch,
            solved_lets,
            room,
        ) = Default::default();
        let (budget, bindings, calls) =
            (engine.budget, vec![None; program.slots()], Calls::new(program));
        Self {
            budget,
            engine,
            program,
            ceilings,
            bindings,
            varying,
            known,
            asked,
            leaves,
            may_share,
            has_shared,
            calls,
            depth,
            deferred,
            scratch,
            solved_lets,
            room,
        }
    }

    #[inline]
    pub fn subject(&mut self, subject: &Subject) -> Result<Odds> {
        self.within_the_stack(|planner| match subject {
            Subject::Expr(_) => planner.solve(planner.program.root()),
            Subject::Combined(combined) => planner.combined(combined),
        })
    }

    #[inline]
    fn solve(&mut self, id: ValueId) -> Result<Odds> {
        if self.is_certain(id) {
            return self.evaluate(id).map(Odds::certain);
        }
        self.budget.spend(100 + cost([self.varying, 4]))?;
        let odds = if self.varying == 0 { self.node(id) } else { self.node_with_names(id) };
        odds.map_err(|error| error.or_at(self.program.about(id).span))
    }

    /// The odds of a value, or of which pool a choice of pools comes to.
    fn outcome(&mut self, id: Id) -> Result<Odds> {
        match (self.program.as_value(id), &self.program[id]) {
            (Some(value), _) => self.solve(value),
            (_, Op::Pool(PoolOp::Control(control))) if !self.is_leaf(id, control) => self
                .deeper(|planner| planner.control(id, control))
                .map_err(|error| error.or_at(self.program.about(id).span)),
            _ => self.leaf(id).map(Odds::certain),
        }
    }

    /// As [`Self::solve`], with no copy of odds that are kept.
    #[inline(never)]
    fn solve_shared(&mut self, id: ValueId) -> Result<Rc<Odds>> {
        if !self.recurs(id) || self.answered(id).is_some() {
            return self.solve(id).map(Rc::new);
        }
        self.budget.spend(100)?;
        let names = self.program.about(id).free.as_slice();
        if let Some(known) = self.known.find(id.index(), names, &self.bindings) {
            return Ok(self.known[known].clone());
        }
        let (outer, doubts) =
            (std::mem::replace(&mut self.varying, names.len()), self.calls.doubts());
        let odds = self.node(id);
        self.varying = outer;
        let odds = Rc::new(odds.map_err(|error| error.or_at(self.program.about(id).span))?);
        if doubts == self.calls.doubts() {
            self.keep(id, &odds)?;
        }
        Ok(odds)
    }

    /// Keeps the odds of a node, for whenever its names stand for what they now do.
    fn keep(&mut self, id: ValueId, odds: &Rc<Odds>) -> Result<()> {
        let names = self.program.about(id).free.as_slice();
        // Larger odds hold a lease of their own.
        self.budget.extend(
            &mut self.room,
            600 + cost([names.len(), 64]) + odds.bytes().min(LEAST_COUNTED_BYTES),
        )?;
        self.known.insert(id.index(), names, &self.bindings, odds.clone());
        Ok(())
    }

    /// Whether a node will be met again with its names standing for what they now do.
    #[inline]
    fn recurs(&self, id: ValueId) -> bool {
        let about = self.program.about(id);
        about.draws && about.free.as_slice().len() < self.varying && self.engine.shortcuts
    }

    fn node_with_names(&mut self, id: ValueId) -> Result<Odds> {
        if let Some(answer) = self.answered(id) {
            return Ok(Odds::certain(answer));
        }
        if self.recurs(id) {
            return self.solve_shared(id)?.copy(self.budget);
        }
        let outer =
            std::mem::replace(&mut self.varying, self.program.about(id).free.as_slice().len());
        let odds = self.node(id);
        self.varying = outer;
        odds
    }

    #[inline]
    fn node(&mut self, id: ValueId) -> Result<Odds> {
        // Arithmetic may go on, as in `max(p) - d4`, since each question in it is either supposed or refused.
        let is_arithmetic = || {
            matches!(
                self.program[id],
                ValueOp::Sum(_) | ValueOp::Product(_) | ValueOp::Unary(..) | ValueOp::Extreme(..)
            )
        };
        if self.uses_shared(id) && !is_arithmetic() {
            return Err(unshareable());
        }
        if self.depth >= DEEP && !self.calls.is_running() {
            return self.deep_node(id);
        }
        if self.budget.leeway().is_none() {
            return self.deeper(|planner| planner.by_kind(id));
        }
        self.deeper(|planner| planner.by_kind(id))?.approximated(self.budget)
    }

    fn by_kind(&mut self, id: ValueId) -> Result<Odds> {
        match self.program[id] {
            ValueOp::Constant(ref value) => Ok(Odds::certain(value.clone())),
            ValueOp::Variable(number) => Ok(Odds::certain(number.unwrap_or_default().into())),
            ValueOp::Local(slot) => self.local(slot).map(Odds::certain),
            ValueOp::Total(pool) => self.total(id, pool),
            ValueOp::Ask { pool, .. } => self.read(id, pool),
            ValueOp::Wins(ours, theirs) => self.wins(ours, theirs),
            ValueOp::Sum(ref terms) => self.sum(terms),
            ValueOp::Product(ref factors) => self.product(factors),
            ValueOp::Control(Control::Inlined { body, .. }) => self.solve(body),
            ValueOp::Control(ref control @ Control::Let { .. })
                if self.engine.shortcuts
                    && self.program.about(id).draws
                    && self.program.about(id).free.as_slice().len() > 1 =>
            {
                self.by_residue(id, control)
            }
            ValueOp::Control(ref control) => self.control(id.into(), control),
            ValueOp::Fold { pool, start, function } => self.fold(pool, start, function),
            ValueOp::Logic(logic, ref operands) => self.logic(logic, operands),
            ValueOp::Tuple(ref parts) => self.tuple(parts),
            ValueOp::Symbols { of, ref names } => self.symbols(id, of, names),
            ValueOp::Label(inner, _) => self.solve(inner),
            ValueOp::Unary(operator, operand) => self.unary(operator, operand),
            ValueOp::Extreme(end, ref totals) => self.extreme(end, totals),
            ValueOp::Compare(comparison, left, right) => {
                self.both(left, &Arg::Computed(right), &|budget, a, b| {
                    a.compared(budget, comparison, b)
                })
            }
            ValueOp::Power(base, exponent) => {
                self.arithmetic(base, &Arg::Computed(exponent), &rules::power)
            }
            ValueOp::Round { mode, value, ref places } => {
                self.arithmetic(value, places, &|value, places| rules::round(mode, value, places))
            }
        }
    }

    fn arg(&mut self, arg: &Arg<ValueId>) -> Result<Odds> {
        match arg {
            Arg::Written(number) => Ok(Odds::certain((*number).into())),
            Arg::Computed(id) => self.solve(*id),
        }
    }

    #[inline(never)]
    fn both(
        &mut self,
        left: ValueId,
        right: &Arg<ValueId>,
        join: &dyn Fn(&Budget, &Odds, &Odds) -> Result<Odds>,
    ) -> Result<Odds> {
        join(self.budget, &self.solve(left)?, &self.arg(right)?)
    }

    /// Applies a rule to each pair of numbers.
    fn arithmetic(
        &mut self,
        left: ValueId,
        right: &Arg<ValueId>,
        rule: &dyn Fn(Number, Number) -> Result<Number>,
    ) -> Result<Odds> {
        let apply = |a: &Value, b: &Value| rule(a.try_into()?, b.try_into()?).map(Value::from);
        self.both(left, right, &|budget, a, b| a.combine(budget, b, apply))
    }

    #[inline(never)]
    fn unary(&mut self, operator: Unary, operand: ValueId) -> Result<Odds> {
        let operand = self.solve(operand)?;
        match operator {
            Unary::Negate => operand.negated(self.budget),
            Unary::Abs | Unary::Not => operand
                .map(self.budget, |value| operator.apply((&value).try_into()?).map(Value::from)),
        }
    }

    #[inline(never)]
    fn extreme(&mut self, end: End, totals: &[ValueId]) -> Result<Odds> {
        let first = self.solve(totals[0])?;
        totals[1..]
            .iter()
            .try_fold(first, |best, &next| best.extreme(self.budget, end, &self.solve(next)?))
    }

    #[inline(never)]
    fn sum(&mut self, terms: &[(Sign, ValueId)]) -> Result<Odds> {
        let mut total = None;
        for &(sign, id) in terms {
            let term = self.solve(id)?;
            total = Some(
                add_term(self.budget, total, sign, term)
                    .and_then(|sum| sum.approximated(self.budget))
                    .map_err(|error| error.or_at(self.program.about(id).span))?,
            );
        }
        Ok(total.unwrap_or_else(|| Odds::certain(0.into())))
    }

    #[inline(never)]
    fn product(&mut self, factors: &[(Factor, ValueId)]) -> Result<Odds> {
        let mut product = self.solve(factors[0].1)?;
        for &(by, id) in &factors[1..] {
            let factor = self.solve(id)?;
            product = product
                .by(self.budget, by, &factor)
                .map_err(|error| error.or_at(self.program.about(id).span))?;
        }
        Ok(product)
    }

    #[inline(never)]
    fn tuple(&mut self, parts: &[ValueId]) -> Result<Odds> {
        let mut tuple = Odds::certain(Value::Tuple([].into()));
        for &part in parts {
            tuple = tuple.followed_by(self.budget, &self.solve(part)?)?;
        }
        Ok(tuple)
    }
}

#[inline(never)]
fn add_term(budget: &Budget, total: Option<Odds>, sign: Sign, term: Odds) -> Result<Odds> {
    // Tuples of answers can be added, but a text or a tuple in a written sum is an error.
    if term.ends().is_none() {
        term.entries()
            .try_for_each(|(value, _)| sign.apply_to_values(&0.into(), &value).map(drop))?;
    }
    match (total, sign) {
        (None, Sign::Plus) => Ok(term),
        (None, Sign::Minus) => term.negated(budget),
        (Some(total), Sign::Plus) => total.plus(budget, &term),
        // The least number has no negative, but can still be subtracted.
        (Some(total), Sign::Minus)
            if total.ends().is_none()
                || term.ends().is_some_and(|(low, _)| low.numerator() == i64::MIN) =>
        {
            total.combine(budget, &term, |a, b| sign.apply_to_values(a, b))
        }
        (Some(total), Sign::Minus) => total.plus(budget, &term.negated(budget)?),
    }
}
