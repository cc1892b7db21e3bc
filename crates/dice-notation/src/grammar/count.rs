//! Tests, and the counting of dice by them.

use dice_core::internals::{Arg, Comparison, Node, Question, Test};
use dice_core::{Number, Result};

use super::operator::Level;
use super::postfix::Chain;
use super::{Context, Operand, Parser, Reading, Shape};
use crate::lex;
use crate::syntax::{Comparand, Id, Syntax};

impl Parser<'_> {
    /// Reads the comparison under the cursor if it counts the dice of the chain.
    pub(super) fn short_count(&mut self, chain: &mut Chain, context: Context) -> Result<bool> {
        if chain.operand.shape != Shape::Dice || context.reading == Reading::Deferred {
            return Ok(false);
        }
        let Some((_, sign_end)) = self.look(self.at, lex::comparison) else { return Ok(false) };
        let target = self.after_space(sign_end);
        if !self.literal_at(target) {
            if let Some(end) = self.name_end(target).filter(|_| !context.in_condition()) {
                self.demand_one_die(chain, Comparand::Name, end);
            }
            return Ok(false);
        }

        self.seal(chain);
        let before = (self.end, self.tree.items.len());
        let test = self.short_test()?;
        let is_range = matches!(test, Test::Between(..));
        if !is_range && (context.in_condition() || self.at_dice_after_target(context)) {
            self.move_to(before.0);
            self.tree.items.truncate(before.1);
            return Ok(false);
        }
        if context.in_condition() {
            self.demand_one_die(chain, Comparand::Range, self.end);
        }
        let Operand { id: pool, start, .. } = chain.operand;
        let count = self.push(Syntax::ShortCount { pool, test }, start);
        self.rebase(chain, Operand { shape: Shape::Count, ..count })?;
        Ok(true)
    }

    /// Whether the number just read was the count of more dice, as in `3d6>2d6`.
    fn at_dice_after_target(&self, context: Context) -> bool {
        self.at_counted_dice(context) || self.at_die_method()
    }

    fn demand_one_die(&mut self, chain: &mut Chain, comparand: Comparand, end: usize) {
        self.seal(chain);
        let Operand { id: pool, start, .. } = chain.operand;
        chain.operand.id = self.push(Syntax::OneDie { pool, comparand }, start).id;
        self.tree.items[chain.operand.id.0].place.end = end;
    }

    /// `>=7`, `={n}` or `=2..5`.
    pub(super) fn short_test(&mut self) -> Result<Test<Id>> {
        let comparison = self.take(lex::comparison).ok_or_else(|| self.expected("a test"))?;
        if !self.literal_at(self.at) {
            return Err(self.expected("a number or a `{variable}`").with_hint(
                "this test belongs to the modifier before it; compare a total as in `sum(d6!)>d8`",
            ));
        }
        let target = self.literal()?;
        // Three dots are an ellipsis, in a message.
        if comparison == Comparison::Equal && !self.spells(self.at, "...") && self.eat("..") {
            return Ok(Test::Between(target, self.literal()?));
        }
        Ok(Test::Compare(comparison, target))
    }

    /// Reads the `f1` or `f<3` under the cursor, if that is what it is.
    pub(super) fn short_failures(&mut self, chain: &mut Chain) -> Result<bool> {
        if chain.operand.shape != Shape::Count {
            return Ok(false);
        }
        let Some(test) = self.failure_test()? else { return Ok(false) };
        self.failures(chain, test)?;
        Ok(true)
    }

    fn failure_test(&mut self) -> Result<Option<Test<Id>>> {
        let after = self.after_space(self.at + 1);
        let is_bare = self.digits_at(after) || self.byte(after) == b'{';
        if self.peek() != b'f' || !(is_bare || self.look(after, lex::comparison).is_some()) {
            return Ok(None);
        }
        self.advance(1);
        if is_bare {
            return Ok(Some(Test::Compare(Comparison::AtMost, self.literal()?)));
        }
        self.short_test().map(Some)
    }

    /// Takes failures from a count, or counts them in a pool.
    pub(super) fn failures(&mut self, chain: &mut Chain, test: Test<Id>) -> Result<()> {
        self.seal(chain);
        let of = self.pool(chain.operand)?;
        // With failures, a short count has only one reading.
        let syntax = &mut self.tree.items[of.0].syntax;
        if let Syntax::ShortCount { pool, test } = syntax {
            let question = Question::Count { success: test.clone(), failure: None };
            *syntax = Syntax::Plain(Node::Ask { pool: *pool, question });
        }
        let count = self.push(Syntax::Failures { of, test }, chain.operand.start);
        self.rebase(chain, count)
    }

    /// The parentheses of `count(p)` or `count(p>=7)`.
    pub(super) fn count_call(&mut self, start: usize, context: Context) -> Result<Operand> {
        let node = self.parenthesised(|parser| {
            let pool = parser.operation(Level::Sum, context.deferred())?;
            let (place, pool) = (parser.since(pool.start), parser.pool(pool)?);
            let Some(comparison) = parser.take(lex::comparison) else {
                return Ok(Node::Ask { pool, question: Question::Size });
            };
            let success = parser.computed_test(comparison, context)?;
            let failure = parser.failure_test()?;
            if parser.at_keyword("or") || parser.at_keyword("and") {
                return Err(parser.count_of_several_tests(start, place));
            }
            Ok(Node::Ask { pool, question: Question::Count { success, failure } })
        })?;
        if let Node::Ask { pool, question: Question::Size } = node {
            self.refuse_count_of_tests(pool, start)?;
        }
        Ok(Operand { shape: Shape::Count, ..self.plain(node, start) })
    }

    /// What follows `when`.
    pub(super) fn arm_test(&mut self, context: Context) -> Result<Test<Id>> {
        const ONE_OF: &str = "one_of";
        let is_called = || self.byte(self.after_space(self.at + ONE_OF.len())) == b'(';
        if self.spells(self.at, ONE_OF) && is_called() && self.definition_at(self.at).is_none() {
            self.advance(ONE_OF.len());
            return self.one_of(context);
        }
        let comparison = self.take(lex::comparison).unwrap_or(Comparison::Equal);
        self.computed_test(comparison, context)
    }

    /// The target of a test, or its range, made of any expressions.
    fn computed_test(&mut self, comparison: Comparison, context: Context) -> Result<Test<Id>> {
        let target = Arg::Computed(self.operation(Level::Sum, context.deferred())?.id);
        if comparison == Comparison::Equal && self.eat("..") {
            let high = self.operation(Level::Sum, context.deferred())?;
            return Ok(Test::Between(target, Arg::Computed(high.id)));
        }
        Ok(Test::Compare(comparison, target))
    }

    /// The parentheses of `one_of(1, 3, 5)` or `one_of(q)`.
    pub(super) fn one_of(&mut self, context: Context) -> Result<Test<Id>> {
        let mut position = self.at;
        while let Some(end) = b"(,"
            .contains(&self.byte(position))
            .then(|| self.ratio_end(self.after_space(position + 1)))
            .flatten()
        {
            if self.byte(end) == b')' {
                return self.parenthesised(|parser| parser.several(Self::ratio)).map(any_of);
            }
            position = end;
        }
        self.gathered(context).map(Test::Among)
    }

    /// The parentheses of `one_of` or `cancel`.
    pub(super) fn gathered(&mut self, context: Context) -> Result<Arg<Id>> {
        let start = self.at;
        let part = |parser: &mut Self| {
            let start = parser.at;
            if parser.ratio_end(start).is_some() {
                return parser.ratio().map(|number| parser.plain(Node::Number(number), start).id);
            }
            parser.expression(context.enclosed()).map(|part| parser.passed_on(part))
        };
        let parts = self.parenthesised(|parser| parser.several(part))?;
        Ok(Arg::Computed(self.plain(Node::Gather(parts), start).id))
    }

    /// Where the `,` or `)` is, if one follows just a number such as `-1/3` at a position.
    fn ratio_end(&self, position: usize) -> Option<usize> {
        let number =
            |at| self.look(self.after_space(at), lex::number).map(|(_, end)| self.after_space(end));
        let end = number(position + usize::from(matches!(self.byte(position), b'+' | b'-')))?;
        let end = if self.byte(end) == b'/' { number(end + 1)? } else { end };
        matches!(self.byte(end), b',' | b')').then_some(end)
    }
}

/// The test that any of these numbers passes.
pub(super) fn any_of(mut numbers: Vec<Number>) -> Test<Id> {
    numbers.sort_unstable();
    numbers.dedup();
    Test::OneOf(numbers.into())
}
