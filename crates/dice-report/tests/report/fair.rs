//! Testing recorded rolls.

use dice_report::{File, Format, Request};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::{ask, records, refusal, text};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/recorded");

#[derive(Deserialize)]
struct Cases {
    case: Vec<Case>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    file: String,
    roll: Option<String>,
    #[serde(default)]
    flags: String,
    rolls: Option<String>,
    kind: Option<String>,
    message: Option<String>,
    line: Option<u64>,
}

/// `flags` are those of the command, such as `--column 1`, which are called as the options are.
fn fair(roll: &str, file: impl Into<Vec<u8>>, flags: &str) -> Request {
    let flags = Vec::from_iter(flags.split_whitespace().map(|word| word.trim_start_matches("--")));
    let mut fair = ask("fair", flags.chunks(2).map(|flag| (flag[0], flag[1])).collect(), &[roll]);
    fair.files.push(File::new("rolls.csv", file));
    fair
}

fn record(roll: &str, file: impl Into<Vec<u8>>) -> Json {
    records(&fair(roll, file, "")).remove(0)
}

fn table(counts: &[u32]) -> String {
    let rows = counts.iter().zip(1..).map(|(count, face)| format!("{face},{count}\n"));
    format!("face,count\n{}", String::from_iter(rows))
}

#[test]
fn files_are_read_as_people_save_them() {
    let cases = std::fs::read_to_string(format!("{FIXTURES}/layouts.toml")).unwrap();
    for case in toml::from_str::<Cases>(&cases).unwrap().case {
        let roll = case.roll.as_deref().unwrap_or("d6");
        let request = fair(roll, case.file.as_str(), &case.flags);
        if let Some(rolls) = &case.rolls {
            // A chart's data gives the count of every result, where the test would pool so few.
            let clean = text(&fair(roll, rolls.replace(' ', "\n"), ""), Format::VegaLite);
            assert!(text(&request, Format::VegaLite) == clean, "{case:?}");
            assert_eq!(records(&request)[0]["trials"], rolls.split(' ').count(), "{case:?}");
            continue;
        }
        let error = json!(refusal(&request));
        let message = error["message"].as_str().unwrap();
        assert!(message.contains(case.message.as_ref().unwrap()), "{case:?}: {error}");
        let found = (error["kind"].as_str(), error["line"].as_u64());
        assert_eq!(found, (case.kind.as_deref(), case.line), "{case:?}: {error}");
    }
}

#[test]
fn every_encoding_gives_the_same_result() {
    let text =
        format!("Würfel\r\n{}", std::fs::read_to_string(format!("{FIXTURES}/d20.txt")).unwrap());
    let clean = record("d20", text.as_str());
    assert_eq!(clean["trials"], 200);
    for mark in ["", "\u{feff}"] {
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes = Vec::from_iter(format!("{mark}{text}").encode_utf16().flat_map(unit));
            assert_eq!(record("d20", bytes), clean);
        }
    }
    assert_eq!(record("d20", Vec::from_iter(text.chars().map(|c| c as u8))), clean);
}

#[test]
fn each_verdict_says_what_it_does_and_does_not_show() {
    for (roll, counts, verdict, words) in [
        ("d6", &[18, 23, 16, 21, 18, 24][..], "consistent", "does not prove the dice fair"),
        ("d6", &[20; 6], "consistent", "closer to the odds than real rolls"),
        ("d6", &[3, 4, 2, 3, 5, 3], "consistent", "Testing each result takes 30 rolls"),
        ("d6", &[15, 17, 16, 19, 18, 35], "doubtful", "not proof"),
        ("d6", &[12, 14, 16, 13, 15, 50], "inconsistent", "Furthest out is 6, with 50 rolls"),
        ("d20", &[1, 2, 0, 4], "too-few", "Testing each result takes 100 rolls"),
        ("d1", &[40], "certain", "nothing to test"),
    ] {
        let report = record(roll, table(counts));
        assert_eq!(report["verdict"], verdict);
        assert!(report["explanation"].to_string().contains(words), "{report}");
    }
}

#[test]
fn the_report_says_how_the_file_was_read() {
    let file = std::fs::read(format!("{FIXTURES}/loaded-d6.csv")).unwrap();
    let text = text(&fair("d6", file, ""), Format::Text).replace('\n', " ");
    let reading = "Read 300 rolls, taking column `face` as the faces and column `count` as their \
                   counts. Line 1 holds none.";
    assert!(text.starts_with(reading), "{text}");
}

#[test]
fn what_a_file_says_stays_text() {
    let request = fair("d6", "who,<b>\x1b[2J|x\nA,3\nB,4\n", "");
    assert!(!text(&request, Format::Text).contains('\x1b'));
    let markdown = text(&request, Format::Markdown);
    assert!(markdown.contains(r"\<b>") && !markdown.contains('\x1b'), "{markdown}");
    assert!(!refusal(&fair("d6", "3\n4\n\x1b[2J\n", "")).render(100, false).contains('\x1b'));
}
