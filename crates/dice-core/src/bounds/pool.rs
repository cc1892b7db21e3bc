//! Bounds on the members of a pool, and on how many there are.

use super::{Interval, Ranges};
use crate::die::kind::Kind;
use crate::program::{Faces, PoolId, PoolOp, Term, ValueId};
use crate::rules::{Arg, Choice, Comparison, Criterion, End, Modifier, Pattern, Question, Test};
use crate::sort;
use crate::{Die, Number};

/// Past this many kinds of member, they are treated as one.
const MAX_GROUPS: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Pool(Vec<Group>);

#[derive(Clone, Copy, Debug)]
struct Group {
    count: Interval,
    value: Interval,
    /// What a fresh roll of a member's die may be.
    fresh: Interval,
    /// Whether the members are all of one die, numbered in steps of 1, and still whole numbers.
    is_plain: bool,
}

impl Pool {
    fn of_total(value: Interval) -> Self {
        Self::of_totals(Interval::exactly(Number::ONE), value)
    }

    fn of_totals(count: Interval, value: Interval) -> Self {
        Self(vec![Group { count: natural(count), value, fresh: Interval::ANY, is_plain: false }])
    }

    fn unknown() -> Self {
        Self::of_totals(Interval::ANY, Interval::ANY)
    }

    /// One pool or the other.
    fn or(self, other: Self) -> Self {
        let count = self.size().hull(other.size());
        Self(Vec::from_iter(self.join(other).merged().map(|group| Group {
            count,
            is_plain: false,
            ..group
        })))
    }

    /// The pool with any of its members dropped.
    fn thinned(self) -> Self {
        self.each(|group| group.count = group.count.hull(Interval::ZERO))
    }

    pub(super) fn total(&self) -> Interval {
        self.0.iter().fold(Interval::ZERO, |sum, group| sum.plus(group.count.times(group.value)))
    }

    pub(super) fn size(&self) -> Interval {
        self.0.iter().fold(Interval::ZERO, |size, group| size.plus(group.count))
    }

    pub(super) fn kinds(&self) -> Vec<Interval> {
        self.0
            .iter()
            .filter(|group| group.count != Interval::ZERO)
            .map(|group| group.value)
            .collect()
    }

    fn join(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        if self.0.len() > MAX_GROUPS { Self(self.merged().into_iter().collect()) } else { self }
    }

    fn merged(&self) -> Option<Group> {
        self.0.iter().copied().reduce(|a, b| Group {
            count: a.count.plus(b.count),
            value: a.value.hull(b.value),
            fresh: a.fresh.hull(b.fresh),
            is_plain: false,
        })
    }

    fn rank(self, choice: Choice, end: End, chosen: Interval) -> Self {
        let Some(all) = self.merged() else { return self };
        let (count, end) = match choice {
            Choice::Keep => (all.count.extreme(End::Low, chosen), end),
            Choice::Drop => (natural(all.count.plus(chosen.negated())), end.opposite()),
        };
        let ranked =
            count.only().filter(|_| self.0.len() > 1).and_then(|kept| self.ranked(end, kept, all));
        ranked.unwrap_or_else(|| Self(vec![Group { count, ..all }]))
    }

    /// The member at each rank lies between the floor at that rank and the ceiling at that rank.
    fn ranked(&self, end: End, kept: Number, all: Group) -> Option<Self> {
        // An absent floor sorts below every number, and an absent ceiling above.
        let sorted = |of: fn(&Interval) -> Option<Number>, absent_is_high: bool| {
            let ends =
                self.0.iter().map(|group| Some((of(&group.value), group.count.only()?.to_i64()?)));
            let mut ends: Vec<_> = ends.collect::<Option<_>>()?;
            sort::by_key(&mut ends, |(end, _)| (absent_is_high && end.is_none(), *end));
            if end == End::Low {
                ends.reverse();
            }
            Some(ends)
        };
        let (mut floors, mut ceilings) =
            (sorted(|range| range.min, false)?, sorted(|range| range.max, true)?);
        let (mut left, mut groups) = (kept.to_i64()?, Vec::new());
        while left > 0 {
            let (floor, ceiling) = (floors.last_mut()?, ceilings.last_mut()?);
            let count = left.min(floor.1).min(ceiling.1);
            let value = Interval::new(floor.0, ceiling.0);
            groups.push(Group { count: Interval::exactly(count.into()), value, ..all });
            (left, floor.1, ceiling.1) = (left - count, floor.1 - count, ceiling.1 - count);
            floors.pop_if(|floor| floor.1 == 0);
            ceilings.pop_if(|ceiling| ceiling.1 == 0);
        }
        Some(Self::default().join(Self(groups)))
    }

    fn each(mut self, change: impl Fn(&mut Group)) -> Self {
        self.0.iter_mut().for_each(change);
        self
    }
}

