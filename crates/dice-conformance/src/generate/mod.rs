//! Seeded expressions from the whole grammar, with dice small enough to enumerate.

mod cards;
mod choices;
mod forms;
mod games;
mod loops;
mod spellings;

use dice_core::{
    Die, Exploding, Explosion, Expr, Face, Number, Randomness, Reroll, Result, Roller, Rounding,
    Seeded, Symbols, Test, Value, ready,
};

pub use forms::Nestings;
use games::Callable;
pub use spellings::Question;

/// Names, labels and texts, some of which need quoting.
const WORDS: [&str; 12] =
    ["a", "p", "r", "A", "d", "if", "dF2", "max", "a b", "é\"\\", "]\n", "ｘ"];

/// Makes expressions with the builders.
#[derive(Debug)]
pub struct Generator {
    roller: Roller<Seeded>,
    /// The `let` names in force, and whether each is a pool.
    names: Vec<(Expr, bool)>,
    /// The definitions that may be called.
    callable: Vec<Callable>,
}

impl Generator {
    /// The same seed gives the same expressions.
    pub fn new(seed: u64) -> Self {
        Self { roller: Roller::seeded(seed), names: Vec::new(), callable: Vec::new() }
    }

    /// A number from 0 up to, and not including, `end`.
    pub fn below(&mut self, end: usize) -> usize {
        self.roller.source_mut().draw(end as u64).map_or(0, |face| face as usize - 1)
    }

