//! The method that never declines: listing every hand, as far as its order matters.

use dashu_int::UBig;
use dice_core::internals::Yields;
use dice_core::internals::program::Uses;
use dice_core::internals::rules::{self, Choice, End, Joint, Memory};
use dice_core::{Result, Value};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::bag::Bag;
use super::hand::{choose, nearest, values_of};
use super::{
    DieId, Engine, Group, Hand, Horizon, Measure, Member, Order, Part, Pool, Reading, Source, Step,
    joined,
};
use crate::algebra::{Collector, Odds, sorted_rolls};
use crate::budget::{cost, size};
use crate::method::Method;
use crate::stop::{Attempt, Stop};
use crate::weights::big;

/// `4d6!kh3` is exact because its three kept dice can improve only so often. A chain is followed
/// until they settle like that only if there are no more of them than this.
const MAX_SETTLED: u64 = 64;

/// How the hands of one pool are kept few.
#[derive(Clone, Copy)]
struct Lister<'a> {
    engine: &'a Engine<'a>,
    horizon: &'a Horizon,
    order: Order,
    /// A keep that comes next, and so may as well be applied as each die arrives: `20d10kh3` then
    /// never holds a hand of more than four.
    early_keep: Option<&'a Step>,
    /// While a group's steps are applied, the rest of them.
    later: Option<&'a [Step]>,
}

