//! What the body of a `let` can tell about its name.

use dice_core::internals::Yields;
use dice_core::internals::program::{Id, Op, PoolOp, Program, Slot, ValueId, ValueOp};

/// Fewer counts than this of one pool are always quick to list.
pub(crate) const FEW_COUNTS: usize = 3;

/// Whether a name is a pool that is asked so much that it may be rolled together with its neighbours.
pub(crate) fn may_have_many_counts(program: &Program, slot: Slot) -> bool {
    program[slot].is_pool && program[slot].uses.readers.len() >= FEW_COUNTS
}

/// Whether a value is the sum of symbol dice, whose symbols can then be counted die by die.
pub(crate) fn is_symbol_pool(program: &Program, id: ValueId) -> bool {
    let about = program.about(id);
    about.is_sum_of_pools
        && [Yields::SYMBOLS, Yields::SYMBOLS.or(Yields::NUMBER)].contains(&about.yields)
}

/// The nodes that read a name, if the body does nothing else with it, and each can be answered as
/// soon as the pool is rolled. `count(p>=7)` can, but not `count(p>=d10)` or `p.reroll(1)`.
pub(crate) fn questions(program: &Program, slot: Slot) -> Option<&[ValueId]> {
    let uses = &program[slot].uses;
    let is_settled =
        |&reader: &ValueId| layers(program, reader).all(|layer| is_settled(program, layer, slot));
    (!uses.is_mixed && uses.readers.iter().all(is_settled)).then_some(&uses.readers)
}

/// A reader, and the labels and modifiers between it and its name, outermost first.
pub(crate) fn layers(program: &Program, reader: ValueId) -> impl Iterator<Item = Id> {
    std::iter::successors(Some(reader.into()), |&layer| program.operands(layer).first().copied())
}

/// Whether a layer needs only the members' values, and its numbers are known before the name has a value.
fn is_settled(program: &Program, layer: Id, slot: Slot) -> bool {
    let needs_dice = matches!(&program[layer], Op::Pool(PoolOp::Modified { modifiers, .. })
        if modifiers.iter().any(|modifier| modifier.draws() || modifier.needs_order()));
    // A parameter's cases are found by the caller, where no other name of the function is in force.
    let first_unknown = program[slot].bound.map(|_| slot);
    let is_known = |&number: &Id| {
        let effects = program.effects(number);
        effects.is_certain()
            && effects.names().last().is_none_or(|&name| Some(name) < first_unknown)
    };
    !needs_dice
        && !matches!(program[layer], Op::Value(ValueOp::Fold { .. }))
        && program.operands(layer).iter().skip(1).all(is_known)
}
