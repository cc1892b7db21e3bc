//! What the sibling crates need to read and build expressions. It is not public API: it may change
//! in any release, which is why they pin this crate's version exactly.

#![allow(missing_docs, reason = "visible only through `internals`")]

pub use crate::bounds::{Interval, Ranges};
pub use crate::choose::{Offer, ScriptedChoices};
pub use crate::combined::{Combiner, Subject, combine, combiner};
pub use crate::die::exploding::{exploding_end, penetrates};
pub use crate::die::face::no_faces;
pub use crate::die::kind::{Kind, defined, keyed, kind};
pub use crate::error::brief;
pub use crate::expr::build::build;
pub use crate::expr::definition::{Callee, Table, bodies, written_definition};
pub use crate::expr::facts::{Facts, is_constant};
pub use crate::expr::link::link;
pub use crate::expr::mark::{Mark, When};
pub use crate::expr::need::Grade;
pub use crate::expr::node::*;
pub use crate::expr::variables::{given_names, typed_values};
pub use crate::expr::words::{Asking, Unshown, unshown_word, words_against_symbols};
pub use crate::expr::{Notes, annotate, marked};
pub use crate::format::line::length;
pub use crate::format::markdown::{INVISIBLE_BREAK, as_paragraph, starts_link};
pub use crate::print::title::{as_typed, as_written, written_texts};
pub use crate::print::token::{is_hidden, is_reserved, quoted, visible};
pub use crate::reading::{
    CountReading, Doubt, count_reading, depends_on_variables, is_count_of_dice, is_never_met,
    is_one_die, is_rounded, is_yes_or_no, modifier_depends_on_variables,
};
pub use crate::refusal::{awaits_values, refusal, refusal_of_text};
pub use crate::roll::part::{PartRoller, Rolled};
pub use crate::yields::Yields;
use crate::{Expr, Result, Span, Value};

#[cfg(feature = "serde")]
pub mod json {
    pub use crate::json::*;
}

pub mod program {
    pub use crate::program::*;
}

pub mod sort {
    pub use crate::sort::*;
}

pub mod rules {
    pub use crate::rules::*;
}

#[inline]
pub fn node(expr: &Expr) -> &Node {
    expr.node()
}

#[inline]
pub fn facts(expr: &Expr) -> &Facts {
    expr.facts()
}

#[inline]
pub fn span(expr: &Expr) -> Option<Span> {
    expr.span()
}

/// What CSV calls a roll with no name: `saves(0,0)`, without the definition of `saves`.
pub fn without_definitions(expr: &Expr) -> String {
    expr.printed(false, |_| false)
}

/// The text that an expression was parsed from.
pub fn source(expr: &Expr) -> Option<&crate::Text> {
    expr.source()
}

/// The same, if that is in our own notation.
pub fn native_source(expr: &Expr) -> Option<&str> {
    expr.notes().filter(|notes| !notes.is_foreign)?.source.as_deref()
}

/// The warnings of translating it from another tool's notation.
pub fn translation_warnings(expr: &Expr) -> &[crate::Error] {
    expr.notes().map_or(&[], |notes| &notes.warnings)
}

/// The program that engines read. It refuses an expression that lacks a variable or is too deep.
#[inline]
pub fn resolve(expr: &Expr) -> Result<&program::Program> {
    expr.program()
}

/// The roll that a decision is in, and the decision as the engines see it.
pub fn offer<'d>(decision: &crate::Decision<'d>) -> (&'d Expr, &'d Offer) {
    (decision.roll, decision.offer)
}

/// What the dice of a roll came to: those before each of its choices, and then those after the last.
pub fn dice_between_choices(trace: &crate::Trace) -> Vec<Vec<Value>> {
    let recording = trace.recording();
    let mut all = vec![Vec::new(); recording.taken.len() + 1];
    for die in recording.dice() {
        all[recording.taken.partition_point(|taken| taken.0 <= die.step())]
            .push(die.value().clone());
    }
    all
}

/// About how many bytes a value takes to print.
pub fn bulk(value: &Value) -> u64 {
    value.bulk()
}

/// Whether a die has only the one draw, which adds what it shows.
#[inline]
pub fn is_plain(die: &crate::Rolled) -> bool {
    die.is_plain()
}

/// The state and the stream of a generator, for a caller that must hold them itself.
#[inline]
pub fn words_of(seeded: &crate::Seeded) -> [u128; 2] {
    [seeded.0.state(), seeded.0.stream()]
}

/// The generator that has those.
#[inline]
pub fn seeded_with([state, stream]: [u128; 2]) -> crate::Seeded {
    crate::Seeded(rand_pcg::Pcg64Dxsm::from_state(state, stream))
}

/// Whether it is only a sum of numbers and standard dice, with some of those dropped.
#[inline]
pub fn is_plain_roll(roll: &Expr) -> bool {
    roll.facts().plain.is_some()
}
