//! The pools whose members are known beforehand: decks, bags and ranges.

use dice_core::internals::program::{Faces, PoolId, ValueId};
use dice_core::internals::rules::{self, Amount, Arg};
use dice_core::{Number, Value};

use super::Planner;
use super::picks::Picks;
use crate::algebra::Odds;
use crate::budget::{cost, size};
use crate::method::Method;
use crate::pool::{Member, Pool, Source, values_of};
use crate::stop::Attempt;

impl Planner<'_> {
    #[inline(never)]
    pub(super) fn deal(
        &mut self,
        count: &Arg<ValueId>,
        faces: &Faces<ValueId>,
        picks: &mut Picks,
    ) -> Attempt<Pool> {
        let (count, deck) = (self.amount(count, Amount::Cards, picks)?, self.die(faces, picks)?);
        match deck.filter(|_| count > 0) {
            Some(deck) => Ok(self.engine.dealt(count, &deck)?),
            None => Ok(Pool::default()),
        }
    }

    /// Each hand that the pool can be is a deck.
    #[inline(never)]
    pub(super) fn take(
        &mut self,
        count: &Arg<ValueId>,
        pool: PoolId,
        picks: &mut Picks,
    ) -> Attempt<Pool> {
        let count = self.amount(count, Amount::Cards, picks)?;
        let cards = match self.certain_hand(pool)? {
            Some(hand) => values_of(hand),
            None => {
                let pool = self.deeper(|planner| planner.pool(pool, picks))?;
                if let Some(fewer) =
                    self.methods().attempt(Method::Alike, || self.engine.any_of(&pool, count))?
                {
                    return Ok(fewer);
                }
                self.pick_hand(&pool, false, picks)?
            }
        };
        Ok(Pool::dealt(count, Odds::of_members(self.budget, cards)?, None))
    }

    #[inline(never)]
    pub(super) fn bag(&mut self, faces: &Faces<ValueId>, picks: &mut Picks) -> Attempt<Pool> {
        let Some(die) = self.die(faces, picks)? else { return Ok(Pool::default()) };
        let faces = die.faces().map(|face| (face.count(), face.value().clone()));
        self.shown(faces.size_hint().0, faces)
    }

    #[inline(never)]
    pub(super) fn range(&mut self, ends: [ValueId; 2], picks: &mut Picks) -> Attempt<Pool> {
        let mut end = |at: usize| Attempt::Ok(Number::try_from(&self.pick(ends[at], picks)?)?);
        let (numbers, count) = rules::range(end(0)?, end(1)?)?;
        self.shown(size(count), numbers.map(|number| (1, number.into())))
    }

    /// A pool of so many values, each with how many members have it.
    fn shown(&self, count: usize, values: impl Iterator<Item = (u64, Value)>) -> Attempt<Pool> {
        self.budget.spend(cost([count, 60]))?;
        self.budget.check_room(cost([count, 400]))?;
        let mut all = Pool::default();
        values.for_each(|(count, value)| {
            all.join(Pool::of(count, Source::Shown(Member { value, die: None })))
        });
        Ok(all)
    }
}
