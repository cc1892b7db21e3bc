//! The short cut for the totals of [plain](crate::expr::plain) rolls. It draws the same faces as the
//! machine, which their working is replayed through.

use super::Randomness;
use super::draw::face;
use crate::expr::node::{End, Node, Sign};
use crate::expr::plain::{MAX_SORTED, dice, kept};
use crate::{Expr, Result};

/// The total of a plain roll. It is compiled apart, so that a caller's loop stays small.
#[inline(never)]
pub(crate) fn total(source: &mut impl Randomness, expr: &Expr) -> Result<i64> {
    let Node::Sum(terms) = expr.node() else { return term(source, expr) };
    let mut sum = 0;
    for (sign, expr) in terms {
        let term = term(source, expr)?;
        sum += if *sign == Sign::Plus { term } else { -term };
    }
    Ok(sum)
}

#[inline(always)]
fn term(source: &mut impl Randomness, expr: &Expr) -> Result<i64> {
    let total = match (dice(expr.node()), expr.node()) {
        (Some((count, sides)), _) => sum(source, count, sides),
        (_, Node::Number(number)) => Ok(number.numerator()),
        _ => other_term(source, expr),
    };
    total.map_err(|error| error.or_at(expr.span()))
}

#[inline(always)]
fn sum(source: &mut impl Randomness, count: u64, sides: u64) -> Result<i64> {
    let mut sum = 0;
    for _ in 0..count {
        sum += face(source, sides)? as i64;
    }
    Ok(sum)
}

/// The rarer terms, kept out of the loop over `8d6+2d8+5`.
#[inline(never)]
fn other_term(source: &mut impl Randomness, expr: &Expr) -> Result<i64> {
    match expr.node() {
        Node::Modified { pool, modifiers } => {
            let (count, sides) = dice(pool.node()).unwrap_or_default();
            let (end, kept) = kept(modifiers, count).unwrap_or((End::High, count));
            sum_of_kept(source, count, sides, end, kept).map(|sum| sum as i64)
        }
        Node::Variable { value, .. } => Ok(value.unwrap_or_default().numerator()),
        Node::Label(inner, _) => total(source, inner),
        _ => total(source, expr),
    }
}

#[inline(always)]
fn sum_of_kept(
    source: &mut impl Randomness,
    count: u64,
    sides: u64,
    end: End,
    kept: u64,
) -> Result<u64> {
    if kept == 1 || kept + 1 == count {
        let (mut sum, mut low, mut high) = (0, u64::MAX, 0);
        for _ in 0..count {
            let face = face(source, sides)?;
            (sum, low, high) = (sum + face, low.min(face), high.max(face));
        }
        return Ok(if kept == 1 {
            end.pick(low, high)
        } else {
            sum - end.opposite().pick(low, high)
        });
    }
    let faces = &mut [0; MAX_SORTED as usize][..count as usize];
    for slot in &mut *faces {
        *slot = face(source, sides)?;
    }
    faces.sort_unstable();
    let skipped = if end == End::High { count - kept } else { 0 };
    Ok(faces[skipped as usize..][..kept as usize].iter().sum())
}
