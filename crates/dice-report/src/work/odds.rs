//! Exact odds: all of them, or the chance of one target.

use std::cell::Cell;
use std::sync::Arc;

use dice_core::Expr;
use dice_odds::Options;
use dice_odds::internals::Log;

use super::context::{Binder, Context};
use super::input::Input;
use super::task::Work;
use crate::caveats::Caveats;
use crate::error::{Error, Result};
use crate::format::Format;
use crate::parts::chance::OneChance;
use crate::parts::odds::{Solved, Subject};
use crate::parts::why::Why;
use crate::parts::{Part, Sink};
use crate::request::task::{self, Chart, Target};
use crate::warning::Warnings;

pub struct Solving<'a> {
    context: Context<'a>,
    binder: Binder<'a>,
    task: &'a task::Odds,
    /// The work of the earlier rolls of a macro, which share one limit of it.
    work_done: Cell<u64>,
}

impl<'a> Solving<'a> {
    pub fn new(context: Context<'a>, task: &'a task::Odds) -> Result<Self> {
        check_chart(task.chart)?;
        Ok(Self { context, binder: Binder::new(context)?, task, work_done: Cell::new(0) })
    }

    fn solve(
        &self,
        expr: &Expr,
        warnings: Warnings,
        format: Option<Format>,
        log: Option<&Arc<Log>>,
    ) -> Result<Part> {
        let Some(target) = self.task.target else {
            // The one limit of pooled options also covers what `format` will say of the odds, or what
            // any format would, if it is not yet known.
            let odds = self.odds(log, |options| {
                options
                    .read_odds(expr, |odds| Solved::prepare(format, &odds, options).map(|()| odds))
            })?;
            let (chart, spare_bytes) = (self.task.chart, self.context.memory() / 4);
            return Ok(Part::Odds(Box::new(Solved {
                subject: Subject::Roll(expr.clone()),
                warnings,
                odds,
                chart,
                spare_bytes,
            })));
        };
        let chance = self.odds(log, |options| match target {
            Target::AtLeast(least) => options.at_least(expr, least),
            Target::AtMost(most) => options.at_most(expr, most),
        })?;
        Ok(Part::Chance(Box::new(OneChance { expr: expr.clone(), warnings, target, chance })))
    }

    /// Lends `solve` pooled options, which have been charged for the earlier rolls of the text.
    fn odds<T>(
        &self,
        log: Option<&Arc<Log>>,
        solve: impl FnOnce(&Options) -> dice_core::Result<T>,
    ) -> Result<T> {
        self.context.odds(|options| {
            let options = options.pooled().with_log(log.cloned());
            options.take_on(self.work_done.get().min(options.work()));
            let solved = solve(&options);
            self.work_done.set(options.work_done());
            solved
        })
    }
}

impl Work for Solving<'_> {
    fn expression(&mut self, input: &Input, sink: &mut dyn Sink) -> Result<Caveats> {
        if input.place_in_text() == 0 {
            self.work_done.set(0);
        }
        let format = sink.format();
        self.binder.answer(input, |expr, warnings| {
            let (log, before) = (self.task.why.then(Arc::default), self.work_done.get());
            let answer = self.solve(expr, warnings.clone(), format, log.as_ref());
            if let Some(log) = log.filter(|log| !log.parts().is_empty()) {
                let work = self.work_done.get().saturating_sub(before);
                sink.take(Part::Why(Box::new(Why::new(expr, &log, work, answer.as_ref().err()))))?;
            }
            let answer = answer?;
            let bounds = if let Part::Odds(solved) = &answer { solved.odds.play() } else { None };
            sink.take(answer).map(|()| bounds.map_or_else(Caveats::default, Caveats::of_play))
        })
    }
}

pub fn check_chart(chart: Option<Chart>) -> Result<()> {
    match chart {
        Some(Chart::Bar | Chart::Line) | None => Ok(()),
        Some(_) => Err(Error::invalid("exact odds are charted as bars or as lines")),
    }
}
