//! Terms of like dice, and the modifiers that treat each die alone.

use std::rc::Rc;

use dice_core::internals::program::{Faces, PoolId, PoolOp, ValueId};
use dice_core::internals::rules::{self, Again, Comparison, Criterion, End, cost};
use dice_core::internals::{Kind, exploding_end, kind, penetrates};

use super::Compiler;
use super::pool::{Known, Members};
use crate::kernel::faces::Uniform;
use crate::kernel::plan::{Die, Operator, Pool, Range, Score, Test, Total, Treatment};

/// The most sides whose values are put in a table.
pub(super) const MAX_LISTED: u64 = 4096;
/// The most times that a die is rolled again.
const MAX_CHAIN: u64 = 4096;
/// An endless chain of rerolls or explosions is planned as far as it has this chance, 2⁻¹²⁸, of
/// going. That is less than the generator, with its 128 bits of state, can tell from none.
const NEGLIGIBLE: f64 = 1.0 / u128::MAX as f64;

/// A kind of die whose faces are whole numbers.
#[derive(Clone)]
pub(super) struct Kindred {
    kind: Kind,
    /// The bottom and top faces.
    pub(super) faces: Range,
    /// The value at each position, unless they are a run.
    listed: Option<Rc<[i64]>>,
}

/// Dice of one kind, as modified so far.
pub(super) struct Dice {
    /// How many there are, if that is rolled.
    count: Option<Total>,
    pub(super) die: Die,
    pub(super) kindred: Kindred,
    pub(super) members: Members,
}

impl Compiler<'_> {
    /// A term of dice, which so many modifiers are about to pass over.
    pub(super) fn dice(&mut self, id: PoolId, modifiers: usize) -> Option<Dice> {
        let PoolOp::Dice { count, faces } = &self.program[id] else { return None };
        let count = self.arg(count).filter(|count| count.is_whole() && count.range.low >= 0)?;
        let (most, has_gaps) = (count.range.high as u64, count.range.low < count.range.high);
        (0..modifiers).try_for_each(|_| self.visit(most))?;
        let (members, count) = (
            Members { has_gaps, ..Members::exactly(most, Range::ZERO) },
            has_gaps.then_some(count.total),
        );
        let written = if let Faces::Of(die) = faces { Some(kind(die)) } else { None };
        let Some(written @ Kind::Exploding(exploding)) = written else {
            return self.die(faces).and_then(|die| self.fresh(die, members, count));
        };
        // A die that explodes by itself is a plain one with `x`, but that it cannot be rolled again.
        let (((top, None), (0, None)), sides) = (
            (exploding_end(exploding, End::High), exploding_end(exploding, End::Low)),
            written.sides(),
        ) else {
            return None;
        };
        let mut dice =
            self.kindred(Kind::Standard(sides)).and_then(|die| self.fresh(die, members, count))?;
        let test =
            Some(Criterion::Compare(Comparison::Greater, i64::try_from(sides - top).ok()?.into()));
        let step = rules::Step::Explode {
            compound: true,
            penetrate: penetrates(exploding),
            again: Again { test, limit: None },
        };
        self.modify_each(&mut dice, &step, None)?;
        dice.members.die = None;
        Some(dice)
    }

    pub(super) fn die(&mut self, faces: &Faces<ValueId>) -> Option<Kindred> {
        self.steps(faces.steps() + cost::MOST_FOR_A_NODE * faces.operands().count() as u64)?;
        // The 0.25 of a `chance` is taken as written, since only whole numbers can be compiled.
        let die = faces
            .settle(&mut |&id| self.program[id].constant().map_or_else(|| self.constant(id), Ok));
        self.kindred(kind(&die.ok()??).clone())
    }

    fn kindred(&mut self, kind: Kind) -> Option<Kindred> {
        let listed = match kind {
            Kind::Standard(_) | Kind::Range { .. } => None,
            Kind::Listed(_) | Kind::Handful(_) if kind.sides() <= MAX_LISTED && !kind.lists() => {
                Some(
                    (1..=kind.sides())
                        .map(|position| kind.value_at(position).as_i64())
                        .collect::<Option<_>>()?,
                )
            }
            _ => return None,
        };
        let (low, high) = (kind.face_at(End::Low).as_i64()?, kind.face_at(End::High).as_i64()?);
        self.hold(Range::only(kind.sides() as i64));
        Some(Kindred { kind, faces: self.hold(Range { low, high }), listed })
    }

    /// As many dice as there are members, which have yet to be rolled.
    pub(super) fn fresh(
        &mut self,
        kindred: Kindred,
        members: Members,
        count: Option<Total>,
    ) -> Option<Dice> {
        let members = Members { range: kindred.faces, die: Some(kindred), ..members };
        let dice = Dice { count, ..Dice::of(members)? };
        self.node(|compiler| compiler.rolls(&dice, 1))?;
        self.dice = self.dice.checked_add(dice.members.most.checked_mul(self.times)?)?;
        Some(dice)
    }

    /// An explosion that adds dice needs to know how they will be scored.
    pub(super) fn modify_each(
        &mut self,
        dice: &mut Dice,
        step: &rules::Step,
        scored: Option<Score>,
    ) -> Option<()> {
        let (shown, faces) = (dice.members.range, dice.kindred.faces);
        let (step, range) = match step {
            rules::Step::Clamp { end, bound } => {
                let bound = self.hold(Range::only(bound.to_i64()?));
                (
                    Treatment::Clamp(*end, bound.low),
                    Operator::Pick(end.opposite()).bound(shown, bound)?,
                )
            }
            rules::Step::Reroll(again) => {
                let (test, limit) = self.again(dice, again, End::Low)?;
                (Treatment::Reroll { test, limit }, shown.hull(faces))
            }
            rules::Step::Explode { compound, penetrate, again } => {
                let score = if *compound { Score::Value } else { scored? };
                let (test, limit) = self.again(dice, again, End::High)?;
                let less = i64::from(*penetrate);
                let further = self.hold(Operator::Minus.bound(faces, Range::only(less))?);
                let added = score.bound(further).times(limit)?.hull(Range::ZERO);
                (
                    Treatment::Explode { test, limit, less, score },
                    Operator::Plus.bound(score.bound(shown), added)?,
                )
            }
            rules::Step::Rank { .. } | rules::Step::Filter { .. } | rules::Step::Joint(_) => {
                return None;
            }
        };
        dice.members.range = self.hold(range);
        dice.die.steps.push(step);
        Some(())
    }

    pub(super) fn test(&mut self, test: &Criterion) -> Option<Test> {
        let (low, high) = match test {
            Criterion::Compare(how, target) => {
                return Some(self.comparison(*how, target.as_i64()?));
            }
            Criterion::Between(low, high) => (low.to_i64()?, high.to_i64()?),
            Criterion::OneOf(_) | Criterion::Among { .. } | Criterion::Matched { .. } => {
                return None;
            }
        };
        self.hold(Range::only(low).hull(Range::only(high)));
        Some(Test { interval: Range { low, high }, inside: true })
    }

    fn comparison(&mut self, how: Comparison, target: i64) -> Test {
        self.hold(Range::only(target));
        let (low, high, inside) = match how {
            Comparison::Equal | Comparison::NotEqual => (target, target, how == Comparison::Equal),
            Comparison::AtLeast | Comparison::Less => {
                (target, i64::MAX, how == Comparison::AtLeast)
            }
            Comparison::AtMost | Comparison::Greater => {
                (i64::MIN, target, how == Comparison::AtMost)
            }
        };
        Test { interval: Range { low, high }, inside }
    }

    /// When a die is rolled again, which is at one end unless it is told, and how many times it may be.
    pub(super) fn again(&mut self, dice: &Dice, again: &Again, end: End) -> Option<(Test, u64)> {
        let kind = &dice.members.die.as_ref()?.kind;
        let usual = if end == End::High { kind.on_top() } else { kind.at_or_beyond(End::Low) };
        let test = self.test(again.test.as_ref().unwrap_or(&usual))?;
        let goes_on = dice.kindred.chance_of(test);
        let mut chance = 1.0;
        let limit = (0..=MAX_CHAIN).find(|&rolls| {
            let ends = Some(rolls) == again.limit || chance < NEGLIGIBLE;
            chance *= goes_on;
            ends
        })?;
        self.rolls(dice, limit)?;
        Some((test, limit))
    }

    /// Charges for rolling each of the dice so many times.
    fn rolls(&mut self, dice: &Dice, times: u64) -> Option<()> {
        let rolls = dice.members.most.checked_mul(times)?;
        if let Kind::Handful(handful) = dice.kindred.kind {
            // The roller draws its dice one by one, and is slow to see whether it could stop.
            self.steps(rolls.checked_mul(cost::STOPPING)?)?;
            return self.draws(rolls.checked_mul(handful.dice().into())?);
        }
        // Each roll may be a member that is totalled, counted and totalled again.
        self.steps(rolls.checked_mul(4)?)?;
        self.draws(rolls)
    }
}

