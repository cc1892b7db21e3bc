//! The states of a chain, and the steps between them.
//!
//! The million states of a battle in Risk roll only six different ways. So a state names a list of chances, which
//! is stored once, and holds only where each of those leads.

use std::fmt;
use std::ops::Range;

use dashu_int::UBig;
use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use crate::meter::{Room, bytes_of, cost};
use crate::weights::width;
use crate::{Error, Meter, Result};

/// A chain that starts at state 0. States are numbered in the order in which they are added.
pub struct Model<'m> {
    rows: Vec<Row>,
    targets: Vec<Target>,
    /// Beside those, as far as the last that is not 0.
    gains: Vec<i64>,
    lists: Vec<List>,
    /// Those of every list, end to end.
    ways: Vec<UBig>,
    /// The lists that were made from others: by that other's number, and then the [`Fate`] of each chance.
    merged: HashMap<Box<[u32]>, Chances, FxBuildHasher>,
    fates: Vec<u32>,
    leaks: bool,
    /// For the vectors, and for what the lists hold besides.
    room: Room<'m>,
    room_of_lists: Room<'m>,
}

/// A list of chances in a [`Model`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chances(u32);

/// Where a step leads: to a state, to an end, or out of sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target(u32);

/// What comes of one chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Step {
    /// Where it leads.
    pub to: Target,
    /// What it adds to the result.
    pub gain: i64,
}

#[derive(Clone, Copy)]
struct Row {
    first: u32,
    chances: Chances,
}

pub(crate) struct List {
    /// Its places among the [ways](Model::ways).
    pub places: Range<usize>,
    pub total: UBig,
    pub falls_short: bool,
}

/// What becomes of a chance when its state is added.
enum Fate {
    Kept,
    /// It leads where the last that was kept does.
    Joined,
    /// It leads straight back, and gains nothing.
    Idle,
}

impl Target {
    /// The chain goes on in a way that is not followed, and the weight is unresolved.
    pub const LOST: Self = Self(u32::MAX);
    const FIRST_END: u32 = 1 << 31;
    pub(crate) const END: Self = Self(Self::FIRST_END);

    /// The state of this number, which need not have been added yet.
    #[inline]
    pub fn state(state: usize) -> Self {
        Self(state as u32)
    }

    /// The end of this number.
    #[inline]
    pub fn end(end: usize) -> Self {
        Self(Self::FIRST_END + end as u32)
    }

    /// The number of the state, if it is one.
    #[inline]
    pub fn as_state(self) -> Option<usize> {
        (self.0 < Self::FIRST_END).then_some(self.0 as usize)
    }

    /// Its place in a table of so many states, and then the ends.
    #[inline]
    pub(crate) fn index(self, states: usize) -> Option<usize> {
        let end = || (self != Self::LOST).then(|| states + (self.0 - Self::FIRST_END) as usize);
        self.as_state().or_else(end)
    }
}

impl Step {
    /// A step that gains nothing.
    #[inline]
    pub fn to(to: Target) -> Self {
        Self { to, gain: 0 }
    }
}

impl<'m> Model<'m> {
    /// A model with no states.
    pub fn new(meter: &'m dyn Meter) -> Self {
        Self {
            rows: Vec::new(),
            targets: Vec::new(),
            gains: Vec::new(),
            lists: Vec::new(),
            ways: Vec::new(),
            merged: HashMap::default(),
            fates: Vec::new(),
            leaks: false,
            room: Room::new(meter),
            room_of_lists: Room::new(meter),
        }
    }

    /// How many states have been added.
    #[inline]
    pub fn states(&self) -> usize {
        self.rows.len()
    }

    /// How many steps they have.
    #[inline]
    pub fn steps(&self) -> usize {
        self.targets.len()
    }

    /// Whether any chances fall short of their total, or any step is lost.
    pub fn leaks(&self) -> bool {
        self.leaks
    }

    /// Adds a list of chances, for any number of states to use. What they lack of their total is unresolved.
    pub fn add_chances(
        &mut self,
        ways: impl IntoIterator<Item = UBig>,
        total: UBig,
    ) -> Result<Chances> {
        let first = self.ways.len();
        self.ways.extend(ways);
        let places = first..self.ways.len();
        let (work, bytes) = (
            cost([places.len() + 2, 10 + 2 * width(&total)]),
            cost([places.len() + 1, 48 + 8 * width(&total)]),
        );
        let falls_short = self.ways[first..].iter().sum::<UBig>() < total;
        self.leaks |= falls_short;
        // It is kept even if it cannot be paid for, since the lists must cover all the ways.
        self.lists.push(List { places, total, falls_short });
        self.meter().spend(work)?;
        self.room_of_lists.add(150 + bytes)?;
        Ok(Chances(self.lists.len() as u32 - 1))
    }

    /// Adds the next state, which has a step for each of some chances.
    #[inline]
    pub fn add_state(&mut self, chances: Chances, steps: &[Step]) -> Result<()> {
        debug_assert_eq!(steps.len(), self.lists[chances.0 as usize].places.len());
        let idle = Step::to(Target::state(self.rows.len()));
        // Faces that lead to one place are mostly neighbours, as those of `if d20>=15` are.
        let is_plain = !steps.contains(&idle) && steps.windows(2).all(|two| two[0] != two[1]);
        let row =
            if is_plain { self.row(chances, steps) } else { self.merge(chances, steps, idle)? };
        self.rows.push(row);
        self.pay()
    }

