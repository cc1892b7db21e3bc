//! Running AnyDice programs, typed or in files.

use std::io::Read;

use dice_anydice::{Options, Output};
use dice_core::{Limit, Origin};

use super::context::Context;
use super::input::{Input, read_text};
use super::task::Work;
use crate::caveats::Caveats;
use crate::error::{Error, Result};
use crate::format::Format;
use crate::lines::Lines;
use crate::names::Name;
use crate::parts::odds::{Solved, Subject};
use crate::parts::{EmptyDie, Part, Sink};
use crate::request::task;
use crate::warning::{MOST_WARNINGS, Warning};

pub struct Running<'a> {
    context: Context<'a>,
    task: &'a task::AnyDice,
    files: Vec<Origin>,
    lines: Lines,
}

impl<'a> Running<'a> {
    #[inline(never)]
    pub fn new(context: Context<'a>, task: &'a task::AnyDice) -> Result<Self> {
        super::odds::check_chart(task.chart)?;
        if let Some((name, _)) = context.request.variables.first() {
            let variable = context.names.spell(Name::Variable(name, None));
            let error = Error::invalid("an AnyDice program takes no variables").about(&variable);
            return Err(error.with_hint("set it in the program, as in `N: 3`"));
        }
        Ok(Self { context, task, files: Vec::new(), lines: Lines::default() })
    }

    /// `place` gives an error or a warning the text that it is about.
    fn run(
        &self,
        text: &str,
        place: &dyn Fn(Error) -> Error,
        sink: &mut dyn Sink,
    ) -> Result<Caveats> {
        let outputs = self.outputs(text, sink.format()).map_err(place)?;
        let warning = |doubt: &dice_anydice::Warning| {
            Warning::new(place(dice_core::Error::from(doubt.clone()).into()))
        };
        let mut caveats = Caveats::default();
        for (name, doubt) in likeliest_warnings(&outputs) {
            caveats.warnings.push(warning(doubt).about(name));
        }
        self.context.refuse_if_strict(&caveats.warnings)?;
        if outputs.iter().all(|output| output.odds().is_none()) {
            let lack = if outputs.is_empty() {
                "the program has no output"
            } else {
                "every output is the empty die"
            };
            if sink.format().is_some_and(Format::is_picture) {
                return Err(Error::invalid(format!("there is nothing to chart: {lack}")));
            }
            caveats.notes.extend(
                outputs.is_empty().then(|| format!("{lack}: add one, such as `output 3d6`")),
            );
        }
        for output in outputs {
            let (name, warnings) =
                (output.name().to_owned(), output.warnings().iter().map(warning).collect());
            sink.take(match output.into_odds() {
                Some(odds) => Part::Odds(Box::new(Solved {
                    subject: Subject::Output(name),
                    warnings,
                    odds,
                    chart: self.task.chart,
                    spare_bytes: self.context.memory() / 4,
                })),
                None => Part::EmptyDie(Box::new(EmptyDie { name, warnings })),
            })?;
        }
        Ok(caveats)
    }

    /// The one limit of work also covers what `format` will say of them.
    fn outputs(&self, text: &str, format: Option<Format>) -> Result<Vec<Output>> {
        let context = self.context;
        let run = |odds: dice_odds::Options| {
            let odds = odds.pooled();
            let options = Options::default().with_limits(context.request.limits.of_rolls());
            let options = options.with_exactness(context.request.limits.exact);
            let outputs = options.with_odds(odds.clone()).run(text)?;
            let mut all = outputs.iter().filter_map(Output::odds);
            all.try_for_each(|solved| Solved::prepare(format, solved, &odds)).map(|()| outputs)
        };
        context.odds(|odds| {
            run(odds).map_err(|error| match error.limit() {
                Some(Limit::Work | Limit::Memory) => {
                    error.with_advice("use fewer dice or a smaller depth")
                }
                _ => error,
            })
        })
    }
}

impl Work for Running<'_> {
    fn expression(&mut self, input: &Input, sink: &mut dyn Sink) -> Result<Caveats> {
        self.run(input.typed().unwrap_or_default(), &|error| input.place(error), sink)
    }

    fn file(&mut self, name: &str, file: &mut dyn Read) -> Result<()> {
        self.files.push(Origin::new(name.into(), read_text(self.context, name, file)?.into()));
        Ok(())
    }

    fn finish(self: Box<Self>, sink: &mut dyn Sink) -> Result<Caveats> {
        let mut caveats = Caveats::default();
        for file in &self.files {
            let place = |error: Error| match error.span() {
                Some(span) => self.lines.place(error.at(Some(span), Some(file))),
                None => error,
            };
            caveats.add(self.run(file.text(), &place, sink)?);
        }
        Ok(caveats)
    }
}

/// A loop may give a hundred outputs that are all cut off by one call. Each place is told of once,
/// with the name of the output that it matters most to.
fn likeliest_warnings(outputs: &[Output]) -> Vec<(&str, &dice_anydice::Warning)> {
    let mut found = Vec::<(&str, &dice_anydice::Warning)>::new();
    for output in outputs {
        for doubt in output.warnings() {
            let is_same = |(_, known): &(_, &dice_anydice::Warning)| {
                (known.kind(), known.span()) == (doubt.kind(), doubt.span())
            };
            match found.iter().position(is_same) {
                Some(at) if found[at].1.chance() < doubt.chance() => {
                    found[at] = (output.name(), doubt)
                }
                None if found.len() < MOST_WARNINGS => found.push((output.name(), doubt)),
                Some(_) | None => {}
            }
        }
    }
    found
}
