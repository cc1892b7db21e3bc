//! Numbers of about 106 bits, each the sum of two floats (Dekker, Numerische Mathematik 18, 1971).
//!
//! With one float, the rounding of Yahtzee's 39 throws would add up to more than the usual tolerance.

use std::ops::{Add, Mul, Sub};

use dashu_int::UBig;
use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_ratio::RBig;

/// More than a sum or a product can be wrong by, as a share of the sizes of its terms. Joldes, Muller and Popescu (ACM
/// TOMS 44, 2017) bound the product by 7·2⁻¹⁰⁶.
pub(super) const ROUNDING: f64 = 1.0 / (1_u128 << 102) as f64;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Wide {
    high: f64,
    low: f64,
}

impl Wide {
    pub const ZERO: Self = Self::of(0.0);
    pub const ONE: Self = Self::of(1.0);

    pub const fn of(high: f64) -> Self {
        Self { high, low: 0.0 }
    }

    pub fn ratio(ways: &UBig, total: &UBig) -> Self {
        if let (Ok(ways), Ok(total)) = (u32::try_from(ways), u32::try_from(total)) {
            let (ways, total) = (f64::from(ways), f64::from(total));
            let back = product(ways / total, total);
            return ordered_sum(ways / total, (ways - back.high - back.low) / total);
        }
        let shift = 120 + total.bit_len() as isize - ways.bit_len() as isize;
        let (up, down) = (shift.max(0) as usize, (-shift).max(0) as usize);
        let digits = i128::try_from((ways << up) / (total << down)).expect("it has 121 bits");
        let (high, low) = (digits as f64, (digits - digits as f64 as i128) as f64);
        // In two steps, since the power alone may be out of range.
        let halves =
            [shift / 2, shift - shift / 2].map(|it| 0.5_f64.powi(it.clamp(-2000, 2000) as i32));
        Self { high: high * halves[0] * halves[1], low: low * halves[0] * halves[1] }
    }

    #[inline]
    pub fn rough(self) -> f64 {
        self.high
    }

    /// How far it is above another.
    #[inline]
    pub fn above(self, other: Self) -> f64 {
        (self.high - other.high) + (self.low - other.low)
    }
}

impl From<&RBig> for Wide {
    fn from(number: &RBig) -> Self {
        let size = Self::ratio(&number.numerator().unsigned_abs(), number.denominator());
        if *number < RBig::ZERO { Self::ZERO - size } else { size }
    }
}

impl Add for Wide {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let high = self.high + other.high;
        let taken = high - self.high;
        let lost = (self.high - (high - taken)) + (other.high - taken);
        ordered_sum(high, lost + (self.low + other.low))
    }
}

impl Sub for Wide {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self + Self { high: -other.high, low: -other.low }
    }
}

impl Mul for Wide {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        let Self { high, low } = product(self.high, other.high);
        ordered_sum(high, low + (self.high * other.low + self.low * other.high))
    }
}

#[inline]
fn ordered_sum(larger: f64, smaller: f64) -> Wide {
    let high = larger + smaller;
    Wide { high, low: smaller - (high - larger) }
}

/// It is exact. `mul_add` would be a call of a slow routine on most targets.
#[inline]
fn product(a: f64, b: f64) -> Wide {
    let halves = |whole: f64| {
        let scaled = whole * f64::from((1 << 27) + 1);
        let high = scaled - (scaled - whole);
        (high, whole - high)
    };
    let (high, (a1, a2), (b1, b2)) = (a * b, halves(a), halves(b));
    Wide { high, low: ((a1 * b1 - high) + a1 * b2 + a2 * b1) + a2 * b2 }
}

#[cfg(test)]
mod tests {
    use dashu_int::ops::Abs;

    use super::*;

    #[test]
    fn rounding_stays_within_its_bound() {
        let exactly = |it: f64| RBig::try_from(it).unwrap();
        let check = |found: Wide, truth: RBig, size: RBig| {
            let error = (exactly(found.high) + exactly(found.low) - truth).abs();
            assert!(error <= size * exactly(ROUNDING), "{found:?}");
        };
        let fraction = |n: i32| {
            let parts =
                (dashu_int::IBig::from(-7 - n).pow(n as usize % 23), UBig::from(3_u8 + n as u8));
            RBig::from_parts(parts.0, parts.1.pow(n as usize % 19))
        };
        for (a, b) in (0..60).flat_map(|a| (0..60).map(move |b| (fraction(a), fraction(b)))) {
            let (x, y) = (Wide::from(&a), Wide::from(&b));
            check(x, a.clone(), a.clone().abs());
            check(x + y, &a + &b, a.clone().abs() + b.clone().abs());
            check(x * y, &a * &b, (&a * &b).abs());
        }
    }
}
