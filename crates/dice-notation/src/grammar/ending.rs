//! The whole text: a roll, and then its end, its comment or the rest of a message.

use dice_core::internals::Node;
use dice_core::{Error, ErrorKind, Result};

use super::{Context, Operand, Parser, Shape};
use crate::phrase;
use crate::source::Place;
use crate::syntax::{Syntax, Tree};

/// How much of the text must be a roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    Whole,
    Front,
    /// Only the `[[…]]` that it starts with.
    Inline,
}

pub(crate) struct Parsed {
    pub tree: Tree,
    /// Runs to the end of the text.
    pub comment: Option<Place>,
    /// Where the roll, with its comment, ends.
    pub end: usize,
    /// Where the rest of a message starts.
    pub rest: usize,
}

impl Parser<'_> {
    #[inline]
    pub fn parse(mut self, extent: Extent) -> Result<Parsed> {
        if self.finished() {
            let nothing = self.syntax(self.next_token(), "there is nothing to roll");
            return Err(nothing.with_hint("write dice such as `2d6+3`"));
        }
        if let Some(rules) = &self.rules.foreign {
            return self.parse_foreign(extent, rules);
        }
        let comment = self.roll(extent).map_err(|error| match error.kind() {
            ErrorKind::Syntax => self.count_of_definition().unwrap_or(error),
            _ => error,
        })?;
        Ok(Parsed { tree: self.tree, comment, end: self.end, rest: self.at })
    }

    /// Reads a roll with its definitions, and gives its comment.
    #[inline]
    fn roll(&mut self, extent: Extent) -> Result<Option<Place>> {
        if self.head_at(self.at) {
            self.definitions()?;
        }
        let roll =
            self.expression(Context { in_message: extent == Extent::Front, ..Context::default() })?;
        self.ending(roll, extent)
    }

    /// Reads what follows a roll, and gives its comment.
    #[inline]
    pub(super) fn ending(&mut self, roll: Operand, extent: Extent) -> Result<Option<Place>> {
        let mut comment = None;
        if self.eat("#") {
            self.refuse_repetition(roll)?;
            comment = Some(Place { start: self.at, end: self.text.len() });
            self.move_to(self.text.len());
        } else if !self.finished() && (extent == Extent::Whole || !self.at_prose()) {
            return Err(self.left_over(roll));
        }
        Ok(comment)
    }

    /// Whether what follows the roll is plainly no part of it.
    fn at_prose(&self) -> bool {
        !self.touching() && !matches!(self.peek(), b'!' | b'^')
    }

    /// Several bots read `3#d20` as three rolls.
    fn refuse_repetition(&mut self, roll: Operand) -> Result<()> {
        let item = &self.tree.items[roll.id.0];
        if !matches!(item.syntax, Syntax::Plain(Node::Number(_))) || !self.at_written_dice() {
            return Ok(());
        }
        let times = self.shown(item.place);
        let start = self.at;
        let context = Context { in_message: true, ..Context::default() };
        let end = if self.expression(context).is_ok() { self.end } else { self.text.len() };
        let dice = self.source.between(start, end);
        let readings = [
            (format!("repeat({times}, {dice})"), "to roll that many times"),
            (format!("{times}+{dice}"), "to add them"),
        ];
        let message = "this `#` could repeat the dice or start a comment";
        Err(self.source.ambiguous(Place { start: roll.start, end }, message, readings))
    }

    /// Whether dice come next, after any brackets and count.
    fn at_written_dice(&self) -> bool {
        let is_lead = |&at: &usize| matches!(self.byte(at), b'0'..=b'9' | b'(' | b' ');
        let die = (self.at..).find(|at| !is_lead(at)).unwrap_or(self.at);
        self.dice_at(die, false)
    }

    #[cold]
    fn left_over(&self, roll: Operand) -> Error {
        let place = self.next_token();
        let token = self.shown(place);
        let error = |message: String| self.syntax(place, message);
        if let Some(fix) = self.fix_for_rest() {
            return error(format!("`{token}` has no meaning here")).with_fixes([fix]);
        }
        let after_letter = self.byte(self.end - 1).is_ascii_alphabetic();
        match self.peek() {
            b')' | b']' | b'}' => error(format!("this `{token}` closes nothing")),
            b'!' => error("`!` must touch its dice".into()).with_hint("write it as in `3d6!`"),
            b';' if self.head_at(self.after_space(self.at + 1)) => {
                error("a definition cannot follow the roll".into())
                    .with_hint("put the definitions first")
            }
            b',' | b';' => error(format!("`{token}` cannot follow a roll"))
                .with_hint("put `#` before a comment, or join two rolls as in `tuple(d20, 2d6)`"),
            b'(' if self.touching() && after_letter => {
                error("a short modifier takes a number or a `{variable}`".into())
                    .with_hint("a method takes any expression, as in `4d6.keep_highest(1+2)`")
            }
            b'0'..=b'9' | b'(' | b'{' => error(format!("expected an operator before `{token}`"))
                .with_hint("join the two with an operator such as `+` or `*`"),
            _ if !self.in_word(self.at) => error(format!("`{token}` has no meaning here")),
            // A comment would hide the words, and answer another question.
            _ if !self.touching() && phrase::may_be_rules(&self.text[self.at..]) => {
                error(format!("`{token}` is not part of a roll")).with_hint(
                    "say it in the notation, as in `2d20kh` for advantage, `4d6dl` to drop the lowest, or \
                     `sum(3d6)>=10` for a chance",
                )
            }
            _ if !self.touching() => error(format!("`{token}` is not part of a roll"))
                .with_hint("put `#` before a comment, or brackets around a label"),
            _ if roll.shape == Shape::Dice => error(format!("`{token}` is not a modifier"))
                .with_hint("modifiers include `kh`, `kl`, `dh`, `dl`, `r`, `x` and `!`"),
            _ => error(format!("`{token}` has no meaning here")),
        }
    }
}
