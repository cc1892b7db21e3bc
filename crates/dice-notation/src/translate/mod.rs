//! What another tool's modifiers mean, in our nodes. Whatever they cannot say is refused by name.

mod added;
mod amount;
mod choose;
mod count;
mod faces;
mod foundry;
mod remainder;
mod rolling;
mod scores;

use dice_core::internals::{
    Arg, Choice, Comparison, End, Faces, Grade, Modifier, Node, Sign, Test, build, facts, node,
};
use dice_core::{Die, Error, ErrorKind, Expr, Number, Result, Span, Text};

use count::Counting;
pub(crate) use remainder::with_remainders;

use crate::dialect::{Foreign, Order, Word};
use crate::source::{Place, Source};
use crate::syntax::{Base, Selector, Typed};

/// Each nests the result one deeper.
const MAX_NAMES: usize = 8;
/// A number with no dice that is no taller than this is written twice, and not given a name.
const MAX_REPEATED_HEIGHT: u32 = 4;

/// A pool, part of the way through its modifiers.
struct Term<'t> {
    source: &'t Source<'t>,
    pool: Expr,
    /// Those that are not yet part of `pool`.
    modifiers: Vec<Modifier>,
    size: Option<u64>,
    /// It has no fewer dice than this.
    fewest: u64,
    /// The faces of its dice, if it is one dice term, and the bounds that clamps have added.
    faces: Option<Faces>,
    clamps: Vec<Number>,
    /// The pools and numbers that have been given names, outermost first.
    names: Vec<(Text, Expr)>,
    /// What is added to each die before it is counted.
    bonus: Option<Expr>,
    counting: Counting,
    /// The result, once a modifier has made a number of the pool.
    result: Option<Expr>,
    span: Span,
}

pub(crate) fn refusal(name: &str) -> String {
    format!("{name} cannot be translated")
}

#[cold]
fn refused(name: &str) -> Error {
    Error::new(ErrorKind::Invalid, refusal(name))
}

/// A term of another tool's, with its modifiers as they were typed.
pub(crate) struct Written {
    pub of: Expr,
    pub base: Base,
    /// The number of dice, if that is worked out. It takes the place of the one in `of`.
    pub count: Option<Expr>,
    pub typed: Vec<Typed<Expr>>,
    pub place: Place,
}

pub(crate) fn translate(written: Written, rules: &Foreign, source: &Source) -> Result<Expr> {
    let Written { mut of, base, count, typed, place } = written;
    let span = source.span(place);
    let translated = || {
        let count = count.map(|count| amount::Amount::of(count, rules.counts)).transpose()?;
        if let (Base::Dice, Node::Dice { count: written, faces }) = (base, node(&of)) {
            let count = count.as_ref().map_or_else(|| written.clone(), |it| it.dice.clone().into());
            let faces = if rules.nests && is_blank(faces) {
                blank(!typed.is_empty())?
            } else {
                faces.clone()
            };
            of = build(Node::Dice { count, faces }, Some(span))?;
        }
        let total = match typed.is_empty() {
            true => of,
            false => {
                Term::new(of, base, &typed, span, source)?.finish(typed, rules.order, place)?
            }
        };
        count.map_or(Ok(total.clone()), |count| count.signed(total))
    };
    translated().map_err(|error| error.or_at(Some(span)))
}

impl<'t> Term<'t> {
    fn new(
        of: Expr,
        base: Base,
        typed: &[Typed<Expr>],
        span: Span,
        source: &'t Source<'t>,
    ) -> Result<Self> {
        let faces = if let (Base::Dice, Node::Dice { faces, .. }) = (base, node(&of)) {
            Some(faces.clone())
        } else {
            None
        };
        let counts =
            typed.iter().any(|modifier| matches!(modifier.word, Word::Count(_) | Word::Fail));
        let (pool, bonus) = match base {
            Base::Dice | Base::Members if facts(&of).grade >= Grade::Members => (of, None),
            Base::Dice | Base::Members => {
                return Err(refused("choosing from the result of these modifiers"));
            }
            Base::Spread if facts(&of).has_dice => spread(of, counts)?,
            Base::Spread | Base::Total => (build(Node::Members(vec![of]), Some(span))?, None),
        };
        let (modifiers, clamps, names, counting) = Default::default();
        Ok(Self {
            size: facts(&pool).size,
            fewest: fewest(&pool),
            pool,
            modifiers,
            faces,
            clamps,
            names,
            bonus,
            counting,
            result: None,
            span,
            source,
        })
    }

