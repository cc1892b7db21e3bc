//! What a simulation promises: one result for a seed, however the trials are shared out.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use dice_core::{Combined, ErrorKind, Expr, Limits, Result, Roller, Value, ready};
use dice_notation::parse;
use dice_stats::{Confidence, Fit, Precision, Shard, Simulation, Tally};

/// On a kernel, on a kernel with sparse results, and on the roller with each kind of result.
const ROLLS: [&str; 6] =
    ["4d6xkh3", "d4294967297", "(d4)d6", "exact(d6/4)", "tuple(d4, d:scatter)", "2d:gsys_boost"];

fn on_threads(threads: usize, simulation: &Simulation, roll: &Expr) -> Result<Tally> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| simulation.run(roll))
}

fn kind<T: std::fmt::Debug>(result: Result<T>) -> ErrorKind {
    result.unwrap_err().kind()
}

#[test]
fn threads_do_not_change_the_rolls() -> Result<()> {
    let simulation = Simulation::new(7).with_trials(130_001).with_rolls(true);
    for text in ROLLS {
        let alone = simulation.clone().with_threads(NonZeroUsize::MIN).run(&parse(text)?)?;
        assert_eq!((alone.trials(), alone.missing_trials()), (130_001, 0));
        assert!(on_threads(5, &simulation, &parse(text)?)? == alone, "{text}");
    }
    Ok(())
}

#[test]
fn shards_merge_into_the_single_run_in_any_order() -> Result<()> {
    for (text, shards) in ROLLS.into_iter().zip([1, 2, 3, 7, 30, 4]) {
        let (simulation, roll) =
            (Simulation::new(7).with_trials(10_001).with_rolls(true), parse(text)?);
        let mut merged = Tally::new();
        for index in (1..=shards).rev().step_by(2).chain((1..shards).rev().step_by(2)) {
            merged.merge(&simulation.clone().with_shard(Shard::new(index, shards)?).run(&roll)?)?;
            assert_eq!(merged.missing_trials(), 10_001 - merged.trials());
        }
        assert!(merged == simulation.run(&roll)?, "{text}");
    }
    Ok(())
}

#[test]
fn merging_refuses_another_roll_or_the_same_trials_and_changes_nothing() -> Result<()> {
    let run = |text, seed, shard: &str| {
        Simulation::new(seed).with_trials(9000).with_shard(shard.parse()?).run(&parse(text)?)
    };
    let mut tally = run("3d6", 1, "1/2")?;
    let recorded = Tally::from_counts([(10, 1)])?;
    for other in [run("3d8", 1, "2/2")?, run("3d6", 1, "1/2")?, run("3d6", 1, "2/3")?, recorded] {
        assert_eq!(kind(tally.merge(&other)), ErrorKind::Invalid);
        assert_eq!(tally, run("3d6", 1, "1/2")?);
    }
    tally.merge(&run("3D6 # the same roll", 2, "1/1")?)?;
    assert_eq!((tally.trials(), Vec::from_iter(tally.seeds())), (4096 + 9000, vec![1, 2]));
    tally.clear();
    assert_eq!(tally, Tally::new());
    Ok(())
}

#[test]
fn a_longer_run_begins_with_a_shorter_one_and_another_seed_does_not() -> Result<()> {
    for text in ROLLS {
        let run = |seed, trials| {
            Simulation::new(seed).with_trials(trials).with_rolls(true).run(&parse(text)?)
        };
        let long = run(1, 3000)?;
        assert!(long.rolls().unwrap().starts_with(run(1, 1500)?.rolls().unwrap()));
        assert!(!long.rolls().unwrap().starts_with(run(2, 1500)?.rolls().unwrap()));
        assert!(long.counts().eq(Tally::from_iter(long.rolls().unwrap().to_vec()).counts()));
    }
    Ok(())
}

#[test]
fn the_roller_and_closures_fit_the_odds() -> Result<()> {
    let simulation = Simulation::new(3).with_trials(50_000);
    for text in &ROLLS[2..] {
        let roll = parse(text)?;
        let fit = Fit::new(&simulation.run(&roll)?, &dice_odds::odds(&roll)?)?;
        assert!(fit.p_value().unwrap() > 1e-4, "{text}");
    }
    let doubles = Combined::new([ready::d6(), ready::d6()], |dice| dice[0] == dice[1])?;
    let fit = Fit::new(&simulation.run(&doubles)?, &dice_odds::odds(&doubles)?)?;
    assert!(fit.p_value().unwrap() > 1e-4);
    Ok(())
}

