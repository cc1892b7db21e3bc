//! Walks the faces in order, choosing how many dice show each: Liu, "Icepool: Efficient
//! Computation of Dice Pool Probabilities" (AIIDE 2022).
//!
//! A state is how many dice of each batch are placed, and what a [`Rule`] remembers. It holds a
//! polynomial in the rule's score. Once the dice that matter are placed, the rest are counted in
//! one go.

pub(super) mod lane;
mod patterns;
mod states;

use std::hash::Hash;
use std::ops::RangeInclusive;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use dice_core::Result;
use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxBuildHasher;

use lane::Lane;
pub(super) use patterns::Transitions;
use states::{State, States};

use crate::algebra::lookup_cost;
use crate::budget::{Budget, LEAST_COUNTED_BYTES, Lease, cost, size};
use crate::weights::{Table, big, by_width, row};

/// Dice that are alike. `(4d6+2d8)kh3` has two batches.
pub(crate) struct Batch {
    pub count: u64,
    /// Whether they are the other side's, in a contest.
    pub is_rival: bool,
    /// For each face, in the order of the walk.
    pub ways: Vec<UBig>,
    pub total: UBig,
}

/// Some dice of one batch are found to show a face.
pub(super) struct Placing {
    pub face: usize,
    /// How many of our dice are placed, before and after.
    pub from: u64,
    pub to: u64,
    pub rivals: u64,
    /// Whether no more dice that matter will show this face.
    pub closes: bool,
}

pub(super) trait Rule {
    type Memory: Copy + Default + Eq + Hash;

    /// How many of our dice are placed before the rest cannot matter.
    fn reach(&self) -> u64;

    /// Every score that a whole walk can end with.
    fn scores(&self) -> RangeInclusive<i64>;

    /// Gives what is added to the score.
    fn place(&mut self, memory: &mut Self::Memory, placing: &Placing) -> i64;

    /// A small number that no other memory has, if there is one. It spares the walk a hash.
    fn index(&self, memory: &Self::Memory) -> Option<u64>;

    /// Forgets what is not part of the result.
    fn finish(&mut self, _memory: &mut Self::Memory) {}
}

/// For each memory that a walk ends with, the weight of each score.
pub(super) struct Ends<M> {
    pub tables: IndexMap<M, Table, FxBuildHasher>,
    pub total: UBig,
    room: Lease,
}

/// Declines if there are too many batches to tell their states apart.
pub(super) fn walk<R: Rule>(
    budget: &Budget,
    batches: Vec<Batch>,
    rule: &mut R,
) -> Result<Option<Ends<R::Memory>>> {
    let (faces, reach) = (batches.first().map_or(0, |batch| batch.ways.len()), rule.reach());
    let most = |batch: &Batch| if batch.is_rival { batch.count } else { batch.count.min(reach) };
    // No more than this have a field of a key each.
    if batches.len() > u64::BITS as usize {
        return Ok(None);
    }
    let hosts = hosts(&batches);
    // A field of a key also counts the dice that will join its batch.
    let most_in_field = |at: usize| {
        let guests =
            batches.iter().zip(&hosts).filter(|(_, host)| host.is_some_and(|(host, _)| host == at));
        let all = guests.fold(batches[at].count, |all, (guest, _)| all.saturating_add(guest.count));
        if hosts[at].is_some() {
            0
        } else if batches[at].is_rival {
            all
        } else {
            all.min(reach)
        }
    };
    let fields: Vec<_> = (0..batches.len()).map(most_in_field).collect();
    let key_bits: u32 = fields.iter().map(|&most| lane::bits(most)).sum();
    if key_bits > u64::BITS {
        return Ok(None);
    }
    let mut total = UBig::ONE;
    for batch in &batches {
        let steps = [
            size(most(batch)),
            size(most(batch)),
            faces.saturating_sub(2),
            big::power_width(&batch.total, batch.count),
        ];
        budget.afford(cost(steps) / 4)?;
        total = big::product(budget, &total, &big::power(budget, &batch.total, batch.count)?)?;
    }
    let width = big::width(&total);
    let mut table = Table::zeros(budget, 1, 1)?;
    table.row_mut(0)[0] = 1;
    let (mut lanes, mut shift) = (Vec::new(), 0);
    for (batch, field) in batches.into_iter().zip(fields) {
        let most = most(&batch).min(field);
        lanes.push(Lane::new(budget, batch, most, shift, width)?);
        shift += lane::bits(field);
    }
    let mut walker = Walker {
        budget,
        reach,
        scores: rule.scores(),
        rule,
        lanes,
        states: vec![State::default()],
        table,
        next: States::new(key_bits),
        moves: Vec::new(),
        scratch: vec![0; 2 * width],
        ends: Ends { tables: IndexMap::default(), total, room: Lease::default() },
    };
    for face in 0..faces {
        for (guest, host) in hosts.iter().enumerate() {
            if let Some((host, _)) = host.filter(|&(_, from)| from == face) {
                let [host, guest] =
                    walker.lanes.get_disjoint_mut([host, guest]).expect("they are two");
                host.absorb(budget, guest, face, reach)?;
            }
        }
        let shows = |lane: &Lane| !lane.batch.ways[face].is_zero();
        let last = walker.lanes.iter().rposition(shows);
        for at in 0..walker.lanes.len() {
            if shows(&walker.lanes[at]) {
                walker.advance(at, face, Some(at) == last)?;
            }
        }
    }
    Ok(Some(walker.ends))
}

