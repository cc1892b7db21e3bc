//! A pool whose counts and modifiers' numbers are all known.

use std::collections::BTreeSet;
use std::rc::Rc;

use dice_core::internals::rules::{Choice, Comparison, End, Step};

use super::{DieId, Mapping, Member, MemberOdds};
use crate::algebra::Odds;

/// Steps are kept as near the dice as they can be. `(3d6+2d8)r1kh2` is two groups that each reroll,
/// and one step on the whole.
#[derive(Clone, Default)]
pub(crate) struct Pool {
    pub(super) parts: Vec<Part>,
    /// If there are any, the first is one that looks at the whole pool.
    pub(super) steps: Vec<Step>,
    /// How deeply shared pools, mapped pools and pools against pools nest in it.
    pub depth: u32,
}

#[derive(Clone)]
pub(super) enum Part {
    Group(Group),
    Nested(Pool),
    Deck(Deck),
    /// What an `each` makes of a pool.
    Mapped(Box<Pool>, Rc<Mapping>),
    /// What is left of the first pool, given how the second falls.
    Against(Relation, Box<[Pool; 2]>),
    /// A pool that is rolled once and may be used in several places, as `a` is in `wins(a, b) -
    /// wins(b, a)`. Only the walk can follow that.
    Shared(Rc<Pool>),
}

/// So many cards, none twice. There are that many.
#[derive(Clone)]
pub(super) struct Deck {
    pub count: u64,
    /// The weight of a value is how many copies it has.
    pub cards: Rc<Odds>,
    /// The die that they are the faces of, if the total of several is a tuple for that.
    pub die: Option<DieId>,
}

#[derive(Clone, Copy)]
pub(crate) enum Relation {
    Cancel,
    /// `.keep.one_of(q)` or `.drop.one_of(q)`.
    Among(Choice),
    /// A filter whose target is the other's member at a place from one end: `.keep.greater_than(max(q))`.
    Place {
        choice: Choice,
        comparison: Comparison,
        end: End,
        place: u64,
    },
}

/// Independent members that are alike.
#[derive(Clone)]
pub(super) struct Group {
    pub count: u64,
    pub source: Source,
    /// Each looks at one member at a time.
    pub steps: Vec<Step>,
}

#[derive(Clone)]
pub(crate) enum Source {
    /// A die that has yet to be rolled.
    Fresh(DieId),
    /// A constant, or a member of a hand that has been rolled.
    Shown(Member),
    /// A total, as in `repeat(6, 4d6dl)`.
    Totals(Rc<Odds>),
    /// A total that may be left out, as by the `where` of an `each`.
    Thinned(Rc<MemberOdds>),
}

impl Pool {
    pub fn of(count: u64, source: Source) -> Self {
        let group = (count > 0).then(|| Part::Group(Group { count, source, steps: Vec::new() }));
        Self { parts: group.into_iter().collect(), ..Self::default() }
    }

    /// So many cards, or all of them if there are no more.
    pub fn dealt(count: u64, cards: Odds, die: Option<DieId>) -> Self {
        let count = u64::try_from(cards.mass()).map_or(count, |all| all.min(count));
        match (count, die) {
            (0, _) => Self::default(),
            // One card is one roll.
            (1, None) => Self::of(1, Source::Totals(cards.into())),
            _ => Self::only(Part::Deck(Deck { count, cards: cards.into(), die })),
        }
    }

    pub fn against(self, relation: Relation, other: Self) -> Self {
        Self::only(Part::Against(relation, Box::new([self, other])))
    }

    pub fn sharing(pool: &Rc<Self>) -> Self {
        Self::only(Part::Shared(pool.clone()))
    }

    pub(super) fn only(part: Part) -> Self {
        let depth = match &part {
            Part::Against(_, both) => 1 + both[0].depth.max(both[1].depth),
            Part::Shared(pool) => 1 + pool.depth,
            Part::Mapped(pool, _) => 1 + pool.depth,
            Part::Group(_) | Part::Nested(_) | Part::Deck(_) => 0,
        };
        Self { parts: vec![part], steps: Vec::new(), depth }
    }

    pub fn of_hand(hand: &[Member]) -> Self {
        let mut pool = Self::default();
        for run in hand.chunk_by(|a, b| a == b) {
            pool.join(Self::of(run.len() as u64, Source::Shown(run[0].clone())));
        }
        pool
    }

    /// Adds another pool's members after those of this one, which has had no step on the whole.
    pub fn join(&mut self, other: Self) {
        self.depth = self.depth.max(other.depth);
        if other.steps.is_empty() {
            self.parts.extend(other.parts);
        } else {
            self.parts.push(Part::Nested(other));
        }
    }

