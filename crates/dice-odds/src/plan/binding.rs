//! `let`: each thing that a name can stand for, with its chance.
//!
//! Cases that leave the body the same [residue](super::residue) are solved as one. Several `let`s in a
//! row are taken one at a time and merged after each, so that their cases seldom multiply.

use std::rc::Rc;

use dashu_int::UBig;
use dice_core::internals::program::{Bound, Control, Id, Op, PoolId, Slot, ValueId, ValueOp};
use dice_core::internals::rules::Query;
use dice_core::{Result, Value};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::answers::Answers;
use super::choice::Visit;
use super::{Binding, Planner};
use crate::algebra::{Odds, Residue, Tail, footprint, lookup_cost};
use crate::budget::{Budget, Lease, cost};
use crate::pool::{Measure, Reading};
use crate::weights::big;

/// With so few values, looking for those that the body cannot tell apart costs more than it saves.
const FEW_VALUES: usize = 3;
/// Further cases are solved as they come, so that memory stays small where nothing merges.
const MAX_CLASSES: usize = 1 << 17;

#[derive(Clone, Copy)]
pub(super) struct Let {
    pub slot: Slot,
    pub value: Bound,
    pub body: Id,
}

/// What a name can stand for.
enum Rolled {
    /// It has its value already, or needs none.
    Nothing,
    Total(Rc<Odds>),
    Answers(Rc<Answers>),
}

/// One case that stands for all those with its residue, which together have the chance `ways` in `of`.
struct Class {
    names: Vec<(Slot, Option<Binding>)>,
    ways: UBig,
    of: UBig,
}

#[derive(Default)]
struct Classes {
    all: IndexMap<Residue, Class, FxBuildHasher>,
    /// That of the case which is being looked at.
    residue: Residue,
    room: Lease,
}

impl<'a> Planner<'a> {
    /// Visits the body of a `let`, or of one within it, in each case; and gives their tail.
    #[inline(never)]
    pub(super) fn each_binding(&mut self, own: Let, visit: &mut Visit<'_, 'a>) -> Result<Tail> {
        let Let { slot, value, body } = own;
        if let Bound::Total(total) = value
            && self.is_certain(total)
            && self.bindings[slot.index()].is_none()
        {
            let value = Binding::Total(self.evaluate(total)?);
            let visited =
                self.with(slot, value, |planner| visit(planner, body, &UBig::ONE, &UBig::ONE));
            return visited.map(|()| Tail::None);
        }
        let rolled = match (self.rolled(own)?, value) {
            (Some(rolled), _) => rolled,
            (None, Bound::Pool(pool)) => {
                return self.each_hand(slot, pool, &mut |planner, hand, ways, of| {
                    planner.with(slot, hand, |planner| visit(planner, body, ways, of))
                });
            }
            (None, Bound::Total(_)) => unreachable!("a total has odds"),
        };
        let has_many = rolled.odds().is_some_and(|odds| odds.len() > FEW_VALUES);
        if self.engine.shortcuts
            && rolled.odds().is_some()
            && (self.next_let(body).is_some()
                || (has_many && self.calls.rolls_within(self.program, body)))
        {
            return self.each_class(own, rolled, visit);
        }
        self.each_of(slot, &rolled, &mut |planner, ways, of| visit(planner, body, ways, of))
    }

    /// `None` if its hands must be listed.
    #[inline]
    fn rolled(&mut self, own: Let) -> Result<Option<Rolled>> {
        let Let { slot, value, body } = own;
        // It was rolled together with an earlier pool.
        if self.bindings[slot.index()].is_some() {
            return Ok(Some(Rolled::Nothing));
        }
        let is_unused = !self.program.about(body).free.contains(slot);
        if is_unused && self.engine.shortcuts && !self.calls.is_within(value.into()) {
            return self.look_for_errors(value).map(|()| Some(Rolled::Nothing));
        }
        Ok(match (self.all_answers(slot, value, Some(body))?, value) {
            (Some(answers), _) => Some(Rolled::Answers(answers)),
            (None, Bound::Total(total)) => Some(Rolled::Total(self.solve_shared(total)?)),
            (None, Bound::Pool(_)) => None,
        })
    }

