//! Whether the order of a pool's members can be told.
//!
//! Five cards fall in 120 orders, and `matches(hand)` is the same for them all. So the odds list each hand once, unless its
//! members come, through any names and calls, to something that looks at their order.

use super::{Bound, Control, Id, Op, PoolId, PoolOp, Program, ValueOp};
use crate::rules::Modifier;
use crate::yields::Yields;

/// When the order of a pool shows, least often first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ordered {
    #[default]
    Never,
    /// Its total is taken, which for texts or tuples is a list of them.
    IfListed,
    /// As for `.keep_first`.
    Always,
}

const LISTED: Yields = Yields::TEXT.or(Yields::TUPLE);

impl Program {
    /// When the order of a pool shows, if the program has any names.
    pub fn ordered(&self, pool: PoolId) -> Ordered {
        self.orders[pool.index()]
    }

    /// Every user of a node comes after it, so one pass back is enough, but for calls.
    pub(super) fn find_orders(&mut self) {
        let (mut orders, lists) = (vec![Ordered::Never; self.nodes.len()], self.find_lists());
        let mut named = vec![Ordered::Never; self.slots()];
        loop {
            let mut has_changed = false;
            for id in self.ids().rev() {
                let ours = orders[id.index()];
                if let Op::Pool(PoolOp::Local(slot)) = self[id] {
                    has_changed |= named[slot.index()] < ours;
                    named[slot.index()] = named[slot.index()].max(ours);
                    if let Some(Bound::Pool(pool)) = self[slot].bound {
                        orders[pool.index()] = orders[pool.index()].max(ours);
                    }
                }
                self.pass_order(id, ours, (&named, &lists), &mut |part, order| {
                    has_changed |= orders[part.index()] < order;
                    orders[part.index()] = orders[part.index()].max(order);
                });
            }
            if !has_changed || self.functions.is_empty() {
                break;
            }
        }
        self.names.iter_mut().zip(named).for_each(|(name, order)| name.uses.ordered = order);
        self.orders = orders;
    }

    fn pass_order(
        &self,
        id: Id,
        ours: Ordered,
        (named, lists): (&[Ordered], &[bool]),
        pass: &mut dyn FnMut(Id, Ordered),
    ) {
        let always_if =
            |lists: bool| if lists && ours == Ordered::IfListed { Ordered::Always } else { ours };
        match &self[id] {
            Op::Value(ValueOp::Total(pool)) => pass((*pool).into(), Ordered::IfListed),
            Op::Value(ValueOp::Control(control)) => self.pass_through(control, ours, named, pass),
            Op::Value(_) => {}
            Op::Pool(op) => match op {
                PoolOp::Control(control) => self.pass_through(control, ours, named, pass),
                PoolOp::Modified { pool, modifiers } => {
                    let looks = modifiers.iter().any(Modifier::needs_order);
                    pass((*pool).into(), if looks { Ordered::Always } else { ours });
                }
                // Numbers are listed too, if a text stands among them.
                PoolOp::Join(_) => {
                    let order = always_if(self.operands(id).iter().any(|term| lists[term.index()]));
                    self.operands(id).iter().for_each(|&term| pass(term, order));
                }
                PoolOp::Label(inner, _) => pass((*inner).into(), ours),
                PoolOp::Each(each) if always_if(lists[each.body.index()]) == Ordered::Always => {
                    pass(each.pool.into(), Ordered::Always);
                }
                PoolOp::Each(_)
                | PoolOp::Take { .. }
                | PoolOp::Dice { .. }
                | PoolOp::Draw { .. }
                | PoolOp::Bag(_)
                | PoolOp::Range(..)
                | PoolOp::Members(_)
                | PoolOp::Repeat { .. }
                | PoolOp::Local(_) => {}
            },
        }
    }

    fn pass_through<B: Copy + Into<Id>>(
        &self,
        control: &Control<B>,
        ours: Ordered,
        named: &[Ordered],
        pass: &mut dyn FnMut(Id, Ordered),
    ) {
        control.branches().for_each(|branch| pass(branch.into(), ours));
        if let Control::Call { function, ref arguments } = *control {
            pass(self[function].body, ours);
            for (slot, &argument) in self[function].parameters.iter().zip(arguments) {
                pass(argument.into(), named[slot.index()]);
            }
        }
    }

    /// By node, if there is any `each` or sum of pools: whether it may be a text or a tuple, or have one as a member. Its `yields` cannot
    /// tell that the last `x` of `each x in 3d6; x` is a number.
    fn find_lists(&self) -> Vec<bool> {
        let mut lists = Vec::new();
        if !self.ids().any(|id| matches!(self[id], Op::Pool(PoolOp::Each(_) | PoolOp::Join(_)))) {
            return lists;
        }
        let is_source = |id: Id| match self[id] {
            Op::Value(ValueOp::Constant(_) | ValueOp::Tuple(_) | ValueOp::Ask { .. })
            | Op::Pool(PoolOp::Dice { .. } | PoolOp::Draw { .. } | PoolOp::Bag(_)) => {
                self.about(id).yields.may_be(LISTED)
            }
            Op::Value(_) | Op::Pool(_) => false,
        };
        let has_any = self.ids().any(is_source);
        for id in self.ids() {
            let of = |part: Id| lists[part.index()];
            let may_list = match self[id] {
                _ if !has_any || !self.about(id).yields.may_be(LISTED) => false,
                Op::Value(ValueOp::Sum(_)) => false,
                Op::Value(ValueOp::Local(slot)) | Op::Pool(PoolOp::Local(slot)) => self[slot]
                    .bound
                    .map(Id::from)
                    .or(self[slot].member_of.map(Id::from))
                    .is_none_or(of),
                Op::Value(ValueOp::Control(Control::Call { .. })) => true,
                Op::Value(ValueOp::Control(ref control)) => {
                    control.branches().map(Id::from).any(of)
                }
                Op::Pool(PoolOp::Each(ref each)) => of(each.body.into()),
                Op::Value(ValueOp::Total(_) | ValueOp::Label(..))
                | Op::Pool(
                    PoolOp::Modified { .. }
                    | PoolOp::Take { .. }
                    | PoolOp::Join(_)
                    | PoolOp::Label(..),
                ) => self.operands(id).iter().copied().any(of),
                Op::Value(_) | Op::Pool(_) => true,
            };
            lists.push(may_list);
        }
        lists
    }
}
