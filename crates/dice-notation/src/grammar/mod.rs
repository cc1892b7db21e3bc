//! Text to syntax tree, by recursive descent.
//!
//! The grammar looks ahead by a few tokens but never reads nested text twice, so it is linear
//! whether it succeeds or fails. It recurses only where the text nests, and counts on the way down.

mod advice;
mod call;
mod choice;
mod condition;
mod control;
mod count;
mod cursor;
mod definition;
mod dice;
mod doubt;
mod each;
mod ending;
mod faces;
mod foreign;
mod given;
mod literal;
mod method;
mod operand;
mod operator;
mod postfix;
mod suffix;

use std::borrow::Cow;

use dice_core::internals::Node;
use dice_core::{Error, Limit, Result, Text};

use self::control::Binding;
pub(crate) use self::ending::{Extent, Parsed};
use crate::Options;
use crate::defined::Defined;
use crate::dialect::Rules;
use crate::source::{Place, Source};
use crate::syntax::{Id, Syntax, Tree};

/// However long a text may be.
const MAX_LISTED_FACES: usize = 1 << 20;

pub(crate) struct Parser<'p> {
    source: &'p Source<'p>,
    /// The folded text.
    text: &'p str,
    options: &'p Options,
    rules: &'static Rules,
    /// Where the next token starts.
    at: usize,
    /// Where the last token ended.
    end: usize,
    depth: usize,
    /// The enclosing `let` names, innermost last.
    scope: Vec<Binding>,
    /// The definitions of this text, or the macros that it is one of.
    defined: Option<Cow<'p, Defined>>,
    /// The name of the definition whose body is being read.
    defining: Option<Text>,
    /// How many more faces ranges such as `d[1..13:4]` may stand for, and bytes the values of variables.
    faces_left: usize,
    /// Whether the text is the value of a variable, in which other variables can only be numbers.
    is_in_value: bool,
    /// Where each `(` opens and closes, in order; found once a condition needs to know.
    parentheses: Option<Vec<(usize, usize)>>,
    /// In another tool's notation: whether there has been a division or a decimal, how many groups
    /// are open, whether Avrae's braces are, and the comment of the last inline roll.
    has_fractions: bool,
    groups: usize,
    is_in_script: bool,
    flavour: Option<Place>,
    tree: Tree,
}

/// What the surroundings of an expression change about its reading.
#[derive(Clone, Copy, Debug, Default)]
struct Context {
    reading: Reading,
    /// Inside a function that rounds, so that `/` does not.
    exact: bool,
    /// Directly inside `chance`, where a last `%` is per cent.
    per_cent: bool,
    /// In a condition that a branch may follow with no `then`.
    before_branch: bool,
    /// At the front of a chat message, where `and` and `or` are English.
    in_message: bool,
}

/// What a comparison straight after a pool does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Reading {
    /// It counts dice.
    #[default]
    Counts,
    /// It compares totals, as part of a condition; so do those in parentheses that stand alone.
    Condition,
    /// It compares totals, in an operand of a condition.
    Totals,
    /// It is left for whoever asked, as in `count(…)`.
    Deferred,
}

/// An expression that has been read.
#[derive(Clone, Copy, Debug)]
struct Operand {
    id: Id,
    start: usize,
    shape: Shape,
}

/// As much about an operand as decides what may follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shape {
    /// A pool of dice, which a comparison counts.
    Dice,
    /// Made from a name, a call or a choice: it takes modifiers, but a comparison is of its total.
    Named,
    /// Made from `sum(…)`, so that its dice are out of reach.
    Total,
    /// A count of successes, which may go on to its failures.
    Count,
    Number,
}

impl<'p> Parser<'p> {
    pub fn new(source: &'p Source<'p>, options: &'p Options, rules: &'static Rules) -> Self {
        let mut parser = Self {
            source,
            text: &source.folded,
            options,
            rules,
            at: 0,
            end: 0,
            depth: 0,
            scope: Vec::new(),
            defined: None,
            defining: None,
            faces_left: options.limits().text().min(MAX_LISTED_FACES),
            is_in_value: false,
            parentheses: None,
            has_fractions: false,
            groups: 0,
            is_in_script: false,
            flavour: None,
            tree: Tree::new(options.reads_stored_text()),
        };
        parser.move_to(0);
        parser
    }

    /// For one part of a macro.
    pub fn within(mut self, start: usize, end: usize) -> Self {
        self.text = &self.text[..end];
        self.move_to(start);
        self
    }

    /// Records what runs from `start` to the last token.
    #[inline]
    fn push(&mut self, syntax: Syntax, start: usize) -> Operand {
        Operand { id: self.tree.push(syntax, self.since(start)), start, shape: Shape::Number }
    }

    #[inline]
    fn plain(&mut self, node: Node<Id>, start: usize) -> Operand {
        self.push(Syntax::Plain(node), start)
    }

    /// Goes one level deeper. An error ends the parse, so only success needs to [`Self::leave`].
    #[inline]
    fn enter(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > self.options.limits().depth() { Err(self.too_deep()) } else { Ok(()) }
    }

    #[inline]
    fn leave(&mut self) {
        self.depth -= 1;
    }

    #[cold]
    fn too_deep(&self) -> Error {
        let message = format!("the roll nests more than {} deep", self.options.limits().depth());
        Error::over(Limit::Depth, message).with_span(self.source.span(self.next_token()))
    }
}

impl Context {
    /// Between brackets of any kind.
    fn enclosed(self) -> Self {
        Self { exact: self.exact, ..Self::default() }
    }

    /// For an operand of arithmetic or of a comparison.
    #[inline]
    fn numeric(self) -> Self {
        match self.reading {
            Reading::Condition => Self { reading: Reading::Totals, ..self },
            _ => self,
        }
    }

    /// For that of an `if`, a `given` or a `where`.
    fn condition(self) -> Self {
        Self { reading: Reading::Condition, ..self.enclosed() }
    }

    fn deferred(self) -> Self {
        Self { reading: Reading::Deferred, ..self.enclosed() }
    }

    fn in_condition(self) -> bool {
        matches!(self.reading, Reading::Condition | Reading::Totals)
    }
}

impl Shape {
    /// The shape of a name for it, or of a choice that has it as a branch.
    fn named(self) -> Self {
        self.with(Self::Named)
    }

    /// The shape of a sum of the two.
    fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::Total, _) | (_, Self::Total) => Self::Total,
            (Self::Named, _) | (_, Self::Named) => Self::Named,
            (Self::Dice, Self::Dice) => Self::Dice,
            _ => Self::Number,
        }
    }
}