    #[inline(never)]
    fn look_for_errors(&mut self, value: Bound) -> Result<()> {
        match value {
            Bound::Total(total) => self.solve_shared(total).map(drop),
            Bound::Pool(pool) => self
                .sharing_if_possible(&mut |planner, picks| {
                    let pool = planner.pool(pool, picks)?;
                    planner.engine.read(pool, &mut [Reading::of(Measure::Answer(Query::Size))])
                })
                .map(drop),
        }
    }

    /// Visits each case while its names are in force.
    #[inline]
    fn each_of(
        &mut self,
        slot: Slot,
        rolled: &Rolled,
        visit: &mut dyn FnMut(&mut Self, &UBig, &UBig) -> Result<()>,
    ) -> Result<Tail> {
        let Some(odds) = rolled.odds() else {
            return visit(self, &UBig::ONE, &UBig::ONE).map(|()| Tail::None);
        };
        self.budget.afford(cost([odds.present().count(), 150]))?;
        for (value, ways) in odds.entries() {
            let visit = |planner: &mut Self| visit(planner, &big::from_words(ways), &odds.total);
            match rolled {
                Rolled::Answers(answers) => {
                    let binding = Binding::Answers(answers.places.clone(), value);
                    self.with_all(
                        answers.slots.iter().map(|&slot| (slot, Some(binding.clone()))),
                        visit,
                    )
                }
                Rolled::Total(_) | Rolled::Nothing => self.with(slot, Binding::Total(value), visit),
            }?;
        }
        Ok(odds.tail.unknown())
    }

    /// The `let` that a body starts with, if it or one that follows it directly rolls dice.
    pub(super) fn next_let(&self, body: Id) -> Option<Let> {
        let as_let = |id: Id| match self.program[id] {
            Op::Value(ValueOp::Control(Control::Let { slot, value, body })) => {
                Some(Let { slot, value, body: body.into() })
                    .filter(|_| !self.calls.is_within(value.into()))
            }
            Op::Value(_) | Op::Pool(_) => None,
        };
        let first = as_let(body)?;
        let mut all = std::iter::successors(Some(first), |own| as_let(own.body));
        all.any(|own| self.program.about(own.value).draws).then_some(first)
    }

    #[inline(never)]
    fn each_class(
        &mut self,
        mut own: Let,
        first: Rolled,
        visit: &mut Visit<'_, 'a>,
    ) -> Result<Tail> {
        let mut classes = Classes::default();
        let whole = Class { names: Vec::new(), ways: UBig::ONE, of: UBig::ONE };
        let mut tail = self.divide(&whole, own, &first, &mut classes, visit)?;
        while let Some(next) = self.next_let(own.body)
            && !self.has_moments(next)?
        {
            let coarse = std::mem::take(&mut classes);
            for class in coarse.all.values() {
                let further = self.with_all(class.names.iter().cloned(), |planner| {
                    match planner.rolled(next)? {
                        Some(rolled) => planner.divide(class, next, &rolled, &mut classes, visit),
                        None => {
                            visit(planner, own.body, &class.ways, &class.of).map(|()| Tail::None)
                        }
                    }
                });
                tail = tail.either(&further?);
            }
            own = next;
        }
        for Class { names, ways, of } in classes.all.into_values() {
            self.with_all(names.into_iter(), |planner| visit(planner, own.body, &ways, &of))?;
        }
        Ok(tail)
    }

