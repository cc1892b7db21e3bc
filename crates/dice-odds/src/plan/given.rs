//! `given`: the cases of a run in which its conditions hold, out of all but those in which one fails.
//!
//! In `let r = d6; given r>2; r` each of four results has 1 way, and 2 of the 6 fail, so each has 1 in 4. Weight that is
//! unresolved may yet pass, and stays in the total. Every chance is then still no more than the true one, and
//! the roll is solved again with less leeway until what is unresolved is small beside what passes.

use dashu_int::UBig;
use dice_core::internals::Ranges;
use dice_core::internals::program::{Control, Id, Op, PoolOp, ValueId, ValueOp};
use dice_core::internals::rules;
use dice_core::{Error, ErrorKind};

use super::Planner;
use super::choice::{Truth, Visit};
use crate::Chance;
use crate::algebra::{Mixer, Odds, Share, Tail};
use crate::budget::cost;
use crate::stop::{Attempt, Stop};
use crate::weights::big;

/// What the planner has seen of the runs of a roll.
#[derive(Default)]
pub(crate) struct Conditions {
    /// How likely they are, if the whole roll is one.
    pub chance: Option<Chance>,
    /// The first that held in no case that was resolved. All of its weight is unresolved, which may be little enough: in
    /// `let a = d6x; (let b = d6x; given b>a; b)` that is so only of the highest `a`.
    pub too_rare: Option<Id>,
}

/// How the tries of a run end.
#[derive(Default)]
struct Verdicts {
    passes: Share,
    fails: Share,
    /// Whether some weight is unresolved.
    is_short: bool,
    /// The condition that was last seen to fail.
    failed: Option<ValueId>,
}

impl<'a> Planner<'a> {
    #[inline(never)]
    pub(super) fn given(&mut self, run: Id) -> Attempt<Odds> {
        let (budget, mut mixer) = (self.budget, Mixer::new(self.budget));
        let (fails, tail) = self.each_passing(run, &mut |planner, rest, ways, of| {
            Ok(mixer.add(planner.outcome(rest)?, ways.clone(), of)?)
        })?;
        let (odds, failing) = mixer.finish_beside(&fails, &tail)?;
        if odds.is_empty() {
            return Err(Stop::NothingYet);
        }
        let total = &odds.total - failing;
        let tail = odds.tail.then(|moments| moments.scaled(&odds.total, &total));
        budget.spend(big::product_cost(big::width(&total), big::width(&total)))?;
        Ok(odds.within(total).with_tail(tail))
    }

    /// Visits what follows the last `given` of a run, in each case that comes to it, with the chance of that at one
    /// try. It gives the chance that a try fails, and the tail of the cases.
    pub(super) fn each_passing(
        &mut self,
        run: Id,
        visit: &mut Visit<'_, 'a>,
    ) -> Attempt<(Share, Tail)> {
        let (mut verdicts, first) = (Verdicts::default(), self.program.operands(run)[0]);
        let visit: &mut Visit = &mut |planner, rest, ways, of| match planner.ceilings.tried {
            Some(tried) if tried == run => Err(too_rare().into()),
            _ => visit(planner, rest, ways, of),
        };
        let (followed, is_final) = self.with_finality(|planner| {
            planner.follow(first, &UBig::ONE, &UBig::ONE, &mut verdicts, visit)
        });
        followed?;
        let Verdicts { passes, fails, is_short, failed } = verdicts;
        if passes.ways.is_zero() {
            self.budget.spend(cost([self.program.ids().len(), 200]))?;
            let proven =
                || is_final.then(|| Ranges::of(self.program).impossible_condition(run)).flatten();
            if let Some(condition) = failed.filter(|_| fails.ways == fails.of).or_else(proven) {
                return Err(rules::never_given().or_at(self.program.about(condition).span).into());
            }
            self.conditions.too_rare = self.conditions.too_rare.or(is_final.then_some(run));
            return Err(Stop::NothingYet);
        }
        if self.program.outermost_run() == Some(run) {
            let total = big::product(self.budget, &passes.of, &fails.of)?;
            let (passing, failing) = (passes.ways * &fails.of, &fails.ways * passes.of);
            self.conditions.chance =
                Some(Chance::new(passing.clone(), &(&total - passing - failing), &total));
        }
        Ok((fails, if is_short { Tail::Unknown } else { Tail::None }))
    }

    /// Goes on from one link of a run, which is come to in `ways` of `of`.
    fn follow(
        &mut self,
        link: Id,
        ways: &UBig,
        of: &UBig,
        verdicts: &mut Verdicts,
        visit: &mut Visit<'_, 'a>,
    ) -> Attempt<()> {
        let followed = self.deeper(|planner| match &planner.program[link] {
            Op::Value(ValueOp::Control(control)) => {
                planner.follow_link((link, control), (ways, of), verdicts, visit)
            }
            Op::Pool(PoolOp::Control(control)) => {
                planner.follow_link((link, control), (ways, of), verdicts, visit)
            }
            other => unreachable!("{other:?} is no link of a run"),
        });
        match followed {
            Ok(tail) => verdicts.is_short |= !tail.is_none(),
            Err(Stop::NothingYet) => verdicts.is_short = true,
            Err(stop) => return Err(stop.or_at(self.program.about(link).span)),
        }
        Ok(())
    }

    fn follow_link<B: Copy + Into<Id>>(
        &mut self,
        (id, control): (Id, &Control<B>),
        (ways, of): (&UBig, &UBig),
        verdicts: &mut Verdicts,
        visit: &mut Visit<'_, 'a>,
    ) -> Attempt<Tail> {
        let budget = self.budget;
        let &Control::Given { condition, body, is_last } = control else {
            return self.each_branch(id, control, &mut |planner, next, its_ways, its_of| {
                let (ways, of) =
                    (big::product(budget, ways, its_ways)?, big::product(budget, of, its_of)?);
                planner.follow(next, &ways, &of, verdicts, visit)
            });
        };
        let Truth { ways: [fails, passes], total, tail } = self.truth(condition)?;
        let of = big::product(budget, of, &total)?;
        if !fails.is_zero() {
            verdicts.fails.add(budget, &big::product(budget, ways, &fails)?, &of)?;
            verdicts.failed = Some(condition);
        }
        let ways = big::product(budget, ways, &passes)?;
        match is_last {
            _ if ways.is_zero() => {}
            true => {
                verdicts.passes.add(budget, &ways, &of)?;
                visit(self, body.into(), &ways, &of)?;
            }
            false => self.follow(body.into(), &ways, &of, verdicts, visit)?,
        }
        Ok(tail)
    }
}

#[cold]
pub(crate) fn too_rare() -> Error {
    let message =
        "the condition of this `given` holds, if at all, with a chance of less than 1e-300";
    Error::new(ErrorKind::Limit, message)
}
