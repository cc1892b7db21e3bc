//! A choice of pools, as in `max(if d2=1 then 2d6 else 3d4)`.
//!
//! Each pool that it can come to is a *leaf*, with what its names then stood for. The odds of the choice are
//! those of a place in the list of leaves, so it is solved just as a choice of numbers is.

use std::rc::Rc;

use dice_core::Value;
use dice_core::internals::program::{Bound, Control, Id, PoolId};

use super::Planner;
use super::cases::Cases;
use super::names::{Binding, Unrolled};
use super::picks::Picks;
use crate::budget::Lease;
use crate::method::Method;
use crate::pool::Pool;
use crate::stop::{Attempt, Stop};
use crate::weights::big;

#[derive(Default)]
pub(super) struct Leaves {
    all: Cases<PoolId>,
    room: Lease,
}

impl Leaves {
    pub fn is_empty(&self) -> bool {
        self.all.len() == 0
    }
}

impl Planner<'_> {
    /// The pool that a choice, a `let` or a call comes to in the case that is being tried.
    #[inline(never)]
    pub(super) fn chosen(
        &mut self,
        id: PoolId,
        control: &Control<PoolId>,
        picks: &mut Picks,
    ) -> Attempt<Pool> {
        if let &Control::Let { slot, value: Bound::Pool(value), body } = control
            && self.is_leaf(id.into(), control)
        {
            if self.names[slot].is_some() {
                return self.pool(body, picks);
            }
            if picks.may_share && self.methods().start(Method::Share) {
                picks.has_shared = true;
                let pool =
                    Unrolled { pool: self.pool(value, picks)?.into(), supposed: Rc::default() };
                return self
                    .with(slot, Binding::Unrolled(pool), |planner| planner.pool(body, picks));
            }
        }
        // `def dice = if d6=6 then d6 + dice else d6` is any number of choices, one within another.
        let (ways, of) = picks.chance();
        if !self.program.effects(id).is_movable()
            && big::ratio(&big::words(&ways), &big::words(&of)) < self.engine.leeway() / 16.0
        {
            return Err(Stop::NothingYet);
        }
        let place = picks.pick(|| self.control(id.into(), control).map(Rc::new))?;
        self.pool_of_leaf(id, place.as_i64().unwrap_or_default() as usize, picks)
    }

    /// Whether a choice of pools stops at a node. A `let` of a pool is left for [`Self::chosen`], which
    /// may not need to list it.
    pub(super) fn is_leaf(&self, id: Id, control: &Control<PoolId>) -> bool {
        matches!(control, Control::Let { value: Bound::Pool(_), .. }) && !self.leads.on(id)
    }

    /// The place of a pool among the leaves, with its names as they now are.
    ///
    /// A name for a pool that has yet to be rolled is left out, and is taken as it is when the leaf is used.
    /// In `let p = d6; max(if d2=1 then p else p) - max(p)` the choice is solved once, but `p` is gathered
    /// anew for each of its cases, and the `p` of an earlier case would be another die. No call can be
    /// given such a pool, so the name is always one that is in force at the choice.
    pub(super) fn leaf(&mut self, id: Id) -> Attempt<Value> {
        let pool = self.program.as_pool(id).ok_or(Stop::Declined)?;
        let bindings =
            self.names.of(self.program.effects(id).names()).map(|binding| match binding {
                Some(Binding::Unrolled(_)) => &None,
                rolled => rolled,
            });
        let (bytes, Leaves { all, room }) =
            (100 + Binding::bytes_of(bindings.clone()), &mut self.leaves);
        self.budget.spend(bytes)?;
        let place =
            all.place(id.index(), bindings, || self.budget.extend(room, bytes).map(|()| pool))?;
        Ok((place as i64).into())
    }

    fn pool_of_leaf(&mut self, choice: PoolId, place: usize, picks: &mut Picks) -> Attempt<Pool> {
        let (program, leaf, (_, stored)) =
            (self.program, self.leaves.all[place], self.leaves.all.case(place));
        let names = program.effects(leaf).names().iter().zip(stored);
        let names: Vec<_> = names
            .map(|(&name, stored)| (name, stored.clone().or_else(|| self.names[name].clone())))
            .collect();
        // A leaf in a function that was called sees none of the names of an outer call of that function.
        let called =
            program.function_of(leaf.into()).filter(|_| !program.effects(choice).is_movable());
        let cleared = called.map(|function| function.slots).unwrap_or_default().iter();
        self.budget.spend(4 * cleared.len() as u64)?;
        self.with_all(cleared.map(|name| (name, None)).chain(names), |planner| {
            planner.deeper(|planner| planner.pool(leaf, picks))
        })
    }
}
