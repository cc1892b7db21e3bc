//! Sending the weight forward in a fixed number of bits.
//!
//! Exact weights grow by some digits with each turn of a game. These are always rounded down, so each is at most
//! the true one, and what they lack of 1 bounds the error of them all.

use dashu_int::UBig;

use crate::components::Component;
use crate::eliminate::{self, Exits};
use crate::meter::{Room, cost};
use crate::solver::{gains_within, loops};
use crate::strips::{Strip, Waiting};
use crate::weights::{bits_for, by_width, product_cost, ratio, row, width, words};
use crate::{Arrivals, Model, Result, Solver, Step};

pub(crate) struct Flow<'f> {
    pub model: &'f Model<'f>,
    /// The words of a weight. One that is still being added up has twice as many, so that only the finished sum is
    /// rounded. All the weight that there is fills every bit but the top one.
    pub width: usize,
    /// Beside the model's ways: each chance, over 2 to the power of all the bits of a weight.
    pub chances: Vec<u64>,
    pub waiting: Waiting<'f>,
    /// The weight that is being sent on.
    leaving: Strip,
}

impl Solver<'_> {
    /// A lower bound on the chance of each end with each sum of gains. Together they aim to lack no more than
    /// `leeway`, besides what the model itself leaks. If they lack more, ask again with less.
    pub fn within(&self, leeway: f64) -> Result<Arrivals> {
        let (model, width) = (&self.model, (bits_for(leeway) + 1).div_ceil(64));
        let _room = Room::of(model.meter(), cost([model.ways().len(), width, 8]))?;
        let waiting = Waiting::new(model.meter(), model.states() + self.ends)?;
        let mut flow =
            Flow { model, width, chances: Vec::new(), waiting, leaving: Strip::default() };
        for list in model.lists() {
            let rounded = flow.rounded(&model.ways()[list.places.clone()], &list.total)?;
            flow.chances.extend(rounded);
        }
        flow.waiting.rows(0, 0, 1, 2 * width)?[2 * width - 1] = 1 << 63;
        let sizes = self.components.forward().map(Component::len);
        let looping = sizes.filter(|&len| len > 1).sum::<usize>();
        for component in self.components.forward() {
            if loops(model, component) {
                let share = leeway / 2.0 * component.len() as f64 / looping.max(1) as f64;
                flow.pass_loop(component, share, leeway)?;
            } else {
                flow.pass(component.member(0))?;
            }
        }

        let (total, mut ends) =
            (UBig::ONE << (64 * width - 1), flow.waiting.finish(model.states()));
        for strip in &mut ends {
            round(strip, width);
            if self.gains_in_a_loop() {
                drop_tail(strip, &words(&total), leeway / (4 * self.ends) as f64);
            }
        }
        Ok(Arrivals { ends, width, total })
    }
}