impl Group {
    /// What a member may be once it no longer passes a test, by default of its `end` face.
    fn failing(&self, bounds: Interval, test: Option<&Test<ValueId>>, end: End) -> Interval {
        let face = if end == End::High { self.fresh.max } else { self.fresh.min };
        let test = test.map_or_else(
            || Some(Criterion::Compare(Comparison::Equal, face?.into())),
            Test::written,
        );
        let Some(test) = test.filter(|_| self.is_plain) else { return bounds };
        // A test is a few intervals, so the first face that fails it is an end or next to a target.
        let targets = match &test {
            Criterion::Compare(_, target) => target.as_number().into_iter().collect(),
            Criterion::Between(low, high) => vec![*low, *high],
            Criterion::OneOf(set) => set.to_vec(),
            Criterion::Among { .. } | Criterion::Matched { .. } => return bounds,
        };
        let near = targets.into_iter().flat_map(|target| {
            let whole = target.numerator().div_euclid(target.denominator());
            [-1, 0, 1].map(|step| Number::from(whole.saturating_add(step)))
        });
        let faces = near.chain(bounds.min).chain(bounds.max);
        let faces =
            faces.filter(|&face| bounds.contains(face) && test.matches(&face.into()) == Ok(false));
        match (faces.map(Interval::exactly).reduce(Interval::hull), bounds.min.and(bounds.max)) {
            (Some(failing), Some(_)) => failing,
            _ => bounds,
        }
    }

    fn explode(
        &mut self,
        compound: bool,
        less: bool,
        test: Option<&Test<ValueId>>,
        limit: Option<Interval>,
    ) {
        let further = self.fresh.plus(Interval::exactly((-i64::from(less)).into()));
        let times = Interval::new(Some(Number::ZERO), limit.and_then(|limit| limit.max));
        if compound {
            // A die that stops at once has failed the test, and any other gains at least one roll.
            let stopped = match limit {
                None => self.failing(self.value, test, End::High),
                Some(_) => self.value,
            };
            let some_times = times.extreme(End::High, Interval::exactly(Number::ONE));
            self.value = stopped.hull(self.value.plus(some_times.times(further)));
        } else {
            self.count = self.count.plus(self.count.times(times));
            self.value = self.value.hull(further);
        }
    }
}

