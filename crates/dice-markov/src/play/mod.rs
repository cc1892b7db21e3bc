//! The best way to play a game of choices and chances, within proven bounds, and exactly where that is cheap.
//!
//! ```
//! use dice_markov::Unlimited;
//! use dice_markov::play::{Game, Move, Owner, Term};
//! use dice_markov::Target;
//!
//! // Take 1, or toss a coin for 0 or 3.
//! let mut game = Game::default();
//! let toss = game.add_chances(vec![1_u8.into(); 2], &2_u8.into());
//! let [none, one, three] = [0, 1, 3].map(|prize| game.add_term(prize.into(), 0.into(), 0.0));
//! let search = game.begin(0)?;
//! while let Some(state) = game.next(search, &Unlimited)? {
//!     let (owner, moves) = match state {
//!         0 => (Owner::Most, [(Move::END, one), (Target::state(1), Term::SAME)]),
//!         _ => (Owner::Chance(toss), [(Move::END, none), (Move::END, three)]),
//!     };
//!     game.give(owner, &[0, 1].map(|at| Move { to: moves[at].0, term: moves[at].1, place: at as u32 }));
//! }
//! assert_eq!((game.worth(0).mean(), game.worth(0).taken()), (1.5, 1));
//! # Ok::<(), dice_markov::Error>(())
//! ```
//!
//! A move gives `gain + factor × x`, where x is the result from the state that it leads to. Only means are found.
//! The game asks for the moves of each state as it comes to them, and solves each strongly connected component as soon
//! as that is complete. It then keeps a [`Worth`] for each state and no moves, so a game of 150 million moves fits.

mod arena;
mod exact;
mod improve;
mod linear;
mod looping;
mod search;
mod wide;
mod worth;

use dashu_int::UBig;
use dashu_ratio::RBig;

use crate::meter::bytes_of;
use crate::{Error, Meter, Result, Target};
use exact::Exact;
pub use exact::Expand;
use search::{Event, Search};
pub use worth::Worth;
use worth::{Amounts, Figures};

/// No result is larger, since it has 64 bits.
pub const LARGEST_RESULT: f64 = (1_u64 << 63) as f64;

/// What has been found of a game. Its states are numbered by the caller.
#[derive(Debug, Default)]
pub struct Game {
    figures: Figures,
    search: Search,
    /// By state. One that is not solved may have any.
    worths: Vec<Worth>,
    exact: Exact,
    looping: looping::Spare,
    /// States of loops with gains that came out even, as `best(0, d3-2 + f)` does. Only exact numbers can show that they are.
    even: Vec<usize>,
}

/// Who decides which move is made from a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// Each move has the chance at its place in this list.
    Chance(Lottery),
    /// A player who wants the highest mean.
    Most,
    /// One who wants the lowest.
    Least,
}

/// A list of chances in a [`Game`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lottery(u32);

/// A gain and a factor in a [`Game`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term(u32);

/// One way on from a state.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    /// A state, [`Move::END`] or [`Move::EDGE`].
    pub to: Target,
    /// What it makes of the result from there.
    pub term: Term,
    /// Its place among the chances, or the number by which [`Worth::taken`] names it.
    pub place: u32,
}

/// A search that has been [begun](Game::begin).
#[derive(Clone, Copy, Debug)]
pub struct Begun {
    root: usize,
    open: usize,
    path: usize,
}

impl Term {
    /// It gains nothing, and passes the result on.
    pub const SAME: Self = Self(0);
}

impl Move {
    /// The game is over, and the gain is its result.
    pub const END: Target = Target::END;
    /// The game goes on, and is not followed. It counts as 0, and [`Worth::reach`] tells how much that matters.
    pub const EDGE: Target = Target::LOST;
}

impl Owner {
    /// 1 for a player who wants more, -1 for one who wants less, and otherwise 0.
    fn side(self) -> f64 {
        match self {
            Self::Chance(_) => 0.0,
            Self::Most => 1.0,
            Self::Least => -1.0,
        }
    }
}

impl Game {
    /// Adds a list of chances. If they fall short of their total, the rest is taken to go as they do.
    pub fn add_chances(&mut self, ways: Vec<UBig>, total: &UBig) -> Lottery {
        self.figures.add_chances(ways, total)
    }

    /// Adds a gain, which may be wrong by `error`, and a factor.
    pub fn add_term(&mut self, gain: RBig, factor: RBig, error: f64) -> Term {
        self.figures.add_term(gain, factor, error)
    }

