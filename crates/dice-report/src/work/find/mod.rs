//! The question asked backwards: which settings of the variables come nearest to a goal?

mod goal;

use std::collections::HashSet;

use dice_charts::internals::{combinations, grouped, number, takes, visible};
use dice_core::internals::{as_written, given_names};
use dice_core::{ErrorKind, Expr, Limit, Number, Value};
use dice_odds::Options;

use self::goal::Goal;
use super::context::Context;
use super::input::{Input, Setting};
use super::task::{Work, lacks};
use crate::caveats::Caveats;
use crate::error::{Error, Result};
use crate::names::Name;
use crate::parts::found::{Candidate, Figures, Found};
use crate::parts::{Part, Sink, title_of};
use crate::request::task;
use crate::values::Lists;
use crate::warning::Warning;

const MOST_SETTINGS: usize = 100_000;
const USUAL_BEST: usize = 5;
const MOST_BEST: usize = 100;
/// In units of work: what it takes to bind and resolve a byte of a roll, or to compare one result.
const COST: u64 = 100;

/// Candidates, each with its place among all the settings.
type Placed = Vec<(usize, Candidate)>;

pub struct Search<'a> {
    context: Context<'a>,
    task: &'a task::Find,
    variables: Lists<'a>,
    rolls: Vec<(Input, Expr)>,
}

/// One roll under one setting of the variables that it takes.
struct Trial<'a> {
    input: &'a Input,
    roll: &'a Expr,
    setting: Vec<(&'a str, Number)>,
    /// The names that it was parsed with.
    names: Vec<(&'a str, &'a str)>,
}

impl<'a> Search<'a> {
    pub fn new(context: Context<'a>, task: &'a task::Find) -> Result<Self> {
        super::odds::check_chart(task.chart)?;
        Goal::check(task, context.names)?;
        if task.best.is_some_and(|best| !(1..=MOST_BEST).contains(&best)) {
            let best = context.names.setting("best");
            return Err(Error::invalid(format!("`{best}` is from 1 to {MOST_BEST}")));
        }
        Ok(Self { context, task, variables: context.lists()?, rolls: Vec::new() })
    }

    fn trials<'s>(&'s self, settings: &'s [Setting]) -> Result<Vec<Trial<'s>>> {
        // A roll that lacks `{weapon}` is tried once, and not for each weapon.
        let (mut rolls, mut seen) = (Vec::new(), HashSet::new());
        for Setting { names, rolls: of_setting } in settings {
            for (at, (input, roll)) in of_setting.iter().enumerate() {
                let is_foreign =
                    self.context.request.dialect.has_references() && settings.len() > 1;
                let names = if is_foreign { names.clone() } else { given_names(roll) };
                rolls.extend(seen.insert((at, names.clone())).then_some((input, roll, names)));
            }
        }
        let mut swept = self.variables.iter().filter(|(_, values)| values.len() > 1);
        let is_used = |name: &str| {
            rolls
                .iter()
                .any(|(_, roll, names)| takes(roll, name) || names.iter().any(|it| it.0 == name))
        };
        if let Some((name, _)) = swept.find(|(name, _)| !is_used(name)) {
            let message = format!("the roll has no variable {{{}}}", visible(name));
            return Err(Error::of_kind(ErrorKind::UnknownName, message));
        }
        let mut trials = Vec::new();
        for (input, roll, given) in rolls {
            let taken = self
                .variables
                .iter()
                .filter(|(name, all)| all.names().is_empty() && takes(roll, name));
            let (names, lists): (Vec<_>, Vec<_>) =
                taken.map(|(name, all)| (*name, all.numbers())).unzip();
            if let Some(name) = roll.variables().into_iter().find(|name| !names.contains(name)) {
                let example = self.context.names.spell(Name::Variable(name, Some("1..10")));
                let message = format!("the variable {{{}}} has no values", visible(name));
                return Err(Error::of_kind(ErrorKind::UnknownName, message)
                    .with_hint(format!("give it some, as with `{example}`")));
            }
            let count = lists.iter().map(|list| list.len()).fold(1, usize::saturating_mul);
            if count > MOST_SETTINGS - trials.len() {
                let message =
                    format!("a search tries at most {} settings", grouped(MOST_SETTINGS as u128));
                return Err(Error::of_kind(ErrorKind::Limit, message)
                    .with_hint("use shorter ranges, or a step, as in `10..100 by 10`"));
            }
            let setting = |values| names.iter().copied().zip::<Vec<_>>(values).collect();
            let trial =
                |values| Trial { input, roll, setting: setting(values), names: given.clone() };
            trials.extend(combinations(&lists).into_iter().map(trial));
        }
        Ok(trials)
    }

