//! Sites, and what their answers depend on.

use std::collections::BTreeSet;

use dice_core::internals::program::{Bound, Id, Slot, Slots, ValueId};

use super::{Compiler, Name, Purpose};
use crate::turn::{Guard, Instruction, Part, Register, Site};
use crate::uses::{FEW_COUNTS, is_symbol_pool, may_have_many_counts, questions};

impl Compiler<'_> {
    pub(super) fn result_site(&mut self, id: Id) -> Register {
        self.site(Part::Result(id), &[id], 1)[0]
    }

    /// Whether the name of a total may stand for the answers about its dice, as in `let r = 2d:gsys_ability; …`.
    pub(super) fn stands_for_answers(&self, total: ValueId) -> bool {
        self.purpose != Purpose::Simulation && is_symbol_pool(self.program, total)
    }

    /// The names that the `let` of some dice gives.
    pub(super) fn name_site(&mut self, slot: Slot, value: Bound, body: Id) -> Vec<(Slot, Name)> {
        let (program, mut given, mut parts) = (self.program, vec![slot], vec![value.into()]);
        // A choice sees each hand, so nothing of the body is looked at.
        if self.purpose != Purpose::Simulation && !program[slot].uses.is_seen {
            let is_alone = |readers: &[ValueId]| {
                let has_many = |&later: &Slot| may_have_many_counts(program, later);
                self.names[slot.index()] == Name::Unknown
                    && (readers.len() < FEW_COUNTS
                        || readers.len() == FEW_COUNTS
                            && !self.rolled_within(body).iter().any(has_many))
            };
            match questions(program, slot).filter(|readers| is_alone(readers)) {
                Some(readers) => parts.extend(readers.iter().map(|&reader| Id::from(reader))),
                // The planner may look at all of the body, and roll later names with this one.
                None => {
                    let later = self.rolled_within(body);
                    parts.push(body);
                    self.rolls_ahead |= !later.is_empty();
                    given.extend(later);
                }
            }
        }
        let outputs =
            self.site(Part::Name { value, body, given: given.clone() }, &parts, given.len());
        given.into_iter().zip(outputs.into_iter().map(Name::Opaque)).collect()
    }

    /// The names that a run gives, and what follows its last `given`.
    pub(super) fn run_site(&mut self, run: Id) -> (Vec<(Slot, Name)>, Id) {
        let (program, (links, rest)) = (self.program, self.program.links(run));
        let mut given =
            Vec::from_iter(links.iter().flat_map(|link| program[link.id].slots().iter()));
        // After a pool, any name may stand for answers, since it may have been rolled with that.
        let is_plain = |slot: &&Slot| match program[**slot].bound {
            Some(Bound::Total(total)) => !self.stands_for_answers(total),
            bound => bound.is_none(),
        };
        let plain = given.iter().take_while(is_plain).count();
        if plain < given.len() {
            given.extend(self.rolled_within(rest));
            self.rolls_ahead = true;
        }
        let outputs = self.site(Part::Run(run, given.clone()), &[run], given.len());
        let name =
            |(at, output)| if at < plain { Name::Value(output) } else { Name::Opaque(output) };
        (given.into_iter().zip(outputs.into_iter().enumerate().map(name)).collect(), rest)
    }

    /// The names within a body that could be rolled ahead of their `let`s.
    fn rolled_within(&self, body: Id) -> Vec<Slot> {
        let rolls =
            |value| matches!(value, Bound::Pool(_)) || !self.program.effects(value).is_certain();
        let mut later = self.given_within(&[body]);
        later.retain(|&slot| {
            self.program[slot].bound.is_some_and(rolls)
                && !self.program[slot].uses.is_seen
                && matches!(self.names[slot.index()], Name::Unknown | Name::Opaque(_))
        });
        later
    }

    /// The names that are given within some nodes.
    fn given_within(&self, nodes: &[Id]) -> Vec<Slot> {
        let (mut pending, mut seen, mut given) = (nodes.to_vec(), BTreeSet::new(), Vec::new());
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                given.extend(self.program[id].slots().iter());
                pending.extend(self.program.operands(id));
            }
        }
        given
    }

    /// Adds a site whose answer depends on some `parts`, and gives its outputs.
    pub(super) fn site(&mut self, part: Part, parts: &[Id], outputs: usize) -> Vec<Register> {
        let read = parts.iter().flat_map(|&part| self.program.effects(part).names());
        let given = if let Part::Name { given, .. } | Part::Run(_, given) = &part {
            &given[..]
        } else {
            &[]
        };
        // In `let a = 2d6; …; let b = 2d6; wins(a, b) + b`, the `b` has been rolled before its `let` is come to.
        let mut ahead = if self.rolls_ahead { self.given_within(parts) } else { Vec::new() };
        ahead.retain(|slot| matches!(self.names[slot.index()], Name::Opaque(_)));
        let slots = Slots::from_iter(read.chain(given).chain(&ahead).copied());
        let names = Vec::from_iter(slots.as_slice().iter().filter_map(|&slot| {
            match self.names[slot.index()] {
                Name::Value(register) | Name::Opaque(register) => Some((slot, register)),
                Name::Unknown | Name::Outer => None,
            }
        }));
        let is_whole = !ahead.is_empty()
            || matches!(part, Part::Run(..) | Part::Choice(_))
            || matches!(part, Part::Name { body, .. } if parts.contains(&body));
        let mut key = Vec::new();
        if is_whole || parts.iter().any(|&part| self.add_key(part, &mut key).is_none()) {
            key = names.iter().map(|&(_, register)| register).collect();
        }
        key.retain(|register| !self.is_constant[register.index()]);
        key.sort_unstable();
        key.dedup();

        let outputs = Vec::from_iter((0..outputs).map(|_| self.register()));
        let next = self.push(Instruction::Site(self.turn.sites.len() as u32)) + 1;
        let (function, live) = (self.function, Vec::new());
        self.turn.sites.push(Site {
            part,
            function,
            names,
            key,
            outputs: outputs.clone(),
            next,
            live,
        });
        outputs
    }

    /// Adds the largest parts within a node that roll nothing, and any names that lie outside those.
    fn add_key(&mut self, id: Id, key: &mut Vec<Register>) -> Option<()> {
        let program = self.program;
        if let Some(slot) = program[id].local() {
            if let Name::Value(register) | Name::Opaque(register) = self.names[slot.index()] {
                key.push(register);
            }
            return Some(());
        }
        for &operand in program.operands(id) {
            let effects = program.effects(operand);
            let is_known = |name: &Slot| matches!(self.names[name.index()], Name::Value(_));
            let is_settled = effects.is_certain()
                && effects.is_movable()
                && program[operand].local().is_none()
                && effects.names().iter().all(is_known);
            match program.as_value(operand) {
                _ if effects.names().is_empty() => {}
                Some(value) if is_settled => key.push(self.within(|it| Some(it.guarded(value)))?),
                _ => self.within(|compiler| compiler.add_key(operand, key))?,
            }
        }
        Some(())
    }

    fn guarded(&mut self, value: ValueId) -> Register {
        let (start, from, result) = (self.here(), self.value(value), self.register());
        let end = self.push(Instruction::Copy(result, from)) + 1;
        self.turn.guards.push(Guard { code: start..end, result });
        result
    }

    pub(super) fn reads_opaque(&self, id: Id) -> bool {
        let names = self.program.effects(id).names().iter();
        names
            .map(|name| self.names[name.index()])
            .any(|name| matches!(name, Name::Opaque(_) | Name::Outer))
    }
}
