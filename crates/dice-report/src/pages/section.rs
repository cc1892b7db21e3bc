//! What one `[[table]]` of a definition works out to.

use std::collections::BTreeMap;

use dice_charts::internals::listed;
use dice_charts::{Chart, Cumulative, Numbers, Question, Series, Sweep, Table};
use dice_core::{Expr, Limits, Value};
use dice_notation::Dialect;
use toml::Spanned;

use super::definition::{List, Picture, Section, Show};
use super::source::Source;
use crate::error::{Error, Result};

pub struct Worked<'a> {
    pub rolls: Vec<Written<'a>>,
    pub table: Table,
    pub svg: Option<String>,
}

/// The name of a roll, if it has one, and its notation as written.
pub type Written<'a> = (Option<&'a str>, &'a Spanned<String>);

/// A section, with the file that its errors point into and the limits of its work.
pub struct Worker<'a> {
    pub section: &'a Spanned<Section>,
    pub source: &'a Source<'a>,
    pub limits: Limits,
    pub options: &'a dice_odds::Options,
}

impl<'a> Worker<'a> {
    /// Works out the table and its chart.
    pub fn work(&self) -> Result<Worked<'a>> {
        let section = self.section.get_ref();
        let written = self.written()?;
        let rolls = written.iter().map(|&roll| self.parse(roll)).collect::<Result<Vec<_>>>()?;
        let variables = self.variables(&rolls)?;

