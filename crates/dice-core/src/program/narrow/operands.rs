//! Which operands of a node a `let` can move into.

use super::Set;
use crate::program::{Control, Id, Op, PoolOp, Program, Slot, Term, ValueOp, Yields};
use crate::rules::Factor;

/// How often an operand is rolled each time that its node is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rolled {
    Always,
    /// At most once, as the `b` of `a and b` is.
    Maybe,
    /// At most once, and then no other branch is.
    Branch,
    /// No `let` may enter: it is rolled many times, or must stay a constant.
    Closed,
}

/// For each operand.
pub(super) fn how_rolled(program: &Program, id: Id) -> Vec<Rolled> {
    let operands = program.operands(id);
    let mut rolled = vec![Rolled::Always; operands.len()];
    match &program[id] {
        Op::Value(ValueOp::Control(control)) => of_control(control, &mut rolled),
        Op::Pool(PoolOp::Control(control)) => of_control(control, &mut rolled),
        Op::Value(ValueOp::Logic(..)) => rolled[1..].fill(Rolled::Maybe),
        Op::Pool(PoolOp::Repeat { .. }) => rolled[operands.len() - 1] = Rolled::Closed,
        Op::Pool(PoolOp::Each(_)) => rolled[1..].fill(Rolled::Closed),
        Op::Pool(PoolOp::Join(terms)) => {
            let constants =
                rolled.iter_mut().zip(terms).filter(|(_, term)| matches!(term, Term::Member(..)));
            constants.for_each(|(rolled, _)| *rolled = Rolled::Closed);
        }
        Op::Value(
            ValueOp::Constant(_)
            | ValueOp::Variable(_)
            | ValueOp::Local(_)
            | ValueOp::Total(_)
            | ValueOp::Ask { .. }
            | ValueOp::Wins(..)
            | ValueOp::Fold { .. }
            | ValueOp::Sum(_)
            | ValueOp::Product(_)
            | ValueOp::Unary(..)
            | ValueOp::Power(..)
            | ValueOp::Round { .. }
            | ValueOp::Extreme(..)
            | ValueOp::Compare(..)
            | ValueOp::Tuple(_)
            | ValueOp::Symbols { .. }
            | ValueOp::Label(..),
        )
        | Op::Pool(
            PoolOp::Dice { .. }
            | PoolOp::Draw { .. }
            | PoolOp::Take { .. }
            | PoolOp::Bag(_)
            | PoolOp::Range(..)
            | PoolOp::Members(_)
            | PoolOp::Modified { .. }
            | PoolOp::Local(_)
            | PoolOp::Label(..),
        ) => {}
    }
    rolled
}

fn of_control<B>(control: &Control<B>, rolled: &mut [Rolled]) {
    match control {
        Control::If { .. } | Control::Given { .. } => rolled[1..].fill(Rolled::Branch),
        // A chooser knows what has been rolled outside its options, and nothing within them.
        Control::Run { .. } | Control::Choose { .. } => rolled.fill(Rolled::Closed),
        Control::Case { arms, .. } => {
            rolled[1..].fill(Rolled::Branch);
            let mut at = 1;
            for (test, _) in arms {
                let targets = test.args().filter_map(|arg| arg.computed()).count();
                rolled[at..at + targets].fill(Rolled::Maybe);
                at += targets + 1;
            }
        }
        Control::Let { .. }
        | Control::Unpack { .. }
        | Control::Inlined { .. }
        | Control::Call { .. } => {}
    }
}

/// The names that must stay around a node, as `a` must in `tuple(a, a)`; and those that could go into a part
/// which may not be reached, as `a` could in `if d2=1 then a`.
pub(super) fn obstacles(rolled: &[Rolled], groups: &[(Vec<usize>, Set)]) -> (Set, Set) {
    let [mut stuck, mut once, mut in_branches, mut unsure] = [Set::NONE; 4];
    for &(ref places, needs) in groups {
        match rolled[places[0]] {
            Rolled::Closed => stuck |= needs,
            Rolled::Branch => in_branches |= needs,
            how @ (Rolled::Always | Rolled::Maybe) => {
                stuck |= once & needs;
                once |= needs;
                unsure |= if how == Rolled::Maybe { needs } else { Set::NONE };
            }
        }
    }
    (stuck | (once & in_branches), unsure | in_branches)
}

