//! The recorder that the machine is generic over, and what it records.

use crate::die::kind::Kind;
use crate::program::Id;
use crate::{Die, Face, Number, Shown, Value};

/// An index that points at nothing: no parent, no earlier face, or something not recorded.
pub(crate) const NONE: u32 = u32::MAX;

/// Past this many steps, only the dice are recorded, so that a trace's memory stays bounded.
const MAX_STEPS: usize = 200_000;
/// A copy of a die forgets its earlier faces if it has more than this. A process that rerolls its pool on
/// each turn would otherwise show every turn's faces again in all the later ones.
const MAX_COPIED_FACES: usize = 32;

/// Each method does nothing by default, which is all that a roll for the total alone needs.
pub(super) trait Record {
    const IS_ON: bool = false;

    /// Begins the step of a node, and gives its index.
    fn open(&mut self, _node: Id) -> u32 {
        NONE
    }

    fn close(&mut self, _step: u32, _value: impl FnOnce() -> Option<Value>) {}

    /// Closes a step that a `given` has given up, with all its dice.
    fn abandon(&mut self, _step: u32) {}

    /// Notes the option that a step takes.
    fn chose(&mut self, _step: u32, _option: &Shown) {}

    /// Whether a step that is begun now would be recorded.
    fn takes_steps(&self) -> bool {
        false
    }

    /// Notes that a division in the open step was rounded.
    fn rounded(&mut self) {}

    /// Notes a face that has been drawn. The next `die` or `redrawn` takes all such faces.
    fn drew(&mut self, _sides: u64, _face: u64) {}

    /// Notes that the faces which have been drawn and not yet taken were rerolled.
    fn discard(&mut self) {}

    /// Adds a die to the open step's pool, or after `parent` to that one's, and gives its index.
    fn die(&mut self, _die: &Die, _value: &Value, _parent: u32) -> u32 {
        NONE
    }

    /// Adds a member that is a total or a constant to the open step's pool.
    fn member(&mut self, _value: &Value) -> u32 {
        NONE
    }

    /// The same for one that no step gave.
    fn constant(&mut self, _value: &Value) -> u32 {
        NONE
    }

    /// Adds a member that was drawn from a pool, as the face that has been drawn.
    fn taken(&mut self, _value: &Value) -> u32 {
        NONE
    }

    /// Adds a copy of a member of a `let` pool to the open step's pool.
    fn copy(&mut self, _entry: u32) -> u32 {
        NONE
    }

    /// Notes that a die was rolled again, to add to it (`EXPLODED`) or replace it (`REROLLED`).
    fn redrawn(&mut self, _entry: u32, _value: &Value, _why: Marks) {}

    fn clamped(&mut self, _entry: u32, _value: &Value) {}

    fn mark(&mut self, _entry: u32, _marks: Marks) {}
}

pub(super) struct Unrecorded;

impl Record for Unrecorded {}

/// All that happened in one roll.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Recording {
    /// One for each node that was evaluated, parents first.
    pub(crate) steps: Vec<Visit>,
    /// One for each member of any pool, in the order that they were made.
    pub(crate) entries: Vec<Fallen>,
    /// The faces that dice showed before their last, linked backward from [`Fallen::earlier`].
    pub(crate) earlier: Vec<Earlier>,
    /// What a die counted as before and after it was clamped, for [`Fallen::clamp`] and
    /// [`Earlier::clamp`].
    pub(crate) clamps: Vec<[Value; 2]>,
    /// The dice that are not standard, for [`Fallen::die`].
    pub(crate) dice: Vec<Die>,
    /// The steps that chose, ascending, each with its option.
    pub(crate) taken: Vec<(u32, Shown)>,
    /// Whether steps, totals or copies were left out because there were too many.
    pub(crate) abridged: bool,
    /// The innermost open step.
    current: u32,
    /// The step that was last closed.
    closed: u32,
    /// The last face drawn and not yet taken; its sides are 0 if there is none.
    pending: Earlier,
    /// How many entries are totals or copies.
    undrawn: usize,
}

/// One evaluation of a node, which a trace shows as a step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Visit {
    /// The root, or an operand of the parent's node.
    pub(crate) node: Id,
    pub(crate) parent: u32,
    /// The index just past its last descendant.
    pub(crate) end: u32,
    /// `None` for a pool that has no total, such as one of symbols and numbers.
    pub(crate) value: Option<Value>,
    pub(crate) rounded: bool,
    pub(crate) is_abandoned: bool,
}

