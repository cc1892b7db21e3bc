//! Solving a large loop in floating point, and proving the answer in whole numbers.
//!
//! If the weight b enters a loop whose chances are P, then all that its states ever hold is the y for which
//! y = b + yP. For any guess at y, the *residue* r = b + yP − y is the weight that has yet to be sent on, and the
//! truth is what the guess sends out of the loop, plus whatever r would. The negative part of r can take from an
//! exit no more than its own sum. So a guess gives a lower bound however it was found, as long as r is never rounded
//! up. Each round [guesses](crate::krylov) at what r adds to y, which gains about ten digits.

use std::ops::Range;

use crate::bounded::Flow;
use crate::components::Component;
use crate::eliminate::ways_out;
use crate::forecast::work_if_rounded;
use crate::krylov::Krylov;
use crate::meter::{Room, cost};
use crate::weights::row;
use crate::{Meter, Result, Step};

/// The bits after the point of y and r. That leaves room for a loop that is gone round 2³⁶ times.
const POINT: u32 = 88;
const ONE: f64 = (1_u128 << POINT) as f64;
const MOST_VISITS: f64 = (1_u64 << 36) as f64;
/// The top two words of a sum in a [`Flow`] have this many more bits after the point.
const SHIFT: u32 = 127 - POINT;
/// No round is asked to leave less of the residue than this, since floats could not tell.
const BEST_ROUND: f64 = 1e-11;
/// A loop is given at least so many iterations, however cheap it would be to eliminate.
const FEW_ITERATIONS: u64 = 8;

/// A step within a loop or out of it. Its ends are places among the members, or among the exits.
#[derive(Clone, Copy)]
pub(crate) struct Edge<C = [u64; 2]> {
    pub from: u32,
    pub to: u32,
    /// Here it is over 2¹²⁸, the low word first.
    pub chance: C,
}

struct Loop<'m> {
    meter: &'m dyn Meter,
    within: Vec<Edge>,
    out: Vec<Edge>,
    exits: Vec<Step>,
    krylov: Krylov<'m>,
    /// The most work that one answer is worth.
    patience: u64,
}

impl Flow<'_> {
    /// Sends on all that has come to a loop, and loses about `leeway` at most. If that takes longer than eliminating
    /// the loop would, it gives false, and leaves what it has not sent.
    pub fn iterate(&mut self, component: Component, leeway: f64) -> Result<bool> {
        let (model, meter, width) = (self.model, self.model.meter(), self.width);
        let steps: usize = component.members().map(|state| model.targets(state).len()).sum();
        // Each step may lose the last bit.
        if leeway * ONE < 4.0 * steps as f64 {
            return Ok(false);
        }
        let _room = Room::of(meter, cost([steps, 72]) + cost([component.len(), 160]))?;
        meter.spend(1000 + cost([steps + component.len(), 40]))?;
        let (exits, mut within, mut out) = (ways_out(model, component), Vec::new(), Vec::new());
        for (from, state) in (0..).zip(component.members()) {
            for (step, place) in model.steps_of(state) {
                let chance = match self.chances[place * width..][..width] {
                    [.., low, high] => [low, high],
                    ref only => [0, only[0]],
                };
                let edge = |to: usize| Edge { from, to: to as u32, chance };
                match component.place(step.to) {
                    Some(to) => within.push(edge(to)),
                    None => out.push(edge(exits.partition_point(|&exit| exit < step))),
                }
            }
        }
        let rough = |edge: &Edge| edge.chance[1] as f64 / (1_u128 << 64) as f64;
        let krylov = Krylov::new(meter, component.len(), &within, rough, 0.97);
        let patience = work_if_rounded(model, component).max(FEW_ITERATIONS * krylov.work());
        let mut solved = Loop { meter, within, out, exits, krylov, patience };

        let Range { start: low, end: high } =
            self.waiting.gains(component.members(), 2 * width).unwrap_or_default();
        // One elimination would serve every gain.
        solved.patience /= (high - low).max(1) as u64;
        for gain in low..high {
            meter.spend(cost([component.len(), 5]))?;
            let mut sum = |state| {
                self.waiting.get_mut(state).row_mut(gain, 2 * width).map_or(0, |it| top(it))
            };
            let entering = Vec::from_iter(component.members().map(|it| (sum(it) >> SHIFT) as i128));
            let Some(leaving) = solved.leaving(&entering, leeway / (high - low) as f64)? else {
                return Ok(false);
            };
            for state in component.members() {
                self.waiting
                    .get_mut(state)
                    .row_mut(gain, 2 * width)
                    .into_iter()
                    .for_each(|it| it.fill(0));
            }
            for (exit, weight) in solved.exits.iter().zip(leaving).filter(|(_, it)| *it > 0) {
                let Some(to) = exit.to.index(model.states()) else { continue };
                let sum = self.waiting.rows(to, gain.saturating_add(exit.gain), 1, 2 * width)?;
                let all = top(sum) + ((weight as u128) << SHIFT);
                sum[2 * width - 2..].copy_from_slice(&[all as u64, (all >> 64) as u64]);
            }
        }
        self.clear(component);
        Ok(true)
    }
}

impl Loop<'_> {
    /// A lower bound on the weight that takes each exit.
    fn leaving(&mut self, entering: &[i128], leeway: f64) -> Result<Option<Vec<i128>>> {
        let (mut visits, mut residue) = (vec![0; entering.len()], entering.to_vec());
        let (mut patience, mut before) = (self.patience, f64::INFINITY);
        loop {
            let owed: i128 = residue.iter().map(|&weight| -weight.min(0)).sum();
            let size = residue.iter().map(|weight| weight.abs()).sum::<i128>() as f64 / ONE;
            if size + owed as f64 / ONE * self.exits.len() as f64 <= leeway {
                let mut leaving = vec![-owed; self.exits.len()];
                add_along(&self.out, &visits, &mut leaving);
                return Ok(Some(leaving));
            }
            if size > before / 2.0 {
                return Ok(None);
            }
            before = size;
            let share = (leeway / size / (self.exits.len() + 1) as f64 / 4.0).max(BEST_ROUND);
            let rough = residue.iter().map(|&weight| weight as f64 / ONE).collect();
            let more = self.krylov.solve(rough, share, &mut patience)?;
            let all = visits.iter().sum::<i128>() as f64 / ONE;
            let all = all + more.iter().map(|more| more.abs()).sum::<f64>();
            if all.is_nan() || all > MOST_VISITS {
                return Ok(None);
            }
            self.meter.spend(cost([self.within.len(), 4]) + cost([visits.len(), 30]))?;
            for (at, more) in more.into_iter().enumerate() {
                visits[at] = (visits[at] + (more * ONE) as i128).max(0);
                residue[at] = entering[at] - visits[at];
            }
            add_along(&self.within, &visits, &mut residue);
        }
    }
}

/// Adds to the end of each edge the weight that takes it, rounded down.
fn add_along(edges: &[Edge], visits: &[i128], sums: &mut [i128]) {
    for &Edge { from, to, chance } in edges {
        let weight = visits[from as usize] as u128;
        let times = |word: u64| {
            (weight >> 64) * u128::from(word)
                + ((u128::from(weight as u64) * u128::from(word)) >> 64)
        };
        let taken = times(chance[1]) + (times(chance[0]) >> 64);
        sums[to as usize] += taken as i128;
    }
}

/// The top two words of a sum.
fn top(sum: &[u64]) -> u128 {
    row::whole([sum[sum.len() - 2], sum[sum.len() - 1]])
}
