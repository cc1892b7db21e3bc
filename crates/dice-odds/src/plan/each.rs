//! `each`, in the first of three ways that fits.
//!
//! | Where | As in | It is |
//! | --- | --- | --- |
//! | the members are independent | `each x in 30d10; (x)d6` | 30 members, each with the odds of the body for one `d10` |
//! | the members have an end of values | `each (rank, _) in hand; rank` | the same pool, seen through a [`Mapping`] |
//! | any other | `each x in 4d6xkh3; x*x` | the first way, for each hand |

use std::rc::Rc;

use dice_core::Value;
use dice_core::internals::program::{Each, Ordered};

use super::Planner;
use super::choice::Truth;
use super::depth::{DEEP, too_deep};
use super::names::Binding;
use super::picks::Picks;
use crate::algebra::{Mixer, Odds, Share, Tail, footprint};
use crate::method::Method;
use crate::pool::{Mapping, MemberOdds, Pool, Source, values_of};
use crate::stop::{Attempt, Stop, unless_nothing};
use crate::weights::big;

impl Planner<'_> {
    #[inline(never)]
    pub(super) fn each(&mut self, each: &Each, picks: &mut Picks) -> Attempt<Pool> {
        if let Some(hand) = self.certain_hand(each.pool)? {
            return self.results_for(each, &values_of(hand), picks);
        }
        let (pool, methods) =
            (self.deeper(|planner| planner.pool(each.pool, picks))?, self.methods());
        let ceiling = self.ceilings.of(each.pool).filter(|_| methods.allow(Method::Ceiling));
        let independent = || self.engine.independent(&pool, ceiling)?.ok_or(Stop::Declined);
        if let Some(groups) = methods.attempt(Method::Alike, independent)? {
            return self.results(each, &groups, picks);
        }
        let mapping = || self.mapping(each, &pool, picks.len()).map_err(Stop::if_reached);
        if let Some(mapping) = methods.attempt(Method::Map, mapping)? {
            return if pool.depth < DEEP {
                Ok(self.engine.mapped(pool, mapping)?)
            } else {
                Err(too_deep())
            };
        }
        let hand =
            self.pick_hand(&pool, self.program.ordered(each.pool) == Ordered::Always, picks)?;
        self.results_for(each, &hand, picks)
    }

    fn results_for(&mut self, each: &Each, hand: &[Value], picks: &Picks) -> Attempt<Pool> {
        let alike = |run: &[Value]| (run.len() as u64, Odds::certain(run[0].clone()).into());
        self.results(each, &Vec::from_iter(hand.chunk_by(|a, b| a == b).map(alike)), picks)
    }

    /// Each group is so many members that are alike.
    fn results(
        &mut self,
        each: &Each,
        groups: &[(u64, MemberOdds)],
        picks: &Picks,
    ) -> Attempt<Pool> {
        let (mut all, mut room) = (Pool::default(), self.budget.lease(0)?);
        for (count, member) in groups {
            let result = self.result(each, member, picks.len())?;
            self.budget.extend(&mut room, 100 + result.kept.bytes())?;
            all.join(Source::of(result).map_or_else(Pool::default, |it| Pool::of(*count, it)));
        }
        Ok(all)
    }

    /// What one member comes to.
    fn result(&mut self, each: &Each, member: &MemberOdds, picked: usize) -> Attempt<MemberOdds> {
        let (budget, all) = (self.budget, &member.kept.total);
        let (mut kept, mut dropped) =
            (Mixer::new(budget), Share::new(member.dropped.clone(), all.clone()));
        let mut tail = member.kept.tail.unknown();
        budget.afford(200 * member.kept.present().count() as u64)?;
        for (value, ways) in member.kept.entries() {
            let ways = big::from_words(ways);
            let visited = self.at_member(each, &value, |planner| {
                let Some(filter) = each.filter else {
                    let odds = planner.solve_among(each.body, picked)?;
                    return Ok(kept.add(odds.owned(budget)?, ways, all)?);
                };
                let Truth { ways: [fails, passes], total, tail: verdicts } =
                    planner.truth(filter)?;
                let of = big::product(budget, all, &total)?;
                tail = tail.either(&verdicts);
                dropped.add(budget, &(fails * &ways), &of)?;
                if !passes.is_zero() {
                    let odds = planner.solve_among(each.body, picked)?;
                    kept.add(odds.owned(budget)?, passes * ways, &of)?;
                }
                Ok(())
            });
            if unless_nothing(visited)?.is_none() {
                tail = Tail::Unknown;
            }
        }
        match kept.finish_beside(&dropped, &tail)? {
            (kept, dropped) if kept.is_empty() && dropped.is_zero() => Err(Stop::NothingYet),
            (kept, dropped) => Ok(MemberOdds { kept, dropped }),
        }
    }

    /// It works out the body for values that may never be kept.
    fn mapping(&mut self, each: &Each, pool: &Pool, picked: usize) -> Attempt<Mapping> {
        if !each
            .filter
            .into_iter()
            .chain([each.body])
            .all(|it| self.program.effects(it).may_be_tried_ahead())
        {
            return Err(Stop::Declined);
        }
        let values = self.engine.values(pool)?.ok_or(Stop::Declined)?;
        let (mut images, mut room) = (Vec::with_capacity(values.len()), self.budget.lease(0)?);
        for value in values {
            let result = self.result(each, &Odds::certain(value.clone()).into(), picked)?;
            self.budget.extend(&mut room, footprint(&value) + result.kept.bytes())?;
            images.push((value, Source::of(result)));
        }
        Ok(Mapping::new(images, room))
    }

    fn at_member<T>(
        &mut self,
        each: &Each,
        member: &Value,
        run: impl FnOnce(&mut Self) -> Attempt<T>,
    ) -> Attempt<T> {
        self.budget.spend(30 + footprint(member))?;
        let parts = each.parts(member)?.iter().map(|part| Some(Binding::Total(part.clone())));
        self.with_all(each.slots.iter().zip(parts), |planner| planner.deeper(run))
    }

    /// The values of a pool's members in the case that is being tried, ascending unless they are wanted `in_order`.
    pub(super) fn pick_hand(
        &mut self,
        pool: &Pool,
        in_order: bool,
        picks: &mut Picks,
    ) -> Attempt<Vec<Value>> {
        self.methods().note(Method::List);
        let hand = picks.pick(|| self.engine.hands_as_tuples(pool, in_order).map(Rc::new))?;
        Ok(hand.as_tuple().unwrap_or_default().to_vec())
    }
}
