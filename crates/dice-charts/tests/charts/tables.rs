//! Tables. The expected figures are worked out by hand, or are the well-known ones for Risk.

use dice_charts::{Dimension, Measure, Numbers, Question, Sweep};
use dice_core::{ErrorKind, Expr};

fn roll(notation: &str) -> Expr {
    dice_notation::parse(notation).unwrap()
}

fn sweep(notation: &str) -> Sweep {
    Sweep::of_roll(roll(notation))
}

fn fractions(sweep: Sweep) -> String {
    sweep.table().unwrap().with_fractions(true).to_csv()
}

#[test]
fn two_variables_make_a_grid_of_means() {
    let sweep = sweep("{n}d10>={t}").with_variable("n", 1..=2).with_variable("t", [6, 8]);
    assert_eq!(
        sweep.table().unwrap().to_string(),
        "{n}d10>={t} (a count of dice): mean\nn \\ t     6     8\n    1  0.50  0.30\n    2  1.00  0.60"
    );
}

#[test]
fn a_comparison_gives_chances() {
    let table = sweep("d20+{b}>=21").with_variable("b", [0, 5, 20]).table().unwrap();
    assert_eq!(
        table.with_decimals(0).to_markdown(),
        "|   b | Chance |\n| --: | -----: |\n|   0 |     0% |\n|   5 |    25% |\n|  20 |   100% |\n"
    );
}

#[test]
fn named_outcomes_are_columns_in_the_order_written() {
    let moves = r#"case 2d6+{m} when <=6 then "miss" when <=9 then "weak" else "strong""#;
    assert_eq!(
        fractions(sweep(moves).with_variable("m", [0, 5])),
        "m,miss,weak,strong\n0,5/12,5/12,1/6\n5,0,1/6,5/6\n"
    );
}

#[test]
fn two_variables_and_several_results_share_the_rows() {
    let risk = sweep("wins({a}d6, {d}d6)").with_variable("a", [1, 3]).with_variable("d", 1..=2);
    assert_eq!(
        fractions(risk.with_question(Question::Outcomes)),
        "a,d,0,1,2\n1,1,7/12,5/12,0\n1,2,161/216,55/216,0\n3,1,49/144,95/144,0\n\
         3,2,2275/7776,2611/7776,1445/3888\n"
    );
}

#[test]
fn without_variables_the_targets_run_down_and_the_rolls_across() {
    let rolls = Sweep::of_rolls([roll("d20"), roll("2d20kh").with_name("Advantage")]);
    assert_eq!(
        fractions(rolls.with_question(Question::AtLeast([11, 20].into()))),
        "At least,d20,Advantage\n11,1/2,3/4\n20,1/20,39/400\n"
    );
}

#[test]
fn the_tails_of_endless_dice_are_exact() {
    let sweep = sweep("d{s}x").with_variable("s", [4, 6]);
    assert_eq!(
        fractions(sweep.with_question(Question::AtLeast([1, 6].into()))),
        "s,>=1,>=6\n4,1,3/16\n6,1,1/6\n"
    );
}

#[test]
fn only_what_is_sure_is_0_or_100_percent() {
    let targets = Question::AtLeast([1000, 1001, 6000, 6001].into());
    let table = sweep("1000d6").with_question(targets).table().unwrap();
    let text = table.to_string();
    let figures: Vec<_> =
        text.lines().skip(2).filter_map(|row| row.split(' ').next_back()).collect();
    assert_eq!(figures, ["100%", ">99.99%", "<0.01%", "0%"]);
    let chances: Vec<_> = table.rows().iter().map(|row| row.cells()[0].to_f64()).collect();
    assert!(chances[1] < 1.0 && chances[2] > 0.0);
}

