//! Solving a game from one state: within bounds, with the edge far enough out, and then exactly if that is cheap.

use dice_core::internals::program::Id;
use dice_core::{Error, ErrorKind};
use dice_markov::play::{Begun, Worth};

use super::super::Planner;
use super::edge::{Look, may_gain_for_ever};
use super::moves::{Mover, Moves};
use super::{Found, Play, trouble};
use crate::method::Method;
use crate::process::{Meter, explain};
use crate::stop::{Attempt, Stop};
use crate::turn::Machine;

/// The work that making choices exact is worth, and how much more for each further search.
const PATIENCE: u64 = 150_000_000;
const PATIENCE_FOR_A_SEARCH: u64 = 50_000;
/// Fractions take at least this many times the work that bounds do.
const DEARER: u64 = 6;
/// The bounds have about 30 digits, of which a long game loses some.
const LEAST_TOLERANCE: f64 = 1e-20;
/// The error of a mean that rests on unresolved weight is that weight times a large result. It may be so many times the
/// tolerance, up to a limit that an infinite mean would pass.
const LEAKS: f64 = 1000.0;
const MOST_JUDGED_ERROR: f64 = 0.05;

/// An overflow beyond an edge that is this hard to reach is taken for a sign that the states have no end.
const UNLIKELY: f64 = 1e-3;

/// How sure the choices so far are.
#[derive(Debug, Default)]
pub(super) struct Exactness {
    /// What has been allowed for fractions beyond [`PATIENCE`], and what they have taken.
    allowed: u64,
    spent: u64,
    has_given_up: bool,
    /// The widest bounds of any choice that is not exact.
    error: f64,
    /// Whether any table has unresolved weight.
    pub leaks: bool,
}

impl Exactness {
    pub fn error(&self) -> Option<f64> {
        self.has_given_up.then_some(self.error)
    }

    /// Whether bounds are narrow enough to choose by.
    #[inline]
    fn accepts(&self, worth: &Worth, tolerance: f64) -> bool {
        let most =
            if self.leaks { (LEAKS * tolerance).clamp(1e-9, MOST_JUDGED_ERROR) } else { tolerance };
        worth.error() <= most * worth.mean().abs().max(1.0)
    }
}

