//! Dice that are chosen and then rolled again, as in `20d10kh10x`. Once it is known which are kept, they
//! are independent again.

use std::rc::Rc;

use dashu_int::UBig;
use dice_core::{Result, Value};

use super::additive::MAX_ADDING_STEPS;
use super::{Engine, Horizon, Measure, Order, Part, Pool, Reading, Step};
use crate::algebra::{Collector, Mixer, Odds, Tail};
use crate::budget::{Budget, cost};
use crate::stop::{Attempt, Stop};

/// Each is one more count for the walk to remember.
const MAX_SHAPES: usize = 3;

/// What a kept die comes to: a number for its face, plus perhaps some odds that several faces share. In
/// `20d10kh10x` a 7 comes to 7, and a 10 to 11 plus the odds of `d10x - 1`.
#[derive(Default)]
struct Fates {
    /// By face, ascending.
    numbers: Vec<(Value, i64)>,
    /// Each with the faces that have it, as 1s.
    shapes: Vec<(Odds, Vec<(Value, i64)>)>,
}

impl Engine<'_> {
    /// For a total or a count: one walk adds up the faces' numbers, and counts the dice of each shape.
    pub(super) fn add_after_choosing(
        &self,
        pool: &Pool,
        readings: &[Reading],
        horizon: &Horizon,
    ) -> Attempt<Odds> {
        let (Some((chosen, cut)), [reading]) = (choice_of(pool), readings) else {
            return Err(Stop::Declined);
        };
        let keeps_faces = |step: &Step| !step.draws() && !matches!(step, Step::Clamp { .. });
        let later = &pool.steps[cut..];
        if !reading.is_additive()
            || !self.sums(pool)
            || !chosen.steps.iter().all(keeps_faces)
            || !later.iter().all(Step::is_single)
            || later.iter().filter(|step| step.adds_dice()).count() > MAX_ADDING_STEPS
        {
            return Err(Stop::Declined);
        }
        // `2d6dh2x>0` is 0, although any die that was kept would explode for ever.
        let Fates { numbers, shapes } =
            self.fates(pool, later, readings, horizon).map_err(Stop::if_reached)?;
        let (shapes, faces): (Vec<_>, Vec<_>) = shapes.into_iter().unzip();
        let scored = |scores: Vec<_>| Reading::of(Measure::Scored(Rc::from(scores)));
        let odds =
            self.read(chosen, &mut Vec::from_iter(faces.into_iter().chain([numbers]).map(scored)))?;
        if shapes.is_empty() {
            return Ok(odds);
        }
        let _room = self.budget.lease(cost([odds.len(), 40]))?;
        Ok(expanded(self.budget, &Vec::from_iter(odds.entries()), &odds.total, &shapes, 0)?)
    }

    /// Declines unless the dice are alike, and have a top.
    fn fates(
        &self,
        pool: &Pool,
        later: &[Step],
        readings: &[Reading],
        horizon: &Horizon,
    ) -> Attempt<Fates> {
        let Some(groups) = pool.flat() else { return Err(Stop::Declined) };
        let Some(die) = groups.first().and_then(|group| group.source.die()) else {
            return Err(Stop::Declined);
        };
        let mut faces = Vec::new();
        for group in groups {
            if group.source.die() != Some(die) || group.steps.iter().any(Step::adds_dice) {
                return Err(Stop::Declined);
            }
            let one = self.member(&group.source, &group.steps, &Horizon::open(self, pool))?.kept;
            if !one.tail.is_none() {
                return Err(Stop::Declined);
            }
            self.budget.afford(cost([one.len(), 1000]))?;
            faces.extend(one.entries().map(|(face, _)| face));
        }
        faces.sort();
        faces.dedup();
        self.adding(pool, readings, horizon, |adder| {
            let mut fates = Fates::default();
            for face in &faces {
                self.budget.spend(1000)?;
                let fate = adder.member(Odds::certain(face.clone()).into(), Some(die), later)?;
                if !fates.add(self.budget, face, fate)? {
                    return Err(Stop::Declined);
                }
            }
            Ok(fates)
        })
    }

    /// For `4d6kh3!`: lists the dice that are kept, which are then independent again. So are the members of an `each`
    /// whose body rolls dice, once its own pool is known.
    pub(super) fn draw_after_choosing(
        &self,
        pool: &Pool,
        readings: &[Reading],
        horizon: &Horizon,
    ) -> Attempt<Odds> {
        let ((chosen, cut), mapping) = match &pool.parts[..] {
            [Part::Mapped(inner, mapping)] if !mapping.is_certain() => {
                ((Pool::clone(inner), 0), Some(mapping))
            }
            _ => (choice_of(pool).ok_or(Stop::Declined)?, None),
        };
        let order = pool.steps[cut..].iter().map(Order::needed_by);
        let order = order.fold(self.order_for(pool, readings), Order::max);
        let of_inner = mapping.map(|_| Horizon::open(self, &chosen));
        let hands = self.hands(&chosen, order, of_inner.as_ref().unwrap_or(horizon))?;
        let mut mixer = Mixer::new(self.budget);
        for (hand, ways) in hands.iter() {
            let mut rest = mapping.map_or_else(|| Pool::of_hand(hand), |it| it.pool_of_hand(hand));
            self.budget.spend(cost([rest.parts.len(), pool.steps.len() - cut + 1, 200]))?;
            pool.steps[cut..].iter().for_each(|step| rest.apply(step.clone()));
            mixer.add(self.read(rest, &mut readings.to_vec())?, ways.clone(), &hands.total)?;
        }
        Ok(mixer.finish(&hands.tail())?)
    }
}