/// For each batch, another whose weights are the same from its first face on, with that face. Below 9, a
/// d10 that has yet to be placed is a d8, so `(4d10+4d8)kh3` is walked as one batch that grows.
fn hosts(batches: &[Batch]) -> Vec<Option<(usize, usize)>> {
    let first_face =
        |batch: &Batch| batch.ways.iter().position(|ways| !ways.is_zero()).unwrap_or(0);
    let host_of = |guest: &Batch| {
        let from = first_face(guest);
        let fits = |host: &Batch| {
            !host.is_rival
                && !guest.is_rival
                && first_face(host) < from
                && host.ways[from..] == guest.ways[from..]
        };
        // The one that starts first is no other's guest.
        let host = (0..batches.len())
            .filter(|&at| fits(&batches[at]))
            .min_by_key(|&at| first_face(&batches[at]));
        host.map(|host| (host, from))
    };
    batches.iter().map(host_of).collect()
}

struct Walker<'a, R: Rule> {
    budget: &'a Budget<'a>,
    rule: &'a mut R,
    reach: u64,
    scores: RangeInclusive<i64>,
    lanes: Vec<Lane>,
    states: Vec<State<R::Memory>>,
    /// The polynomials of the states.
    table: Table,
    next: States<R::Memory>,
    moves: Vec<Move>,
    /// Two weights.
    scratch: Vec<u64>,
    ends: Ends<R::Memory>,
}

struct Move {
    from: u32,
    to: u32,
    gain: i32,
    /// The row of the lane's factors.
    factor: u32,
}

