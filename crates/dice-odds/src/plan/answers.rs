//! A name for a pool stands for as little as the body needs. In `let p = 30d10; count(p>=7) > count(p=1)`
//! it stands for two counts, and not for thirty dice.

use std::rc::Rc;

use dice_core::Result;
use dice_core::internals::Yields;
use dice_core::internals::program::{Bound, Id, Op, PoolOp, Slot, Slots, ValueId};

use super::binding::Let;
use super::linear::sums_of_readers;
use super::names::{Place, Places};
use super::picks::Picks;
use super::{Planner, uses};
use crate::algebra::Odds;
use crate::budget::{LEAST_COUNTED_BYTES, cost};
use crate::pool::{Measure, Reading, may_decline};

/// The odds of all that is asked of some names.
pub(super) struct Answers {
    pub slots: Vec<Slot>,
    pub places: Rc<Places>,
    pub odds: Odds,
}

impl Planner<'_> {
    /// `None` if the body does more with the name than ask, or it has no dice to ask.
    #[inline(never)]
    pub(super) fn all_answers(
        &mut self,
        slot: Slot,
        value: Bound,
        body: Option<Id>,
    ) -> Result<Option<Rc<Answers>>> {
        let is_asked = match value {
            Bound::Pool(_) => true,
            Bound::Total(total) => self.is_symbol_pool(total),
        };
        if !self.engine.shortcuts
            || !is_asked
            || self.uses_shared(value)
            || body.is_some_and(|body| self.uses_shared(body))
        {
            return Ok(None);
        }
        let questions = uses::questions(self.program, slot);
        if let (Bound::Pool(_), Some(body)) = (value, body) {
            let own = Let { slot, value, body };
            let crowd = self.or_declined(|planner| planner.crowd(own))?.flatten();
            if (questions.is_none() || crowd.is_some())
                && let Some(answers) =
                    self.or_declined(|planner| planner.together(own, crowd))?.flatten()
            {
                return Ok(Some(answers.into()));
            }
        }
        questions.map_or(Ok(None), |readers| self.kept_answers(slot, value, body, readers))
    }

    /// In `def go(have, left) = let p = (5-have)d6; …` the answers are the same for each `left`.
    fn kept_answers(
        &mut self,
        slot: Slot,
        value: Bound,
        body: Option<Id>,
        readers: &[ValueId],
    ) -> Result<Option<Rc<Answers>>> {
        let (program, doubts) = (self.program, self.calls.doubts());
        let parts = readers
            .iter()
            .map(|&reader| reader.into())
            .chain([Id::from(value)])
            .filter(|_| self.varying > 0);
        let names: Slots = parts
            .flat_map(|part| program.about(part).free.as_slice())
            .copied()
            .filter(|&own| own != slot)
            .collect();
        let (names, key) = (names.as_slice(), slot.index());
        // A parameter is given another pool by each call.
        let recurs = names.len() < self.varying && program[slot].bound.is_some();
        if recurs && let Some(known) = self.asked.find(key, names, &self.bindings) {
            return Ok(Some(self.asked[known].clone()));
        }
        let answers = self
            .or_declined(|planner| planner.answers(slot, value, body, readers))?
            .flatten()
            .map(Rc::new);
        if let Some(answers) = answers.as_ref().filter(|_| recurs && doubts == self.calls.doubts())
        {
            self.budget.extend(
                &mut self.room,
                600 + cost([names.len() + readers.len(), 64])
                    + answers.odds.bytes().min(LEAST_COUNTED_BYTES),
            )?;
            self.asked.insert(key, names, &self.bindings, answers.clone());
        }
        Ok(answers)
    }

    /// Tries a faster way. Any error in it but a limit makes it decline, since the question that
    /// failed may be in a branch that is never reached.
    pub(super) fn or_declined<T>(
        &mut self,
        attempt: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let outer = (std::mem::replace(&mut self.may_share, true), self.has_shared);
        let result = attempt(self);
        (self.may_share, self.has_shared) = outer;
        match result {
            Err(error) if may_decline(&error) => Ok(None),
            result => result.map(Some),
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
    ) -> Result<Option<Answers>> {
        let mut picks = Picks::default();
        let each = readers.iter().map(|&reader| self.whole_reading(reader, &mut picks).map(Some));
        let each = each.collect::<Result<Vec<_>>>()?;
        if each.is_empty() || !picks.is_certain() {
            return Ok(None);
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
        let places = Rc::new(Places { readers: readers.to_vec(), places });
        Ok(Some(Answers { slots: vec![slot], places, odds }))
    }

    /// The different readings, and where the answer to each of all will be.
    fn distinct(&self, all: &[Option<Reading>]) -> Result<(Vec<Reading>, Vec<Place>)> {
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
    ) -> Result<Vec<Option<Reading>>> {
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
    pub(super) fn whole_reading(&mut self, reader: ValueId, picks: &mut Picks) -> Result<Reading> {
        let mut reading = self.reading(reader, picks)?;
        for layer in uses::layers(self.program, reader) {
            if let Op::Pool(PoolOp::Modified { modifiers, .. }) = &self.program[layer] {
                let steps =
                    modifiers.iter().filter_map(|modifier| self.step(modifier, picks).transpose());
                reading.steps.splice(..0, steps.collect::<Result<Vec<_>>>()?);
            }
        }
        Ok(reading)
    }
}
