//! What the body of a `let` can tell about its name.

use dice_core::Result;
use dice_core::internals::program::{Id, Op, PoolOp, Program, Slot, ValueId};

use crate::budget::Budget;

/// The nodes that read a name, if the body does nothing else with it, and each can be answered as
/// soon as the pool is rolled. `count(p>=7)` can, but not `count(p>=d10)` or `p.reroll(1)`.
pub(super) fn questions(program: &Program, slot: Slot) -> Option<&[ValueId]> {
    let uses = &program[slot].uses;
    let is_settled =
        |&reader: &ValueId| layers(program, reader).all(|layer| is_settled(program, layer, slot));
    (!uses.is_mixed && uses.readers.iter().all(is_settled)).then_some(&uses.readers)
}

/// A reader, and the labels and modifiers between it and its name, outermost first.
pub(super) fn layers(program: &Program, reader: ValueId) -> impl Iterator<Item = Id> {
    std::iter::successors(Some(reader.into()), |&layer| program.operands(layer).first().copied())
}

/// Whether a layer needs only the members' values, and its numbers are known before the name has a value.
fn is_settled(program: &Program, layer: Id, slot: Slot) -> bool {
    let needs_dice = matches!(&program[layer], Op::Pool(PoolOp::Modified { modifiers, .. })
        if modifiers.iter().any(|own| own.draws() || own.needs_order()));
    let is_known = |&number: &Id| {
        !program.about(number).has_dice && program.about(number).free.innermost() < Some(slot)
    };
    !needs_dice && program.operands(layer).iter().skip(1).all(is_known)
}

/// The largest parts of the body that use the name and have no dice. Two values that give these
/// the same results give the body the same odds: `let r = d20; if r>=15 then 2d6` has the one
/// probe `r>=15`, so its body is solved twice and not twenty times.
pub(super) fn probes(
    budget: &Budget,
    program: &Program,
    slot: Slot,
    body: ValueId,
) -> Result<Vec<ValueId>> {
    let (mut pending, mut found) = (vec![Id::from(body)], Vec::new());
    while let Some(id) = pending.pop() {
        budget.spend(50)?;
        let about = program.about(id);
        if !about.free.contains(slot) {
            continue;
        }
        let is_probe = |value: &ValueId| {
            let is_reader = program[slot].uses.readers.binary_search(value).is_ok();
            is_reader || (!about.has_dice && about.free.innermost() == Some(slot))
        };
        match program.as_value(id).filter(is_probe) {
            Some(probe) => found.push(probe),
            None => pending.extend(program.operands(id)),
        }
    }
    Ok(found)
}
