//! `let`: the body's odds for each thing that the name can stand for, mixed.
//!
//! The name stands for as little as the body needs. In `let p = 30d10; count(p>=7) - count(p=1)` it
//! stands for two counts, and not for thirty dice.

use std::rc::Rc;

use dashu_int::UBig;
use dice_core::internals::program::{Bound, Op, PoolOp, Slot, ValueId};
use dice_core::{ErrorKind, Result, Value};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::pools::Picks;
use super::{Planner, uses};
use crate::algebra::{Mixer, Odds, Tail, footprint};
use crate::budget::cost;
use crate::pool::{Hand, Reading};
use crate::weights::big;

/// What a name stands for, in one case of its `let`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Binding {
    Total(Value),
    Hand(Rc<Hand>),
    /// The answer that each of its readers gets.
    Answers(Rc<Places>, Value),
}

/// For each of a name's readers in turn, its place in a tuple of answers. It is empty if they all
/// ask the same, and there is just the one answer.
pub(super) type Places = [usize];

impl Planner<'_> {
    #[inline(never)]
    pub(super) fn bind(&mut self, slot: Slot, body: ValueId) -> Result<Odds> {
        let mut odds = self.each_binding(slot, body)?;
        if matches!(odds.tail, Tail::Unknown) && odds.ends().is_some() && self.engine.shortcuts {
            odds.tail = match self.linear_tail(slot, body) {
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                // The listed odds are still right, and the moments are then those of the list.
                tail => tail.unwrap_or(Tail::Unknown),
            };
        }
        Ok(odds)
    }

    fn each_binding(&mut self, slot: Slot, body: ValueId) -> Result<Odds> {
        let bound = self.program[slot].bound;
        let has_dice_to_ask = match bound {
            Bound::Pool(_) => true,
            Bound::Total(total) => self.is_symbol_pool(total),
        };
        if self.engine.shortcuts && has_dice_to_ask {
            match self.answers(slot) {
                Ok(Some((places, answers))) => {
                    let binding = |answers| Binding::Answers(places.clone(), answers);
                    return self.each_value(slot, &answers, body, &binding);
                }
                Err(error) if matches!(error.kind(), ErrorKind::Limit | ErrorKind::Cancelled) => {
                    return Err(error);
                }
                // The question that failed may be in a branch that is never reached.
                Ok(None) | Err(_) => {}
            }
        }
        match bound {
            Bound::Pool(_) => self.each_hand(slot, body),
            Bound::Total(total) => {
                let values = self.solve(total)?;
                self.each_value(slot, &values, body, &Binding::Total)
            }
        }
    }

    /// The value of a node, if it reads a name that stands for its answers.
    pub(super) fn answered(&self, reader: ValueId) -> Option<Value> {
        let read = *self.program.operands(reader).first().unwrap_or(&reader.into());
        let slot = self.program.about(read).name?;
        let Some(Binding::Answers(places, answers)) = &self.bindings[slot.index()] else {
            return None;
        };
        let at = self.program[slot].uses.readers.binary_search(&reader).ok()?;
        Some(
            places
                .get(at)
                .map_or(answers, |&place| &answers.as_tuple().unwrap_or_default()[place])
                .clone(),
        )
    }

    /// Runs a job while a name stands for something.
    pub(super) fn with<T>(
        &mut self,
        slot: Slot,
        binding: Binding,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.bindings[slot.index()] = Some(binding);
        self.varying += 1;
        let result = run(self);
        self.varying -= 1;
        self.bindings[slot.index()] = None;
        result
    }

    /// The way that always works: solves the body for each hand.
    #[inline(never)]
    fn each_hand(&mut self, slot: Slot, body: ValueId) -> Result<Odds> {
        self.each_case(&mut |planner, picks| {
            let name = &planner.program[slot];
            let pool = planner.pool_behind(name.bound, picks)?;
            let hands = planner.engine.all_hands(&pool, name.uses.draws)?;
            let mut mixer = Mixer::new(planner.budget);
            for (hand, ways) in hands.iter() {
                let binding = Binding::Hand(hand.clone().into());
                let odds = planner.with(slot, binding, |planner| planner.solve(body))?;
                mixer.add(odds, ways.clone(), &hands.total)?;
            }
            mixer.finish(&hands.tail())
        })
    }

    /// Solves the body once for each class of values that its [probes](uses::probes) tell apart.
    #[inline(never)]
    fn each_value(
        &mut self,
        slot: Slot,
        values: &Odds,
        body: ValueId,
        binding: &dyn Fn(Value) -> Binding,
    ) -> Result<Odds> {
        self.budget.afford(cost([values.present().count(), 250]))?;
        let mut mixer = Mixer::new(self.budget);
        let mut classes = IndexMap::<Vec<Value>, (Value, UBig), FxBuildHasher>::default();
        let mut room = self.budget.lease(0)?;
        let merges = self.engine.shortcuts && self.program.about(body).has_dice && values.len() > 1;
        let probes =
            merges.then(|| uses::probes(self.budget, self.program, slot, body)).transpose()?;
        for (value, ways) in values.entries() {
            let class = probes.as_ref().and_then(|probes| {
                self.with(slot, binding(value.clone()), |planner| {
                    probes.iter().map(|&probe| planner.solve(probe).ok()?.only()).collect()
                })
            });
            let ways = big::from_words(ways);
            let Some::<Vec<_>>(class) = class else {
                let odds = self.with(slot, binding(value), |planner| planner.solve(body))?;
                mixer.add(odds, ways, &values.total)?;
                continue;
            };
            if !classes.contains_key(&class) {
                let bytes = class.iter().map(footprint).sum::<u64>() + cost([big::width(&ways), 8]);
                self.budget.extend(&mut room, 250 + bytes)?;
            }
            classes.entry(class).or_insert((value, UBig::ZERO)).1 += ways;
        }
        for (value, ways) in classes.into_values() {
            let odds = self.with(slot, binding(value), |planner| planner.solve(body))?;
            mixer.add(odds, ways, &values.total)?;
        }
        mixer.finish(&values.tail)
    }

    /// The joint odds of all that the body asks of a pool, unless it does more than ask.
    #[inline(never)]
    fn answers(&mut self, slot: Slot) -> Result<Option<(Rc<Places>, Odds)>> {
        let Some(readers) = uses::questions(self.program, slot) else { return Ok(None) };
        let (mut readings, mut places) = (Vec::<Reading>::new(), Vec::new());
        let mut picks = Picks::default();
        for &reader in readers {
            let reading = self.whole_reading(reader, &mut picks)?;
            self.budget.spend(50 + cost([readings.len(), 20]))?;
            places.push(readings.iter().position(|known| *known == reading).unwrap_or_else(|| {
                readings.push(reading);
                readings.len() - 1
            }));
        }
        if readings.is_empty() || !picks.is_certain() {
            return Ok(None);
        }
        if readings.len() == 1 {
            places.clear();
        }
        let answers = self.each_case(&mut |planner, picks| {
            let pool = planner.pool_behind(planner.program[slot].bound, picks)?;
            planner.engine.read(pool, &mut readings.clone())
        })?;
        Ok(Some((places.into(), answers)))
    }

    /// A reading, with the modifiers that stand between it and the name.
    pub(super) fn whole_reading(&mut self, reader: ValueId, picks: &mut Picks) -> Result<Reading> {
        let mut reading = self.reading(reader, picks)?;
        for layer in uses::layers(self.program, reader) {
            if let Op::Pool(PoolOp::Modified { modifiers, .. }) = &self.program[layer] {
                reading.steps.splice(..0, self.steps(modifiers, picks)?);
            }
        }
        Ok(reading)
    }
}
