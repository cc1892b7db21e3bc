//! A chat bot's handler: a message in, and a reply of at most 2,000 characters out.
//!
//! `cargo run -p dice-notation --example chat_bot -- '2d20kh+5 to hit'`

use dice_core::format::Markdown;
use dice_core::{Expr, Result, Roller};
use dice_notation::Options;

const MAX_REPLY: usize = 2000;

fn reply(message: &str, stat: &Expr, roller: &mut Roller) -> String {
    let markdown = Markdown::default().with_max_chars(MAX_REPLY);
    let roll = |roller: &mut Roller| -> Result<String> {
        let roll = if message.trim() == "stat" { stat.clone() } else { read(message)? };
        // A doubtful roll is not made, since nobody likes to be told to roll again.
        if let Some(warning) = dice_notation::warnings(&roll).pop() {
            return Err(warning.into());
        }
        Ok(roller.roll(&roll)?.format(&markdown))
    };
    roll(roller).unwrap_or_else(|error| markdown.escape(&error.to_string()))
}

/// The character's numbers come from the sheet, so a player may not type `{str=99}`.
fn read(message: &str) -> Result<Expr> {
    let (roll, reason) = Options::default().with_typed_values(false).parse_front(message)?;
    Ok(roll.bind("str", 3).with_comment(reason))
}

fn main() -> Result<()> {
    let mut messages: Vec<String> = std::env::args().skip(1).collect();
    if messages.is_empty() {
        messages.extend(
            ["stat", "2d20kh+{str} to hit @everyone", "3d6>=10", "d20+{str=99}"].map(String::from),
        );
    }
    // One parsed roll serves every thread, and each has a roller of its own. A real bot would seed
    // those with `Roller::from_entropy`.
    let stat = &dice_notation::parse("4d6dl # ability score")?;
    std::thread::scope(|scope| {
        let answer = |(seed, message): (u64, String)| {
            scope.spawn(move || reply(&message, stat, &mut Roller::seeded(seed)))
        };
        for thread in (0..).zip(messages).map(answer).collect::<Vec<_>>() {
            println!("{}", thread.join().expect("no message makes the handler panic"));
        }
    });
    Ok(())
}
