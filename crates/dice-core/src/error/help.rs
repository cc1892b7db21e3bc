//! What can be done about an error: changes to its text, and other ways to ask. Hints are written
//! from them here, and nowhere else.

use std::ops::Range;

use super::{Limit, Span};

/// A change to the text that gets past an error or a warning; see [`Error::fixes`](crate::Error::fixes).
///
/// ```
/// use dice_core::{Error, ErrorKind, Fix, Span};
///
/// let fix = Fix::new(Span::new(0, 5), "4d6dl1", "to drop the lowest");
/// assert_eq!(fix.apply("4d6d1+2").unwrap(), "4d6dl1+2");
/// let error = Error::new(ErrorKind::Ambiguous, "this `d` could drop dice").with_fixes([fix]);
/// assert_eq!(error.hint(), Some("write `4d6dl1` to drop the lowest"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fix {
    pub(super) span: Span,
    text: String,
    effect: String,
    manner: Manner,
}

/// How a hint brings up a fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Manner {
    Part,
    Whole,
    Guess,
    Missing,
}

/// Another way to ask, which leaves the text as it is; see [`Error::remedies`](crate::Error::remedies).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Remedy {
    /// Let the odds be approximated, within exact bounds.
    Approximate,
    /// Estimate the odds by simulation.
    Simulate,
    /// Raise a limit.
    Raise {
        /// Which.
        limit: Limit,
        /// An amount that is worth trying, if one is known.
        to: Option<u64>,
    },
    /// Read the text in the dialect of this name, such as `roll20`.
    Dialect(&'static str),
    /// Run the text as an AnyDice program.
    AnyDice,
    /// Give the variable of this name a value.
    Variable(String),
}

impl Fix {
    /// Puts `text` in the place of `span`. The `effect`, such as `for a power`, may be empty.
    pub fn new(span: Span, text: impl Into<String>, effect: impl Into<String>) -> Self {
        Self { span, text: text.into(), effect: effect.into(), manner: Manner::Part }
    }

    /// The same, where `span` is the whole roll and not only the part that is at fault.
    #[doc(hidden)]
    pub fn of_roll(span: Span, text: impl Into<String>, effect: impl Into<String>) -> Self {
        Self { manner: Manner::Whole, ..Self::new(span, text, effect) }
    }

    /// Puts a known word in the place of one that looks like a misspelling of it.
    #[doc(hidden)]
    pub fn guess(span: Span, word: impl Into<String>) -> Self {
        Self { manner: Manner::Guess, ..Self::new(span, word, "") }
    }

    /// Closes a bracket at `end`, where the roll ends.
    #[doc(hidden)]
    pub fn closing(end: usize, bracket: impl Into<String>) -> Self {
        Self { manner: Manner::Missing, ..Self::new(Span::new(end, end), bracket, "at the end") }
    }

    /// The bytes to replace, in the same text as the error's span. It is empty for an insertion.
    pub fn span(&self) -> Span {
        self.span
    }

    /// All of what to put there, even if the hint leaves out its middle.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What the change is for, such as `to drop the lowest`. It may be empty.
    pub fn effect(&self) -> &str {
        &self.effect
    }

    /// The text with this change made, or `None` if the span is no part of it.
    pub fn apply(&self, text: &str) -> Option<String> {
        let Range { start, end } = self.span.range();
        Some([text.get(..start)?, &self.text, text.get(end..)?].concat())
    }
}

/// "write `4d6dl1` to drop the lowest, or `(4d6)d(1)` to roll that many dice"
pub(super) fn offer(fixes: &[Fix]) -> Option<String> {
    let first = fixes.first()?;
    let offers = fixes.iter().map(|fix| format!("`{}` {}", brief(&fix.text), fix.effect));
    let offers = Vec::from_iter(offers.map(|offer| offer.trim_end().to_owned())).join(", or ");
    Some(match first.manner {
        Manner::Part => format!("write {offers}"),
        Manner::Whole => format!("write the roll as {offers}"),
        Manner::Guess => format!("did you mean {offers}?"),
        Manner::Missing => format!("add the missing `{}`", first.text),
    })
}

/// The advice, and then the remedies. `how` gives what the user types for one, such as `dice sim`;
/// if that is empty, the hint does not speak of it.
pub(super) fn hint(
    advice: Option<&str>,
    remedies: &[Remedy],
    how: &dyn Fn(&Remedy) -> Option<String>,
) -> Option<String> {
    let (mut ways, mut dialects) = (Vec::new(), Vec::new());
    for remedy in remedies {
        ways.push(match (remedy, how(remedy).as_deref()) {
            (Remedy::AnyDice, None | Some("")) => "run it as an AnyDice program".into(),
            (_, Some("")) => continue,
            (Remedy::AnyDice, Some(how)) => format!("run it as an AnyDice program, with `{how}`"),
            (Remedy::Approximate, None) => {
                "approximate the odds, with `Options::with_approximation`".into()
            }
            (Remedy::Approximate, Some(how)) => {
                format!("approximate them within exact bounds with `{how}`")
            }
            (Remedy::Simulate, None) => "estimate the odds by simulation".into(),
            (Remedy::Simulate, Some(how)) => format!("estimate the odds with `{how}`"),
            (Remedy::Raise { limit, .. }, None) => format!("raise the limit of {limit}"),
            (Remedy::Raise { to: None, .. }, Some(how)) => format!("raise `{how}`"),
            (Remedy::Raise { .. }, Some(how)) => format!("raise the limit, as with `{how}`"),
            (Remedy::Variable(name), None) => format!("give {{{name}}} a value"),
            (Remedy::Variable(_), Some(how)) => format!("give it one, as with `{how}`"),
            (Remedy::Dialect(name), _) => {
                dialects.push(*name);
                continue;
            }
        });
    }
    if !dialects.is_empty() {
        ways.push(format!("read it in the {} dialect", dialects.join(" or ")));
    }
    let ways = match ways.split_last() {
        None => return advice.map(Into::into),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{}, or {last}", others.join(", ")),
    };
    Some(match (advice, remedies.contains(&Remedy::AnyDice)) {
        (Some(advice), true) => format!("this is AnyDice's language: {advice}, or {ways}"),
        (None, true) => format!("this is AnyDice's language: {ways}"),
        (Some(advice), false) => format!("{advice}; or {ways}"),
        (None, false) => ways,
    })
}

/// Text on one line, and without its middle if it is too long to show in a message.
pub fn brief(text: &str) -> String {
    const KEPT: usize = 100;
    let visible = |c: char| if c.is_control() { ' ' } else { c };
    let characters: Vec<char> = text.chars().map(visible).collect();
    if characters.len() <= 2 * KEPT {
        return characters.into_iter().collect();
    }
    let (head, tail) = (&characters[..KEPT], &characters[characters.len() - KEPT..]);
    head.iter().chain(&['…']).chain(tail).collect()
}
