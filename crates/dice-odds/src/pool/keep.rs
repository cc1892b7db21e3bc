//! The sum of the k highest or lowest of N plain dice of S sides, in closed form.
//!
//! Let t be the lowest kept face, j the number of dice above it, and m = S−t. The odds are
//!
//! Σₜ x^(kt) Σ_{j<k} C(N,j)·F(N−j,t)·(x(1−x^m)/(1−x))^j, where F(n,t) = Σ_{b≤N−k} C(n,b)(t−1)^b.
//!
//! Horner's rule in 1/(1−x) takes all t at once: for each j, add the few terms of the numerators,
//! then take running sums. Rows pass through negative numbers, which wrap and come out right.

use std::ops::Range;

use dashu_int::UBig;
use dice_core::internals::{Choice, End, Kind};
use dice_core::{Number, Result};

use super::{Engine, Group, Measure, Part, Pool, Reading, Source, Step};
use crate::algebra::Odds;
use crate::budget::{Budget, cost, size};
use crate::stop::{Attempt, Stop};
use crate::weights::{Table, big, by_width, row};

impl Engine<'_> {
    pub(super) fn keep_plain_dice(&self, pool: &Pool, readings: &[Reading]) -> Attempt<Odds> {
        let (
            [Part::Group(Group { count, source: Source::Fresh(die), steps })],
            [Reading { measure: Measure::Total, .. }],
        ) = (&pool.parts[..], readings)
        else {
            return Err(Stop::Declined);
        };
        let low = match self.kind(*die) {
            Kind::Standard(_) => 1,
            Kind::Range { low, .. } => *low,
            _ => return Err(Stop::Declined),
        };
        if !steps.is_empty() {
            return Err(Stop::Declined);
        }
        keep_dice(self.budget, *count, low, self.kind(*die).sides(), &pool.steps)?
            .ok_or(Stop::Declined)
    }
}

/// The places that keeps and drops leave of so many members, counted from 0 at the highest. For `10d6dh2kh3` they are 2 up
/// to 5. `None` if there are other steps.
#[inline]
pub(super) fn places_left(count: u64, steps: &[Step]) -> Option<Range<u64>> {
    steps.iter().try_fold(0..count, |Range { start, end }, step| {
        let Step::Rank { choice, end: from, count } = step else { return None };
        let count = (*count).min(end - start);
        Some(match (choice, from) {
            (Choice::Keep, End::High) => start..start + count,
            (Choice::Keep, End::Low) => end - count..end,
            (Choice::Drop, End::High) => start + count..end,
            (Choice::Drop, End::Low) => start..end - count,
        })
    })
}

/// The sum of dice numbered from `low`, after keeps and drops. `None` if those leave a middle, or
/// there are other steps.
#[inline]
pub(crate) fn keep_dice(
    budget: &Budget,
    count: u64,
    low: i64,
    sides: u64,
    steps: &[Step],
) -> Result<Option<Odds>> {
    let Some(Range { start, end }) = places_left(count, steps) else { return Ok(None) };
    let kept = end - start;
    if kept == count || kept == 0 || sides == 1 {
        return Odds::dice(budget, kept, low, sides).map(Some);
    }
    if start > 0 && end < count {
        return Ok(None);
    }
    let times = |face: i64| Number::from(face).checked_mul((kept as i64).into());
    let least = times(low + (sides - 1) as i64).and(times(low))?.numerator();
    let (mut table, total) = highest(budget, count, kept, sides)?;
    if start > 0 {
        table.reverse();
    }
    Ok(Some(Odds::run(least, table, total)))
}

fn highest(budget: &Budget, n: u64, kept: u64, sides: u64) -> Result<(Table, UBig)> {
    let (k, s) = (size(kept), size(sides));
    let len = size(k.saturating_mul(s - 1)) + 1;
    let base = UBig::from(sides);
    budget.check_room(cost([len, big::power_width(&base, n), 8]))?;
    let total = big::power(budget, &base, n)?;
    let width = big::width(&total);
    // C(j,i) and C(N,j) are below 2^k and N^k.
    let [short, long] =
        [k, k.saturating_mul(n.ilog2() as usize + 1)].map(|bits| width.min(bits / 64 + 1));
    let each = cost([s, width + 1, k * short / 3 + k + long + 2]);
    budget.afford(each.saturating_mul(kept))?;

    // C(N,j) for j below k; then C(k−1,i); then for each t, F(N−k,t) = t^(N−k) and (t−1)^(N−k+1).
    let mut work = Table::zeros(budget, 2 * k + 2 * s + 1, width)?;
    for (first, top) in [(0, n), (k, kept - 1)] {
        let mut binomial = UBig::ONE;
        for j in 0..kept {
            work.set(first + j as usize, &binomial);
            binomial = binomial * (top - j) / (j + 1);
        }
    }
    for t in 1..=s {
        let power = big::power(budget, &t.into(), n - kept)?;
        work.set(2 * k + t - 1, &power);
        if t < s {
            work.set(2 * k + s + t, &(power * t));
        }
    }
    let mut table = Table::zeros(budget, len, width)?;
    by_width(
        width,
        #[inline(always)]
        |width| -> Result<()> {
            let (above, rest) = work.words_mut().split_at_mut(k * width);
            let (binomials, rest) = rest.split_at_mut(k * width);
            let (ways_below, rest) = rest.split_at_mut(s * width);
            let (powers, term) = rest.split_at_mut(s * width);
            let (term, words) = (&mut term[..width], table.words_mut());
            // C(N−j−1, N−k), by which F(n+1,t) = t·F(n,t) − C(n,N−k)·(t−1)^(N−k+1).
            let mut edge = UBig::ONE;
            for j in (0..k).rev() {
                budget.spend(each)?;
                let choices = row::trimmed(&above[j * width..][..width]);
                for t in 0..s {
                    let ways = &mut ways_below[t * width..][..width];
                    row::scale(ways, t as u64 + 1);
                    row::subtract_product(ways, &powers[t * width..][..width], &big::words(&edge));
                    let step = s - 1 - t;
                    if step == 0 && j > 0 {
                        continue;
                    }
                    term.fill(0);
                    row::add_product(term, ways, choices);
                    for (i, factor) in binomials.chunks_exact(width).take(j + 1).enumerate() {
                        let at = (k * t + j + step * i) * width;
                        let Some(to) = words.get_mut(at..at + width) else { break };
                        match (i % 2, &factor[..short]) {
                            (0, &[factor]) => row::add_multiple(to, term, factor),
                            (_, &[factor]) => row::subtract_multiple(to, term, factor),
                            (0, factor) => row::add_product(to, term, row::trimmed(factor)),
                            (_, factor) => row::subtract_product(to, term, row::trimmed(factor)),
                        }
                    }
                }
                if j > 0 {
                    each_with_previous(words, width, row::add);
                    each_with_previous(&mut binomials[..j * width], width, row::subtract);
                    edge = edge * (n - j as u64) / (kept - j as u64);
                }
            }
            Ok(())
        },
    )?;
    Ok((table, total))
}

/// Adding divides a polynomial by 1−x, and subtracting by 1+x.
#[inline(always)]
fn each_with_previous(words: &mut [u64], width: usize, step: impl Fn(&mut [u64], &[u64])) {
    let mut rows = words.chunks_exact_mut(width);
    let Some(mut previous) = rows.next() else { return };
    for row in rows {
        step(row, previous);
        previous = row;
    }
}
