//! A quick guess at the y for which y = b + yP. Nothing here needs to be right, since it is all [checked](crate::iterate).
//!
//! Sending the weight round a walk on a grid of 100 × 100 takes 30,000 passes. This takes about a hundred. It is
//! BiCGSTAB (van der Vorst, 1992) on the system A = I − L − U, where L and U are the chances of the steps to later and
//! to earlier states. That is scaled by (D − L)D⁻¹(D − U), which is what eliminating the states in turn would give
//! if it made no new steps; by the trick of Eisenstat (1981), that costs no more than A alone does.

use crate::iterate::Edge;
use crate::meter::cost;
use crate::{Meter, Result};

pub(crate) struct Krylov<'m> {
    meter: &'m dyn Meter,
    /// L and U, each row divided by its D.
    from_earlier: Rows,
    from_later: Rows,
    /// 1/D.
    inverse: Vec<f64>,
    spare: Vec<f64>,
}

/// For each state, the states that lead to it, with their chances.
struct Rows {
    starts: Vec<u32>,
    terms: Vec<(u32, f64)>,
}

impl<'m> Krylov<'m> {
    /// The `edges` are in order of where they start. If those from each state add up to no more than 1, a `share` near 1 of
    /// the weight that goes on may be [taken to come back](inverse_diagonal).
    pub fn new<C>(
        meter: &'m dyn Meter,
        len: usize,
        edges: &[Edge<C>],
        chance: impl Fn(&Edge<C>) -> f64,
        share: f64,
    ) -> Self {
        let mut from_earlier =
            Rows::new(len, edges.iter().filter(|edge| edge.from < edge.to), &chance);
        let mut from_later =
            Rows::new(len, edges.iter().filter(|edge| edge.from > edge.to), &chance);
        let inverse = inverse_diagonal(&from_earlier, edges, chance, share);
        from_earlier.scale(&inverse);
        from_later.scale(&inverse);
        Self { meter, from_earlier, from_later, inverse, spare: vec![0.0; len] }
    }

    /// The work of one iteration.
    pub fn work(&self) -> u64 {
        let terms = self.from_earlier.terms.len() + self.from_later.terms.len();
        100 + cost([terms, 3]) + cost([self.inverse.len(), 20])
    }

    /// It stops once about this `share` of b is left, or it runs out of `patience`.
    pub fn solve(
        &mut self,
        mut residue: Vec<f64>,
        share: f64,
        patience: &mut u64,
    ) -> Result<Vec<f64>> {
        residue.iter_mut().zip(&self.inverse).for_each(|(weight, inverse)| *weight *= inverse);
        self.from_earlier.sweep(&mut residue, 0..self.inverse.len());
        let len = residue.len();
        let [mut guess, mut direction, mut image, mut second] = [0.0; 4].map(|it| vec![it; len]);
        // Any vector will do that has nothing in common with the chain. All of b is often at one state.
        let uneven =
            |at: usize| 0.5 + f64::from((at as u32).wrapping_mul(0x9e37_79b9) >> 16) / 65536.0;
        let shadow = Vec::from_iter((0..len).map(uneven));
        let enough = share * share * dot(&residue, &residue);
        let (mut rho, mut alpha, mut omega) = (1.0, 1.0, 1.0);
        // One that goes on for longer has lost its way, and does better to start again from its true residue.
        for _ in 0..100 + 4 * len.isqrt() {
            let Some(left) = patience.checked_sub(self.work()) else { break };
            *patience = left;
            self.meter.spend(self.work())?;
            let next = dot(&shadow, &residue);
            let beta = next / std::mem::replace(&mut rho, next) * alpha / omega;
            for ((direction, residue), image) in direction.iter_mut().zip(&residue).zip(&image) {
                *direction = residue + beta * (*direction - omega * image);
            }
            self.apply(&direction, &mut image);
            alpha = rho / dot(&shadow, &image);
            if !alpha.is_normal() {
                break;
            }
            add_multiple(&mut guess, alpha, &direction);
            add_multiple(&mut residue, -alpha, &image);
            if dot(&residue, &residue) <= enough {
                break;
            }
            self.apply(&residue, &mut second);
            omega = dot(&second, &residue) / dot(&second, &second);
            if !omega.is_normal() {
                break;
            }
            add_multiple(&mut guess, omega, &residue);
            add_multiple(&mut residue, -omega, &second);
            if dot(&residue, &residue) <= enough {
                break;
            }
        }
        self.from_later.sweep(&mut guess, (0..len).rev());
        Ok(guess)
    }

