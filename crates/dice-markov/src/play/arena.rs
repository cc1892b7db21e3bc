//! The shape of one loop of a game, and where play can stay in it for ever.
//!
//! Each state has some *actions*: one for each move of a player's, and just one for a state of chance.

use std::ops::Range;

use crate::components::Components;
use crate::meter::cost;
use crate::{Meter, Result, Target};

/// For a state that has no action which is sure to end.
pub(super) const NO_ACTION: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(super) struct Arena {
    /// By state: its [side](super::Owner::side), and where its actions end.
    pub sides: Vec<f64>,
    action_ends: Vec<u32>,
    /// By action: where its links end, and whether it may lead out of the loop.
    link_ends: Vec<u32>,
    pub leaves: Vec<bool>,
    /// The state that each link leads to, and its chance times its factor.
    pub links: Vec<(u32, f64)>,
}

impl Arena {
    pub fn clear(&mut self) {
        self.sides.clear();
        self.leaves.clear();
        self.links.clear();
        for ends in [&mut self.action_ends, &mut self.link_ends] {
            ends.clear();
            ends.push(0);
        }
    }

    /// Ends an action, which has the links that were added since the last.
    #[inline]
    pub fn end_action(&mut self, leaves: bool) {
        self.link_ends.push(self.links.len() as u32);
        self.leaves.push(leaves);
    }

    /// Ends a state, likewise.
    #[inline]
    pub fn end_state(&mut self, side: f64) {
        self.action_ends.push(self.leaves.len() as u32);
        self.sides.push(side);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.sides.len()
    }

    /// The work of looking at all of it once.
    pub fn work(&self) -> u64 {
        20 + cost([self.links.len() + self.leaves.len(), 2])
    }

    #[inline]
    pub fn actions(&self, state: usize) -> Range<usize> {
        self.action_ends[state] as usize..self.action_ends[state + 1] as usize
    }

    #[inline]
    pub fn places(&self, action: usize) -> Range<usize> {
        self.link_ends[action] as usize..self.link_ends[action + 1] as usize
    }

    #[inline]
    pub fn links_of(&self, action: usize) -> &[(u32, f64)] {
        &self.links[self.places(action)]
    }

    /// Whether an action may lead out of the loop, or to a state that is marked.
    #[inline]
    pub fn escapes(&self, action: usize, marked: &[bool]) -> bool {
        self.leaves[action] || self.links_of(action).iter().any(|&(to, _)| marked[to as usize])
    }

    /// Marks each state that `joins`, given those that are marked, until no more do. It tells whether all are.
    #[inline]
    pub fn spread(
        &self,
        meter: &dyn Meter,
        marked: &mut [bool],
        mut joins: impl FnMut(usize, &[bool]) -> bool,
    ) -> Result<bool> {
        let mut left = Vec::from_iter((0..self.len() as u32).filter(|&it| !marked[it as usize]));
        loop {
            let before = left.len();
            meter.spend(20 + self.work() * before as u64 / self.len() as u64)?;
            left.retain(|&state| {
                marked[state as usize] = joins(state as usize, marked);
                !marked[state as usize]
            });
            if left.is_empty() || left.len() == before {
                return Ok(left.is_empty());
            }
            // A long chain is marked in one pass if that goes its way.
            left.reverse();
        }
    }

    /// A state from which some of these actions never leave, and the states that all of them may leave from.
    pub fn staying(
        &self,
        meter: &dyn Meter,
        allowed: &[bool],
    ) -> Result<(Option<usize>, Vec<bool>)> {
        let mut must_leave = vec![false; self.len()];
        self.spread(meter, &mut must_leave, |state, marked| {
            self.actions(state).all(|action| !allowed[action] || self.escapes(action, marked))
        })?;
        Ok((must_leave.iter().position(|it| !it), must_leave))
    }