impl Engine<'_> {
    pub(super) fn enumerate(
        &self,
        pool: &Pool,
        readings: &[Reading],
        horizon: &Horizon,
    ) -> Attempt<Odds> {
        let hands = self.hands(pool, self.order_for(pool, readings), horizon)?;
        let mut answers = Collector::new(self.budget, hands.total.clone());
        for (hand, ways) in hands.iter() {
            answers.add(self.answers(hand, readings)?, &big::words(ways), &[1])?;
        }
        Ok(answers.finish(hands.tail())?)
    }

    /// The one answer for a hand, or the tuple of several.
    fn answers(&self, hand: &Hand, readings: &[Reading]) -> Result<Value> {
        joined(readings.iter().map(|reading| {
            self.budget.spend(cost([hand.len() + 4, reading.steps.len() + 1, 30]))?;
            let mut hand = hand.clone();
            reading.steps.iter().try_for_each(|step| choose(&mut hand, step))?;
            self.measure(hand, &reading.measure)
        }))
    }

    /// The answer to one question about a hand.
    pub fn measure(&self, hand: Hand, measure: &Measure) -> Result<Value> {
        let lists = hand.iter().any(|member| member.die.is_some_and(|die| self.kind(die).lists()));
        let mut values = values_of(hand);
        match measure {
            Measure::Total => rules::total(&values, lists),
            Measure::Symbols(names) => {
                rules::symbols(&rules::total(&values, lists)?, names).map(Value::from)
            }
            weighted @ (Measure::Weighted(_) | Measure::Scored(_)) => {
                let scores = values.iter().map(|value| weighted.score(value));
                rules::total(&scores.collect::<Result<Vec<_>>>()?, false)
            }
            Measure::Answer(query) => {
                query.answer(&mut values, |value| value, &mut Memory::default())
            }
        }
    }

    /// Every hand, for a name that may be used in any way.
    pub fn all_hands(&self, pool: &Pool, uses: &Uses) -> Attempt<Bag> {
        self.hands(pool, Order::for_name(uses, || self.sums(pool)), &Horizon::open(self, pool))
    }

    /// A hand as [`Self::all_hands`] would have it.
    pub fn arrange(&self, hand: &mut Hand, uses: &Uses) {
        let order = Order::for_name(uses, || self.sums(&Pool::of_hand(hand)));
        order.arrange(hand);
    }

    /// The odds of the tuple of a pool's values, ascending unless they are wanted `in_order`.
    pub fn hands_as_tuples(&self, pool: &Pool, in_order: bool) -> Attempt<Odds> {
        let order = if in_order { Order::Rolled } else { Order::Sorted };
        let hands = self.hands(pool, order, &Horizon::open(self, pool))?;
        let mut tuples = Collector::new(self.budget, hands.total.clone());
        for (hand, ways) in hands.iter() {
            tuples.add(
                hand.iter().map(|member| &member.value).collect(),
                &big::words(ways),
                &[1],
            )?;
        }
        Ok(tuples.finish(hands.tail())?)
    }

    /// About how many hands a pool has, before any step on the whole.
    pub fn likely_hands(&self, pool: &Pool) -> u64 {
        /// About how many times a die must explode for the rest to be negligible.
        const DEPTH: u64 = 12;
        let each = pool.all_parts().map(|part| match part {
            Part::Group(Group { count, source, steps }) => {
                let (faces, has_top) = match source {
                    Source::Fresh(die) => {
                        match (self.kind(*die), self.defined_odds(self.kind(*die))) {
                            (_, Some(odds)) => (odds.len() as u64, true),
                            (die, None) => (die.sides(), die.bound(End::High).is_some()),
                        }
                    }
                    Source::Thinned(member) => (member.kept.len() as u64 + 1, true),
                    Source::Shown(_) => (1, true),
                    Source::Totals(odds) => (odds.len() as u64, true),
                };
                let compounds = !has_top
                    || steps
                        .iter()
                        .any(|step| matches!(step, Step::Explode { compound: true, .. }));
                let sorted = sorted_rolls(
                    *count,
                    size(faces.saturating_mul(if compounds { DEPTH } else { 1 })),
                );
                sorted.saturating_mul(if steps.iter().any(Step::adds_dice) {
                    count.saturating_mul(DEPTH)
                } else {
                    1
                })
            }
            Part::Deck(deck) => sorted_rolls(deck.count, deck.cards.len()),
            Part::Nested(_) | Part::Mapped(..) | Part::Against(..) | Part::Shared(_) => 1,
        });
        each.fold(1, u64::saturating_mul)
    }

    /// Every hand, in order of value.
    pub fn sorted_hands(&self, pool: &Pool) -> Attempt<Bag> {
        self.hands(pool, Order::Sorted, &Horizon::open(self, pool))
    }

    pub(super) fn order_for(&self, pool: &Pool, readings: &[Reading]) -> Order {
        let totals = readings.iter().any(|reading| reading.measure.totals());
        if totals && !self.sums(pool) { Order::Rolled } else { Order::Sorted }
    }

    pub(super) fn hands(&self, pool: &Pool, order: Order, horizon: &Horizon) -> Attempt<Bag> {
        let inner = pool.steps.iter().map(Order::needed_by).fold(order, Order::max);
        let early_keep =
            self.early_keep(pool).filter(|keep| inner == Order::Sorted || *keep == pool.steps[0]);
        early_keep.iter().for_each(|_| self.methods.note(Method::EarlyKeep));
        let lister = Lister {
            engine: self,
            horizon,
            order: inner,
            early_keep: early_keep.as_ref(),
            later: None,
        };
        // Members that are certain wait to be added all at once, as the 52 of a bag do.
        let (mut hands, mut certain) = (Bag::certain(Hand::new()), Hand::new());
        let followed = |hands: Bag, certain: Hand| match certain.is_empty() {
            true => Ok(hands),
            false => {
                hands.followed_by(self.budget, &Bag::certain(certain), |hand| lister.tidy(hand))
            }
        };
        for part in &pool.parts {
            let (one, count) = match part {
                Part::Group(group) => (lister.member(group)?, group.count),
                Part::Nested(nested) => (self.hands(nested, inner, horizon)?, 1),
                Part::Deck(deck) => (self.deals(deck, inner)?, 1),
                Part::Mapped(pool, mapping) => {
                    (self.mapped_hands(pool, mapping, inner, horizon)?, 1)
                }
                Part::Against(relation, both) => {
                    (self.hands_against(*relation, both, inner, horizon)?, 1)
                }
                Part::Shared(_) => return Err(Stop::Declined),
            };
            if let Some(only) = one.only() {
                let members = cost([size(count), only.len()]);
                self.budget.spend(members.saturating_mul(20))?;
                self.budget.check_room(cost([
                    size(members).saturating_add(certain.len()),
                    4 * size_of::<Member>(),
                ]))?;
                certain.extend(only.iter().cycle().take(size(members)).cloned());
                continue;
            }
            hands = followed(hands, std::mem::take(&mut certain))?;
            if early_keep.is_none() && one.iter().all(|(hand, _)| hand.len() == 1) {
                self.budget.check_room(cost([
                    size(sorted_rolls(count, one.len())),
                    size(count) + 6,
                    32,
                ]))?;
                self.budget.afford(cost([size(count), size(count), 32]))?;
            }
            self.budget.afford(cost([size(count), one.len(), 250]))?;
            for _ in 0..count {
                hands = hands.followed_by(self.budget, &one, |hand| lister.tidy(hand))?;
            }
        }
        hands = followed(hands, certain)?;
        let lister = Lister { early_keep: None, ..lister };
        hands = pool.steps.iter().try_fold(hands, |hands, step| lister.apply(hands, step))?;
        if inner == order {
            Ok(hands)
        } else {
            Ok(hands.map(self.budget, |hand| Lister { order, ..lister }.tidy(hand))?)
        }
    }

    /// A keep that leaves every member which the pool's first steps could. For `10d6dh2kh3` it is
    /// `kh5`.
    pub(super) fn early_keep(&self, pool: &Pool) -> Option<Step> {
        let Some(Step::Rank { end, .. }) = pool.steps.first() else { return None };
        let mut count = 0_u64;
        for step in &pool.steps {
            let Step::Rank { choice, end: from, count: more } = step else { break };
            count = count.checked_add(*more).filter(|_| from == end)?;
            if *choice == Choice::Keep {
                let early_keep = Step::Rank { choice: Choice::Keep, end: *end, count };
                return (self.methods.allow(Method::EarlyKeep)
                    && self.yields(pool) == Yields::NUMBER)
                    .then_some(early_keep);
            }
        }
        None
    }
}

