//! Filling a table: the odds of each roll, for each value of each variable.

use std::cell::Cell;

use dice_core::internals::{as_typed, as_written, without_definitions};
use dice_core::{Error, ErrorKind, Expr, Span, Value};
use dice_odds::{Distribution, Options};

use super::numbers::{MOST_CELLS, too_many};
use super::question::{Answer, check_spelling};
use super::{Dimension, Measure, Numbers, Question, Row, Table};
use crate::error::{invalid, quoted};
use crate::order::Order;
use crate::{escape, figures};

/// The recipe for a [`Table`]: a roll, the variables to run through, and a question.
///
/// ```
/// use dice_charts::{Question, Sweep};
///
/// let table = Sweep::of_roll(dice_notation::parse("{n}d6>=5")?)
///     .with_variable("n", 1..=3)
///     .with_question(Question::AtLeast([1, 2].into()))
///     .table()?;
/// assert_eq!(table.with_fractions(true).to_csv(), "n,>=1,>=2\n1,1/3,0\n2,5/9,1/9\n3,19/27,7/27\n");
/// # Ok::<(), dice_core::Error>(())
/// ```
///
/// The variables, then the rolls, then the question's targets or results may each vary. The last
/// that does runs across the table, and the others run down it. With no variable, the targets run
/// down and the rolls across. Several questions always run across.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// The rolls under each setting of the variables that are names, the last changing fastest.
    rolls: Vec<Vec<Expr>>,
    /// The values of each are all numbers, or all names.
    variables: Vec<(String, Vec<Value>)>,
    questions: Vec<Question>,
    options: Options,
}

/// One of the things that vary, with its values.
type Axis = (Dimension, Vec<Value>);

/// The place of a roll among those of a sweep, and the span of its error.
type Fault = Cell<Option<(usize, Option<Span>)>>;

impl Sweep {
    /// A sweep of one roll.
    pub fn of_roll(roll: impl Into<Expr>) -> Self {
        Self::of_rolls([roll])
    }

    /// A sweep that compares several rolls, each under its [name](Expr::with_name) or its notation.
    pub fn of_rolls(rolls: impl IntoIterator<Item = impl Into<Expr>>) -> Self {
        let rolls = vec![rolls.into_iter().map(Into::into).collect()];
        Self { rolls, variables: Vec::new(), questions: Vec::new(), options: Options::default() }
    }

    /// Gives `{name}` these values.
    #[must_use]
    pub fn with_variable(mut self, name: impl Into<String>, values: impl Into<Numbers>) -> Self {
        self.variables
            .push((name.into(), values.into().as_slice().iter().map(|&n| n.into()).collect()));
        self
    }

    /// Adds a variable whose values are names, such as those of weapons. What each does to the rolls is then
    /// said by [`with_rolls_for`](Self::with_rolls_for).
    #[must_use]
    pub fn with_names<S: AsRef<str>>(
        mut self,
        name: impl Into<String>,
        names: impl IntoIterator<Item = S>,
    ) -> Self {
        let names = names.into_iter().take(MOST_CELLS + 1).map(|name| name.as_ref().into());
        self.variables.push((name.into(), names.collect()));
        self
    }

    /// Takes the rolls from a closure, for each setting of the variables that have [names](Self::with_names).
    /// It is given each such variable with its name, and must give as many rolls each time.
    ///
    /// ```
    /// use dice_charts::Sweep;
    /// use dice_notation::Options;
    ///
    /// let sweep = Sweep::default().with_names("weapon", ["d12", "2d6"]).with_variable("armour", [0, 4]);
    /// let sweep = sweep.with_rolls_for(|setting| {
    ///     let options = Options::default().with_variable(setting[0].0, setting[0].1);
    ///     Ok::<_, dice_core::Error>(vec![options.parse("{weapon} - {armour}")?])
    /// })?;
    /// assert_eq!(sweep.table()?.to_csv(), "weapon,armour=0,armour=4\nd12,6.5,2.5\n2d6,7,3\n");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the closure fails, or there are more than 10,000 settings.
    pub fn with_rolls_for<E: From<Error>>(
        mut self,
        mut rolls: impl FnMut(&[(&str, &str)]) -> Result<Vec<Expr>, E>,
    ) -> Result<Self, E> {
        let lists = Vec::from_iter(self.named().map(|(name, all)| {
            Vec::from_iter(all.iter().filter_map(|value| Some((name.as_str(), value.as_text()?))))
        }));
        if lists.iter().map(Vec::len).fold(1, usize::saturating_mul) > MOST_CELLS {
            return Err(too_many().into());
        }
        let settings = combinations(&Vec::from_iter(lists.iter().map(Vec::as_slice)));
        self.rolls = settings.iter().map(|setting| rolls(setting)).collect::<Result<_, E>>()?;
        Ok(self)
    }