        let mut sweep = Sweep::of_rolls(&rolls).with_options(self.options.clone());
        if let Some(question) = self.question()? {
            sweep = sweep.with_question(question);
        }
        for (name, values) in &variables {
            sweep = sweep.with_variable(*name, values.clone());
        }
        let table = sweep.table().map_err(|error| match written.as_slice() {
            [(_, only)] if error.span().is_some() => self.source.place_in(only, error),
            _ => self.at_heading(error),
        })?;
        let mut table = table.with_title(&section.title).with_fractions(section.fractions);
        if let Some(places) = &section.decimals {
            if *places.get_ref() > 10 {
                return Err(self.source.refuse(places.span(), "`decimals` is from 0 to 10"));
            }
            table = table.with_decimals(*places.get_ref());
        }
        let svg = self.draw(&table, &rolls, &variables).map_err(|error| self.at_heading(error))?;
        Ok(Worked { rolls: written, table, svg })
    }

    fn written(&self) -> Result<Vec<Written<'a>>> {
        let section = self.section.get_ref();
        match (&section.roll, in_order(&section.rolls).as_slice()) {
            (Some(roll), []) => Ok(vec![(None, roll)]),
            (None, named @ [_, ..]) => {
                Ok(named.iter().map(|&(name, it)| (Some(name), it)).collect())
            }
            _ => Err(self.at_heading(Error::invalid("a table needs either `roll` or `rolls`"))),
        }
    }

    fn parse(&self, (name, text): Written) -> Result<Expr> {
        let mut options = dice_notation::Options::default().with_limits(self.limits);
        if let Some(dialect) = &self.section.get_ref().dialect {
            let parsed = dialect.get_ref().parse::<Dialect>();
            options =
                options.with_dialect(parsed.map_err(|e| self.source.place(dialect.span(), e))?);
        }
        let roll =
            options.parse(text.get_ref()).map_err(|error| self.source.place_in(text, error))?;
        Ok(match name {
            Some(name) => roll.with_name(name),
            None => roll,
        })
    }

    fn variables(&self, rolls: &[Expr]) -> Result<Vec<(&'a str, Numbers)>> {
        let mut variables = Vec::new();
        for (name, list) in in_order(&self.section.get_ref().vars) {
            if !rolls.iter().any(|roll| roll.variables().contains(&name)) {
                let message = format!("no roll has the variable {{{name}}}");
                return Err(self.source.refuse(list.span(), message));
            }
            variables.push((name, self.numbers(list)?));
        }
        Ok(variables)
    }

    fn question(&self) -> Result<Option<Question>> {
        let section = self.section.get_ref();
        let targets = |list: &Option<List>| list.as_ref().map(|it| self.numbers(it)).transpose();
        let questions = [
            targets(&section.at_least)?.map(Question::AtLeast),
            targets(&section.at_most)?.map(Question::AtMost),
            section.exactly.as_ref().map(results).map(Question::Exactly),
            section.show.map(|show| match show {
                Show::Mean => Question::Mean,
                Show::Chance => Question::Chance,
                Show::Outcomes => Question::Outcomes,
            }),
        ];
        let mut asked = questions.into_iter().flatten();
        match (asked.next(), asked.next()) {
            (question, None) => Ok(question),
            (_, Some(_)) => {
                let message = "give one of `at_least`, `at_most`, `exactly` and `show`";
                Err(self.at_heading(Error::invalid(message)))
            }
        }
    }

    fn numbers(&self, list: &List) -> Result<Numbers> {
        let text = Vec::from_iter(items(list)).join(",");
        text.parse::<Numbers>().map_err(|error| self.source.place(list.span(), error))
    }

    fn draw(
        &self,
        table: &Table,
        rolls: &[Expr],
        variables: &[(&str, Numbers)],
    ) -> dice_core::Result<Option<String>> {
        let section = self.section.get_ref();
        let chart = match section.chart {
            Picture::None => return Ok(None),
            Picture::HeatMap => return Chart::heat_map(table).to_svg().map(Some),
            Picture::Bar => Chart::bars(self.series(rolls, variables)?)?,
            Picture::Line => Chart::lines(self.series(rolls, variables)?)?,
        };
        let chart = match (&section.at_least, &section.at_most) {
            (Some(_), _) => chart.with_cumulative(Cumulative::AtLeast),
            (_, Some(_)) => chart.with_cumulative(Cumulative::AtMost),
            (None, None) => chart,
        };
        chart.with_title(&section.title).to_svg().map(Some)
    }

    /// The odds of each roll under each setting of the variables, named by what tells them apart,
    /// such as `Advantage, bonus 5`.
    fn series(
        &self,
        rolls: &[Expr],
        variables: &[(&str, Numbers)],
    ) -> dice_core::Result<Vec<Series>> {
        let name = |roll: &Expr| Vec::from_iter(roll.name().map(str::to_owned));
        let mut bound = Vec::from_iter(rolls.iter().map(|roll| (name(roll), roll.clone())));
        for (variable, values) in variables {
            let settings = bound.iter().flat_map(|(name, roll)| {
                listed(values).iter().map(|&value| {
                    let part = (listed(values).len() > 1).then(|| format!("{variable} {value}"));
                    (name.iter().cloned().chain(part).collect(), roll.bind(variable, value))
                })
            });
            bound = settings.collect();
        }
        let one = |(name, roll): &(Vec<String>, Expr)| {
            self.options.odds(roll).map(|odds| Series::exact(name.join(", "), &odds))
        };
        bound.iter().map(one).collect()
    }

    /// Places an error that is about no one key at the `[[table]]` itself.
    fn at_heading(&self, error: impl Into<Error>) -> Error {
        self.source.place(self.section.span(), error)
    }
}

/// The entries of a TOML table in the order written.
fn in_order<T>(entries: &BTreeMap<String, Spanned<T>>) -> Vec<(&str, &Spanned<T>)> {
    let mut entries: Vec<_> = entries.iter().map(|(key, value)| (key.as_str(), value)).collect();
    entries.sort_by_key(|(_, value)| value.span().start);
    entries
}

fn items(list: &List) -> impl Iterator<Item = String> {
    let list = list.get_ref();
    let items = list.as_array().map_or(std::slice::from_ref(list), Vec::as_slice);
    items.iter().map(|item| item.as_str().map_or_else(|| item.to_string(), str::to_owned))
}

/// What is not a number or a range is a text.
fn results(list: &List) -> Vec<Value> {
    let values = |item: String| match item.parse::<Numbers>() {
        Ok(numbers) => listed(&numbers).iter().map(|&number| number.into()).collect(),
        Err(_) => vec![item.into()],
    };
    items(list).flat_map(values).collect()
}
