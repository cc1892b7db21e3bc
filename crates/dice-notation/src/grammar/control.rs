//! `if`, `case` and `let`. Each starts after its keyword, and reaches as far right as it can.

use dice_core::internals::{Node, is_reserved};
use dice_core::{Number, Result, Text};

use super::{Context, Operand, Parser, Reading, Shape};
use crate::lex;
use crate::syntax::Id;

/// A name that a `let` has given.
pub(super) struct Binding {
    name: Text,
    /// Written `$"name"`, and so never taken for a bare word.
    quoted: bool,
    shape: Shape,
}

impl Parser<'_> {
    pub(super) fn conditional(&mut self, start: usize, context: Context) -> Result<Operand> {
        let condition =
            Context { reading: Reading::Condition, before_branch: true, ..context.enclosed() };
        let condition = self.expression(condition)?.id;
        self.eat_keyword("then");
        let then = self.branch(context)?;
        let otherwise = self.otherwise(context)?;
        Ok(self.plain(Node::If { condition, then, otherwise }, start))
    }

    pub(super) fn case(&mut self, start: usize, context: Context) -> Result<Operand> {
        let subject = self.expression(context.enclosed())?.id;
        let mut arms = Vec::new();
        while self.eat_keyword("when") {
            let test = self.arm_test(context)?;
            if !self.eat_keyword("then") {
                return Err(self.expected("`then`"));
            }
            arms.push((test, self.branch(context)?));
        }
        if arms.is_empty() {
            return Err(self.expected("`when`"));
        }
        let otherwise = self.otherwise(context)?;
        Ok(self.plain(Node::Case { subject, arms, otherwise }, start))
    }

    fn otherwise(&mut self, context: Context) -> Result<Id> {
        if self.eat_keyword("else") {
            return self.branch(context);
        }
        Ok(self.plain(Node::Number(Number::from(0)), self.end).id)
    }

    fn branch(&mut self, context: Context) -> Result<Id> {
        let opening = self.at;
        if !self.eat("[") {
            return Ok(self.expression(Context { reading: Reading::Counts, ..context })?.id);
        }
        let branch = self.expression(context.enclosed())?;
        self.close(opening, "]")?;
        if self.infix(context).is_some() {
            let message = "this could belong to the last branch or to the whole choice";
            let hint = "move it inside the brackets, or put the whole choice in parentheses";
            return Err(self.syntax(self.next_token(), message).with_hint(hint));
        }
        Ok(branch.id)
    }

    pub(super) fn binding(&mut self, start: usize, context: Context) -> Result<Operand> {
        let (name, quoted) = self.new_name()?;
        self.expect("=")?;
        let value = self.expression(context.enclosed())?;
        self.expect(";")?;
        let shape = if value.shape == Shape::Total { Shape::Total } else { Shape::Named };
        self.scope.push(Binding { name: name.clone(), quoted, shape });
        let body = self.expression(context)?;
        self.scope.pop();
        Ok(self.plain(Node::Let { name, value: value.id, body: body.id }, start))
    }

    fn new_name(&mut self) -> Result<(Text, bool)> {
        if self.eat("$") {
            return Ok((self.quoted()?, true));
        }
        let start = self.at;
        let word = self.take(lex::word).ok_or_else(|| self.expected("a name"))?;
        if is_reserved(word) {
            let place = self.since(start);
            let message = format!("`{}` has a meaning already", self.shown(place));
            return Err(self.syntax(place, message).with_hint("choose another name"));
        }
        Ok((word.into(), false))
    }

    /// The `let` name at a position, and where it ends. Letter case matters only between names
    /// that differ in nothing else.
    pub(super) fn name_at(&self, position: usize) -> Option<(&Binding, usize)> {
        if self.scope.is_empty() {
            return None;
        }
        if self.byte(position) == b'$' {
            let (name, end) = self.quoted_at(self.after_space(position + 1)).ok()?;
            return self.scope.iter().rfind(|known| known.name == name).map(|known| (known, end));
        }
        let (word, end) = self.look(position, lex::word)?;
        // A name `d` leaves `d(…)` and `d[…]` to be dice, and a name `max` leaves the function.
        let opens_die = b"([{:".contains(&self.byte(end));
        if (opens_die && word.eq_ignore_ascii_case("d")) || self.function_at(position).is_some() {
            return None;
        }
        let bare = || self.scope.iter().rev().filter(|known| !known.quoted);
        let exact = bare().find(|known| *known.name == *word);
        let binding = exact.or_else(|| bare().find(|known| same_letters(&known.name, word)))?;
        Some((binding, end))
    }

    pub(super) fn local(&mut self) -> Option<Operand> {
        let start = self.at;
        let (binding, end) = self.name_at(start)?;
        let (name, shape) = (binding.name.clone(), binding.shape);
        self.move_to(end);
        Some(Operand { shape, ..self.plain(Node::Local(name), start) })
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.scope.iter().map(|binding| &*binding.name)
    }

    pub(super) fn keyword_at(&self, position: usize) -> bool {
        self.look(position, lex::word).is_some_and(|(word, _)| is_reserved(word))
    }
}

fn same_letters(a: &str, b: &str) -> bool {
    a.len() == b.len()
        && a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}
