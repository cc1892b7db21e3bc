//! The roller: a source of randomness, with its limits and its history.

use std::borrow::Cow;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use crate::choose::Offer;
use crate::combined::Subject;
use crate::expr::plain::Cost;
use crate::roll::{self, Drawn, Noting, Scratch, plain};
use crate::{
    Chooser, Decision, Expr, FromFn, Generator, Limits, Randomness, Result, Rollable, Scripted,
    Seeded, Trace, Value,
};

/// Rolls expressions with one source of randomness.
///
/// ```
/// use dice_core::{Roller, ready};
///
/// let attack = ready::d20() + 5;
/// let total = Roller::seeded(42).total(&attack)?;
/// assert_eq!(Roller::seeded(42).roll(&attack)?.total(), &total);
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Roller<S = Seeded> {
    source: S,
    limits: Limits,
    scratch: Scratch,
    history: Option<Vec<Trace>>,
    chooser: Asked,
}

/// A chooser that panics leaves nothing half done, since each roll starts afresh.
#[derive(Clone, Debug, Default)]
struct Asked(Option<Arc<AssertUnwindSafe<Box<dyn Chooser>>>>);

impl Asked {
    #[inline(never)]
    fn choose(&self, roll: &Expr, offer: &Offer) -> Result<usize> {
        self.0.as_ref().ok_or_else(roll::no_chooser)?.0.choose(&Decision { roll, offer })
    }
}

impl Roller {
    /// A roller that gives the same dice for the same seed; see [`Seeded`].
    pub fn seeded(seed: u64) -> Self {
        Self::new(Seeded::new(seed))
    }

    /// A roller with a seed from the operating system.
    ///
    /// # Errors
    /// If the system has no randomness to give.
    #[cfg(feature = "entropy")]
    pub fn from_entropy() -> std::io::Result<Self> {
        getrandom::u64().map(Self::seeded).map_err(|error| std::io::Error::other(error.to_string()))
    }
}

impl<R: rand_core::Rng> Roller<Generator<R>> {
    /// A roller that draws from any `rand_core` generator, such as a cryptographic one.
    pub fn from_rng(rng: R) -> Self {
        Self::new(Generator(rng))
    }
}

impl Roller<Scripted> {
    /// A roller that draws these faces in order; see [`Scripted`].
    pub fn scripted(faces: impl IntoIterator<Item = u64>) -> Self {
        Self::new(Scripted(faces.into_iter().collect()))
    }
}

impl<F: FnMut() -> f64> Roller<FromFn<F>> {
    /// A roller that asks a closure for a fraction for each die; see [`FromFn`].
    pub fn from_fn(fraction: F) -> Self {
        Self::new(FromFn(fraction))
    }
}

impl<S: Randomness> Roller<S> {
    /// A roller with any source of faces.
    pub fn new(source: S) -> Self {
        Self {
            source,
            limits: Limits::default(),
            scratch: Scratch::default(),
            history: None,
            chooser: Asked::default(),
        }
    }

    /// Sets what one roll may cost.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Sets who makes the choices, such as that of `best(d6, 3)`. Without one, a choice is an error.
    #[must_use]
    pub fn with_chooser(self, chooser: impl Chooser + 'static) -> Self {
        Self { chooser: Asked(Some(Arc::new(AssertUnwindSafe(Box::new(chooser))))), ..self }
    }

    /// Keeps every result from now on, with its trace, in [`Roller::history`].
    #[must_use]
    pub fn with_history(self) -> Self {
        Self { history: self.history.or(Some(Vec::new())), ..self }
    }

    /// Rolls, and gives the total alone. For numbers, a warm roller does not allocate.
    ///
    /// # Errors
    /// If a variable has no value, the roll passes a limit, or what is rolled cannot work, as when
    /// it divides by 0.
    #[inline(always)]
    pub fn total(&mut self, roll: &(impl Rollable + ?Sized)) -> Result<Value> {
        match self.as_plain(roll) {
            Some((expr, _)) => plain::total(&mut self.source, expr).map(Value::from),
            None => self.any_total(roll.subject()),
        }
    }