    /// Sets what the cells say.
    ///
    /// Without it they give the [outcomes](Question::Outcomes) of a roll that is not a number, the
    /// [chance](Question::Chance) of one that is always 0 or 1, and the [mean](Question::Mean) of
    /// any other.
    #[must_use]
    pub fn with_question(self, question: Question) -> Self {
        self.with_questions([question])
    }

    /// Asks several questions, such as the mean and the chance of 0. Their [measures](Measure::Several) run
    /// across the table, and all else runs down.
    #[must_use]
    pub fn with_questions(mut self, questions: impl IntoIterator<Item = Question>) -> Self {
        self.questions.clear();
        for question in questions.into_iter().take(MOST_CELLS + 1) {
            self.questions.extend(Some(question).filter(|new| !self.questions.contains(new)));
        }
        self
    }

    /// Sets how the odds are worked out. The budget of work is for the whole table, or for
    /// all the tables whose options are [pooled](Options::pooled).
    #[must_use]
    pub fn with_options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Works out every cell.
    ///
    /// # Errors
    /// If a variable is missing, unused or given twice; if there would be no cells, or more than
    /// 10,000; or if the odds of any cell are an error, which then names the cell.
    pub fn table(&self) -> Result<Table, Error> {
        self.table_or_fault(&Cell::default())
    }

    /// The same. If the odds of a roll are an error, `fault` is told which roll, and where.
    #[doc(hidden)]
    pub fn table_or_fault(&self, fault: &Fault) -> Result<Table, Error> {
        self.check()?;
        // The cells share one limit, and draw it from the pool of the options if they have one.
        let (options, before) = (self.options.branch(1), self.options.work_done());
        let answers = self.answers(&options, fault);
        self.options.take_on(options.work_done().min(options.work()).saturating_sub(before));
        let (questions, answers) = answers?;
        let ((dimension, parts), mut cells) = self.cells(&questions, answers)?;

        let mut keys = Vec::from_iter(
            self.swept().map(|(name, all)| (Dimension::Variable(name.clone()), all.clone())),
        );
        // Where names are swept, each setting has another notation.
        let notation = if self.rolls.len() > 1 { as_written } else { without_definitions };
        let typed = if self.named().next().is_some() { as_written } else { as_typed };
        let [names, typed] = [notation, typed].map(|unnamed| {
            escape::distinct(self.rolls[0].iter().map(|roll| name_of(roll, unnamed)))
        });
        let rolls = (Dimension::Roll, names.iter().map(|name| name.as_str().into()).collect());
        let measure = if let [only] = &questions[..] { only.measure() } else { Measure::Several };
        let asks_several = parts.len() > 1 || questions.contains(&Question::Outcomes);
        let across = if keys.is_empty() && asks_several && measure != Measure::Several {
            cells =
                (0..parts.len()).map(|i| cells.iter().map(|c| c[i].clone()).collect()).collect();
            keys.push((dimension, parts));
            if names.len() > 1 { rolls } else { (Dimension::Measure, vec![measure.name().into()]) }
        } else {
            keys.extend((names.len() > 1 || keys.is_empty()).then_some(rolls));
            // A lone target heads the column, unless something that varies can run across.
            if asks_several || keys.len() == 1 {
                (dimension, parts)
            } else {
                keys.remove(keys.len() - 1)
            }
        };

        let mut cells = cells.into_iter().flatten();
        let values: Vec<&[Value]> = keys.iter().map(|(_, values)| values.as_slice()).collect();
        let row = |keys| Row { keys, cells: cells.by_ref().take(across.1.len()).collect() };
        Ok(Table {
            title: self.title(&typed, &questions),
            measure,
            rows: combinations(&values).into_iter().map(row).collect(),
            keys: keys.into_iter().map(|(dimension, _)| dimension).collect(),
            across: across.0,
            columns: across.1,
            typed: names.into_iter().map(Value::from).zip(typed).collect(),
            options: Vec::new(),
            decimals: 2,
            fractions: false,
            has_notes: true,
        })
    }

