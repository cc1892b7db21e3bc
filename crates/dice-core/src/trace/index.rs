//! Finds the way around a recording, which is laid out to be cheap to write.

use super::{Rolled, Trace};
use crate::expr::MAX_HEIGHT;
use crate::program::{About, Control, Id, Op, PoolOp, Program, Term, ValueOp};
use crate::roll::record::{Fallen, Marks, NONE, Recording};
use crate::rules::{self, End, Modifier, Sign, Unary};
use crate::sort;
use crate::{Shown, Value};

/// A long label in a repeated roll is repeated too, so the text of a trace has a limit of its own.
const MAX_TEXT: u64 = 16 << 20;

pub(crate) struct Index<'a> {
    pub program: &'a Program,
    recording: &'a Recording,
    /// For each step the first member that it made, and for each member the next in its pool.
    first: Vec<u32>,
    next: Vec<u32>,
    is_subtracted: Vec<bool>,
    /// For each step, whether it is the working of a member.
    is_source: Vec<bool>,
}

impl<'a> Index<'a> {
    /// `None` if the roll is too large to show.
    pub fn of(trace: &'a Trace) -> Option<Self> {
        let recording = Some(trace.recording()).filter(|recording| !recording.abridged)?;
        let (program, steps) = (trace.program(), recording.steps.len());

        let (mut first, mut last) = (vec![NONE; steps], vec![NONE; steps]);
        let mut next = vec![NONE; recording.entries.len()];
        let mut is_source = vec![false; steps];
        for (at, entry) in (0..).zip(&recording.entries) {
            is_source.get_mut(entry.source as usize).into_iter().for_each(|it| *it = true);
            let owner = entry.owner as usize;
            let before = if entry.parent == NONE { last[owner] } else { entry.parent };
            let link = next.get_mut(before as usize).unwrap_or(&mut first[owner]);
            next[at as usize] = std::mem::replace(link, at);
            if before == last[owner] {
                last[owner] = at;
            }
        }
        let mut index =
            Self { program, recording, first, next, is_subtracted: vec![false; steps], is_source };
        for parent in index.steps() {
            for (place, child) in index.children(parent).enumerate() {
                index.is_subtracted[child as usize] =
                    index.is_subtracted(parent) != subtracts(index.op(parent), place);
            }
        }
        (index.text() <= MAX_TEXT && index.is_shallow()).then_some(index)
    }

    /// Whether showing it would fit on the stack. The bodies of calls are shown one after another, so
    /// those add nothing, unless they are within a pool.
    fn is_shallow(&self) -> bool {
        if self.program.functions().is_empty() {
            return true;
        }
        let mut nesting = vec![(0, false); self.recording.steps.len()];
        self.steps().skip(1).all(|step| {
            let parent = self.parent(step);
            let (depth, is_in_pool) = nesting[parent as usize];
            let is_in_pool = is_in_pool || self.pool(parent).is_some();
            let depth = if !is_in_pool && self.is_body(step) { 0 } else { depth + 1 };
            nesting[step as usize] = (depth, is_in_pool);
            depth <= MAX_HEIGHT
        })
    }

    pub fn parent(&self, step: u32) -> u32 {
        self.recording.steps[step as usize].parent
    }

    /// Whether a step is the last that its parent has.
    pub fn is_last(&self, step: u32) -> bool {
        let steps = &self.recording.steps;
        step > 0 && steps[step as usize].end == steps[self.parent(step) as usize].end
    }

    /// Whether a step is the body of a function.
    fn is_body(&self, step: u32) -> bool {
        match self.op(self.parent(step)) {
            Op::Value(ValueOp::Control(Control::Call { .. })) => self.is_last(step),
            Op::Value(ValueOp::Fold { .. }) => {
                self.children(self.parent(step)).take(2).all(|operand| operand != step)
            }
            Op::Value(_) | Op::Pool(_) => false,
        }
    }

    pub fn steps(&self) -> std::ops::Range<u32> {
        0..self.recording.steps.len() as u32
    }

