//! The kinds of value that something may give, known before it is rolled.

use crate::Value;

/// A set of kinds of value. `if d2=1 then "miss" else d6` yields a text or a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Yields(u8);

impl Yields {
    pub const NOTHING: Self = Self(0);
    pub const NUMBER: Self = Self(1);
    pub const TEXT: Self = Self(2);
    pub const SYMBOLS: Self = Self(4);
    pub const TUPLE: Self = Self(8);
    pub const ANYTHING: Self = Self(15);

    pub fn of(value: &Value) -> Self {
        match value {
            Value::Number(_) => Self::NUMBER,
            Value::Text(_) => Self::TEXT,
            Value::Symbols(_) => Self::SYMBOLS,
            Value::Tuple(_) => Self::TUPLE,
        }
    }

    #[inline]
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn may_be(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// What the total may be of a pool whose members yield this: `d["N","E"]` is a text, two of
    /// them are a tuple, and none are 0.
    pub(crate) fn pooled(self, size: Option<u64>) -> Self {
        let several = if self.may_be(Self::TEXT) { self.or(Self::TUPLE) } else { self };
        match size {
            Some(0) => Self::NUMBER,
            Some(1) => self,
            Some(_) => several,
            None => several.or(Self::NUMBER),
        }
    }
}
