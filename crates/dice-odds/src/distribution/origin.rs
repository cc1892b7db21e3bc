//! Learning more of a distribution that has unresolved weight, by solving its roll again.
//!
//! The odds of `d6x` stop somewhere, and do not say where the rest of the weight lies. But with a
//! ceiling of 7, every result from 7 up is as good as another, and nothing is left unresolved.

use std::borrow::Cow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dice_core::internals::{Subject, facts};
use dice_core::{Expr, Number, Result};

use crate::budget::Budget;
use crate::{Distribution, Options};

/// The roll that a distribution came from, and what solving it again has shown.
pub(super) struct Origin {
    roll: Expr,
    /// These are pooled, so that any number of questions cost no more than one limit of work.
    options: Options,
    tried: Mutex<Tried>,
}

#[derive(Clone, Default)]
struct Tried {
    /// The highest ceiling that left nothing unresolved, and the odds under it.
    exact: Option<(Number, Arc<Distribution>)>,
    /// The lowest that was refused or left some, as any does for `d6x-d6x`.
    failed: Option<Number>,
}

impl Origin {
    pub fn new(roll: Expr, options: Options) -> Self {
        let options = if options.shared_work().is_some() { options } else { options.pooled() };
        Self { roll, options, tried: Mutex::default() }
    }

    pub fn with_options(&self, options: Options) -> Self {
        Self::new(self.roll.clone(), options)
    }

    pub fn roll(&self) -> &Expr {
        &self.roll
    }

    pub fn tolerance(&self) -> f64 {
        self.options.tolerance()
    }

    /// The odds of the roll with less left unresolved.
    pub fn finer(&self, budget: &Budget, tolerance: f64) -> Result<Distribution> {
        let options = self.options.clone().with_tolerance(tolerance);
        let subject = Subject::Expr(Cow::Borrowed(&self.roll));
        let leeway = options.approximates.then_some(tolerance);
        budget.with_leeway(leeway, || {
            budget.falling_back(&mut || options.solve(budget, &subject, None))
        })
    }

    /// Odds with nothing unresolved, in which every result below `needed` is itself. `listed` is
    /// the lowest and the highest result of the distribution.
    pub fn exact_below(
        &self,
        needed: Number,
        listed: (Number, Number),
    ) -> Option<Arc<Distribution>> {
        // Only dice that explode heed a ceiling.
        let ceiling = ceiling_for(needed, listed).filter(|_| facts(&self.roll).is_endless)?;
        // The lock is not held while solving, since a watcher may itself ask for a chance.
        let Tried { exact, failed } = self.tried().clone();
        if let Some((_, odds)) = exact.filter(|(known, _)| ceiling <= *known) {
            return Some(odds);
        }
        if failed.is_some_and(|failed| failed <= ceiling) {
            return None;
        }
        let odds = self.solve(ceiling).filter(Distribution::is_resolved).map(Arc::new);

        let mut tried = self.tried();
        match &odds {
            None => tried.failed = Some(tried.failed.map_or(ceiling, |old| old.min(ceiling))),
            Some(odds) if tried.exact.as_ref().is_none_or(|(known, _)| *known < ceiling) => {
                tried.exact = Some((ceiling, Arc::clone(odds)));
            }
            // Another thread has got further.
            Some(_) => {}
        }
        odds
    }

    /// Uses at most half of the work that is left. Otherwise asking `d6x*d6x` for 9,000 or more,
    /// which is too much, would leave nothing with which to ask it for 20 or more.
    fn solve(&self, ceiling: Number) -> Option<Distribution> {
        let all_work = self.options.shared_work()?;
        let half_left = |spent: u64| self.options.work().saturating_sub(spent) / 2;
        // It is set aside first, so that two threads cannot both spend it.
        let before =
            all_work.fetch_update(Relaxed, Relaxed, |spent| Some(spent + half_left(spent)));
        let allowed = half_left(before.ok()?);

        let options = self.options.clone().with_work(allowed).pooled();
        let subject = Subject::Expr(Cow::Borrowed(&self.roll));
        let odds = options.solve(&Budget::new(&options), &subject, Some(ceiling));
        all_work.fetch_sub(allowed.saturating_sub(options.shared_work()?.load(Relaxed)), Relaxed);
        odds.ok()
    }

    fn tried(&self) -> MutexGuard<'_, Tried> {
        self.tried.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A ceiling a little above what is needed, unless that is past all that is listed.
///
/// One ceiling at the very top would serve every question, but `d6x*d6x` lists results in the
/// thousands, and to follow each die that far is too much to pay for `at_least(20)`. So the height
/// above the lowest result is rounded up to three binary digits: 8, 10, 12, 14, 16, 20 and so on.
/// A loop over a thousand targets then solves about thirty times.
fn ceiling_for(needed: Number, (lowest, highest): (Number, Number)) -> Option<Number> {
    let top = highest.checked_add(Number::ONE).ok().filter(|top| needed <= *top)?;
    let height = needed.max(lowest).checked_sub(lowest).ok()?;
    let height = height.numerator().unsigned_abs().div_ceil(height.denominator().unsigned_abs());
    let height = height.max(8);
    let rounded = i64::try_from(height.next_multiple_of(1 << (height.ilog2() - 2))).ok()?;
    Some(lowest.checked_add(rounded.into()).map_or(top, |ceiling| ceiling.min(top)))
}