    pub fn apply(&mut self, step: Step) {
        if matches!(step, Step::Rank { choice: Choice::Drop, count: 0, .. }) {
            return;
        }
        if !self.steps.is_empty() || !step.is_single() || !self.parts.iter().all(Part::takes_steps)
        {
            return self.steps.push(step);
        }
        for part in &mut self.parts {
            match part {
                Part::Group(group) => group.steps.push(step.clone()),
                Part::Nested(pool) => pool.steps.push(step.clone()),
                Part::Deck(_) | Part::Mapped(..) | Part::Against(..) | Part::Shared(_) => {}
            }
        }
    }

    /// How many members there are before any is added or dropped.
    pub fn size(&self) -> u64 {
        self.all_parts().fold(0, |size, part| match *part {
            Part::Group(Group { count, .. }) | Part::Deck(Deck { count, .. }) => {
                size.saturating_add(count)
            }
            Part::Nested(_) | Part::Mapped(..) | Part::Against(..) | Part::Shared(_) => size,
        })
    }

    /// Whether any of it is made by an `each`, and has yet to be listed.
    #[inline]
    pub fn is_mapped(&self) -> bool {
        self.depth > 0 && self.all_parts().any(|part| matches!(part, Part::Mapped(..)))
    }

    /// How many parts a step may be copied to.
    pub fn breadth(&self) -> usize {
        self.parts.len()
    }

    /// The groups, unless some are in a nested pool.
    pub(super) fn flat(&self) -> Option<Vec<&Group>> {
        self.parts.iter().map(Part::group).collect()
    }

    /// This pool and all that it is made from, each once.
    pub(super) fn pools(&self) -> Vec<&Self> {
        self.pools_within(true)
    }

    /// The same, without those that are mapped, whose members it does not have.
    pub(super) fn outer_pools(&self) -> Vec<&Self> {
        self.pools_within(false)
    }

    fn pools_within(&self, has_mapped: bool) -> Vec<&Self> {
        let (mut pools, mut at, mut shared) = (vec![self], 0, BTreeSet::new());
        while let Some(&pool) = pools.get(at) {
            for part in &pool.parts {
                match part {
                    Part::Nested(pool) => pools.push(pool),
                    Part::Mapped(pool, _) => pools.extend(has_mapped.then_some(&**pool)),
                    Part::Against(_, both) => pools.extend(&**both),
                    Part::Shared(pool) => {
                        pools.extend(shared.insert(Rc::as_ptr(pool)).then_some(&**pool))
                    }
                    Part::Group(_) | Part::Deck(_) => {}
                }
            }
            at += 1;
        }
        pools
    }

    /// The parts of all those pools.
    pub(super) fn all_parts(&self) -> impl Iterator<Item = &Part> {
        self.pools().into_iter().flat_map(|pool| &pool.parts)
    }

    pub(super) fn groups(&self) -> Vec<&Group> {
        self.all_parts().filter_map(Part::group).collect()
    }

    /// Whether any die is rolled again after a step on a whole pool.
    pub(super) fn draws_late(&self) -> bool {
        self.pools().iter().any(|pool| pool.steps.iter().any(Step::draws))
    }
}

impl Part {
    /// Whether it is only independent dice, and steps on them.
    pub(super) fn takes_steps(&self) -> bool {
        matches!(self, Self::Group(_) | Self::Nested(_))
    }

    fn group(&self) -> Option<&Group> {
        if let Self::Group(group) = self { Some(group) } else { None }
    }
}

impl Group {
    /// The steps that leave each member one member, and then the rest.
    pub fn split_steps(&self) -> (&[Step], &[Step]) {
        self.steps.split_at(self.steps.iter().take_while(|step| !step.adds_dice()).count())
    }
}

impl Source {
    /// `None` for a member that is always left out.
    pub fn of(member: MemberOdds) -> Option<Self> {
        Some(match (member.kept.only(), member.dropped.is_zero()) {
            _ if member.dropped == member.kept.total => return None,
            (Some(value), true) => Self::Shown(Member { value, die: None }),
            (None, true) => Self::Totals(member.kept.into()),
            (_, false) => Self::Thinned(member.into()),
        })
    }

    pub(super) fn die(&self) -> Option<DieId> {
        match self {
            Self::Fresh(die) => Some(*die),
            Self::Shown(member) => member.die,
            Self::Totals(_) | Self::Thinned(_) => None,
        }
    }
}