    /// One of some things.
    pub fn pick<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.below(all.len())].clone()
    }

    /// An expression that the builders accept, about `depth` operations deep.
    pub fn expr(&mut self, depth: u32) -> Expr {
        loop {
            let names = self.names.len();
            match self.attempt(depth) {
                Ok(expr) => return expr,
                Err(_) => self.names.truncate(names),
            }
        }
    }

    fn attempt(&mut self, depth: u32) -> Result<Expr> {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf() };
        Ok(match self.below(if self.callable.is_empty() { 27 } else { 36 }) {
            26 => self.unpacking(depth)?,
            27.. => self.invocation(depth, None)?,
            0..=4 => self.pool(depth)?,
            5..=9 => self.question(depth)?,
            10..=12 => self.binding(depth)?,
            13 => self.expr(depth) + self.expr(depth),
            14 => self.expr(depth) - self.expr(depth),
            15 | 16 => {
                let operators = [
                    Expr::times,
                    Expr::div_nearest,
                    Expr::div_floor,
                    Expr::div_ceil,
                    Expr::div_exact,
                    Expr::modulo,
                    Expr::pow,
                ];
                self.pick::<fn(Expr, Expr) -> Expr>(&operators)(
                    self.expr(depth),
                    self.expr(depth.min(1)),
                )
            }
            17 | 18 => {
                let operators = [
                    Expr::is_equal,
                    Expr::is_not_equal,
                    Expr::is_less_than,
                    Expr::is_at_least,
                    Expr::is_greater_than,
                    Expr::and,
                    Expr::or,
                ];
                self.pick::<fn(Expr, Expr) -> Expr>(&operators)(self.expr(depth), self.expr(depth))
            }
            19 => self.pick::<fn(Expr) -> Expr>(&[|e| -e, |e| !e, Expr::abs])(self.expr(depth)),
            20 => {
                let mode = self.pick(&[
                    Rounding::Nearest,
                    Rounding::Down,
                    Rounding::Up,
                    Rounding::TowardZero,
                ]);
                self.expr(depth).round_to(mode, self.pick(&[0, 0, 1, -1]))
            }
            21 => self.pick::<fn([Expr; 2]) -> Result<Expr>>(&[
                Expr::max_of,
                Expr::min_of,
                Expr::tuple,
            ])([self.expr(depth), self.expr(depth)])?,
            22 => self.expr(depth).then_else(self.expr(depth), self.expr(depth)),
            23 => {
                let arms = [(self.test(depth), self.expr(depth)), (self.test(0), self.leaf()?)];
                self.expr(depth).case(arms, self.expr(depth))?
            }
            24 if self.below(2) == 0 => self.choice(depth)?,
            24 => self.expr(depth).label(self.pick(&WORDS)),
            _ => self.pool(depth)?.symbols([self.pick(&["a", "p"])])?,
        })
    }

    fn leaf(&mut self) -> Result<Expr> {
        Ok(match self.below(12) {
            0..=4 if !self.names.is_empty() => self.pick(&self.names.clone()).0,
            0..=6 => self.number(),
            7 if self.below(3) == 0 => Expr::text(self.pick(&WORDS)),
            _ => Expr::dice(self.pick(&[1, 1, 2]), self.die()?)?,
        })
    }

    fn number(&mut self) -> Expr {
        match self.below(12) {
            0 => Number::new(self.pick(&[1, 3, -5]), self.pick(&[2, 3])).unwrap_or_default().into(),
            1 => {
                let name = self.pick(&WORDS);
                Expr::variable(name).bind(name, self.pick(&[0, 1, 2, 3]))
            }
            _ => self.pick(&[0, 1, 1, 2, 2, 3, 3, 4, 7, -1]).into(),
        }
    }

    /// A modifier's number, which is now and then rolled.
    fn argument(&mut self, depth: u32) -> Expr {
        match self.below(10) {
            0 => self.expr(depth.min(1)),
            1 => self.number(),
            _ => self.pick(&[1, 1, 2, 2, 3]).into(),
        }
    }

    fn die(&mut self) -> Result<Die> {
        let symbols = |a, p| Face::new(Symbols::from_iter([("a", a), ("p", p)]));
        match self.below(36) {
            0 => Die::range(self.pick(&[-1, 0, 2]), 2),
            1 => Die::numeric(self.pick(&[[0, 0, 1], [5, 1, 2], [-1, 0, 3], [1, 2, 500]])),
            2 => Die::numeric([Number::new(1, 2)?, Number::new(3, 2)?, 2.into()]),
            3 => Die::with_faces([Face::new("a"), Face::new("p").with_count(2)]),
            4 => Die::with_faces([symbols(0, 0), symbols(1, 0), symbols(1, 2)]),
            5 => Die::with_faces([
                Face::new(1).with_text("H"),
                self.pick(&[Face::new("a"), Face::new(Value::from([1, 2])), Face::new(0)]),
            ]),
            6 => Ok(self.pick(&[
                ready::fate(),
                ready::coin(),
                Die::constant(2),
                ready::d1(),
                ready::d3p(),
            ])),
            7 => {
                let die = Exploding::new(4).with_top(self.pick(&[0, 1, 1, 2]));
                let die = if self.below(2) == 0 { die.with_bottom(1) } else { die.penetrating() };
                let into = self.pick(&[
                    ready::d2(),
                    ready::d3x(),
                    Die::rerolling(2, 1)?,
                    Die::rerolling_always(3, 1)?,
                ]);
                self.pick(&[
                    die.clone(),
                    die.clone().with_top_into(into.clone()),
                    die.with_bottom_into(into),
                ])
                .build()
            }
            _ => Die::standard(self.pick(&[2, 3, 3, 4])),
        }
    }

    fn pool(&mut self, depth: u32) -> Result<Expr> {
        let named: Vec<_> =
            self.names.iter().filter(|name| name.1).map(|name| name.0.clone()).collect();
        let below = depth.saturating_sub(1);
        let mut pool = match self.below(26) {
            21.. if depth > 0 || self.below(3) == 0 => self.card_pool(below)?,
            0..=9 if !named.is_empty() => self.pick(&named),
            0 => Expr::dice(self.argument(depth), self.die()?)?,
            1 => Expr::standard_dice(2, self.argument(depth))?,
            2 => Expr::pool([self.expr(below), self.expr(below)])?,
            3 => self.expr(below).repeat(self.argument(0))?,
            4 | 5 | 10 if depth > 0 => self.pool(below)? + self.pool(below)?,
            6 if depth > 0 => self.pool(below)? + self.number(),
            7 => Expr::from(self.die()?) + self.die()? + self.die()?,
            16 | 17 => Expr::draw(self.argument(0), self.deck()?)?,
            18.. if depth > 0 => self.chosen_pool(below)?,
            _ => Expr::dice(self.pick(&[1, 2, 2, 3, 3, 4]), self.die()?)?,
        };
        for _ in 0..self.pick(&[0, 0, 1, 1, 1, 2, 2, 3]) {
            pool = self.modified(pool.clone(), depth).unwrap_or(pool);
        }
        Ok(pool)
    }

    fn modified(&mut self, pool: Expr, depth: u32) -> Result<Expr> {
        let (number, test) = (self.argument(depth), self.test(depth));
        let tested = (self.below(3) == 0).then(|| test.clone());
        match self.below(25) {
            20 => pool.keep_first(number),
            21 => pool.drop_first(number),
            22 | 23 => pool.cancel(self.opponent(depth)?),
            24 => pool.unique(),
            0..=2 => pool.keep_highest(number),
            3 => pool.keep_lowest(number),
            4 => pool.drop_highest(number),
            5 | 6 => pool.drop_lowest(number),
            7 => pool.keep_if(test),
            8 => pool.drop_if(test),
            9..=12 => {
                let plain = Explosion::default();
                let kinds = [
                    plain.clone(),
                    plain.clone(),
                    plain.clone().compounding(),
                    plain.clone().penetrating(),
                    plain.compounding().penetrating(),
                ];
                let explosion = tested.into_iter().fold(self.pick(&kinds), Explosion::on);
                pool.explode_with(if self.below(3) == 0 {
                    explosion.limit(number)
                } else {
                    explosion
                })
            }
            13..=15 => {
                let kinds = [
                    Reroll::default(),
                    Reroll::always(),
                    Reroll::up_to(number.clone()),
                    Reroll::lowest(number),
                ];
                pool.reroll_with(tested.into_iter().fold(self.pick(&kinds), Reroll::on))
            }
            16 => pool.clamp_min(number),
            17 => pool.clamp_max(number),
            18 => self.pick::<fn(Expr, Option<Test>) -> Result<Expr>>(&[
                Expr::critical_success,
                Expr::critical_failure,
            ])(pool, tested),
            _ => self.pick::<fn(Expr) -> Result<Expr>>(&[
                Expr::sort_ascending,
                Expr::sort_descending,
                |e| Ok(e.label("fire")),
            ])(pool),
        }
    }

    fn test(&mut self, depth: u32) -> Test {
        let target = self.argument(depth);
        match self.below(14) {
            13 => self.word_test(),
            10 => Test::matched(self.pick(&[2, 2, 3])),
            11 => Test::unmatched(),
            12 => {
                let parts = [self.opponent(depth).unwrap_or(target.clone()), target];
                Test::among(parts.into_iter().take(self.pick(&[1, 1, 2])))
            }
            0 => Test::between(target, self.argument(0)),
            1 => Test::one_of([1, self.pick(&[2, 3, 4])]),
            _ => {
                let tests = [
                    Test::equal,
                    Test::not_equal,
                    Test::less_than,
                    Test::at_most,
                    Test::greater_than,
                    Test::at_least,
                ];
                self.pick::<fn(Expr) -> Test>(&tests)(target)
            }
        }
    }

    /// A test that texts and symbols can meet.
    fn word_test(&mut self) -> Test {
        let rolled = Die::with_faces([Face::new("a"), Face::new("p")]).map(Expr::from);
        let word = self.pick(&[Expr::text("a"), Expr::text("p"), rolled.expect("it has faces")]);
        match self.below(3) {
            0 => Test::equal(word),
            1 => Test::not_equal(word),
            _ => Test::among([word]),
        }
    }

    fn question(&mut self, depth: u32) -> Result<Expr> {
        let pool = self.pool(depth)?;
        match self.below(12) {
            0..=3 => pool.count_if(self.test(depth)),
            4 => pool.net_successes(self.test(depth), self.test(0)),
            5 => pool.nth_highest(self.argument(depth)),
            6 => pool.wins(self.pool(depth)?),
            _ => self.pick::<fn(Expr) -> Result<Expr>>(&[
                Expr::count,
                Expr::highest,
                Expr::lowest,
                Expr::matches,
                Expr::straight,
                Expr::distinct,
                Expr::sorted,
                Expr::sets,
            ])(pool),
        }
    }

    fn binding(&mut self, depth: u32) -> Result<Expr> {
        let is_pool = self.below(2) == 0;
        let value = if is_pool { self.pool(depth)? } else { self.expr(depth) };
        value.let_in(self.pick(&WORDS), |name| {
            self.names.push((name.clone(), is_pool));
            let body = match self.below(3) {
                0 if is_pool && self.names.len() == 1 && self.below(2) == 0 => self.binding(0)?,
                0 if is_pool => Expr::tuple([self.question(0)?, self.question(0)?])?,
                1 => self.expr(depth) + self.expr(1),
                _ => self.expr(depth.max(1)),
            };
            let body = self.perhaps_given(&name, body);
            self.names.pop();
            body
        })
    }
}
