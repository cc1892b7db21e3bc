//! What is known of an expression without rolling it, worked out once as it is built.

use std::sync::Arc;

use super::definition::Callee;
use super::need::{Grade, Use, uses};
use super::node::{Arg, Faces, Menu, Modifier, Node, Question, Sign};
use super::plain::Cost;
use crate::die::kind::Kind;
use crate::yields::Yields;
use crate::{Die, Expr, Number, Text};

#[derive(Clone, Debug, PartialEq)]
pub struct Facts {
    /// The longest path down to a leaf, which is 1 itself.
    pub height: u32,
    /// How many nodes it has, with those of a definition counted at each call. It is `u32::MAX` if a
    /// definition calls itself.
    pub nodes: u32,
    pub yields: Yields,
    pub grade: Grade,
    /// Whether any dice are in it. The dice behind a `let` name are not.
    pub has_dice: bool,
    /// Whether it may draw a face, as `p.reroll` does although it has no dice of its own.
    pub draws: bool,
    /// Whether it holds dice that explode without a limit.
    pub is_endless: bool,
    /// Whether it holds a `{variable}` with no value.
    pub unbound: bool,
    /// Whether it holds a `{variable=3}` whose value was in the text, which the caller's replaces.
    pub has_typed_value: bool,
    /// Whether it holds a written text, or the name of a symbol that it asks for.
    pub has_words: bool,
    /// Whether any node in it has a [`Mark`](super::mark::Mark).
    pub has_marks: bool,
    pub has_calls: bool,
    /// Whether it holds a `best` or a `worst`.
    pub has_choices: bool,
    /// Whether it calls a definition that it has not been given.
    pub has_open_calls: bool,
    /// Whether it is made from a name, a call or a choice. A comparison on it is then of its total.
    pub is_named: bool,
    /// Whether it is one die with no modifiers, or the call of a definition that is; and whether it draws to find its faces.
    pub is_deck: bool,
    pub(crate) faces_draw: bool,
    /// Whether it is a run of `let`s that has a `given`.
    pub is_run: bool,
    /// For a pool, how many members it keeps, if that is written.
    pub size: Option<u64>,
    pub(crate) plain: Option<Cost>,
    /// In order of name.
    pub(crate) free: Option<Arc<Vec<(Text, Use)>>>,
}

impl Facts {
    /// Those of a definition that is yet to be seen. They allow every use, and need nothing. What is
    /// then learnt only takes away from that, so definitions that call each other come to agree.
    pub(super) const UNSEEN: Self = Self {
        height: 1,
        nodes: u32::MAX,
        yields: Yields::ANYTHING,
        grade: Grade::Dice,
        has_dice: false,
        draws: false,
        is_endless: false,
        unbound: false,
        has_typed_value: false,
        has_words: false,
        has_marks: false,
        has_calls: false,
        has_choices: false,
        has_open_calls: false,
        is_named: false,
        is_deck: true,
        faces_draw: false,
        is_run: false,
        size: None,
        plain: None,
        free: None,
    };

    /// The names that it uses and does not define.
    #[inline]
    pub(crate) fn free(&self) -> &[(Text, Use)] {
        self.free.as_ref().map_or(&[], |free| free)
    }

    pub(super) fn use_of(&self, name: &Text) -> Use {
        self.find(name).map_or(Use::TOTAL, |at| self.free()[at].1)
    }

