//! A table that is keyed by what some names stand for.

use std::hash::{Hash, Hasher};
use std::ops::{Index, IndexMut};

use dice_core::Result;
use indexmap::{Equivalent, IndexMap};
use rustc_hash::FxBuildHasher;

use super::names::Binding;

/// Something for each case that has been met of a node or a function: its number, and what its names
/// stand for. Cases keep their places, in the order in which they were met.
pub(super) struct Cases<T>(IndexMap<Case, T, FxBuildHasher>);

/// What each of some names stands for.
pub(super) trait Bindings<'b>: Iterator<Item = &'b Option<Binding>> + Clone {}
impl<'b, I: Iterator<Item = &'b Option<Binding>> + Clone> Bindings<'b> for I {}

#[derive(PartialEq, Eq)]
struct Case(usize, Box<[Option<Binding>]>);

/// A case that is looked for without a copy of its bindings being made.
struct Borrowed<I>(usize, I);

impl<T> Cases<T> {
    #[inline]
    pub fn get<'b>(&self, of: usize, bindings: impl Bindings<'b>) -> Option<&T> {
        self.0.get(&Borrowed(of, bindings))
    }

    /// The place of a case, which is added if it is new.
    #[inline]
    pub fn place<'b>(
        &mut self,
        of: usize,
        bindings: impl Bindings<'b>,
        new: impl FnOnce() -> Result<T>,
    ) -> Result<usize> {
        match self.0.get_index_of(&Borrowed(of, bindings.clone())) {
            Some(known) => Ok(known),
            None => Ok(self.0.insert_full(Case(of, bindings.cloned().collect()), new()?).0),
        }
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

impl<'b, I: Bindings<'b>> Hash for Borrowed<I> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
        for binding in self.1.clone() {
            match binding {
                Some(Binding::Answers(_, answers)) => answers.hash(state),
                other => other.hash(state),
            }
        }
    }
}

impl<'b, I: Bindings<'b>> Equivalent<Case> for Borrowed<I> {
    #[inline]
    fn equivalent(&self, case: &Case) -> bool {
        self.0 == case.0 && self.1.clone().zip(&case.1).all(|(ours, theirs)| ours == theirs)
    }
}
