//! The faces that one roll drew, and the options that it took. They are all that a trace needs to
//! keep: replaying them through the machine gives everything else.

use super::Randomness;
use crate::expr::plain::MAX_SHORT_FACE;
use crate::{Error, Result};

/// A face is one byte, or this and then eight more.
const LONG: u8 = MAX_SHORT_FACE + 1;

/// Bytes, seven to a word after a leading 1, so that the faces of most rolls need no allocation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Drawn {
    full: Vec<u64>,
    last: u64,
}

#[derive(Clone)]
pub(crate) struct Bytes<'a> {
    /// The word that is being read, and how many of its bits are left.
    word: u64,
    bits: u32,
    full: std::slice::Iter<'a, u64>,
    /// It is 1, which holds no bytes, once it has been begun.
    last: u64,
}

/// A source whose faces are noted as they pass.
pub(crate) struct Noting<'a, S> {
    pub source: &'a mut S,
    pub drawn: Drawn,
}

pub(super) struct Replay<I>(pub I);

impl Drawn {
    /// With room for about so many faces.
    #[inline(always)]
    pub fn new(faces: usize) -> Self {
        Self { full: if faces > 7 { Vec::with_capacity(faces / 7) } else { Vec::new() }, last: 1 }
    }

    pub fn faces(&self) -> impl Iterator<Item = u64> {
        self.numbers().take_while(|&face| face != 0)
    }

    /// The place of each option that was taken, from 0.
    pub fn choices(&self) -> impl Iterator<Item = usize> {
        self.numbers().skip_while(|&face| face != 0).skip(1).map(|place| place as usize)
    }

    /// Keeps the places of the options after the faces, and a 0, which no face is.
    #[inline(never)]
    pub fn end_with(&mut self, choices: &[usize]) {
        [0].iter().chain(choices).for_each(|&place| self.push_number(place as u64));
    }

    fn numbers(&self) -> impl Iterator<Item = u64> {
        let mut bytes = self.bytes();
        std::iter::from_fn(move || match bytes.next()? {
            LONG => Some(bytes.by_ref().take(8).fold(0, |face, byte| face << 8 | u64::from(byte))),
            face => Some(face.into()),
        })
    }

    /// The faces, if none is above [`MAX_SHORT_FACE`].
    #[inline]
    pub fn bytes(&self) -> Bytes<'_> {
        Bytes { word: 0, bits: 0, full: self.full.iter(), last: self.last }
    }

    /// No fewer than the faces.
    pub(super) fn room(&self) -> usize {
        7 * (self.full.len() + 1)
    }

    #[inline(always)]
    fn push(&mut self, byte: u8) {
        if self.last >> 56 != 0 {
            self.full.push(std::mem::replace(&mut self.last, 1));
        }
        self.last = self.last << 8 | u64::from(byte);
    }

    #[inline(always)]
    fn push_number(&mut self, number: u64) {
        if number < LONG.into() { self.push(number as u8) } else { self.push_long(number) }
    }

    #[cold]
    fn push_long(&mut self, face: u64) {
        [LONG].into_iter().chain(face.to_be_bytes()).for_each(|byte| self.push(byte));
    }
}

impl Iterator for Bytes<'_> {
    type Item = u8;

    #[inline(always)]
    fn next(&mut self) -> Option<u8> {
        if self.bits == 0 {
            self.word =
                self.full.next().copied().unwrap_or_else(|| std::mem::replace(&mut self.last, 1));
            self.bits = self.word.checked_ilog2()?;
        }
        self.bits = self.bits.checked_sub(8)?;
        Some((self.word >> self.bits) as u8)
    }
}

impl<S: Randomness> Randomness for Noting<'_, S> {
    #[inline(always)]
    fn draw(&mut self, sides: u64) -> Result<u64> {
        let face = self.source.draw(sides)?;
        self.drawn.push_number(face);
        Ok(face)
    }
}

impl<I: Iterator<Item = u64>> Randomness for Replay<I> {
    #[inline]
    fn draw(&mut self, _sides: u64) -> Result<u64> {
        self.0.next().ok_or_else(|| Error::invalid("the replay needs more faces than were drawn"))
    }
}