impl<R: Rule> Walker<'_, R> {
    /// Chooses how many dice of one batch show a face.
    fn advance(&mut self, at: usize, face: usize, closes: bool) -> Result<()> {
        let budget = self.budget;
        self.lanes[at].pass(budget, face)?;
        self.moves.clear();
        let mut room = Lease::default();
        for from in 0..self.states.len() {
            let (lane, state) = (&self.lanes[at], self.states[from]);
            let own = lane.placed(state.key);
            let left = lane.batch.count - own as u64;
            // Once so many more of ours are placed, the rest cannot matter and the state ends.
            let needed = if lane.batch.is_rival { u64::MAX } else { self.reach - state.placed };
            let known = (self.next.len(), self.moves.len());
            // On a batch's last face, all of its dice that are left must show it.
            for count in if lane.is_spent() { left } else { 0 }..needed.min(left + 1) {
                let mut next = State { key: lane.with_more(state.key, count), ..state };
                *if lane.batch.is_rival { &mut next.rivals } else { &mut next.placed } += count;
                let placing = Placing {
                    face,
                    from: state.placed,
                    to: next.placed,
                    rivals: next.rivals,
                    closes,
                };
                let gain = self.rule.place(&mut next.memory, &placing);
                (next.low, next.high) = (state.low + gain, state.high + gain);
                let to = self.next.add(next, self.rule.index(&next.memory));
                self.moves.push(Move {
                    from: from as u32,
                    to,
                    gain: gain as i32,
                    factor: lane.row_of(own, count as usize) as u32,
                });
            }
            let (states, moves) =
                ((self.next.len() - known.0) as u64, (self.moves.len() - known.1) as u64);
            budget.spend(moves * lookup_cost(self.next.len()))?;
            budget.extend(&mut room, 400 * states + 32 * moves)?;
            if left >= needed {
                self.finish(&state, at, face)?;
            }
        }

        let mut states = self.next.take();
        let mut rows = 0;
        for state in &mut states {
            state.row = rows;
            rows = size(rows + state.len());
        }
        let mut table = Table::zeros(budget, rows, self.state_width())?;
        self.spread(self.lanes[at].factors(), &states, &mut table)?;
        self.next.reuse(std::mem::replace(&mut self.states, states));
        self.table = table;
        Ok(())
    }

    /// The words that a state's weights now need. Each of the dice that it has placed, which are fewer
    /// than `reach`, is some die on some face so far.
    fn state_width(&self) -> usize {
        let most = self.scratch.len() / 2;
        if self.table.width() == most || self.lanes.iter().any(|lane| lane.batch.is_rival) {
            return most;
        }
        let choices: UBig = self.lanes.iter().map(Lane::choices).sum();
        let bits = (choices.bit_len() as u64).saturating_mul(self.reach.saturating_sub(1));
        most.min(size(bits / 64) + 1)
    }

    /// Adds each state's polynomial to those of the states that it moves to.
    fn spread(
        &self,
        factors: &Table,
        states: &[State<R::Memory>],
        table: &mut Table,
    ) -> Result<()> {
        for step in &self.moves {
            let (from, to) = (&self.states[step.from as usize], &states[step.to as usize]);
            let factor = row::trimmed(factors.row(step.factor as usize));
            self.budget.spend((from.len() * table.width() * factor.len()) as u64)?;
            let at = to.row + (from.low + i64::from(step.gain) - to.low) as usize;
            table.add_scaled(at, &self.table, from.rows(), factor);
        }
        Ok(())
    }

    /// Ends a state, whose last dice that matter are of this batch and show this face.
    fn finish(&mut self, state: &State<R::Memory>, at: usize, face: usize) -> Result<()> {
        let (width, needed) = (self.scratch.len() / 2, (self.reach - state.placed) as usize);
        self.budget.spend(cost([needed + self.lanes.len(), width, width + 2]))?;
        by_width(
            width,
            #[inline(always)]
            |width| {
                let (ways, product) = self.scratch[..2 * width].split_at_mut(width);
                self.lanes[at].ways_to_show(state.key, needed, ways);
                let others = self
                    .lanes
                    .iter()
                    .enumerate()
                    .filter(|(other, lane)| *other != at && lane.batch.count > 0);
                for (_, lane) in others {
                    product.fill(0);
                    row::add_product(product, ways, &lane.ways_to_come(state.key)[..width]);
                    ways.copy_from_slice(product);
                }
            },
        );
        let placing = Placing {
            face,
            from: state.placed,
            to: self.reach,
            rivals: state.rivals,
            closes: true,
        };
        let mut memory = state.memory;
        let gain = self.rule.place(&mut memory, &placing);
        self.rule.finish(&mut memory);
        let low = *self.scores.start();
        let table = match self.ends.tables.entry(memory) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let len = size(self.scores.end().abs_diff(low)) + 1;
                self.budget.extend(
                    &mut self.ends.room,
                    200 + cost([len, width, 8]).min(LEAST_COUNTED_BYTES),
                )?;
                new.insert(Table::zeros(self.budget, len, width)?)
            }
        };
        let ways = row::trimmed(&self.scratch[..width]);
        self.budget.spend(cost([state.len(), self.table.width(), ways.len()]))?;
        table.add_scaled((state.low + gain - low) as usize, &self.table, state.rows(), ways);
        Ok(())
    }
}
