//! Turns a node into an expression, in the one form that all of its spellings share.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::check::check;
use super::facts::is_constant;
use super::need::{Grade, Use};
use super::node::{Arg, Comparison, End, Faces, Factor, Modifier, Node, Sign, Test, Unary};
use crate::die::kind::Kind;
use crate::rules::Criterion;
use crate::{Die, Expr, Number, Result, Rounding, Span};

/// A sum on the right is merged only if it is short, so that doubling a sum again and again
/// shares it instead of copying it, and so that nested sums are built in linear time.
const MAX_MERGED_TERMS: usize = 16;

/// Checks a node and puts it in normal form.
#[inline]
pub fn build(mut node: Node, span: Option<Span>) -> Result<Expr> {
    write_out_numbers(&mut node);
    let faces = if let Node::Dice { faces, .. } = &mut node { faces.write_out() } else { Ok(()) };
    faces.and_then(|()| check(&node)).map_err(|error| error.or_at(span))?;
    // Only the parser builds a variable that has a value. The caller binds one.
    let is_typed = matches!(node, Node::Variable { value: Some(_), .. });
    let mut expr = assemble(node, span);
    if is_typed {
        Arc::make_mut(&mut expr.0).facts.has_typed_value = true;
    }
    Ok(expr)
}

/// Makes `(3)d6` the same as `3d6`.
#[inline]
fn write_out_numbers(node: &mut Node) {
    let written = &mut |arg: &Arg| match arg {
        Arg::Computed(expr) => expr.clone().into(),
        Arg::Written(number) => Arg::Written(*number),
    };
    match node {
        Node::Dice { count, faces: Faces::Counted(runs) } => {
            *count = written(count);
            runs.iter_mut().for_each(|(_, count)| *count = written(count));
        }
        Node::Dice { count: arg, .. }
        | Node::DefinedDice { count: arg, .. }
        | Node::Draw { count: arg, .. }
        | Node::Repeat { times: arg, .. }
        | Node::Round { places: arg, .. } => *arg = written(arg),
        Node::Ask { question, .. } => *question = question.map_args(written),
        Node::Modified { modifiers, .. } => {
            modifiers.iter_mut().for_each(|modifier| *modifier = modifier.map_args(written));
        }
        Node::Case { arms, .. } => {
            arms.iter_mut().for_each(|(test, _)| *test = test.map_args(written));
        }
        Node::Number(_)
        | Node::Text(_)
        | Node::Variable { .. }
        | Node::Local(_)
        | Node::Members(_)
        | Node::Bag(_)
        | Node::Range(..)
        | Node::Each { .. }
        | Node::Given { .. }
        | Node::Choose { .. }
        | Node::Apart(_)
        | Node::Wins(..)
        | Node::Fold { .. }
        | Node::Gather(_)
        | Node::Total(_)
        | Node::Unpack { .. }
        | Node::Call { .. }
        | Node::Sum(_)
        | Node::Product(_)
        | Node::Unary(..)
        | Node::Power(..)
        | Node::Extreme(..)
        | Node::Compare(..)
        | Node::Logic(..)
        | Node::Let { .. }
        | Node::If { .. }
        | Node::Tuple(_)
        | Node::Symbols { .. }
        | Node::Label(..) => {}
    }
}

/// Puts a node in normal form without checking it. The operators use this, since they cannot
/// fail; arithmetic on a text is then refused when it is rolled.
pub(crate) fn assemble(node: Node, span: Option<Span>) -> Expr {
    let node = match node {
        Node::Number(number) => return literal(number, span),
        Node::Dice { count, faces } => return dice(count, faces, span),
        Node::Modified { pool, modifiers } => return modified(pool, modifiers, span),
        Node::Sum(terms) if can_grow(&terms, |first| matches!(first, Node::Sum(_))) => {
            return grown(terms, add, span);
        }
        Node::Product(factors) if can_grow(&factors, |first| matches!(first, Node::Product(_))) => {
            return grown(factors, multiply, span);
        }
        Node::Sum(terms) => return sum(terms, span),
        Node::Total(total) if total.facts().grade == Grade::Total => return total,
        Node::Apart(run) if !run.facts().is_run => return run,
        Node::Each { ref names, is_tuple: false, ref pool, filter: None, ref body } if matches!((pool.node(), body.node()), (Node::Range(..), Node::Local(name)) if *name == names[0]) => {
            pool.node().clone()
        }
        Node::Product(mut factors) if factors.len() == 1 => return factors.remove(0).1,
        Node::Extreme(_, mut all) if all.len() == 1 => return all.remove(0),
        Node::Product(mut factors) => {
            if let Some(Node::Product(first)) = factors.first().map(|(_, first)| first.node()) {
                factors.splice(..1, first.clone());
            }
            Node::Product(factors)
        }
        Node::Logic(logic, mut all) => {
            if let Some(Node::Logic(inner, first)) = all.first().map(Expr::node)
                && *inner == logic
            {
                all.splice(..1, first.clone());
            }
            Node::Logic(logic, all)
        }
        Node::Unary(Unary::Negate, operand) => match operand.node() {
            Node::Number(number) => Node::Number(negated(*number)),
            _ => Node::Unary(Unary::Negate, operand),
        },
        Node::Round { mode, value, places } => match rounded_division(mode, &value, &places) {
            Some(factors) => Node::Product(factors),
            None => Node::Round { mode, value, places },
        },
        node => node,
    };
    Expr::new(node, span)
}