impl Ranges<'_> {
    pub(super) fn find_pool(&self, op: &PoolOp) -> Pool {
        match op {
            PoolOp::Dice { count, faces } => self.dice(count, faces),
            PoolOp::Members(all) => all
                .iter()
                .fold(Pool::default(), |pool, &one| pool.join(Pool::of_total(self.value(one)))),
            PoolOp::Repeat { times, body } => Pool::of_totals(self.arg(times), self.value(*body)),
            PoolOp::Modified { pool, modifiers } => {
                let pool = self.pool(*pool).clone();
                modifiers.iter().fold(pool, |pool, modifier| self.modify(pool, modifier))
            }
            PoolOp::Join(terms) => terms.iter().fold(Pool::default(), |pool, term| {
                pool.join(match *term {
                    Term::Pool(more) => self.pool(more).clone(),
                    Term::Member(sign, one) => Pool::of_total(self.value(one).signed(sign)),
                })
            }),
            PoolOp::Label(inner, _) => self.pool(*inner).clone(),
            PoolOp::Local(slot) => self.program[*slot]
                .bound
                .map_or_else(Pool::unknown, |bound| self.pool(bound).clone()),
            PoolOp::Draw { count, faces } => self.dice(count, faces).each(|group| {
                group.count = natural(group.count.extreme(End::Low, self.sides(faces)))
            }),
            PoolOp::Take { count, pool } => Pool::of_totals(
                self.arg(count).extreme(End::Low, self.pool(*pool).size()),
                self.member(*pool),
            ),
            PoolOp::Bag(faces) => self
                .dice(&Arg::Written(Number::ONE), faces)
                .each(|group| group.count = natural(self.sides(faces))),
            PoolOp::Range(low, high) => {
                let (low, high) = (self.value(*low), self.value(*high));
                let count = high.plus(low.negated()).plus(Interval::exactly(Number::ONE));
                Pool::of_totals(count, low.hull(high))
            }
            PoolOp::Each(each) => {
                let results = Pool::of_totals(self.pool(each.pool).size(), self.value(each.body));
                if each.filter.is_some() { results.thinned() } else { results }
            }
            PoolOp::Control(control) => self
                .branches(control)
                .map(|branch| self.pool(branch).clone())
                .reduce(Pool::or)
                .unwrap_or_else(Pool::unknown),
        }
    }

    fn sides(&self, faces: &Faces<ValueId>) -> Interval {
        let whole = |number: u64| Interval::exactly((number as i64).into());
        match faces {
            Faces::Of(die) if die.kind.is_defined() => Interval::ANY,
            Faces::Of(die) => whole(die.sides()),
            Faces::Sides(sides) => self.value(*sides),
            Faces::Counted(runs) => runs.iter().fold(Interval::ZERO, |sides, (run, count)| {
                sides.plus(natural(self.arg(count)).times(whole(run.len() as u64)))
            }),
            Faces::Chance(_) => Interval::ANY,
        }
    }

    fn dice(&self, count: &Arg<ValueId>, faces: &Faces<ValueId>) -> Pool {
        let (value, is_plain) = match faces {
            &Faces::Of(Die { kind: Kind::Defined { function, .. }, .. }) => {
                (self.calls.get(function as usize).copied().unwrap_or(Interval::ANY), false)
            }
            Faces::Counted(_) => {
                let each = faces
                    .counted()
                    .map(|face| face.value().as_number().map_or(Interval::ANY, Interval::exactly));
                (each.reduce(Interval::hull).unwrap_or(Interval::ANY), false)
            }
            Faces::Chance(_) => (Interval::TRUTH, false),
            Faces::Of(die) => (
                Interval::new(die.kind.bound(End::Low), die.kind.bound(End::High)),
                matches!(die.kind, Kind::Standard(_) | Kind::Range { .. }),
            ),
            Faces::Sides(sides) => {
                let top = self.value(*sides).max.map(|top| top.max(Number::ONE));
                (Interval::new(Some(Number::ONE), top), false)
            }
        };
        Pool(vec![Group { count: natural(self.arg(count)), value, fresh: value, is_plain }])
    }

    fn modify(&self, pool: Pool, modifier: &Modifier<ValueId>) -> Pool {
        match modifier {
            Modifier::Rank { choice, end, count } => {
                pool.rank(*choice, *end, natural(self.arg(count)))
            }
            Modifier::Filter { choice, test } => {
                let top = Interval::new(None, highest_kept(*choice, test));
                pool.thinned().each(|group| {
                    group.value = group
                        .value
                        .extreme(End::Low, Interval::new(top.max.or(group.value.min), top.max));
                    group.is_plain &= top.max.is_none_or(Number::is_whole);
                })
            }
            Modifier::Explode { compound, penetrate, test, limit } => {
                let limit = limit.as_ref().map(|limit| natural(self.arg(limit)));
                pool.each(|group| group.explode(*compound, *penetrate, test.as_ref(), limit))
            }
            Modifier::RerollAlways { test, limit: None } => pool.each(|group| {
                group.value = group.failing(group.value.hull(group.fresh), test.as_ref(), End::Low);
            }),
            Modifier::Reroll { .. }
            | Modifier::RerollAlways { .. }
            | Modifier::RerollLowest { .. }
            | Modifier::Unique => pool.each(|group| group.value = group.value.hull(group.fresh)),
            Modifier::Clamp { end, bound: written } => {
                let bound = self.arg(written);
                pool.each(|group| {
                    group.value = group.value.extreme(end.opposite(), bound);
                    group.is_plain &= written.written().is_some_and(Number::is_whole);
                })
            }
            Modifier::First { choice, count } => {
                let all = Pool(Vec::from_iter(pool.merged()));
                all.rank(*choice, End::High, natural(self.arg(count)))
            }
            Modifier::Cancel { .. } => pool.thinned(),
            Modifier::Critical { .. } | Modifier::Sort { .. } => pool,
        }
    }

    pub(super) fn answer(&self, pool: PoolId, question: &Question<ValueId>) -> Interval {
        let pool = self.pool(pool).clone();
        let size = pool.size();
        let one = Interval::exactly(Number::ONE);
        let member = |pool: Pool| {
            let value = pool.merged().map_or(Interval::ZERO, |group| group.value);
            if pool.size().contains(Number::ZERO) { value.hull(Interval::ZERO) } else { value }
        };
        match question {
            Question::Size => size,
            Question::Count { failure: None, .. } => size.hull(Interval::ZERO),
            Question::Count { .. } => size.hull(size.negated()),
            Question::Nth(place) => {
                let above = natural(self.arg(place).plus(one.negated()));
                member(pool.rank(Choice::Drop, End::High, above).rank(Choice::Keep, End::High, one))
            }
            Question::Lowest => member(pool.rank(Choice::Keep, End::Low, one)),
            Question::Pattern(Pattern::Sorted | Pattern::Sets) => Interval::ANY,
            Question::Pattern(Pattern::Matches | Pattern::Straight | Pattern::Distinct) => {
                size.hull(size.extreme(End::Low, one))
            }
        }
    }
}

/// A number that nothing which a filter keeps is above.
fn highest_kept(choice: Choice, test: &Test<ValueId>) -> Option<Number> {
    match (choice, test.written()?) {
        (_, Criterion::Compare(comparison, target)) => {
            let keeps = if choice == Choice::Keep { comparison } else { comparison.negated() };
            target.as_number().filter(|_| !keeps.holds(std::cmp::Ordering::Greater))
        }
        (Choice::Keep, Criterion::Between(_, high)) => Some(high),
        (Choice::Keep, Criterion::OneOf(set)) => set.last().copied(),
        (Choice::Drop, _) | (_, Criterion::Among { .. } | Criterion::Matched { .. }) => None,
    }
}

/// A count that is below 0 is an error, and so not a result.
fn natural(count: Interval) -> Interval {
    count.extreme(End::High, Interval::ZERO)
}
