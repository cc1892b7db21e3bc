//! Where a process of finitely many states comes to rest, exactly.
//!
//! A state is taken out of the graph by sending whatever leads to it straight on to where it leads.
//! Once all are out, the start leads only to the ends, with their chances. This is Gaussian
//! elimination on sparse rows (see Grassmann, Taksar and Heyman, Operations Research 33, 1985).
//!
//! The order makes it cheap. States are taken a strongly connected component at a time, earliest
//! first, so only the start and its own component ever lead to the state that is taken out. A
//! process without loops, such as death saves, then costs one product for each step.

mod components;

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::UBig;
use dashu_ratio::RBig;
use dice_core::{Error, ErrorKind, Result};

use crate::budget::{Budget, Lease, cost};
use crate::weights::big;

/// What a state or a step holds beside the digits of its chance.
const BYTES_OF_AN_ENTRY: u64 = 160;

/// The states of a process, by number, and the chance of each step between them.
pub(crate) struct Graph<'a> {
    budget: &'a Budget<'a>,
    states: Vec<State>,
    /// About how much memory the states and steps hold now.
    bytes: u64,
    /// For the most that they have held.
    lease: Lease,
    leased: u64,
}

#[derive(Default)]
struct State {
    /// The chance of going to each state next. An end has none.
    steps: BTreeMap<usize, RBig>,
    /// The states that have a step to this one.
    sources: BTreeSet<usize>,
}

impl<'a> Graph<'a> {
    /// Where the process begins. No step may lead to it.
    pub const START: usize = 0;

    pub fn new(budget: &'a Budget<'a>) -> Self {
        Self { budget, states: Vec::new(), bytes: 0, lease: Lease::default(), leased: 0 }
    }

    /// Adds to the chance of a step. Those from one state fall short of 1 by what is unresolved.
    pub fn add_step(&mut self, from: usize, to: usize, chance: RBig) -> Result<()> {
        while self.states.len() <= from.max(to) {
            self.states.push(State::default());
            self.bytes += 2 * BYTES_OF_AN_ENTRY;
        }
        let before = self.remove_step(from, to);
        self.budget.spend(arithmetic_cost(&before, &chance))?;
        let chance = before + chance;
        self.bytes += bytes(&chance);
        self.states[from].steps.insert(to, chance);
        self.states[to].sources.insert(from);
        self.budget.extend(&mut self.lease, self.bytes.saturating_sub(self.leased))?;
        self.leased = self.leased.max(self.bytes);
        Ok(())
    }

    /// Each end that can be reached with its ways, and the total that those are out of.
    ///
    /// Fails as `Endless` if the process can come to a state from which it never ends.
    pub fn solve(mut self) -> Result<(Vec<(usize, UBig)>, UBig)> {
        let steps = self.states.iter().map(|state| state.steps.keys().copied().collect());
        for state in components::earliest_first(steps.collect(), Self::START) {
            if state != Self::START && !self.states[state].steps.is_empty() {
                self.take_out(state)?;
            }
        }
        let (budget, ends) = (self.budget, std::mem::take(&mut self.states[Self::START].steps));
        if ends.is_empty() {
            return Err(endless());
        }
        let mut denominators = ends.values().map(RBig::denominator);
        let total = denominators.try_fold(UBig::ONE, |all, own| big::lcm(budget, &all, own))?;
        budget.check_room(cost([ends.len(), big::width(&total), 8]))?;
        let ways = |(end, chance): (usize, RBig)| {
            let (ways, of) = chance.into_parts();
            let scale = big::quotient(budget, &total, &of)?;
            Ok((end, big::product(budget, &ways.into_parts().1, &scale)?))
        };
        Ok((ends.into_iter().map(ways).collect::<Result<_>>()?, total))
    }

    /// Gives its chance, which is 0 if there was no such step.
    fn remove_step(&mut self, from: usize, to: usize) -> RBig {
        let chance = self.states[from].steps.remove(&to);
        self.bytes -= chance.as_ref().map_or(0, bytes);
        chance.unwrap_or_default()
    }

    fn take_out(&mut self, state: usize) -> Result<()> {
        // A state that comes back to itself with the chance 3/4 is left, in the end, by each other
        // step with 4 times that step's chance.
        let leaves = RBig::ONE - self.remove_step(state, state);
        let State { steps, mut sources } = std::mem::take(&mut self.states[state]);
        if steps.is_empty() {
            return Err(endless());
        }
        sources.remove(&state);
        steps.keys().for_each(|&to| _ = self.states[to].sources.remove(&state));
        for source in sources {
            let comes = self.remove_step(source, state);
            self.budget.spend(arithmetic_cost(&comes, &leaves))?;
            let passes = comes / &leaves;
            for (&to, chance) in &steps {
                self.budget.spend(arithmetic_cost(&passes, chance))?;
                self.add_step(source, to, &passes * chance)?;
            }
        }
        self.bytes -= steps.values().map(bytes).sum::<u64>();
        Ok(())
    }
}

/// About how much memory a step holds.
fn bytes(chance: &RBig) -> u64 {
    BYTES_OF_AN_ENTRY + cost([big::width(chance.denominator()), 16])
}

/// The work of a sum or a product of two chances, most of which is in reducing it.
fn arithmetic_cost(a: &RBig, b: &RBig) -> u64 {
    let [a, b] = [a, b].map(|chance| big::width(chance.denominator()));
    150 + 2 * (big::gcd_cost(a.min(b)) + big::product_cost(a, b))
}

#[cold]
fn endless() -> Error {
    Error::new(ErrorKind::Endless, "the process can reach a state from which it never finishes")
}
