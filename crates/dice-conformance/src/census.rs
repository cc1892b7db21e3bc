//! Which kind of node stands in each position of each other kind, to find what a generator never makes.

use std::collections::BTreeMap;

use dice_core::Expr;
use dice_core::internals::program::{
    Control, Each, Faces, FunctionId, Id, Op, PoolOp, Program, Slot, ValueOp,
};
use dice_core::internals::rules::{Arg, Menu, Modifier, Operand, Question, Test};
use dice_core::internals::{self, resolve};

/// One kind of node in one position, such as an `if` as the first pool of `wins`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair {
    /// The kind of the outer node, and which of its operands this is.
    pub position: (&'static str, &'static str),
    /// Whether a pool is wanted there. The branches of an `if` may be wanted either way.
    pub wants_pool: bool,
    /// The kind of the inner node. A written number is no node.
    pub kind: &'static str,
    /// What that has in common with the rest of the roll.
    pub shares: Shares,
}

/// The names that a node reads, and that are also read outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shares {
    /// There are none.
    Nothing,
    /// They are all of values.
    Value,
    /// Some are of pools.
    Pool,
}

/// How often each pair has occurred.
#[derive(Debug, Default)]
pub struct Census(BTreeMap<Pair, u64>);

impl Census {
    /// Counts the pairs of a roll and its definitions.
    ///
    /// # Panics
    /// If a node has an operand that this file has no name for.
    pub fn count(&mut self, roll: &Expr) {
        let Ok(program) = resolve(roll) else { return };
        let mut reads = Vec::<Vec<Slot>>::new();
        for id in program.ids() {
            let below = program.operands(id).iter().flat_map(|operand| &reads[operand.index()]);
            reads.push(below.copied().chain(program[id].local()).collect());
        }
        let all = Vec::from_iter(program.ids().filter_map(|id| program[id].local()));
        let shares = |id: Id| {
            let times = |reads: &[Slot], slot| reads.iter().filter(|&&read| read == slot).count();
            let free = program.effects(id).names().iter().copied();
            let shared = free.filter(|&slot| times(&all, slot) > times(&reads[id.index()], slot));
            let each =
                shared.map(|slot| if program[slot].is_pool { Shares::Pool } else { Shares::Value });
            each.max().unwrap_or(Shares::Nothing)
        };
        for id in program.ids() {
            // A total is no node to its writer, and nor is a run apart from its `given`.
            if matches!(program[id], Op::Value(ValueOp::Total(_))) || program.is_run(id) {
                continue;
            }
            let names = positions(program, id);
            assert!(names.len() >= program.operands(id).len(), "{roll}: an operand has no name");
            for (name, &operand) in names.into_iter().zip(program.operands(id)) {
                let position = (kind(program, id), name);
                for (inner, wants_pool) in as_written(program, id, name, operand) {
                    let pair = Pair {
                        position,
                        wants_pool,
                        kind: kind(program, inner),
                        shares: shares(inner),
                    };
                    *self.0.entry(pair).or_default() += 1;
                }
            }
        }
    }

    /// Each pair that has occurred, with how often.
    pub fn pairs(&self) -> &BTreeMap<Pair, u64> {
        &self.0
    }
}

/// What was written for an operand, and whether it is wanted as a pool. That leaves out the nodes which
/// total a pool, gather the other side of a `cancel`, or give a definition its arguments.
fn as_written(program: &Program, outer: Id, position: &str, operand: Id) -> Vec<(Id, bool)> {
    let arguments = match program[outer] {
        Op::Value(ValueOp::Control(Control::Inlined { arguments, .. }))
        | Op::Pool(PoolOp::Control(Control::Inlined { arguments, .. })) => arguments,
        Op::Value(_) | Op::Pool(_) => 0,
    };
    let operand = (0..arguments).fold(operand, |argument, _| program.operands(argument)[1]);
    match program[operand] {
        Op::Value(ValueOp::Constant(_)) => Vec::new(),
        Op::Value(ValueOp::Ask { pool, .. }) if position.ends_with("others") => {
            program.operands(pool).iter().map(|&part| (part, true)).collect()
        }
        Op::Value(ValueOp::Total(pool)) => vec![(pool.into(), false)],
        Op::Value(_) => vec![(operand, false)],
        Op::Pool(_) => vec![(operand, true)],
    }
}

