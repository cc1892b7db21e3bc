//! Bounds on a result, found without rolling: interval arithmetic over the program.

#[allow(missing_docs, reason = "visible only through `internals`")]
mod interval;
mod pool;

use std::collections::BTreeSet;

pub use interval::Interval;
use pool::Pool;

use crate::expr::resolve::resolve_pool;
use crate::program::{Control, Id, Op, PoolId, Program, ValueId, ValueOp};
use crate::rules::{Arg, End, Sign, Unary};
use crate::yields::Yields;
use crate::{Expr, Number};

/// The least and the most that a result can be; see [`Expr::bounds`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    min: Option<Number>,
    max: Option<Number>,
}

impl Bounds {
    /// A number that no result is below.
    pub fn min(&self) -> Option<Number> {
        self.min
    }

    /// A number that no result is above.
    pub fn max(&self) -> Option<Number> {
        self.max
    }

    /// Whether the number lies within the bounds.
    pub fn contains(&self, number: Number) -> bool {
        Interval::new(self.min, self.max).contains(number)
    }
}

impl Expr {
    /// Numbers that no result lies outside. They are tight for ordinary rolls, and absent where
    /// there is none, as for dice that explode without end, or a result that is not a number.
    ///
    /// ```
    /// use dice_core::{Expr, ready};
    ///
    /// let bounds = (Expr::dice(4, ready::d6())?.drop_lowest(1)? + 2).bounds();
    /// assert_eq!((bounds.min(), bounds.max()), (Some(5.into()), Some(20.into())));
    /// assert_eq!(Expr::from(ready::d6x()).bounds().max(), None);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    pub fn bounds(&self) -> Bounds {
        let of_root = |program| Ranges::of(program).value(program.root());
        let Interval { min, max } =
            self.resolve().map(|it| &it.program).map_or(Interval::ANY, of_root);
        Bounds { min, max }
    }
}

/// The bounds of how many members a pool has, and of each kind of them.
pub(crate) fn member_ranges(pool: &Expr) -> (Interval, Vec<Interval>) {
    let Some((program, pool)) = resolve_pool(pool) else { return (Interval::ANY, Vec::new()) };
    let ranges = Ranges::of(&program);
    (ranges.pool(pool).size(), ranges.pool(pool).kinds())
}

/// The bounds of every node of a program.
#[derive(Debug)]
pub struct Ranges<'a> {
    program: &'a Program,
    /// By node.
    all: Vec<Range>,
    /// By function: what its calls are taken to lie within.
    calls: Vec<Interval>,
}

#[derive(Debug)]
struct Range {
    /// Of a value, or of a pool's total.
    total: Interval,
    /// Empty for a value.
    members: Pool,
}

impl<'a> Ranges<'a> {
    /// Works them out in one pass, or in a few if there are functions.
    ///
    /// The results of a function are first guessed from the branches that make no call. If its body
    /// keeps within the guess whenever its calls do, then every call that ends does. Otherwise the end
    /// that was passed is given up: `if hp<=0 then 0 else 1+rounds(hp-d6)` is at least 0, and has no top.
    pub fn of(program: &'a Program) -> Self {
        const MAX_GUESSES: usize = 6;
        let unknown = Self::assuming(program, vec![Interval::ANY; program.functions().len()]);
        if program.functions().is_empty() {
            return unknown;
        }
        let bodies = || program.functions().iter().map(|function| function.body);
        let mut guesses: Vec<_> = bodies().map(|body| unknown.without_calls(body)).collect();
        for _ in 0..MAX_GUESSES {
            let ranges = Self::assuming(program, guesses.clone());
            for (guess, found) in guesses.iter_mut().zip(bodies().map(|body| ranges.value(body))) {
                let both = guess.hull(found);
                *guess = Interval::new(
                    guess.min.filter(|_| both.min == guess.min),
                    guess.max.filter(|_| both.max == guess.max),
                );
            }
            if guesses == ranges.calls {
                return ranges;
            }
        }
        unknown
    }

    /// Holds those branches of a node that have some bound even if calls have none.
    fn without_calls(&self, body: Id) -> Interval {
        let (mut pending, mut seen, mut all) = (vec![body], BTreeSet::new(), None::<Interval>);
        while let Some(id) = pending.pop() {
            match &self.program[id] {
                Op::Value(ValueOp::Control(control)) => pending
                    .extend(control.branches().map(Id::from).filter(|&branch| seen.insert(branch))),
                _ if self.value(id) == Interval::ANY => {}
                _ => all = Some(all.map_or(self.value(id), |all| all.hull(self.value(id)))),
            }
        }
        all.unwrap_or(Interval::ANY)
    }

    fn assuming(program: &'a Program, calls: Vec<Interval>) -> Self {
        let mut ranges = Self { program, all: Vec::with_capacity(program.ids().len()), calls };
        for id in program.ids() {
            let (total, members) = match &program[id] {
                Op::Value(op) => (ranges.find_value(op), Pool::default()),
                Op::Pool(op) => {
                    let members = ranges.find_pool(op);
                    (members.total(), members)
                }
            };
            let is_number = program.about(id).yields.may_be(Yields::NUMBER);
            ranges
                .all
                .push(Range { total: if is_number { total } else { Interval::ANY }, members });
        }
        ranges
    }

