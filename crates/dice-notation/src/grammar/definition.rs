//! `def`, and the calls of what it defines.

use std::borrow::Cow;

use dice_core::internals::{Callee, Node};
use dice_core::{Error, Result};

use super::{Context, Extent, Operand, Parser, Shape};
use crate::defined::{Defined, Found};
use crate::source::Place;
use crate::syntax::{Head, Id, Tree};

impl<'p> Parser<'p> {
    /// Reads the definitions before a roll.
    ///
    /// A body may call what is defined after it, and reads differently if it does: `max(a)` may be a
    /// call of `def max`. So the heads are first picked out from the text. A label or a comment may hold
    /// what only looks like one, and then the bodies are read once more.
    pub(super) fn definitions(&mut self) -> Result<()> {
        let start = self.at;
        let after_semicolons = self.text.match_indices(';').map(|(at, _)| self.after_space(at + 1));
        let starts: Vec<_> =
            [start].into_iter().chain(after_semicolons).filter(|&at| self.head_at(at)).collect();
        let mut heads = Vec::new();
        for at in starts {
            self.move_to(at + "def".len());
            heads.extend(self.head().ok());
        }
        self.bodies(start, &heads)?;
        if self.tree.definitions.len() < heads.len() {
            let heads: Vec<_> =
                self.tree.definitions.iter().map(|(head, _)| head.clone()).collect();
            self.bodies(start, &heads)?;
        }
        Ok(())
    }

    fn bodies(&mut self, start: usize, heads: &[Head]) -> Result<()> {
        (self.defined, self.tree, self.parentheses) =
            (Some(Cow::Owned(Defined::of(heads))), Tree::new(self.tree.is_stored), None);
        self.move_to(start);
        while self.head_at(self.at) {
            self.advance("def".len());
            let head = self.head()?;
            self.expect("=")?;
            let name = head.name.text.clone();
            self.body(head)?;
            if !self.eat(";") || self.finished() {
                return Err(self.no_roll(&name));
            }
        }
        Ok(())
    }

    #[cold]
    fn no_roll(&self, last: &str) -> Error {
        if !self.finished() {
            return self.expected("`;`").with_hint("end each definition with `;`");
        }
        let hint = format!(
            "end the definition with `;`, and then say what to roll, such as a call of `{}`",
            dice_core::internals::brief(last)
        );
        self.syntax(self.next_token(), "there are definitions, and nothing to roll").with_hint(hint)
    }

    /// Whether `def`, a name, and a `(` or a `=` stand at a position. Otherwise `def` is a name.
    pub(super) fn head_at(&self, position: usize) -> bool {
        let after = position + "def".len();
        if !self.spells(position, "def") || self.in_word(after) {
            return false;
        }
        let name = self.after_space(after);
        let end = self
            .name_token(name)
            .map(|(.., end)| end)
            .or((self.byte(name) == b'd').then_some(name + 1));
        end.is_some_and(|end| matches!(self.byte(self.after_space(end)), b'(' | b'='))
    }

    fn head(&mut self) -> Result<Head> {
        let start = self.at;
        let name = self.new_name()?;
        let place = self.since(start);
        let parameters = if self.peek() == b'(' { self.name_list()? } else { Vec::new() };
        Ok(Head { name, parameters, place })
    }

    fn body(&mut self, head: Head) -> Result<Operand> {
        self.defining = Some(head.name.text.clone());
        let body = self.with_names(&head.parameters, Shape::Named, |parser| {
            parser.expression(Context::default())
        })?;
        self.defining = None;
        let id = self.passed_on(body);
        self.tree.definitions.push((head, id));
        Ok(body)
    }

    /// Reads a whole text as the head of a macro.
    pub fn lone_head(mut self) -> Result<Head> {
        let head = self.head()?;
        if self.finished() {
            return Ok(head);
        }
        Err(self
            .expected("the end of the name")
            .with_hint("a name is one word, or is quoted like $\"fire bolt\""))
    }

    /// Reads a whole text as the body of a macro.
    pub fn macro_body(mut self, head: Head, siblings: &'p Defined) -> Result<Tree> {
        self.defined = Some(Cow::Borrowed(siblings));
        let body = self.body(Head { place: Place { start: 0, end: self.text.len() }, ..head })?;
        self.ending(body, Extent::Whole)?;
        Ok(self.tree)
    }

    /// The heads in an entry of a file, if it starts with `def`. Any but the first is after one of
    /// the `semicolons`.
    pub fn entry_heads(mut self, semicolons: impl Iterator<Item = usize>) -> Result<Vec<Head>> {
        let after = self.at + "def".len();
        // `def attack d20` lacks its `=`, and is no roll.
        let is_named = || !self.in_word(after) && self.in_word(self.after_space(after));
        if !(self.head_at(self.at) || (self.spells(self.at, "def") && is_named())) {
            return Ok(Vec::new());
        }
        self.move_to(after);
        let mut heads = vec![self.head()?];
        self.expect("=")?;
        for semicolon in semicolons {
            self.move_to(semicolon);
            if self.head_at(self.at) {
                self.advance("def".len());
                heads.push(self.head()?);
            }
        }
        Ok(heads)
    }

