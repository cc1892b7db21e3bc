//! Making the node of a program from that of an expression, once its operands are resolved.

use super::Role;
use crate::expr::node::{Arg, Node, Pattern, Question, Sign};
use crate::program::{
    Control, Each, FunctionId, Id, Op, PoolId, PoolOp, Program, Slot, SlotRange, Term, ValueId,
    ValueOp,
};

/// Hands out a node's finished operands, in order.
pub(super) struct Operands<'a> {
    pub program: &'a Program,
    pub ids: std::slice::Iter<'a, Id>,
}

/// What only the resolver knows of a node.
#[derive(Clone, Copy)]
pub(super) enum Found {
    Nothing,
    /// The name that it is, or that it gives.
    Slot(Slot),
    Slots(SlotRange),
    Function(FunctionId),
}

impl Operands<'_> {
    pub fn value(&mut self) -> ValueId {
        let id = self.ids.next().and_then(|&id| self.program.as_value(id));
        id.expect("the operand was resolved as a value")
    }

    pub fn pool(&mut self) -> PoolId {
        let id = self.ids.next().and_then(|&id| self.program.as_pool(id));
        id.expect("the operand was resolved as a pool")
    }

    fn values(&mut self) -> Vec<ValueId> {
        (0..self.ids.len()).map(|_| self.value()).collect()
    }

    pub fn arg(&mut self, arg: &Arg) -> Arg<ValueId> {
        arg.map(&mut |_| self.value())
    }

    fn term(&mut self, sign: Sign) -> Term {
        match self.program[self.ids.as_slice()[0]] {
            Op::Pool(_) => Term::Pool(self.pool()),
            Op::Value(_) => Term::Member(sign, self.value()),
        }
    }

    fn control<B>(mut self, node: &Node, found: Found, branch: fn(&mut Self) -> B) -> Control<B> {
        let program = self.program;
        match (node, found) {
            (Node::Let { .. } | Node::Call { .. } | Node::Choose { .. }, Found::Slot(slot)) => {
                let value = program.bound(*self.ids.next().expect("its value was resolved"));
                Control::Let { slot, value, body: branch(&mut self) }
            }
            (Node::Unpack { .. }, Found::Slots(slots)) => {
                Control::Unpack { slots, value: self.value(), body: branch(&mut self) }
            }
            (Node::Given { body, .. }, _) => Control::Given {
                condition: self.value(),
                body: branch(&mut self),
                is_last: !body.facts().is_run,
            },
            (Node::Choose { aim, menu, branches }, _) => {
                let slot = if let Found::Slots(slots) = found { slots.iter().next() } else { None };
                let among = |all: &mut Self, _, _| (slot.expect("its name was found"), all.pool());
                let menu = menu.map(&mut self, among, |all, _| all.value());
                Control::Choose {
                    aim: *aim,
                    menu,
                    branches: branches.iter().map(|_| branch(&mut self)).collect(),
                }
            }
            (Node::If { .. }, _) => Control::If {
                condition: self.value(),
                then: branch(&mut self),
                otherwise: branch(&mut self),
            },
            (Node::Case { arms, .. }, _) => Control::Case {
                subject: self.value(),
                arms: arms
                    .iter()
                    .map(|(test, _)| (test.map(&mut |_| self.value()), branch(&mut self)))
                    .collect(),
                otherwise: branch(&mut self),
            },
            (Node::Call { .. }, Found::Function(function)) => Control::Call {
                function,
                arguments: self.ids.map(|&id| program.bound(id)).collect(),
            },
            (Node::Call { callee, arguments }, _) => Control::Inlined {
                name: callee.name().clone(),
                arguments: arguments.len(),
                body: branch(&mut self),
            },
            _ => unreachable!("it is a choice, a `let` or a call"),
        }
    }

    pub fn op(mut self, node: &Node, role: Role, found: Found) -> Op {
        let (value, pool) = (Op::Value, Op::Pool);
        match node {
            Node::Number(number) => value(ValueOp::Constant((*number).into())),
            Node::Text(text) => value(ValueOp::Constant(text.clone().into())),
            Node::Variable { value: number, .. } => value(ValueOp::Variable(*number)),
            Node::Local(_) => match (found, role) {
                (Found::Slot(slot), Role::Pool) => pool(PoolOp::Local(slot)),
                (Found::Slot(slot), Role::Value) => value(ValueOp::Local(slot)),
                _ => value(ValueOp::Variable(None)),
            },
            Node::Range(..) => pool(PoolOp::Range(self.value(), self.value())),
            Node::Each { is_tuple, filter, .. } => match found {
                Found::Slots(slots) => pool(PoolOp::Each(Each {
                    slots,
                    is_tuple: *is_tuple,
                    pool: self.pool(),
                    filter: filter.as_ref().map(|_| self.value()),
                    body: self.value(),
                })),
                _ => unreachable!("its names were found"),
            },
            Node::Fold { .. } => match found {
                Found::Function(function) => {
                    value(ValueOp::Fold { pool: self.pool(), start: self.value(), function })
                }
                _ => unreachable!("its function was found"),
            },
            Node::Gather(_) if role == Role::Pool => {
                pool(PoolOp::Join((0..self.ids.len()).map(|_| Term::Pool(self.pool())).collect()))
            }
            Node::Gather(_) => value(ValueOp::Ask {
                pool: self.pool(),
                question: Question::Pattern(Pattern::Sorted),
            }),
            Node::Total(_) | Node::Apart(_) | Node::Bag(_) => unreachable!("it leaves no node"),
            Node::Draw { .. } | Node::DefinedDice { .. } => {
                unreachable!("the resolver finds its faces")
            }
            Node::Dice { count, faces } => pool(PoolOp::Dice {
                count: self.arg(count),
                faces: faces.map(&mut |_| self.value()),
            }),
            Node::Members(_) => pool(PoolOp::Members(self.values())),
            Node::Repeat { times, .. } => {
                pool(PoolOp::Repeat { times: self.arg(times), body: self.value() })
            }
            Node::Modified { modifiers, .. } => pool(PoolOp::Modified {
                pool: self.pool(),
                modifiers: modifiers
                    .iter()
                    .map(|modifier| modifier.map(&mut |_| self.value()))
                    .collect(),
            }),
            Node::Ask { question, .. } => value(ValueOp::Ask {
                pool: self.pool(),
                question: question.map(&mut |_| self.value()),
            }),
            Node::Wins(..) => value(ValueOp::Wins(self.pool(), self.pool())),
            Node::Sum(terms) if role == Role::Pool => {
                pool(PoolOp::Join(terms.iter().map(|(sign, _)| self.term(*sign)).collect()))
            }
            Node::Sum(terms) => {
                value(ValueOp::Sum(terms.iter().map(|(sign, _)| (*sign, self.value())).collect()))
            }
            Node::Product(all) => {
                value(ValueOp::Product(all.iter().map(|(by, _)| (*by, self.value())).collect()))
            }
            Node::Unary(operator, _) => value(ValueOp::Unary(*operator, self.value())),
            Node::Power(..) => value(ValueOp::Power(self.value(), self.value())),
            Node::Round { mode, places, .. } => {
                value(ValueOp::Round { mode: *mode, value: self.value(), places: self.arg(places) })
            }
            Node::Extreme(end, _) => value(ValueOp::Extreme(*end, self.values())),
            Node::Compare(how, ..) => value(ValueOp::Compare(*how, self.value(), self.value())),
            Node::Logic(logic, _) => value(ValueOp::Logic(*logic, self.values())),
            Node::Let { .. }
            | Node::Unpack { .. }
            | Node::Given { .. }
            | Node::If { .. }
            | Node::Case { .. }
            | Node::Choose { .. }
            | Node::Call { .. } => match role {
                Role::Value => value(ValueOp::Control(self.control(node, found, Self::value))),
                Role::Pool => pool(PoolOp::Control(self.control(node, found, Self::pool))),
            },
            Node::Tuple(_) => value(ValueOp::Tuple(self.values())),
            Node::Symbols { names, .. } => {
                value(ValueOp::Symbols { of: self.value(), names: names.clone() })
            }
            Node::Label(_, label) => match role {
                Role::Value => value(ValueOp::Label(self.value(), label.clone())),
                Role::Pool => pool(PoolOp::Label(self.pool(), label.clone())),
            },
        }
    }
}
