//! The text as it was typed, beside a copy in which look-alike characters are ASCII.
//!
//! The grammar reads the folded copy, so it knows one spelling of each sign. Spans, labels and
//! texts are taken from what was typed.

use std::borrow::Cow;
use std::cell::RefCell;

use dice_core::{Error, ErrorKind, Fix, Span, Text};

use crate::dialect::Budget;
use crate::lex::fold;
use crate::substitute::{Substituted, Variable};

/// A range of bytes in the folded text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub start: usize,
    pub end: usize,
}

pub(crate) struct Source<'t> {
    pub typed: &'t str,
    pub folded: Cow<'t, str>,
    /// Where each folded byte, and the end, stands in `typed`. Empty if nothing was folded.
    origins: Vec<usize>,
    /// Where `typed` starts in the text that spans are of, if it is one entry of a file.
    start: usize,
    /// If this is the value of a variable, the span of its `{name}`, which all its parts have.
    stands_at: Option<Span>,
    /// Tells whether a text that a hint would offer can be rolled.
    judge: &'t dyn Fn(&str) -> bool,
    translating: Option<Translating<'t>>,
    /// The warnings of translating it.
    warnings: RefCell<Vec<Error>>,
}

/// A text in another tool's notation. The grammar reads what it has come to, and spans are of what was
/// written.
pub(crate) struct Translating<'t> {
    pub written: &'t Text,
    pub substituted: &'t Substituted,
    pub budget: &'t Budget,
}

impl<'t> Source<'t> {
    pub fn new(typed: &'t str, judge: &'t dyn Fn(&str) -> bool) -> Self {
        let (folded, origins) =
            if typed.is_ascii() { (typed.into(), Vec::new()) } else { fold_text(typed) };
        let warnings = RefCell::default();
        Self {
            typed,
            folded,
            origins,
            start: 0,
            stands_at: None,
            judge,
            translating: None,
            warnings,
        }
    }

    pub fn after(translating: Translating<'t>, judge: &'t dyn Fn(&str) -> bool) -> Self {
        let source = Self::new(&translating.substituted.text, judge);
        Self { translating: Some(translating), ..source }
    }

    pub fn starting_at(self, start: usize) -> Self {
        Self { start, ..self }
    }

    pub fn standing_at(self, span: Span) -> Self {
        Self { stands_at: Some(span), ..self }
    }

    /// Where a position of the folded text stands in the typed text.
    #[inline]
    pub fn origin(&self, position: usize) -> usize {
        self.origins.get(position).copied().unwrap_or(position)
    }

    /// The inverse of [`Self::origin`].
    pub fn position(&self, origin: usize) -> usize {
        if self.origins.is_empty() { origin } else { self.origins.partition_point(|&o| o < origin) }
    }

    #[inline]
    pub fn span(&self, place: Place) -> Span {
        let (start, end) = (self.origin(place.start), self.origin(place.end));
        match &self.translating {
            Some(text) => text.substituted.written(start, end),
            None => self.stands_at.unwrap_or(Span::new(self.start + start, self.start + end)),
        }
    }

    /// The text that the spans of a roll that ends here point into.
    #[inline]
    pub fn written(&self, end: usize) -> Text {
        let whole = self.translating.as_ref().map(|text| text.written.clone());
        whole.unwrap_or_else(|| self.between(0, end).into())
    }

    /// Whether a drop-down of another tool was given an option.
    #[inline]
    pub fn hides_a_choice(&self) -> bool {
        self.translating.as_ref().is_some_and(|text| text.substituted.has_chosen)
    }

    /// The reference of another tool that starts at a position, and where it ends.
    #[inline]
    pub fn variable_at(&self, position: usize) -> Option<(&'t Variable, usize)> {
        let variable = self.translating.as_ref()?.substituted.variable_at(self.origin(position))?;
        Some((variable, self.position(variable.end)))
    }

