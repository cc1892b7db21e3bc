//! Rolls that a caller's closure combines, and the trait of all that can be rolled.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use crate::{Die, Expr, Result, Text, Value};

/// Several rolls whose totals a closure combines. It rolls, simulates and has odds like an
/// [`Expr`], but it has no notation.
///
/// The closure must give the same value whenever it is given the same totals.
///
/// ```
/// use dice_core::{Combined, Roller, ready};
///
/// let doubles = Combined::new([ready::d6(), ready::d6()], |dice| dice[0] == dice[1])?;
/// assert_eq!(Roller::scripted([4, 4]).total(&doubles)?, 1);
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Combined {
    /// A tuple.
    parts: Expr,
    closure: Arc<Closure>,
    sorts: bool,
}

type Closure = dyn Fn(&[Value]) -> Value + Send + Sync;

/// Something that can be rolled: an [`Expr`], a [`Die`] or a [`Combined`]. It is sealed.
pub trait Rollable: Sealed {
    #[doc(hidden)]
    fn subject(&self) -> Subject<'_>;
}

pub trait Sealed {}

/// What a [`Rollable`] is.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "visible only through `internals`")]
pub enum Subject<'a> {
    Expr(Cow<'a, Expr>),
    Combined(&'a Combined),
}

impl Combined {
    /// Rolls the parts, and gives the closure their totals in the same order.
    ///
    /// # Errors
    /// If there are no parts.
    pub fn new<V: Into<Value>>(
        parts: impl IntoIterator<Item = impl Into<Expr>>,
        combine: impl Fn(&[Value]) -> V + Send + Sync + 'static,
    ) -> Result<Self> {
        let closure = Arc::new(move |totals: &[Value]| combine(totals).into());
        Ok(Self { parts: Expr::tuple(parts)?, closure, sorts: false })
    }

    /// Rolls the parts, and gives the closure their totals in ascending order. There are far
    /// fewer sorted rolls than ordered ones, so exact odds reach much larger pools.
    ///
    /// # Errors
    /// If there are no parts.
    pub fn sorted<V: Into<Value>>(
        parts: impl IntoIterator<Item = impl Into<Expr>>,
        combine: impl Fn(&[Value]) -> V + Send + Sync + 'static,
    ) -> Result<Self> {
        Ok(Self { sorts: true, ..Self::new(parts, combine)? })
    }

    /// The same roll with a name, which a trace shows, since the closure cannot be.
    ///
    /// ```
    /// use dice_core::{Combined, Roller, ready};
    ///
    /// let doubles = Combined::new(vec![ready::d6(); 2], |dice| dice[0] == dice[1])?;
    /// let trace = Roller::scripted([4, 4]).roll(&doubles.with_name("Doubles"))?;
    /// assert!(trace.to_string().starts_with("Doubles (tuple(d6,d6)): "));
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    #[must_use]
    pub fn with_name(self, name: impl Into<Text>) -> Self {
        Self { parts: self.parts.with_name(name), ..self }
    }

    /// The name, if it was given one.
    pub fn name(&self) -> Option<&str> {
        self.parts.name()
    }
}

/// The tuple of the rolls that are combined.
pub fn parts(combined: &Combined) -> &Expr {
    &combined.parts
}

/// Whether the closure is given its totals in ascending order.
pub fn sorts(combined: &Combined) -> bool {
    combined.sorts
}

/// Calls the closure on the totals of the parts.
pub fn combine(combined: &Combined, totals: &[Value]) -> Value {
    if combined.sorts && !totals.is_sorted() {
        let mut sorted = totals.to_vec();
        sorted.sort();
        return (combined.closure)(&sorted);
    }
    (combined.closure)(totals)
}

impl Subject<'_> {
    /// The expression that is rolled.
    #[inline]
    pub fn expr(&self) -> &Expr {
        match self {
            Self::Expr(expr) => expr,
            Self::Combined(combined) => &combined.parts,
        }
    }

    /// The result, given the total of [`Subject::expr`].
    #[inline(always)]
    pub(crate) fn finish(&self, total: Value) -> Value {
        match self {
            Self::Expr(_) => total,
            Self::Combined(combined) => combine(combined, total.as_tuple().unwrap_or_default()),
        }
    }
}

impl fmt::Debug for Combined {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Combined").field("parts", &self.parts).finish_non_exhaustive()
    }
}

impl Sealed for Expr {}
impl Sealed for Die {}
impl Sealed for Combined {}
impl<T: Rollable + ?Sized> Sealed for &T {}

impl Rollable for Expr {
    #[inline]
    fn subject(&self) -> Subject<'_> {
        Subject::Expr(Cow::Borrowed(self))
    }
}

impl Rollable for Die {
    fn subject(&self) -> Subject<'_> {
        Subject::Expr(Cow::Owned(self.clone().into()))
    }
}

impl Rollable for Combined {
    fn subject(&self) -> Subject<'_> {
        Subject::Combined(self)
    }
}

impl<T: Rollable + ?Sized> Rollable for &T {
    #[inline]
    fn subject(&self) -> Subject<'_> {
        T::subject(self)
    }
}
