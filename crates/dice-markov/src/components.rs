//! The strongly connected components of a model, by Tarjan's method with a stack of its own.

use std::ops::Range;

use crate::meter::{Room, cost};
use crate::{Meter, Model, Result, Step, Target};

/// Every state, in an order in which those of a component stand together, after any that they lead to.
pub(crate) struct Components<'m> {
    order: Vec<u32>,
    /// By state: its place in that order.
    places: Vec<u32>,
    /// Whether each place is the first of its component.
    is_first: Vec<bool>,
    _room: Room<'m>,
}

/// The states of one component, the last found first.
#[derive(Clone, Copy)]
pub(crate) struct Component<'c> {
    members: &'c [u32],
    first: usize,
    places: &'c [u32],
}

impl<'m> Components<'m> {
    pub fn of(model: &Model<'m>) -> Result<Self> {
        Self::of_graph(model.meter(), model.states(), model.steps(), |state| model.targets(state))
    }

    pub fn of_graph<'t>(
        meter: &'m dyn Meter,
        states: usize,
        steps: usize,
        targets: impl Fn(usize) -> &'t [Target],
    ) -> Result<Self> {
        /// It marks the place of a state whose component is finished, which is then too high to lower any rank.
        const FINISHED: u32 = 1 << 31;
        const UNMET: u32 = u32::MAX;

        let mut room = Room::of(meter, cost([states, 9]))?;
        meter.spend(cost([states, 10]) + cost([steps, 3]))?;
        // The states whose component is not finished. A state's rank is at first its place among them, and then the
        // lowest place that it is known to lead back to.
        let (mut open, mut ranks) = (Vec::new(), vec![UNMET; states]);
        let (mut order, mut is_first) = (Vec::with_capacity(states), vec![false; states]);
        let mut path: Vec<(u32, u32, &[Target])> = Vec::new();
        // Most steps lead to later states. From the last state back, the search is shallow, and stays in the cache.
        for root in (0..states).rev() {
            let mut next = Some(root).filter(|&root| ranks[root] == UNMET);
            loop {
                if let Some(state) = next.take() {
                    ranks[state] = open.len() as u32;
                    path.push((state as u32, open.len() as u32, targets(state)));
                    open.push(state as u32);
                    room.reach(cost([states, 9]) + cost([open.len(), 56]))?;
                }
                let Some((state, place, targets)) = path.last_mut() else { break };
                let mut rank = ranks[*state as usize];
                while let Some((target, rest)) = targets.split_first() {
                    match target.as_state().map(|to| (to, ranks[to])) {
                        Some((to, UNMET)) => {
                            next = Some(to);
                            break;
                        }
                        Some((_, theirs)) => rank = rank.min(theirs),
                        None => {}
                    }
                    *targets = rest;
                }
                ranks[*state as usize] = rank;
                if next.is_some() {
                    continue;
                }
                if rank == *place {
                    is_first[order.len()] = true;
                    open[rank as usize..].sort_unstable();
                    for member in open.drain(rank as usize..).rev() {
                        ranks[member as usize] = FINISHED | order.len() as u32;
                        order.push(member);
                    }
                }
                path.pop();
            }
        }
        ranks.iter_mut().for_each(|place| *place &= !FINISHED);
        Ok(Self { order, places: ranks, is_first, _room: room })
    }

    /// Each comes before those that it leads to.
    pub fn forward(&self) -> impl Iterator<Item = Component<'_>> {
        let mut end = self.order.len();
        std::iter::from_fn(move || {
            let first = self.is_first[..end].iter().rposition(|&is_first| is_first)?;
            Some(self.at(first..std::mem::replace(&mut end, first)))
        })
    }

    /// Each comes after those that it leads to.
    pub fn backward(&self) -> impl Iterator<Item = Component<'_>> {
        let mut first = 0;
        self.is_first.chunk_by(|_, &is_first| !is_first).map(move |members| {
            first += members.len();
            self.at(first - members.len()..first)
        })
    }

    #[inline]
    fn at(&self, places: Range<usize>) -> Component<'_> {
        Component { first: places.start, members: &self.order[places], places: &self.places }
    }
}

impl Component<'_> {
    #[inline]
    pub fn len(self) -> usize {
        self.members.len()
    }

    #[inline]
    pub fn member(self, at: usize) -> usize {
        self.members[at] as usize
    }

    #[inline]
    pub fn members(self) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.members.iter().map(|&state| state as usize)
    }

    /// The steps of all of its members.
    #[inline]
    pub fn steps(self, model: &Model) -> impl Iterator<Item = Step> {
        self.members().flat_map(|state| model.steps_of(state)).map(|(step, _)| step)
    }

    /// Which of its members a step leads to, if any.
    #[inline]
    pub fn place(self, to: Target) -> Option<usize> {
        let place = (self.places[to.as_state()?] as usize).wrapping_sub(self.first);
        (place < self.members.len()).then_some(place)
    }

    #[inline]
    pub fn holds(self, to: Target) -> bool {
        self.place(to).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Unlimited;

    #[test]
    fn a_loop_stands_together_and_before_what_it_leads_to() {
        let mut model = Model::new(&Unlimited);
        // 1, 2 and 3 are a loop, and so are 4 and 5.
        for targets in [&[4, 1][..], &[2], &[3, 5], &[1], &[5], &[4]] {
            let chances = model.add_chances(targets.iter().map(|_| 1_u8.into()), 2_u8.into());
            let steps = Vec::from_iter(targets.iter().map(|&to| Step::to(Target::state(to))));
            model.add_state(chances.unwrap(), &steps).unwrap();
        }
        let components = Components::of(&model).unwrap();
        let members = |component: Component| Vec::from_iter(component.members());
        let mut expected = vec![vec![0], vec![3, 2, 1], vec![5, 4]];
        assert_eq!(Vec::from_iter(components.forward().map(members)), expected);
        expected.reverse();
        assert_eq!(Vec::from_iter(components.backward().map(members)), expected);
    }
}
