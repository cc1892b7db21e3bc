//! Putting together the odds of cases that exclude each other.

use dashu_int::UBig;
use dice_core::Result;

use super::{Collector, Moments, Odds, Share, Tail, Values};
use crate::budget::{Budget, LEAST_COUNTED_BYTES, Lease, cost, size};
use crate::weights::{Table, big};

/// Waiting parts are joined into one once they hold this much, so that a roll of many cases does
/// not hold the odds of them all at once.
const BATCH_BYTES: u64 = 1 << 22;

/// Adds up the odds of cases, each times its chance. `if d20 >= 11 then 2d6 else 0` is 10/20 of the
/// odds of `2d6`, and 10/20 of those of 0.
pub(crate) struct Mixer<'a> {
    budget: &'a Budget<'a>,
    parts: Vec<Part>,
    /// The memory of the parts that were added since the last join.
    waiting_bytes: u64,
    /// The memory of the part that the last join made.
    joined_bytes: u64,
    lease: Lease,
}

/// The odds in one case, which has the chance `ways` in `of`.
struct Part {
    odds: Odds,
    ways: UBig,
    of: UBig,
}

impl<'a> Mixer<'a> {
    pub fn new(budget: &'a Budget<'a>) -> Self {
        Self {
            budget,
            parts: Vec::new(),
            waiting_bytes: 0,
            joined_bytes: 0,
            lease: Lease::default(),
        }
    }

    /// Adds a case that has the chance `ways` in `of`.
    pub fn add(&mut self, odds: Odds, ways: UBig, of: &UBig) -> Result<()> {
        let bytes = odds.bytes();
        self.waiting_bytes += bytes + cost([big::width(of), 16]);
        self.budget.spend(150)?;
        // A large table holds a lease, but a small one is counted only here.
        let uncounted = bytes.min(LEAST_COUNTED_BYTES);
        self.budget.extend(&mut self.lease, 2 * uncounted + cost([big::width(of), 16]))?;
        self.parts.push(Part { odds, ways, of: of.clone() });
        // A join also copies all that was joined before, so it waits until as much again has come.
        // Then all the joins together cost in proportion to what was added.
        if self.waiting_bytes > BATCH_BYTES.max(self.joined_bytes) && self.parts.len() > 2 {
            let odds = self.join()?.approximated(self.budget)?;
            (self.waiting_bytes, self.joined_bytes) = (0, odds.bytes());
            self.lease = Lease::default();
            self.parts = vec![Part { odds, ways: UBig::ONE, of: UBig::ONE }];
        }
        Ok(())
    }

    /// Adds odds whose weights already count the chance of their case.
    pub fn include(&mut self, odds: Odds) -> Result<()> {
        self.add(odds, UBig::ONE, &UBig::ONE)
    }

    /// The odds over all cases. `cases` is the tail of whatever chose between them: if that left
    /// weight unresolved, as `d6x` does, then some cases were never added, and the moments are
    /// lost.
    pub fn finish(mut self, cases: &Tail) -> Result<Odds> {
        let odds = match &self.parts[..] {
            [only] if only.ways == only.of => self.parts.remove(0).odds,
            _ => self.join()?,
        };
        Ok(if cases.is_none() { odds } else { odds.with_tail(Tail::Unknown) })
    }

    /// The same, with the weight that one more case has in their total, although it has no odds.
    pub fn finish_beside(mut self, other: &Share, cases: &Tail) -> Result<(Odds, UBig)> {
        if other.ways.is_zero() {
            return Ok((self.finish(cases)?, UBig::ZERO));
        }
        let budget = self.budget;
        self.parts.push(Part { odds: Odds::nothing(), ways: UBig::ZERO, of: other.of.clone() });
        let odds = self.finish(cases)?;
        let ways =
            big::product(budget, &other.ways, &big::quotient(budget, &odds.total, &other.of)?)?;
        Ok((odds, ways))
    }