/// Whether the first operand is of the same kind, and can take the others in place.
#[inline]
fn can_grow<T>(operands: &[(T, Expr)], is_alike: fn(&Node) -> bool) -> bool {
    matches!(operands, [(_, first), _, ..] if is_alike(first.node()) && !first.is_shared())
}

fn grown<T>(
    mut operands: Vec<(T, Expr)>,
    grow: fn(Expr, T, Expr) -> Expr,
    span: Option<Span>,
) -> Expr {
    let (_, first) = operands.remove(0);
    let mut all = operands.into_iter().fold(first, |all, (by, next)| grow(all, by, next));
    Arc::make_mut(&mut all.0).renew(span);
    all
}

/// Adds a term, in place where it can, so that a chain of `+` takes linear time.
pub(crate) fn add(mut total: Expr, sign: Sign, term: Expr) -> Expr {
    let Some(inner) = Arc::get_mut(&mut total.0).filter(|inner| matches!(inner.node, Node::Sum(_)))
    else {
        return sum(vec![(Sign::Plus, total), (sign, term)], None);
    };
    if let Node::Sum(terms) = &mut inner.node {
        let old = terms.len();
        push_term(terms, sign, term);
        for at in old..terms.len() {
            // `1+2` is no pool, but `1+2+d6` is. Looking back stops at the last term with dice.
            let (sign, term) = &terms[at];
            let opens = !is_constant(term) && terms[..at].iter().rev().all(|(_, t)| is_constant(t));
            inner.facts.add_term(*sign, term, opens);
        }
    }
    inner.renew(None);
    total
}

/// Adds a factor, in place where it can.
pub(crate) fn multiply(mut product: Expr, by: Factor, factor: Expr) -> Expr {
    if let Some(inner) = Arc::get_mut(&mut product.0)
        && let Node::Product(factors) = &mut inner.node
    {
        inner.facts.absorb(&factor, Use::TOTAL);
        factors.push((by, factor));
        inner.renew(None);
        return product;
    }
    assemble(Node::Product(vec![(Factor::Times, product), (by, factor)]), None)
}

/// A number, or the arithmetic that gives it if it has no literal.
#[inline]
fn literal(number: Number, span: Option<Span>) -> Expr {
    let whole = |whole: i64| literal(whole.into(), span);
    let node = match number.places() {
        Some(_) if number.numerator() != i64::MIN => Node::Number(number),
        Some(0) => Node::Sum(vec![(Sign::Plus, whole(-i64::MAX)), (Sign::Minus, whole(1))]),
        _ => Node::Product(vec![
            (Factor::Times, whole(number.numerator())),
            (Factor::Over, whole(number.denominator())),
        ]),
    };
    Expr::new(node, span)
}

/// A literal is never `i64::MIN`, so this cannot overflow.
fn negated(literal: Number) -> Number {
    Unary::Negate.apply(literal).unwrap_or(literal)
}

#[inline]
fn dice(count: Arg, faces: Faces, span: Option<Span>) -> Expr {
    let die = match faces {
        Faces::Of(die) => die,
        Faces::Counted(_) | Faces::Chance(_) => {
            return Expr::new(Node::Dice { count, faces }, span);
        }
        Faces::Sides(sides) => match Arg::from(sides) {
            Arg::Written(sides) => Die::of(Kind::Standard(sides.numerator() as u64)),
            Arg::Computed(sides) => {
                return Expr::new(Node::Dice { count, faces: Faces::Sides(sides) }, span);
            }
        },
    };
    let test =
        |comparison, face: u64| Test::Compare(comparison, Arg::Written((face as i64).into()));
    let modifier = match &die.kind {
        Kind::Constant(number) if count == Arg::Written(Number::ONE) => {
            return literal(*number, span);
        }
        Kind::Rerolling { low, always, .. } => {
            let test = Some(test(Comparison::AtMost, *low));
            if *always {
                Modifier::RerollAlways { test, limit: None }
            } else {
                Modifier::Reroll { test }
            }
        }
        Kind::Exploding(die) if die.top == 1 && die.bottom == 0 && die.top_into.is_none() => {
            Modifier::Explode {
                compound: true,
                penetrate: die.penetrating,
                test: None,
                limit: None,
            }
        }
        _ => return Expr::new(Node::Dice { count, faces: Faces::Of(die) }, span),
    };
    let faces = Faces::Of(Die::of(Kind::Standard(die.sides())));
    modified(Expr::new(Node::Dice { count, faces }, span), vec![modifier], span)
}

