//! Sets and runs of N fair dice of S sides, in closed form.
//!
//! No face is likelier than another, so the rolls can be counted by their shape, such as "a triple
//! and a pair", without asking which faces make it.

use dashu_int::{IBig, UBig};
use dice_core::internals::rules::{Pattern, Query};
use dice_core::{Result, Value};

use super::member::MemberOdds;
use super::{Engine, Horizon, Measure, Part, Pool, Reading, Step};
use crate::algebra::{Collector, Odds, Tail};
use crate::budget::{Budget, cost, size};
use crate::stop::{Attempt, Stop};
use crate::weights::{Table, big};

struct FairDice<'a> {
    budget: &'a Budget<'a>,
    count: u64,
    sides: u64,
    total: UBig,
}

/// The largest sets of a roll, and the ways to make them.
struct Shape {
    sizes: Vec<u64>,
    ways: UBig,
    dice_left: u64,
}

impl Engine<'_> {
    pub(super) fn count_shapes(
        &self,
        pool: &Pool,
        readings: &[Reading],
        horizon: &Horizon,
    ) -> Attempt<Odds> {
        let (
            [Part::Group(group)],
            [],
            [Reading { measure: Measure::Answer(Query::Pattern(pattern)), .. }],
        ) = (&pool.parts[..], &pool.steps[..], readings)
        else {
            return Err(Stop::Declined);
        };
        if group.steps.iter().any(Step::adds_dice) {
            return Err(Stop::Declined);
        }
        let MemberOdds { kept: one, dropped } =
            self.member(&group.source, &group.steps, horizon)?;
        if !one.is_even() || !dropped.is_zero() {
            return Err(Stop::Declined);
        }
        let (budget, count, sides) = (self.budget, group.count, one.present().count() as u64);
        let has_no_gap =
            || one.whole_ends().is_some_and(|(low, high)| high.abs_diff(low) == sides - 1);
        let method = match pattern {
            _ if sides == 1 => return Err(Stop::Declined),
            Pattern::Matches => FairDice::matches,
            Pattern::Distinct => FairDice::distinct,
            Pattern::Sets => FairDice::sets,
            Pattern::Straight if has_no_gap() => FairDice::straight,
            Pattern::Straight | Pattern::Sorted => return Err(Stop::Declined),
        };
        let total = big::power(budget, &sides.into(), count)?;
        Ok(method(&FairDice { budget, count, sides, total })?)
    }
}

