//! `each`, and what people type in its place.

use dice_core::internals::Node;
use dice_core::{Error, Result};

use super::operator::Level;
use super::{Context, Operand, Parser, Shape};
use crate::lex::{self, is_in_word};
use crate::source::Place;
use crate::syntax::{Id, Syntax};

impl Parser<'_> {
    /// Whether `each x in` is under the cursor, which no name called `each` could start.
    pub(super) fn at_each(&self) -> bool {
        let word = |at| self.look(self.after_space(at), lex::word);
        let words = || {
            let (name, end) = word(self.at + "each".len())?;
            Some(
                !dice_core::internals::is_reserved(name) && word(end)?.0.eq_ignore_ascii_case("in"),
            )
        };
        self.at_keyword("each") && words() == Some(true)
    }

    #[inline(never)]
    pub(super) fn each(&mut self, start: usize, context: Context) -> Result<Operand> {
        let is_tuple = self.peek() == b'(';
        let names = if is_tuple { self.name_list()? } else { vec![self.new_name()?] };
        if !self.eat_keyword("in") {
            return Err(self.expected("`in`").with_hint("write it as in `each x in 4d6; x*x`"));
        }
        let (pool, mut filter) = (self.pool_or_range(context)?, None);
        let body = self.with_names(&names, Shape::Named, |parser| {
            filter = parser.filter(context)?;
            parser.expect(";")?;
            parser.expression(context)
        })?;
        let names = names.into_iter().map(|name| name.text).collect();
        let each = self.plain(Node::Each { names, is_tuple, pool, filter, body: body.id }, start);
        Ok(Operand { shape: Shape::Named, ..each })
    }

    /// Reads a `where`, if there is one.
    pub(super) fn filter(&mut self, context: Context) -> Result<Option<Id>> {
        self.eat_keyword("where").then(|| Ok(self.expression(context.condition())?.id)).transpose()
    }

    pub(super) fn pool_or_range(&mut self, context: Context) -> Result<Id> {
        let first = self.expression(context.enclosed())?;
        if !self.eat("..") {
            return self.pool(first);
        }
        let last = self.operation(Level::Sum, context.enclosed())?;
        Ok(self.plain(Node::Range(first.id, last.id), first.start).id)
    }

    /// In `count(each x in 4d6; x>=3)` the test is the body, and all four members would be counted.
    pub(super) fn refuse_count_of_tests(&self, pool: Id, start: usize) -> Result<()> {
        let items = &self.tree.items;
        let Syntax::Plain(Node::Each { filter: None, body, .. }) = items[pool.0].syntax else {
            return Ok(());
        };
        if !matches!(items[body.0].syntax, Syntax::Plain(Node::Compare(..) | Node::Logic(..))) {
            return Ok(());
        }
        let each = self.source.between(items[pool.0].place.start, items[pool.0].place.end);
        let readings = [
            (format!("sum({each})"), "to count those that pass"),
            (format!("count(({each}))"), "to count them all"),
        ];
        Err(self.source.ambiguous(
            self.since(start),
            "this would count every member, whether it passes or not",
            readings,
        ))
    }

    /// For `count(p=1 or p=4)`, whose `or` is under the cursor. The pool lies at `pool`, in a count from `start` on.
    #[cold]
    pub(super) fn count_of_several_tests(&self, start: usize, pool: Place) -> Error {
        let error = self.syntax(self.next_token(), "a count takes one test");
        let Some(end) = self.closing_parenthesis(self.at) else { return error };
        let (typed, name) = (self.source.between(pool.start, pool.end), self.free_name());
        let tests = replace_whole(self.source.between(pool.start, end), typed, name);
        let each = format!("count(each {name} in {typed} where {tests}; {name})");
        // In `count(p=1 or 4)` the 4 would simply be true.
        let is_repeated = self.spells(self.after_word(self.at), &typed.to_lowercase());
        match is_repeated {
            true => error.with_fixes(
                self.source
                    .fixes(Place { start, end: end + 1 }, [(each, "to count those that pass")]),
            ),
            false => error.with_hint("list the values, as in `p.successes.one_of(1, 4)`"),
        }
    }

    /// For `p.map(f)` or `p.map(x => x*x)`, whose `map` is under the cursor. The pool lies at `pool`.
    #[cold]
    pub(super) fn offer_each(&self, error: Error, pool: Place) -> Error {
        let opening = self.after_word(self.at);
        let closing =
            (self.byte(opening) == b'(').then(|| self.closing_parenthesis(opening + 1)).flatten();
        let Some(end) = closing else { return error };
        let (typed, inside) = (
            self.source.between(pool.start, pool.end),
            self.source.between(opening + 1, end).trim(),
        );
        let each = match inside.split_once("=>").or_else(|| inside.split_once("->")) {
            Some((name, body)) => format!("each {} in {typed}; {}", name.trim(), body.trim()),
            None => format!("each {0} in {typed}; {inside}({0})", self.free_name()),
        };
        let is_last = matches!(self.byte(self.after_space(end + 1)), 0 | b')' | b',' | b';');
        let is_first = self
            .source
            .between(0, pool.start)
            .trim_end()
            .chars()
            .last()
            .is_none_or(|it| "(,;".contains(it));
        let each = if is_first && is_last { each } else { format!("({each})") };
        let place = Place { start: pool.start, end: end + 1 };
        error
            .without_help()
            .with_fixes(self.source.fixes(place, [(each, "to work something out for each member")]))
    }

    /// Where the token after the word at a position starts.
    fn after_word(&self, position: usize) -> usize {
        self.after_space(self.look(position, lex::word).map_or(position, |(_, end)| end))
    }

    /// The first `)` from a position on that closes nothing which was opened since.
    fn closing_parenthesis(&self, from: usize) -> Option<usize> {
        let mut depth = 0;
        (from..self.text.len()).find(|&at| {
            depth += i32::from(self.byte(at) == b'(') - i32::from(self.byte(at) == b')');
            depth < 0
        })
    }

    /// A name that the text has nowhere.
    fn free_name(&self) -> &'static str {
        let is_used = |name: &&str| {
            self.text.split(|it| !is_in_word(it)).any(|word| word.eq_ignore_ascii_case(name))
        };
        ["x", "y", "z"].into_iter().find(|name| !is_used(name)).unwrap_or("member")
    }
}

/// Replaces `old` wherever it is no part of a longer word.
fn replace_whole(text: &str, old: &str, new: &str) -> String {
    let mut pieces = text.split(old);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |all, next| {
        let is_whole = !all.ends_with(is_in_word) && !next.starts_with(is_in_word);
        [all.as_str(), if is_whole { new } else { old }, next].concat()
    })
}
