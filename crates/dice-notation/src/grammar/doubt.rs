//! The refusal of short modifiers that have two readings.

use dice_core::internals::{Arg, Comparison, End, Faces, Modifier, Node, Test, kind};
use dice_core::{Error, ErrorKind, Number, Result};

use super::operator::Level;
use super::postfix::Chain;
use super::{Context, Parser, Shape};
use crate::lex;
use crate::source::Place;
use crate::syntax::{Id, Syntax};

impl<'p> Parser<'p> {
    /// The test after a `!`. A bare number is clear only if it is the top face.
    pub(super) fn explosion_test(&mut self, chain: &mut Chain) -> Result<Option<Test<Id>>> {
        if self.at_test() {
            return self.short_test().map(Some);
        }
        let (sign_end, start) = (self.end, self.at);
        let Some(face) = self.bare_number()? else { return Ok(None) };
        let top = *chain.top.get_or_insert_with(|| self.written_face(chain.operand.id, End::High));
        if top.is_some_and(|top| face == Arg::Written(top)) {
            return Ok(Some(Test::Compare(Comparison::Equal, face)));
        }
        let dice = self.source.between(chain.operand.start, sign_end);
        let face = self.source.between(start, self.end);
        let readings = [
            (format!("{dice}>={face}"), "to explode on that or more"),
            (format!("{dice}={face}"), "to explode on that alone"),
        ];
        let message = "this could explode on one face, or on that face and those above it";
        Err(self.source.ambiguous(self.since(chain.operand.start), message, readings))
    }

    /// The top or bottom face that all the dice of an item are written to have.
    pub(super) fn written_face(&self, id: Id, end: End) -> Option<Number> {
        let (mut pending, mut found) = (vec![id], None);
        while let Some(id) = pending.pop() {
            match &self.tree.items[id.0].syntax {
                Syntax::Group(inner)
                | Syntax::Plain(Node::Label(inner, _) | Node::Modified { pool: inner, .. }) => {
                    pending.push(*inner);
                }
                Syntax::Plain(Node::Sum(terms)) => pending.extend(terms.iter().map(|term| term.1)),
                Syntax::Plain(Node::Dice { faces, .. }) => {
                    let face = match faces {
                        Faces::Of(die) => kind(die).face_at(end).as_number()?,
                        Faces::Sides(sides) => end.pick(Number::ONE, self.written_number(*sides)?),
                        Faces::Counted(_) | Faces::Chance(_) => return None,
                    };
                    if *found.get_or_insert(face) != face {
                        return None;
                    }
                }
                _ => return None,
            }
        }
        found
    }

    /// The number that an item is, inside any parentheses.
    fn written_number(&self, mut id: Id) -> Option<Number> {
        loop {
            match &self.tree.items[id.0].syntax {
                Syntax::Group(inner) => id = *inner,
                Syntax::Plain(Node::Number(number)) => return Some(*number),
                _ => return None,
            }
        }
    }

    /// Whether something that could be multiplied by is under the cursor.
    pub(super) fn at_factor(&self) -> bool {
        self.at_bare_number() || (self.touching() && self.peek() == b'(')
    }

    /// The chain up to `sign`, the operand under the cursor, and the place of the whole.
    #[cold]
    fn around(&mut self, chain: &Chain, sign: usize) -> (&'p str, &'p str, Place) {
        let start = self.at;
        let end = match self.peek() {
            b'(' => self.group(Context::default()).map(|_| self.end),
            b'd' => self.one_die(Context::default()).map(|_| self.end),
            _ => self.literal().map(|_| self.end),
        };
        let place = Place { start: chain.operand.start, end: end.unwrap_or(self.text.len()) };
        let left = self.source.between(place.start, sign).trim_end();
        (left, self.source.between(start, place.end), place)
    }

    #[cold]
    pub(super) fn explosion_or_product(&mut self, sign: usize, chain: &Chain) -> Error {
        let source = self.source;
        let (dice, factor, place) = self.around(chain, sign);
        let product = (format!("{dice}*{factor}"), "to multiply");
        let message = "this `x` could multiply or explode";
        if chain.operand.shape != Shape::Dice {
            return source.ambiguous(place, "`x` explodes dice, and does not multiply", [product]);
        }
        source.ambiguous(place, message, [product, (format!("{dice}x"), "to explode")])
    }

    pub(super) fn refuse_power(&mut self, sign: usize, chain: &Chain) -> Result<()> {
        let is_exponent = self.at_factor()
            || (self.touching() && self.dice_at(self.at, true))
            || (self.digits_at(chain.operand.start) && chain.operand.shape == Shape::Number);
        if self.byte(sign) != b'^' || !is_exponent {
            return Ok(());
        }
        let source = self.source;
        let (base, exponent, place) = self.around(chain, sign);
        let power = (format!("{base}**{exponent}"), "for a power");
        if exponent.parse::<Number>().is_ok_and(|exponent| exponent.to_i64().is_none()) {
            let error =
                source.error(ErrorKind::Ambiguous, place, "`^` drops a die, and is never a power");
            return Err(error.with_hint("results are exact ratios, so there are no roots"));
        }
        if chain.operand.shape != Shape::Dice {
            return Err(source.ambiguous(place, "`^` drops a die, and is never a power", [power]));
        }
        let message = "this `^` could be a power or drop the highest dice";
        Err(source.ambiguous(place, message, [power, (format!("{base}dh"), "to drop the highest")]))
    }