    /// Reads the definitions that an entry starts with, and gives where its roll starts. All those of
    /// a file are kept at once, so they share one allowance of `faces_left`.
    pub fn entry_bodies(
        mut self,
        siblings: &'p Defined,
        faces_left: &mut Option<usize>,
    ) -> Result<(Tree, usize)> {
        self.defined = Some(Cow::Borrowed(siblings));
        self.faces_left = faces_left.unwrap_or(self.faces_left);
        while self.head_at(self.at) {
            self.advance("def".len());
            let head = self.head()?;
            self.expect("=")?;
            let body = self.body(head)?;
            if self.head_at(self.at) {
                let hint = "start each definition in the first column, or put `;` between two";
                return Err(self.expected("`;`").with_hint(hint));
            }
            if !self.eat(";") {
                self.ending(body, Extent::Whole)?;
            }
        }
        *faces_left = Some(self.faces_left);
        Ok((self.tree, self.at))
    }

    /// An operand that stays a pool if it is one. Elsewhere `sum(…)` only guides the reading, but
    /// `def total = sum(3d6)` must not give dice to whoever calls it.
    pub(super) fn passed_on(&mut self, operand: Operand) -> Id {
        if operand.shape == Shape::Total {
            self.plain(Node::Total(operand.id), operand.start).id
        } else {
            operand.id
        }
    }

    /// The definition that is named at a position, and where its name ends.
    #[inline]
    pub(super) fn definition_at(&self, position: usize) -> Option<(Found, usize)> {
        let mut all = self
            .defined
            .as_deref()
            .into_iter()
            .chain(self.options.defined())
            .filter(|defined| !defined.is_empty())
            .peekable();
        all.peek()?;
        let (word, is_quoted, end) =
            self.name_token(position).filter(|_| self.rules.foreign.is_none())?;
        all.find_map(|defined| defined.find(&word, is_quoted)).map(|found| (found, end))
    }

    pub(super) fn defined_names(&self) -> impl Iterator<Item = &str> {
        self.defined.as_deref().into_iter().chain(self.options.defined()).flat_map(Defined::names)
    }

    /// Reads the call under the cursor, if there is one. A `let` name hides a definition, unless
    /// parentheses follow.
    pub(super) fn invocation(&mut self, context: Context) -> Result<Option<Operand>> {
        let start = self.at;
        let Some((found, end)) = self.definition_at(start) else { return Ok(None) };
        let opens = self.byte(self.after_space(end)) == b'(';
        // In `if hits (2d6) else 0` and `attack (with advantage)`, the parentheses are not its own.
        let may_end = context.before_branch || context.in_message;
        let has_arguments = opens && (self.byte(end) == b'(' || found.takes_arguments || !may_end);
        if !has_arguments && self.name_at(start).is_some() {
            return Ok(None);
        }
        self.move_to(end);
        let arguments = if has_arguments { self.passed_arguments(context)? } else { Vec::new() };
        let call = self.plain(Node::Call { callee: found.callee, arguments }, start);
        let call = Operand { shape: Shape::Named, ..call };
        if has_arguments { self.perhaps_count(call, context).map(Some) } else { Ok(Some(call)) }
    }

    fn passed_arguments(&mut self, context: Context) -> Result<Vec<Id>> {
        self.parenthesised(|parser| match parser.peek() {
            b')' => Ok(Vec::new()),
            _ => parser.several(|parser| {
                parser.expression(context.enclosed()).map(|argument| parser.passed_on(argument))
            }),
        })
    }

    /// The parentheses of `fold(p, start, f)`.
    pub(super) fn fold(&mut self, start: usize, context: Context) -> Result<Operand> {
        let node = self.parenthesised(|parser| {
            let pool = parser.expression(context).and_then(|pool| parser.pool(pool))?;
            parser.expect(",")?;
            let start = parser.expression(context)?.id;
            parser.expect(",")?;
            Ok(Node::Fold { pool, start, callee: parser.folder()? })
        })?;
        Ok(self.plain(node, start))
    }

    fn folder(&mut self) -> Result<Callee> {
        let Some((found, end)) = self.definition_at(self.at) else {
            return Err(match self.name_token(self.at) {
                Some((.., end)) => {
                    self.unknown(Place { start: self.at, end }, "definition", self.defined_names())
                }
                None => self.expected("the name of a definition"),
            });
        };
        self.move_to(end);
        Ok(found.callee)
    }
}
