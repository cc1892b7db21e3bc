//! Rolling the sites of a turn.
//!
//! What `wins(3d6, 2d6)` comes to, and which die it draws next, depends only on the faces that it has drawn. So the
//! roller is asked once for each way that the faces fall, and its answers make a tree. Going down that draws the
//! same dice as the roller, for any mechanic, at one lookup for each. Nothing here knows the odds.

use std::borrow::Cow;

use dice_core::internals::program::Ordered;
use dice_core::internals::rules::check_nesting;
use dice_core::internals::{PartRoller, Rolled, bulk};
use dice_core::{Limits, Randomness, Result};
use dice_odds::internals::turn::{Keys, Machine, Part, Site, Turn, Word};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Left, MOST_BYTES};

/// Faces that fall in more ways than this are seldom met twice, and are not remembered.
const MOST_WAYS: u64 = 1 << 18;
/// In entries. A tree that is full still serves.
const LARGEST_TREE: usize = 1 << 19;

/// Where some faces lead: to a *fork*, which is a die of so many `sides` with a link for each face, from `to` on. With no
/// sides it leads to the answer of that number.
#[derive(Clone, Copy)]
struct Link {
    sides: u32,
    to: u32,
}

const UNKNOWN: Link = Link { sides: 0, to: u32::MAX };

#[derive(Default)]
pub(super) struct Parts {
    keys: Keys,
    /// By key: where its first link is.
    roots: Vec<u32>,
    /// The first links are one for each site, for those that have no key.
    tree: Vec<Link>,
    /// Where each fork is, and the link that leads to it.
    forks: Vec<(u32, u32)>,
    answers: Vec<Answer>,
    pools: IndexSet<Rolled, FxBuildHasher>,
    bytes_of_pools: u64,
    roller: PartRoller,
    /// The sides and the face of each die of the present part.
    drawn: Vec<(u64, u64)>,
}

#[derive(Clone, Copy)]
struct Answer {
    word: Word,
    draws: u32,
    steps: u32,
}

/// Gives the faces that have been drawn, and then new ones, which it notes for as long as they are worth it.
struct Retracing<'r, S> {
    drawn: &'r mut Vec<(u64, u64)>,
    given: usize,
    ways: u64,
    source: &'r mut S,
}

impl Parts {
    pub fn new(turn: &Turn) -> Self {
        let keys = Keys::new(turn.sites.iter().map(|site| site.key.len()));
        Self { keys, tree: vec![UNKNOWN; turn.sites.len()], ..Self::default() }
    }

    /// That of all but the tree, which has a limit of its own.
    #[inline]
    pub fn bytes(&self) -> u64 {
        self.keys.bytes() + 32 * self.roots.len() as u64 + self.bytes_of_pools
    }

    /// Rolls a site into its register, and gives the next instruction.
    #[inline(always)]
    pub fn roll(
        &mut self,
        at: usize,
        machine: &mut Machine,
        source: &mut impl Randomness,
        left: &mut Left,
    ) -> Option<u32> {
        let site = &machine.turn.sites[at];
        let root = if site.key.is_empty() { at } else { self.root(at, machine.read(&site.key)) };
        let (mut link, mut next) = (root, self.tree[root]);
        while next.sides > 0 {
            link = next.to as usize + source.draw(next.sides.into()).ok()? as usize - 1;
            next = self.tree[link];
        }
        let answer = match self.answers.get(next.to as usize) {
            Some(&known) => known,
            None => self.ask_roller(site, root, link, machine, source, left)?,
        };
        left.draws = left.draws.checked_sub(answer.draws.into())?;
        left.take(answer.steps.into())?;
        machine[site.outputs[0]] = answer.word;
        Some(site.next)
    }

    #[inline(always)]
    fn root(&mut self, site: usize, key: impl Iterator<Item = Word> + Clone) -> usize {
        let key = self.keys.number(site, key);
        if key == self.roots.len() {
            self.roots.push(self.tree.len() as u32);
            self.tree.push(UNKNOWN);
        }
        self.roots[key] as usize
    }

