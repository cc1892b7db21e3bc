//! What must hold for any text and any roll. The property tests and the fuzz targets share these.

use dice_core::format::{Compact, Markdown, Plain, Steps};
use dice_core::internals::{ScriptedChoices, is_hidden};
use dice_core::{Error, ErrorKind, Expr, Limits, Roller, Span};
use dice_notation::{Dialect, Options};

use crate::best_play;

/// Parses a text, whole and as the front of a message.
///
/// # Panics
/// If an error has no place in the text, or the result does not print as notation that gives it back.
pub fn check_text(text: &str, dialect: Dialect) -> Option<Expr> {
    let expr = check_parse(text, dialect)?;
    let printed = expr.to_string();
    // A translation can be longer and deeper than what it translates.
    match dice_notation::parse(&printed) {
        Ok(again) => assert_eq!(again, expr, "{dialect}: {text:?}"),
        Err(error) => assert_eq!(
            error.kind(),
            ErrorKind::Limit,
            "{dialect}: {text:?} prints as {printed}: {error}"
        ),
    }
    assert!(!printed.contains(is_hidden) && !expr.describe().contains(is_hidden), "{text:?}");
    Some(expr)
}

/// Parses a text, whole and as the front of a message.
///
/// # Panics
/// If an error or a warning has no place in the text or a fix that does not get past it, or
/// if the rest of a message is not its end.
pub fn check_parse(text: &str, dialect: Dialect) -> Option<Expr> {
    let options = Options::default().with_dialect(dialect);
    check_references(text, &options);
    let (whole, front) = (options.parse(text), options.parse_front(text));
    for error in faults(&options, text) {
        check_fault(text, &error, |mended| faults(&options, mended));
    }
    if let Err(error) = &front {
        check_fault(text, error, |mended| Vec::from_iter(options.parse_front(mended).err()));
    }
    assert!(
        front.is_err() || front.is_ok_and(|(_, rest)| text.ends_with(rest)),
        "{dialect}: {text:?}"
    );
    whole.ok()
}

/// Whatever the references of a macro hold, each error and warning points at what was written.
fn check_references(text: &str, options: &Options) {
    if !options.dialect().has_references() {
        return;
    }
    let held = [("a", "2d6"), ("b", "+3"), ("n", "4"), ("p", ""), ("x", "é@{a}]]")];
    let options =
        held.iter().fold(options.clone(), |all, (name, text)| all.with_reference(name, text));
    let faults = |text: &str| match options.parse_all(text) {
        Ok(rolls) => rolls.iter().flat_map(dice_notation::warnings).map(Error::from).collect(),
        Err(error) => vec![error],
    };
    faults(text).iter().for_each(|fault| check_fault(text, fault, faults));
}

/// The error of a text, or else its warnings.
fn faults(options: &Options, text: &str) -> Vec<Error> {
    match options.parse(text).map(|expr| expr.bind_with(|_| Some(10.into()))) {
        Ok(expr) => dice_notation::warnings(&expr).into_iter().map(Error::from).collect(),
        Err(error) => vec![error],
    }
}

/// Applies each fix of an error or a warning. `faults` gives those of a text.
///
/// # Panics
/// If the fault or a fix has no place in the text, or the fault is still there after a fix.
pub fn check_fault(text: &str, fault: &Error, faults: impl Fn(&str) -> Vec<Error>) {
    let span = fault.span().filter(|span| text.get(span.range()).is_some());
    let span = span.unwrap_or_else(|| panic!("{text:?}: {fault:?}"));
    for fix in fault.fixes() {
        let mended = fix.apply(text).unwrap_or_else(|| panic!("{text:?}: {fix:?}"));
        let moved = |at: usize| match at < fix.span().end() || at == fix.span().start() {
            true => at,
            false => at + mended.len() - text.len(),
        };
        let place = Span::new(moved(span.start()), moved(span.end()));
        let is_same =
            |again: &Error| again.message() == fault.message() && again.span() == Some(place);
        let same = faults(&mended).into_iter().find(is_same);
        assert_eq!(same, None, "{text:?} is mended to {mended:?}");
    }
}

/// Rolls with and without a trace, shows the trace in each format, and tells whether it has a total.
///
/// # Panics
/// If the two rolls differ, the total is out of bounds, or a format is too long or is not plain text.
pub fn check_roll(expr: &Expr, seed: u64) -> bool {
    let expr = expr.bind_with(|_| Some(2.into()));
    let roller =
        Roller::seeded(seed).with_limits(Limits::default().with_draws(5_000).with_steps(100_000));
    // Each has a chooser of its own, since what one has solved counts against its limit.
    let mut traced = roller.clone().with_chooser(best_play());
    let mut roller = roller.with_chooser(best_play());
    let (total, trace) = (roller.total(&expr), traced.roll(&expr));
    assert_eq!(total, trace.clone().map(|trace| trace.into_total()), "{expr}");
    assert_eq!(roller.source(), traced.source(), "{expr}");
    let Ok(trace) = trace else { return false };
    assert!(
        trace.total().as_number().is_none_or(|total| expr.bounds().contains(total)),
        "{expr}: {trace}"
    );
    // Every total comes from the evaluator here, and never from its short cut.
    let steps = serde_json::to_value(&trace).expect("a trace is JSON");
    assert!(steps["steps"][0].is_null() || steps["steps"][0]["value"] == steps["total"], "{expr}");
    let mut again = Roller::scripted(trace.faces())
        .with_chooser(ScriptedChoices::new(trace.choices().map(|place| place + 1)));
    assert_eq!(again.roll(&expr).as_ref(), Ok(&trace));
    let capped = trace.format(&Markdown::default().with_max_chars(80));
    assert!(capped.chars().count() <= 80, "{capped}");
    let lines = [
        trace.format(&Plain),
        trace.format(&Steps).replace('\n', " "),
        trace.format(&Compact),
        capped,
    ];
    assert!(!lines.concat().contains(is_hidden), "{lines:?}");
    assert!(!Compact.pairs(&trace).is_empty() && trace.subtotals().len() <= expr.to_string().len());
    true
}
