//! Tarjan's search for components, on states whose moves are asked for as it goes.

use super::{Begun, Move, Owner, circular};
use crate::meter::bytes_of;
use crate::{Result, Target};

const UNMET: u32 = u32::MAX;
/// It is too high to lower any rank.
const SOLVED: u32 = u32::MAX - 1;

#[derive(Debug, Default)]
pub(super) struct Search {
    /// By state. That of an open one is its place among those.
    ranks: Vec<u32>,
    /// The states whose component is not complete, and their moves.
    open: Vec<Open>,
    moves: Vec<Move>,
    path: Vec<Visit>,
    /// The ranks of the open states that the path has left, in that order.
    left: Vec<u32>,
    /// The rank of the first state of the component that is complete.
    head: usize,
}

#[derive(Clone, Copy, Debug)]
struct Open {
    state: u32,
    owner: Owner,
    first: u32,
    end: u32,
}

#[derive(Debug)]
struct Visit {
    rank: u32,
    /// The lowest rank that it is known to lead to.
    lowest: u32,
    next: u32,
}

pub(super) enum Event {
    Needs(usize),
    /// A state that is in no loop is complete.
    Alone(usize),
    Loop,
    Done,
}

impl Search {
    pub fn begin(&mut self, root: usize) -> Result<Begun> {
        let begun = Begun { root, open: self.open.len(), path: self.path.len() };
        if self.rank(root) < SOLVED { Err(circular()) } else { Ok(begun) }
    }

    #[inline]
    pub fn next(&mut self, begun: Begun) -> Result<Event> {
        while self.path.len() > begun.path {
            let Visit { rank, mut lowest, mut next } = self.path[self.path.len() - 1];
            let Open { state, end, .. } = self.open[rank as usize];
            while next < end {
                match self.moves[next as usize].to.as_state().map(|to| (to, self.rank(to))) {
                    Some((to, UNMET)) => {
                        *self.path.last_mut().expect("it is on the path") =
                            Visit { rank, lowest, next };
                        return Ok(self.enter(to));
                    }
                    Some((_, theirs)) => lowest = lowest.min(theirs),
                    None => {}
                }
                next += 1;
            }
            if (lowest as usize) < begun.open {
                return Err(circular());
            }
            self.path.pop();
            self.left.push(rank);
            if lowest >= rank {
                self.head = rank as usize;
                return Ok(if lowest == rank { Event::Loop } else { Event::Alone(state as usize) });
            }
            let parent = self.path.last_mut().expect("it leads back to an earlier state");
            parent.lowest = parent.lowest.min(lowest);
        }
        Ok(if self.is_solved(begun.root) { Event::Done } else { self.enter(begun.root) })
    }

    #[inline]
    fn enter(&mut self, state: usize) -> Event {
        if state >= self.ranks.len() {
            self.ranks.resize(state + 1, UNMET);
        }
        let (rank, first) = (self.open.len() as u32, self.moves.len() as u32);
        self.ranks[state] = rank;
        self.open.push(Open { state: state as u32, owner: Owner::Most, first, end: first });
        self.path.push(Visit { rank, lowest: SOLVED, next: first });
        Event::Needs(state)
    }

    #[inline]
    pub fn give(&mut self, owner: Owner, moves: &[Move]) {
        self.moves.extend_from_slice(moves);
        let open = self.open.last_mut().expect("a state was asked for");
        (open.owner, open.end) = (owner, self.moves.len() as u32);
    }

    /// The owner and the moves of the state that is [alone](Event::Alone).
    #[inline]
    pub fn last(&self) -> (Owner, &[Move]) {
        let Open { owner, first, end, .. } = self.open[self.head];
        (owner, &self.moves[first as usize..end as usize])
    }

    /// The states of the complete component, each after those that the search went on to from it. Few moves then lead
    /// to a later one.
    pub fn members(&self) -> impl ExactSizeIterator<Item = (usize, Owner, &[Move])> + Clone {
        self.ranks_of_members().iter().map(|&rank| {
            let Open { state, owner, first, end } = self.open[rank as usize];
            (state as usize, owner, &self.moves[first as usize..end as usize])
        })
    }

    /// Gives the place among those members that a move leads to, if any.
    pub fn places(&self) -> impl Fn(Target) -> Option<u32> {
        let mut places = vec![0; self.open.len() - self.head];
        (0..)
            .zip(self.ranks_of_members())
            .for_each(|(at, &it)| places[it as usize - self.head] = at);
        move |to| places.get((self.rank(to.as_state()?) as usize).wrapping_sub(self.head)).copied()
    }

    fn ranks_of_members(&self) -> &[u32] {
        &self.left[self.left.len() - (self.open.len() - self.head)..]
    }

    /// Notes that the complete component has been solved.
    #[inline]
    pub fn close(&mut self) {
        self.left.truncate(self.left.len() - (self.open.len() - self.head));
        self.take_off(self.head, SOLVED);
    }

    pub fn give_up(&mut self, begun: Begun) {
        self.path.truncate(begun.path);
        while self.left.pop_if(|rank| *rank as usize >= begun.open).is_some() {}
        if begun.open < self.open.len() {
            self.take_off(begun.open, UNMET);
        }
    }

    #[inline]
    fn take_off(&mut self, first: usize, rank: u32) {
        self.moves.truncate(self.open[first].first as usize);
        self.open[first..].iter().for_each(|open| self.ranks[open.state as usize] = rank);
        self.open.truncate(first);
    }

    pub fn forget(&mut self, state: usize) {
        if self.is_solved(state) {
            self.ranks[state] = UNMET;
        }
    }

    #[inline]
    pub fn is_solved(&self, state: usize) -> bool {
        self.rank(state) == SOLVED
    }

    #[inline]
    fn rank(&self, state: usize) -> u32 {
        self.ranks.get(state).copied().unwrap_or(UNMET)
    }

    #[inline]
    pub fn bytes(&self) -> u64 {
        bytes_of(&self.ranks) + 2 * bytes_of(&self.open) + bytes_of(&self.moves)
    }
}
