//! What each operator does to values.

use std::cmp::Ordering;

use crate::{Error, Number, Result, Rounding, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Plus,
    Minus,
}

/// How a factor joins a product. The rounding divisions are operators, and not `Round` nodes
/// around an exact one, so that `a/b/c/…` stays flat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Factor {
    Times,
    /// `/` inside a rounding function or `exact`.
    Over,
    /// `/` elsewhere; `round(a/b)` becomes this.
    OverNearest,
    /// `//`; `floor(a/b)` becomes this.
    OverDown,
    Modulo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    Abs,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Logic {
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Choice {
    Keep,
    Drop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    High,
    Low,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    #[inline]
    pub fn holds(self, ordering: Ordering) -> bool {
        // One bit each for less, equal and greater, so that counting dice does not branch.
        let accepted: u8 = match self {
            Self::Less => 0b001,
            Self::Equal => 0b010,
            Self::AtMost => 0b011,
            Self::Greater => 0b100,
            Self::NotEqual => 0b101,
            Self::AtLeast => 0b110,
        };
        accepted >> (ordering as i8 + 1) & 1 == 1
    }

    /// The comparison that holds exactly when this one does not.
    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
        }
    }

    /// A text against symbols asks whether they hold that symbol, so `{hit:2,crit}` equals `"hit"`.
    /// Tuples of numbers are ordered part by part.
    #[inline]
    pub fn of_values(self, left: &Value, right: &Value) -> Result<bool> {
        match (self, left, right) {
            (_, Value::Number(left), Value::Number(right)) => Ok(self.holds(left.cmp(right))),
            (Self::Equal | Self::NotEqual, Value::Symbols(symbols), Value::Text(name))
            | (Self::Equal | Self::NotEqual, Value::Text(name), Value::Symbols(symbols)) => {
                Ok((symbols.count(name) > 0) == (self == Self::Equal))
            }
            (Self::Equal, ..) => Ok(left == right),
            (Self::NotEqual, ..) => Ok(left != right),
            (_, Value::Tuple(ours), Value::Tuple(theirs)) => {
                ours.iter()
                    .chain(&**theirs)
                    .try_for_each(|part| Number::try_from(part).map(drop))?;
                Ok(self.holds(ours.cmp(theirs)))
            }
            _ => Ok(self.holds(Number::try_from(left)?.cmp(&right.try_into()?))),
        }
    }
}

impl Sign {
    #[inline]
    pub fn apply(self, total: Number, term: Number) -> Result<Number> {
        match self {
            Self::Plus => total.checked_add(term),
            Self::Minus => total.checked_sub(term),
        }
    }

    /// Symbols add up symbol by symbol, and adding 0 leaves them as they are.
    pub fn apply_to_values(self, total: &Value, term: &Value) -> Result<Value> {
        match (self, total, term) {
            (Self::Plus, Value::Symbols(a), Value::Symbols(b)) => Ok(a.checked_add(b)?.into()),
            (Self::Plus, symbols @ Value::Symbols(_), zero)
            | (Self::Plus, zero, symbols @ Value::Symbols(_))
                if *zero == 0 =>
            {
                Ok(symbols.clone())
            }
            _ => Ok(self.apply(total.try_into()?, term.try_into()?)?.into()),
        }
    }
}

impl Factor {
    #[inline]
    pub fn apply(self, product: Number, factor: Number) -> Result<Number> {
        match self {
            Self::Times => product.checked_mul(factor),
            Self::Over => product.checked_div(factor),
            Self::OverNearest => product.div_rounded(factor, Rounding::Nearest),
            Self::OverDown => product.div_rounded(factor, Rounding::Down),
            Self::Modulo => product.modulo(factor),
        }
    }
}

impl Unary {
    #[inline]
    pub fn apply(self, number: Number) -> Result<Number> {
        match self {
            Self::Not => Ok(i64::from(number == Number::ZERO).into()),
            Self::Abs if number >= Number::ZERO => Ok(number),
            Self::Abs | Self::Negate => Number::ZERO.checked_sub(number),
        }
    }
}

impl End {
    /// Whichever of the two is nearer this end.
    #[inline]
    pub fn pick<T: Ord>(self, a: T, b: T) -> T {
        match self {
            Self::High => a.max(b),
            Self::Low => a.min(b),
        }
    }

    /// The comparison that takes in a number and all beyond it toward this end.
    #[inline]
    pub fn toward(self) -> Comparison {
        match self {
            Self::High => Comparison::AtLeast,
            Self::Low => Comparison::AtMost,
        }
    }

    #[inline]
    pub fn opposite(self) -> Self {
        match self {
            Self::High => Self::Low,
            Self::Low => Self::High,
        }
    }
}

pub fn power(base: Number, exponent: Number) -> Result<Number> {
    base.pow(exponent)
}

pub fn round(mode: Rounding, value: Number, places: Number) -> Result<Number> {
    match places.to_i64() {
        Some(places) => value.round(mode, places),
        None => Err(Error::invalid(format!("cannot round to {places} decimal places"))),
    }
}
