//! Simulating each expression.

use std::cell::Cell;
use std::sync::Arc;

use dice_charts::internals::{grouped, titled};
use dice_core::{ErrorKind, Expr, Limit};
use dice_odds::Distribution;
use dice_stats::{Confidence, Memory, Precision, Simulation, Tally};

use super::context::{Binder, Context};
use super::input::Input;
use super::task::Work;
use crate::caveats::Caveats;
use crate::error::{Error, Result};
use crate::format::Format;
use crate::parts::tally::{Simulated, footprint};
use crate::parts::{Part, Sink, title_of};
use crate::request::task::{self, Chart};
use crate::watch::Stage;

/// A scatter plot has a dot for each trial.
const SCATTER_TRIALS: u64 = 200;
/// [`Simulation::run`] refuses more, before it rolls any.
const MOST_TRIALS: u64 = 1 << 53;

pub struct Simulating<'a> {
    context: Context<'a>,
    binder: Binder<'a>,
    task: &'a task::Simulate,
    seed: u64,
    confidence: Confidence,
    precision: Option<Precision>,
    /// The bytes of the runs so far that wait to share one chart.
    waiting: Cell<u64>,
}

impl<'a> Simulating<'a> {
    #[inline(never)]
    pub fn new(context: Context<'a>, task: &'a task::Simulate) -> Result<Self> {
        if task.trials == Some(0) {
            return Err(Error::invalid("roll at least once"));
        }
        let seed = context.seed(task.seed)?;
        let confidence = task.confidence.map(Confidence::new).transpose()?.unwrap_or_default();
        let precision = task.precision.map(|precision| match precision {
            task::Precision::Mean(margin) => Precision::of_mean(margin),
            task::Precision::Chances(margin) => Precision::of_chances(margin),
        });
        let precision = precision.transpose()?.map(|it| it.with_confidence(confidence));
        let (binder, waiting) = (Binder::new(context)?, Cell::new(0));
        Ok(Self { context, binder, task, seed, confidence, precision, waiting })
    }

    fn simulate(&self, expr: &Expr, sink: &mut dyn Sink) -> Result<Caveats> {
        // What will be refused should be refused before the trials are rolled, and not after.
        sink.make_room()?;
        let compares = needs_odds(self.task.chart, sink);
        let odds = compares.then(|| odds_to_compare(self.context, expr)).transpose()?;

        let of_odds =
            odds.as_ref().map_or(0, |odds| odds.len() as u64 * footprint::PER_CHARTED_RESULT);
        let memory = Memory {
            limit: self.context.memory(),
            taken: self.waiting.get() + of_odds,
            ..footprint::of(sink.format(), self.task.chart, &title_of(expr))
        };

        let watch = self.context.watcher.begin(Stage::Simulating, 0);
        let shared = Arc::clone(&watch);
        let simulation = self.simulation().with_memory(memory);
        let tally =
            simulation.with_watcher(move |at| shared.count(at.trials(), at.planned())).run(expr);
        watch.end();
        let tally = tally.map_err(|error| self.advise(error))?;
        if sink.format().is_some_and(|format| format != Format::Json && !format.is_prose()) {
            self.waiting.set(memory.beside(&tally)?.taken);
        }

        let caveats = self.caveats(&tally, watch.is_cancelled());
        let name = Simulated::name(&tally, expr.comment(), Some(expr));
        sink.take(Part::Tally(Box::new(Simulated {
            roll: Some(expr.clone()),
            title: titled(&title_of(expr), expr),
            name,
            tally,
            comment: expr.comment().map(Into::into),
            shard: self.task.shard.map(|shard| shard.to_string()),
            confidence: self.confidence,
            chart: self.task.chart,
            odds,
        })))?;
        Ok(caveats)
    }

    fn simulation(&self) -> Simulation {
        let (task, limits) = (self.task, &self.context.request.limits);
        let is_scatter = task.chart == Some(Chart::Scatter);
        let mut simulation = Simulation::new(self.seed)
            .with_limits(limits.of_rolls())
            .with_chooser(self.context.best_play())
            .with_rolls(task.rolls || is_scatter);
        if let Some(precision) = self.precision {
            simulation = simulation.with_precision(precision);
        } else if is_scatter {
            simulation = simulation.with_trials(SCATTER_TRIALS);
        }
        if let Some(trials) = task.trials {
            simulation = simulation.with_trials(trials);
        }
        if let Some(threads) = task.threads {
            simulation = simulation.with_threads(threads);
        }
        if let Some(shard) = task.shard {
            simulation = simulation.with_shard(shard);
        }
        if let Some(values) = limits.of_values() {
            simulation = simulation.with_max_values(values);
        }
        simulation
    }

    fn advise(&self, error: dice_core::Error) -> Error {
        // A trial that fails points into the text. With options that are sound, what is left is a
        // precision of the mean of results that have none, such as those of `d:scatter`.
        let has_no_mean = matches!(self.task.precision, Some(task::Precision::Mean(_)))
            && (error.kind(), error.span()) == (ErrorKind::Invalid, None)
            && self.task.shard.is_none()
            && self.task.trials <= Some(MOST_TRIALS);
        if has_no_mean {
            return Error::from(error).with_hint("give the precision of the chances, such as 0.1%");
        }
        self.context.say_what_to_raise(match error.limit() {
            Some(Limit::Memory) => error.with_hint(footprint::advice(self.context.names)),
            _ => error,
        })
    }

    fn caveats(&self, tally: &Tally, is_cancelled: bool) -> Caveats {
        let (mut caveats, trials) = (Caveats::default(), grouped(tally.trials().into()));
        if is_cancelled {
            let message = format!("stopped after {trials} trials");
            caveats.shortfall = Some(Error::of_kind(ErrorKind::Cancelled, message));
            return caveats;
        }
        if let Some(shard) = self.task.shard.filter(|_| tally.trials() == 0) {
            let why = "trials are shared out in chunks of 1,024";
            caveats.notes.push(format!("shard {shard} is empty: {why}"));
        }
        if self.precision.is_some_and(|precision| !precision.is_met(tally)) {
            let message = format!("the precision was not reached in {trials} trials");
            let hint = format!("raise `{}`", self.context.names.setting("trials"));
            caveats.shortfall = Some(Error::of_kind(ErrorKind::Limit, message).with_hint(hint));
        }
        caveats
    }
}

impl Work for Simulating<'_> {
    fn expression(&mut self, input: &Input, sink: &mut dyn Sink) -> Result<Caveats> {
        self.binder.answer(input, |expr, _| self.simulate(expr, sink))
    }
}

/// Whether a tally will be drawn under its exact odds. JSON has no chart.
pub fn needs_odds(chart: Option<Chart>, sink: &dyn Sink) -> bool {
    chart == Some(Chart::Compare) && sink.format() != Some(Format::Json)
}

/// The exact odds to draw over a tally. If they are too big, the tally can do without them.
pub fn odds_to_compare(context: Context, expr: &Expr) -> Result<Distribution> {
    context.odds(|options| {
        options.odds(expr).map_err(|error| match error.kind() {
            ErrorKind::Limit => error
                .with_advice(format!("leave out `{}`", context.names.choice("chart", "compare"))),
            _ => error,
        })
    })
}
