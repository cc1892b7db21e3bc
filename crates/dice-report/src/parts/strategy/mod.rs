//! What best play is worth, and how to play each choice.

mod guide;
pub mod record;

use std::io::Write;

use dice_charts::Chart;
use dice_charts::internals::{fixed, markdown, number, titled, visible};
use dice_core::{Expr, Shown, Text, Value};
use dice_odds::{Advice, Moment, PlayBounds};

use super::output::{Output, title_of};
use crate::error::{Error, Result};
use crate::format::Format;
use crate::names::Names;
use crate::style::Style;
use crate::warning::Warnings;
pub use guide::Guide;

/// A fraction that is longer than this is left to the JSON.
const LONGEST_FRACTION: usize = 40;

#[derive(Debug)]
pub struct Advised {
    pub roll: Expr,
    pub mean: Option<Moment>,
    pub bounds: Option<PlayBounds>,
    pub choices: Vec<Advice>,
    pub warnings: Warnings,
}

/// What to call the options of a choice. It holds the `n` of `best n in`.
#[derive(Debug)]
pub struct Labels(pub Option<Text>);

impl Advised {
    pub fn guides(&self) -> impl Iterator<Item = Guide<'_>> {
        self.choices.iter().map(|advice| Guide::new(&self.roll, advice))
    }

    /// What best play is worth, in a sentence.
    pub fn worth(&self, style: &Style) -> Option<String> {
        let mean = self.mean.as_ref()?;
        let exact = mean
            .exact()
            .map(|it| it.to_string())
            .filter(|it| it.contains('/') && it.len() <= LONGEST_FRACTION);
        let exact = exact.map(|exact| format!(" ({exact})")).unwrap_or_default();
        Some(format!("Under best play the mean is {}{exact}.", fixed(mean.to_f64(), places(style))))
    }

    #[inline(never)]
    pub(super) fn write(&self, names: &Names, output: &mut Output) -> Result<()> {
        let (style, count) = (output.style, self.choices.len());
        let is_shown =
            |(at, _): &(usize, Guide)| style.choice.is_none_or(|wanted| wanted == at + 1);
        let guides =
            Vec::from_iter(self.guides().enumerate().filter(is_shown).map(|(_, guide)| guide));
        let one_of_them =
            || format!("take one with `{}`, from 1 to {count}", names.setting("choice"));
        match &guides[..] {
            [] => Err(Error::invalid("there is no such choice").with_hint(one_of_them())),
            _ if output.format.is_prose() => self.write_prose(&guides, output),
            [only] => match only.map() {
                Some(map) if output.format.is_picture() || only.has_two_names() => {
                    output.chart(Chart::heat_map(&map))
                }
                _ if output.format == Format::Csv => output.sheet(&only.data()),
                _ => Err(Error::invalid(
                    "a picture of a strategy needs one name that changes, or two",
                )
                .with_hint(format!("fix the others with `{}`", names.setting("at")))),
            },
            _ => Err(Error::invalid(format!(
                "{} holds one choice, and this roll has {count}",
                output.format
            ))
            .with_hint(one_of_them())),
        }
    }

    fn write_prose(&self, guides: &[Guide], output: &mut Output) -> Result<()> {
        let (style, is_markdown) = (output.style, output.format == Format::Markdown);
        let line =
            |output: &mut Output, words: &str, is_heading: bool| match (is_markdown, is_heading) {
                (true, true) => writeln!(output, "**{}**\n", markdown(words.trim())),
                (true, false) => writeln!(output, "{}\n", markdown(words)),
                (false, _) => writeln!(output, "{}", visible(words)),
            };
        let title =
            style.title.clone().unwrap_or_else(|| titled(&title_of(&self.roll), &self.roll));
        line(output, &title, true)?;
        self.worth(style).into_iter().try_for_each(|worth| line(output, &worth, false))?;
        for (at, guide) in guides.iter().enumerate() {
            if at > 0 || !is_markdown {
                writeln!(output)?;
            }
            line(output, &guide.heading(style.ascii), true)?;
            guide.rule().into_iter().try_for_each(|rule| line(output, &rule, false))?;
            if let Some(sheet) = guide.sheet(style) {
                match is_markdown {
                    true => write!(output, "{}", sheet.to_markdown()),
                    false => writeln!(
                        output,
                        "{}",
                        sheet.to_text(1, style.columns.unwrap_or(usize::MAX))
                    ),
                }?;
            }
        }
        Ok(())
    }
}

impl Labels {
    /// `hold`, `option 2` or `n = 5`.
    pub fn of(&self, option: &Shown) -> String {
        match &self.0 {
            Some(name) => format!("{name} = {}", spell(option)),
            None => self.short(option),
        }
    }

    /// The same, without the name.
    fn short(&self, option: &Shown) -> String {
        match (&self.0, option) {
            (None, Shown::Value(Value::Number(place))) => format!("option {place}"),
            _ => spell(option),
        }
    }
}

/// As a reader sees it, not yet escaped.
pub fn spell(shown: &Shown) -> String {
    match shown {
        Shown::Value(Value::Number(it)) => number(*it),
        other => other.to_string(),
    }
}

/// Options often differ only in the third place, so there are more than for other means.
fn places(style: &Style) -> usize {
    style.decimals.map_or(4, |_| style.decimals())
}