    /// A way of playing that is sure to end, from each state that has one. It takes the actions that may lead to any
    /// other state out of those that are `allowed`.
    pub fn ending_play(&self, meter: &dyn Meter, allowed: &mut [bool]) -> Result<Vec<u32>> {
        loop {
            let (mut play, mut may_end) = (vec![NO_ACTION; self.len()], vec![false; self.len()]);
            let all = self.spread(meter, &mut may_end, |state, marked| {
                let open = || self.actions(state).filter(|&action| allowed[action]);
                let found = open().find(|&action| self.leaves[action]);
                let found = found.or_else(|| open().find(|&action| self.escapes(action, marked)));
                found.inspect(|&action| play[state] = action as u32).is_some()
            })?;
            let is_safe =
                |action| self.links_of(action).iter().all(|&(to, _)| may_end[to as usize]);
            if all || !retain(allowed, is_safe) {
                return Ok(play);
            }
        }
    }

    /// Whether all its choices serve one player. A negative factor, as in `1 - f`, turns the sides about.
    pub fn has_one_player(&self, meter: &dyn Meter, allowed: &[bool]) -> Result<bool> {
        let links = |state| self.actions(state).flat_map(|action| self.links_of(action));
        let (mut signs, mut is_known) = (vec![1.0; self.len()], vec![false; self.len()]);
        is_known[0] = true;
        self.spread(meter, &mut is_known, |state, is_known| {
            let link = links(state).find(|&&(to, _)| is_known[to as usize]);
            link.inspect(|&&(to, weight)| signs[state] = weight.signum() * signs[to as usize])
                .is_some()
        })?;
        let agrees = |state| {
            links(state).all(|&(to, weight)| weight.signum() * signs[to as usize] == signs[state])
        };
        let chooses =
            |&state: &usize| self.actions(state).filter(|&action| allowed[action]).count() > 1;
        let mut players =
            (0..self.len()).filter(chooses).map(|state| signs[state] * self.sides[state]);
        let first = players.next();
        Ok((0..self.len()).all(agrees) && players.all(|player| Some(player) == first))
    }

    /// The *end components* of some actions: the largest sets of states in which play can go round and round, meeting
    /// them all (de Alfaro, 1997). It gives the actions that stay in one, and for each state the first of its set.
    pub fn end_components(
        &self,
        meter: &dyn Meter,
        allowed: &[bool],
    ) -> Result<(Vec<bool>, Vec<usize>)> {
        let (mut stays, mut firsts) = (allowed.to_vec(), vec![0; self.len()]);
        loop {
            let (_, must_leave) = self.staying(meter, &stays)?;
            retain(&mut stays, |action| !self.escapes(action, &must_leave));
            let (mut targets, mut ends) = (Vec::new(), vec![0]);
            for state in 0..self.len() {
                let links =
                    self.actions(state).filter(|&it| stays[it]).flat_map(|it| self.links_of(it));
                targets.extend(links.map(|&(to, _)| Target::state(to as usize)));
                ends.push(targets.len());
            }
            let of = |state: usize| &targets[ends[state]..ends[state + 1]];
            for component in Components::of_graph(meter, self.len(), targets.len(), of)?.forward() {
                component.members().for_each(|state| firsts[state] = component.member(0));
            }
            let mut has_changed = false;
            for state in 0..self.len() {
                for action in self.actions(state) {
                    let strays = self
                        .links_of(action)
                        .iter()
                        .any(|&(to, _)| firsts[to as usize] != firsts[state]);
                    has_changed |= strays && std::mem::take(&mut stays[action]);
                }
            }
            if !has_changed {
                return Ok((stays, firsts));
            }
        }
    }
}

/// Keeps the actions that pass a test, and tells whether any did not.
fn retain(actions: &mut [bool], keeps: impl Fn(usize) -> bool) -> bool {
    let mut has_changed = false;
    for (action, is_kept) in actions.iter_mut().enumerate() {
        if *is_kept && !keeps(action) {
            (*is_kept, has_changed) = (false, true);
        }
    }
    has_changed
}
