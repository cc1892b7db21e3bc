//! Distributions made from others: arithmetic, processes, JSON, and the budget that they share.

use std::ops::ControlFlow;

use dice_core::{ErrorKind, Limit, Result, Value};
use dice_odds::{Distribution, Fraction, Options};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn odds(text: &str) -> Distribution {
    dice_odds::odds(&dice_notation::parse(text).unwrap()).unwrap()
}

#[test]
fn arithmetic_agrees_with_the_notation() {
    type Method = fn(&Distribution, &Distribution) -> Result<Distribution>;
    let methods: [(&str, Method); 10] = [
        ("A+B", Distribution::plus),
        ("A-B", Distribution::minus),
        ("A*B", Distribution::times),
        ("A/B", Distribution::div_nearest),
        ("A//B", Distribution::div_floor),
        ("exact(A/B)", Distribution::div_exact),
        ("A%B", Distribution::modulo),
        ("A**B", Distribution::pow),
        ("abs(A)", |a, _| a.abs()),
        ("tuple(A,B)", |a, b| a.combine(b, |a, b| [a, b].map(Value::clone))),
    ];
    let rolls = ["3", "d6", "2d4-4", "d[1,10,1000]", "d[0.5,2]", "d[{a},{b}]", "tuple(d2,1)"];
    for (a, b) in rolls.iter().flat_map(|a| rolls.map(|b| (a, b))) {
        for (form, method) in methods {
            let text = form.replace('A', &format!("({a})")).replace('B', &format!("({b})"));
            let wanted = dice_notation::parse(&text).and_then(|roll| dice_odds::odds(&roll));
            assert_eq!(method(&odds(a), &odds(b)).ok(), wanted.ok(), "{text}");
        }
    }
    for (count, roll) in [(0, "d6"), (1, "d6"), (40, "2d4-4"), (3, "d[{a},{b}]")] {
        assert_eq!(odds(roll).sum_of(count), Ok(odds(&format!("repeat({count}, {roll})"))));
    }
    let open = odds("d6x").sum_of(2).unwrap().minus(&odds("d4")).unwrap();
    assert_eq!(open.mean().unwrap().to_string(), "59/10");
}

#[test]
fn weights_add_up_and_display() -> Result<()> {
    let loaded = Distribution::from_weights([(6, 2), (1, 1), (3, 0), (6, 1)])?;
    assert_eq!(loaded, odds("d[1,6:3]"));
    assert_eq!(format!("{loaded}|{loaded:.2}"), "1: 1/4\n6: 3/4|1: 0.25\n6: 0.75");
    assert!(odds("d2x").to_string().lines().last().unwrap().starts_with("unresolved: 1/"));
    assert_eq!(Distribution::from_weights([(1, 0)]).unwrap_err().kind(), ErrorKind::Invalid);
    Ok(())
}

#[test]
fn craps_is_won_244_times_in_495() -> Result<()> {
    let dice = odds("2d6");
    let come_out = dice.map(|roll| match roll.as_i64() {
        Some(7 | 11) => "win".into(),
        Some(2 | 3 | 12) => "lose".into(),
        _ => roll.clone(),
    })?;
    let game = come_out.run_to_end(|point| {
        let throw = |roll: &Value| match () {
            () if roll == point => "win".into(),
            () if *roll == 7 => "lose".into(),
            () => point.clone(),
        };
        point.as_number().map(|_| dice.map(throw)).transpose()
    })?;
    assert_eq!(game.exactly("win").to_string(), "244/495");
    Ok(())
}

/// A gambler who wins a coin 2 times in 5 and loses one otherwise, until broke or at the goal.
fn gamble(purse: &Distribution, goal: i64) -> Result<Distribution> {
    purse.run_to_end(|purse| match i64::try_from(purse)? {
        purse if purse == 0 || purse == goal => Ok(None),
        purse => Distribution::from_weights([(purse + 1, 2), (purse - 1, 3)]).map(Some),
    })
}

#[test]
fn a_gamblers_ruin_has_its_closed_form() -> Result<()> {
    let ratio = Fraction::from(3).checked_div(&2.into())?;
    let term =
        |coins| vec![ratio.clone(); coins].into_iter().product::<Fraction>() - Fraction::from(1);
    let end = gamble(&Distribution::certain(40), 100)?;
    assert_eq!(end.exactly(100).exact(), Some(term(40).checked_div(&term(100))?));
    assert!(end.exactly(100) < end.exactly(0) && end.unresolved().is_zero());
    Ok(())
}

