//! The numbers that are read off pools.

use dice_core::internals::program::{PoolId, PoolOp, ValueId};
use dice_core::internals::rules::{self, Arg, Choice, Effect, Modifier, Query, Question, Test};

use super::modifier::treats_each;
use super::pool::{Known, Members};
use super::{Bounded, Coded, Compiler};
use crate::kernel::coding::Coding;
use crate::kernel::plan::{Pattern, Range, Score, Total};

impl Compiler<'_> {
    /// The sum of the scores of a pool's members.
    pub(super) fn sum(&mut self, id: PoolId, score: Score) -> Option<Bounded> {
        // The dice that a last explosion adds need no columns, since they are scored as they come.
        if let PoolOp::Modified { pool, modifiers } = &self.program[id]
            && let Some((last @ Modifier::Explode { compound: false, .. }, earlier)) =
                modifiers.split_last()
            && matches!(self.program[*pool], PoolOp::Dice { .. })
            && earlier.iter().all(treats_each)
        {
            let (mut dice, Effect::Change(last)) =
                (self.each_modified(*pool, earlier)?, self.effect(last)?)
            else {
                return None;
            };
            self.visit(dice.members.most)?;
            self.modify_each(&mut dice, &last, Some(score))?;
            return self.sum_of(dice.into(), Score::Value);
        }
        let pool = self.pool(id)?;
        self.sum_of(pool, score)
    }

    pub(super) fn ask(&mut self, pool: PoolId, question: &Question<ValueId>) -> Option<Coded> {
        // A target that is not written in the roll, or a set, is a filter whose members are counted.
        if let Question::Count { success, failure: None } = question
            && !matches!(success, Test::Compare(_, Arg::Written(_)) | Test::Between(..))
            && !success
                .args()
                .filter_map(Arg::computed)
                .any(|&target| self.program[target].constant().is_some())
        {
            let passed =
                self.pool(pool).and_then(|pool| self.filter(pool, Choice::Keep, success))?;
            return self.sum_of(passed, Score::ALL).map(Coded::from);
        }
        let sum = match question.settle(&mut |&id| self.constant(id)).ok()? {
            Query::Size => self.sum(pool, Score::ALL),
            Query::Count { success, failure } => {
                let failure = match failure {
                    Some(failure) => Some(self.test(&failure)?),
                    None => None,
                };
                let success = self.test(&success)?;
                self.sum(pool, Score::Count(success, failure))
            }
            Query::Place { end, place } => {
                let mut pool = self.pool(pool)?;
                if place > 1 {
                    pool = self.rank(pool, Choice::Drop, end, place - 1)?;
                }
                let nearest = self.rank(pool, Choice::Keep, end, 1)?;
                self.sum_of(nearest, Score::Value)
            }
            Query::Pattern(pattern) => return self.pattern(pool, pattern),
        };
        sum.map(Coded::from)
    }

    pub(super) fn wins(&mut self, ours: PoolId, theirs: PoolId) -> Option<Bounded> {
        let (ours, theirs) = (self.ordered(ours)?, self.ordered(theirs)?);
        let pairs = ours.members.most.min(theirs.members.most).try_into().ok()?;
        Some((Total::Wins(Box::new([ours.pool, theirs.pool])), Range { low: 0, high: pairs }))
    }

    fn pattern(&mut self, pool: PoolId, pattern: rules::Pattern) -> Option<Coded> {
        let Known { pool, members: Members { most, range, .. } } = self.ordered(pool)?;
        let most = self.hold(Range::only(most.checked_add(1)?.try_into().ok()?)).low - 1;
        let (pattern, high, coding) = match pattern {
            rules::Pattern::Matches => (Pattern::Matches, most, Coding::Whole),
            rules::Pattern::Straight => (Pattern::Straight, most, Coding::Whole),
            rules::Pattern::Distinct => (Pattern::Distinct, most, Coding::Whole),
            rules::Pattern::Sorted => {
                let (low, base) = (range.low, range.span()?.checked_add(1)?);
                self.hold(Range::only(base));
                (
                    Pattern::Sorted { low, base },
                    base.checked_pow(most.try_into().ok()?)? - 1,
                    Coding::Sorted { low, base },
                )
            }
            rules::Pattern::Sets => {
                let (mut gains, mut last, mut unit) = (vec![0, 0], 0, 1_i64);
                for size in 2..=most {
                    gains.push(unit - std::mem::replace(&mut last, unit));
                    unit = unit.checked_mul(most / size + 1)?;
                }
                (Pattern::Sets(gains), unit - 1, Coding::Sets(most))
            }
        };
        Some(Coded { total: Total::Pattern(pool, pattern), range: Range { low: 0, high }, coding })
    }

    /// A pool that is about to be sorted.
    fn ordered(&mut self, id: PoolId) -> Option<Known> {
        let pool = self.pool(id).filter(|pool| pool.members.can_be_held())?;
        self.visit(pool.members.most.checked_mul(2)?)?;
        Some(pool)
    }

    fn sum_of(&mut self, Known { pool, members }: Known, score: Score) -> Option<Bounded> {
        self.visit(members.most)?;
        // With 0, which the lanes always hold, this also holds every partial sum.
        let range = self.hold(score.bound(members.range).times(members.most)?);
        Some((
            Total::Sum(pool, score),
            if members.has_gaps { range.hull(Range::ZERO) } else { range },
        ))
    }
}
