//! Which registers are still to be read, at each place where the code stops.
//!
//! Those are all that tell two ways of coming there apart. In `let r = d20; if r>=10 then f(n-2d6) else f(n)`, eleven
//! faces come to the `2d6`, and are one state, since `r` is not read again.

use super::{Instruction, Register, Then, Turn};

/// In order.
type Set = Vec<Register>;

impl Turn {
    /// Jumps only go forward, so one pass from the last instruction back is enough.
    pub(super) fn find_live(&mut self, is_constant: impl Fn(Register) -> bool) {
        let mut at_targets: Vec<Option<Set>> = vec![None; self.code.len() + 1];
        for instruction in &mut self.code {
            if let Some(&mut target) = instruction.target() {
                at_targets[target as usize] = Some(Set::new());
            }
        }
        let add = |live: &mut Set, registers: &[Register]| {
            for &register in registers.iter().filter(|&&register| !is_constant(register)) {
                if let Err(at) = live.binary_search(&register) {
                    live.insert(at, register);
                }
            }
        };
        let mut live = Set::new();
        for (at, mut instruction) in self.code.iter().copied().enumerate().rev() {
            if matches!(instruction, Instruction::Jump(_) | Instruction::End(_)) {
                live.clear();
            }
            if let Some(&mut target) = instruction.target() {
                add(&mut live, at_targets[target as usize].as_deref().unwrap_or_default());
            }
            match instruction {
                Instruction::Add(to, a, b)
                | Instruction::Subtract(to, a, b)
                | Instruction::Factor(_, to, a, b)
                | Instruction::Pick(_, to, a, b)
                | Instruction::Compare(_, to, a, b) => {
                    live.retain(|&register| register != to);
                    add(&mut live, &[a, b]);
                }
                Instruction::Copy(to, from) | Instruction::Unpack { to, tuple: from, .. } => {
                    live.retain(|&register| register != to);
                    add(&mut live, &[from]);
                }
                Instruction::Jump(_) => {}
                Instruction::JumpIf(_, a, b, _) => add(&mut live, &[a, b]),
                Instruction::JumpOnTruth(_, a, _) | Instruction::End(a) => add(&mut live, &[a]),
                Instruction::JumpUnless(test, subject, _) => {
                    let targets = self.tests[test as usize].args().filter_map(|arg| arg.computed());
                    targets.chain([&subject]).for_each(|&register| add(&mut live, &[register]));
                }
                Instruction::Site(site) => {
                    let site = &mut self.sites[site as usize];
                    live.retain(|register| !site.outputs.contains(register));
                    site.live.clone_from(&live);
                    add(&mut live, &site.key);
                    site.names.iter().for_each(|&(_, register)| add(&mut live, &[register]));
                }
                Instruction::Call(call) => {
                    let call = &mut self.calls[call as usize];
                    match &mut call.then {
                        &mut Then::Gain(gain) => {
                            live.clear();
                            add(&mut live, &[gain]);
                        }
                        Then::Scale { gain, factor, seen } => {
                            live.clear();
                            add(&mut live, &[*gain, *factor]);
                            add(&mut live, seen);
                        }
                        Then::Return { to, live: after, .. } => {
                            live.retain(|register| register != to);
                            after.clone_from(&live);
                        }
                    }
                    add(&mut live, &call.arguments);
                }
            }
            if let Some(set) = &mut at_targets[at] {
                set.clone_from(&live);
            }
        }
    }
}