#[inline]
fn modified(mut pool: Expr, mut modifiers: Vec<Modifier>, span: Option<Span>) -> Expr {
    if modifiers.is_empty() {
        return pool;
    }
    let mut marks = None;
    if let Node::Modified { pool: inner, modifiers: earlier } = pool.node() {
        modifiers.splice(..0, earlier.iter().cloned());
        marks.clone_from(&pool.0.marks);
        pool = inner.clone();
    }
    if let Node::Dice { faces: Faces::Of(die), .. } = pool.node() {
        modifiers.iter_mut().for_each(|modifier| omit_default_test(modifier, die));
    }
    Expr::with_notes(Node::Modified { pool, modifiers }, span, None, marks)
}

#[inline]
fn omit_default_test(modifier: &mut Modifier, die: &Die) {
    let (test, default): (_, Criterion) = match modifier {
        Modifier::Explode { test: test @ Some(_), .. } => (test, die.kind.on_top()),
        Modifier::Reroll { test: test @ Some(_) }
        | Modifier::RerollAlways { test: test @ Some(_), .. } => {
            (test, die.kind.at_or_beyond(End::Low))
        }
        Modifier::Critical { end, test: test @ Some(_) } => (test, die.kind.at_or_beyond(*end)),
        _ => return,
    };
    test.take_if(|test| die.is_numeric() && test.written() == Some(default));
}

#[inline]
fn sum(mut terms: Vec<(Sign, Expr)>, span: Option<Span>) -> Expr {
    let is_plain = |(at, (sign, term)): (usize, &(Sign, Expr))| match term.node() {
        Node::Sum(_) => *sign == Sign::Minus,
        Node::Number(number) => at == 0 || number.numerator() >= 0,
        Node::Unary(Unary::Negate, _) => at == 0,
        _ => true,
    };
    if !terms.iter().enumerate().all(is_plain) {
        for (sign, term) in std::mem::take(&mut terms) {
            push_term(&mut terms, sign, term);
        }
    }
    match terms.len() {
        0 => literal(Number::ZERO, span),
        1 => terms.remove(0).1,
        _ => Expr::new(Node::Sum(terms), span),
    }
}

fn push_term(terms: &mut Vec<(Sign, Expr)>, mut sign: Sign, mut term: Expr) {
    while !terms.is_empty() {
        term = match term.node() {
            Node::Number(number) if number.numerator() < 0 => {
                literal(negated(*number), term.span())
            }
            Node::Unary(Unary::Negate, operand) => operand.clone(),
            _ => break,
        };
        sign = if sign == Sign::Plus { Sign::Minus } else { Sign::Plus };
    }
    match term.node() {
        Node::Sum(inner) if terms.is_empty() => terms.clone_from(inner),
        Node::Sum(inner) if sign == Sign::Plus && inner.len() <= MAX_MERGED_TERMS => {
            push_term(terms, Sign::Plus, inner[0].1.clone());
            terms.extend_from_slice(&inner[1..]);
        }
        _ => terms.push((sign, term)),
    }
}

/// `round(a/b)` and `floor(a/b)`, as the operators that say the same.
fn rounded_division(mode: Rounding, value: &Expr, places: &Arg) -> Option<Vec<(Factor, Expr)>> {
    let operator = match mode {
        Rounding::Nearest => Factor::OverNearest,
        Rounding::Down => Factor::OverDown,
        Rounding::Up | Rounding::TowardZero => return None,
    };
    let Node::Product(factors) = value.node() else { return None };
    let ((last, divisor), rest) = factors.split_last()?;
    (*last == Factor::Over && places.written() == Some(Number::ZERO))
        .then(|| rest.iter().cloned().chain([(operator, divisor.clone())]).collect())
}

impl From<Expr> for Arg {
    #[inline]
    fn from(expr: Expr) -> Self {
        match expr.node() {
            Node::Number(number) => Self::Written(*number),
            _ => Self::Computed(expr),
        }
    }
}

impl Test {
    /// The test of `.one_of(…)`. If its arguments are all written numbers, they are a set.
    pub(crate) fn among(parts: Vec<Expr>) -> Self {
        let numbers = parts.iter().map(|part| Arg::from(part.clone()).written());
        match numbers.collect::<Option<BTreeSet<_>>>() {
            Some(set) => Self::OneOf(set.into_iter().collect()),
            None => Self::Among(Arg::Computed(Expr::new(Node::Gather(parts), None))),
        }
    }
}
