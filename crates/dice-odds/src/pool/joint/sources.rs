//! Where the members come from, and the ways for some of them to show a face.
//!
//! A state's key has a field for how many members each batch has placed. While a face is being dealt
//! it also has one for each count that the network is waiting for, and one for the cards of that face
//! which a deck has given out.

use std::ops::{Range, RangeInclusive};

use dashu_int::UBig;
use dice_core::{Result, Value};

use super::network::{Network, Node};
use crate::algebra::Odds;
use crate::budget::{Budget, cost, size};
use crate::pool::walk::lane::{Lane, bits};
use crate::weights::{Table, big};

/// Independent members that are alike, or the cards that are drawn from one deck.
pub(super) struct Source {
    pub count: u64,
    /// Of one member. For a deck, how many cards of each value there are.
    pub odds: Odds,
    pub is_deck: bool,
}

/// Some of a source's members, by their order.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Span {
    pub source: usize,
    pub members: Range<u64>,
}

/// The walk starts once for each of some numbers.
pub(super) struct Guess {
    /// The cell that starts as the number.
    pub cell: Option<usize>,
    pub numbers: RangeInclusive<u64>,
    /// A source of which only that many are rolled.
    pub source: Option<usize>,
    /// The odds of each number from 0, if it is rolled beforehand and not checked on the way.
    pub odds: Option<Odds>,
}

/// Some bits of a key.
#[derive(Clone, Copy, Default)]
pub(super) struct Field {
    pub shift: u32,
    pub mask: u64,
}

/// Members of one source that go to the same places.
pub(super) struct Batch {
    pub source: usize,
    pub count: u64,
    pub placed: Field,
    /// The count that its members add to.
    pub input: Field,
    /// Whether no other batch adds to that.
    pub is_alone: bool,
    /// For each face, and then for a member that has been dropped.
    pub ways: Vec<UBig>,
    pub supply: Supply,
}

pub(super) enum Supply {
    Unset,
    Dice(Box<Lane>),
    Cards(Cards),
}

pub(super) struct Cards {
    /// How many cards of this face earlier batches have taken, if the deck has several batches.
    pub taken: Field,
    /// The batches of the deck up to this one, with their sizes.
    pub so_far: Vec<(Field, u64)>,
    /// How many cards there are of this face, and of those to come.
    pub copies: u64,
    pub to_come: u64,
    /// C(copies − taken, k), by taken and then k.
    pub factors: Table,
    pub most: u64,
}

/// The batches, and the fields of a key.
pub(super) struct Layout {
    pub batches: Vec<Batch>,
    /// The fields of how many are placed come first, then the counts for the network, and then the
    /// cards that are taken.
    pub placed_bits: u32,
    pub input_bits: u32,
    pub all_bits: u32,
    pub inputs: Vec<Field>,
    /// The ways for everything to fall.
    pub total: UBig,
}

impl Field {
    /// A field that holds up to `most`, after the bits that are `used`.
    fn new(most: u64, used: &mut u32) -> Self {
        let field = Self { shift: (*used).min(63), mask: u64::MAX >> (64 - bits(most)) };
        *used += bits(most);
        field
    }

    #[inline]
    pub fn of(self, key: u64) -> u64 {
        key >> self.shift & self.mask
    }

    /// What adds 1 to it.
    #[inline]
    pub fn unit(self) -> u64 {
        (self.mask & 1) << self.shift
    }
}

