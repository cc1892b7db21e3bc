//! Syntax tree to `Expr`. Spellings end here, and so do counts that could be comparisons.

mod fraction;
mod habits;
mod words;

use dice_core::internals::{
    Arg, CountReading, Doubt, Mark, Node, Question, Test, Unary, When, build, count_reading, facts,
    is_one_die, marked, node, refusal_of_text, written_definition,
};
use dice_core::{Definition, Error, ErrorKind, Expr, Origin, Result};

use self::fraction::{Fraction, Usage};
use crate::dialect::{Foreign, Rules};
use crate::source::{Place, Source};
use crate::syntax::{Comparand, Head, Id, Item, Spellings, Syntax, Tree};
use crate::translate::{Written, translate, with_remainders};

pub(crate) fn lower(tree: Tree, source: &Source<'_>, rules: &Rules) -> Result<Expr> {
    let Tree { items, definitions, is_stored, spellings } = tree;
    let mut lowering = Lowering::new(source, rules, is_stored, spellings.as_deref());
    lowering.items(items, &definitions, false)?;
    let roll = lowering.take(Id(lowering.lowered.len() - 1));
    let mut roll = lowering.with_given(roll);
    if !definitions.is_empty() {
        roll = roll.with_definitions(lowering.definitions(definitions, None)?)?;
    }
    if let Some(refusal) = refusal_of_text(&roll) {
        return Err(refusal);
    }
    if facts(&roll).has_words && !is_stored {
        words::check_words(&roll, source.typed)?;
    }
    Ok(roll)
}

/// For a text that is only definitions. One with a refused spelling fails only where it is called.
pub(crate) fn lower_definitions(
    tree: Tree,
    source: &Source<'_>,
    rules: &Rules,
    origin: &Origin,
) -> Result<Vec<Definition>> {
    let Tree { items, definitions, is_stored, spellings } = tree;
    let mut lowering = Lowering::new(source, rules, is_stored, spellings.as_deref());
    lowering.items(items, &definitions, true)?;
    lowering.definitions(definitions, Some(origin))
}

/// For the value of a variable, which is checked as a part of the roll that it goes into.
pub(crate) fn lower_value(
    tree: Tree,
    root: Id,
    source: &Source<'_>,
    rules: &Rules,
) -> Result<Expr> {
    let mut lowering = Lowering::new(source, rules, tree.is_stored, tree.spellings.as_deref());
    lowering.items(tree.items, &[], false)?;
    Ok(lowering.take(root))
}

#[cold]
pub(crate) fn chained(source: &Source<'_>, place: Place) -> Error {
    source.error(ErrorKind::Syntax, place, "comparisons do not chain").with_hint(
        "join two as in `let r = d20; r>5 and r<15`, or compare a count as in `count(6d10>=7)>=3`",
    )
}

/// The two readings of a count whose test starts at `test_start`.
fn total_or_count(
    source: &Source<'_>,
    place: Place,
    test_start: usize,
    is_range: bool,
) -> [(String, &'static str); 2] {
    let pool = source.between(place.start, test_start);
    let typed = source.between(test_start, place.end);
    let test = typed.trim_start();
    let gap = if test.len() < typed.len() { " " } else { "" };
    let total = match is_range {
        true => format!("(case {pool} when {test} then 1)"),
        false => format!("sum({pool}){gap}{test}"),
    };
    // A `!=` is a comparison only where it does not touch the dice.
    let space = if test.starts_with(['!', '！']) { " " } else { gap };
    [(total, "for the total"), (format!("count({pool}{space}{test})"), "to count dice")]
}

struct Lowering<'l> {
    source: &'l Source<'l>,
    foreign: Option<&'l Foreign>,
    /// For each item so far: its expression, until its parent takes that, and its place.
    lowered: Vec<(Option<Expr>, Place)>,
    /// In the order of their items.
    counts: Vec<BareCount>,
    /// In the order of their items.
    fractions: Vec<Fraction>,
    /// The first in the definition, or the roll, that is being lowered.
    refusal: Option<Error>,
    /// What the variables in that were given. A sum or a count would lose the marks of its parts.
    given: Vec<Mark>,
    is_stored: bool,
    spellings: Option<&'l Spellings>,
}

/// A short count with no parentheses around it, whose neighbours may yet cast doubt on it.
#[derive(Clone, Copy)]
struct BareCount {
    id: Id,
    place: Place,
    /// Where the pool ends and the test begins.
    test_start: usize,
    is_of_one_die: bool,
}

impl<'l> Lowering<'l> {
    #[inline]
    fn new(
        source: &'l Source<'l>,
        rules: &'l Rules,
        is_stored: bool,
        spellings: Option<&'l Spellings>,
    ) -> Self {
        Self {
            source,
            foreign: rules.foreign.as_ref(),
            lowered: Vec::new(),
            counts: Vec::new(),
            fractions: Vec::new(),
            refusal: None,
            given: Vec::new(),
            is_stored,
            spellings,
        }
    }

