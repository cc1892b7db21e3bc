//! `best` and `worst`: listing the options, and rolling the one that the chooser takes.

use std::ops::Range;

use super::Randomness;
use super::machine::{Machine, Next};
use super::part::Rolled;
use super::record::{NONE, Record};
use super::scratch::{Member, Scratch, Task, Want};
use crate::choose::{Offer, Shown};
use crate::program::{Choice, Id, Slot};
use crate::rules::{self, Listed, Menu, Parts, cost};
use crate::{Error, Result};

/// The options that are being put to their `where`. That has no choice in it, so there is only one list.
#[derive(Clone, Debug, Default)]
pub(super) struct Listing {
    pool: Range<usize>,
    /// `None` if each member is an option.
    parts: Option<Parts>,
    tried: usize,
    passed: Vec<u32>,
}

impl<S: Randomness, R: Record> Machine<'_, S, R> {
    /// `None` once the option has been rolled. While that goes on, the task's `place` is one more
    /// than where the option's members start.
    #[inline(never)]
    pub(super) fn choose(&mut self, want: Want, task: &mut Task) -> Result<Option<Next>> {
        if task.place > 0 {
            task.place -= 1;
            return Ok(None);
        }
        let choice = self.program.choice(task.node).expect("it is a choice");
        let branch = match *choice.menu {
            Menu::Listed(ref options) => {
                let operands = self.program.operands(task.node);
                if task.done < operands.len() - options.len() {
                    return Ok(Some(Next::Roll(operands[task.done], Want::Number)));
                }
                self.listed(choice, options, task)?
            }
            Menu::Among { pool, .. } if task.done == 0 => return Ok(Some(Next::members(pool))),
            Menu::Among { name, is_part, filter, .. } => {
                if task.done == 1 {
                    self.list(name, is_part, task)?;
                } else if self.scratch.pop() != 0 {
                    let listing = &mut self.scratch.listing;
                    listing.passed.push(listing.tried as u32 - 1);
                }
                let listing = &mut self.scratch.listing;
                let count = listing.parts.as_ref().map_or(listing.pool.len(), Parts::count);
                match filter {
                    Some(filter) if listing.tried < count => {
                        let option = listing.tried;
                        listing.tried += 1;
                        self.suppose(name, option);
                        return Ok(Some(Next::number(filter)));
                    }
                    Some(_) => {}
                    None => listing.passed.extend(0..count as u32),
                }
                self.among(choice, name, task)?
            }
        };
        task.place = self.scratch.members.len() + 1;
        Ok(Some(Next::Pass(branch, want, task.is_last)))
    }

    fn listed<E>(&mut self, choice: Choice, all: &[Listed<E>], task: &Task) -> Result<Id> {
        self.budget.steps(all.len() as u64 * cost::MEMBER)?;
        let mut verdicts = self.scratch.values.drain(task.mark.values..);
        let passes = |&at: &u32| {
            all[at as usize].condition.is_none() || verdicts.next().is_some_and(|it| it != 0)
        };
        let places = Vec::from_iter((0..all.len() as u32).filter(passes));
        drop(verdicts);
        let options = places.iter().map(|&at| choice.listed(at as usize)).collect();
        Ok(choice.branches[self.ask_chooser(choice, options, places, task)?])
    }

    fn among(&mut self, choice: Choice, name: Slot, task: &Task) -> Result<Id> {
        let places = std::mem::take(&mut self.scratch.listing.passed);
        if let ([], &[_, otherwise]) = (&places[..], choice.branches) {
            return Ok(otherwise);
        }
        let Scratch { members, listing, .. } = &*self.scratch;
        let value = |at: usize| members[listing.pool.start + at].value.clone();
        let shown = |&option: &u32| match &listing.parts {
            Some(parts) => Shown::Pool(parts.places(option as usize).map(value).collect()),
            None => Shown::Value(value(option as usize)),
        };
        let options = places.iter().map(shown).collect();
        let taken = self.ask_chooser(choice, options, places, task)?;
        self.suppose(name, taken);
        Ok(choice.branches[0])
    }

    /// Puts the members that have just been rolled in order, and finds their options.
    fn list(&mut self, name: Slot, is_part: bool, task: &Task) -> Result<()> {
        self.charge_for_sorting(self.scratch.members_of(task))?;
        let Scratch { members, dice, .. } = &mut *self.scratch;
        let mut pool = members.split_off(task.mark.members);
        if !self.program[name].uses.draws {
            pool.iter_mut().for_each(|member| member.die = NONE);
        }
        let kind = |member: &Member| (member.value.clone(), dice.get(member.die as usize));
        Parts::arrange(&mut pool, kind);
        let parts = if is_part {
            let runs = pool.chunk_by(|a, b| kind(a) == kind(b)).map(<[_]>::len);
            let each = (pool.len() as u64 + 4) * cost::MEMBER;
            Some(Parts::of(runs, |count| self.budget.steps(count.saturating_mul(each)))?)
        } else {
            pool.dedup_by(|a, b| a.value == b.value);
            None
        };
        members.append(&mut pool);
        let pool = self.scratch.members_of(task);
        self.scratch.listing = Listing { pool, parts, tried: 0, passed: Vec::new() };
        Ok(())
    }

    /// Lets the name stand for an option.
    fn suppose(&mut self, name: Slot, option: usize) {
        let held = self.held(name);
        let Scratch { members, listing: Listing { pool, parts, .. }, totals, pools, .. } =
            &mut *self.scratch;
        let Some(parts) = parts else {
            return totals[held].clone_from(&members[pool.start + option].value);
        };
        members.truncate(pool.end);
        parts.places(option).for_each(|at| members.push(members[pool.start + at].clone()));
        pools[held] = pool.end..members.len();
    }

    /// Gives the place of the option that is taken.
    fn ask_chooser(
        &mut self,
        choice: Choice,
        options: Vec<Shown>,
        places: Vec<u32>,
        task: &Task,
    ) -> Result<usize> {
        if options.is_empty() {
            return Err(rules::no_option());
        }
        let mut names = Vec::new();
        for &slot in self.program.effects(task.node).names() {
            let (name, held) = (&self.program[slot], self.held(slot));
            let rolled = match name.is_pool {
                true => self.scratch.pool(self.scratch.pools[held].clone()),
                false => Rolled::Total(self.scratch.totals[held].clone()),
            };
            let size = if name.is_pool { self.scratch.pools[held].len() } else { 1 };
            self.budget.steps(size as u64 * cost::MEMBER)?;
            names.push((name.text.clone(), rolled));
        }
        self.budget.steps(cost::CHOICE)?;

        let offer = Offer { node: task.node, aim: choice.aim, names, options, places };
        let taken = self.chooser.as_mut().ok_or_else(no_chooser)?(&offer)?;
        let Some(option) = offer.options.get(taken) else {
            let (taken, count) = (taken.saturating_add(1), offer.options.len());
            return Err(Error::invalid(format!("option {taken} is taken, of only {count}")));
        };
        let place = offer.places[taken] as usize;
        self.record.chose(task.step, option);
        Ok(place)
    }
}

#[cold]
pub(crate) fn no_chooser() -> Error {
    Error::invalid("this roll has a choice, and its roller has nobody to make it")
        .with_hint("give it a chooser, as in `roller.with_chooser(dice_odds::BestPlay::default())`")
}
