//! Following a body to its result, or to the call of its next state.

use dice_core::internals::program::{
    Bound, Control, FunctionId, Id, Op, PoolOp, Slot, ValueId, ValueOp,
};
use dice_core::internals::rules::{Comparison, Factor, Sign, Unary, cost};

use super::{Compiler, Mirror, Name, Purpose};
use crate::turn::{Call, Instruction, Register, Then};

/// What the sums around a node make of its result: in `1 - f(n)`, the gain is 1 and the sign is minus.
#[derive(Clone, Copy)]
pub(super) struct Around {
    gain: Register,
    sign: Sign,
    /// For best play, what the products around it multiply it by.
    scale: Option<Register>,
}

enum Lead {
    /// The node that gives the result from here.
    To(Id),
    Called,
}

impl Compiler<'_> {
    pub(super) fn unchanged(&mut self) -> Around {
        Around { gain: self.constant(0), sign: Sign::Plus, scale: None }
    }

    /// Compiles a node that gives the result of its function.
    pub(super) fn tail(&mut self, mut id: Id, mut around: Around) {
        // A chain of `let`s or of `else if`s may be long, so this is a loop.
        let mut hidden = Vec::new();
        loop {
            // Its settled arguments must be come to, since a choice may not have their names.
            self.fuel += usize::from(
                !self.settled.is_empty()
                    && matches!(
                        self.program[id],
                        Op::Value(ValueOp::Control(Control::Call { .. }))
                    ),
            );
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
            _ if self.purpose == Purpose::Play && self.program.choice(id).is_some() => {
                self.go_to_choice(id, *around);
                Some(Lead::Called)
            }
            Op::Value(ValueOp::Product(factors)) => self.multiplied(id, factors, around),
            Op::Value(ValueOp::Control(control)) => {
                Some(self.through(id, control, *around, hidden))
            }
            Op::Pool(PoolOp::Control(control)) => Some(self.through(id, control, *around, hidden)),
            &Op::Value(ValueOp::Label(inner, _)) => Some(Lead::To(inner.into())),
            // The roller nests such a call, and so a simulation must too.
            &Op::Value(ValueOp::Unary(Unary::Negate, inner))
                if self.purpose == Purpose::Play
                    || self.function.is_some()
                        && self.purpose == (Purpose::Odds { adds: true }) =>
            {
                (around.sign, self.adds) = (times(around.sign, Sign::Minus), true);
                Some(Lead::To(inner.into()))
            }
            Op::Value(ValueOp::Sum(terms)) => {
                let mut others = terms.clone();
                let (sign, leading) = others.remove(self.leading_term(terms, self.function)?);
                if let Some(rolled) = self.gather(&mut others) {
                    let rolled = self.scaled(*around, rolled, id);
                    around.gain = self.combine(around.gain, around.sign, rolled, id);
                }
                for (sign, term) in others {
                    let value = self.value(term);
                    let value = self.scaled(*around, value, term.into());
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
        self.enter((id, control), hidden, branch).map_or(Lead::Called, |last| Lead::To(last.into()))
    }

    /// The place of the one term that goes on with the process. Beside a call of the function itself, as
    /// in `craps + games(n-1)`, that of another is only something to add.
    pub(super) fn leading_term(
        &self,
        terms: &[(Sign, ValueId)],
        function: Option<FunctionId>,
    ) -> Option<usize> {
        let mut leading = (0..terms.len()).filter(|&at| self.leads.on(terms[at].1));
        match self.purpose {
            Purpose::Odds { adds: false } => None,
            Purpose::Odds { .. } | Purpose::Simulation if function.is_none() => None,
            Purpose::Odds { adds: true } | Purpose::Play => {
                self.one_of(leading.map(|at| (at, terms[at].1)), function)
            }
            // The other terms are worked out first, and must roll no dice out of turn.
            Purpose::Simulation => {
                leading.next_back().filter(|&at| self.program.ends_sum(terms, at))
            }
        }
    }

    /// The place of the one among some operands that goes on. In `best(1, d2) + f(n)` only the second could lead back.
    fn one_of(
        &self,
        leading: impl Iterator<Item = (usize, ValueId)> + Clone,
        function: Option<FunctionId>,
    ) -> Option<usize> {
        let looping =
            leading.clone().filter(|&(_, it)| !self.program.effects(it).may_be_tried_ahead());
        let found = only(leading).or_else(|| only(looping.clone())).or_else(|| {
            only(looping.filter(|&(_, it)| function.is_some_and(|ours| self.leads_to(it, ours))))
        });
        found.map(|(at, _)| at)
    }

    /// For best play: follows the factor that goes on, unless the result is then rounded or divides.
    fn multiplied(
        &mut self,
        id: Id,
        factors: &[(Factor, ValueId)],
        around: &mut Around,
    ) -> Option<Lead> {
        let leading =
            factors.iter().map(|factor| factor.1).enumerate().filter(|&(_, it)| self.leads.on(it));
        let at = self.one_of(leading, self.function)?;
        let is_exact = |(by, _): &(Factor, ValueId)| matches!(by, Factor::Times | Factor::Over);
        if factors[at].0 != Factor::Times || !factors[at..].iter().all(is_exact) {
            return None;
        }
        let mut scale = if at == 0 {
            self.constant(1)
        } else {
            self.chain(&factors[..at], Instruction::Factor)
        };
        for &(by, factor) in &factors[at + 1..] {
            let next = self.value(factor);
            scale = self.apply(|to| Instruction::Factor(by, to, scale, next), [factor; 2]);
        }
        around.scale = Some(self.scaled(*around, scale, id));
        Some(Lead::To(factors[at].1.into()))
    }

    fn scaled(&mut self, around: Around, value: Register, node: Id) -> Register {
        let Some(scale) = around.scale else { return value };
        self.apply(|to| Instruction::Factor(Factor::Times, to, scale, value), [node; 2])
    }

    /// For best play: goes on to an entry.
    pub(super) fn go_on(
        &mut self,
        entry: usize,
        arguments: Vec<Register>,
        around: Around,
        seen: Vec<Register>,
    ) {
        let sign = self.constant(if around.sign == Sign::Plus { 1 } else { -1 });
        let factor = self.scaled(around, sign, Id::default());
        self.call(Call { entry, arguments, then: Then::Scale { gain: around.gain, factor, seen } });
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

    fn end(&mut self, id: Id, around @ Around { gain, sign, .. }: Around) {
        if self.purpose == Purpose::Play
            && (self.program.as_value(id).is_none() || !self.program.effects(id).is_certain())
        {
            return self.end_with_mean(id, around);
        }
        let own = match self.program.as_value(id) {
            Some(value) => self.value(value),
            None => self.result_site(id),
        };
        let own = self.scaled(around, own, id);
        let result = self.combine(gain, sign, own, id);
        self.for_each_sign(|compiler, sign, offset| {
            let result = compiler.combine(offset, sign, result, id);
            compiler.push(Instruction::End(result));
        });
    }

    fn step(&mut self, id: Id, function: FunctionId, arguments: &[Bound], around: Around) {
        let (arguments, entry) = (self.arguments(function, arguments), self.entry(function));
        if self.purpose == Purpose::Play {
            return self.go_on(entry, arguments, around, Vec::new());
        }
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
