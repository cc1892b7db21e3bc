//! Carries out a plan on columns, which have one lane for each trial of a chunk.

mod columns;
mod hand;
mod pattern;
mod pool;

use rand_core::Rng;

use super::faces::Faces;
use super::lane::Lane;
use super::plan::{Die, Pool, Score, Total};
use columns::{add_scores, apply, map};

/// How many trials are rolled at once. Each chunk of a simulation has a generator of its own, which
/// is why neither threads nor shards change a result.
pub(crate) const CHUNK: usize = 1024;

type Column<L> = Vec<L>;

struct Machine<'a, L, R> {
    generator: &'a mut R,
    locals: Vec<Vec<Column<L>>>,
}

pub(super) fn chunk<L: Lane>(total: &Total, generator: &mut impl Rng) -> Column<L> {
    Machine { generator, locals: Vec::new() }.total(total)
}

impl<L: Lane, R: Rng> Machine<'_, L, R> {
    fn total(&mut self, total: &Total) -> Column<L> {
        match total {
            Total::Constant(number) => vec![L::of(*number); CHUNK],
            Total::Sum(pool, score) => {
                let mut sum = vec![L::ZERO; CHUNK];
                self.add_pool(&mut sum, pool, *score);
                sum
            }
            Total::Chain(first, rest) => {
                let mut column = self.total(first);
                for (operator, operand) in rest {
                    apply(*operator, &mut column, &self.total(operand));
                }
                column
            }
            Total::If(parts) => {
                let [mut column, then, otherwise] = parts.each_ref().map(|part| self.total(part));
                for ((lane, then), otherwise) in column.iter_mut().zip(then).zip(otherwise) {
                    *lane = if *lane == L::ZERO { otherwise } else { then };
                }
                column
            }
            Total::Let(parts) => self.with(&parts.0, |machine| machine.total(&parts.1)),
            Total::Local(index) => self.locals[*index][0].clone(),
            Total::Lookup(total, low, table) => {
                map(self.total(total), |lane| L::of(table[(lane.into() - low) as usize]))
            }
            Total::Fields(total, shifts, mask) => {
                let (packed, mut sum) = (self.total(total), vec![L::ZERO; CHUNK]);
                for shift in shifts {
                    columns::zip(&mut sum, &packed, |sum, all| {
                        sum + L::of(all.into() >> shift & mask)
                    });
                }
                sum
            }
            Total::Pattern(pool, pattern) => pattern::answer(pattern, &self.sorted(pool)),
            Total::Wins(pools) => {
                let [ours, theirs] = pools.each_ref().map(|pool| self.sorted(pool));
                pattern::wins(&ours, &theirs)
            }
        }
    }

    /// Runs a job while some members are the last local.
    fn with<T>(&mut self, pool: &Pool, run: impl FnOnce(&mut Self) -> T) -> T {
        let members = self.members(pool);
        self.locals.push(members);
        let result = run(self);
        self.locals.pop();
        result
    }

    fn add_pool(&mut self, sum: &mut [L], pool: &Pool, score: Score) {
        match (pool, score) {
            (Pool::Dice(count, die @ Die { listed: None, .. }), Score::Value)
                if die.steps.is_empty() =>
            {
                let mut faces = Faces::new(die.uniform);
                (0..*count).for_each(|_| faces.roll(self.generator, sum, |sum, face| sum + face));
            }
            _ => self.each_member(pool, &mut |member| add_scores(sum, member, score)),
        }
    }
}
