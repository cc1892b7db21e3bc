//! What a solved game says to do, in all the situations that are worth showing.
//!
//! A *situation* is a choice with what its names stand for. Several may be one state.

use std::collections::BinaryHeap;

use dice_core::internals::program::{Id, Slot};
use dice_core::{Error, ErrorKind, Shown};
use dice_markov::play::{Move, Owner};
use hashbrown::HashMap;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::super::Planner;
use super::super::names::Binding;
use super::Play;
use super::moves::Moves;
use crate::stop::{Attempt, Stop};
use crate::strategy::{Advice, Extent, Situation};
use crate::turn::{Machine, Role, Then, Word};
use crate::{Fraction, Moment};

/// So many moves of best play are followed, likeliest first, to see which situations are met most often.
const MOST_FOLLOWED: usize = 400_000;
/// Of a choice that has more situations than this, or more options in all, only [a few](FEW) are shown.
const MOST_SITUATIONS: usize = 20_000;
const MOST_OPTIONS: usize = 500_000;
const FEW: usize = 20;
/// With more states, a choice that reads a pool is taken to have too many.
const FEW_STATES: usize = 200_000;

type Names = Box<[Word]>;
/// For each choice, its situations, each with about how often best play meets it.
type Met = IndexMap<Id, IndexMap<Names, f64, FxBuildHasher>, FxBuildHasher>;

#[derive(Debug, Default)]
pub(super) struct Asked {
    all: IndexSet<(Id, Names), FxBuildHasher>,
    pub bytes: u64,
}

/// The situations of one choice.
#[derive(Default)]
struct Gathered {
    /// By name.
    fixed: Vec<Option<Shown>>,
    /// Those that have the fixed names, and those that have not.
    matching: IndexSet<Names, FxBuildHasher>,
    others: IndexSet<Names, FxBuildHasher>,
}

impl Asked {
    #[inline(never)]
    pub fn note(&mut self, choice: Id, names: &[Word]) {
        if self.all.len() < 16 * MOST_SITUATIONS && self.all.insert((choice, names.into())) {
            self.bytes += 100 + 8 * names.len() as u64;
        }
    }
}

impl Play<'_> {
    /// Whether a word stands for a value, or for those members in any order.
    fn shows(&self, word: Word, value: &Shown) -> bool {
        let sorted = |mut shown: Shown| {
            if let Shown::Pool(members) = &mut shown {
                members.sort();
            }
            shown
        };
        self.shown(word).map(sorted) == Some(sorted(value.clone()))
    }

    fn matches(&self, names: &[Word], fixed: &[Option<Shown>]) -> bool {
        names
            .iter()
            .zip(fixed)
            .all(|(&word, value)| value.as_ref().is_none_or(|it| self.shows(word, it)))
    }

    fn first_state(&mut self) -> usize {
        self.found.board.states.number(0, [].into_iter())
    }
}

