//! Who makes the choices in a roll, and what they are told.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::program::Id;
use crate::roll::part::Rolled;
use crate::rules::Aim;
use crate::{Error, Expr, Result, Text, Value};

/// Makes the choices of a [`Roller`](crate::Roller). `dice_odds::BestPlay` makes the best ones, and
/// any closure will do.
///
/// ```
/// use dice_core::{Aim, Decision, Expr, Roller, Shown, ready};
///
/// let roll = ready::d6().let_in("r", |r| Expr::choose(Aim::Best, [r, ready::d6().into()]))?;
/// let keeps_a_six = |decision: &Decision| Ok(usize::from(decision.names()[0].1 != Shown::Value(6.into())));
/// assert_eq!(Roller::scripted([5, 2]).with_chooser(keeps_a_six).total(&roll)?, 2);
/// # Ok::<(), dice_core::Error>(())
/// ```
pub trait Chooser: Send + Sync {
    /// The place of the option to take among [`Decision::options`], from 0.
    ///
    /// # Errors
    /// If it cannot choose. The roll fails with the same error.
    fn choose(&self, decision: &Decision) -> Result<usize>;
}

/// A choice that a roll has come to.
#[derive(Debug)]
pub struct Decision<'a> {
    pub(crate) roll: &'a Expr,
    pub(crate) offer: &'a Offer,
}

/// What a name stands for, or what an option is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shown {
    /// One value. An option of a list is its name, or else its place from 1.
    Value(Value),
    /// The members of a pool.
    Pool(Vec<Value>),
}

/// A [`Decision`], as the engines see it.
#[derive(Debug)]
#[allow(missing_docs, reason = "visible only through `internals`")]
pub struct Offer {
    pub node: Id,
    pub aim: Aim,
    /// Those that the node reads, in order.
    pub names: Vec<(Text, Rolled)>,
    pub options: Vec<Shown>,
    /// The place of each, among all that there were before any `where`.
    pub places: Vec<u32>,
}

/// Options from a list, for a replay. Each is a place from 1. Clones share the list.
#[derive(Clone, Debug)]
pub struct ScriptedChoices(Arc<(Vec<usize>, AtomicUsize)>);

#[allow(missing_docs, reason = "visible only through `internals`")]
impl ScriptedChoices {
    pub fn new(places: impl IntoIterator<Item = usize>) -> Self {
        Self(Arc::new((places.into_iter().collect(), AtomicUsize::new(0))))
    }

    /// Checks that every one was used.
    pub fn finish(&self) -> Result<()> {
        match self.0.0.len().saturating_sub(self.0.1.load(Relaxed)) {
            0 => Ok(()),
            1 => Err(Error::invalid("1 scripted choice was not used")),
            left => Err(Error::invalid(format!("{left} scripted choices were not used"))),
        }
    }
}

impl Chooser for ScriptedChoices {
    fn choose(&self, _decision: &Decision) -> Result<usize> {
        let place = self.0.0.get(self.0.1.fetch_add(1, Relaxed));
        let place =
            place.ok_or_else(|| Error::invalid("the roll needs more choices than were given"))?;
        place
            .checked_sub(1)
            .ok_or_else(|| Error::invalid("a choice is the place of an option, from 1"))
    }
}

impl Decision<'_> {
    /// What it plays for.
    pub fn aim(&self) -> Aim {
        self.offer.aim
    }

    /// The names that its options read, outermost first, and what each stands for.
    pub fn names(&self) -> Vec<(&str, Shown)> {
        self.offer.names.iter().map(|(name, rolled)| (&**name, rolled.into())).collect()
    }

    /// The options that pass their `where`, in order. There is at least one.
    pub fn options(&self) -> &[Shown] {
        &self.offer.options
    }
}

impl<F: Fn(&Decision) -> Result<usize> + Send + Sync> Chooser for F {
    fn choose(&self, decision: &Decision) -> Result<usize> {
        self(decision)
    }
}

impl fmt::Debug for dyn Chooser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Chooser")
    }
}

impl From<&Rolled> for Shown {
    fn from(rolled: &Rolled) -> Self {
        match rolled {
            Rolled::Total(value) => Self::Value(value.clone()),
            Rolled::Pool(members) => Self::Pool(members.iter().map(|it| it.0.clone()).collect()),
        }
    }
}

/// `hold`, `7` or `[5, 6, 6]`.
impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(value) => value.fmt(f),
            Self::Pool(members) => {
                let members = Vec::from_iter(members.iter().map(Value::to_string));
                f.pad(&format!("[{}]", members.join(", ")))
            }
        }
    }
}
