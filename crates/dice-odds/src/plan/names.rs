//! What each name that is in force stands for.

use std::hash::{Hash, Hasher};
use std::ops::Index;
use std::rc::Rc;
use std::sync::Arc;

use dice_core::Value;
use dice_core::internals::program::{Id, Program, Slot, ValueId, ValueOp};

use super::Planner;
use super::cases::Bindings;
use crate::algebra::footprint;
use crate::pool::{Hand, Pool};
use crate::stop::{Attempt, Stop};

/// The names in force. Every change to them is undone when its [scope](Planner::scope) ends.
pub(super) struct Names {
    /// By slot.
    bindings: Vec<Option<Binding>>,
    /// What they stood for before, since a function may be called from within itself.
    hidden: Vec<(Slot, Option<Binding>)>,
    varying: usize,
}

/// What a name stands for, in one case of its `let`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Binding {
    Total(Value),
    Hand(Rc<Hand>),
    /// The answer that each of its readers gets.
    Answers(Arc<Places>, Value),
    /// A pool that has yet to be rolled, while the questions about it are gathered for the walk.
    Unrolled(Unrolled),
}

/// Some names, the nodes that read them, ascending, and where each of those finds its answer.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Places {
    pub names: Vec<Slot>,
    pub readers: Vec<ValueId>,
    pub places: Vec<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

impl Names {
    #[inline]
    pub fn new(program: &Program) -> Self {
        Self { bindings: vec![None; program.slots()], hidden: Vec::new(), varying: 0 }
    }

    /// Lets a name stand for something, or for nothing, until the scope ends.
    #[inline]
    pub fn give(&mut self, name: Slot, binding: Option<Binding>) {
        self.varying += usize::from(binding.is_some());
        self.hidden.push((name, std::mem::replace(&mut self.bindings[name.index()], binding)));
    }

    /// How many names the node above depends on. In `let a = d6; let b = d6; (a)d8 + b` the sum depends on
    /// two and `(a)d8` on one, so its odds are the same for each `b`, and worth remembering.
    #[inline]
    pub fn varying(&self) -> usize {
        self.varying
    }

    /// Says how many names vary, until the scope ends.
    #[inline]
    pub fn vary(&mut self, names: usize) {
        self.varying = names;
    }

    /// What every name stands for, by slot.
    pub fn all(&self) -> &[Option<Binding>] {
        &self.bindings
    }

    /// What some names stand for.
    #[inline]
    pub fn of<'s>(&'s self, names: &'s [Slot]) -> impl Bindings<'s> {
        names.iter().map(|&name| &self[name])
    }

    /// The value of a name. It declines if that is a pool.
    #[inline]
    pub fn total(&self, name: Slot) -> Attempt<Value> {
        match &self[name] {
            Some(Binding::Total(value)) => Ok(value.clone()),
            _ => Err(Stop::Declined),
        }
    }
}

impl Index<Slot> for Names {
    type Output = Option<Binding>;

    #[inline]
    fn index(&self, name: Slot) -> &Option<Binding> {
        &self.bindings[name.index()]
    }
}

impl Planner<'_> {
    /// Runs a job, and then undoes all that it did to the names.
    #[inline(always)]
    pub(super) fn scope<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let (known, varying) = (self.names.hidden.len(), self.names.varying);
        let result = run(self);
        while self.names.hidden.len() > known
            && let Some((name, binding)) = self.names.hidden.pop()
        {
            self.names.bindings[name.index()] = binding;
        }
        self.names.varying = varying;
        result
    }

    /// Runs a job while a name stands for something.
    #[inline(always)]
    pub(super) fn with<T>(
        &mut self,
        name: Slot,
        binding: Binding,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.with_all([(name, Some(binding))], run)
    }

    /// The same for several names.
    #[inline(always)]
    pub(super) fn with_all<T>(
        &mut self,
        all: impl IntoIterator<Item = (Slot, Option<Binding>)>,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.scope(|planner| {
            all.into_iter().for_each(|(name, binding)| planner.names.give(name, binding));
            run(planner)
        })
    }

    /// Whether a node reads a pool that has yet to be rolled. Its odds by itself would then say nothing
    /// of how it goes with the other uses.
    #[inline]
    pub(super) fn reads_unrolled(&self, id: impl Into<Id>) -> bool {
        let mut bindings = self.names.of(self.program.effects(id).names());
        bindings.any(|binding| matches!(binding, Some(Binding::Unrolled(_))))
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
        let mut names = self.names.of(self.program.effects(reader).names()).filter(|_| may_read);
        names.find_map(|binding| match binding.as_ref()? {
            Binding::Answers(all, answers) => {
                Some(match all.places[all.readers.binary_search(&reader).ok()?] {
                    Place::Whole => answers.clone(),
                    Place::Part(at) => answers.as_tuple().unwrap_or_default()[at].clone(),
                    Place::Zero => 0.into(),
                })
            }
            Binding::Unrolled(unrolled) => unrolled
                .supposed
                .iter()
                .find(|(asker, _)| *asker == reader)
                .map(|(_, answer)| answer.clone()),
            Binding::Total(_) | Binding::Hand(_) => None,
        })
    }
}

impl Binding {
    /// About how much memory some hold.
    #[inline]
    pub fn bytes_of<'b>(all: impl Bindings<'b>) -> u64 {
        all.flatten().map(Self::bytes).sum()
    }

    #[inline]
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Total(value) | Self::Answers(_, value) => 8 + footprint(value),
            Self::Hand(hand) => {
                100 + hand.iter().map(|member| 8 + footprint(&member.value)).sum::<u64>()
            }
            Self::Unrolled(_) => 500,
        }
    }
}

impl From<Value> for Binding {
    fn from(value: Value) -> Self {
        Self::Total(value)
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
