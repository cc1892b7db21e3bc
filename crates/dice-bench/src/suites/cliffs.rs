//! Ordinary questions that a plain method would take far too long on.

use std::collections::BTreeMap;
use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use dice_odds::Distribution;

use crate::report;
use crate::session::Session;
use crate::timing::Job;

const CASES: &str = include_str!("../../../../fixtures/cases/cliffs.toml");
/// Longer rolls are cut short in the table.
const WIDEST: usize = 72;

#[derive(serde::Deserialize)]
struct Cases {
    case: Vec<Case>,
}

/// What is known of a roll's odds, as `fixtures/README.md` describes.
#[derive(serde::Deserialize)]
struct Case {
    expr: String,
    #[serde(default)]
    points: BTreeMap<String, String>,
    #[serde(default)]
    near: BTreeMap<String, f64>,
}

pub fn run(session: &Session) -> Result<usize> {
    let Cases { case: cases } = toml::from_str(CASES)?;
    let cases = session.select(&cases, |case| &case.expr);
    report::heading("Questions with a cliff beside them", &["time", "results"]);
    for case in &cases {
        let roll = dice_notation::parse(&case.expr)?;
        let odds = dice_odds::odds(&roll)?;
        case.check(&odds).with_context(|| format!("on {}", case.expr))?;
        let (time, []) = session.race(Job::new(|| dice_odds::odds(black_box(&roll))), []);
        let name = case.expr.get(..WIDEST).map_or(case.expr.clone(), |start| format!("{start}…"));
        report::row(&name, &[time.to_string(), odds.len().to_string()]);
    }
    Ok(cases.len())
}

impl Case {
    fn check(&self, odds: &Distribution) -> Result<()> {
        ensure!(self.points.len() + self.near.len() > 0, "nothing is known of it");
        let outcome = |value: &str| {
            odds.outcomes()
                .find(|own| own.value().to_string() == value.replace('[', "(").replace(']', ")"))
                .with_context(|| format!("{value} is missing"))
        };
        for (value, chance) in &self.points {
            ensure!(
                outcome(value)?.fraction().to_string() == *chance,
                "the chance of {value} is wrong"
            );
        }
        for (value, chance) in &self.near {
            ensure!(
                (outcome(value)?.probability() - chance).abs() <= 2e-12,
                "the chance of {value} is wrong"
            );
        }
        Ok(())
    }
}
