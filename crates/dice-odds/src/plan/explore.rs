//! Finding the states of a process, by running its [turn](crate::turn) from each.
//!
//! A state is a function with its arguments, and has one roll of dice. If a turn rolls again, as `f(a-d6, b-d6)`
//! does, it is there in another state: the site, with the registers that are still to be read. So no chances are
//! ever multiplied here, and ways that come to the same place in a turn go on as one.

use std::rc::Rc;

use dashu_int::UBig;
use dice_core::internals::program::{FunctionId, Id, Slot};
use dice_core::{Error, ErrorKind, Value};
use dice_markov::{Chances, Model, Reach, Step, Target};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::choice::or_nothing_yet;
use super::names::Binding;
use super::play::Bridge;
use super::tables::Tables;
use super::{Planner, runaway};
use crate::algebra::Odds;
use crate::budget::{Lease, cost};
use crate::method::Method;
use crate::process::{self, Meter};
use crate::stop::{Attempt, Stop};
use crate::turn::{Exit, Given, Keys, Machine, Part, Site, Start, Then, Turn, Word};

/// With this many steps found, it is time to see whether the states that are left have any weight.
const FIRST_LOOK: usize = 1 << 14;
/// If they have next to none, states are still looked for, in case they come to an end: up to
/// this many steps, or four times as many as matter.
const MAX_NEEDLESS_STEPS: usize = 1 << 15;

/// By function: the code that starts at it, with and without following sums.
#[derive(Default)]
pub(super) struct Turns(Vec<[Option<Rc<Turn>>; 2]>);

struct Explorer<'e, 'a> {
    planner: &'e mut Planner<'a>,
    machine: Machine<'e>,
    tables: Tables<Chances>,
    /// The chances of a state that has one step.
    certain: Option<Chances>,
    bridge: Bridge,
    model: Model<'e>,
    /// Their kinds are the turn's entries, and then its sites.
    states: Keys,
    ends: IndexSet<Word, FxBuildHasher>,
    /// The steps of the state that is being added. A gain is a word until all are known.
    steps: Vec<Step>,
    words: Vec<Word>,
    /// The states that overflow, as `f(2*n)` does in the end. That is the roll's error only if they matter.
    failures: Vec<(usize, Error)>,
    room: Lease,
    paid: u64,
}

/// Where the code stops.
enum Halt {
    Step(Step),
    /// At a site, whose table has several rows.
    Roll(usize, usize),
}

impl Planner<'_> {
    /// The odds of a node that leads on to a process. It is the body of `function`, or else in the roll itself.
    #[inline(never)]
    pub(super) fn process(&mut self, start: Id, function: Option<FunctionId>) -> Attempt<Odds> {
        self.methods().note(Method::Process);
        // With no sums followed, each call in one is solved by itself, whatever is added to it.
        for adds in [true, false] {
            let turn = self.turn(start, function, adds)?;
            if let Some(odds) = self.solve_turn(&turn, function)? {
                return or_nothing_yet(odds);
            }
        }
        unreachable!("with no sums, it has no gains")
    }

    fn turn(&mut self, start: Id, function: Option<FunctionId>, adds: bool) -> Attempt<Rc<Turn>> {
        let Self { program, leads, names, turns, budget, .. } = self;
        let compile = |start| {
            budget.spend(1000 + cost([program.ids().len(), 60]))?;
            Ok(Rc::new(Turn::for_odds(program, leads, start, adds)))
        };
        let Some(function) = function else {
            let given = |slot: Slot| match &names[slot] {
                None => Given::Nothing,
                Some(Binding::Total(value)) => Given::Value(value.clone()),
                Some(_) => Given::Dice,
            };
            return compile(Start::Node(start, &given));
        };
        turns.0.resize(program.functions().len(), [None, None]);
        match &mut turns.0[function.index()][usize::from(adds)] {
            Some(known) => Ok(known.clone()),
            unknown => Ok(unknown.insert(compile(Start::Function(function))?).clone()),
        }
    }

    /// It gives `None` if what is added cannot be [counted in units](process::solve).
    fn solve_turn(&mut self, turn: &Turn, function: Option<FunctionId>) -> Attempt<Option<Odds>> {
        let (program, meter, leeway) =
            (self.program, Meter::new(self.budget), self.engine.leeway());
        let entries = turn.entries.iter().enumerate();
        let lengths = entries.map(|(at, entry)| if at == 0 { 0 } else { entry.parameters.len() });
        self.budget.spend(500 + cost([turn.size(), 2]))?;
        let mut explorer = Box::new(Explorer {
            machine: Machine::new(turn, program),
            tables: Tables::new(turn),
            certain: None,
            bridge: Bridge::default(),
            model: Model::new(&meter),
            states: Keys::new(lengths.chain(turn.sites.iter().map(|site| site.live.len() + 1))),
            ends: IndexSet::default(),
            steps: Vec::new(),
            words: Vec::new(),
            failures: Vec::new(),
            room: Lease::default(),
            paid: 0,
            planner: self,
        });
        explorer.start(function);
        if let Err(stop) = explorer.add_all_states(Reach::new(&meter, leeway), leeway) {
            return Err(runaway::advise(program, &explorer.last_arguments(), stop));
        }
        let Explorer { model, ends, machine: Machine { values, .. }, .. } = *{ explorer };
        let ends = Vec::from_iter(ends.into_iter().map(|end| values.value(end)));
        if turn.entries.iter().any(|entry| entry.adds)
            && ends.iter().any(|end| end.as_number().is_none())
        {
            return Ok(None);
        }
        let gain = |gain: i64| values.value(Word(gain)).as_number();
        Ok(process::solve(&meter, model, &ends, gain, leeway)?)
    }
}

