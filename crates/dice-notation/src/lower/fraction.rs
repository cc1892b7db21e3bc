//! Fractions that `/` would round before they are used: `1000*(1/3)` would be 0, and `def p = 2/3` 1.
//!
//! A fraction is passed up from item to item for as long as it is still the value, or a term of it.

use dice_core::internals::{Factor, Node, Unary, is_rounded, node};

use super::Lowering;
use crate::source::Place;
use crate::syntax::Id;

#[derive(Clone, Copy)]
pub(super) struct Fraction {
    /// The item that holds it.
    id: Id,
    place: Place,
    /// Whether it has been added to something that is not written. `def hit = d6+7/2` names a roll,
    /// and no fraction.
    is_term: bool,
}

/// What is done with a fraction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    Multiplied,
    Named,
    Exponent,
}

impl Lowering<'_> {
    /// Looks at a node before it takes its children.
    #[inline]
    pub(super) fn follow_fractions(&mut self, parent: &Node<Id>) {
        if let Node::Product(factors) = parent {
            self.product(factors);
        } else if !self.fractions.is_empty() {
            self.pass_on(parent);
        }
    }

    /// Makes any fraction in a child one of the item that is being lowered.
    #[inline]
    pub(super) fn inherit_fraction(&mut self, child: Id) {
        let id = Id(self.lowered.len());
        self.fractions.extend(self.fraction(child).map(|fraction| Fraction { id, ..fraction }));
    }

    /// Refuses the fraction in an item, if there is one.
    #[inline]
    pub(super) fn refuse_fraction(&mut self, id: Id, usage: Usage) {
        match self.fraction(id) {
            Some(Fraction { is_term: true, .. }) if usage == Usage::Named => {}
            Some(fraction) => self.exact_or_rounded(fraction.place, usage),
            None => {}
        }
    }

    fn product(&mut self, factors: &[(Factor, Id)]) {
        let [(_, first), (by, second), ..] = *factors else { return };
        let rounds = || {
            is_rounded(&[
                (Factor::Times, self.peek(first).clone()),
                (by, self.peek(second).clone()),
            ])
        };
        let fraction = match by == Factor::OverNearest && self.foreign.is_none() && rounds() {
            true => {
                let place = Place { start: self.place(first).start, end: self.place(second).end };
                Some(Fraction { id: first, place, is_term: false })
            }
            false => self.fraction(first),
        };
        match fraction {
            Some(fraction) if factors[1..].iter().any(|&(by, _)| by == Factor::Times) => {
                self.exact_or_rounded(fraction.place, Usage::Multiplied);
            }
            _ => self
                .fractions
                .extend(fraction.map(|it| Fraction { id: Id(self.lowered.len()), ..it })),
        }
        for &(_, factor) in factors[1..].iter().filter(|(by, _)| *by != Factor::Modulo) {
            self.refuse_fraction(factor, Usage::Multiplied);
        }
    }

    fn pass_on(&mut self, parent: &Node<Id>) {
        let (values, are_terms) = match *parent {
            Node::Power(base, exponent) => {
                self.refuse_fraction(base, Usage::Multiplied);
                return self.refuse_fraction(exponent, Usage::Exponent);
            }
            Node::Call { ref arguments, .. } => {
                return arguments.iter().for_each(|&id| self.refuse_fraction(id, Usage::Named));
            }
            Node::Fold { start, .. } => return self.refuse_fraction(start, Usage::Named),
            Node::Let { value, body, .. } | Node::Unpack { value, body, .. } => {
                self.refuse_fraction(value, Usage::Named);
                (vec![body], false)
            }
            Node::Unary(Unary::Negate | Unary::Abs, only)
            | Node::Label(only, _)
            | Node::Total(only)
            | Node::Apart(only)
            | Node::Given { body: only, .. }
            | Node::Each { body: only, .. } => (vec![only], false),
            Node::If { then, otherwise, .. } => (vec![then, otherwise], false),
            Node::Case { ref arms, otherwise, .. } => {
                (arms.iter().map(|&(_, then)| then).chain([otherwise]).collect(), false)
            }
            Node::Tuple(ref parts) | Node::Choose { branches: ref parts, .. } => {
                (parts.clone(), false)
            }
            Node::Sum(_) | Node::Extreme(..) | Node::Members(_) => {
                (parent.children().into_iter().copied().collect(), true)
            }
            _ => return,
        };
        let is_written = |&id: &Id| match self.fraction(id) {
            Some(part) => !part.is_term,
            None => matches!(node(self.peek(id)), Node::Number(_)),
        };
        let is_term = are_terms && !values.iter().all(is_written);
        let fractions = values.iter().filter_map(|&id| self.fraction(id));
        if let Some(fraction) = fractions.min_by_key(|fraction| fraction.is_term) {
            let (id, is_term) = (Id(self.lowered.len()), is_term || fraction.is_term);
            self.fractions.push(Fraction { id, is_term, ..fraction });
        }
    }

    #[inline]
    fn fraction(&self, id: Id) -> Option<Fraction> {
        let at = self.fractions.binary_search_by_key(&id, |fraction| fraction.id).ok()?;
        Some(self.fractions[at])
    }

    #[cold]
    fn exact_or_rounded(&mut self, place: Place, usage: Usage) {
        let source = self.source;
        let fraction = source.between(place.start, place.end);
        let exact = (format!("exact({fraction})"), "to keep the fraction");
        let rounded = (format!("round({fraction})"), "to round it first");
        let message =
            |then| format!("`/` would round this fraction to a whole number before it is {then}");
        self.refuse(|| match usage {
            Usage::Multiplied => source.ambiguous(place, &message("multiplied"), [exact, rounded]),
            Usage::Named => source.ambiguous(place, &message("named"), [exact, rounded]),
            // Results are exact ratios, so there are no roots to offer.
            Usage::Exponent => source.ambiguous(place, &message("an exponent"), [rounded]),
        });
    }
}
