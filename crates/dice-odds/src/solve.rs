//! The calls that give a roll's odds.

use dice_core::internals::program::{Id, Program};
use dice_core::internals::{Subject, resolve};
use dice_core::{Error, ErrorKind, Expr, Number, Result, Rollable};

use crate::budget::{Budget, cost};
use crate::method::{Method, Methods};
use crate::plan::{Ceilings, Planner, Play, too_rare};
use crate::pool::Engine;
use crate::stop::Stop;
use crate::turn::Turn;
use crate::{Chance, Distribution, Options};

/// Measured, for building a node of the program and dropping it.
const WORK_PER_NODE: usize = 200;

const LEAST_TOLERANCE: f64 = 1e-300;

impl Options {
    /// The odds of every result of a roll.
    ///
    /// # Errors
    /// As for [`odds`](crate::odds), or if the tolerance is out of range or the watcher cancels.
    #[inline]
    pub fn odds(&self, roll: &(impl Rollable + ?Sized)) -> Result<Distribution> {
        let (subject, budget) = (roll.subject(), Budget::new(self));
        budget.falling_back(&mut || self.kept_odds(&budget, &subject))
    }

    /// What `read` makes of the odds. The weights of `300000d6kh1` are quickly found, and too long to say anything of, so
    /// the options [fall back](Self::with_fallback) if `read` passes a limit too.
    #[doc(hidden)]
    pub fn read_odds<T>(
        &self,
        roll: &Expr,
        mut read: impl FnMut(Distribution) -> Result<T>,
    ) -> Result<T> {
        let (subject, budget) = (roll.subject(), Budget::new(self));
        budget.falling_back(&mut || {
            let odds = self.kept_odds(&budget, &subject)?;
            budget.call(|| read(odds))
        })
    }

    /// Odds that can be asked more.
    #[inline]
    fn kept_odds(&self, budget: &Budget, subject: &Subject) -> Result<Distribution> {
        let mut odds = self.solve(budget, subject, None)?;
        if self.shared_work().is_some() {
            odds = odds.with_options(self.clone());
        }
        // A closure may tell any two results apart, so no ceiling would help a `Combined`.
        if !odds.is_resolved()
            && let Subject::Expr(expr) = subject
        {
            odds.remember(expr, self);
        }
        Ok(odds)
    }

    /// The chance of a number or more. Where further explosions can only raise the result it is
    /// exact, although the roll has no top.
    ///
    /// # Errors
    /// As for [`Options::odds`], or if a result is not a number.
    pub fn at_least(
        &self,
        roll: &(impl Rollable + ?Sized),
        least: impl Into<Number>,
    ) -> Result<Chance> {
        let least = least.into();
        self.solve_for_a_chance(&roll.subject(), Some(least))?.at_least(least)
    }

    /// The chance of a number or less. It is exact where [`Options::at_least`] is.
    ///
    /// # Errors
    /// As for [`Options::at_least`].
    pub fn at_most(
        &self,
        roll: &(impl Rollable + ?Sized),
        most: impl Into<Number>,
    ) -> Result<Chance> {
        let most = most.into();
        self.solve_for_a_chance(&roll.subject(), most.checked_add(Number::ONE).ok())?.at_most(most)
    }

    fn solve_for_a_chance(
        &self,
        subject: &Subject,
        ceiling: Option<Number>,
    ) -> Result<Distribution> {
        let budget = Budget::new(self);
        budget.falling_back(&mut || {
            let odds = self.solve(&budget, subject, ceiling)?;
            odds.charge_for_chances(&budget, 1).map(|()| odds)
        })
    }

    #[inline]
    pub(crate) fn check_tolerance(&self) -> Result<()> {
        if (LEAST_TOLERANCE..=0.01).contains(&self.tolerance()) {
            return Ok(());
        }
        let message =
            format!("the tolerance must be from 1e-300 to 0.01, not {}", self.tolerance());
        Err(Error::new(ErrorKind::Invalid, message))
    }

