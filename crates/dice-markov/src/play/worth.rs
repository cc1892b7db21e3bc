//! What a state is worth, from what the states after it are.

use std::ops::Range;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::wide::{ROUNDING, Wide};
use super::{Lottery, Move, Owner, Term};
use crate::meter::cost;
use crate::weights::width;

/// The mean result from a state under best play, and how to play there.
#[derive(Clone, Copy, Debug)]
pub struct Worth {
    /// Not a number, if every way of playing may go on for ever.
    mean: Wide,
    /// How far that may be from the mean of the best play, and from that of the play which was chosen. They are kept
    /// apart so that taking the first of a near tie does not make later ties wider.
    pub(super) error: f32,
    slip: f32,
    reach: f32,
    /// The place of the move to make. If it has no mean, a state that is never left.
    pub(super) taken: u32,
}

/// The same, while it is being worked out.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Amount {
    pub mean: Wide,
    pub error: f64,
    pub slip: f64,
    pub reach: f64,
}

/// The chances and the terms of a game.
#[derive(Debug)]
pub(super) struct Figures {
    lists: Vec<List>,
    chances: Vec<Wide>,
    ways: Vec<UBig>,
    terms: Vec<Affine>,
    exact_terms: Vec<[RBig; 2]>,
    pub bytes: u64,
}

#[derive(Debug)]
struct List {
    places: Range<usize>,
    total: UBig,
    /// The share that its chances lacked.
    leak: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Affine {
    pub gain: Wide,
    pub factor: Wide,
    pub error: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Amounts<'g> {
    pub figures: &'g Figures,
    pub worths: &'g [Worth],
}

impl Worth {
    pub(super) const END: Self =
        Self { mean: Wide::ZERO, error: 0.0, slip: 0.0, reach: 0.0, taken: 0 };
    const EDGE: Self = Self { reach: 1.0, ..Self::END };

    /// The mean, which is not a number if the state is [endless](Self::trap).
    #[inline]
    pub fn mean(&self) -> f64 {
        self.mean.rough()
    }

    /// The most by which the best play and the chosen one can differ, from each other or from the unrounded mean.
    #[inline]
    pub fn error(&self) -> f64 {
        f64::from(self.error) + f64::from(self.slip)
    }

    /// About the highest chance with which any play comes to the [edge](Move::EDGE), times any factors above 1 on the way.
    #[inline]
    pub fn reach(&self) -> f64 {
        self.reach.into()
    }

    /// The place of the first move that may be the best, unless play would then never end.
    #[inline]
    pub fn taken(&self) -> u32 {
        self.taken
    }

    /// A state from which the game never ends, if no way of playing from here is sure to avoid all such.
    #[inline]
    pub fn trap(&self) -> Option<usize> {
        self.mean().is_nan().then_some(self.taken as usize)
    }

    #[inline]
    pub(super) fn new(Amount { mean, error, slip, reach }: Amount, taken: u32) -> Self {
        let up = |bound: f64| (bound as f32).max(f32::MIN_POSITIVE).next_up();
        let reach = if reach > 0.0 { up(reach) } else { 0.0 };
        Self { mean, error: up(error), slip: up(slip), reach, taken }
    }

    pub(super) fn trapped(state: usize) -> Self {
        Self { mean: Wide::of(f64::NAN), taken: state as u32, ..Self::END }
    }
}

impl Amount {
    /// Whether it may be as good as the best of some, for the player on a side.
    #[inline]
    pub fn ties(&self, best: &Self, side: f64) -> bool {
        side * best.mean.above(self.mean) <= self.error + best.error
    }
}

impl From<&Worth> for Amount {
    #[inline]
    fn from(&Worth { mean, error, slip, reach, .. }: &Worth) -> Self {
        Self { mean, error: error.into(), slip: slip.into(), reach: reach.into() }
    }
}

impl Default for Figures {
    fn default() -> Self {
        let (lists, chances, ways, terms, exact_terms) = Default::default();
        let mut figures = Self { lists, chances, ways, terms, exact_terms, bytes: 0 };
        figures.add_term(RBig::ZERO, RBig::ONE, 0.0);
        figures
    }
}

impl Figures {
    pub fn add_chances(&mut self, mut ways: Vec<UBig>, whole: &UBig) -> Lottery {
        let (first, total) = (self.ways.len(), ways.iter().sum::<UBig>());
        self.bytes += cost([ways.len() + 2, 80 + 8 * width(&total)]);
        self.chances.extend(ways.iter().map(|ways| Wide::ratio(ways, &total)));
        self.ways.append(&mut ways);
        let leak = match total < *whole {
            true => Wide::ratio(&(whole - &total), whole).rough().max(f64::MIN_POSITIVE),
            false => 0.0,
        };
        self.lists.push(List { places: first..self.ways.len(), total, leak });
        Lottery(self.lists.len() as u32 - 1)
    }

