//! `let`: each thing that a name can stand for, with its chance.
//!
//! Cases that leave the body the same [residue](super::residue) are solved as one. Several `let`s in a
//! row are taken one at a time and merged after each, so that their cases seldom multiply.

use dashu_int::UBig;
use dice_core::internals::program::{Bound, Control, Id, Op, PoolId, Slot, ValueId, ValueOp};
use dice_core::internals::rules::Query;
use dice_core::{Result, Value};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Planner;
use super::choice::Visit;
use super::memo::Solved;
use super::names::Binding;
use super::picks::Picks;
use super::residue::Residues;
use crate::algebra::{Odds, Residue, Share, Tail, footprint, lookup_cost};
use crate::budget::{Budget, Lease, cost};
use crate::method::Method;
use crate::pool::{Measure, Reading};
use crate::stop::Attempt;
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

/// What is done with each case, which has the chance `ways` in `of`, while its names are in force.
type VisitCase<'v, 'a> = dyn FnMut(&mut Planner<'a>, &UBig, &UBig) -> Attempt<()> + 'v;

/// What a name can stand for.
enum Rolled {
    /// It has its value already, or needs none.
    Nothing,
    /// Its total, or the answers to all that is asked of it.
    Odds(Solved),
    /// Nothing less than each hand of this pool will do.
    Hands(PoolId),
}

/// One case that stands for all those with its residue, with the chance of them all.
struct Class {
    names: Vec<(Slot, Option<Binding>)>,
    chance: Share,
}

#[derive(Default)]
struct Classes {
    all: IndexMap<Residue, Class, FxBuildHasher>,
    /// It has that of the case which is being looked at.
    residues: Residues,
    room: Lease,
}

impl<'a> Planner<'a> {
    /// Visits the body of a `let`, or of one within it, in each case; and gives their tail.
    #[inline(never)]
    pub(super) fn each_binding(&mut self, first: Let, visit: &mut Visit<'_, 'a>) -> Attempt<Tail> {
        let Let { slot, value, body } = first;
        if let Bound::Total(total) = value
            && self.is_certain(total)
            && self.names[slot].is_none()
        {
            let value = Binding::Total(self.evaluate(total)?);
            let visited =
                self.with(slot, value, |planner| visit(planner, body, &UBig::ONE, &UBig::ONE));
            return visited.map(|()| Tail::None);
        }
        match self.rolled(first)? {
            Rolled::Odds(solved)
                if self.may_merge(&solved.odds, body) && self.methods().start(Method::Classes) =>
            {
                self.each_class(first, &solved, visit)
            }
            rolled => self
                .each_rolled(slot, rolled, &mut |planner, ways, of| visit(planner, body, ways, of)),
        }
    }

    /// Visits each case of one `let`, with none merged.
    pub(super) fn each_case_of(
        &mut self,
        first: Let,
        visit: &mut VisitCase<'_, 'a>,
    ) -> Attempt<Tail> {
        let rolled = self.rolled(first)?;
        self.each_rolled(first.slot, rolled, visit)
    }

    fn each_rolled(
        &mut self,
        slot: Slot,
        rolled: Rolled,
        visit: &mut VisitCase<'_, 'a>,
    ) -> Attempt<Tail> {
        match rolled {
            Rolled::Nothing => self.each_of(slot, None, visit),
            Rolled::Odds(solved) => self.each_of(slot, Some(&solved), visit),
            Rolled::Hands(pool) => self.each_hand(slot, pool, &mut |planner, hand, ways, of| {
                planner.with(slot, hand, |planner| visit(planner, ways, of))
            }),
        }
    }

    fn may_merge(&self, values: &Odds, body: Id) -> bool {
        self.next_let(body).is_some()
            || (values.len() > FEW_VALUES && self.leads.rolls(self.program, body))
    }

    #[inline]
    fn rolled(&mut self, Let { slot, value, body }: Let) -> Attempt<Rolled> {
        // It was rolled together with an earlier pool.
        if self.names[slot].is_some() {
            return Ok(Rolled::Nothing);
        }
        if !self.program.effects(body).reads(slot)
            && self.program.effects(value).is_movable()
            && self.methods().start(Method::Unused)
        {
            return self.look_for_errors(value).map(|()| Rolled::Nothing);
        }
        Ok(match (self.all_answers(slot, value, Some(body))?, value) {
            (Some(answers), _) => Rolled::Odds(answers),
            (None, Bound::Total(total)) => {
                Rolled::Odds(Solved { odds: self.solve_shared(total)?, places: None })
            }
            (None, Bound::Pool(pool)) => Rolled::Hands(pool),
        })
    }

    #[inline(never)]
    fn look_for_errors(&mut self, value: Bound) -> Attempt<()> {
        match value {
            Bound::Total(total) => self.solve_shared(total).map(drop),
            Bound::Pool(pool) => self
                .each_case(&mut |planner, picks| {
                    let pool = planner.pool(pool, picks)?;
                    planner.engine.read(pool, &mut [Reading::of(Measure::Answer(Query::Size))])
                })
                .map(drop),
        }
    }

    /// Visits each case while its names are in force. With no odds there is one case.
    #[inline]
    fn each_of(
        &mut self,
        slot: Slot,
        solved: Option<&Solved>,
        visit: &mut VisitCase<'_, 'a>,
    ) -> Attempt<Tail> {
        let Some(solved @ Solved { odds, .. }) = solved else {
            return visit(self, &UBig::ONE, &UBig::ONE).map(|()| Tail::None);
        };
        self.budget.afford(cost([odds.present().count(), 150]))?;
        for (value, ways) in odds.entries() {
            let names =
                solved.names(&slot).iter().map(|&name| (name, Some(solved.binding(value.clone()))));
            self.with_all(names, |planner| visit(planner, &big::from_words(ways), &odds.total))?;
        }
        Ok(odds.tail.unknown())
    }

    /// The `let` that a body starts with, if it or one that follows it directly rolls dice.
    pub(super) fn next_let(&self, body: Id) -> Option<Let> {
        let as_let = |id: Id| match self.program[id] {
            Op::Value(ValueOp::Control(Control::Let { slot, value, body })) => {
                Some(Let { slot, value, body: body.into() })
                    .filter(|_| self.program.effects(value).is_movable())
            }
            Op::Value(_) | Op::Pool(_) => None,
        };
        let first = as_let(body)?;
        let mut all = std::iter::successors(Some(first), |next| as_let(next.body));
        all.any(|next| !self.program.effects(next.value).is_certain()).then_some(first)
    }

    #[inline(never)]
    fn each_class(
        &mut self,
        mut last: Let,
        first: &Solved,
        visit: &mut Visit<'_, 'a>,
    ) -> Attempt<Tail> {
        let mut classes = Classes::default();
        let whole = Class { names: Vec::new(), chance: Share::new(UBig::ONE, UBig::ONE) };
        let mut tail = self.divide(&whole, last, Some(first), &mut classes, visit)?;
        while let Some(next) = self.next_let(last.body)
            && !self.has_moments(next)?
        {
            let coarse = std::mem::take(&mut classes);
            for class in coarse.all.values() {
                let further = self.with_all(class.names.iter().cloned(), |planner| {
                    match planner.rolled(next)? {
                        Rolled::Nothing => planner.divide(class, next, None, &mut classes, visit),
                        Rolled::Odds(solved) => {
                            planner.divide(class, next, Some(&solved), &mut classes, visit)
                        }
                        Rolled::Hands(_) => {
                            visit(planner, last.body, &class.chance.ways, &class.chance.of)
                                .map(|()| Tail::None)
                        }
                    }
                });
                tail = tail.either(&further?);
            }
            last = next;
        }
        for Class { names, chance: Share { ways, of } } in classes.all.into_values() {
            self.with_all(names, |planner| visit(planner, last.body, &ways, &of))?;
        }
        Ok(tail)
    }

    /// Divides a class, whose names are in force, by the cases of one more name.
    fn divide(
        &mut self,
        class: &Class,
        Let { slot, body, .. }: Let,
        solved: Option<&Solved>,
        classes: &mut Classes,
        visit: &mut Visit<'_, 'a>,
    ) -> Attempt<Tail> {
        let mut slots: Vec<_> = class.names.iter().map(|(slot, _)| *slot).collect();
        slots.extend(solved.into_iter().flat_map(|solved| solved.names(&slot)));
        let of = big::product(
            self.budget,
            &class.chance.of,
            solved.map_or(&UBig::ONE, |solved| &solved.odds.total),
        )?;
        self.each_of(slot, solved, &mut |planner, ways, _| {
            let ways = big::product(planner.budget, &class.chance.ways, ways)?;
            let has_residue = planner.residue(body, &slots, &mut classes.residues)?;
            let names = || slots.iter().map(|&slot| (slot, planner.names[slot].clone())).collect();
            if has_residue && classes.add(planner.budget, names, &ways, &of)? {
                return Ok(());
            }
            visit(planner, body, &ways, &of)
        })
    }

    /// Visits each value of a node with its chance, and gives their tail.
    #[inline]
    pub(super) fn each_value(
        &mut self,
        id: ValueId,
        visit: &mut dyn FnMut(&mut Self, Value, &UBig, &UBig) -> Attempt<()>,
    ) -> Attempt<Tail> {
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
        visit: &mut dyn FnMut(&mut Self, Binding, &UBig, &UBig) -> Attempt<()>,
    ) -> Attempt<Tail> {
        if let Some(mut hand) = self.certain_hand(pool)? {
            self.engine.arrange(&mut hand, &self.program[slot].uses);
            return visit(self, Binding::Hand(hand.into()), &UBig::ONE, &UBig::ONE)
                .map(|()| Tail::None);
        }
        self.methods().note(Method::List);
        let mut leaks = false;
        let tail = self.each_pick(&mut Picks::default(), &mut |planner, picks| {
            let pool = planner.pool(pool, picks)?;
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

impl Classes {
    /// Adds a case to the class of the present residue. It is false if there is no room for that.
    fn add(
        &mut self,
        budget: &Budget,
        names: impl FnOnce() -> Vec<(Slot, Option<Binding>)>,
        ways: &UBig,
        of: &UBig,
    ) -> Result<bool> {
        let residue = &self.residues.found;
        budget.spend(lookup_cost(self.all.len()) + cost([residue.len(), 10]))?;
        let has_room = self.all.len() < MAX_CLASSES;
        match self.all.get_mut(residue) {
            Some(class) => class.chance.add(budget, ways, of)?,
            None if has_room => {
                let names = names();
                let values = residue.iter().map(|part| part.as_ref().map_or(24, footprint));
                let bytes = 200
                    + values.sum::<u64>()
                    + cost([names.len(), 48])
                    + cost([big::width(of), 16]);
                budget.spend(bytes / 2)?;
                budget.extend(&mut self.room, bytes)?;
                self.all.insert(
                    residue.clone(),
                    Class { names, chance: Share::new(ways.clone(), of.clone()) },
                );
            }
            None => return Ok(false),
        }
        Ok(true)
    }
}
