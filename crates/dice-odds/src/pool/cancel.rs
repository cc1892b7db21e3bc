//! The sum of what is left of one pool once another has cancelled it, as in `20d6.cancel(20d6)`.
//!
//! A state is how many dice of each side are placed, with a polynomial in the sum. If i of ours and j
//! of theirs show a face that is worth f, the sum gains f·(i−j) or nothing. The joint walk tries each
//! i with each j. Here the terms for all i ≤ j are one running sum, and those for all i > j another,
//! which saves a factor of about a quarter of the dice.

use std::ops::RangeInclusive;

use dice_core::Result;
use dice_core::internals::is_absent;

use super::readers::MAX_GAP;
use super::sorted::faces;
use super::walk::lane::Lane;
use super::{Engine, Horizon, Part, Pool, Reading, Relation};
use crate::algebra::Odds;
use crate::budget::{Budget, cost, size};
use crate::weights::{Table, big, row};

/// A polynomial for each pair of numbers of dice that can have been placed.
struct Placed {
    ours: RangeInclusive<usize>,
    theirs: RangeInclusive<usize>,
    /// The least and the most that one die of ours has added so far.
    low: i64,
    high: i64,
    table: Table,
}

impl Engine<'_> {
    pub(super) fn add_up_uncancelled(
        &self,
        pool: &Pool,
        readings: &[Reading],
        _: &Horizon,
    ) -> Result<Option<Odds>> {
        let ([Part::Against(Relation::Cancel, both)], [], [reading]) =
            (&pool.parts[..], &pool.steps[..], readings)
        else {
            return Ok(None);
        };
        if !reading.is_additive()
            || !self.sums(pool)
            || both.iter().any(|side| !side.steps.is_empty())
        {
            return Ok(None);
        }
        let [ours, theirs] =
            both.each_ref().map(|side| self.members(side, &Horizon::open(self, side)));
        let Some((ours, theirs)) = ours?.zip(theirs?) else { return Ok(None) };
        let (mut faces, _room) = faces(self.budget, &[&ours, &theirs])?;
        // With two faces each state has one sum, and needs no polynomial.
        if faces.len() <= 2 {
            return Ok(None);
        }
        let most = MAX_GAP * faces.len() as u64;
        let score = |face: &_| {
            let score = reading.measure.score(Some(face).filter(|face| !is_absent(face))?).ok()?;
            score.as_i64().filter(|score| score.unsigned_abs() <= most)
        };
        // The polynomials stay short for longest if the faces that add the least come first.
        faces.sort_by_cached_key(|face| score(face).map(i64::unsigned_abs));
        let batches: Vec<_> =
            ours.batches(&faces, false).chain(theirs.batches(&faces, true)).collect();
        let (Some(scores), Ok(batches)) =
            (faces.iter().map(score).collect::<Option<Vec<_>>>(), <[_; 2]>::try_from(batches))
        else {
            return Ok(None);
        };

        let budget = self.budget;
        let [n, m] = batches.each_ref().map(|batch| size(batch.count));
        budget.afford(cost([n, m, n + m, scores.len() - 2, n / 4]))?;
        let [a, b] = batches.each_ref().map(|batch| big::power(budget, &batch.total, batch.count));
        let total = big::product(budget, &a?, &b?)?;
        let width = big::width(&total);
        let [a, b] = batches.map(|batch| {
            let count = batch.count;
            Lane::new(budget, batch, count, 0, width)
        });
        let (mut lanes, mut placed) = ([a?, b?], Placed::new(budget, [0..=0, 0..=0], 0, 0, width)?);
        placed.table.words_mut()[0] = 1;
        for (face, score) in scores.into_iter().enumerate() {
            lanes.iter_mut().try_for_each(|lane| lane.pass(budget, face))?;
            placed = placed.after(budget, &lanes, score)?;
        }
        let odds = Odds::run(placed.low * n as i64, placed.table, total);
        Ok(Some(odds.with_tail(ours.tail().either(&theirs.tail()))))
    }
}