    /// If the definitions `are_apart` from any roll, each keeps its refusal for whoever calls it.
    #[inline]
    fn items(
        &mut self,
        items: Vec<Item>,
        definitions: &[(Head, Id)],
        are_apart: bool,
    ) -> Result<()> {
        self.lowered = Vec::with_capacity(items.len());
        let mut bodies = definitions.iter().map(|&(_, body)| body).peekable();
        for Item { syntax, place } in items {
            let id = Id(self.lowered.len());
            if let [(_, refusal), ..] = self.noted(|spellings| &spellings.refusals) {
                self.refuse(|| refusal.clone());
            }
            // What a later error offers would hold the spelling, and so would not work.
            let item = self.item(syntax, place);
            let mut expr = item.map_err(|later| self.refusal.take().unwrap_or(later))?;
            if bodies.next_if_eq(&id).is_some() {
                expr = self.with_given(expr);
                self.refuse_fraction(id, Usage::Named);
                if let Some(refusal) = self.refusal.take_if(|_| are_apart) {
                    expr = marked(expr, Mark::Refusal(When::Called, refusal));
                }
            }
            if let Some(refusal) = self.refusal.take_if(|_| !are_apart) {
                return Err(refusal);
            }
            self.lowered.push((Some(expr), place));
        }
        Ok(())
    }

    #[inline]
    fn with_given(&mut self, body: Expr) -> Expr {
        self.given.drain(..).fold(body, marked)
    }

    /// What the grammar noted in one list, about the item that is being lowered.
    #[inline]
    fn noted<T>(&self, list: impl FnOnce(&'l Spellings) -> &'l [(Id, T)]) -> &'l [(Id, T)] {
        let (id, all) = (Id(self.lowered.len()), self.spellings.map_or(&[][..], list));
        &all[all.partition_point(|(of, _)| *of < id)..all.partition_point(|(of, _)| *of <= id)]
    }

    /// Refuses a spelling, unless the text is stored or something before it has been refused.
    #[cold]
    fn refuse(&mut self, error: impl FnOnce() -> Error) {
        if !self.is_stored && self.refusal.is_none() {
            self.refusal = Some(error());
        }
    }

    fn definitions(
        &mut self,
        all: Vec<(Head, Id)>,
        origin: Option<&Origin>,
    ) -> Result<Vec<Definition>> {
        let lower = |(Head { name, parameters, place }, body)| {
            let parameters = parameters.into_iter().map(|name| name.text).collect();
            written_definition(
                name.text,
                parameters,
                self.take(body),
                Some(self.source.span(place)),
                origin.cloned(),
            )
        };
        all.into_iter().map(lower).collect()
    }

    #[inline]
    fn take(&mut self, id: Id) -> Expr {
        self.lowered[id.0].0.take().expect("an item has one parent, which comes after it")
    }

    #[inline]
    fn peek(&self, id: Id) -> &Expr {
        self.lowered[id.0].0.as_ref().expect("its parent has yet to take it")
    }

    #[inline]
    fn place(&self, id: Id) -> Place {
        self.lowered[id.0].1
    }

    fn is_exact(&self, id: Id) -> bool {
        self.spellings.is_some_and(|spellings| spellings.exact.binary_search(&id).is_ok())
    }

    #[inline]
    fn build(&self, node: Node, place: Place) -> Result<Expr> {
        build(node, Some(self.source.span(place)))
    }

    #[inline]
    fn item(&mut self, syntax: Syntax, place: Place) -> Result<Expr> {
        match syntax {
            Syntax::Plain(node) => self.plain(&node, place),
            Syntax::Foreign { of, base, count, modifiers } => {
                let (of, count) = (self.take(of), count.map(|count| self.take(count)));
                let typed = modifiers
                    .iter()
                    .map(|modifier| modifier.map(&mut |id| self.take(*id)))
                    .collect();
                let rules = self.foreign.expect("only a foreign dialect has such modifiers");
                let term = Written { of, base, count, typed, place };
                translate(term, rules, self.source)
            }
            Syntax::Given(given) => {
                self.given.push(given.1);
                Ok(given.0)
            }
            Syntax::Group(inner) => {
                self.inherit_fraction(inner);
                Ok(self.take(inner))
            }
            Syntax::ShortCount { pool, test } => self.short_count(pool, test, place),
            Syntax::Failures { of, test } => self.failures(of, test, place),
            Syntax::OneDie { pool, comparand } => self.one_die(pool, comparand, place),
        }
    }

    #[inline]
    fn plain(&mut self, node: &Node<Id>, place: Place) -> Result<Expr> {
        self.follow_fractions(node);
        if !self.counts.is_empty() {
            self.check_neighbours(node, place)?;
        }
        let id = Id(self.lowered.len());
        let expr = match node.map(&mut |id| self.take(*id)) {
            Node::Product(factors) if self.foreign.is_some_and(|rules| !rules.truncates) => {
                with_remainders(factors, self.source.span(place))?
            }
            node => self.build(node, place)?,
        };
        Ok(match *node {
            Node::Modified { ref modifiers, .. } => self.check_tests(expr, modifiers.len(), place),
            Node::Repeat { times: Arg::Computed(times), body } => {
                self.check_repeat(expr, [times, body], place)
            }
            Node::Text(ref word) if self.is_exact(id) => {
                marked(expr, Mark::ExactWord(word.clone()))
            }
            Node::Symbols { .. } => {
                let names = self.noted(|spellings| &spellings.exact_symbols).iter();
                names.fold(expr, |expr, (_, name)| marked(expr, Mark::ExactWord(name.clone())))
            }
            _ => expr,
        })
    }

