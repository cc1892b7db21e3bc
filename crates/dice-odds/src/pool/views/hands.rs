//! The ways for each key of a hand.
//!
//! Five cards have 6,175 sets of ranks, and each of those up to 56 of suits. But the four sevens add to the suits just what
//! the four kings do, so every hand with one pair has the same ways for its suits, and those are found once. The counts of the
//! *leading* view are listed, and each list of ways for the other views has a number.

use dashu_int::UBig;
use dice_core::Result;

use super::{Key, Map, Set};
use crate::algebra::lookup_cost;
use crate::budget::{Budget, Lease, cost, size};
use crate::weights::big;

/// By key, ascending.
pub(super) type Ways = Vec<(Key, UBig)>;

/// The deck, or the dice, that a hand comes from.
pub(super) struct Supply<'a> {
    budget: &'a Budget<'a>,
    /// The size of a hand.
    count: usize,
    is_deck: bool,
    pub total: UBig,
    lists: Set<Ways>,
    /// The number of the list for two lists together, by theirs and by how many members each is of.
    products: Map<[usize; 4], usize>,
    room: Lease,
}

/// The members that the leading view sees as one value, such as the sevens.
struct Block {
    adds: Key,
    /// By how many of them a hand has: the number of the ways for the other views.
    lists: Vec<usize>,
    /// The most members that it and the later blocks can give.
    most: usize,
}

impl<'a> Supply<'a> {
    /// One member falls in `each` ways.
    pub fn new(budget: &'a Budget<'a>, count: u64, is_deck: bool, each: &UBig) -> Result<Self> {
        let choose = |hands: UBig, k: u64| Ok(big::product(budget, &hands, &(each - k))? / (k + 1));
        let total = if is_deck {
            (0..count).try_fold(UBig::ONE, choose)
        } else {
            big::power(budget, each, count)
        }?;
        let (lists, products) = (Set::from_iter([vec![(0, UBig::ONE)]]), Map::default());
        Ok(Self {
            budget,
            count: size(count),
            is_deck,
            total,
            lists,
            products,
            room: Lease::default(),
        })
    }

    pub fn ways(&self, list: usize) -> &Ways {
        &self.lists[list]
    }

    /// Visits each value that the `lead` bits of a key can have, with the number of the ways for its other bits.
    pub fn each_hand(
        &mut self,
        kinds: impl Iterator<Item = (Key, UBig)>,
        lead: Key,
        visit: &mut dyn FnMut(Key, usize) -> Result<()>,
    ) -> Result<()> {
        let blocks = self.blocks(kinds, lead)?;
        let mut pending = vec![(0, 0, 0, 0)];
        while let Some((at, placed, key, list)) = pending.pop() {
            if placed == self.count {
                visit(key, list)?;
                continue;
            }
            let (block, later) =
                (&blocks[at], blocks.get(at + 1).map_or(0, |next: &Block| next.most));
            for more in (self.count - placed).saturating_sub(later)
                ..block.lists.len().min(self.count - placed + 1)
            {
                let both = self.product([list, placed, block.lists[more], more])?;
                pending.push((at + 1, placed + more, key + block.adds * more as Key, both));
            }
        }
        Ok(())
    }

    fn blocks(
        &mut self,
        kinds: impl Iterator<Item = (Key, UBig)>,
        lead: Key,
    ) -> Result<Vec<Block>> {
        let mut grouped = Map::<Key, Map<Key, UBig>>::default();
        for (adds, weight) in kinds.filter(|(_, weight)| !weight.is_zero()) {
            *grouped.entry(adds & lead).or_default().entry(adds & !lead).or_default() += weight;
        }
        let (mut blocks, mut most) = (Vec::new(), 0);
        for (adds, kinds) in grouped {
            let lists = self
                .layers(kinds)?
                .into_iter()
                .map(|ways| self.number(ways))
                .collect::<Result<Vec<_>>>()?;
            most += lists.len() - 1;
            blocks.push(Block { adds, lists, most });
        }
        blocks.reverse();
        Ok(blocks)
    }

    /// The ways for 0, 1, 2… members of some kinds. With n placed, k more are of a kind in C(copies, k) ways if they are
    /// cards, and in C(n+k, k)·weight^k if they are dice.
    fn layers(&self, kinds: Map<Key, UBig>) -> Result<Vec<Map<Key, UBig>>> {
        let mut room = self.budget.lease(cost([self.count, 100]))?;
        let mut layers = vec![Map::default(); self.count + 1];
        layers[0].insert(0, UBig::ONE);
        for (adds, weight) in kinds {
            for placed in (0..self.count).rev() {
                let (before, after) = layers.split_at_mut(placed + 1);
                let (from, mut factor) = (&before[placed], UBig::ONE);
                self.budget.spend(5)?;
                for (k, to) in (1..).zip(after).take_while(|_| !from.is_empty()) {
                    let more =
                        if self.is_deck { &weight + 1_u8 - k } else { &weight * (placed + k) };
                    if more.is_zero() {
                        break;
                    }
                    factor = big::product(self.budget, &factor, &more)? / k;
                    self.add(to, from.iter(), (adds * k as Key, &factor), &mut room)?;
                }
            }
        }
        layers.retain(|layer| !layer.is_empty());
        Ok(layers)
    }

    #[inline]
    fn product(&mut self, both @ [first, placed, second, more]: [usize; 4]) -> Result<usize> {
        self.budget.spend(20)?;
        if more == 0 {
            return Ok(first);
        }
        if let Some(&known) = self.products.get(&both) {
            return Ok(known);
        }
        // Dice fall in any order.
        let orders = (1..=more).filter(|_| !self.is_deck).try_fold(UBig::ONE, |orders, k| {
            big::product(self.budget, &orders, &(placed + k).into()).map(|orders| orders / k)
        })?;
        let (mut all, mut room) = (Map::default(), Lease::default());
        for (adds, ways) in &self.lists[second] {
            let from = self.lists[first].iter().map(|(key, ways)| (key, ways));
            self.add(
                &mut all,
                from,
                (*adds, &big::product(self.budget, ways, &orders)?),
                &mut room,
            )?;
        }
        let number = self.number(all)?;
        self.budget.extend(&mut self.room, 100)?;
        self.products.insert(both, number);
        Ok(number)
    }

    /// Adds each of some keys to others, with so much added to it and its ways multiplied.
    fn add<'w>(
        &self,
        to: &mut Map<Key, UBig>,
        from: impl ExactSizeIterator<Item = (&'w Key, &'w UBig)>,
        (adds, factor): (Key, &UBig),
        room: &mut Lease,
    ) -> Result<()> {
        let (known, each) = (
            to.len(),
            lookup_cost(to.len()) + big::product_cost(big::width(&self.total), big::width(factor)),
        );
        self.budget.spend(cost([from.len(), size(each)]))?;
        self.budget.check_room(self.bytes(from.len()))?;
        from.for_each(|(key, ways)| *to.entry(key + adds).or_default() += ways * factor);
        self.budget.extend(room, self.bytes(to.len() - known))
    }

    fn number(&mut self, mut ways: Map<Key, UBig>) -> Result<usize> {
        let bytes = 100 + self.bytes(ways.len());
        self.budget.spend(bytes)?;
        ways.sort_unstable_keys();
        let (number, is_new) = self.lists.insert_full(ways.into_iter().collect());
        self.budget.extend(&mut self.room, if is_new { bytes } else { 0 })?;
        Ok(number)
    }

    fn bytes(&self, keys: usize) -> u64 {
        cost([keys, 110 + 8 * big::width(&self.total)])
    }
}
