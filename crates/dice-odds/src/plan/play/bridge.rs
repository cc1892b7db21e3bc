//! Asking about a choice from the turn of the odds, whose words are not the game's.

use dice_core::internals::program::Id;
use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::super::Planner;
use super::super::held::Held;
use super::Taken;
use crate::stop::Attempt;
use crate::turn::{Machine, Site, Word};

/// The words that are not whole numbers, in each direction.
#[derive(Default)]
pub(in crate::plan) struct Bridge {
    there: HashMap<Word, Word, FxBuildHasher>,
    back: HashMap<Word, Word, FxBuildHasher>,
    names: Vec<Word>,
}

impl Bridge {
    /// Gives the site of a choice its outputs.
    #[inline(never)]
    pub fn answer(
        &mut self,
        planner: &mut Planner,
        (machine, held): (&mut Machine, &mut Held),
        (site, id): (&Site, Id),
    ) -> Attempt<()> {
        self.names.clear();
        let mut registers = &site.names[..];
        for &slot in planner.program.effects(id).names() {
            while let [(other, _), rest @ ..] = registers
                && *other < slot
            {
                registers = rest;
            }
            let word =
                match registers.first().filter(|(same, _)| *same == slot).map(|it| machine[it.1]) {
                    Some(word) if word.as_whole().is_some() => word,
                    Some(word) => *(self.there.entry(word)).or_insert_with(|| {
                        planner.play().word(held.binding(&machine.values, word))
                    }),
                    // It was in force before the process began.
                    None => {
                        let binding = planner.names[slot].clone();
                        planner.play().word(binding)
                    }
                };
            self.names.push(word);
        }
        let Taken { branch, mut option } = planner.decide(id, &self.names)?;
        if option.as_whole().is_none() {
            let ours = || held.word(&mut machine.values, planner.play().binding(option));
            option = *self.back.entry(option).or_insert_with(ours);
        }
        machine.instructions += 20;
        machine.write(&site.outputs, &[Word::place(branch), option]);
        Ok(())
    }
}
