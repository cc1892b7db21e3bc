//! Best play: which option each choice takes.
//!
//! To the rest of the planner a choice is an `if`, whose verdict comes from here. The first that is asked for starts a
//! search of the [game](dice_markov::play) from that choice on, for means alone. Later ones are mostly found in it.
//!
//! ```text
//! choice ─door─▶ state ─moves─▶ states ─▶ dice_markov::play ─▶ worths ─▶ the option
//!                          ╰─ sites, and the means of all that leads nowhere, from the planner
//! ```
//!
//! The planner may come to other choices as it answers, as for `best(0, max(f(n-1), 3))`. Their searches go on top of this one.

mod bridge;
mod edge;
mod moves;
mod offer;
mod search;
mod sites;
mod survey;
mod trouble;

use dashu_int::UBig;
use dice_core::Shown;
use dice_core::internals::program::{Id, Program};
use dice_markov::play::Game;

use super::Planner;
use super::choice::Visit;
use super::names::Binding;
use crate::PlayBounds;
use crate::algebra::Tail;
use crate::budget::Lease;
use crate::stop::{Attempt, Stop};
use crate::turn::{Machine, Memory, Turn, Word};
pub(super) use bridge::Bridge;
use edge::Edge;
use moves::{Board, Mover};
pub(crate) use trouble::circular;

/// All that has been found of a game. It outlives its planner, so that a roller can go on asking.
#[derive(Debug)]
pub(crate) struct Found {
    board: Board,
    game: Game,
    edge: Edge,
    exactness: search::Exactness,
    /// The choices that the planner has asked about, each with its names, if they are being noted.
    asked: Option<survey::Asked>,
}

pub(crate) struct Play<'a> {
    machine: Machine<'a>,
    found: Found,
    /// How many searches are under way.
    searches: usize,
    room: Lease,
    paid: u64,
}

/// The branch that a choice takes, and what its name then stands for.
#[derive(Clone, Copy)]
struct Taken {
    branch: usize,
    option: Word,
}

impl Found {
    /// With `notes_choices`, it can be [surveyed](Planner::advice).
    pub fn new(turn: &Turn, program: &Program, notes_choices: bool) -> Self {
        let mut game = Game::default();
        let board = Board::new(turn, program, &mut game);
        let (edge, exactness) = (Edge::new(program), search::Exactness::default());
        Self { board, game, edge, exactness, asked: notes_choices.then(Default::default) }
    }

    /// It grows whenever anything is solved.
    pub fn size(&self) -> usize {
        self.board.size() + self.edge.widenings
    }

    /// What its answers rest on, unless they are exact and of the whole game.
    pub fn bounds(&self) -> Option<PlayBounds> {
        let (error, edge) = (self.exactness.error(), self.edge.met());
        let is_judged = self.edge.is_judged || self.exactness.leaks;
        (error.is_some() || edge.is_some()).then_some(PlayBounds { error, edge, is_judged })
    }
}

impl<'a> Play<'a> {
    #[inline(never)]
    pub fn start(turn: &'a Turn, program: &'a Program) -> Box<Self> {
        Self::new(Machine::new(turn, program), Found::new(turn, program, false))
    }

    pub fn new(machine: Machine<'a>, found: Found) -> Box<Self> {
        Box::new(Self { machine, found, searches: 0, room: Lease::default(), paid: 0 })
    }

    pub fn found(&self) -> &Found {
        &self.found
    }

    pub fn into_parts(self) -> (Memory, Found) {
        (self.machine.into_memory(), self.found)
    }

    #[inline]
    fn mover(&mut self) -> Mover<'_, 'a> {
        Mover { machine: &mut self.machine, board: &mut self.found.board, edge: self.found.edge.at }
    }

    fn word(&mut self, binding: Option<Binding>) -> Word {
        self.found.board.tables.held.word(&mut self.machine.values, binding)
    }

    /// `None` for a name that stands for no more than the answers about its dice.
    fn shown(&self, word: Word) -> Option<Shown> {
        match self.binding(word)? {
            Binding::Total(value) => Some(Shown::Value(value)),
            Binding::Hand(hand) => {
                Some(Shown::Pool(hand.iter().map(|it| it.value.clone()).collect()))
            }
            Binding::Answers(..) | Binding::Unrolled(_) => None,
        }
    }

    fn binding(&self, word: Word) -> Option<Binding> {
        self.found.board.tables.held.binding(&self.machine.values, word)
    }
}

impl<'a> Planner<'a> {
    /// Visits the branch that a choice takes, for what its names now stand for.
    #[inline(never)]
    pub(super) fn chosen_branch(&mut self, id: Id, visit: &mut Visit<'_, 'a>) -> Attempt<Tail> {
        if self.reads_unrolled(id) {
            return Err(Stop::Declined);
        }
        let (program, choice) = (self.program, self.program.choice(id).expect("it is a choice"));
        let names = Vec::from_iter(self.names.of(program.effects(id).names()).cloned());
        self.budget.spend(100 + Binding::bytes_of(names.iter()))?;
        let words = Vec::from_iter(names.into_iter().map(|binding| self.play().word(binding)));
        let Taken { branch, option } = self.decide(id, &words)?;
        let name = choice.name().map(|name| (name, self.play().binding(option)));
        self.with_all(name, |planner| {
            visit(planner, choice.branches[branch], &UBig::ONE, &UBig::ONE)
        })?;
        Ok(Tail::None)
    }

    /// For a choice whose names stand for these.
    #[inline]
    fn decide(&mut self, id: Id, names: &[Word]) -> Attempt<Taken> {
        if let Some(asked) = &mut self.play().found.asked {
            asked.note(id, names);
        }
        let state = self.solved_choice(id, names)?;
        let place = self.play().found.game.worth(state).taken();
        self.with_sites(|mover| mover.taken(state, place))
    }

    /// The state of such a choice, once it has been solved.
    #[inline]
    fn solved_choice(&mut self, id: Id, names: &[Word]) -> Attempt<usize> {
        let state = self.with_sites(|mover| mover.through_door(id, names))?;
        self.settle(state, Some(id)).map(|()| state)
    }

    /// How many searches for best play are under way.
    #[inline]
    pub(super) fn searches(&self) -> usize {
        self.play.as_ref().map_or(0, |play| play.searches)
    }

    #[inline]
    fn play(&mut self) -> &mut Play<'a> {
        self.play.as_mut().expect("a roll that chooses is given its game")
    }
}
