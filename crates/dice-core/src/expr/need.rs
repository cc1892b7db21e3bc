//! Which parts of an expression are wanted as pools.
//!
//! A name is bound to its dice only if some use needs them, and that can depend on what is done
//! with the whole: `let p = 3d6; p` keeps only a total, unless it is followed by `.keep_highest`.

use super::facts::is_constant;
use super::node::{Menu, Modifier, Node, Sign};
use crate::Expr;

/// How much of a pool an expression is. Each grade allows all that those before it do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// Not a pool.
    Total,
    /// A sum of pools and constants, which can be kept from or dropped from.
    Loose,
    /// A pool with members that are not dice, and so cannot be rolled again.
    Members,
    Dice,
}

/// How much of a pool an expression has to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Total,
    /// Its members if it has any, and otherwise its value, as for an argument of `.one_of`.
    Either,
    Loose,
    Members,
    Dice,
    /// Every face of the one die that it is. Only the resolver asks for this.
    Faces,
}

/// What an expression does with one of its parts, or with a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    /// What it needs, whatever it is wanted for itself.
    pub need: Need,
    /// If the part's members are the whole's too, the least need of the whole that passes down to it.
    /// In `(p+d8)kh`, `p` must be a pool since the sum must be.
    pub shares: Option<Need>,
    /// Whether `draw` takes from it as it is. A name for one die would then be mistaken for a deck.
    pub is_drawn_from: bool,
}

impl Need {
    pub(super) fn grade(self) -> Grade {
        match self {
            Self::Total | Self::Either | Self::Faces => Grade::Total,
            Self::Loose => Grade::Loose,
            Self::Members => Grade::Members,
            Self::Dice => Grade::Dice,
        }
    }
}

impl Use {
    pub(super) const TOTAL: Self = Self::of(Need::Total);
    pub(super) const MEMBERS: Self = Self::of(Need::Members);
    /// The part is whatever the whole is wanted as, like a branch of an `if`.
    pub(super) const AS_THE_WHOLE: Self = Self { shares: Some(Need::Either), ..Self::TOTAL };

    const fn of(need: Need) -> Self {
        Self { need, shares: None, is_drawn_from: false }
    }

    /// What the part must be if the whole must be this.
    #[inline]
    pub(super) fn given(self, wanted: Need) -> Need {
        if self.shares.is_some_and(|least| wanted >= least) {
            self.need.max(wanted)
        } else {
            self.need
        }
    }

    /// The use of a name in a part that is itself used in the `outer` way.
    pub(super) fn within(self, outer: Self) -> Self {
        Self {
            need: self.given(outer.need),
            shares: self.shares.zip(outer.shares).map(|(a, b)| a.max(b)),
            ..self
        }
    }

    /// Two uses of one name.
    pub(super) fn and(self, other: Self) -> Self {
        Self {
            need: self.need.max(other.need),
            shares: self.shares.into_iter().chain(other.shares).min(),
            is_drawn_from: self.is_drawn_from || other.is_drawn_from,
        }
    }

    /// The best grade that the whole can have if the part has this one. `(2d6+3)kh2` is a pool of
    /// members, although its part is only loose.
    pub(super) fn ceiling(self, part: Grade) -> Grade {
        match self.shares {
            None => Grade::Dice,
            Some(Need::Either) => part,
            Some(_) => part.max(Grade::Members),
        }
    }

    #[inline]
    pub(super) fn of_term(sign: Sign, term: &Expr) -> Self {
        if sign == Sign::Minus || is_constant(term) { Self::TOTAL } else { Self::AS_THE_WHOLE }
    }

    #[inline]
    fn beneath(modifiers: &[Modifier]) -> Self {
        let need = match modifiers {
            _ if modifiers.iter().any(Modifier::draws) => Need::Dice,
            [first, ..] if first.chooses() => Need::Loose,
            _ => Need::Members,
        };
        Self { shares: Some(Need::Dice), ..Self::of(need) }
    }
}

