//! From an expression to its program. This is the one place that looks a name up, decides whether
//! a node is a pool or a value, or knows a node by its address.
//!
//! It keeps its own stack, so an expression of any depth can be resolved.

use std::collections::{BTreeMap, BTreeSet};

use super::facts::{Grade, is_constant};
use super::node::{Arg, Node, Sign};
use crate::program::{
    About, Bound, Id, Op, PoolId, PoolOp, Program, Slot, Slots, Term, ValueId, ValueOp,
};
use crate::{Expr, Text};

/// How many nodes may be made for parts that were resolved before. A shared part is resolved once
/// for each meaning that its names have, which only an expression built in Rust can make many.
const MAX_REPEATED: usize = 1 << 18;

/// Until a program has this many nodes, resolving a shared part again is quicker than looking for it.
const SMALL: usize = 256;

/// What a node's parent wants of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Value,
    Pool,
}

#[derive(Clone, Copy)]
enum Job<'e> {
    /// Plans the jobs for a node's operands, and then for the node.
    Enter(&'e Expr, Role),
    /// Gives a name to the node that was last finished.
    Declare { name: &'e Text, draws: bool },
    /// Makes a node of the operands that have been finished since it was entered.
    Leave(&'e Expr, Role, Start),
    /// Turns the node that was last finished into one that has this role.
    Convert(Role),
}

/// How many nodes were waiting for a parent, and how many had been made, when one was entered.
#[derive(Clone, Copy)]
struct Start {
    finished: usize,
    made: usize,
}

/// A part that is shared, in one role and with one meaning for each of its names.
type Sharing = (usize, Role, Vec<Option<Slot>>);

struct Resolver<'e> {
    program: Program,
    jobs: Vec<Job<'e>>,
    /// The nodes that their parents have yet to take.
    finished: Vec<Id>,
    /// The names in force, innermost last.
    scope: Vec<(&'e Text, Slot)>,
    shared: BTreeMap<Sharing, Id>,
    addresses: BTreeSet<usize>,
    repeated: usize,
}

/// Hands out a node's finished operands, in order.
struct Operands<'a> {
    program: &'a Program,
    ids: std::slice::Iter<'a, Id>,
}

/// `None` if it is too large. A variable or a name that has no value becomes an unknown number.
pub(super) fn resolve(expr: &Expr) -> Option<Program> {
    Resolver::new(&[Job::Enter(expr, Role::Value)]).run()
}

/// The program of a pool's total, with the pool. The total of `(2d6+d8)` would otherwise be a sum.
pub(crate) fn resolve_pool(expr: &Expr) -> Option<(Program, PoolId)> {
    let program =
        Resolver::new(&[Job::Convert(Role::Value), Job::Enter(expr, Role::Pool)]).run()?;
    let pool = program.as_pool(program.operands(program.root())[0])?;
    Some((program, pool))
}

impl<'e> Resolver<'e> {
    /// The last job is done first.
    fn new(first_jobs: &[Job<'e>]) -> Self {
        // Enough for nearly every roll that is made at a table.
        const ROOM: usize = 12;
        let mut jobs = Vec::with_capacity(ROOM);
        jobs.extend_from_slice(first_jobs);
        let (program, finished) = (Program::with_capacity(ROOM), Vec::with_capacity(ROOM));
        let (scope, shared, addresses, repeated) = Default::default();
        Self { program, jobs, finished, scope, shared, addresses, repeated }
    }

    fn run(mut self) -> Option<Program> {
        while let Some(job) = self.jobs.pop() {
            match job {
                Job::Enter(expr, role) => self.enter(expr, role),
                Job::Declare { name, draws } => {
                    let slot = self.program.declare(name.clone(), *self.finished.last()?, draws);
                    self.scope.push((name, slot));
                }
                Job::Leave(expr, role, start) => self.leave(expr, role, start),
                Job::Convert(role) => self.convert(role),
            }
            if self.repeated > MAX_REPEATED {
                return None;
            }
        }
        self.program.finish();
        Some(self.program)
    }

    fn enter(&mut self, expr: &'e Expr, wanted: Role) {
        let role = self.own_role(expr).unwrap_or(wanted);
        if role != wanted {
            self.jobs.push(Job::Convert(wanted));
        }
        if let Some(&known) = self.sharing(expr, role).and_then(|key| self.shared.get(&key)) {
            return self.finished.push(known);
        }
        let start = Start { finished: self.finished.len(), made: self.program.ids().len() };
        self.jobs.push(Job::Leave(expr, role, start));
        let first = self.jobs.len();
        self.plan_operands(expr, role);
        self.jobs[first..].reverse();
    }

    /// What a node is by its nature. A sum or a label is whichever is wanted.
    fn own_role(&self, expr: &Expr) -> Option<Role> {
        match expr.node() {
            Node::Dice { .. } | Node::Members(_) | Node::Repeat { .. } | Node::Modified { .. } => {
                Some(Role::Pool)
            }
            Node::Sum(_) | Node::Label(..) => None,
            Node::Local(name) => {
                match slot_of(&self.scope, name).map(|slot| self.program[slot].bound) {
                    Some(Bound::Pool(_)) => Some(Role::Pool),
                    Some(Bound::Total(_)) | None => Some(Role::Value),
                }
            }
            Node::Number(_)
            | Node::Text(_)
            | Node::Variable { .. }
            | Node::Ask { .. }
            | Node::Wins(..)
            | Node::Product(_)
            | Node::Unary(..)
            | Node::Power(..)
            | Node::Round { .. }
            | Node::Extreme(..)
            | Node::Compare(..)
            | Node::Logic(..)
            | Node::Let { .. }
            | Node::If { .. }
            | Node::Case { .. }
            | Node::Tuple(_)
            | Node::Symbols { .. } => Some(Role::Value),
        }
    }

    /// Adds the jobs for a node's operands, in the order of their draws.
    fn plan_operands(&mut self, expr: &'e Expr, role: Role) {
        let jobs = &mut self.jobs;
        match expr.node() {
            Node::Let { name, value, body } => {
                let role = if expr.facts().binds_pool { Role::Pool } else { Role::Value };
                jobs.push(Job::Enter(value, role));
                let draws = body.facts().need_of(name) == Some(Grade::Dice);
                jobs.extend([Job::Declare { name, draws }, Job::Enter(body, Role::Value)]);
            }
            Node::Sum(terms) => jobs.extend(terms.iter().map(|(sign, term)| {
                let is_member = *sign == Sign::Minus || is_constant(term);
                Job::Enter(term, if is_member { Role::Value } else { role })
            })),
            Node::Label(inner, _) => jobs.push(Job::Enter(inner, role)),
            node => {
                let (first, pools) = (jobs.len(), node.leading_pools());
                node.for_each(&mut |child| {
                    let is_pool = jobs.len() - first < pools;
                    jobs.push(Job::Enter(child, if is_pool { Role::Pool } else { Role::Value }));
                });
            }
        }
    }

    fn leave(&mut self, expr: &'e Expr, role: Role, start: Start) {
        let ids = &self.finished[start.finished..];
        let operands = Operands { program: &self.program, ids: ids.iter() };
        let op = operands.op(expr.node(), role, &mut self.scope);
        let facts = expr.facts();
        let about = About {
            span: expr.span(),
            yields: facts.yields,
            has_dice: facts.has_dice,
            is_endless: facts.is_endless,
            is_sum_of_pools: self.is_sum_of_pools(&op, ids),
            free: Slots::default(),
            name: None,
        };
        let id = self.program.push(op, about, ids);
        self.finished.truncate(start.finished);
        self.finished.push(id);
        if let Some(key) = self.sharing(expr, role) {
            if !self.addresses.insert(expr.address()) {
                self.repeated += self.program.ids().len() - start.made;
            }
            self.shared.insert(key, id);
        }
    }

    fn is_sum_of_pools(&self, op: &Op, operands: &[Id]) -> bool {
        let adds = matches!(op, Op::Value(ValueOp::Label(..)))
            || matches!(op, Op::Value(ValueOp::Sum(terms)) if terms.iter().all(|term| term.0 == Sign::Plus));
        matches!(op, Op::Pool(_))
            || (adds && operands.iter().all(|&term| self.program.about(term).is_sum_of_pools))
    }

    fn convert(&mut self, role: Role) {
        let Some(inner) = self.finished.last_mut() else { return };
        let ids = [*inner];
        let mut operands = Operands { program: &self.program, ids: ids.iter() };
        let op = match role {
            Role::Value => Op::Value(ValueOp::Total(operands.pool())),
            Role::Pool => Op::Pool(PoolOp::Members(vec![operands.value()])),
        };
        let about = About { name: None, ..self.program.about(*inner).clone() };
        *inner = self.program.push(op, about, &ids);
    }

    /// Doubling a roll sixty times in Rust makes sixty nodes, and must not make 2⁶⁰ here.
    fn sharing(&self, expr: &Expr, role: Role) -> Option<Sharing> {
        let slots =
            || expr.facts().free().iter().map(|(name, _)| slot_of(&self.scope, name)).collect();
        (self.program.ids().len() > SMALL && expr.is_shared())
            .then(|| (expr.address(), role, slots()))
    }
}

fn slot_of(scope: &[(&Text, Slot)], name: &Text) -> Option<Slot> {
    scope.iter().rfind(|(own, _)| *own == name).map(|(_, slot)| *slot)
}

impl Operands<'_> {
    fn value(&mut self) -> ValueId {
        let id = self.ids.next().and_then(|&id| self.program.as_value(id));
        id.expect("the operand was resolved as a value")
    }

    fn pool(&mut self) -> PoolId {
        let id = self.ids.next().and_then(|&id| self.program.as_pool(id));
        id.expect("the operand was resolved as a pool")
    }

    fn values(&mut self) -> Vec<ValueId> {
        (0..self.ids.len()).map(|_| self.value()).collect()
    }

    fn arg(&mut self, arg: &Arg) -> Arg<ValueId> {
        arg.map(&mut |_| self.value())
    }

    fn term(&mut self, sign: Sign) -> Term {
        match self.program[self.ids.as_slice()[0]] {
            Op::Pool(_) => Term::Pool(self.pool()),
            Op::Value(_) => Term::Member(sign, self.value()),
        }
    }

    /// A node that gave a name takes it out of the scope again.
    fn op(mut self, node: &Node, role: Role, scope: &mut Vec<(&Text, Slot)>) -> Op {
        let (value, pool) = (Op::Value, Op::Pool);
        match node {
            Node::Number(number) => value(ValueOp::Constant((*number).into())),
            Node::Text(text) => value(ValueOp::Constant(text.clone().into())),
            Node::Variable { value: number, .. } => value(ValueOp::Variable(*number)),
            Node::Local(name) => match (slot_of(scope, name), role) {
                (Some(slot), Role::Pool) => pool(PoolOp::Local(slot)),
                (Some(slot), Role::Value) => value(ValueOp::Local(slot)),
                (None, _) => value(ValueOp::Variable(None)),
            },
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
                modifiers: modifiers.iter().map(|own| own.map(&mut |_| self.value())).collect(),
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
            Node::Let { .. } => {
                self.ids.next();
                let (_, slot) = scope.pop().expect("its name was declared");
                value(ValueOp::Let { slot, body: self.value() })
            }
            Node::If { .. } => value(ValueOp::If {
                condition: self.value(),
                then: self.value(),
                otherwise: self.value(),
            }),
            Node::Case { arms, .. } => value(ValueOp::Case {
                subject: self.value(),
                arms: (arms.iter())
                    .map(|(test, _)| (test.map(&mut |_| self.value()), self.value()))
                    .collect(),
                otherwise: self.value(),
            }),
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