impl Lister<'_> {
    fn tidy(&self, hand: &mut Hand) -> Result<()> {
        self.early_keep.map_or(Ok(()), |keep| choose(hand, keep))?;
        self.order.arrange(hand);
        Ok(())
    }

    /// The hands that one member of a group leads to.
    fn member(&self, group: &Group) -> Result<Bag> {
        let (single, rest) = group.split_steps();
        let member = self.engine.member(&group.source, single, self.horizon)?;
        let mut hands = Bag::of(self.engine.budget, &member.kept, group.source.die())?;
        if !member.dropped.is_zero() {
            hands.add(self.engine.budget, Hand::new(), member.dropped)?;
        }
        for (at, step) in rest.iter().enumerate() {
            let later = &rest[at + 1..];
            let (order, early_keep) =
                (self.order.max(Order::ByDie), self.early_keep.filter(|_| later.is_empty()));
            hands = Lister { order, early_keep, later: Some(later), ..*self }.apply(hands, step)?;
        }
        Ok(hands)
    }

    fn apply(&self, hands: Bag, step: &Step) -> Result<Bag> {
        let budget = self.engine.budget;
        if !step.draws() {
            return hands.map(budget, |hand| choose(hand, step).and_then(|()| self.tidy(hand)));
        }
        if let Step::Joint(Joint::Unique) = step {
            return self.engine.made_unique(&hands, self.horizon);
        }
        let mut known = IndexMap::<Member, Bag, FxBuildHasher>::default();
        let mut all = Bag::new(hands.total.clone(), hands.leaks);
        for (hand, ways) in hands.iter() {
            if step.needs_sets() {
                known.clear();
            }
            let step = &*step.against(hand.iter().map(|member| &member.value));
            let chosen = rolled_again(hand, step)?;
            let mut outcomes = Bag::certain(Hand::new());
            for (member, is_chosen) in hand.iter().zip(chosen) {
                if let Some(die) = member.die.filter(|_| is_chosen && !known.contains_key(member)) {
                    known.insert(member.clone(), self.drawn(member, die, step)?);
                }
                let same = Bag::certain(vec![member.clone()]);
                let fate = known.get(member).filter(|_| is_chosen).unwrap_or(&same);
                outcomes = outcomes.followed_by(budget, fate, |hand| self.tidy(hand))?;
            }
            all.mix(budget, outcomes, ways, &hands.total)?;
        }
        Ok(all)
    }

    /// What a step that draws makes of one member.
    fn drawn(&self, member: &Member, die: DieId, step: &Step) -> Result<Bag> {
        let (engine, shown) = (self.engine, Odds::certain(member.value.clone()));
        let odds = match step {
            Step::Joint(Joint::RerollLowest { .. }) => {
                engine.roll(engine.kind(die), self.horizon)?
            }
            Step::Explode { compound: false, penetrate, again } => {
                let test = engine.trigger(die, step)?;
                let [go, _] = engine.triggered(&shown, die, again, &test)?;
                if !go.is_empty() {
                    let links =
                        engine.lessen(engine.fresh_links(die, &test, self.horizon)?, *penetrate)?;
                    let depth = self.later.and_then(|later| {
                        self.horizon.depth_that_matters(
                            &links.go,
                            engine.top(die, *penetrate),
                            later,
                        )
                    });
                    let [go, stop] = [&links.go, &links.stop]
                        .map(|part| Bag::of(engine.budget, part, Some(die)));
                    return self.chain(
                        member,
                        &go?,
                        &stop?,
                        again.limit.or(depth.map(|depth| depth.max(1))),
                    );
                }
                shown
            }
            Step::Explode { compound: true, .. }
            | Step::Reroll(_)
            | Step::Rank { .. }
            | Step::Filter { .. }
            | Step::Joint(Joint::First { .. } | Joint::Cancel(_) | Joint::Unique)
            | Step::Clamp { .. } => engine.rolled_again(shown, die, step, self.horizon)?,
        };
        Bag::of(engine.budget, &odds, Some(die))
    }

    /// A member that has exploded, followed by the dice that it adds.
    #[inline(never)]
    fn chain(&self, first: &Member, go: &Bag, stop: &Bag, limit: Option<u64>) -> Result<Bag> {
        let budget = self.engine.budget;
        if limit.is_none() && go.mass() == go.total {
            return Err(rules::endless());
        }
        // With an early keep, a roll that changes nothing might as well not have been made, and the
        // others can happen only so often.
        let settles = limit.is_none()
            && matches!(self.early_keep, Some(Step::Rank { count: ..=MAX_SETTLED, .. }));
        let mut live = Bag::certain(vec![first.clone()]).map(budget, |hand| self.tidy(hand))?;
        let mut done = Bag::new(UBig::ONE, go.leaks);
        for _ in 0..limit.unwrap_or(u64::MAX) {
            if live.len() == 0 {
                break;
            }
            let left = big::ratio(&big::words(&live.mass()), &big::words(&live.total));
            if limit.is_none() && !settles && left <= self.horizon.leeway {
                done.leaks = true;
                return Ok(done);
            }
            let mut next = Bag::new(UBig::ONE, false);
            for (hand, ways) in live.iter() {
                let from = Bag::certain(hand.clone());
                let mut stopped = from.followed_by(budget, stop, |hand| self.tidy(hand))?;
                let mut going = from.followed_by(budget, go, |hand| self.tidy(hand))?;
                if settles {
                    let idle = going.take(hand);
                    going.total -= idle;
                    stopped.total = going.total.clone();
                }
                done.mix(budget, stopped, ways, &live.total)?;
                next.mix(budget, going, ways, &live.total)?;
            }
            live = next;
        }
        done.mix(budget, live, &UBig::ONE, &UBig::ONE)?;
        Ok(done)
    }
}

/// Marks the members of a hand that a step may roll again.
fn rolled_again(hand: &Hand, step: &Step) -> Result<Vec<bool>> {
    match step {
        Step::Joint(Joint::RerollLowest { count, test }) => {
            let is_eligible =
                |value: &_| test.as_ref().map_or(Ok(true), |test| test.matches(value));
            nearest(hand, End::Low, size(*count), is_eligible)
        }
        Step::Explode { .. } | Step::Reroll(_) => Ok(vec![true; hand.len()]),
        Step::Rank { .. }
        | Step::Filter { .. }
        | Step::Clamp { .. }
        | Step::Joint(Joint::First { .. } | Joint::Cancel(_) | Joint::Unique) => {
            Ok(vec![false; hand.len()])
        }
    }
}
