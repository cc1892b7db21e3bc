//! Names, choices and calls.

use dice_core::internals::program::{Bound, Control, FunctionId, Id, PoolId, Slot, ValueId};
use dice_core::internals::rules::{Arg, Comparison, Test, cost};

use super::{Compiler, Name, Purpose};
use crate::turn::{Call, Instruction, Part, Register, Then};
use crate::uses::questions;

impl Compiler<'_> {
    /// Compiles each branch but the last, and gives that. `branch` must not let the code go straight on. The names
    /// that it gives are noted in `hidden`, with what they stood for. It gives `None` for a call or a run.
    pub(super) fn enter<B: Copy + Into<Id>>(
        &mut self,
        (id, control): (Id, &Control<B>),
        hidden: &mut Vec<(Slot, Name)>,
        branch: &mut dyn FnMut(&mut Self, B),
    ) -> Option<B> {
        Some(match *control {
            Control::Let { slot, value, body } => {
                let given = self.given_by(slot, value, body.into());
                self.give(given, hidden);
                body
            }
            Control::Unpack { slots, value, body } => {
                let (tuple, parts) = (self.value(value), slots.iter().len() as u16);
                for (slot, part) in slots.iter().zip(0..) {
                    let to =
                        self.apply(|to| Instruction::Unpack { to, tuple, part, parts }, [value; 2]);
                    self.give([(slot, Name::Value(to))], hidden);
                }
                body
            }
            Control::If { condition, then, otherwise } => {
                let if_not = self.jumps(condition, false);
                branch(self, then);
                self.land(if_not);
                otherwise
            }
            Control::Case { subject, ref arms, otherwise } => {
                let value = self.value(subject);
                for (test, then) in arms {
                    let if_not = self.unless(subject, value, test);
                    branch(self, *then);
                    self.land(if_not);
                }
                otherwise
            }
            Control::Choose { ref branches, .. } => {
                branches[self
                    .follow_choice(id, hidden, &mut |compiler, at| branch(compiler, branches[at]))]
            }
            Control::Inlined { body, .. } => body,
            Control::Run { .. } | Control::Given { .. } | Control::Call { .. } => return None,
        })
    }

    pub(super) fn give(
        &mut self,
        names: impl IntoIterator<Item = (Slot, Name)>,
        hidden: &mut Vec<(Slot, Name)>,
    ) {
        for (slot, name) in names {
            hidden.push((slot, std::mem::replace(&mut self.names[slot.index()], name)));
        }
    }

    /// The function's other names stand for nothing, although it may be within a call of itself.
    pub(super) fn give_parameters(
        &mut self,
        id: FunctionId,
        registers: &[Register],
        hidden: &mut Vec<(Slot, Name)>,
    ) {
        let function = &self.program[id];
        let parameters = function.parameters.iter().zip(registers);
        let parameters =
            Vec::from_iter(parameters.map(|(slot, &it)| (slot, self.name_for(slot, it))));
        self.give(function.slots.iter().map(|slot| (slot, Name::Unknown)), hidden);
        self.give(parameters, hidden);
    }

    pub(super) fn restore(&mut self, hidden: Vec<(Slot, Name)>) {
        hidden.into_iter().rev().for_each(|(slot, name)| self.names[slot.index()] = name);
    }

    /// The names that a `let` gives.
    fn given_by(&mut self, slot: Slot, value: Bound, body: Id) -> Vec<(Slot, Name)> {
        match (self.names[slot.index()], value) {
            // It was rolled together with an earlier pool.
            (Name::Outer | Name::Value(_), _) => Vec::new(),
            (Name::Unknown, Bound::Total(total))
                if self.program[slot].uses.is_seen || !self.stands_for_answers(total) =>
            {
                vec![(slot, Name::Value(self.value(total)))]
            }
            _ => self.name_site(slot, value, body),
        }
    }

    /// Gives the jumps that are taken if a value fails a test.
    fn unless(&mut self, subject: ValueId, value: Register, test: &Test<ValueId>) -> Vec<u32> {
        self.steps += 1;
        let test = test.map(&mut |&target| self.value(target));
        let mut compare = |how: Comparison, target: &Arg<Register>| {
            let target = match *target {
                Arg::Written(number) => self.constant(number),
                Arg::Computed(register) => register,
            };
            self.emit(Instruction::JumpIf(how.negated(), value, target, 0), [subject; 2])
        };
        match &test {
            Test::Compare(how, target) => vec![compare(*how, target)],
            Test::Between(low @ Arg::Written(_), high @ Arg::Written(_)) => {
                vec![compare(Comparison::AtLeast, low), compare(Comparison::AtMost, high)]
            }
            Test::Between(..) | Test::OneOf(_) | Test::Among(_) | Test::Matched { .. } => {
                self.turn.tests.push(test);
                let test = self.turn.tests.len() as u32 - 1;
                vec![self.emit(Instruction::JumpUnless(test, value, 0), [subject; 2])]
            }
        }
    }

    pub(super) fn control_value(
        &mut self,
        id: ValueId,
        control: &Control<ValueId>,
    ) -> Option<Register> {
        if let Control::Call { function, arguments } = control {
            return self.call_value(*function, arguments);
        }
        if matches!(control, Control::Choose { .. }) && self.purpose == Purpose::Play {
            return None;
        }
        let (mut hidden, mut joins, mut shared) = (Vec::new(), Vec::new(), None);
        let last = self.enter((id.into(), control), &mut hidden, &mut |compiler, branch| {
            let (from, to) =
                (compiler.value(branch), *shared.get_or_insert_with(|| compiler.register()));
            compiler.push(Instruction::Copy(to, from));
            joins.push(compiler.push(Instruction::Jump(0)));
        });
        let from = self.value(last?);
        self.restore(hidden);
        shared.inspect(|&to| _ = self.push(Instruction::Copy(to, from)));
        self.land(joins);
        Some(shared.unwrap_or(from))
    }

    /// A call that is not the last thing done. A function that is no process is written out, as `jump` is in
    /// `let n = jump(s+d6); …`.
    fn call_value(&mut self, id: FunctionId, arguments: &[Bound]) -> Option<Register> {
        let (function, is_simulated) = (&self.program[id], self.purpose == Purpose::Simulation);
        let body = self.program.as_value(function.body)?;
        if function.is_process {
            return is_simulated.then(|| {
                let mut arguments = self.arguments(id, arguments);
                arguments.extend(
                    self.mirrors
                        .then(|| [self.constant(1), self.constant(0)])
                        .into_iter()
                        .flatten(),
                );
                let (entry, to, next) = (self.entry(id), self.register(), self.here() + 1);
                self.call(Call {
                    entry,
                    arguments,
                    then: Then::Return { to, next, live: Vec::new() },
                });
                to
            });
        }
        let has_pools = arguments.iter().any(|argument| matches!(argument, Bound::Pool(_)));
        if !is_simulated && (has_pools || !self.program.effects(body).is_certain()) {
            return None;
        }
        let (arguments, mut hidden) = (self.arguments(id, arguments), Vec::new());
        self.give_parameters(id, &arguments, &mut hidden);
        self.charge_for_call(id);
        let caller = self.function.replace(id);
        let result = self.value(body);
        self.function = caller;
        self.restore(hidden);
        Some(result)
    }

    pub(super) fn arguments(&mut self, function: FunctionId, arguments: &[Bound]) -> Vec<Register> {
        let parameters = self.program[function].parameters.iter();
        let argument = |(parameter, argument): (Slot, &Bound)| match *argument {
            Bound::Total(value) => self.value(value),
            Bound::Pool(pool) => self.passed_as_it_is(parameter, pool).unwrap_or_else(|| {
                self.site(Part::Argument(parameter, pool), &[pool.into()], 1)[0]
            }),
        };
        parameters.zip(arguments).map(argument).collect()
    }

    /// The register of a name for a hand, if a parameter would keep the same of that hand.
    fn passed_as_it_is(&self, parameter: Slot, pool: PoolId) -> Option<Register> {
        let (program, name) = (self.program, self.program[Id::from(pool)].local()?);
        let Name::Opaque(register) = self.names[name.index()] else { return None };
        let kept = |slot: Slot| (program[slot].uses.ordered, program[slot].uses.draws);
        let is_same = kept(name) == kept(parameter) && questions(program, parameter).is_none();
        (is_same && self.purpose != Purpose::Simulation).then_some(register)
    }

    pub(super) fn call(&mut self, call: Call) {
        self.turn.calls.push(call);
        self.push(Instruction::Call(self.turn.calls.len() as u32 - 1));
    }

    pub(super) fn charge_for_call(&mut self, function: FunctionId) {
        self.steps +=
            cost::CALL + (cost::MEMBER + 2) * self.program[function].slots.iter().len() as u64;
    }
}
