//! Building in Rust everything that the notation can say.

mod arithmetic;
mod cards;
mod choices;
mod die;
mod mechanics;
mod options;
mod pools;

pub use choices::Among;
pub use options::{Explosion, Reroll, Test};

use crate::expr::build::assemble;
use crate::expr::node::{Arg, Node};
use crate::{Expr, Text};

fn arg(value: impl Into<Expr>) -> Arg {
    value.into().into()
}

fn exprs(all: impl IntoIterator<Item = impl Into<Expr>>) -> Vec<Expr> {
    all.into_iter().map(Into::into).collect()
}

fn local(name: &Text) -> Expr {
    assemble(Node::Local(name.clone()), None)
}
