//! From a program to its odds, node by node. Parts that share no `let` name are independent.
//!
//! The planner keeps three things: the [names] in force, one [memo] of what it has solved, and the [calls]
//! that it is in the middle of. The other files are each a kind of node, or a [method](Method).
//!
//! It recurses once for each level of the roll, up to a [depth]. Its larger functions are
//! `#[inline(never)]` so that their locals are on the stack only where a roll has such a node.

mod answers;
mod arguments;
mod arithmetic;
mod binding;
mod calls;
mod cases;
mod ceiling;
mod certain;
mod choice;
mod combined;
mod contests;
mod decks;
mod depth;
mod each;
mod explore;
mod fold;
mod given;
mod group;
mod hands;
mod held;
mod leaves;
mod linear;
mod memo;
mod names;
mod picks;
mod play;
mod pools;
mod residue;
mod runaway;
mod tables;
mod together;

use std::rc::Rc;

use dice_core::internals::Subject;
use dice_core::internals::program::{Control, Id, Op, PoolOp, Program, ValueId, ValueOp};
use dice_core::internals::rules::{self, Arg};

use calls::Calls;
pub(crate) use ceiling::Ceilings;
use depth::Depth;
use explore::Turns;
use given::Conditions;
pub(crate) use given::too_rare;
use leaves::Leaves;
use memo::{Key, Memo};
use names::Names;
pub(crate) use play::{Found, Play, circular};
pub(crate) use runaway::largest_number;

use crate::algebra::Odds;
use crate::budget::{Budget, cost};
use crate::method::{Method, Methods};
use crate::pool::{Engine, KnownDice};
use crate::stop::{Attempt, Stop};
use crate::turn::Leads;

pub(crate) struct Planner<'a> {
    // What is to be solved, and with what. None of these changes, but that the engine numbers its dice.
    program: &'a Program,
    ceilings: &'a Ceilings,
    leads: Leads,
    budget: &'a Budget<'a>,
    engine: Engine<'a>,

    names: Names,
    memo: Memo,
    calls: Calls,
    turns: Turns,
    leaves: Leaves,
    depth: Depth,
    pub conditions: Conditions,
    /// If the roll has a choice.
    pub play: Option<Box<Play<'a>>>,
}

impl<'a> Planner<'a> {
    #[inline]
    pub fn new(engine: Engine<'a>, program: &'a Program, ceilings: &'a Ceilings) -> Self {
        Self {
            program,
            ceilings,
            leads: match engine.methods.allow(Method::Process) {
                true => Leads::find(program),
                false => Leads::default(),
            },
            budget: engine.budget,
            engine,
            names: Names::new(program),
            memo: Memo::default(),
            calls: Calls::default(),
            turns: Turns::default(),
            leaves: Leaves::default(),
            depth: Depth::default(),
            conditions: Conditions::default(),
            play: None,
        }
    }

    /// Gives up all but its game, and the dice that the hands in that are of.
    pub fn into_game(self) -> (Option<Box<Play<'a>>>, KnownDice) {
        (self.play, self.engine.into_dice())
    }

    /// The odds of the whole roll.
    #[inline]
    pub fn subject(&mut self, subject: &Subject) -> Attempt<Odds> {
        self.within_the_stack(|planner| match subject {
            Subject::Expr(_) => planner.solve(planner.program.root()),
            Subject::Combined(combined) => planner.combined(combined),
        })
    }

