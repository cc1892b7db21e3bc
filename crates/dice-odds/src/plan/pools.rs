//! From the node of a pool to the pools that it can be, once its counts and its modifiers' numbers
//! have been rolled. `(d4)d6` is one of four pools.

use std::collections::BTreeMap;
use std::rc::Rc;

use dashu_int::UBig;
use dice_core::internals::program::{Faces, Id, PoolId, PoolOp, Term, ValueId, ValueOp};
use dice_core::internals::rules::{self, Amount, Arg, Effect, End, Modifier, Sign, Step};
use dice_core::internals::{Kind, Yields, kind};
use dice_core::{Die, Result, Text, Value};

use super::{Binding, Planner};
use crate::algebra::{Mixer, Odds, Tail};
use crate::budget::cost;
use crate::pool::{Measure, Member, Pool, Reading, Source, keep_dice};
use crate::weights::big;

/// The numbers that a pool rolls before its dice, and which of their values is being tried. A pool
/// asks for the same ones in the same order whatever they are, so they turn like an odometer.
#[derive(Default)]
pub(super) struct Picks {
    dials: Vec<(Odds, usize)>,
    next: usize,
    /// The odds of the totals that are members, which are the same for every turn of the dials.
    totals: BTreeMap<ValueId, Rc<Odds>>,
}

impl Picks {
    pub fn is_certain(&self) -> bool {
        self.dials.iter().all(|(odds, _)| odds.only().is_some())
    }

    /// Goes on to the next case, and tells whether there was one.
    fn turn(&mut self) -> bool {
        self.next = 0;
        self.dials.iter_mut().any(|(odds, at)| {
            *at = (*at + 1) % odds.len();
            *at > 0
        })
    }
}