    /// The result of the pool after these modifiers.
    fn finish(mut self, typed: Vec<Typed<Expr>>, order: Order, place: Place) -> Result<Expr> {
        let typed = match order {
            Order::Rolling => self.while_rolling(typed)?,
            Order::Unseen => self.as_foundry_has_them(typed, place)?,
            Order::United => typed,
        };
        let unites = |a: &Typed<Expr>, b: &Typed<Expr>| match order {
            Order::United => a.word == b.word && !matches!(a.word, Word::Clamp(_)),
            Order::Rolling => a.word == b.word && rolling::draws(a.word),
            Order::Unseen => false,
        };
        typed.chunk_by(unites).try_for_each(|run| self.apply_run(run, order))?;
        let body = self.total()?;
        std::mem::take(&mut self.names)
            .into_iter()
            .try_rfold(body, |body, (name, value)| self.build(Node::Let { name, value, body }))
    }

    /// Applies modifiers that act as one, and lays any error at them.
    fn apply_run(&mut self, run: &[Typed<Expr>], order: Order) -> Result<()> {
        let place = Place { start: run[0].place.start, end: run[run.len() - 1].place.end };
        let applied = match (order, run[0].word) {
            (Order::Unseen, Word::Rank(Choice::Drop, end)) => {
                let count = run[0].number.clone().unwrap_or(Arg::Written(Number::ONE));
                self.drop_unless_all(end, count, place)
            }
            _ => self.apply(run),
        };
        applied.map_err(|error| error.or_at(Some(self.source.span(place))))
    }

    fn apply(&mut self, run: &[Typed<Expr>]) -> Result<()> {
        let Typed { word, number, .. } = &run[0];
        if self.result.is_some() {
            return Err(refused("a modifier after one that leaves a number"));
        }
        let one = || Arg::Written(Number::ONE);
        match *word {
            Word::Rank(choice, end) => {
                self.rank(choice, end, number.clone().unwrap_or_else(one))?
            }
            Word::Select(choice) => self.select(choice, run)?,
            Word::Reroll { always } => self.reroll(always, run)?,
            Word::Explode { compound, penetrate, once } => {
                let limit = self.cap(number, "a cap on the explosions of several dice")?;
                let limit = if once && limit != Some(Arg::Written(Number::ZERO)) {
                    Some(one())
                } else {
                    limit
                };
                self.push(Modifier::Explode {
                    compound,
                    penetrate,
                    test: self.united(run)?,
                    limit,
                });
            }
            Word::AddOne => self.add_one(run)?,
            Word::Clamp(end) => {
                let bound = number.clone().unwrap_or_else(one);
                self.clamps.extend(bound.written());
                self.push(Modifier::Clamp { end, bound });
            }
            Word::Critical(end) => self.push(Modifier::Critical { end, test: self.united(run)? }),
            Word::Sort(first) => self.push(Modifier::Sort { first }),
            Word::Sets { counts: false } => {}
            _ => self.count(&run[0])?,
        }
        Ok(())
    }

    fn reroll(&mut self, always: bool, run: &[Typed<Expr>]) -> Result<()> {
        if let ([Typed { selector: Some(Selector::Rank(End::Low, count)), .. }], false) =
            (run, always)
        {
            self.push(Modifier::RerollLowest { count: count.clone(), test: None });
            return Ok(());
        }
        let (test, cap) = (self.united(run)?, &run[0].number);
        let modifier = match (always, cap, &test) {
            (false, None, _) => Modifier::Reroll { test },
            // Dice that show one face are alike, so the first of them may as well be the lowest.
            (false, Some(count), _)
                if self.size == Some(1)
                    || matches!(test, Some(Test::Compare(Comparison::Equal, _))) =>
            {
                Modifier::RerollLowest { count: count.clone(), test }
            }
            _ => Modifier::RerollAlways {
                test,
                limit: self.cap(cap, "a cap on the rerolls of several dice")?,
            },
        };
        self.push(modifier);
        Ok(())
    }

    /// A cap on a whole pool is a limit on each die only if there is one die.
    fn cap(&self, cap: &Option<Arg>, name: &str) -> Result<Option<Arg>> {
        if cap.is_some() && self.size != Some(1) { Err(refused(name)) } else { Ok(cap.clone()) }
    }

    fn add_one(&mut self, run: &[Typed<Expr>]) -> Result<()> {
        let picks_any = |modifier: &Typed<Expr>| matches!(&modifier.selector, Some(Selector::Rank(_, count)) if *count != Arg::Written(Number::ZERO));
        let test = if run.iter().any(picks_any) { None } else { self.united(run)? };
        let pool = self.named()?;
        let matching = test
            .map_or_else(|| pool.clone().count(), |test| self.counted(pool.clone(), test, None))?;
        let faces = self.faces.clone().ok_or_else(|| refused("adding a die to a group"))?;
        self.pool =
            pool + self.build(Node::Dice { count: matching.is_greater_than(0).into(), faces })?;
        self.size = None;
        Ok(())
    }

