//! What the tasks share: parsing, variables, exact odds, and the hints that name a setting.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use dice_core::internals::{refusal, typed_values};
use dice_core::{ErrorKind, Expr, Limit, Number, Remedy, Roller};
use dice_notation::{Dialect, Options};

use super::input::Input;
use crate::caveats::Caveats;
use crate::error::{Error, Result};
use crate::names::{Name, Names};
use crate::parts::Setup;
use crate::request::{Request, Task};
use crate::saved::Decoder;
use crate::values::{self, Lists, Values};
use crate::warning::{Warning, Warnings};
use crate::watch::{Stage, Watcher};

/// A large machine's memory, and about three hours of work.
const MEMORY_IN_REACH: u64 = 64 << 30;
const WORK_IN_REACH: u64 = 10_u64.pow(13);

/// A request, with the front end that it came from.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub request: &'a Request,
    pub watcher: &'a Watcher,
    pub names: &'a Names,
    pub decode: Decoder,
    pub game: &'a super::KeptGame,
}

/// Parses expressions whose variables have one value each.
pub struct Binder<'a> {
    context: Context<'a>,
    values: Vec<(&'a str, Number)>,
}

impl<'a> Context<'a> {
    pub fn setup(self) -> Setup {
        let formats = self.request.task.formats();
        Setup { formats, memory: self.memory(), names: self.names.clone() }
    }

    /// The limit, in bytes.
    pub fn memory(self) -> u64 {
        self.request.limits.of_odds().memory()
    }

    pub fn options(self, dialect: Dialect) -> Options {
        let options = Options::default().with_limits(self.request.limits.of_rolls());
        let options = if self.request.stored { options.for_stored_text() } else { options };
        let give = |options: Options, (variable, text): &(String, String)| match self.values(text) {
            Ok(Values::Names(names)) => values::given(options, &[(variable, &names[0])]),
            _ if !dialect.has_references() => options,
            Ok(values) if values.len() == 1 && !text.contains("..") => {
                options.with_reference(variable, text)
            }
            values => options.with_sweep(variable, values.as_ref().map_or(&[], Values::numbers)),
        };
        self.request.variables.iter().fold(options.with_dialect(dialect), give)
    }

