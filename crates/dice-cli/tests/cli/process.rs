//! Seeds, pipes, the stack and signals.

use std::io::{BufRead, BufReader, Read, Write};

use serde_json::Value as Json;

use crate::{command, dice, text};

#[test]
fn the_reported_seed_repeats_the_run() {
    for (run, again) in [("20d20 --times 3", ""), ("sim 4d6dl --trials 300k", " --threads 1")] {
        let run = |more: &str| format!("{run} --format json{more}");
        let first = text(&Vec::from_iter(run("").split(' ')), b"");
        let record: Json = serde_json::from_str(first.lines().next().unwrap()).unwrap();
        let again = run(&format!("{again} --seed {}", record["seed"].as_str().unwrap()));
        assert_eq!(text(&Vec::from_iter(again.split(' ')), b""), first);
    }
}

#[test]
fn standard_input_is_read_as_editors_save_it() {
    let roll = |input: &[u8]| text(&["-", "--seed", "1"], input);
    let (clean, saved) = (roll(b"d20\n3d6\n"), "\u{feff}# rolls\r\n d20 \r\n\r\n3d6");
    assert_eq!(clean.lines().count(), 2);
    assert_eq!(roll(saved.as_bytes()), clean);
    assert_eq!(roll(&Vec::from_iter(saved.encode_utf16().flat_map(u16::to_le_bytes))), clean);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for format in ["text", "json"] {
        let mut child = command(&["d6", "--times", "1e12", "--format", format]).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn the_deepest_limit_fits_the_stack() {
    let nested = format!("{}d6{}", "abs(".repeat(2000), ")".repeat(2000));
    assert_eq!(dice(&[&nested, "--max-depth", "512"], b"").status, 3);
    assert_eq!(dice(&[&nested, "--max-depth", "1025"], b"").status, 2);
}

#[cfg(unix)]
#[test]
fn ctrl_c_reports_the_trials_so_far() {
    let arguments = ["sim", "-", "--precision", "1e-9", "--trials", "1e15", "--format", "json"];
    let mut child = command(&arguments).spawn().unwrap();
    // The first roll is precise at once, and its result shows that the handler is in place.
    child.stdin.take().unwrap().write_all(b"d1\n3d6\n").unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    let kill = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());

    let line = lines.next();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    // If it came between the two runs, there was nothing to report.
    if let Some(line) = line {
        let tally: Json = serde_json::from_str(&line.unwrap()).unwrap();
        assert!(tally["notation"] == "3d6" && tally["trials"].as_u64() > Some(0));
    }
}