    /// The goal, the row that shows it, and the warnings of its roll if it has one.
    fn goal(&self, first: &Input) -> Result<(Goal, Candidate, Vec<Warning>)> {
        let task::Find { like, mean, std_dev, chance, target, .. } = self.task;
        let Some(like) = like else {
            let [mean, std_dev, chance] = [mean, std_dev, chance].map(|it| it.map(Number::to_f64));
            let figures = Figures { mean, std_dev, chance };
            let goal =
                chance.map_or(Goal::Moments(figures), |chance| Goal::Chance(chance, *target));
            return Ok((goal, Candidate::new("Goal".into(), figures, None), Vec::new()));
        };
        let input = first.beside(like);
        let fixed = |name: &str| match self.variables.iter().find(|it| it.0 == name)?.1.numbers() {
            [only] => Some(*only),
            _ => None,
        };
        let roll = input.parse(self.context).map_err(|error| input.place(error))?.bind_with(fixed);
        let solved = self.context.odds(|options| {
            options.read_odds(&roll, |odds| {
                let goal = Goal::like(&odds);
                Ok((goal.figures(&roll, &odds, &options)?, goal, odds))
            })
        });
        let (figures, goal, odds) = solved.map_err(|error| input.place(error))?;
        let warnings = Warning::all_of(&roll, |warning| input.place(warning));
        Ok((goal, Candidate::new(title_of(&roll), figures, Some((roll, odds))), warnings))
    }

    /// The best trials, nearest first, and a note of any that could not be rolled. `fault` is told which
    /// trial an error is from.
    fn search(
        &self,
        trials: &[Trial],
        (goal, wanted): (&Goal, &Figures),
        options: &Options,
        fault: &mut usize,
    ) -> dice_core::Result<(Placed, Option<String>)> {
        let (mut ranked, mut skipped, mut first_error) = (Vec::new(), 0, None);
        for (at, trial) in trials.iter().enumerate() {
            *fault = at;
            match trial.candidate(goal, options) {
                // Rolls that share no result with the goal are all as far, so their means decide.
                Ok(Candidate { distance, figures, .. }) => {
                    let gap = figures.mean.zip(wanted.mean).map_or(0.0, |(a, b)| (a - b).abs());
                    ranked.push((distance, gap, at));
                }
                Err(error) if ends_the_search(&error) => return Err(error),
                Err(error) => {
                    (skipped, first_error) = (skipped + 1, first_error.or(Some((at, error))))
                }
            }
        }
        let note = match first_error {
            Some((at, error)) if ranked.is_empty() => {
                *fault = at;
                return Err(error);
            }
            Some((at, error)) => Some(visible(&format!(
                "left out {} of the settings, such as `{}`: {}",
                grouped(skipped),
                trials[at].name(),
                error.message()
            ))),
            None => None,
        };
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        // Only the best are worth the memory of their odds, so those few are worked out again.
        let best = ranked.iter().take(self.task.best.unwrap_or(USUAL_BEST));
        let best = best.map(|&(.., at)| Ok((at, trials[at].candidate(goal, options)?)));
        Ok((best.collect::<dice_core::Result<_>>()?, note))
    }
}

