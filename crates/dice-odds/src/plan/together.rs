//! Several `let` pools that are asked things together, on one walk.
//!
//! In `let a = 6d10; let b = 6d10; wins(a, b) - wins(b, a)`, no answer about `a` alone is enough. So `b`
//! is rolled with it, ahead of its own `let`, and both names stand for the answers of the two `wins`. A
//! later number that a question needs, as in `count(p>=t)`, is likewise rolled ahead.
//!
//! One answer may go into another question, as in `count(p = max(p))`. Each such answer is supposed in
//! turn, and the rolls in which it does not come true are left out.

use std::collections::BTreeSet;
use std::rc::Rc;

use dice_core::internals::program::{Bound, Id, Slot, ValueId, ValueOp};
use dice_core::internals::rules::Question;
use dice_core::{Result, Value};

use super::answers::Answers;
use super::binding::Let;
use super::group::Group;
use super::linear::sums_of_readers;
use super::names::{Place, Places, Unrolled};
use super::picks::Picks;
use super::{Binding, Planner, uses};
use crate::algebra::{Mixer, Odds, Residue, sorted_rolls};
use crate::budget::cost;
use crate::pool::{Asked, Folders, Next, Pool, unshareable};

/// Fewer counts than this of one pool are always quick to list.
const FEW_COUNTS: usize = 3;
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
}
/// The planner, as a walk that merges answers sees it.
struct Merger<'m, 'a> {
    planner: &'m mut Planner<'a>,
    pools: &'m [Slot],
    readers: &'m [ValueId],
    body: Id,
    /// It stands for each of the pools, which are not looked at.
    no_pool: Rc<Pool>,
}

impl<'a> Planner<'a> {
    /// The pools of a `let` and of those that follow it, if their counts have too many combinations to
    /// list. A count of each face of two `10d6` has nine million.
    #[inline(never)]
    pub(super) fn crowd(&mut self, first: Let) -> Result<Option<BTreeSet<Slot>>> {
        let (mut pools, mut combinations, mut next) = (BTreeSet::new(), 1_u64, Some(first));
        while let Some(Let { slot, value: Bound::Pool(pool), body }) = next
            && let Some(counts) = self.different_counts(slot).filter(|&counts| counts >= FEW_COUNTS)
            && self.has_its_names(pool.into())
        {
            let size = self.pool(pool, &mut Picks::default())?.size();
            combinations = combinations.saturating_mul(sorted_rolls(size, counts + 1));
            pools.insert(slot);
            next = self.next_let(body);
        }
        // Three counts of one pool are better found all at once, however many combinations they have.
        let is_varied = pools.len() > 1 || self.different_counts(first.slot) > Some(FEW_COUNTS);
        Ok((combinations > MAX_LISTED && is_varied).then_some(pools))
    }

    fn different_counts(&self, slot: Slot) -> Option<usize> {
        let mut questions = Vec::new();
        if self.program[slot].uses.readers.len() < FEW_COUNTS {
            return None;
        }
        for &reader in uses::questions(self.program, slot)?.iter().take(MANY_COUNTS) {
            if let ValueOp::Ask { question: question @ Question::Count { .. }, .. } =
                &self.program[reader]
            {
                questions.extend(Some(question).filter(|own| !questions.contains(own)));
            }
        }
        Some(questions.len())
    }

    /// `None` if the body does something with the pools that no walk can answer beforehand.
    #[inline(never)]
    pub(super) fn together(
        &mut self,
        own: Let,
        crowd: Option<BTreeSet<Slot>>,
    ) -> Result<Option<Answers>> {
        let body = crowd.is_some().then_some(own.body);
        let Some(mut group) = self.group(crowd.unwrap_or_else(|| [own.slot].into()), own.body)?
        else {
            return Ok(None);
        };
        let (readers, numbers) =
            (Vec::from_iter(group.readers.clone()), Vec::from_iter(group.rolled_numbers()));
        let mut places: Vec<_> = readers.iter().copied().zip(0..).collect();
        for (&number, at) in numbers.iter().zip(readers.len()..) {
            let readers = &self.program[number].uses.readers;
            if readers.iter().any(|&own| self.program.about(own).name.is_none()) {
                return Ok(None);
            }
            places.extend(readers.iter().map(|&reader| (reader, at)));
        }
        // A pool that nothing reads still has its errors, which are found when its hands are listed.
        let names = group.needs(&readers).names;
        if !group.pools.is_subset(&names) {
            return Ok(None);
        }
        // A process that is rolled ahead might never end, where the branch that holds it is seldom taken.
        let values = names
            .iter()
            .filter(|&&slot| slot != own.slot)
            .filter_map(|&slot| self.program[slot].bound)
            .map(Id::from);
        if values
            .chain(readers.iter().map(|&reader| reader.into()))
            .any(|id| self.calls.has_process(id))
        {
            return Ok(None);
        }
        let sums =
            sums_of_readers(self.budget, self.program, &Vec::from_iter(names), own.body, |own| {
                readers.binary_search(&own).ok()
            })?;
        // A walk that supposes or guesses much can cost more than the 120 hands of `7d4` do.
        let (budget, inquiry) =
            (self.budget, Inquiry { readers: &readers, numbers: &numbers, body, sums: &sums });
        let listing =
            self.hands_of(&group)?.saturating_mul(cost([readers.len() + 2, WORK_FOR_A_HAND]));
        let Some(odds) =
            budget.attempt(listing.max(LEAST_ATTEMPT), || self.inquire(&mut group, inquiry))?
        else {
            return Ok(None);
        };
        places.sort_unstable();
        let (readers, places) =
            places.into_iter().map(|(reader, at)| (reader, Place::Part(at))).unzip();
        let slots = group.pools.into_iter().chain(numbers).collect();
        Ok(Some(Answers { slots, places: Rc::new(Places { readers, places }), odds }))
    }

