//! How far explosions must be followed.
//!
//! Often the answer stops changing after some depth: a die of 40 and a die of 46 both count as
//! `>=9`. Cutting the explosion off there is exact. Otherwise it is cut off where little enough
//! weight is left, and that weight is unresolved.

use dice_core::internals::rules::{Choice, End, Query};
use dice_core::{Number, Value};

use super::{Engine, Measure, Part, Pool, Reading, Source, Step, altered};
use crate::algebra::Odds;

/// A deeper cut-off would be exact, but would cost far more than an unresolved weight is worth.
const MAX_DEPTH: u64 = 4096;

#[derive(Clone, Debug)]
pub(crate) struct Horizon {
    /// How much weight each member may leave unresolved.
    pub leeway: f64,
    /// No reading tells members from here up apart.
    pub ceiling: Option<Number>,
    /// No member is below this.
    pub floor: Option<Number>,
    /// How many members there are before any is added.
    pub size: u64,
    /// The readings, with every step that follows those of the groups, if none of those draws.
    later: Option<Vec<Reading>>,
}

impl Horizon {
    /// For a reader that may tell any two results apart.
    pub fn open(engine: &Engine, pool: &Pool) -> Self {
        let size = pool.groups().iter().fold(0_u64, |size, group| size.saturating_add(group.count));
        Self {
            leeway: engine.leeway() / size.max(1) as f64,
            ceiling: None,
            floor: None,
            size,
            later: None,
        }
    }

    pub fn new(engine: &Engine, pool: &Pool, readings: &[Reading]) -> Self {
        let mut horizon = Self::open(engine, pool);
        let groups = pool.groups();
        let of_groups = groups.iter().flat_map(|group| &group.steps);
        let shared = pool.pools().into_iter().flat_map(|pool| &pool.steps);
        let steps: Vec<_> = of_groups
            .chain(shared)
            .chain(readings.iter().flat_map(|reading| &reading.steps))
            .collect();
        let dice =
            || groups.iter().filter_map(|group| group.source.die()).map(|die| engine.kind(die));
        let explodes = steps.iter().any(|step| matches!(step, Step::Explode { .. }));
        let has_top = !explodes && dice().all(|die| die.bound(End::High).is_some());
        if has_top || !pool.all_parts().all(Part::takes_steps) {
            return horizon;
        }
        if pool.flat().is_some() && !pool.draws_late() {
            let with_shared = |reading: &Reading| Reading {
                steps: [&pool.steps[..], &reading.steps].concat(),
                ..reading.clone()
            };
            horizon.later = Some(readings.iter().map(with_shared).collect());
        }

        // A ceiling is sound only if further rolls cannot bring a die back under it, as they can
        // for `dFx`. So first find the least that a roll adds, and the least that a member is.
        let less = steps.iter().any(|step| matches!(step, Step::Explode { penetrate: true, .. }));
        let drawn = dice().map(|die| die.bound(End::Low)?.checked_sub(i64::from(less).into()).ok());
        let least_drawn = drawn.min().unwrap_or(Some(Number::ZERO));
        let compounds =
            steps.iter().any(|step| matches!(step, Step::Explode { compound: true, .. }));
        if compounds && least_drawn < Some(Number::ZERO) {
            return horizon;
        }
        let shown = groups.iter().filter_map(|group| match &group.source {
            Source::Fresh(_) => None,
            Source::Shown(member) => Some(member.value.as_number()),
            Source::Totals(odds) => Some(odds.ends().map(|(low, _)| low)),
            Source::Thinned(member) => Some(member.kept.ends().map(|(low, _)| low)),
        });
        let clamped = steps.iter().filter_map(|step| match step {
            Step::Clamp { bound, .. } => Some(Some(*bound)),
            _ => None,
        });
        horizon.floor = shown.chain(clamped).chain([least_drawn]).min().flatten();

        // Which of two high dice is kept matters if they are unlike and are rolled again.
        let keeps_unlike = pool.draws_late() && groups.len() > 1;
        // Each further `dF!` may take the total lower, without end.
        let sinks = horizon.floor < Some(Number::ZERO) && steps.iter().any(|step| step.adds_dice());
        if let Some(floor) = horizon.floor.filter(|_| !keeps_unlike && !sinks) {
            let tops = dice().map(|die| die.face_at(End::High).as_number());
            let tested = steps.iter().map(|step| step.highest_target());
            let mut all = tops.chain(tested).chain(readings.iter().map(highest_read));
            let highest = all.try_fold(Number::ZERO, |all, one| Some(all.max(one?)));
            // One more to be above every target, and one for a roll that counts one less.
            let above = highest.and_then(|highest| highest.checked_add(2.into()).ok());
            horizon.ceiling = above.and_then(|above| horizon.clearing(above, floor));
        }
        horizon
    }

