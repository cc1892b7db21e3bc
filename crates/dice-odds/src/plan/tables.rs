//! The odds of the sites of a turn, as the planner gives them, in the words that its code takes.

use std::ops::Index;
use std::rc::Rc;

use dashu_int::UBig;
use dice_core::internals::program::{Id, Slot};
use dice_core::internals::rules;
use dice_markov::{Chances, Model};

use super::Planner;
use super::binding::Let;
use super::held::Held;
use super::names::Binding;
use crate::algebra::Odds;
use crate::budget::cost;
use crate::method::Method;
use crate::stop::{Attempt, unless_nothing};
use crate::turn::{Keys, Machine, Part, Site, Turn, Word};
use crate::weights::big;

/// A table for each key of each site.
#[derive(Default)]
pub(super) struct Tables {
    keys: Keys,
    /// `None` if it could not be made.
    tables: Vec<Option<Table>>,
    /// The rows of them all, end to end.
    words: Vec<Word>,
    pub held: Held,
    certain: Option<Chances>,
}

pub(super) struct Table {
    first: usize,
    pub rows: usize,
    /// `None` if it has one row, which is certain.
    pub chances: Option<Chances>,
    /// Whether it rests on a call that is still being solved. A later round may then find a way out that this one
    /// has not, so it has one more chance, of being lost.
    pub is_unfinished: bool,
}

/// What is done with each answer of a site, which has the chance `ways` in `of`.
type Visit<'v> =
    dyn FnMut(&mut dyn Iterator<Item = Option<Binding>>, UBig, &UBig) -> Attempt<()> + 'v;

impl Tables {
    pub fn new(turn: &Turn) -> Self {
        Self { keys: Keys::new(turn.sites.iter().map(|site| site.key.len())), ..Self::default() }
    }

    /// The number of the table of a site, for what the registers now hold.
    #[inline]
    pub fn find(
        &mut self,
        planner: &mut Planner,
        model: &mut Model,
        machine: &mut Machine,
        at: usize,
        site: &Site,
    ) -> Attempt<usize> {
        let number = self.keys.number(at, machine.read(&site.key));
        machine.instructions += 3;
        if self.tables.get(number).is_none_or(Option::is_none) {
            self.tables.resize_with(self.keys.count(), || None);
            self.tables[number] = Some(self.make(planner, model, machine, site)?);
        }
        Ok(number)
    }

    #[inline]
    pub fn row(&self, table: usize, row: usize, outputs: usize) -> &[Word] {
        &self.words[self[table].first + row * outputs..][..outputs]
    }

    /// The chances of a state that has one step.
    #[inline]
    pub fn certain(&mut self, model: &mut Model) -> Attempt<Chances> {
        match self.certain {
            Some(known) => Ok(known),
            None => Ok(*self.certain.insert(model.add_chances([UBig::ONE], UBig::ONE)?)),
        }
    }

    #[inline]
    pub fn bytes(&self) -> u64 {
        let vectors = cost([self.tables.capacity(), 40]) + cost([self.words.capacity(), 8]);
        vectors + self.keys.bytes() + self.held.bytes
    }

    #[inline(never)]
    fn make(
        &mut self,
        planner: &mut Planner,
        model: &mut Model,
        machine: &mut Machine,
        site: &Site,
    ) -> Attempt<Table> {
        let (budget, first) = (planner.budget, self.words.len());
        let held = || self.held.answer(site, machine, &mut self.words, budget);
        if let Some(ways) = planner.methods().attempt(Method::Bags, held)? {
            budget.spend(200 + cost([ways.len(), 60]))?;
            let (rows, total) = (ways.len(), ways.iter().sum::<u64>());
            let chances = (rows > 1)
                .then(|| model.add_chances(ways.into_iter().map(UBig::from), total.into()));
            return Ok(Table { first, rows, chances: chances.transpose()?, is_unfinished: false });
        }
        let names = site.names.iter();
        let names =
            names.map(|&(slot, at)| (slot, self.held.binding(&machine.values, machine[at])));
        let names = Vec::from_iter(names);
        budget.spend(Binding::bytes_of(names.iter().map(|(_, binding)| binding)) / 8)?;
        let (mut ways, mut totals) = (Vec::new(), Vec::<(usize, UBig)>::new());
        let mut room = budget.lease(0)?;
        let visit: &mut Visit = &mut |outputs, its_ways, of| {
            for binding in outputs {
                let bytes = binding.as_ref().map_or(0, Binding::bytes);
                budget.spend(20 + bytes)?;
                budget.extend(&mut room, 2 * bytes + cost([big::width(of), 8]))?;
                let word = self.held.word(&mut machine.values, binding);
                self.words.push(word);
            }
            if totals.last().is_none_or(|(_, last)| last != of) {
                totals.push((ways.len(), of.clone()));
            }
            ways.push(its_ways);
            Ok(())
        };
        let (answered, is_final) = planner.with_finality(|it| it.at_site(site, names, visit));
        let is_unfinished = unless_nothing(answered)?.is_none() || !is_final || ways.is_empty();

        // Each number of dice in `(d4)d6` has a total of its own.
        let total = totals.iter().try_fold(UBig::ONE, |all, (_, of)| big::lcm(budget, &all, of))?;
        let mut end = ways.len();
        for (start, of) in totals.iter().rev().filter(|_| totals.len() > 1) {
            let factor = big::quotient(budget, &total, of)?;
            for ways in &mut ways[*start..std::mem::replace(&mut end, *start)] {
                *ways = big::product(budget, ways, &factor)?;
            }
        }
        let (rows, is_certain) = (ways.len(), !is_unfinished && ways == [total.clone()]);
        ways.extend(is_unfinished.then(|| &total - ways.iter().sum::<UBig>()));
        let chances = (!is_certain).then(|| model.add_chances(ways, total)).transpose()?;
        Ok(Table { first, rows, chances, is_unfinished })
    }
}

