//! From a program to its odds, node by node. Parts that share no `let` name are independent.
//!
//! The planner recurses once for each level of the roll. Its larger methods are `#[inline(never)]`
//! so that their locals are on the stack only where a roll has such a node, and not at every level.

mod binding;
mod ceiling;
mod choice;
mod linear;
mod pools;
mod uses;

use dice_core::internals::program::{Program, ValueId, ValueOp};
use dice_core::internals::rules::{self, Arg, End, Factor, Sign, Unary};
use dice_core::internals::{Subject, combine, sorts};
use dice_core::{Combined, Number, Result, Value};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use binding::Binding;
pub(crate) use ceiling::Ceilings;
use pools::Picks;

use crate::algebra::{Collector, Odds};
use crate::budget::{Budget, LEAST_COUNTED_BYTES, Lease, cost};
use crate::pool::Engine;
use crate::weights::big;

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
    known: IndexMap<Case, Odds, FxBuildHasher>,
    room: Lease,
}

/// A node, with what each of its free names stands for.
type Case = (ValueId, Vec<Option<Binding>>);

impl<'a> Planner<'a> {
    #[inline]
    pub fn new(engine: Engine<'a>, program: &'a Program, ceilings: &'a Ceilings) -> Self {
        let (varying, known, room) = Default::default();
        let bindings = vec![None; program.slots()];
        Self { budget: engine.budget, engine, program, ceilings, bindings, varying, known, room }
    }

    #[inline]
    pub fn subject(&mut self, subject: &Subject) -> Result<Odds> {
        match subject {
            Subject::Expr(_) => self.solve(self.program.root()),
            Subject::Combined(combined) => self.combined(combined),
        }
    }

    #[inline]
    fn solve(&mut self, id: ValueId) -> Result<Odds> {
        self.budget.spend(100 + cost([self.varying, 4]))?;
        let odds = if self.varying == 0 { self.node(id) } else { self.node_with_names(id) };
        odds.map_err(|error| error.or_at(self.program.about(id).span))
    }

    fn node_with_names(&mut self, id: ValueId) -> Result<Odds> {
        let about = self.program.about(id);
        let names = about.free.as_slice().len();
        let recurs = about.has_dice && names < self.varying && self.engine.shortcuts;
        if let Some(known) = self.recall(id, recurs) {
            return known;
        }
        let outer = std::mem::replace(&mut self.varying, names);
        let mut odds = self.node(id);
        self.varying = outer;
        if recurs {
            self.remember(id, &mut odds);
        }
        odds
    }

    /// The odds of a node, if it is a question that has been answered or it has been solved before.
    #[inline(never)]
    fn recall(&self, id: ValueId, recurs: bool) -> Option<Result<Odds>> {
        if let Some(answer) = self.answered(id) {
            return Some(Ok(Odds::certain(answer)));
        }
        recurs.then(|| self.known.get(&self.case_of(id)))?.map(|known| known.copy(self.budget))
    }

    /// Keeps the odds of a node, or turns them into an error if there is no room.
    #[inline(never)]
    fn remember(&mut self, id: ValueId, solved: &mut Result<Odds>) {
        let Ok(odds) = solved else { return };
        let case = self.case_of(id);
        // Larger odds hold a lease of their own.
        let bytes = 600 + cost([case.1.len(), 64]) + odds.bytes().min(LEAST_COUNTED_BYTES);
        match self.budget.extend(&mut self.room, bytes).and_then(|()| odds.copy(self.budget)) {
            Ok(copy) => _ = self.known.insert(case, copy),
            Err(error) => *solved = Err(error),
        }
    }

    fn case_of(&self, id: ValueId) -> Case {
        let free = self.program.about(id).free.as_slice();
        (id, free.iter().map(|slot| self.bindings[slot.index()].clone()).collect())
    }

    fn node(&mut self, id: ValueId) -> Result<Odds> {
        match self.program[id] {
            ValueOp::Constant(ref value) => Ok(Odds::certain(value.clone())),
            ValueOp::Variable(number) => Ok(Odds::certain(number.unwrap_or_default().into())),
            ValueOp::Local(slot) => match &self.bindings[slot.index()] {
                Some(Binding::Total(value)) => Ok(Odds::certain(value.clone())),
                _ => unreachable!("a name that stands for its answers is only ever asked"),
            },
            ValueOp::Total(pool) => self.total(id, pool),
            ValueOp::Ask { pool, .. } => self.read(id, pool),
            ValueOp::Wins(ours, theirs) => self.wins(ours, theirs),
            ValueOp::Sum(ref terms) => self.sum(terms),
            ValueOp::Product(ref factors) => self.product(factors),
            ValueOp::Let { slot, body } => self.bind(slot, body),
            ValueOp::If { condition, then, otherwise } => self.branch(condition, then, otherwise),
            ValueOp::Case { subject, ref arms, otherwise } => self.case(subject, arms, otherwise),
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
            let extended = |all: &Value, next: &Value| {
                Ok(all.as_tuple().into_iter().flatten().chain([next]).cloned().collect())
            };
            tuple = tuple.combine(self.budget, &self.solve(part)?, extended)?;
        }
        Ok(tuple)
    }

    fn combined(&mut self, combined: &Combined) -> Result<Odds> {
        let budget = self.budget;
        if !sorts(combined) {
            let finish =
                |totals: Value| Ok(combine(combined, totals.as_tuple().unwrap_or_default()));
            return self.solve(self.program.root())?.map(budget, finish);
        }
        let root = self.program.operands(self.program.root());
        let parts: Vec<_> = root.iter().filter_map(|&part| self.program.as_value(part)).collect();
        let pool = self.totals(&parts, &mut Picks::default())?;
        let hands = self.engine.sorted_hands(&pool)?;
        let mut results = Collector::new(budget, hands.total.clone());
        for (hand, ways) in hands.iter() {
            let totals: Vec<_> = hand.iter().map(|member| member.value.clone()).collect();
            results.add(combine(combined, &totals), &big::words(ways), &[1])?;
        }
        results.finish(hands.tail())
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
        (None, _) => Ok(term),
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