fn kind(program: &Program, id: Id) -> &'static str {
    fn of_control<B>(control: &Control<B>, is_caller: impl Fn(FunctionId) -> bool) -> &'static str {
        match control {
            Control::Let { .. } => "let",
            Control::Unpack { .. } => "unpack",
            Control::If { .. } => "if",
            Control::Case { .. } => "case",
            Control::Choose { .. } => "choice",
            Control::Run { .. } | Control::Given { .. } => "given",
            Control::Inlined { .. } => "definition",
            Control::Call { function, .. } if is_caller(*function) => "recursion",
            Control::Call { .. } => "call",
        }
    }
    let caller = |called: FunctionId| {
        program.function_of(id).is_some_and(|caller| caller.body == program[called].body)
    };
    match &program[id] {
        Op::Value(op) => match op {
            ValueOp::Constant(_) => "constant",
            ValueOp::Variable(_) => "variable",
            ValueOp::Local(_) => "name",
            ValueOp::Total(_) => "total",
            ValueOp::Ask { .. } => "question",
            ValueOp::Wins(..) => "wins",
            ValueOp::Fold { .. } => "fold",
            ValueOp::Sum(_) => "sum",
            ValueOp::Product(_) => "product",
            ValueOp::Unary(..) => "unary",
            ValueOp::Power(..) => "power",
            ValueOp::Round { .. } => "round",
            ValueOp::Extreme(..) => "extreme",
            ValueOp::Compare(..) => "compare",
            ValueOp::Logic(..) => "logic",
            ValueOp::Tuple(_) => "tuple",
            ValueOp::Symbols { .. } => "symbols",
            ValueOp::Label(..) => "label",
            ValueOp::Control(control) => of_control(control, caller),
        },
        Op::Pool(op) => match op {
            PoolOp::Dice { faces: Faces::Of(die), .. } if internals::kind(die).is_defined() => {
                "defined"
            }
            PoolOp::Dice { .. } => "dice",
            PoolOp::Take { .. } => "take",
            PoolOp::Bag(_) => "bag",
            PoolOp::Range(..) => "range",
            PoolOp::Each(_) => "each",
            PoolOp::Draw { .. } => "draw",
            PoolOp::Members(_) => "pool",
            PoolOp::Repeat { .. } => "repeat",
            PoolOp::Modified { .. } => "modified",
            PoolOp::Join(_) => "sum",
            PoolOp::Local(_) => "name",
            PoolOp::Label(..) => "label",
            PoolOp::Control(control) => of_control(control, caller),
        },
    }
}