    /// With L and U scaled, the system is (I − L)⁻¹·((I − L) + (I − U) + D⁻¹ − 2I)·(I − U)⁻¹.
    fn apply(&mut self, vector: &[f64], image: &mut [f64]) {
        let partial = &mut self.spare;
        partial.copy_from_slice(vector);
        self.from_later.sweep(partial, (0..vector.len()).rev());
        for (((image, vector), partial), inverse) in
            image.iter_mut().zip(vector).zip(&*partial).zip(&self.inverse)
        {
            *image = vector + (inverse - 2.0) * partial;
        }
        self.from_earlier.sweep(image, 0..vector.len());
        add_multiple(image, 1.0, partial);
    }
}

/// D is the chance that a state is not come back to by way of earlier ones. Where a step can be taken back, as on a grid,
/// nearly all the weight that goes on from there is taken to come back too (Gustafsson, 1978). That halves the iterations.
fn inverse_diagonal<C>(
    from_earlier: &Rows,
    edges: &[Edge<C>],
    chance: impl Fn(&Edge<C>) -> f64,
    share: f64,
) -> Vec<f64> {
    let len = from_earlier.starts.len() - 1;
    let (mut inverse, mut onward, mut back) = (vec![1.0; len], vec![0.0; len], vec![0.0; len]);
    for edges in edges.chunk_by(|a, b| a.from == b.from) {
        let state = edges[0].from as usize;
        from_earlier.row(state).iter().for_each(|&(from, chance)| back[from as usize] += chance);
        let mut stays = 1.0;
        for edge in edges {
            let to = edge.to as usize;
            if to < state {
                let others = if back[to] > 0.0 { share * (onward[to] - back[to]) } else { 0.0 };
                stays -= chance(edge) * inverse[to] * (back[to] + others);
            } else {
                onward[state] += chance(edge);
            }
        }
        from_earlier.row(state).iter().for_each(|&(from, _)| back[from as usize] = 0.0);
        inverse[state] = 1.0 / f64::max(stays, f64::EPSILON);
    }
    inverse
}

impl Rows {
    fn new<'e, C: 'e>(
        len: usize,
        edges: impl Iterator<Item = &'e Edge<C>> + Clone,
        chance: impl Fn(&Edge<C>) -> f64,
    ) -> Self {
        // Each start is one place too far on, until its row has been filled.
        let mut starts = vec![0; len + 2];
        edges.clone().for_each(|edge| starts[edge.to as usize + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut terms = vec![(0, 0.0); starts.pop().unwrap_or_default() as usize];
        for edge in edges {
            let next = &mut starts[edge.to as usize + 1];
            terms[*next as usize] = (edge.from, chance(edge));
            *next += 1;
        }
        Self { starts, terms }
    }

    #[inline]
    fn row(&self, state: usize) -> &[(u32, f64)] {
        &self.terms[self.starts[state] as usize..self.starts[state + 1] as usize]
    }

    fn scale(&mut self, factors: &[f64]) {
        for (ends, factor) in self.starts.windows(2).zip(factors) {
            self.terms[ends[0] as usize..ends[1] as usize].iter_mut().for_each(|it| it.1 *= factor);
        }
    }

    /// Sends weight along all of its steps. Each state must come after those that lead to it.
    #[inline]
    fn sweep(&self, weights: &mut [f64], states: impl Iterator<Item = usize>) {
        for state in states {
            let add = |sum, &(from, chance): &(u32, f64)| sum + chance * weights[from as usize];
            weights[state] = self.row(state).iter().fold(weights[state], add);
        }
    }
}

/// It keeps several sums, since each addition to one must wait for the last.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|at| sums[at] + a[at] * b[at]);
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

fn add_multiple(to: &mut [f64], factor: f64, from: &[f64]) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to += factor * from);
}