impl Explorer<'_, '_> {
    fn start(&mut self, function: Option<FunctionId>) {
        self.states.number(0, [].into_iter());
        let slots = function.map(|it| self.planner.program[it].parameters).unwrap_or_default();
        for (slot, &register) in slots.iter().zip(&self.machine.turn.entries[0].parameters) {
            let binding = self.planner.names[slot].clone();
            self.machine[register] = self.tables.held.word(&mut self.machine.values, binding);
        }
    }

    fn add_all_states(&mut self, mut reach: Reach, leeway: f64) -> Attempt<()> {
        let mut next_look = FIRST_LOOK;
        loop {
            let (state, steps) = (self.model.states(), self.model.steps());
            let is_closed = state == self.states.count();
            if is_closed && self.failures.is_empty() {
                return Ok(());
            }
            if is_closed || steps >= next_look {
                if self.is_enough(&mut reach, is_closed, leeway)? {
                    return Ok(reach.cut_off(&mut self.model)?);
                }
                next_look = 2 * steps;
                continue;
            }
            match self.add_state(state) {
                Err(Stop::Failed(error)) if error.kind() == ErrorKind::Arithmetic && state > 0 => {
                    self.planner.budget.extend(&mut self.room, 400)?;
                    self.failures.push((state, error));
                    self.model.add_lost_state()?;
                }
                added => added?,
            }
            self.pay()?;
        }
    }

    /// Whether all the states that are left to find, or that fail, have next to no weight.
    #[inline(never)]
    fn is_enough(&mut self, reach: &mut Reach, is_closed: bool, leeway: f64) -> Attempt<bool> {
        let is_settled = reach.advance(&self.model, self.states.count())?;
        if self.failures.iter().map(|(state, _)| reach.of(*state)).sum::<f64>() > leeway / 4.0 {
            return Err(self.failures.swap_remove(0).1.into());
        }
        let enough = || MAX_NEEDLESS_STEPS.max(4 * reach.steps_that_matter(&self.model));
        Ok(is_settled && (is_closed || self.model.steps() >= enough()))
    }

    #[inline]
    fn add_state(&mut self, state: usize) -> Attempt<()> {
        let (turn, kind) = (self.machine.turn, self.states.get(state, &mut self.words));
        let halt = match (turn.entries.get(kind), &self.words[..]) {
            (Some(entry), words) => {
                self.machine.write(&entry.parameters, words);
                let solved = entry.function.filter(|&it| self.planner.calls.has_solved(it));
                if solved.map_or(Ok(false), |function| self.add_if_solved(function))? {
                    return Ok(());
                }
                self.advance(entry.start)?
            }
            (None, words) => {
                let site = kind - turn.entries.len();
                self.machine.write(&turn.sites[site].live, &words[1..]);
                Halt::Roll(site, words[0].0 as usize)
            }
        };
        let (site, table) = match halt {
            Halt::Step(step) => {
                let certain = match self.certain {
                    Some(known) => known,
                    None => *self.certain.insert(self.model.add_chances([UBig::ONE], UBig::ONE)?),
                };
                return Ok(self.model.add_state(certain, &[step])?);
            }
            Halt::Roll(site, table) => (&turn.sites[site], table),
        };
        self.steps.clear();
        for row in 0..self.tables[table].rows {
            self.machine.write(&site.outputs, self.tables.row(table, row, site.outputs.len()));
            let step = match self.advance(site.next)? {
                Halt::Step(step) => step,
                Halt::Roll(next, table) => {
                    let words = [Word(table as i64)].into_iter();
                    let words = words.chain(self.machine.read(&turn.sites[next].live));
                    Step::to(Target::state(self.states.number(turn.entries.len() + next, words)))
                }
            };
            self.steps.push(step);
            // One state may have a million rows.
            if row % 1024 == 1023 {
                self.pay()?;
            }
        }
        let table = &self.tables[table];
        self.steps.extend(table.is_unfinished.then_some(Step::to(Target::LOST)));
        let chances = table.chances.expect("it is rolled");
        Ok(self.model.add_state(chances, &self.steps)?)
    }

