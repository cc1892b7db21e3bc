//! What best play is worth, beside the Storm model checker and a loop written by hand.

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::first_call::{FirstCall, take_turns};
use crate::peers::storm::Storm;
use crate::report::{self, Ratios};
use crate::session::{Peers, Session};
use crate::timing::Seconds;

/// As a share of the mean. Each side is within 10⁻¹², but neither peer counts its rounding.
const AGREEMENT: f64 = 1e-11;

/// A name, a roll, and the same game from `storm_choices.py`. Storm has no games of two players.
struct Workload(&'static str, &'static str, Option<&'static str>);

pub const SOLITAIRE_PIG: &str = "def go(a, t) = let r = d6; if r=1 then 1+go(a, 0) else if a+t+r>=100 then 0 \
    else cheapest(hold: 1+go(a+t+r, 0), roll: go(a, t+r)); 1+go(0, 0)";
const PIG: &str = "def roll(me, you, t) = let r = d6; if r=1 then 1-roll(you, me, 0) else if me+t+r>=100 then 1 \
    else best(hold: 1-roll(you, me+t+r, 0), go: roll(me, you, t+r)); roll(0, 0, 0)";
const SHUT: &str = "def shut(open) = if count(open)=0 then 1 else let r = sum(2d6); \
    best k from open where sum(k)=r else 0; shut(open.cancel(k)); shut(bag(d9))";
const ROULETTE: &str = "def bet(m) = if m=0 then 0 else if m>=500 then 1 else best s in 1..m; \
    if d38<=18 then bet(m+s) else bet(m-s); bet(100)";
const CARDS: &str = "def go(deck) = if count(deck)=0 then 0 else \
    best(stop: 0, draw: let c = sum(draw(1, deck)); c + go(deck.cancel(c))); go(bag(d[1:100,-1:100]))";
const LUCK: &str = "def hits(n, luck) = if n=0 then 0 else if d20>=12 then 1 + hits(n-1, luck) else \
    best(miss: hits(n-1, luck), spend where luck>0: (d20>=12) + hits(n-1, luck-1)); hits(500, 200)";
const STRAIGHT: &str = "def go(kept, left) = let p = kept + (5-count(kept))d6; \
    if left=0 then straight(p)=5 else best k from p; go(k, left-1); go(0d6, 2)";
const YAHTZEE: &str = "def throw(open, kept, left) = let p = kept + (5-count(kept))d6; \
    if left=0 then (best box in open; box*count(p=box) + game(open.cancel(box))) else best k from p; throw(open, k, left-1); \
    def game(open) = if count(open)=0 then 0 else throw(open, 0d6, 2); game(bag(d6))";

const WORKLOADS: &[Workload] = &[
    Workload("Pig alone, in the fewest turns", SOLITAIRE_PIG, Some("pig(100)")),
    Workload("Shut the Box", SHUT, Some("shut(9)")),
    Workload("Roulette, from 100 to 500", ROULETTE, Some("roulette(100, 500)")),
    Workload("Red and black, 200 cards", CARDS, Some("cards(100)")),
    Workload("500 attacks, with 200 rerolls", LUCK, Some("luck(500, 200)")),
    Workload("A large straight in three throws", STRAIGHT, Some("straight()")),
    Workload("Yahtzee's upper six boxes", YAHTZEE, Some("yahtzee()")),
    Workload("Pig for two", PIG, None),
];

pub fn run(session: &Session) -> Result<usize> {
    let install = || Storm::install(session.python.as_deref());
    let storm = session.runs(Peers::All).then(install).transpose()?;
    let workloads = session.select(WORKLOADS, |it| it.0);
    let (mut over_storm, mut over_loop) = (Ratios::default(), Ratios::default());
    report::heading("Best play", &["by default", "within 10⁻¹²", "the peer", "× the peer"]);
    for &&Workload(name, text, game) in &workloads {
        let ours = || Ok([FirstCall::ApproximateStrategy.in_new_process(text)?]);
        let mut cells = vec![Seconds(FirstCall::Strategy.in_new_process(text)?).to_string()];
        let (([ours], theirs, mean), ratios) = match (game, &storm) {
            (None, _) => (take_turns(ours, || Ok(time_by_hand()))?, &mut over_loop),
            (Some(game), Some(storm)) => {
                let theirs =
                    || storm.run(&format!("choices.{game}")).map(|(time, it)| (time, it.answer));
                (take_turns(ours, theirs)?, &mut over_storm)
            }
            (Some(_), None) => {
                cells.push(Seconds(ours()?[0]).to_string());
                report::row(name, &cells);
                continue;
            }
        };
        check(text, mean).with_context(|| format!("on {name}"))?;
        cells.extend(ratios.note_race(name, Some((ours, theirs))));
        report::row(name, &cells);
    }
    over_storm.summarise("Storm, first call against first call");
    over_loop.summarise("a loop written by hand");
    Ok(workloads.len())
}

fn check(text: &str, theirs: f64) -> Result<()> {
    let options = dice_odds::Options::default().with_approximation(true);
    let ours =
        options.strategy(&dice_notation::parse(text)?)?.mean().context("it has no mean")?.to_f64();
    ensure!(
        (ours - theirs).abs() <= AGREEMENT * ours.max(1.0),
        "the peer gives {theirs}, and we give {ours}"
    );
    Ok(())
}

fn time_by_hand() -> (f64, f64) {
    let start = Instant::now();
    let chance = pig_by_hand(black_box(100));
    (start.elapsed().as_secs_f64(), chance)
}

/// Value iteration for each pair of scores, from the highest back (Neller and Presser, 2004). Unlike the solver it
/// proves nothing, and keeps only the chance at the start of each turn.
fn pig_by_hand(goal: usize) -> f64 {
    let (mut wins, mut turn) = (vec![vec![0.5; goal]; goal], vec![1.0; goal + 6]);
    for (a, b) in (0..goal).rev().flat_map(|a| (0..=a).rev().map(move |b| (a, b))) {
        let mut change = 1.0_f64;
        while change > 1e-14 {
            change = 0.0;
            for (me, you) in [(a, b), (b, a)] {
                // By score, if the turn's points were banked.
                let pigs_out = 1.0 - wins[you][me];
                for score in (me..goal).rev() {
                    let roll = (pigs_out + turn[score + 2..score + 7].iter().sum::<f64>()) / 6.0;
                    turn[score] = if score == me { roll } else { roll.max(1.0 - wins[you][score]) };
                }
                change = change.max((turn[me] - wins[me][you]).abs());
                wins[me][you] = turn[me];
            }
        }
    }
    wins[0][0]
}
