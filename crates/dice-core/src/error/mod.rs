//! The one error type that every crate of the toolkit returns.

mod help;

use std::fmt;
use std::ops::Range;

pub use self::help::{Fix, Remedy, brief};
use crate::Text;

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, where in the text, and how it might be put right.
///
/// The message and the hint are for people, and their words may change. A program reads the
/// [kind](Self::kind), the [fixes](Self::fixes) and the [remedies](Self::remedies).
///
/// The message and the hint may quote what a user typed, so escape them as you would that text.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Details {
    kind: ErrorKind,
    message: String,
    span: Option<Span>,
    limit: Option<Limit>,
    /// The least that the limit would have to be, or 0 if that is not known.
    needed: u64,
    origin: Option<Origin>,
    help: Help,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Help {
    fixes: Vec<Fix>,
    remedies: Vec<Remedy>,
    advice: Option<String>,
    hint: Option<String>,
}

/// A text of definitions that is apart from the roll which uses them, such as a saved macro or a
/// file; see [`Error::origin`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    name: Text,
    text: Text,
}

/// The class of an [`Error`]. It displays as it is spelt in JSON, such as `unknown-name`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is not notation.
    Syntax,
    /// The text has two plausible readings; the hint spells them out.
    Ambiguous,
    /// The request cannot work, such as keeping five of four dice.
    Invalid,
    /// A variable, die or `let` name that nothing defines.
    UnknownName,
    /// An explosion or reroll that could never stop.
    Endless,
    /// Overflow, division by zero, or a fractional exponent.
    Arithmetic,
    /// The request is past a limit. [`Error::limit`] says which.
    Limit,
    /// The caller asked for the work to stop.
    Cancelled,
}

/// Which of the limits that a caller can raise was hit. It displays as it is spelt in JSON, such
/// as `work`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "kebab-case"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Limit {
    /// The length of a text: [`Limits::with_text`](crate::Limits::with_text).
    Text,
    /// How deeply a text nests: [`Limits::with_depth`](crate::Limits::with_depth).
    Depth,
    /// The faces that one roll draws: [`Limits::with_draws`](crate::Limits::with_draws).
    Draws,
    /// The steps of one roll: [`Limits::with_steps`](crate::Limits::with_steps).
    Steps,
    /// The work of exact odds, or of a table of them.
    Work,
    /// The memory of exact odds.
    Memory,
    /// The values that a simulation's tally holds.
    Values,
}

