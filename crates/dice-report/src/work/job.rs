//! Chooses the work for a request, and feeds it.

use std::collections::HashSet;
use std::io::Read;

use super::context::Context;
use super::task::{Work, lacks};
use super::{explain, fair, list, merge, odds, roll, simulate, table};
use crate::caveats::Caveats;
use crate::error::Result;
use crate::format::Format;
use crate::parts::Sink;
use crate::request::{Request, Task};

pub struct Job<'a> {
    request: &'a Request,
    work: Box<dyn Work + 'a>,
    /// What the task cannot do without, until it has had any input.
    lacking: Option<&'static str>,
    /// The expressions that have been warned of, since a stream may repeat one many times.
    warned: HashSet<String>,
}

impl<'a> Job<'a> {
    pub fn start(context: Context<'a>) -> Result<Self> {
        let (expression, file) = (Some("expression"), Some("file"));
        let (work, lacking): (Box<dyn Work>, _) = match &context.request.task {
            Task::Roll(task) => (roll::start(context, task)?, expression),
            Task::Odds(task) => (Box::new(odds::Solving::new(context, task)?), expression),
            Task::Table(task) => (Box::new(table::Tabulating::new(context, task)?), expression),
            Task::Simulate(task) => {
                (Box::new(simulate::Simulating::new(context, task)?), expression)
            }
            Task::Merge(task) => (Box::new(merge::Merging::new(context, task)?), file),
            Task::Fair(task) => (Box::new(fair::Testing::new(context, task)?), expression),
            Task::Explain(_) => (Box::new(explain::Explaining::new(context)?), expression),
            Task::List(_) => (Box::new(list::Listing), None),
            #[cfg(feature = "pages")]
            Task::Pages(task) => (Box::new(super::pages::Paging::new(context, task)), file),
        };
        Ok(Self { request: context.request, work, lacking, warned: HashSet::new() })
    }

    pub fn expression(
        &mut self,
        text: &str,
        is_last: bool,
        sink: &mut dyn Sink,
    ) -> Result<Caveats> {
        self.lacking = None;
        let mut caveats =
            self.work.expression(text, is_last, sink).map_err(|error| error.in_text(text))?;
        if !caveats.warnings.is_empty() && !self.warned.insert(text.into()) {
            caveats.warnings.clear();
        }
        Ok(caveats)
    }

    pub fn file(&mut self, name: &str, file: &mut dyn Read) -> Result<()> {
        self.lacking = None;
        self.work.file(name, file)
    }

    pub fn is_lossless(&self, format: Format) -> bool {
        self.request.files.is_empty() && self.work.is_lossless(format)
    }

    /// Takes the inputs of the request itself, and finishes.
    pub fn finish(mut self, sink: &mut dyn Sink) -> Result<Caveats> {
        let Request { expressions, files, .. } = self.request;
        let mut caveats = Caveats::default();
        for (text, number) in expressions.iter().zip(1..) {
            caveats.add(self.expression(text, number == expressions.len(), sink)?);
            if caveats.is_cancelled() {
                return Ok(caveats);
            }
        }
        for file in files {
            self.file(&file.name, &mut file.contents.as_slice())?;
        }
        if let Some(input) = self.lacking {
            return Err(lacks(input));
        }
        caveats.add(self.work.finish(sink)?);
        Ok(caveats)
    }
}
