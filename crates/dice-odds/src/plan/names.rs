//! What names stand for, and tables that are keyed by that.

use std::hash::{Hash, Hasher};
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use dice_core::internals::program::{Id, Slot, ValueId, ValueOp};
use dice_core::{Result, Value};
use indexmap::{Equivalent, IndexMap};
use rustc_hash::FxBuildHasher;

use super::Planner;
use crate::algebra::footprint;
use crate::pool::{Hand, Pool, unshareable};

/// What a name stands for, in one case of its `let`.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Binding {
    Total(Value),
    Hand(Rc<Hand>),
    /// The answer that each of its readers gets.
    Answers(Rc<Places>, Value),
    /// A pool that has yet to be rolled, while the questions about it are gathered for a joint walk.
    Shared(Unrolled),
}

/// Some nodes that read a pool, ascending, and where each finds its answer.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Places {
    pub readers: Vec<ValueId>,
    pub places: Vec<Place>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Place {
    /// There is just the one answer.
    Whole,
    /// In a tuple of answers.
    Part(usize),
    /// Another reader answers for it.
    Zero,
}

/// Two are the same only if they are one pool, and not if they are alike.
#[derive(Clone)]
pub(super) struct Unrolled {
    pub pool: Rc<Pool>,
    /// The answers that some of its readers are supposed to get.
    pub supposed: Rc<[(ValueId, Value)]>,
}

/// Something for each case that has been met of a node or a function: its number, and what its names
/// stand for.
pub(super) struct Cases<T>(IndexMap<Case, T, FxBuildHasher>);

#[derive(PartialEq, Eq)]
struct Case(usize, Box<[Option<Binding>]>);

/// A case that is looked for without a copy of its bindings being made.
struct Borrowed<I>(usize, I);

impl Planner<'_> {
    /// Runs a job while a name stands for something.
    #[inline(always)]
    pub(super) fn with<T>(
        &mut self,
        slot: Slot,
        binding: Binding,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.bindings[slot.index()] = Some(binding);
        self.varying += 1;
        let result = run(self);
        self.varying -= 1;
        self.bindings[slot.index()] = None;
        result
    }

    /// The same for several names. What they stood for before is put back, since a function may be
    /// called from within itself.
    #[inline]
    pub(super) fn with_all<T>(
        &mut self,
        all: impl Iterator<Item = (Slot, Option<Binding>)>,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (first, varying) = (self.calls.hidden.len(), self.varying);
        for (slot, binding) in all {
            self.varying += usize::from(binding.is_some());
            self.calls
                .hidden
                .push((slot, std::mem::replace(&mut self.bindings[slot.index()], binding)));
        }
        let result = run(self);
        self.calls
            .hidden
            .drain(first..)
            .rev()
            .for_each(|(slot, binding)| self.bindings[slot.index()] = binding);
        self.varying = varying;
        result
    }

    #[inline]
    pub(super) fn local(&self, slot: Slot) -> Result<Value> {
        match &self.bindings[slot.index()] {
            Some(Binding::Total(value)) => Ok(value.clone()),
            _ => Err(unshareable()),
        }
    }

    /// Whether a node uses a pool that is being gathered for a joint walk. Its odds on its own would then
    /// say nothing of how it goes with the other uses.
    #[inline]
    pub(super) fn uses_shared(&self, id: impl Into<Id>) -> bool {
        let is_shared =
            |slot: &Slot| matches!(self.bindings[slot.index()], Some(Binding::Shared(_)));
        self.program.about(id).free.as_slice().iter().any(is_shared)
    }

    /// The value of a node, if it reads a name that stands for its answers.
    #[inline]
    pub(super) fn answered(&self, reader: ValueId) -> Option<Value> {
        let may_read = matches!(
            self.program[reader],
            ValueOp::Total(_)
                | ValueOp::Ask { .. }
                | ValueOp::Wins(..)
                | ValueOp::Fold { .. }
                | ValueOp::Symbols { .. }
                | ValueOp::Local(_)
                | ValueOp::Label(..)
        );
        let mut names = self.program.about(reader).free.as_slice().iter().filter(|_| may_read);
        names.find_map(|slot| match self.bindings[slot.index()].as_ref()? {
            Binding::Answers(all, answers) => {
                Some(match all.places[all.readers.binary_search(&reader).ok()?] {
                    Place::Whole => answers.clone(),
                    Place::Part(at) => answers.as_tuple().unwrap_or_default()[at].clone(),
                    Place::Zero => 0.into(),
                })
            }
            Binding::Shared(unrolled) => unrolled
                .supposed
                .iter()
                .find(|(own, _)| *own == reader)
                .map(|(_, answer)| answer.clone()),
            Binding::Total(_) | Binding::Hand(_) => None,
        })
    }
}

