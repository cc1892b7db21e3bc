//! The families of `families.toml`: their input at each size, and what they are allowed.

use anyhow::{Context, Result};
use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Family {
    #[serde(skip)]
    pub limits: Limits,
    /// The command's arguments, without the limits and the `-` for standard input.
    run: String,
    /// Its standard input.
    text: String,
    /// The greatest size.
    to: u64,
}

/// Which of the command's limits a family is held to.
#[derive(Clone, Copy, Debug, Default)]
pub enum Limits {
    #[default]
    Rolls,
    Odds,
    Values,
}

pub struct Allowance {
    pub seconds: f64,
    pub megabytes: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    rolls: Vec<Family>,
    odds: Vec<Family>,
    simulations: Vec<Family>,
}

pub fn all() -> Result<Vec<Family>> {
    let File { rolls, odds, simulations } = toml::from_str(include_str!("families.toml"))?;
    let groups = [(Limits::Rolls, rolls), (Limits::Odds, odds), (Limits::Values, simulations)];
    let held_to = |(limits, group): (_, Vec<Family>)| {
        group.into_iter().map(move |family| Family { limits, ..family })
    };
    Ok(groups.into_iter().flat_map(held_to).collect())
}

impl Family {
    pub fn name(&self) -> String {
        format!("{}  {}", self.run, self.text.replace('\n', "\\n"))
    }

    /// Ascending, each three times the last. The dearest is often the last that is not refused.
    pub fn sizes(&self) -> impl Iterator<Item = u64> {
        (0..7).rev().map(|steps| self.to / 3_u64.pow(steps)).filter(|&size| size > 1)
    }

    pub fn arguments(&self, size: u64) -> Result<Vec<String>> {
        let line = format!("{} - {}", expand(&self.run, size), self.limits.flags());
        shlex::split(&line).with_context(|| format!("`{line}` has an open quote"))
    }

    pub fn input(&self, size: u64) -> String {
        expand(&self.text, size)
    }
}

impl Limits {
    fn flags(self) -> &'static str {
        match self {
            Self::Rolls => "",
            Self::Odds => "--max-work 2e8 --max-memory 64MiB",
            Self::Values => "--max-values 200000 --seed 1",
        }
    }

    pub fn allowance(self) -> Allowance {
        match self {
            // What `dice_core::Limits` promises of its defaults.
            Self::Rolls => Allowance { seconds: 1.0, megabytes: 200.0 },
            // Three nanoseconds a unit. The odds and their chart may each hold the limit of memory.
            Self::Odds => Allowance { seconds: 0.6, megabytes: 150.0 },
            // The time is that of the trials asked for. A value is held in a tally and in a chart.
            Self::Values => Allowance { seconds: 2.0, megabytes: 80.0 },
        }
    }
}

/// `d$n«+$i»` at the size 3 is `d3+1+2+3`.
fn expand(template: &str, size: u64) -> String {
    let template = template.replace("$n", &size.to_string());
    let part = |(at, part): (usize, &str)| match at % 2 {
        0 => part.to_owned(),
        _ => (1..=size).map(|i| part.replace("$i", &i.to_string())).collect(),
    };
    template.split(['«', '»']).enumerate().map(part).collect()
}
