//! The states that one step of a walk arrives at.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use crate::budget::size;

/// A state whose key and memory make an index below this is found in an array, and any other by
/// hashing.
const MAX_DIRECT: u64 = 1 << 16;

#[derive(Clone, Copy, Default)]
pub(super) struct State<M> {
    /// How many dice of each batch are placed, as bit fields.
    pub key: u64,
    pub memory: M,
    pub placed: u64,
    pub rivals: u64,
    /// The scores that its polynomial covers, and the row of the first.
    pub low: i64,
    pub high: i64,
    pub row: usize,
}

pub(super) struct States<M> {
    all: Vec<State<M>>,
    key_bits: u32,
    /// One more than each state's place, or 0.
    direct: Vec<u32>,
    /// The entries of `direct` that are not 0.
    used: Vec<u32>,
    hashed: HashMap<(u64, M), u32, FxBuildHasher>,
}

impl<M> State<M> {
    #[inline]
    pub fn len(&self) -> usize {
        size(self.high - self.low) + 1
    }

    #[inline]
    pub fn rows(&self) -> Range<usize> {
        self.row..self.row + self.len()
    }
}

impl<M: Copy + Eq + Hash> States<M> {
    pub fn new(key_bits: u32) -> Self {
        let (all, direct, used, hashed) = Default::default();
        Self { all, key_bits, direct, used, hashed }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// Adds a state, or widens the one that it is the same as, and gives its place.
    #[inline(always)]
    pub fn add(&mut self, state: State<M>, memory_index: Option<u64>) -> u32 {
        let fits = |&index: &u64| index < MAX_DIRECT.checked_shr(self.key_bits).unwrap_or(0);
        let slot = match memory_index.filter(fits) {
            Some(index) => {
                let at = (index << self.key_bits | state.key) as usize;
                if at >= self.direct.len() {
                    self.direct.resize((at + 1).next_power_of_two(), 0);
                }
                if self.direct[at] == 0 {
                    self.used.push(at as u32);
                }
                &mut self.direct[at]
            }
            None => self.hashed.entry((state.key, state.memory)).or_default(),
        };
        match self.all.get_mut((*slot as usize).wrapping_sub(1)) {
            Some(known) => {
                (known.low, known.high) = (known.low.min(state.low), known.high.max(state.high))
            }
            None => {
                self.all.push(state);
                *slot = self.all.len() as u32;
            }
        }
        *slot - 1
    }

    /// The states in the order that they were met, leaving none.
    pub fn take(&mut self) -> Vec<State<M>> {
        self.hashed.clear();
        self.used.drain(..).for_each(|at| self.direct[at as usize] = 0);
        std::mem::take(&mut self.all)
    }

    /// Gives it a vector to fill next.
    pub fn reuse(&mut self, mut spare: Vec<State<M>>) {
        spare.clear();
        self.all = spare;
    }
}