    /// Divides a class, whose names are in force, by the cases of one more name.
    fn divide(
        &mut self,
        class: &Class,
        own: Let,
        rolled: &Rolled,
        classes: &mut Classes,
        visit: &mut Visit<'_, 'a>,
    ) -> Result<Tail> {
        let mut slots: Vec<_> = class.names.iter().map(|(slot, _)| *slot).collect();
        match rolled {
            Rolled::Nothing => {}
            Rolled::Total(_) => slots.push(own.slot),
            Rolled::Answers(answers) => slots.extend(&answers.slots),
        }
        let of = big::product(
            self.budget,
            &class.of,
            rolled.odds().map_or(&UBig::ONE, |odds| &odds.total),
        )?;
        self.each_of(own.slot, rolled, &mut |planner, ways, _| {
            let ways = big::product(planner.budget, &class.ways, ways)?;
            let has_residue = planner.residue(own.body, &slots, &mut classes.residue)?;
            let names = || {
                slots.iter().map(|&slot| (slot, planner.bindings[slot.index()].clone())).collect()
            };
            if has_residue && classes.add(planner.budget, names, &ways, &of)? {
                return Ok(());
            }
            visit(planner, own.body, &ways, &of)
        })
    }

    /// Visits each value of a node with its chance, and gives their tail.
    #[inline]
    pub(super) fn each_value(
        &mut self,
        id: ValueId,
        visit: &mut dyn FnMut(&mut Self, Value, &UBig, &UBig) -> Result<()>,
    ) -> Result<Tail> {
        if self.is_certain(id) {
            let value = self.evaluate(id)?;
            return visit(self, value, &UBig::ONE, &UBig::ONE).map(|()| Tail::None);
        }
        let odds = self.solve_shared(id)?;
        odds.entries().try_for_each(|(value, ways)| {
            visit(self, value, &big::from_words(ways), &odds.total)
        })?;
        Ok(odds.tail.unknown())
    }

    /// The way that always works: lists every hand.
    #[inline(never)]
    pub(super) fn each_hand(
        &mut self,
        slot: Slot,
        pool: PoolId,
        visit: &mut dyn FnMut(&mut Self, Binding, &UBig, &UBig) -> Result<()>,
    ) -> Result<Tail> {
        let mut leaks = false;
        let tail = self.each_pick(&mut |planner, picks| {
            let pool = planner.unshared(|planner| planner.pool(pool, picks))?;
            let hands = planner.engine.all_hands(&pool, &planner.program[slot].uses)?;
            let (picked, of) = picks.chance();
            let of = of * &hands.total;
            leaks |= !hands.tail().is_none();
            hands.iter().try_for_each(|(hand, ways)| {
                visit(planner, Binding::Hand(hand.clone().into()), &(ways * &picked), &of)
            })
        })?;
        Ok(if leaks { Tail::Unknown } else { tail })
    }
}

impl Rolled {
    #[inline]
    fn odds(&self) -> Option<&Odds> {
        match self {
            Self::Nothing => None,
            Self::Total(odds) => Some(odds),
            Self::Answers(answers) => Some(&answers.odds),
        }
    }
}

impl Classes {
    /// Adds a case to the class of the present residue. It is false if there is no room for that.
    fn add(
        &mut self,
        budget: &Budget,
        names: impl FnOnce() -> Vec<(Slot, Option<Binding>)>,
        ways: &UBig,
        of: &UBig,
    ) -> Result<bool> {
        budget.spend(lookup_cost(self.all.len()) + cost([self.residue.len(), 10]))?;
        let has_room = self.all.len() < MAX_CLASSES;
        match self.all.get_mut(&self.residue) {
            Some(class) if class.of == *of => class.ways += ways,
            Some(class) => {
                let both = big::lcm(budget, &class.of, of)?;
                let scaled =
                    |ways, of| big::product(budget, ways, &big::quotient(budget, &both, of)?);
                class.ways = scaled(&class.ways, &class.of)? + scaled(ways, of)?;
                class.of = both;
            }
            None if has_room => {
                let names = names();
                let values = self.residue.iter().map(|own| own.as_ref().map_or(24, footprint));
                let bytes = 200
                    + values.sum::<u64>()
                    + cost([names.len(), 48])
                    + cost([big::width(of), 16]);
                budget.spend(bytes / 2)?;
                budget.extend(&mut self.room, bytes)?;
                self.all.insert(
                    self.residue.clone(),
                    Class { names, ways: ways.clone(), of: of.clone() },
                );
            }
            None => return Ok(false),
        }
        Ok(true)
    }
}
