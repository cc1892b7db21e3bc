//! Running the code of a turn. Each instruction has a quick way for whole numbers, and all share one slow way.

use std::ops::{Index, IndexMut};

use dice_core::internals::bulk;
use dice_core::internals::program::Program;
use dice_core::internals::rules::{self, Factor, Sign};
use dice_core::{Error, ErrorKind, Number, Result, Value};

use super::{Instruction, Register, Turn, Values, Word};

/// The registers of a turn that is being run.
#[derive(Debug)]
pub struct Machine<'t> {
    /// Its code.
    pub turn: &'t Turn,
    /// What that was compiled from.
    pub program: &'t Program,
    registers: Vec<Word>,
    passed: Vec<Word>,
    /// What its odd words stand for.
    pub values: Values,
    /// How many instructions it has run, and the work of those that took the slow way. Its user takes these.
    pub instructions: u64,
    /// See `instructions`.
    pub slow_work: u64,
}

/// What a [`Machine`] holds, for another to go on with.
#[derive(Debug)]
pub(crate) struct Memory(Vec<Word>, Values);

/// Why the code stopped.
#[derive(Clone, Copy, Debug)]
pub enum Exit {
    /// At the site of this number.
    Site(usize),
    /// At the call of this number.
    Call(usize),
    /// With its result.
    End(Word),
}

impl<'t> Machine<'t> {
    /// The turn must be of the program.
    pub fn new(turn: &'t Turn, program: &'t Program) -> Self {
        Self::resume(turn, program, Memory(turn.registers.clone(), turn.values.clone()))
    }

    pub(crate) fn into_memory(self) -> Memory {
        Memory(self.registers, self.values)
    }

    pub(crate) fn resume(
        turn: &'t Turn,
        program: &'t Program,
        Memory(registers, values): Memory,
    ) -> Self {
        Self { turn, program, registers, passed: Vec::new(), values, instructions: 0, slow_work: 0 }
    }

