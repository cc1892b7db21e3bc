//! What the roller charges, in the steps of [`Limits::with_steps`](crate::Limits::with_steps).
//!
//! A node is one step, and so is each member that a modifier or a question passes over. The faster
//! ways to roll do not count steps. They run only where the ceilings at the end of this file show
//! that the roller would have stayed within its limit.

/// Arithmetic on fractions, which takes a greatest common divisor.
pub const FRACTION: u64 = 48;

/// A member of a pool that no draw pays for, as in `repeat(1000000, 1)`. This bounds their memory.
pub const MEMBER: u64 = 16;

/// Entering a function, beside two for each of its arguments.
pub const CALL: u64 = 4;

/// Looking for a value among those that a pool has shown, for `u`. It bounds their memory too.
pub const LOOKUP: u64 = 2 * MEMBER - 1;

/// Finding whether a die made of other dice could ever stop exploding, as in `d:d66 !`.
pub const STOPPING: u64 = 1024;

/// Sorting so many members.
pub fn sorting(members: usize) -> u64 {
    members as u64 * u64::from(members.max(1).ilog2()) / 2
}

/// No node that gives a number costs more than this by itself. The dearest is a rounding that is
/// divided by, in a pool.
pub const MOST_FOR_A_NODE: u64 = 1 + 2 * FRACTION + MEMBER;

/// Nothing costs more than this for each whole number that it puts in a pool or passes over.
pub const MOST_FOR_A_MEMBER: u64 = 2 * MEMBER;

/// Asking a chooser, and looking up what it has worked out.
pub const CHOICE: u64 = 40;
