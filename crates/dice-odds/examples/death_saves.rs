//! The chance of surviving death saves in D&D: three of 10 or more before three failures. A 1
//! fails twice, and a 20 survives at once.

use dice_core::{Result, Value, ready};
use dice_odds::{Distribution, odds};

fn after_save([saves, failures]: [i64; 2], roll: &Value) -> Value {
    let roll = roll.as_i64().unwrap_or(0);
    match (saves + i64::from(roll >= 10), failures + i64::from(roll < 10) + i64::from(roll == 1)) {
        _ if roll == 20 => "lives".into(),
        (3.., _) => "lives".into(),
        (_, 3..) => "dies".into(),
        (saves, failures) => [saves, failures].into(),
    }
}

fn fate() -> Result<Distribution> {
    let d20 = odds(&ready::d20())?;
    Distribution::certain([0, 0]).run_to_end(|state| match state.try_into() {
        Ok(so_far) => d20.map(|roll| after_save(so_far, roll)).map(Some),
        // A text is an end.
        Err(_) => Ok(None),
    })
}

fn main() -> Result<()> {
    let lives = fate()?.exactly("lives");
    println!("lives: {lives}, or {}%", lives.percent());
    Ok(())
}

#[test]
fn it_is_the_published_figure() {
    assert_eq!(fate().unwrap().exactly("lives").to_string(), "4761/8000");
}
