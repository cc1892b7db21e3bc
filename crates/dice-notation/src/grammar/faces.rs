//! Dice that are given by their faces, `d[…]`, or by their making, `d:exploding(…)`.

use std::sync::Arc;

use dice_core::internals::{Arg, Faces};
use dice_core::{Die, Error, Exploding, Face, Limit, Number, Result, Symbols, Text, Value};

use super::operator::Level;
use super::{Context, Parser};
use crate::lex;
use crate::syntax::Id;

/// One entry in a list of faces, without its count.
enum Run {
    Face(Face),
    Range { low: i64, high: i64 },
}

#[derive(Clone, Copy)]
enum Making {
    Constant,
    Exploding,
    Rerolling { always: bool },
}

const MAKINGS: &[(&str, Making)] = &[
    ("constant", Making::Constant),
    ("exploding", Making::Exploding),
    ("rerolling", Making::Rerolling { always: false }),
    ("rerolling_always", Making::Rerolling { always: true }),
];

impl Parser<'_> {
    /// `[3..12]`, `[1..13:4]`, `[0:3,"H"=1]` or `[1:{lands}, 0:60-{lands}]`.
    pub(super) fn listed_faces(&mut self, start: usize, context: Context) -> Result<Faces<Id>> {
        let opening = self.at;
        self.advance(1);
        let runs =
            self.list(opening, "]", |parser| Ok((parser.run()?, parser.count_of_faces(context)?)))?;
        if let [(Run::Range { low, high }, Arg::Written(Number::ONE))] = runs[..] {
            return self.locate(Die::range(low, high), start).map(Faces::Of);
        }
        let runs = runs.into_iter().map(|(run, count)| Ok((self.faces_of(run, start)?, count)));
        let mut faces = Faces::Counted(runs.collect::<Result<_>>()?);
        self.locate(faces.write_out(), start).map(|()| faces)
    }

    fn run(&mut self) -> Result<Run> {
        if !self.at_range() {
            return self.face().map(Run::Face);
        }
        let low = self.integer()?;
        self.expect("..")?;
        Ok(Run::Range { low, high: self.integer()? })
    }

    fn faces_of(&mut self, run: Run, start: usize) -> Result<Arc<[Face]>> {
        let (low, high) = match run {
            Run::Face(face) => return Ok([face].into()),
            Run::Range { low, high } => (low, high),
        };
        let values = self.locate(Die::range(low, high), start)?.sides();
        let left = (self.faces_left as u64).checked_sub(values);
        self.faces_left = left.ok_or_else(|| self.too_many_faces(start))? as usize;
        Ok((low..=high).map(Face::new).collect())
    }

    /// The `:3` or the `:60-{lands}` after a face.
    fn count_of_faces(&mut self, context: Context) -> Result<Arg<Id>> {
        if !self.eat(":") {
            return Ok(Arg::Written(Number::ONE));
        }
        let is_last = |(_, end)| matches!(self.byte(self.after_space(end)), b',' | b']' | 0);
        if self.look(self.at, lex::number).is_some_and(is_last) {
            return self.number().map(Arg::Written);
        }
        self.enter()?;
        let count = self.operation(Level::Sum, context.deferred())?;
        self.leave();
        Ok(Arg::Computed(count.id))
    }

    #[cold]
    fn too_many_faces(&self, start: usize) -> Error {
        let message = "the ranges in lists of faces have more values than the text may have bytes";
        Error::over(Limit::Text, message).with_span(self.source.span(self.since(start)))
    }

    fn at_range(&self) -> bool {
        let digits = self.after_space(self.at + usize::from(matches!(self.peek(), b'+' | b'-')));
        self.look(digits, lex::number)
            .is_some_and(|(_, end)| self.spells(self.after_space(end), ".."))
    }

    fn face(&mut self) -> Result<Face> {
        Ok(match self.face_value()? {
            Value::Text(text) if self.eat("=") => Face::new(self.face_value()?).with_text(text),
            value => Face::new(value),
        })
    }

    /// The `:3` after a symbol.
    fn times(&mut self) -> Result<u64> {
        if !self.eat(":") {
            return Ok(1);
        }
        let start = self.at;
        let digits = self.take(lex::number).and_then(|digits| digits.parse().ok());
        digits.ok_or_else(|| self.invalid(start.min(self.end), "a whole number must follow `:`"))
    }

    fn face_value(&mut self) -> Result<Value> {
        let opening = self.at;
        match self.peek() {
            b'"' => self.quoted().map(Value::from),
            b'(' => {
                self.parenthesised(|parser| parser.several(Self::face_value)).map(Value::from_iter)
            }
            b'{' => {
                self.advance(1);
                let symbol = |parser: &mut Self| Ok((parser.name_or_quoted()?, parser.times()?));
                Ok(Symbols::from_iter(self.list(opening, "}", symbol)?).into())
            }
            _ if self.signed_at(opening) => self.ratio().map(Value::from),
            _ => Err(self
                .expected("a face")
                .with_hint("a text needs quotes, as in `d[\"N\",\"E\"]`")),
        }
    }

    fn name_or_quoted(&mut self) -> Result<Text> {
        self.take(lex::die_name).map_or_else(|| self.quoted(), |name| Ok(name.into()))
    }

    /// `constant(5)`, `rerolling(6,2)` or `exploding(100,top=5)`, if one is under the cursor.
    pub(super) fn described_die(&mut self) -> Result<Option<Die>> {
        let start = self.at;
        let found = self.word_in(start, MAKINGS).filter(|&(_, end)| self.byte(end) == b'(');
        let Some((making, end)) = found else { return Ok(None) };
        self.move_to(end);
        let die = self.parenthesised(|parser| match making {
            Making::Constant => Ok(Ok(Die::constant(parser.ratio()?))),
            Making::Exploding => Ok(parser.exploding()?.build()),
            Making::Rerolling { always } => {
                let sides = parser.natural()?;
                parser.expect(",")?;
                let make = if always { Die::rerolling_always } else { Die::rerolling };
                Ok(make(sides, parser.natural()?))
            }
        })?;
        self.locate(die, start).map(Some)
    }

    fn exploding(&mut self) -> Result<Exploding> {
        const OPTIONS: [&str; 5] = ["top", "top_into", "bottom", "bottom_into", "penetrating"];
        let mut die = Exploding::new(self.natural()?);
        while self.eat(",") {
            let place = self.next_token();
            let option = self.take(lex::word).ok_or_else(|| self.expected("an option"))?;
            die = match option.to_ascii_lowercase().as_str() {
                "penetrating" => die.penetrating(),
                "top" => die.with_top(self.expect("=").and_then(|()| self.natural())?),
                "bottom" => die.with_bottom(self.expect("=").and_then(|()| self.natural())?),
                "top_into" => die.with_top_into(self.further_die()?),
                "bottom_into" => die.with_bottom_into(self.further_die()?),
                _ => return Err(self.unknown(place, "option", OPTIONS)),
            };
        }
        Ok(die)
    }

    /// `=d6`, `=d[1,3]` or `=d:d6p`.
    fn further_die(&mut self) -> Result<Die> {
        self.expect("=")?;
        let sign = self.at;
        self.expect("d")?;
        let sides = match self.peek() {
            b'0'..=b'9' => self.number()?,
            b'(' => self.parenthesised(Self::number)?,
            _ => return self.spelt_die(sign),
        };
        self.standard(sides, sign)
    }
}