impl Planner<'_> {
    /// The mean of the whole roll, or of the first part of its tuple. It is `None` if that is no number.
    pub(crate) fn mean_of_play(&mut self) -> Attempt<Option<Moment>> {
        let start = self.play().first_state();
        match self.settle(start, None) {
            // The odds have the same error, unless it is only that the roll has no mean.
            Err(Stop::Failed(error)) if error.kind() == ErrorKind::Invalid => {
                return self.solve(self.program.root()).map(|_| None);
            }
            settled => settled?,
        }
        let super::Found { game, edge, .. } = &self.play().found;
        let worth = game.worth(start);
        let rough = || Fraction(worth.mean().try_into().unwrap_or_default());
        Ok(Some(match game.exact_mean(start) {
            Some(mean) => Moment::new(Fraction(mean.clone()), None),
            None => Moment::new(
                rough(),
                Some(worth.error() + edge.doubt(worth) + worth.mean().abs() * f64::EPSILON),
            ),
        }))
    }

    /// How to play each choice, with some names fixed.
    pub(crate) fn advice(&mut self, fixed: &[(&str, Shown)]) -> Attempt<Vec<Advice>> {
        let (program, mut met) = (self.program, self.likeliest()?);
        let names = |id: Id| program.effects(id).names().iter().map(|&slot| &program[slot]);
        let value_of = |name: &str| fixed.iter().find(|(fixed, _)| *fixed == name).map(|it| &it.1);
        let is_read =
            |name: &str| program.choices().iter().any(|&id| names(id).any(|it| *it.text == *name));
        if let Some((name, _)) = fixed.iter().find(|(name, _)| !is_read(name)) {
            let message =
                format!("no choice reads the name `{}`", dice_core::internals::brief(name));
            return Err(Error::new(ErrorKind::UnknownName, message).into());
        }
        let is_small = self.play().found.board.states.count() <= FEW_STATES;
        let wants_all = |&id: &Id| {
            let free = Vec::from_iter(names(id).filter(|name| value_of(&name.text).is_none()));
            is_small
                || free.len() < names(id).count()
                || (free.len() <= 2 && !free.iter().any(|it| it.is_pool))
        };
        let mut all =
            Vec::from_iter(program.choices().iter().copied().filter(wants_all).map(|id| {
                let values = names(id).map(|name| value_of(&name.text).cloned());
                (id, Gathered { fixed: values.collect(), ..Gathered::default() })
            }));
        self.gather_all(&mut all, &met)?;
        let mut advice = Vec::new();
        for &id in program.choices() {
            let gathered = all
                .binary_search_by_key(&id, |it| it.0)
                .ok()
                .map(|at| std::mem::take(&mut all[at].1));
            advice.push(self.advice_on(id, met.swap_remove(&id).unwrap_or_default(), gathered)?);
        }
        Ok(advice)
    }

    fn advice_on(
        &mut self,
        id: Id,
        mut met: IndexMap<Names, f64, FxBuildHasher>,
        gathered: Option<Gathered>,
    ) -> Attempt<Advice> {
        let (program, slots) = (self.program, self.program.effects(id).names());
        let is_whole = gathered.as_ref().is_some_and(|it| it.matching.len() < MOST_SITUATIONS);
        let Gathered { fixed, matching, others } = gathered.unwrap_or_default();
        let is_supposed = matching.is_empty() && fixed.iter().any(Option::is_some);
        met.sort_by(|_, a, _, b| b.total_cmp(a));
        let likeliest =
            met.into_keys().filter(|names| is_supposed || self.play().matches(names, &fixed));
        let mut all = IndexSet::<_, FxBuildHasher>::from_iter(likeliest.take(FEW));
        all.extend(if is_supposed { others } else { matching });
        if is_supposed {
            all = self.supposed(slots, &fixed, all)?;
        }
        let varies = |&at: &usize| all.iter().any(|names| names[at] != all[0][at]);
        let is_whole =
            is_whole && ((0..slots.len()).filter(varies).count() <= 2 || all.len() <= FEW);
        let (mut situations, mut failure, mut options) = (Vec::<Situation>::new(), None, 0);
        let mut extent = if is_whole { Extent::All } else { Extent::Likeliest };
        for names in all.iter().take(if is_whole { usize::MAX } else { FEW }) {
            let state = self.with_sites(|mover| mover.through_door(id, names))?;
            let (tolerance, found) = (self.tolerance_of_play(), &self.play().found);
            let is_sure =
                found.game.is_solved(state) && found.game.worth(state).reach() <= tolerance;
            if !is_sure && !is_supposed {
                extent = if is_whole { Extent::Open } else { extent };
                continue;
            }
            // A game cannot be held to make sense in every situation that it never comes to.
            match self.situation_with(id, state, names, is_supposed) {
                Err(Stop::Failed(error))
                    if error.limit().is_none() && error.kind() != ErrorKind::Cancelled =>
                {
                    failure.get_or_insert(error);
                }
                situation => {
                    let situation = situation?;
                    options += situation.as_ref().map_or(0, |it| it.options.len());
                    situations.extend(situation);
                }
            }
            if options > MOST_OPTIONS {
                situations.truncate(FEW);
                extent = Extent::Likeliest;
                break;
            }
        }
        match failure.filter(|_| is_supposed && situations.is_empty()) {
            Some(error) => Err(error.into()),
            None => Ok(Advice::new(program, id, situations, extent)),
        }
    }

    /// `None` if it has no option, no way to end, or a name that cannot be shown.
    fn situation_with(
        &mut self,
        id: Id,
        state: usize,
        names: &[Word],
        is_new: bool,
    ) -> Attempt<Option<Situation>> {
        if is_new {
            self.settle(state, Some(id))?;
        }
        let shown = names.iter().map(|&word| self.play().shown(word)).collect::<Option<_>>();
        let shown = shown.filter(|_| self.play().found.game.worth(state).trap().is_none());
        shown.map_or(Ok(None), |shown| self.situation(id, state, shown))
    }

    /// Some situations, with the fixed names put in.
    fn supposed(
        &mut self,
        slots: &[Slot],
        fixed: &[Option<Shown>],
        all: IndexSet<Names, FxBuildHasher>,
    ) -> Attempt<IndexSet<Names, FxBuildHasher>> {
        let mut words = Vec::new();
        for (&slot, value) in slots.iter().zip(fixed) {
            let name = &self.program[slot];
            let binding =
                match (value, name.is_pool) {
                    (None, _) => None,
                    (Some(Shown::Value(value)), false) => Some(Binding::Total(value.clone())),
                    (Some(Shown::Pool(members)), true) if !name.uses.draws => Some(self.hand_of(
                        slot,
                        &Vec::from_iter(members.iter().map(|it| (it.clone(), None))),
                    )?),
                    (Some(value), _) => return Err(misfit(&name.text, value, name.is_pool).into()),
                };
            words.push(binding.map(|binding| self.play().word(Some(binding))));
        }
        let whole = words.iter().copied().collect::<Option<Names>>();
        let put_in =
            |names: Names| names.iter().zip(&words).map(|(&old, new)| new.unwrap_or(old)).collect();
        Ok(whole.into_iter().chain(all.into_iter().map(put_in)).collect())
    }

    /// Sends the weight of the start through the game, heaviest first.
    fn likeliest(&mut self) -> Attempt<Met> {
        let (mut met, mut waiting) =
            (Met::default(), HashMap::<usize, f64, FxBuildHasher>::default());
        let start = self.play().first_state();
        waiting.extend(self.play().found.game.is_solved(start).then_some((start, 1.0)));
        // How likely these are is not known.
        let asked = self.play().found.asked.as_ref().map(|it| it.all.clone()).unwrap_or_default();
        for (id, names) in &asked {
            let weight = 1.0 / asked.len() as f64;
            met.entry(*id).or_default().insert(names.clone(), weight);
            *waiting
                .entry(self.with_sites(|mover| mover.through_door(*id, names))?)
                .or_default() += weight;
        }
        let mut heap =
            BinaryHeap::from_iter(waiting.iter().map(|(&state, weight)| (weight.to_bits(), state)));
        let (mut followed, mut moves, mut seen) = (0, Moves::default(), Vec::new());
        let most = MOST_FOLLOWED.min(1000 + 8 * self.play().found.board.states.count());
        while let Some((_, state)) = heap.pop().filter(|_| followed < most) {
            let Some(weight) =
                waiting.remove(&state).filter(|_| self.play().found.game.is_solved(state))
            else {
                continue;
            };
            moves.clear();
            seen.clear();
            let watch = &mut |machine: &Machine, call, place| {
                seen.extend(
                    situation_at(machine, call)
                        .map(|(id, names)| (place, id, Names::from_iter(names))),
                );
            };
            let owner = self.with_sites(|mover| mover.expand(state, &mut moves, watch))?;
            let game = &self.play().found.game;
            let share = |place: u32| match owner {
                Owner::Chance(lottery) => weight * game.chance(lottery, place),
                _ if place == game.worth(state).taken() => weight,
                Owner::Most | Owner::Least => 0.0,
            };
            for (place, id, names) in seen.drain(..).filter(|seen| share(seen.0) > 0.0) {
                *met.entry(id).or_default().entry(names).or_default() += share(place);
            }
            for &Move { to, place, .. } in moves.all.iter().filter(|next| share(next.place) > 0.0) {
                let Some(to) = to.as_state() else { continue };
                let sum = waiting.entry(to).or_default();
                *sum += share(place);
                heap.push((sum.to_bits(), to));
            }
            followed += moves.all.len();
            self.budget.spend(100 * moves.all.len() as u64)?;
        }
        Ok(met)
    }

    /// Finds the situations of some choices that any play can come to.
    fn gather_all(&mut self, all: &mut [(Id, Gathered)], met: &Met) -> Attempt<()> {
        if all.is_empty() {
            return Ok(());
        }
        let play = self.play();
        let mut words =
            Vec::from_iter(all.iter().map(|_| HashMap::<_, bool, FxBuildHasher>::default()));
        let mut add = |play: &Play, id: Id, names: &[Word]| {
            let Ok(at) = all.binary_search_by_key(&id, |it| it.0) else { return };
            let Gathered { fixed, matching, others } = &mut all[at].1;
            let mut fits = |(place, (&word, value)): (usize, (&Word, &Option<Shown>))| {
                value.as_ref().is_none_or(|value| {
                    *words[at].entry((place, word)).or_insert_with(|| play.shows(word, value))
                })
            };
            let set = if names.iter().zip(&*fixed).enumerate().all(&mut fits) {
                matching
            } else {
                others
            };
            if set.len() < MOST_SITUATIONS && !set.contains(names) {
                set.insert(names.into());
            }
        };
        let asked = play.found.asked.iter().flat_map(|asked| &asked.all);
        asked.for_each(|(id, names)| add(play, *id, names));
        met.iter().for_each(|(id, all)| all.keys().for_each(|names| add(play, *id, names)));
        let (mut moves, mut ids, mut seen) = (Moves::default(), Vec::new(), Vec::new());
        for state in 0..play.found.board.states.count() {
            if self.play().found.game.is_solved(state) {
                moves.clear();
                let watch = &mut |machine: &Machine, call, _| {
                    if let Some((id, names)) = situation_at(machine, call) {
                        let first = seen.len();
                        seen.extend(names);
                        ids.push((id, first..seen.len()));
                    }
                };
                self.with_sites(|mover| mover.expand(state, &mut moves, watch))?;
                self.play().machine.instructions += 10 * ids.len() as u64;
                ids.drain(..).for_each(|(id, names)| add(self.play(), id, &seen[names]));
                seen.clear();
                self.pay_for_play()?;
            }
        }
        Ok(())
    }
}

/// The choice that a call goes to, if any, and its names.
fn situation_at<'m>(
    machine: &'m Machine,
    call: usize,
) -> Option<(Id, impl Iterator<Item = Word> + 'm)> {
    let call = &machine.turn.calls[call];
    match (&machine.turn.entries[call.entry].role, &call.then) {
        (&Role::Choice { node, .. }, Then::Scale { seen, .. }) => Some((node, machine.read(seen))),
        _ => None,
    }
}

#[cold]
fn misfit(name: &str, value: &Shown, is_pool: bool) -> Error {
    let name = dice_core::internals::brief(name);
    Error::new(
        ErrorKind::Invalid,
        match (value, is_pool) {
            (Shown::Pool(_), true) => format!(
                "the game never comes to that `{name}`, and its dice cannot be told from their values"
            ),
            (_, true) => format!("`{name}` is a pool: give its members, as in `{name}=[1,2,2]`"),
            (_, false) => format!("`{name}` is one value, and not a pool"),
        },
    )
}