/// A member of a pool as it fell, which [`Rolled`](crate::Rolled) reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fallen {
    /// After every modifier.
    pub(crate) value: Value,
    /// The sides of the last die drawn for it, or 0 if it drew nothing.
    pub(crate) sides: u64,
    /// The position that was last drawn.
    pub(crate) face: u64,
    /// The step of the dice term, `pool`, `repeat`, `let` name or constant that made it.
    pub(crate) owner: u32,
    /// For a die added by an explosion, the entry that it directly follows.
    pub(crate) parent: u32,
    pub(crate) earlier: u32,
    /// For a total, the step that gave it.
    pub(crate) source: u32,
    /// An index into [`Recording::dice`], or `NONE` for a standard die or a total.
    pub(crate) die: u32,
    /// If it was clamped after its last draw, an index into [`Recording::clamps`]. What it counts as
    /// after that is its `value`, since a later clamp may change it again.
    pub(crate) clamp: u32,
    pub(crate) marks: Marks,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Earlier {
    pub(crate) sides: u64,
    pub(crate) face: u64,
    /// Whether it was thrown away. Otherwise it is part of the die's value.
    pub(crate) rerolled: bool,
    pub(crate) earlier: u32,
    /// The clamp between this face and the next.
    pub(crate) clamp: u32,
}

/// A set of things that happened to a member.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks(u16);

impl Fallen {
    /// A standard die that drew nothing, in no step.
    const BLANK: Self = Self {
        value: Value::Number(Number::ZERO),
        sides: 0,
        face: 0,
        owner: NONE,
        parent: NONE,
        earlier: NONE,
        source: NONE,
        die: NONE,
        clamp: NONE,
        marks: Marks(0),
    };

    /// For each face from 0, a standard die that was rolled once and in no step. It has no sides.
    pub(crate) const fn each_face<const N: usize>() -> [Self; N] {
        let (mut all, mut face) = ([Self::BLANK; N], 0);
        while face < N {
            all[face].face = face as u64;
            if let Value::Number(number) = &mut all[face].value {
                *number = Number::whole(face as i64);
            }
            face += 1;
        }
        all
    }
}

impl Marks {
    pub(crate) const DROPPED: Self = Self(1);
    pub(crate) const EXPLODED: Self = Self(1 << 1);
    pub(crate) const REROLLED: Self = Self(1 << 2);
    pub(crate) const CRITICAL_SUCCESS: Self = Self(1 << 3);
    pub(crate) const CRITICAL_FAILURE: Self = Self(1 << 4);
    pub(crate) const SUCCESS: Self = Self(1 << 5);
    pub(crate) const FAILURE: Self = Self(1 << 6);
    /// A total or a constant, and not a die.
    pub(crate) const TOTAL: Self = Self(1 << 7);
    /// A member of a `let` pool where its name is used, which has drawn nothing since.
    pub(crate) const COPY: Self = Self(1 << 8);

    pub(crate) fn has(self, marks: Self) -> bool {
        self.0 & marks.0 != 0
    }
}

impl Recording {
    pub(crate) const EMPTY: Self = Self {
        steps: Vec::new(),
        entries: Vec::new(),
        earlier: Vec::new(),
        clamps: Vec::new(),
        dice: Vec::new(),
        taken: Vec::new(),
        abridged: false,
        current: 0,
        closed: 0,
        pending: Earlier { sides: 0, face: 0, rerolled: false, earlier: 0, clamp: 0 },
        undrawn: 0,
    };

    /// With room for a die for each face, up to a point: many faces may be one die's.
    pub(super) fn for_faces(faces: usize) -> Self {
        Self { entries: Vec::with_capacity(faces.min(1024)), ..Self::EMPTY }
    }

    #[inline]
    fn push(&mut self, entry: Fallen) -> u32 {
        self.entries.push(entry);
        (self.entries.len() - 1) as u32
    }

    fn push_undrawn(&mut self, entry: Fallen) -> u32 {
        self.undrawn += 1;
        self.abridged |= self.undrawn > MAX_STEPS;
        if self.abridged { NONE } else { self.push(entry) }
    }

    fn keep_earlier(&mut self, face: Earlier) -> u32 {
        self.earlier.push(face);
        (self.earlier.len() - 1) as u32
    }

    /// The last face drawn, which links to those drawn with it.
    #[inline]
    fn take_pending(&mut self) -> Earlier {
        let pending = std::mem::take(&mut self.pending);
        if pending.sides == 0 { Earlier { earlier: NONE, ..pending } } else { pending }
    }
}

impl Record for Recording {
    const IS_ON: bool = true;

    #[inline]
    fn open(&mut self, node: Id) -> u32 {
        if self.steps.len() >= MAX_STEPS {
            self.abridged = true;
            return NONE;
        }
        let parent = if self.steps.is_empty() { NONE } else { self.current };
        self.current = self.steps.len() as u32;
        self.steps.push(Visit {
            node,
            parent,
            end: 0,
            value: None,
            rounded: false,
            is_abandoned: false,
        });
        self.current
    }

    #[inline]
    fn close(&mut self, step: u32, value: impl FnOnce() -> Option<Value>) {
        let end = self.steps.len() as u32;
        self.closed = step;
        if let Some(step) = self.steps.get_mut(step as usize) {
            (step.end, step.value) = (end, value());
            self.current = step.parent;
        }
    }

    fn abandon(&mut self, step: u32) {
        self.close(step, || None);
        self.steps.get_mut(step as usize).into_iter().for_each(|step| step.is_abandoned = true);
    }

    fn chose(&mut self, step: u32, option: &Shown) {
        self.taken.extend((step != NONE).then(|| (step, option.clone())));
    }

