//! A dice term, from its `d` to the end of its faces.

use dice_core::internals::{Arg, Callee, Faces, Node};
use dice_core::{Die, Error, Face, Number, Result, ready};

use super::{Context, Operand, Parser, Shape};
use crate::lex;
use crate::source::Place;
use crate::syntax::Id;

impl Parser<'_> {
    /// Whether a `d` and its faces start at a position. Unless they are `attached` to a count, they
    /// must not be the start of some other word.
    #[inline]
    pub(super) fn dice_at(&self, position: usize, attached: bool) -> bool {
        match self.byte(position) {
            b'd' => {
                let faces = self.after_space(position + 1);
                match self.byte(faces) {
                    b'0'..=b'9' | b'%' | b'(' | b'[' | b':' | b'{' => true,
                    b'f' => (attached && faces == position + 1) || self.fate_fills_word(faces + 1),
                    _ => false,
                }
            }
            b'a' | b'o' if self.byte(position + 1) == b'd' => {
                self.signed_at(self.after_space(position + 2))
            }
            _ => false,
        }
    }

    fn fate_fills_word(&self, after: usize) -> bool {
        let after = after + usize::from(self.byte(after) == b'v');
        self.byte(after).is_ascii_digit() || self.modifiers_fill_word(after)
    }

    /// Whether the operand just read is the count of dice under the cursor.
    #[inline]
    pub(super) fn at_counted_dice(&self, context: Context) -> bool {
        if self.touching() {
            // A `d` with no faces is still meant as dice, unless it starts `dl` or `dh`.
            let lacks_faces = || self.peek() == b'd' && !self.in_word(self.at + 1);
            return self.dice_at(self.at, true) || lacks_faces();
        }
        !context.before_branch && self.dice_at(self.at, false)
    }

    #[inline]
    pub(super) fn one_die(&mut self, context: Context) -> Result<Operand> {
        self.dice(Arg::Written(Number::from(1)), self.at, context)
    }

    /// The dice under the cursor, whose count began at `start`.
    pub(super) fn dice(&mut self, count: Arg<Id>, start: usize, cx: Context) -> Result<Operand> {
        let sign = self.at;
        if let Some(callee) = self.defined_die() {
            return Ok(Operand {
                shape: Shape::Dice,
                ..self.plain(Node::DefinedDice { count, callee }, start)
            });
        }
        let faces = match self.peek() {
            b'd' => self.faces(start, cx)?,
            kind => Faces::Of(self.bare_list(kind, sign)?),
        };
        Ok(self.dice_of(count, faces, start))
    }

    /// Reads the `d:red` under the cursor, if that is a definition.
    ///
    /// One hides a die of its name, but not in `def coin = d:coin`, and not in text that a release has stored.
    #[inline]
    fn defined_die(&mut self) -> Option<Callee> {
        let colon = Some(self.after_space(self.at + 1))
            .filter(|&at| self.peek() == b'd' && self.byte(at) == b':')?;
        let name = self.after_space(colon + 1);
        let (found, end) = self
            .definition_at(name)
            .filter(|&(_, end)| self.byte(end) != b'(' || self.byte(name) == b'$')?;
        let gives_way = found.takes_arguments
            || self.tree.is_stored
            || self.defining.as_ref() == Some(found.callee.name());
        if gives_way && self.options.die(&self.text[name..end]).is_some() {
            return None;
        }
        self.move_to(end);
        Some(found.callee)
    }

    #[inline]
    pub(super) fn dice_of(&mut self, count: Arg<Id>, faces: Faces<Id>, start: usize) -> Operand {
        Operand { shape: Shape::Dice, ..self.plain(Node::Dice { count, faces }, start) }
    }

    #[inline]
    fn faces(&mut self, start: usize, context: Context) -> Result<Faces<Id>> {
        let sign = self.at;
        self.advance(1);
        Ok(match self.peek() {
            b'0'..=b'9' => {
                let (is_padded, sides) = (self.peek() == b'0', self.number()?);
                if is_padded && self.rules.foreign.is_none() {
                    self.refuse_range_from_zero(sides, start, sign);
                }
                if sides == Number::from(66) && self.rules.doubts_d66 {
                    return Err(self.sixty_six(start, sign));
                }
                Faces::Of(self.standard(sides, start)?)
            }
            b'(' => Faces::Sides(self.group(context.enclosed())?.id),
            b'{' => Faces::Sides(self.variable()?.id),
            b'[' => self.listed_faces(sign, context)?,
            _ => Faces::Of(self.spelt_die(sign)?),
        })
    }

    /// A die whose faces are under the cursor, and are not a number of sides.
    pub(super) fn spelt_die(&mut self, sign: usize) -> Result<Die> {
        match self.peek() {
            b'%' => {
                self.advance(1);
                Die::standard(100)
            }
            b'f' => self.fate(),
            b'[' => match self.listed_faces(sign, Context::default())? {
                Faces::Of(die) => Ok(die),
                _ => Err(self.invalid(sign, "the counts of these faces must be written")),
            },
            b':' => self.named_die(),
            _ => Err(self.no_sides(sign)),
        }
    }

    #[inline]
    pub(super) fn standard(&self, sides: Number, start: usize) -> Result<Die> {
        let whole = sides.to_i64().and_then(|sides| u64::try_from(sides).ok());
        let whole =
            whole.ok_or_else(|| self.invalid(start, "a die has a whole number of sides"))?;
        self.locate(Die::standard(whole), start)
    }

    #[cold]
    pub(super) fn no_sides(&self, sign: usize) -> Error {
        self.syntax(Place { start: sign, end: sign + 1 }, "this `d` has no number of sides")
            .with_hint("write dice such as `3d6` or `d100`")
    }

    #[cold]
    fn sixty_six(&self, start: usize, sign: usize) -> Error {
        let count = self.source.between(start, sign);
        let readings = [
            (format!("{count}d:d66"), "for two d6 as tens and ones"),
            (format!("{count}d(66)"), "for 66 sides"),
        ];
        self.source.ambiguous(self.since(start), "games use `d66` for two different dice", readings)
    }

    /// `d09` and `d099` name dice that are numbered from 0. `d06` is only a d6 with a leading zero.
    #[cold]
    fn refuse_range_from_zero(&mut self, sides: Number, start: usize, sign: usize) {
        let Some(sides) = sides.to_i64().filter(|sides| sides % 10 == 9) else { return };
        // In `4d:d09kh3` the modifier would be a part of the name.
        let has_name = sides == 9 && !self.in_word(self.end);
        let (source, place) = (self.source, self.since(start));
        self.tree.refuse(|| {
            let count = source.between(start, sign);
            let from_zero = if has_name { ":d09".to_owned() } else { format!("[0..{sides}]") };
            let readings = [
                (format!("{count}d{from_zero}"), "to start at 0"),
                (format!("{count}d{sides}"), "to start at 1"),
            ];
            source.ambiguous(place, "this die could start at 0 or at 1", readings)
        });
    }

    /// `F`, `Fv` or `F4,1,1`.
    fn fate(&mut self) -> Result<Die> {
        let start = self.at;
        if self.eat("fv") {
            return Ok(ready::variant_fate());
        }
        self.advance(1);
        if !self.touching() || !self.peek().is_ascii_digit() {
            return Ok(ready::fate());
        }
        let counts = self.bare_numbers(3)?;
        self.fate_of(&counts, start)
    }

    /// What stands in the parentheses of `.fate_die(4, 1, 1)`.
    pub(super) fn fate_faces(&mut self) -> Result<Die> {
        let start = self.at;
        let counts = self.several(Self::signed_number)?;
        self.fate_of(&counts, start)
    }

    fn fate_of(&self, counts: &[Number], start: usize) -> Result<Die> {
        if counts.len() != 3 {
            let message = "a Fate die takes three numbers: its blank, plus and minus faces";
            return Err(self.syntax(self.since(start), message).with_hint("write it as `dF4,1,1`"));
        }
        let mut faces = Vec::new();
        for (value, &count) in [0, 1, -1].into_iter().zip(counts) {
            let count = self.as_natural(count, start)?;
            faces.extend((count > 0).then(|| Face::new(Number::from(value)).with_count(count)));
        }
        self.locate(Die::with_faces(faces), start)
    }

    /// `ad5,7,8` or `od3,12`.
    fn bare_list(&mut self, kind: u8, start: usize) -> Result<Die> {
        self.advance(2);
        if kind == b'a' {
            let faces = self.bare_numbers(usize::MAX)?;
            return self.locate(Die::numeric(faces), start);
        }
        let ends = self.bare_numbers(2)?;
        match ends.iter().map(|end| end.to_i64()).collect::<Vec<_>>()[..] {
            [Some(low), Some(high)] => self.locate(Die::range(low, high), start),
            [_, _] => Err(self.invalid(start, "a range runs between whole numbers")),
            _ => Err(self
                .syntax(self.since(start), "`od` takes its lowest and its highest face")
                .with_hint("write it as `1od3,12`, with no spaces")),
        }
    }

    /// Up to `most` numbers with commas, and no spaces, between them.
    fn bare_numbers(&mut self, most: usize) -> Result<Vec<Number>> {
        let mut numbers = vec![self.signed_number()?];
        while numbers.len() < most
            && self.touching()
            && self.peek() == b','
            && self.signed_at(self.at + 1)
        {
            self.advance(1);
            numbers.push(self.signed_number()?);
        }
        Ok(numbers)
    }

    /// `:gsys_boost` or `:"any name"`.
    fn named_die(&mut self) -> Result<Die> {
        self.advance(1);
        let start = self.at;
        if let Some(die) = self.described_die()? {
            return Ok(die);
        }
        let found = match self.peek() {
            b'"' => self.quoted().map(|name| self.options.die(&name))?,
            _ => {
                let name = self.take(lex::die_name);
                self.options.die(name.ok_or_else(|| self.expected("the name of a die"))?)
            }
        };
        found.ok_or_else(|| self.unknown_die(self.since(start)))
    }

    #[cold]
    fn unknown_die(&self, place: Place) -> Error {
        let mut names = self.options.die_names();
        names.extend(self.defined_names().map(str::to_owned));
        let error = self.unknown(place, "die", names.iter().map(String::as_str));
        let modified = names.iter().filter(|name| {
            self.spells(place.start, &name.to_lowercase())
                && self.modifiers_fill_word(place.start + name.len())
        });
        match modified.max_by_key(|name| name.len()) {
            Some(name) => {
                error.with_hint(format!("put a space between `{name}` and its modifiers"))
            }
            None => error,
        }
    }
}
