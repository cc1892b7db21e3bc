//! A strategy as JSON.

use dice_core::Shown;
use dice_core::internals::json::{Exact, Valued, Written};
use dice_odds::{Extent, Moment, PlayBounds, Situation};
use serde::{Serialize, Serializer};

use super::{Advised, Guide};
use crate::json;
use crate::warning::Warning;

/// What best play is worth, and how to play.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Strategy"))]
pub struct Record<'a> {
    #[cfg_attr(feature = "typescript", ts(skip))]
    format: u32,
    notation: String,
    /// The name of the roll.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    comment: Option<&'a str>,
    /// That of the roll, or of the first part of its tuple. Null if it is not exact, or is no number.
    mean: Option<Exact>,
    approximate_mean: Option<f64>,
    /// What its choices rest on, unless all were exact and of the whole game.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    play: Option<PlayBounds>,
    /// In the order of the text.
    choices: Vec<ChoiceRecord<'a>>,
    #[cfg_attr(feature = "typescript", ts(skip))]
    warnings: &'a [Warning],
}

/// How to play one choice.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Advice"))]
struct ChoiceRecord<'a> {
    /// As it was typed, on one line.
    text: String,
    #[cfg_attr(feature = "typescript", ts(type = r#""best" | "worst" | "cheapest""#))]
    aim: &'static str,
    /// Those that its options read.
    names: Vec<&'a str>,
    /// As in `roll while t is 0 to 19; hold from 20`, where a sentence can say it.
    rule: Option<String>,
    extent: Extent,
    situations: Vec<SituationRecord>,
}

/// What the names of a choice stand for, and what each option is then worth. A pool is an array.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Situation"))]
struct SituationRecord {
    names: Vec<Written>,
    /// An option of a list is its name, or else its place from 1.
    take: Written,
    options: Vec<OptionRecord>,
}

/// One option.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "WeighedOption"))]
struct OptionRecord {
    option: Written,
    /// Null if the game may then never end.
    mean: Option<f64>,
}

impl Serialize for Advised {
    #[inline(never)]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let record = Record {
            format: json::FORMAT,
            notation: self.roll.to_string(),
            comment: self.roll.comment(),
            mean: self.mean.as_ref().and_then(Moment::exact).map(Exact::of),
            approximate_mean: self.mean.as_ref().map(Moment::to_f64),
            play: self.bounds,
            choices: self.guides().map(choice).collect(),
            warnings: &self.warnings,
        };
        record.serialize(serializer)
    }
}

fn choice(guide: Guide) -> ChoiceRecord {
    let advice = guide.advice;
    let option =
        |(option, mean): &(Shown, _)| OptionRecord { option: written(option), mean: *mean };
    let situation = |it: &Situation| SituationRecord {
        names: it.names().iter().map(written).collect(),
        take: written(it.best_option()),
        options: it.options().iter().map(option).collect(),
    };
    ChoiceRecord {
        text: guide.text(),
        aim: advice.aim().word(),
        names: advice.names().iter().map(|name| &**name).collect(),
        rule: guide.rule(),
        extent: advice.extent(),
        situations: advice.situations().iter().map(situation).collect(),
    }
}

fn written(shown: &Shown) -> Written {
    match shown {
        Shown::Value(value) => Valued::of(value).value,
        Shown::Pool(members) => {
            Written::Tuple(members.iter().map(|it| Valued::of(it).value).collect())
        }
    }
}