    /// About how many ways there are for the pools of a group to fall.
    fn hands_of(&mut self, group: &Group) -> Result<u64> {
        let mut hands = 1_u64;
        for &slot in &group.pools {
            if let Some(Bound::Pool(pool)) = self.program[slot].bound
                && self.has_its_names(pool.into())
            {
                let pool = self.pool(pool, &mut Picks::default())?;
                hands = hands.saturating_mul(self.engine.likely_hands(&pool));
            }
        }
        Ok(hands)
    }

    fn has_its_names(&self, id: Id) -> bool {
        self.program
            .about(id)
            .free
            .as_slice()
            .iter()
            .all(|own| self.bindings[own.index()].is_some())
    }

    /// The odds of the tuple of the answers, and then the numbers.
    fn inquire(&mut self, group: &mut Group, inquiry: Inquiry) -> Result<Odds> {
        let needs = group.needs(inquiry.readers);
        let (names, inner) = (Vec::from_iter(needs.names), Vec::from_iter(needs.inner));
        if inner.is_empty() {
            return self.ask_all(inquiry, &names, Rc::default());
        }
        // One answer cannot stand for a question that rolls dice of its own, if that is within a `repeat`.
        if inner.iter().any(|&reader| self.program.about(reader).draws) {
            return Err(unshareable());
        }
        let suppositions = self.deeper(|planner| {
            planner.inquire(group, Inquiry { readers: &inner, numbers: &[], body: None, sums: &[] })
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
            let [own, _] = odds.split(self.budget, |all| Ok(parts(all).starts_with(supposed)))?;
            all.include(
                own.map(self.budget, |all| Ok(parts(&all)[inner.len()..].iter().collect()))?,
            )?;
        }
        all.finish(&suppositions.tail)
    }

    fn ask_all(
        &mut self,
        inquiry: Inquiry,
        names: &[Slot],
        supposed: Rc<[(ValueId, Value)]>,
    ) -> Result<Odds> {
        let Inquiry { readers, numbers, body, sums } = inquiry;
        self.each_case(&mut |planner, picks| {
            let (asked, numbers) =
                planner.with_all(names.iter().map(|&slot| (slot, None)), |planner| {
                    planner.suppose(names, &supposed, picks)?;
                    let asked = readers.iter().map(|&reader| planner.question(reader, picks));
                    let asked = asked.collect::<Result<Vec<_>>>()?;
                    Result::Ok((
                        asked,
                        numbers
                            .iter()
                            .map(|&slot| planner.local(slot))
                            .collect::<Result<Vec<_>>>()?,
                    ))
                })?;
            let odds = match body {
                Some(body) => {
                    let walk = planner.engine.merging_walk(&asked)?.ok_or_else(unshareable)?;
                    walk.run(&mut Merger {
                        planner,
                        pools: names,
                        readers,
                        body,
                        no_pool: Rc::default(),
                    })?
                }
                None => match planner.engine.without_a_walk(&asked, sums)? {
                    Some(odds) => Some(odds),
                    None => planner
                        .engine
                        .joint_walk(&asked, None)?
                        .ok_or_else(unshareable)?
                        .run(planner)?,
                },
            };
            match (odds.ok_or_else(unshareable)?, readers.len(), &numbers[..]) {
                (odds, 1, _) => odds
                    .map(planner.budget, |only| Ok([&only].into_iter().chain(&numbers).collect())),
                (odds, _, []) => Ok(odds),
                (odds, ..) => {
                    odds.map(planner.budget, |all| Ok(parts(&all).iter().chain(&numbers).collect()))
                }
            }
        })
    }

    /// Gives the names, which ascend, what they stand for.
    fn suppose(
        &mut self,
        names: &[Slot],
        supposed: &Rc<[(ValueId, Value)]>,
        picks: &mut Picks,
    ) -> Result<()> {
        for &slot in names {
            let binding = match self.program[slot].bound.ok_or_else(unshareable)? {
                Bound::Total(number) => Binding::Total(self.pick(number, picks)?),
                Bound::Pool(pool) => Binding::Shared(Unrolled {
                    pool: self.pool(pool, picks)?.into(),
                    supposed: supposed.clone(),
                }),
            };
            self.bindings[slot.index()] = Some(binding);
            self.varying += 1;
        }
        Ok(())
    }

    fn question(&mut self, reader: ValueId, picks: &mut Picks) -> Result<Asked> {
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
            _ => Err(unshareable()),
        }
    }
}

fn parts(answers: &Value) -> &[Value] {
    answers.as_tuple().unwrap_or_default()
}

impl Folders for Merger<'_, '_> {
    fn step(&mut self, id: usize, state: &Value, value: &Value, counts: &[u64]) -> Result<Next> {
        Folders::step(self.planner, id, state, value, counts)
    }

    fn residue(&mut self, answers: &[(usize, i64)], residue: &mut Residue) -> Result<bool> {
        let supposed =
            answers.iter().map(|&(at, answer)| (self.readers[at], answer.into())).collect();
        let binding = Binding::Shared(Unrolled { pool: self.no_pool.clone(), supposed });
        let (program, pools, body) = (self.planner.program, self.pools, self.body);
        let names = pools
            .iter()
            .filter(|&&slot| program[slot].is_pool)
            .map(|&slot| (slot, Some(binding.clone())));
        self.planner.with_all(names, |planner| planner.residue(body, pools, residue))
    }
}
