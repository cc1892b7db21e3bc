//! A model that is known to end.

use std::fmt;

use crate::components::{Component, Components};
use crate::{Error, Model, Result, Target};

/// A finished [`Model`], ready to be solved.
pub struct Solver<'m> {
    pub(crate) model: Model<'m>,
    pub(crate) components: Components<'m>,
    pub(crate) ends: usize,
    gains_in_a_loop: bool,
}

impl<'m> Solver<'m> {
    /// Every state that a step leads to must have been added, and every end be below `ends`.
    ///
    /// # Errors
    /// If the chain can come to a state from which it never ends.
    pub fn new(model: Model<'m>, ends: usize) -> Result<Self> {
        let components = Components::of(&model)?;
        let mut gains_in_a_loop = false;
        for component in components.forward().filter(|&component| loops(&model, component)) {
            if component.steps(&model).all(|step| component.holds(step.to)) {
                let may_leave = component.members().any(|state| model.list(state).falls_short);
                return Err(if may_leave { Error::NoKnownEnd } else { Error::Endless });
            }
            gains_in_a_loop |= gains_within(&model, component);
        }
        Ok(Self { model, components, ends, gains_in_a_loop })
    }

    /// The gain of each step, as far as the last that is not 0.
    pub fn gains(&self) -> &[i64] {
        self.model.gains()
    }

    /// Whether there is no end to the gains that it may have.
    pub fn gains_in_a_loop(&self) -> bool {
        self.gains_in_a_loop
    }
}

/// Whether any step that stays in a component gains, as in `def f = if d6=6 then 0 else 1+f`.
pub(crate) fn gains_within(model: &Model, component: Component) -> bool {
    model.has_gains()
        && component.steps(model).any(|step| step.gain != 0 && component.holds(step.to))
}

/// Whether any step of a component stays in it.
#[inline]
pub(crate) fn loops(model: &Model, component: Component) -> bool {
    let first = component.member(0);
    component.len() > 1 || model.targets(first).contains(&Target::state(first))
}

impl fmt::Debug for Solver<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Solver").field(&self.model).finish()
    }
}
