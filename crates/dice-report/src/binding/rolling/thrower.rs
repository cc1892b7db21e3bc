//! Making rolls that have been read.

use std::ops::Range;

use dice_core::internals::facts;
use dice_core::{Chooser, ErrorKind, Limits, Randomness, Roller, Seeded, Span};
use serde::Deserialize;

use super::inline::inline_rolls;
use super::{Macros, Parsed, Reader, Sheet};
use crate::error::{Error, Result};
use crate::parts::roll::Rolled;

/// Each has the limit of text to itself.
const MOST_INLINE_ROLLS: usize = 100;

/// Where the faces come from.
pub enum Source {
    /// The default generator, which can be stored.
    Seeded(Seeded),
    /// The caller's function, from the sides of a die to a face.
    Own(Box<dyn FnMut(u64) -> dice_core::Result<u64> + Send>),
}

/// Where the default generator starts, as a caller writes it.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    /// At a seed.
    Seed(#[serde(deserialize_with = "crate::request::lenient::parsed")] u64),
    /// Where a stored one had come to.
    State(Seeded),
}

/// A source of faces, and the limits of a roll.
#[derive(Debug)]
pub struct Thrower {
    roller: Roller<Source>,
    limits: Limits,
}

/// A roll within a sentence, or its fault, and its bytes with their brackets.
pub type Inline<T> = (Range<usize>, Result<T>);

impl Start {
    /// With the dice that it gives everywhere.
    pub fn generator(self) -> Seeded {
        match self {
            Self::Seed(seed) => Roller::seeded(seed).source().clone(),
            Self::State(seeded) => seeded,
        }
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Seeded(seeded) => seeded.fmt(f),
            Self::Own(_) => f.write_str("Own"),
        }
    }
}

impl Randomness for Source {
    #[inline]
    fn draw(&mut self, sides: u64) -> dice_core::Result<u64> {
        match self {
            Self::Seeded(seeded) => seeded.draw(sides),
            Self::Own(draw) => match draw(sides)? {
                face if (1..=sides).contains(&face) => Ok(face),
                face => {
                    let message = format!(
                        "the generator gave {face}, for a die whose faces are 1 to {sides}"
                    );
                    Err(dice_core::Error::new(ErrorKind::Invalid, message))
                }
            },
        }
    }
}

impl Thrower {
    /// With the limits of a request.
    pub fn new(source: Source, limits: &crate::Limits, chooser: impl Chooser + 'static) -> Self {
        let limits = limits.of_rolls();
        Self { roller: Roller::new(source).with_limits(limits).with_chooser(chooser), limits }
    }

    /// Where its faces come from.
    pub fn source(&self) -> &Source {
        self.roller.source()
    }

    /// The same, to be replaced.
    pub fn source_mut(&mut self) -> &mut Source {
        self.roller.source_mut()
    }

    /// Makes one roll.
    ///
    /// # Errors
    /// If it fails, or has a warning and the reader is strict.
    pub fn roll(&mut self, reader: &Reader, roll: &Parsed) -> Result<Rolled> {
        Self::made(reader, roll, || self.roller.roll(&roll.expr))
    }

    /// Makes the rolls of a sentence, which share its limits. One that fails does not lose the others.
    pub fn roll_inline(
        &mut self,
        reader: &Reader,
        rolls: Vec<Inline<Parsed>>,
    ) -> Vec<Inline<Rolled>> {
        let mut left = self.limits;
        let mut roll = |roll: Parsed| {
            Self::made(reader, &roll, || self.roller.roll_within(&roll.expr, &mut left))
        };
        rolls.into_iter().map(|(at, read)| (at, read.and_then(&mut roll))).collect()
    }

    fn made(
        reader: &Reader,
        roll: &Parsed,
        make: impl FnOnce() -> dice_core::Result<dice_core::Trace>,
    ) -> Result<Rolled> {
        // An empty list is not allocated.
        let warnings = Some(reader.warnings(roll)?).filter(|all| !all.is_empty());
        let warnings = warnings.map(Into::into).unwrap_or_default();
        let trace = make().map_err(|error| reader.explain(error, roll))?;
        Ok(Rolled { trace, seed: None, is_of_file: false, warnings })
    }
}

impl Reader {
    /// Reads each `[[2d6]]` of a sentence.
    ///
    /// # Errors
    /// If there are too many.
    pub fn read_sentence(
        &self,
        sentence: &str,
        sheet: &dyn Sheet,
        macros: &Macros,
    ) -> Result<Vec<Inline<Parsed>>> {
        let refusal = |at: &Range<usize>, message: String| {
            Error::of_kind(ErrorKind::Limit, message)
                .at(Some(Span::new(at.start, at.end)), None)
                .in_text(sentence)
        };
        let (mut all, mut has_a_game, mut used) = (Vec::new(), false, 0);
        for at in inline_rolls(sentence) {
            if all.len() == MOST_INLINE_ROLLS {
                return Err(refusal(&at, format!("a message may have {MOST_INLINE_ROLLS} rolls")));
            }
            let read = match self.read_inline(sentence, at.clone(), (sheet, macros, &mut used)) {
                // Each game has the limit of work to itself.
                Ok(roll)
                    if facts(&roll.expr).has_choices
                        && std::mem::replace(&mut has_a_game, true) =>
                {
                    Err(refusal(&at, "only one roll of a message may have a choice".into()))
                }
                read => read,
            };
            all.push((at, read));
        }
        Ok(all)
    }
}