    /// The node of a step. A pool and its total are one step, and this gives the total.
    pub fn op(&self, step: u32) -> &'a Op {
        &self.program[self.node(step)]
    }

    /// The pool that a step rolled, whether for its members or for its total.
    pub fn pool(&self, step: u32) -> Option<&'a PoolOp> {
        match self.op(step) {
            Op::Pool(pool) => Some(pool),
            Op::Value(ValueOp::Total(pool)) => Some(&self.program[*pool]),
            Op::Value(_) => None,
        }
    }

    pub fn about(&self, step: u32) -> &'a About {
        self.program.about(self.node(step))
    }

    pub fn label(&self, step: u32) -> Option<&'a str> {
        match self.op(step) {
            Op::Value(ValueOp::Label(_, label)) | Op::Pool(PoolOp::Label(_, label)) => Some(label),
            Op::Value(_) | Op::Pool(_) => None,
        }
    }

    fn node(&self, step: u32) -> Id {
        self.recording.steps[step as usize].node
    }

    pub fn value(&self, step: u32) -> Option<&'a Value> {
        self.recording.steps[step as usize].value.as_ref()
    }

    /// The option that a choice took, unless it had none.
    pub fn taken(&self, step: u32) -> Option<&'a Shown> {
        let taken = &self.recording.taken;
        Some(&taken[taken.binary_search_by_key(&step, |(step, _)| *step).ok()?].1)
    }

    pub fn is_source(&self, step: u32) -> bool {
        self.is_source[step as usize]
    }

    pub fn is_rounded(&self, step: u32) -> bool {
        self.recording.steps[step as usize].rounded
    }

    pub fn children(&self, step: u32) -> impl Iterator<Item = u32> + use<'a> {
        let steps = &self.recording.steps;
        let within = move |child: u32| (child < steps[step as usize].end).then_some(child);
        std::iter::successors(within(step + 1), move |&child| within(steps[child as usize].end))
    }

    pub fn rolled(&self, entry: &'a Fallen) -> Rolled<'a> {
        Rolled::new(self.recording, entry, false)
    }

    /// The members of a step that was rolled as a pool, in the order that they are shown.
    pub fn members(&self, step: u32) -> Vec<&'a Fallen> {
        let entry = |at: u32| self.recording.entries.get(at as usize).map(|entry| (at, entry));
        let made = std::iter::successors(entry(self.first[step as usize]), |(at, _)| {
            entry(self.next[*at as usize])
        });
        let mut made = made.map(|(_, entry)| entry);
        match self.pool(step) {
            Some(PoolOp::Modified { modifiers, .. }) => {
                let mut members = self.members(step + 1);
                match modifiers.iter().rfind(|modifier| matches!(modifier, Modifier::Sort { .. })) {
                    Some(Modifier::Sort { first: End::Low }) => {
                        sort::by(&mut members, |a, b| a.value.cmp(&b.value))
                    }
                    Some(_) => sort::by(&mut members, |a, b| b.value.cmp(&a.value)),
                    None => {}
                }
                members
            }
            Some(PoolOp::Join(_) | PoolOp::Label(..)) => {
                let of = |child| match self.op(child) {
                    Op::Pool(_) => self.members(child),
                    Op::Value(_) => made.next().into_iter().collect(),
                };
                self.children(step).flat_map(of).collect()
            }
            Some(PoolOp::Control(_)) => {
                self.children(step).last().map_or(Vec::new(), |last| self.members(last))
            }
            Some(
                PoolOp::Dice { .. }
                | PoolOp::Draw { .. }
                | PoolOp::Take { .. }
                | PoolOp::Bag(_)
                | PoolOp::Range(..)
                | PoolOp::Each(_)
                | PoolOp::Members(_)
                | PoolOp::Repeat { .. }
                | PoolOp::Local(_),
            )
            | None => made.collect(),
        }
    }

    pub(super) fn is_subtracted(&self, step: u32) -> bool {
        self.is_subtracted[step as usize]
    }

    /// The total of a label, once any modifiers around it have changed its dice.
    pub(super) fn kept_total(&self, label: u32) -> Option<Value> {
        let is_part = |step| {
            matches!(
                self.op(step),
                Op::Pool(PoolOp::Join(_) | PoolOp::Label(..) | PoolOp::Control(_))
            )
        };
        let mut outer = label;
        while is_part(outer) {
            outer = self.parent(outer);
        }
        if !matches!(self.pool(outer), Some(PoolOp::Modified { .. })) {
            return self.value(label).cloned();
        }
        let kept = self.members(label).into_iter().filter(|entry| !entry.marks.has(Marks::DROPPED));
        rules::total(&kept.map(|entry| entry.value.clone()).collect::<Vec<_>>(), false).ok()
    }

    /// The length of the names that a node shows.
    fn names<B: Copy>(&self, control: &Control<B>) -> usize {
        match control {
            Control::Inlined { name, .. } => name.len(),
            Control::Call { function, .. } => self.program[*function].name.len(),
            _ => control.slots().iter().map(|slot| self.program[slot].text.len() + 2).sum(),
        }
    }

    /// About how much of the users' text a full account would hold.
    fn text(&self) -> u64 {
        let text_of = |step| match self.op(step) {
            Op::Value(ValueOp::Control(control)) => self.names(control),
            Op::Pool(PoolOp::Control(control)) => self.names(control),
            Op::Value(ValueOp::Fold { function, .. }) => self.program[*function].name.len(),
            Op::Value(ValueOp::Symbols { names, .. }) => {
                names.iter().map(|name| name.len() + 2).sum()
            }
            Op::Value(_) | Op::Pool(_) => self.label(step).map_or(0, str::len),
        };
        let bulk = |value: &Value| if value.as_number().is_some() { 0 } else { value.bulk() };
        let values = self.recording.steps.iter().filter_map(|step| step.value.as_ref()).map(bulk);
        let faces =
            self.recording.entries.iter().map(|entry| self.rolled(entry)).flat_map(|rolled| {
                let draws = if rolled.is_plain() { Vec::new() } else { rolled.draws() };
                let texts = [rolled.text().map_or(0, str::len) as u64, bulk(rolled.value())];
                draws.into_iter().map(move |draw| bulk(draw.value())).chain(texts)
            });
        let options = self.recording.taken.iter().map(|(_, option)| match option {
            Shown::Value(value) => bulk(value),
            Shown::Pool(members) => members.iter().map(bulk).sum(),
        });
        let mut all =
            self.steps().map(|step| text_of(step) as u64).chain(values).chain(options).chain(faces);
        all.try_fold(0, |sum, one| Some(sum + one).filter(|&sum| sum <= MAX_TEXT))
            .unwrap_or(u64::MAX)
    }
}

/// Whether a node takes away the operand that it rolled in this place.
fn subtracts(op: &Op, place: usize) -> bool {
    match op {
        Op::Value(ValueOp::Sum(terms)) => terms[place].0 == Sign::Minus,
        Op::Pool(PoolOp::Join(terms)) => matches!(terms[place], Term::Member(Sign::Minus, _)),
        op => matches!(op, Op::Value(ValueOp::Unary(Unary::Negate, _))),
    }
}
