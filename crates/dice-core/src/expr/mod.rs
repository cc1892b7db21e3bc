//! A roll as it was written: what is built, compared and printed.

pub(crate) mod build;
mod check;
#[allow(missing_docs, reason = "visible only through `internals`")]
mod children;
mod deep;
#[allow(missing_docs, reason = "only `Definition` is public")]
pub(crate) mod definition;
#[allow(missing_docs, reason = "visible only through `internals`")]
pub(crate) mod facts;
pub(crate) mod link;
#[allow(missing_docs, reason = "visible only through `internals`")]
pub(crate) mod mark;
#[allow(missing_docs, reason = "visible only through `internals`")]
pub(crate) mod need;
#[allow(missing_docs, reason = "visible only through `internals`")]
pub(crate) mod node;
pub(crate) mod plain;
pub(crate) mod resolve;
pub(crate) mod script;
pub(crate) mod variables;
#[allow(missing_docs, reason = "visible only through `internals`")]
pub(crate) mod words;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use definition::Definition;
use facts::Facts;
use mark::Mark;
use node::{Faces, Node};

use crate::program::Program;
use crate::{Die, Error, Span, Text};

/// The tallest expression that is rolled. The working of a trace recurses this deep.
pub(crate) const MAX_HEIGHT: u32 = 1024;

/// A roll, described and not yet rolled.
///
/// It is immutable and cheap to clone, and it displays as notation that parses back to an equal
/// expression. Its name, its comment and its place in a text do not affect equality.
///
/// ```
/// use dice_core::{Expr, Roller, ready};
///
/// let stat = Expr::dice(4, ready::d6())?.drop_lowest(1)? + 2;
/// assert_eq!(Roller::scripted([5, 3, 1, 6]).total(&stat)?, 16);
/// # Ok::<(), dice_core::Error>(())
/// ```
///
/// A builder that returns a `Result` refuses what the parser refuses, with the same
/// [`ErrorKind`](crate::ErrorKind). The operators cannot fail, so arithmetic on a text is refused
/// when it is rolled.
#[derive(Clone)]
pub struct Expr(Arc<Inner>);

#[derive(Clone)]
struct Inner {
    node: Node,
    facts: Facts,
    span: Option<Span>,
    notes: Option<Box<Notes>>,
    /// Unlike the notes, these belong to the node, and stay on it in a larger roll.
    marks: Option<Arc<Vec<Mark>>>,
    /// Resolved when an engine first asks for it. `None` if it is too large.
    resolved: OnceLock<Option<Box<Resolved>>>,
}

#[derive(Clone)]
pub(crate) struct Resolved {
    pub program: Program,
    /// What its marks come to with the values that its variables have, once an engine has asked.
    pub refusal: OnceLock<Option<Error>>,
}

/// What rides along with a whole expression.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "visible only through `internals`")]
pub struct Notes {
    /// The text that the spans point into.
    pub source: Option<Text>,
    pub comment: Option<Text>,
    pub name: Option<Text>,
    /// Whether that text is in another tool's notation.
    pub is_foreign: bool,
    /// Whether an option was chosen that the text does not show. The odds of `9d6` must not be headed
    /// `?{Level|1,8d6|2,9d6}`, which reads as its first option.
    pub hides_a_choice: bool,
    /// The warnings of translating it, which cannot be told from the translation.
    pub warnings: Vec<Error>,
}

impl Expr {
    /// Gives the expression a name to show to people.
    #[must_use]
    pub fn with_name(mut self, name: impl Into<Text>) -> Self {
        self.notes_mut().name = Some(name.into());
        self
    }

    /// The name that it was given.
    pub fn name(&self) -> Option<&str> {
        self.0.notes.as_ref()?.name.as_deref()
    }

    /// Gives the expression a comment, as `# to hit` does. An empty one changes nothing.
    #[must_use]
    pub fn with_comment(mut self, comment: impl Into<Text>) -> Self {
        let comment = comment.into();
        if !comment.is_empty() {
            self.notes_mut().comment = Some(comment);
        }
        self
    }