    /// Results from `ceiling` up may be given as one another.
    pub(crate) fn solve(
        &self,
        budget: &Budget,
        subject: &Subject,
        ceiling: Option<Number>,
    ) -> Result<Distribution> {
        self.check_tolerance()?;
        let program = resolve(subject.expr())?;
        let methods = Methods { off: self.off, log: self.log.as_deref(), budget };
        methods.part(program, program.root().into(), || {
            let may_narrow = program.slots() > 0
                && methods.allow(Method::Narrow)
                && matches!(subject, Subject::Expr(_));
            let narrowed = may_narrow.then(|| program.narrowed().map(Box::new)).flatten();
            let narrowed = narrowed.inspect(|_| methods.note(Method::Narrow));
            self.plan(methods, narrowed.as_deref().unwrap_or(program), subject, ceiling)
        })
    }

    #[inline]
    fn plan(
        &self,
        methods: Methods,
        program: &Program,
        subject: &Subject,
        ceiling: Option<Number>,
    ) -> Result<Distribution> {
        let budget = methods.budget;
        // A table binds and resolves its roll again for each cell, however easy the odds are.
        let ceilings = budget
            .spend(cost([program.ids().len(), WORK_PER_NODE]))
            .and_then(|()| Ceilings::find(budget, program, ceiling, None))
            .map_err(|error| error.or_at(program.about(program.root()).span))?;
        let mut leeway = self.tolerance() / 4.0;
        let turn = (!program.choices().is_empty()).then(|| game_of(budget, program)).transpose()?;
        loop {
            budget.set_leeway(leeway);
            let mut planner = Planner::new(Engine::new(methods, leeway), program, &ceilings);
            planner.play = turn.as_deref().map(|turn| Play::start(turn, program));
            let odds = planner
                .subject(subject)
                .and_then(|odds| Ok(Distribution::new(odds.compact(budget)?)));
            let excess = odds
                .as_ref()
                .map_or(f64::INFINITY, |odds| odds.unresolved_chance() / self.tolerance());
            leeway = match (odds, planner.conditions.too_rare) {
                (Ok(odds), _) if excess < 0.999 => {
                    let bounds = planner.play.and_then(|play| play.found().bounds());
                    return Ok(odds.with_condition(planner.conditions.chance).with_play(bounds));
                }
                // Many pools may each leave a little, and together too much.
                (Ok(_), None) => leeway / (4.0 * excess),
                (Err(stop), None) => return Err(program.attribute(stop.into_error())),
                // A process whose every way on is too rare is refused as a limit, but as none that a user can raise.
                (Err(Stop::Failed(error)), _)
                    if error.kind() != ErrorKind::Limit || error.limit().is_some() =>
                {
                    return Err(program.attribute(error));
                }
                (_, Some(run)) => {
                    leeway_for(methods, (program, subject, turn.as_deref()), run, leeway)
                        .map_err(|it| program.attribute(it))?
                }
            };
        }
    }
}

/// The code by which the choices of a roll are made.
#[inline(never)]
pub(crate) fn game_of(budget: &Budget, program: &Program) -> Result<Box<Turn>> {
    let names = program.choices().iter().map(|&id| program.effects(id).names().len()).sum();
    budget.spend(2000 + cost([program.ids().len(), 100]) + cost([names, 100]))?;
    Ok(Box::new(Turn::for_play(program)))
}

/// The leeway with which to look further for a case in which the conditions of a run hold.
///
/// None does in `let r = d6x; given r=6; r`. That shows once the die is followed only as far as the condition can tell.
#[cold]
#[inline(never)]
fn leeway_for(
    methods: Methods,
    (program, subject, turn): (&Program, &Subject, Option<&Turn>),
    run: Id,
    leeway: f64,
) -> Result<f64> {
    let ceilings = Ceilings::find(methods.budget, program, None, Some(run))?;
    let mut planner = Planner::new(Engine::new(methods, leeway), program, &ceilings);
    planner.play = turn.map(|turn| Play::start(turn, program));
    match planner.subject(subject) {
        Err(Stop::Failed(error))
            if matches!(error.kind(), ErrorKind::Endless | ErrorKind::Cancelled) =>
        {
            Err(error)
        }
        _ if leeway > LEAST_TOLERANCE => Ok((leeway * leeway).max(LEAST_TOLERANCE)),
        _ => Err(too_rare().or_at(program.about(run).span)),
    }
}