impl Planner<'_> {
    /// Makes sure of the worth of a state, which is that of a choice or of the whole roll.
    #[inline]
    pub(super) fn settle(&mut self, state: usize, choice: Option<Id>) -> Attempt<()> {
        let tolerance = self.tolerance_of_play();
        let Found { game, edge, exactness, .. } = &mut self.play().found;
        if game.is_solved(state) && game.even_loop().is_none() {
            let worth = game.worth(state);
            let is_sure = match exactness.has_given_up {
                true => {
                    exactness.accepts(worth, tolerance)
                        && worth.error() + edge.doubt(worth) <= exactness.error
                }
                false => game.is_exact(state),
            };
            if is_sure && edge.is_clear_of(worth, tolerance) {
                edge.note_use(worth);
                return Ok(());
            }
        }
        let span = self.program.about(choice.unwrap_or(self.program.root().into())).span;
        let begun = self.play().found.game.begin(state).map_err(explain)?;
        self.deeper(|planner| planner.solve_from(state, begun)).map_err(|stop| match stop {
            // It is to have the place of the part that leads back, which an outer search knows.
            Stop::Failed(error) if error == trouble::circular() && self.searches() > 0 => {
                error.into()
            }
            stop => stop.or_at(span),
        })
    }

    pub(super) fn tolerance_of_play(&self) -> f64 {
        self.budget.tolerance().max(LEAST_TOLERANCE)
    }

    #[inline(never)]
    fn solve_from(&mut self, state: usize, begun: Begun) -> Attempt<()> {
        self.methods().note(Method::Play);
        let (tolerance, mut last) = (self.tolerance_of_play(), None::<Look>);
        let mut has_gone_back = false;
        let work = loop {
            let before = self.budget.spent();
            match (self.search(begun), last) {
                (Err(Stop::Failed(error)), Some(look))
                    if error.kind() == ErrorKind::Arithmetic && !has_gone_back =>
                {
                    let Found { game, edge, .. } = &mut self.play().found;
                    edge.go_back(game);
                    if look.reach > tolerance || look.has_moved {
                        return Err(if look.reach < UNLIKELY {
                            may_gain_for_ever(error)
                        } else {
                            error
                        }
                        .into());
                    }
                    (edge.is_judged, has_gone_back) = (true, true);
                    continue;
                }
                (searched, _) => searched?,
            }
            let (work, play) = (self.budget.spent() - before, self.play());
            if let Some(trap) = play.found.game.worth(state).trap() {
                return Err(play.trapped(trap).into());
            }
            let Found { game, edge, board, .. } = &mut play.found;
            if edge.is_clear_of(game.worth(state), tolerance) {
                edge.note_use(game.worth(state));
                break work;
            }
            let (look, states) =
                (Look::new(game.worth(state), work, last, tolerance), board.states.count());
            edge.widen(
                game,
                std::mem::replace(&mut board.nearest_cut, u64::MAX),
                last.replace(look),
                look,
            )?;
            self.budget.spend(100 + states as u64)?;
        };
        self.vouch_for(state, work)
    }

    /// Makes the choices from a solved state exact, or else notes their bounds. Finding those has taken so much `work`.
    pub(super) fn vouch_for(&mut self, state: usize, work: u64) -> Attempt<()> {
        let (budget, tolerance) = (self.budget, self.tolerance_of_play());
        while let Some(even) = self.play().found.game.even_loop() {
            if !self.make_exact(even, budget.left() / 2)? {
                return Err(trouble::unsure(false).into());
            }
            self.play().found.game.pass_even_loop();
        }
        let (before, exactness) = (budget.spent(), &mut self.play().found.exactness);
        exactness.allowed += PATIENCE_FOR_A_SEARCH;
        let left =
            (PATIENCE + exactness.allowed).saturating_sub(exactness.spent).min(budget.left() / 2);
        let is_wanted =
            !exactness.has_given_up && !budget.is_asked_to_approximate() && work < left / DEARER;
        let is_exact = is_wanted && self.make_exact(state, left)?;
        let Found { game, exactness, edge, .. } = &mut self.play().found;
        exactness.spent += budget.spent() - before;
        if is_exact {
            return Ok(());
        }
        let worth = game.worth(state);
        if !exactness.accepts(worth, tolerance) {
            return Err(trouble::unsure(exactness.leaks).into());
        }
        (exactness.has_given_up, exactness.error) =
            (true, exactness.error.max(worth.error() + edge.doubt(worth)));
        budget.expect_bounds();
        Ok(())
    }

    fn search(&mut self, begun: Begun) -> Attempt<()> {
        let play = self.play();
        (play.searches, play.machine.instructions) = (play.searches + 1, 0);
        let searched = self.add_states(begun);
        let play = self.play();
        play.searches -= 1;
        play.found.game.give_up(begun);
        searched.map_err(|stop| stop.map(|error| play.too_large(error)))
    }

    fn add_states(&mut self, begun: Begun) -> Attempt<()> {
        let (meter, mut moves) = (Meter::new(self.budget), Moves::default());
        loop {
            let play = self.play();
            let state = match play.found.game.next(begun, &meter) {
                Ok(Some(state)) => state,
                Ok(None) => return self.pay_for_play(),
                Err(error) => return Err(play.explain(error).into()),
            };
            moves.clear();
            let owner = self
                .with_sites(|mover| mover.expand(state, &mut moves, &mut |_: &Machine, _, _| {}))?;
            let play = self.play();
            play.found.game.give(owner, &moves.all);
            play.machine.instructions += 12 + 6 * moves.all.len() as u64;
            if play.machine.instructions > 2000 {
                self.pay_for_play()?;
            }
        }
    }

    /// It is false if that would take more work than is `left`.
    fn make_exact(&mut self, state: usize, left: u64) -> Attempt<bool> {
        let budget = self.budget;
        let Play { machine, found: Found { board, game, edge, .. }, .. } = self.play();
        let (meter, mut moves) = (Meter::new(budget), Moves::default());
        let mut mover = Mover { machine, board, edge: edge.at };
        let expand = &mut |state, all: &mut Vec<_>| {
            moves.clear();
            let owner = mover.expand(state, &mut moves, &mut |_: &Machine, _, _| {});
            dice_markov::Meter::spend(&meter, 2 * std::mem::take(&mut mover.machine.instructions))?;
            all.extend(&moves.all);
            Ok(owner.ok())
        };
        let is_exact =
            budget.attempt(left, || game.exactly(state, &meter, expand).map_err(explain))?;
        self.pay_for_play().map(|()| is_exact == Some(true))
    }

    #[inline]
    pub(super) fn pay_for_play(&mut self) -> Attempt<()> {
        let budget = self.budget;
        let Play { machine, found: Found { board, game, asked, .. }, room, paid, .. } = self.play();
        budget.spend(
            2 * std::mem::take(&mut machine.instructions) + std::mem::take(&mut machine.slow_work),
        )?;
        let noted = asked.as_ref().map_or(0, |asked| asked.bytes);
        let bytes = board.bytes() + game.bytes() + machine.values.bytes() + noted;
        if bytes > *paid {
            budget.extend(room, bytes - *paid)?;
            *paid = bytes;
        }
        Ok(())
    }
}

impl Play<'_> {
    /// Says how far a search had come when it met a limit.
    #[cold]
    fn too_large(&self, error: Error) -> Error {
        const MANY: usize = 100_000;
        let states = self.found.board.states.count();
        if error.limit().is_none() || states < MANY || self.searches > 0 {
            return error;
        }
        let message = format!(
            "the game is too large: it has more than {states} states, and {}",
            error.message()
        );
        error
            .with_message(message)
            .with_hint("pass on only what later choices need, such as a count in place of a pool")
    }
}
