//! Moving through the text. The cursor always rests on a token, with the space before it behind.

use dice_core::internals::brief;
use dice_core::{Error, ErrorKind, Fix, Result};

use super::Parser;
use crate::lex::{self, Lexed};
use crate::source::{Place, nearest};

impl<'p> Parser<'p> {
    /// The byte at a position, in lower case; 0 at the end.
    #[inline]
    pub(super) fn byte(&self, position: usize) -> u8 {
        self.text.as_bytes().get(position).map_or(0, u8::to_ascii_lowercase)
    }

    #[inline]
    pub(super) fn peek(&self) -> u8 {
        self.byte(self.at)
    }

    /// The first position from here on that holds no white space.
    #[inline]
    pub(super) fn after_space(&self, mut position: usize) -> usize {
        while matches!(self.text.as_bytes().get(position), Some(b' ' | b'\t'..=b'\r')) {
            position += 1;
        }
        position
    }

    /// Takes everything up to `end`.
    #[inline]
    pub(super) fn move_to(&mut self, end: usize) {
        self.end = end;
        self.at = self.after_space(end);
    }

    #[inline]
    pub(super) fn advance(&mut self, bytes: usize) {
        self.move_to(self.at + bytes);
    }

    /// Whether no space parts the next token from the last.
    #[inline]
    pub(super) fn touching(&self) -> bool {
        self.at == self.end
    }

    pub(super) fn finished(&self) -> bool {
        self.at == self.text.len()
    }

    /// From `start` to the end of the last token.
    #[inline]
    pub(super) fn since(&self, start: usize) -> Place {
        Place { start, end: self.end }
    }

    /// The token at a position, and where it ends.
    #[inline]
    pub(super) fn look<T>(
        &self,
        position: usize,
        token: impl FnOnce(&'p str) -> Lexed<'p, T>,
    ) -> Option<(T, usize)> {
        let (rest, found) = token(&self.text[position..]).ok()?;
        Some((found, self.text.len() - rest.len()))
    }

    #[inline]
    pub(super) fn take<T>(&mut self, token: impl FnOnce(&'p str) -> Lexed<'p, T>) -> Option<T> {
        let (found, end) = self.look(self.at, token)?;
        self.move_to(end);
        Some(found)
    }

    /// Whether `spelling`, which is in lower case, stands at a position in any case.
    #[inline]
    pub(super) fn spells(&self, position: usize, spelling: &str) -> bool {
        spelling.bytes().zip(position..).all(|(byte, position)| self.byte(position) == byte)
    }

    #[inline]
    pub(super) fn eat(&mut self, spelling: &str) -> bool {
        let found = self.spells(self.at, spelling);
        if found {
            self.advance(spelling.len());
        }
        found
    }

    pub(super) fn in_word(&self, position: usize) -> bool {
        self.text[position..].starts_with(lex::is_in_word)
    }

    pub(super) fn at_keyword(&self, keyword: &str) -> bool {
        // `else2` is `else 2`, as no name can stand where these keywords do.
        let ends = |end| self.byte(end).is_ascii_digit() || !self.in_word(end);
        self.spells(self.at, keyword) && ends(self.at + keyword.len())
    }

    pub(super) fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.at_keyword(keyword) && self.eat(keyword)
    }

    pub(super) fn expect(&mut self, spelling: &str) -> Result<()> {
        if self.eat(spelling) { Ok(()) } else { Err(self.expected(&format!("`{spelling}`"))) }
    }

    /// Takes the bracket that closes the one at `opening`.
    pub(super) fn close(&mut self, opening: usize, bracket: &str) -> Result<()> {
        if self.eat(bracket) { Ok(()) } else { Err(self.unclosed(opening, bracket)) }
    }

    #[cold]
    fn unclosed(&self, opening: usize, bracket: &str) -> Error {
        if !self.finished() {
            return self.expected(&format!("`{bracket}`"));
        }
        let message = format!("this `{}` is never closed", char::from(self.byte(opening)));
        self.syntax(Place { start: opening, end: opening + 1 }, message)
            .with_fixes(self.closing(opening, bracket))
    }

    /// Closes the bracket at `opening` where the text ends. Nothing can be put there if that is within what a
    /// reference holds, as at the line break of `(1+?{a|2⏎3}`.
    #[cold]
    pub(super) fn closing(&self, opening: usize, bracket: &str) -> Option<Fix> {
        let enclosed = Place { start: opening, end: self.text.trim_ascii_end().len() };
        // In `{1[?{a]`, the query within the label would take the brace.
        let count = |brace| self.text[opening..].matches(brace).count();
        if bracket == "}" && count('{') > count('}') + 1 {
            return None;
        }
        let rest = Place { start: self.text.len(), end: self.text.len() };
        let end = self.source.span(enclosed).end();
        (end <= self.source.span(rest).start()).then(|| Fix::closing(end, bracket))
    }

    #[cold]
    pub(super) fn expected(&self, wanted: &str) -> Error {
        let place = self.next_token();
        if self.finished() {
            return self.syntax(place, format!("expected {wanted}, but the text ends"));
        }
        self.syntax(place, format!("expected {wanted}, but found `{}`", self.shown(place)))
    }

    #[cold]
    pub(super) fn syntax(&self, place: Place, message: impl Into<String>) -> Error {
        self.source.error(ErrorKind::Syntax, place, message)
    }

    /// Refuses what runs from `start` to the last token as well formed but unworkable.
    #[cold]
    pub(super) fn invalid(&self, start: usize, message: impl Into<String>) -> Error {
        self.source.error(ErrorKind::Invalid, self.since(start), message)
    }

    /// Lays a failure at what runs from `start` to the last token.
    #[inline]
    pub(super) fn locate<T>(&self, result: Result<T>, start: usize) -> Result<T> {
        result.map_err(|error| error.with_span(self.source.span(self.since(start))))
    }

    /// Refuses the name at a place, and offers the known one that is most like it.
    #[cold]
    pub(super) fn unknown<'n>(
        &self,
        place: Place,
        what: &str,
        known: impl IntoIterator<Item = &'n str>,
    ) -> Error {
        self.unnamed(place, format!("there is no {what} called `{}`", self.shown(place)), known)
    }

