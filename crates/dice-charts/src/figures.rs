//! Numbers as readers see them.
//!
//! Throughout the crate a chance of exactly 0 or 1 means impossible or certain, and nothing else
//! rounds to either. Only the four arithmetic operations are used, so that every machine agrees.

use dice_core::{Number, Value};
use dice_odds::Fraction;

/// Stands for any chance too small for a float.
pub const LEAST: f64 = f64::MIN_POSITIVE;
/// Stands for any chance too near to 1 for a float.
pub const MOST: f64 = 1.0 - f64::EPSILON / 2.0;

/// A float holds no more places of a percentage than this.
pub const MOST_DECIMALS: usize = 10;

/// A chance as a float that is 0 or 1 only if the fraction is.
pub fn fraction_to_chance(fraction: &Fraction) -> f64 {
    if fraction.is_zero() {
        0.0
    } else if fraction.is_one() {
        1.0
    } else {
        fraction.to_f64().clamp(LEAST, MOST)
    }
}

/// `12.50%`; `0%` and `100%` when sure, and `<0.01%` or `>99.99%` when merely close.
pub fn percent(chance: f64, decimals: usize) -> String {
    let last_place = 1.0 / power_of_ten(decimals);
    match round(chance * 100.0, decimals) {
        _ if chance <= 0.0 => "0%".to_owned(),
        _ if chance >= 1.0 => "100%".to_owned(),
        ..=0.0 => format!("<{last_place:.decimals$}%"),
        100.0.. => format!(">{:.decimals$}%", 100.0 - last_place),
        rounded => format!("{rounded:.decimals$}%"),
    }
}

/// The note that says how likely the conditions of some rolls were, if any has one. A rare one is still told from a rarer.
pub fn condition(chances: impl Iterator<Item = f64> + Clone, decimals: usize) -> Option<String> {
    let spell = |chance: f64| match chance * 100.0 < 10.0 / power_of_ten(decimals) {
        true => format!("{chance:.1e}"),
        false => percent(chance, decimals),
    };
    let [least, most] = [chances.clone().reduce(f64::min)?, chances.reduce(f64::max)?].map(spell);
    let range = if least == most { least } else { format!("{least} to {most}") };
    Some(format!("The condition has a chance of {range}."))
}

/// How likely the condition of some odds was, if they have one.
pub fn condition_of(odds: &dice_odds::Distribution) -> Option<f64> {
    odds.condition().map(|chance| fraction_to_chance(&chance.low()))
}

/// A number to so many decimal places, halves away from 0.
pub fn fixed(number: f64, decimals: usize) -> String {
    // A float this large has no decimals left to show.
    if number.abs() >= 1e13 {
        return format!("{number:.6e}");
    }
    // Adding 0 turns -0 into 0.
    format!("{:.decimals$}", round(number, decimals) + 0.0)
}

/// Whether every number from `low` to `high` is the same to so many decimal places.
pub fn is_settled(low: f64, high: f64, decimals: usize) -> bool {
    round(low, decimals) == round(high, decimals)
}

/// The most decimal places, up to `wanted`, of which an error is under half of the last; `None` if it could
/// move a whole number.
pub fn sure_places(error: f64, wanted: usize) -> Option<usize> {
    (0..=wanted).rfind(|&places| error * power_of_ten(places) < 0.5)
}

/// The error of a standard deviation, given that of its variance.
pub fn root_error(root: f64, error_of_square: f64) -> f64 {
    error_of_square.sqrt().min(error_of_square / root)
}

/// A float for other programs: twelve significant digits, which hides the noise of summing.
pub fn data(chance: f64) -> f64 {
    // Powers of ten are exact up to 10²², and dividing by one is far quicker than parsing.
    let short = match (11..=22).map(power_of_ten).find(|scale| chance * scale >= 1e11) {
        Some(scale) => (chance * scale).round() / scale,
        None if chance <= LEAST => chance,
        None => format!("{chance:.11e}").parse().unwrap_or(chance),
    };
    if short == 1.0 && chance < 1.0 { 0.999_999_999_999 } else { short }
}

