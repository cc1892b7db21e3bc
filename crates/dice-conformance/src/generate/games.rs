//! Definitions, processes, decks and folds.

use dice_core::{Definition, Die, Expr, Face, Result, Test, ready};

use super::{Generator, WORDS};

/// Some of these hide a function, or are also the names of `let`s.
const NAMES: [&str; 7] = ["f", "g", "turn", "a", "sum", "Max", "def"];

/// A definition, with what its calls must give it and what they get.
#[derive(Clone, Debug)]
pub(super) struct Callable {
    name: &'static str,
    kind: Kind,
    is_pool: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    NoParameters,
    /// Of a value, and of a pool.
    TwoParameters,
    /// Of a small number.
    Process,
    /// Of a pool, which it draws from until it stops.
    Drawer,
    Folder,
}

impl Generator {
    /// An expression with some definitions, each of whose parts is about `depth` operations deep.
    pub fn game(&mut self, depth: u32) -> Expr {
        loop {
            let game = self.attempt_game(depth);
            self.names.clear();
            self.callable.clear();
            if let Ok(game) = game {
                return game;
            }
        }
    }

    fn attempt_game(&mut self, depth: u32) -> Result<Expr> {
        let (first, mut definitions) = (self.below(NAMES.len()), Vec::new());
        for name in NAMES.into_iter().cycle().skip(first).take(1 + self.below(3)) {
            let kind = self.pick(&[
                Kind::NoParameters,
                Kind::TwoParameters,
                Kind::Process,
                Kind::Process,
                Kind::Drawer,
                Kind::Folder,
            ]);
            let callable =
                Callable { name, kind, is_pool: kind != Kind::Folder && self.below(4) == 0 };
            let place = self.below(definitions.len() + 1);
            definitions.insert(place, self.definition(&callable, depth)?);
            self.callable.push(callable);
        }
        let roll =
            if self.below(3) == 0 { self.expr(depth + 1) } else { self.invocation(depth, None)? };
        roll.with_definitions(definitions)
    }

    fn definition(&mut self, callable: &Callable, depth: u32) -> Result<Definition> {
        match callable.kind {
            Kind::NoParameters => {
                Definition::new(callable.name, [], |[]| self.result(callable, depth))
            }
            Kind::TwoParameters => Definition::new(callable.name, ["r", "p"], |[r, p]| {
                self.with_names([(r, false), (p, true)], |generator| {
                    generator.result(callable, depth)
                })
            }),
            Kind::Process => Definition::new(callable.name, ["n"], |[n]| {
                self.with_names([(n.clone(), false)], |generator| {
                    generator.process(callable, &n, depth)
                })
            }),
            Kind::Drawer => Definition::new(callable.name, ["p"], |[p]| {
                self.with_names([(p.clone(), true)], |generator| generator.drawer(callable, &p))
            }),
            Kind::Folder => Definition::new(callable.name, ["s", "v", "n"], |[s, v, n]| {
                let steps = [
                    &s + n.clone().div_floor(2),
                    &s * 2 + &v,
                    Expr::max_of([s.clone(), &v * &n])?,
                    &s + Expr::dice(&n, ready::d2())?,
                ];
                let step = self.pick(&steps);
                self.with_names([(s, false), (v, false), (n, false)], |generator| {
                    Ok(if generator.below(4) == 0 { generator.expr(depth) } else { step })
                })
            }),
        }
    }

    pub(super) fn with_names<const N: usize>(
        &mut self,
        names: [(Expr, bool); N],
        make: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let outer = self.names.len();
        self.names.extend(names);
        let made = make(self);
        self.names.truncate(outer);
        made
    }

    fn result(&mut self, callable: &Callable, depth: u32) -> Result<Expr> {
        if callable.is_pool { self.pool(depth) } else { Ok(self.expr(depth)) }
    }

    /// It stops at some state or on some roll, and otherwise goes on, perhaps round a loop.
    fn process(&mut self, callable: &Callable, n: &Expr, depth: u32) -> Result<Expr> {
        let stops = [
            n.clone().is_at_most(0),
            n.clone().is_at_most(0).or(n.clone().is_at_least(4)),
            ready::d3().is_greater_than(1),
            n.clone().is_at_most(0).or(ready::d2().is_equal(1)),
        ];
        let (stops, end) = (self.pick(&stops), self.result(callable, depth.min(1))?);
        let goes_on = match self.below(4) {
            0 => ready::d3().case(
                [(Test::equal(1), self.next_turn(callable, n)?)],
                self.next_turn(callable, n)?,
            )?,
            1 => self.pick(&[ready::d2(), ready::d3()]).let_in("r", |r| {
                self.with_names([(r.clone(), false)], |generator| {
                    let (next, end) =
                        (generator.next_turn(callable, n)?, generator.result(callable, 0)?);
                    generator.perhaps_given(&r, r.clone().is_equal(1).then_else(next, end))
                })
            })?,
            _ => self.next_turn(callable, n)?,
        };
        Ok(stops.then_else(end, goes_on))
    }