impl Index<usize> for Tables {
    type Output = Table;

    #[inline]
    fn index(&self, table: usize) -> &Table {
        self.tables[table].as_ref().expect("it was found")
    }
}

impl Planner<'_> {
    /// Visits each answer of a site, while its names stand for these.
    fn at_site(
        &mut self,
        site: &Site,
        names: Vec<(Slot, Option<Binding>)>,
        visit: &mut Visit,
    ) -> Attempt<()> {
        // The function may be within a call of itself, whose names must not be seen.
        let slots = site.function.map(|it| self.program[it].slots).unwrap_or_default().iter();
        self.budget.spend(200 + cost([slots.len() + names.len(), 8]))?;
        // A site that reads only some of the names may be met again, by another process.
        let varying = match site.function {
            Some(_) => slots.len().min(names.len() + 1),
            None => names.len() + self.names.varying(),
        };
        self.with_all(slots.map(|slot| (slot, None)).chain(names), |planner| {
            planner.names.vary(varying);
            planner.deeper(|planner| planner.each_answer(&site.part, visit))
        })
    }

    fn each_answer(&mut self, part: &Part, visit: &mut Visit) -> Attempt<()> {
        let program = self.program;
        let at = |id: Id| program.about(id).span;
        let (place, visited) = match *part {
            Part::Result(id) => {
                let odds = match self.program.as_value(id) {
                    Some(value) => self.solve_shared(value),
                    None => self.outcome(id).map(Rc::new),
                };
                (at(id), odds.and_then(|odds| each_result(&odds, visit)))
            }
            Part::Sum(ref terms) => (None, each_result(&self.sum(terms)?, visit)),
            Part::Name { value, body, ref given } => {
                let visit = &mut |planner: &mut Self, ways: &UBig, of: &UBig| {
                    visit(&mut planner.names.of(given).cloned(), ways.clone(), of)
                };
                let first = Let { slot: given[0], value, body };
                (at(value.into()), self.each_case_of(first, visit).map(drop))
            }
            Part::Run(run, ref given) => (at(run), self.each_case_given(run, given, visit)),
            Part::Argument(parameter, pool) => {
                let visit = &mut |_: &mut Self, binding: Binding, ways: &UBig, of: &UBig| {
                    visit(&mut [Some(binding)].into_iter(), ways.clone(), of)
                };
                (at(pool.into()), self.each_pool_argument(parameter, pool, visit).map(drop))
            }
        };
        visited.map_err(|stop| stop.or_at(place))
    }

    /// The chance of a case is known only once it is known how many fail.
    fn each_case_given(&mut self, run: Id, given: &[Slot], visit: &mut Visit) -> Attempt<()> {
        let (budget, mut cases) = (self.budget, Vec::new());
        let mut room = budget.lease(0)?;
        let (fails, _) = self.each_passing(run, &mut |planner, _, ways, of| {
            let bytes = Binding::bytes_of(planner.names.of(given)) + cost([big::width(of), 16]);
            budget.extend(&mut room, 100 + bytes + cost([given.len(), 40]))?;
            cases.push((
                Vec::from_iter(planner.names.of(given).cloned()),
                ways.clone(),
                of.clone(),
            ));
            Ok(())
        })?;
        let others = &fails.of - fails.ways;
        cases.into_iter().try_for_each(|(names, ways, of)| {
            let (ways, of) =
                (big::product(budget, &ways, &fails.of)?, big::product(budget, &of, &others)?);
            visit(&mut names.into_iter(), ways, &of)
        })
    }
}

fn each_result(odds: &Odds, visit: &mut Visit) -> Attempt<()> {
    odds.entries().try_for_each(|(value, ways)| {
        // A process could wrap one more tuple around its state on every turn.
        rules::check_nesting(&value)?;
        visit(&mut [Some(Binding::Total(value))].into_iter(), big::from_words(ways), &odds.total)
    })
}