impl Dice {
    /// Members that all came from one die, as dice that have had no step.
    pub(super) fn of(members: Members) -> Option<Self> {
        let kindred = members.die.clone()?;
        Some(Self { count: None, die: kindred.plan(), kindred, members })
    }
}

impl From<Dice> for Known {
    fn from(Dice { count, die, members, .. }: Dice) -> Self {
        let pool = match count {
            Some(count) => Pool::Counted(count.into(), die),
            None => Pool::Dice(members.most, die),
        };
        Self { pool, members }
    }
}

impl Kindred {
    pub(super) fn sides(&self) -> u64 {
        self.kind.sides()
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.kind == other.kind
    }

    /// A handful such as `d66` is several dice, and no deck.
    pub(super) fn can_be_dealt(&self) -> bool {
        !matches!(self.kind, Kind::Handful(_))
    }

    pub(super) fn plan(&self) -> Die {
        let first = if self.listed.is_some() { 0 } else { self.faces.low };
        Die {
            uniform: Uniform::new(first, self.sides()),
            listed: self.listed.as_deref().map(<[_]>::to_vec),
            steps: Vec::new(),
        }
    }

    /// The mean length of a chain of rolls, each of which goes on if it meets a test.
    pub(super) fn usual_chain(&self, test: Test) -> f64 {
        1.0 / (1.0 - self.chance_of(test))
    }

    fn chance_of(&self, test: Test) -> f64 {
        let (low, high) =
            (test.interval.low.max(self.faces.low), test.interval.high.min(self.faces.high));
        let inside = if low <= high { high.abs_diff(low) + 1 } else { 0 };
        let matching = match &self.listed {
            Some(values) => values.iter().filter(|value| test.holds(**value)).count() as u64,
            None if test.inside => inside,
            None => self.sides() - inside,
        };
        matching as f64 / self.sides() as f64
    }
}
