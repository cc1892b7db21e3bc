//! Visiting and replacing the children of a node.

use super::definition::Callee;
use super::node::{Menu, Node};
use crate::Expr;

impl<E> Node<E> {
    /// The children, in the order of their draws.
    pub fn children(&self) -> Vec<&E> {
        let mut children = Vec::new();
        self.for_each(&mut |child| children.push(child));
        children
    }

    /// Visits the children, in the order of their draws.
    #[inline]
    pub fn for_each<'a>(&'a self, f: &mut impl FnMut(&'a E)) {
        match self {
            Self::Number(_) | Self::Text(_) | Self::Variable { .. } | Self::Local(_) => {}
            Self::Dice { count, faces } => {
                count.map(f);
                faces.operands().for_each(f);
            }
            Self::DefinedDice { count, .. } => drop(count.map(f)),
            Self::Each { pool, filter, body, .. } => {
                [pool].into_iter().chain(filter).chain([body]).for_each(f)
            }
            Self::Choose { menu, branches, .. } => {
                let pool = if let Menu::Among { pool, .. } = &**menu { Some(pool) } else { None };
                pool.into_iter().chain(menu.conditions()).chain(branches).for_each(f);
            }
            Self::Members(all)
            | Self::Gather(all)
            | Self::Call { arguments: all, .. }
            | Self::Extreme(_, all)
            | Self::Logic(_, all)
            | Self::Tuple(all) => {
                all.iter().for_each(f);
            }
            Self::Sum(terms) => terms.iter().for_each(|(_, term)| f(term)),
            Self::Product(factors) => factors.iter().for_each(|(_, factor)| f(factor)),
            Self::Unary(_, only)
            | Self::Total(only)
            | Self::Bag(only)
            | Self::Apart(only)
            | Self::Symbols { of: only, .. }
            | Self::Label(only, _) => f(only),
            Self::Wins(a, b)
            | Self::Power(a, b)
            | Self::Range(a, b)
            | Self::Given { condition: a, body: b }
            | Self::Compare(_, a, b)
            | Self::Fold { pool: a, start: b, .. }
            | Self::Unpack { value: a, body: b, .. }
            | Self::Let { value: a, body: b, .. } => [a, b].into_iter().for_each(f),
            Self::If { condition, then, otherwise } => {
                [condition, then, otherwise].into_iter().for_each(f);
            }
            Self::Repeat { times, body } | Self::Draw { count: times, deck: body } => {
                times.map(f);
                f(body);
            }
            Self::Modified { pool, modifiers } => {
                f(pool);
                modifiers.iter().for_each(|modifier| drop(modifier.map(f)));
            }
            Self::Ask { pool, question } => {
                f(pool);
                question.map(&mut *f);
            }
            Self::Round { value, places, .. } => {
                f(value);
                places.map(f);
            }
            Self::Case { subject, arms, otherwise } => {
                f(subject);
                for (test, then) in arms {
                    test.map(&mut *f);
                    f(then);
                }
                f(otherwise);
            }
        }
    }

