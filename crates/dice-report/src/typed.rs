//! Figures as people type them, in a flag or in a book.

use dice_core::Number;

/// `4.5`, `2/3` or `50%`.
pub fn figure(text: &str) -> Result<Number, &'static str> {
    let figure = match text.trim().strip_suffix('%') {
        Some(percent) => percent.trim().parse().and_then(|n: Number| n.checked_div(100.into())),
        None => text.trim().parse(),
    };
    figure.map_err(|_| "write a number, such as 4.5, or a percentage, such as 50%")
}

/// A chance or a share: `0.65`, `65%` or `2/3`.
pub fn share(text: &str) -> Result<Number, &'static str> {
    let share = figure(text).ok().filter(|share| (Number::ZERO..=Number::ONE).contains(share));
    share.ok_or("write a number from 0 to 1, such as 0.65, or a percentage, such as 65%")
}

/// The two ends of `0..16`, `..16` or `5..`.
pub fn range(text: &str) -> Result<(Option<f64>, Option<f64>), &'static str> {
    let text = text.replace('…', "..").replace("...", "..").replace("..=", "..").replace('−', "-");
    let end = |end: &str| match end.trim() {
        "" => Some(None),
        end => end.parse::<Number>().ok().map(|end| Some(end.to_f64())),
    };
    let ends = text.split_once("..").and_then(|(least, most)| end(least).zip(end(most)));
    let is_upward = |(least, most): &(_, Option<_>)| most.is_none() || least <= most;
    ends.filter(is_upward)
        .ok_or("write the least and the most, as in 0..16, or one of them, as in ..16")
}

/// The names and the values of `me=40,you=75` or `p=[5,6,6],left=2`.
pub fn settings(text: &str) -> Result<Vec<(String, String)>, &'static str> {
    const HINT: &str = "write names and values, as in me=40,you=75 or p=[5,6,6]";
    let mut depth = 0;
    let parts = text.split(|character| {
        depth += i32::from("[(".contains(character)) - i32::from("])".contains(character));
        depth == 0 && ",;".contains(character)
    });
    let pair = |part: &str| {
        part.split_once('=').map(|(name, value)| (name.trim().into(), value.trim().into()))
    };
    parts.filter(|part| !part.trim().is_empty()).map(pair).collect::<Option<_>>().ok_or(HINT)
}
