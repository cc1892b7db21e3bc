//! The numbers and tests that modifiers and questions take: as written, and once worked out.
//!
//! `E` is whatever stands for a computed number: an expression, or a node of a program. Each engine
//! settles operands with a `work_out` of its own. The roller's gives what it rolled, and that of the
//! odds gives each possible value in turn.

use std::borrow::Cow;
use std::sync::Arc;

use super::Comparison;
use crate::{Error, Number, Result, Value};

/// A number that is written out, as in `4d6kh3`, or worked out on each roll, as in `(d4)d6`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Arg<E> {
    Written(Number),
    /// In an expression, never a bare number; building sees to that.
    Computed(E),
}

/// A condition on one value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Test<E> {
    Compare(Comparison, Arg<E>),
    /// `=2..5`, both ends included.
    Between(Arg<E>, Arg<E>),
    /// `.one_of(1, 3, 5)`: ascending, and without repeats.
    OneOf(Arc<[Number]>),
    /// `.one_of(q)`. What is computed for it is a tuple of values, highest first.
    Among(Arg<E>),
    /// `.matched(3)`: at least so many members show the value. `.unmatched` wants the opposite.
    Matched {
        least: Arg<E>,
        is_wanted: bool,
    },
}

/// One operand of a modifier or a question, with what it is for.
#[derive(Debug)]
pub enum Operand<'a, E> {
    Amount(&'a Arg<E>, Amount),
    Number(&'a Arg<E>),
    Test(&'a Test<E>),
    /// The other side of `.cancel(q)`: a tuple of values, highest first.
    Members(&'a Arg<E>),
}

impl<E> Arg<E> {
    /// The number, if it is written.
    #[inline]
    pub fn written(&self) -> Option<Number> {
        match self {
            Self::Written(number) => Some(*number),
            Self::Computed(_) => None,
        }
    }

    #[inline]
    pub fn computed(&self) -> Option<&E> {
        match self {
            Self::Written(_) => None,
            Self::Computed(child) => Some(child),
        }
    }

    #[inline]
    pub fn map<'a, T>(&'a self, f: &mut impl FnMut(&'a E) -> T) -> Arg<T> {
        match self {
            Self::Written(number) => Arg::Written(*number),
            Self::Computed(child) => Arg::Computed(f(child)),
        }
    }

    #[inline]
    pub fn settle<F: From<Error>>(
        &self,
        work_out: &mut impl FnMut(&E) -> Result<Value, F>,
    ) -> Result<Number, F> {
        match self {
            Self::Written(number) => Ok(*number),
            Self::Computed(child) => Ok((&work_out(child)?).try_into()?),
        }
    }

    /// The whole number, if one is written.
    #[inline]
    pub fn written_count(&self) -> Option<u64> {
        u64::try_from(self.written()?.to_i64()?).ok()
    }

    /// Works out the values of a pool that is an operand.
    pub(super) fn settle_members<F: From<Error>>(
        &self,
        work_out: &mut impl FnMut(&E) -> Result<Value, F>,
    ) -> Result<Arc<[Value]>, F> {
        Ok(match self.computed().map(work_out).transpose()? {
            Some(Value::Tuple(members)) => members,
            _ => unreachable!("the members of an operand are always gathered"),
        })
    }
}

impl<E> Test<E> {
    /// The test, if all of its numbers are written and it looks at one value alone.
    #[inline]
    pub fn written(&self) -> Option<Criterion> {
        Some(match self {
            Self::Compare(comparison, target) => {
                Criterion::Compare(*comparison, target.written()?.into())
            }
            Self::Between(low, high) => Criterion::Between(low.written()?, high.written()?),
            Self::OneOf(set) => Criterion::OneOf(set.clone()),
            Self::Among(_) | Self::Matched { .. } => return None,
        })
    }

    /// Its targets, in the order of their draws.
    #[inline]
    pub fn args(&self) -> impl Iterator<Item = &Arg<E>> {
        let args = match self {
            Self::Compare(_, target)
            | Self::Among(target)
            | Self::Matched { least: target, .. } => [Some(target), None],
            Self::Between(low, high) => [Some(low), Some(high)],
            Self::OneOf(_) => [None, None],
        };
        args.into_iter().flatten()
    }

    pub fn map<'a, T>(&'a self, f: &mut impl FnMut(&'a E) -> T) -> Test<T> {
        self.map_args(&mut |arg| arg.map(f))
    }

    pub fn map_args<'a, T>(&'a self, f: &mut impl FnMut(&'a Arg<E>) -> Arg<T>) -> Test<T> {
        match self {
            Self::Compare(comparison, target) => Test::Compare(*comparison, f(target)),
            Self::Between(low, high) => Test::Between(f(low), f(high)),
            Self::OneOf(set) => Test::OneOf(set.clone()),
            Self::Among(members) => Test::Among(f(members)),
            &Self::Matched { ref least, is_wanted } => Test::Matched { least: f(least), is_wanted },
        }
    }

    #[inline]
    pub fn settle<F: From<Error>>(
        &self,
        work_out: &mut impl FnMut(&E) -> Result<Value, F>,
    ) -> Result<Criterion, F> {
        Ok(match self {
            Self::Compare(comparison, Arg::Written(target)) => {
                Criterion::Compare(*comparison, (*target).into())
            }
            // This target may be a text, as in `case d["N","E"] when "N" then 1`.
            Self::Compare(comparison, Arg::Computed(target)) => {
                Criterion::Compare(*comparison, work_out(target)?)
            }
            Self::Between(low, high) => {
                Criterion::Between(low.settle(work_out)?, high.settle(work_out)?)
            }
            Self::OneOf(set) => Criterion::OneOf(set.clone()),
            Self::Among(members) => Criterion::one_of(members.settle_members(work_out)?),
            &Self::Matched { ref least, is_wanted } => {
                Criterion::Matched { least: Amount::Set.of(least.settle(work_out)?)?, is_wanted }
            }
        })
    }
}

impl<'a, E> Operand<'a, E> {
    /// Its numbers, in the order of their draws.
    #[inline]
    pub fn args(&self) -> impl Iterator<Item = &'a Arg<E>> + use<'a, E> {
        let (arg, test) = match *self {
            Self::Amount(arg, _) | Self::Number(arg) | Self::Members(arg) => (Some(arg), None),
            Self::Test(test) => (None, Some(test)),
        };
        arg.into_iter().chain(test.into_iter().flat_map(Test::args))
    }

    /// Whether what is computed for it must be a number.
    #[inline]
    pub fn is_numeric(&self) -> bool {
        !matches!(self, Self::Test(Test::Compare(..) | Test::Among(_)) | Self::Members(_))
    }
}

/// A test whose numbers have been worked out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Criterion {
    Compare(Comparison, Value),
    Between(Number, Number),
    OneOf(Arc<[Number]>),
    /// Whether a value is, or is not, one of these. They are in order, highest first.
    Among {
        values: Arc<[Value]>,
        is_wanted: bool,
        /// Whether `{hit,crit}` counts as `"hit"`. It does in `one_of`, but the two are no matched set.
        by_symbol: bool,
    },
    /// It needs the whole pool: see [`Criterion::matches_set`] and [`Criterion::against`].
    Matched {
        least: u64,
        is_wanted: bool,
    },
}

impl Criterion {
    /// The test of `.one_of(q)`, for values that are in order, highest first.
    pub fn one_of(values: Arc<[Value]>) -> Self {
        Self::Among { values, is_wanted: true, by_symbol: true }
    }

    /// Any two values can be equal or not, but only numbers have an order.
    #[inline]
    pub fn matches(&self, value: &Value) -> Result<bool> {
        match self {
            Self::Compare(comparison, target) => comparison.of_values(value, target),
            Self::Between(low, high) => Ok((*low..=*high).contains(&value.try_into()?)),
            Self::OneOf(set) => {
                Ok(value.as_number().is_some_and(|number| set.binary_search(&number).is_ok()))
            }
            Self::Among { values, is_wanted, by_symbol } => {
                let is_listed = values.binary_search_by(|listed| value.cmp(listed)).is_ok();
                Ok((is_listed || (*by_symbol && shares_a_symbol(value, values))) == *is_wanted)
            }
            Self::Matched { .. } => {
                Err(Error::invalid("`matched` is a test for the members of a pool"))
            }
        }
    }

    /// Whether a value passes, if `count` members of the pool show it.
    #[inline]
    pub fn matches_set(&self, value: &Value, count: u64) -> Result<bool> {
        match *self {
            Self::Matched { least, is_wanted } => Ok((count >= least) == is_wanted),
            _ => self.matches(value),
        }
    }

    /// Whether it looks at how many members show a value.
    #[inline]
    pub fn needs_sets(&self) -> bool {
        matches!(self, Self::Matched { .. })
    }

    /// The same test for one pool as it now is, in a form that needs only a value. For 3, 5, 3, 1,
    /// `matched` is whether a value is 3.
    #[inline]
    pub fn against<'v>(&self, members: impl Iterator<Item = &'v Value>) -> Cow<'_, Self> {
        let &Self::Matched { least, is_wanted } = self else { return Cow::Borrowed(self) };
        let mut members = Vec::from_iter(members);
        members.sort_unstable_by(|a, b| b.cmp(a));
        let sets = members.chunk_by(|a, b| a == b).filter(|set| set.len() as u64 >= least);
        let values = sets.map(|set| set[0].clone()).collect();
        Cow::Owned(Self::Among { values, is_wanted, by_symbol: false })
    }

    /// The steps of one test, beyond those of visiting the member. Only a long text or tuple, or a
    /// search among the members of a pool, has any.
    pub fn cost(&self) -> u64 {
        match self {
            Self::Compare(_, target) => target.bulk() / 64,
            // A text is looked for on each face that has symbols, and those come first.
            Self::Among { values, by_symbol, .. } => {
                let faces = values.partition_point(|listed| {
                    *by_symbol && matches!(listed, Value::Tuple(_) | Value::Symbols(_))
                });
                u64::from(values.len().max(1).ilog2()) + faces as u64 / 4
            }
            Self::Between(..) | Self::OneOf(_) | Self::Matched { .. } => 0,
        }
    }

    /// A number above which it treats all numbers alike.
    pub fn highest_target(&self) -> Option<Number> {
        match self {
            Self::Compare(_, target) => target.as_number(),
            Self::Between(_, high) => Some(*high),
            Self::OneOf(set) => set.last().copied(),
            Self::Among { values, .. } => values.first()?.as_number(),
            Self::Matched { .. } => None,
        }
    }
}