    /// What tells the cells of one answer apart, and the cells of each.
    fn cells(
        &self,
        questions: &[Question],
        answers: Vec<Vec<Answer>>,
    ) -> Result<(Axis, Vec<Vec<super::Cell>>), Error> {
        let mut order = Order::default();
        self.rolls.iter().flatten().for_each(|roll| order.extend_with_texts_of(roll));
        let mut axes = Vec::from_iter(questions.iter().map(Question::parts));
        if let Some(at) = questions.iter().position(|question| *question == Question::Outcomes) {
            let results = Answer::results(answers.iter().map(|each| &each[at]))?;
            let mut in_order = Vec::from_iter(&results);
            order.sort(&mut in_order, |result| result);
            axes[at].1 = in_order.into_iter().cloned().collect();
        }
        let parts = || {
            axes.iter()
                .flat_map(|(dimension, parts)| parts.iter().map(move |part| (dimension, part)))
        };
        if answers.len() * parts().count() > MOST_CELLS {
            return Err(too_many());
        }
        let row = |each: Vec<Answer>| {
            Vec::from_iter(
                each.into_iter().zip(&axes).flat_map(|(one, axis)| one.into_cells(&axis.1)),
            )
        };
        let cells = Vec::from_iter(answers.into_iter().map(row));
        for (i, (dimension, part)) in parts().enumerate() {
            let occurs = || cells.iter().any(|answer| answer[i].number > figures::LEAST);
            check_spelling(part, || {
                *dimension != Dimension::Result || occurs() || order.has(part)
            })?;
        }
        if axes.len() == 1 {
            return Ok((axes.remove(0), cells));
        }
        let each = questions.iter().zip(&axes);
        let headings = escape::distinct(
            each.flat_map(|(asked, axis)| axis.1.iter().map(|part| asked.heading(part))),
        );
        Ok(((Dimension::Measure, headings.into_iter().map(Value::from).collect()), cells))
    }

    fn swept(&self) -> impl Iterator<Item = &(String, Vec<Value>)> {
        self.variables.iter().filter(|(_, values)| values.len() > 1)
    }

    fn named(&self) -> impl Iterator<Item = &(String, Vec<Value>)> {
        self.variables.iter().filter(|(_, values)| are_names(values))
    }

    /// A variable that has names is used if the rolls change with it.
    fn is_used(&self, variable: &str) -> bool {
        let mut from_it = self.named().skip_while(|(name, _)| name != variable);
        let Some((_, names)) = from_it.next() else {
            return self.rolls.iter().flatten().any(|roll| takes(roll, variable));
        };
        let stride: usize = from_it.map(|(_, later)| later.len()).product();
        self.rolls
            .iter()
            .step_by(stride.max(1))
            .take(names.len())
            .any(|rolls| *rolls != self.rolls[0])
    }

    fn check(&self) -> Result<(), Error> {
        for (i, (name, _)) in self.variables.iter().enumerate() {
            if self.variables[..i].iter().any(|(earlier, _)| earlier == name) {
                return Err(invalid(format!("the variable {{{}}} is given twice", quoted(name))));
            }
        }
        let count = self.rolls.first().map_or(0, Vec::len);
        let settings = self.named().map(|(_, names)| names.len()).fold(1, usize::saturating_mul);
        if settings != self.rolls.len() || self.rolls.iter().any(|rolls| rolls.len() != count) {
            return Err(invalid("each setting of the names needs as many rolls as the others")
                .with_hint("call `with_rolls_for` after the last `with_names`"));
        }
        if let Some((name, _)) = self.swept().find(|(name, _)| !self.is_used(name)) {
            let message = format!("the roll has no variable {{{}}}", quoted(name));
            let hint = "a variable is written in braces, as in `{n}d6`, and its case matters";
            return Err(Error::new(ErrorKind::UnknownName, message).with_hint(hint));
        }
        let parts = |question: &Question| {
            if *question == Question::Outcomes { 1 } else { question.parts().1.len() }
        };
        let parts =
            if self.questions.is_empty() { 1 } else { self.questions.iter().map(parts).sum() };
        let lengths = self.variables.iter().map(|(_, values)| values.len()).chain([parts]);
        match lengths.fold(count, usize::saturating_mul) {
            0 => Err(invalid("the table would be empty: a list of rolls or values has none")),
            1..=MOST_CELLS => Ok(()),
            _ => Err(too_many()),
        }
    }

    /// The questions, and their answers for each roll under each setting of the variables.
    fn answers(
        &self,
        options: &Options,
        fault: &Fault,
    ) -> Result<(Vec<Question>, Vec<Vec<Answer>>), Error> {
        let ask = |questions: Vec<Question>| {
            let answers = self.for_each_roll(options, fault, |roll, odds, options| {
                questions.iter().map(|question| question.answer(roll, odds, options)).collect()
            })?;
            Ok((questions, answers))
        };
        if !self.questions.is_empty() {
            return ask(self.questions.clone());
        }
        // The mean is the usual case, so it is worked out while the results are being looked at.
        let looks = self.for_each_roll(options, fault, |roll, odds, options| {
            let is_boolean =
                odds.outcomes().all(|outcome| outcome.value() == 0 || outcome.value() == 1);
            Ok((
                odds.is_numeric()
                    .then(|| Question::Mean.answer(roll, odds, options))
                    .transpose()?,
                is_boolean,
            ))
        })?;
        let (means, booleans): (Vec<_>, Vec<_>) = looks.into_iter().unzip();
        let (numeric, boolean) = (means.iter().all(Option::is_some), !booleans.contains(&false));
        match (numeric, boolean) {
            (false, _) => ask(vec![Question::Outcomes]),
            (true, true) => ask(vec![Question::Chance]),
            (true, false) => {
                Ok((vec![Question::Mean], means.into_iter().map(Vec::from_iter).collect()))
            }
        }
    }

