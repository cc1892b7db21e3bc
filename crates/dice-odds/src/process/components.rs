//! The strongly connected components of a graph, by Tarjan's method with a stack of its own.

use super::{Graph, Target};

/// The states that the start leads to. Those of a component stand together, and before any other
/// component that they lead to.
pub(super) struct Components {
    states: Vec<u32>,
    /// Where each component ends among those.
    ends: Vec<usize>,
    /// By state: which component it is in.
    of: Vec<u32>,
}

impl Components {
    pub fn of(graph: &Graph) -> Self {
        /// The rank of a state whose component is finished, which lowers no other.
        const FINISHED: u32 = u32::MAX - 1;
        const UNMET: u32 = u32::MAX;

        // The states whose component is not finished. A state's rank is at first its place among them,
        // and then the lowest place that it is known to lead back to.
        let (mut open, mut ranks) = (vec![Graph::START], vec![UNMET; graph.len()]);
        ranks[Graph::START as usize] = 0;
        let mut path = vec![(Graph::START as usize, 0, graph.steps(Graph::START))];
        let mut found = Self {
            states: Vec::with_capacity(graph.len()),
            ends: Vec::new(),
            of: vec![UNMET; graph.len()],
        };
        while let Some((state, place, steps)) = path.last_mut() {
            match steps.first().map(|step| step.to) {
                Some(Target::State(next)) if ranks[next as usize] == UNMET => {
                    ranks[next as usize] = open.len() as u32;
                    path.push((next as usize, open.len(), graph.steps(next)));
                    open.push(next);
                }
                Some(to) => {
                    if let Target::State(next) = to {
                        ranks[*state] = ranks[*state].min(ranks[next as usize]);
                    }
                    *steps = &steps[1..];
                }
                None => {
                    if ranks[*state] as usize == *place {
                        for member in open.drain(*place..) {
                            (ranks[member as usize], found.of[member as usize]) =
                                (FINISHED, found.ends.len() as u32);
                            found.states.push(member);
                        }
                        found.ends.push(found.states.len());
                    }
                    path.pop();
                }
            }
        }
        found
    }

    /// The earliest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[u32]> + Clone {
        (0..self.ends.len()).rev().map(|at| {
            &self.states[at.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[at]]
        })
    }

    /// Whether a step from a state stays in its component.
    #[inline]
    pub fn holds(&self, from: u32, to: Target) -> bool {
        matches!(to, Target::State(to) if self.of[to as usize] == self.of[from as usize])
    }
}

#[cfg(test)]
mod tests {
    use dashu_int::UBig;
    use dice_core::Number;

    use super::*;
    use crate::Options;
    use crate::budget::Budget;

    #[test]
    fn a_loop_stands_together_and_before_what_it_leads_to() {
        let options = Options::default();
        let budget = Budget::new(&options);
        let mut graph = Graph::new(&budget);
        // 1, 2 and 3 are a loop, and so are 4 and 5. Nothing leads to 6.
        for targets in [&[4, 1][..], &[2], &[3, 5], &[1], &[5], &[4], &[1]] {
            for &to in targets {
                graph.add_step(Target::State(to), Number::ZERO, UBig::ONE, 2_u8.into()).unwrap();
            }
            graph.end_state(true).unwrap();
        }
        let components = Components::of(&graph);
        let mut found: Vec<_> = components.iter().map(<[u32]>::to_vec).collect();
        found.iter_mut().for_each(|members| members.sort_unstable());
        assert_eq!(found, [vec![0], vec![1, 2, 3], vec![4, 5]]);
    }
}
