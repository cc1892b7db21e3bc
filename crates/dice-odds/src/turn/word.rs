//! Any value in 64 bits.

use dice_core::Value;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::algebra::footprint;

/// Twice a whole number, or an odd number that stands for something else. Two are equal only if what they stand for is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Word(pub(crate) i64);

/// The values that are not whole numbers, or are too large for a [`Word`].
#[derive(Clone, Debug, Default)]
pub struct Values {
    all: IndexSet<Value, FxBuildHasher>,
    bytes: u64,
}

impl Word {
    /// The number 0.
    pub const ZERO: Self = Self(0);
    pub(crate) const ONE: Self = Self(2);
    /// For a name that stands for nothing.
    pub const NOTHING: Self = Self(-1);
    /// For a part of a key that is an error.
    pub const FAILED: Self = Self(-5);

    /// For one of the pools that whoever runs the code has numbered.
    #[inline]
    pub fn pool(number: usize) -> Self {
        Self((number as i64) << 2 | 3)
    }

    /// The number of the pool that it stands for, if any.
    #[inline]
    pub fn as_pool(self) -> Option<usize> {
        (self.0 & 3 == 3 && self.0 > 0).then_some((self.0 >> 2) as usize)
    }

    /// The whole number that it holds, if any.
    #[inline]
    pub fn as_whole(self) -> Option<i64> {
        (self.0 & 1 == 0).then_some(self.0 >> 1)
    }

    /// The whole number that is a place in a list.
    #[inline]
    pub(crate) fn place(place: usize) -> Self {
        Self((place as i64) << 1)
    }

    #[inline]
    pub(crate) fn as_place(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// The sum, if both are whole numbers and so is that.
    #[inline]
    pub fn plus(self, other: Self) -> Option<Self> {
        self.0.checked_add(other.0).filter(|_| (self.0 | other.0) & 1 == 0).map(Self)
    }

    #[inline]
    pub(super) fn whole(number: i64) -> Option<Self> {
        number.checked_mul(2).map(Self)
    }

    #[inline]
    pub(super) fn truth(truth: bool) -> Self {
        Self(2 * i64::from(truth))
    }
}

impl Values {
    /// The word for a value.
    #[inline]
    pub fn word(&mut self, value: Value) -> Word {
        value.as_i64().and_then(Word::whole).unwrap_or_else(|| self.number(value))
    }

    /// The value of a word, which must stand for one.
    #[inline]
    pub fn value(&self, word: Word) -> Value {
        word.as_whole().map_or_else(|| self.all[(word.0 >> 2) as usize].clone(), Value::from)
    }

    /// About how much memory they hold.
    #[inline]
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    fn number(&mut self, value: Value) -> Word {
        let bytes = 64 + footprint(&value);
        let (number, is_new) = self.all.insert_full(value);
        self.bytes += if is_new { bytes } else { 0 };
        Word((number as i64) << 2 | 1)
    }
}
