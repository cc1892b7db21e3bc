//! Plays a game by its compiled turn, with the very dice that the roller would throw.
//!
//! It never fails. A trial that is an error, or that may pass a limit, is left to the roller, which defines those.

mod parts;

use dice_core::internals::bulk;
use dice_core::internals::program::Program;
use dice_core::internals::rules::{MAX_CALLS, Sign};
use dice_core::{Limits, Randomness, Value};
use dice_odds::internals::turn::{Exit, Machine, Register, Then, Turn, Word};

use parts::Parts;

/// With more than this remembered, the game's parts seldom recur, and the roller is quicker.
const MOST_BYTES: u64 = 8 << 20;

pub(crate) struct Player<'a> {
    machine: Machine<'a>,
    parts: Parts,
    limits: Limits,
    /// The calls whose callers go on, and the registers that those still need.
    callers: Vec<Caller<'a>>,
    saved: Vec<Word>,
}

struct Caller<'a> {
    to: Register,
    next: u32,
    live: &'a [Register],
    gained: Gained,
}

/// What the turns of one call have added to its result.
#[derive(Clone, Copy, Default)]
struct Gained {
    sum: Word,
    /// Whether any of them has a sum around a call.
    adds: bool,
}

/// What a trial may still use. No fewer steps are counted than the roller would.
struct Left {
    draws: u64,
    steps: u64,
}

impl<'a> Player<'a> {
    pub fn new(turn: &'a Turn, program: &'a Program, limits: Limits) -> Self {
        let (machine, parts) = (Machine::new(turn, program), Parts::new(turn));
        Self { machine, parts, limits, callers: Vec::new(), saved: Vec::new() }
    }

    /// Whether it is worth asking it to play.
    #[inline]
    pub fn has_room(&self) -> bool {
        self.parts.bytes() + self.machine.values.bytes() < MOST_BYTES
    }

    /// The result of one trial, unless that is left to the roller.
    #[inline]
    pub fn play(&mut self, source: &mut impl Randomness) -> Option<Value> {
        let (turn, mut gained) = (self.machine.turn, Gained::default());
        let mut left = Left { draws: self.limits.draws(), steps: self.limits.steps() };
        let mut next = turn.entries[0].start;
        left.take(turn.entries[0].steps)?;
        self.machine.slow_work = 0;
        self.callers.clear();
        self.saved.clear();
        loop {
            next = match self.machine.run(next).ok()? {
                Exit::Site(at) => self.parts.roll(at, &mut self.machine, source, &mut left)?,
                Exit::Call(call) => {
                    let (call, entry) = (&turn.calls[call], &turn.entries[turn.calls[call].entry]);
                    match call.then {
                        Then::Gain(gain) => {
                            gained.sum = self.add(gained.sum, self.machine[gain])?
                        }
                        Then::Scale { .. } => return None,
                        Then::Return { to, next, ref live } => {
                            self.saved.extend(self.machine.read(live));
                            self.callers.push(Caller { to, next, live, gained });
                            gained = Gained::default();
                            if self.callers.len() > MAX_CALLS / 2 {
                                return None;
                            }
                        }
                    }
                    gained.adds |= entry.adds;
                    self.pass(&call.arguments, &entry.parameters, &mut left)?;
                    left.take(entry.steps)?;
                    entry.start
                }
                Exit::End(result) => {
                    // A sum that comes to symbols or to an error depends on the order of its terms.
                    if gained.adds && result.as_whole().is_none() {
                        self.machine.values.value(result).as_number()?;
                    }
                    let result = self.add(gained.sum, result)?;
                    let Some(caller) = self.callers.pop() else {
                        left.take(std::mem::take(&mut self.machine.slow_work))?;
                        return Some(self.machine.values.value(result));
                    };
                    let first = self.saved.len() - caller.live.len();
                    self.machine.write(caller.live, &self.saved[first..]);
                    self.saved.truncate(first);
                    (self.machine[caller.to], gained) = (result, caller.gained);
                    caller.next
                }
            };
        }
    }

    #[inline(always)]
    fn pass(
        &mut self,
        arguments: &[Register],
        parameters: &[Register],
        left: &mut Left,
    ) -> Option<()> {
        let are_whole = self.machine.pass(arguments, parameters);
        if are_whole && self.machine.slow_work == 0 {
            return Some(());
        }
        for word in self.machine.read(parameters).filter(|word| word.as_pool().is_none()) {
            left.take(bulk(&self.machine.values.value(word)))?;
        }
        left.take(std::mem::take(&mut self.machine.slow_work)).filter(|()| self.has_room())
    }

    /// A result that has gained nothing may be of any kind.
    #[inline(always)]
    fn add(&mut self, gained: Word, more: Word) -> Option<Word> {
        gained.plus(more).or_else(|| self.add_slowly(gained, more))
    }

    #[inline(never)]
    fn add_slowly(&mut self, gained: Word, more: Word) -> Option<Word> {
        let values = &mut self.machine.values;
        if gained == Word::ZERO {
            return Some(more);
        }
        let sum = Sign::Plus.apply_to_values(&values.value(gained), &values.value(more)).ok()?;
        Some(values.word(sum)).filter(|_| self.has_room())
    }
}

impl Left {
    #[inline]
    fn take(&mut self, steps: u64) -> Option<()> {
        self.steps = self.steps.checked_sub(steps)?;
        Some(())
    }
}
