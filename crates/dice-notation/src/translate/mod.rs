//! What another tool's modifiers mean, in our nodes. Whatever they cannot say is refused by name.

mod choose;
mod count;
mod faces;
mod remainder;

use dice_core::internals::{
    Arg, Choice, Comparison, End, Faces, Grade, Modifier, Node, Sign, Test, build, facts, node,
};
use dice_core::{Die, Error, ErrorKind, Expr, Number, Result, Span, Text};

use count::Counting;
pub(crate) use remainder::with_remainders;

use crate::dialect::{Foreign, Order, Word};
use crate::syntax::{Base, Selector, Typed};

/// Each nests the result one deeper.
const MAX_NAMES: usize = 8;

/// A pool, part of the way through its modifiers.
struct Term {
    pool: Expr,
    /// Those that are not yet part of `pool`.
    modifiers: Vec<Modifier>,
    size: Option<u64>,
    /// The faces of its dice, if it is one dice term, and the bounds that clamps have added.
    faces: Option<Faces>,
    clamps: Vec<Number>,
    /// The pools that have been given names, outermost first.
    names: Vec<(Text, Expr)>,
    /// What is added to each die before it is counted.
    bonus: Option<Expr>,
    counting: Counting,
    /// The result, once a modifier has made a number of the pool.
    result: Option<Expr>,
    span: Span,
    /// How many more terms the whole text may be translated into.
    terms_left: usize,
}

pub(crate) fn refusal(name: &str) -> String {
    format!("{name} cannot be translated")
}

#[cold]
fn refused(name: &str) -> Error {
    Error::new(ErrorKind::Invalid, refusal(name))
}

/// `place` gives the span of each modifier.
pub(crate) fn translate(
    of: Expr,
    base: Base,
    typed: &[Typed<Expr>],
    rules: &Foreign,
    span: Span,
    terms_left: &mut usize,
    place: impl Fn(&Typed<Expr>) -> Span,
) -> Result<Expr> {
    let mut term =
        Term::new(of, base, typed, span, *terms_left).map_err(|error| error.or_at(Some(span)))?;
    let unites = |a: &Typed<Expr>, b: &Typed<Expr>| match (rules.order, a.word) {
        (Order::United, Word::Clamp(_)) => false,
        (Order::United, _) | (Order::Unknown, Word::Reroll { .. }) => a.word == b.word,
        _ => false,
    };
    let mut seen = Vec::new();
    for run in typed.chunk_by(unites) {
        let applied = check_order(rules.order, &seen, run[0].word).and_then(|()| term.apply(run));
        applied.map_err(|error| {
            error.or_at(Some(Span::new(place(&run[0]).start(), place(&run[run.len() - 1]).end())))
        })?;
        seen.extend((!seen.contains(&run[0].word)).then_some(run[0].word));
    }
    *terms_left = term.terms_left;
    term.finish().map_err(|error| error.or_at(Some(span)))
}

fn check_order(order: Order, seen: &[Word], next: Word) -> Result<()> {
    let draws = matches!(next, Word::Reroll { .. } | Word::Explode { .. });
    let counts = |word: &Word| {
        matches!(word, Word::Count(_) | Word::Parity(_) | Word::Deduct | Word::Subtract)
    };
    let clamps = |word: &Word| matches!(word, Word::Clamp(_));
    match order {
        Order::Unknown if draws && seen.iter().any(|word| matches!(word, Word::Rank(..))) => {
            let error = Error::new(
                ErrorKind::Ambiguous,
                "the tool may roll again before it keeps or drops, or after",
            );
            Err(error.with_hint("put the keep or drop last"))
        }
        Order::Unseen if (draws || clamps(&next)) && seen.iter().any(counts) => {
            Err(refused("changing dice that have been counted"))
        }
        Order::Unseen if (draws || counts(&next)) && seen.iter().any(clamps) => {
            Err(refused("testing dice after `min` or `max`"))
        }
        _ => Ok(()),
    }
}

impl Term {
    fn new(
        of: Expr,
        base: Base,
        typed: &[Typed<Expr>],
        span: Span,
        terms_left: usize,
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
            pool,
            modifiers,
            faces,
            clamps,
            names,
            bonus,
            counting,
            result: None,
            span,
            terms_left,
        })
    }

    /// Applies modifiers of one kind that act as one.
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
        let picks_any = |own: &Typed<Expr>| matches!(&own.selector, Some(Selector::Rank(_, count)) if *count != Arg::Written(Number::ZERO));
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
        if self.names.len() == MAX_NAMES {
            return Err(refused("so long a chain of modifiers that add dice"));
        }
        let (name, pool) = (Text::from(&"pqrstuvw"[self.names.len()..][..1]), self.sealed()?);
        self.names.push((name.clone(), pool));
        self.pool = self.build(Node::Local(name))?;
        Ok(self.pool.clone())
    }

    fn finish(mut self) -> Result<Expr> {
        let body = self.total()?;
        std::mem::take(&mut self.names)
            .into_iter()
            .try_rfold(body, |body, (name, value)| self.build(Node::Let { name, value, body }))
    }

    fn die(&self) -> Option<&Die> {
        if let Some(Faces::Of(die)) = &self.faces { Some(die) } else { None }
    }

    fn filtered(&self, pool: Expr, choice: Choice, test: Test) -> Result<Expr> {
        self.build(Node::Modified { pool, modifiers: vec![Modifier::Filter { choice, test }] })
    }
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
