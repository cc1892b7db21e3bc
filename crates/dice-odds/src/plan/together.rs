//! Several `let` pools that are asked things together, on one walk.
//!
//! In `let a = 6d10; let b = 6d10; wins(a, b) - wins(b, a)`, no answer about `a` alone is enough. So `b`
//! is rolled with it, ahead of its own `let`, and both names stand for the answers of the two `wins`. A
//! later number that a question needs, as in `count(p>=t)`, is likewise rolled ahead.
//!
//! One answer may go into another question, as in `count(p = max(p))`. Unless the walk can [find it on its
//! way](super::contests), each such answer is supposed in turn, and the rolls in which it does not come true are left out.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use dice_core::Value;
use dice_core::internals::program::{Bound, Id, Slot, ValueId, ValueOp};
use dice_core::internals::rules::Question;

use super::Planner;
use super::binding::Let;
use super::contests::Contest;
use super::group::Group;
use super::linear::sums_of_readers;
use super::memo::Solved;
use super::names::{Binding, Place, Places, Unrolled};
use super::picks::Picks;
use super::residue::Residues;
use crate::algebra::{Mixer, Odds, Residue, sorted_rolls};
use crate::budget::cost;
use crate::method::Method;
use crate::pool::{Asked, FoldSteps, Next, Pool};
use crate::stop::{Attempt, Stop};
use crate::uses::{self, FEW_COUNTS};

/// No more than this need be compared, to know that there are too many.
const MANY_COUNTS: usize = 64;
/// With more combinations of counts than this, it pays to merge them during the walk.
const MAX_LISTED: u64 = 10_000;

/// About what one question costs for each hand that is listed, and the least that a walk is allowed.
const WORK_FOR_A_HAND: usize = 1500;
const LEAST_ATTEMPT: u64 = 1_000_000;

/// Some readers, and the numbers whose values go with their answers.
#[derive(Clone, Copy)]
struct Inquiry<'i> {
    readers: &'i [ValueId],
    numbers: &'i [Slot],
    /// A body, if answers that it cannot tell apart are to be merged.
    body: Option<Id>,
    /// The [sums of readers](sums_of_readers) whose terms need not be told apart.
    sums: &'i [Vec<(i64, usize)>],
    contests: &'i BTreeMap<ValueId, Contest>,
}

/// The planner, as a walk that merges answers sees it.
struct Merger<'m, 'a> {
    planner: &'m mut Planner<'a>,
    pools: &'m [Slot],
    readers: &'m [ValueId],
    body: Id,
    /// It stands for each of the pools, which are not looked at.
    no_pool: Rc<Pool>,
    residues: Residues,
}

impl<'a> Planner<'a> {
    /// For the pools of a `let` and of those that follow it, if their counts have too many combinations to
    /// list. A count of each face of two `10d6` has nine million.
    #[inline(never)]
    pub(super) fn many_counts(&mut self, first: Let) -> Attempt<Solved> {
        let (mut pools, mut combinations, mut next) = (BTreeSet::new(), 1_u64, Some(first));
        while let Some(Let { slot, value: Bound::Pool(pool), body }) = next
            && let Some(counts) = self.different_counts(slot).filter(|&counts| counts >= FEW_COUNTS)
            && self.has_its_names(pool.into())
        {
            let size = self.pool(pool, &mut Picks::sharing())?.size();
            combinations = combinations.saturating_mul(sorted_rolls(size, counts + 1));
            pools.insert(slot);
            next = self.next_let(body);
        }
        // Three counts of one pool are better found all at once, however many combinations they have.
        let is_varied = pools.len() > 1 || self.different_counts(first.slot) > Some(FEW_COUNTS);
        if combinations <= MAX_LISTED || !is_varied {
            return Err(Stop::Declined);
        }
        self.together(first, Some(pools))
    }

    fn different_counts(&self, slot: Slot) -> Option<usize> {
        let mut questions = Vec::new();
        if !uses::may_have_many_counts(self.program, slot) {
            return None;
        }
        for &reader in uses::questions(self.program, slot)?.iter().take(MANY_COUNTS) {
            if let ValueOp::Ask { question: question @ Question::Count { .. }, .. } =
                &self.program[reader]
            {
                questions.extend(Some(question).filter(|new| !questions.contains(new)));
            }
        }
        Some(questions.len())
    }

