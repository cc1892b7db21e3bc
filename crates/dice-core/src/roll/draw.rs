//! Rolling one die of each kind.

use super::Randomness;
use super::machine::Machine;
use super::record::Record;
use crate::die::kind::Kind;
use crate::program::FunctionId;
use crate::rules::{Sign, cost};
use crate::{Error, Exploding, Number, Result, Value};

impl<S: Randomness, R: Record> Machine<'_, S, R> {
    /// Draws a face that the budget has already been charged for.
    #[inline(always)]
    pub(super) fn paid_face(&mut self, sides: u64) -> Result<u64> {
        let face = face(self.source, sides)?;
        self.record.drew(sides, face);
        Ok(face)
    }

    #[inline]
    fn face(&mut self, sides: u64) -> Result<u64> {
        self.budget.draws(1)?;
        self.paid_face(sides)
    }

    #[inline]
    pub(super) fn roll_die(&mut self, die: &Kind) -> Result<Value> {
        match die {
            Kind::Standard(_) | Kind::Range { .. } | Kind::Listed(_) => {
                Ok(die.value_at(self.face(die.sides())?))
            }
            _ => self.roll_special(die),
        }
    }

    fn roll_special(&mut self, die: &Kind) -> Result<Value> {
        let position = match die {
            Kind::Exploding(exploding) => return self.roll_exploding(exploding).map(Value::from),
            &Kind::Defined { function, .. } => {
                return self.roll_definition(FunctionId::at(function as usize));
            }
            Kind::Constant(_) => self.budget.steps(cost::MEMBER).map(|()| 1)?,
            Kind::Handful(handful) => {
                (0..handful.dice()).try_fold(1, |at, _| Ok((at - 1) * 6 + self.face(6)?))?
            }
            Kind::Rerolling { sides, low, always } => {
                let (mut face, mut again) = (self.face(*sides)?, true);
                while again && face <= *low {
                    self.record.discard();
                    (face, again) = (self.face(*sides)?, *always);
                }
                face
            }
            _ => self.face(die.sides())?,
        };
        Ok(die.value_at(position))
    }

    fn roll_exploding(&mut self, mut die: &Exploding) -> Result<Number> {
        let (mut total, mut sign) = (Number::ZERO, Sign::Plus);
        loop {
            let face = self.face(die.sides)?;
            let is_top = face > die.sides - die.top;
            // The roll that follows counts one less; taking it off this one comes to the same.
            let worth = face as i64 - i64::from(is_top && die.penetrating);
            total = sign.apply(total, worth.into())?;
            let next = if is_top {
                &die.top_into
            } else if face <= die.bottom {
                sign = if sign == Sign::Plus { Sign::Minus } else { Sign::Plus };
                &die.bottom_into
            } else {
                return Ok(total);
            };
            match next.as_ref().map(|next| &next.kind) {
                None => {}
                Some(Kind::Exploding(next)) => die = next,
                Some(last) => return sign.apply(total, (&self.roll_die(last)?).try_into()?),
            }
        }
    }
}

/// Draws a face, and makes sure that the source gave a possible one.
#[inline(always)]
pub(super) fn face(source: &mut impl Randomness, sides: u64) -> Result<u64> {
    let face = source.draw(sides)?;
    if face.wrapping_sub(1) < sides { Ok(face) } else { Err(impossible(face, sides)) }
}

#[cold]
fn impossible(face: u64, sides: u64) -> Error {
    Error::invalid(format!("a die with {sides} sides has no face {face}"))
}
