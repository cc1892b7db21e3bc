//! All that follows an operand and binds tighter than any operator.

use dice_core::internals::{Modifier, Node};
use dice_core::{Number, Result, Text};

use super::{Context, Operand, Parser, Shape};
use crate::lex;
use crate::source::Place;
use crate::syntax::{Id, SignedTest, Syntax};

/// An operand, and the modifiers read after it so far. They go into one node, so that an explosion
/// is judged together with its `.limit`.
pub(super) struct Chain {
    pub operand: Operand,
    pub modifiers: Vec<Modifier<Id>>,
    pub signed_tests: Vec<SignedTest>,
    /// Where the last modifier ends.
    pub end: usize,
    /// The written top face of its dice, once that has been looked for.
    pub top: Option<Option<Number>>,
    /// How many nodes have been built on the first operand.
    layers: usize,
}

impl Chain {
    #[inline]
    pub fn new(operand: Operand) -> Self {
        let (modifiers, signed_tests) = (Vec::new(), Vec::new());
        Self { operand, modifiers, signed_tests, end: operand.start, top: None, layers: 0 }
    }
}

impl Parser<'_> {
    #[inline]
    pub(super) fn postfix(&mut self, operand: Operand, context: Context) -> Result<Operand> {
        if matches!(self.peek(), 0 | b'+' | b'-' | b'*' | b'/' | b')' | b',') {
            return Ok(operand);
        }
        self.chain(operand, context)
    }

    fn chain(&mut self, operand: Operand, context: Context) -> Result<Operand> {
        let mut chain = Chain::new(operand);
        while self.link(&mut chain, context)? {}
        self.seal(&mut chain);
        Ok(chain.operand)
    }

    /// Reads one more modifier, method, count or label, if there is one.
    fn link(&mut self, chain: &mut Chain, context: Context) -> Result<bool> {
        match self.peek() {
            b'.' => self.method(chain, context),
            b'[' if !context.before_branch => {
                let label = self.bracketed_text()?;
                self.label(chain, label).map(|()| true)
            }
            b'#' if self.byte(self.after_space(self.at + 1)) == b'"' => {
                self.advance(1);
                let label = self.quoted()?;
                self.label(chain, label).map(|()| true)
            }
            b'<' | b'>' | b'=' => self.short_count(chain, context),
            b'!' if self.at_not_equal(chain) => self.short_count(chain, context),
            b'f' => self.short_failures(chain),
            b'!' | b'^' | b'a'..=b'z' => self.suffix(chain, context),
            _ => Ok(false),
        }
    }

    /// Whether a `!=` is under the cursor, and has no dice to explode.
    fn at_not_equal(&self, chain: &Chain) -> bool {
        self.spells(self.at, "!=") && !(self.touching() && chain.operand.shape == Shape::Dice)
    }

    pub(super) fn bracketed_text(&mut self) -> Result<Text> {
        let start = self.at;
        let is_foreign = self.rules.foreign.is_some();
        if self.take(|input| lex::bracketed(is_foreign, input)).is_none() {
            let error = self.syntax(Place { start, end: start + 1 }, "this `[` is never closed");
            // In `d6[fire + d8[cold]`, it is not the end that lacks one.
            return Err(match self.text[start + 1..].contains('[') && !is_foreign {
                true => error.with_hint("close it before the next `[`"),
                false => error.with_fixes(self.closing(start, "]")),
            });
        }
        Ok(self.source.between(start + 1, self.end - 1).trim().into())
    }

    pub(super) fn label(&mut self, chain: &mut Chain, label: Text) -> Result<()> {
        self.seal(chain);
        let Operand { id, start, shape } = chain.operand;
        let labelled = self.plain(Node::Label(id, label), start);
        self.rebase(chain, Operand { shape, ..labelled })
    }

    /// Adds the modifier that has just been read.
    #[inline]
    pub(super) fn modify(&mut self, chain: &mut Chain, modifier: Modifier<Id>) -> Result<()> {
        self.pool(chain.operand)?;
        if chain.modifiers.is_empty() {
            self.tree.use_as_pool(chain.operand.start);
        }
        if chain.operand.shape != Shape::Named {
            chain.operand.shape = Shape::Dice;
        }
        chain.modifiers.push(modifier);
        chain.end = self.end;
        Ok(())
    }

    /// Makes the modifiers so far part of the operand.
    #[inline]
    pub(super) fn seal(&mut self, chain: &mut Chain) {
        if chain.modifiers.is_empty() {
            return;
        }
        let modifiers = std::mem::take(&mut chain.modifiers);
        let modified = Syntax::Plain(Node::Modified { pool: chain.operand.id, modifiers });
        let place = Place { start: chain.operand.start, end: chain.end };
        let id = self.tree.push(modified, place);
        chain.operand.id = id;
        if !chain.signed_tests.is_empty() {
            let tests = chain.signed_tests.drain(..).map(|test| (id, test));
            self.tree.spellings().signed_tests.extend(tests);
        }
    }

    /// Goes on from a node that was built on the sealed chain.
    pub(super) fn rebase(&mut self, chain: &mut Chain, operand: Operand) -> Result<()> {
        *chain = Chain { layers: chain.layers + 1, ..Chain::new(operand) };
        if chain.layers > self.options.limits().depth() { Err(self.too_deep()) } else { Ok(()) }
    }
}
