//! The integers that columns are made of.

use std::ops::{Add, Mul, Sub};

/// One trial's number. The plan has shown that its arithmetic does not overflow.
pub(super) trait Lane:
    Copy + Ord + From<bool> + Into<i64> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    const ZERO: Self;
    const ONE: Self;
    /// Where a trial has no member. It is below every number of a plan, as `TOP` is above them.
    const GAP: Self;
    const TOP: Self;

    /// A number that is known to fit.
    fn of(number: i64) -> Self;
    /// The nearest number that fits.
    fn nearest(number: i64) -> Self;
    fn div_euclid(self, divisor: Self) -> Self;
    fn rem_euclid(self, divisor: Self) -> Self;
}

macro_rules! lanes {
    ($($integer:ty),*) => {$(
        impl Lane for $integer {
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const GAP: Self = Self::MIN;
            const TOP: Self = Self::MAX;

            #[inline]
            fn of(number: i64) -> Self {
                debug_assert!(Self::try_from(number).is_ok());
                number as Self
            }

            #[inline]
            fn nearest(number: i64) -> Self {
                number.clamp(Self::MIN.into(), Self::MAX.into()) as Self
            }

            #[inline]
            fn div_euclid(self, divisor: Self) -> Self {
                self.div_euclid(divisor)
            }

            #[inline]
            fn rem_euclid(self, divisor: Self) -> Self {
                self.rem_euclid(divisor)
            }
        }
    )*};
}

lanes!(i16, i32, i64);