    /// Adds the next state as one that is not followed.
    pub fn add_lost_state(&mut self) -> Result<()> {
        let certain = self.add_chances([UBig::ONE], UBig::ONE)?;
        self.add_state(certain, &[Step::to(Target::LOST)])
    }

    /// The gain of each step, as far as the last that is not 0.
    pub fn gains_mut(&mut self) -> &mut [i64] {
        &mut self.gains
    }

    #[inline]
    fn row(&mut self, chances: Chances, steps: &[Step]) -> Row {
        let row = Row { first: self.targets.len() as u32, chances };
        for step in steps {
            if step.gain != 0 {
                self.gains.resize(self.targets.len(), 0);
                self.gains.push(step.gain);
            }
            self.leaks |= step.to == Target::LOST;
            self.targets.push(step.to);
        }
        row
    }

    /// A state that comes straight back to itself with the chance 3/4 is left in the end by each other step, with 4
    /// times that step's chance.
    fn merge(&mut self, chances: Chances, steps: &[Step], idle: Step) -> Result<Row> {
        let (first, can_leave) = (self.targets.len(), steps.iter().any(|&step| step != idle));
        let mut last = None;
        self.fates.clear();
        self.fates.push(chances.0);
        for &step in steps {
            let fate = if step == idle && can_leave {
                Fate::Idle
            } else if last.replace(step) == Some(step) {
                Fate::Joined
            } else {
                self.row(chances, &[step]);
                Fate::Kept
            };
            self.fates.push(fate as u32);
        }
        self.meter().spend(cost([steps.len() + 4, 4]))?;
        let chances = match self.merged.get(&self.fates[..]) {
            Some(&known) => known,
            None => self.add_merged(chances)?,
        };
        Ok(Row { first: first as u32, chances })
    }

    fn add_merged(&mut self, chances: Chances) -> Result<Chances> {
        let list = &self.lists[chances.0 as usize];
        let (mut kept, mut total) = (Vec::<UBig>::new(), list.total.clone());
        for (ways, &fate) in self.ways[list.places.clone()].iter().zip(&self.fates[1..]) {
            match kept.last_mut() {
                _ if fate == Fate::Idle as u32 => total -= ways,
                Some(last) if fate == Fate::Joined as u32 => *last += ways,
                _ => kept.push(ways.clone()),
            }
        }
        // If only steps with no weight leave, all of it is unresolved.
        let merged = self.add_chances(kept, total.max(UBig::ONE))?;
        self.room_of_lists.add(80 + cost([self.fates.len(), 4]))?;
        self.merged.insert(self.fates[..].into(), merged);
        Ok(merged)
    }

    #[inline]
    fn pay(&mut self) -> Result<()> {
        if self.targets.len() >= Target::FIRST_END as usize / 2 {
            return Err(Error::TooLarge);
        }
        self.room.reach(bytes_of(&self.rows) + bytes_of(&self.targets) + bytes_of(&self.gains))
    }

    /// Gives some states other steps, and adds any that lie past the last.
    pub(crate) fn replace(
        &mut self,
        states: impl IntoIterator<Item = usize>,
        chances: Chances,
        steps: &[Step],
    ) -> Result<()> {
        let row = self.row(chances, steps);
        for state in states {
            self.rows.resize(self.rows.len().max(state + 1), row);
            self.rows[state] = row;
        }
        self.pay()
    }

    #[inline]
    pub(crate) fn meter(&self) -> &'m dyn Meter {
        self.room.meter
    }

    pub(crate) fn gains(&self) -> &[i64] {
        &self.gains
    }

    pub(crate) fn has_gains(&self) -> bool {
        !self.gains.is_empty()
    }

    pub(crate) fn lists(&self) -> &[List] {
        &self.lists
    }

    /// The ways of every list, end to end.
    #[inline]
    pub(crate) fn ways(&self) -> &[UBig] {
        &self.ways
    }

    #[inline]
    pub(crate) fn list(&self, state: usize) -> &List {
        &self.lists[self.rows[state].chances.0 as usize]
    }

    #[inline]
    pub(crate) fn targets(&self, state: usize) -> &[Target] {
        &self.targets[self.rows[state].first as usize..][..self.list(state).places.len()]
    }

    /// The steps of a state, each with its place among the [ways](Self::ways).
    #[inline]
    pub(crate) fn steps_of(&self, state: usize) -> impl Iterator<Item = (Step, usize)> + Clone {
        let first = self.rows[state].first as usize;
        let gain = move |at: usize| self.gains.get(first + at).copied().unwrap_or(0);
        let steps = self.targets(state).iter().enumerate();
        steps.map(move |(at, &to)| Step { to, gain: gain(at) }).zip(self.list(state).places.clone())
    }
}

impl fmt::Debug for Model<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Model of {} states and {} steps", self.states(), self.steps())
    }
}
