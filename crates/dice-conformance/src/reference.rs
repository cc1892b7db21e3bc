//! The odds of a roll, found by driving the roller through every sequence of faces.

use std::collections::BTreeMap;
use std::sync::Arc;

use dashu_ratio::RBig;
use dice_core::internals::resolve;
use dice_core::{Error, ErrorKind, Expr, Limits, Randomness, Result, Rollable, Roller, Value};
use dice_odds::internals::{Log, MethodSet};
use dice_odds::{BestPlay, Distribution, Fraction, Options};

/// What the roller gave.
#[derive(Debug, Default)]
pub struct Reference {
    /// The chance of each result.
    pub chances: BTreeMap<Value, RBig>,
    /// The chance of the sequences that were too long to follow.
    pub unresolved: RBig,
    /// The first error that any sequence gave.
    pub error: Option<Error>,
}

/// Replays a sequence of faces, and extends it with first faces.
struct Path {
    /// Each face, with the sides of its die.
    faces: Vec<(u64, u64)>,
    drawn: usize,
    ways: u64,
    most_ways: u64,
}

impl Reference {
    /// Follows each sequence until it is one of more than `most_ways` that are as likely.
    pub fn of(roll: &impl Rollable, most_ways: u64) -> Self {
        // A process may go round for ever without drawing.
        let limits = Limits::default().with_steps(100_000);
        let mut roller = Roller::new(Path { faces: Vec::new(), drawn: 0, ways: 1, most_ways })
            .with_limits(limits)
            .with_chooser(best_play());
        let mut counts = BTreeMap::<(Option<Value>, u64), u64>::new();
        let mut reference = Self::default();
        loop {
            let result = match roller.total(roll) {
                Ok(value) => Some(value),
                Err(error) if error.kind() == ErrorKind::Cancelled => None,
                Err(error) => return Self { error: Some(error), ..reference },
            };
            *counts.entry((result, roller.source().ways)).or_default() += 1;
            if !roller.source_mut().advance() {
                break;
            }
        }
        for ((value, ways), count) in counts {
            let chance = value.map_or(&mut reference.unresolved, |value| {
                reference.chances.entry(value).or_default()
            });
            *chance += RBig::from_parts(count.into(), ways.into());
        }
        reference
    }
}

impl Path {
    fn advance(&mut self) -> bool {
        (self.drawn, self.ways) = (0, 1);
        while self.faces.pop_if(|(face, sides)| face == sides).is_some() {}
        self.faces.last_mut().map(|(face, _)| *face += 1).is_some()
    }
}

impl Randomness for Path {
    fn draw(&mut self, sides: u64) -> Result<u64> {
        if self.ways.saturating_mul(sides) > self.most_ways || self.drawn > 200 {
            return Err(Error::new(ErrorKind::Cancelled, "the sequence is too long"));
        }
        if self.drawn == self.faces.len() {
            self.faces.push((1, sides));
        }
        (self.drawn, self.ways) = (self.drawn + 1, self.ways * sides);
        Ok(self.faces[self.drawn - 1].0)
    }
}

/// A chooser that soon gives up on a large game.
pub fn best_play() -> BestPlay {
    BestPlay::new(Options::default().with_work(30_000_000))
}

/// A fraction as a number to calculate with.
pub fn exact(fraction: &Fraction) -> RBig {
    fraction.to_string().parse().expect("a fraction displays as one")
}

/// Whether two distributions cannot both be right.
pub fn differ(a: &Distribution, b: &Distribution) -> bool {
    let exceeds = |a: &Distribution, b: &Distribution| {
        let (slack, theirs) =
            (exact(&b.unresolved()), b.outcomes().map(|outcome| (outcome.value(), outcome)));
        let theirs: BTreeMap<_, _> = theirs.collect();
        a.outcomes().any(|outcome| {
            let other = theirs.get(&outcome.value()).map(|other| exact(&other.fraction()));
            exact(&outcome.fraction()) > other.unwrap_or_default() + &slack
        })
    };
    exceeds(a, b) || exceeds(b, a)
}

/// The odds, with the methods that found them.
pub fn logged(options: Options, expr: &Expr) -> (Result<Distribution>, MethodSet) {
    let (log, mut ran) = (Arc::new(Log::default()), MethodSet::default());
    let odds = options.with_log(Some(log.clone())).odds(expr);
    log.parts().iter().flat_map(|part| part.methods.iter()).for_each(|method| ran.insert(method));
    (odds, ran)
}

/// Whether a roll has a definition that can come back to itself.
pub fn is_process(expr: &Expr) -> bool {
    resolve(expr).is_ok_and(|program| program.functions().iter().any(|it| it.is_process))
}
