//! Pools that an `each` makes of others, which are not listed for that.
//!
//! In `each (_, suit) in hand; suit` the body is a table from the 52 cards to their suits. In `each x in 4d6kh3; (x)d4` it is one
//! from six faces to their odds.

use std::rc::Rc;

use dice_core::internals::rules::Joint;
use dice_core::{Result, Value};

use super::{
    Deck, DieId, Engine, Hand, Horizon, Measure, Member, Part, Pool, Reading, Source, Step,
};
use crate::algebra::Odds;
use crate::budget::{Budget, Lease, cost};

pub(crate) struct Mapping {
    /// What becomes of each value that a member may have, ascending. `None` if it is left out.
    images: Vec<(Value, Option<Source>)>,
    is_certain: bool,
    _room: Lease,
}

impl Mapping {
    pub fn new(images: Vec<(Value, Option<Source>)>, room: Lease) -> Self {
        let is_certain =
            images.iter().all(|(_, image)| matches!(image, None | Some(Source::Shown(_))));
        Self { images, is_certain, _room: room }
    }

    /// Whether each value has one fate.
    pub(super) fn is_certain(&self) -> bool {
        self.is_certain
    }

    pub(super) fn results(&self) -> impl Iterator<Item = &Source> {
        self.images.iter().filter_map(|(_, image)| image.as_ref())
    }

    /// What so many members with one value come to.
    pub(super) fn pool_of(&self, count: u64, value: &Value) -> Pool {
        self.image(value).map_or_else(Pool::default, |image| Pool::of(count, image.clone()))
    }

    /// What a hand comes to.
    pub(super) fn pool_of_hand(&self, hand: &Hand) -> Pool {
        let mut pool = Pool::default();
        for run in hand.chunk_by(|a, b| a.value == b.value) {
            pool.join(self.pool_of(run.len() as u64, &run[0].value));
        }
        pool
    }

    /// The same, for one that is certain.
    pub(super) fn apply(&self, hand: &mut Hand) {
        hand.retain_mut(|member| {
            self.shown(&member.value).map(|it| *member = it.clone()).is_some()
        });
    }

    /// The deck of what its cards come to, unless that is rolled or any is left out.
    pub(super) fn of_deck(&self, budget: &Budget, deck: &Deck) -> Result<Option<Deck>> {
        if !self.images.iter().all(|(_, image)| matches!(image, Some(Source::Shown(_)))) {
            return Ok(None);
        }
        let image = |card| Ok(self.shown(&card).map_or(card, |member| member.value.clone()));
        Ok(Some(Deck {
            count: deck.count,
            cards: deck.cards.map(budget, image)?.into(),
            die: None,
        }))
    }

    /// Whether both are certain, and do the same.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let is_same = |((a, _), (b, _)): (&(Value, _), &(Value, _))| {
            a == b && self.shown(a) == other.shown(b)
        };
        self.is_certain
            && other.is_certain
            && self.images.len() == other.images.len()
            && self.images.iter().zip(&other.images).all(is_same)
    }

    fn image(&self, value: &Value) -> Option<&Source> {
        let at = self.images.binary_search_by(|(from, _)| from.cmp(value));
        self.images[at.expect("it has every value of its pool")].1.as_ref()
    }

    fn shown(&self, value: &Value) -> Option<&Member> {
        if let Source::Shown(member) = self.image(value)? { Some(member) } else { None }
    }

    /// The same as a reading of the first pool, if each result adds a whole number to the answer.
    fn scores(&self, steps: &[Step], reading: &Reading) -> Option<Reading> {
        let reading = Reading { steps: [steps, &reading.steps].concat(), ..reading.clone() };
        if !self.is_certain || !reading.is_additive() || reading.steps.iter().any(Step::draws) {
            return None;
        }
        let score = |(from, _): &(Value, _)| {
            let Some(Member { value, .. }) = self.shown(from) else {
                return Some((from.clone(), 0));
            };
            // The total of texts is no sum.
            let adds = !reading.measure.totals() || value.as_number().is_some();
            Some((from.clone(), reading.score(value).ok()?.as_i64().filter(|_| adds)?))
        };
        self.images.iter().map(score).collect::<Option<_>>().map(Measure::Scored).map(Reading::of)
    }
}

