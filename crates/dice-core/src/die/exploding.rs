//! Dice that explode by their nature, perhaps into other dice or downward.

use std::sync::Arc;

use super::kind::Kind;
use super::{Die, checked_sides};
use crate::rules::End;
use crate::{Error, ErrorKind, Number, Result};

/// Describes a die whose top faces add a further roll, and whose bottom faces may subtract one.
///
/// ```
/// use dice_core::{Exploding, Roller};
///
/// // Rolemaster's open-ended d100.
/// let die = Exploding::new(100).with_top(5).with_bottom(5).build()?;
/// assert_eq!(Roller::scripted([3, 98, 40]).total(&die)?, -135);
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Exploding {
    pub(crate) sides: u64,
    pub(crate) top: u64,
    pub(crate) top_into: Option<Die>,
    pub(crate) penetrating: bool,
    pub(crate) bottom: u64,
    pub(crate) bottom_into: Option<Die>,
}

/// How many dice an explosion may lead through, counted along every branch.
const MAX_CHAIN: usize = 32;

impl Exploding {
    /// A die that explodes into itself on its top face.
    pub fn new(sides: u64) -> Self {
        Self { sides, top: 1, top_into: None, penetrating: false, bottom: 0, bottom_into: None }
    }

    /// Sets how many top faces add a further roll.
    #[must_use]
    pub fn with_top(self, faces: u64) -> Self {
        Self { top: faces, ..self }
    }

    /// Sets the die that the top faces add.
    #[must_use]
    pub fn with_top_into(self, die: Die) -> Self {
        Self { top_into: Some(die), ..self }
    }

    /// Makes each further roll count one less.
    #[must_use]
    pub fn penetrating(self) -> Self {
        Self { penetrating: true, ..self }
    }

    /// Sets how many bottom faces subtract a further roll.
    #[must_use]
    pub fn with_bottom(self, faces: u64) -> Self {
        Self { bottom: faces, ..self }
    }

    /// Sets the die that the bottom faces subtract.
    #[must_use]
    pub fn with_bottom_into(self, die: Die) -> Self {
        Self { bottom_into: Some(die), ..self }
    }

    /// The die.
    ///
    /// # Errors
    /// If the two ranges cover every face, if a penetrating die has a bottom range, or if it
    /// explodes into a die that is not numeric or through more than 32 others.
    pub fn build(mut self) -> Result<Die> {
        checked_sides(self.sides)?;
        if self.top.saturating_add(self.bottom) >= self.sides {
            return Err(Error::new(ErrorKind::Endless, "a die cannot explode on every face"));
        }
        if self.penetrating && self.bottom > 0 {
            return Err(Error::invalid("a penetrating die cannot explode downward"));
        }
        if self.top == 0 && self.bottom == 0 {
            return Die::standard(self.sides);
        }
        self.top_into.take_if(|_| self.top == 0);
        self.bottom_into.take_if(|_| self.bottom == 0);
        if !self.targets().all(Die::is_numeric) {
            return Err(Error::invalid("a die can explode only into a numeric die"));
        }
        if self.chain() > MAX_CHAIN {
            let message = format!("a die can explode through at most {MAX_CHAIN} others");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(Die::of(Kind::Exploding(Arc::new(self))))
    }

    pub(super) fn bound(&self, end: End) -> Option<Number> {
        let whole = |face: u64| Number::from(face as i64);
        let (first, last) = (self.bottom + 1, self.sides - self.top);
        let mut bound = whole(end.pick(first, last));
        if self.top > 0 {
            let face = whole(end.pick(last + 1, self.sides) - u64::from(self.penetrating));
            match &self.top_into {
                Some(die) => bound = end.pick(bound, face.checked_add(die.kind.bound(end)?).ok()?),
                // Adding a roll of itself can only raise it, unless it subtracts too.
                None if end == End::Low && self.bottom == 0 => {}
                None => return None,
            }
        }
        if self.bottom > 0 {
            let further = self.bottom_into.as_ref()?.kind.bound(end.opposite())?;
            bound = end.pick(bound, whole(end.pick(1, self.bottom)).checked_sub(further).ok()?);
        }
        Some(bound)
    }

    fn targets(&self) -> impl Iterator<Item = &Die> {
        self.top_into.iter().chain(&self.bottom_into)
    }

    fn chain(&self) -> usize {
        let further = |die: &Die| match &die.kind {
            Kind::Exploding(next) => 1 + next.chain(),
            _ => 1,
        };
        self.targets().map(further).sum()
    }
}

/// How many faces at one end explode, and into which die if not the same one.
pub fn exploding_end(die: &Exploding, end: End) -> (u64, Option<&Die>) {
    match end {
        End::High => (die.top, die.top_into.as_ref()),
        End::Low => (die.bottom, die.bottom_into.as_ref()),
    }
}

/// Whether each further roll counts one less.
pub fn penetrates(die: &Exploding) -> bool {
    die.penetrating
}