    #[inline]
    pub(super) fn of(node: &Node) -> Self {
        let (grade, size) = pool_shape(node);
        let has_dice =
            matches!(node, Node::Dice { .. } | Node::DefinedDice { .. } | Node::Draw { .. });
        let (is_deck, faces_draw) = deck_shape(node);
        let redraws = matches!(node, Node::Modified { modifiers, .. } if modifiers.iter().any(Modifier::draws));
        let mut facts = Self {
            nodes: 1,
            yields: yields(node, size),
            grade,
            has_dice,
            // A `given` draws whatever its run does, and a chooser may answer as it likes.
            draws: has_dice || redraws || matches!(node, Node::Given { .. } | Node::Choose { .. }),
            has_choices: matches!(node, Node::Choose { .. }),
            is_endless: is_endless(node),
            unbound: matches!(node, Node::Variable { value: None, .. }),
            has_words: matches!(node, Node::Text(_) | Node::Symbols { .. }),
            is_named: is_named(node),
            is_deck,
            faces_draw,
            is_run: match node {
                Node::Let { body, .. } | Node::Unpack { body, .. } => body.facts().is_run,
                _ => matches!(node, Node::Given { .. }),
            },
            size,
            plain: Cost::of(node),
            ..Self::UNSEEN
        };
        match node {
            Node::Local(name) => facts.note_use(name, Use::AS_THE_WHOLE),
            Node::Let { name, value, body } => {
                facts.absorb_body(body, std::slice::from_ref(name));
                facts.absorb(value, body.facts().use_of(name));
            }
            Node::Unpack { names, value, body } => {
                facts.absorb_body(body, names);
                facts.absorb(value, Use::TOTAL);
            }
            Node::Each { names, pool, filter, body, .. } => {
                filter.iter().chain([body]).for_each(|part| facts.absorb(part, Use::TOTAL));
                facts.forget(names);
                facts.absorb(pool, Use::MEMBERS);
            }
            Node::Choose { menu, branches, .. } => facts.absorb_choice(node, menu, branches),
            Node::Bag(deck) => {
                facts.absorb(deck, Use::TOTAL);
                (facts.has_dice, facts.draws) = (deck.facts().faces_draw, deck.facts().faces_draw);
            }
            _ => uses(node, |child, used| facts.absorb(child, used)),
        }
        if let Some(callee) = node.callee() {
            facts.absorb_callee(callee, !matches!(node, Node::Fold { .. }));
        }
        facts
    }

    /// Takes account of one more term at the end of a sum, which may follow `all_constant` terms.
    pub(super) fn add_term(&mut self, sign: Sign, term: &Expr, all_constant: bool) {
        self.absorb(term, Use::of_term(sign, term));
        self.plain = self.plain.and_then(|cost| cost.and(term));
        let (grade, size) = term_shape(sign, term);
        self.grade = match self.grade {
            Grade::Total if all_constant && !is_constant(term) => grade.min(Grade::Loose),
            so_far => so_far.min(grade),
        };
        self.size = self.size.zip(size).and_then(|(a, b)| a.checked_add(b));
        self.yields = summed(self.yields.or(term.facts().yields));
        self.is_named |= term.facts().is_named;
    }

    #[inline]
    pub(super) fn absorb(&mut self, child: &Expr, used: Use) {
        if used.is_drawn_from
            && let Node::Local(name) = child.unlabelled().node()
        {
            self.note_use(name, used);
        }
        let child = child.facts();
        self.height = self.height.max(child.height.saturating_add(1));
        self.nodes = self.nodes.saturating_add(child.nodes);
        self.absorb_contents(child);
        self.has_calls |= child.has_calls;
        self.has_open_calls |= child.has_open_calls;
        if child.free.is_some() {
            self.absorb_names(child, used);
        }
    }

    /// What holds of a whole if it holds of a part, or of a definition that it calls.
    #[inline]
    fn absorb_contents(&mut self, part: &Self) {
        self.has_dice |= part.has_dice;
        self.draws |= part.draws;
        self.is_endless |= part.is_endless;
        self.unbound |= part.unbound;
        self.has_typed_value |= part.has_typed_value;
        self.has_words |= part.has_words;
        self.has_marks |= part.has_marks;
        self.has_choices |= part.has_choices;
    }

    fn absorb_names(&mut self, child: &Self, used: Use) {
        if self.free.is_none() && child.free().iter().all(|(_, inner)| inner.within(used) == *inner)
        {
            return self.free.clone_from(&child.free);
        }
        child.free().iter().for_each(|(name, inner)| self.note_use(name, inner.within(used)));
    }

    /// The body of a `let`, which must come before any other child.
    fn absorb_body(&mut self, body: &Expr, names: &[Text]) {
        self.absorb(body, Use::AS_THE_WHOLE);
        self.forget(names);
    }

