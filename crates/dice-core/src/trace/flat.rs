//! The dice and the working of an everyday roll such as `4d6dl+2`, read straight from its faces. Nothing is
//! replayed, and no die is allocated, since each is one of a few that are the same in every roll.

use super::{Member, Part, Rolled};
use crate::expr::node::{End, Node, Sign};
use crate::expr::plain::{MAX_SORTED, dice, kept};
use crate::roll::record::{Fallen, Recording};
use crate::roll::{Bytes, Drawn};
use crate::{Expr, Number};

static ENTRIES: [Fallen; 256] = Fallen::each_face();
static NO_RECORDING: Recording = Recording::EMPTY;

pub(super) struct FlatDice<'a> {
    faces: Bytes<'a>,
    /// The terms that are yet to be begun.
    terms: std::slice::Iter<'a, (Sign, Expr)>,
    term: Term,
}

#[derive(Clone, Copy, Default)]
struct Term {
    dice_left: u64,
    sides: u64,
    /// A bit for each die that is left, from the lowest up.
    dropped: u32,
}

/// The roll must be [flat](crate::expr::plain::Cost::is_flat).
pub(super) fn working<'a>(expr: &'a Expr, drawn: &'a Drawn) -> Vec<Part<'a>> {
    let (mut dice, mut parts) = (FlatDice::new(expr, drawn), Vec::new());
    match expr.node() {
        Node::Sum(terms) => {
            for (at, (sign, term)) in terms.iter().enumerate() {
                parts.extend((at > 0).then(|| Part::Operator(sign.sign())));
                add_term(term, &mut dice, &mut parts);
            }
        }
        _ => add_term(expr, &mut dice, &mut parts),
    }
    parts
}

fn add_term<'a>(term: &'a Expr, fallen: &mut FlatDice<'a>, parts: &mut Vec<Part<'a>>) {
    match term.node() {
        Node::Number(number) | Node::Variable { value: Some(number), .. } => {
            parts.push(Part::Value((*number).into()));
        }
        Node::Label(inner, label) => {
            // The label of `(-2)[cold]` is not of the 2 alone.
            let is_signed = matches!(inner.node(), Node::Number(number) if *number < Number::ZERO);
            parts.extend(is_signed.then_some(Part::Syntax("(")));
            add_term(inner, fallen, parts);
            parts.extend(is_signed.then_some(Part::Syntax(")")));
            parts.push(Part::Label(label));
        }
        _ => {
            let count = term.facts().plain.map_or(0, |cost| cost.draws as usize);
            let mut members = Vec::with_capacity(count);
            members.extend(fallen.take(count).map(|rolled| Member { rolled, working: Vec::new() }));
            parts.push(Part::Pool(members));
        }
    }
}

impl<'a> FlatDice<'a> {
    /// The roll must be [flat](crate::expr::plain::Cost::is_flat).
    #[inline(always)]
    pub fn new(expr: &'a Expr, drawn: &'a Drawn) -> Self {
        let faces = drawn.bytes();
        match expr.node() {
            Node::Sum(terms) => Self { faces, terms: terms.iter(), term: Term::default() },
            _ => Self { term: Term::of(expr, &faces), faces, terms: [].iter() },
        }
    }
}

impl<'a> Iterator for FlatDice<'a> {
    type Item = Rolled<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Rolled<'a>> {
        while self.term.dice_left == 0 {
            self.term = Term::of(&self.terms.next()?.1, &self.faces);
        }
        let Term { dice_left, sides, dropped } = self.term;
        self.term = Term { dice_left: dice_left - 1, sides, dropped: dropped >> 1 };
        let entry = &ENTRIES[usize::from(self.faces.next()?)];
        Some(Rolled { recording: &NO_RECORDING, entry, sides, is_dropped: dropped & 1 == 1 })
    }
}

impl Term {
    /// Its dice are the next of the faces.
    #[inline(always)]
    fn of(expr: &Expr, faces: &Bytes) -> Self {
        match (dice(expr.node()), expr.node()) {
            (Some((count, sides)), _) => Self { dice_left: count, sides, dropped: 0 },
            (_, Node::Number(_)) => Self::default(),
            _ => Self::of_other(expr, faces.clone()),
        }
    }

    /// The rarer terms, kept out of the reader's loop.
    #[inline(never)]
    fn of_other(expr: &Expr, faces: Bytes) -> Self {
        let (pool, modifiers) = match expr.unlabelled().node() {
            Node::Modified { pool, modifiers } => (pool.node(), &modifiers[..]),
            node => (node, &[][..]),
        };
        let (count, sides) = dice(pool).unwrap_or_default();
        let Some((end, kept)) = kept(modifiers, count) else {
            return Self { dice_left: count, sides, dropped: 0 };
        };
        // The worst die has the lowest rank, and among equal dice that is the later.
        let ranks = &mut [0; MAX_SORTED as usize][..count as usize];
        for ((rank, face), at) in ranks.iter_mut().zip(faces).zip(0_u8..) {
            *rank = u16::from_be_bytes([if end == End::High { face } else { !face }, !at]);
        }
        let mut dropped = 0;
        for _ in kept..count {
            let at = !ranks.iter().fold(u16::MAX, |worst, &rank| worst.min(rank)).to_be_bytes()[1];
            (ranks[usize::from(at)], dropped) = (u16::MAX, dropped | 1 << at);
        }
        Self { dice_left: count, sides, dropped }
    }
}
