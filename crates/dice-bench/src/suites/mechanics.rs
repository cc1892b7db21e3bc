//! Simulations of the cookbook's single throws, and of other common mechanics, beside that of `4d6dl`.

use std::hint::black_box;
use std::num::NonZeroUsize;

use anyhow::{Context, Result};
use dice_stats::Simulation;

use crate::exact::check_tally;
use crate::report;
use crate::session::Session;
use crate::timing::Job;

const TRIALS: u64 = 10_000_000;
const YARDSTICK: &str = "4d6dl";

/// A name, and the roll if it is too long to be its own name.
struct Workload(&'static str, Option<&'static str>);

const WORKLOADS: &[Workload] = &[
    Workload("An attack", Some("let r=2d20kh; if r=20 then 4d6+3 else if r+5>=15 then 2d6+3")),
    Workload("max(repeat(6, 4d6dl))", None),
    Workload(
        "Pathfinder",
        Some(
            r#"let r=d20; let t=r+9; case (t>=30)+(t>=20)+(t>10)+(r=20)-(r=1)
            when >=3 then "critical success" when 2 then "success" when 1 then "failure" else "critical failure""#,
        ),
    ),
    Workload(
        "Powered by the Apocalypse",
        Some(r#"case 2d6+1 when <=6 then "miss" when <=9 then "weak hit" else "strong hit""#),
    ),
    Workload(
        "Blades in the Dark",
        Some(
            r#"let p=3d6; if count(p=6)>=2 then "critical"
            else case max(p) when 6 then "full" when >=4 then "partial" else "bad""#,
        ),
    ),
    Workload("4dF+3 - (4dF+2)", None),
    Workload("max(d8x, d6x)", None),
    Workload("7d10!10>=8", None),
    Workload("6d10!>=9>=8", None),
    Workload("let p=6d10; count(p>=6) + count(p=10)//2*2", None),
    Workload("let p=4d6; count(p=1)>2 and count(p>=5)=0", None),
    Workload("6d10xkh3", None),
    Workload(
        "Genesys, netted",
        Some(
            r#"let r = 2d:gsys_proficiency + d:gsys_ability + 2d:gsys_difficulty;
            symbols(r, "success", "triumph") - symbols(r, "failure", "despair")"#,
        ),
    ),
    Workload(
        "Genesys, every symbol",
        Some("2d:gsys_proficiency + d:gsys_ability + 2d:gsys_difficulty"),
    ),
    Workload("let a=d6+2; count(2d10<a)", None),
    Workload("Call of Cthulhu", Some("let u=d[0..9]; min(repeat(2, (10*d[0..9]+u+99)%100+1))")),
    Workload("matches(5d10)", None),
    Workload("sets(5d10)", None),
    Workload(
        "Neon City Overdrive",
        Some(
            "def check(action, danger) = let left = action.cancel(danger); max(left) + max(0, count(left=6)-1); check(4d6, 2d6)",
        ),
    ),
    Workload("5d6r=2..5>=6", None),
    Workload("d:d100ho", None),
    Workload("((10d6r1>=3)d6>=4)d6<5", None),
    Workload("wins(3d6, 2d6)", None),
    Workload(
        "A Magic hand",
        Some("def lands = draw(7, d[1:24,0:36]); case lands when 2..4 then 1"),
    ),
    Workload(
        "Gloomhaven",
        Some(
            "def deck = d[-9,-2,-1:5,0:6,1:5,2,9]; \
            def damage(card) = case card when -9 then 0 when 9 then 6 else 3+card; damage(max(draw(2, deck)))",
        ),
    ),
    Workload("straight(5d6)", None),
    Workload("4d6!kh3", None),
    Workload("let p=10d10; tuple(count(p>=6), count(p=1))", None),
    Workload("floor(3d6*1.5)", None),
    Workload("d1000000", None),
];

pub fn run(session: &Session) -> Result<usize> {
    let workloads = session.select(WORKLOADS, |workload| workload.0);
    let simulation = &Simulation::new(1).with_trials(TRIALS).with_threads(NonZeroUsize::MIN);
    let yardstick = dice_notation::parse(YARDSTICK)?;
    report::heading(
        "Simulating other mechanics, for each trial",
        &["time", &format!("`{YARDSTICK}`"), "× as long"],
    );
    for &&Workload(name, text) in &workloads {
        let roll = dice_notation::parse(text.unwrap_or(name))?;
        check_tally("dice", &dice_odds::odds(&roll)?, &simulation.run(&roll)?)
            .with_context(|| format!("on {name}"))?;
        let [own, other] =
            [&roll, &yardstick].map(|roll| Job::new(move || simulation.run(black_box(roll))));
        let (time, [other]) = session.race(own, [Some(other)]);
        let (time, other) = (time.per(TRIALS), other.map(|other| other.per(TRIALS)));
        report::row(
            name,
            &[
                time.to_string(),
                report::time(other),
                report::ratio(other.map(|other| time / other)),
            ],
        );
    }
    Ok(workloads.len())
}