    /// Only the `where` and the body see the name of an option.
    #[inline(never)]
    fn absorb_choice(&mut self, node: &Node, menu: &Menu<Expr>, branches: &[Expr]) {
        let mut parts = Vec::new();
        uses(node, |part, used| parts.push((part, used)));
        if let Menu::Among { name, .. } = menu {
            let within = parts.drain(1..parts.len() + 1 - branches.len());
            within.for_each(|(part, used)| self.absorb(part, used));
            self.forget(std::slice::from_ref(name));
        }
        parts.into_iter().for_each(|(part, used)| self.absorb(part, used));
    }

    fn forget(&mut self, names: &[Text]) {
        for name in names {
            if let (Ok(at), Some(free)) = (self.find(name), &mut self.free) {
                Arc::make_mut(free).remove(at);
            }
        }
        self.free.take_if(|free| free.is_empty());
    }

    fn absorb_callee(&mut self, callee: &Callee, counts_nodes: bool) {
        let body = &callee.signature().facts;
        self.nodes = self.nodes.saturating_add(if counts_nodes { body.nodes } else { 0 });
        self.absorb_contents(body);
        self.has_calls = true;
        self.has_open_calls |= callee.table().is_none();
    }

    fn find(&self, name: &Text) -> Result<usize, usize> {
        self.free().binary_search_by(|(free, _)| free.cmp(name))
    }

    fn note_use(&mut self, name: &Text, used: Use) {
        let place = self.find(name);
        if place.is_ok_and(|at| self.free()[at].1.and(used) == self.free()[at].1) {
            return;
        }
        let free = Arc::make_mut(self.free.get_or_insert_default());
        match place {
            Ok(at) => free[at].1 = free[at].1.and(used),
            Err(at) => free.insert(at, (name.clone(), used)),
        }
    }
}

/// Whether it is a number or a variable, perhaps with a label.
pub fn is_constant(expr: &Expr) -> bool {
    matches!(expr.unlabelled().node(), Node::Number(_) | Node::Variable { .. })
}

#[inline]
fn is_endless(node: &Node) -> bool {
    match node {
        Node::Dice { faces: Faces::Of(die), .. } => matches!(die.kind, Kind::Exploding(_)),
        Node::Modified { modifiers, .. } => modifiers.iter().any(Modifier::is_endless),
        Node::Dice { .. }
        | Node::DefinedDice { .. }
        | Node::Bag(_)
        | Node::Range(..)
        | Node::Each { .. }
        | Node::Given { .. }
        | Node::Apart(_)
        | Node::Draw { .. }
        | Node::Fold { .. }
        | Node::Gather(_)
        | Node::Total(_)
        | Node::Unpack { .. }
        | Node::Call { .. }
        | Node::Number(_)
        | Node::Text(_)
        | Node::Variable { .. }
        | Node::Local(_)
        | Node::Members(_)
        | Node::Repeat { .. }
        | Node::Ask { .. }
        | Node::Wins(..)
        | Node::Sum(_)
        | Node::Product(_)
        | Node::Unary(..)
        | Node::Power(..)
        | Node::Round { .. }
        | Node::Extreme(..)
        | Node::Compare(..)
        | Node::Logic(..)
        | Node::Let { .. }
        | Node::If { .. }
        | Node::Case { .. }
        | Node::Choose { .. }
        | Node::Tuple(_)
        | Node::Symbols { .. }
        | Node::Label(..) => false,
    }
}

#[inline]
fn is_named(node: &Node) -> bool {
    match node {
        Node::Label(inner, _) | Node::Modified { pool: inner, .. } => inner.facts().is_named,
        Node::Sum(terms) => terms.iter().any(|(_, term)| term.facts().is_named),
        _ => matches!(
            node,
            Node::Local(_)
                | Node::Let { .. }
                | Node::Unpack { .. }
                | Node::If { .. }
                | Node::Case { .. }
                | Node::Each { .. }
                | Node::Range(..)
                | Node::Given { .. }
                | Node::Apart(_)
                | Node::Choose { .. }
                | Node::Call { .. }
        ),
    }
}

