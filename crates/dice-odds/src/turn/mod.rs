//! The turn of a game, compiled once to code on whole numbers. The odds and the simulation both run it.
//!
//! In `def rounds(hp) = if hp<=0 then 0 else 1 + rounds(hp - 2d6)` the test and the subtraction are instructions. The
//! `2d6` is a [`Site`], at which the code stops and asks whoever runs it. The odds take a table for it from the
//! planner, and go on once for each row. A simulation rolls it.
//!
//! ```text
//! 0  jump to 2 if hp > 0
//! 1  end with 0
//! 2  a = site 2d6
//! 3  b = hp - a
//! 4  call rounds(b), and gain 1
//! ```
//!
//! Whatever has no instruction is a site too, as `count(p=1)` is. A register is written once on any path, and jumps
//! only go forward, so the code can be run on from a site again and again with no register put back.

mod compile;
mod keys;
mod leads;
mod live;
mod run;
mod word;

use std::ops::Range;

use dice_core::internals::program::{Bound, FunctionId, Id, PoolId, Slot, ValueId};
use dice_core::internals::rules::{Comparison, End, Factor, Sign, Test};

pub(crate) use compile::{Given, Start};
pub use keys::Keys;
pub(crate) use leads::Leads;
pub(crate) use run::Memory;
pub use run::{Exit, Machine};
pub use word::{Values, Word};

/// The code of a roll, and of each process that it can come to.
#[derive(Debug, Default)]
pub struct Turn {
    code: Vec<Instruction>,
    /// By instruction: the nodes of its two operands, at which its errors are placed.
    operands: Vec<[Id; 2]>,
    /// What each register holds at first. Those of constants never change.
    registers: Vec<Word>,
    values: Values,
    tests: Vec<Test<Register>>,
    guards: Vec<Guard>,
    /// The first is where the roll starts.
    pub entries: Vec<Entry>,
    /// What the code asks.
    pub sites: Vec<Site>,
    /// Its calls of processes.
    pub calls: Vec<Call>,
}

/// The place of a [`Word`] in a [`Machine`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Register(u32);

/// Where the roll, or a function, begins.
#[derive(Debug, Default)]
pub struct Entry {
    /// `None` for the roll.
    pub function: Option<FunctionId>,
    /// Those of the function, and then any that say how its result is mirrored.
    pub parameters: Vec<Register>,
    /// The names that the first of those are, for best play.
    pub names: Vec<Slot>,
    /// What begins here.
    pub role: Role,
    /// Its first instruction.
    pub start: u32,
    /// No fewer than the steps that the roller takes for one turn of it on whole numbers, besides those of its sites.
    pub steps: u64,
    /// Whether it has a sum around a call, whose result must then be a number.
    pub adds: bool,
}

/// What an [`Entry`] is. Only best play has any but the first kind.
#[derive(Debug, Default)]
pub enum Role {
    /// The roll, or a function.
    #[default]
    Turn,
    /// It takes the names that a choice reads, and goes straight on to that.
    Door(Id),
    /// A choice.
    Choice {
        /// Its node.
        node: Id,
        /// The first instruction of each option of a list. Any other choice starts with a [`Part::Options`].
        listed: Vec<u32>,
        /// That of its `else`.
        otherwise: Option<u32>,
    },
    /// It has no code, and ends with what a [`Part::Mean`] has given.
    Mean,
}

/// A part that the code does not work out itself.
#[derive(Debug)]
pub struct Site {
    /// What is asked.
    pub part: Part,
    /// The function that it lies in, unless that is the roll itself.
    pub function: Option<FunctionId>,
    /// The names that it reads.
    pub names: Vec<(Slot, Register)>,
    /// All that it depends on. `(min(a,3))d6` reads `a`, but is the same for any `a` from 3 up.
    pub key: Vec<Register>,
    /// Where its answer goes.
    pub outputs: Vec<Register>,
    /// The next instruction.
    pub next: u32,
    /// The other registers that are still to be read.
    pub live: Vec<Register>,
}

/// What a [`Site`] asks.
#[derive(Clone, Debug)]
pub enum Part {
    /// A value, or the pool that a process ends with.
    Result(Id),
    /// The sum of some terms. A simulation has no such site.
    Sum(Vec<(Sign, ValueId)>),
    /// What the name of some dice stands for. It has an output for each of `given`: itself, and any later names that
    /// may be rolled with it.
    Name {
        /// The dice.
        value: Bound,
        /// The body of its `let`.
        body: Id,
        /// The name, and then those others.
        given: Vec<Slot>,
    },
    /// What the names of a run stand for, once its conditions hold. It has an output for each of these. A simulation has no
    /// such site.
    Run(Id, Vec<Slot>),
    /// A pool that is passed on to a parameter.
    Argument(Slot, PoolId),
    /// For the odds: the place of the branch that a choice takes, and what its name then stands for.
    Choice(Id),
    /// For best play: a row for each option of a choice.
    Options(Id),
    /// For best play: a number for the mean of a part.
    Mean(Id),
}

/// A call of a process.
#[derive(Debug)]
pub struct Call {
    /// Its place among the entries.
    pub entry: usize,
    /// One for each parameter of that.
    pub arguments: Vec<Register>,
    /// What becomes of its result.
    pub then: Then,
}

/// What becomes of the result of a [`Call`].
#[derive(Debug)]
pub enum Then {
    /// It is the caller's, once this has been added.
    Gain(Register),
    /// It is the caller's, once it has been multiplied and added to. Only best play has such calls.
    Scale {
        /// What is added.
        gain: Register,
        /// What it is first multiplied by.
        factor: Register,
        /// If it is a choice, the names that it reads.
        seen: Vec<Register>,
    },
    /// The caller goes on with it. Only a simulation has such calls.
    Return {
        /// Where the result goes.
        to: Register,
        /// The next instruction.
        next: u32,
        /// The other registers that are still to be read.
        live: Vec<Register>,
    },
}

#[derive(Clone, Copy, Debug)]
enum Instruction {
    /// The first register is given what the other two come to.
    Add(Register, Register, Register),
    Subtract(Register, Register, Register),
    Factor(Factor, Register, Register, Register),
    Pick(End, Register, Register, Register),
    Compare(Comparison, Register, Register, Register),
    /// One part of a tuple, which must have so many.
    Unpack {
        to: Register,
        tuple: Register,
        part: u16,
        parts: u16,
    },
    Copy(Register, Register),

    Jump(u32),
    JumpIf(Comparison, Register, Register, u32),
    /// If a number is, or is not, other than 0.
    JumpOnTruth(bool, Register, u32),
    /// If a value fails one of the turn's tests.
    JumpUnless(u32, Register, u32),

    Site(u32),
    Call(u32),
    End(Register),
}

/// Code for a site's key. In `if n=0 then d6 else (6/n)d6` it divides by 0 where the roll does not, so its errors only
/// leave [a mark](Word::FAILED).
#[derive(Debug)]
struct Guard {
    code: Range<u32>,
    result: Register,
}

impl Turn {
    /// How many registers and sites it has, which is about the work of setting out to run it.
    pub(crate) fn size(&self) -> usize {
        self.registers.len() + self.sites.len()
    }
}

impl Register {
    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

impl Instruction {
    fn target(&mut self) -> Option<&mut u32> {
        match self {
            Self::Jump(target)
            | Self::JumpIf(.., target)
            | Self::JumpOnTruth(.., target)
            | Self::JumpUnless(.., target) => Some(target),
            _ => None,
        }
    }
}