/// The short decimal that a float is meant to be: 0.3 for three times 0.1.
#[cfg(any(feature = "plotters", feature = "vega-lite"))]
pub fn tidy(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number) + 0.0
}

/// A float in a CSV field, with an exponent where it would otherwise be a long run of zeros.
pub fn field(number: f64) -> String {
    if number != 0.0 && number.abs() < 1e-6 { format!("{number:e}") } else { number.to_string() }
}

/// `1,000,000`.
pub fn grouped(count: u128) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// Whether every ratio over this denominator is a short decimal.
pub fn is_decimal(denominator: i128) -> bool {
    1_000_000_000 % denominator == 0
}

/// A ratio in decimal places, of which there must be finitely many.
pub fn decimal(numerator: i128, denominator: i128) -> String {
    let sign = if numerator < 0 { "-" } else { "" };
    let mut text = format!("{sign}{}", numerator.abs() / denominator);
    let mut rest = numerator.abs() % denominator;
    if rest != 0 {
        text.push('.');
    }
    while rest != 0 {
        text.push(char::from(b'0' + (rest * 10 / denominator) as u8));
        rest = rest * 10 % denominator;
    }
    text
}

/// A number as a decimal if it is a short one, or else as a fraction.
pub fn number(number: Number) -> String {
    match i128::from(number.denominator()) {
        denominator if is_decimal(denominator) => decimal(number.numerator().into(), denominator),
        _ => number.to_string(),
    }
}

/// A value as a label, not yet escaped.
pub fn value(value: &Value) -> String {
    match value {
        Value::Number(value) => number(*value),
        Value::Text(text) if text.trim().is_empty() => format!("\"{text}\""),
        Value::Text(text) => text.to_string(),
        other => other.to_string(),
    }
}

pub fn power_of_ten(exponent: usize) -> f64 {
    (0..exponent).fold(1.0, |power, _| power * 10.0)
}

fn round(number: f64, decimals: usize) -> f64 {
    let scaled = number * power_of_ten(decimals);
    // An exact half such as 0.725 may have become 0.72499… on its way through floats.
    let nudge = (scaled * 1e-14).clamp(-1e-3, 1e-3);
    (scaled + nudge).round() / power_of_ten(decimals)
}

/// A roll's name in a title. `2d12>=15` has plausible figures whether it is taken for a count or for
/// a comparison, so a count says that it is one.
pub fn titled(name: &str, roll: &dice_core::Expr) -> String {
    let is_count = dice_core::internals::is_count_of_dice(roll);
    format!("{name}{}", if is_count { " (a count of dice)" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_sure_is_0_or_100_percent() {
        for (chance, decimals, wanted) in [
            (0.0, 2, "0%"),
            (1.0, 2, "100%"),
            (LEAST, 2, "<0.01%"),
            (MOST, 2, ">99.99%"),
            (0.004, 0, "<1%"),
            (0.995, 0, ">99%"),
            (0.00005, 2, "0.01%"),
        ] {
            assert_eq!(percent(chance, decimals), wanted);
        }
        assert!(data(MOST) < 1.0);
    }

    #[test]
    fn halves_round_up() {
        assert_eq!(percent(1.0 / 32.0, 2), "3.13%");
        assert_eq!(percent(58.0 / 8000.0, 2), "0.73%");
        assert_eq!(fixed(10.5, 0), "11");
        assert_eq!(fixed(-0.001, 2), "0.00");
    }

    #[test]
    fn decimals_are_exact() {
        assert_eq!(decimal(-1, 8), "-0.125");
        assert_eq!(decimal(i64::MIN.into(), 1), "-9223372036854775808");
        assert_eq!(grouped(1_002_003), "1,002,003");
    }
}