/// A range of bytes in the text that was parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Error {
    /// An error with a sentence that names its cause.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let (message, help, needed) = (message.into(), Help::default(), 0);
        Self(Box::new(Details {
            kind,
            message,
            span: None,
            limit: None,
            needed,
            origin: None,
            help,
        }))
    }

    /// An error of the kind [`ErrorKind::Limit`], which says that it was this limit.
    #[cold]
    pub fn over(limit: Limit, message: impl Into<String>) -> Self {
        let mut error = Self::new(ErrorKind::Limit, message);
        error.0.limit = Some(limit);
        error
    }

    /// The same error, at this place in the text.
    #[must_use]
    pub fn with_span(mut self, span: Span) -> Self {
        self.0.span = Some(span);
        self
    }

    /// The same error, with this advice in place of any hint, fixes and remedies.
    #[must_use]
    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        self.without_help().with_advice(hint)
    }

    /// The same error, with advice that its hint gives after any so far, and before the remedies.
    #[doc(hidden)]
    #[must_use]
    pub fn with_advice(mut self, advice: impl Into<String>) -> Self {
        self.0.help.advice = Some(match self.0.help.advice.take() {
            Some(first) => format!("{first}, or {}", advice.into()),
            None => advice.into(),
        });
        self.spelt(|_| None)
    }

    /// The same error, with more fixes, which its hint offers.
    #[must_use]
    pub fn with_fixes(mut self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        let known = self.fixes().len();
        self.0.help.fixes.extend(fixes);
        help::offer(&self.fixes()[known..]).into_iter().fold(self, Self::with_advice)
    }

    /// The same error, with each of these remedies that it lacked, which its hint ends with.
    #[must_use]
    pub fn with_remedies(mut self, remedies: impl IntoIterator<Item = Remedy>) -> Self {
        for remedy in remedies {
            if !self.remedies().contains(&remedy) {
                self.0.help.remedies.push(remedy);
            }
        }
        self.spelt(|_| None)
    }

    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// A sentence that names the cause.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The text at fault, if the expression came from text.
    pub fn span(&self) -> Option<Span> {
        self.0.span
    }

    /// The text that the [span](Self::span) is in, if that is not the roll's own.
    pub fn origin(&self) -> Option<&Origin> {
        self.0.origin.as_ref()
    }

    /// What to try: any advice, then the fixes and the remedies, in words.
    pub fn hint(&self) -> Option<&str> {
        self.0.help.hint.as_deref()
    }

    /// The hint without its remedies, for a front end that shows those in another way.
    pub fn advice(&self) -> Option<&str> {
        self.0.help.advice.as_deref()
    }

    /// Changes to the text, likeliest first. Each gets past this error by itself.
    pub fn fixes(&self) -> &[Fix] {
        &self.0.help.fixes
    }

    /// Other ways to ask, which leave the text as it is.
    pub fn remedies(&self) -> &[Remedy] {
        &self.0.help.remedies
    }

    /// The limit that was hit, if it is one that the caller can raise.
    pub fn limit(&self) -> Option<Limit> {
        self.0.limit
    }

    /// Says that no limit below this would do.
    #[doc(hidden)]
    pub fn needing(mut self, amount: u64) -> Self {
        self.0.needed = amount;
        self
    }

    #[doc(hidden)]
    pub fn needed(&self) -> u64 {
        self.0.needed
    }

    /// Places the error at `span`, unless it has a more precise place already.
    #[doc(hidden)]
    #[cold]
    pub fn or_at(mut self, span: Option<Span>) -> Self {
        self.0.span = self.0.span.or(span);
        self
    }

    /// Says which text the span is in, unless that has been said already.
    #[doc(hidden)]
    #[cold]
    pub fn or_in(mut self, origin: Option<&Origin>) -> Self {
        self.0.origin = self.0.origin.take().or_else(|| origin.cloned());
        self
    }

    /// Moves the span and the fixes into another text. A fix that has no place there is left out.
    #[doc(hidden)]
    pub fn moved(mut self, origin: Option<&Origin>, to: impl Fn(Span) -> Option<Span>) -> Self {
        (self.0.span, self.0.origin) = (self.0.span.and_then(&to), origin.cloned());
        self.0.help.fixes.retain_mut(|fix| to(fix.span).map(|span| fix.span = span).is_some());
        self
    }

    /// The same error in other words, as when it is said which of several rolls it is about.
    #[doc(hidden)]
    pub fn with_message(mut self, message: String) -> Self {
        self.0.message = message;
        self
    }

    #[doc(hidden)]
    pub fn without_help(mut self) -> Self {
        self.0.help = Help::default();
        self
    }

    /// Writes the hint for a front end. `how` gives what its user types for a remedy.
    #[doc(hidden)]
    pub fn spelt(mut self, how: impl Fn(&Remedy) -> Option<String>) -> Self {
        self.0.help.hint = help::hint(self.advice(), self.remedies(), &how);
        self
    }

    #[cold]
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }
}

impl Origin {
    #[doc(hidden)]
    pub fn new(name: Text, text: Text) -> Self {
        Self { name, text }
    }

    /// The name of the macro or the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// All of its text.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl Span {
    /// The bytes from `start` up to, and not including, `end`.
    pub fn new(start: usize, end: usize) -> Self {
        let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Self { start: narrow(start), end: narrow(end.max(start)) }
    }

    /// The offset of the first byte.
    pub fn start(self) -> usize {
        self.start as usize
    }

    /// The offset just past the last byte.
    pub fn end(self) -> usize {
        self.end as usize
    }

    /// The span as a range, for slicing the text.
    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())?;
        self.hint().map_or(Ok(()), |hint| write!(f, " ({hint})"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Error")
            .field("kind", &self.kind())
            .field("message", &self.message())
            .field("span", &self.span())
            .field("hint", &self.hint())
            .field("fixes", &self.fixes())
            .field("remedies", &self.remedies())
            .field("limit", &self.limit())
            .field("origin", &self.origin().map(Origin::name))
            .finish()
    }
}

impl std::error::Error for Error {}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Syntax => "syntax",
            Self::Ambiguous => "ambiguous",
            Self::Invalid => "invalid",
            Self::UnknownName => "unknown-name",
            Self::Endless => "endless",
            Self::Arithmetic => "arithmetic",
            Self::Limit => "limit",
            Self::Cancelled => "cancelled",
        })
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