/// Whether it is a deck, and whether it draws to find its faces.
#[inline]
fn deck_shape(node: &Node) -> (bool, bool) {
    let draws = |part: &Expr| part.facts().draws;
    match node {
        Node::Dice { count: Arg::Written(Number::ONE), faces } => match faces {
            Faces::Of(die) => (!matches!(die.kind, Kind::Exploding(_)), false),
            Faces::Sides(_) | Faces::Counted(_) => (true, faces.operands().any(draws)),
            Faces::Chance(_) => (false, false),
        },
        Node::DefinedDice { count: Arg::Written(Number::ONE), callee } => {
            (callee.signature().deck.is_some() || callee.signature().parameters.is_none(), false)
        }
        Node::Label(inner, _) => (inner.facts().is_deck, inner.facts().faces_draw),
        Node::Call { callee, arguments } => {
            let body = &callee.signature().facts;
            (body.is_deck, body.faces_draw || arguments.iter().any(draws))
        }
        _ => (false, false),
    }
}

#[inline]
fn pool_shape(node: &Node) -> (Grade, Option<u64>) {
    match node {
        Node::Dice { faces: Faces::Chance(_), .. } => (Grade::Total, None),
        Node::Dice { count, .. } | Node::DefinedDice { count, .. } => {
            (Grade::Dice, count.written_count())
        }
        Node::Draw { count, deck } => {
            let is_enough = |&count: &u64| match deck.unlabelled().node() {
                Node::Dice { faces: Faces::Sides(_), .. } if deck.facts().is_deck => true,
                Node::Call { callee, .. } if callee.signature().parameters.is_none() => true,
                _ => deck.cards() >= Some(count),
            };
            (Grade::Members, count.written_count().filter(is_enough))
        }
        Node::Bag(deck) => (Grade::Members, deck.deck().map(Die::sides)),
        Node::Range(..) | Node::Each { filter: Some(_), .. } => (Grade::Members, None),
        Node::Each { pool, .. } => (Grade::Members, pool.facts().size),
        // The `let` that defines the name checks it against its uses.
        Node::Local(_) => (Grade::Dice, None),
        Node::Members(members) => (Grade::Members, Some(members.len() as u64)),
        Node::Repeat { times, .. } => (Grade::Members, times.written_count()),
        Node::Label(inner, _) => (inner.facts().grade, inner.facts().size),
        Node::Modified { pool, modifiers } => {
            let size = modifiers.iter().fold(pool.facts().size, |size, m| m.size_after(size));
            (pool.facts().grade.max(Grade::Members), size)
        }
        Node::Sum(terms) if !terms.iter().all(|(_, term)| is_constant(term)) => {
            let shapes = terms.iter().map(|(sign, term)| term_shape(*sign, term));
            shapes.fold((Grade::Dice, Some(0)), |(grade, size), term| {
                (grade.min(term.0), size.zip(term.1).and_then(|(a, b)| a.checked_add(b)))
            })
        }
        Node::Sum(terms) => (Grade::Total, Some(terms.len() as u64)),
        Node::Let { .. }
        | Node::Given { .. }
        | Node::Apart(_)
        | Node::If { .. }
        | Node::Case { .. } => (least_grade(node, Grade::Dice), None),
        Node::Choose { menu, branches, .. } => {
            let most = match &**menu {
                Menu::Among { name, is_part: false, .. } => {
                    branches[0].facts().use_of(name).ceiling(Grade::Total)
                }
                Menu::Among { .. } | Menu::Listed(_) => Grade::Dice,
            };
            (least_grade(node, most), None)
        }
        Node::Call { callee, .. } => (least_grade(node, callee.signature().facts.grade), None),
        Node::Unpack { names, body, .. } => {
            let ceilings = names.iter().map(|name| body.facts().use_of(name).ceiling(Grade::Total));
            (ceilings.fold(body.facts().grade, Grade::min), None)
        }
        Node::Number(_)
        | Node::Text(_)
        | Node::Variable { .. }
        | Node::Ask { .. }
        | Node::Wins(..)
        | Node::Product(_)
        | Node::Unary(..)
        | Node::Power(..)
        | Node::Round { .. }
        | Node::Extreme(..)
        | Node::Compare(..)
        | Node::Logic(..)
        | Node::Fold { .. }
        | Node::Gather(_)
        | Node::Total(_)
        | Node::Tuple(_)
        | Node::Symbols { .. } => (Grade::Total, None),
    }
}