    /// The same, with a message of its own.
    pub(super) fn unnamed<'n>(
        &self,
        place: Place,
        message: String,
        known: impl IntoIterator<Item = &'n str>,
    ) -> Error {
        let name = self.shown(place);
        let error = self.source.error(ErrorKind::UnknownName, place, message);
        // A name such as `$"fire bolt"` could not stand there without its quotes.
        let words = known.into_iter().filter(|known| known.chars().all(lex::is_in_word));
        error
            .with_fixes(nearest(&name, words).map(|word| Fix::guess(self.source.span(place), word)))
    }

    /// Reads items with commas between them, up to the bracket that closes the one at `opening`.
    pub(super) fn list<T>(
        &mut self,
        opening: usize,
        bracket: &str,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        if self.eat(bracket) {
            return Ok(Vec::new());
        }
        let items = self.several(item)?;
        self.close(opening, bracket)?;
        Ok(items)
    }

    /// Reads what stands in parentheses, one level deeper.
    pub(super) fn parenthesised<T>(
        &mut self,
        inside: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let opening = self.at;
        self.enter()?;
        self.expect("(")?;
        let read = inside(self)?;
        self.close(opening, ")")?;
        self.leave();
        Ok(read)
    }

    /// Reads one or more items with commas between them.
    pub(super) fn several<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// The entry of a table that the word at a position names, and where that word ends.
    pub(super) fn word_in<T: Copy>(
        &self,
        position: usize,
        table: &[(&str, T)],
    ) -> Option<(T, usize)> {
        let (word, end) = self.look(position, lex::word)?;
        let (_, entry) = table.iter().find(|(name, _)| name.eq_ignore_ascii_case(word))?;
        Some((*entry, end))
    }

    /// What was typed at a place, fit for a message.
    pub(super) fn shown(&self, place: Place) -> String {
        let typed = self.source.between(place.start, place.end);
        match typed.chars().next() {
            Some(control) if control.is_control() => control.escape_default().collect(),
            _ => brief(typed),
        }
    }

    /// The word, number or sign under the cursor.
    pub(super) fn next_token(&self) -> Place {
        let character = self.text[self.at..].chars().next();
        let end = (self.look(self.at, lex::word).map(|(_, end)| end))
            .or_else(|| self.look(self.at, lex::number).map(|(_, end)| end))
            .or_else(|| self.look(self.at, lex::comparison).map(|(_, end)| end))
            .unwrap_or(self.at + character.map_or(0, char::len_utf8));
        Place { start: self.at, end }
    }
}
