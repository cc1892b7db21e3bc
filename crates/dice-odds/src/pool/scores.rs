//! The total of an `each` whose body rolls dice, over cards or over dice that are kept.
//!
//! Take `each x in 20d6kh10; (x)d4`. From the highest face down, some of the dice that are left show it. For each number of dice
//! that have been placed there are the odds of what they have added, and each die that is kept adds one more roll of the body.

use dashu_int::UBig;
use dice_core::Result;

use super::fair::binomials;
use super::keep::places_left;
use super::{Engine, Horizon, Part, Pool, Reading, Step};
use crate::algebra::{Mixer, Odds, Tail};
use crate::budget::{cost, size};
use crate::stop::{Attempt, Stop};
use crate::weights::big;

impl Engine<'_> {
    #[inline(never)]
    pub(super) fn add_rolled_scores(&self, pool: &Pool, readings: &[Reading]) -> Attempt<Odds> {
        let ([Part::Mapped(inner, mapping)], [reading]) = (&pool.parts[..], readings) else {
            return Err(Stop::Declined);
        };
        let adds = reading.is_additive() && pool.steps.iter().all(Step::is_single);
        if !adds || (reading.measure.totals() && !self.sums(pool)) {
            return Err(Stop::Declined);
        }
        let members = self.members_of(inner, &Horizon::open(self, inner))?;
        let Some([(count, member)]) = members.as_deref() else { return Err(Stop::Declined) };
        let kept = places_left(*count, &inner.steps).ok_or(Stop::Declined)?;
        if !member.dropped.is_zero() || (!inner.steps.is_empty() && member.kept.ends().is_none()) {
            return Err(Stop::Declined);
        }
        let (budget, is_deck) = (self.budget, matches!(inner.parts[0], Part::Deck(_)));
        budget.afford(cost([member.kept.len(), size(kept.end), 500]))?;

        // By how many are placed. Those that have placed all that are kept are last.
        let mut sums = vec![Odds::certain(0.into())];
        let mut left = member.kept.total.clone();
        for (face, weight) in member.kept.entries().rev() {
            let mut one = mapping.pool_of(1, &face);
            pool.steps.iter().for_each(|step| one.apply(step.clone()));
            // The face may be one that is never kept.
            let score = self.read(one, &mut [Reading { ceiling: None, ..reading.clone() }]);
            let (score, weight) = (score.map_err(Stop::if_reached)?, big::from_words(weight));
            let mut room = budget.lease(cost([size(kept.end), 200]))?;
            let mut next = Vec::from_iter((0..=kept.end).map(|_| Mixer::new(budget)));
            for (placed, mut sum) in (0..).zip(sums).filter(|(_, sum)| !sum.is_empty()) {
                let members = if placed < kept.end { count - placed } else { 0 };
                let (ways, of) =
                    self.showing(members, kept.end - placed, [&weight, &left], is_deck)?;
                // How many rolls of the body the sum has yet to be given.
                let mut owed = 0;
                for (now, ways) in (placed..).zip(ways) {
                    if !ways.is_zero() {
                        if owed > 0 {
                            sum = sum.plus(
                                budget,
                                &score.repeated(budget, std::mem::take(&mut owed))?,
                            )?;
                        }
                        // Each sum is longer than the last, and so cannot take the room which that has left.
                        budget.extend(&mut room, sum.bytes())?;
                        next[size(now)].add(sum.copy(budget)?, ways, &of)?;
                    }
                    owed += u64::from(kept.contains(&now));
                }
            }
            let finish = |sum: Mixer| sum.finish(&Tail::None)?.approximated(budget);
            (sums, left) = (next.into_iter().map(finish).collect::<Result<_>>()?, left - weight);
        }
        let sum = sums.pop().expect("there is one for each number placed");
        let tail = sum.tail.unknown();
        Ok(sum.with_tail(tail))
    }

    /// The ways for 0, 1, 2… of so many members to show a face, which has some `weight` of what is `left`; and their total. Any
    /// more than `enough` count as that many.
    fn showing(
        &self,
        members: u64,
        enough: u64,
        [weight, left]: [&UBig; 2],
        is_deck: bool,
    ) -> Result<(Vec<UBig>, UBig)> {
        let budget = self.budget;
        // The ways for so many to come from some cards, or faces, in order.
        let in_order = |from: &UBig, many: u64| match is_deck {
            true if *from < many.into() => Ok(UBig::ZERO),
            true => (0..many)
                .try_fold(UBig::ONE, |all, gone| big::product(budget, &all, &(from - gone))),
            false => big::power(budget, from, many),
        };
        let (total, others) = (in_order(left, members)?, left - weight);
        let (mut all, mut rest) = (Vec::new(), total.clone());
        for (shown, choices) in (0..enough).zip(binomials(members)) {
            let ways = big::product(
                budget,
                &in_order(weight, shown)?,
                &in_order(&others, members - shown)?,
            )?;
            let ways = big::product(budget, &ways, &choices)?;
            rest -= &ways;
            all.push(ways);
            if rest.is_zero() {
                return Ok((all, total));
            }
        }
        all.push(rest);
        Ok((all, total))
    }
}