/// The pool up to its last step on the whole, and how many steps that is, if it draws after them.
fn choice_of(pool: &Pool) -> Option<(Pool, usize)> {
    let last = pool.steps.iter().rposition(Step::draws).filter(|&at| pool.steps[at].is_single())?;
    let cut = pool.steps[..last].iter().rposition(|step| !step.is_single()).map_or(0, |at| at + 1);
    Some((Pool { parts: pool.parts.clone(), steps: pool.steps[..cut].to_vec(), ..*pool }, cut))
}

impl Fates {
    /// It is false if the fate is not whole numbers, or is one shape too many.
    fn add(&mut self, budget: &Budget, face: &Value, fate: Odds) -> Result<bool> {
        let fits =
            |&(least, most): &(i64, i64)| least != i64::MIN && most.checked_sub(least).is_some();
        let Some((least, _)) = fate.whole_ends().filter(fits) else {
            return Ok(false);
        };
        self.numbers.push((face.clone(), least));
        if fate.only().is_some() {
            return Ok(true);
        }
        let shape = fate.plus(budget, &Odds::certain((-least).into()))?;
        match self.shapes.iter_mut().find(|(known, _)| known.lists_the_same(&shape)) {
            Some((_, faces)) => faces.push((face.clone(), 1)),
            None => self.shapes.push((shape, vec![(face.clone(), 1)])),
        }
        Ok(self.shapes.len() <= MAX_SHAPES)
    }
}

/// The entries are tuples of how many dice have each shape, and then a sum. They agree on the first
/// `known` of those counts. Each die of the next shape is added to the sum, by Horner's rule.
fn expanded(
    budget: &Budget,
    entries: &[(Value, &[u64])],
    total: &UBig,
    shapes: &[Odds],
    known: usize,
) -> Result<Odds> {
    let part = |(tuple, _): &(Value, _)| {
        tuple.as_tuple().and_then(|parts| parts[known].as_i64()).unwrap_or(0)
    };
    let Some(shape) = shapes.get(known) else {
        let mut sums = Collector::new(budget, total.clone());
        entries.iter().try_for_each(|entry| sums.add(part(entry).into(), entry.1, &[1]))?;
        return sums.finish(Tail::None);
    };
    let (mut sum, mut dice) = (Odds::nothing(), entries.last().map_or(0, part));
    for alike in entries.chunk_by(|a, b| part(a) == part(b)).rev() {
        sum = (part(&alike[0])..dice).try_fold(sum, |sum, _| sum.plus(budget, shape))?;
        sum = sum.beside(budget, expanded(budget, alike, total, shapes, known + 1)?)?;
        dice = part(&alike[0]);
    }
    (0..dice).try_fold(sum, |sum, _| sum.plus(budget, shape))
}
