//! Why the solver stopped short of some odds. Only the first reason ever reaches a user.

use dice_core::{Error, ErrorKind, Span};

/// Some odds, or why there are none.
pub(crate) type Attempt<T> = Result<T, Stop>;

#[derive(Clone, Debug)]
pub(crate) enum Stop {
    /// The roll is an error, or passes a limit.
    Failed(Error),
    /// A method cannot do this part. Whoever [tried](crate::method::Methods::attempt) it goes on to the next.
    Declined,
    /// None of its odds are known yet: a call has come back to itself, or a `given` is too rare for the leeway. Whatever mixes cases leaves
    /// this one [out](unless_nothing), as unresolved weight.
    NothingYet,
    /// A part lay too deep for the stack. It is solved from the bottom, and then all is tried again.
    Postponed,
}

impl Stop {
    /// Places an error at `span`, unless it has a more precise place already.
    #[cold]
    pub fn or_at(self, span: Option<Span>) -> Self {
        self.map(|error| error.or_at(span))
    }

    /// Changes the error, if it is one.
    pub fn map(self, change: impl FnOnce(Error) -> Error) -> Self {
        match self {
            Self::Failed(error) => Self::Failed(change(error)),
            other => other,
        }
    }

    /// For what is worked out ahead of the branch that holds it. In `let p = 3d6; if max(p)>6 then
    /// nth(p, 0) else 1` the question that fails is never asked, which only the general way finds out.
    #[cold]
    pub fn if_reached(self) -> Self {
        use ErrorKind::{Arithmetic, Endless, Invalid};
        match self {
            Self::Failed(error) if matches!(error.kind(), Arithmetic | Endless | Invalid) => {
                Self::Declined
            }

            other => other,
        }
    }

    /// The error of a whole roll. The planner has dealt with every other reason by then, unless it is broken.
    #[cold]
    pub fn into_error(self) -> Error {
        match self {
            Self::Failed(error) => error,
            other => Error::new(ErrorKind::Invalid, format!("a fault in the solver: {other:?}")),
        }
    }
}

impl From<Error> for Stop {
    #[cold]
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<dice_markov::Error> for Stop {
    #[cold]
    fn from(error: dice_markov::Error) -> Self {
        Self::Failed(crate::process::explain(error))
    }
}

/// `None` if [nothing is known yet](Stop::NothingYet).
#[inline]
pub(crate) fn unless_nothing<T>(attempt: Attempt<T>) -> Attempt<Option<T>> {
    match attempt {
        Err(Stop::NothingYet) => Ok(None),
        attempt => attempt.map(Some),
    }
}
