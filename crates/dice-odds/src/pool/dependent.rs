//! Listing the hands of pools in which one member depends on others: decks, `.unique`, `.cancel` and an `each` of those.

use dashu_int::UBig;
use dice_core::internals::rules::{self, Criterion, Joint, Memory, Query};
use dice_core::{Result, Value};

use super::bag::Bag;
use super::hand::choose;
use super::{Deck, Engine, Hand, Horizon, Mapping, Member, Order, Pool, Relation, Step};
use crate::budget::{cost, size};
use crate::stop::Attempt;
use crate::weights::big;

impl Engine<'_> {
    /// Deals one card after another, each from what its hand has left in the deck.
    #[inline(never)]
    pub(super) fn deals(&self, deck: &Deck, order: Order) -> Result<Bag> {
        let (budget, &Deck { count, cards: ref deck, die }) = (self.budget, deck);
        budget.afford(cost([size(count), size(count), 32]))?;
        let mut hands = Bag::certain(Hand::new());
        for gone in 0..count {
            budget.afford(cost([hands.len(), deck.len(), 250]))?;
            let mut longer =
                Bag::new(big::product(budget, &hands.total, &(&deck.total - gone))?, false);
            for (hand, ways) in hands.iter() {
                for (value, copies) in deck.entries() {
                    budget.spend(cost([hand.len() + 1, 4]))?;
                    let left = copies[0]
                        - hand.iter().filter(|member| member.value == value).count() as u64;
                    if left > 0 {
                        let mut hand = [&hand[..], &[Member { value, die }]].concat();
                        order.arrange(&mut hand);
                        longer.add(budget, hand, ways * left)?;
                    }
                }
            }
            hands = longer;
        }
        Ok(hands)
    }

    #[inline(never)]
    pub(super) fn mapped_hands(
        &self,
        pool: &Pool,
        mapping: &Mapping,
        order: Order,
        horizon: &Horizon,
    ) -> Attempt<Bag> {
        let hands = self.hands(pool, order, &Horizon::open(self, pool))?;
        if mapping.is_certain() {
            return Ok(hands.map(self.budget, |hand| {
                mapping.apply(hand);
                order.arrange(hand);
                Ok(())
            })?);
        }
        let mut all = Bag::new(hands.total.clone(), hands.leaks);
        for (hand, ways) in hands.iter() {
            all.mix(
                self.budget,
                self.hands(&mapping.pool_of_hand(hand), order, horizon)?,
                ways,
                &hands.total,
            )?;
        }
        Ok(all)
    }

    #[inline(never)]
    pub(super) fn hands_against(
        &self,
        relation: Relation,
        [ours, theirs]: &[Pool; 2],
        order: Order,
        horizon: &Horizon,
    ) -> Attempt<Bag> {
        let (budget, ours, theirs) =
            (self.budget, self.hands(ours, order, horizon)?, self.sorted_hands(theirs)?);
        budget.afford(cost([ours.len(), theirs.len(), 250]))?;
        let mut left =
            Bag::new(big::product(budget, &ours.total, &theirs.total)?, ours.leaks || theirs.leaks);
        for (others, their_ways) in theirs.iter() {
            let values = others.iter().rev().map(|member| member.value.clone()).collect();
            let step = match relation {
                Relation::Cancel => Step::Joint(Joint::Cancel(values)),
                Relation::Among(choice) => Step::Filter { choice, test: Criterion::one_of(values) },
                Relation::Place { choice, comparison, end, place } => {
                    let (mut members, query) = (others.clone(), Query::Place { end, place });
                    let target =
                        query.answer(&mut members, |it| &it.value, &mut Memory::default())?;
                    Step::Filter { choice, test: Criterion::Compare(comparison, target) }
                }
            };
            for (hand, ways) in ours.iter() {
                let mut hand = hand.clone();
                choose(&mut hand, &step)?;
                left.add(budget, hand, big::product(budget, ways, their_ways)?)?;
            }
        }
        Ok(left)
    }

    /// The hands must be in the order rolled.
    #[inline(never)]
    pub(super) fn made_unique(&self, hands: &Bag, horizon: &Horizon) -> Result<Bag> {
        let mut all = Bag::new(hands.total.clone(), hands.leaks);
        for (hand, ways) in hands.iter() {
            let mut starts = Bag::certain(Hand::new());
            for member in hand {
                let mut longer = Bag::new(UBig::ONE, starts.leaks);
                for (start, ways) in starts.iter() {
                    let next = self.unlike(member, start, horizon)?;
                    let both =
                        Bag::certain(start.clone()).followed_by(self.budget, &next, |_| Ok(()))?;
                    longer.mix(self.budget, both, ways, &starts.total)?;
                }
                starts = longer;
            }
            all.mix(self.budget, starts, ways, &hands.total)?;
        }
        Ok(all)
    }

    /// What a member shows once it equals none of the earlier ones.
    fn unlike(&self, member: &Member, earlier: &Hand, horizon: &Horizon) -> Result<Bag> {
        let is_taken = |value: &Value| earlier.iter().any(|member| member.value == *value);
        let Some(die) = member.die.filter(|_| is_taken(&member.value)) else {
            return Ok(Bag::certain(vec![member.clone()]));
        };
        let [taken, free] =
            self.roll(self.kind(die), horizon)?.split(self.budget, |value| Ok(is_taken(value)))?;
        if free.is_empty() {
            return Err(rules::never_unique());
        }
        Bag::of(self.budget, &free.within(&taken.total - taken.mass()), Some(die))
    }
}
