//! Rolling, explaining and listing.

use dice_report::Format;
use serde_json::json;

use crate::{ask, records, refusal, text};

#[test]
fn a_roll_is_shown_in_each_format() {
    let roll = ask("roll", json!({"faces": [5, 3, 1, 6]}), &["4d6dl+2"]);
    assert_eq!(text(&roll, Format::Text), "4d6dl+2: [5, 3, (1), 6] + 2 = 16\n");
    assert_eq!(text(&roll, Format::Csv), "notation,total\n4d6dl+2,16\n");
    assert_eq!(text(&roll, Format::Compact), "(1+3+5+6-1)+2\n");
    assert!(text(&roll, Format::Markdown).contains("~~"));
    assert!(text(&roll, Format::Steps).ends_with("16\n"));
    assert_eq!(records(&roll)[0]["total"], 16);
}

#[test]
fn the_reported_seed_repeats_the_run() {
    let first = records(&ask("roll", json!({"times": 3, "seed": u64::MAX}), &["20d20"]));
    let again = ask("roll", json!({"times": 3, "seed": first[0]["seed"]}), &["20d20"]);
    assert_eq!(records(&again), first);
    assert!(first.len() == 3 && first[0] != first[1]);
}

#[test]
fn scripted_faces_serve_all_the_expressions_and_must_be_used() {
    let roll = |faces| ask("roll", json!({"faces": faces}), &["d6", "d8"]);
    assert_eq!(text(&roll(&[2, 7][..]), Format::Csv), "notation,total\nd6,2\nd8,7\n");
    assert_eq!(refusal(&roll(&[2, 7, 1])).message(), "1 scripted face was not used");
}

#[test]
fn a_label_cannot_command_the_terminal() {
    for task in ["roll", "explain", "odds", "table"] {
        let options = if task == "roll" { json!({"seed": 1}) } else { json!({}) };
        let request = ask(task, options, &["d[\"\u{1b}[2J\u{9b}\"]"]);
        for format in [Format::Text, Format::Json, Format::Markdown] {
            assert!(!text(&request, format).contains(['\u{1b}', '\u{9b}']), "{task} as {format}");
        }
    }
}

#[test]
fn explain_gives_the_notation_and_the_range() {
    let explain = |text| ask("explain", json!({}), &[text]);
    let fields =
        |text| ["notation", "min", "max"].map(|key| records(&explain(text))[0][key].take());
    assert_eq!(fields("4D6 v"), [json!("4d6dl"), json!(3), json!(18)]);
    assert_eq!(fields("d6x"), [json!("d6x"), json!(1), json!(null)]);
    assert!(text(&explain("4d6dl"), Format::Text).ends_with("Range: 3 to 18\n"));
}

#[test]
fn every_listed_die_rolls() {
    let listed = records(&ask("list", json!({}), &[]));
    let notations: Vec<_> = listed.iter().map(|die| die["notation"].as_str().unwrap()).collect();
    assert!(notations.contains(&"d:gsys_ability"));
    let rolls = text(&ask("roll", json!({"seed": 1}), &notations), Format::Text);
    assert_eq!(rolls.lines().count(), listed.len());
}
