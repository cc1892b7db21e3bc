//! A name for a pool stands for as little as the body needs. In `let p = 30d10; count(p>=7) > count(p=1)`
//! it stands for two counts, and not for thirty dice.

use std::sync::Arc;

use dice_core::Number;
use dice_core::internals::Yields;
use dice_core::internals::program::{Bound, Id, Op, PoolId, PoolOp, Slot, Slots, ValueId};
use dice_core::internals::rules::Arg;

use super::Planner;
use super::binding::Let;
use super::linear::sums_of_readers;
use super::memo::{Key, Solved};
use super::names::{Place, Places};
use super::picks::Picks;
use crate::budget::cost;
use crate::method::Method;
use crate::pool::{Measure, Reading};
use crate::stop::{Attempt, Stop};
use crate::uses;

impl Planner<'_> {
    /// The odds of all that is asked of a name. `None` if the body does more with it than ask, or it has no
    /// dice to ask.
    #[inline(never)]
    pub(super) fn all_answers(
        &mut self,
        slot: Slot,
        value: Bound,
        body: Option<Id>,
    ) -> Attempt<Option<Solved>> {
        let is_asked = match value {
            Bound::Pool(_) => true,
            Bound::Total(total) => uses::is_symbol_pool(self.program, total),
        };
        if !is_asked
            || self.program[slot].uses.is_seen
            || self.reads_unrolled(value)
            || body.is_some_and(|body| self.reads_unrolled(body))
        {
            return Ok(None);
        }
        let questions = uses::questions(self.program, slot);
        // The hands of one card are as few as its answers.
        let is_one_card = |pool: PoolId| {
            matches!(self.program[pool], PoolOp::Take { count: Arg::Written(Number::ONE), .. })
        };
        if let (Bound::Pool(pool), Some(body)) = (value, body)
            && !is_one_card(pool)
        {
            let first = Let { slot, value, body };
            let mut answers =
                self.ahead(Method::ManyCounts, |planner| planner.many_counts(first))?;
            if answers.is_none() && questions.is_none() {
                answers = self.ahead(Method::Together, |planner| planner.together(first, None))?;
            }
            if answers.is_some() {
                return Ok(answers);
            }
        }
        let Some(readers) = questions else { return Ok(None) };
        self.ahead(Method::Answers, |planner| {
            planner.remembered_answers(slot, value, body, readers)
        })
    }

    /// Runs a method that asks its questions before it is known whether they [are reached](Stop::if_reached).
    fn ahead<T>(
        &mut self,
        method: Method,
        run: impl FnOnce(&mut Self) -> Attempt<T>,
    ) -> Attempt<Option<T>> {
        self.methods().attempt(method, || run(self).map_err(Stop::if_reached))
    }

    /// In `def go(have, left) = let p = (5-have)d6; …` the answers are the same for each `left`.
    fn remembered_answers(
        &mut self,
        slot: Slot,
        value: Bound,
        body: Option<Id>,
        readers: &[ValueId],
    ) -> Attempt<Solved> {
        let (program, varying) = (self.program, self.names.varying());
        let solve = |planner: &mut Self| planner.answers(slot, value, body, readers);
        // A parameter is given another pool by each call.
        if varying == 0 || program[slot].bound.is_none() || !self.methods().allow(Method::Remember)
        {
            return solve(self);
        }
        let parts = readers.iter().map(|&reader| reader.into()).chain([Id::from(value)]);
        let names = parts.flat_map(|part| program.effects(part).names()).copied();
        match Slots::from_iter(names.filter(|&name| name != slot)).as_slice() {
            names if names.len() < varying => self.remembered(Key::Answers(slot, names), solve),
            _ => solve(self),
        }
    }

    /// The odds of all that some readers ask of a pool.
    #[inline(never)]
    fn answers(
        &mut self,
        slot: Slot,
        value: Bound,
        body: Option<Id>,
        readers: &[ValueId],
    ) -> Attempt<Solved> {
        let mut picks = Picks::default();
        let each = readers.iter().map(|&reader| self.whole_reading(reader, &mut picks).map(Some));
        let each = each.collect::<Attempt<Vec<_>>>()?;
        if each.is_empty() || !picks.is_certain() {
            return Err(Stop::Declined);
        }
        let mut asked = self.distinct(&each)?;
        if let Some(body) = body.filter(|_| asked.0.len() > 1) {
            let netted = self.netted(slot, value, body, readers, each)?;
            asked = std::cmp::min_by_key(asked, self.distinct(&netted)?, |(readings, _)| {
                readings.len()
            });
        }
        let (readings, places) = asked;
        let odds = self.each_case(&mut |planner, picks| {
            let pool = planner.pool_behind(value, picks)?;
            planner.engine.read(pool, &mut readings.clone())
        })?;
        let places = Arc::new(Places { names: vec![slot], readers: readers.to_vec(), places });
        Ok(Solved { odds: odds.into(), places: Some(places) })
    }

    /// The different readings, and where the answer to each of all will be.
    fn distinct(&self, all: &[Option<Reading>]) -> Attempt<(Vec<Reading>, Vec<Place>)> {
        let (mut readings, mut places) = (Vec::<Reading>::new(), Vec::new());
        for reading in all {
            self.budget.spend(50 + cost([readings.len(), 20]))?;
            places.push(reading.as_ref().map_or(Place::Zero, |reading| {
                Place::Part(readings.iter().position(|known| known == reading).unwrap_or_else(
                    || {
                        readings.push(reading.clone());
                        readings.len() - 1
                    },
                ))
            }));
        }
        if readings.len() == 1 {
            places
                .iter_mut()
                .filter(|place| **place != Place::Zero)
                .for_each(|place| *place = Place::Whole);
        }
        Ok((readings, places))
    }

    /// The readings, with one for each [sum of them](sums_of_readers) in place of its terms.
    fn netted(
        &self,
        slot: Slot,
        value: Bound,
        body: Id,
        readers: &[ValueId],
        mut readings: Vec<Option<Reading>>,
    ) -> Attempt<Vec<Option<Reading>>> {
        let has_numbers = self.program.about(value).yields == Yields::NUMBER;
        let adds = |reading: &Reading| {
            reading.is_additive() && (has_numbers || reading.measure != Measure::Total)
        };
        let place_of = |reader| {
            readers
                .binary_search(&reader)
                .ok()
                .filter(|&at| readings[at].as_ref().is_some_and(adds))
        };
        for terms in sums_of_readers(self.budget, self.program, &[slot], body, place_of)? {
            let parts = terms
                .iter()
                .filter_map(|&(weight, at)| Some((weight.into(), readings[at].take()?)))
                .collect();
            readings[terms[0].1] = Some(Reading::of(Measure::Weighted(parts)));
        }
        Ok(readings)
    }

    /// A reading, with the modifiers that stand between it and the name.
    pub(super) fn whole_reading(&mut self, reader: ValueId, picks: &mut Picks) -> Attempt<Reading> {
        let mut reading = self.reading(reader, picks)?;
        for layer in uses::layers(self.program, reader) {
            if let Op::Pool(PoolOp::Modified { modifiers, .. }) = &self.program[layer] {
                let steps =
                    modifiers.iter().filter_map(|modifier| self.step(modifier, picks).transpose());
                reading.steps.splice(..0, steps.collect::<Attempt<Vec<_>>>()?);
            }
        }
        Ok(reading)
    }
}
