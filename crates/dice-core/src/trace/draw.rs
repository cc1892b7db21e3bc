//! The faces that one die showed, and the part that each plays in its value.

use crate::die::kind::{Handful, Kind};
use crate::{Exploding, Value};

/// One face that a die showed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draw {
    sides: u64,
    face: u64,
    value: Value,
    is_rerolled: bool,
    /// What the die counted as before and after a clamp that followed this face.
    clamp: Option<[Value; 2]>,
    /// What its value is multiplied by: 10 for the tens of a `d:d66`, -1 after a low `d:d100rm`,
    /// and 0 for the lowest of a `d:d4d6dl`.
    weight: i64,
    then: Then,
}

/// What came after a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Then {
    /// Another of the same handful, as in `d:d3d6`.
    SameHandful,
    /// More was added to the die.
    Explosion,
    /// All that the die had come to was thrown away.
    Reroll,
    Nothing,
}

impl Draw {
    /// The sides of the die that was thrown.
    pub fn sides(&self) -> u64 {
        self.sides
    }

    /// The position of the face, from 1.
    pub fn face(&self) -> u64 {
        self.face
    }

    /// The value that is printed on the face.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// What it adds to the die, unless it is rerolled, and before the 1 that penetrating takes off.
    /// That is its value, but for 40 from the first 4 of a `d:d66`, 0 from the lowest of a
    /// `d:d4d6dl`, and -98 from a 98 that a `d:d100rm` subtracts.
    pub fn adds(&self) -> Value {
        let weighed = self.value.as_number().map(|value| value.checked_mul(self.weight.into()));
        weighed.and_then(Result::ok).map_or_else(|| self.value.clone(), Value::from)
    }

    /// Whether it was thrown away, and rolled again.
    pub fn is_rerolled(&self) -> bool {
        self.is_rerolled
    }

    /// What the die counted as next, if a `min` or a `max` changed it after this face.
    pub fn clamped_to(&self) -> Option<&Value> {
        self.clamp.as_ref().map(|[_, after]| after)
    }

    /// A face of a standard die, until [`interpret`] knows better.
    pub(super) fn new(sides: u64, face: u64, then: Then, clamp: Option<[Value; 2]>) -> Self {
        let (value, is_rerolled) = ((face as i64).into(), then == Then::Reroll);
        Self { sides, face, value, is_rerolled, clamp, weight: 1, then }
    }

    /// What the die counted as just before it was clamped.
    pub(crate) fn before_clamp(&self) -> Option<&Value> {
        self.clamp.as_ref().map(|[before, _]| before)
    }

    /// Whether its handful does not count it.
    pub(crate) fn is_dropped(&self) -> bool {
        self.weight == 0
    }

    pub(crate) fn then(&self) -> Then {
        self.then
    }
}

/// Gives its part to each of the faces that a die showed. The kind of a standard die is `None`.
pub(super) fn interpret(kind: Option<&Kind>, draws: &mut [Draw]) {
    if let Some(kind) = kind {
        // A copy of a much rerolled die has forgotten all but the last face of its old handful.
        let mut done = match kind {
            Kind::Handful(handful) => draws.len() % handful.dice() as usize,
            _ => 0,
        };
        while done < draws.len() {
            done += roll(kind, &mut draws[done..]).max(1);
        }
    }
    // A reroll throws away all that the die had added up before it.
    let rerolled = draws.iter().rposition(|draw| draw.then == Then::Reroll).map_or(0, |at| at + 1);
    draws[..rerolled].iter_mut().for_each(|draw| draw.is_rerolled = true);
}

/// Reads one roll of a die from the start of the faces, and says how many of them it took.
fn roll(kind: &Kind, draws: &mut [Draw]) -> usize {
    match kind {
        Kind::Constant(_) | Kind::Defined { .. } => 0,
        Kind::Exploding(die) => exploding(die, draws),
        Kind::Handful(handful) => {
            let Some(draws) = draws.get_mut(..handful.dice() as usize) else { return 0 };
            match handful {
                Handful::SumOfThree => {}
                Handful::TensAndOnes => draws[0].weight = 10,
                // Among equals the later goes, as in `4d6dl`.
                Handful::BestThreeOfFour => {
                    let lowest = draws.iter_mut().rev().min_by_key(|draw| draw.face);
                    lowest.into_iter().for_each(|draw| draw.weight = 0);
                }
            }
            join(draws)
        }
        // This is rolled only as what another die explodes into. Its reroll spares that die's faces.
        Kind::Rerolling { low, always, .. } => {
            let most = draws.len().saturating_sub(1).min(if *always { usize::MAX } else { 1 });
            let rerolled = draws[..most].iter().take_while(|draw| draw.face <= *low).count();
            draws[..rerolled].iter_mut().for_each(|draw| draw.weight = 0);
            draws.get_mut(..=rerolled).map_or(0, join)
        }
        Kind::Standard(_) | Kind::Range { .. } | Kind::Listed(_) => match draws.first_mut() {
            Some(draw) if draw.sides == kind.sides() => {
                draw.value = kind.value_at(draw.face);
                1
            }
            _ => 0,
        },
    }
}

fn exploding(mut die: &Exploding, draws: &mut [Draw]) -> usize {
    let (mut taken, mut sign) = (0, 1);
    while let Some(draw) = draws.get_mut(taken).filter(|draw| draw.sides == die.sides) {
        (taken, draw.weight) = (taken + 1, sign);
        let into = if draw.face > die.sides - die.top {
            &die.top_into
        } else if draw.face <= die.bottom {
            sign = -sign;
            &die.bottom_into
        } else {
            break;
        };
        // Into a constant, it explodes with no face to follow.
        if draw.then == Then::Nothing {
            draw.then = Then::Explosion;
        }
        match into.as_ref().map(|into| &into.kind) {
            None => {}
            Some(Kind::Exploding(next)) => die = next,
            Some(last) => {
                let further = roll(last, &mut draws[taken..]);
                draws[taken..][..further].iter_mut().for_each(|draw| draw.weight *= sign);
                return taken + further;
            }
        }
    }
    taken
}

/// Makes one handful of some faces, and counts them.
fn join(draws: &mut [Draw]) -> usize {
    draws.iter_mut().rev().skip(1).for_each(|draw| draw.then = Then::SameHandful);
    draws.len()
}
