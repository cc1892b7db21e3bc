//! Numbering short lists of words, such as the states of a game.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Word;

/// So many bits of a packed list are its place on its page.
const PAGE_BITS: usize = 4;
const UNMET: u32 = u32::MAX;

/// Lists of words, each of some *kind*, numbered in the order in which they were met.
///
/// The words of a list share 64 bits evenly, with its kind. Only a list that does not fit is kept whole.
///
/// `war(40, 30)` is soon followed by `war(39, 29)`. So lists that differ only in their lowest bits share a *page*, and
/// only the pages are hashed. A hash of each list would miss the cache for every one of ten million states.
#[derive(Debug, Default)]
pub struct Keys {
    /// By kind.
    shapes: Vec<Shape>,
    /// The lowest bits of a packed list: its kind, and below that whether it is kept whole.
    kind_bits: u32,
    packed: Vec<u64>,
    /// The place of each page, by the bits that its lists share.
    places: HashTable<(u64, u32)>,
    pages: Vec<[u32; 1 << PAGE_BITS]>,
    whole: IndexSet<Box<[Word]>, FxBuildHasher>,
    bytes_of_whole: u64,
    spare: Vec<Word>,
}

#[derive(Clone, Copy, Debug)]
struct Shape {
    /// How many words a list has, and the bits of each.
    length: usize,
    bits: u32,
    /// The bits of a packed list that are its place on its page, and all the others.
    on_page: [u8; PAGE_BITS],
    of_page: u64,
    /// The page that was last asked for. At first it is none that there could be.
    last: (u64, u32),
}

impl Keys {
    /// For kinds of list that have these lengths.
    pub fn new(lengths: impl Iterator<Item = usize> + Clone) -> Self {
        let kind_bits = 2 + lengths.clone().count().max(1).ilog2();
        let shapes = lengths.map(|length| Shape::new(length, kind_bits, &|_| false)).collect();
        Self { shapes, kind_bits, ..Self::default() }
    }

    /// Says which words of a kind of list stand for pools, before any is numbered.
    pub(crate) fn expect_pools(&mut self, kind: usize, is_pool: impl Fn(usize) -> bool) {
        self.shapes[kind] = Shape::new(self.shapes[kind].length, self.kind_bits, &is_pool);
    }

    /// The number of a list, which is the next if it is new.
    #[inline(always)]
    pub fn number(&mut self, kind: usize, words: impl Iterator<Item = Word> + Clone) -> usize {
        let bits = self.shapes[kind].bits;
        let (mut key, mut excess) = (0, 0);
        for word in words.clone() {
            let field = word.0.wrapping_add(middle(bits)) as u64;
            (key, excess) = (key << bits | field, excess | field >> bits);
        }
        if excess != 0 {
            key = self.keep_whole(words);
        }
        let key = key << self.kind_bits | (kind as u64) << 1 | u64::from(excess != 0);
        let Shape { on_page, of_page, last, .. } = &mut self.shapes[kind];
        let page = key & *of_page;
        if last.0 != page {
            let known = self.places.find(hash(page), |known| known.0 == page).copied();
            *last = known.unwrap_or_else(|| add_page(&mut self.places, &mut self.pages, page));
        }
        let place = on_page.iter().fold(0, |place, bit| place << 1 | (key >> bit & 1) as usize);
        let number = &mut self.pages[last.1 as usize][place];
        if *number == UNMET {
            *number = self.packed.len() as u32;
            self.packed.push(key);
        }
        *number as usize
    }

    /// Gives the kind of the list that has a number, and leaves its words in `words`.
    #[inline]
    pub fn get(&self, number: usize, words: &mut Vec<Word>) -> usize {
        let key = self.packed[number];
        let (kind, fields) = ((key & mask(self.kind_bits)) as usize >> 1, key >> self.kind_bits);
        let Shape { length, bits, .. } = self.shapes[kind];
        words.clear();
        if key & 1 == 1 {
            words.extend_from_slice(&self.whole[fields as usize]);
        } else {
            let word = |at| Word((fields >> (at as u32 * bits) & mask(bits)) as i64 - middle(bits));
            words.extend((0..length).rev().map(word));
        }
        kind
    }

    /// How many lists have been met.
    #[inline]
    pub fn count(&self) -> usize {
        self.packed.len()
    }

    /// About how much memory it holds, with room for its table to be moved.
    #[inline]
    pub fn bytes(&self) -> u64 {
        let pages = (4 << PAGE_BITS) * self.pages.capacity() + 28 * self.places.capacity();
        (8 * self.packed.capacity() + pages) as u64 + self.bytes_of_whole
    }

    #[inline(never)]
    fn keep_whole(&mut self, words: impl Iterator<Item = Word>) -> u64 {
        self.spare.clear();
        self.spare.extend(words);
        let known = self.whole.get_index_of(&self.spare[..]);
        known.unwrap_or_else(|| {
            self.bytes_of_whole += 96 + 8 * self.spare.len() as u64;
            self.whole.insert_full(self.spare[..].into()).0
        }) as u64
    }
}

impl Shape {
    fn new(length: usize, kind_bits: u32, is_pool: &dyn Fn(usize) -> bool) -> Self {
        let bits = ((64 - kind_bits) as usize / length.max(1)) as u32;
        // The words take turns, from their lowest bits up. The very lowest is 0 in every whole number, and two are 1 in every pool.
        let on_page = std::array::from_fn(|at| {
            let (bit, word) = (at / length.max(1), at % length.max(1));
            let fixed = 1 + usize::from(is_pool(length.saturating_sub(word + 1)));
            (kind_bits as usize + word * bits as usize + bit + fixed).min(63) as u8
        });
        let of_page = on_page.iter().fold(u64::MAX, |others, bit| others & !(1 << bit));
        Self { length, bits, on_page, of_page, last: (u64::MAX, 0) }
    }
}

#[inline(never)]
fn add_page(
    places: &mut HashTable<(u64, u32)>,
    pages: &mut Vec<[u32; 1 << PAGE_BITS]>,
    page: u64,
) -> (u64, u32) {
    let place = (page, pages.len() as u32);
    pages.push([UNMET; 1 << PAGE_BITS]);
    *places.insert_unique(hash(page), place, |known| hash(known.0)).get()
}

/// What is added to a word so that small negative ones fit too.
#[inline]
fn middle(bits: u32) -> i64 {
    1 << bits >> 2
}

#[inline]
fn mask(bits: u32) -> u64 {
    (1 << bits) - 1
}

#[inline]
fn hash(key: u64) -> u64 {
    // The fields lie in the high bits, which one multiplication does not bring down.
    FxBuildHasher.hash_one(key ^ FxBuildHasher.hash_one(key).rotate_left(19))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_keeps_its_number_and_its_words_however_large() {
        let edges =
            [0, 2, -2, -1, 1 << 29, -1 << 28, 1 << 59, -1 << 58, i64::MAX, i64::MIN].map(Word);
        let lengths = [0, 1, 2, 70];
        let mut lists = vec![(0, Vec::new())];
        for word in edges {
            lists.push((1, vec![word]));
            lists.extend(edges.map(|other| (2, vec![word, other])));
            lists.push((3, vec![word; 70]));
        }
        let (mut keys, mut found) = (Keys::new(lengths.into_iter()), Vec::new());
        for (number, (kind, words)) in lists.iter().enumerate().cycle().take(2 * lists.len()) {
            assert_eq!(keys.number(*kind, words.iter().copied()), number);
            assert_eq!((keys.get(number, &mut found), &found), (*kind, words));
        }
    }
}