impl Layout {
    /// Cuts each source wherever a span does, and tells the network's inputs which counts are theirs.
    /// Declines if a key would need more than a word.
    pub fn new(
        budget: &Budget,
        faces: &[Value],
        sources: &[Source],
        inputs: &[(usize, Vec<Span>)],
        network: &mut Network,
    ) -> Result<Option<Self>> {
        let (mut batches, mut used) = (Vec::new(), 0);
        // For each count, the inputs that it goes to and the most that it can be; and each batch's count.
        let (mut counts, mut count_of) = (Vec::<(Vec<usize>, u64)>::new(), Vec::new());
        for (at, source) in sources.iter().enumerate() {
            let spans = || {
                inputs
                    .iter()
                    .flat_map(|(node, spans)| spans.iter().map(move |span| (*node, span)))
                    .filter(|(_, span)| span.source == at)
            };
            let mut cuts: Vec<_> =
                spans().flat_map(|(_, span)| [span.members.start, span.members.end]).collect();
            cuts.sort_unstable();
            cuts.dedup();
            for (&start, &end) in cuts.iter().zip(cuts.iter().skip(1)) {
                let users: Vec<_> = spans()
                    .filter(|(_, span)| span.members.contains(&start))
                    .map(|(node, _)| node)
                    .collect();
                if users.is_empty() {
                    continue;
                }
                let count =
                    counts.iter().position(|(known, _)| *known == users).unwrap_or_else(|| {
                        counts.push((users, 0));
                        counts.len() - 1
                    });
                let (placed, ways) = (Field::new(end - start, &mut used), source.ways(faces));
                if used > u64::BITS {
                    return Ok(None);
                }
                let most = ways
                    .iter()
                    .max()
                    .filter(|_| source.is_deck)
                    .and_then(|copies| u64::try_from(copies).ok());
                counts[count].1 += most.unwrap_or(u64::MAX).min(end - start);
                count_of.push(count);
                batches.push(Batch {
                    source: at,
                    count: end - start,
                    placed,
                    input: Field::default(),
                    is_alone: false,
                    ways,
                    supply: Supply::Unset,
                });
            }
        }
        let placed_bits = used;
        let fields: Vec<_> = counts.iter().map(|(_, most)| Field::new(*most, &mut used)).collect();
        let input_bits = used - placed_bits;
        for (batch, count) in batches.iter_mut().zip(&count_of) {
            (batch.input, batch.is_alone) =
                (fields[*count], count_of.iter().filter(|&own| own == count).count() == 1);
        }
        for (count, (users, _)) in counts.iter().enumerate() {
            for &user in users {
                if let Node::Input(own) = &mut network.nodes[user] {
                    own.push(count);
                }
            }
        }
        let mut total = UBig::ONE;
        for own in batches.chunk_by_mut(|a, b| a.source == b.source) {
            let ways = sources[own[0].source].all_ways(budget, own, &mut used)?;
            total = big::product(budget, &total, &ways)?;
        }
        Ok((used <= u64::BITS).then_some(Self {
            batches,
            placed_bits,
            input_bits,
            all_bits: used,
            inputs: fields,
            total,
        }))
    }

    /// Works out the factors of the dice, once it is known how many words a weight needs.
    pub fn prepare(&mut self, budget: &Budget, sources: &[Source], width: usize) -> Result<()> {
        for batch in self.batches.iter_mut().filter(|batch| !sources[batch.source].is_deck) {
            budget.afford(
                cost([
                    size(batch.count),
                    size(batch.count),
                    batch.ways.len().saturating_sub(3),
                    width,
                ]) / 4,
            )?;
            let (count, total) = (batch.count, sources[batch.source].odds.total.clone());
            let dice = crate::pool::walk::Batch {
                count,
                is_rival: false,
                ways: batch.ways.clone(),
                total,
            };
            batch.supply =
                Supply::Dice(Box::new(Lane::new(budget, dice, count, batch.placed.shift, width)?));
        }
        Ok(())
    }
}

impl Source {
    fn ways(&self, faces: &[Value]) -> Vec<UBig> {
        let mut ways = vec![UBig::ZERO; faces.len() + 1];
        for (value, own) in self.odds.entries() {
            ways[faces.binary_search_by(|face| value.cmp(face)).unwrap_or(faces.len())] =
                big::from_words(own);
        }
        ways
    }

    /// The ways for all of its batches to fall. Those of a deck are also given their supply.
    fn all_ways(&self, budget: &Budget, batches: &mut [Batch], used: &mut u32) -> Result<UBig> {
        let count = batches.iter().map(|batch| batch.count).sum();
        let (true, Ok(cards)) = (self.is_deck, u64::try_from(&self.odds.total)) else {
            return big::power(budget, &self.odds.total, count);
        };
        let taken = if batches.len() > 1 { Field::new(count, used) } else { Field::default() };
        let (mut ways, mut left, mut so_far) = (UBig::ONE, cards, Vec::new());
        for batch in batches {
            for k in 1..=batch.count {
                budget.spend(30 + cost([big::width(&ways), 4]))?;
                (ways, left) = (ways * left / k, left - 1);
            }
            so_far.push((batch.placed, batch.count));
            batch.supply = Supply::Cards(Cards {
                taken,
                so_far: so_far.clone(),
                copies: 0,
                to_come: cards,
                factors: Table::empty(1),
                most: 0,
            });
        }
        Ok(ways)
    }
}

