//! Games of up to a million states, beside the Storm model checker.

use anyhow::{Context, Result, ensure};

use super::processes::RISK;
use crate::first_call::{FirstCall, take_turns};
use crate::peers::storm::Storm;
use crate::report::{self, Ratios};
use crate::session::{Peers, Session};
use crate::timing::Seconds;

/// Each side is within 10⁻¹², but Storm does not count its rounding.
const AGREEMENT: f64 = 3e-12;

/// A name; a roll, in parts, that is 1 for a win; and the same game from `storm_games.py`.
struct Workload(&'static str, &'static [&'static str], &'static str);

pub const CHUTES: &str = "def jump(s) = case s when 1 then 38 when 4 then 14 when 9 then 31 when 16 then 6 \
    when 21 then 42 when 28 then 84 when 36 then 44 when 48 then 26 when 49 then 11 when 51 then 67 when 56 then 53 \
    when 62 then 19 when 64 then 60 when 71 then 91 when 80 then 100 when 87 then 24 when 93 then 73 when 95 then 75 \
    when 98 then 78 else s; def move(s) = let n = s+d6; if n>100 then s else jump(n); \
    def race(a, b) = let n = move(a); if n=100 then 1 else 1-race(b, n); race(0, 0)";
pub const LCR: &str = "def lcr(a, b, c, e, who) = if (a>0)+(b>0)+(c>0)+(e>0)=1 then (who+(b>0)+2*(c>0)+3*(e>0))%4=0 \
    else let p = (min(a, 3))d6; let l = count(p=1); let r = count(p=2); \
    lcr(b+l, c, e+r, a-l-r-count(p=3), (who+1)%4); lcr(3, 3, 3, 3, 0)";
pub const PIG: &str = "def pig(a, b, t) = if a+t>=100 then 1 else if t>=20 then 1-pig(b, a+t, 0) \
    else let r = d6; if r=1 then 1-pig(b, a, 0) else pig(a, b, t+r); pig(0, 0, 0)";
const AXIS: &str = "def att(n) = count((min(n, 20))d6<=3) + count((max(0, n-20))d6<=1); \
    def dfn(n) = count((min(n, 8))d6<=4) + count((max(0, n-8))d6<=2); \
    def war(a, b) = if a=0 or b=0 then a>0 else war(max(0, a-dfn(b)), max(0, b-att(a))); war(60, 48)";
const DUEL: &str = "def duel(a, b) = if a=0 then 0 else 1-duel(max(0, b-d8), a); duel(600, 600)";
const GRID: &str = "def walk(x, y) = if x=0 or x=100 then 1 else if y=0 or y=100 then 0 else \
    case d4 when 1 then walk(x+1, y) when 2 then walk(x-1, y) when 3 then walk(x, y+1) else walk(x, y-1); walk(30, 50)";
const CUBE: &str = "def walk(x, y, z) = if x=0 or x=50 then 1 else if min(y, z)=0 or max(y, z)=50 then 0 else \
    case d6 when 1 then walk(x+1, y, z) when 2 then walk(x-1, y, z) when 3 then walk(x, y+1, z) \
    when 4 then walk(x, y-1, z) when 5 then walk(x, y, z+1) else walk(x, y, z-1); walk(15, 25, 20)";
const GAMBLERS: &str = "def play(a, b) = if a=0 or b=0 or a+b=200 then a=0 else \
    case d6 when 1 then play(a+1, b-1) when 2 then play(a-1, b+1) when 3 then play(a+1, b) \
    when 4 then play(a-1, b) when 5 then play(a, b+1) else play(a, b-1); play(40, 60)";

const WORKLOADS: &[Workload] = &[
    Workload("Risk, 1,000 a side", &[RISK, "war(1000, 1000)>0"], "risk(1000)"),
    Workload("Axis & Allies, 60 against 48", &[AXIS], "axis(60, 48)"),
    Workload("Pig, holding at 20", &[PIG], "pig()"),
    Workload("A duel, 600 hp each", &[DUEL], "duel(600)"),
    Workload("Chutes and Ladders", &[CHUTES], "chutes()"),
    Workload("Left Center Right", &[LCR], "left_center_right(3)"),
    Workload("A walk on 100 × 100", &[GRID], "walk(100, 30, 50)"),
    Workload("A walk in 50 × 50 × 50", &[CUBE], "walk(50, 15, 25, 20)"),
    Workload("Three gamblers, 200 chips", &[GAMBLERS], "gamblers(40, 60, 100)"),
];

pub fn run(session: &Session) -> Result<usize> {
    let install = || Storm::install(session.python.as_deref());
    let storm = session.runs(Peers::All).then(install).transpose()?;
    let (workloads, mut over_storm) = (session.select(WORKLOADS, |it| it.0), Ratios::default());
    let columns =
        ["by default", "within 10⁻¹²", "Storm", "× Storm", "Storm's building", "its states"];
    report::heading("Large games", &columns);
    for &&Workload(name, roll, game) in &workloads {
        let text = roll.join(" ");
        let ours = || Ok([FirstCall::Approximate.in_new_process(&text)?]);
        let mut cells = vec![Seconds(FirstCall::Fallback.in_new_process(&text)?).to_string()];
        let Some(storm) = &storm else {
            cells.push(Seconds(ours()?[0]).to_string());
            report::row(name, &cells);
            continue;
        };
        let ([ours], theirs, solved) = take_turns(ours, || storm.run(&format!("games.{game}")))?;
        check(&text, solved.answer).with_context(|| format!("on {name}"))?;
        cells.extend(over_storm.note_race(name, Some((ours, theirs))));
        cells.extend([solved.building.to_string(), solved.states.to_string()]);
        report::row(name, &cells);
    }
    over_storm.summarise("Storm, first call against first call");
    Ok(workloads.len())
}

fn check(text: &str, theirs: f64) -> Result<()> {
    let options = dice_odds::Options::default().with_approximation(true);
    let odds = options.odds(&dice_notation::parse(text)?)?;
    let ours = odds.exactly(1).probability();
    ensure!(odds.unresolved().to_f64() <= 1e-12, "too much is unresolved");
    ensure!((ours - theirs).abs() <= AGREEMENT, "Storm gives {theirs}, and we give {ours}");
    Ok(())
}
