//! Whole games, which are definitions that call themselves; and, apart from them, single throws of
//! decks, pools against pools, and folds.

use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use dice_odds::Distribution;

use super::odds::beside_icepool;
use crate::peers::icepool::Icepool;
use crate::report::{self, Ratios};
use crate::session::{Peers, Session};
use crate::timing::{Job, Seconds};

/// One question, as we and icepool ask it.
pub struct Workload {
    pub name: &'static str,
    /// Joined by spaces, so that two sizes of a game can share their definitions.
    pub roll: &'static [&'static str],
    /// It may use what `icepool_games.py` defines.
    python: &'static str,
    /// For a game with no last round: icepool's exact mean, which is checked but not timed.
    python_mean: Option<&'static str>,
}

pub const RISK: &str = "def war(a, b) = if a=0 or b=0 then a-b else \
    let n = min(a, 3); let m = min(b, 2); let w = wins((n)d6, (m)d6); war(a-min(n, m)+w, b-w);";
const FIGHT: &str = "def attack = let r = d20; if r=20 then 4d6+3 else if r+5>=15 then 2d6+3; \
    def rounds(hp) = if hp<=0 then 0 else 1+rounds(hp-attack);";
const RUIN: &str = "def play(n) = if n=0 or n=100 then n else play(if d19<=9 then n+1 else n-1);";
const YAHTZEE: &str = "def go(have, left) = if have=5 or left=0 then have else \
    let p = (5-have)d6; go(max(have+count(p=1), matches(p)), left-1);";

const INFINITY: &str = "let a = 5d20.keep.at_most(14); let b = 5d20.keep.at_most(12); \
    count(a>max(b)) - count(b>max(a))";
const CANCELLING: &str = "let g = hand; let r = hand; let x = g.cancel(r); let y = r.cancel(g); \
    if max(x)>max(y) then (if count(y)=0 or nth(x, 2)>max(y) then 2 else 1) \
    else if max(y)>max(x) then (if count(x)=0 or nth(y, 2)>max(x) then 0 else 1) else 1";

pub const GAMES: &[Workload] = &[
    Workload::new("Risk, 10 a side", &[RISK, "war(10, 10)"], "risk(10)"),
    Workload::new("Risk, 30 a side", &[RISK, "war(30, 30)"], "risk(30)"),
    Workload::new("Rounds to a kill, 59 hp", &[FIGHT, "rounds(59)"], "rounds_to_kill(59)")
        .with_mean("attack().mean_time_to_sum(59)"),
    Workload::new("Rounds to a kill, 300 hp", &[FIGHT, "rounds(300)"], "rounds_to_kill(300)")
        .with_mean("attack().mean_time_to_sum(300)"),
    Workload::new("Gambler's ruin, 100 states", &[RUIN, "play(10)"], "ruin(10, 100)"),
    Workload::new("Yahtzee", &[YAHTZEE, "go(0, 3)"], "yahtzee()"),
];

const THROWS: &[Workload] = &[
    Workload::new(
        "10d6.cancel(10d6)",
        &["10d6.cancel(10d6)"],
        "(d(6).pool(10) - d(6).pool(10)).sum()",
    ),
    Workload::new(
        "20d6.cancel(20d6)",
        &["20d6.cancel(20d6)"],
        "(d(6).pool(20) - d(6).pool(20)).sum()",
    ),
    Workload::new("sets(10d10)", &["sets(10d10)"], "d(10).pool(10).all_counts(filter=2)"),
    Workload::new(
        "The highest 5 of 13 cards",
        &["draw(13, d[1..13:4]).keep_highest(5)"],
        "Deck(range(1, 14), times=4).deal(13).highest(5).sum()",
    ),
    Workload::new(
        "Pairs in 20d10, by a fold",
        &["def pairs(s, v, n) = s + n//2; fold(20d10, 0, pairs)"],
        "Pairs().evaluate(d(10).pool(20))",
    ),
];

const CONTESTS: &[Workload] = &[
    Workload::new("Infinity, 5 dice a side", &[INFINITY], "infinity(5, 14, 12)"),
    Workload::new(
        "Cancelling, 5 mixed dice a side",
        &["def hand = d12+d10+d8+d6+d4;", CANCELLING],
        "cancelling(1)",
    ),
    Workload::new(
        "Cancelling, 10 mixed dice a side",
        &["def hand = 2d12+2d10+2d8+2d6+2d4;", CANCELLING],
        "cancelling(2)",
    ),
];

impl Workload {
    pub const fn new(
        name: &'static str,
        roll: &'static [&'static str],
        python: &'static str,
    ) -> Self {
        Self { name, roll, python, python_mean: None }
    }

    const fn with_mean(self, python: &'static str) -> Self {
        Self { python_mean: Some(python), ..self }
    }
}

pub fn run(session: &Session) -> Result<usize> {
    let tables = [
        ("Whole games", GAMES),
        ("Single throws of decks, duels and folds", THROWS),
        ("Highest dice against highest dice", CONTESTS),
    ];
    race(session, &tables)
}

/// Prints each table of workloads, under its title.
pub fn race(session: &Session, tables: &[(&str, &[Workload])]) -> Result<usize> {
    let install = || Icepool::install(session.python.as_deref());
    let icepool = session.runs(Peers::All).then(install).transpose()?;
    let mut count = 0;
    for &(title, workloads) in tables {
        let workloads = session.select(workloads, |workload| workload.name);
        if workloads.is_empty() {
            continue;
        }
        let mut over_icepool = Ratios::default();
        report::heading(title, &["in a loop", "first call", "icepool", "× icepool"]);
        for &workload in &workloads {
            let name = workload.name;
            let (in_a_loop, first) = measure(session, workload, icepool.as_ref())
                .with_context(|| format!("on {name}"))?;
            let mut cells = vec![in_a_loop.to_string()];
            cells.extend(over_icepool.note_race(name, first));
            report::row(name, &cells);
        }
        over_icepool.summarise("icepool, first call against first call");
        count += workloads.len();
    }
    Ok(count)
}

/// Our time in a loop; and our first call with icepool's.
fn measure(
    session: &Session,
    workload: &Workload,
    icepool: Option<&Icepool>,
) -> Result<(Seconds, Option<(Seconds, Seconds)>)> {
    let text = workload.roll.join(" ");
    let roll = dice_notation::parse(&text)?;
    let odds = dice_odds::odds(&roll)?;
    let (in_a_loop, []) = session.race(Job::new(|| dice_odds::odds(black_box(&roll))), []);
    let Some(icepool) = icepool else { return Ok((in_a_loop, None)) };
    if let Some(python) = workload.python_mean {
        check_moments(&odds, &icepool.number(python)?)?;
    }
    Ok((in_a_loop, Some(beside_icepool(icepool, &text, workload.python)?)))
}

/// icepool has no exact variance for such a game, so ours is only required to be exact.
fn check_moments(odds: &Distribution, their_mean: &str) -> Result<()> {
    let mean = odds.mean()?.exact().context("our mean is not exact")?;
    ensure!(mean.to_string() == their_mean, "icepool's mean is {their_mean}, and ours {mean}");
    ensure!(odds.variance()?.exact().is_some(), "our variance is not exact");
    Ok(())
}