    /// Its comment.
    pub fn comment(&self) -> Option<&str> {
        self.0.notes.as_ref()?.comment.as_deref()
    }

    /// The different dice in it, in the order written. Dice with computed sides are left out.
    pub fn dice_used(&self) -> Vec<&Die> {
        let nodes = definition::all_nodes(self, |facts| facts.has_dice);
        let mut seen = std::collections::HashSet::new();
        let dice = nodes.filter_map(|(expr, _)| match expr.node() {
            Node::Dice { faces: Faces::Of(die), .. } => seen.insert(die).then_some(die),
            _ => None,
        });
        dice.collect()
    }

    #[inline]
    pub(crate) fn new(node: Node, span: Option<Span>) -> Self {
        Self::with_notes(node, span, None, None)
    }

    #[inline]
    pub(crate) fn node(&self) -> &Node {
        &self.0.node
    }

    #[inline]
    pub(crate) fn facts(&self) -> &Facts {
        &self.0.facts
    }

    #[inline]
    pub(crate) fn span(&self) -> Option<Span> {
        self.0.span
    }

    /// The text that it was parsed from.
    pub(crate) fn source(&self) -> Option<&Text> {
        self.notes()?.source.as_ref()
    }

    pub(crate) fn notes(&self) -> Option<&Notes> {
        self.0.notes.as_deref()
    }

    /// Tells this node from any other that is alive, equal or not.
    #[inline]
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// Whether anything else holds this node, so that a walk may meet it twice.
    pub(crate) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    #[inline]
    pub(crate) fn unlabelled(&self) -> &Self {
        let mut expr = self;
        while let Node::Label(inner, _) = expr.node() {
            expr = inner;
        }
        expr
    }

    /// The program even if some variables have no value, unless it is too deep or too large.
    #[inline]
    pub(crate) fn resolve(&self) -> Option<&Resolved> {
        let resolve = || {
            let program = resolve::resolve(self)?;
            Some(Box::new(Resolved { program, refusal: OnceLock::new() }))
        };
        self.0
            .resolved
            .get_or_init(|| (self.facts().height <= MAX_HEIGHT).then(resolve)?)
            .as_deref()
    }

    fn marks(&self) -> &[Mark] {
        self.0.marks.as_ref().map_or(&[], |marks| marks)
    }

    /// Another node in this one's place, with its span, notes and marks.
    fn with_node(&self, node: Node) -> Self {
        Self::with_notes(node, self.span(), self.0.notes.clone(), self.0.marks.clone())
    }

    #[inline]
    fn with_notes(
        node: Node,
        span: Option<Span>,
        notes: Option<Box<Notes>>,
        marks: Option<Arc<Vec<Mark>>>,
    ) -> Self {
        let mut facts = Facts::of(&node);
        facts.has_marks |= marks.is_some();
        Self(Arc::new(Inner { facts, node, span, notes, marks, resolved: OnceLock::new() }))
    }

    fn notes_mut(&mut self) -> &mut Notes {
        Arc::make_mut(&mut self.0).notes.get_or_insert_default()
    }
}

impl Inner {
    /// Forgets all that belonged to the node as it was before it grew.
    #[inline]
    fn renew(&mut self, span: Option<Span>) {
        (self.span, self.notes, self.resolved) = (span, None, OnceLock::new());
    }
}

/// Replaces an expression's notes.
pub fn annotate(mut expr: Expr, notes: Notes) -> Expr {
    Arc::make_mut(&mut expr.0).notes = Some(Box::new(notes));
    expr
}

/// Notes how a node that has just been built was spelt.
pub fn marked(mut expr: Expr, mark: Mark) -> Expr {
    let inner = Arc::make_mut(&mut expr.0);
    Arc::make_mut(inner.marks.get_or_insert_default()).push(mark);
    (inner.facts.has_marks, inner.resolved) = (true, OnceLock::new());
    expr
}

impl fmt::Debug for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Expr({self})")
    }
}