/// A choice is as much of a pool as the least of its branches.
fn least_grade(node: &Node, mut grade: Grade) -> Grade {
    uses(node, |child, used| grade = grade.min(used.ceiling(child.facts().grade)));
    grade
}

#[inline]
fn term_shape(sign: Sign, term: &Expr) -> (Grade, Option<u64>) {
    match sign {
        _ if is_constant(term) => (Grade::Loose, Some(1)),
        Sign::Plus => (term.facts().grade, term.facts().size),
        Sign::Minus => (Grade::Total, None),
    }
}

#[inline]
fn yields(node: &Node, size: Option<u64>) -> Yields {
    fn any<'a>(all: impl IntoIterator<Item = &'a Expr>) -> Yields {
        all.into_iter().map(|expr| expr.facts().yields).fold(Yields::NOTHING, Yields::or)
    }
    match node {
        Node::Text(_) => Yields::TEXT,
        Node::Tuple(_) | Node::Gather(_) => Yields::TUPLE,
        Node::Call { callee, .. } => callee.signature().facts.yields,
        Node::Fold { start, callee, .. } => any([start]).or(callee.signature().facts.yields),
        Node::Draw { deck, .. } | Node::Bag(deck) if deck.facts().is_deck => {
            any([deck]).pooled(size)
        }
        Node::Draw { deck, .. } | Node::Bag(deck) if any([deck]) == Yields::NUMBER => {
            Yields::NUMBER
        }
        Node::Draw { .. } | Node::Bag(_) => Yields::ANYTHING,
        Node::DefinedDice { callee, .. } => callee.signature().facts.yields.pooled(size),
        Node::Dice { faces: faces @ Faces::Counted(_), .. } => faces
            .counted()
            .map(|face| Yields::of(face.value()))
            .fold(Yields::NOTHING, Yields::or)
            .pooled(size),
        Node::Local(_) => Yields::ANYTHING,
        Node::Dice { faces: Faces::Of(die), .. } => die.kind.yields().pooled(size),
        Node::Members(members) => any(members).pooled(size),
        Node::Repeat { body, .. } | Node::Each { body, .. } => any([body]).pooled(size),
        Node::Modified { pool, .. } if any([pool]) != Yields::NUMBER => Yields::ANYTHING,
        Node::Sum(terms) => summed(any(terms.iter().map(|(_, term)| term))),
        Node::Let { body: inner, .. }
        | Node::Unpack { body: inner, .. }
        | Node::Given { body: inner, .. }
        | Node::Apart(inner)
        | Node::Total(inner)
        | Node::Label(inner, _) => any([inner]),
        Node::If { then, otherwise, .. } => any([then, otherwise]),
        Node::Choose { branches, .. } => any(branches),
        Node::Case { arms, otherwise, .. } => any(arms.iter().map(|arm| &arm.1).chain([otherwise])),
        Node::Ask { question: Question::Pattern(pattern), .. } => pattern.yields(),
        Node::Ask {
            question: Question::Size | Question::Count { .. } | Question::Nth(_) | Question::Lowest,
            ..
        }
        | Node::Number(_)
        | Node::Variable { .. }
        | Node::Dice { faces: Faces::Sides(_) | Faces::Chance(_), .. }
        | Node::Range(..)
        | Node::Modified { .. }
        | Node::Wins(..)
        | Node::Product(_)
        | Node::Unary(..)
        | Node::Power(..)
        | Node::Round { .. }
        | Node::Extreme(..)
        | Node::Compare(..)
        | Node::Logic(..)
        | Node::Symbols { .. } => Yields::NUMBER,
    }
}

/// What a sum may give. Texts do not add, but as a pool `d6+d["miss"]` has one among its members.
#[inline]
fn summed(terms: Yields) -> Yields {
    if terms.may_be(Yields::TEXT.or(Yields::TUPLE)) { Yields::ANYTHING } else { terms }
}
