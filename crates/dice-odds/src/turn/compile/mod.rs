//! From a program to the code of its turns.
//!
//! The result of `1 - pig(you, me)` is 1 less that of the next state, and so that of the state after next again. Where
//! a call is subtracted, each state therefore has two more parameters, which say that the game's result is
//! `offset + sign * x` if the state's own is x. That gives the very states of the same game with a tail call.

mod choice;
mod control;
mod site;
mod tail;
mod value;

use dice_core::Value;
use dice_core::internals::program::{FunctionId, Id, Op, Program, Slot, ValueId, ValueOp};
use dice_core::internals::rules::{Sign, Unary};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Entry, Instruction, Leads, Register, Role, Turn, Word};

/// A deeper node is a site, so that compiling needs little of the stack.
const MAX_DEPTH: u32 = 48;

/// What is to be compiled.
#[derive(Clone, Copy)]
pub(crate) enum Start<'s> {
    Function(FunctionId),
    /// A node, and what each name stands for as it is come to.
    Node(Id, &'s dyn Fn(Slot) -> Given),
}

pub(crate) enum Given {
    Nothing,
    Value(Value),
    Dice,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// It may roll dice in any order. A call that has something added is a step only if it `adds`.
    Odds { adds: bool },
    /// It rolls the very dice that the roller would.
    Simulation,
    /// It finds only means, and stops at each choice.
    Play,
}

/// What a name stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Name {
    /// It is given within a site, or not yet.
    Unknown,
    Value(Register),
    /// Only a site can read it. It may stand for dice, for the answers about them, or for nothing as yet.
    Opaque(Register),
    /// The same, and it was in force before the process began.
    Outer,
}

/// The two more parameters.
#[derive(Clone, Copy)]
struct Mirror {
    sign: Register,
    offset: Register,
}

struct Compiler<'c> {
    program: &'c Program,
    leads: &'c Leads,
    purpose: Purpose,
    turn: Turn,
    /// By slot.
    names: Vec<Name>,
    constants: IndexMap<Word, Register, FxBuildHasher>,
    /// By register.
    is_constant: Vec<bool>,
    /// By function.
    entries: Vec<Option<usize>>,
    /// Whether any call is subtracted, and if so the parameters of the present entry.
    mirrors: bool,
    mirror: Option<Mirror>,
    /// The function whose nodes are being compiled.
    function: Option<FunctionId>,
    /// The parts of the present choice that are its parameters.
    settled: IndexMap<ValueId, Register, FxBuildHasher>,
    /// Whether any name may be rolled ahead of its `let`.
    rolls_ahead: bool,
    depth: u32,
    /// How many more nodes may be compiled. A part that is shared, or a function, is compiled at each use.
    fuel: usize,
    /// Those of the present entry.
    steps: u64,
    adds: bool,
}

impl Turn {
    /// The code of a whole roll. `None` if it has no process, or has a choice.
    pub fn for_simulation(program: &Program) -> Option<Self> {
        let start = Start::Node(program.root().into(), &|_| Given::Nothing);
        (!program.effects(program.root()).may_be_tried_ahead() && program.choices().is_empty())
            .then(|| compile(program, &Leads::find(program), Purpose::Simulation, start))
    }

    /// The entries are the roll, a door for each choice, each choice, the end for means, and then the functions.
    #[inline(never)]
    pub(crate) fn for_play(program: &Program) -> Self {
        let start = Start::Node(program.root().into(), &|_| Given::Nothing);
        compile(program, &Leads::of_all(program, true), Purpose::Play, start)
    }

    pub(crate) fn for_odds(program: &Program, leads: &Leads, start: Start, adds: bool) -> Self {
        compile(program, leads, Purpose::Odds { adds }, start)
    }
}

fn compile(program: &Program, leads: &Leads, purpose: Purpose, start: Start) -> Turn {
    let subtracts = |id: Id| match &program[id] {
        Op::Value(ValueOp::Sum(terms)) => {
            terms.iter().any(|&(sign, term)| sign == Sign::Minus && leads.on(term))
        }
        Op::Value(ValueOp::Unary(Unary::Negate, _)) => leads.on(id),
        Op::Value(_) | Op::Pool(_) => false,
    };
    let mut compiler = Compiler {
        program,
        leads,
        purpose,
        turn: Turn::default(),
        names: vec![Name::Unknown; program.slots()],
        constants: IndexMap::default(),
        is_constant: Vec::new(),
        entries: vec![None; program.functions().len()],
        mirrors: purpose != Purpose::Play
            && program.ids().any(|id| subtracts(id) && program.function_of(id).is_some()),
        mirror: None,
        function: None,
        settled: IndexMap::default(),
        rolls_ahead: false,
        depth: 0,
        fuel: 8 * program.ids().len() + 1000,
        steps: 0,
        adds: false,
    };
    compiler.begin(start);
    // Each function may add more.
    let mut entry = 1;
    while let Some(Entry { function, role, .. }) = compiler.turn.entries.get(entry) {
        match (role, *function) {
            (Role::Turn, Some(function)) => compiler.function(entry, function),
            _ => compiler.choice_entry(entry),
        }
        entry += 1;
    }
    let Compiler { mut turn, is_constant, .. } = compiler;
    turn.find_live(|register| is_constant[register.index()]);
    turn
}

