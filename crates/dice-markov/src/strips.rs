//! The weight that has come to each state, by what it has gained on the way.

use std::ops::Range;

use dashu_int::UBig;

use crate::meter::{Room, bytes_of, cost};
use crate::weights::row;
use crate::{Meter, Result};

/// What comes to the ends of a chain.
#[derive(Clone, Debug)]
pub struct Arrivals {
    pub(crate) ends: Vec<Strip>,
    /// The words of a weight.
    pub(crate) width: usize,
    pub(crate) total: UBig,
}

/// The weights of the gains from `low` up. It grows at either end as weight arrives.
#[derive(Clone, Debug, Default)]
pub(crate) struct Strip {
    pub low: i64,
    pub words: Vec<u64>,
}

/// A strip for each state and each end. Only the few that weight has come to, and not yet left, take any room.
pub(crate) struct Waiting<'m> {
    /// By state or end: the place of its strip, or 0.
    places: Vec<u32>,
    strips: Vec<Strip>,
    /// The places of strips that are empty.
    free: Vec<u32>,
    room: Room<'m>,
}

impl Arrivals {
    /// What the weights are out of. They sum to less if some are unresolved.
    pub fn total(&self) -> &UBig {
        &self.total
    }

    /// Each end and sum of gains that has any weight, with the words of that weight, the lowest first.
    pub fn iter(&self) -> impl Iterator<Item = (usize, i64, &[u64])> {
        self.ends.iter().enumerate().flat_map(|(end, strip)| {
            let rows = (strip.low..).zip(strip.words.chunks_exact(self.width).map(row::trimmed));
            rows.filter(|(_, ways)| !ways.is_empty()).map(move |(gain, ways)| (end, gain, ways))
        })
    }
}

impl<'m> Waiting<'m> {
    pub fn new(meter: &'m dyn Meter, places: usize) -> Result<Self> {
        let room = Room::of(meter, cost([places, 4]))?;
        Ok(Self { places: vec![0; places], strips: vec![Strip::default()], free: Vec::new(), room })
    }

    #[inline]
    pub fn get(&self, at: usize) -> &Strip {
        &self.strips[self.places[at] as usize]
    }

    #[inline]
    pub fn get_mut(&mut self, at: usize) -> &mut Strip {
        &mut self.strips[self.places[at] as usize]
    }

    /// The least range that has every gain which has come to some states. `None` if none has.
    pub fn gains(&self, states: impl Iterator<Item = usize>, width: usize) -> Option<Range<i64>> {
        let held = states.map(|state| self.get(state).gains(width));
        held.filter(|gains| !gains.is_empty()).reduce(hull)
    }

    /// The words of so many rows of one strip, from a gain up.
    #[inline(always)]
    pub fn rows(&mut self, at: usize, gain: i64, rows: usize, width: usize) -> Result<&mut [u64]> {
        if self.places[at] == 0 {
            self.places[at] = self.free.pop().map_or_else(|| self.add_strip(), Ok)?;
        }
        self.strips[self.places[at] as usize].rows(&mut self.room, gain, rows, width)
    }

    /// Swaps a strip for one that is no longer needed, whose memory will serve another state. It tells whether any
    /// weight had come.
    #[inline]
    pub fn take(&mut self, at: usize, spare: &mut Strip) -> bool {
        spare.words.clear();
        let place = std::mem::take(&mut self.places[at]);
        if place != 0 {
            std::mem::swap(spare, &mut self.strips[place as usize]);
            self.free.push(place);
        }
        !spare.words.is_empty()
    }

    /// The strips from a place on.
    pub fn finish(mut self, first: usize) -> Vec<Strip> {
        let places = self.places[first..].iter();
        places.map(|&place| std::mem::take(&mut self.strips[place as usize])).collect()
    }

    fn add_strip(&mut self) -> Result<u32> {
        self.room.add(96)?;
        self.strips.push(Strip::default());
        Ok(self.strips.len() as u32 - 1)
    }
}

impl Strip {
    /// No sum of gains may reach this, so none that has saturated is ever kept.
    const FURTHEST: i64 = 1 << 60;

    /// The gains that it has rows for.
    pub fn gains(&self, width: usize) -> Range<i64> {
        self.low..self.low + (self.words.len() / width) as i64
    }

    #[inline(always)]
    pub fn row_mut(&mut self, gain: i64, width: usize) -> Option<&mut [u64]> {
        let first = usize::try_from(gain.wrapping_sub(self.low)).ok()?.checked_mul(width)?;
        self.words.get_mut(first..)?.get_mut(..width)
    }

    /// The words of so many rows, from a gain up.
    #[inline(always)]
    pub fn rows(
        &mut self,
        room: &mut Room,
        gain: i64,
        rows: usize,
        width: usize,
    ) -> Result<&mut [u64]> {
        if self.words.is_empty() && rows * width <= self.words.capacity() && gain > -Self::FURTHEST
        {
            self.low = gain;
            self.words.resize(rows * width, 0);
        }
        let last = gain.saturating_add(rows as i64 - 1);
        if gain < self.low || self.row_mut(last, width).is_none() || last >= Self::FURTHEST {
            self.grow(room, gain..last.saturating_add(1), width)?;
        }
        Ok(&mut self.words[(gain - self.low) as usize * width..][..rows * width])
    }

    /// Adds half as much again as is needed, so that growing a row at a time takes linear time.
    #[inline(never)]
    fn grow(&mut self, room: &mut Room, gains: Range<i64>, width: usize) -> Result<()> {
        if gains.start <= -Self::FURTHEST || gains.end > Self::FURTHEST {
            return Err(crate::Error::TooLarge);
        }
        if self.words.is_empty() {
            self.low = gains.start;
        }
        let had = self.gains(width);
        let more = |needed: i64| match needed {
            ..=0 => 0,
            _ => usize::try_from(needed.max((had.end - had.start) / 2)).unwrap_or(usize::MAX),
        };
        let (before, after) = (more(had.start - gains.start), more(gains.end - had.end));
        let bytes = cost([before.saturating_add(after), width, 8]);
        room.add((bytes + 8 * self.words.len() as u64).saturating_sub(bytes_of(&self.words)))?;
        room.meter.spend(40 + bytes / 4)?;
        self.words.reserve_exact((before + after) * width);
        self.words.splice(..0, std::iter::repeat_n(0, before * width));
        self.words.resize(self.words.len() + after * width, 0);
        self.low -= before as i64;
        Ok(())
    }

    /// Drops the rows of 0 at either end.
    #[inline]
    pub fn trim(&mut self, width: usize) {
        if self.words.len() == width && !row::is_zero(&self.words) {
            return;
        }
        let end = self.words.iter().rposition(|&word| word != 0).map_or(0, |last| last / width + 1);
        self.words.truncate(end * width);
        let start = self.words.iter().position(|&word| word != 0).map_or(0, |first| first / width);
        self.words.drain(..start * width);
        self.low += start as i64;
    }
}

#[inline]
pub(crate) fn hull(a: Range<i64>, b: Range<i64>) -> Range<i64> {
    a.start.min(b.start)..a.end.max(b.end)
}
