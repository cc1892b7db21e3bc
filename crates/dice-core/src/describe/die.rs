//! Dice in words.

use std::sync::Arc;

use super::{arg, list, part};
use crate::die::kind::{Handful, Kind};
use crate::expr::node::{Arg, Faces};
use crate::print::token::{number, visible};
use crate::{Die, Exploding, Face, Number, ready};

/// Further faces are counted and not listed.
const MAX_FACES: usize = 20;

impl Die {
    /// What the die is, in English. The wording may change between releases.
    pub fn describe(&self) -> String {
        match &self.kind {
            Kind::Constant(constant) => format!("always {}", number(*constant)),
            kind => format!("one {}", noun(kind, "die")),
        }
    }
}

/// How many dice there are, and the word for them.
pub(super) fn how_many(count: &Arg) -> (String, &'static str) {
    if *count == Arg::Written(Number::ONE) {
        ("one".to_owned(), "die")
    } else {
        (arg(count), "dice")
    }
}

pub(super) fn dice(count: &Arg, faces: &Faces) -> String {
    let (count, word) = how_many(count);
    match faces {
        Faces::Of(die) => format!("{count} {}", noun(&die.kind, word)),
        Faces::Chance(chance) => format!("1 with a chance of {}, or else 0", part(chance)),
        Faces::Counted(runs) => {
            let run = |(faces, count): &(Arc<[Face]>, Arg)| match &**faces {
                [first, .., last] => format!("{} to {} ×{}", face(first), face(last), arg(count)),
                _ => format!("{} ×{}", list(faces.iter().map(face), "and"), arg(count)),
            };
            format!("{count} {word} marked {}", list(runs.iter().map(run), "and"))
        }
        Faces::Sides(sides) => {
            format!("{count} {word} of {} sides", arg(&Arg::Computed(sides.clone())))
        }
    }
}

fn noun(kind: &Kind, word: &str) -> String {
    let sided = format!("{}-sided {word}", spelt(kind.sides()));
    match kind {
        Kind::Standard(_) | Kind::Defined { .. } => sided,
        Kind::Range { low, high } => format!("{word} numbered {low} to {high}"),
        Kind::Listed(faces) if faces.sides() == 6 && *kind == ready::fate().kind => {
            format!("Fate {word}")
        }
        Kind::Listed(faces) => {
            let more = faces.faces.len().checked_sub(MAX_FACES).filter(|&more| more > 0);
            let shown = faces
                .faces
                .iter()
                .take(MAX_FACES)
                .map(face)
                .chain(more.map(|more| format!("{more} more")));
            format!("{word} marked {}", list(shown, "and"))
        }
        Kind::Constant(constant) => format!("{word} that can only be {}", number(*constant)),
        Kind::Exploding(die) => format!("{sided} {}", exploding(die)),
        Kind::Rerolling { low, always: false, .. } => {
            format!("{sided} rerolled once on {low} or less")
        }
        Kind::Rerolling { low, .. } => format!("{sided} rerolled until above {low}"),
        Kind::Handful(Handful::TensAndOnes) => format!("{word} made of two d6 as tens and ones"),
        Kind::Handful(Handful::SumOfThree) => format!("{word} made of the sum of three d6"),
        Kind::Handful(Handful::BestThreeOfFour) => {
            format!("{word} made of the best three of four d6")
        }
    }
}

fn exploding(die: &Exploding) -> String {
    let end = |verb, first: u64, count: u64, into: &Option<Die>| {
        let faces = if count == 1 {
            first.to_string()
        } else {
            format!("{first} to {}", first + count - 1)
        };
        let further = into.as_ref().map_or("another roll".to_owned(), |die| format!("a {die}"));
        format!("{verb} {further} on {faces}")
    };
    let top = (die.top > 0).then(|| end("adding", die.sides - die.top + 1, die.top, &die.top_into));
    let bottom = (die.bottom > 0).then(|| end("subtracting", 1, die.bottom, &die.bottom_into));
    list(top.into_iter().chain(bottom), "and")
        + if die.penetrating { ", which counts one less" } else { "" }
}

fn face(face: &Face) -> String {
    let text = visible(&match face.text() {
        Some(text) => format!("{text} ({})", face.value()),
        None => face.value().to_string(),
    });
    if face.count() == 1 { text } else { format!("{text} ×{}", face.count()) }
}

fn spelt(sides: u64) -> String {
    const WORDS: [&str; 12] = [
        "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
        "twelve",
    ];
    match sides {
        1..=12 => WORDS[sides as usize - 1].to_owned(),
        20 => "twenty".to_owned(),
        _ => sides.to_string(),
    }
}
