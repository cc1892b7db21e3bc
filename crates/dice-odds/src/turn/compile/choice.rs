//! Choices. For the odds, one is a site that says which option is taken. For best play it is an entry of its own,
//! whose parameters are all that its options read, and so it is a state with a move for each option.

use dice_core::internals::program::{
    Bound, Choice, Control, Id, Op, Program, Slot, Slots, ValueId, ValueOp,
};
use dice_core::internals::rules::{Comparison, Menu};

use super::tail::Around;
use super::{Compiler, Name};
use crate::turn::{Entry, Instruction, Part, Register, Role, Turn, Word};

impl Turn {
    /// The entry by which best play asks about a choice. The doors follow the roll's own entry, and the choices follow them.
    #[inline]
    pub(crate) fn door(program: &Program, choice: Id) -> usize {
        1 + program.choices().partition_point(|&it| it < choice)
    }
}

impl Compiler<'_> {
    /// Compiles each branch but the last, and gives the place of that.
    #[inline(never)]
    pub(super) fn follow_choice(
        &mut self,
        id: Id,
        hidden: &mut Vec<(Slot, Name)>,
        branch: &mut dyn FnMut(&mut Self, usize),
    ) -> usize {
        let (choice, outputs) = (self.choice(id), self.site(Part::Choice(id), &[id], 2));
        if let Some(name) = choice.name() {
            self.give([(name, self.name_for(name, outputs[1]))], hidden);
        }
        for place in 0..choice.branches.len() - 1 {
            let number = self.constant(place as i64);
            let if_not =
                self.push(Instruction::JumpIf(Comparison::NotEqual, outputs[0], number, 0));
            branch(self, place);
            self.land([if_not]);
        }
        choice.branches.len() - 1
    }

    /// Adds the entries that best play needs besides those of functions: a door to each choice, and then the others.
    #[inline(never)]
    pub(super) fn add_choices(&mut self) {
        for &id in self.program.choices() {
            self.add_entry(id, Role::Door(id), self.program.effects(id).names().to_vec(), 0);
        }
        for &node in self.program.choices() {
            let (names, settled) = self.parameters_of(node);
            let role = Role::Choice { node, listed: Vec::new(), otherwise: None };
            self.add_entry(node, role, names, settled.len());
        }
        self.add_entry(Id::default(), Role::Mean, Vec::new(), 1);
    }

    fn add_entry(&mut self, node: Id, role: Role, names: Vec<Slot>, more: usize) {
        let parameters = (0..names.len() + more).map(|_| self.register()).collect();
        let function = self.program.function_id_of(node);
        self.turn.entries.push(Entry { function, parameters, role, names, ..Entry::default() });
    }

    /// Compiles one of those.
    #[inline(never)]
    pub(super) fn choice_entry(&mut self, entry: usize) {
        let Entry { function, ref parameters, ref names, ref role, .. } = self.turn.entries[entry];
        let (&Role::Door(node) | &Role::Choice { node, .. }) = role else { return };
        let (is_door, mut hidden) = (matches!(role, Role::Door(_)), Vec::new());
        let given = Vec::from_iter(
            names.iter().zip(parameters).map(|(&slot, &it)| (slot, self.name_for(slot, it))),
        );
        let others = parameters[names.len()..].to_vec();
        self.give(given, &mut hidden);
        (self.function, self.turn.entries[entry].start) = (function, self.here());
        if is_door {
            let unchanged = self.unchanged();
            self.go_to_choice(node, unchanged);
        } else {
            self.settled = self.parameters_of(node).1.into_iter().zip(others).collect();
            self.turn.entries[entry].role = self.options(node, &mut hidden);
            self.settled.clear();
        }
        self.restore(hidden);
    }

    fn options(&mut self, node: Id, hidden: &mut Vec<(Slot, Name)>) -> Role {
        let (choice, mut listed, mut otherwise) = (self.choice(node), Vec::new(), None);
        match *choice.menu {
            Menu::Listed(ref options) => {
                for (option, &branch) in options.iter().zip(choice.branches) {
                    listed.push(self.option(option.condition, branch));
                }
            }
            Menu::Among { name, pool, filter, .. } => {
                let option = self.site(Part::Options(node), &[pool.into()], 1)[0];
                self.give([(name, self.name_for(name, option))], hidden);
                self.option(filter, choice.branches[0]);
                otherwise = choice.branches.get(1).map(|&branch| self.option(None, branch));
            }
        }
        Role::Choice { node, listed, otherwise }
    }

    /// Gives its first instruction. If it fails its `where`, it ends with [nothing](Word::NOTHING).
    fn option(&mut self, condition: Option<ValueId>, branch: Id) -> u32 {
        let (start, unchanged) = (self.here(), self.unchanged());
        let if_not = condition.map(|condition| self.jumps(condition, false));
        // Its settled arguments must be come to, since it may not have their names.
        self.fuel += 1;
        self.tail(branch, unchanged);
        if let Some(if_not) = if_not {
            self.land(if_not);
            let nothing = self.word(Word::NOTHING);
            self.push(Instruction::End(nothing));
        }
        start
    }

    pub(super) fn go_to_choice(&mut self, node: Id, around: Around) {
        let (names, settled) = self.parameters_of(node);
        let register = |slot: &Slot| match self.names[slot.index()] {
            Name::Value(register) | Name::Opaque(register) => register,
            Name::Unknown | Name::Outer => unreachable!("best play gives every name itself"),
        };
        let mut arguments = Vec::from_iter(names.iter().map(register));
        let seen = self.program.effects(node).names().iter().map(register).collect();
        arguments.extend(settled.into_iter().map(|value| self.value(value)));
        self.go_on(
            Turn::door(self.program, node) + self.program.choices().len(),
            arguments,
            around,
            seen,
        );
    }

    /// Ends with a part that rolls dice, of which only the mean is wanted.
    pub(super) fn end_with_mean(&mut self, id: Id, around: Around) {
        let mean = self.site(Part::Mean(id), &[id], 1);
        self.go_on(1 + 2 * self.program.choices().len(), mean, around, Vec::new());
    }

    /// The names that are the parameters of a choice, and the values that follow them.
    ///
    /// `best(f(me+t+r, 0), f(me, t+r))` is the same for a `t` of 5 and an `r` of 2 as for 3 and 4. So it takes the two sums
    /// in place of those names, and has a fifth of the states.
    fn parameters_of(&self, node: Id) -> (Vec<Slot>, Vec<ValueId>) {
        let (program, choice) = (self.program, self.choice(node));
        let all = program.effects(node).names();
        let Menu::Listed(options) = choice.menu else { return (all.to_vec(), Vec::new()) };
        let (mut others, mut settled) = (Vec::<Id>::new(), Vec::new());
        for (option, &branch) in options.iter().zip(choice.branches) {
            let mut last = branch;
            if let Op::Value(ValueOp::Sum(terms)) = &program[branch]
                && let Some(leading) = self.leading_term(terms, program.function_id_of(node))
            {
                last = terms[leading].1.into();
                others.extend(program.operands(branch).iter().filter(|&&term| term != last));
            }
            match (&program[last], option.condition) {
                (Op::Value(ValueOp::Control(Control::Call { arguments, .. })), None)
                    if self.leads.on(last) =>
                {
                    for &argument in arguments {
                        match argument {
                            Bound::Total(value) if self.is_settled(value) => settled.push(value),
                            _ => others.push(argument.into()),
                        }
                    }
                }
                (_, condition) => others.extend(condition.map(Id::from).into_iter().chain([last])),
            }
        }
        let names =
            Slots::from_iter(others.iter().flat_map(|&it| program.effects(it).names()).copied());
        match names.as_slice() {
            names if names.len() < all.len() => (names.to_vec(), settled),
            _ => (all.to_vec(), Vec::new()),
        }
    }

    fn is_settled(&self, value: ValueId) -> bool {
        let effects = self.program.effects(value);
        matches!(self.program[value], ValueOp::Sum(_) | ValueOp::Product(_))
            && effects.is_certain()
            && effects.is_movable()
            && !effects.names().iter().any(|&name| self.program[name].is_pool)
    }

    pub(super) fn name_for(&self, slot: Slot, register: Register) -> Name {
        if self.program[slot].is_pool { Name::Opaque(register) } else { Name::Value(register) }
    }
}

impl<'c> Compiler<'c> {
    fn choice(&self, id: Id) -> Choice<'c> {
        self.program.choice(id).expect("it is a choice")
    }
}
