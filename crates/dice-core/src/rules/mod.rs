//! What operators, tests, modifiers and questions are, and what they do to values. Every engine
//! calls these, so the engines cannot disagree.

mod call;
mod cards;
pub mod cost;
mod menu;
mod modifier;
mod operand;
mod operator;
mod pattern;
mod question;
mod step;
mod total;

pub use call::{MAX_CALLS, check_nesting, too_many_calls, unpack, wrong_size};
pub use cards::{never_given, range};
pub use menu::{Aim, Listed, Menu, Parts, judged, no_mean, no_option};
pub use modifier::{Effect, Modifier, Spelling};
pub use operand::{Amount, Arg, Criterion, Operand, Test};
pub use operator::{Choice, Comparison, End, Factor, Logic, Sign, Unary, power, round};
pub use pattern::{Memory, Pattern};
pub use question::{Query, Question, wins};
pub use step::{Again, Joint, Step, endless, never_unique, no_top, uncancelled};
pub use total::{symbols, total};
