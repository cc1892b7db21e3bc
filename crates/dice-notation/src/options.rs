//! How a text is read.

use std::collections::BTreeMap;

use dice_core::internals::{Notes, annotate, keyed};
use dice_core::{
    Die, Error, ErrorKind, Expr, Limit, Limits, Randomness, Result, Roller, Span, Trace, ready,
};

use crate::Dialect;
use crate::grammar::{Extent, Parser};
use crate::lower::lower;
use crate::source::Source;

/// A dialect, limits and named dice to parse with.
///
/// ```
/// use dice_core::{Die, Roller};
/// use dice_notation::Options;
///
/// let options = Options::default().with_die("even", Die::numeric([2, 4, 6])?);
/// assert_eq!(Roller::scripted([3, 1]).total(&options.parse("2d:even")?)?, 8);
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    dialect: Dialect,
    limits: Limits,
    /// By name in lower case.
    dice: BTreeMap<String, Die>,
}

impl Options {
    /// Sets whose notation the text is written in.
    #[must_use]
    pub fn with_dialect(self, dialect: Dialect) -> Self {
        Self { dialect, ..self }
    }

    /// Sets how long and how deep a text may be. A [`Roller`] has limits of its own.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Registers a die as `d:name`, in any letter case. It hides a ready-made die of that name.
    #[must_use]
    pub fn with_die(mut self, name: &str, die: Die) -> Self {
        self.dice.insert(name.to_lowercase(), keyed(die, name));
        self
    }

    /// Whose notation the text is written in.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// How long and how deep a text may be.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Reads a whole text as one roll.
    ///
    /// # Errors
    /// As for [`parse`](crate::parse).
    pub fn parse(&self, text: &str) -> Result<Expr> {
        self.read(text, Extent::Whole).map(|(expr, _)| expr)
    }

    /// Reads the roll at the front of a chat message, and gives the rest of the message.
    ///
    /// # Errors
    /// As for [`parse_front`](crate::parse_front).
    pub fn parse_front<'t>(&self, message: &'t str) -> Result<(Expr, &'t str)> {
        self.read(message, Extent::Front)
    }

    /// Parses a text and rolls it.
    ///
    /// # Errors
    /// If either step fails.
    pub fn roll(&self, text: &str, roller: &mut Roller<impl Randomness>) -> Result<Trace> {
        roller.roll(&self.parse(text)?)
    }

    pub(crate) fn die(&self, name: &str) -> Option<Die> {
        self.dice.get(&name.to_lowercase()).cloned().or_else(|| ready::by_name(name))
    }

    pub(crate) fn die_names(&self) -> Vec<String> {
        self.dice.keys().cloned().chain(ready::all().map(|(name, _)| name.to_owned())).collect()
    }

    fn read<'t>(&self, text: &'t str, extent: Extent) -> Result<(Expr, &'t str)> {
        if text.len() > self.limits.text() {
            return Err(self.too_long(text));
        }
        self.read_as(self.dialect, text, extent)
            .map_err(|error| self.with_dialect_hint(error, text, extent))
    }

    #[inline]
    fn read_as<'t>(
        &self,
        dialect: Dialect,
        text: &'t str,
        extent: Extent,
    ) -> Result<(Expr, &'t str)> {
        let (source, rules) = (Source::new(text), dialect.rules());
        let parsed = Parser::new(&source, self, rules).parse(extent)?;
        let comment = parsed.comment.map(|place| source.between(place.start, place.end).trim());
        let notes = Notes {
            source: Some(source.between(0, parsed.end).into()),
            comment: comment.filter(|comment| !comment.is_empty()).map(Into::into),
            name: None,
        };
        Ok((
            annotate(lower(parsed.tree, &source, rules)?, notes),
            &text[source.origin(parsed.rest)..],
        ))
    }

    /// Names the other tools whose notation a text is in, if it is not in ours.
    #[cold]
    fn with_dialect_hint(&self, error: Error, text: &str, extent: Extent) -> Error {
        if self.dialect != Dialect::Native || error.kind() == ErrorKind::Limit {
            return error;
        }
        let others = Dialect::ALL.iter().filter(|dialect| dialect.rules().foreign.is_some());
        // Some tools take whatever they cannot read for a comment, which helps only if it is words.
        let is_words =
            |text: &str| text.chars().take(3).filter(|own| own.is_alphabetic()).count() >= 2;
        let reads = |(expr, rest): (Expr, &str)| {
            expr.comment().or(Some(rest)).is_none_or(|text| text.is_empty() || is_words(text))
        };
        let readers = others.filter(|other| self.read_as(**other, text, extent).is_ok_and(reads));
        let names: Vec<_> = readers.map(|other| other.name()).collect();
        let hint = match (error.hint(), names.join(" or ")) {
            _ if names.is_empty() => return error,
            (Some(hint), names) => format!("{hint}; or read it in the {names} dialect"),
            (None, names) => format!("read it in the {names} dialect"),
        };
        error.with_hint(hint)
    }

    #[cold]
    fn too_long(&self, text: &str) -> Error {
        let limit = self.limits.text();
        let start = (0..=limit).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let message = format!("the text is {} bytes long, and the limit is {limit}", text.len());
        Error::over(Limit::Text, message).with_span(Span::new(start, text.len()))
    }
}