impl Binding {
    /// About how much memory it holds.
    #[inline]
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Total(value) | Self::Answers(_, value) => 8 + footprint(value),
            Self::Hand(hand) => {
                100 + hand.iter().map(|member| 8 + footprint(&member.value)).sum::<u64>()
            }
            Self::Shared(_) => 500,
        }
    }
}

/// Written out so that `clone_from` can overwrite a number where it lies, as each state of a game does.
impl Clone for Binding {
    #[inline]
    fn clone(&self) -> Self {
        match self {
            Self::Total(value) => Self::Total(value.clone()),
            Self::Hand(hand) => Self::Hand(hand.clone()),
            Self::Answers(places, answers) => Self::Answers(places.clone(), answers.clone()),
            Self::Shared(pool) => Self::Shared(pool.clone()),
        }
    }

    #[inline]
    fn clone_from(&mut self, other: &Self) {
        match (self, other) {
            (Self::Total(Value::Number(own)), Self::Total(Value::Number(new))) => *own = *new,
            (own, _) => *own = other.clone(),
        }
    }
}

impl<T> Cases<T> {
    /// The place of the case in which some names stand for what they now do.
    #[inline]
    pub fn find(&self, of: usize, names: &[Slot], bindings: &[Option<Binding>]) -> Option<usize> {
        self.0.get_index_of(&Borrowed(of, names.iter().map(|slot| &bindings[slot.index()])))
    }

    pub fn insert(
        &mut self,
        of: usize,
        names: &[Slot],
        bindings: &[Option<Binding>],
        item: T,
    ) -> usize {
        self.0
            .insert_full(
                Case(of, names.iter().map(|slot| bindings[slot.index()].clone()).collect()),
                item,
            )
            .0
    }

    /// The place of a case, which is added if it is new.
    #[inline]
    pub fn place(
        &mut self,
        of: usize,
        bindings: &[Option<Binding>],
        new: impl FnOnce() -> Result<T>,
    ) -> Result<usize> {
        match self.0.get_index_of(&Borrowed(of, bindings.iter())) {
            Some(known) => Ok(known),
            None => Ok(self.0.insert_full(Case(of, bindings.into()), new()?).0),
        }
    }

    pub fn get(&self, of: usize, bindings: &[Option<Binding>]) -> Option<&T> {
        self.0.get(&Borrowed(of, bindings.iter()))
    }

    /// The number and the bindings of the case at a place.
    #[inline]
    pub fn case(&self, place: usize) -> (usize, &[Option<Binding>]) {
        let (Case(of, bindings), _) = self.0.get_index(place).expect("it has been met");
        (*of, bindings)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

impl<T> Default for Cases<T> {
    #[inline]
    fn default() -> Self {
        Self(IndexMap::default())
    }
}

impl<T> Index<usize> for Cases<T> {
    type Output = T;

    fn index(&self, place: usize) -> &T {
        &self.0[place]
    }
}

impl<T> IndexMut<usize> for Cases<T> {
    fn index_mut(&mut self, place: usize) -> &mut T {
        &mut self.0[place]
    }
}

impl Hash for Case {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Borrowed(self.0, self.1.iter()).hash(state);
    }
}

impl<'b, I: Iterator<Item = &'b Option<Binding>> + Clone> Hash for Borrowed<I> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
        for binding in self.1.clone() {
            match binding {
                // Nearly every state of a game is a few whole numbers.
                Some(Binding::Total(value)) if value.as_i64().is_some() => {
                    value.as_i64().unwrap_or(0).hash(state)
                }
                Some(Binding::Answers(_, answers)) => answers.hash(state),
                other => other.hash(state),
            }
        }
    }
}

impl<'b, I: Iterator<Item = &'b Option<Binding>> + Clone> Equivalent<Case> for Borrowed<I> {
    #[inline]
    fn equivalent(&self, case: &Case) -> bool {
        self.0 == case.0 && self.1.clone().zip(&case.1).all(|(ours, theirs)| ours == theirs)
    }
}

impl PartialEq for Unrolled {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.pool, &other.pool)
    }
}

impl Eq for Unrolled {}

impl Hash for Unrolled {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Rc::as_ptr(&self.pool).hash(state);
    }
}