    pub fn add_term(&mut self, gain: RBig, factor: RBig, error: f64) -> Term {
        self.bytes += 300 + cost([width(gain.denominator()), 16]);
        self.terms.push(Affine { gain: (&gain).into(), factor: (&factor).into(), error });
        self.exact_terms.push([gain, factor]);
        Term(self.terms.len() as u32 - 1)
    }

    #[inline]
    pub fn chances(&self, lottery: Lottery) -> &[Wide] {
        &self.chances[self.lists[lottery.0 as usize].places.clone()]
    }

    #[inline]
    pub fn leak(&self, lottery: Lottery) -> f64 {
        self.lists[lottery.0 as usize].leak
    }

    #[inline]
    pub fn term(&self, term: Term) -> &Affine {
        &self.terms[term.0 as usize]
    }

    /// The ways of some chances, and their total.
    pub fn ways(&self, lottery: Lottery) -> (&[UBig], &UBig) {
        let list = &self.lists[lottery.0 as usize];
        (&self.ways[list.places.clone()], &list.total)
    }

    /// A gain and a factor.
    pub fn exact_term(&self, term: Term) -> &[RBig; 2] {
        &self.exact_terms[term.0 as usize]
    }
}

impl<'g> Amounts<'g> {
    /// That of where a move leads.
    #[inline]
    pub fn after(self, next: Move) -> &'g Worth {
        match next.to.as_state() {
            Some(state) => &self.worths[state],
            None if next.to == Move::EDGE => &Worth::EDGE,
            None => &Worth::END,
        }
    }

    #[inline(always)]
    pub fn of_move(self, next: Move) -> Amount {
        let after = Amount::from(self.after(next));
        if next.term == Term::SAME {
            return after;
        }
        let &Affine { gain, factor, error } = self.figures.term(next.term);
        let (scaled, times) = (factor * after.mean, factor.rough().abs());
        let error = error + 4.0 * ROUNDING * (gain.rough().abs() + scaled.rough().abs());
        let (error, slip) = (error + times * after.error, error + times * after.slip);
        Amount { mean: gain + scaled, error, slip, reach: after.reach * times.max(1.0) }
    }

    /// For a state whose moves all lead to states that are solved.
    #[inline]
    pub fn of_state(self, state: usize, owner: Owner, moves: &[Move]) -> Worth {
        let worth = match owner {
            Owner::Chance(_) if moves.len() == 1 => Worth::new(self.of_move(moves[0]), 0),
            Owner::Chance(lottery) => Worth::new(self.of_chance(lottery, moves), 0),
            Owner::Most | Owner::Least => self.of_choice(owner.side(), moves),
        };
        if worth.mean().is_finite() {
            return worth;
        }
        Worth::trapped(moves.iter().find_map(|&next| self.after(next).trap()).unwrap_or(state))
    }

    #[inline]
    fn of_chance(self, lottery: Lottery, moves: &[Move]) -> Amount {
        let (chances, mut sum, mut size, mut largest) =
            (self.figures.chances(lottery), Amount::default(), 0.0, 0.0_f64);
        for &next in moves {
            let (chance, amount) = (chances[next.place as usize], self.of_move(next));
            sum.mean = sum.mean + chance * amount.mean;
            let (chance, its_size) = (chance.rough(), amount.mean.rough().abs());
            sum.error += chance * amount.error;
            sum.slip += chance * amount.slip;
            sum.reach += chance * amount.reach;
            size += chance * its_size;
            largest = if its_size > largest { its_size } else { largest };
        }
        let more =
            ROUNDING * (moves.len() + 2) as f64 * size + 2.0 * self.figures.leak(lottery) * largest;
        Amount { error: sum.error + more, slip: sum.slip + more, ..sum }
    }

    #[inline]
    fn of_choice(self, side: f64, moves: &[Move]) -> Worth {
        let mut best = self.of_move(moves[0]);
        for &next in &moves[1..] {
            let amount = self.of_move(next);
            if side * amount.mean.above(best.mean) > 0.0 || best.mean.rough().is_nan() {
                best = amount;
            }
        }
        let (mut all, mut taken) = (best, None);
        for &next in moves {
            let amount = self.of_move(next);
            all.reach = if amount.reach > all.reach { amount.reach } else { all.reach };
            if amount.ties(&best, side) {
                all.error = all.error.max(amount.error);
                if taken.is_none() {
                    (taken, all.slip) =
                        (Some(next.place), amount.slip + best.mean.above(amount.mean).abs());
                }
            }
        }
        Worth::new(all, taken.unwrap_or_default())
    }
}