/// Puts together the operands that share names, where the node allows it: `a + b + a` becomes `(a + a) + b`.
/// It is given each operand's place with the names that it needs, and gives the same for each group.
pub(super) fn regroup(
    program: &Program,
    id: Id,
    has_symbols: bool,
    operands: impl Iterator<Item = (usize, Set)> + Clone,
) -> Vec<(Vec<usize>, Set)> {
    let apart = || operands.clone().map(|(at, needs)| (vec![at], needs)).collect();
    let keeps_order = match &program[id] {
        Op::Value(ValueOp::Sum(_)) if has_symbols && mixes_kinds(program, id) => return apart(),
        Op::Value(ValueOp::Sum(_) | ValueOp::Extreme(..)) => false,
        Op::Value(ValueOp::Product(factors))
            if factors.iter().all(|(by, _)| *by == Factor::Times) =>
        {
            false
        }
        Op::Value(ValueOp::Logic(..)) => true,
        Op::Value(_) | Op::Pool(_) => return apart(),
    };
    let (mut groups, mut seen) = (Vec::<(Vec<usize>, Set)>::new(), Set::NONE);
    for (at, needs) in operands.clone() {
        groups.push((vec![at], needs));
        let shares = |(_, earlier): &(_, Set)| *earlier & needs != Set::NONE;
        if let Some(first) =
            (seen & needs != Set::NONE).then(|| groups.iter().position(shares)).flatten()
        {
            let later: Vec<_> =
                groups.extract_if(first + 1.., |group| keeps_order || shares(group)).collect();
            for (places, needs) in later {
                groups[first].0.extend(places);
                groups[first].1 |= needs;
            }
        }
        seen |= needs;
    }
    groups.iter_mut().for_each(|(places, _)| places.sort_unstable());
    if groups.len() == 1 { apart() } else { groups }
}

/// Whether any die or constant shows symbols. A name may stand for anything, as far as its node can tell.
pub(super) fn has_symbols(program: &Program) -> bool {
    program.ids().any(|id| {
        matches!(
            program[id],
            Op::Pool(PoolOp::Dice { .. } | PoolOp::Draw { .. } | PoolOp::Bag(_))
                | Op::Value(ValueOp::Constant(_))
        ) && program.about(id).yields.may_be(Yields::SYMBOLS)
    })
}

/// Only 0 can be added to symbols, so `a + d[{x}] - a` is an error that `(a - a) + d[{x}]` is not.
fn mixes_kinds(program: &Program, sum: Id) -> bool {
    let terms = program.operands(sum).iter().map(|&term| program.about(term).yields);
    let yields = terms.fold(Yields::NOTHING, Yields::or);
    yields.may_be(Yields::NUMBER) && yields != Yields::NUMBER
}

/// The body of a `let`, with its name and value; or that of a definition which is written out.
pub(super) fn wrapping(program: &Program, id: Id) -> Option<(Option<(Slot, Id)>, Id)> {
    fn of<B: Copy + Into<Id>>(control: &Control<B>) -> Option<(Option<(Slot, Id)>, Id)> {
        match *control {
            Control::Let { slot, value, body } => Some((Some((slot, value.into())), body.into())),
            Control::Inlined { body, .. } => Some((None, body.into())),
            Control::Unpack { .. }
            | Control::If { .. }
            | Control::Case { .. }
            | Control::Run { .. }
            | Control::Given { .. }
            | Control::Choose { .. }
            | Control::Call { .. } => None,
        }
    }
    match &program[id] {
        Op::Value(ValueOp::Control(control)) => of(control),
        Op::Pool(PoolOp::Control(control)) => of(control),
        Op::Value(_) | Op::Pool(_) => None,
    }
}

/// Whether a node is a `let` that may gain by moving. Most have their place already, as the one in
/// `let r = d20; if r=20 then 2*r` has, and then the program is not worth copying.
pub(super) fn is_loose(program: &Program, id: Id) -> bool {
    let Some((Some((slot, value)), body)) = wrapping(program, id) else { return false };
    let (uses, operands) = (|part: &Id| program.effects(*part).reads(slot), program.operands(body));
    let is_held = match program[body] {
        Op::Value(ValueOp::Control(
            Control::If { .. } | Control::Case { .. } | Control::Given { .. },
        )) => uses(&operands[0]) && operands[1..].iter().any(uses),
        Op::Value(ValueOp::Control(Control::Call { .. }) | ValueOp::Tuple(_)) => {
            operands.iter().filter(|operand| uses(operand)).count() > 1
        }
        Op::Value(_) | Op::Pool(_) => false,
    };
    program[value].local().is_some() || (!program.effects(value).is_certain() && !is_held)
}