impl Engine<'_> {
    /// Every value that a member may have, and perhaps others, ascending. `None` if they have no end.
    pub fn values(&self, pool: &Pool) -> Result<Option<Vec<Value>>> {
        let (mut values, mut rolls, mut steps) = (Vec::new(), Vec::<Rc<Odds>>::new(), Vec::new());
        let (horizon, mut dice) = (Horizon::open(self, pool), Vec::<DieId>::new());
        for pool in pool.outer_pools() {
            steps.extend(&pool.steps);
            for part in &pool.parts {
                match part {
                    Part::Group(group) => {
                        let (single, rest) = group.split_steps();
                        rolls.push(self.member(&group.source, single, &horizon)?.kept.into());
                        dice.extend(group.source.die());
                        steps.extend(rest);
                    }
                    Part::Deck(deck) => rolls.push(deck.cards.clone()),
                    Part::Mapped(_, mapping) => {
                        for result in mapping.results() {
                            rolls.push(self.member(result, &[], &horizon)?.kept.into());
                        }
                    }
                    Part::Nested(_) | Part::Against(..) | Part::Shared(_) => {}
                }
            }
        }
        for step in steps {
            match step {
                Step::Clamp { bound, .. } => values.push((*bound).into()),
                Step::Explode { compound: false, penetrate: false, .. }
                | Step::Reroll(_)
                | Step::Joint(Joint::RerollLowest { .. } | Joint::Unique) => {
                    for die in dice.drain(..) {
                        rolls.push(self.roll(self.kind(die), &horizon)?.into());
                    }
                }
                Step::Explode { .. } => return Ok(None),
                Step::Rank { .. }
                | Step::Filter { .. }
                | Step::Joint(Joint::First { .. } | Joint::Cancel(_)) => {}
            }
        }
        if !rolls.iter().all(|odds| odds.tail.is_none()) {
            return Ok(None);
        }
        let count = rolls.iter().fold(values.len(), |count, odds| count + odds.len());
        self.budget.spend(cost([count, 100]))?;
        self.budget.check_room(cost([count, 2 * size_of::<Value>()]))?;
        values.extend(rolls.iter().flat_map(|odds| odds.entries().map(|(value, _)| value)));
        values.sort();
        values.dedup();
        Ok(Some(values))
    }

    /// The suits of five cards are five from a deck of suits, which any method can read.
    pub fn mapped(&self, pool: Pool, mapping: Mapping) -> Result<Pool> {
        let deck = match (&pool.parts[..], &pool.steps[..]) {
            ([Part::Deck(deck)], []) => mapping.of_deck(self.budget, deck)?,
            _ => None,
        };
        Ok(Pool::only(deck.map_or_else(|| Part::Mapped(pool.into(), mapping.into()), Part::Deck)))
    }

    /// Turns the total of `each x in 20d6kh10; x*x` into a reading of the `20d6kh10`, in which a 3 scores 9.
    #[inline(never)]
    pub(super) fn unmap(&self, pool: &mut Pool, readings: &mut [Reading]) -> Result<()> {
        while let [Part::Mapped(inner, mapping)] = &mut pool.parts[..] {
            self.budget.spend(cost([mapping.images.len(), readings.len(), 50]))?;
            let scored = readings.iter().map(|reading| mapping.scores(&pool.steps, reading));
            let Some(mut scored) = scored.collect::<Option<Vec<_>>>() else { break };
            readings.swap_with_slice(&mut scored);
            *pool = std::mem::take(inner);
        }
        Ok(())
    }
}
