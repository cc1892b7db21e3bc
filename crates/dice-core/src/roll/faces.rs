//! The faces that one roll drew. They are all that a trace needs to keep: replaying them through
//! the machine gives everything else.

use super::Randomness;
use crate::{Error, Result};

/// A face is one byte, or this and then eight more.
const LONG: u8 = u8::MAX;

/// Bytes, seven to a word after a leading 1, so that the faces of most rolls need no allocation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Drawn {
    full: Vec<u64>,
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
        let bytes_of =
            |word: u64| (0..word.ilog2() / 8).rev().map(move |at| (word >> (8 * at)) as u8);
        let mut bytes = self.full.iter().copied().chain([self.last]).flat_map(bytes_of);
        std::iter::from_fn(move || match bytes.next()? {
            LONG => Some(bytes.by_ref().take(8).fold(0, |face, byte| face << 8 | u64::from(byte))),
            face => Some(face.into()),
        })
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

    #[cold]
    fn push_long(&mut self, face: u64) {
        [LONG].into_iter().chain(face.to_be_bytes()).for_each(|byte| self.push(byte));
    }
}

impl<S: Randomness> Randomness for Noting<'_, S> {
    #[inline(always)]
    fn draw(&mut self, sides: u64) -> Result<u64> {
        let face = self.source.draw(sides)?;
        if face < LONG.into() {
            self.drawn.push(face as u8)
        } else {
            self.drawn.push_long(face)
        }
        Ok(face)
    }
}

impl<I: Iterator<Item = u64>> Randomness for Replay<I> {
    #[inline]
    fn draw(&mut self, _sides: u64) -> Result<u64> {
        self.0.next().ok_or_else(|| Error::invalid("the replay needs more faces than were drawn"))
    }
}