impl Flow<'_> {
    /// The words of some chances, rounded down.
    fn rounded(&self, ways: &[UBig], total: &UBig) -> Result<Vec<u64>> {
        let each = 10 + 2 * product_cost(width(total), self.width + 1) as usize;
        self.model.meter().spend(cost([ways.len(), each]))?;
        let mut chances = vec![0; ways.len() * self.width];
        for (chance, ways) in chances.chunks_exact_mut(self.width).zip(ways) {
            match (self.width, u64::try_from(ways), u64::try_from(total)) {
                _ if ways >= total => chance.fill(u64::MAX),
                (1, Ok(ways), Ok(total)) => {
                    chance[0] = ((u128::from(ways) << 64) / u128::from(total)) as u64;
                }
                _ => row::copy(chance, &words(&((ways << (64 * self.width)) / total))),
            }
        }
        Ok(chances)
    }

    /// Sends on all that has come to a state which is in no loop.
    #[inline]
    fn pass(&mut self, state: usize) -> Result<()> {
        let Self { model, width, chances, waiting, leaving } = self;
        if !waiting.take(state, leaving) {
            return Ok(());
        }
        round(leaving, *width);
        send(model, waiting, leaving, model.steps_of(state), chances, *width)
    }

    /// It may lose its `share` of the `leeway`, and a little by rounding.
    fn pass_loop(&mut self, component: Component, share: f64, leeway: f64) -> Result<()> {
        let model = self.model;
        if component.members().all(|state| self.waiting.get(state).words.is_empty()) {
            return Ok(());
        }
        if gains_within(model, component) {
            return self.circulate(component);
        }
        if self.width <= 2 && self.iterate(component, share)? {
            return Ok(());
        }
        // What rounding loses is lost again on each turn of the loop, so there are plenty of bits to spare.
        let is_entered = |state| !self.waiting.get(state).words.is_empty();
        for Exits { state, steps, ways, total } in
            eliminate::exits(model, component, &is_entered, Some(3 * bits_for(leeway)))?
        {
            let chances = self.rounded(&ways, &total)?;
            let Self { waiting, leaving, width, .. } = self;
            waiting.take(state, leaving);
            round(leaving, *width);
            send(model, waiting, leaving, steps.into_iter().zip(0..), &chances, *width)?;
        }
        Ok(())
    }

    /// Frees the strips of a component, whose weight has all left.
    pub fn clear(&mut self, component: Component) {
        component.members().for_each(|state| _ = self.waiting.take(state, &mut self.leaving));
    }
}

/// Sends a strip along some steps, each of which has its place among the `chances`.
#[inline(always)]
pub(crate) fn send(
    model: &Model,
    waiting: &mut Waiting,
    strip: &Strip,
    steps: impl Iterator<Item = (Step, usize)>,
    chances: &[u64],
    width: usize,
) -> Result<()> {
    let (rows, mut work) = (strip.words.len() / width, 10);
    for (step, place) in steps.take_while(|_| rows > 0) {
        let Some(to) = step.to.index(model.states()) else { continue };
        let sums = waiting.rows(to, strip.low.saturating_add(step.gain), rows, 2 * width)?;
        work += 8 + cost([rows, width, width]);
        by_width(
            width,
            #[inline(always)]
            |width| {
                let chance = &chances[place * width..][..width];
                let rows = sums.chunks_exact_mut(2 * width).zip(strip.words.chunks_exact(width));
                // `for_each` is not inlined, and so would lose the constant width.
                for (sum, weight) in rows {
                    add_product(sum, weight, chance);
                }
            },
        );
    }
    model.meter().spend(work)
}

/// `sum += weight * chance`, where the sum has twice the words of each.
#[inline(always)]
pub(crate) fn add_product(sum: &mut [u64], weight: &[u64], chance: &[u64]) {
    match (<&mut [u64; 2]>::try_from(&mut *sum), weight, chance) {
        (Ok(sum), &[weight], &[chance]) => row::add_to_pair(sum, weight, chance),
        _ => row::add_product(sum, weight, chance),
    }
}

/// Leaves only the upper half of each sum.
#[inline]
fn round(strip: &mut Strip, width: usize) {
    let rows = strip.words.len() / (2 * width);
    for (row, word) in (0..rows).flat_map(|row| (0..width).map(move |word| (row, word))) {
        strip.words[row * width + word] = strip.words[(2 * row + 1) * width + word];
    }
    strip.words.truncate(rows * width);
    strip.trim(width);
}

/// Drops up to so much weight from the top, where the rows have only a few bits that are right.
fn drop_tail(strip: &mut Strip, total: &[u64], weight: f64) {
    let sums = strip.words.rchunks_exact(total.len()).scan(0.0, |sum, ways| {
        *sum += ratio(ways, total);
        Some(*sum)
    });
    let rows = sums.take_while(|&sum| sum <= weight).count();
    strip.words.truncate(strip.words.len() - rows * total.len());
}