    /// It declines if the body does something with the pools that no walk can answer beforehand. The answers
    /// about `many_counts` are merged during the walk.
    #[inline(never)]
    pub(super) fn together(
        &mut self,
        first: Let,
        many_counts: Option<BTreeSet<Slot>>,
    ) -> Attempt<Solved> {
        let (program, body) = (self.program, many_counts.is_some().then_some(first.body));
        let mut group =
            self.group(many_counts.unwrap_or_else(|| [first.slot].into()), first.body)?;
        let (readers, numbers) =
            (Vec::from_iter(group.readers.clone()), Vec::from_iter(group.rolled_numbers()));
        let mut places: Vec<_> = readers.iter().copied().zip(0..).collect();
        for (&number, at) in numbers.iter().zip(readers.len()..) {
            let readers = &program[number].uses.readers;
            if readers.iter().any(|&reader| program.about(reader).name.is_none()) {
                return Err(Stop::Declined);
            }
            places.extend(readers.iter().map(|&reader| (reader, at)));
        }
        let names = group.needs(&readers).names;
        let later = names
            .iter()
            .filter(|&&slot| slot != first.slot)
            .filter_map(|&slot| program[slot].bound);
        let mut ahead = later.map(Id::from).chain(readers.iter().map(|&reader| reader.into()));
        // A pool that nothing reads still has its errors, which are found when its hands are listed.
        if !group.pools.is_subset(&names)
            || !ahead.all(|id| program.effects(id).may_be_tried_ahead())
        {
            return Err(Stop::Declined);
        }
        let place_of = |reader| readers.binary_search(&reader).ok();
        let sums =
            sums_of_readers(self.budget, program, &Vec::from_iter(names), first.body, place_of)?;
        // A walk that supposes or guesses much can cost more than the 120 hands of `7d4` do.
        let listing =
            self.hands_of(&group)?.saturating_mul(cost([readers.len() + 2, WORK_FOR_A_HAND]));
        let (budget, none) = (self.budget, &BTreeMap::new());
        let plain =
            Inquiry { readers: &readers, numbers: &numbers, body, sums: &sums, contests: none };
        let odds = budget.within(listing.max(LEAST_ATTEMPT), || {
            // The walk declines those if a face could be mistaken for the 0 of a pool with no members.
            let contested = self.methods().attempt(Method::Against, || {
                group.leaves_targets = true;
                let contests = &self.contests(first.body, &readers)?;
                let is_any = !contests.is_empty() || group.needs(&readers).has_targets;
                if is_any {
                    self.inquire(&mut group, Inquiry { contests, ..plain })
                } else {
                    Err(Stop::Declined)
                }
            });
            group.leaves_targets = false;
            contested?.map_or_else(|| self.inquire(&mut group, plain), Ok)
        })?;
        places.sort_unstable();
        let (readers, places) =
            places.into_iter().map(|(reader, at)| (reader, Place::Part(at))).unzip();
        let names = group.pools.into_iter().chain(numbers).collect();
        Ok(Solved { odds: odds.into(), places: Some(Arc::new(Places { names, readers, places })) })
    }

    /// About how many ways there are for the pools of a group to fall.
    fn hands_of(&mut self, group: &Group) -> Attempt<u64> {
        let mut hands = 1_u64;
        for &slot in &group.pools {
            if let Some(Bound::Pool(pool)) = self.program[slot].bound
                && self.has_its_names(pool.into())
            {
                let pool = self.pool(pool, &mut Picks::sharing())?;
                hands = hands.saturating_mul(self.engine.likely_hands(&pool));
            }
        }
        Ok(hands)
    }

    fn has_its_names(&self, id: Id) -> bool {
        self.names.of(self.program.effects(id).names()).all(Option::is_some)
    }

    /// The odds of the tuple of the answers, and then the numbers.
    fn inquire(&mut self, group: &mut Group, inquiry: Inquiry) -> Attempt<Odds> {
        let needs = group.needs(inquiry.readers);
        let (names, inner) = (Vec::from_iter(needs.names), Vec::from_iter(needs.inner));
        if inner.is_empty() {
            return self.ask_all(inquiry, &names, Rc::default());
        }
        // One answer cannot stand for a question that rolls dice itself, if that is within a `repeat`.
        if inner.iter().any(|&reader| !self.program.effects(reader).is_certain()) {
            return Err(Stop::Declined);
        }
        let suppositions = self.deeper(|planner| {
            planner.inquire(
                group,
                Inquiry { readers: &inner, numbers: &[], body: None, sums: &[], ..inquiry },
            )
        })?;
        self.budget.afford(cost([suppositions.len(), 5000]))?;
        let (readers, mut all) = ([&inner, inquiry.readers].concat(), Mixer::new(self.budget));
        for (supposed, _) in suppositions.entries() {
            let supposed = supposed.as_tuple().unwrap_or_default();
            let pairs = inner.iter().copied().zip(supposed.iter().cloned()).collect();
            let odds = self.ask_all(
                Inquiry { readers: &readers, body: None, sums: &[], ..inquiry },
                &names,
                pairs,
            )?;
            let [come_true, _] =
                odds.split(self.budget, |all| Ok(parts(all).starts_with(supposed)))?;
            all.include(
                come_true
                    .map(self.budget, |all| Ok(parts(&all)[inner.len()..].iter().collect()))?,
            )?;
        }
        Ok(all.finish(&suppositions.tail)?)
    }

