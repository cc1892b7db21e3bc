//! The nodes that lead on to another state of a process.

use dice_core::internals::program::{Control, Id, Op, PoolOp, Program, ValueOp};
use dice_core::internals::rules::Unary;

/// By node. It is empty if the program has no functions.
#[derive(Default)]
pub(crate) struct Leads(Vec<Lead>);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lead {
    Nowhere,
    /// It may end in the call of a process, with at most something added to that, as `1 + f(n-1)` does.
    On,
    /// It may, and rolls dice on its way there, as `f(n-d6)` does.
    RollsOn,
}

impl Leads {
    #[inline]
    pub fn find(program: &Program) -> Self {
        if program.functions().is_empty() { Self::default() } else { Self::of_all(program, false) }
    }

    /// For best `play`, a choice is a state too, and a result may be multiplied as well as added to.
    pub(super) fn of_all(program: &Program, play: bool) -> Self {
        let mut leads = Self::default();
        program.ids().for_each(|id| leads.0.push(leads.of(program, id, play)));
        leads
    }

    #[inline]
    pub fn on(&self, id: impl Into<Id>) -> bool {
        self.0.get(id.into().index()).is_some_and(|&lead| lead != Lead::Nowhere)
    }

    /// Whether a node draws, other than by going on to another state.
    pub fn rolls(&self, program: &Program, id: Id) -> bool {
        if self.on(id) {
            self.0[id.index()] == Lead::RollsOn
        } else {
            !program.effects(id).is_certain()
        }
    }

    fn of(&self, program: &Program, id: Id, play: bool) -> Lead {
        let operands = || program.operands(id).iter().copied();
        let leads_on = match &program[id] {
            _ if play && program.choice(id).is_some() => true,
            Op::Value(ValueOp::Product(_)) if play => operands().any(|factor| self.on(factor)),
            Op::Value(ValueOp::Control(control)) => self.through(program, control),
            Op::Pool(PoolOp::Control(control)) => self.through(program, control),
            Op::Value(ValueOp::Sum(_) | ValueOp::Label(..) | ValueOp::Unary(Unary::Negate, _)) => {
                operands().any(|term| self.on(term))
            }
            Op::Value(_) | Op::Pool(_) => false,
        };
        match leads_on {
            false => Lead::Nowhere,
            true if operands().any(|operand| self.rolls(program, operand)) => Lead::RollsOn,
            true => Lead::On,
        }
    }

    fn through<B: Copy + Into<Id>>(&self, program: &Program, control: &Control<B>) -> bool {
        match *control {
            Control::Call { function, .. } => program[function].is_process,
            _ => control.branches().any(|branch| self.on(branch)),
        }
    }
}
