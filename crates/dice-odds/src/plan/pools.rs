//! From the node of a pool to the pools that it can be, once its counts, its choices and its modifiers'
//! numbers have been rolled.

use std::rc::Rc;

use dice_core::internals::program::{
    Faces, FunctionId, Id, PoolId, PoolOp, Term, ValueId, ValueOp,
};
use dice_core::internals::rules::{
    self, Amount, Arg, Choice, Effect, End, Modifier, Query, Question, Step, Test,
};
use dice_core::internals::{Kind, kind, no_faces};
use dice_core::{Die, Text, Value};

use super::Planner;
use super::depth::{DEEP, too_deep};
use super::names::{Binding, Unrolled};
use super::picks::Picks;
use crate::algebra::Odds;
use crate::budget::cost;
use crate::method::Method;
use crate::pool::{DieId, Measure, Pool, Reading, Relation, Source, keep_dice};
use crate::stop::{Attempt, Stop};
use crate::uses::is_symbol_pool;

impl Planner<'_> {
    #[inline]
    pub(super) fn total(&mut self, reader: ValueId, pool: PoolId) -> Attempt<Odds> {
        self.total_at_once(pool).transpose().unwrap_or_else(|| self.read(reader, pool))
    }

    /// The commonest totals take less time to solve than to set up as a pool, so they come first.
    #[inline(never)]
    fn total_at_once(&mut self, pool: PoolId) -> Attempt<Option<Odds>> {
        let (budget, program, methods) = (self.budget, self.program, self.methods());
        if let Some((count, sides)) = written_dice(&program[pool]) {
            return methods.attempt(Method::Dice, || Ok(Odds::dice(budget, count, 1, sides)?));
        }
        if let PoolOp::Dice { count: Arg::Computed(count), faces: Faces::Of(die) } = &program[pool]
            && kind(die).bound(End::High).and(kind(die).bound(End::Low)).is_some()
        {
            return methods.attempt(Method::RolledCount, || self.rolled_count(*count, die));
        }
        if let PoolOp::Modified { pool: dice, modifiers } = &program[pool]
            && let [Modifier::Rank { choice, end, count: Arg::Written(chosen) }] = modifiers[..]
            && let Some((count, sides)) = written_dice(&program[*dice])
        {
            let keep = Step::Rank { choice, end, count: Amount::Chosen.of(chosen)? };
            return methods.attempt(Method::Keep, || {
                keep_dice(budget, count, 1, sides, &[keep])?.ok_or(Stop::Declined)
            });
        }
        Ok(None)
    }

    /// For `(d20)d20`: one pass over the counts, in place of twenty pools.
    #[inline(never)]
    fn rolled_count(&mut self, count: ValueId, die: &Die) -> Attempt<Odds> {
        let counts = self.solve(count)?;
        let one = Pool::of(1, Source::Fresh(self.engine.meet(die)?));
        let one = self.engine.read(one, &mut [Reading::of(Measure::Total)])?;
        Ok(one.repeated_by(self.budget, &counts)?)
    }

    /// The odds of `reader`, which is the pool's total or a question about it.
    #[inline(never)]
    pub(super) fn read(&mut self, reader: ValueId, pool: impl Into<Id> + Copy) -> Attempt<Odds> {
        self.each_case(&mut |planner, picks| {
            let (pool, reading) = planner.asked(reader, pool.into(), picks)?;
            planner.engine.read(pool, &mut [reading])
        })
    }

    /// A pool, with what a node asks of it.
    pub(super) fn asked(
        &mut self,
        reader: ValueId,
        pool: Id,
        picks: &mut Picks,
    ) -> Attempt<(Pool, Reading)> {
        let pool = self.pool_behind(pool, picks)?;
        if let ValueOp::Ask { question: Question::Count { success, failure: None }, .. } =
            &self.program[reader]
            && let Some((relation, others)) = self.against(Choice::Keep, success, picks)?
        {
            return Ok((pool.against(relation, others), Reading::of(Measure::Answer(Query::Size))));
        }
        Ok((pool, self.reading(reader, picks)?))
    }

    #[inline(never)]
    pub(super) fn wins(&mut self, ours: PoolId, theirs: PoolId) -> Attempt<Odds> {
        self.each_case(&mut |planner, picks| {
            let (ours, theirs) = (planner.pool(ours, picks)?, planner.pool(theirs, picks)?);
            planner.engine.wins(&ours, &theirs)
        })
    }

    #[inline(never)]
    pub(super) fn symbols(
        &mut self,
        reader: ValueId,
        of: ValueId,
        names: &[Text],
    ) -> Attempt<Odds> {
        if is_symbol_pool(self.program, of) && self.methods().start(Method::Symbols) {
            return self.read(reader, of);
        }
        self.methods().note(Method::Combine);
        Ok(self
            .solve(of)?
            .map(self.budget, |value| rules::symbols(&value, names).map(Value::from))?)
    }

    /// A pool, or all the pools that a [sum of them](is_symbol_pool) adds up.
    #[inline(always)]
    pub(super) fn pool_behind(&mut self, id: impl Into<Id>, picks: &mut Picks) -> Attempt<Pool> {
        let id = id.into();
        match self.program.as_pool(id) {
            Some(pool) => self.pool(pool, picks),
            None => self.added_pools(id, picks),
        }
    }

    fn added_pools(&mut self, id: Id, picks: &mut Picks) -> Attempt<Pool> {
        let mut all = Pool::default();
        for &part in self.program.operands(id) {
            all.join(self.pool_behind(part, picks)?);
        }
        Ok(all)
    }

    pub(super) fn pool(&mut self, id: PoolId, picks: &mut Picks) -> Attempt<Pool> {
        self.budget.spend(150)?;
        self.gather(id, picks).map_err(|stop| stop.or_at(self.program.about(id).span))
    }

    fn gather(&mut self, id: PoolId, picks: &mut Picks) -> Attempt<Pool> {
        match &self.program[id] {
            PoolOp::Dice { count, faces } => self.dice(count, faces, picks),
            PoolOp::Members(totals) => self.totals(totals, picks),
            PoolOp::Repeat { times, body } => match self.amount(times, Amount::Repeats, picks)? {
                0 => Ok(Pool::default()),
                times => Ok(Pool::of(times, Source::Totals(self.solve_among(*body, picks.len())?))),
            },
            PoolOp::Draw { count, faces } => self.deal(count, faces, picks),
            PoolOp::Take { count, pool } => self.take(count, *pool, picks),
            PoolOp::Bag(faces) => self.bag(faces, picks),
            &PoolOp::Range(low, high) => self.range([low, high], picks),
            PoolOp::Each(each) => self.each(each, picks),
            PoolOp::Modified { pool, modifiers } => self.modified(*pool, modifiers, picks),
            PoolOp::Join(terms) => self.join(terms, picks),
            PoolOp::Label(inner, _) => self.pool(*inner, picks),
            PoolOp::Local(slot) => match &self.names[*slot] {
                Some(Binding::Hand(hand)) => {
                    self.budget.spend(cost([hand.len(), 60]))?;
                    Ok(Pool::of_hand(hand))
                }
                Some(Binding::Unrolled(Unrolled { pool, .. })) if pool.depth < DEEP => {
                    Ok(Pool::sharing(pool))
                }
                Some(Binding::Total(_) | Binding::Answers(..) | Binding::Unrolled(_)) | None => {
                    Err(Stop::Declined)
                }
            },
            PoolOp::Control(control) => self.deeper(|planner| planner.chosen(id, control, picks)),
        }
    }

    /// `None` if it has no faces.
    pub(super) fn die(
        &mut self,
        faces: &Faces<ValueId>,
        picks: &mut Picks,
    ) -> Attempt<Option<Die>> {
        self.budget.spend(5 * faces.steps())?;
        faces.settle(&mut |&operand| self.pick(operand, picks))
    }

    #[inline(never)]
    fn dice(
        &mut self,
        count: &Arg<ValueId>,
        faces: &Faces<ValueId>,
        picks: &mut Picks,
    ) -> Attempt<Pool> {
        let (count, die) = (self.amount(count, Amount::Dice, picks)?, self.die(faces, picks)?);
        let die = die.ok_or_else(no_faces)?;
        Ok(if count == 0 {
            Pool::default()
        } else {
            Pool::of(count, Source::Fresh(self.die_id(&die)?))
        })
    }

    #[inline]
    pub(super) fn die_id(&mut self, die: &Die) -> Attempt<DieId> {
        let Kind::Defined { function, .. } = *kind(die) else { return Ok(self.engine.meet(die)?) };
        let odds = self.deeper(|planner| planner.call(FunctionId::at(function as usize), &[]))?;
        Ok(self.engine.meet_defined(odds)?)
    }

    /// A member for each total.
    #[inline(never)]
    pub(super) fn totals(&mut self, totals: &[ValueId], picks: &Picks) -> Attempt<Pool> {
        let mut members = Vec::with_capacity(totals.len());
        for &total in totals {
            members.push(self.solve_among(total, picks.len())?);
        }
        Ok(grouped(&members))
    }

    #[inline(never)]
    fn modified(
        &mut self,
        pool: PoolId,
        modifiers: &[Modifier<ValueId>],
        picks: &mut Picks,
    ) -> Attempt<Pool> {
        let mut pool = self.pool(pool, picks)?;
        // A step that looks at one member at a time is copied to each part.
        self.budget.spend(cost([modifiers.len(), pool.breadth(), 50]))?;
        self.budget.check_room(cost([modifiers.len(), pool.breadth(), 4 * size_of::<Step>()]))?;
        modifiers.iter().try_for_each(|modifier| self.modify(&mut pool, modifier, picks))?;
        Ok(pool)
    }

    #[inline(never)]
    fn modify(
        &mut self,
        pool: &mut Pool,
        modifier: &Modifier<ValueId>,
        picks: &mut Picks,
    ) -> Attempt<()> {
        let against = match modifier {
            Modifier::Cancel { others } => {
                self.other_side(others, picks)?.map(|others| (Relation::Cancel, others))
            }
            Modifier::Filter { choice, test } => self.against(*choice, test, picks)?,
            _ => None,
        };
        match against {
            Some((_, others)) if pool.depth.max(others.depth) >= DEEP => return Err(too_deep()),
            Some((relation, others)) => *pool = std::mem::take(pool).against(relation, others),
            None => self.step(modifier, picks)?.into_iter().for_each(|step| pool.apply(step)),
        }
        Ok(())
    }

    /// What a test makes of a pool, and the other that it looks at, if there is one that has yet to be rolled.
    fn against(
        &mut self,
        choice: Choice,
        test: &Test<ValueId>,
        picks: &mut Picks,
    ) -> Attempt<Option<(Relation, Pool)>> {
        match test {
            Test::Among(others) => {
                Ok(self.other_side(others, picks)?.map(|others| (Relation::Among(choice), others)))
            }
            _ => self.against_place(choice, test, picks),
        }
    }

    /// The other side of a `.cancel` or a `.one_of` as a pool, unless its members are known already.
    fn other_side(&mut self, others: &Arg<ValueId>, picks: &mut Picks) -> Attempt<Option<Pool>> {
        let Some((&id, &ValueOp::Ask { pool, .. })) =
            others.computed().map(|id| (id, &self.program[*id]))
        else {
            return Ok(None);
        };
        let is_unrolled = !self.program.effects(id).is_certain() || self.reads_unrolled(id);
        (is_unrolled && self.methods().start(Method::Against))
            .then(|| self.deeper(|planner| planner.pool(pool, picks)))
            .transpose()
    }

    #[inline(never)]
    fn join(&mut self, terms: &[Term], picks: &mut Picks) -> Attempt<Pool> {
        let mut all = Pool::default();
        for term in terms {
            all.join(match *term {
                Term::Pool(pool) => self.pool(pool, picks)?,
                Term::Member(sign, constant) => {
                    Pool::of(1, Source::Shown(self.constant(sign, constant)?))
                }
            });
        }
        Ok(all)
    }

    /// What a node asks of its pool, leaving aside the pool's modifiers.
    pub(super) fn reading(&mut self, reader: ValueId, picks: &mut Picks) -> Attempt<Reading> {
        let measure = match &self.program[reader] {
            ValueOp::Symbols { names, .. } => Measure::Symbols(names.clone()),
            ValueOp::Ask { question, .. } => {
                Measure::Answer(question.settle(&mut |&number| self.pick(number, picks))?)
            }
            ValueOp::Total(_) | ValueOp::Local(_) | ValueOp::Label(..) => Measure::Total,
            other => unreachable!("{other:?} does not read a pool"),
        };
        Ok(Reading { ceiling: self.ceilings.of(reader), ..Reading::of(measure) })
    }

    /// The step of a modifier, if it changes a result.
    pub(super) fn step(
        &mut self,
        modifier: &Modifier<ValueId>,
        picks: &mut Picks,
    ) -> Attempt<Option<Step>> {
        Ok(match modifier.settle(&mut |&number| self.pick(number, picks))? {
            Effect::Change(step) => Some(step),
            Effect::Mark { .. } | Effect::Show => None,
        })
    }

    pub(super) fn amount(
        &mut self,
        arg: &Arg<ValueId>,
        amount: Amount,
        picks: &mut Picks,
    ) -> Attempt<u64> {
        Ok(amount.of(arg.settle(&mut |&number| self.pick(number, picks))?)?)
    }
}

/// The count and the sides of a pool like `4d6`.
#[inline]
fn written_dice(pool: &PoolOp) -> Option<(u64, u64)> {
    let PoolOp::Dice { count: Arg::Written(count), faces: Faces::Of(die) } = pool else {
        return None;
    };
    let Kind::Standard(sides) = kind(die) else { return None };
    Some((count.numerator() as u64, *sides))
}

/// Like totals that stand together, as in `pool(2d6, 2d6)`, are one group.
#[inline(never)]
fn grouped(totals: &[Rc<Odds>]) -> Pool {
    // Two rolls without a top may list the same weights and still differ in those that they do not.
    let is_alike =
        |a: &Rc<Odds>, b: &Rc<Odds>| a.tail.is_none() && b.tail.is_none() && a.lists_the_same(b);
    let mut all = Pool::default();
    for alike in totals.chunk_by(is_alike) {
        all.join(Pool::of(alike.len() as u64, Source::Totals(alike[0].clone())));
    }
    all
}