    /// The same node with each child replaced, in the order of [`Node::for_each`].
    pub fn map<'a, T>(&'a self, f: &mut impl FnMut(&'a E) -> T) -> Node<T> {
        match self {
            Self::Number(number) => Node::Number(*number),
            Self::Text(text) => Node::Text(text.clone()),
            Self::Variable { name, value } => Node::Variable { name: name.clone(), value: *value },
            Self::Local(name) => Node::Local(name.clone()),
            Self::Dice { count, faces } => Node::Dice { count: count.map(f), faces: faces.map(f) },
            Self::DefinedDice { count, callee } => {
                Node::DefinedDice { count: count.map(f), callee: callee.clone() }
            }
            Self::Bag(deck) => Node::Bag(f(deck)),
            Self::Range(low, high) => Node::Range(f(low), f(high)),
            Self::Each { names, is_tuple, pool, filter, body } => Node::Each {
                names: names.clone(),
                is_tuple: *is_tuple,
                pool: f(pool),
                filter: filter.as_ref().map(&mut *f),
                body: f(body),
            },
            Self::Given { condition, body } => {
                Node::Given { condition: f(condition), body: f(body) }
            }
            Self::Apart(run) => Node::Apart(f(run)),
            Self::Choose { aim, menu, branches } => Node::Choose {
                aim: *aim,
                menu: menu.map(f, |f, name, pool| (name.clone(), f(pool)), |f, it| f(it)),
                branches: branches.iter().map(f).collect(),
            },
            Self::Members(members) => Node::Members(members.iter().map(f).collect()),
            Self::Repeat { times, body } => Node::Repeat { times: times.map(f), body: f(body) },
            Self::Modified { pool, modifiers } => Node::Modified {
                pool: f(pool),
                modifiers: modifiers.iter().map(|modifier| modifier.map(f)).collect(),
            },
            Self::Ask { pool, question } => Node::Ask { pool: f(pool), question: question.map(f) },
            Self::Wins(a, b) => Node::Wins(f(a), f(b)),
            Self::Draw { count, deck } => Node::Draw { count: count.map(f), deck: f(deck) },
            Self::Fold { pool, start, callee } => {
                Node::Fold { pool: f(pool), start: f(start), callee: callee.clone() }
            }
            Self::Gather(parts) => Node::Gather(parts.iter().map(f).collect()),
            Self::Total(pool) => Node::Total(f(pool)),
            Self::Unpack { names, value, body } => {
                Node::Unpack { names: names.clone(), value: f(value), body: f(body) }
            }
            Self::Call { callee, arguments } => {
                Node::Call { callee: callee.clone(), arguments: arguments.iter().map(f).collect() }
            }
            Self::Sum(all) => Node::Sum(all.iter().map(|(sign, term)| (*sign, f(term))).collect()),
            Self::Product(all) => Node::Product(all.iter().map(|(by, e)| (*by, f(e))).collect()),
            Self::Unary(operator, operand) => Node::Unary(*operator, f(operand)),
            Self::Power(base, exponent) => Node::Power(f(base), f(exponent)),
            Self::Round { mode, value, places } => {
                Node::Round { mode: *mode, value: f(value), places: places.map(f) }
            }
            Self::Extreme(end, all) => Node::Extreme(*end, all.iter().map(f).collect()),
            Self::Compare(comparison, a, b) => Node::Compare(*comparison, f(a), f(b)),
            Self::Logic(logic, all) => Node::Logic(*logic, all.iter().map(f).collect()),
            Self::Let { name, value, body } => {
                Node::Let { name: name.clone(), value: f(value), body: f(body) }
            }
            Self::If { condition, then, otherwise } => {
                Node::If { condition: f(condition), then: f(then), otherwise: f(otherwise) }
            }
            Self::Case { subject, arms, otherwise } => Node::Case {
                subject: f(subject),
                arms: arms.iter().map(|(test, then)| (test.map(f), f(then))).collect(),
                otherwise: f(otherwise),
            },
            Self::Tuple(parts) => Node::Tuple(parts.iter().map(f).collect()),
            Self::Symbols { of, names } => Node::Symbols { of: f(of), names: names.clone() },
            Self::Label(inner, label) => Node::Label(f(inner), label.clone()),
        }
    }
}

impl<E> Node<E> {
    /// The definition that it calls.
    #[inline]
    pub fn callee(&self) -> Option<&Callee> {
        match self {
            Self::Call { callee, .. }
            | Self::Fold { callee, .. }
            | Self::DefinedDice { callee, .. } => Some(callee),
            _ => None,
        }
    }

    pub(super) fn callee_mut(&mut self) -> Option<&mut Callee> {
        match self {
            Self::Call { callee, .. }
            | Self::Fold { callee, .. }
            | Self::DefinedDice { callee, .. } => Some(callee),
            _ => None,
        }
    }
}

impl Expr {
    /// A pool and the pools that it is made of, down through labels, modifiers and sums. For
    /// `(2d6[fire]+d8)kh2` they include `2d6` and `d8`. It goes into those for which `enter` is true.
    pub(crate) fn layers(&self, enter: impl Fn(&Expr) -> bool) -> impl Iterator<Item = &Expr> {
        let (mut next, mut terms) = (Some(self), Vec::new());
        std::iter::from_fn(move || {
            let layer = next.take().or_else(|| terms.pop())?;
            match layer.node() {
                _ if !enter(layer) => {}
                Node::Label(inner, _) | Node::Modified { pool: inner, .. } => next = Some(inner),
                Node::Sum(all) => terms.extend(all.iter().map(|(_, term)| term)),
                _ => {}
            }
            Some(layer)
        })
    }
}
