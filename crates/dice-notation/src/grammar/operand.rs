//! What operators stand between.

use dice_core::internals::{Arg, Node};
use dice_core::{Error, Result};

use super::call::Function;
use super::{Context, Operand, Parser, Reading};
use crate::syntax::Syntax;

impl Parser<'_> {
    /// An operand with its modifiers, or something that starts with a prefix or a keyword.
    pub(super) fn operand(&mut self, context: Context) -> Result<Operand> {
        if let Some(rules) = &self.rules.foreign {
            return self.foreign_operand(rules);
        }
        let start = self.at;
        let primary = match self.peek() {
            b'+' | b'-' => return self.signed(context),
            b'd' if self.byte(start + 1).is_ascii_digit() => self.one_die(context),
            b'(' => self.group(context).and_then(|group| self.perhaps_count(group, context)),
            b'{' => self.variable().and_then(|variable| self.perhaps_count(variable, context)),
            b'"' => self.quoted().map(|text| self.plain(Node::Text(text), start)),
            _ if self.digits_at(start) => self.number_or_dice(context),
            b'e' if self.at_each() => return self.keyword(context),
            _ => {
                if let Some(aim) = self.at_choice(context) {
                    return self.choice_among(aim, context);
                }
                match self.named(context)? {
                    Some(named) => Ok(named),
                    None => return self.keyword(context),
                }
            }
        }?;
        self.postfix(primary, context)
    }

    #[inline]
    fn number_or_dice(&mut self, context: Context) -> Result<Operand> {
        let start = self.at;
        let number = self.number()?;
        if self.at_counted_dice(context) {
            return self.dice(Arg::Written(number), start, context);
        }
        Ok(self.plain(Node::Number(number), start))
    }

    /// The operand itself, or the dice that it is the count of.
    pub(super) fn perhaps_count(&mut self, count: Operand, context: Context) -> Result<Operand> {
        if self.at_counted_dice(context) {
            return self.dice(Arg::Computed(count.id), count.start, context);
        }
        Ok(count)
    }

    pub(super) fn group(&mut self, context: Context) -> Result<Operand> {
        let start = self.at;
        let mut inside = context.enclosed();
        if context.reading == Reading::Condition && self.stands_alone() {
            inside.reading = Reading::Condition;
        }
        let inner = self.parenthesised(|parser| {
            let inner = parser.expression(inside)?;
            if parser.peek() == b',' && parser.rules.foreign.is_none() {
                return Err(parser.expected("`)`").with_hint("write a tuple as in `tuple(3, 2)`"));
            }
            Ok(inner)
        })?;
        Ok(Operand { shape: inner.shape, ..self.push(Syntax::Group(inner.id), start) })
    }

    /// A call, a `let` name, or dice with no count.
    fn named(&mut self, context: Context) -> Result<Option<Operand>> {
        if let Some(call) = self.invocation(context)? {
            return Ok(Some(call));
        }
        if let Some(function) =
            self.function_at(self.at).filter(|&found| !self.is_name_before_branch(found, context))
        {
            let call = self.call(function, context)?;
            return self.perhaps_count(call, context).map(Some);
        }
        if let Some(local) = self.local() {
            return Ok(Some(local));
        }
        if self.dice_at(self.at, true) {
            return self.one_die(context).map(Some);
        }
        Ok(None)
    }

    fn keyword(&mut self, context: Context) -> Result<Operand> {
        let start = self.at;
        let read = [
            ("if", Self::conditional as fn(&mut Self, usize, Context) -> Result<Operand>),
            ("let", Self::binding),
            ("given", Self::condition_of_run),
            ("each", Self::each),
            ("case", Self::case),
            ("not", Self::negation),
        ];
        let Some((keyword, read)) = read.into_iter().find(|(word, _)| self.at_keyword(word)) else {
            return Err(self.no_operand());
        };
        self.enter()?;
        self.advance(keyword.len());
        let operand = read(self, start, context)?;
        self.leave();
        Ok(operand)
    }

    #[cold]
    fn no_operand(&self) -> Error {
        let place = self.next_token();
        if !self.in_word(self.at) || self.keyword_at(self.at) {
            return self.expected("a number or dice");
        }
        if self.peek() == b'd' && place.end == place.start + 1 {
            return self.no_sides(place.start);
        }
        if self.byte(self.after_space(place.end)) == b'(' {
            return self.unknown_function(place);
        }
        let word = self.shown(place);
        // `best 3 of 4d6` is plain words, and no call.
        if self.function_named(self.at).is_some_and(|(it, _)| !matches!(it, Function::Choose(_))) {
            return self.syntax(place, format!("`{word}` needs its arguments in parentheses"));
        }
        let error = self.unnamed(place, format!("nothing is named `{word}`"), self.names());
        if error.fixes().is_empty() { self.advise_on_word(error, place) } else { error }
    }
}
