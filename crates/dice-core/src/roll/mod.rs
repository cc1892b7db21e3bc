//! Rolling a program, which defines what every expression means.

mod budget;
mod call;
mod choose;
mod control;
mod deck;
mod draw;
mod each;
mod faces;
mod given;
mod machine;
mod modify;
pub(crate) mod part;
pub(crate) mod plain;
mod pool;
mod question;
mod randomness;
pub(crate) mod record;
mod scratch;
mod value;

pub(crate) use choose::no_chooser;
use faces::Replay;
pub(crate) use faces::{Bytes, Drawn, Noting};
use machine::Machine;
pub use randomness::{FromFn, Generator, Randomness, Scripted, Seeded};
use record::{Recording, Unrecorded};
pub(crate) use scratch::Scratch;

use crate::choose::Offer;
use crate::program::Program;
use crate::{Limits, Result, Value};

/// Gives the place of the option to take.
pub(crate) type Choose<'c> = dyn FnMut(&Offer) -> Result<usize> + 'c;

/// Rolls for the total alone.
#[inline]
pub(crate) fn total(
    program: &Program,
    source: &mut impl Randomness,
    scratch: &mut Scratch,
    limits: &Limits,
    choose: &mut Choose,
) -> Result<Value> {
    Machine::new(program, source, scratch, limits, Unrecorded)
        .with_chooser(choose)
        .run()
        .map_err(|error| program.attribute(error))
}

/// The same, and takes what it uses out of `left`, even if it fails.
pub(crate) fn total_within(
    program: &Program,
    source: &mut impl Randomness,
    scratch: &mut Scratch,
    left: &mut Limits,
    choose: &mut Choose,
) -> Result<Value> {
    let limits = *left;
    let mut machine =
        Machine::new(program, source, scratch, &limits, Unrecorded).with_chooser(choose);
    let total = machine.run().map_err(|error| program.attribute(error));
    *left = machine.budget.left();
    total
}

/// All that happened when a program drew these faces.
pub(crate) fn replay(program: &Program, drawn: &Drawn) -> Recording {
    // The roll has been within its limits once.
    let limits = Limits::default().with_draws(u64::MAX).with_steps(u64::MAX);
    let (mut source, mut scratch) = (Replay(drawn.faces()), Scratch::default());
    let record = Recording::for_faces(drawn.room());
    let mut taken = drawn.choices();
    let choose: &mut Choose = &mut |_| taken.next().ok_or_else(no_chooser);
    let mut machine =
        Machine::new(program, &mut source, &mut scratch, &limits, record).with_chooser(choose);
    machine.run().expect("the same faces give the same roll");
    machine.record
}