/// A setting that cannot be rolled is left out. But if `{n}d6>={t}` may be meant for the total at one
/// setting, it may be at those that would be ranked too.
fn ends_the_search(error: &dice_core::Error) -> bool {
    matches!(error.kind(), ErrorKind::Limit | ErrorKind::Cancelled | ErrorKind::Ambiguous)
}

impl Trial<'_> {
    fn bound(&self) -> Expr {
        self.roll.bind_with(|name| {
            self.setting.iter().find(|given| given.0 == name).map(|given| given.1)
        })
    }

    /// `2d10+3` for `{n}d{s}+{k}`. A variable that the text does not show follows it: `Maul, n = 2`.
    fn name(&self) -> String {
        let mut text = match self.roll.comment() {
            None if !self.names.is_empty() => as_written(self.roll),
            _ => title_of(self.roll),
        };
        for &(name, value) in &self.setting {
            let (place, spelt) = (format!("{{{name}}}"), number(value));
            text = match text.contains(&place) {
                true if value.to_i64() >= Some(0) => text.replace(&place, &spelt),
                true => text.replace(&place, &format!("({spelt})")),
                false => format!("{text}, {name} = {spelt}"),
            };
        }
        self.names
            .iter()
            .fold(text, |text, (variable, name)| format!("{text}, {variable} = {name}"))
    }

    fn candidate(&self, goal: &Goal, options: &Options) -> dice_core::Result<Candidate> {
        let (roll, name) = (self.bound(), self.name());
        let (figures, odds) = options.read_odds(&roll, |odds| {
            if !options.take_on(COST * (odds.len() + name.len()) as u64) {
                return Err(dice_core::Error::over(Limit::Work, "the search takes too much work"));
            }
            Ok((goal.figures(&roll, &odds, options)?, odds))
        })?;
        let numbers = self.setting.iter().map(|&(name, value)| (name, Value::from(value)));
        let setting =
            numbers.chain(self.names.iter().map(|&(variable, name)| (variable, name.into())));
        Ok(Candidate {
            setting: setting.map(|(name, value)| (name.to_owned(), value)).collect(),
            distance: goal.distance(&odds, &figures),
            ..Candidate::new(name, figures, Some((roll, odds)))
        })
    }
}

impl Work for Search<'_> {
    fn expression(&mut self, input: &Input, _sink: &mut dyn Sink) -> Result<Caveats> {
        self.rolls.push((input.clone(), input.parse(self.context)?));
        Ok(Caveats::default())
    }

    fn finish(self: Box<Self>, sink: &mut dyn Sink) -> Result<Caveats> {
        let (first, _) = self.rolls.first().ok_or_else(|| lacks("expression"))?;
        let settings = Setting::all(self.context, &self.rolls, &self.variables)?;
        let (trials, mut fault) = (self.trials(&settings)?, 0);
        let (goal, aim, mut warnings) = self.goal(first)?;
        let searched = self.context.odds(|options| {
            self.search(&trials, (&goal, &aim.figures), &options.pooled(), &mut fault)
        });
        let (best, note) = searched.map_err(|error| match error.kind() {
            Some(ErrorKind::Cancelled) => error,
            _ => trials[fault].input.place(error.about(&format!("in `{}`", trials[fault].name()))),
        })?;

        let mut seen = HashSet::new();
        for trial in best.iter().map(|(at, _)| &trials[*at]) {
            let all = Warning::all_of(&trial.bound(), |it| trial.input.place(it)).into_iter();
            warnings.extend(all.filter(|it| seen.insert((trial.input.typed(), it.key()))));
        }
        self.context.refuse_if_strict(&warnings)?;
        sink.take(Part::Found(Box::new(Found {
            goal: aim,
            task: self.task.clone(),
            variables: self.variables.iter().map(|(name, _)| (*name).to_owned()).collect(),
            settings: trials.len(),
            best: best.into_iter().map(|(_, candidate)| candidate).collect(),
            warnings: warnings.clone(),
        })))?;
        Ok(Caveats { warnings, notes: note.into_iter().collect(), ..Caveats::default() })
    }
}
