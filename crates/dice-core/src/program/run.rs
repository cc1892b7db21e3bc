//! The runs of `let`s that have a `given`.

use super::{Control, Id, Op, PoolOp, Program, ValueId, ValueOp};

/// One step of a run.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub id: Id,
    /// `None` for a `let`.
    pub condition: Option<ValueId>,
}

impl Program {
    /// Whether a node is a [`Control::Run`].
    pub fn is_run(&self, id: Id) -> bool {
        matches!(
            self[id],
            Op::Value(ValueOp::Control(Control::Run { .. }))
                | Op::Pool(PoolOp::Control(Control::Run { .. }))
        )
    }

    /// The steps of a run as far as its last `given`, and what follows that.
    #[inline(never)]
    pub fn links(&self, run: Id) -> (Vec<Link>, Id) {
        let (mut links, mut id) = (Vec::new(), self.operands(run)[0]);
        loop {
            let (condition, is_last) = match self[id] {
                Op::Value(ValueOp::Control(Control::Given { condition, is_last, .. }))
                | Op::Pool(PoolOp::Control(Control::Given { condition, is_last, .. })) => {
                    (Some(condition), is_last)
                }
                Op::Value(_) | Op::Pool(_) => (None, false),
            };
            links.push(Link { id, condition });
            id = self.operands(id)[1];
            if is_last {
                return (links, id);
            }
        }
    }

    /// The run that the whole roll is, if any. That of `def f(n) = let r = d6; given r>n; r; f(2)` is too.
    pub fn outermost_run(&self) -> Option<Id> {
        let mut id = self.root;
        while !self.is_run(id) {
            id = match self[id] {
                Op::Value(
                    ValueOp::Label(body, _) | ValueOp::Control(Control::Inlined { body, .. }),
                ) => body.into(),
                Op::Value(ValueOp::Control(Control::Let { value, body, .. }))
                    if self.effects(value).is_certain() =>
                {
                    body.into()
                }
                Op::Value(_) | Op::Pool(_) => return None,
            };
        }
        Some(id)
    }
}
