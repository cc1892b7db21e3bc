//! The dice that an engine has met, each with a number.

use std::rc::Rc;

use dice_core::internals::rules::Criterion;
use dice_core::internals::{Kind, defined, kind};
use dice_core::{Die, Result};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Engine, Horizon, Pool};
use crate::algebra::{Odds, footprint};
use crate::budget::{Lease, cost};

/// A die that an engine has met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct DieId(u32);

#[derive(Default)]
pub(super) struct Dice {
    all: IndexSet<Die, FxBuildHasher>,
    /// The odds of one roll of each die that is a definition, by the number in its kind.
    defined: Vec<Rc<Odds>>,
    room: Lease,
}

/// The dice of an engine, for another to go on with.
#[derive(Debug, Default)]
pub(crate) struct KnownDice(IndexSet<Die, FxBuildHasher>, Vec<Odds>);

impl Engine<'_> {
    pub fn into_dice(self) -> KnownDice {
        KnownDice(self.dice.all, self.dice.defined.into_iter().map(Rc::unwrap_or_clone).collect())
    }

    pub fn with_dice(mut self, KnownDice(all, defined): KnownDice) -> Self {
        (self.dice.all, self.dice.defined) = (all, defined.into_iter().map(Rc::new).collect());
        self
    }

    /// Gives a die its id, which is the same for equal dice.
    pub fn meet(&mut self, die: &Die) -> Result<DieId> {
        let bytes = match kind(die) {
            Kind::Listed(list) => {
                list.faces.iter().map(|face| 40 + 2 * footprint(face.value())).sum()
            }
            _ => 0,
        };
        self.budget.spend(30 + bytes / 8)?;
        let Dice { all, room, .. } = &mut self.dice;
        let (at, is_new) = all.insert_full(die.clone());
        if is_new {
            self.budget.extend(room, 100 + bytes)?;
        }
        Ok(DieId(at as u32))
    }

    /// The same for a definition, which has these odds. They are better in each round, if it comes back to itself.
    #[inline(never)]
    pub fn meet_defined(&mut self, odds: Rc<Odds>) -> Result<DieId> {
        let known = &mut self.dice.defined;
        self.budget.spend(cost([known.len(), 2]))?;
        let is_same = |it: &Rc<Odds>| {
            Rc::ptr_eq(it, &odds) || (it.tail.is_none() && it.lists_the_same(&odds))
        };
        let number = known.iter().rposition(is_same).unwrap_or(known.len());
        let die = defined(number as u32, odds.yields());
        known.extend((number == known.len()).then_some(odds));
        self.meet(&die)
    }

    /// So many of a die's faces, or all of them if it has no more.
    pub fn dealt(&mut self, count: u64, deck: &Die) -> Result<Pool> {
        let cards = self.roll(kind(deck), &Horizon::open(self, &Pool::default()))?;
        Ok(Pool::dealt(count, cards, kind(deck).lists().then(|| self.meet(deck)).transpose()?))
    }

    pub(super) fn kind(&self, die: DieId) -> &Kind {
        kind(&self.dice.all[die.0 as usize])
    }

    /// The odds of one roll of a die, if it is a definition.
    pub(super) fn defined_odds(&self, die: &Kind) -> Option<&Odds> {
        match *die {
            Kind::Defined { function, .. } => Some(&self.dice.defined[function as usize]),
            _ => None,
        }
    }

    /// Whether every roll of a die passes a test.
    pub(super) fn always(&self, die: DieId, test: &Criterion) -> bool {
        let passes =
            |odds: &Odds| odds.entries().all(|(value, _)| test.matches(&value) == Ok(true));
        match self.defined_odds(self.kind(die)) {
            Some(odds) => odds.tail.is_none() && passes(odds),
            None => self.kind(die).always(test),
        }
    }
}
