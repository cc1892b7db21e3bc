//! The x for which x = c + Wx, by eliminating each state in turn, in floats or in fractions.
//!
//! In the order of the [search](super::search::Search::members), a row of two-player Pig comes down to two terms: the
//! starts of the two turns. So solving a loop costs about as much as going round it twice.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use dashu_ratio::RBig;

use crate::weights::{gcd_cost, width};

pub(super) trait Field: Clone + Default {
    fn add_product(&mut self, a: &Self, b: &Self);
    fn add(&mut self, more: &Self);
    fn times(&self, other: &Self) -> Self;
    /// 1/(1 − x): how often a state is met, if it comes back with this weight.
    fn visits(&self) -> Option<Self>;
    /// That of one step with it.
    fn work(&self) -> u64;
}

#[derive(Debug, Default)]
pub(super) struct Factors<T> {
    /// By row: the earlier rows that were put into it, and the later states that it then leads to.
    lower: Vec<(u32, T)>,
    upper: Vec<(u32, T)>,
    rows: Vec<Row<T>>,
    /// The row that is being added: its weights, and the states that have any.
    sums: Vec<Option<T>>,
    earlier: BinaryHeap<Reverse<u32>>,
    later: Vec<u32>,
    /// All that it has cost.
    pub work: u64,
}

#[derive(Debug)]
struct Row<T> {
    lower: (u32, u32),
    upper: (u32, u32),
    /// The first of those later states.
    least: u32,
    visits: T,
}

impl<T: Field> Factors<T> {
    pub fn clear(&mut self, states: usize) {
        self.lower.clear();
        self.upper.clear();
        self.rows.clear();
        self.sums.clear();
        self.sums.resize(states, None);
        self.work = 0;
    }

    /// Adds the row of the next state. It gives `None` if that comes back with a weight of 1.
    #[inline]
    pub fn add_row(&mut self, links: impl Iterator<Item = (u32, T)>) -> Option<()> {
        let (state, lower, upper) = (self.rows.len() as u32, self.lower.len(), self.upper.len());
        for (to, weight) in links {
            // A row that leads only to later states can be put in at once.
            if self.rows.get(to as usize).is_some_and(|row| row.least >= state) {
                self.put_in(to, weight);
            } else {
                Self::sum(&mut self.sums, &mut self.earlier, &mut self.later, to, state)
                    .add(&weight);
            }
        }
        while let Some(Reverse(to)) = self.earlier.pop() {
            let weight = self.sums[to as usize].take().unwrap_or_default();
            self.put_in(to, weight);
        }
        let (visits, mut least) =
            (self.sums[state as usize].take().unwrap_or_default().visits(), u32::MAX);
        for to in self.later.drain(..) {
            if let (Some(weight), Some(visits)) = (self.sums[to as usize].take(), &visits) {
                self.upper.push((to, weight.times(visits)));
                least = least.min(to);
            }
        }
        let lower = (lower as u32, self.lower.len() as u32);
        let upper = (upper as u32, self.upper.len() as u32);
        self.rows.push(Row { lower, upper, least, visits: visits? });
        Some(())
    }

    #[inline(always)]
    fn put_in(&mut self, row: u32, weight: T) {
        let (state, (start, end)) = (self.rows.len() as u32, self.rows[row as usize].upper);
        for (to, theirs) in &self.upper[start as usize..end as usize] {
            let sum = Self::sum(&mut self.sums, &mut self.earlier, &mut self.later, *to, state);
            sum.add_product(&weight, theirs);
            self.work += sum.work();
        }
        self.work += weight.work();
        self.lower.push((row, weight));
    }

    #[inline(always)]
    fn sum<'s>(
        sums: &'s mut [Option<T>],
        earlier: &mut BinaryHeap<Reverse<u32>>,
        later: &mut Vec<u32>,
        to: u32,
        state: u32,
    ) -> &'s mut T {
        sums[to as usize].get_or_insert_with(|| {
            if to < state {
                earlier.push(Reverse(to))
            } else {
                later.push(to)
            }
            T::default()
        })
    }

    /// Adds the row of a state that leads nowhere.
    #[inline]
    pub fn add_empty_row(&mut self) {
        let visits = T::default().visits().expect("it never comes back");
        self.rows.push(Row { lower: (0, 0), upper: (0, 0), least: u32::MAX, visits });
    }

    /// How many terms it holds.
    pub fn terms(&self) -> usize {
        self.lower.len() + self.upper.len()
    }

    /// The work of a step with the longest of those.
    pub fn longest(&self) -> u64 {
        self.upper
            .iter()
            .map(|it| &it.1)
            .chain(self.rows.iter().map(|it| &it.visits))
            .map(T::work)
            .max()
            .unwrap_or(0)
    }

    /// Turns c into x.
    #[inline]
    pub fn solve(&self, x: &mut [T]) {
        let add = |x: &mut [T], state: usize, all: &[(u32, T)], (start, end): (u32, u32)| {
            let mut sum = std::mem::take(&mut x[state]);
            all[start as usize..end as usize]
                .iter()
                .for_each(|(to, weight)| sum.add_product(weight, &x[*to as usize]));
            sum
        };
        for (state, row) in self.rows.iter().enumerate() {
            x[state] = add(x, state, &self.lower, row.lower).times(&row.visits);
        }
        for (state, row) in self.rows.iter().enumerate().rev() {
            x[state] = add(x, state, &self.upper, row.upper);
        }
    }
}

impl Field for f64 {
    #[inline]
    fn add_product(&mut self, a: &Self, b: &Self) {
        *self += a * b;
    }

    #[inline]
    fn add(&mut self, more: &Self) {
        *self += more;
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self * other
    }

    #[inline]
    fn visits(&self) -> Option<Self> {
        if *self == 0.0 { Some(1.0) } else { Some(1.0 / (1.0 - self)).filter(|it| it.is_finite()) }
    }

    #[inline]
    fn work(&self) -> u64 {
        3
    }
}

impl Field for RBig {
    fn add_product(&mut self, a: &Self, b: &Self) {
        *self += a * b;
    }

    fn add(&mut self, more: &Self) {
        *self += more;
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn visits(&self) -> Option<Self> {
        (!self.is_one()).then(|| Self::ONE / (Self::ONE - self))
    }

    fn work(&self) -> u64 {
        100 + gcd_cost(width(self.denominator()))
    }
}
