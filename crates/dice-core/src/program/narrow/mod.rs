//! Moving each `let` in, to the smallest part that holds all of its uses.
//!
//! The odds solve the body of a `let` once for each value of its name, so `let a = d6; let b = d6; a*a + b*b`
//! is 36 cases. As `(let a = d6; a*a) + (let b = d6; b*b)` it is twelve, and a sum of two independent
//! parts. A name that is used once gives way to its value, and `let q = p` to `p`.
//!
//! The new program draws in another order, so it has the same odds but cannot be rolled from a seed.

mod operands;
mod waiting;

use operands::{Rolled, has_symbols, how_rolled, is_loose, obstacles, regroup};
use waiting::{Set, Waiting};

use super::{
    About, Bound, Control, Each, Effects, Function, Id, Op, PoolId, PoolOp, Program, Slot,
    SlotRange, Slots, ValueId, ValueOp,
};
use crate::Value;
use crate::rules::{Factor, Menu, Sign};
use crate::yields::Yields;

/// The pass recurses, and copies a part for each place that shares it. It declines past these.
const MAX_DEPTH: u32 = 96;
const MAX_NODES: usize = 1 << 14;

struct Narrower<'p> {
    has_symbols: bool,
    old: &'p Program,
    new: Program,
    /// By old slot: the name that it is another name for, or else itself.
    originals: Vec<Slot>,
    /// By old slot: the slot that it was last given.
    slots: Vec<Slot>,
    waiting: Waiting,
    /// Outermost first.
    placed: Vec<Placed>,
    depth: u32,
}

/// The `let`s that are being carried into a part.
#[derive(Clone, Copy, Default)]
struct Load {
    names: Set,
    /// Those whose errors have been looked for, so that they may enter a branch.
    checked: Set,
}

/// A `let` that has been given its place, and waits for its body.
struct Placed {
    old: Id,
    slot: Slot,
    value: Id,
}

impl Program {
    /// `None` if no `let` can move, or the program is too large.
    pub fn narrowed(&self) -> Option<Self> {
        if self.nodes.len() > MAX_NODES || !self.ids().any(|id| is_loose(self, id)) {
            return None;
        }
        let slots = Vec::from_iter(self.names());
        let mut narrower = Narrower {
            has_symbols: has_symbols(self),
            old: self,
            new: Self { origins: self.origins.clone(), ..Self::with_capacity(self.nodes.len()) },
            originals: slots.clone(),
            slots,
            waiting: Waiting::new(self.slots()),
            placed: Vec::new(),
            depth: 0,
        };
        let root = narrower.whole(self.root, Load::default())?;
        let functions =
            self.functions.iter().map(|old| narrower.function(old)).collect::<Option<_>>()?;
        narrower.new.finish(root, functions);
        Some(narrower.new)
    }
}