#[test]
fn a_process_that_may_never_end_is_refused() {
    let stuck = odds("d4").run_to_end(|state| match i64::try_from(state)? {
        1 | 2 => Ok(None),
        state => Ok(Some(Distribution::certain(7 - state))),
    });
    assert_eq!(stuck.unwrap_err().kind(), ErrorKind::Endless);

    for options in
        [Options::default().with_work(10_000_000), Options::default().with_memory(1 << 20)]
    {
        let endless = gamble(&Distribution::certain(5).with_options(options), -1);
        assert_eq!(endless.unwrap_err().kind(), ErrorKind::Limit);
    }
}

#[test]
fn what_a_step_leaves_unresolved_stays_so() -> Result<()> {
    let hit = odds("d4x");
    let overkill = Distribution::certain(6).run_to_end(|left| {
        let is_standing = i64::try_from(left)? > 0;
        is_standing.then(|| Distribution::certain(left).minus(&hit)).transpose()
    })?;
    let listed: Fraction = overkill.outcomes().map(|outcome| outcome.fraction()).sum();
    assert!((listed + overkill.unresolved()).is_one());
    assert!((1e-20..1e-11).contains(&overkill.unresolved().to_f64()));
    assert_eq!(
        overkill.exactly(0).partial_cmp(&overkill.exactly(-1000)),
        Some(std::cmp::Ordering::Greater)
    );
    assert_eq!(overkill.exactly(-1000).partial_cmp(&odds("1").exactly(0)), None);
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// The odds of ending from each state are the only solution of "one step, and then the rest".
    #[test]
    fn a_step_first_changes_no_ending(
        table in prop::collection::vec(prop::collection::vec((-3..8_i64, 1..4_u64), 1..4), 8)
    ) {
        let step = |state: &Value| match table.get(i64::try_from(state)? as usize) {
            Some(weights) => Distribution::from_weights(weights.clone()).map(Some),
            None => Ok(None),
        };
        let from = |state: &Value| Distribution::certain(state).run_to_end(step);
        let after_a_step = step(&0.into()).unwrap().unwrap().then(from);
        prop_assert_eq!(from(&0.into()), after_a_step);
    }
}

#[test]
fn pooled_options_cover_every_later_call() -> Result<()> {
    let calls_within = |options: Options| -> Result<usize> {
        let mut odds = options.odds(&dice_notation::parse("d1000")?)?;
        Ok((0..100).take_while(|_| odds.map(Value::clone).map(|next| odds = next).is_ok()).count())
    };
    let options = Options::default().with_work(1_000_000);
    assert_eq!(calls_within(options.clone())?, 100);
    assert!((2..20).contains(&calls_within(options.clone().pooled())?));

    // The work of the calls within a closure counts too.
    let die = odds("d1000").with_options(options.pooled());
    let nested = die
        .given(|face| face.as_i64() <= Some(50))?
        .then(|_| die.map(Value::clone).map(|_| Distribution::certain(0)));
    assert_eq!(nested.unwrap_err().limit(), Some(Limit::Work));

    let cancelling = Options::default().with_watcher(|_| ControlFlow::Break(()));
    let large = odds("d200000").with_options(cancelling);
    assert_eq!(large.versus(&large).unwrap_err().kind(), ErrorKind::Cancelled);
    Ok(())
}

#[cfg(feature = "serde")]
#[test]
fn json_is_read_back() {
    for roll in [
        "100d6",
        "d6x",
        "max(d6x,d4)",
        "exact(d4/3)",
        "let r=d6x; given r>7; r",
        "tuple(d2,d[{a},{}],\"x\",0.5)",
    ] {
        let json = serde_json::to_string(&odds(roll)).unwrap();
        let read: Distribution = serde_json::from_str(&json).unwrap();
        assert_eq!(serde_json::to_string(&read).unwrap(), json, "{roll}");
    }
    for (total, ways, fault) in
        [("3", "2", "sum"), ("1", "9", "sum"), ("0", "0", "no result"), ("1", "-1", "ways")]
    {
        let outcomes = format!(r#"[{{"value":1,"ways":"{ways}"}}]"#);
        let json =
            format!(r#"{{"total_ways":"{total}","unresolved_ways":"0","outcomes":{outcomes}}}"#);
        let error = serde_json::from_str::<Distribution>(&json).unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
}
