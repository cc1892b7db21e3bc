//! `if`, `case`, `let` and `given`. Each starts after its keyword, and reaches as far right as it can.

use std::borrow::Cow;

use dice_core::internals::{Node, is_reserved};
use dice_core::{ErrorKind, Number, Result};

use super::{Context, Operand, Parser, Reading, Shape};
use crate::lex;
use crate::syntax::{Name, Syntax};

/// Each word is looked for among all the names in force.
const MAX_NAMES: usize = 512;

/// A name that a `let` has given, or a parameter.
pub(super) struct Binding {
    name: Name,
    shape: Shape,
}

impl Parser<'_> {
    pub(super) fn conditional(&mut self, start: usize, context: Context) -> Result<Operand> {
        let condition = Context { before_branch: true, ..context.condition() };
        let condition = self.expression(condition)?.id;
        self.eat_keyword("then");
        let then = self.branch(context)?;
        let otherwise = self.otherwise(context)?;
        let choice =
            self.plain(Node::If { condition, then: then.id, otherwise: otherwise.id }, start);
        Ok(Operand { shape: then.shape.with(otherwise.shape).named(), ..choice })
    }

    pub(super) fn case(&mut self, start: usize, context: Context) -> Result<Operand> {
        let subject = self.expression(context.enclosed())?.id;
        let (mut arms, mut shape) = (Vec::new(), Shape::Named);
        while self.eat_keyword("when") {
            let test = self.arm_test(context)?;
            if !self.eat_keyword("then") {
                return Err(self.expected("`then`"));
            }
            let then = self.branch(context)?;
            shape = shape.with(then.shape);
            arms.push((test, then.id));
        }
        if arms.is_empty() {
            return Err(self.expected("`when`"));
        }
        let otherwise = self.otherwise(context)?;
        let choice = self.plain(Node::Case { subject, arms, otherwise: otherwise.id }, start);
        Ok(Operand { shape: shape.with(otherwise.shape), ..choice })
    }

    fn otherwise(&mut self, context: Context) -> Result<Operand> {
        if self.eat_keyword("else") {
            return self.branch(context);
        }
        Ok(self.plain(Node::Number(Number::from(0)), self.end))
    }

    fn branch(&mut self, context: Context) -> Result<Operand> {
        let opening = self.at;
        if !self.eat("[") {
            return self.expression(Context { reading: Reading::Counts, ..context });
        }
        let branch = self.expression(context.enclosed())?;
        self.close(opening, "]")?;
        if self.infix(context).is_some() {
            let message = "this could belong to the last branch or to the whole choice";
            let hint = "move it inside the brackets, or put the whole choice in parentheses";
            return Err(self.syntax(self.next_token(), message).with_hint(hint));
        }
        Ok(branch)
    }

    pub(super) fn binding(&mut self, start: usize, context: Context) -> Result<Operand> {
        let is_tuple = self.peek() == b'(';
        let mut names = if is_tuple { self.name_list()? } else { vec![self.new_name()?] };
        self.expect("=")?;
        let value = self.expression(context.enclosed())?;
        self.expect(";")?;
        let body =
            self.with_names(&names, value.shape.named(), |parser| parser.rest_of_run(context))?;
        let node = match is_tuple {
            true => Node::Unpack {
                names: names.into_iter().map(|name| name.text).collect(),
                value: value.id,
                body: body.id,
            },
            false => Node::Let { name: names.swap_remove(0).text, value: value.id, body: body.id },
        };
        Ok(Operand { shape: body.shape.named(), ..self.plain(node, start) })
    }

    pub(super) fn condition_of_run(&mut self, start: usize, context: Context) -> Result<Operand> {
        let condition = self.expression(context.condition())?.id;
        if !self.eat(";") {
            return Err(self
                .expected("`;`")
                .with_hint("write it as in `let p = 2d6; given sum(p)>7; max(p)`"));
        }
        let body = self.rest_of_run(context)?;
        Ok(Operand {
            shape: body.shape.named(),
            ..self.plain(Node::Given { condition, body: body.id }, start)
        })
    }

    /// Parentheses leave no node, but a `given` within them must not start the `let`s before them again.
    fn rest_of_run(&mut self, context: Context) -> Result<Operand> {
        let rest = self.expression(context)?;
        Ok(match self.tree.items[rest.id.0].syntax {
            Syntax::Group(_) | Syntax::Given(_) => {
                Operand { shape: rest.shape, ..self.plain(Node::Apart(rest.id), rest.start) }
            }
            _ => rest,
        })
    }

    /// Reads something while some names are in force.
    #[inline]
    pub(super) fn with_names<T>(
        &mut self,
        names: &[Name],
        shape: Shape,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = self.scope.len();
        if outer + names.len() > MAX_NAMES {
            let message = format!("more than {MAX_NAMES} names are in force at once");
            return Err(self.source.error(ErrorKind::Limit, self.next_token(), message));
        }
        self.scope.extend(names.iter().map(|name| Binding { name: name.clone(), shape }));
        let read = read(self);
        self.scope.truncate(outer);
        read
    }

    /// As in `(hits, glitch)`. It may be empty.
    pub(super) fn name_list(&mut self) -> Result<Vec<Name>> {
        let opening = self.at;
        self.expect("(")?;
        self.list(opening, ")", Self::new_name)
    }

    pub(super) fn new_name(&mut self) -> Result<Name> {
        if self.eat("$") {
            return Ok(Name { text: self.quoted()?, is_quoted: true });
        }
        let start = self.at;
        let word = self.take(lex::word).ok_or_else(|| self.expected("a name"))?;
        if is_reserved(word) {
            let place = self.since(start);
            let message = format!("`{}` has a meaning already", self.shown(place));
            return Err(self.syntax(place, message).with_hint("choose another name"));
        }
        Ok(Name { text: word.into(), is_quoted: false })
    }

    /// Where the name at a position ends, if it is a `let` name or a call without arguments.
    pub(super) fn name_end(&self, position: usize) -> Option<usize> {
        let call = || self.definition_at(position).filter(|(found, _)| !found.takes_arguments);
        let local = self.name_at(position).filter(|_| self.function_at(position).is_none());
        local.map(|(_, end)| end).or_else(|| call().map(|(_, end)| end))
    }

    /// The `let` name at a position, and where it ends. Letter case matters only between names
    /// that differ in nothing else.
    pub(super) fn name_at(&self, position: usize) -> Option<(&Binding, usize)> {
        if self.scope.is_empty() {
            return None;
        }
        let (word, is_quoted, end) = self.name_token(position)?;
        let mut visible =
            self.scope.iter().rev().filter(|known| is_quoted || !known.name.is_quoted);
        let exact = visible.clone().find(|known| *known.name.text == *word);
        let alike = || {
            let is_defined = self.definition_at(position).is_some_and(|(found, _)| found.is_exact);
            visible.find(|known| !is_quoted && !is_defined && same_letters(&known.name.text, &word))
        };
        Some((exact.or_else(alike)?, end))
    }

    /// The word or the `$"name"` at a position, whether it is the second, and where it ends.
    pub(super) fn name_token(&self, position: usize) -> Option<(Cow<'_, str>, bool, usize)> {
        if self.byte(position) == b'$' {
            let (name, end) = self.quoted_at(self.after_space(position + 1)).ok()?;
            return Some((name.to_string().into(), true, end));
        }
        // A name `d` leaves `d(…)` and `d[…]` to be dice.
        let (word, end) = self.look(position, lex::word)?;
        let opens_die = b"([{:".contains(&self.byte(end)) && word.eq_ignore_ascii_case("d");
        (!opens_die).then_some((word.into(), false, end))
    }

    pub(super) fn local(&mut self) -> Option<Operand> {
        let start = self.at;
        let (binding, end) = self.name_at(start)?;
        let (name, shape) = (binding.name.text.clone(), binding.shape);
        self.move_to(end);
        Some(Operand { shape, ..self.plain(Node::Local(name), start) })
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.scope.iter().map(|binding| &*binding.name.text).chain(self.defined_names())
    }

    pub(super) fn keyword_at(&self, position: usize) -> bool {
        self.look(position, lex::word).is_some_and(|(word, _)| is_reserved(word))
    }
}

fn same_letters(a: &str, b: &str) -> bool {
    a.len() == b.len()
        && a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}
