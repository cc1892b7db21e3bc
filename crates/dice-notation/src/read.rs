//! From a text to its expression: parsing, lowering, and the hints that need a second reading.

use dice_core::internals::{Notes, annotate};
use dice_core::{Error, ErrorKind, Expr, Limit, Randomness, Result, Roller, Span, Trace};

use crate::grammar::{Extent, Parser};
use crate::lower::lower;
use crate::source::Source;
use crate::{Dialect, Options};

impl Options {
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

    fn read<'t>(&self, text: &'t str, extent: Extent) -> Result<(Expr, &'t str)> {
        if text.len() > self.limits().text() {
            return Err(self.too_long(text));
        }
        self.read_as(self.dialect(), text, extent)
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
        if self.dialect() != Dialect::Native || error.kind() == ErrorKind::Limit {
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
        let limit = self.limits().text();
        let start = (0..=limit).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let message = format!("the text is {} bytes long, and the limit is {limit}", text.len());
        Error::over(Limit::Text, message).with_span(Span::new(start, text.len()))
    }
}
