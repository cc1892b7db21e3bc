//! One batch of dice, part of the way through a walk, and the weights of the choices for it.

use dashu_int::UBig;
use dice_core::Result;

use super::Batch;
use crate::budget::{Budget, cost, size};
use crate::weights::{Table, big, row};

pub(crate) struct Lane {
    pub batch: Batch,
    /// Its field of a state's key, and the most that the field holds.
    shift: u32,
    mask: u64,
    most: usize,
    /// The weight of the faces that are still to come.
    mass: UBig,
    /// That weight to the power of `count`, `count`−1 and so on; and the same before the last face.
    powers: Table,
    before: Table,
    /// C(count−p, k), by p and then k.
    binomials: Table,
    /// Those times the last face's weight to the power of k, unless that weight is 1.
    weighted: Option<Table>,
}

/// The bits of a field that holds up to `most`.
pub(crate) fn bits(most: u64) -> u32 {
    most.max(1).ilog2() + 1
}

impl Lane {
    /// At most `most` of the dice are ever placed one by one.
    pub fn new(budget: &Budget, batch: Batch, most: u64, shift: u32, width: usize) -> Result<Self> {
        let (mask, most) = ((1 << bits(most)) - 1, size(most));
        let mut binomials = Table::zeros(budget, size(cost([most + 1, most + 2]) / 2), width)?;
        let mut binomial = UBig::ONE;
        for k in 0..=most {
            binomials.set(k, &binomial);
            binomial = binomial * (batch.count - k as u64) / (k + 1);
        }
        let [powers, before] = [(); 2].map(|()| Table::zeros(budget, most + 1, width));
        let mass = batch.ways.iter().sum();
        let mut lane = Self {
            batch,
            shift,
            mask,
            most,
            mass,
            powers: powers?,
            before: before?,
            binomials,
            weighted: None,
        };
        // Pascal's rule, run backward.
        for (placed, k) in
            (1..=most).flat_map(|placed| (0..=most - placed).map(move |k| (placed, k)))
        {
            let (above, own) = (lane.row_of(placed - 1, k) * width, lane.row_of(placed, k) * width);
            let (done, rest) = lane.binomials.words_mut().split_at_mut(own);
            row::copy(&mut rest[..width], &done[above..]);
            if k > 0 {
                row::subtract(&mut rest[..width], &done[own - width..]);
            }
        }
        lane.raise_mass(budget).map(|()| lane)
    }

    /// Takes over the dice of a lane that has placed none, just before a face.
    pub fn absorb(
        &mut self,
        budget: &Budget,
        guest: &mut Self,
        face: usize,
        reach: u64,
    ) -> Result<()> {
        let count = self.batch.count + std::mem::take(&mut guest.batch.count);
        guest.batch.ways.fill(UBig::ZERO);
        let (mut ways, total) = (std::mem::take(&mut self.batch.ways), self.batch.total.clone());
        ways[..face].fill(UBig::ZERO);
        let batch = Batch { count, is_rival: false, ways, total };
        *self = Self::new(budget, batch, count.min(reach), self.shift, self.powers.width())?;
        Ok(())
    }

    /// The ways to pick one of its dice, and a face so far for that to show.
    pub fn choices(&self) -> UBig {
        (&self.batch.total - &self.mass) * self.batch.count
    }

    /// Goes on to a face.
    pub fn pass(&mut self, budget: &Budget, face: usize) -> Result<()> {
        self.mass -= &self.batch.ways[face];
        std::mem::swap(&mut self.powers, &mut self.before);
        self.raise_mass(budget)?;
        self.weighted = None;
        let ways = &self.batch.ways[face];
        if ways.is_one() {
            return Ok(());
        }
        let mut weighted = Table::zeros(budget, self.binomials.len(), self.binomials.width())?;
        let mut power = UBig::ONE;
        for k in 0..=self.most {
            budget.spend(cost([self.most + 1 - k, weighted.width(), big::width(&power)]))?;
            for at in (0..=self.most - k).map(|placed| self.row_of(placed, k)) {
                row::add_product(
                    weighted.row_mut(at),
                    &big::words(&power),
                    row::trimmed(self.binomials.row(at)),
                );
            }
            power *= ways;
        }
        self.weighted = Some(weighted);
        Ok(())
    }

    /// Whether no face is to come, so that every die that is left shows the last one.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.mass.is_zero()
    }

    #[inline]
    pub fn placed(&self, key: u64) -> usize {
        (key >> self.shift & self.mask) as usize
    }

    #[inline]
    pub fn with_more(&self, key: u64, placed: u64) -> u64 {
        key + (placed << self.shift)
    }

    /// The ways for k of the dice that are left to show the last face, at [`Self::row_of`].
    #[inline]
    pub fn factors(&self) -> &Table {
        self.weighted.as_ref().unwrap_or(&self.binomials)
    }

    #[inline]
    pub fn row_of(&self, placed: usize, k: usize) -> usize {
        placed * (2 * self.most + 3 - placed) / 2 + k
    }

    /// The ways for the dice that are left to show faces that are to come.
    #[inline]
    pub fn ways_to_come(&self, key: u64) -> &[u64] {
        self.powers.row(self.placed(key))
    }

    /// The ways for the dice that are left, if at least `needed` of them show the last face.
    #[inline(always)]
    pub fn ways_to_show(&self, key: u64, needed: usize, ways: &mut [u64]) {
        let (placed, width) = (self.placed(key), ways.len());
        ways.copy_from_slice(&self.before.row(placed)[..width]);
        for k in 0..needed {
            let factor = &self.factors().row(self.row_of(placed, k))[..width];
            let factor = if width > 2 { row::trimmed(factor) } else { factor };
            row::subtract_product(ways, &self.powers.row(placed + k)[..width], factor);
        }
    }

    fn raise_mass(&mut self, budget: &Budget) -> Result<()> {
        let (width, mass) = (self.powers.width(), big::words(&self.mass));
        budget.spend(cost([self.most + 1, width + 4, mass.len() + 1]))?;
        self.powers.words_mut().fill(0);
        self.powers
            .set(self.most, &big::power(budget, &self.mass, self.batch.count - self.most as u64)?);
        for at in (0..self.most).rev() {
            let (higher, lower) = self.powers.words_mut()[at * width..].split_at_mut(width);
            row::add_product(higher, &lower[..width], &mass);
        }
        Ok(())
    }
}
