//! From a text to its expression: parsing, and then lowering.

use dice_core::internals::{Notes, annotate};
use dice_core::{
    Error, ErrorKind, Expr, Limit, Number, Randomness, Result, Roller, Span, Text, Trace,
};

use crate::chat::Chat;
use crate::dialect::Rules;
use crate::grammar::{Extent, Parsed, Parser};
use crate::lower::lower;
use crate::source::{Place, Source};
use crate::{Dialect, Options, anydice};

impl Options {
    /// Reads a whole text as one roll. Another tool's chat must hold just one.
    ///
    /// # Errors
    /// As for [`parse`](crate::parse).
    pub fn parse(&self, text: &str) -> Result<Expr> {
        self.read(text, Extent::Whole).map(|(expr, _)| expr)
    }

    /// Reads every roll of another tool's chat, a line at a time: each inline roll, and each line that
    /// starts with dice or with a command to roll. One in a field of a template has the field's name as
    /// its comment. A text in our own notation is one roll.
    ///
    /// ```
    /// use dice_notation::{Dialect, Options};
    ///
    /// let text = "&{template:default} {{hit=[[1d20+?{Bonus|5}]]}} {{damage=[[2d6]]}}";
    /// let rolls = Options::default().with_dialect(Dialect::Roll20).parse_all(text)?;
    /// assert_eq!(rolls[0].to_string(), "d20+{Bonus=5}");
    /// assert_eq!(rolls[1].comment(), Some("damage"));
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`parse`](crate::parse), if any of the rolls has one or there are none.
    pub fn parse_all(&self, text: &str) -> Result<Vec<Expr>> {
        match self.parse_each(text)? {
            rolls if rolls.is_empty() => Ok(vec![self.parse(text)?]),
            rolls => rolls.into_iter().collect(),
        }
    }

    /// Reads the same rolls as [`Options::parse_all`], but a faulty one does not lose the others, and
    /// prose gives none. Roll them with [`Roller::roll_within`], so that they share one budget.
    ///
    /// ```
    /// use dice_notation::{Dialect, Options};
    ///
    /// let roll20 = Options::default().with_dialect(Dialect::Roll20);
    /// let rolls = roll20.parse_each("/me swings\n[[1d20+5)]] to hit, for [[1d8]]")?;
    /// assert!(rolls[0].is_err() && rolls[1].is_ok());
    /// assert!(roll20.parse_each("/me misses")?.is_empty());
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the text is past a limit, or a reference cannot hold what it was given.
    pub fn parse_each(&self, text: &str) -> Result<Vec<Result<Expr>>> {
        self.check_length(text)?;
        let judge = |offer: &str| self.works(self.dialect(), offer);
        match Chat::new(text, self, self.dialect().rules(), &judge) {
            Some(chat) => chat.rolls(),
            None => Ok(vec![self.parse(text)]),
        }
    }

    /// The drop-downs of a text whose labels are numbers, and that were given none: each one's name,
    /// the number that chooses its default, and its place. A roll has no variable for them.
    #[doc(hidden)]
    pub fn drop_downs(&self, text: &str) -> Vec<(Text, Number, Span)> {
        let chat = Chat::new(text, self, self.dialect().rules(), &|_| false);
        chat.and_then(|chat| chat.substituted(&[]).ok()).unwrap_or_default().drop_downs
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
        self.check_length(text)?;
        let dialect = self.dialect();
        self.read_as(dialect, text, extent, &|offer| self.works(dialect, offer)).map_err(|error| {
            if dialect.rules().foreign.is_some() {
                return error;
            }
            let error = self.offer_dialects(self.offer_meaning(error, text, extent), text, extent);
            anydice::advise(error, text, |ours| self.works(Dialect::Native, ours))
        })
    }

    /// `judge` tells whether a text that a hint would offer can be rolled.
    #[inline]
    pub(crate) fn read_as<'t>(
        &self,
        dialect: Dialect,
        text: &'t str,
        extent: Extent,
        judge: &dyn Fn(&str) -> bool,
    ) -> Result<(Expr, &'t str)> {
        let rules = dialect.rules();
        let (roll, rest) = match Chat::new(text, self, rules, judge) {
            None => {
                let source = Source::new(text, judge);
                self.read_source(&source, rules, extent, source.folded.len())?
            }
            // A hint that names a dialect is not worth reading a whole macro for.
            Some(chat) if dialect != self.dialect() => chat.as_formula(extent)?,
            Some(chat) if extent == Extent::Front => chat
                .front()
                .map(|(roll, rest)| (roll, text.len() - text[rest..].trim_start().len()))?,
            Some(chat) => (chat.only_roll()?, text.len()),
        };
        Ok((roll, &text[rest..]))
    }

    /// Reads no further than `end`. Gives the roll, and where the rest of the written text starts.
    #[inline]
    pub(crate) fn read_source(
        &self,
        source: &Source,
        rules: &'static Rules,
        extent: Extent,
        end: usize,
    ) -> Result<(Expr, usize)> {
        let parsed = Parser::new(source, self, rules).within(0, end).parse(extent)?;
        let rest = source.span(Place { start: parsed.rest, end: parsed.rest }).start();
        Ok((self.finish(parsed, source, rules)?, rest))
    }

    /// From a syntax tree to an expression with its notes.
    #[inline]
    pub(crate) fn finish(&self, parsed: Parsed, source: &Source, rules: &Rules) -> Result<Expr> {
        let comment = parsed.comment.map(|place| source.between(place.start, place.end).trim());
        let roll = lower(parsed.tree, source, rules).map_err(|error| {
            if rules.foreign.is_some() { for_another_tool(error) } else { error }
        })?;
        let notes = Notes {
            source: Some(source.written(parsed.end)),
            comment: comment.filter(|comment| !comment.is_empty()).map(Into::into),
            name: None,
            is_foreign: rules.foreign.is_some(),
            hides_a_choice: source.hides_a_choice(),
            warnings: source.take_doubts(),
        };
        Ok(annotate(roll, notes))
    }

    /// Whether an offer is right as far as it goes. It may be a part of a roll, whose `let` names
    /// are given elsewhere.
    #[cold]
    pub(crate) fn works(&self, dialect: Dialect, offer: &str) -> bool {
        let read = self.read_as(dialect, offer, Extent::Whole, &|_| false);
        read.err()
            .is_none_or(|error| matches!(error.kind(), ErrorKind::UnknownName | ErrorKind::Limit))
    }

    /// Whether a whole text is right, with all of its names.
    #[cold]
    pub(crate) fn reads(&self, text: &str) -> bool {
        self.read_as(Dialect::Native, text, Extent::Whole, &|_| false).is_ok()
    }

    #[inline]
    pub(crate) fn check_length(&self, text: &str) -> Result<()> {
        if text.len() > self.limits().text() { Err(self.too_long(text)) } else { Ok(()) }
    }

    #[cold]
    fn too_long(&self, text: &str) -> Error {
        let limit = self.limits().text();
        let start = (0..=limit).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let message = format!("the text is {} bytes long, and the limit is {limit}", text.len());
        Error::over(Limit::Text, message).with_span(Span::new(start, text.len()))
    }
}

/// The advice of building a roll, such as to cap it with `.limit(n)`, is in our notation, which another
/// tool does not read.
#[cold]
fn for_another_tool(error: Error) -> Error {
    match error.kind() {
        ErrorKind::Endless => error.with_hint("narrow the test"),
        _ => error.without_help(),
    }
}