impl FairDice<'_> {
    /// Only one face can be on more than half of the dice, so k of them show it in S·C(N,k)·(S−1)^(N−k)
    /// ways. Smaller sets are the differences of [`Self::with_no_set_above`].
    fn matches(&self) -> Result<Odds> {
        let (n, half) = (self.count, self.count / 2);
        let least = n.div_ceil(self.sides);
        let terms = size((half + 1).saturating_sub(least));
        let mut table = self.table(n)?;
        self.budget.afford(cost([terms, size(half), size(half), self.step_cost()]) / 2)?;
        let mut smaller = UBig::ZERO;
        for most in least..=half {
            let ways = self.with_no_set_above(most)?;
            table.set(most as usize, &(&ways - smaller));
            smaller = ways;
        }
        let mut ways = UBig::from(self.sides);
        for k in (half + 1..=n).rev() {
            self.budget.spend(self.step_cost() as u64)?;
            table.set(k as usize, &ways);
            ways = ways * (self.sides - 1) * k / (n - k + 1);
        }
        Ok(Odds::run(0, table, self.total.clone()))
    }

    /// The ways a(m) for m dice have the exponential generating function (1 + x + … + x^most/most!)^S.
    /// By J. C. P. Miller's recurrence for a power, m·a(m) = Σᵢ (i(S+1) − m)·C(m,i)·a(m−i), for i from
    /// 1 to `most`.
    fn with_no_set_above(&self, most: u64) -> Result<UBig> {
        let (mut ways, mut binomials) = (vec![IBig::ONE], vec![UBig::ZERO; most as usize + 1]);
        binomials[0] = UBig::ONE;
        for m in 1..=self.count {
            self.budget.spend(cost([size(most), self.step_cost()]))?;
            for i in (1..=m.min(most) as usize).rev() {
                let (before, rest) = binomials.split_at_mut(i);
                rest[0] += &before[i - 1];
            }
            let term = |(i, (binomial, earlier)): (i128, (&UBig, &IBig))| {
                binomial * IBig::from(i * (i128::from(self.sides) + 1) - i128::from(m)) * earlier
            };
            ways.push(if m <= most {
                &ways[m as usize - 1] * self.sides
            } else {
                (1..).zip(binomials[1..].iter().zip(ways.iter().rev())).map(term).sum::<IBig>() / m
            });
        }
        Ok(ways.pop().unwrap_or_default().into_parts().1)
    }

    /// Any m of the faces, each shown at least once.
    fn distinct(&self) -> Result<Odds> {
        let mut table = self.table(self.count.min(self.sides))?;
        for (m, (onto, faces)) in self.onto()?.iter().zip(binomials(self.sides)).enumerate() {
            table.set(m, &big::product(self.budget, onto, &faces)?);
        }
        Ok(Odds::run(0, table, self.total.clone()))
    }

    /// The S−m faces that are not shown leave G = S−m+1 gaps for the m that are. By inclusion and
    /// exclusion, no gap holds more than L in Σⱼ (−1)ʲ·C(G,j)·C(G−1+r, r) ways, where r = m − j(L+1).
    fn straight(&self) -> Result<Odds> {
        let most = self.count.min(self.sides);
        let mut table = self.table(most)?;
        self.budget.afford(cost([size(most), size(most), 2 * self.step_cost()]))?;
        let mut all = vec![UBig::ZERO; most as usize + 1];
        for (m, onto) in self.onto()?.iter().enumerate().skip(1) {
            self.budget.spend(cost([m, 3 + m.ilog2() as usize, self.step_cost()]))?;
            let gaps = self.sides - m as u64 + 1;
            let overfull: Vec<_> = binomials(gaps).take(m / 2 + 1).collect();
            let mut spreads = vec![IBig::ONE];
            (1..=m).for_each(|r| spreads.push(&spreads[r - 1] * (gaps - 1 + r as u64) / r));
            let mut shorter = IBig::ZERO;
            for (longest, sum) in (1..).zip(&mut all[1..=m]) {
                let terms = spreads.iter().rev().step_by(longest + 1).zip(&overfull).rev();
                let ways =
                    terms.fold(IBig::ZERO, |later, (spread, chosen)| spread * chosen - later);
                *sum += (&ways - shorter).into_parts().1 * onto;
                shorter = ways;
            }
        }
        all.iter().enumerate().for_each(|(longest, ways)| table.set(longest, ways));
        Ok(Odds::run(0, table, self.total.clone()))
    }

    /// Each answer is one shape. Its sets are chosen from the largest down, and the other dice all differ.
    fn sets(&self) -> Result<Odds> {
        let mut answers = Collector::new(self.budget, self.total.clone());
        let mut pending = vec![Shape { sizes: Vec::new(), ways: UBig::ONE, dice_left: self.count }];
        let (mut room, mut most_pending) = (self.budget.lease(0)?, 0);
        while let Some(Shape { sizes, ways, dice_left }) = pending.pop() {
            let faces_left = self.sides - sizes.len() as u64;
            self.budget.spend(cost([size(dice_left) + 1, self.step_cost()]))?;
            if dice_left <= faces_left {
                let ways =
                    (0..dice_left).fold(ways.clone(), |ways, gone| ways * (faces_left - gone));
                let answer = sizes.iter().map(|&size| Value::from(size as i64)).collect();
                answers.add(answer, &big::words(&ways), &[1])?;
            }
            let largest = sizes.last().map_or(dice_left, |&last| last.min(dice_left));
            for (next, chosen) in (0..=largest).zip(binomials(dice_left)).skip(2) {
                if next.saturating_mul(faces_left) < dice_left {
                    continue;
                }
                // Two pairs are the same roll whichever was chosen first.
                let alike = 1 + sizes.iter().rev().take_while(|&&size| size == next).count();
                let (sizes, ways) =
                    ([&sizes[..], &[next]].concat(), chosen * faces_left * &ways / alike);
                if pending.len() == most_pending {
                    most_pending += 1;
                    self.budget.extend(
                        &mut room,
                        150 + cost([sizes.len() + big::width(&self.total), 8]),
                    )?;
                }
                pending.push(Shape { sizes, ways, dice_left: dice_left - next });
            }
        }
        answers.finish(Tail::None)
    }

    /// For each m, the ways to show each of m given faces and no other. That is the m-th difference
    /// of 0ᴺ, 1ᴺ, 2ᴺ and so on.
    fn onto(&self) -> Result<Vec<UBig>> {
        let most = self.count.min(self.sides);
        self.budget.afford(cost([size(most), size(most), 5 + big::width(&self.total)]) / 2)?;
        let powers = (0..=most).map(|faces| big::power(self.budget, &faces.into(), self.count));
        let mut ways = powers.collect::<Result<Vec<_>>>()?;
        for done in 1..ways.len() {
            self.budget.spend(cost([ways.len() - done, 5 + big::width(&self.total)]))?;
            for at in (done..ways.len()).rev() {
                let (before, rest) = ways.split_at_mut(at);
                rest[0] -= &before[at - 1];
            }
        }
        Ok(ways)
    }

    /// A row for each answer from 0 up, if there is also room for a few lists of as many weights.
    fn table(&self, most: u64) -> Result<Table> {
        self.budget.check_room(cost([size(most) + 1, 3 + big::width(&self.total), 32]))?;
        Table::zeros(self.budget, size(most) + 1, big::width(&self.total))
    }

    /// The work of one term of a sum.
    fn step_cost(&self) -> usize {
        let width = big::width(&self.total);
        40 + size(big::product_cost(width, width / 4 + 1))
    }
}

/// C(n,0), C(n,1) and so on to C(n,n).
pub(super) fn binomials(n: u64) -> impl Iterator<Item = UBig> {
    (0..=n).scan(UBig::ONE, move |next, k| {
        let after = &*next * (n - k) / (k + 1);
        Some(std::mem::replace(next, after))
    })
}
