//! The odds of each hand.

use dashu_int::UBig;
use dice_core::Result;
use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxBuildHasher;

use super::{DieId, Hand, Member};
use crate::algebra::{Odds, Tail, footprint, lookup_cost};
use crate::budget::{Budget, Lease, cost};
use crate::weights::big;

pub(crate) struct Bag {
    ways: IndexMap<Hand, UBig, FxBuildHasher>,
    pub total: UBig,
    /// Whether some weight is unresolved.
    pub(super) leaks: bool,
    lease: Lease,
}

impl Bag {
    pub(super) fn new(total: UBig, leaks: bool) -> Self {
        Self { ways: IndexMap::default(), total, leaks, lease: Lease::default() }
    }

    pub(super) fn certain(hand: Hand) -> Self {
        Self { ways: IndexMap::from_iter([(hand, UBig::ONE)]), ..Self::new(UBig::ONE, false) }
    }

    /// Hands of one member.
    pub(super) fn of(budget: &Budget, odds: &Odds, die: Option<DieId>) -> Result<Self> {
        let mut bag = Self::new(odds.total.clone(), !odds.tail.is_none());
        for (value, ways) in odds.entries() {
            bag.add(budget, vec![Member { value, die }], big::from_words(ways))?;
        }
        Ok(bag)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Hand, &UBig)> {
        self.ways.iter()
    }

    /// The hand, if it is sure.
    pub(super) fn only(&self) -> Option<&Hand> {
        self.ways
            .first()
            .filter(|(_, ways)| **ways == self.total && !self.leaks)
            .map(|(hand, _)| hand)
    }

    pub fn tail(&self) -> Tail {
        if self.leaks { Tail::Unknown } else { Tail::None }
    }

    pub(super) fn len(&self) -> usize {
        self.ways.len()
    }

    pub(super) fn mass(&self) -> UBig {
        self.ways.values().sum()
    }

    pub(super) fn add(&mut self, budget: &Budget, hand: Hand, ways: UBig) -> Result<()> {
        let bytes = hand.iter().map(|member| footprint(&member.value) + 8).sum::<u64>()
            + cost([big::width(&ways), 10]);
        budget.spend(100 + 2 * lookup_cost(self.len()) + 2 * bytes)?;
        match self.ways.entry(hand) {
            Entry::Occupied(mut known) => *known.get_mut() += ways,
            Entry::Vacant(new) => {
                budget.extend(&mut self.lease, 200 + bytes + bytes / 4)?;
                new.insert(ways);
            }
        }
        Ok(())
    }

    /// Removes a hand, and gives its weight.
    pub(super) fn take(&mut self, hand: &Hand) -> UBig {
        self.ways.swap_remove(hand).unwrap_or_default()
    }

    /// Adds the hands of a case that has the chance `ways` in `of`.
    pub(super) fn mix(
        &mut self,
        budget: &Budget,
        case: Self,
        ways: &UBig,
        of: &UBig,
    ) -> Result<()> {
        let case_total = big::product(budget, of, &case.total)?;
        let total = big::lcm(budget, &self.total, &case_total)?;
        if total != self.total {
            let scale = &total / &self.total;
            let growth = big::width(&total) - big::width(&self.total);
            budget.extend(&mut self.lease, cost([self.ways.len(), growth, 10]))?;
            for ways in self.ways.values_mut() {
                *ways = big::product(budget, ways, &scale)?;
            }
        }
        let scale = &total / case_total * ways;
        (self.total, self.leaks) = (total, self.leaks || case.leaks);
        case.ways.into_iter().try_for_each(|(hand, ways)| {
            self.add(budget, hand, big::product(budget, &ways, &scale)?)
        })
    }

    pub(super) fn map(
        self,
        budget: &Budget,
        mut change: impl FnMut(&mut Hand) -> Result<()>,
    ) -> Result<Self> {
        let mut changed = Self::new(self.total, self.leaks);
        for (mut hand, ways) in self.ways {
            change(&mut hand)?;
            changed.add(budget, hand, ways)?;
        }
        Ok(changed)
    }

    /// Each hand followed by each of another bag's, and then tidied.
    pub(super) fn followed_by(
        &self,
        budget: &Budget,
        other: &Self,
        tidy: impl Fn(&mut Hand) -> Result<()>,
    ) -> Result<Self> {
        budget.afford(cost([self.len(), other.len(), 250]))?;
        budget.spend(300)?;
        let mut both =
            Self::new(big::product(budget, &self.total, &other.total)?, self.leaks || other.leaks);
        for (first, first_ways) in self.iter() {
            for (second, second_ways) in other.iter() {
                let mut hand = [&first[..], second].concat();
                tidy(&mut hand)?;
                both.add(budget, hand, big::product(budget, first_ways, second_ways)?)?;
            }
        }
        Ok(both)
    }
}