/// Visits the children in the order of their draws, each with what the node does with it.
#[inline]
pub(super) fn uses<'a>(node: &'a Node, mut f: impl FnMut(&'a Expr, Use)) {
    // In `case r when d4 then a when 2 then b`, a place alone does not tell a target from a branch.
    if let Node::Case { subject, arms, otherwise } = node {
        f(subject, Use::TOTAL);
        for (test, then) in arms {
            test.map(&mut |target| f(target, Use::TOTAL));
            f(then, Use::AS_THE_WHOLE);
        }
        return f(otherwise, Use::AS_THE_WHOLE);
    }
    if let Node::Choose { menu, branches, .. } = node {
        if let Menu::Among { pool, .. } = &**menu {
            let option = use_of_option(menu, branches);
            let shares = option.shares.and(Some(Need::Dice));
            f(pool, Use { shares, ..Use::of(option.need.max(Need::Members)) });
        }
        menu.conditions().for_each(|condition| f(condition, Use::TOTAL));
        return branches.iter().for_each(|branch| f(branch, Use::AS_THE_WHOLE));
    }
    let mut place = 0;
    node.for_each(&mut |child| {
        f(child, use_of(node, place, child));
        place += 1;
    });
}

/// What is done with the `k` of `best k from p`, whose members are those of `p`.
#[inline(never)]
pub(super) fn use_of_option(menu: &Menu<Expr>, branches: &[Expr]) -> Use {
    let Menu::Among { name, is_part: true, filter, .. } = menu else { return Use::TOTAL };
    let in_filter = filter.iter().map(|filter| filter.facts().use_of(name).within(Use::TOTAL));
    in_filter.fold(branches[0].facts().use_of(name), Use::and)
}

#[inline]
fn use_of(node: &Node, place: usize, child: &Expr) -> Use {
    match (node, place) {
        (Node::Modified { modifiers, .. }, 0) => Use::beneath(modifiers),
        (Node::Ask { .. } | Node::Fold { .. } | Node::Each { .. }, 0) | (Node::Wins(..), _) => {
            Use::MEMBERS
        }
        (Node::Draw { count, .. }, _)
            if place == usize::from(count.computed().is_some()) && !child.facts().is_deck =>
        {
            Use { is_drawn_from: true, ..Use::MEMBERS }
        }
        (Node::Gather(_), _) => Use::of(Need::Either),
        (Node::Sum(terms), _) => Use::of_term(terms[place].0, child),
        (Node::Let { name, body, .. }, 0) => body.facts().use_of(name),
        (Node::Call { callee, .. }, _) => callee.signature().parameter(place),
        (Node::Label(..) | Node::Apart(_), _)
        | (Node::Let { .. } | Node::Given { .. } | Node::Unpack { .. } | Node::If { .. }, 1..) => {
            Use::AS_THE_WHOLE
        }
        (
            Node::Number(_)
            | Node::Text(_)
            | Node::Variable { .. }
            | Node::Local(_)
            | Node::Dice { .. }
            | Node::Draw { .. }
            | Node::Members(_)
            | Node::DefinedDice { .. }
            | Node::Bag(_)
            | Node::Range(..)
            | Node::Each { .. }
            | Node::Given { .. }
            | Node::Repeat { .. }
            | Node::Modified { .. }
            | Node::Ask { .. }
            | Node::Fold { .. }
            | Node::Total(_)
            | Node::Product(_)
            | Node::Unary(..)
            | Node::Power(..)
            | Node::Round { .. }
            | Node::Extreme(..)
            | Node::Compare(..)
            | Node::Logic(..)
            | Node::Unpack { .. }
            | Node::If { .. }
            | Node::Case { .. }
            | Node::Choose { .. }
            | Node::Tuple(_)
            | Node::Symbols { .. },
            _,
        ) => Use::TOTAL,
    }
}
