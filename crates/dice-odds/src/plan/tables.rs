//! The odds of the sites of a turn, as the planner gives them, in the words that its code takes.

use std::ops::Index;
use std::rc::Rc;

use dashu_int::UBig;
use dice_core::internals::program::{Id, Slot};
use dice_core::internals::rules;

use super::Planner;
use super::binding::Let;
use super::held::Held;
use super::names::Binding;
use crate::algebra::Odds;
use crate::budget::{Budget, Lease, cost};
use crate::stop::{Attempt, unless_nothing};
use crate::turn::{Keys, Machine, Part, Site, Turn, Word};
use crate::weights::big;

/// A table for each key of each site. Its chances are a `C`.
#[derive(Debug)]
pub(super) struct Tables<C> {
    keys: Keys,
    /// `None` if it could not be made.
    tables: Vec<Option<Table<C>>>,
    /// The rows of them all, end to end.
    words: Vec<Word>,
    pub held: Held,
}

#[derive(Debug)]
pub(super) struct Table<C> {
    first: usize,
    pub rows: usize,
    /// `None` if it has one row, which is certain.
    pub chances: Option<C>,
    pub is_unfinished: bool,
}

/// The answers of a site, each with its ways in a total. Its outputs are `O`.
pub(super) struct Weighed<O> {
    outputs: O,
    rows: usize,
    pub ways: Vec<UBig>,
    pub total: UBig,
    /// Whether it rests on a call that is still being solved. A later round may then find a way out that this one has not.
    pub is_unfinished: bool,
}

/// As the planner gives them.
pub(super) type Answers = Weighed<(Vec<Option<Binding>>, Lease)>;
/// Once they are among the words, from some place on.
pub(super) type Rows = Weighed<usize>;
/// What the names of a site stand for.
pub(super) type Names = Vec<(Slot, Option<Binding>)>;

/// What is done with each answer of a site, which has the chance `ways` in `of`.
type Visit<'v> =
    dyn FnMut(&mut dyn Iterator<Item = Option<Binding>>, UBig, &UBig) -> Attempt<()> + 'v;

impl Answers {
    /// Rows of one output, which have no chances.
    pub fn unweighed(all: Vec<Binding>) -> Self {
        let (rows, outputs) = (all.len(), (all.into_iter().map(Some).collect(), Lease::default()));
        Self { outputs, rows, ways: Vec::new(), total: UBig::ZERO, is_unfinished: false }
    }
}

impl Rows {
    pub const NONE: Self =
        Self { outputs: 0, rows: 0, ways: Vec::new(), total: UBig::ZERO, is_unfinished: false };
}

impl<C> Tables<C> {
    pub fn new(turn: &Turn) -> Self {
        let keys = Keys::new(turn.sites.iter().map(|site| site.key.len()));
        Self { keys, tables: Vec::new(), words: Vec::new(), held: Held::default() }
    }

    /// The number of the table of a site, for what the registers now hold. It is an `Err` if that has yet to be kept.
    #[inline]
    pub fn known(&mut self, machine: &mut Machine, at: usize, site: &Site) -> Result<usize, usize> {
        let number = self.keys.number(at, machine.read(&site.key));
        machine.instructions += 3;
        if self.tables.get(number).is_some_and(Option::is_some) { Ok(number) } else { Err(number) }
    }

    #[inline]
    pub fn row(&self, table: usize, row: usize, outputs: usize) -> &[Word] {
        &self.words[self[table].first + row * outputs..][..outputs]
    }

    pub fn count(&self) -> usize {
        self.tables.len()
    }

    #[inline]
    pub fn bytes(&self) -> u64 {
        let vectors = cost([self.tables.capacity(), 40]) + cost([self.words.capacity(), 8]);
        vectors + self.keys.bytes() + self.held.bytes
    }

    /// It declines unless the site only [draws from a hand, or takes from one](Held::answer).
    pub fn of_a_bag(&mut self, site: &Site, machine: &Machine, budget: &Budget) -> Attempt<Rows> {
        let outputs = self.words.len();
        let ways = self.held.answer(site, machine, &mut self.words, budget)?;
        budget.spend(200 + cost([ways.len(), 60]))?;
        let (rows, total) = (ways.len(), ways.iter().sum::<u64>().into());
        Ok(Rows {
            outputs,
            rows,
            ways: ways.into_iter().map(UBig::from).collect(),
            total,
            is_unfinished: false,
        })
    }

    pub fn names(&self, site: &Site, machine: &Machine, budget: &Budget) -> Attempt<Names> {
        let names = site
            .names
            .iter()
            .map(|&(slot, at)| (slot, self.held.binding(&machine.values, machine[at])));
        let names = Vec::from_iter(names);
        budget.spend(Binding::bytes_of(names.iter().map(|(_, binding)| binding)) / 8)?;
        Ok(names)
    }

    pub fn rows(&mut self, answers: Answers, machine: &mut Machine) -> Rows {
        let (Answers { outputs: (bindings, _room), rows, ways, total, is_unfinished }, outputs) =
            (answers, self.words.len());
        self.words.extend(bindings.into_iter().map(|it| self.held.word(&mut machine.values, it)));
        Rows { outputs, rows, ways, total, is_unfinished }
    }

    pub fn keep(&mut self, number: usize, rows: Rows, chances: Option<C>) {
        let Rows { outputs: first, rows, is_unfinished, .. } = rows;
        self.tables.resize_with(self.keys.count(), || None);
        self.tables[number] = Some(Table { first, rows, chances, is_unfinished });
    }
}

impl<C> Index<usize> for Tables<C> {
    type Output = Table<C>;

    #[inline]
    fn index(&self, table: usize) -> &Table<C> {
        self.tables[table].as_ref().expect("it was found")
    }
}

impl Planner<'_> {
    /// The answers of a site, while its names stand for these.
    pub(super) fn answers_at(&mut self, site: &Site, names: Names) -> Attempt<Answers> {
        let (budget, mut bindings, mut room) = (self.budget, Vec::new(), Lease::default());
        let (mut ways, mut totals) = (Vec::new(), Vec::<(usize, UBig)>::new());
        let visit: &mut Visit = &mut |outputs, its_ways, of| {
            for binding in outputs {
                let bytes = binding.as_ref().map_or(0, Binding::bytes);
                budget.spend(20 + bytes)?;
                budget.extend(&mut room, 64 + 2 * bytes + cost([big::width(of), 8]))?;
                bindings.push(binding);
            }
            if totals.last().is_none_or(|(_, last)| last != of) {
                totals.push((ways.len(), of.clone()));
            }
            ways.push(its_ways);
            Ok(())
        };
        let (answered, is_final) = self
            .with_finality(|it| it.at_site(site, names, |it| it.each_answer(&site.part, visit)));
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
        Ok(Answers { outputs: (bindings, room), rows: ways.len(), ways, total, is_unfinished })
    }

    /// Runs a job while the names of a site stand for these.
    pub(super) fn at_site<T>(
        &mut self,
        site: &Site,
        names: Names,
        job: impl FnOnce(&mut Self) -> Attempt<T>,
    ) -> Attempt<T> {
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
            planner.deeper(job)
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
            Part::Choice(_) | Part::Options(_) | Part::Mean(_) => {
                unreachable!("best play answers it")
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