/// Whether `value` is symbols of which one of the `values` is a name, or the other way round. They are
/// in order, highest first: tuples, symbols, texts and then numbers.
#[inline]
fn shares_a_symbol(value: &Value, values: &[Value]) -> bool {
    let after_tuples = || &values[values.partition_point(|listed| listed.as_tuple().is_some())..];
    match value {
        Value::Number(_) | Value::Tuple(_) => false,
        Value::Text(name) => {
            after_tuples().iter().map_while(Value::as_symbols).any(|face| face.count(name) > 0)
        }
        Value::Symbols(face) => {
            let rest = after_tuples();
            let texts = &rest[rest.partition_point(|listed| listed.as_symbols().is_some())..];
            face.iter().any(|(name, _)| {
                texts.binary_search_by(|listed| Some(name).cmp(&listed.as_text())).is_ok()
            })
        }
    }
}

/// A number that must be whole, and what it is for.
#[derive(Clone, Copy, Debug)]
pub enum Amount {
    Dice,
    Sides,
    Repeats,
    Chosen,
    Limit,
    Place,
    Set,
    Cards,
    Copies,
}

impl Amount {
    #[inline]
    pub fn of(self, number: Number) -> Result<u64> {
        let least = i64::from(matches!(self, Self::Sides | Self::Place | Self::Set));
        match number.to_i64() {
            Some(whole) if whole >= least => Ok(whole as u64),
            _ => Err(self.refuse(number, least)),
        }
    }

    #[cold]
    fn refuse(self, number: Number, least: i64) -> Error {
        let what = match self {
            Self::Dice => "the number of dice",
            Self::Sides => "the number of sides",
            Self::Repeats => "the number of repeats",
            Self::Chosen => "the number of dice to choose",
            Self::Limit => "a limit",
            Self::Place => "a place in a pool",
            Self::Set => "the size of a set",
            Self::Cards => "the number to draw",
            Self::Copies => "the count of a face",
        };
        Error::invalid(format!("{what} must be a whole number, {least} or more, not {number}"))
    }
}