    #[cold]
    pub(super) fn reroll_or_count(&mut self, sign: usize, always: bool, chain: &Chain) -> Error {
        let (start, sign_end) = (chain.operand.start, self.end);
        self.advance(">=".len());
        let source = self.source;
        let (dice, target, place) = match self.literal_at(self.at) {
            true => self.around(chain, sign),
            false => return self.expected("a number or a `{variable}`"),
        };
        let method = if always { "reroll_always" } else { "reroll" };
        let high = (format!("{dice}.{method}.at_least({target})"), "to reroll those dice");
        let (rerolled, target) = (source.between(start, sign_end), target);
        let count = match self.written_face(chain.operand.id, End::Low) {
            Some(low) if low >= Number::from(0) => format!("{rerolled}{low}>={target}"),
            _ => format!("({rerolled}).successes({target})"),
        };
        let message = "this test could choose the dice to reroll, or count the dice afterwards";
        source.ambiguous(place, message, [(count, "to reroll the lowest face and count"), high])
    }

    #[cold]
    pub(super) fn explosion_or_inequality(&mut self, chain: &Chain) -> Error {
        let (source, sign) = (self.source, self.at);
        self.advance(if self.spells(sign, "!==") { 3 } else { 2 });
        let (dice, target, place) = match self.name_end(self.at) {
            Some(end) => {
                let place = Place { start: chain.operand.start, end };
                (source.between(place.start, sign), source.between(self.at, end), place)
            }
            None => self.around(chain, sign),
        };
        let readings = [
            (format!("{dice}<>{target}"), "for not equal"),
            (format!("{dice}.explodes.equal({target})"), "to explode"),
        ];
        source.ambiguous(place, "this `!=` could mean not equal, or explode the dice", readings)
    }

    /// Refuses `d6r!=5`, which is `r` and then `!=5`: it rerolls a 1, and explodes on a 5. `unequal`
    /// spells the other reading from the dice and the target.
    #[inline]
    pub(super) fn refuse_untaken_inequality(
        &mut self,
        chain: &Chain,
        unequal: fn(&str, &str) -> String,
    ) {
        let lacks_test = |last: &Modifier<Id>| {
            last.spelling().bare.is_some() && last.operands().next().is_none()
        };
        if self.spells(self.at, "!=")
            && self.touching()
            && chain.operand.shape == Shape::Dice
            && chain.modifiers.last().is_some_and(lacks_test)
        {
            self.inequality_or_explosion(chain.operand.start, unequal);
        }
    }

    #[cold]
    fn inequality_or_explosion(&mut self, start: usize, unequal: fn(&str, &str) -> String) {
        let (source, sign, items) = (self.source, self.at, self.tree.items.len());
        self.advance(if self.spells(sign, "!==") { 3 } else { 2 });
        let target = self.at;
        let last =
            self.literal().and_then(|low| if self.eat("..") { self.literal() } else { Ok(low) });
        let place = last.map(|_| self.since(start));
        self.move_to(sign);
        self.tree.items.truncate(items);
        // Reading on says what is wrong with any other target.
        let Ok(place) = place else { return };
        self.tree.refuse(|| {
            let (dice, target) = (source.between(start, sign), source.between(target, place.end));
            let readings = [
                (unequal(dice, target), "for not equal"),
                (format!("({dice})!={target}"), "to explode"),
            ];
            source.ambiguous(place, "this `!=` could mean not equal, or explode the dice", readings)
        });
    }

    /// Refuses `if d6!>=4 then`, where the test of the modifier that ends at `sign` leaves the
    /// condition with no comparison.
    pub(super) fn refuse_taken_comparison(
        &self,
        chain: &Chain,
        sign: usize,
        context: Context,
    ) -> Result<()> {
        let has_test = self.after_space(sign) < self.end
            && self.look(self.after_space(sign), lex::comparison).is_some();
        let goes_on = self.infix(context) > Some(Level::And)
            || (self.touching() && (self.in_word(self.at) || b".!^#".contains(&self.peek())));
        if !has_test || goes_on {
            return Ok(());
        }
        let (dice, test) =
            (self.source.between(chain.operand.start, sign), self.source.between(sign, self.end));
        let readings = [
            (format!("sum({dice}){test}"), "to compare the total"),
            (format!("sum({dice}{test})<>0"), "for the modifier's test"),
        ];
        Err(self.source.ambiguous(
            self.since(chain.operand.start),
            "this could be the condition, or the modifier's test",
            readings,
        ))
    }

    /// Refuses `4d6d1`. After a space, dice that could not be a drop are left alone.
    pub(super) fn refuse_bare_drop(&mut self, chain: &Chain, context: Context) -> Result<()> {
        let sign = self.at;
        let after = self.after_space(sign + 1);
        if self.peek() != b'd' || chain.operand.shape != Shape::Dice || !self.digits_at(after) {
            return Ok(());
        }
        let dropped = self.look(after, lex::number).and_then(|(digits, _)| digits.parse().ok());
        let could_drop = match &self.tree.items[chain.operand.id.0].syntax {
            Syntax::Plain(Node::Dice { count: Arg::Written(count), .. }) => {
                dropped.is_some_and(|dropped: Number| dropped < *count)
            }
            _ => true,
        };
        if !self.touching() && (context.before_branch || !could_drop) {
            return Ok(());
        }
        self.advance(1);
        let source = self.source;
        let (dice, number, place) = self.around(chain, sign);
        let counted = (format!("({dice})d({number})"), "to roll that many dice");
        let message = "this `d` could drop dice or roll more";
        Err(match could_drop {
            true => {
                let drop = (format!("{dice}dl{number}"), "to drop the lowest");
                source.ambiguous(place, message, [drop, counted])
            }
            false => source.ambiguous(place, message, [counted]),
        })
    }
}
