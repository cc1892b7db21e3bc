//! Arithmetic and conditions.

use dice_core::internals::program::{Bound, Control, Id, ValueId, ValueOp};
use dice_core::internals::rules::{End, Factor, Logic, Sign, Unary, cost};

use super::{Compiler, Name, Purpose};
use crate::turn::{Instruction, Part, Register};

impl Compiler<'_> {
    /// The register that will hold the value of a node.
    pub(super) fn value(&mut self, id: ValueId) -> Register {
        if let Some(&settled) = self.settled.get(&id) {
            return settled;
        }
        let compiled = self.is_opened(id).then(|| self.within(|compiler| compiler.operation(id)));
        compiled.flatten().unwrap_or_else(|| self.result_site(id.into()))
    }

    /// Whether a node is worth taking apart. `hp - 2d6` is, since the `2d6` is then one table for every `hp`. But
    /// `d100 <= skill` is not, since its table has two rows where that of the `d100` has a hundred.
    fn is_opened(&self, id: ValueId) -> bool {
        let (effects, is_certain) =
            (self.program.effects(id), |id: Id| self.program.effects(id).is_certain());
        if self.purpose == Purpose::Simulation {
            return true;
        }
        effects.is_certain()
            || effects.names().iter().any(|name| self.varies(self.names[name.index()]))
                && match self.program[id] {
                    ValueOp::Compare(..) | ValueOp::Logic(..) | ValueOp::Unary(Unary::Not, _) => {
                        false
                    }
                    // The planner knows better what to do with several names for dice.
                    ValueOp::Control(Control::Let { value, body, .. }) => {
                        matches!(value, Bound::Total(_))
                            && (is_certain(value.into()) || is_certain(body.into()))
                    }
                    // One table for `max((a)d6, (b)d6)` has far fewer rows than two would have pairs.
                    ValueOp::Product(_) | ValueOp::Extreme(..) => {
                        self.program.operands(id).iter().filter(|&&it| !is_certain(it)).count() == 1
                    }
                    _ => true,
                }
    }

    fn varies(&self, name: Name) -> bool {
        match name {
            Name::Value(register) | Name::Opaque(register) => !self.is_constant[register.index()],
            Name::Unknown | Name::Outer => false,
        }
    }

    /// It gives `None`, and adds no code, for a node that has no instructions.
    fn operation(&mut self, id: ValueId) -> Option<Register> {
        let program = self.program;
        Some(match program[id] {
            ValueOp::Constant(ref value) => self.constant(value.clone()),
            ValueOp::Variable(number) => self.constant(number.unwrap_or_default()),
            ValueOp::Local(slot) => match self.names[slot.index()] {
                Name::Value(register) => register,
                Name::Unknown | Name::Opaque(_) | Name::Outer => return None,
            },
            ValueOp::Label(inner, _) if !self.reads_opaque(id.into()) => self.value(inner),
            ValueOp::Sum(ref terms) => {
                let (first, mut terms) = (terms[0].1, terms.clone());
                let start =
                    self.gather(&mut terms).unwrap_or_else(|| self.value(terms.remove(0).1));
                terms.into_iter().fold(start, |so_far, (sign, term)| {
                    let next = self.value(term);
                    self.add(so_far, sign, next, [first, term].map(Id::from))
                })
            }
            ValueOp::Product(ref factors) => {
                let divisions = factors.iter().filter(|(by, _)| *by != Factor::Times).count();
                self.steps += cost::FRACTION * divisions as u64;
                self.chain(factors, Instruction::Factor)
            }
            ValueOp::Extreme(end, ref all) => {
                self.chain(&Vec::from_iter(all.iter().map(|&it| (end, it))), Instruction::Pick)
            }
            ValueOp::Compare(how, a, b) => self.chain(&[(how, a), (how, b)], Instruction::Compare),
            ValueOp::Unary(unary @ (Unary::Negate | Unary::Abs), operand) => {
                let (zero, number) = (self.constant(0), self.value(operand));
                let negated = self.apply(|to| Instruction::Subtract(to, zero, number), [id; 2]);
                match unary {
                    Unary::Abs => {
                        self.apply(|to| Instruction::Pick(End::High, to, number, negated), [id; 2])
                    }
                    _ => negated,
                }
            }
            ValueOp::Logic(..) | ValueOp::Unary(Unary::Not, _) => {
                let (to, yes, no) = (self.register(), self.constant(1), self.constant(0));
                let if_not = self.logic(id, false)?;
                self.push(Instruction::Copy(to, yes));
                let done = self.push(Instruction::Jump(0));
                self.land(if_not);
                self.push(Instruction::Copy(to, no));
                self.land([done]);
                to
            }
            ValueOp::Control(ref control) => return self.control_value(id, control),
            ValueOp::Label(..)
            | ValueOp::Total(_)
            | ValueOp::Ask { .. }
            | ValueOp::Wins(..)
            | ValueOp::Fold { .. }
            | ValueOp::Power(..)
            | ValueOp::Round { .. }
            | ValueOp::Tuple(_)
            | ValueOp::Symbols { .. } => return None,
        })
    }

    /// Takes out the terms that roll dice, if there are several, and gives their sum. The `d6 + d8` of `n + d6 + d8` is
    /// then one table.
    pub(super) fn gather(&mut self, terms: &mut Vec<(Sign, ValueId)>) -> Option<Register> {
        let rolls = |(_, term): &(Sign, ValueId)| !self.program.effects(*term).is_certain();
        let rolled = Vec::from_iter(terms.iter().copied().filter(rolls));
        if rolled.len() < 2 || self.purpose == Purpose::Simulation {
            return None;
        }
        terms.retain(|term| !rolls(term));
        let parts = Vec::from_iter(rolled.iter().map(|&(_, term)| Id::from(term)));
        Some(self.site(Part::Sum(rolled), &parts, 1)[0])
    }

    pub(super) fn add(
        &mut self,
        a: Register,
        sign: Sign,
        b: Register,
        operands: [Id; 2],
    ) -> Register {
        match sign {
            Sign::Plus => self.apply(|to| Instruction::Add(to, a, b), operands),
            Sign::Minus => self.apply(|to| Instruction::Subtract(to, a, b), operands),
        }
    }

    /// The first operand's operator is not applied.
    pub(super) fn chain<T: Copy>(
        &mut self,
        links: &[(T, ValueId)],
        instruction: impl Fn(T, Register, Register, Register) -> Instruction,
    ) -> Register {
        let (first, start) = (links[0].1, self.value(links[0].1));
        links[1..].iter().fold(start, |so_far, &(operator, operand)| {
            let next = self.value(operand);
            self.apply(|to| instruction(operator, to, so_far, next), [first, operand])
        })
    }

    /// Gives the jumps that are taken if a condition has this `truth`. Otherwise the code goes straight on.
    pub(super) fn jumps(&mut self, condition: ValueId, truth: bool) -> Vec<u32> {
        let is_opened = self.is_opened(condition);
        let compiled = is_opened.then(|| self.within(|compiler| compiler.logic(condition, truth)));
        compiled.flatten().unwrap_or_else(|| {
            let number = self.value(condition);
            vec![self.emit(Instruction::JumpOnTruth(truth, number, 0), [condition; 2])]
        })
    }

    /// The same for a comparison, an `and`, an `or` or a `not`.
    fn logic(&mut self, condition: ValueId, truth: bool) -> Option<Vec<u32>> {
        Some(match self.program[condition] {
            ValueOp::Compare(how, left, right) => {
                let (a, b) = (self.value(left), self.value(right));
                let how = if truth { how } else { how.negated() };
                vec![self.emit(Instruction::JumpIf(how, a, b, 0), [condition; 2])]
            }
            ValueOp::Unary(Unary::Not, operand) => self.jumps(operand, !truth),
            ValueOp::Logic(logic, ref operands) => {
                // One true operand settles an `or`, and one false operand an `and`.
                let (settling, (&last, others)) = (logic == Logic::Or, operands.split_last()?);
                let mut settled =
                    Vec::from_iter(others.iter().flat_map(|&it| self.jumps(it, settling)));
                let jumps = self.jumps(last, truth);
                if settling != truth {
                    self.land(settled.drain(..));
                }
                [settled, jumps].concat()
            }
            _ => return None,
        })
    }
}