impl Planner<'_> {
    #[inline]
    pub(super) fn total(&mut self, reader: ValueId, pool: PoolId) -> Result<Odds> {
        if self.engine.shortcuts
            && let Some(odds) = self.total_at_once(pool).transpose()
        {
            return odds;
        }
        self.read(reader, pool)
    }

    /// The commonest totals take less time to solve than to set up as a pool, so they come first.
    #[inline(never)]
    fn total_at_once(&mut self, pool: PoolId) -> Result<Option<Odds>> {
        let (budget, program) = (self.budget, self.program);
        if let Some((count, sides)) = written_dice(&program[pool]) {
            return Odds::dice(budget, count, 1, sides).map(Some);
        }
        if let PoolOp::Dice { count: Arg::Computed(count), faces: Faces::Of(die) } = &program[pool]
            && kind(die).bound(End::High).and(kind(die).bound(End::Low)).is_some()
        {
            return self.rolled_count(*count, die).map(Some);
        }
        if let PoolOp::Modified { pool: dice, modifiers } = &program[pool]
            && let [Modifier::Rank { choice, end, count: Arg::Written(chosen) }] = modifiers[..]
            && let Some((count, sides)) = written_dice(&program[*dice])
        {
            let keep = Step::Rank { choice, end, count: Amount::Chosen.of(chosen)? };
            return keep_dice(budget, count, 1, sides, &[keep]);
        }
        Ok(None)
    }

    /// For `(d20)d20`: one pass over the counts, in place of twenty pools.
    #[inline(never)]
    fn rolled_count(&mut self, count: ValueId, die: &Die) -> Result<Odds> {
        let counts = self.solve(count)?;
        let one = Pool::of(1, Source::Fresh(self.engine.meet(die)?));
        let one = self.engine.read(one, &mut [Reading::of(Measure::Total)])?;
        one.repeated_by(self.budget, &counts)
    }

    /// The odds of `reader`, which is the pool's total or a question about it.
    #[inline(never)]
    pub(super) fn read(&mut self, reader: ValueId, pool: impl Into<Id> + Copy) -> Result<Odds> {
        self.each_case(&mut |planner, picks| {
            let pool = planner.pool_behind(pool, picks)?;
            let reading = planner.reading(reader, picks)?;
            planner.engine.read(pool, &mut [reading])
        })
    }

    #[inline(never)]
    pub(super) fn wins(&mut self, ours: PoolId, theirs: PoolId) -> Result<Odds> {
        self.each_case(&mut |planner, picks| {
            let (ours, theirs) = (planner.pool(ours, picks)?, planner.pool(theirs, picks)?);
            planner.engine.wins(&ours, &theirs)
        })
    }

    #[inline(never)]
    pub(super) fn symbols(&mut self, reader: ValueId, of: ValueId, names: &[Text]) -> Result<Odds> {
        if self.engine.shortcuts && self.is_symbol_pool(of) {
            return self.read(reader, of);
        }
        self.solve(of)?.map(self.budget, |value| rules::symbols(&value, names).map(Value::from))
    }

    /// Whether a value is the sum of symbol dice, whose symbols can then be counted die by die.
    pub(super) fn is_symbol_pool(&self, id: ValueId) -> bool {
        let about = self.program.about(id);
        about.is_sum_of_pools
            && [Yields::SYMBOLS, Yields::SYMBOLS.or(Yields::NUMBER)].contains(&about.yields)
    }

    /// Mixes the odds of every case of what `solve` picks.
    pub(super) fn each_case(
        &mut self,
        solve: &mut dyn FnMut(&mut Self, &mut Picks) -> Result<Odds>,
    ) -> Result<Odds> {
        let mut picks = Picks::default();
        let mut odds = solve(self, &mut picks)?;
        if picks.dials.is_empty() {
            return Ok(odds);
        }
        let dials = || picks.dials.iter().map(|(odds, _)| odds);
        let cases = dials().fold(1_u64, |cases, odds| cases.saturating_mul(odds.len() as u64));
        self.budget.afford(cases.saturating_mul(500))?;
        let total = dials().map(|odds| &odds.total).product();
        let tail = dials().fold(Tail::None, |tail, odds| tail.either(&odds.tail));
        let mut mixer = Mixer::new(self.budget);
        loop {
            let ways: UBig =
                picks.dials.iter().map(|(odds, at)| big::from_words(odds.table.row(*at))).product();
            mixer.add(odds, ways, &total)?;
            if !picks.turn() {
                return mixer.finish(&tail);
            }
            odds = solve(self, &mut picks)?;
        }
    }

    /// A pool, or all the pools that a [sum of them](Self::is_symbol_pool) adds up.
    #[inline(always)]
    pub(super) fn pool_behind(&mut self, id: impl Into<Id>, picks: &mut Picks) -> Result<Pool> {
        let id = id.into();
        match self.program.as_pool(id) {
            Some(pool) => self.pool(pool, picks),
            None => self.added_pools(id, picks),
        }
    }

    fn added_pools(&mut self, id: Id, picks: &mut Picks) -> Result<Pool> {
        let mut all = Pool::default();
        for &part in self.program.operands(id) {
            all.join(self.pool_behind(part, picks)?);
        }
        Ok(all)
    }

    pub(super) fn pool(&mut self, id: PoolId, picks: &mut Picks) -> Result<Pool> {
        self.budget.spend(150)?;
        self.gather(id, picks).map_err(|error| error.or_at(self.program.about(id).span))
    }

    fn gather(&mut self, id: PoolId, picks: &mut Picks) -> Result<Pool> {
        match &self.program[id] {
            PoolOp::Dice { count, faces } => self.dice(count, faces, picks),
            PoolOp::Members(totals) => self.totals(totals, picks),
            PoolOp::Repeat { times, body } => match self.amount(times, Amount::Repeats, picks)? {
                0 => Ok(Pool::default()),
                times => Ok(Pool::of(times, Source::Totals(self.member(*body, picks)?))),
            },
            PoolOp::Modified { pool, modifiers } => self.modified(*pool, modifiers, picks),
            PoolOp::Join(terms) => self.join(terms, picks),
            PoolOp::Label(inner, _) => self.pool(*inner, picks),
            PoolOp::Local(slot) => {
                let Some(Binding::Hand(hand)) = &self.bindings[slot.index()] else {
                    unreachable!("a pool that stands for its answers is only ever asked")
                };
                self.budget.spend(cost([hand.len(), 60]))?;
                Ok(Pool::of_hand(hand))
            }
        }
    }

    #[inline(never)]
    fn dice(
        &mut self,
        count: &Arg<ValueId>,
        faces: &Faces<ValueId>,
        picks: &mut Picks,
    ) -> Result<Pool> {
        let count = self.amount(count, Amount::Dice, picks)?;
        let die = match faces {
            Faces::Of(die) => self.engine.meet(die)?,
            Faces::Sides(sides) => {
                let sides = self.amount(&Arg::Computed(*sides), Amount::Sides, picks)?;
                self.engine.meet(&Die::standard(sides)?)?
            }
        };
        Ok(Pool::of(count, Source::Fresh(die)))
    }

    /// A member for each total.
    #[inline(never)]
    pub(super) fn totals(&mut self, totals: &[ValueId], picks: &mut Picks) -> Result<Pool> {
        let mut members = Vec::with_capacity(totals.len());
        for &total in totals {
            members.push(self.member(total, picks)?);
        }
        Ok(grouped(&members))
    }

    fn member(&mut self, total: ValueId, picks: &mut Picks) -> Result<Rc<Odds>> {
        if let Some(known) = picks.totals.get(&total) {
            return Ok(known.clone());
        }
        let odds = Rc::new(self.solve(total)?);
        picks.totals.insert(total, odds.clone());
        Ok(odds)
    }

    #[inline(never)]
    fn modified(
        &mut self,
        pool: PoolId,
        modifiers: &[Modifier<ValueId>],
        picks: &mut Picks,
    ) -> Result<Pool> {
        let mut pool = self.pool(pool, picks)?;
        // A step that looks at one member at a time is copied to each part.
        self.budget.spend(cost([modifiers.len(), pool.breadth(), 50]))?;
        self.budget.check_room(cost([modifiers.len(), pool.breadth(), 4 * size_of::<Step>()]))?;
        self.steps(modifiers, picks)?.into_iter().for_each(|step| pool.apply(step));
        Ok(pool)
    }

    #[inline(never)]
    fn join(&mut self, terms: &[Term], picks: &mut Picks) -> Result<Pool> {
        let mut all = Pool::default();
        for term in terms {
            all.join(match *term {
                Term::Pool(pool) => self.pool(pool, picks)?,
                Term::Member(sign, constant) => self.constant(sign, constant)?,
            });
        }
        Ok(all)
    }

    fn constant(&mut self, sign: Sign, term: ValueId) -> Result<Pool> {
        let value = sign.apply_to_values(&0.into(), &self.solve(term)?.value(0))?;
        Ok(Pool::of(1, Source::Shown(Member { value, die: None })))
    }

    /// What a node asks of its pool, leaving aside the pool's modifiers.
    pub(super) fn reading(&mut self, reader: ValueId, picks: &mut Picks) -> Result<Reading> {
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

    /// The steps of those modifiers that change a result.
    pub(super) fn steps(
        &mut self,
        modifiers: &[Modifier<ValueId>],
        picks: &mut Picks,
    ) -> Result<Vec<Step>> {
        let mut steps = Vec::with_capacity(modifiers.len());
        for modifier in modifiers {
            match modifier.settle(&mut |&number| self.pick(number, picks))? {
                Effect::Change(step) => steps.push(step),
                Effect::Mark { .. } | Effect::Show => {}
            }
        }
        Ok(steps)
    }

    fn amount(&mut self, arg: &Arg<ValueId>, amount: Amount, picks: &mut Picks) -> Result<u64> {
        amount.of(arg.settle(&mut |&number| self.pick(number, picks))?)
    }

    /// The value of a computed operand in the case that is being tried.
    fn pick(&mut self, id: ValueId, picks: &mut Picks) -> Result<Value> {
        if picks.next == picks.dials.len() {
            picks.dials.push((self.solve(id)?.compact(self.budget)?, 0));
        }
        let (odds, at) = &picks.dials[picks.next];
        picks.next += 1;
        Ok(odds.value(*at))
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
    let is_alike = |a: &Rc<Odds>, b: &Rc<Odds>| {
        a.tail.is_none() && b.tail.is_none() && a.total == b.total && a.entries().eq(b.entries())
    };
    let mut all = Pool::default();
    for alike in totals.chunk_by(is_alike) {
        all.join(Pool::of(alike.len() as u64, Source::Totals(alike[0].clone())));
    }
    all
}
