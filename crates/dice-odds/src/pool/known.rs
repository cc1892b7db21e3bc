//! Pools that have nothing left to roll, as a shoe of cards has once it is known what was drawn.

use dice_core::Result;

use super::hand::choose;
use super::{Engine, Hand, Part, Pool, Source, Step};
use crate::budget::{cost, size};
use crate::method::Method;

/// Other methods take alike members together, which for `bag(d[1:1000000])` is far less work.
const MAX_MEMBERS: u64 = 1000;

impl Engine<'_> {
    /// The one hand of such a pool, in its order.
    #[inline]
    pub fn known(&self, pool: &Pool) -> Result<Option<Hand>> {
        match pool.known_size() {
            Some(members @ ..=MAX_MEMBERS) if self.methods.start(Method::Known) => {
                self.budget.spend(cost([size(members) + 5, pool.steps.len() + 1, 10]))?;
                self.only_hand(pool, size(members)).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn only_hand(&self, pool: &Pool, members: usize) -> Result<Hand> {
        let mut hand = Hand::with_capacity(members);
        for group in pool.parts.iter().filter_map(Part::group) {
            let Source::Shown(member) = &group.source else { continue };
            self.budget.spend(cost([group.steps.len(), 50]))?;
            let value = super::altered(&group.steps, member.value.clone())?;
            let kept = value.map(|value| super::Member { value, die: member.die });
            hand.extend(kept.into_iter().flat_map(|it| std::iter::repeat_n(it, size(group.count))));
        }
        pool.steps.iter().try_for_each(|step| choose(&mut hand, step))?;
        Ok(hand)
    }
}

impl Pool {
    /// How many members it starts with, if they are all shown and none is rolled again.
    #[inline]
    fn known_size(&self) -> Option<u64> {
        let size = self.parts.iter().try_fold(0_u64, |size, part| {
            let group = part.group().filter(|group| matches!(group.source, Source::Shown(_)))?;
            (!group.steps.iter().any(Step::draws)).then(|| size.saturating_add(group.count))
        });
        size.filter(|_| !self.steps.iter().any(Step::draws))
    }
}
