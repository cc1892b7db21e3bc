//! Building in Rust everything that the notation can say.

mod arithmetic;
mod cards;
mod die;
mod mechanics;
mod options;
mod pools;

pub use options::{Explosion, Reroll, Test};

use crate::Expr;
use crate::expr::node::Arg;

fn arg(value: impl Into<Expr>) -> Arg {
    value.into().into()
}

fn exprs(all: impl IntoIterator<Item = impl Into<Expr>>) -> Vec<Expr> {
    all.into_iter().map(Into::into).collect()
}
