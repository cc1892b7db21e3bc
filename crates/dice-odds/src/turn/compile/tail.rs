//! Following a body to its result, or to the call of its next state.

use dice_core::internals::program::{
    Bound, Control, FunctionId, Id, Op, PoolOp, Slot, ValueId, ValueOp,
};
use dice_core::internals::rules::{Comparison, Sign, Unary, cost};

use super::{Compiler, Mirror, Name, Purpose};
use crate::turn::{Call, Instruction, Register, Then};

/// What the sums around a node make of its result: in `1 - f(n)`, the gain is 1 and the sign is minus.
#[derive(Clone, Copy)]
pub(super) struct Around {
    gain: Register,
    sign: Sign,
}

enum Lead {
    /// The node that gives the result from here.
    To(Id),
    Called,
}

impl Compiler<'_> {
    pub(super) fn unchanged(&mut self) -> Around {
        Around { gain: self.constant(0), sign: Sign::Plus }
    }

    /// Compiles a node that gives the result of its function.
    pub(super) fn tail(&mut self, mut id: Id, mut around: Around) {
        // A chain of `let`s or of `else if`s may be long, so this is a loop.
        let mut hidden = Vec::new();
        loop {
            let step = |compiler: &mut Self| compiler.lead_on(id, &mut around, &mut hidden);
            match self.leads.on(id).then(|| self.within(step)).flatten() {
                Some(Lead::To(next)) => id = next,
                Some(Lead::Called) => break,
                None => break self.end(id, around),
            }
        }
        self.restore(hidden);
    }

    /// It gives `None`, and adds no code, if the node is an end after all.
    fn lead_on(
        &mut self,
        id: Id,
        around: &mut Around,
        hidden: &mut Vec<(Slot, Name)>,
    ) -> Option<Lead> {
        match &self.program[id] {
            _ if self.program.is_run(id) => (self.purpose != Purpose::Simulation).then(|| {
                let (given, rest) = self.run_site(id);
                self.give(given, hidden);
                Lead::To(rest)
            }),
            Op::Value(ValueOp::Control(control)) => {
                Some(self.through(id, control, *around, hidden))
            }
            Op::Pool(PoolOp::Control(control)) => Some(self.through(id, control, *around, hidden)),
            &Op::Value(ValueOp::Label(inner, _)) => Some(Lead::To(inner.into())),
            // The roller nests such a call, and so a simulation must too.
            &Op::Value(ValueOp::Unary(Unary::Negate, inner))
                if self.function.is_some() && self.purpose == (Purpose::Odds { adds: true }) =>
            {
                (around.sign, self.adds) = (times(around.sign, Sign::Minus), true);
                Some(Lead::To(inner.into()))
            }
            Op::Value(ValueOp::Sum(terms)) => {
                let mut others = terms.clone();
                let (sign, leading) = others.remove(self.leading_term(terms)?);
                if let Some(rolled) = self.gather(&mut others) {
                    around.gain = self.combine(around.gain, around.sign, rolled, id);
                }
                for (sign, term) in others {
                    let value = self.value(term);
                    around.gain =
                        self.combine(around.gain, times(around.sign, sign), value, term.into());
                }
                (self.steps, self.adds) = (self.steps + cost::MEMBER, true);
                around.sign = times(around.sign, sign);
                Some(Lead::To(leading.into()))
            }
            Op::Value(_) | Op::Pool(_) => None,
        }
    }

    fn through<B: Copy + Into<Id>>(
        &mut self,
        id: Id,
        control: &Control<B>,
        around: Around,
        hidden: &mut Vec<(Slot, Name)>,
    ) -> Lead {
        if let Control::Call { function, arguments } = control {
            self.step(id, *function, arguments, around);
        }
        let branch = &mut |compiler: &mut Self, branch: B| compiler.tail(branch.into(), around);
        self.enter(control, hidden, branch).map_or(Lead::Called, |last| Lead::To(last.into()))
    }

    /// The place of the one term that goes on with the process. Beside a call of the function itself, as
    /// in `craps + games(n-1)`, that of another is only something to add.
    fn leading_term(&self, terms: &[(Sign, ValueId)]) -> Option<usize> {
        let function = self.function?;
        let mut leading = (0..terms.len()).filter(|&at| self.leads.on(terms[at].1));
        match self.purpose {
            Purpose::Odds { adds: false } => None,
            Purpose::Odds { adds: true } => only(leading.clone())
                .or_else(|| only(leading.filter(|&at| self.leads_to(terms[at].1, function)))),
            // The other terms are worked out first, and must roll no dice out of turn.
            Purpose::Simulation => {
                leading.next_back().filter(|&at| self.program.ends_sum(terms, at))
            }
        }
    }

    /// Whether a term is a call of a function, perhaps within a `let` or a sum that has been put around it.
    fn leads_to(&self, mut term: ValueId, wanted: FunctionId) -> bool {
        loop {
            term = match self.program[term] {
                ValueOp::Control(Control::Call { function, .. }) => return function == wanted,
                ValueOp::Control(Control::Let { body, .. }) => body,
                ValueOp::Sum(ref terms) => {
                    match terms.iter().rfind(|(_, term)| self.leads.on(*term)) {
                        Some(&(_, last)) => last,
                        None => return false,
                    }
                }
                _ => return false,
            };
        }
    }

    fn end(&mut self, id: Id, Around { gain, sign }: Around) {
        let own = match self.program.as_value(id) {
            Some(value) => self.value(value),
            None => self.result_site(id),
        };
        let result = self.combine(gain, sign, own, id);
        self.for_each_sign(|compiler, sign, offset| {
            let result = compiler.combine(offset, sign, result, id);
            compiler.push(Instruction::End(result));
        });
    }

    fn step(&mut self, id: Id, function: FunctionId, arguments: &[Bound], around: Around) {
        let (arguments, entry) = (self.arguments(function, arguments), self.entry(function));
        let [zero, plus, minus] = [0, 1, -1].map(|number| self.constant(number));
        self.for_each_sign(|compiler, sign, offset| {
            let (gain, mirror) = match (sign, around.sign) {
                (Sign::Plus, Sign::Plus) => (around.gain, [plus, zero]),
                // A gain that varies would make more states, as in `d6 - f(n)`.
                (Sign::Plus, Sign::Minus) if compiler.is_constant[around.gain.index()] => {
                    (zero, [minus, around.gain])
                }
                (Sign::Plus, Sign::Minus) => (around.gain, [minus, zero]),
                (Sign::Minus, Sign::Plus) => {
                    (compiler.combine(zero, sign, around.gain, id), [minus, offset])
                }
                (Sign::Minus, Sign::Minus) => {
                    (compiler.combine(offset, sign, around.gain, id), [plus, zero])
                }
            };
            let mut arguments = arguments.clone();
            arguments.extend(mirror.into_iter().filter(|_| compiler.mirrors));
            compiler.call(Call { entry, arguments, then: Then::Gain(gain) });
        });
    }

    /// Compiles something for each sign that the present state may have, given its offset.
    fn for_each_sign(&mut self, mut compile: impl FnMut(&mut Self, Sign, Register)) {
        let zero = self.constant(0);
        let Some(Mirror { sign, offset }) = self.mirror else {
            return compile(self, Sign::Plus, zero);
        };
        let if_minus = self.push(Instruction::JumpIf(Comparison::Less, sign, zero, 0));
        compile(self, Sign::Plus, zero);
        self.land([if_minus]);
        compile(self, Sign::Minus, offset);
    }

    /// Adds or subtracts the value of a node. Adding it to no gain leaves it as it is, whatever kind of value it is.
    fn combine(&mut self, a: Register, sign: Sign, b: Register, node: Id) -> Register {
        if sign == Sign::Plus && a == self.constant(0) {
            b
        } else {
            self.add(a, sign, b, [node; 2])
        }
    }
}

fn times(a: Sign, b: Sign) -> Sign {
    if a == b { Sign::Plus } else { Sign::Minus }
}

fn only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|_| all.next().is_none())
}