impl Narrower<'_> {
    fn function(&mut self, old: &Function) -> Option<Function> {
        let parameters = self.declare_all(old.parameters);
        let body = self.whole(old.body, Load::default())?;
        let slots = SlotRange::new(parameters.indices().start, self.new.slots());
        Some(Function { parameters, slots, body, ..old.clone() })
    }

    /// Builds a part, with the `let`s that are placed at it around it.
    fn whole(&mut self, id: Id, load: Load) -> Option<Id> {
        let first = self.placed.len();
        self.part(id, load).map(|body| self.wrap(first, body))
    }

    /// The same, but the `let`s of a pool are left to go around the value that reads it. All that is
    /// asked of a name is then within its `let`.
    fn operand(&mut self, id: Id, load: Load) -> Option<Id> {
        if self.old.as_pool(id).is_some() { self.part(id, load) } else { self.whole(id, load) }
    }

    /// Takes on the `let`s that a part begins with, and builds what is within them.
    fn part(&mut self, mut id: Id, mut load: Load) -> Option<Id> {
        let (old, known) = (self.old, self.waiting.len());
        while let Some((given, body)) = operands::wrapping(old, id) {
            if let Some((slot, value)) = given {
                let other = old[value].local().map(|other| self.originals[other.index()]);
                self.originals[slot.index()] = other.unwrap_or(slot);
                if other.is_none() {
                    load.names |= self.waiting.push(id, slot, self.uses(value, load.names))?;
                }
            }
            id = body;
        }
        let built = self.node(id, &Vec::from_iter(0..old.operands(id).len()), load);
        self.waiting.truncate(known);
        built
    }

    /// Builds a node with the operands in these places, which for a sum need not be all of them.
    fn node(&mut self, id: Id, places: &[usize], mut load: Load) -> Option<Id> {
        self.depth += 1;
        if self.depth > MAX_DEPTH || self.new.nodes.len() > 4 * self.old.nodes.len() + 256 {
            return None;
        }
        let (operands, rolled) = (self.old.operands(id), how_rolled(self.old, id));
        let body = loop {
            let used_by: Vec<_> =
                places.iter().map(|&at| self.uses(operands[at], load.names)).collect();
            let used = match self.old[id].local() {
                Some(_) => self.uses(id, load.names),
                None => used_by.iter().fold(Set::NONE, |all, &used| all | used),
            };
            // A name that is never used still has its errors, and to find those of the `c` in
            // `let c = b+1; 0` takes `b`, even if that has been checked itself.
            load.names = self.waiting.with_needs(used | (load.names - load.checked), load.names);
            let unused = load.names - self.waiting.with_needs(used, load.names);
            if let Some(name) = (unused - load.checked).innermost() {
                self.place(name, used, &mut load)?;
                continue;
            }
            if let Some(name) = used.innermost().filter(|_| self.old[id].local().is_some()) {
                break self.value_of(name, Load { names: load.names - Set::of(name), ..load })?;
            }
            let needs = places
                .iter()
                .zip(&used_by)
                .map(|(&at, &used)| (at, self.waiting.with_needs(used, load.names)));
            let groups = regroup(self.old, id, self.has_symbols, needs);
            let (mut stuck, unsure) = obstacles(&rolled, &groups);
            let unsure = unsure - load.checked;
            stuck |= unsure.iter().filter(|&name| !self.can_check(name, load)).collect();
            if let Some(name) = self.most_shared(stuck, &groups, load.names) {
                self.place(name, used, &mut load)?;
                continue;
            }
            for name in unsure.iter() {
                self.give(name, Load::default())?;
            }
            break self.assemble(id, &groups, &rolled, load.checked | unsure)?;
        };
        self.depth -= 1;
        Some(body)
    }

    /// In `let a = d6/(d2-1); if 0 then a` the roll fails although the branch is never taken. So a
    /// name enters a branch only if its value can also be solved here, by itself, for its errors.
    fn can_check(&self, name: usize, load: Load) -> bool {
        let value = self.old.operands(self.waiting.node(name))[0];
        let effects = self.old.effects(value);
        !effects.is_certain() && effects.is_movable() && self.uses(value, load.names) == Set::NONE
    }

    /// The stuck name that holds the most parts together. One that another needs may go into its value.
    fn most_shared(&self, stuck: Set, groups: &[(Vec<usize>, Set)], names: Set) -> Option<usize> {
        let needed = stuck
            .iter()
            .map(|name| self.waiting.needs(name, names))
            .fold(Set::NONE, |all, needs| all | needs);
        let users = |name: usize| groups.iter().filter(|(_, needs)| needs.has(name)).count();
        (stuck - needed).iter().min_by_key(|&name| std::cmp::Reverse(users(name)))
    }

    /// Gives a name its place here, or first one that its value shares with what comes after.
    fn place(&mut self, mut name: usize, used: Set, load: &mut Load) -> Option<()> {
        loop {
            let (rest, needs) = (load.names - Set::of(name), self.waiting.needs(name, load.names));
            let later = self.waiting.with_needs(used | (rest - needs), rest);
            match (needs & later).innermost() {
                Some(earlier) => name = earlier,
                None => {
                    load.names = later;
                    return self.give(name, Load { names: needs, ..*load });
                }
            }
        }
    }

    fn give(&mut self, name: usize, load: Load) -> Option<()> {
        let value = self.value_of(name, load)?;
        let slot = self.declare(self.waiting.slot(name), Some(self.new.bound(value)));
        self.placed.push(Placed { old: self.waiting.node(name), slot, value });
        Some(())
    }

    fn value_of(&mut self, name: usize, load: Load) -> Option<Id> {
        self.operand(self.old.operands(self.waiting.node(name))[0], load)
    }

    /// The names among some that a part uses itself.
    fn uses(&self, id: Id, names: Set) -> Set {
        self.old.effects(id).names().iter().fold(Set::NONE, |all, slot| {
            all | self.waiting.among(self.originals[slot.index()], names)
        })
    }

    /// Builds each group of operands with the names that it needs, and then the node.
    fn assemble(
        &mut self,
        id: Id,
        groups: &[(Vec<usize>, Set)],
        rolled: &[Rolled],
        checked: Set,
    ) -> Option<Id> {
        let (old, mut operands, mut given) = (self.old, Vec::new(), SlotRange::default());
        for &(ref places, names) in groups {
            // The parts of a tuple are named after it is built, so that inner names have higher slots.
            if places[0] == 1 && old[id].slots() != SlotRange::default() {
                given = self.declare_all(old[id].slots());
            }
            let (load, first) = (Load { names, checked }, self.placed.len());
            operands.push(match places[..] {
                [only] if rolled[only] == Rolled::Always && given == SlotRange::default() => {
                    self.operand(old.operands(id)[only], load)?
                }
                [only] => self.whole(old.operands(id)[only], load)?,
                _ => self.node(id, places, load).map(|body| self.wrap(first, body))?,
            });
        }
        let values = |operands: &[Id]| Vec::from_iter(operands.iter().copied().map(ValueId));
        let op = match &old[id] {
            Op::Value(ValueOp::Sum(terms)) => {
                let sign = |(places, _): &(Vec<usize>, Set)| {
                    if places.len() == 1 { terms[places[0]].0 } else { Sign::Plus }
                };
                let mut signs: Vec<_> = groups.iter().map(sign).collect();
                if signs.first() == Some(&Sign::Minus) {
                    let about =
                        About { yields: Yields::NUMBER, is_sum_of_pools: false, ..self.bare(id) };
                    operands.insert(
                        0,
                        self.push(Op::Value(ValueOp::Constant(Value::from(0))), about, &[]),
                    );
                    signs.insert(0, Sign::Plus);
                }
                ValueOp::Sum(signs.into_iter().zip(values(&operands)).collect())
            }
            Op::Value(ValueOp::Product(factors)) if factors.len() != operands.len() => {
                ValueOp::Product(std::iter::repeat(Factor::Times).zip(values(&operands)).collect())
            }
            Op::Value(ValueOp::Extreme(end, _)) => ValueOp::Extreme(*end, values(&operands)),
            Op::Value(ValueOp::Logic(logic, _)) => ValueOp::Logic(*logic, values(&operands)),
            op => {
                let op = self.renamed(op.relinked(&operands), given);
                return Some(self.push(op, old.about(id).clone(), &operands));
            }
        };
        Some(self.push(Op::Value(op), self.bare(id), &operands))
    }

    fn renamed(&self, mut op: Op, given: SlotRange) -> Op {
        match &mut op {
            Op::Value(ValueOp::Local(slot)) | Op::Pool(PoolOp::Local(slot)) => {
                *slot = self.slots[self.originals[slot.index()].index()];
            }
            Op::Value(ValueOp::Control(Control::Unpack { slots, .. }))
            | Op::Pool(
                PoolOp::Control(Control::Unpack { slots, .. }) | PoolOp::Each(Each { slots, .. }),
            ) => *slots = given,
            Op::Value(ValueOp::Control(Control::Choose { menu, .. }))
            | Op::Pool(PoolOp::Control(Control::Choose { menu, .. })) => {
                if let (Menu::Among { name, .. }, Some(slot)) = (&mut **menu, given.iter().next()) {
                    *name = slot;
                }
            }
            Op::Value(_) | Op::Pool(_) => {}
        }
        op
    }

    /// Puts the `let`s from `first` on around a body.
    fn wrap(&mut self, first: usize, body: Id) -> Id {
        self.placed
            .split_off(first)
            .into_iter()
            .rfold(body, |body, placed| self.wrap_one(placed, body))
    }

    fn wrap_one(&mut self, Placed { old, slot, value: operand }: Placed, body: Id) -> Id {
        let value = self.new.bound(operand);
        let op = match self.new[body] {
            Op::Value(_) => {
                Op::Value(ValueOp::Control(Control::Let { slot, value, body: ValueId(body) }))
            }
            Op::Pool(_) => {
                Op::Pool(PoolOp::Control(Control::Let { slot, value, body: PoolId(body) }))
            }
        };
        let (yields, is_sum_of_pools) = (self.new.about(body).yields, matches!(op, Op::Pool(_)));
        self.push(op, About { yields, is_sum_of_pools, ..self.bare(old) }, &[operand, body])
    }

    /// What is known of an old node that has no dice but those of its operands, without them.
    fn bare(&self, id: Id) -> About {
        About { has_dice: false, effects: Effects::default(), ..self.old.about(id).clone() }
    }

    /// A node now also holds the dice that have moved into its operands.
    fn push(&mut self, op: Op, mut about: About, operands: &[Id]) -> Id {
        (about.name, about.effects.names) = (None, Slots::default());
        for operand in operands.iter().map(|&operand| self.new.about(operand)) {
            about.has_dice |= operand.has_dice;
            about.effects.include(&operand.effects);
        }
        self.new.push(op, about, operands)
    }

    fn declare(&mut self, old: Slot, bound: Option<Bound>) -> Slot {
        let name = &self.old[old];
        let slot = self.new.declare(name.text.clone(), bound, name.is_pool, name.uses.draws);
        self.slots[old.index()] = slot;
        slot
    }

    fn declare_all(&mut self, old: SlotRange) -> SlotRange {
        let first = self.new.slots();
        old.iter().for_each(|slot| _ = self.declare(slot, None));
        SlotRange::new(first, self.new.slots())
    }
}
