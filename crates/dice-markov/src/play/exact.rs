//! Going over a solved game again in fractions, to settle its ties and to give its exact means.
//!
//! Only the moves that may be the best are followed, since the bounds have ruled out the others. So a turn of Pig,
//! which has no end of states, is exact after 25 of them.

use dashu_int::ops::{BitTest, Gcd};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::linear::{Factors, Field};
use super::search::{Event, Search};
use super::worth::{Amount, Figures};
use super::{Begun, Game, LARGEST_RESULT, Lottery, Move, Owner, Term};
use crate::meter::{Room, cost};
use crate::weights::{product_cost, width};
use crate::{Meter, Result};

/// Longer fractions are slow to reduce, and only grow from there.
const MOST_BITS: usize = 1 << 13;

/// Adds the moves of a state to a list, and gives its owner, unless they are no longer known.
pub type Expand<'e> = dyn FnMut(usize, &mut Vec<Move>) -> Result<Option<Owner>> + 'e;

#[derive(Debug, Default)]
pub(super) struct Exact {
    search: Search,
    means: HashMap<usize, RBig, FxBuildHasher>,
    digits: u64,
}

impl Game {
    /// Makes exact every choice that best play can come to from a solved state. It is false if that rests on a figure
    /// which is not exact, or on very long fractions.
    pub fn exactly(
        &mut self,
        state: usize,
        meter: &dyn Meter,
        expand: &mut Expand,
    ) -> Result<bool> {
        let begun = self.exact.search.begin(state)?;
        let is_exact = self.search_exactly(begun, meter, expand);
        self.exact.search.give_up(begun);
        is_exact
    }

    /// Whether a state has been solved [exactly](Self::exactly).
    #[inline]
    pub fn is_exact(&self, state: usize) -> bool {
        self.exact.search.is_solved(state)
    }

    /// That of a state which has been solved [exactly](Self::exactly).
    #[inline]
    pub fn exact_mean(&self, state: usize) -> Option<&RBig> {
        self.is_exact(state).then(|| &self.exact.means[&state])
    }

    fn search_exactly(
        &mut self,
        begun: Begun,
        meter: &dyn Meter,
        expand: &mut Expand,
    ) -> Result<bool> {
        let mut moves = Vec::new();
        loop {
            let means = match self.exact.search.next(begun)? {
                Event::Done => return Ok(true),
                Event::Needs(state) => {
                    moves.clear();
                    let owner = expand(state, &mut moves)?
                        .filter(|&it| self.keep_ties(state, it, &mut moves));
                    let Some(owner) = owner else { return Ok(false) };
                    self.exact.search.give(owner, &moves);
                    continue;
                }
                Event::Alone(state) => Some(vec![self.solve_alone(state, meter)?]),
                Event::Loop => self.solve_together(meter)?,
            };
            let Some(means) = means else { return Ok(false) };
            for ((state, ..), mean) in self.exact.search.members().zip(means) {
                if mean.denominator().bit_len() > MOST_BITS {
                    return Ok(false);
                }
                self.exact.digits += 100 + 16 * width(mean.denominator()) as u64;
                self.exact.means.insert(state, mean);
            }
            self.exact.search.close();
        }
    }

    /// It is false if any that are left are not exact.
    fn keep_ties(&self, state: usize, owner: Owner, moves: &mut Vec<Move>) -> bool {
        let worth = &self.worths[state];
        match owner {
            Owner::Chance(lottery) if self.figures.leak(lottery) > 0.0 => return false,
            Owner::Chance(_) => {}
            Owner::Most | Owner::Least => moves.retain(|&next| {
                // What lies beyond the edge has counted as 0, and might turn the choice.
                let error = f64::from(worth.error) + 2.0 * worth.reach() * LARGEST_RESULT;
                next.place == worth.taken
                    || self
                        .amounts()
                        .of_move(next)
                        .ties(&Amount { error, ..worth.into() }, owner.side())
            }),
        }
        let is_known =
            |next: &Move| next.to.as_state().map_or(next.to == Move::END, |to| self.is_solved(to));
        moves.iter().all(|next| is_known(next) && self.figures.term(next.term).error == 0.0)
    }

