//! Arithmetic, as methods and as operators. They build and never roll.

use std::iter::Sum;
use std::ops::{Add, Div, Mul, Neg, Not, Rem, Sub};

use super::{arg, exprs};
use crate::expr::build::{add, assemble, build, multiply};
use crate::expr::node::{End, Factor, Node, Sign, Unary};
use crate::{Die, Expr, Number, Result, Rounding};

/// Arithmetic. The operators `+ - * / %` are the first five of these.
impl Expr {
    /// `self + other`.
    #[must_use]
    pub fn plus(self, other: impl Into<Expr>) -> Self {
        add(self, Sign::Plus, other.into())
    }

    /// `self - other`.
    #[must_use]
    pub fn minus(self, other: impl Into<Expr>) -> Self {
        add(self, Sign::Minus, other.into())
    }

    /// `self * other`: one roll, multiplied. For several rolls, see [`Expr::repeat`].
    #[must_use]
    pub fn times(self, other: impl Into<Expr>) -> Self {
        multiply(self, Factor::Times, other.into())
    }

    /// `self / other`: rounds to the nearest whole number, with halves going upward.
    #[must_use]
    pub fn div_nearest(self, other: impl Into<Expr>) -> Self {
        multiply(self, Factor::OverNearest, other.into())
    }

    /// `self % other`: takes the sign of `other`.
    #[must_use]
    pub fn modulo(self, other: impl Into<Expr>) -> Self {
        multiply(self, Factor::Modulo, other.into())
    }

    /// `self // other`: rounds down.
    #[must_use]
    pub fn div_floor(self, other: impl Into<Expr>) -> Self {
        multiply(self, Factor::OverDown, other.into())
    }

    /// `ceil(self / other)`.
    #[must_use]
    pub fn div_ceil(self, other: impl Into<Expr>) -> Self {
        self.div_exact(other).round(Rounding::Up)
    }

    /// `exact(self / other)`: does not round. Follow it with [`Expr::round_to`] for decimal places.
    #[must_use]
    pub fn div_exact(self, other: impl Into<Expr>) -> Self {
        multiply(self, Factor::Over, other.into())
    }

    /// `round`, `floor`, `ceil` or `trunc`.
    #[must_use]
    pub fn round(self, mode: Rounding) -> Self {
        self.round_to(mode, 0)
    }

    /// `round(self, places)` and its kin.
    #[must_use]
    pub fn round_to(self, mode: Rounding, places: impl Into<Expr>) -> Self {
        assemble(Node::Round { mode, value: self, places: arg(places) }, None)
    }

    /// `self ** exponent`.
    #[must_use]
    pub fn pow(self, exponent: impl Into<Expr>) -> Self {
        assemble(Node::Power(self, exponent.into()), None)
    }

    /// `abs(self)`.
    #[must_use]
    pub fn abs(self) -> Self {
        assemble(Node::Unary(Unary::Abs, self), None)
    }

    /// `max(a, b, …)`: the highest of several totals.
    ///
    /// # Errors
    /// If there are none, or one is not a number.
    pub fn max_of(totals: impl IntoIterator<Item = impl Into<Expr>>) -> Result<Self> {
        build(Node::Extreme(End::High, exprs(totals)), None)
    }

    /// `min(a, b, …)`: the lowest of several totals.
    ///
    /// # Errors
    /// If there are none, or one is not a number.
    pub fn min_of(totals: impl IntoIterator<Item = impl Into<Expr>>) -> Result<Self> {
        build(Node::Extreme(End::Low, exprs(totals)), None)
    }
}

impl From<Number> for Expr {
    fn from(number: Number) -> Self {
        assemble(Node::Number(number), None)
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Expr {
            fn from(whole: $integer) -> Self {
                Number::from(whole).into()
            }
        }
    )*};
}

from_integers!(i8, i16, i32, i64, u8, u16, u32);

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

impl From<&Die> for Expr {
    fn from(die: &Die) -> Self {
        die.clone().into()
    }
}

/// The sum of no terms is 0.
impl<T: Into<Expr>> Sum<T> for Expr {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
        assemble(Node::Sum(terms.map(|term| (Sign::Plus, term.into())).collect()), None)
    }
}

macro_rules! operators {
    ($($trait:ident $function:ident $builder:ident),*) => {$(
        operators!(@left $trait $function $builder: Expr, &Expr, Die, &Die);
        operators!(@right $trait $function $builder: Expr, &Expr, Die, &Die);
    )*};
    (@left $trait:ident $function:ident $builder:ident: $($left:ty),*) => {$(
        impl<T: Into<Expr>> $trait<T> for $left {
            type Output = Expr;

            fn $function(self, other: T) -> Expr {
                Expr::from(self).$builder(other)
            }
        }
    )*};
    (@right $trait:ident $function:ident $builder:ident: $($right:ty),*) => {$(
        impl $trait<$right> for i64 {
            type Output = Expr;

            fn $function(self, other: $right) -> Expr {
                Expr::from(self).$builder(other)
            }
        }
    )*};
}

operators!(Add add plus, Sub sub minus, Mul mul times, Div div div_nearest, Rem rem modulo);

macro_rules! unary_operators {
    ($($operand:ty),*) => {$(
        impl Neg for $operand {
            type Output = Expr;

            fn neg(self) -> Expr {
                assemble(Node::Unary(Unary::Negate, self.into()), None)
            }
        }

        /// `not`: 1 if the total is 0, and otherwise 0.
        impl Not for $operand {
            type Output = Expr;

            fn not(self) -> Expr {
                assemble(Node::Unary(Unary::Not, self.into()), None)
            }
        }
    )*};
}

unary_operators!(Expr, &Expr, Die, &Die);