#[test]
fn a_mistake_is_named() {
    let n = |notation| sweep(notation).with_variable("n", 0..=2);
    let misspelt = Question::Exactly(vec!["hti".into()]);
    for (sweep, kind, words) in [
        (n("{N}d6"), ErrorKind::UnknownName, "no variable {n}"),
        (n("{n}d{s}"), ErrorKind::UnknownName, "{s} has no value"),
        (n("{n}d6").with_variable("n", [1]), ErrorKind::Invalid, "twice"),
        (n("d6/({n}-1)"), ErrorKind::Arithmetic, "where n = 1"),
        (n("{n}+{m}").with_variable("m", 1..=i64::MAX), ErrorKind::Limit, "10,000 cells"),
        (n("{n}+{m}").with_variable("m", [0; 0]), ErrorKind::Invalid, "empty"),
        (
            sweep("100000d6kh1").with_question(Question::AtMost((1..=9999).into())),
            ErrorKind::Limit,
            "work",
        ),
        (n("{n}d1000").with_question(Question::Outcomes), ErrorKind::Limit, "100 results"),
        (n(r#"if {n} then "hit""#).with_question(misspelt), ErrorKind::UnknownName, "`hti`"),
    ] {
        let error = sweep.table().unwrap_err();
        assert!(error.kind() == kind && error.message().contains(words), "{error:?}");
    }
}

#[test]
fn many_targets_take_one_pass_over_the_odds() {
    let options = dice_odds::Options::default().with_work(2_000_000);
    let sweep = sweep("d100000").with_options(options);
    let table = sweep.with_question(Question::AtLeast((1..=1000).into())).table().unwrap();
    assert!(table.with_fractions(true).to_csv().ends_with("1000,99001/100000\n"));
}

#[test]
fn the_budget_is_for_the_whole_table() {
    let options = dice_odds::Options::default().with_work(2_000_000);
    let sweep = sweep("100d6+{n}").with_options(options);
    sweep.clone().with_variable("n", 1..=2).table().unwrap();
    let error = sweep.with_variable("n", 1..=10_000).table().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[cfg(feature = "serde")]
#[test]
fn json_keeps_its_fields() {
    let sweep = sweep("d{s}").with_variable("s", [2, 4]);
    let table = sweep.with_question(Question::AtMost([1, 2].into())).table().unwrap();
    let cell = |value: f64, exact| serde_json::json!({"value": value, "exact": exact});
    assert_eq!(
        serde_json::to_value(table.with_title("T")).unwrap(),
        serde_json::json!({
            "format": 1, "title": "T", "measure": "chance",
            "keys": [{"kind": "variable", "name": "s"}], "across": {"kind": "at-most"},
            "columns": [{"value": 1}, {"value": 2}],
            "rows": [
                {"keys": [{"value": 2}], "cells": [cell(0.5, "1/2"), cell(1.0, "1")]},
                {"keys": [{"value": 4}], "cells": [cell(0.25, "1/4"), cell(0.5, "1/2")]},
            ],
        })
    );
}

#[test]
fn a_lone_target_heads_its_column() {
    let sweep = sweep("{n}d6").with_variable("n", 1..3).with_question(Question::AtLeast(7.into()));
    let table = sweep.table().unwrap();
    assert_eq!(table.keys(), [Dimension::Variable("n".into())]);
    assert_eq!((table.across(), table.measure()), (&Dimension::AtLeast, Measure::Chance));
    assert_eq!(table.columns(), [dice_core::Value::from(7)]);
    assert_eq!(fractions(sweep), "n,>=7\n1,0\n2,7/12\n");
}

#[test]
fn values_come_from_numbers_ranges_and_lists() {
    let lists: [Numbers; 4] =
        [(1..3).into(), (1..=2_u32).into(), vec![1, 2].into(), [1_u8, 2][..].into()];
    assert!(lists.iter().all(|list| *list == Numbers::from([1, 2])));
    assert_eq!(fractions(sweep("{n}d6").with_variable("n", 3)), "Roll,Mean\n{n}d6,21/2\n");
}

#[test]
#[cfg(feature = "rayon")]
fn a_table_and_its_refusal_are_the_same_on_any_number_of_threads() {
    let on = |threads, sweep: &Sweep| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| sweep.table())
    };
    let options = dice_odds::Options::default();
    let large = sweep("({n}+2)d10kh3 + {n}d20").with_variable("n", 1..=60);
    let outcomes = [
        (large.clone(), None),
        (large.clone().with_options(options.clone().with_work(600_000)), Some(ErrorKind::Limit)),
        // A cell fits this, and does not fit a quarter of it.
        (large.with_options(options.with_memory(200_000)), None),
        (sweep("d6/(({n}-20)*({n}-21))").with_variable("n", 1..=60), Some(ErrorKind::Arithmetic)),
    ];
    for (sweep, kind) in outcomes {
        let alone = on(1, &sweep);
        assert_eq!(alone.as_ref().err().map(dice_core::Error::kind), kind);
        (0..10).for_each(|_| assert_eq!(on(4, &sweep), alone));
    }
}
