//! Arithmetic on fractions, and the order of chances.

use std::cmp::Ordering;
use std::iter::{Product, Sum};
use std::ops::{Add, Mul, Neg, Sub};

use dashu_ratio::RBig;
use dice_core::{Error, ErrorKind, Result};

use super::{Chance, Fraction};

impl Fraction {
    /// This over another. The other operations cannot fail, and are `+`, `-` and `*`.
    ///
    /// ```
    /// use dice_core::ready;
    /// use dice_odds::Fraction;
    ///
    /// // A hit on 11 or more is a natural 20 one time in ten.
    /// let d20 = dice_odds::odds(&ready::d20())?;
    /// let critical = d20.exactly(20).low().checked_div(&d20.at_least(11)?.low())?;
    /// assert_eq!((Fraction::from(1) - critical).to_string(), "9/10");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the divisor is 0.
    pub fn checked_div(&self, divisor: &Self) -> Result<Self> {
        if divisor.is_zero() {
            return Err(Error::new(ErrorKind::Arithmetic, "division by zero"));
        }
        Ok(Self(&self.0 / &divisor.0))
    }
}

impl From<i64> for Fraction {
    fn from(whole: i64) -> Self {
        Self(whole.into())
    }
}

/// Each operator, for every pairing of fractions and references to them.
macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        operators!($operator $method: Fraction, Fraction);
        operators!($operator $method: Fraction, &Fraction);
        operators!($operator $method: &Fraction, Fraction);
        operators!($operator $method: &Fraction, &Fraction);
    )*};
    ($operator:ident $method:ident: $left:ty, $right:ty) => {
        impl $operator<$right> for $left {
            type Output = Fraction;

            fn $method(self, other: $right) -> Fraction {
                Fraction((&self.0).$method(&other.0))
            }
        }
    };
}

operators!(Add add, Sub sub, Mul mul);

impl Neg for Fraction {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sum for Fraction {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self(RBig::ZERO), Add::add)
    }
}

impl Product for Fraction {
    fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
        factors.fold(Self(RBig::ONE), Mul::mul)
    }
}

/// One chance is less than another if it is sure to be. Two ranges that overlap, and are not the
/// same, have no order.
impl PartialOrd for Chance {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match () {
            () if self == other => Some(Ordering::Equal),
            () if self.high < other.low => Some(Ordering::Less),
            () if self.low > other.high => Some(Ordering::Greater),
            () => None,
        }
    }
}
