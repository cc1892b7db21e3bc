//! What a solution may cost, and why there may be none.

use std::fmt;

use crate::play::Trouble;

/// The result of building or solving a model.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a model has no answer.
#[derive(Debug)]
pub enum Error {
    /// The [`Meter`] stopped the work, for this reason.
    Stopped(Box<dyn std::error::Error + Send + Sync>),
    /// It can come to a state from which it never ends.
    Endless,
    /// It can come to states whose only way out, if any, lies in chances that fall short of their total.
    NoKnownEnd,
    /// It has more steps than can be numbered, or its gains come to more than 2⁶⁰.
    TooLarge,
    /// A game has no best play, and this is a state at which that shows.
    Play(Trouble, usize),
}

/// Counts work and memory, and may stop either. A unit of work is about a nanosecond.
pub trait Meter {
    /// Counts work.
    fn spend(&self, work: u64) -> Result<()>;
    /// The work so far.
    fn spent(&self) -> u64;
    /// Stops a job that would need too much work, before it is done.
    fn afford(&self, work: u64) -> Result<()>;
    /// Counts bytes of memory.
    fn hold(&self, bytes: u64) -> Result<()>;
    /// Takes some of those off the count.
    fn release(&self, bytes: u64);
}

/// A [`Meter`] that allows anything.
#[derive(Clone, Copy, Debug)]
pub struct Unlimited;

/// Memory that is counted until this is dropped.
pub(crate) struct Room<'m> {
    pub meter: &'m dyn Meter,
    bytes: u64,
}

/// Stops a long job as soon as its pace shows that it cannot finish.
///
/// Exact weights grow longer as a job goes on, so the rest of it will hardly be quicker than its last stretch.
pub(crate) struct Pace<'m> {
    meter: &'m dyn Meter,
    /// How much of the job is left, and how much has been done since the last look, in any unit.
    left: u64,
    done: u64,
    was_spent: u64,
    stretch: u64,
}

impl<'m> Room<'m> {
    pub fn new(meter: &'m dyn Meter) -> Self {
        Self { meter, bytes: 0 }
    }

    pub fn of(meter: &'m dyn Meter, bytes: u64) -> Result<Self> {
        let mut room = Self::new(meter);
        room.add(bytes).map(|()| room)
    }

    pub fn add(&mut self, bytes: u64) -> Result<()> {
        self.meter.hold(bytes)?;
        self.bytes += bytes;
        Ok(())
    }

    /// Grows to so many bytes, if it has fewer.
    #[inline]
    pub fn reach(&mut self, bytes: u64) -> Result<()> {
        if bytes > self.bytes { self.add(bytes - self.bytes) } else { Ok(()) }
    }
}

impl Drop for Room<'_> {
    fn drop(&mut self) {
        self.meter.release(self.bytes);
    }
}

impl<'m> Pace<'m> {
    const FIRST_STRETCH: u64 = 8_000_000;

    pub fn new(meter: &'m dyn Meter, all: u64) -> Self {
        let (was_spent, stretch) = (meter.spent(), Self::FIRST_STRETCH);
        Self { meter, left: all, done: 0, was_spent, stretch }
    }

    pub fn advance(&mut self, done: u64) -> Result<()> {
        self.left = self.left.saturating_sub(done);
        self.done = self.done.saturating_add(done);
        let spent = self.meter.spent() - self.was_spent;
        if spent < self.stretch {
            return Ok(());
        }
        let done = std::mem::take(&mut self.done);
        self.was_spent += spent;
        self.stretch += self.stretch / 2;
        // Only half is asked for, so that a job which could finish is not stopped by a poor guess.
        self.meter.afford((spent as f64 / done as f64 * self.left as f64 / 2.0) as u64)
    }
}

/// More than any limit may be, yet small enough that 63 such costs add up in a `u64`.
pub const TOO_MUCH: u64 = 1 << 58;

/// The product of sizes, as work or as bytes: `cost([rows, width, 8])` is the bytes of a table. It
/// is capped at [`TOO_MUCH`], so that an absurd job is refused and does not overflow.
#[inline]
pub fn cost<const N: usize>(sizes: [usize; N]) -> u64 {
    sizes.into_iter().fold(1_u64, |product, size| product.saturating_mul(size as u64)).min(TOO_MUCH)
}

/// The memory of a vector, with its room to grow.
#[inline]
pub(crate) fn bytes_of<T>(vector: &Vec<T>) -> u64 {
    vector.capacity() as u64 * size_of::<T>() as u64
}

impl Meter for Unlimited {
    fn spend(&self, _work: u64) -> Result<()> {
        Ok(())
    }

    fn spent(&self) -> u64 {
        0
    }

    fn afford(&self, _work: u64) -> Result<()> {
        Ok(())
    }

    fn hold(&self, _bytes: u64) -> Result<()> {
        Ok(())
    }

    fn release(&self, _bytes: u64) {}
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stopped(reason) => reason.fmt(f),
            Self::Endless => f.write_str("the chain can reach a state from which it never ends"),
            Self::NoKnownEnd => f.write_str("the chain can reach a state with no known way out"),
            Self::Play(trouble, state) => write!(f, "state {state} has no best play: {trouble:?}"),
            Self::TooLarge => f.write_str("the chain or its gains are too large"),
        }
    }
}

impl std::error::Error for Error {}