impl Batch {
    /// Goes on to a face.
    pub fn pass(&mut self, budget: &Budget, face: usize, width: usize) -> Result<()> {
        match &mut self.supply {
            Supply::Unset => Ok(()),
            Supply::Dice(lane) => lane.pass(budget, face),
            Supply::Cards(cards) => {
                cards.pass(budget, u64::try_from(&self.ways[face]).unwrap_or(0), self.count, width)
            }
        }
    }

    /// How many more of its members may show the face, and the row of the factor for none. Those for
    /// more follow that.
    #[inline]
    pub fn choices(&self, key: u64) -> (Range<u64>, usize) {
        let placed = self.placed.of(key);
        let left = self.count - placed;
        match &self.supply {
            Supply::Unset => (0..0, 0),
            // On the last face, all that are left must show it.
            Supply::Dice(lane) => {
                (if lane.is_spent() { left } else { 0 }..left + 1, lane.row_of(placed as usize, 0))
            }
            Supply::Cards(cards) => {
                let taken = cards.taken.of(key);
                (
                    cards.wanted(key).saturating_sub(cards.to_come)
                        ..left.min(cards.copies - taken) + 1,
                    (taken * (cards.most + 1)) as usize,
                )
            }
        }
    }

    /// The ways for the members that are left to show later faces, given the ways of the earlier batches.
    pub fn ways_to_come(&self, key: u64, ways: UBig) -> UBig {
        match &self.supply {
            Supply::Unset => ways,
            Supply::Dice(lane) => ways * big::from_words(lane.ways_to_come(key)),
            Supply::Cards(cards) => {
                let left = self.count - self.placed.of(key);
                let spare = cards.to_come - cards.wanted(key);
                // The binomial of a hand of cards nearly always fits a word.
                let step = |so_far: u64, k| Some(so_far.checked_mul(spare + k)? / k);
                match (1..=left).try_fold(1, step) {
                    Some(binomial) => ways * binomial,
                    None => (1..=left).fold(ways, |ways, k| ways * (spare + k) / k),
                }
            }
        }
    }

    /// What one more member that shows the face adds to a key.
    #[inline]
    pub fn unit(&self) -> u64 {
        let taken = if let Supply::Cards(cards) = &self.supply { cards.taken.unit() } else { 0 };
        self.placed.unit() + self.input.unit() + taken
    }

    pub fn factors(&self) -> Option<&Table> {
        match &self.supply {
            Supply::Unset => None,
            Supply::Dice(lane) => Some(lane.factors()),
            Supply::Cards(cards) => Some(&cards.factors),
        }
    }
}

impl Cards {
    /// How many more cards this batch and the earlier ones of its deck have yet to draw.
    #[inline]
    fn wanted(&self, key: u64) -> u64 {
        self.so_far.iter().map(|(placed, count)| count - placed.of(key)).sum()
    }

    fn pass(&mut self, budget: &Budget, copies: u64, count: u64, width: usize) -> Result<()> {
        self.to_come -= copies;
        if std::mem::replace(&mut self.copies, copies) == copies {
            return Ok(());
        }
        let earlier: u64 = self.so_far.iter().map(|(_, count)| count).sum::<u64>() - count;
        self.most = copies.min(count);
        let (rows, columns) = (size(earlier.min(copies)) + 1, size(self.most) + 1);
        self.factors = Table::zeros(budget, rows.saturating_mul(columns), width)?;
        budget.spend(cost([rows, columns, 30 + 4 * width]))?;
        for taken in 0..rows {
            let (cards, mut ways) = (copies - taken as u64, UBig::ONE);
            for k in 0..=self.most.min(cards) {
                self.factors.set(taken * columns + k as usize, &ways);
                ways = ways * (cards - k) / (k + 1);
            }
        }
        Ok(())
    }
}
