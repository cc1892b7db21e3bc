//! Exact numbers of any size, as results give them.

mod operators;

use std::fmt;

use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;
use dashu_ratio::RBig;
use dice_core::Number;

use crate::weights::big;

/// A count of ways to roll something: a whole number of any size. It displays in decimal.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ways(pub(crate) UBig);

/// A ratio of any size, in lowest terms. It displays as `3/16`, or as `2` if it is whole.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fraction(pub(crate) RBig);

/// How likely something is. The true chance lies from [`low`](Self::low) to [`high`](Self::high),
/// which differ only if the roll has some weight unresolved.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Chance {
    low: Fraction,
    high: Fraction,
}

/// A mean or a variance, which is exact unless it depends on unresolved weight.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Moment {
    value: Fraction,
    /// The bits of a float, so that it can be hashed; `None` if the value is exact.
    error: Option<u64>,
}

impl Ways {
    /// The count as a float, which is infinite above about 10³⁰⁸.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().value()
    }

    /// The count, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        u128::try_from(&self.0).ok()
    }

    /// Whether there are no ways.
    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }
}

impl Fraction {
    pub(crate) fn new(ways: UBig, total: &UBig) -> Self {
        Self(RBig::from_parts(ways.into(), total.clone()))
    }

    /// The ratio as a float, however large its two parts are.
    pub fn to_f64(&self) -> f64 {
        let size = big::ratio(
            &big::words(&self.unsigned_numerator().0),
            &big::words(self.0.denominator()),
        );
        if self.is_negative() { -size } else { size }
    }

    /// The numerator, without its sign.
    pub fn unsigned_numerator(&self) -> Ways {
        Ways(self.0.numerator().unsigned_abs())
    }

    /// The denominator.
    pub fn denominator(&self) -> Ways {
        Ways(self.0.denominator().clone())
    }

    /// Whether it is below 0.
    pub fn is_negative(&self) -> bool {
        self.0 < RBig::ZERO
    }

    /// Whether it is exactly 0.
    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    /// Whether it is exactly 1.
    pub fn is_one(&self) -> bool {
        self.0 == RBig::ONE
    }
}

impl Chance {
    /// `None` unless they ascend, from 0 to 1.
    #[cfg(feature = "serde")]
    pub(crate) fn between(low: Fraction, high: Fraction) -> Option<Self> {
        [&RBig::ZERO, &low.0, &high.0, &RBig::ONE].is_sorted().then_some(Self { low, high })
    }

    pub(crate) fn new(ways: UBig, unresolved: &UBig, total: &UBig) -> Self {
        let high = (!unresolved.is_zero()).then(|| Fraction::new(&ways + unresolved, total));
        let low = Fraction::new(ways, total);
        Self { high: high.unwrap_or_else(|| low.clone()), low }
    }

    /// The least that the chance can be.
    pub fn low(&self) -> Fraction {
        self.low.clone()
    }

    /// The most that the chance can be.
    pub fn high(&self) -> Fraction {
        self.high.clone()
    }

    /// The chance, if nothing that bears on it is unresolved.
    pub fn exact(&self) -> Option<Fraction> {
        self.is_exact().then(|| self.low())
    }

    /// Whether [`low`](Self::low) and [`high`](Self::high) are the same.
    pub fn is_exact(&self) -> bool {
        self.low == self.high
    }

    /// [`low`](Self::low) as a float, from 0 to 1.
    pub fn probability(&self) -> f64 {
        self.low.to_f64()
    }

    /// [`low`](Self::low) as a float, from 0 to 100.
    pub fn percent(&self) -> f64 {
        Fraction(&self.low.0 * RBig::from(100)).to_f64()
    }
}

impl Moment {
    pub(crate) fn new(value: Fraction, error: Option<f64>) -> Self {
        Self { value, error: error.map(f64::to_bits) }
    }

    /// The value, if it is exact.
    pub fn exact(&self) -> Option<Fraction> {
        self.error.is_none().then(|| self.value.clone())
    }

    /// The value as a float.
    pub fn to_f64(&self) -> f64 {
        self.value.to_f64()
    }

    /// How far unresolved weight may have moved it, which is 0 if it is exact. That is proven for a roll
    /// that has [bounds](dice_core::Expr::bounds), and for any other is judged from how it has settled.
    pub fn error(&self) -> f64 {
        self.error.map_or(0.0, f64::from_bits)
    }
}

impl From<Number> for Fraction {
    fn from(number: Number) -> Self {
        Self(RBig::from_parts(
            number.numerator().into(),
            number.denominator().unsigned_abs().into(),
        ))
    }
}

impl fmt::Display for Ways {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// With a precision, as in `{:.2}`, it is a decimal.
impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.precision().is_some() { self.to_f64().fmt(f) } else { f.pad(&self.0.to_string()) }
    }
}

/// `3/16`, or both ends if they differ. With a precision it is the low end, as a decimal.
impl fmt::Display for Chance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_exact() || f.precision().is_some() {
            self.low.fmt(f)
        } else {
            f.pad(&format!("{} to {}", self.low, self.high))
        }
    }
}

/// `10/3`; or if it is not exact `about 4.200000`, with fewer places if those are in doubt. With a
/// precision it is a decimal.
impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.error.is_none() || f.precision().is_some() {
            self.value.fmt(f)
        } else {
            let places = (1..=6).take_while(|&n| self.error() * 10_f64.powi(n) < 0.5).count();
            f.pad(&format!("about {:.places$}", self.to_f64()))
        }
    }
}

impl fmt::Debug for Ways {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Debug for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
