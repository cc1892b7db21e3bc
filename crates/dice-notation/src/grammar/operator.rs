//! Prefix and infix operators, by precedence climbing. A run of operators of one level is read in
//! a loop, so only what really nests uses the stack.

use dice_core::internals::{Factor, Logic, Node, Sign, Unary};
use dice_core::{Error, Number, Result};

use super::{Context, Operand, Parser, Shape};
use crate::lex;
use crate::lower::chained;
use crate::source::Place;
use crate::syntax::{Id, Syntax};

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Power,
}

impl Parser<'_> {
    #[inline]
    pub(super) fn expression(&mut self, context: Context) -> Result<Operand> {
        self.operation(Level::Or, context)
    }

    /// An expression whose operators all bind at least as tightly as `loosest`.
    pub(super) fn operation(&mut self, loosest: Level, context: Context) -> Result<Operand> {
        let mut left = self.operand(context)?;
        while let Some(level) = self.infix(context).filter(|&level| level >= loosest) {
            left = match level {
                Level::Or => self.logic(left, Logic::Or, context),
                Level::And => self.logic(left, Logic::And, context),
                Level::Comparison => self.comparison(left, context),
                Level::Sum => self.sum(left, context),
                Level::Product => self.product(left, context),
                Level::Power => self.power(left, context),
            }?;
        }
        Ok(left)
    }

    /// The level of the operator under the cursor.
    #[inline]
    pub(super) fn infix(&self, context: Context) -> Option<Level> {
        if let Some(rules) = &self.rules.foreign {
            return self.foreign_infix(rules);
        }
        match self.peek() {
            b'+' | b'-' => Some(Level::Sum),
            b'*' if self.byte(self.at + 1) == b'*' => Some(Level::Power),
            b'*' | b'/' | b'%' => Some(Level::Product),
            b'<' | b'>' | b'=' => Some(Level::Comparison),
            b'!' if self.byte(self.at + 1) == b'=' => Some(Level::Comparison),
            b'a' if !context.in_message && self.at_keyword("and") => Some(Level::And),
            b'o' if !context.in_message && self.at_keyword("or") => Some(Level::Or),
            _ => None,
        }
    }

    /// `-a` or `+a`.
    pub(super) fn signed(&mut self, context: Context) -> Result<Operand> {
        let (start, sign) = (self.at, self.peek());
        self.enter()?;
        self.advance(1);
        let operand = self.operation(Level::Power, context.numeric())?;
        self.leave();
        Ok(match sign {
            b'-' => self.plain(Node::Unary(Unary::Negate, operand.id), start),
            _ => Operand { start, ..operand },
        })
    }

    /// What follows the `not` at `start`.
    pub(super) fn negation(&mut self, start: usize, context: Context) -> Result<Operand> {
        let operand = self.operation(Level::Comparison, context)?;
        Ok(self.plain(Node::Unary(Unary::Not, operand.id), start))
    }

    fn logic(&mut self, first: Operand, logic: Logic, context: Context) -> Result<Operand> {
        let (keyword, tighter) = match logic {
            Logic::Or => ("or", Level::And),
            Logic::And => ("and", Level::Comparison),
        };
        let mut operands = vec![first.id];
        while self.eat_keyword(keyword) {
            operands.push(self.operation(tighter, context)?.id);
        }
        Ok(self.plain(Node::Logic(logic, operands), first.start))
    }

    fn comparison(&mut self, left: Operand, context: Context) -> Result<Operand> {
        let Some(comparison) = self.take(lex::comparison) else {
            return Err(self.expected("a comparison"));
        };
        let right = self.operation(Level::Sum, context.numeric())?;
        let compared = self.plain(Node::Compare(comparison, left.id, right.id), left.start);
        if !self.spells(self.at, "..") && self.infix(context) != Some(Level::Comparison) {
            return Ok(compared);
        }
        if self.rules.foreign.is_none() || self.peek() == b'.' {
            return Err(self.overlong_comparison());
        }
        // Another tool compares the first verdict with what follows, which nests.
        self.enter()?;
        let chain = self.comparison(compared, context)?;
        self.leave();
        Ok(chain)
    }

    #[cold]
    fn overlong_comparison(&self) -> Error {
        if self.peek() != b'.' {
            return chained(self.source, self.next_token());
        }
        let dots = Place { start: self.at, end: self.at + 2 };
        self.syntax(dots, "a range tests dice, and cannot compare totals").with_hint(
            "count dice as in `count(3d6=2..5)`, or test a total as in `case 3d6 when 2..5 then 1`",
        )
    }

    fn sum(&mut self, first: Operand, context: Context) -> Result<Operand> {
        let mut terms = Vec::with_capacity(4);
        terms.push((Sign::Plus, first.id));
        let mut shape = first.shape;
        loop {
            let sign = match self.peek() {
                b'+' => Sign::Plus,
                b'-' => Sign::Minus,
                _ if self.at_added_reference() => Sign::Plus,
                _ => break,
            };
            match self.at_reference() {
                true => self.doubt_added_reference(),
                false => self.advance(1),
            }
            let term = self.operation(Level::Product, context.numeric())?;
            shape = shape.with(if sign == Sign::Plus { term.shape } else { Shape::Number });
            terms.push((sign, term.id));
        }
        let shape = if self.rules.foreign.is_some() { Shape::Number } else { shape };
        Ok(Operand { shape, ..self.plain(Node::Sum(terms), first.start) })
    }

    fn product(&mut self, first: Operand, context: Context) -> Result<Operand> {
        let mut factors = vec![(Factor::Times, first.id)];
        loop {
            let (factor, length) = match self.peek() {
                b'*' => (Factor::Times, 1),
                b'%' if context.per_cent && self.byte(self.after_space(self.at + 1)) == b')' => {
                    return self.per_cent(factors, first.start);
                }
                b'%' => (Factor::Modulo, 1),
                b'/' if self.byte(self.at + 1) == b'/' && self.rules.has_operator("//") => {
                    (Factor::OverDown, 2)
                }
                b'/' if context.exact => (Factor::Over, 1),
                b'/' => (self.rules.division, 1),
                _ => break,
            };
            self.advance(length);
            self.has_fractions |= factor == Factor::Over;
            factors.push((factor, self.operation(Level::Power, context.numeric())?.id));
        }
        Ok(self.plain(Node::Product(factors), first.start))
    }

    /// The last `%` of `chance(0.6%)`, after some factors.
    fn per_cent(&mut self, mut factors: Vec<(Factor, Id)>, start: usize) -> Result<Operand> {
        let (sign, hundred) = (self.at, Number::from(100));
        self.advance(1);
        if let [(_, only)] = factors[..]
            && let Syntax::Plain(Node::Number(number)) = self.tree.items[only.0].syntax
        {
            let share = self.locate(number.checked_div(hundred), start)?;
            self.tree.items.pop();
            return Ok(self.plain(Node::Number(share), start));
        }
        factors.push((Factor::Over, self.plain(Node::Number(hundred), sign).id));
        Ok(self.plain(Node::Product(factors), start))
    }

    fn power(&mut self, base: Operand, context: Context) -> Result<Operand> {
        self.enter()?;
        self.advance(2);
        let exponent = self.operation(Level::Power, context.numeric())?;
        self.leave();
        Ok(self.plain(Node::Power(base.id, exponent.id), base.start))
    }
}
