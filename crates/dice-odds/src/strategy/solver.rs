//! A game that is kept between questions. Each question gets a planner of its own, which goes on from the last.

use dice_core::internals::resolve;
use dice_core::{Error, ErrorKind, Expr, Result};

use crate::budget::Budget;
use crate::method::Methods;
use crate::plan::{Ceilings, Found, Planner, Play, too_rare};
use crate::pool::{Engine, KnownDice};
use crate::solve::game_of;
use crate::stop::{Attempt, Stop};
use crate::turn::{Machine, Memory, Turn};
use crate::{Options, PlayBounds};

#[derive(Debug)]
pub(super) struct Solver {
    pub roll: Expr,
    options: Options,
    turn: Box<Turn>,
    ceilings: Ceilings,
    /// It is lent out during a question.
    kept: Option<(Memory, Found, KnownDice)>,
    /// That of all the questions which have solved anything. They share one limit, and looking up an answer is free.
    work: u64,
}

impl Solver {
    /// With `notes_choices` it can give advice.
    pub fn new(roll: &Expr, options: Options, notes_choices: bool) -> Result<Self> {
        options.check_tolerance()?;
        let (program, budget) = (resolve(roll)?, Budget::new(&options));
        let (turn, ceilings) =
            (game_of(&budget, program)?, Ceilings::find(&budget, program, None, None)?);
        let found = Found::new(&turn, program, notes_choices);
        let kept = Some((Machine::new(&turn, program).into_memory(), found, KnownDice::default()));
        let work = budget.spent();
        drop(budget);
        Ok(Self { roll: roll.clone(), options, turn, ceilings, kept, work })
    }

    pub fn bounds(&self) -> Option<PlayBounds> {
        self.kept.as_ref()?.1.bounds()
    }

    pub fn ask<T>(&mut self, question: impl Fn(&mut Planner) -> Attempt<T>) -> Result<T> {
        let (program, options) = (resolve(&self.roll)?, &self.options);
        let budget = Budget::after(options, self.work);
        let methods = Methods { off: options.off, log: options.log.as_deref(), budget: &budget };
        let answer = budget.falling_back(&mut || {
            let (memory, found, dice) = self.kept.take().ok_or_else(interrupted)?;
            let (size, engine) = (found.size(), Engine::new(methods, options.tolerance() / 4.0));
            let mut planner = Planner::new(engine.with_dice(dice), program, &self.ceilings);
            planner.play = Some(Play::new(Machine::resume(&self.turn, program, memory), found));
            let answer = planner.within_the_stack(&question);
            let (play, dice) = planner.into_game();
            let (memory, found) = play.ok_or_else(interrupted)?.into_parts();
            if found.size() > size || answer.is_err() {
                self.work = budget.spent();
            }
            self.kept = Some((memory, found, dice));
            answer.map_err(|stop| {
                if matches!(stop, Stop::NothingYet) { too_rare() } else { stop.into_error() }
            })
        });
        answer.map_err(|error| program.attribute(error))
    }
}

#[cold]
fn interrupted() -> Error {
    Error::new(ErrorKind::Cancelled, "a watcher panicked while the game was being solved")
}
