//! A report of many rolls, which a caller gets one by one.

use dice_core::Trace;

use super::fault::Fault;
use crate::parts::roll::Rolled;
use crate::parts::{Part, Setup};
use crate::{Caveats, Error, Format, Report, Reporter, Request, Task, task};

/// One answer of a report. A roll needs nothing else of it, and there may be a million.
#[derive(Debug)]
pub enum Piece {
    /// A roll.
    Roll(Rolled),
    /// Any other.
    Other(Box<Report>),
}

/// Each of a report's answers, and the caveats of them all.
pub fn split(Report { parts, caveats, setup }: Report) -> (Vec<Piece>, Caveats) {
    let alone = |part| match part {
        Part::Roll(rolled) => Piece::Roll(rolled),
        part => Piece::Other(Box::new(report_of(part, setup.clone()))),
    };
    (parts.into_iter().map(alone).collect(), caveats)
}

fn report_of(part: Part, setup: Setup) -> Report {
    Report { parts: vec![part], caveats: Caveats::default(), setup }
}

impl Rolled {
    /// A roll that was made from a seed, and has no warning.
    pub fn seeded(trace: Trace, seed: u64) -> Self {
        Self { trace, seed: Some(seed), is_of_file: false, warnings: Vec::new().into() }
    }

    /// Its dice and its total.
    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    /// As a report would write it in at most `room` characters, less the line end. `None` unless the format is for a reader.
    pub fn line(&self, format: Format, room: usize) -> Option<String> {
        matches!(format, Format::Text | Format::Markdown | Format::Steps | Format::Compact)
            .then(|| self.within(format, room))
    }

    /// What is doubtful in it.
    pub fn doubts(&self) -> Vec<Fault> {
        self.warnings.iter().map(|it| Error::from(it.clone()).into()).collect()
    }

    /// A report of it alone.
    pub fn report(&self, reporter: &Reporter) -> Report {
        let request = Request::new(Task::Roll(task::Roll::default()));
        report_of(Part::Roll(self.clone()), reporter.context(&request).setup())
    }
}