#[test]
fn like_places_in_neighbouring_chunks_are_independent() -> Result<()> {
    let tally = Simulation::new(0).with_trials(1024 * 400).with_rolls(true).run(&ready::d6())?;
    let pairs = tally.rolls().unwrap().chunks(2048).flat_map(|two| {
        two.iter().zip(&two[1024..]).map(|(a, b)| Value::from([a.clone(), b.clone()]))
    });
    let fit = Fit::new(&pairs.collect(), &dice_odds::odds(&parse("tuple(d6, d6)")?)?)?;
    assert!(fit.p_value().unwrap() > 1e-4);
    Ok(())
}

#[test]
fn errors_are_the_rollers() -> Result<()> {
    let few = Limits::default().with_draws(5);
    let cases = [
        ("6d6", few),
        ("4d6x", few),
        ("d6+d6", Limits::default().with_steps(2)),
        ("d6/(d100-1)", few),
        ("d6*2000000000000000000", few),
        ("d6+{bonus}", few),
    ];
    for (text, limits) in cases {
        let roll = parse(text)?;
        let theirs =
            Roller::seeded(1).with_limits(limits).totals(&roll, 10_000).find_map(Result::err);
        assert_eq!(Some(Simulation::new(1).with_limits(limits).run(&roll).unwrap_err()), theirs);
    }
    // The limits are for each trial.
    assert_eq!(Simulation::new(1).with_limits(few).run(&parse("5d6")?)?.trials(), 100_000);
    Ok(())
}

#[test]
fn the_first_failing_trial_gives_the_error_on_any_threads() -> Result<()> {
    let (simulation, roll) = (Simulation::new(1), parse("(d3000-1000)d1")?);
    let first = on_threads(1, &simulation, &roll).unwrap_err();
    (0..10).for_each(|_| assert_eq!(on_threads(6, &simulation, &roll).unwrap_err(), first));
    Ok(())
}