    /// Brings the parts to their least common total, and adds them up.
    fn join(&self) -> Result<Odds> {
        self.budget.offering(|| self.parts.iter().any(|part| part.odds.is_long()), self.sum())
    }

    fn sum(&self) -> Result<Odds> {
        let (budget, parts) = (self.budget, &self.parts);
        let totals = parts.iter().map(|part| big::product(budget, &part.of, &part.odds.total));
        let totals: Vec<_> = totals.collect::<Result<_>>()?;
        let total = totals.iter().try_fold(UBig::ONE, |all, next| big::lcm(budget, &all, next))?;
        let width = big::width(&total);
        // Each part, with the factor that takes its weights to the common total.
        let scaled = parts.iter().zip(&totals).filter(|(part, _)| !part.odds.is_empty()).map(
            |(part, part_total)| {
                let scale = big::quotient(budget, &total, part_total)?;
                big::product(budget, &scale, &part.ways).map(|factor| (&part.odds, factor))
            },
        );
        let Some((low, len)) = self.dense_span() else {
            let mut all = Collector::new(budget, total.clone());
            for part in scaled {
                let (odds, factor) = part?;
                let factor = big::words(&factor);
                odds.entries().try_for_each(|(value, ways)| all.add(value, ways, &factor))?;
            }
            return all.finish(self.tail()?);
        };
        let mut table = Table::zeros(budget, len, width)?;
        for part in scaled {
            let (odds, factor) = part?;
            // A pass over each row for each word of the shorter number, and one to reach the row.
            let passes = odds.table.width().min(big::width(&factor)) + 1;
            budget.spend(cost([odds.len(), width, passes]))?;
            let at = odds.whole_ends().map_or(0, |(first, _)| first.abs_diff(low) as usize);
            table.add_scaled(at, &odds.table, 0..odds.len(), &big::words(&factor));
        }
        Ok(Odds::run(low, table, total).with_tail(self.tail()?))
    }

    /// The first value and the number of rows, if the parts are runs that lie close together. A row
    /// for every number spares the lookups, but not if more than about three in four would be
    /// empty, as with the cases `d6` and `d6 + 1000`.
    fn dense_span(&self) -> Option<(i64, usize)> {
        let (mut low, mut high, mut rows) = (i64::MAX, i64::MIN, 0_usize);
        for Part { odds, .. } in self.parts.iter().filter(|part| !part.odds.is_empty()) {
            let ends = odds.whole_ends().filter(|_| matches!(odds.values, Values::Run(_)))?;
            (low, high, rows) =
                (low.min(ends.0), high.max(ends.1), rows.saturating_add(odds.len()));
        }
        let span = size(high.abs_diff(low));
        // The parts may have empty rows too, which are worth counting only in a large table.
        let filled = || self.parts.iter().map(|part| part.odds.present().count()).sum();
        (rows > 0 && span / 4 <= rows && (span < 1 << 12 || span / 16 <= filled()))
            .then(|| (low, span + 1))
    }

    /// The moments of the whole are the sum of those of the parts, each times its chance.
    fn tail(&self) -> Result<Tail> {
        if self.parts.iter().all(|part| part.odds.tail.is_none()) {
            return Ok(Tail::None);
        }
        if self.parts.iter().any(|part| matches!(part.odds.tail, Tail::Unknown)) {
            return Ok(Tail::Unknown);
        }
        let mut all = Moments::default();
        for part in &self.parts {
            let Some(moments) = part.odds.moments(self.budget)? else { return Ok(Tail::Unknown) };
            all = all.beside(&moments.scaled(&part.ways, &part.of));
            self.budget.spend(all.cost())?;
        }
        Ok(all.into())
    }
}

impl Odds {
    /// Two parts of one distribution, together.
    pub fn beside(self, budget: &Budget, other: Self) -> Result<Self> {
        let mut both = Mixer::new(budget);
        both.include(self)?;
        both.include(other)?;
        both.finish(&Tail::None)
    }
}