    /// The values of each variable, for a task that runs through them.
    pub fn lists(self) -> Result<Lists<'a>> {
        let (mut lists, mut given) = (Vec::new(), HashSet::new());
        for (name, text) in &self.request.variables {
            if !given.insert(name) {
                return Err(Error::invalid(format!("the variable {{{name}}} is given twice")));
            }
            let variable = || self.names.spell(Name::Variable(name, None));
            let values =
                self.values(text).map_err(|error| Error::from(error).about(&variable()))?;
            lists.push((name.as_str(), values));
        }
        Ok(lists)
    }

    /// Where there are no lists, a reference of another tool may hold any text, with commas too.
    fn values(self, text: &str) -> dice_core::Result<Values> {
        let Request { task, dialect, .. } = self.request;
        let is_whole = dialect.has_references() && !matches!(task, Task::Table(_) | Task::Find(_));
        match text.parse::<Number>() {
            Ok(number) => Ok(Values::Numbers(number.into())),
            Err(_) if is_whole && !text.contains("..") => Ok(Values::Names(vec![text.into()])),
            Err(_) => Values::of(text, *dialect),
        }
    }

    pub fn parse_with(self, options: &Options, text: &str) -> Result<Expr> {
        self.reading(text, || options.parse(text))
    }

    /// Tells the watcher that a text is being read.
    pub fn reading<T>(self, text: &str, read: impl FnOnce() -> dice_core::Result<T>) -> Result<T> {
        self.watcher.during(Stage::Reading, text.len() as u64, |_| {
            read().map_err(|error| self.say_what_to_raise(error))
        })
    }

    /// Lends `solve` the options for exact odds, with the request's limits and its watcher.
    pub fn solve<T>(self, solve: impl FnOnce(dice_odds::Options) -> Result<T>) -> Result<T> {
        let options = self.request.limits.of_odds();
        self.watcher.during(Stage::Solving, options.work(), |watch| {
            let watch = Arc::clone(watch);
            solve(options.with_watcher(move |so_far| watch.count(so_far.work(), so_far.limit())))
        })
    }

    /// The chooser of a roll or a simulation, with the request's limits and its watcher.
    pub fn best_play(self) -> dice_odds::BestPlay {
        let (options, watch) =
            (self.request.limits.of_odds(), self.watcher.unannounced(Stage::Solving, 0));
        dice_odds::BestPlay::new(
            options.with_watcher(move |so_far| watch.count(so_far.work(), so_far.limit())),
        )
    }

    /// As [`Self::solve`], for odds that are the answer. If they are too big, the error says what to raise.
    pub fn odds<T>(
        self,
        solve: impl FnOnce(dice_odds::Options) -> dice_core::Result<T>,
    ) -> Result<T> {
        self.solve(|options| solve(options).map_err(|error| self.say_what_to_raise(error)))
    }

    /// Offers to raise the limit that was hit, if any was, and spells each remedy for the front end.
    pub fn say_what_to_raise(self, error: impl Into<Error>) -> Error {
        let error = error.into();
        let raise = error.limit().and_then(|limit| self.raising(limit, error.needed()));
        error.offering(raise, self.names)
    }

    /// `None` if the limit is at its highest, or what is `needed` is out of reach. One of exact odds goes to
    /// a round amount that is well above it, even if it was set very low.
    pub fn raising(self, limit: Limit, needed: u64) -> Option<Remedy> {
        let (odds, rolls) = (self.request.limits.of_odds(), self.request.limits.of_rolls());
        let above = |now: u64, to: u64| (to > now && to >= needed).then_some(Some(to));
        let to = match limit {
            Limit::Memory => {
                let usual = (odds.memory() >> 20).max(16) * (4 << 20);
                let wanted = usual.max(needed.min(MEMORY_IN_REACH).next_power_of_two());
                above(odds.memory(), odds.with_memory(wanted).memory())?
            }
            Limit::Work => {
                let usual = odds.work().max(100_000).ilog10() + 2;
                let wanted = usual.max(needed.clamp(1, WORK_IN_REACH - 1).ilog10() + 1);
                above(odds.work(), odds.with_work(10_u64.saturating_pow(wanted)).work())?
            }
            Limit::Depth if rolls.depth() == rolls.with_depth(usize::MAX).depth() => return None,
            _ => None,
        };
        self.names.raising(limit, to)
    }

    /// Offers a simulation in place of exact odds that are too big, if a few trials of each roll work.
    /// They would not for `1000000000d6`, nor for a process that often never ends.
    pub fn offer_simulation(self, error: Error, rolls: &[Expr]) -> Error {
        const TRIALS: usize = 8;
        // A hint may cost only as much as one roll, so the trials share its steps.
        let limits = self.request.limits.of_rolls();
        let steps = limits.steps() / (TRIALS * rolls.len().max(1)) as u64;
        let mut roller = Roller::seeded(0).with_limits(limits.with_steps(steps));
        let helps = matches!(error.limit(), Some(Limit::Work | Limit::Memory))
            && rolls.iter().all(|roll| (0..TRIALS).all(|_| roller.total(roll).is_ok()));
        if helps { error.offering([Remedy::Simulate], self.names) } else { error }
    }

    /// Notes the other dialects that would read a macro or a file that this one cannot.
    pub fn note_other_readers(self, error: Error, text: &str) -> Error {
        if !matches!(
            error.kind(),
            Some(ErrorKind::Syntax | ErrorKind::Ambiguous | ErrorKind::UnknownName)
        ) || error.remedies().contains(&Remedy::AnyDice)
        {
            return error;
        }
        let readers = self.options(self.request.dialect).other_readers(text, error.cause());
        error.noting(readers, self.names)
    }

    /// The caller must supply a seed, or every request would roll the same dice.
    pub fn seed(self, seed: Option<u64>) -> Result<u64> {
        seed.ok_or_else(|| {
            Error::invalid("the request has no seed")
                .with_hint(format!("give one with `{}`", self.names.setting("seed")))
        })
    }

    pub fn refuse_if_strict(self, warnings: &[Warning]) -> Result<()> {
        match warnings.first() {
            Some(first) if self.request.strict => Err(first.clone().into()),
            _ => Ok(()),
        }
    }
}