impl Compiler<'_> {
    /// The first entry. Nothing calls it, and its result is not mirrored.
    fn begin(&mut self, start: Start) {
        self.turn.entries.push(Entry::default());
        if self.purpose == Purpose::Play {
            self.add_choices();
        }
        match start {
            Start::Function(function) => {
                let parameters = self.program[function].parameters.iter();
                self.turn.entries[0].parameters = parameters.map(|_| self.register()).collect();
                self.function(0, function);
            }
            Start::Node(id, given) => {
                for slot in self.program.names() {
                    self.names[slot.index()] = match given(slot) {
                        Given::Nothing => Name::Unknown,
                        Given::Dice => Name::Outer,
                        Given::Value(value) => Name::Value(self.constant(value)),
                    };
                }
                self.body(0, id);
            }
        }
    }

    fn function(&mut self, entry: usize, id: FunctionId) {
        let (function, registers) =
            (&self.program[id], self.turn.entries[entry].parameters.clone());
        let mut hidden = Vec::new();
        self.give_parameters(id, &registers, &mut hidden);
        self.mirror = match registers[function.parameters.iter().len()..] {
            [sign, offset] => Some(Mirror { sign, offset }),
            _ => None,
        };
        self.function = Some(id);
        self.charge_for_call(id);
        self.body(entry, function.body);
        self.restore(hidden);
    }

    fn body(&mut self, entry: usize, body: Id) {
        self.turn.entries[entry].start = self.here();
        let unchanged = self.unchanged();
        self.tail(body, unchanged);
        self.turn.entries[entry].steps = std::mem::take(&mut self.steps);
        self.turn.entries[entry].adds = std::mem::take(&mut self.adds);
    }

    /// The place of a function's entry, which is compiled later if it is new.
    fn entry(&mut self, function: FunctionId) -> usize {
        if let Some(known) = self.entries[function.index()] {
            return known;
        }
        let count = self.program[function].parameters.iter().len() + 2 * usize::from(self.mirrors);
        let parameters = (0..count).map(|_| self.register()).collect();
        let names = self.program[function].parameters.iter().collect();
        self.turn.entries.push(Entry {
            function: Some(function),
            parameters,
            names,
            ..Entry::default()
        });
        *self.entries[function.index()].insert(self.turn.entries.len() - 1)
    }

    fn register(&mut self) -> Register {
        self.turn.registers.push(Word::ZERO);
        self.is_constant.push(false);
        Register(self.turn.registers.len() as u32 - 1)
    }

    fn constant(&mut self, value: impl Into<Value>) -> Register {
        let word = self.turn.values.word(value.into());
        self.word(word)
    }

    fn word(&mut self, word: Word) -> Register {
        if let Some(&known) = self.constants.get(&word) {
            return known;
        }
        let register = self.register();
        (self.turn.registers[register.index()], self.is_constant[register.index()]) = (word, true);
        self.constants.insert(word, register);
        register
    }

    fn here(&self) -> u32 {
        self.turn.code.len() as u32
    }

    /// Adds an instruction, whose errors lie in these nodes, and gives its place.
    fn emit(&mut self, instruction: Instruction, operands: [impl Into<Id>; 2]) -> u32 {
        self.turn.code.push(instruction);
        self.turn.operands.push(operands.map(Into::into));
        self.here() - 1
    }

    /// The same for one that cannot fail.
    fn push(&mut self, instruction: Instruction) -> u32 {
        self.emit(instruction, [Id::default(); 2])
    }

    /// Adds an instruction that writes a new register.
    fn apply(
        &mut self,
        instruction: impl FnOnce(Register) -> Instruction,
        operands: [impl Into<Id>; 2],
    ) -> Register {
        let to = self.register();
        self.emit(instruction(to), operands);
        to
    }

    /// Points some jumps at the next instruction.
    fn land(&mut self, jumps: impl IntoIterator<Item = u32>) {
        let here = self.here();
        for jump in jumps {
            *self.turn.code[jump as usize].target().expect("it is a jump") = here;
        }
    }

    /// Compiles a node, unless it lies too deep or there has been too much of that.
    fn within<T>(&mut self, compile: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.fuel = self.fuel.checked_sub(1).filter(|_| self.depth < MAX_DEPTH)?;
        self.steps += 2;
        self.depth += 1;
        let compiled = compile(self);
        self.depth -= 1;
        compiled
    }
}
