//! The kinds of node that an expression is made of.
//!
//! Each type is generic over its children only so that [`Node::map`] can lift them out, which is
//! how deep trees are compared and rebuilt. Children are listed in the order of their draws.

use super::definition::Callee;
pub use crate::number::Rounding;
pub use crate::rules::{
    Aim, Choice, Comparison, End, Factor, Listed, Logic, Menu, Pattern, Sign, Unary,
};
use crate::{Expr, Number, Text, program, rules};

/// One step of an expression.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node<E = Expr> {
    /// A written number: always one that has a decimal literal.
    Number(Number),
    /// A written text.
    Text(Text),
    /// `{name}`, or `{name=3}` once the caller has supplied it. It never counts as written.
    Variable {
        name: Text,
        value: Option<Number>,
    },
    /// The name given by an enclosing `let`, or a parameter.
    Local(Text),

    /// A pool of like dice.
    Dice {
        count: Arg<E>,
        faces: Faces<E>,
    },
    /// `3d:red`, where that is a definition.
    DefinedDice {
        count: Arg<E>,
        callee: Callee,
    },
    /// `bag(d9)`.
    Bag(E),
    /// The `1..3` of an `each`. By itself it is what `each n in 1..3; n` comes to.
    Range(E, E),
    /// `each x in pool where filter; body`, or with `(x, y)`.
    Each {
        names: Vec<Text>,
        is_tuple: bool,
        pool: E,
        filter: Option<E>,
        body: E,
    },
    /// `draw(5, d[1..13:4])`. A deck that is one die, or the call of a definition that is, stands for its faces.
    Draw {
        count: Arg<E>,
        deck: E,
    },
    /// `pool(a, b, …)`: one member for each total.
    Members(Vec<E>),
    /// `repeat(n, a)`: a pool of independent totals.
    Repeat {
        times: Arg<E>,
        body: E,
    },
    /// A pool after modifiers, of which there is at least one. `pool` is never `Modified` itself.
    Modified {
        pool: E,
        modifiers: Vec<Modifier<E>>,
    },
    /// A value read off the kept members of a pool.
    Ask {
        pool: E,
        question: Question<E>,
    },
    /// `wins(p, q)`.
    Wins(E, E),

    /// `fold(p, start, f)`.
    Fold {
        pool: E,
        start: E,
        callee: Callee,
    },
    /// The arguments of `.one_of(…)` or `.cancel(…)`, and nothing else: a tuple of the members of those
    /// that are pools and the values of the others, highest first.
    Gather(Vec<E>),
    /// `sum(p)` where a pool would otherwise stay a pool: as an argument, or as all of a definition.
    Total(E),
    /// Two or more terms; the first sign is always `Plus`.
    Sum(Vec<(Sign, E)>),
    /// Two or more factors, applied left to right; the first operator is always `Times`.
    Product(Vec<(Factor, E)>),
    Unary(Unary, E),
    Power(E, E),
    /// Rounds to a number of decimal places.
    Round {
        mode: Rounding,
        value: E,
        places: Arg<E>,
    },
    /// The highest or lowest of two or more totals.
    Extreme(End, Vec<E>),
    /// Compares two totals.
    Compare(Comparison, E, E),
    /// Two or more operands; stops at the first that settles it.
    Logic(Logic, Vec<E>),

    Let {
        name: Text,
        value: E,
        body: E,
    },
    /// `let (a, b) = value; body`.
    Unpack {
        names: Vec<Text>,
        value: E,
        body: E,
    },
    /// `given condition; body`. Its run is all the `let`s and `given`s of which it is the body.
    Given {
        condition: E,
        body: E,
    },
    /// A run that has a `given`, and that parentheses keep from being a part of the run before it.
    Apart(E),
    Call {
        callee: Callee,
        arguments: Vec<E>,
    },
    If {
        condition: E,
        then: E,
        otherwise: E,
    },
    Case {
        subject: E,
        arms: Vec<(Test<E>, E)>,
        otherwise: E,
    },
    /// `best`, `worst` or `cheapest`.
    Choose {
        aim: Aim,
        menu: Box<Menu<E>>,
        branches: Vec<E>,
    },
    Tuple(Vec<E>),
    /// How many of the named symbols a total holds.
    Symbols {
        of: E,
        names: Vec<Text>,
    },
    /// A label, through which a pool stays a pool.
    Label(E, Text),
}

pub type Arg<E = Expr> = rules::Arg<E>;
pub type Faces<E = Expr> = program::Faces<E>;
pub type Modifier<E = Expr> = rules::Modifier<E>;
pub type Question<E = Expr> = rules::Question<E>;
pub type Test<E = Expr> = rules::Test<E>;

/// The least that `.matched` takes for a set, unless it is told.
pub const PAIR: Number = Number::whole(2);
