//! Testing one file of recorded rolls against the odds of one expression.

use std::io::Read;

use dice_core::Expr;
use dice_stats::Fit;

use super::context::{Binder, Context};
use super::task::{Work, lacks};
use crate::caveats::Caveats;
use crate::error::{Error, Result};
use crate::parts::finding::Finding;
use crate::parts::{Part, Sink};
use crate::recorded::{self, Results};
use crate::request::task;
use crate::saved;
use crate::watch::Stage;

/// Over a million rolls. Every cell is held in memory while the layout is worked out.
const MAX_MEBIBYTES: u64 = 4;

pub struct Testing<'a> {
    context: Context<'a>,
    binder: Binder<'a>,
    task: &'a task::Fair,
    /// What was rolled, and how that was typed.
    roll: Option<(Expr, String)>,
    file: Option<String>,
}

impl<'a> Testing<'a> {
    pub fn new(context: Context<'a>, task: &'a task::Fair) -> Result<Self> {
        Ok(Self { context, binder: Binder::new(context)?, task, roll: None, file: None })
    }
}

impl Work for Testing<'_> {
    fn expression(&mut self, text: &str, _is_last: bool, _sink: &mut dyn Sink) -> Result<Caveats> {
        if self.roll.is_some() {
            return Err(Error::invalid("a test of fairness takes only one expression"));
        }
        self.roll = Some((self.binder.parse(text)?, text.into()));
        Ok(Caveats::default())
    }

    fn file(&mut self, name: &str, file: &mut dyn Read) -> Result<()> {
        if self.file.is_some() {
            return Err(Error::invalid("a test of fairness takes only one file"));
        }
        self.file = Some(saved::text(name, file, MAX_MEBIBYTES)?);
        Ok(())
    }

    fn finish(self: Box<Self>, sink: &mut dyn Sink) -> Result<Caveats> {
        let Self { context, task, roll, file, .. } = *self;
        let (expr, text) = roll.ok_or_else(|| lacks("expression"))?;
        let file = file.ok_or_else(|| lacks("file"))?;
        // The odds come first, since they say which cells can be rolls.
        let odds = context.odds(|options| options.odds(&expr)).map_err(|e| e.in_text(&text))?;
        let recorded = context.watcher.during(Stage::Reading, file.len() as u64, |_| {
            recorded::read(&file, &Results::of(&expr, &odds), task, context.names)
        })?;
        let fit = Fit::new(&recorded.tally, &odds)?;
        sink.take(Part::Finding(Box::new(Finding { expr, odds, recorded, fit })))?;
        Ok(Caveats::default())
    }
}
