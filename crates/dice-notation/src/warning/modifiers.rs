//! Modifiers that have taken a test which was meant for something else.

use dice_core::Expr;
use dice_core::internals::rules::Operand;
use dice_core::internals::{Comparison, Modifier, Node, Test, build, facts, member_ranges};

use super::counts::known_arg;
use super::{Typed, Warning};

/// Taller pools are not looked into, so that checking nested ones takes linear time.
const MAX_HEIGHT: u32 = 12;

impl Typed<'_> {
    /// `d6r!=5` is `r` and then `!=5`: it rerolls a 1, and explodes on a 5.
    pub(super) fn explosion_for_inequality(self, modifiers: &[Modifier]) -> Option<Warning> {
        let takes_a_test = |own: &Modifier| own.spelling().bare.is_some();
        if !modifiers.iter().any(takes_a_test) {
            return None;
        }
        let lower = self.text.to_ascii_lowercase();
        let at = ["r!=", "cs!=", "cf!="]
            .into_iter()
            .filter_map(|sign| Some(lower.find(sign)? + sign.len()))
            .min()?;
        let (before, after) = (&self.text[..at - "!=".len()], &self.text[at..]);
        let readings = [
            (format!("{before}<>{after}"), "for not equal"),
            (format!("({before})!={after}"), "to explode"),
        ];
        self.warn("this `!=` explodes the dice, and does not mean not equal", readings)
    }

    /// In `5d6!!>8` the test is the explosion's, and no d6 is above 8, so nothing explodes.
    pub(super) fn idle_test(self, pool: &Expr, modifiers: &[Modifier]) -> Option<Warning> {
        let (last, earlier) =
            modifiers.split_last().filter(|_| facts(pool).height <= MAX_HEIGHT)?;
        let Operand::Test(Test::Compare(comparison, target)) = last.operands().last()? else {
            return None;
        };
        let (dice, test) = self.before_test().filter(|_| last.spelling().tested_face.is_some())?;
        let (target, modifiers) = (known_arg(target)?, earlier.to_vec());
        let members =
            member_ranges(&build(Node::Modified { pool: pool.clone(), modifiers }, None).ok()?);
        if members.is_empty()
            || members.iter().any(|own| own.settles(*comparison, target) != Some(false))
        {
            return None;
        }
        let total = (format!("sum({dice}){test}"), "to compare the total");
        let count = match last {
            Modifier::Explode { compound: true, penetrate, .. } => {
                let (plain, suffix) =
                    if *penetrate { ("!!p".len(), 'p') } else { ("!!".len(), 'x') };
                let pool = dice.get(..dice.len().checked_sub(plain)?)?;
                Some((format!("{pool}{suffix}{test}"), "to count the dice after they explode"))
            }
            _ => None,
        };
        let unequal = dice
            .strip_suffix('!')
            .filter(|dice| *comparison == Comparison::Equal && !dice.ends_with('!'));
        let unequal = unequal.map(|dice| {
            (format!("sum({dice})<>{}", test.trim_start_matches('=')), "for not equal")
        });
        let message = "this test belongs to the modifier before it, and no die can meet it";
        self.warn(message, count.into_iter().chain(unequal).chain([total]))
    }
}