    /// The words of some registers.
    #[inline]
    pub fn read<'r>(&'r self, registers: &'r [Register]) -> impl Iterator<Item = Word> + Clone {
        registers.iter().map(|&register| self[register])
    }

    /// Gives each of some registers a word.
    #[inline]
    pub fn write(&mut self, registers: &[Register], words: &[Word]) {
        registers.iter().zip(words).for_each(|(&register, &word)| self[register] = word);
    }

    /// Gives each parameter the word of its argument, and tells whether all are whole numbers.
    #[inline(always)]
    pub fn pass(&mut self, arguments: &[Register], parameters: &[Register]) -> bool {
        // An argument may be another parameter, as in `race(b, a)`, so all are read first.
        #[inline(always)]
        fn at_once<const N: usize>(all: &mut [Word], from: &[Register], to: &[Register]) -> bool {
            let words: [Word; N] = std::array::from_fn(|at| all[from[at].index()]);
            (0..N).for_each(|at| all[to[at].index()] = words[at]);
            words.iter().fold(0, |bits, word| bits | word.0) & 1 == 0
        }
        match arguments.len() {
            1 => at_once::<1>(&mut self.registers, arguments, parameters),
            2 => at_once::<2>(&mut self.registers, arguments, parameters),
            3 => at_once::<3>(&mut self.registers, arguments, parameters),
            4 => at_once::<4>(&mut self.registers, arguments, parameters),
            5 => at_once::<5>(&mut self.registers, arguments, parameters),
            6 => at_once::<6>(&mut self.registers, arguments, parameters),
            _ => {
                let Self { registers, passed, .. } = self;
                passed.clear();
                passed.extend(arguments.iter().map(|from| registers[from.index()]));
                parameters
                    .iter()
                    .zip(&*passed)
                    .for_each(|(to, &word)| registers[to.index()] = word);
                passed.iter().all(|word| word.as_whole().is_some())
            }
        }
    }

    /// Runs the code from an instruction on.
    #[inline(always)]
    pub fn run(&mut self, mut next: u32) -> Result<Exit> {
        let (code, mut instructions) = (&self.turn.code[..], 0);
        let exit = loop {
            let (at, registers) = (next, &mut self.registers[..]);
            (next, instructions) = (next + 1, instructions + 1);
            let wholes = |a: Register, b: Register| {
                let (a, b) = (registers[a.index()].0, registers[b.index()].0);
                ((a | b) & 1 == 0).then_some((a, b))
            };
            let (to, quick) = match code[at as usize] {
                Instruction::Add(to, a, b) => (to, registers[a.index()].plus(registers[b.index()])),
                Instruction::Subtract(to, a, b) => {
                    (to, wholes(a, b).and_then(|(a, b)| a.checked_sub(b)).map(Word))
                }
                Instruction::Factor(by, to, a, b) => {
                    (to, wholes(a, b).and_then(|(a, b)| factor(by, a >> 1, b >> 1)))
                }
                Instruction::Pick(end, to, a, b) => {
                    (to, wholes(a, b).map(|(a, b)| Word(end.pick(a, b))))
                }
                Instruction::Compare(how, to, a, b) => {
                    (to, wholes(a, b).map(|(a, b)| Word::truth(how.holds(a.cmp(&b)))))
                }
                Instruction::Copy(to, from) => (to, Some(registers[from.index()])),
                Instruction::Unpack { to, .. } => (to, None),
                Instruction::Jump(target) => {
                    next = target;
                    continue;
                }
                Instruction::JumpIf(how, a, b, target) => {
                    match wholes(a, b) {
                        Some((a, b)) if how.holds(a.cmp(&b)) => next = target,
                        Some(_) => {}
                        None => next = self.slowly(at)?,
                    }
                    continue;
                }
                Instruction::JumpOnTruth(truth, number, target) => {
                    match wholes(number, number) {
                        Some((number, _)) if (number != 0) == truth => next = target,
                        Some(_) => {}
                        None => next = self.slowly(at)?,
                    }
                    continue;
                }
                Instruction::JumpUnless(..) => {
                    next = self.slowly(at)?;
                    continue;
                }
                Instruction::Site(site) => break Exit::Site(site as usize),
                Instruction::Call(call) => break Exit::Call(call as usize),
                Instruction::End(result) => break Exit::End(registers[result.index()]),
            };
            match quick {
                Some(word) => self.registers[to.index()] = word,
                None => next = self.slowly(at)?,
            }
        };
        self.instructions += instructions;
        Ok(exit)
    }

    /// Gives the instruction to go on from, if the one that has failed was only for a site's key.
    #[cold]
    pub fn recover(&mut self, failed: u32, error: Error) -> Result<u32> {
        let may_pass = !matches!(error.kind(), ErrorKind::Limit | ErrorKind::Cancelled);
        may_pass.then(|| self.pass_guard(failed)).flatten().ok_or(error)
    }

    #[cold]
    pub(crate) fn pass_guard(&mut self, failed: u32) -> Option<u32> {
        self.slow_work += 200 + self.turn.guards.len() as u64;
        let guard = self.turn.guards.iter().find(|guard| guard.code.contains(&failed))?;
        self[guard.result] = Word::FAILED;
        Some(guard.code.end)
    }

    /// Runs one instruction on any values, and gives the next.
    #[inline(never)]
    fn slowly(&mut self, at: u32) -> Result<u32> {
        let mut is_first_a_number = None;
        self.by_the_rules(at, &mut is_first_a_number).or_else(|error| {
            let operand =
                self.turn.operands[at as usize][usize::from(is_first_a_number == Some(true))];
            self.recover(at, error.or_at(self.program.about(operand).span))
        })
    }

    fn by_the_rules(&mut self, at: u32, is_first_a_number: &mut Option<bool>) -> Result<u32> {
        let mut value = |register: Register| {
            let value = self.values.value(self.registers[register.index()]);
            self.slow_work += 40 + 2 * bulk(&value);
            is_first_a_number.get_or_insert(value.as_number().is_some());
            value
        };
        let number = |value: Value| Number::try_from(&value);
        let jump = |is_taken: bool, target: u32| Ok(if is_taken { target } else { at + 1 });
        let (to, result) = match self.turn.code[at as usize] {
            Instruction::Add(to, a, b) => (to, Sign::Plus.apply_to_values(&value(a), &value(b))?),
            Instruction::Subtract(to, a, b) => {
                (to, Sign::Minus.apply_to_values(&value(a), &value(b))?)
            }
            Instruction::Factor(by, to, a, b) => {
                (to, by.apply(number(value(a))?, number(value(b))?)?.into())
            }
            Instruction::Pick(end, to, a, b) => {
                (to, end.pick(number(value(a))?, number(value(b))?).into())
            }
            Instruction::Compare(how, to, a, b) => {
                (to, how.of_values(&value(a), &value(b))?.into())
            }
            Instruction::Unpack { to, tuple, part, parts } => {
                (to, rules::unpack(&value(tuple), parts.into())?[usize::from(part)].clone())
            }
            Instruction::JumpIf(how, a, b, target) => {
                return jump(how.of_values(&value(a), &value(b))?, target);
            }
            Instruction::JumpOnTruth(truth, a, target) => {
                return jump((number(value(a))? != Number::ZERO) == truth, target);
            }
            Instruction::JumpUnless(test, subject, target) => {
                let subject = value(subject);
                let test =
                    self.turn.tests[test as usize].settle::<Error>(&mut |&it| Ok(value(it)))?;
                return jump(!test.matches(&subject)?, target);
            }
            Instruction::Copy(..)
            | Instruction::Jump(_)
            | Instruction::Site(_)
            | Instruction::Call(_)
            | Instruction::End(_) => unreachable!("it looks at no value"),
        };
        self[to] = self.values.word(result);
        Ok(at + 1)
    }
}

/// It declines whatever is not plainly a whole number.
#[inline]
fn factor(by: Factor, a: i64, b: i64) -> Option<Word> {
    Word::whole(match by {
        Factor::Times => a.checked_mul(b)?,
        Factor::OverDown if b > 0 => a.div_euclid(b),
        Factor::Modulo if b > 0 => a.rem_euclid(b),
        _ => return None,
    })
}

impl Index<Register> for Machine<'_> {
    type Output = Word;

    #[inline]
    fn index(&self, register: Register) -> &Word {
        &self.registers[register.index()]
    }
}

impl IndexMut<Register> for Machine<'_> {
    #[inline]
    fn index_mut(&mut self, register: Register) -> &mut Word {
        &mut self.registers[register.index()]
    }
}
