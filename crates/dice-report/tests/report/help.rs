//! The fixes and the remedies of errors.

use dice_report::{Error, Name, Reporter, Request};
use serde_json::{Value as Json, json};

use crate::{ask, records, refusal, request};

fn of_file(task: &str, text: &str) -> Request {
    let mut request = ask(task, json!({}), &[]);
    request.files.push(dice_report::File::new("a.dice", text));
    request
}

fn mended(error: &Error) -> Vec<String> {
    error.fixes().iter().map(|fix| fix.apply(error.text().unwrap()).unwrap()).collect()
}

/// Each as its name, or else its kind.
fn remedies(error: &Error) -> Vec<String> {
    let all = Vec::from_iter(error.remedies().iter().map(|remedy| json!(remedy)));
    let name =
        |remedy: &Json| remedy.get("name").unwrap_or(&remedy["kind"]).as_str().map(Into::into);
    all.iter().filter_map(name).collect()
}

#[test]
fn a_fix_in_a_file_is_of_the_lines_at_fault() {
    let cases: [(&str, &str, &[&str]); 13] = [
        ("odds", "d6\r\n1+4d6d1 # é\r\nd8", &["1+4d6dl1 # é", "1+(4d6)d(1) # é"]),
        ("odds", "d6\n4d6-L # stat\nd8", &["4d6dl # stat"]),
        ("odds", "d6\nAttack: d20+5\nd8", &["d20+5 # Attack"]),
        ("odds", "d6\n2*(d6+1\nd8", &["2*(d6+1)"]),
        ("odds", "d6\ndef a = 1d6^2\na", &["def a = 1d6**2"]),
        ("odds", "d6\n3d6<={t=10}", &["sum(3d6)<={t=10}", "count(3d6<={t=10})"]),
        ("odds", "\noutput 1@3d6\n", &["3d6kh"]),
        ("odds", "def a =\n  2d6\n  a + 1", &["a + 1"]),
        ("odds", "let r = d20\nr + r", &["let r = d20;\n  r + r", "def r = d20\nr + r"]),
        ("odds", "x = 3d6", &["3d6 # x"]),
        // The first would change a line that is not shown, and the second lose a comment.
        ("odds", "4d6-L\n  +1", &[]),
        ("odds", "(2d6 # two\n  +d6)^2", &[]),
        ("anydice", "BONUS: 3\noutput d6 + BONSU", &["output d6 + BONUS"]),
    ];
    for (task, text, wanted) in cases {
        assert_eq!(mended(&refusal(&of_file(task, text))), wanted, "{text:?}");
    }
}

#[test]
fn a_fix_is_whole_where_the_hint_is_short() {
    let long = "1+".repeat(200);
    let error = refusal(&ask("odds", json!({}), &[&format!("{long}4d6-L")]));
    assert_eq!(mended(&error), [format!("{long}4d6dl")]);
    assert!(error.hint().unwrap().contains('…'));
}

#[test]
fn a_warning_has_a_fix_unless_that_would_replace_a_reference() {
    let fixes = |text: &str| {
        let asked = json!({
            "task": {"explain": {}}, "expressions": [text], "dialect": "foundry", "variables": {"die": "d6"},
        });
        records(&request(asked))[0]["warnings"][0]["fixes"].clone()
    };
    let effect = "to have it read the same way";
    assert_eq!(fixes("1+4d6cs"), json!([{"span": [2, 7], "text": "4d6cs=6", "effect": effect}]));
    assert_eq!(fixes("1+4@{die}cs"), json!([]));
}

#[test]
fn a_remedy_is_offered_only_where_it_can_help() {
    let work = json!({"work": 1000});
    let cases: [(&str, &str, Json, Json, &[&str]); 11] = [
        ("odds", "sorted(40d20)", json!({}), work.clone(), &["raise", "simulate"]),
        ("odds", "2000d20", json!({}), json!({"work": 1000, "draws": 1000}), &["raise"]),
        // One roll fits the steps, but the trials together do not.
        ("odds", "100d6kh50", json!({}), json!({"work": 10, "steps": 400}), &["raise"]),
        ("odds", "100000d100000", json!({}), json!({}), &["simulate"]),
        ("table", "({n}d20kh9)*d9", json!({"n": "40"}), work.clone(), &["raise", "simulate"]),
        ("table", "({n}d20kh9)*d9", json!({"n": "40,41"}), work.clone(), &["raise"]),
        ("anydice", "output 400d20", json!({}), work, &["raise"]),
        ("odds", &"(".repeat(20), json!({}), json!({"depth": 8}), &["raise"]),
        ("odds", "d20+{str}", json!({}), json!({}), &["str"]),
        ("table", "d20+{str}", json!({}), json!({}), &["str"]),
        ("odds", "output 3d6", json!({}), json!({}), &["anydice"]),
    ];
    for (task, text, variables, limits, wanted) in cases {
        let asked = json!({"task": {task: {}}, "expressions": [text], "variables": variables, "limits": limits});
        let mut offered = remedies(&refusal(&request(asked)));
        // The solver decides that one.
        offered.retain(|kind| kind != "approximate");
        assert_eq!(offered, wanted, "{task} {text}");
    }
}

#[test]
fn a_large_process_is_answered_within_bounds_unless_exact_odds_are_asked_for() {
    let walk =
        "def w(x, y) = if min(x, y)=0 or max(x, y)=40 then x=0 else case d4 when 1 then w(x+1, y)
        when 2 then w(x-1, y) when 3 then w(x, y+1) else w(x, y-1); w(7, 8)";
    let mut asked = ask("odds", json!({}), &[walk]);
    asked.limits.work = Some(200_000_000);
    let unresolved = records(&asked)[0]["unresolved"].as_f64().unwrap();
    assert!(unresolved > 0.0 && unresolved <= 1e-12);
    asked.limits.exact = true;
    assert!(remedies(&refusal(&asked)).contains(&"approximate".into()));
}

#[test]
fn a_limit_is_not_offered_at_its_highest_or_if_the_front_end_lacks_it() {
    let mut asked = ask("odds", json!({}), &["1000000000000d1000000000000"]);
    (asked.limits.work, asked.limits.memory) = (Some(u64::MAX), Some(u64::MAX));
    assert!(!remedies(&refusal(&asked)).contains(&"raise".into()));

    let page = Reporter::default().with_names(|name| match name {
        Name::Limit(..) | Name::Task(_) => String::new(),
        other => other.to_string(),
    });
    let error = page.run(&ask("odds", json!({}), &["sorted(40d20)"])).unwrap_err();
    assert_eq!((remedies(&error), error.hint()), (vec!["simulate".into()], None));
}

#[test]
fn a_dialect_is_offered_if_it_reads_the_whole_text() {
    let of = |text| remedies(&refusal(&of_file("odds", text)));
    assert_eq!(of("/r 2d6ro<2\n/r 1d12+@{str}"), ["roll20"]);
    assert_eq!(of("/r 2d6ro<2\n/r 1d12+("), [""; 0]);
    assert_eq!(of("1d20 apples\nand pears"), [""; 0]);

    let mut asked = ask("odds", json!({}), &["4d6.keep_highest(3)"]);
    asked.dialect = dice_notation::Dialect::Foundry;
    assert_eq!(remedies(&refusal(&asked)), ["native"]);
}
