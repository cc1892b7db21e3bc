//! `if`, `case`, `and` and `or`, and mixing the cases of any choice. A branch that cannot be reached is
//! never looked at, so its errors are not the roll's.

use dashu_int::UBig;
use dice_core::Number;
use dice_core::internals::program::{Control, Id, ValueId};
use dice_core::internals::rules::{self, Logic, Test};

use super::Planner;
use super::binding::Let;
use super::names::Binding;
use super::picks::Picks;
use crate::algebra::{Mixer, Odds, Tail};
use crate::method::Method;
use crate::stop::{Attempt, Stop, unless_nothing};
use crate::weights::big;

/// What is done with each branch, which has the chance `ways` in `of`, while its names are in force.
pub(super) type Visit<'v, 'a> = dyn FnMut(&mut Planner<'a>, Id, &UBig, &UBig) -> Attempt<()> + 'v;

/// The weights with which a number is 0 and is not.
pub(super) struct Truth {
    pub ways: [UBig; 2],
    pub total: UBig,
    pub tail: Tail,
}

impl<'a> Planner<'a> {
    /// The odds of a choice, a `let` or a call.
    #[inline(never)]
    pub(super) fn control<B: Copy + Into<Id>>(
        &mut self,
        id: Id,
        control: &Control<B>,
    ) -> Attempt<Odds> {
        if self.starts_calls(id, control) {
            return self.outermost(id);
        }
        self.methods().note(Method::Cases);
        let mut mixer = Mixer::new(self.budget);
        let tail = match control {
            Control::Run { .. } => return self.given(id),
            Control::Call { function, arguments } => {
                self.each_call(*function, arguments, &mut |planner, arguments, ways, of| {
                    let odds = planner.call(*function, arguments)?.copy(planner.budget)?;
                    Ok(mixer.add(odds, ways.clone(), of)?)
                })
            }
            _ => self.each_branch(id, control, &mut |planner, branch, ways, of| {
                Ok(mixer.add(planner.outcome(branch)?, ways.clone(), of)?)
            }),
        }?;
        self.mixed(id, mixer, &tail)
    }

    #[inline(never)]
    fn mixed(&mut self, id: Id, mixer: Mixer, tail: &Tail) -> Attempt<Odds> {
        let mut odds = or_nothing_yet(mixer.finish(tail)?)?;
        self.find_moments(id, &mut odds)?;
        Ok(odds)
    }

    /// Visits each branch that can be reached, and gives the tail of what chose between them. It declines a call, and
    /// what [has a `given`](super::given).
    pub(super) fn each_branch<B: Copy + Into<Id>>(
        &mut self,
        id: Id,
        control: &Control<B>,
        visit: &mut Visit<'_, 'a>,
    ) -> Attempt<Tail> {
        let mut is_short = false;
        let visit: &mut Visit = &mut |planner, branch, ways, of| {
            is_short |= unless_nothing(visit(planner, branch, ways, of))?.is_none();
            Ok(())
        };
        let tail = match *control {
            Control::Let { slot, value, body } => {
                self.each_binding(Let { slot, value, body: body.into() }, visit)
            }
            Control::Unpack { slots, value, body } => {
                self.each_value(value, &mut |planner, tuple, ways, of| {
                    let parts = rules::unpack(&tuple, slots.iter().len())
                        .map_err(|error| error.or_at(planner.program.about(value).span))?;
                    let parts = slots
                        .iter()
                        .zip(parts.iter().map(|part| Some(Binding::Total(part.clone()))));
                    planner.with_all(parts, |planner| visit(planner, body.into(), ways, of))
                })
            }
            Control::If { condition, then, otherwise } => {
                self.branch(condition, [otherwise.into(), then.into()], visit)
            }
            Control::Case { subject, ref arms, otherwise } => self.case(
                subject,
                &mut arms.iter().map(|(test, then)| (test, (*then).into())),
                otherwise.into(),
                visit,
            ),
            Control::Choose { .. } => self.chosen_branch(id, visit),
            Control::Inlined { body, .. } => {
                visit(self, body.into(), &UBig::ONE, &UBig::ONE).map(|()| Tail::None)
            }
            Control::Run { .. } | Control::Given { .. } | Control::Call { .. } => {
                Err(Stop::Declined)
            }
        }?;
        Ok(if is_short { Tail::Unknown } else { tail })
    }

    /// `branches` has the one for false first.
    #[inline(never)]
    fn branch(
        &mut self,
        condition: ValueId,
        branches: [Id; 2],
        visit: &mut Visit<'_, 'a>,
    ) -> Attempt<Tail> {
        let Truth { ways, total, tail } = self.truth(condition)?;
        for (ways, branch) in ways.iter().zip(branches).filter(|(ways, _)| !ways.is_zero()) {
            visit(self, branch, ways, &total)?;
        }
        Ok(tail)
    }

    #[inline(never)]
    pub(super) fn logic(&mut self, logic: Logic, operands: &[ValueId]) -> Attempt<Odds> {
        self.methods().note(Method::Cases);
        // One true operand settles an `or`, and one false operand an `and`.
        let settles = logic == Logic::Or;
        let (mut reached, mut of, mut tail) = (UBig::ONE, UBig::ONE, Tail::None);
        let mut mixer = Mixer::new(self.budget);
        for &operand in operands {
            let nothing = || Truth { ways: [UBig::ZERO; 2], total: UBig::ONE, tail: Tail::Unknown };
            let truth = unless_nothing(self.truth(operand))?.unwrap_or_else(nothing);
            (of, tail) = (big::product(self.budget, &of, &truth.total)?, tail.either(&truth.tail));
            mixer.add(
                Odds::certain(settles.into()),
                &reached * &truth.ways[usize::from(settles)],
                &of,
            )?;
            reached *= &truth.ways[usize::from(!settles)];
            if reached.is_zero() {
                break;
            }
        }
        mixer.add(Odds::certain((!settles).into()), reached, &of)?;
        or_nothing_yet(mixer.finish(&tail)?)
    }

    #[inline(never)]
    fn case(
        &mut self,
        subject: ValueId,
        arms: &mut dyn Iterator<Item = (&Test<ValueId>, Id)>,
        otherwise: Id,
        visit: &mut Visit<'_, 'a>,
    ) -> Attempt<Tail> {
        let mut left = Box::new(self.solve(subject)?);
        let mut tail = left.tail.unknown();
        for (test, then) in arms {
            let (ways, of) = self.sift(&mut left, test)?;
            tail = tail.either(&left.tail);
            if !ways.is_zero() {
                visit(self, then, &ways, &of)?;
            }
            if left.is_empty() {
                return Ok(tail);
            }
        }
        visit(self, otherwise, &left.mass(), &left.total).map(|()| tail)
    }

    #[inline]
    pub(super) fn truth(&mut self, id: ValueId) -> Attempt<Truth> {
        if self.is_certain(id) {
            let is_true = Number::try_from(&self.evaluate(id)?)? != Number::ZERO;
            return Ok(Truth {
                ways: [!is_true, is_true].map(UBig::from),
                total: UBig::ONE,
                tail: Tail::None,
            });
        }
        self.rolled_truth(id)
    }

    #[inline(never)]
    fn rolled_truth(&mut self, id: ValueId) -> Attempt<Truth> {
        let odds = self.solve_shared(id)?;
        odds.demand_numbers()?;
        let zero = odds.table.sum((0..odds.len()).filter(|&at| odds.value(at) == 0));
        Ok(Truth {
            ways: [zero.clone(), odds.mass() - zero],
            total: odds.total.clone(),
            tail: odds.tail.clone(),
        })
    }

    /// Takes from a subject the part that passes a test, which may roll dice itself, and gives the
    /// chance of that part.
    #[inline(never)]
    fn sift(&mut self, subject: &mut Odds, test: &Test<ValueId>) -> Attempt<(UBig, UBig)> {
        let budget = self.budget;
        let mut parts = [Mixer::new(budget), Mixer::new(budget)];
        let tail = self.each_pick(&mut Picks::default(), &mut |planner, picks| {
            let test = test.settle(&mut |&target| planner.pick(target, picks))?;
            let (ways, of) = picks.chance();
            for (mixer, part) in
                parts.iter_mut().zip(subject.split(budget, |value| test.matches(value))?)
            {
                mixer.add(part, ways.clone(), &of)?;
            }
            Ok(())
        })?;
        let [passed, failed] = parts.map(|mixer| mixer.finish(&tail));
        *subject = failed?;
        Ok(passed.map(|passed| (passed.mass(), passed.total))?)
    }
}

/// Odds that have no weight stand for [nothing yet](Stop::NothingYet).
#[inline]
pub(super) fn or_nothing_yet(odds: Odds) -> Attempt<Odds> {
    if odds.is_empty() { Err(Stop::NothingYet) } else { Ok(odds) }
}