    /// Runs the code, through any sites that have only one answer.
    #[inline(always)]
    fn advance(&mut self, mut next: u32) -> Attempt<Halt> {
        let turn = self.machine.turn;
        loop {
            let Self { planner, machine, tables, bridge, .. } = self;
            let at = match machine.run(next)? {
                Exit::Site(at) => at,
                Exit::End(result) => {
                    return Ok(Halt::Step(Step::to(Target::end(self.ends.insert_full(result).0))));
                }
                Exit::Call(call) => {
                    let call = &turn.calls[call];
                    let Then::Gain(gain) = call.then else { unreachable!("it is not simulated") };
                    let state = self.states.number(call.entry, machine.read(&call.arguments));
                    machine.instructions += if state < 1 << 16 { 6 } else { 16 };
                    return Ok(Halt::Step(Step {
                        to: Target::state(state),
                        gain: machine[gain].0,
                    }));
                }
            };
            let site = &turn.sites[at];
            if let Part::Choice(id) = site.part {
                bridge.answer(planner, (machine, &mut tables.held), (site, id))?;
                next = site.next;
                continue;
            }
            let table =
                tables.known(machine, at, site).or_else(|table| self.add_table(site, table));
            let Self { machine, tables, .. } = self;
            next = match table {
                Ok(table) if tables[table].chances.is_some() => return Ok(Halt::Roll(at, table)),
                Ok(table) => {
                    machine.write(&site.outputs, tables.row(table, 0, site.outputs.len()));
                    site.next
                }
                Err(Stop::Failed(error)) => machine.recover(site.next - 1, error)?,
                Err(stop) => return Err(stop),
            };
        }
    }

    /// One that is unfinished has one more chance, of being lost.
    #[inline(never)]
    fn add_table(&mut self, site: &Site, number: usize) -> Attempt<usize> {
        let Self { planner, machine, tables, model, .. } = self;
        let budget = planner.budget;
        let mut rows = match planner
            .methods()
            .attempt(Method::Bags, || tables.of_a_bag(site, machine, budget))?
        {
            Some(rows) => rows,
            None => {
                let answers = planner.answers_at(site, tables.names(site, machine, budget)?)?;
                tables.rows(answers, machine)
            }
        };
        let (mut ways, total) = (std::mem::take(&mut rows.ways), std::mem::take(&mut rows.total));
        let is_certain = !rows.is_unfinished && ways == [total.clone()];
        ways.extend(rows.is_unfinished.then(|| &total - ways.iter().sum::<UBig>()));
        tables.keep(
            number,
            rows,
            (!is_certain).then(|| model.add_chances(ways, total)).transpose()?,
        );
        Ok(number)
    }

    /// A call that has been solved by itself is an end. In `def f(n) = if d2=1 then max(f(n-1), 3) else f(n-1)`, each
    /// `f(n)` would otherwise go through all the states below it again.
    #[inline(never)]
    fn add_if_solved(&mut self, function: FunctionId) -> Attempt<bool> {
        let (arguments, mirror) =
            self.words.split_at(self.planner.program[function].parameters.iter().len());
        if mirror.first().is_some_and(|sign| sign.0 < 0) {
            return Ok(false);
        }
        self.machine.slow_work += 100;
        let values = &mut self.machine.values;
        let arguments =
            Vec::from_iter(arguments.iter().map(|&it| self.tables.held.binding(values, it)));
        let Some(odds) = self.planner.calls.solved(function, &arguments) else { return Ok(false) };
        let chances = process::chances(&mut self.model, &odds)?;
        let end = |(value, _)| Step::to(Target::end(self.ends.insert_full(values.word(value)).0));
        self.model.add_state(chances, &Vec::from_iter(odds.entries().map(end)))?;
        Ok(true)
    }

    #[inline]
    fn pay(&mut self) -> Attempt<()> {
        let Self { planner, machine, .. } = self;
        let (quick, slow) = (&mut machine.instructions, &mut machine.slow_work);
        planner.budget.spend(20 + 3 * std::mem::take(quick) + std::mem::take(slow))?;
        let bytes = self.states.bytes()
            + self.tables.bytes()
            + machine.values.bytes()
            + cost([self.ends.len() + self.steps.capacity(), 48]);
        if bytes > self.paid {
            planner
                .budget
                .extend(&mut self.room, bytes - std::mem::replace(&mut self.paid, bytes))?;
        }
        Ok(())
    }

    /// The values among the arguments of the last call that was found.
    #[cold]
    fn last_arguments(&mut self) -> Vec<Value> {
        let mut states = (0..self.states.count()).rev();
        states.find(|&state| {
            self.states.get(state, &mut self.words) < self.machine.turn.entries.len()
        });
        let words =
            self.words.iter().filter(|word| word.as_pool().is_none() && **word != Word::NOTHING);
        words.map(|&word| self.machine.values.value(word)).collect()
    }
}