impl<'a> Binder<'a> {
    pub fn new(context: Context<'a>) -> Result<Self> {
        let (names, mut values) = (context.names, Vec::new());
        for (name, given) in context.lists()? {
            if given.len() > 1 {
                let lists = match names.spell(Name::Task("table")) {
                    table if table.is_empty() => table,
                    table => format!("; `{table}` takes ranges and lists"),
                };
                let error = Error::invalid(format!(
                    "there are {} values, where one is needed",
                    given.len()
                ));
                let hint = format!("write one, such as 3, -1, 0.5 or d8{lists}");
                return Err(error.about(&names.spell(Name::Variable(name, None))).with_hint(hint));
            }
            values.extend(given.numbers().iter().map(|&number| (name, number)));
        }
        Ok(Self { context, values })
    }

    /// Parses a roll, supplies its variables, and finds its warnings.
    pub fn parse(&self, input: &Input) -> Result<(Expr, Warnings)> {
        let value =
            |name: &str| self.values.iter().find(|(given, _)| *given == name).map(|&(_, n)| n);
        let expr = input.parse(self.context)?.bind_with(value);
        // The engines refuse it too, but an explanation needs none of them.
        if let Some(refusal) = refusal(&expr) {
            return Err(refusal.into());
        }
        let mut warnings = Warning::all_of(&expr, |doubt| input.place(doubt));
        warnings.extend(self.miscased(&expr));
        self.context.refuse_if_strict(&warnings)?;
        Ok((expr, warnings.into()))
    }

    /// Parses a roll for `answer`, and adds its warnings to the caveats of that.
    pub fn answer(
        &self,
        input: &Input,
        answer: impl FnOnce(&Expr, &Warnings) -> Result<Caveats>,
    ) -> Result<Caveats> {
        let (expr, warnings) = self.parse(input)?;
        let mut caveats = answer(&expr, &warnings).map_err(|error| self.advise(error, &expr))?;
        caveats.warnings.extend(warnings.iter().cloned());
        Ok(caveats)
    }

    /// Giving `AC` to `d20>={ac=15}` would leave it at 15 in silence.
    fn miscased(&self, expr: &Expr) -> Option<Warning> {
        // Roll20's names have no letter case.
        if self.values.is_empty() || self.context.request.dialect == Dialect::Roll20 {
            return None;
        }
        let given: HashSet<&str> = self.values.iter().map(|&(name, _)| name).collect();
        let by_lowercase: HashMap<_, _> =
            self.values.iter().map(|&(name, _)| (name.to_lowercase(), name)).collect();
        let typed =
            HashSet::<&str>::from_iter(typed_values(expr).into_iter().map(|(name, _)| name));
        typed_values(expr).into_iter().find_map(|(name, value)| {
            let other = by_lowercase.get(&name.to_lowercase())?;
            (!given.contains(name) && !typed.contains(other)).then(|| {
                let doubt = format!("{{{name}}} stays at {value}, since it is not {{{other}}}");
                Warning::new(Error::invalid(doubt).with_hint("the case of a variable matters"))
            })
        })
    }

    /// For such as `d20+{str}`, the hint says how to give `str` a value.
    fn advise(&self, error: Error, expr: &Expr) -> Error {
        let Context { request, names, .. } = self.context;
        match (error.kind(), expr.variables().first()) {
            // The other tools have no `.limit`.
            (Some(ErrorKind::Endless), _) if request.dialect.has_references() => {
                error.with_hint("narrow the test")
            }
            (_, None) if matches!(request.task, Task::Odds(_)) => {
                self.context.offer_simulation(error, std::slice::from_ref(expr))
            }
            (Some(ErrorKind::Cancelled) | None, _) | (_, None) => error,
            (_, Some(name)) => {
                let error = error.map(dice_core::Error::without_help);
                error.offering([Remedy::Variable(name.to_string())], names)
            }
        }
    }
}
