//! What a solved game says to do in one situation, such as that which a roller has come to.

use dice_core::internals::program::{Id, Slot};
use dice_core::internals::rules::Menu;
use dice_core::internals::{Kind, Offer, Rolled, kind};
use dice_core::{Die, Shown, Value};

use super::super::Planner;
use super::super::names::Binding;
use super::moves::{Moves, OTHERWISE};
use crate::pool::{Hand, Member};
use crate::stop::{Attempt, Stop};
use crate::strategy::Situation;
use crate::turn::Machine;

impl Planner<'_> {
    /// The state of the choice that a roller has come to, once it is solved.
    fn state_of(&mut self, offer: &Offer) -> Attempt<usize> {
        let mut words = Vec::with_capacity(offer.names.len());
        for (&slot, (_, rolled)) in
            self.program.effects(offer.node).names().iter().zip(&offer.names)
        {
            let binding = match rolled {
                Rolled::Total(value) => Binding::Total(value.clone()),
                Rolled::Pool(members) => self.hand_of(slot, members)?,
            };
            words.push(self.play().word(Some(binding)));
        }
        self.solved_choice(offer.node, &words)
    }

    pub(super) fn hand_of(
        &mut self,
        slot: Slot,
        members: &[(Value, Option<Die>)],
    ) -> Attempt<Binding> {
        let (uses, mut hand) = (&self.program[slot].uses, Hand::with_capacity(members.len()));
        for (value, die) in members {
            let matters = |die: &&Die| {
                uses.draws || !(die.is_numeric() || matches!(kind(die), Kind::Defined { .. }))
            };
            let die = die.as_ref().filter(matters).map(|die| self.die_id(die)).transpose()?;
            hand.push(Member { value: value.clone(), die });
        }
        self.engine.arrange(&mut hand, uses);
        Ok(Binding::Hand(hand.into()))
    }

    /// The place of the best among the options that a roller offers.
    pub(crate) fn best_of(&mut self, offer: &Offer) -> Attempt<usize> {
        let state = self.state_of(offer)?;
        let taken = self.play().found.game.worth(state).taken();
        offer.places.binary_search(&taken).map_err(|_| Stop::Declined)
    }

    pub(crate) fn situation_of(&mut self, offer: &Offer) -> Attempt<Situation> {
        let state = self.state_of(offer)?;
        let names = offer.names.iter().map(|(_, rolled)| rolled.into()).collect();
        self.situation(offer.node, state, names)?.ok_or(Stop::Declined)
    }

    /// `None` if it has no option.
    pub(super) fn situation(
        &mut self,
        id: Id,
        state: usize,
        names: Vec<Shown>,
    ) -> Attempt<Option<Situation>> {
        let (choice, mut moves) =
            (self.program.choice(id).expect("it is a choice"), Moves::default());
        self.with_sites(|mover| mover.expand(state, &mut moves, &mut |_: &Machine, _, _| {}))?;
        // Options that tie within their bounds may not in truth, and away from best play nothing has yet looked.
        let game = &self.play().found.game;
        if !game.is_exact(state) && game.has_a_tie(state, &moves.all) {
            self.vouch_for(state, 0)?;
        }
        let (place, mut options) = (self.play().found.game.worth(state).taken(), Vec::new());
        if place == OTHERWISE {
            return Ok(None);
        }
        self.budget.spend(200 * moves.all.len() as u64)?;
        for &next in &moves.all {
            let option = match choice.menu {
                Menu::Listed(_) => choice.listed(next.place as usize),
                Menu::Among { .. } => {
                    let word = self.with_sites(|mover| mover.taken(state, next.place))?.option;
                    self.play().shown(word).ok_or(Stop::Declined)?
                }
            };
            options.push((option, self.play().found.game.mean_of(next)));
        }
        let best = moves.all.partition_point(|next| next.place < place);
        Ok(Some(Situation { names, options, best }))
    }
}
