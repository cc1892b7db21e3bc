//! Making a page of each definition file.

use std::io::Read;

use super::context::Context;
use super::task::Work;
use crate::caveats::Caveats;
use crate::error::Result;
use crate::pages::{self, Page, Source};
use crate::parts::{Part, Sink};
use crate::request::task;
use crate::saved;

/// Far more than anyone would type.
const MAX_MEBIBYTES: u64 = 64;

pub struct Paging<'a> {
    context: Context<'a>,
    task: &'a task::Pages,
    pages: Vec<Page>,
}

impl<'a> Paging<'a> {
    pub fn new(context: Context<'a>, task: &'a task::Pages) -> Self {
        Self { context, task, pages: Vec::new() }
    }
}

impl Work for Paging<'_> {
    fn file(&mut self, name: &str, file: &mut dyn Read) -> Result<()> {
        let source = Source::new(name, &saved::bytes(name, file, MAX_MEBIBYTES)?)?;
        let (limits, mark) = (self.context.request.limits.of_rolls(), self.task.mark.as_deref());
        let page = self.context.solve(|options| Page::of(&source, limits, &options, mark))?;
        self.pages.push(page);
        Ok(())
    }

    fn finish(self: Box<Self>, sink: &mut dyn Sink) -> Result<Caveats> {
        let task::Pages { mark, index } = self.task;
        let index = index.as_ref().map(|end| pages::index(&self.pages, mark.as_deref(), end));
        for file in self.pages.into_iter().flat_map(|page| page.files).chain(index) {
            sink.take(Part::File(file))?;
        }
        Ok(Caveats::default())
    }
}