    fn ask_all(
        &mut self,
        inquiry: Inquiry,
        names: &[Slot],
        supposed: Rc<[(ValueId, Value)]>,
    ) -> Attempt<Odds> {
        let Inquiry { readers, numbers, .. } = inquiry;
        self.each_case(&mut |planner, picks| {
            let (mut asked, numbers) =
                planner.with_all(names.iter().map(|&slot| (slot, None)), |planner| {
                    planner.suppose(names, &supposed, picks)?;
                    let asked = readers.iter().map(|reader| match inquiry.contests.get(reader) {
                        Some(&contest) => planner.contest(contest, picks),
                        None => planner.question(*reader, picks),
                    });
                    let asked = asked.collect::<Attempt<Vec<_>>>()?;
                    let numbers = numbers.iter().map(|&slot| planner.names.total(slot));
                    Attempt::Ok((asked, numbers.collect::<Attempt<Vec<_>>>()?))
                })?;
            if asked.iter().flat_map(Asked::pools).any(Pool::is_mapped) {
                planner.engine.remap(&mut asked)?;
            }
            let odds = planner.joint_answers(&asked, names, inquiry)?;
            Ok(match (readers.len(), &numbers[..]) {
                (1, _) => odds.map(planner.budget, |only| {
                    Ok([&only].into_iter().chain(&numbers).collect())
                })?,
                (_, []) => odds,
                _ => odds
                    .map(planner.budget, |all| Ok(parts(&all).iter().chain(&numbers).collect()))?,
            })
        })
    }

    /// The odds of the one answer, or of the tuple of several.
    fn joint_answers(
        &mut self,
        asked: &[Asked],
        pools: &[Slot],
        inquiry: Inquiry,
    ) -> Attempt<Odds> {
        let Inquiry { readers, body, sums, .. } = inquiry;
        if body.is_none()
            && let Some(odds) = self.engine.without_a_walk(asked, sums)?
        {
            return Ok(odds);
        }
        let odds = self.methods().attempt(Method::Walk, || {
            let Some(body) = body else { return self.engine.walk(asked)?.run(self) };
            let (walk, no_pool) = (self.engine.merging_walk(asked)?, Rc::default());
            let residues = Residues::default();
            walk.run(&mut Merger { planner: self, pools, readers, body, no_pool, residues })
        });
        odds?.ok_or(Stop::Declined)
    }

    /// Gives the names, which ascend, what they stand for.
    fn suppose(
        &mut self,
        names: &[Slot],
        supposed: &Rc<[(ValueId, Value)]>,
        picks: &mut Picks,
    ) -> Attempt<()> {
        for &slot in names {
            let binding = match self.program[slot].bound.ok_or(Stop::Declined)? {
                Bound::Total(number) => Binding::Total(self.pick(number, picks)?),
                Bound::Pool(pool) => Binding::Unrolled(Unrolled {
                    pool: self.pool(pool, picks)?.into(),
                    supposed: supposed.clone(),
                }),
            };
            self.names.give(slot, Some(binding));
        }
        Ok(())
    }

    fn question(&mut self, reader: ValueId, picks: &mut Picks) -> Attempt<Asked> {
        match self.program[reader] {
            ValueOp::Total(pool) | ValueOp::Ask { pool, .. } => self
                .asked(reader, pool.into(), picks)
                .map(|(pool, reading)| Asked::Read(pool, reading.measure)),
            ValueOp::Wins(ours, theirs) => {
                Ok(Asked::Wins([self.pool(ours, picks)?, self.pool(theirs, picks)?]))
            }
            ValueOp::Fold { pool, start, function } => {
                self.asked_fold(pool, start, function, picks)
            }
            _ => Err(Stop::Declined),
        }
    }
}

fn parts(answers: &Value) -> &[Value] {
    answers.as_tuple().unwrap_or_default()
}

impl FoldSteps for Merger<'_, '_> {
    fn step(&mut self, id: usize, state: &Value, value: &Value, counts: &[u64]) -> Attempt<Next> {
        FoldSteps::step(self.planner, id, state, value, counts)
    }

    fn residue(&mut self, answers: &[(usize, i64)], residue: &mut Residue) -> Attempt<bool> {
        let supposed =
            answers.iter().map(|&(at, answer)| (self.readers[at], answer.into())).collect();
        let binding = Binding::Unrolled(Unrolled { pool: self.no_pool.clone(), supposed });
        let (program, pools, body) = (self.planner.program, self.pools, self.body);
        let names = pools
            .iter()
            .filter(|&&slot| program[slot].is_pool)
            .map(|&slot| (slot, Some(binding.clone())));
        let is_found = self
            .planner
            .with_all(names, |planner| planner.residue(body, pools, &mut self.residues))?;
        std::mem::swap(residue, &mut self.residues.found);
        Ok(is_found)
    }
}
