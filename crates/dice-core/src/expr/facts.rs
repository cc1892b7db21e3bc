//! What is known of an expression without rolling it, worked out once as it is built.

use std::sync::Arc;

use super::node::{Arg, Faces, Modifier, Node, Question, Sign};
use super::plain::Cost;
use crate::die::kind::Kind;
use crate::yields::Yields;
use crate::{Expr, Text};

#[derive(Clone, Debug)]
pub struct Facts {
    /// The longest path down to a leaf, which is 1 itself.
    pub height: u32,
    pub yields: Yields,
    pub grade: Grade,
    /// Whether any dice are in it. The dice behind a `let` name are not.
    pub has_dice: bool,
    /// Whether it holds dice that explode without a limit.
    pub is_endless: bool,
    /// Whether it holds a `{variable}` with no value.
    pub unbound: bool,
    /// Whether it holds a `{variable=3}` whose value was in the text, which the caller's replaces.
    pub has_typed_value: bool,
    /// For a `let`, whether the body uses the name as a pool.
    pub binds_pool: bool,
    /// For a pool, how many members it keeps, if that is written.
    pub size: Option<u64>,
    pub(crate) plain: Option<Cost>,
    pub(super) free: Option<Arc<Vec<(Text, Grade)>>>,
}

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

impl Facts {
    /// The `let` names that it uses and does not define, each with the grade that it needs.
    #[inline]
    pub fn free(&self) -> &[(Text, Grade)] {
        self.free.as_ref().map_or(&[], |free| free)
    }

    pub fn need_of(&self, name: &Text) -> Option<Grade> {
        self.free().iter().find(|(own, _)| own == name).map(|(_, need)| *need)
    }

    #[inline]
    pub(super) fn of(node: &Node) -> Self {
        let (grade, size) = pool_shape(node);
        let mut facts = Self {
            height: 1,
            yields: yields(node, size),
            grade,
            has_dice: matches!(node, Node::Dice { .. }),
            is_endless: is_endless(node),
            unbound: matches!(node, Node::Variable { value: None, .. }),
            has_typed_value: false,
            binds_pool: false,
            size,
            plain: Cost::of(node),
            free: None,
        };
        match node {
            Node::Local(name) => facts.note_use(name, Grade::Total),
            Node::Let { name, value, body } => {
                facts.absorb(body);
                if let Some(need) = body.facts().need_of(name) {
                    facts.binds_pool = need > Grade::Total;
                    let others = facts.free().iter().filter(|(own, _)| own != name).cloned();
                    facts.free =
                        Some(Arc::new(others.collect::<Vec<_>>())).filter(|f| !f.is_empty());
                }
                facts.absorb(value);
            }
            _ => node.for_each(&mut |child| facts.absorb(child)),
        }
        if facts.free.is_some() {
            pool_operands(node, |pool, need| facts.note_pool(pool, need));
        }
        facts
    }

    /// Takes account of one more term at the end of a sum.
    pub(super) fn add_term(&mut self, sign: Sign, term: &Expr, all_constant: bool) {
        self.absorb(term);
        self.plain = self.plain.and_then(|cost| cost.and(term));
        let (grade, size) = term_shape(sign, term);
        self.grade = match self.grade {
            Grade::Total if all_constant && !is_constant(term) => grade.min(Grade::Loose),
            own => own.min(grade),
        };
        self.size = self.size.zip(size).and_then(|(a, b)| a.checked_add(b));
        self.yields = summed(self.yields.or(term.facts().yields));
    }

    #[inline]
    pub(super) fn absorb(&mut self, child: &Expr) {
        let child = child.facts();
        self.height = self.height.max(child.height.saturating_add(1));
        self.has_dice |= child.has_dice;
        self.is_endless |= child.is_endless;
        self.unbound |= child.unbound;
        self.has_typed_value |= child.has_typed_value;
        match (&self.free, &child.free) {
            (_, None) => {}
            (None, free) => self.free.clone_from(free),
            (Some(_), Some(free)) => {
                free.iter().for_each(|(name, need)| self.note_use(name, *need))
            }
        }
    }

