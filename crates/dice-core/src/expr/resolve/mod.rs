//! From an expression to its program. This is the one place that looks a name up, decides whether
//! a node is a pool or a value, or knows a node by its address.
//!
//! It keeps its own stack, so an expression of any depth can be resolved.

mod calls;
mod choices;
mod dice;
mod operands;

use std::collections::{BTreeMap, BTreeSet};

use calls::{Calls, Context};
use operands::{Found, Operands};

use super::need::{Grade, Need, uses};
use super::node::{Menu, Node, Sign};
use crate::program::{
    About, Bound, Control, Effects, Id, Op, PoolId, PoolOp, Program, Slot, SlotRange, ValueOp,
};
use crate::yields::Yields;
use crate::{Expr, Span, Text};

/// How many nodes may be made for parts that were resolved before. A shared part is resolved once
/// for each meaning that its names have, and a definition once for each way that it is used.
const MAX_REPEATED: usize = 1 << 18;
/// Until a program has this many nodes, resolving a shared part again is quicker than looking for it.
const SMALL: usize = 256;

/// Which kind of node is made.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Value,
    Pool,
}

#[derive(Clone, Copy)]
enum Job<'e> {
    /// Plans the jobs for a node's operands, and then for the node.
    Enter(&'e Expr, Need),
    /// The same for the body of a `let` or a `given`, which goes on with their run.
    Continue(&'e Expr, Need),
    /// Puts a [`Control::Run`] around the node that was last finished.
    CloseRun(&'e Expr),
    /// Makes a slot for the node that was last finished. Its name is not yet in force.
    Declare { name: &'e Text, need: Need },
    /// Makes a slot for each part of a tuple, likewise.
    DeclareParts(&'e [Text]),
    /// Makes a slot for the option of a choice, likewise.
    DeclareOption { name: &'e Text, need: Need },
    /// Gives the pool of a choice a slot, and finishes a node that reads it.
    NamePool(Need),
    /// Takes the last name out of force, until it is revealed again.
    Hide,
    /// Puts the last so many names that were declared in force.
    Reveal(usize),
    /// Goes into the body of a definition that is written out in the place of its call.
    Inline(Context<'e>),
    /// Makes a node of the operands that have been finished since it was entered.
    Leave(&'e Expr, Need, Start),
    /// Turns the node that was last finished into one that has this role, if it has not.
    Convert(Role),
}

/// How many nodes were waiting for a parent, how many had been made, and how many names were in
/// force, when one was entered.
#[derive(Clone, Copy)]
struct Start {
    finished: usize,
    made: usize,
    scope: usize,
}

/// A part that is shared, wanted in one way, and with one meaning for each of its names and calls.
type Sharing = (usize, Need, Vec<Option<Slot>>, usize);

struct Resolver<'e> {
    program: Program,
    jobs: Vec<Job<'e>>,
    /// The nodes that their parents have yet to take.
    finished: Vec<Id>,
    /// The names in force, innermost last.
    scope: Vec<(&'e Text, Slot)>,
    /// Those that are about to be. The second argument of a call cannot see the first parameter.
    declared: Vec<(&'e Text, Slot)>,
    shared: BTreeMap<Sharing, Id>,
    addresses: BTreeSet<usize>,
    repeated: usize,
    calls: Calls<'e>,
}

/// `None` if it is too large. A variable, a name or a call that has no value becomes an unknown
/// number.
pub(super) fn resolve(expr: &Expr) -> Option<Program> {
    Resolver::new(expr, true, &[Job::Enter(expr, Need::Total)]).run()
}

/// The program of a pool's total, with the pool. The total of `(2d6+d8)` would otherwise be a sum.
/// It looks into no definition, so that it says the same before and after they are given.
pub(crate) fn resolve_pool(expr: &Expr) -> Option<(Program, PoolId)> {
    let jobs = [Job::Convert(Role::Value), Job::Enter(expr, Need::Members)];
    let program = Resolver::new(expr, false, &jobs).run()?;
    let pool = program.as_pool(program.operands(program.root())[0])?;
    Some((program, pool))
}

impl Role {
    fn of(need: Need) -> Self {
        if need == Need::Total { Self::Value } else { Self::Pool }
    }
}

impl<'e> Resolver<'e> {
    /// The last job is done first.
    fn new(root: &Expr, follows_calls: bool, first_jobs: &[Job<'e>]) -> Self {
        // Enough for nearly every roll that is made at a table.
        const ROOM: usize = 12;
        let mut jobs = Vec::with_capacity(ROOM);
        jobs.extend_from_slice(first_jobs);
        let (program, finished) = (Program::with_capacity(ROOM), Vec::with_capacity(ROOM));
        let (scope, declared, shared, addresses, repeated) = Default::default();
        let calls = Calls::new(root, follows_calls);
        Self { program, jobs, finished, scope, declared, shared, addresses, repeated, calls }
    }

    fn run(mut self) -> Option<Program> {
        let root = self.work()?;
        let functions = self.functions()?;
        self.program.finish(root, functions);
        Some(self.program)
    }

    /// Does every job, and gives the node that they come to.
    fn work(&mut self) -> Option<Id> {
        while let Some(job) = self.jobs.pop() {
            match job {
                Job::Enter(expr, wanted) => {
                    self.jobs.extend(expr.facts().is_run.then_some(Job::CloseRun(expr)));
                    self.enter(expr, wanted);
                }
                Job::Continue(expr, wanted) => self.enter(expr, wanted),
                Job::CloseRun(expr) => self.close_run(expr),
                Job::Declare { name, need } => {
                    let value = *self.finished.last()?;
                    let is_pool = self.program.as_pool(value).is_some();
                    self.declare(
                        name,
                        Some(value),
                        if is_pool { need.max(Need::Loose) } else { Need::Total },
                    );
                }
                Job::DeclareParts(names) => {
                    names.iter().for_each(|name| self.declare(name, None, Need::Total))
                }
                Job::DeclareOption { name, need } => self.declare(name, None, need),
                Job::NamePool(need) => self.name_pool(need),
                Job::Hide => self.declared.extend(self.scope.pop()),
                Job::Reveal(names) => {
                    self.scope.extend(self.declared.drain(self.declared.len() - names..))
                }
                Job::Inline(context) => self.calls.enter(context),
                Job::Leave(expr, wanted, start) => self.leave(expr, wanted, start),
                Job::Convert(role) => self.convert(role),
            }
            if self.repeated > MAX_REPEATED {
                return None;
            }
        }
        self.finished.pop()
    }

    fn declare(&mut self, name: &'e Text, value: Option<Id>, need: Need) {
        let bound = value.map(|value| self.program.bound(value));
        let slot =
            self.program.declare(name.clone(), bound, need > Need::Total, need == Need::Dice);
        self.declared.push((name, slot));
    }

    fn enter(&mut self, expr: &'e Expr, wanted: Need) {
        let wanted = self.settled(expr, wanted);
        let role = self.role(expr, wanted);
        if role != Role::of(wanted) {
            self.jobs.push(Job::Convert(Role::of(wanted)));
        }
        match expr.node() {
            Node::Total(inner) => return self.jobs.push(Job::Enter(inner, Need::Total)),
            Node::Apart(run) => return self.jobs.push(Job::Enter(run, wanted)),
            Node::Bag(deck) => return self.jobs.push(Job::Enter(deck, Need::Faces)),
            _ => {}
        }
        if let Some(&known) = self.sharing(expr, wanted).and_then(|key| self.shared.get(&key)) {
            return self.finished.push(known);
        }
        let start = Start {
            finished: self.finished.len(),
            made: self.program.ids().len(),
            scope: self.scope.len(),
        };
        self.jobs.push(Job::Leave(expr, wanted, start));
        let first = self.jobs.len();
        self.plan_operands(expr, wanted);
        self.jobs[first..].reverse();
    }

    /// Decides [`Need::Either`]. Only here is it known whether `t+u` is of pools or of numbers.
    #[inline]
    fn settled(&self, expr: &Expr, wanted: Need) -> Need {
        if wanted != Need::Either {
            return wanted;
        }
        let is_pool = |name| self.slot_of(name).is_some_and(|slot| self.program[slot].is_pool);
        let mut parts =
            expr.facts().free().iter().filter(|(_, used)| used.shares == Some(Need::Either));
        if expr.facts().grade >= Grade::Members && parts.all(|(name, _)| is_pool(name)) {
            Need::Members
        } else {
            Need::Total
        }
    }

    #[inline]
    fn role(&self, expr: &'e Expr, wanted: Need) -> Role {
        self.own_role(expr).filter(|_| wanted != Need::Faces).unwrap_or(Role::of(wanted))
    }

    /// What a node is by its nature. A sum, a label or a choice is whichever is wanted.
    fn own_role(&self, expr: &'e Expr) -> Option<Role> {
        match expr.node() {
            Node::Dice { .. }
            | Node::Draw { .. }
            | Node::DefinedDice { .. }
            | Node::Bag(_)
            | Node::Range(..)
            | Node::Each { .. }
            | Node::Members(_)
            | Node::Repeat { .. }
            | Node::Modified { .. } => Some(Role::Pool),
            Node::Call { callee, .. } => {
                self.calls.table_of(callee).is_none().then_some(Role::Value)
            }
            Node::Sum(_)
            | Node::Label(..)
            | Node::Let { .. }
            | Node::Unpack { .. }
            | Node::Given { .. }
            | Node::Apart(_)
            | Node::If { .. }
            | Node::Choose { .. }
            | Node::Case { .. } => None,
            Node::Local(name)
                if self.slot_of(name).is_some_and(|slot| self.program[slot].is_pool) =>
            {
                Some(Role::Pool)
            }
            Node::Number(_)
            | Node::Text(_)
            | Node::Variable { .. }
            | Node::Local(_)
            | Node::Ask { .. }
            | Node::Wins(..)
            | Node::Fold { .. }
            | Node::Gather(_)
            | Node::Total(_)
            | Node::Product(_)
            | Node::Unary(..)
            | Node::Power(..)
            | Node::Round { .. }
            | Node::Extreme(..)
            | Node::Compare(..)
            | Node::Logic(..)
            | Node::Tuple(_)
            | Node::Symbols { .. } => Some(Role::Value),
        }
    }

    /// Adds the jobs for a node's operands, in the order of their draws.
    fn plan_operands(&mut self, expr: &'e Expr, wanted: Need) {
        if wanted == Need::Faces && self.faces_of(expr).is_some() {
            return self.plan_deck(expr);
        }
        let jobs = &mut self.jobs;
        match expr.node() {
            Node::Let { name, value, body } => {
                let need = body.facts().use_of(name).given(wanted);
                jobs.extend([
                    Job::Enter(value, need),
                    Job::Declare { name, need },
                    Job::Reveal(1),
                    Job::Continue(body, wanted),
                ]);
            }
            Node::Unpack { names, value, body } => {
                jobs.extend([Job::Enter(value, Need::Total), Job::DeclareParts(names)]);
                jobs.extend([Job::Reveal(names.len()), Job::Continue(body, wanted)]);
            }
            Node::Given { condition, body } => {
                jobs.extend([Job::Enter(condition, Need::Total), Job::Continue(body, wanted)])
            }
            Node::Each { names, pool, filter, body, .. } => {
                jobs.extend([
                    Job::Enter(pool, Need::Members),
                    Job::DeclareParts(names),
                    Job::Reveal(names.len()),
                ]);
                jobs.extend(filter.iter().chain([body]).map(|part| Job::Enter(part, Need::Total)));
            }
            Node::Choose { menu, branches, .. } if matches!(**menu, Menu::Among { .. }) => {
                self.plan_among(menu, branches, wanted)
            }
            Node::Gather(parts) => {
                jobs.extend(
                    parts.iter().flat_map(|part| {
                        [Job::Enter(part, Need::Either), Job::Convert(Role::Pool)]
                    }),
                );
            }
            Node::Draw { count, deck } => {
                jobs.extend(count.computed().map(|count| Job::Enter(count, Need::Total)));
                self.plan_deck(deck);
            }
            Node::Call { callee, arguments } => self.plan_call(callee, arguments, wanted),
            node => uses(node, |child, used| jobs.push(Job::Enter(child, used.given(wanted)))),
        }
    }

    fn leave(&mut self, expr: &'e Expr, wanted: Need, start: Start) {
        let role = self.role(expr, wanted);
        let dice = self.dice_op(expr, wanted, start.finished);
        let given = &self.scope[start.scope..];
        let found = match expr.node() {
            _ if dice.is_some() => None,
            Node::Local(name) => self.slot_of(name).map(Found::Slot),
            Node::Let { .. } => Some(Found::Slot(given[0].1)),
            Node::Unpack { names, .. } | Node::Each { names, .. } => Some(Found::Slots(
                SlotRange::new(given[0].1.index(), given[0].1.index() + names.len()),
            )),
            Node::Gather(_) => {
                self.make(expr, Role::Pool, Found::Nothing, start.finished);
                Some(Found::Nothing)
            }
            Node::Choose { .. } => Some(self.leave_choice(expr, role, start)),
            Node::Call { .. } | Node::Fold { .. } => self.leave_call(expr, wanted, start),
            _ => Some(Found::Nothing),
        };
        self.scope.truncate(start.scope);
        let id = match found {
            Some(found) => self.make(expr, role, found, start.finished),
            None => {
                self.push(expr, dice.unwrap_or(Op::Value(ValueOp::Variable(None))), start.finished)
            }
        };
        if let Some(key) = self.sharing(expr, wanted) {
            if !self.addresses.insert(expr.address()) && !self.calls.is_inlining() {
                self.repeated += self.program.ids().len() - start.made;
            }
            self.shared.insert(key, id);
        }
    }

    #[inline(never)]
    fn close_run(&mut self, expr: &Expr) {
        let first = self.finished.len() - 1;
        let op = match self.program.bound(self.finished[first]) {
            Bound::Total(body) => Op::Value(ValueOp::Control(Control::Run { body })),
            Bound::Pool(body) => Op::Pool(PoolOp::Control(Control::Run { body })),
        };
        self.push(expr, op, first);
    }

    /// Makes one node of those that are finished from `first` on.
    #[inline]
    fn make(&mut self, expr: &Expr, role: Role, found: Found, first: usize) -> Id {
        let operands = Operands { program: &self.program, ids: self.finished[first..].iter() };
        self.push(expr, operands.op(expr.node(), role, found), first)
    }

    #[inline]
    fn push(&mut self, expr: &Expr, op: Op, first: usize) -> Id {
        let (facts, ids, offset) = (expr.facts(), &self.finished[first..], self.calls.offset());
        let (yields, has_dice, draws) = match (expr.node(), &op) {
            // Its expression is the die.
            (_, Op::Pool(PoolOp::Bag(_))) => {
                (facts.yields.pooled(None), facts.faces_draw, facts.faces_draw)
            }
            (Node::Gather(_), Op::Pool(_)) => (Yields::ANYTHING, facts.has_dice, facts.draws),
            _ => (facts.yields, facts.has_dice, facts.draws),
        };
        let about = About {
            span: expr.span().map(|span| Span::new(span.start() + offset, span.end() + offset)),
            yields,
            has_dice,
            effects: Effects::of_dice(draws, facts.is_endless),
            is_sum_of_pools: self.is_sum_of_pools(&op, ids),
            name: None,
        };
        let id = self.program.push(op, about, ids);
        self.finished.truncate(first);
        self.finished.push(id);
        id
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
        let op = match (role, &self.program[*inner]) {
            (Role::Value, Op::Pool(_)) => Op::Value(ValueOp::Total(operands.pool())),
            (Role::Pool, Op::Value(_)) => Op::Pool(PoolOp::Members(vec![operands.value()])),
            (Role::Value, Op::Value(_)) | (Role::Pool, Op::Pool(_)) => return,
        };
        let about = About { name: None, ..self.program.about(*inner).clone() };
        *inner = self.program.push(op, about, &ids);
    }

    /// Doubling a roll sixty times in Rust makes sixty nodes, and must not make 2⁶⁰ here.
    fn sharing(&self, expr: &Expr, wanted: Need) -> Option<Sharing> {
        let slots = || expr.facts().free().iter().map(|(name, _)| self.slot_of(name)).collect();
        (self.program.ids().len() > SMALL && expr.is_shared())
            .then(|| (expr.address(), wanted, slots(), self.calls.table_address()))
    }

    fn slot_of(&self, name: &Text) -> Option<Slot> {
        self.scope.iter().rfind(|(bound, _)| *bound == name).map(|(_, slot)| *slot)
    }
}