    /// Sets out to solve a state. This may be done while the moves of another are being found.
    ///
    /// # Errors
    /// If the state is one whose worth waits for those moves.
    pub fn begin(&mut self, root: usize) -> Result<Begun> {
        self.search.begin(root)
    }

    /// Goes on until it needs the moves of a state. It must then be [given](Self::give) those.
    ///
    /// # Errors
    /// If a loop has no best play, or that cannot be proven. The search must then be [given up](Self::give_up).
    #[inline]
    pub fn next(&mut self, begun: Begun, meter: &dyn Meter) -> Result<Option<usize>> {
        loop {
            match self.search.next(begun)? {
                Event::Done => return Ok(None),
                Event::Needs(state) => {
                    if state >= self.worths.len() {
                        self.grow(state);
                    }
                    return Ok(Some(state));
                }
                Event::Alone(state) => {
                    let (owner, moves) = self.search.last();
                    self.worths[state] = self.amounts().of_state(state, owner, moves);
                    if self.worths[state].mean().abs() > LARGEST_RESULT {
                        return Err(Error::Play(Trouble::Huge, state));
                    }
                }
                Event::Loop => self.solve_loop(meter)?,
            }
            self.search.close();
        }
    }

    /// Gives the state that was asked for its moves, of which there is at least one.
    #[inline]
    pub fn give(&mut self, owner: Owner, moves: &[Move]) {
        self.search.give(owner, moves);
    }

    /// Forgets the states that a search has not yet solved.
    pub fn give_up(&mut self, begun: Begun) {
        self.search.give_up(begun);
    }

    /// Whether a state has its worth.
    #[inline]
    pub fn is_solved(&self, state: usize) -> bool {
        self.search.is_solved(state)
    }

    /// That of a state which has been solved.
    #[inline]
    pub fn worth(&self, state: usize) -> &Worth {
        &self.worths[state]
    }

    /// What a move of a solved state is worth, unless the game could then never end.
    pub fn mean_of(&self, next: Move) -> Option<f64> {
        Some(self.amounts().of_move(next).mean.rough()).filter(|mean| !mean.is_nan())
    }

    /// About how likely the move at a place is.
    pub fn chance(&self, lottery: Lottery, place: u32) -> f64 {
        self.figures.chances(lottery)[place as usize].rough()
    }

    /// Has each state that can come to the edge solved again when it is next met. Until then it keeps its worth.
    pub fn forget_the_edge(&mut self) {
        for (state, _) in self.worths.iter().enumerate().filter(|(_, it)| it.reach() > 0.0) {
            self.search.forget(state);
            self.exact.forget(state);
        }
        self.even.retain(|&state| self.search.is_solved(state));
    }

    /// A state that must be solved [exactly](Self::exactly) before any bounds can be trusted.
    #[inline]
    pub fn even_loop(&self) -> Option<usize> {
        self.even.last().copied()
    }

    /// Notes that it has been.
    pub fn pass_even_loop(&mut self) {
        self.even.pop();
    }

    /// Whether another of the moves of a player's state may be as good as that which is taken.
    pub fn has_a_tie(&self, state: usize, moves: &[Move]) -> bool {
        let (worth, amounts) = (&self.worths[state], self.amounts());
        let ties = |next: Move| {
            [1.0, -1.0].iter().all(|&side| amounts.of_move(next).ties(&worth.into(), side))
        };
        moves.iter().any(|&next| next.place != worth.taken() && ties(next))
    }

    /// About how much memory it holds.
    #[inline]
    pub fn bytes(&self) -> u64 {
        bytes_of(&self.worths) + self.search.bytes() + self.figures.bytes + self.exact.bytes()
    }

    #[inline]
    fn amounts(&self) -> Amounts<'_> {
        Amounts { figures: &self.figures, worths: &self.worths }
    }

    /// It grows by an eighth, since these are most of a large game's memory.
    #[inline(never)]
    fn grow(&mut self, state: usize) {
        let len = state + 64 + state / 8;
        self.worths.reserve_exact(len - self.worths.len());
        self.worths.resize(len, Worth::END);
    }
}

/// The error for a state that has come back to itself from within the finding of its moves.
fn circular() -> Error {
    Error::Play(Trouble::Circular, 0)
}

/// Why a game has no best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// The moves of a state depend on its own worth.
    Circular,
    /// Going round a loop once more is always better.
    Unbounded,
    /// Two players could together keep to a loop for ever.
    Stalemate,
    /// A loop multiplies its result faster than it ends.
    Grows,
    /// A mean is larger than any [result](LARGEST_RESULT).
    Huge,
    /// A loop is left so seldom that its bounds cannot be proven.
    Unproven,
}