    fn note_use(&mut self, name: &Text, need: Grade) {
        if self.need_of(name) >= Some(need) {
            return;
        }
        let free = Arc::make_mut(self.free.get_or_insert_default());
        free.retain(|(own, _)| own != name);
        free.push((name.clone(), need));
    }

    /// Passes a need on to the `let` names that `pool` is made of.
    fn note_pool(&mut self, pool: &Expr, need: Grade) {
        // A modifier has passed on its own need, and what it leaves is at least a pool of members.
        let passes = |layer: &Expr| {
            let is_modified = matches!(layer.node(), Node::Modified { .. });
            layer.facts().free.is_some() && (need == Grade::Dice || !is_modified)
        };
        for layer in pool.layers(passes) {
            if let Node::Local(name) = layer.node() {
                self.note_use(name, need);
            }
        }
    }
}

/// Visits each child that the node uses as a pool, with the grade that it needs.
#[inline]
pub(super) fn pool_operands<'a>(node: &'a Node, mut f: impl FnMut(&'a Expr, Grade)) {
    match node {
        Node::Modified { pool, modifiers } if modifiers.iter().any(Modifier::draws) => {
            f(pool, Grade::Dice);
        }
        Node::Modified { pool, modifiers } if modifiers.first().is_some_and(Modifier::chooses) => {
            f(pool, Grade::Loose);
        }
        Node::Let { name, value, body } => {
            if let Some(need) = body.facts().need_of(name).filter(|&need| need > Grade::Total) {
                f(value, need);
            }
        }
        _ if node.leading_pools() == 0 => {}
        _ => {
            let mut pools = 0..node.leading_pools();
            node.for_each(&mut |child| {
                if pools.next().is_some() {
                    f(child, Grade::Members);
                }
            });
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
        Node::Dice { faces: Faces::Sides(_), .. }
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
        | Node::Tuple(_)
        | Node::Symbols { .. }
        | Node::Label(..) => false,
    }
}

#[inline]
fn written(count: &Arg) -> Option<u64> {
    u64::try_from(count.written()?.to_i64()?).ok()
}

#[inline]
fn pool_shape(node: &Node) -> (Grade, Option<u64>) {
    match node {
        Node::Dice { count, .. } => (Grade::Dice, written(count)),
        // The `let` that defines the name checks it against its uses.
        Node::Local(_) => (Grade::Dice, None),
        Node::Members(members) => (Grade::Members, Some(members.len() as u64)),
        Node::Repeat { times, .. } => (Grade::Members, written(times)),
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
        | Node::Let { .. }
        | Node::If { .. }
        | Node::Case { .. }
        | Node::Tuple(_)
        | Node::Symbols { .. } => (Grade::Total, None),
    }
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
        Node::Tuple(_) => Yields::TUPLE,
        Node::Local(_) => Yields::ANYTHING,
        Node::Dice { faces: Faces::Of(die), .. } => die.kind.yields().pooled(size),
        Node::Members(members) => any(members).pooled(size),
        Node::Repeat { body, .. } => any([body]).pooled(size),
        Node::Modified { pool, .. } if any([pool]) != Yields::NUMBER => Yields::ANYTHING,
        Node::Sum(terms) => summed(any(terms.iter().map(|(_, term)| term))),
        Node::Let { body: inner, .. } | Node::Label(inner, _) => any([inner]),
        Node::If { then, otherwise, .. } => any([then, otherwise]),
        Node::Case { arms, otherwise, .. } => any(arms.iter().map(|arm| &arm.1).chain([otherwise])),
        Node::Ask { question: Question::Pattern(pattern), .. } => pattern.yields(),
        Node::Ask {
            question: Question::Size | Question::Count { .. } | Question::Nth(_) | Question::Lowest,
            ..
        }
        | Node::Number(_)
        | Node::Variable { .. }
        | Node::Dice { faces: Faces::Sides(_), .. }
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

/// What a sum may give. It keeps a mark of any text, since as a pool it may have such members.
#[inline]
fn summed(terms: Yields) -> Yields {
    if terms.may_be(Yields::TEXT.or(Yields::TUPLE)) { Yields::ANYTHING } else { terms }
}
