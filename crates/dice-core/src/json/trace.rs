//! The whole trace.

use serde::{Serialize, Serializer};

use super::value::{Valued, Written};
use crate::program::Program;
use crate::trace::Index;
use crate::{Draw, Number, Rolled, Trace, Value};

/// The version of the format, which only ever gains fields.
const FORMAT: u32 = 1;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(concrete(Faces = Vec<u64>, Dice = Vec<Die<'static>>, Steps = ())))]
pub struct TraceRecord<'a, Faces = Vec<u64>, Dice = Vec<Die<'static>>, Steps = ()> {
    #[cfg_attr(feature = "typescript", ts(skip))]
    format: u32,
    notation: String,
    total: Written,
    /// Stands beside a total that a float would round.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional, type = "Exact | Value[]"))]
    exact: Option<Written>,
    /// Null unless the roll is a comparison.
    truth: Option<bool>,
    name: Option<&'a str>,
    comment: Option<&'a str>,
    /// The first kept d20, as it was rolled.
    natural_d20: Option<u64>,
    /// Whether a division was rounded.
    rounded: bool,
    /// The 7 of `2d6[fire]`.
    subtotals: Vec<Subtotal<'a>>,
    /// Every face drawn, in order. The option `faces` replays them.
    faces: Faces,
    /// The place of each option that was taken, from 1. The option `choices` replays them.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    choices: Option<Vec<usize>>,
    dice: Dice,
    #[cfg_attr(feature = "typescript", ts(skip))]
    steps: Steps,
}

/// What the parts with one label add.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Subtotal<'a> {
    label: &'a str,
    #[serde(flatten)]
    value: Valued,
}

/// One die of a roll.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Die<'a> {
    sides: u64,
    /// Its position in the die's list of faces, from 1.
    face: u64,
    #[serde(flatten)]
    value: Valued,
    text: Option<&'a str>,
    /// What each earlier draw and the last adds, if not just its number: `[5, 2, 1, 0]` for a `d:d4d6dl`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional, as = "Option<Vec<f64>>"))]
    adds: Option<Vec<Written>>,
    /// What it showed before its last face: those rerolled or compounded, and the rest of a handful.
    earlier: Vec<EarlierDraw>,
    kept: bool,
    /// Whether an explosion added it.
    added: bool,
    exploded: bool,
    critical_success: bool,
    critical_failure: bool,
    success: bool,
    failure: bool,
    #[cfg_attr(feature = "typescript", ts(skip))]
    step: Option<u32>,
}

/// A face that a die showed on the way to its value.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct EarlierDraw {
    sides: u64,
    face: u64,
    /// Whether it was thrown away, and not added to.
    rerolled: bool,
    /// What `min` or `max` made of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    clamped_to: Option<f64>,
}

#[derive(Serialize)]
struct StepRecord<'a> {
    parent: Option<u32>,
    span: Option<[usize; 2]>,
    value: Option<Written>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exact: Option<Written>,
    label: Option<&'a str>,
    rounded: bool,
}

/// A sequence that is written as it is made.
pub struct Each<F>(pub F);

impl Serialize for Trace {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let index = Index::of(self);
        let steps = || {
            index.iter().flat_map(|index| index.steps().map(|at| StepRecord::of(self, index, at)))
        };
        let subtotal = |(label, value)| Subtotal { label, value: Valued::of(&value) };
        let Valued { value: total, exact } = Valued::of(self.total());
        let record = TraceRecord {
            format: FORMAT,
            notation: format!("{:#}", self.expr()),
            total,
            exact,
            truth: self.truth(),
            name: self.expr().name(),
            comment: self.expr().comment(),
            natural_d20: self.natural_d20(),
            rounded: self.is_rounded(),
            subtotals: self.subtotals().into_iter().map(subtotal).collect(),
            faces: Each(|| self.faces()),
            choices: self
                .expr()
                .facts()
                .has_choices
                .then(|| self.choices().map(|place| place + 1).collect()),
            dice: Each(|| self.recording().dice().map(|die| Die::of(die, index.is_some()))),
            steps: Each(steps),
        };
        record.serialize(serializer)
    }
}

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Each<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

impl<'a> Die<'a> {
    fn of(die: Rolled<'a>, is_whole: bool) -> Self {
        let draws = if die.is_plain() { Vec::new() } else { die.draws() };
        let is_weighed = draws.iter().any(|draw| draw.adds() != *draw.value());
        Self {
            sides: die.sides(),
            face: die.face(),
            value: Valued::of(die.value()),
            text: die.text().filter(|_| is_whole),
            adds: is_weighed.then(|| draws.iter().map(adds).collect()),
            earlier: draws[..draws.len().saturating_sub(1)].iter().map(EarlierDraw::of).collect(),
            kept: die.is_kept(),
            added: die.is_added(),
            exploded: die.is_exploded(),
            critical_success: die.is_critical_success(),
            critical_failure: die.is_critical_failure(),
            success: die.is_success(),
            failure: die.is_failure(),
            step: is_whole.then(|| die.step()),
        }
    }
}

/// Only numbers are weighed, so a die that has this has no other faces.
fn adds(draw: &Draw) -> Written {
    let adds = draw.adds().as_number().filter(|_| !draw.is_rerolled()).unwrap_or_default();
    adds.to_i64().map_or(Written::Float(adds.to_f64()), Written::Whole)
}

impl Serialize for Draw {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        EarlierDraw::of(self).serialize(serializer)
    }
}

impl EarlierDraw {
    fn of(draw: &Draw) -> Self {
        let clamped_to = draw.clamped_to().and_then(Value::as_number).map(Number::to_f64);
        Self { sides: draw.sides(), face: draw.face(), rerolled: draw.is_rerolled(), clamped_to }
    }
}

impl<'a> StepRecord<'a> {
    fn of(trace: &Trace, index: &'a Index, step: u32) -> Self {
        let recorded = &trace.recording().steps[step as usize];
        let span = index
            .about(step)
            .span
            .filter(|&span| trace.expr().source().is_some() && Program::is_in_roll(span));
        let (value, exact) =
            recorded.value.as_ref().map(Valued::of).map(|it| (it.value, it.exact)).unzip();
        Self {
            parent: (step > 0).then_some(recorded.parent),
            span: span.map(|span| [span.start(), span.end()]),
            value,
            exact: exact.flatten(),
            label: index.label(step),
            rounded: recorded.rounded,
        }
    }
}
