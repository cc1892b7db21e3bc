//! Passes a request to `dice-report`, and sends what comes back to the output and standard error.

use std::io::{self, Write};
use std::process::ExitCode;

use dice_report::{Caveats, Error, Format, Reporter, Request, Stream, Style};

use crate::failure::{self, Result};
use crate::input::Lines;
use crate::output::{Destination, Output};
use crate::{flags, watch};

/// A request whose output is open.
pub struct Answer {
    request: Request,
    style: Style,
    output: Output,
    errors_are_json: bool,
}

/// How a command's inputs went.
pub enum Fed {
    /// They were all taken, and this is why one answer is less than was asked for.
    Well(Option<Error>),
    /// Errors have been printed, and this is the status of the first.
    Badly(ExitCode),
}

impl Answer {
    pub fn open(request: Request, mut style: Style, destination: &Destination) -> Result<Self> {
        let output = destination.open(request.task.formats())?;
        style.columns = output.columns();
        Ok(Self { request, style, output, errors_are_json: destination.is_json() })
    }

    pub fn format(&self) -> Format {
        self.output.format
    }

    /// Answers for these expressions; or, for a lone `-`, for each line of standard input.
    pub fn of_texts(mut self, texts: Vec<String>) -> Result<ExitCode> {
        if texts != ["-"] {
            self.request.expressions = texts;
            return self.of(|_| Ok(Fed::Well(None)));
        }
        let (longest, as_json) = (self.request.limits.text, self.errors_are_json);
        self.of(|stream| feed_lines(Lines::new(io::stdin().lock(), longest)?, stream, as_json))
    }

    /// Answers for what `feed` gives the stream. A file is replaced only if all goes well; but what
    /// was simulated before Ctrl-C is a whole result, and is kept.
    pub fn of(mut self, feed: impl FnOnce(&mut Stream) -> Result<Fed>) -> Result<ExitCode> {
        let reporter = Reporter::default().with_names(flags::spell).with_watcher(watch::watcher());
        let mut stream =
            reporter.stream(&self.request, self.format(), &self.style, &mut self.output)?;
        let shortfall = match feed(&mut stream)? {
            Fed::Well(shortfall) => shortfall,
            Fed::Badly(status) => return Ok(status),
        };
        let caveats = stream.finish()?;
        self.output.finish()?;
        print_notes(&caveats)?;
        shortfall.or(caveats.shortfall).map_or(Ok(ExitCode::SUCCESS), Err)
    }
}

/// A bad line is reported at once, and the lines after it still have their turn.
fn feed_lines(mut lines: Lines, stream: &mut Stream, as_json: bool) -> Result<Fed> {
    let (mut first_status, mut shortfall, mut is_empty) = (None, None, true);
    while let Some(line) = lines.next_expression()? {
        is_empty = false;
        match line.and_then(|text| stream.push(&text)) {
            Ok(caveats) if caveats.is_cancelled() => return Ok(Fed::Well(caveats.shortfall)),
            Ok(caveats) => {
                print_notes(&caveats)?;
                shortfall = shortfall.or(caveats.shortfall);
            }
            Err(error) if failure::is_of_input(&error) => {
                let status = failure::report(&error.with_line(lines.number()), as_json);
                first_status.get_or_insert(status);
            }
            Err(error) => return Err(error),
        }
    }
    if is_empty {
        return Err(failure::invalid("standard input held no expression"));
    }
    Ok(first_status.map_or(Fed::Well(shortfall), Fed::Badly))
}

fn print_notes(caveats: &Caveats) -> io::Result<()> {
    caveats.notes.iter().try_for_each(|note| writeln!(io::stderr(), "note: {note}"))
}