    /// Rolls, and gives the total with every die. It draws the same faces as [`Roller::total`].
    ///
    /// # Errors
    /// As for [`Roller::total`].
    #[inline(always)]
    pub fn roll(&mut self, roll: &(impl Rollable + ?Sized)) -> Result<Trace> {
        let Some((expr, cost)) = self.as_plain(roll) else { return self.any_trace(roll.subject()) };
        let expr = expr.clone();
        let mut source =
            Noting { source: &mut self.source, drawn: Drawn::new(cost.draws as usize) };
        let total = plain::total(&mut source, &expr)?;
        Ok(Trace::new(expr, total.into(), source.drawn))
    }

    /// Rolls as [`Roller::roll`] does, but within what is `left` of some limits, and takes its draws
    /// and steps out of those even if it fails. So the many rolls of one message can share a budget.
    ///
    /// ```
    /// use dice_core::{Limits, Roller, ready};
    ///
    /// let (mut roller, mut left) = (Roller::seeded(1), Limits::default().with_draws(1));
    /// assert!(roller.roll_within(&ready::d20(), &mut left).is_ok());
    /// assert!(roller.roll_within(&ready::d20(), &mut left).is_err());
    /// ```
    ///
    /// # Errors
    /// As for [`Roller::total`].
    pub fn roll_within(
        &mut self,
        roll: &(impl Rollable + ?Sized),
        left: &mut Limits,
    ) -> Result<Trace> {
        self.trace_within(roll.subject(), left)
    }

    /// The totals of `times` rolls, each rolled when it is asked for.
    pub fn totals(
        &mut self,
        roll: &(impl Rollable + ?Sized),
        times: usize,
    ) -> impl ExactSizeIterator<Item = Result<Value>> {
        (0..times).map(move |_| self.total(roll))
    }

    /// The traces of `times` rolls, each rolled when it is asked for.
    pub fn rolls(
        &mut self,
        roll: &(impl Rollable + ?Sized),
        times: usize,
    ) -> impl ExactSizeIterator<Item = Result<Trace>> {
        (0..times).map(move |_| self.roll(roll))
    }

    /// The results so far, oldest first. It is empty without [`Roller::with_history`].
    pub fn history(&self) -> &[Trace] {
        self.history.as_deref().unwrap_or_default()
    }

    /// Forgets the results so far.
    pub fn clear_history(&mut self) {
        self.history.iter_mut().for_each(Vec::clear);
    }

    /// The source of faces.
    pub fn source(&self) -> &S {
        &self.source
    }

    /// The source of faces, to change or replace.
    pub fn source_mut(&mut self) -> &mut S {
        &mut self.source
    }

    /// The expression and its cost, if the short cut can roll it.
    #[inline(always)]
    fn as_plain<'r>(&self, roll: &'r (impl Rollable + ?Sized)) -> Option<(&'r Expr, Cost)> {
        let Subject::Expr(Cow::Borrowed(expr)) = roll.subject() else { return None };
        let fits = |cost: &Cost| {
            u64::from(cost.draws) <= self.limits.draws()
                && u64::from(cost.steps) <= self.limits.steps()
        };
        Some((expr, expr.facts().plain.filter(|cost| fits(cost) && self.history.is_none())?))
    }

    /// This and the next are compiled apart, so that a loop over a plain roll stays small.
    #[inline(never)]
    fn any_total(&mut self, subject: Subject) -> Result<Value> {
        if self.history.is_some() {
            return self.any_trace(subject).map(Trace::into_total);
        }
        let program = subject.expr().program()?;
        let choose = &mut |offer: &Offer| self.chooser.choose(subject.expr(), offer);
        let total =
            roll::total(program, &mut self.source, &mut self.scratch, &self.limits, choose)?;
        Ok(subject.finish(total))
    }

    #[inline(never)]
    fn any_trace(&mut self, subject: Subject) -> Result<Trace> {
        let mut left = self.limits;
        self.trace_within(subject, &mut left)
    }

    fn trace_within(&mut self, subject: Subject, left: &mut Limits) -> Result<Trace> {
        let program = subject.expr().program()?;
        let mut source = Noting { source: &mut self.source, drawn: Drawn::new(0) };
        let mut taken = Vec::new();
        let choose = &mut |offer: &Offer| {
            self.chooser.choose(subject.expr(), offer).inspect(|&place| taken.push(place))
        };
        let total = roll::total_within(program, &mut source, &mut self.scratch, left, choose)?;
        if !taken.is_empty() {
            source.drawn.end_with(&taken);
        }
        let trace = Trace::new(subject.expr().clone(), subject.finish(total), source.drawn);
        if let Some(history) = &mut self.history {
            history.push(trace.clone());
        }
        Ok(trace)
    }
}