impl Placed {
    fn new(
        budget: &Budget,
        [ours, theirs]: [RangeInclusive<usize>; 2],
        low: i64,
        high: i64,
        width: usize,
    ) -> Result<Self> {
        let mut placed = Self { ours, theirs, low, high, table: Table::empty(width) };
        budget.check_room(cost([
            placed.ours.clone().count(),
            placed.theirs.clone().count(),
            placed.len(*placed.ours.end()),
        ]))?;
        let rows = placed.first_row(placed.ours.end() + 1, *placed.theirs.start());
        placed.table = Table::zeros(budget, rows, width)?;
        Ok(placed)
    }

    /// The rows of a polynomial, when so many of ours are placed.
    #[inline]
    fn len(&self, ours: usize) -> usize {
        ours * self.high.abs_diff(self.low) as usize + 1
    }

    #[inline]
    fn first_row(&self, ours: usize, theirs: usize) -> usize {
        // The lengths rise evenly, so the mean of those before is that of the first and the last.
        let (first, breadth) = (*self.ours.start(), self.theirs.end() + 1 - self.theirs.start());
        let before = (ours - first) * (self.len(first) + self.len(ours.max(1) - 1)) / 2;
        before * breadth + (theirs - self.theirs.start()) * self.len(ours)
    }

    /// Chooses how many dice of each side show the face that the lanes have come to.
    fn after(&self, budget: &Budget, lanes: &[Lane; 2], score: i64) -> Result<Self> {
        let reach = lanes.each_ref().map(|lane| {
            let all = lane.batch.count as usize;
            if lane.is_spent() { all..=all } else { 0..=all }
        });
        let width = self.table.width();
        let mut next = Self::new(budget, reach, self.low.min(score), self.high.max(score), width)?;
        let mut sum = Table::zeros(budget, next.len(*next.ours.end()), width)?;
        for ours in next.ours.clone() {
            for theirs in self.theirs.clone() {
                budget.spend(cost([
                    ours + next.theirs.clone().count(),
                    10 + 2 * next.len(ours) * width,
                ]))?;
                self.send(&mut next, &mut sum, lanes, [ours, theirs], score);
            }
        }
        Ok(next)
    }

    /// Makes every move that ends with `ours` placed, from a state with `theirs` placed.
    #[inline]
    fn send(
        &self,
        next: &mut Self,
        sum: &mut Table,
        lanes: &[Lane; 2],
        [ours, theirs]: [usize; 2],
        score: i64,
    ) {
        let factor = |side: usize, placed, more| {
            row::trimmed(lanes[side].factors().row(lanes[side].row_of(placed, more)))
        };
        let (len, origin) = (next.len(ours), -next.low * ours as i64);
        let shown =
            ours.saturating_sub(*self.ours.end())..(ours + 1).saturating_sub(*self.ours.start());
        let cancelling = next.theirs.start().saturating_sub(theirs)..next.theirs.end() + 1 - theirs;
        // Adds the term for i of ours to the running sum, and widens the rows that the sum is known to fill.
        let take = |sum: &mut Table, filled: &mut (usize, usize), i: usize, gain: i64| {
            let (from, rows) = (self.first_row(ours - i, theirs), self.len(ours - i));
            let at = (origin + self.low * (ours - i) as i64 + gain) as usize;
            sum.add_scaled(at, &self.table, from..from + rows, factor(0, ours - i, i));
            *filled = (filled.0.min(at), filled.1.max(at + rows));
        };
        let mut give = |sum: &Table, (start, end): (usize, usize), j: usize, gain: i64| {
            if start < end && cancelling.contains(&j) {
                let at = next.first_row(ours, theirs + j) + (start as i64 + gain) as usize;
                next.table.add_scaled(at, sum, start..end, factor(1, theirs, j));
            }
        };
        let clear = |sum: &mut Table| {
            let words = len * sum.width();
            sum.words_mut()[..words].fill(0);
            (len, 0)
        };

        let mut filled = clear(sum);
        for j in 0..cancelling.end {
            if shown.contains(&j) {
                take(sum, &mut filled, j, 0);
            }
            give(sum, filled, j, 0);
        }
        let mut filled = clear(sum);
        for i in (cancelling.start + 1..shown.end).rev() {
            if shown.contains(&i) {
                take(sum, &mut filled, i, score * i as i64);
            }
            give(sum, filled, i - 1, -score * (i - 1) as i64);
        }
    }
}