    fn solve_alone(&mut self, state: usize, meter: &dyn Meter) -> Result<RBig> {
        let (owner, moves) = self.exact.search.last();
        let each = moves.iter().map(|&next| (next.place, self.exact.of_move(&self.figures, next)));
        let (taken, mean) = match owner {
            Owner::Chance(lottery) => (0, average(&self.figures, lottery, each)),
            Owner::Most | Owner::Least => {
                let better = |best: (u32, RBig), next: (u32, RBig)| {
                    if beats(owner, &next.1, &best.1) { next } else { best }
                };
                each.reduce(better).expect("it has a move")
            }
        };
        let long = width(mean.denominator());
        meter.spend(2 * mean.work() + moves.len() as u64 * (60 + 3 * product_cost(long, long)))?;
        self.worths[state].taken = taken;
        Ok(mean)
    }

    /// The means of a loop under the play that was chosen, if nothing does better.
    #[inline(never)]
    fn solve_together(&self, meter: &dyn Meter) -> Result<Option<Vec<RBig>>> {
        let Self { exact, figures, worths, .. } = self;
        let (members, place_of) = (exact.search.members(), exact.search.places());
        let (mut factors, mut means, mut longest) = (Factors::<RBig>::default(), Vec::new(), 0);
        let mut room = Room::new(meter);
        factors.clear(members.len());
        for (state, owner, moves) in members.clone() {
            let (mut constant, mut links) = (RBig::ZERO, Vec::new());
            for &next in moves {
                let chance = match owner {
                    Owner::Chance(lottery) => {
                        let (ways, total) = figures.ways(lottery);
                        RBig::from_parts(ways[next.place as usize].clone().into(), total.clone())
                    }
                    _ if next.place == worths[state].taken => RBig::ONE,
                    _ => continue,
                };
                let ([gain, factor], to) = (figures.exact_term(next.term), place_of(next.to));
                links.extend(to.map(|to| (to, &chance * factor)));
                constant +=
                    chance * to.map_or_else(|| exact.of_move(figures, next), |_| gain.clone());
            }
            let is_added = factors.add_row(links.into_iter()).is_some();
            longest = longest.max(constant.work());
            meter
                .spend(std::mem::take(&mut factors.work) + moves.len() as u64 * constant.work())?;
            room.reach(cost([
                factors.terms() + means.len(),
                64 + 16 * width(constant.denominator()),
            ]))?;
            if !is_added || constant.denominator().bit_len() > MOST_BITS {
                return Ok(None);
            }
            means.push(constant);
        }
        meter.spend((factors.terms() as u64).saturating_mul(2 * longest.max(factors.longest())))?;
        factors.solve(&mut means);
        for ((_, owner, moves), mean) in
            members.zip(&means).filter(|(it, _)| it.1.side() != 0.0 && it.2.len() > 1)
        {
            meter.spend(moves.len() as u64 * mean.work())?;
            let of_move = |next: Move| match place_of(next.to) {
                Some(to) => apply(figures, next.term, &means[to as usize]),
                None => exact.of_move(figures, next),
            };
            if moves.iter().any(|&next| beats(owner, &of_move(next), mean)) {
                return Ok(None);
            }
        }
        Ok(Some(means))
    }
}

impl Exact {
    pub fn forget(&mut self, state: usize) {
        self.search.forget(state);
    }

    #[inline]
    pub fn bytes(&self) -> u64 {
        self.search.bytes() + self.digits
    }

    fn of_move(&self, figures: &Figures, next: Move) -> RBig {
        match next.to.as_state() {
            Some(state) => apply(figures, next.term, &self.means[&state]),
            None => figures.exact_term(next.term)[0].clone(),
        }
    }
}

fn apply(figures: &Figures, term: Term, mean: &RBig) -> RBig {
    let [gain, factor] = figures.exact_term(term);
    if term == Term::SAME { mean.clone() } else { gain + factor * mean }
}

fn beats(owner: Owner, ours: &RBig, theirs: &RBig) -> bool {
    ours != theirs && (ours > theirs) == (owner == Owner::Most)
}

/// The sum is reduced only once, and most of its denominators divide the largest.
fn average(figures: &Figures, lottery: Lottery, all: impl Iterator<Item = (u32, RBig)>) -> RBig {
    let ((ways, total), mut sum, mut common) = (figures.ways(lottery), IBig::ZERO, UBig::ONE);
    for (place, mean) in all {
        let (numerator, denominator) = mean.into_parts();
        let rest = &common % &denominator;
        if !rest.is_zero() {
            let more = &denominator / rest.gcd(&denominator);
            (sum, common) = (sum * &more, common * more);
        }
        sum += numerator * (&common / denominator * &ways[place as usize]);
    }
    RBig::from_parts(sum, common * total)
}
