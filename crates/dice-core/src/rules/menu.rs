//! The options of a choice, and the order in which they are offered.

use crate::{Error, Number, Result, Text, Value};

/// What a choice plays for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aim {
    /// `best`: the highest mean.
    Best,
    /// `worst`: the lowest, for an opponent.
    Worst,
    /// `cheapest`: the lowest, for a cost.
    Cheapest,
}

/// Where the options of a choice come from. It holds values `E`, a pool `P` and a name `N`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Menu<E, P = E, N = Text> {
    /// `best(hold: a, spend where luck>0: b)`. The choice has a branch for each.
    Listed(Vec<Listed<E>>),
    /// `best n in p where filter; body`, or `best k from p` if each option `is_part`. The branches
    /// are the body, and then any `else`.
    Among { name: N, is_part: bool, pool: P, filter: Option<E> },
}

/// What stands before the `:` of an option.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Listed<E> {
    pub name: Option<Text>,
    pub condition: Option<E>,
}

impl Aim {
    #[doc(hidden)]
    pub const ALL: [Self; 3] = [Self::Best, Self::Worst, Self::Cheapest];

    /// Its word in the notation.
    pub fn word(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::Worst => "worst",
            Self::Cheapest => "cheapest",
        }
    }
}

impl<E, P, N> Menu<E, P, N> {
    /// Each `where`.
    pub fn conditions(&self) -> impl Iterator<Item = &E> {
        let (listed, filter): (&[_], _) = match self {
            Self::Listed(options) => (options, None),
            Self::Among { filter, .. } => (&[], filter.as_ref()),
        };
        listed.iter().filter_map(|option| option.condition.as_ref()).chain(filter)
    }

    /// The same menu with other operands. `from` gives them: the pool, and then each `where`.
    pub fn map<'a, S, F, Q, M>(
        &'a self,
        from: &mut S,
        among: impl FnOnce(&mut S, &'a N, &'a P) -> (M, Q),
        mut value: impl FnMut(&mut S, &'a E) -> F,
    ) -> Box<Menu<F, Q, M>> {
        Box::new(match self {
            Self::Listed(options) => {
                let each = options.iter().map(|Listed { name, condition }| Listed {
                    name: name.clone(),
                    condition: condition.as_ref().map(|it| value(from, it)),
                });
                Menu::Listed(each.collect())
            }
            Self::Among { name, is_part, pool, filter } => {
                let (name, pool) = among(from, name, pool);
                let filter = filter.as_ref().map(|it| value(from, it));
                Menu::Among { name, is_part: *is_part, pool, filter }
            }
        })
    }
}

/// The different parts of a pool, for `best k from`.
#[derive(Clone, Debug, Default)]
pub struct Parts {
    /// Where each run of like members starts, and how long it is.
    runs: Vec<(usize, usize)>,
    /// For each part: its size, and how many it takes of each run, as the digits of one number.
    all: Vec<(u32, u64)>,
}

impl Parts {
    /// Puts the members of a pool in the order that its parts have them. `kind` gives a member's
    /// value, and its die if that matters. Unlike dice stay in the order in which they first stood.
    pub fn arrange<M, D: PartialEq>(members: &mut [M], kind: impl Fn(&M) -> (Value, Option<D>)) {
        let mut dice = Vec::new();
        members.sort_by_cached_key(|member| {
            let (value, die) = kind(member);
            let known = dice.iter().position(|it| *it == die);
            dice.extend(known.is_none().then_some(die));
            (known.unwrap_or(dice.len() - 1), value)
        });
    }

    /// For members that have been arranged, and lie in runs of these lengths. The largest part comes
    /// first, and of two as large, the one with the higher members.
    ///
    /// `afford` is first told how many parts there will be.
    pub fn of(
        lengths: impl Iterator<Item = usize>,
        afford: impl FnOnce(u64) -> Result<()>,
    ) -> Result<Self> {
        let starts =
            lengths.scan(0, |end, length| Some((std::mem::replace(end, *end + length), length)));
        let mut parts = Self { runs: starts.collect(), all: Vec::new() };
        let count = parts.runs.iter().fold(1_u64, |all, run| all.saturating_mul(run.1 as u64 + 1));
        afford(count)?;
        let sized = |digits| (parts.taken(digits).map(|run| run.len() as u32).sum(), digits);
        parts.all = (0..count).map(sized).collect();
        parts.all.sort_unstable_by(|a, b| b.cmp(a));
        Ok(parts)
    }

    /// How many there are, which is at least 1.
    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// The places of the members of one part.
    pub fn places(&self, part: usize) -> impl Iterator<Item = usize> {
        self.taken(self.all[part].1).flatten()
    }

    fn taken(&self, mut digits: u64) -> impl Iterator<Item = std::ops::Range<usize>> {
        self.runs.iter().map(move |&(start, length)| {
            let taken = digits % (length as u64 + 1);
            digits /= length as u64 + 1;
            start..start + taken as usize
        })
    }
}

/// The number by which a result is judged: itself, or the first part of a tuple.
pub fn judged(result: &Value) -> Result<Number> {
    match result {
        Value::Number(number) => Ok(*number),
        Value::Tuple(parts) if !parts.is_empty() => judged(&parts[0]),
        _ => Err(no_mean()),
    }
}

/// The error for `best("win", "lose")`.
#[cold]
pub fn no_mean() -> Error {
    Error::invalid("an option is judged by its mean, and this one gives what is not a number")
        .with_hint("put a number to play for first, as in `tuple(1, \"win\")`")
}

/// The error for `best n in 1..5 where n>5; n`.
#[cold]
pub fn no_option() -> Error {
    Error::invalid("this choice has no option left").with_hint(
        "say what then happens, as in `best n in 1..5 where n>r else 0; n`, or list an option that has no `where`",
    )
}
