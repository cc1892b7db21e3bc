//! The flags that several commands share, and how their values are typed.

pub mod amount;
mod budget;
pub mod choice;
mod look;
mod notation;
mod rolls;
pub mod seed;

use dice_core::Limit;
use dice_report::Name;

pub use self::budget::Budget;
pub use self::look::Look;
pub use self::notation::Notation;
pub use self::rolls::Rolls;

/// How a hint writes a setting on the command line.
pub fn spell(name: Name) -> String {
    match name {
        Name::Task("simulate") => "dice sim".into(),
        Name::Task(task) => format!("dice {task}"),
        Name::Setting(setting, None) => {
            format!("--{}", setting.trim_start_matches("limits.").replace('_', "-"))
        }
        Name::Setting(setting, Some(value)) => format!("--{} {value}", setting.replace('_', "-")),
        Name::Variable(name, None) => format!("--var {name}"),
        Name::Variable(name, Some(value)) => format!("--var '{name}={value}'"),
        Name::Limit(Limit::Memory, Some(bytes)) => {
            format!("--max-memory {}MiB", bytes.div_ceil(1 << 20))
        }
        Name::Limit(Limit::Work, Some(work)) => format!("--max-work {work:e}"),
        Name::Limit(limit, None) => format!("--max-{limit:?}").to_lowercase(),
        Name::Limit(limit, Some(amount)) => format!("{} {amount}", spell(Name::Limit(limit, None))),
        other => other.to_string(),
    }
}
