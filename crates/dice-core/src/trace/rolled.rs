//! One member of a pool, as it fell.

use std::fmt;

use super::draw::{self, Draw, Then};
use crate::die::kind::Kind;
use crate::roll::record::{Fallen, Marks, NONE, Recording};
use crate::{Die, Value};

/// A die in a [`Trace`](crate::Trace), or a total that is a member of a pool.
#[derive(Clone, Copy)]
pub struct Rolled<'a> {
    pub(super) recording: &'a Recording,
    pub(super) entry: &'a Fallen,
    /// These two are kept here, since every 5 of a [flat](super::flat) `4d6dl+d8` shares one entry.
    pub(super) sides: u64,
    pub(super) is_dropped: bool,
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
        let earlier = |at: u32| self.recording.earlier.get(at as usize);
        let earlier =
            std::iter::successors(earlier(self.entry.earlier), |face| earlier(face.earlier));
        let clamp = |at: u32| self.recording.clamps.get(at as usize).cloned();
        let last_clamp = clamp(self.entry.clamp).map(|[before, _]| [before, self.value().clone()]);
        let earlier = earlier.map(|face| {
            let then = if face.rerolled { Then::Reroll } else { Then::Explosion };
            Draw::new(face.sides, face.face, then, clamp(face.clamp))
        });
        let last = Draw::new(self.sides(), self.face(), Then::Nothing, last_clamp);
        let mut draws = Vec::from_iter([last].into_iter().chain(earlier));
        draws.retain(|draw| draw.sides() > 0);
        draws.reverse();
        draw::interpret(self.die().map(|die| &die.kind), &mut draws);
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

    pub(super) fn new(recording: &'a Recording, entry: &'a Fallen, in_dropped_total: bool) -> Self {
        let is_dropped = in_dropped_total || entry.marks.has(Marks::DROPPED);
        Self { recording, entry, sides: entry.sides, is_dropped }
    }

    /// The step of the term that rolled it.
    pub(crate) fn step(&self) -> u32 {
        self.entry.owner
    }

    /// Whether it has shown one face, and counts as that.
    pub(crate) fn is_plain(&self) -> bool {
        let is_unchanged = !self.is_added() && self.entry.clamp == NONE;
        self.entry.earlier == NONE && is_unchanged && !self.ends_on_an_explosion()
    }

    /// Whether its last face exploded, as the 6 of `d:exploding(6,top_into=d:constant(5))` does.
    fn ends_on_an_explosion(&self) -> bool {
        let Some(Die { kind: Kind::Exploding(die), .. }) = self.die() else { return false };
        self.sides == die.sides && !(die.bottom + 1..=die.sides - die.top).contains(&self.face())
    }

    /// The first face that was not rerolled, if it is a standard die of so many sides.
    pub(super) fn natural(&self, sides: u64) -> Option<u64> {
        let is_standard = self.entry.die == NONE && self.sides() == sides;
        is_standard
            .then(|| self.draws().into_iter().find(|draw| !draw.is_rerolled()))?
            .map(|draw| draw.face())
    }

    fn die(&self) -> Option<&'a Die> {
        self.recording.dice.get(self.entry.die as usize)
    }

    fn has(&self, marks: Marks) -> bool {
        self.entry.marks.has(marks)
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