    fn takes_steps(&self) -> bool {
        !self.abridged
    }

    fn rounded(&mut self) {
        self.steps[self.current as usize].rounded = true;
    }

    #[inline]
    fn drew(&mut self, sides: u64, face: u64) {
        let earlier = if self.pending.sides == 0 { NONE } else { self.keep_earlier(self.pending) };
        self.pending = Earlier { sides, face, rerolled: false, earlier, clamp: NONE };
    }

    fn discard(&mut self) {
        self.pending.rerolled = true;
    }

    #[inline]
    fn die(&mut self, die: &Die, value: &Value, parent: u32) -> u32 {
        let Earlier { sides, face, earlier, .. } = self.take_pending();
        let owner = self.entries.get(parent as usize).map_or(self.current, |parent| parent.owner);
        let die = match die.kind {
            // Its own dice are recorded, and it is their total.
            Kind::Defined { .. } => {
                let gave = |step: &Visit| step.value.as_ref() == Some(value);
                let source = if self.steps.get(self.closed as usize).is_some_and(gave) {
                    self.closed
                } else {
                    NONE
                };
                let (value, marks) = (value.clone(), Marks::TOTAL);
                return self.push_undrawn(Fallen {
                    value,
                    owner,
                    parent,
                    source,
                    marks,
                    ..Fallen::BLANK
                });
            }
            Kind::Standard(_) => NONE,
            _ => {
                if self.dice.last().is_none_or(|last| !last.is(die)) {
                    self.dice.push(die.clone());
                }
                (self.dice.len() - 1) as u32
            }
        };
        let value = value.clone();
        self.push(Fallen { value, sides, face, owner, parent, earlier, die, ..Fallen::BLANK })
    }

    fn member(&mut self, value: &Value) -> u32 {
        let source = if self.closed > self.current { self.closed } else { NONE };
        let (value, owner) = (value.clone(), self.current);
        self.push_undrawn(Fallen { value, owner, source, marks: Marks::TOTAL, ..Fallen::BLANK })
    }

    fn constant(&mut self, value: &Value) -> u32 {
        self.closed = NONE;
        self.member(value)
    }

    fn taken(&mut self, value: &Value) -> u32 {
        // As far as its draw can tell, every side shows what it did.
        let die = Die::with_faces([Face::new(value.clone()).with_count(self.pending.sides)]);
        self.die(&die.unwrap_or_else(|_| Die::constant(0)), value, NONE)
    }

    fn copy(&mut self, entry: u32) -> u32 {
        let Some(original) = self.entries.get(entry as usize).cloned() else { return NONE };
        let marks = Marks(original.marks.0 | Marks::COPY.0);
        let face = |at: u32| self.earlier.get(at as usize);
        let mut faces = std::iter::successors(face(original.earlier), |later| face(later.earlier));
        let earlier = if faces.nth(MAX_COPIED_FACES).is_some() { NONE } else { original.earlier };
        self.push_undrawn(Fallen {
            owner: self.current,
            parent: NONE,
            source: NONE,
            earlier,
            marks,
            ..original
        })
    }

    fn redrawn(&mut self, entry: u32, value: &Value, why: Marks) {
        let mut last = self.take_pending();
        let Some(old) = self.entries.get(entry as usize) else { return };
        // A definition that compounds is more than any one step gave.
        if old.marks.has(Marks::TOTAL) {
            let marks = Marks(old.marks.0 | why.0);
            self.entries[entry as usize] =
                Fallen { value: value.clone(), source: NONE, marks, ..old.clone() };
            return;
        }
        let rerolled = why == Marks::REROLLED;
        let mut shown = Earlier {
            sides: old.sides,
            face: old.face,
            rerolled,
            earlier: old.earlier,
            clamp: NONE,
        };
        if let Some([before, _]) = self.clamps.get(old.clamp as usize) {
            shown.clamp = self.clamps.len() as u32;
            self.clamps.push([before.clone(), old.value.clone()]);
        }
        // The faces just drawn link back to nothing, so the old ones are joined on there.
        let link = self.keep_earlier(shown);
        let mut first = &mut last;
        let mut at = first.earlier;
        while at != NONE {
            first = &mut self.earlier[at as usize];
            at = first.earlier;
        }
        first.earlier = link;
        let entry = &mut self.entries[entry as usize];
        (entry.sides, entry.face, entry.earlier) = (last.sides, last.face, last.earlier);
        (entry.value, entry.clamp) = (value.clone(), NONE);
        entry.marks = Marks(entry.marks.0 & !Marks::COPY.0 | why.0);
    }

    fn clamped(&mut self, entry: u32, value: &Value) {
        let Some(entry) = self.entries.get_mut(entry as usize) else { return };
        let before = std::mem::replace(&mut entry.value, value.clone());
        if entry.clamp == NONE {
            entry.clamp = self.clamps.len() as u32;
            self.clamps.push([before, value.clone()]);
        }
    }

    #[inline]
    fn mark(&mut self, entry: u32, marks: Marks) {
        if let Some(entry) = self.entries.get_mut(entry as usize) {
            entry.marks.0 |= marks.0;
        }
    }
}