    fn for_each_roll<T: Send>(
        &self,
        options: &Options,
        fault: &Fault,
        visit: impl Fn(&Expr, &Distribution, &Options) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        // A setting is the place of each variable's value.
        let places =
            Vec::from_iter(self.variables.iter().map(|(_, all)| Vec::from_iter(0..all.len())));
        let settings = combinations(&Vec::from_iter(places.iter().map(Vec::as_slice)));
        let (count, jobs) = (self.rolls[0].len(), settings.len() * self.rolls[0].len());
        let parts = |job: usize| (&settings[job / count], job % count);
        let answer = |job: usize, options: &Options| {
            let (setting, index) = parts(job);
            let given = || self.variables.iter().zip(setting);
            let named = given().filter(|((_, all), _)| are_names(all));
            let rolls = &self.rolls[named.fold(0, |place, ((_, all), at)| place * all.len() + at)];
            let bound = rolls[index].bind_with(|name| {
                given()
                    .find(|((known, _), _)| known == name)
                    .and_then(|((_, all), &at)| all[at].as_number())
            });
            options.read_odds(&bound, |odds| visit(&bound, &odds, options))
        };
        #[cfg(feature = "rayon")]
        let mut visited = super::threads::first_answers(options, jobs, &answer)?;
        #[cfg(not(feature = "rayon"))]
        let mut visited = Vec::with_capacity(jobs);
        for job in visited.len()..jobs {
            let (setting, index) = parts(job);
            let answer =
                answer(job, options).inspect_err(|error| fault.set(Some((index, error.span()))));
            visited
                .push(answer.map_err(|error| self.locate(&error, &self.rolls[0][index], setting))?);
        }
        Ok(visited)
    }

    /// Says which cell an error is from. A span would not say which of several rolls it is in.
    fn locate(&self, error: &Error, roll: &Expr, setting: &[usize]) -> Error {
        let mut place = Vec::new();
        if self.rolls[0].len() > 1 {
            place.push(format!("in `{}`", quoted(&name_of(roll, as_written))));
        }
        if !setting.is_empty() && error.kind() != ErrorKind::UnknownName {
            let given = self.variables.iter().zip(setting);
            let pairs = given.map(|((name, all), &at)| {
                format!("{} = {}", quoted(name), quoted(&figures::value(&all[at])))
            });
            place.push(format!("where {}", pairs.collect::<Vec<_>>().join(" and ")));
        }
        place.insert(0, error.message().to_owned());
        let is_clear = self.rolls[0].len() == 1 || error.origin().is_some();
        let located = error.clone().with_message(place.join(", "));
        located.moved(error.origin(), |span| is_clear.then_some(span))
    }

    fn title(&self, names: &[String], questions: &[Question]) -> String {
        let fixed = self.variables.iter().filter_map(|(name, values)| match values.as_slice() {
            [only] => Some(format!(", {name} = {}", figures::value(only))),
            _ => None,
        });
        let names = self.rolls[0].iter().zip(names).map(|(roll, name)| figures::titled(name, roll));
        let rolls = Vec::from_iter(names).join(" vs ") + &fixed.collect::<String>();
        // The columns of several measures say what they are.
        if let [only] = questions { format!("{rolls}: {}", only.phrase()) } else { rolls }
    }
}

/// A sweep with no rolls yet, to be given them by [`Sweep::with_rolls_for`].
impl Default for Sweep {
    fn default() -> Self {
        Self::of_rolls(Vec::<Expr>::new())
    }
}

fn are_names(values: &[Value]) -> bool {
    values.first().is_some_and(|value| value.as_text().is_some())
}

/// Whether a roll has a variable that can be bound, as both `{n}d6` and `{n=3}d6` have.
pub fn takes(roll: &Expr, variable: &str) -> bool {
    let mut is_asked = false;
    _ = roll.bind_with(|name| {
        is_asked |= name == variable;
        None
    });
    is_asked
}

fn name_of(roll: &Expr, unnamed: fn(&Expr) -> String) -> String {
    roll.name().or(roll.comment()).map_or_else(|| unnamed(roll), str::to_owned)
}

/// Every way to pick one from each list, the last changing fastest.
pub fn combinations<T: Clone>(lists: &[&[T]]) -> Vec<Vec<T>> {
    lists.iter().fold(vec![Vec::new()], |picks, list| {
        let extended = picks
            .iter()
            .flat_map(|pick| list.iter().map(|next| pick.iter().chain([next]).cloned().collect()));
        extended.collect()
    })
}
