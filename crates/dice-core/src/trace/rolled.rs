//! One member of a pool, as it fell.

use std::fmt;

use crate::die::kind::Kind;
use crate::roll::record::{Entry, Marks, NONE, Recording};
use crate::{Die, Value};

/// A die in a [`Trace`](crate::Trace), or a total that is a member of a pool.
#[derive(Clone, Copy)]
pub struct Rolled<'a> {
    pub(super) recording: &'a Recording,
    pub(super) entry: &'a Entry,
    /// These two are not in the entry of a die that [stands for many](super::flat).
    pub(super) sides: u64,
    pub(super) is_dropped: bool,
}

/// One face that a die showed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draw {
    sides: u64,
    face: u64,
    value: Value,
    is_rerolled: bool,
    /// What the die counted as before and after a clamp that followed this face.
    clamp: Option<[Value; 2]>,
}

impl<'a> Rolled<'a> {
    /// What it counts as, after every modifier.
    #[inline]
    pub fn value(&self) -> &'a Value {
        &self.entry.value
    }

    /// The sides of the die that was last thrown for it, or 0 if it drew nothing.
    #[inline]
    pub fn sides(&self) -> u64 {
        self.sides
    }

    /// The position of the last face that it showed, from 1, or 0 if it drew nothing.
    #[inline]
    pub fn face(&self) -> u64 {
        self.entry.face
    }

    /// What is printed on that face, if it is not just a value.
    pub fn text(&self) -> Option<&'a str> {
        let Kind::Listed(list) = &self.die()?.kind else { return None };
        list.at(self.entry.face).text()
    }

    /// Every face that it showed, in order, ending with the last.
    pub fn draws(&self) -> Vec<Draw> {
        let draw = |sides, face, is_rerolled, clamp| {
            let value = match self.die().map(|die| &die.kind) {
                Some(kind @ (Kind::Listed(_) | Kind::Range { .. })) => kind.value_at(face),
                _ => (face as i64).into(),
            };
            Draw { sides, face, value, is_rerolled, clamp }
        };
        let earlier = |at: u32| self.recording.earlier.get(at as usize);
        let earlier =
            std::iter::successors(earlier(self.entry.earlier), |face| earlier(face.earlier));
        let clamp = |at: u32| self.recording.clamps.get(at as usize).cloned();
        let last_clamp = clamp(self.entry.clamp).map(|[before, _]| [before, self.value().clone()]);
        let all = earlier.map(|face| (face.sides, face.face, face.rerolled, clamp(face.clamp)));
        let last = (self.sides(), self.face(), false, last_clamp);
        let all = [last].into_iter().chain(all).filter(|face| face.0 > 0);
        // A reroll throws away all that the die had added up before it.
        let mut is_rerolled = false;
        let mut draws = Vec::new();
        for (sides, face, rerolled, clamp) in all {
            is_rerolled |= rerolled;
            draws.push(draw(sides, face, is_rerolled, clamp));
        }
        draws.reverse();
        draws
    }

    /// Whether it was not dropped.
    #[inline]
    pub fn is_kept(&self) -> bool {
        !self.is_dropped
    }

    /// Whether an explosion added it to the pool.
    pub fn is_added(&self) -> bool {
        self.entry.parent != NONE
    }

    /// Whether it exploded, into another die or into more of itself.
    pub fn is_exploded(&self) -> bool {
        let is_exploding = || matches!(self.die(), Some(Die { kind: Kind::Exploding(_), .. }));
        let added = self
            .recording
            .earlier
            .get(self.entry.earlier as usize)
            .is_some_and(|face| !face.rerolled);
        self.has(Marks::EXPLODED) || (added && is_exploding())
    }

    /// Whether `cs` marked it.
    pub fn is_critical_success(&self) -> bool {
        self.has(Marks::CRITICAL_SUCCESS)
    }

    /// Whether `cf` marked it.
    pub fn is_critical_failure(&self) -> bool {
        self.has(Marks::CRITICAL_FAILURE)
    }

    /// Whether a count took it as a success.
    pub fn is_success(&self) -> bool {
        self.has(Marks::SUCCESS)
    }

    /// Whether a count took it as a failure.
    pub fn is_failure(&self) -> bool {
        self.has(Marks::FAILURE)
    }

    pub(super) fn new(recording: &'a Recording, entry: &'a Entry, in_dropped_total: bool) -> Self {
        let is_dropped = in_dropped_total || entry.marks.has(Marks::DROPPED);
        Self { recording, entry, sides: entry.sides, is_dropped }
    }

    /// The step of the term that rolled it.
    #[cfg(feature = "serde")]
    pub(crate) fn step(&self) -> u32 {
        self.entry.owner
    }

    /// Whether it has shown one face, and counts as that.
    pub(crate) fn is_plain(&self) -> bool {
        self.entry.earlier == NONE && !self.is_added() && self.entry.clamp == NONE
    }

    /// The first face that was not rerolled, if it is a standard die of so many sides.
    pub(super) fn natural(&self, sides: u64) -> Option<u64> {
        let is_standard = self.entry.die == NONE && self.sides() == sides;
        is_standard
            .then(|| self.draws().into_iter().find(|draw| !draw.is_rerolled))?
            .map(|draw| draw.face)
    }

    fn die(&self) -> Option<&'a Die> {
        self.recording.dice.get(self.entry.die as usize)
    }

    fn has(&self, marks: Marks) -> bool {
        self.entry.marks.has(marks)
    }
}

impl Draw {
    /// The sides of the die that was thrown.
    pub fn sides(&self) -> u64 {
        self.sides
    }

    /// The position of the face, from 1.
    pub fn face(&self) -> u64 {
        self.face
    }

    /// The value that is printed on the face.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// Whether it was thrown away. Otherwise it is part of the die's value.
    pub fn is_rerolled(&self) -> bool {
        self.is_rerolled
    }

    /// What the die counted as next, if a `min` or a `max` changed it after this face.
    pub fn clamped_to(&self) -> Option<&Value> {
        self.clamp.as_ref().map(|[_, after]| after)
    }

    /// What the die counted as just before that.
    pub(crate) fn before_clamp(&self) -> Option<&Value> {
        self.clamp.as_ref().map(|[before, _]| before)
    }
}

impl fmt::Debug for Rolled<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rolled")
            .field("value", self.value())
            .field("draws", &self.draws())
            .field("is_kept", &self.is_kept())
            .finish_non_exhaustive()
    }
}