    /// It takes what it draws out of its pool, and may add that up.
    fn drawer(&mut self, callable: &Callable, p: &Expr) -> Result<Expr> {
        let drawn = p.clone().draw_from(self.pick(&[1, 1, 1, 2]))?;
        let drawn = if self.below(2) == 0 { drawn } else { drawn.times(1) };
        let goes_on = drawn.let_in("r", |r| {
            let call = Expr::call(callable.name, [p.clone().cancel(&r)?]);
            let call = if callable.is_pool || self.below(2) == 0 { call } else { &r + call };
            Ok(r.is_equal(self.argument(0)).then_else(self.result(callable, 0)?, call))
        })?;
        Ok(p.clone().count()?.is_at_most(1).then_else(self.result(callable, 0)?, goes_on))
    }

    fn next_turn(&mut self, callable: &Callable, n: &Expr) -> Result<Expr> {
        let states = [
            n - 1,
            n - 1,
            n - ready::d2(),
            n - Die::range(0, 1)?,
            n + Die::numeric([-1, -1, 1])?,
            n.clone(),
            n + 1,
        ];
        let call = Expr::call(callable.name, [self.pick(&states)]);
        Ok(match self.below(if callable.is_pool { 5 } else { 12 }) {
            0 => call + ready::d2(),
            5 | 6 => self.number() + call,
            7 => call - self.leaf()?,
            8 => Expr::max_of([call, self.leaf()?])?,
            9 => call.times(2),
            10 => call + Expr::call(callable.name, [n - 2]),
            _ => call,
        })
    }

    /// A call or a fold, of a definition that gives a pool if `is_pool` says so.
    pub(super) fn invocation(&mut self, depth: u32, is_pool: Option<bool>) -> Result<Expr> {
        let fitting: Vec<_> = self
            .callable
            .iter()
            .filter(|callable| is_pool.is_none_or(|is_pool| callable.is_pool == is_pool))
            .cloned()
            .collect();
        if fitting.is_empty() {
            return self.pool(0);
        }
        let (Callable { name, kind, .. }, depth) = (self.pick(&fitting), depth.min(1));
        Ok(match kind {
            Kind::NoParameters => Expr::call(name, [0; 0]),
            Kind::TwoParameters => Expr::call(name, [self.expr(depth), self.pool(depth)?]),
            Kind::Process => Expr::call(
                name,
                [self.pick(&[1.into(), 2.into(), 3.into(), Expr::from(ready::d3())])],
            ),
            Kind::Drawer => Expr::call(name, [self.pool(depth)?]),
            Kind::Folder => self.pool(depth)?.fold(self.argument(0), name)?,
        })
    }

    /// Dice that are each a roll of a definition, if there is one for that.
    pub(super) fn defined_dice(&mut self) -> Result<Expr> {
        match self.callable.iter().find(|callable| callable.kind == Kind::NoParameters) {
            Some(&Callable { name, .. }) => Expr::defined_dice(self.argument(0), name),
            None => Expr::bag(self.deck()?),
        }
    }

    /// An `if`, a `case`, a `let` or a call that is a pool.
    pub(super) fn chosen_pool(&mut self, depth: u32) -> Result<Expr> {
        match self.below(if self.callable.is_empty() { 5 } else { 10 }) {
            0 => Ok(self.expr(1).then_else(self.pool(depth)?, self.pool(depth)?)),
            1 => self.expr(0).let_in(self.pick(&WORDS), |name| {
                self.with_names([(name, false)], |generator| generator.pool(depth))
            }),
            2 => self.pool(depth)?.let_in(self.pick(&WORDS), |name| {
                self.with_names([(name.clone(), true)], |generator| {
                    let pool = generator.pool(depth)?;
                    generator.perhaps_given(&name, pool)
                })
            }),
            3 => self.expr(1).case([(self.test(0), self.pool(depth)?)], self.pool(depth)?),
            4 => Expr::tuple([self.expr(0), self.expr(0)])?.let_parts(["a", "r"], |[a, r]| {
                self.with_names([(a, false), (r, false)], |generator| generator.pool(depth))
            }),
            _ => self.invocation(depth, Some(true)),
        }
    }

    pub(super) fn unpacking(&mut self, depth: u32) -> Result<Expr> {
        let tuple = match self.below(3) {
            0 => Expr::dice(2, self.die()?)?.sorted()?,
            _ => Expr::tuple([self.expr(depth), self.leaf()?])?,
        };
        tuple.let_parts(["a", "r"], |[a, r]| {
            self.with_names([(a, false), (r, false)], |generator| Ok(generator.expr(depth.max(1))))
        })
    }

    pub(super) fn deck(&mut self) -> Result<Die> {
        match self.below(3) {
            0 => Die::with_faces(
                (1..=self.pick(&[2, 3, 4])).map(|value| Face::new(value).with_count(2)),
            ),
            _ => self.die(),
        }
    }

    /// The other side of a `.cancel` or a `.one_of`.
    pub(super) fn opponent(&mut self, depth: u32) -> Result<Expr> {
        match self.below(4) {
            0 => self.leaf(),
            1 if depth > 0 => self.pool(0),
            _ => match self.names.iter().rfind(|name| name.1) {
                Some((name, _)) => Ok(name.clone()),
                None => Expr::dice(self.pick(&[1, 2]), self.die()?),
            },
        }
    }
}