    fn push(&mut self, modifier: Modifier) {
        if let Modifier::Rank { .. } = modifier {
            self.fewest = modifier.size_after(Some(self.fewest)).unwrap_or(0);
        }
        self.size = modifier.size_after(self.size);
        self.modifiers.push(modifier);
    }

    fn build(&self, node: Node) -> Result<Expr> {
        build(node, Some(self.span))
    }

    /// The pool, with its modifiers so far.
    fn sealed(&mut self) -> Result<Expr> {
        if !self.modifiers.is_empty() {
            let modifiers = std::mem::take(&mut self.modifiers);
            self.pool = self.build(Node::Modified { pool: self.pool.clone(), modifiers })?;
        }
        Ok(self.pool.clone())
    }

    /// A name for the pool, so that it can be read more than once.
    fn named(&mut self) -> Result<Expr> {
        let pool = self.sealed()?;
        self.pool = if matches!(node(&pool), Node::Local(_)) { pool } else { self.name(pool)? };
        Ok(self.pool.clone())
    }

    /// A modifier's number, fit to be read more than once: the `d4` of `4d6dl(1d4)` is rolled once.
    fn repeatable(&mut self, number: Arg) -> Result<Arg> {
        match number {
            Arg::Computed(it) if facts(&it).has_dice || facts(&it).height > MAX_REPEATED_HEIGHT => {
                self.name(it).map(Arg::Computed)
            }
            number => Ok(number),
        }
    }

    fn name(&mut self, value: Expr) -> Result<Expr> {
        if self.names.len() == MAX_NAMES {
            return Err(refused("so long a chain of modifiers"));
        }
        let name = Text::from(&"pqrstuvw"[self.names.len()..][..1]);
        self.names.push((name.clone(), value));
        self.build(Node::Local(name))
    }

    fn die(&self) -> Option<&Die> {
        if let Some(Faces::Of(die)) = &self.faces { Some(die) } else { None }
    }

    fn filtered(
        &self,
        pool: Expr,
        choice: Choice,
        tests: impl IntoIterator<Item = Test>,
    ) -> Result<Expr> {
        let modifiers = tests.into_iter().map(|test| Modifier::Filter { choice, test }).collect();
        self.build(Node::Modified { pool, modifiers })
    }
}

/// Whether dice have no sides, as `2d0` and `1d[[1-1]]` have. Sheets make dice of a number in that way.
fn is_blank(faces: &Faces) -> bool {
    match faces {
        Faces::Of(die) => die.faces().all(|face| *face.value() == 0),
        Faces::Counted(_) | Faces::Chance(_) => false,
        Faces::Sides(sides) if facts(sides).unbound || facts(sides).has_dice => false,
        Faces::Sides(sides) => {
            let bounds = sides.bounds();
            [bounds.min(), bounds.max()] == [Some(Number::ZERO); 2]
        }
    }
}

/// Such a die shows 0. It is drawn only if it `is_modified`, since a constant is no pool.
fn blank(is_modified: bool) -> Result<Faces> {
    Ok(Faces::Of(if is_modified { Die::range(0, 0)? } else { Die::constant(0) }))
}

/// A pool has no fewer members than this.
fn fewest(pool: &Expr) -> u64 {
    let least = match node(pool) {
        Node::Dice { count: Arg::Computed(count), .. } if !facts(count).unbound => {
            count.bounds().min()
        }
        _ => None,
    };
    facts(pool).size.or(least.and_then(|least| u64::try_from(least.to_i64()?).ok())).unwrap_or(0)
}

/// The dice of a lone roll in braces, and the constants that are added to each to be counted.
fn spread(of: Expr, counts: bool) -> Result<(Expr, Option<Expr>)> {
    let name = "a modifier on a group of one roll that is not dice plus a number";
    let (Node::Sum(terms), true) = (node(&of), counts) else {
        return if facts(&of).grade >= Grade::Members {
            Ok((of, None))
        } else {
            Err(refused(name))
        };
    };
    let is_dice = |term: &Expr| facts(term).has_dice;
    let (mut dice, mut constants): (Vec<_>, Vec<_>) =
        terms.iter().cloned().partition(|(_, term)| is_dice(term));
    match dice.pop() {
        Some((Sign::Plus, pool)) if dice.is_empty() && facts(&pool).grade >= Grade::Members => {
            if constants[0].0 != Sign::Plus {
                constants[0] = (Sign::Plus, -constants[0].1.clone());
            }
            Ok((pool, Some(build(Node::Sum(constants), None)?)))
        }
        _ => Err(refused(name)),
    }
}