    fn short_count(&mut self, pool: Id, test: Test<Id>, place: Place) -> Result<Expr> {
        let test_start = self.lowered[pool.0].1.end.min(place.end);
        let (pool, success) = (self.take(pool), test.map(&mut |id| self.take(*id)));
        let is_range = matches!(success, Test::Between(..));
        let question = Question::Count { success, failure: None };
        let count = self.build(Node::Ask { pool, question }, place)?;
        let reading = match node(&count) {
            Node::Ask { pool, question: Question::Count { success, .. } } => {
                count_reading(pool, success)
            }
            _ => CountReading::Clear,
        };
        if let CountReading::Doubtful(doubt) = reading
            && !(is_range && self.is_stored)
        {
            let message = match doubt {
                Doubt::Kept => "this could compare the total of the kept dice, or count them",
                Doubt::NeverMet => {
                    "some dice can never meet this, so it may be meant for the total"
                }
                Doubt::NeverMissed => {
                    "some dice always meet this, so it may be meant for the total"
                }
            };
            return Err(self.total_or_count(place, test_start, is_range, message));
        }
        let (id, is_of_one_die) = (Id(self.lowered.len()), reading == CountReading::OneDie);
        self.counts.push(BareCount { id, place, test_start, is_of_one_die });
        Ok(if is_of_one_die { count } else { self.await_target(count, place, test_start) })
    }

    fn failures(&mut self, of: Id, test: Test<Id>, place: Place) -> Result<Expr> {
        let (of, test) = (self.take(of), test.map(&mut |id| self.take(*id)));
        let (pool, success, failure) = match node(&of) {
            Node::Ask { pool, question: Question::Count { success, failure: None } } => {
                (pool.clone(), success.clone(), Some(test))
            }
            _ => (of, test, None),
        };
        self.build(Node::Ask { pool, question: Question::Count { success, failure } }, place)
    }

    fn one_die(&mut self, pool: Id, comparand: Comparand, place: Place) -> Result<Expr> {
        let test_start = self.lowered[pool.0].1.end;
        let pool = self.take(pool);
        if is_one_die(&pool) {
            return Ok(pool);
        }
        let message = "this could compare the total of the dice, or count them";
        Err(self.total_or_count(place, test_start, matches!(comparand, Comparand::Range), message))
    }

    #[cold]
    fn total_or_count(&self, place: Place, test_start: usize, range: bool, why: &str) -> Error {
        self.source.ambiguous(place, why, total_or_count(self.source, place, test_start, range))
    }

    fn bare_count(&self, id: Id) -> Option<BareCount> {
        let index = self.counts.binary_search_by_key(&id, |count| count.id).ok()?;
        Some(self.counts[index])
    }

    /// Refuses a node if a short count among its children makes it read as something else.
    fn check_neighbours(&mut self, parent: &Node<Id>, place: Place) -> Result<()> {
        let of_one_die = |id: &Id| self.bare_count(*id).filter(|count| count.is_of_one_die);
        let beside_arithmetic = match parent {
            Node::Sum(terms) => terms.iter().find_map(|(_, id)| of_one_die(id)),
            Node::Product(factors) => factors.iter().find_map(|(_, id)| of_one_die(id)),
            Node::Unary(Unary::Negate, operand) => of_one_die(operand),
            Node::Power(base, exponent) => of_one_die(base).or_else(|| of_one_die(exponent)),
            Node::Compare(_, left, right) => {
                // Two counts may face each other, but `1<d6<4` is a chain.
                let is_chain = match self.bare_count(*left) {
                    Some(count) => count.is_of_one_die,
                    None => self.bare_count(*right).is_some_and(|it| it.place.end == place.end),
                };
                return if is_chain { Err(chained(self.source, place)) } else { Ok(()) };
            }
            Node::Label(inner, _) => {
                let id = Id(self.lowered.len());
                self.counts.extend(self.bare_count(*inner).map(|count| BareCount { id, ..count }));
                None
            }
            _ => None,
        };
        beside_arithmetic.map_or(Ok(()), |count| Err(self.total_or_term(count, place)))
    }

    #[cold]
    fn total_or_term(&self, count: BareCount, whole: Place) -> Error {
        let part = |start, end| self.source.between(start, end);
        let (left, right) =
            (part(whole.start, count.test_start), part(count.test_start, whole.end));
        let (before, after) =
            (part(whole.start, count.place.start), part(count.place.end, whole.end));
        let alone = part(count.place.start, count.place.end);
        let readings = [
            (format!("sum({left}){right}"), "to compare totals"),
            (format!("{before}({alone}){after}"), "to test the die alone"),
        ];
        self.source.ambiguous(whole, "this could compare totals, or test the die alone", readings)
    }
}