#[test]
fn a_stopped_run_keeps_its_trials_and_knows_which_they_are() -> Result<()> {
    for text in ["3d6", "(d4)d6"] {
        let simulation = Simulation::new(1).with_trials(1 << 40).with_watcher(|progress| {
            assert_eq!(progress.planned(), 1 << 40);
            if progress.trials() < 70_100 {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        let tally = on_threads(4, &simulation, &parse(text)?)?;
        assert!(tally.trials() >= 70_100);
        assert_eq!(tally.trials() + tally.missing_trials(), 1 << 40);
    }
    Ok(())
}

#[test]
fn a_run_stops_soon_after_its_precision_on_any_threads() -> Result<()> {
    let confidence = Confidence::new(0.99)?;
    // (2.576 σ / margin)² trials are needed.
    let cases = [
        ("3d6", Precision::of_mean(0.01)?, 580_600),
        ("d:scatter", Precision::of_chances(0.004)?, 92_200),
    ];
    for (text, precision, needed) in cases {
        let precision = precision.with_confidence(confidence);
        let simulation = Simulation::new(1).with_precision(precision);
        let tally = on_threads(1, &simulation, &parse(text)?)?;
        assert!(precision.is_met(&tally) && tally.missing_trials() == 0);
        assert!((0.99..1.06).contains(&(tally.trials() as f64 / f64::from(needed))), "{text}");
        assert_eq!(on_threads(3, &simulation, &parse(text)?)?, tally);
        assert_eq!(Simulation::new(1).with_trials(tally.trials()).run(&parse(text)?)?, tally);

        let capped = simulation.with_trials(20_000).run(&parse(text)?)?;
        assert!(capped.trials() == 20_000 && !precision.is_met(&capped));
    }
    Ok(())
}

#[test]
fn a_long_result_counts_once_for_its_size_on_any_threads() -> Result<()> {
    // Sixteen tuples, each of 84 bytes and so of three values.
    let coins = parse(r#"4d["H","T"]"#)?;
    for threads in [1, 4] {
        let simulation =
            Simulation::new(1).with_trials(5000).with_threads(threads.try_into().unwrap());
        assert_eq!(simulation.clone().with_max_values(48).run(&coins)?, simulation.run(&coins)?);
        assert_eq!(kind(simulation.with_max_values(47).run(&coins)), ErrorKind::Limit);
    }
    Ok(())
}

#[test]
fn what_cannot_be_run_is_refused() -> Result<()> {
    let (simulation, d6) = (|| Simulation::new(1), ready::d6());
    let precise = || simulation().with_precision(Precision::of_mean(0.1).unwrap());
    assert_eq!(kind(precise().run(&parse("d:scatter")?)), ErrorKind::Invalid);
    assert_eq!(kind(precise().with_shard(Shard::new(1, 2)?).run(&d6)), ErrorKind::Invalid);
    assert_eq!(kind(simulation().with_trials(u64::MAX).run(&d6)), ErrorKind::Invalid);
    assert_eq!(kind(simulation().with_trials(1 << 50).with_rolls(true).run(&d6)), ErrorKind::Limit);
    assert_eq!(kind(simulation().with_max_values(5).run(&d6)), ErrorKind::Limit);
    let sparse = simulation().with_trials(1 << 50).with_max_values(1000);
    assert_eq!(kind(sparse.run(&parse("d4294967297")?)), ErrorKind::Limit);
    for shard in ["0/4", "5/4", "1/0", "1", "a/b", "-1/2"] {
        assert_eq!(kind(shard.parse::<Shard>()), ErrorKind::Invalid);
    }
    for number in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(Precision::of_mean(number).is_err() && Confidence::new(number).is_err());
    }
    Ok(())
}

#[test]
fn results_at_the_ends_of_the_integers_are_counted() -> Result<()> {
    for text in ["d6+9223372036854775801", "d6-9223372036854775807-2", "(d1)d6+9223372036854775801"]
    {
        let tally = Simulation::new(1).run(&parse(text)?)?;
        assert_eq!(tally.counts().len(), 6);
        assert!((tally.std_dev()? - 1.708).abs() < 0.01);
        assert_eq!(kind(tally.sum()), ErrorKind::Arithmetic);
    }
    Ok(())
}

#[test]
fn text_has_counts_and_a_mode_but_no_mean() -> Result<()> {
    let tally = Simulation::new(1).run(&parse("d:blast")?)?;
    assert!(tally.count("MISFIRE") > 0 && tally.mode().is_some() && tally.min().is_none());
    assert_eq!(
        tally.mean().unwrap_err().message(),
        "the results include text, so they have no mean"
    );
    Ok(())
}

#[test]
fn no_trials_give_no_estimates() -> Result<()> {
    let tally = Simulation::new(1).with_trials(0).run(&ready::d6())?;
    assert!(tally.mean().is_err() && tally.median().is_err() && tally.mode().is_none());
    assert_eq!(Fit::new(&tally, &dice_odds::odds(&ready::d6())?)?.p_value(), None);
    Ok(())
}

#[test]
fn a_fit_refuses_an_impossible_result() -> Result<()> {
    for (text, value) in [("d6", 0), ("d6", 7), ("d6x", 6)] {
        let tally = Tally::from_counts([(1, 50), (value, 1)])?;
        let error = Fit::new(&tally, &dice_odds::odds(&parse(text)?)?).unwrap_err();
        assert!(error.message().starts_with(&format!("{value} came up")));
    }
    Ok(())
}

#[test]
fn a_roll_that_is_recorded_by_hand_ends_the_claim_to_a_notation() -> Result<()> {
    let mut tally = Simulation::new(1).with_trials(10).with_rolls(false).run(&ready::d6())?;
    tally.record(99);
    assert_eq!((tally.notation(), tally.rolls()), (None, None));
    assert_eq!(kind(tally.merge(&Simulation::new(2).run(&ready::d6())?)), ErrorKind::Invalid);
    tally.merge(&[98, 99].into_iter().collect())?;
    assert_eq!((tally.trials(), tally.count(99)), (13, 2));
    Ok(())
}
