//! Values that are not whole numbers, and operations that lanes do not have.
//!
//! Both are settled when the kernel is compiled, by the roller's own rules. `floor(3d6*1.5)` is a table of
//! sixteen products, and then one of their floors.

use std::collections::BTreeMap;

use dice_core::{Result, Value};

use super::{Bounded, Compiler};
use crate::kernel::coding::{Coding, Part};
use crate::kernel::plan::{Operator, Range, Total};

/// The most entries in one table, and in all.
const MAX_ENTRIES: i64 = 1 << 14;
const MAX_ALL_ENTRIES: i64 = 1 << 17;

/// A value, as a number that stands for it.
pub(super) struct Coded {
    pub(super) total: Total,
    pub(super) range: Range,
    pub(super) coding: Coding,
}

impl Coded {
    pub(super) fn constant(value: Value) -> Self {
        let (code, coding) = value
            .as_i64()
            .map_or_else(|| (0, Coding::Listed([value].into())), |whole| (whole, Coding::Whole));
        Self { total: Total::Constant(code), range: Range::only(code), coding }
    }

    pub(super) fn is_whole(&self) -> bool {
        matches!(self.coding, Coding::Whole)
    }

    pub(super) fn has_symbols(&self) -> bool {
        matches!(self.coding, Coding::Symbols { .. })
    }
}

impl From<Bounded> for Coded {
    fn from((total, range): Bounded) -> Self {
        Self { total, range, coding: Coding::Whole }
    }
}

impl Compiler<'_> {
    /// Uses the operator if there is one and it cannot fail on these two, and otherwise a table of the rule.
    pub(super) fn combine(
        &mut self,
        left: Coded,
        operator: Option<Operator>,
        right: Coded,
        rule: impl Fn(&Value, &Value) -> Result<Value>,
    ) -> Option<Coded> {
        let fits = |operator: &Operator| {
            left.is_whole() && right.is_whole() && operator.bound(left.range, right.range).is_some()
        };
        match operator.filter(fits) {
            Some(operator) => self
                .join((left.total, left.range), operator, (right.total, right.range))
                .map(Coded::from),
            None => self.tabulate(vec![left, right], |both| rule(&both[0], &both[1])),
        }
    }

    /// Declines if the rule fails for any codes, even some that cannot be rolled.
    pub(super) fn tabulate(
        &mut self,
        operands: Vec<Coded>,
        rule: impl Fn(&[Value]) -> Result<Value>,
    ) -> Option<Coded> {
        // A table takes in the plans of its operands, so a chain of them nests.
        self.deepen(1)?;
        let all = self.tuple(operands)?;
        let entries = all.range.span().filter(|&entries| entries <= MAX_ENTRIES)?;
        self.entries =
            self.entries.checked_add(entries.checked_mul(1 + all.coding.bulk() as i64 / 256)?)?;
        if self.entries > MAX_ALL_ENTRIES {
            return None;
        }
        let result = |code| rule(all.coding.value(code).as_tuple()?).ok();
        let results = (all.range.low..=all.range.high).map(result).collect::<Option<Vec<_>>>()?;
        let (table, coding) = match results.iter().map(Value::as_i64).collect() {
            Some(wholes) => (wholes, Coding::Whole),
            None => listed(results),
        };
        let range = self.hold(table.iter().map(|&code| Range::only(code)).reduce(Range::hull)?);
        Some(Coded {
            total: Total::Lookup(Box::new(all.total), all.range.low, table),
            range,
            coding,
        })
    }

    pub(super) fn tuple(&mut self, values: Vec<Coded>) -> Option<Coded> {
        let (mut code, mut unit, mut parts) = ((Total::Constant(0), Range::ZERO), 1, Vec::new());
        for Coded { total, range, coding } in values {
            let part = Part::new(coding, range)?;
            // A part that has one value adds no digit.
            if part.span > 1 {
                let mut digit = self.moved((total, range), 0)?;
                if unit > 1 {
                    digit = self.with_constant(digit, Operator::Times, unit)?;
                    digit = self.join(code, Operator::Plus, digit)?;
                }
                (code, unit) = (digit, unit.checked_mul(part.span)?);
            }
            parts.push(part);
        }
        Some(Coded { total: code.0, range: code.1, coding: Coding::Tuple(parts.into()) })
    }

    /// One value where a condition holds, and another where it does not.
    pub(super) fn either(
        &mut self,
        condition: Total,
        then: Coded,
        otherwise: Coded,
    ) -> Option<Coded> {
        let are_whole = then.is_whole() && otherwise.is_whole();
        let (mut first, mut second) =
            ((then.total, then.range), (otherwise.total, otherwise.range));
        let mut coding = Coding::Whole;
        if !are_whole {
            let parts = [Part::new(then.coding, first.1)?, Part::new(otherwise.coding, second.1)?];
            (first, second) = (self.moved(first, 0)?, self.moved(second, parts[0].span)?);
            coding = Coding::Either(parts.into());
        }
        Some(Coded {
            total: Total::If(Box::new([condition, first.0, second.0])),
            range: first.1.hull(second.1),
            coding,
        })
    }

    /// Shifts some codes to start at a number.
    fn moved(&mut self, (total, range): Bounded, low: i64) -> Option<Bounded> {
        match (total, low.checked_sub(range.low)?) {
            (total, 0) => Some((total, range)),
            (Total::Constant(_), _) => Some((Total::Constant(low), self.hold(Range::only(low)))),
            (total, shift) => self.with_constant((total, range), Operator::Plus, shift),
        }
    }

    fn with_constant(&mut self, left: Bounded, operator: Operator, number: i64) -> Option<Bounded> {
        let range = self.hold(Range::only(number));
        self.join(left, operator, (Total::Constant(number), range))
    }
}

/// A code for each of some values, which is the same for equal ones.
pub(super) fn listed(values: Vec<Value>) -> (Vec<i64>, Coding) {
    let mut codes: BTreeMap<_, _> = values.iter().map(|value| (value, 0)).collect();
    codes.values_mut().zip(0..).for_each(|(code, place)| *code = place);
    (
        values.iter().map(|value| codes[value]).collect(),
        Coding::Listed(codes.into_keys().cloned().collect()),
    )
}