    pub fn budget(&self) -> &'t Budget {
        self.translating.as_ref().expect("only another tool's text is translated").budget
    }

    /// Notes a warning of a translation, unless the text has many already.
    #[cold]
    pub fn doubt(&self, place: Place, message: &str, hint: &str) {
        self.note(|| self.error(ErrorKind::Ambiguous, place, message).with_hint(hint));
    }

    /// The same, with a reading for `term`. It is only quoted if it holds what a reference did, since
    /// it would take the place of the reference.
    #[cold]
    pub fn doubt_term(&self, place: Place, message: &str, term: Place, reading: (String, &str)) {
        self.note(|| {
            let (fix, error) =
                (self.fix(term, reading), self.error(ErrorKind::Ambiguous, place, message));
            let written = self.written(term.end);
            let is_as_written =
                written.get(fix.span().range()) == Some(self.between(term.start, term.end));
            error
                .with_fixes([fix])
                .moved(None, |span| is_as_written.then_some(span))
                .with_span(self.span(place))
        });
    }

    fn note(&self, doubt: impl FnOnce() -> Error) {
        if self.budget().warn() {
            self.warnings.borrow_mut().push(doubt());
        }
    }

    /// Those that have been noted since this was last called.
    #[inline]
    pub fn take_doubts(&self) -> Vec<Error> {
        self.warnings.take()
    }

    /// What was typed between two positions.
    pub fn between(&self, start: usize, end: usize) -> &'t str {
        &self.typed[self.origin(start)..self.origin(end)]
    }

    #[cold]
    pub fn error(&self, kind: ErrorKind, place: Place, message: impl Into<String>) -> Error {
        Error::new(kind, message.into()).with_span(self.span(place))
    }

    /// A reading is a replacement for `place`, and what it does.
    pub fn fix(&self, place: Place, (text, effect): (String, &str)) -> Fix {
        Fix::new(self.span(place), text, effect)
    }

    /// The readings that can be rolled.
    pub fn fixes<'e>(
        &self,
        place: Place,
        readings: impl IntoIterator<Item = (String, &'e str)>,
    ) -> Vec<Fix> {
        working(readings.into_iter().map(|reading| self.fix(place, reading)), self.judge)
    }

    /// Refuses text that has two readings, or whose likely one is not the one that it would get.
    #[cold]
    pub fn ambiguous<const N: usize>(
        &self,
        place: Place,
        message: &str,
        readings: [(String, &str); N],
    ) -> Error {
        self.error(ErrorKind::Ambiguous, place, message).with_fixes(self.fixes(place, readings))
    }

    /// Whether a text could be offered. None can while an offer is itself being tried.
    pub fn works(&self, text: &str) -> bool {
        (self.judge)(text)
    }

    /// `text` in place of the whole roll, if that can be rolled.
    pub fn offer(&self, text: String, effect: &str) -> Option<Fix> {
        let whole = self.span(Place { start: 0, end: self.folded.len() });
        working([Fix::of_roll(whole, text, effect)], self.judge).pop()
    }
}

/// The folded text, and where each of its positions stands in the typed text.
fn fold_text(typed: &str) -> (Cow<'_, str>, Vec<usize>) {
    let mut folded = String::with_capacity(typed.len());
    let mut origins = Vec::with_capacity(typed.len() + 1);
    for (origin, character) in typed.char_indices() {
        match character {
            '≥' | '≧' | '⩾' => folded.push_str(">="),
            '≤' | '≦' | '⩽' => folded.push_str("<="),
            // Not `!=`, which would explode the dice that it touched.
            '≠' => folded.push_str("<>"),
            _ => folded.push(fold(character)),
        }
        origins.resize(folded.len(), origin);
    }
    origins.push(typed.len());
    (folded.into(), origins)
}

/// A text as the parser sees it, in which `｛ｓｔｒ｝` is `{str}`.
pub fn folded(typed: &str) -> Cow<'_, str> {
    if typed.is_ascii() { typed.into() } else { fold_text(typed).0 }
}

/// Leaves out a fix that would be an error itself, as `1d6dh` would for `1d6^2`.
pub(crate) fn working(
    fixes: impl IntoIterator<Item = Fix>,
    works: &dyn Fn(&str) -> bool,
) -> Vec<Fix> {
    /// Reading each of many longer ones would take too long.
    const LONGEST_TRIED: usize = 1000;
    fixes.into_iter().filter(|fix| fix.text().len() > LONGEST_TRIED || works(fix.text())).collect()
}

/// The known word that a misspelt one is most like, if it is much like any.
pub(crate) fn nearest<'n>(word: &str, known: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
    /// Comparing takes time with the product of the lengths.
    const LONGEST: usize = 100;
    let word = Some(word).filter(|word| word.len() <= LONGEST)?.to_lowercase();
    let near = known.into_iter().filter(|known| known.len().abs_diff(word.len()) <= 2);
    let distance = |known: &str| strsim::osa_distance(&word, &known.to_lowercase());
    let (distance, nearest) = near.map(|known| (distance(known), known)).min()?;
    (distance <= (word.len() / 3).min(2)).then_some(nearest)
}
