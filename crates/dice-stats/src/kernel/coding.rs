//! How a lane's number stands for a value that is not a whole number.
//!
//! In `case 2d6 when <=6 then "miss" else "hit"` the lanes hold 0 or 1. The trials are counted by those
//! codes, and each code is turned into its value once.

use std::sync::Arc;

use dice_core::internals::bulk;
use dice_core::{Symbols, Text, Value};

use super::plan::Range;

#[derive(Clone, Debug)]
pub(super) enum Coding {
    /// The number itself.
    Whole,
    /// A place in a list.
    Listed(Arc<[Value]>),
    /// The codes of the first part from 0 up, and then those of the second.
    Either(Arc<[Part; 2]>),
    /// A digit for each part, the first lowest.
    Tuple(Arc<[Part]>),
    /// A field of so many bits for the count of each name, none of which is above `most`.
    Symbols { names: Arc<[Text]>, bits: u32, most: u64 },
    /// As [`Pattern::Sorted`](super::plan::Pattern::Sorted) gives it.
    Sorted { low: i64, base: i64 },
    /// Of so many members: a digit for how many sets there are of each size, from 2 up.
    Sets(i64),
}

/// The codes of a part are shifted to start at 0.
#[derive(Clone, Debug)]
pub(super) struct Part {
    pub(super) coding: Coding,
    pub(super) low: i64,
    pub(super) span: i64,
}

impl Coding {
    pub(super) fn value(&self, code: i64) -> Value {
        let mut rest = code;
        let mut digit = |base: i64| {
            let digit = rest % base;
            rest /= base;
            digit
        };
        match *self {
            Self::Whole => code.into(),
            Self::Listed(ref values) => values[code as usize].clone(),
            Self::Either(ref parts) if code < parts[0].span => parts[0].value(code),
            Self::Either(ref parts) => parts[1].value(code - parts[0].span),
            Self::Tuple(ref parts) => {
                parts.iter().map(|part| part.value(digit(part.span))).collect()
            }
            Self::Symbols { ref names, bits, .. } => {
                Symbols::from_iter(names.iter().map(|name| (name.clone(), digit(1 << bits) as u64)))
                    .into()
            }
            Self::Sorted { low, base } => {
                let digits = std::iter::repeat_with(|| digit(base)).take_while(|&digit| digit > 0);
                digits.map(|digit| low - 1 + digit).collect()
            }
            Self::Sets(members) => {
                let counts: Vec<_> =
                    (2..=members).map(|size| (size, digit(members / size + 1))).collect();
                counts
                    .into_iter()
                    .rev()
                    .flat_map(|(size, sets)| std::iter::repeat_n(size, sets as usize))
                    .collect()
            }
        }
    }

    /// No value's [`bulk`] is above this.
    pub(super) fn bulk(&self) -> u64 {
        let number = bulk(&i64::MIN.into());
        match self {
            Self::Whole => number,
            Self::Listed(values) => values.iter().map(bulk).max().unwrap_or(0),
            Self::Either(parts) => parts[0].coding.bulk().max(parts[1].coding.bulk()),
            Self::Tuple(parts) => parts
                .iter()
                .fold(number, |all, part| all.saturating_add(part.coding.bulk() + number)),
            Self::Symbols { names, .. } => {
                bulk(&Symbols::from_iter(names.iter().map(|name| (name.clone(), 1))).into())
            }
            // A code has no more digits than bits.
            Self::Sorted { .. } | Self::Sets(_) => 2 * number * u64::from(i64::BITS),
        }
    }
}

impl Part {
    pub(super) fn new(coding: Coding, range: Range) -> Option<Self> {
        Some(Self { coding, low: range.low, span: range.span()? })
    }

    pub(super) fn value(&self, digit: i64) -> Value {
        self.coding.value(self.low + digit)
    }
}