    #[inline]
    fn methods(&self) -> Methods<'a> {
        self.engine.methods
    }

    /// The odds of a node, for what its names now stand for.
    #[inline]
    fn solve(&mut self, id: ValueId) -> Attempt<Odds> {
        if self.is_certain(id) {
            return self.evaluate(id).map(Odds::certain);
        }
        self.budget.spend(100 + cost([self.names.varying(), 4]))?;
        if self.names.varying() == 0 { self.node(id) } else { self.node_with_names(id) }
    }

    /// The odds of a value, or of which [leaf](leaves) a choice of pools comes to.
    fn outcome(&mut self, id: Id) -> Attempt<Odds> {
        match (self.program.as_value(id), &self.program[id]) {
            (Some(value), _) => self.solve(value),
            (_, Op::Pool(PoolOp::Control(control))) if !self.is_leaf(id, control) => self
                .deeper(|planner| planner.control(id, control))
                .map_err(|stop| stop.or_at(self.program.about(id).span)),
            _ => self.leaf(id).map(Odds::certain),
        }
    }

    /// As [`Self::solve`], with no copy of odds that are remembered.
    #[inline(never)]
    fn solve_shared(&mut self, id: ValueId) -> Attempt<Rc<Odds>> {
        if !self.recurs(id) || self.answered(id).is_some() {
            return self.solve(id).map(Rc::new);
        }
        self.budget.spend(100)?;
        Ok(self.remembered(Key::Node(id), |planner| Ok(planner.node_apart(id)?.into()))?.odds)
    }

    /// Whether a node will be met again with its names standing for what they now do.
    #[inline]
    fn recurs(&self, id: ValueId) -> bool {
        let effects = self.program.effects(id);
        !effects.is_certain()
            && effects.names().len() < self.names.varying()
            && self.methods().allow(Method::Remember)
    }

    fn node_with_names(&mut self, id: ValueId) -> Attempt<Odds> {
        match self.answered(id) {
            Some(answer) => Ok(Odds::certain(answer)),
            None if self.recurs(id) => Ok(self.solve_shared(id)?.copy(self.budget)?),
            None => self.node_apart(id),
        }
    }

    /// Solves a node as one in which only the names that it reads vary.
    #[inline]
    fn node_apart(&mut self, id: ValueId) -> Attempt<Odds> {
        self.scope(|planner| {
            planner.names.vary(planner.program.effects(id).names().len());
            planner.node(id)
        })
    }

    #[inline]
    fn node(&mut self, id: ValueId) -> Attempt<Odds> {
        // Arithmetic may go on, as in `max(p) - d4`, since each question in it is either supposed or declined.
        let is_arithmetic = || {
            matches!(
                self.program[id],
                ValueOp::Sum(_) | ValueOp::Product(_) | ValueOp::Unary(..) | ValueOp::Extreme(..)
            )
        };
        if self.reads_unrolled(id) && !is_arithmetic() {
            return Err(Stop::Declined);
        }
        // An unrolled pool is gathered anew at each attempt, so odds that were put by would never be found.
        if self.depth.is_deep() && !self.calls.is_running() && !self.reads_unrolled(id) {
            return self.deep_node(id);
        }
        let odds = self.methods().part(self.program, id.into(), || {
            let odds = self.deeper(|planner| planner.by_kind(id));
            if self.budget.leeway().is_none() { odds } else { Ok(odds?.approximated(self.budget)?) }
        });
        odds.map_err(|stop| stop.or_at(self.program.about(id).span))
    }

    fn by_kind(&mut self, id: ValueId) -> Attempt<Odds> {
        match self.program[id] {
            ValueOp::Constant(ref value) => Ok(Odds::certain(value.clone())),
            ValueOp::Variable(number) => Ok(Odds::certain(number.unwrap_or_default().into())),
            ValueOp::Local(slot) => self.names.total(slot).map(Odds::certain),
            ValueOp::Label(inner, _) | ValueOp::Control(Control::Inlined { body: inner, .. }) => {
                self.solve(inner)
            }

            ValueOp::Total(pool) => self.total(id, pool),
            ValueOp::Ask { pool, .. } => self.read(id, pool),
            ValueOp::Symbols { of, ref names } => self.symbols(id, of, names),
            ValueOp::Wins(ours, theirs) => self.wins(ours, theirs),
            ValueOp::Fold { pool, start, function } => self.fold(pool, start, function),

            ValueOp::Control(ref control @ Control::Let { .. }) if self.may_have_residue(id) => {
                self.by_residue(id, control)
            }
            ValueOp::Control(ref control) => self.control(id.into(), control),
            ValueOp::Logic(logic, ref operands) => self.logic(logic, operands),

            ValueOp::Sum(ref terms) => self.sum(terms),
            ValueOp::Product(ref factors) => self.product(factors),
            ValueOp::Tuple(ref parts) => self.tuple(parts),
            ValueOp::Unary(operator, operand) => self.unary(operator, operand),
            ValueOp::Extreme(end, ref totals) => self.extreme(end, totals),
            ValueOp::Compare(comparison, left, right) => self.compare(comparison, left, right),
            ValueOp::Power(base, exponent) => {
                self.each_pair(base, &Arg::Computed(exponent), &rules::power)
            }
            ValueOp::Round { mode, value, ref places } => {
                self.each_pair(value, places, &|value, places| rules::round(mode, value, places))
            }
        }
    }
}