    /// What one member must add for a sum to reach `ceiling`, if each other adds `least` or more.
    pub fn clearing(&self, ceiling: Number, least: Number) -> Option<Number> {
        let size = Number::from(i64::try_from(self.size).ok()?);
        ceiling.checked_sub(least.min(Number::ZERO).checked_mul(size).ok()?).ok()
    }

    /// How many explosions are so many that no more could change an answer. For `10d6!kh5` it is
    /// five, since the kept dice are then all sixes.
    ///
    /// `added` holds their values, `top` is the most that any added die can be, and `steps` are the
    /// rest of their group's.
    pub fn depth_that_matters(
        &self,
        added: &Odds,
        top: Option<Number>,
        steps: &[Step],
    ) -> Option<u64> {
        if steps.iter().any(Step::draws) {
            return None;
        }
        let is_top = added.ends().is_some_and(|(low, _)| Some(low) == top);
        let each = self.later.as_ref()?.iter().map(|reading| {
            let steps = || steps.iter().chain(&reading.steps);
            let (mut dropped, mut from_top) = (0_u64, is_top);
            for step in steps() {
                match step {
                    Step::Rank { choice: Choice::Drop, end, count } => {
                        dropped = dropped.checked_add(*count)?;
                        from_top &= *end == End::High;
                    }
                    Step::Rank { end: End::High, count, .. } if from_top => {
                        return dropped.checked_add(*count);
                    }
                    Step::Rank { .. } | Step::Joint(_) => return None,
                    Step::Filter { .. } => from_top = false,
                    Step::Clamp { .. } | Step::Explode { .. } | Step::Reroll(_) => {}
                }
            }
            let gain = |value: Value| {
                reading.measure.score(&altered(steps(), value).ok()??).ok()?.as_number()
            };
            let gain = added.entries().map(|(value, _)| gain(value)).min()??;
            let rises = reading.measure.is_additive()
                && self.least_score(&reading.measure)? >= Number::ZERO;
            depth_to_gain(reading.ceiling.filter(|_| rises)?, gain)?.checked_add(dropped)
        });
        each.collect::<Option<Vec<_>>>()?.into_iter().max().filter(|&depth| depth <= MAX_DEPTH)
    }

    /// The least that one member adds to the answer of an additive query.
    pub fn least_score(&self, measure: &Measure) -> Option<Number> {
        match measure {
            Measure::Total => self.floor,
            Measure::Answer(Query::Count { failure: Some(_), .. }) => Some((-1).into()),
            Measure::Answer(Query::Count { failure: None, .. } | Query::Size)
            | Measure::Symbols(_) => Some(Number::ZERO),
            Measure::Weighted(_)
            | Measure::Scored(_)
            | Measure::Answer(Query::Place { .. } | Query::Pattern(_)) => None,
        }
    }
}

/// How many gains of at least `gain` cover `distance`.
pub(super) fn depth_to_gain(distance: Number, gain: Number) -> Option<u64> {
    let times = distance
        .max(Number::ZERO)
        .checked_div(Some(gain).filter(|gain| *gain > Number::ZERO)?)
        .ok()?;
    Some((times.numerator() as u64).div_ceil(times.denominator() as u64))
        .filter(|&depth| depth <= MAX_DEPTH)
}

/// The value from which up a reading cannot tell members apart.
fn highest_read(reading: &Reading) -> Option<Number> {
    match &reading.measure {
        Measure::Total => reading.ceiling,
        Measure::Answer(Query::Size) => Some(Number::ZERO),
        Measure::Answer(Query::Count { success, failure }) => Some(
            success.highest_target()?.max(failure.as_ref().unwrap_or(success).highest_target()?),
        ),
        Measure::Weighted(parts) => parts.iter().try_fold(Number::ZERO, |all, (_, part)| {
            part.steps.iter().try_fold(all.max(highest_read(part)?), |all, step| {
                Some(all.max(step.highest_target()?))
            })
        }),
        Measure::Answer(Query::Place { .. } | Query::Pattern(_))
        | Measure::Symbols(_)
        | Measure::Scored(_) => None,
    }
}