    /// Finds the faces that lead to a link, so that the quick way need not note them.
    fn retrace(&mut self, root: usize, mut link: usize) {
        self.drawn.clear();
        while link != root {
            let (fork, before) =
                self.forks[self.forks.partition_point(|&(fork, _)| fork as usize <= link) - 1];
            self.drawn
                .push((self.tree[before as usize].sides.into(), (link - fork as usize + 1) as u64));
            link = before as usize;
        }
        self.drawn.reverse();
    }

    /// The faces that have been drawn lead as far as `link`.
    #[inline(never)]
    fn ask_roller(
        &mut self,
        site: &Site,
        root: usize,
        mut link: usize,
        machine: &mut Machine,
        source: &mut impl Randomness,
        left: &Left,
    ) -> Option<Answer> {
        let (node, name) = match site.part {
            Part::Result(node) => (node, None),
            Part::Name { value, ref given, .. } => (value.into(), Some(given[0])),
            Part::Argument(parameter, pool) => (pool.into(), Some(parameter)),
            Part::Choice(_) | Part::Options(_) | Part::Mean(_) | Part::Sum(_) | Part::Run(..) => {
                return None;
            }
        };
        self.retrace(root, link);
        let names = site.names.iter().map(|&(slot, register)| match machine[register].as_pool() {
            Some(pool) => (slot, Cow::Borrowed(&self.pools[pool])),
            None => (slot, Cow::Owned(Rolled::Total(machine.values.value(machine[register])))),
        });
        let known = self.drawn.len();
        let mut source = Retracing { drawn: &mut self.drawn, given: 0, ways: 1, source };
        let mut limits = Limits::default().with_draws(left.draws).with_steps(left.steps);
        // Even an error in a key is left to the roller, since that is rare.
        let mut rolled =
            self.roller.roll((machine.program, node), names, &mut source, &mut limits).ok()?;
        let is_likely = source.ways <= MOST_WAYS;
        let word = match rolled {
            Rolled::Total(value) => {
                check_nesting(&value).ok().map(|()| machine.values.word(value))?
            }
            Rolled::Pool(ref mut members) => {
                // The 7,776 ways of `5d6` are then 252 pools, each of which is asked its questions once.
                let uses = name.map(|name| &machine.program[name].uses);
                if uses.is_some_and(|uses| {
                    !(uses.draws || uses.ordered == Ordered::Always || uses.is_mixed)
                }) && members.iter().all(|(value, _)| value.as_number().is_some())
                {
                    members.sort_by(|(a, _), (b, _)| a.cmp(b));
                }
                let bytes = members.iter().map(|(value, _)| 96 + bulk(value)).sum::<u64>();
                let (pool, is_new) = self.pools.insert_full(rolled);
                self.bytes_of_pools += if is_new { 96 + bytes } else { 0 };
                Word::pool(pool)
            }
        };
        if self.bytes() + machine.values.bytes() >= MOST_BYTES {
            return None;
        }
        let [draws, steps] =
            [left.draws - limits.draws(), left.steps - limits.steps()].map(u32::try_from);
        let answer = Answer { word, draws: draws.ok()?, steps: steps.ok()? };

        if is_likely && self.tree.len() < LARGEST_TREE {
            for &(sides, face) in &self.drawn[known..] {
                let fork = self.tree.len();
                self.forks.push((fork as u32, link as u32));
                self.tree[link] = Link { sides: sides as u32, to: fork as u32 };
                self.tree.resize(fork + sides as usize, UNKNOWN);
                link = fork + face as usize - 1;
            }
            self.tree[link] = Link { sides: 0, to: self.answers.len() as u32 };
            self.answers.push(answer);
        }
        Some(answer)
    }
}

impl<S: Randomness> Randomness for Retracing<'_, S> {
    fn draw(&mut self, sides: u64) -> Result<u64> {
        // A die of one side is drawn too, and takes room in the tree.
        self.ways = self.ways.saturating_mul(sides.max(2));
        self.given += 1;
        if let Some(&(_, face)) = self.drawn.get(self.given - 1) {
            return Ok(face);
        }
        let face = self.source.draw(sides)?;
        if self.ways <= MOST_WAYS {
            self.drawn.push((sides, face));
        }
        Ok(face)
    }
}
