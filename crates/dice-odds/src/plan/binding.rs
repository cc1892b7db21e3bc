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
use crate::budget::{Lease, cost};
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

/// The things that a name can stand for, each with its ways.
struct Cases {
    all: Vec<(Binding, UBig)>,
    total: UBig,
    tail: Tail,
    _room: Lease,
}

impl Planner<'_> {
    #[inline(never)]
    pub(super) fn bind(&mut self, slot: Slot, body: ValueId) -> Result<Odds> {
        let mut odds = match self.cases(slot, body)? {
            Some(mut cases) => self.mix(slot, &mut cases, body),
            None => self.each_hand(slot, body),
        };
        if let Ok(odds) = &mut odds {
            self.find_moments(slot, body, odds)?;
        }
        odds
    }

    /// `None` for a pool that the body does more with than ask.
    #[inline(never)]
    fn cases(&mut self, slot: Slot, body: ValueId) -> Result<Option<Box<Cases>>> {
        let bound = self.program[slot].bound;
        let has_dice_to_ask = match bound {
            Bound::Pool(_) => true,
            Bound::Total(total) => self.is_symbol_pool(total),
        };
        if self.engine.shortcuts && has_dice_to_ask {
            match self.answers(slot, body) {
                Err(error) if matches!(error.kind(), ErrorKind::Limit | ErrorKind::Cancelled) => {
                    return Err(error);
                }
                // The question that failed may be in a branch that is never reached.
                Ok(None) | Err(_) => {}
                answers => return answers,
            }
        }
        let Bound::Total(total) = bound else { return Ok(None) };
        let values = self.solve(total)?;
        self.classes(slot, &values, body, &Binding::Total).map(Some)
    }

    #[inline(never)]
    fn mix(&mut self, slot: Slot, cases: &mut Cases, body: ValueId) -> Result<Odds> {
        let mut mixer = Box::new(Mixer::new(self.budget));
        for (binding, ways) in cases.all.drain(..) {
            mixer.add(
                self.with(slot, binding, |planner| planner.solve(body))?,
                ways,
                &cases.total,
            )?;
        }
        mixer.finish(&cases.tail)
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
    #[inline(always)]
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
            let hands = planner.engine.all_hands(&pool, &name.uses)?;
            let mut mixer = Mixer::new(planner.budget);
            for (hand, ways) in hands.iter() {
                let binding = Binding::Hand(hand.clone().into());
                let odds = planner.with(slot, binding, |planner| planner.solve(body))?;
                mixer.add(odds, ways.clone(), &hands.total)?;
            }
            mixer.finish(&hands.tail())
        })
    }

    /// One case for each class of values that the body's [probes](uses::probes) tell apart.
    #[inline(never)]
    fn classes(
        &mut self,
        slot: Slot,
        values: &Odds,
        body: ValueId,
        binding: &dyn Fn(Value) -> Binding,
    ) -> Result<Box<Cases>> {
        self.budget.afford(cost([values.present().count(), 250]))?;
        let (mut all, mut room) = (Vec::<(Binding, UBig)>::new(), Lease::default());
        let mut places = IndexMap::<Vec<Value>, usize, FxBuildHasher>::default();
        let merges = self.engine.shortcuts && self.program.about(body).has_dice && values.len() > 1;
        let probes =
            merges.then(|| uses::probes(self.budget, self.program, slot, body)).transpose()?;
        for (value, ways) in values.entries() {
            let class: Option<Vec<_>> = probes.as_ref().and_then(|probes| {
                self.with(slot, binding(value.clone()), |planner| {
                    probes.iter().map(|&probe| planner.solve(probe).ok()?.only()).collect()
                })
            });
            if let Some(&place) = class.as_ref().and_then(|class| places.get(class)) {
                all[place].1 += big::from_words(ways);
                continue;
            }
            let key_bytes =
                class.iter().flatten().map(|probed| 50 + footprint(probed)).sum::<u64>();
            self.budget.extend(&mut room, 100 + key_bytes + cost([ways.len(), 8]))?;
            places.extend(class.map(|class| (class, all.len())));
            all.push((binding(value), big::from_words(ways)));
        }
        Ok(Box::new(Cases {
            all,
            total: values.total.clone(),
            tail: values.tail.clone(),
            _room: room,
        }))
    }

    /// The cases of all that the body asks of a pool, unless it does more than ask.
    #[inline(never)]
    fn answers(&mut self, slot: Slot, body: ValueId) -> Result<Option<Box<Cases>>> {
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
        let places: Rc<Places> = places.into();
        self.classes(slot, &answers, body, &|answers| Binding::Answers(places.clone(), answers))
            .map(Some)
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
