//! Pools, with what is known of their members.

use dice_core::internals::program::{Control, PoolId, PoolOp, Term};
use dice_core::internals::rules::{Sign, cost};

use super::choice::Local;
use super::dice::Kindred;
use super::{Bounded, Compiler};
use crate::kernel::plan::{Cards, Operator, Pool, Range, Total};

/// Ordering takes time with the square of the members, so past this many the roller is faster. No more are
/// held at once either.
const MAX_HELD: u64 = 256;

pub(super) struct Known {
    pub(super) pool: Pool,
    pub(super) members: Members,
}

#[derive(Clone)]
pub(super) struct Members {
    /// The most that there can be, and about how many columns they take.
    pub(super) most: u64,
    pub(super) columns: u64,
    /// Whether there may be fewer than the most.
    pub(super) has_gaps: bool,
    /// Holds each.
    pub(super) range: Range,
    /// The die that they all came from, if there is one and it can be rolled again.
    pub(super) die: Option<Kindred>,
    /// Whether they are still in the order that they were rolled.
    pub(super) are_in_order: bool,
}

impl Members {
    pub(super) fn exactly(count: u64, range: Range) -> Self {
        Self { most: count, columns: count, has_gaps: false, range, die: None, are_in_order: true }
    }

    pub(super) fn can_be_held(&self) -> bool {
        self.columns <= MAX_HELD
    }

    pub(super) fn and(self, other: Self) -> Option<Self> {
        Some(Self {
            most: self.most.checked_add(other.most)?,
            columns: self.columns.checked_add(other.columns)?,
            has_gaps: self.has_gaps || other.has_gaps,
            range: self.range.hull(other.range),
            die: self.die.filter(|die| other.die.is_some_and(|other| other.is_like(die))),
            are_in_order: self.are_in_order && other.are_in_order,
        })
    }
}

impl Compiler<'_> {
    pub(super) fn pool(&mut self, id: PoolId) -> Option<Known> {
        let pool = self.node(|compiler| compiler.members(id))?;
        self.visit(pool.members.most)?;
        Some(pool)
    }

    fn members(&mut self, id: PoolId) -> Option<Known> {
        match self.program[id] {
            PoolOp::Dice { .. } => self.dice(id, 0).map(Known::from),
            PoolOp::Draw { ref count, ref faces } => {
                let die = self.die(faces).filter(|die| die.can_be_dealt())?;
                let (cards, count) = (die.sides(), self.amount(count)?.min(die.sides()));
                let members =
                    Some(Members::exactly(count, die.faces)).filter(Members::can_be_held)?;
                self.draws(count).and(self.visit(count))?;
                self.dice = self.dice.checked_add(count.checked_mul(self.times)?)?;
                let values = die.plan().listed.map_or(Cards::From(die.faces.low), Cards::Listed);
                Some(Known { pool: Pool::Dealt { count, cards, values }, members })
            }
            PoolOp::Label(body, _) | PoolOp::Control(Control::Inlined { body, .. }) => {
                self.pool(body)
            }
            PoolOp::Modified { pool, ref modifiers } => self.modified(pool, modifiers),
            PoolOp::Members(ref totals) => {
                joined(totals.iter().map(|&total| Some(repeated(1, self.total(total)?))))
            }
            PoolOp::Join(ref terms) => joined(terms.iter().map(|&term| self.term(term))),
            PoolOp::Repeat { ref times, body } => {
                let times = self.amount(times)?;
                self.times = self.times.checked_mul(times.max(1))?;
                Some(repeated(times, self.total(body)?))
            }
            PoolOp::Local(slot) => match self.locals[slot.index()].clone()? {
                (index, Local::Pool(members)) => Some(Known { pool: Pool::Local(index), members }),
                (_, Local::Value(..)) => None,
            },
            PoolOp::Control(Control::Let { slot, value, body }) => {
                let (value, Known { pool, members }) =
                    self.naming(slot, value, |compiler| compiler.pool(body))?;
                Some(Known { pool: Pool::Let(Box::new([value, pool])), members })
            }
            PoolOp::Control(
                Control::Unpack { .. }
                | Control::If { .. }
                | Control::Case { .. }
                | Control::Run { .. }
                | Control::Given { .. }
                | Control::Choose { .. }
                | Control::Call { .. },
            )
            | PoolOp::Take { .. }
            | PoolOp::Bag(_)
            | PoolOp::Range(..)
            | PoolOp::Each(_) => None,
        }
    }

    fn term(&mut self, term: Term) -> Option<Known> {
        let constant = match term {
            Term::Pool(pool) => return self.pool(pool),
            Term::Member(Sign::Plus, constant) => self.total(constant)?,
            Term::Member(Sign::Minus, constant) => {
                let constant = self.total(constant)?;
                self.join((Total::Constant(0), Range::ZERO), Operator::Minus, constant)?
            }
        };
        Some(repeated(1, constant))
    }

    /// Charges for the roller's passing over so many members.
    pub(super) fn visit(&mut self, members: u64) -> Option<()> {
        self.steps(members.checked_add(1)?.checked_mul(cost::MOST_FOR_A_MEMBER)?)
    }
}

fn repeated(times: u64, (total, range): Bounded) -> Known {
    Known { pool: Pool::Repeat(times, Box::new(total)), members: Members::exactly(times, range) }
}

pub(super) fn joined(mut parts: impl Iterator<Item = Option<Known>>) -> Option<Known> {
    let Known { pool, mut members } = parts.next()??;
    let mut pools = vec![pool];
    for part in parts {
        let part = part?;
        members = members.and(part.members)?;
        pools.push(part.pool);
    }
    Some(Known { pool: Pool::Joined(pools), members })
}