/// A name for each operand of a node.
fn positions(program: &Program, id: Id) -> Vec<&'static str> {
    let each = |name| vec![name; program.operands(id).len()];
    let counted = |count: &Arg<_>, others| {
        count.computed().map(|_| "count").into_iter().chain(others).collect()
    };
    let of_faces = |faces: &Faces<_>| match faces {
        Faces::Of(_) | Faces::Sides(_) => vec!["sides"],
        Faces::Counted(_) => each("copies"),
        Faces::Chance(_) => vec!["chance"],
    };
    match &program[id] {
        Op::Value(op) => match op {
            ValueOp::Constant(_) | ValueOp::Variable(_) | ValueOp::Local(_) | ValueOp::Total(_) => {
                Vec::new()
            }
            ValueOp::Ask { question: Question::Count { success, failure }, .. } => {
                let failures =
                    failure.iter().flat_map(|test| of_test(test, ["failure", "failure others"]));
                ["pool"]
                    .into_iter()
                    .chain(of_test(success, ["success", "others"]))
                    .chain(failures)
                    .collect()
            }
            ValueOp::Ask { .. } => vec!["pool", "place"],
            ValueOp::Wins(..) => vec!["first pool", "second pool"],
            ValueOp::Fold { .. } => vec!["pool", "start"],
            ValueOp::Power(..) | ValueOp::Compare(..) => vec!["left", "right"],
            ValueOp::Round { .. } => vec!["value", "places"],
            ValueOp::Sum(_)
            | ValueOp::Product(_)
            | ValueOp::Extreme(..)
            | ValueOp::Logic(..)
            | ValueOp::Tuple(_) => {
                let mut names = each("later");
                names[0] = "first";
                names
            }
            ValueOp::Unary(..) | ValueOp::Symbols { .. } => each("value"),
            ValueOp::Label(..) => each("result"),
            ValueOp::Control(control) => of_control(control),
        },
        Op::Pool(op) => match op {
            PoolOp::Dice { count, faces } | PoolOp::Draw { count, faces } => {
                counted(count, of_faces(faces))
            }
            PoolOp::Take { count, .. } => counted(count, vec!["pool"]),
            PoolOp::Bag(faces) => of_faces(faces),
            PoolOp::Range(..) => vec!["first", "later"],
            PoolOp::Each(Each { filter: None, .. }) => vec!["pool", "member"],
            PoolOp::Each(_) => vec!["pool", "condition", "member"],
            PoolOp::Members(_) => each("member"),
            PoolOp::Repeat { times, .. } => counted(times, vec!["member"]),
            PoolOp::Modified { modifiers, .. } => {
                ["pool"].into_iter().chain(modifiers.iter().flat_map(of_modifier)).collect()
            }
            PoolOp::Join(_) | PoolOp::Label(..) => each("result"),
            PoolOp::Local(_) => Vec::new(),
            PoolOp::Control(control) => of_control(control),
        },
    }
}

fn of_control<B>(control: &Control<B>) -> Vec<&'static str> {
    match control {
        Control::Let { .. } | Control::Unpack { .. } => vec!["value", "result"],
        Control::If { .. } => vec!["condition", "first result", "last result"],
        Control::Case { arms, .. } => {
            let arms = arms
                .iter()
                .flat_map(|(test, _)| of_test(test, ["target", "others"]).chain(["first result"]));
            ["subject"].into_iter().chain(arms).chain(["last result"]).collect()
        }
        Control::Choose { menu, branches, .. } => {
            let pool = matches!(**menu, Menu::Among { .. }).then_some("pool");
            let conditions = menu.conditions().map(|_| "condition");
            pool.into_iter().chain(conditions).chain(branches.iter().map(|_| "result")).collect()
        }
        Control::Given { .. } => vec!["condition", "result"],
        Control::Run { .. } | Control::Inlined { .. } => vec!["result"],
        Control::Call { arguments, .. } => vec!["argument"; arguments.len()],
    }
}

fn of_modifier<E>(modifier: &Modifier<E>) -> impl Iterator<Item = &'static str> {
    let [number, target, others] = match modifier {
        Modifier::Rank { .. } => ["rank count", "", ""],
        Modifier::First { .. } => ["first count", "", ""],
        Modifier::Filter { .. } => ["", "filter target", "filter others"],
        Modifier::Explode { .. } => ["explosion limit", "explosion target", "explosion others"],
        Modifier::Reroll { .. } => ["", "reroll target", "reroll others"],
        Modifier::RerollAlways { .. } => ["rr limit", "rr target", "rr others"],
        Modifier::RerollLowest { .. } => ["lowest count", "lowest target", "lowest others"],
        Modifier::Clamp { .. } => ["bound", "", ""],
        Modifier::Critical { .. } => ["", "critical target", "critical others"],
        Modifier::Cancel { .. } => ["", "", "cancel others"],
        Modifier::Sort { .. } | Modifier::Unique => ["", "", ""],
    };
    modifier.operands().flat_map(move |operand| match operand {
        Operand::Amount(arg, _) | Operand::Number(arg) => {
            Vec::from_iter(arg.computed().map(|_| number))
        }
        Operand::Members(arg) => Vec::from_iter(arg.computed().map(|_| others)),
        Operand::Test(test) => of_test(test, [target, others]).collect(),
    })
}

fn of_test<E>(
    test: &Test<E>,
    [target, others]: [&'static str; 2],
) -> impl Iterator<Item = &'static str> {
    let name = if matches!(test, Test::Among(_)) { others } else { target };
    test.args().filter_map(move |arg| arg.computed().map(|_| name))
}
