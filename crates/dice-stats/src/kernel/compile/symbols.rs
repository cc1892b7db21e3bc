//! Dice whose faces are not whole numbers. Symbols are counted in the bit fields of one number, so that
//! they add up as numbers do.

use std::collections::BTreeSet;
use std::sync::Arc;

use dice_core::internals::program::{Faces, Op, PoolId, PoolOp, ValueId};
use dice_core::internals::{Kind, Yields, kind, rules};
use dice_core::{Symbols, Text, Value};

use super::coded::listed;
use super::dice::MAX_LISTED;
use super::{Coded, Compiler};
use crate::kernel::coding::Coding;
use crate::kernel::faces::Uniform;
use crate::kernel::plan::{Die, Operator, Pool, Range, Score, Total};

/// The most dice whose every sequence of faces could fit a table.
const MAX_TABULATED: u64 = 14;

impl Compiler<'_> {
    /// Whether a pool is a plain term of such dice.
    pub(super) fn has_other_faces(&self, id: PoolId) -> bool {
        let is_other = |faces: Vec<Value>| faces.iter().any(|face| face.as_i64().is_none());
        matches!(&self.program[id], PoolOp::Dice { faces: Faces::Of(die), .. } if faces_of(kind(die)).is_some_and(is_other))
    }

    /// Their total.
    pub(super) fn other_dice(&mut self, id: PoolId) -> Option<Coded> {
        let PoolOp::Dice { count, faces: Faces::Of(die) } = &self.program[id] else { return None };
        let (count, faces) = (self.amount(count).filter(|&count| count > 0)?, faces_of(kind(die))?);
        let sizes = faces.iter().map(dice_core::internals::bulk).max()?;
        self.draws(count)
            .and(self.visit(count))
            .and(self.steps(count.checked_mul(sizes)?.checked_mul(4)?))?;
        self.dice = self.dice.checked_add(count.checked_mul(self.times)?)?;
        self.hold(Range::only(faces.len() as i64));
        let sum = |count, codes: Vec<i64>| {
            let range =
                codes.iter().map(|&code| Range::only(code)).reduce(Range::hull)?.times(count)?;
            let die = Die {
                uniform: Uniform::new(0, codes.len() as u64),
                listed: Some(codes),
                steps: Vec::new(),
            };
            Some((Total::Sum(Pool::Dice(count, die), Score::Value), range))
        };
        if kind(die).yields() == Yields::SYMBOLS {
            let names = self.symbol_names();
            let bits = Some(62 / names.len().max(4) as u32).filter(|&bits| bits > 0)?;
            let each = || faces.iter().filter_map(Value::as_symbols);
            let most = each()
                .flat_map(Symbols::iter)
                .map(|(_, count)| count)
                .max()
                .unwrap_or(0)
                .checked_mul(count)?;
            let packed = |face: &Symbols| {
                names.iter().rfold(0, |code, name| code << bits | face.count(name) as i64)
            };
            let (total, range) =
                sum(count, (most >> bits == 0).then(|| each().map(packed).collect())?)?;
            return Some(Coded { total, range, coding: Coding::Symbols { names, bits, most } });
        }
        let (codes, coding) = listed(faces);
        let one = |_| {
            sum(1, codes.clone()).map(|(total, range)| Coded {
                total,
                range,
                coding: coding.clone(),
            })
        };
        let dice = (0..Some(count).filter(|&count| count <= MAX_TABULATED)?)
            .map(one)
            .collect::<Option<_>>()?;
        self.tabulate(dice, |members| rules::total(members, kind(die).lists()))
    }

    pub(super) fn add_symbols(&mut self, left: Coded, right: Coded) -> Option<Coded> {
        let (Coding::Symbols { names, bits, most }, Coding::Symbols { most: more, .. }) =
            (left.coding, right.coding)
        else {
            return None;
        };
        let most = Some(most + more).filter(|most| most >> bits == 0)?;
        let (total, range) =
            self.join((left.total, left.range), Operator::Plus, (right.total, right.range))?;
        let coding = Coding::Symbols { names, bits, most };
        self.steps(coding.bulk().checked_mul(2)?)?;
        Some(Coded { total, range, coding })
    }

    pub(super) fn count_symbols(&mut self, of: ValueId, wanted: &[Text]) -> Option<Coded> {
        let of = self.value(of)?;
        self.steps(of.coding.bulk().checked_mul(wanted.len() as u64)?)?;
        let Coding::Symbols { names, bits, most } = &of.coding else {
            return self
                .tabulate(vec![of], |only| rules::symbols(&only[0], wanted).map(Value::from));
        };
        let fields = (0..)
            .step_by(*bits as usize)
            .zip(names.iter())
            .filter(|(_, name)| wanted.contains(name));
        let shifts: Vec<_> = fields.map(|(shift, _)| shift).collect();
        let range = Range { low: 0, high: (most * shifts.len() as u64) as i64 };
        Some((Total::Fields(of.total.into(), shifts, (1 << bits) - 1), range).into())
    }

    /// Every symbol on the dice of the roll, so that all its sums have the same fields.
    fn symbol_names(&mut self) -> Arc<[Text]> {
        let program = self.program;
        let find = || {
            let faces = program.ids().filter_map(|id| match &program[id] {
                Op::Pool(PoolOp::Dice { faces: Faces::Of(die), .. }) => faces_of(kind(die)),
                Op::Pool(_) | Op::Value(_) => None,
            });
            let mut names = BTreeSet::new();
            for face in faces.flatten() {
                names.extend(
                    face.as_symbols()
                        .into_iter()
                        .flat_map(Symbols::iter)
                        .map(|(name, _)| Text::from(name)),
                );
            }
            names.into_iter().collect()
        };
        self.symbols.get_or_insert_with(find).clone()
    }
}

/// The value at each position of a die whose faces are listed, if they are few enough.
fn faces_of(kind: &Kind) -> Option<Vec<Value>> {
    let is_listed = matches!(kind, Kind::Listed(_)) && kind.sides() <= MAX_LISTED;
    is_listed.then(|| (1..=kind.sides()).map(|position| kind.value_at(position)).collect())
}
