//! A table of all the expressions, as their variables change.

use std::cell::Cell;
use std::collections::HashSet;

use dice_charts::internals::listed;
use dice_charts::{Numbers, Question, Sweep};
use dice_core::{Expr, Remedy, Value};

use super::context::Context;
use super::input::{Input, Setting};
use super::task::{Work, lacks};
use crate::caveats::Caveats;
use crate::error::{Error, Result};
use crate::names::Name;
use crate::parts::{Part, Sink, Tabulated};
use crate::request::task::{self, Chart};
use crate::settle::settled;
use crate::values::Lists;
use crate::warning::Warning;

pub struct Tabulating<'a> {
    context: Context<'a>,
    task: &'a task::Table,
    variables: Lists<'a>,
    /// Each with what it was parsed from.
    rolls: Vec<(Input, Expr)>,
}

impl<'a> Tabulating<'a> {
    #[inline(never)]
    pub fn new(context: Context<'a>, task: &'a task::Table) -> Result<Self> {
        if !matches!(task.chart, None | Some(Chart::HeatMap | Chart::Line | Chart::Stacked)) {
            return Err(Error::invalid("a table is charted as a heat map, as lines or stacked"));
        }
        Ok(Self { context, task, variables: context.lists()?, rolls: Vec::new() })
    }

    fn sweep(&self, settings: &[Setting]) -> Result<Sweep> {
        // A character sheet for another tool is many texts, which do not belong in the title.
        let is_of_sheet = self.context.request.dialect.has_references() && settings.len() == 1;
        let shown =
            self.variables.iter().filter(|(_, values)| !is_of_sheet || values.names().is_empty());
        let sweep =
            shown.fold(Sweep::default(), |sweep, (name, values)| values.add_to(sweep, name));
        let mut rolls =
            settings.iter().map(|setting| setting.rolls.iter().map(|it| it.1.clone()).collect());
        let sweep = sweep.with_rolls_for(|_| Ok::<_, Error>(rolls.next().unwrap_or_default()))?;
        let mut questions =
            Vec::from_iter(self.task.question.iter().chain(&self.task.questions).map(question));
        if questions.is_empty() && self.task.chart == Some(Chart::Stacked) {
            questions.push(Question::Outcomes);
        }
        Ok(sweep.with_questions(questions))
    }

    /// Each doubt that any cell raises, once. The table has been made, so the cells are not too many.
    fn warnings(&self, settings: &[Setting]) -> Vec<Warning> {
        let variables = self.variables.iter().map(|(name, values)| (name, values.numbers()));
        let variables = Vec::from_iter(variables.filter(|(_, numbers)| !numbers.is_empty()));
        // Several rolls may call one doubtful definition.
        let (mut found, mut seen_in_files) = (Vec::new(), HashSet::new());
        for (at, (input, _)) in self.rolls.iter().enumerate() {
            let rolls =
                settings.iter().rev().map(|setting| (setting.rolls[at].1.clone(), &variables[..]));
            let (mut pending, mut seen) = (Vec::from_iter(rolls), HashSet::new());
            while let Some((roll, unbound)) = pending.pop() {
                if let Some(((name, values), rest)) = unbound.split_first() {
                    pending
                        .extend(values.iter().rev().map(|&value| (roll.bind(name, value), rest)));
                    continue;
                }
                for doubt in Warning::all_of(&roll, |doubt| input.place(doubt)) {
                    let is_in_file = doubt.file().is_some();
                    let seen = if is_in_file { &mut seen_in_files } else { &mut seen };
                    if seen.insert(doubt.key()) {
                        found.push(match input.typed() {
                            Some(text) if self.rolls.len() > 1 && !is_in_file => {
                                doubt.about(&format!("in `{}`", text.trim()))
                            }
                            _ => doubt,
                        });
                    }
                }
            }
        }
        found
    }

    /// If a roll such as `{n}d6` has a variable without values, the hint says how to give some. A
    /// simulation takes one value for each.
    fn advise(&self, error: Error) -> Error {
        let given = &self.context.request.variables;
        let mut used = self.rolls.iter().flat_map(|(_, roll)| roll.variables());
        match used.find(|name| given.iter().all(|(known, _)| known != name)) {
            Some(name) => {
                let example = self.context.names.spell(Name::Variable(name, Some("1..10")));
                error
                    .with_hint(format!("give {{{name}}} values, as with `{example}`"))
                    .noting(vec![Remedy::Variable(name.to_string())], self.context.names)
            }
            None if self.variables.iter().any(|(_, values)| values.len() > 1) => error,
            None => {
                let value =
                    |name: &str| given.iter().find(|(known, _)| known == name)?.1.parse().ok();
                let rolls =
                    Vec::from_iter(self.rolls.iter().map(|(_, roll)| roll.bind_with(value)));
                self.context.offer_simulation(error, &rolls)
            }
        }
    }
}

impl Work for Tabulating<'_> {
    fn expression(&mut self, input: &Input, _sink: &mut dyn Sink) -> Result<Caveats> {
        self.rolls.push((input.clone(), input.parse(self.context)?));
        Ok(Caveats::default())
    }

    fn finish(self: Box<Self>, sink: &mut dyn Sink) -> Result<Caveats> {
        let (first, _) = self.rolls.first().ok_or_else(|| lacks("expression"))?;
        let settings = Setting::all(self.context, &self.rolls, &self.variables)?;
        let (sweep, fault) = (self.sweep(&settings)?, Cell::default());
        let table = self.context.odds(|options| {
            let table = sweep.clone().with_options(options.clone()).table_or_fault(&fault)?;
            if self.task.settle { settled(table, &sweep, options) } else { Ok(table) }
        });
        let table = table.map_err(|error| {
            let error = self.advise(error);
            match fault.get().map(|(roll, span)| (&self.rolls[roll].0, span)) {
                Some((input, _)) if error.origin().is_some() => input.place(error),
                Some((input, span)) if input.typed().is_none() => input.place(error.at(span, None)),
                // Of several typed rolls, the message names the one at fault and none is underlined.
                _ if first.typed().is_some() => first.place(error),
                _ => error,
            }
        })?;
        let (table, warnings) =
            (table.with_fractions(self.task.fractions), self.warnings(&settings));
        self.context.refuse_if_strict(&warnings)?;
        sink.take(Part::Table(Box::new(Tabulated {
            table,
            chart: self.task.chart,
            warnings: warnings.clone(),
        })))?;
        Ok(Caveats { warnings, ..Caveats::default() })
    }
}

fn question(asked: &task::Question) -> Question {
    match asked {
        task::Question::Mean => Question::Mean,
        task::Question::Median => Question::Median,
        task::Question::Quantile(share) => Question::Quantile(*share),
        task::Question::StdDev => Question::StdDev,
        task::Question::Chance => Question::Chance,
        task::Question::Outcomes => Question::Outcomes,
        task::Question::AtLeast(targets) => Question::AtLeast(targets.clone()),
        task::Question::AtMost(targets) => Question::AtMost(targets.clone()),
        task::Question::Exactly(items) => {
            Question::Exactly(items.iter().flat_map(|item| results(item)).collect())
        }
    }
}

/// `0..3` is four numbers, `miss` is a text, and so is `"3"`.
fn results(item: &str) -> Vec<Value> {
    match item.parse::<Numbers>() {
        Ok(numbers) => listed(&numbers).iter().map(|&n| n.into()).collect(),
        Err(_) => vec![item.trim_matches('"').into()],
    }
}
