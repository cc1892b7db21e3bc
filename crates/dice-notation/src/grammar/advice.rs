//! Hints for what people type out of habit from other tools.

use dice_core::internals::brief;
use dice_core::{Error, Fix};

use super::Parser;
use crate::phrase;
use crate::source::Place;

/// Words of programming languages, which nobody means as the name of a variable.
const LOOPS: [&str; 6] = ["while", "until", "for", "loop", "do", "repeat_until"];

impl Parser<'_> {
    /// For a word that stands where an operand should, and that no `let` defines.
    #[cold]
    pub(super) fn advise_on_word(&self, error: Error, place: Place) -> Error {
        let word = self.source.between(place.start, place.end);
        let before = self.source.between(0, place.start).trim_end();
        let after = self.source.between(place.end, self.text.len());
        if self.options.die(word).is_some() {
            let die = (format!("d:{word}"), "for the die of that name");
            return error.with_fixes([self.source.fix(place, die)]);
        }
        if LOOPS.iter().any(|known| known.eq_ignore_ascii_case(word)) {
            let hint = "roll again as in `d6rr1` or `d6!`, or several times as in `repeat(3, 2d6)`";
            return error.with_hint(hint);
        }
        if word.eq_ignore_ascii_case("def") {
            return match self.move_definition(place.start) {
                Some(fix) => error
                    .with_message("definitions stand first, before any `let`".into())
                    .with_fixes([fix]),
                None => {
                    error.with_hint("definitions stand first, before any `let`, each ended by `;`")
                }
            };
        }
        if before.is_empty() && after.trim_end().eq_ignore_ascii_case(".dice") {
            return error.with_hint("this is read as a roll, and not as the name of a file");
        }
        let variable =
            self.source.fix(place, (format!("{{{word}}}"), "for a number supplied later"));
        if before.is_empty()
            && after.trim_start().strip_prefix('=').is_some_and(|rest| !rest.starts_with('='))
        {
            let hint = format!("write `def {} = …` to define it", brief(word));
            return error.with_hint(hint);
        }
        let offer = |text, effect| self.source.offer(text, effect);
        let counted = self.counted_dice(word).and_then(|dice| {
            let before = self.source.between(0, place.start);
            offer(format!("{before}{dice}{after}"), "for so many dice")
        });
        // `4d6-L` and `4d6-H` are how many books and rollers drop a die.
        let dropped = before.strip_suffix('-').and_then(|dice| match word {
            "L" | "l" => offer(format!("{}dl{after}", dice.trim_end()), "to drop the lowest"),
            "H" | "h" => offer(format!("{}dh{after}", dice.trim_end()), "to drop the highest"),
            _ => None,
        });
        let comment = || {
            let roll = before.strip_suffix("//").or_else(|| before.strip_suffix("--"))?;
            offer(format!("{} # {word}{after}", roll.trim_end()), "for a comment")
        };
        let next = self.after_space(place.end);
        let is_operand = !self.in_word(next) || self.keyword_at(next);
        // A variable is a number, and so no `d20 + advantage`.
        let variable = (is_operand && !phrase::is_rule(&word.to_lowercase())).then_some(variable);
        error.with_fixes(counted.or(dropped).or_else(comment).or(variable))
    }

    /// The error for `3red`, if that is where the text has failed.
    #[cold]
    pub(super) fn count_of_definition(&self) -> Option<Error> {
        // The `r` has been read as a modifier by now.
        let start = self.text[..self.at].trim_end_matches(crate::lex::is_in_word).len();
        let middle =
            (start..).find(|&at| !self.byte(at).is_ascii_digit()).filter(|&at| at > start)?;
        let (_, end) = self.definition_at(middle).filter(|(found, _)| !found.takes_arguments)?;
        let (place, count, name) = (
            Place { start, end },
            self.source.between(start, middle),
            self.source.between(middle, end),
        );
        let readings = [
            (format!("{count}d:{name}"), "to roll it so many times"),
            (format!("{count}*{name}"), "to multiply one roll"),
        ];
        let error = self.syntax(place, "a number cannot touch a definition");
        Some(error.with_fixes(self.source.fixes(place, readings)))
    }

    /// The text with the definition at `start` in front, unless that reads a name of a `let`. It has a `;` for each of its own.
    fn move_definition(&self, start: usize) -> Option<Fix> {
        const MOST_LETS: usize = 16;
        let ends =
            self.text[start..].match_indices(';').map(|(at, _)| start + at + 1).take(MOST_LETS);
        let part = |start, end| self.source.between(start, end).trim();
        let mut texts = ends.map(|end| {
            format!("{} {} {}", part(start, end), part(0, start), part(end, self.text.len()))
        });
        let reads = |text: &String| self.source.works(text) && self.options.reads(text);
        self.source.offer(texts.find(reads)?, "with the definition first")
    }

    /// `nd6kh` and `XdY` are one word each, where a name or a letter was meant to stand for a number.
    fn counted_dice(&self, word: &str) -> Option<String> {
        let number = |part: &str| match self.names().any(|name| name == part) {
            true => Some(format!("({part})")),
            false => (part.len() == 1 && part.starts_with(char::is_alphabetic))
                .then(|| format!("{{{part}}}")),
        };
        word.rmatch_indices(['d', 'D']).find_map(|(at, _)| {
            let (count, sides) = (&word[..at], &word[at + 1..]);
            match sides.starts_with(|first: char| first.is_ascii_digit()) {
                true => Some(format!("{}d{sides}", number(count)?)),
                // `adv` and `odd` are words.
                false if count.starts_with(char::is_uppercase) && sides == sides.to_uppercase() => {
                    Some(format!("{}d{}", number(count)?, number(sides)?))
                }
                false => None,
            }
        })
    }

    /// For what is left after a whole roll.
    #[cold]
    pub(super) fn fix_for_rest(&self) -> Option<Fix> {
        let (roll, rest) = (self.source.between(0, self.end), &self.text[self.at..]);
        let offer = |text, effect| self.source.offer(text, effect);
        // Some rollers number the two kinds of Fate die.
        if self.touching() && roll.ends_with(['F', 'f']) {
            return match rest.split_at_checked(2)? {
                (".1", after) => {
                    offer(format!("{roll}v{after}"), "for four blanks, a plus and a minus")
                }
                (".2", after) => offer(format!("{roll}{after}"), "for the usual Fate die"),
                _ => None,
            };
        }
        // Dice Maiden counts successes with `t4`, and failures with `f1`.
        let target = rest.strip_prefix(['t', 'T']).filter(|_| self.digits_at(self.at + 1))?;
        offer(format!("{roll}>={}", target.replace(" f", "f")), "to count the dice that reach it")
    }
}