    /// Holds a value, or the total of a pool, whenever that is a number.
    pub fn value(&self, id: impl Into<Id>) -> Interval {
        self.all[id.into().index()].total
    }

    /// Holds a written or computed number.
    pub fn arg(&self, arg: &Arg<ValueId>) -> Interval {
        match arg {
            Arg::Written(number) => Interval::exactly(*number),
            Arg::Computed(id) => self.value(*id),
        }
    }

    /// A number that no member of a pool is below.
    pub fn least_member(&self, pool: PoolId) -> Option<Number> {
        self.pool(pool).kinds().iter().map(|kind| kind.min).min()?
    }

    /// A condition of a run that is 0 however the dice fall.
    pub fn impossible_condition(&self, run: Id) -> Option<ValueId> {
        let mut conditions =
            self.program.links(run).0.into_iter().filter_map(|link| link.condition);
        conditions.find(|&condition| self.value(condition) == Interval::ZERO)
    }

    /// Holds each member of a pool.
    fn member(&self, pool: PoolId) -> Interval {
        self.pool(pool).kinds().into_iter().reduce(Interval::hull).unwrap_or(Interval::ANY)
    }

    fn pool(&self, id: impl Into<Id>) -> &Pool {
        &self.all[id.into().index()].members
    }

    /// The branches of a choice that can be taken.
    fn branches<B: Copy>(&self, control: &Control<B>) -> impl Iterator<Item = B> {
        let verdict = match control {
            Control::If { condition, .. } => self.value(*condition).only(),
            _ => None,
        };
        let taken = verdict.map(|verdict| usize::from(verdict == Number::ZERO));
        control
            .branches()
            .enumerate()
            .filter(move |(at, _)| taken.is_none_or(|taken| taken == *at))
            .map(|(_, branch)| branch)
    }

    /// A result that may not be a number has no bounds, since its leaves have none.
    fn find_value(&self, op: &ValueOp) -> Interval {
        match *op {
            ValueOp::Constant(ref value) => {
                value.as_number().map_or(Interval::ANY, Interval::exactly)
            }
            ValueOp::Variable(number) => number.map_or(Interval::ANY, Interval::exactly),
            ValueOp::Tuple(_) => Interval::ANY,
            ValueOp::Local(slot) => {
                match (self.program[slot].bound, self.program[slot].member_of) {
                    (Some(bound), _) => self.value(bound),
                    (None, Some(pool)) => self.member(pool),
                    (None, None) => Interval::ANY,
                }
            }
            ValueOp::Fold { start, function, .. } => {
                self.value(start).hull(self.calls[function.index()])
            }
            ValueOp::Total(pool) => self.value(pool),
            ValueOp::Ask { pool, ref question } => self.answer(pool, question),
            ValueOp::Wins(ours, theirs) => {
                let pairs = self.pool(ours).size().extreme(End::Low, self.pool(theirs).size());
                pairs.hull(Interval::ZERO)
            }
            ValueOp::Sum(ref terms) => terms.iter().fold(Interval::ZERO, |total, &(sign, term)| {
                total.plus(self.value(term).signed(sign))
            }),
            ValueOp::Product(ref factors) => {
                let one = Interval::exactly(Number::ONE);
                factors.iter().fold(one, |product, &(by, next)| product.by(by, self.value(next)))
            }
            ValueOp::Unary(Unary::Negate, operand) => self.value(operand).negated(),
            ValueOp::Unary(Unary::Abs, operand) => self.value(operand).abs(),
            ValueOp::Unary(Unary::Not, _) | ValueOp::Logic(..) => Interval::TRUTH,
            ValueOp::Compare(comparison, left, right) => {
                let difference = self.value(left).plus(self.value(right).signed(Sign::Minus));
                let settled = difference.settles(comparison, Number::ZERO);
                settled.map_or(Interval::TRUTH, |truth| Interval::exactly(i64::from(truth).into()))
            }
            ValueOp::Power(base, exponent) => self.value(base).power(self.value(exponent)),
            ValueOp::Round { mode, value, ref places } => {
                self.value(value).rounded(mode, self.arg(places))
            }
            ValueOp::Extreme(end, ref all) => {
                let all = all.iter().map(|&total| self.value(total));
                all.reduce(|a, b| a.extreme(end, b)).unwrap_or(Interval::ANY)
            }
            ValueOp::Label(inner, _) => self.value(inner),
            ValueOp::Control(Control::Call { function, .. }) => self.calls[function.index()],
            ValueOp::Control(ref control) => self
                .branches(control)
                .map(|branch| self.value(branch))
                .reduce(Interval::hull)
                .unwrap_or(Interval::ANY),
            ValueOp::Symbols { .. } => Interval::new(Some(Number::ZERO), None),
        }
    }
}
