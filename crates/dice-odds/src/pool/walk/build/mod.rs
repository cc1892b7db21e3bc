//! From pools and questions to a [`Plan`]. The dice are added here, then their [`steps`], and then the
//! [`questions`].

mod questions;
mod steps;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

use dice_core::internals::rules::{self, Choice, End, Joint};
use dice_core::{Number, Result, Value};

use super::lump::lump;
use super::node::Node;
use super::plan::{Guess, Plan, Source, Stretch};
use super::{Asked, Walk};
use crate::budget::cost;
use crate::pool::chain::Chains;
use crate::pool::{self, DieId, Engine, Group, Horizon, Part, Pool, Relation, Step};
use crate::stop::{Attempt, Stop};
use questions::scored_steps;

/// `let b = a+a; let c = b+b; …` doubles the stretches with each name.
const MAX_STRETCHES: usize = 256;

struct Builder<'a, 'e> {
    engine: &'a Engine<'e>,
    horizon: Option<&'a Horizon>,
    plan: Plan,
    shared: BTreeMap<*const Pool, Stream>,
    /// Whether a step needs every value to be a number.
    needs_numbers: bool,
    /// Whether a target may be missing, as `max(p)` is if `p` has no members. It is then 0.
    may_miss: bool,
}

/// The node of a pool that a question reads, and how many members it may have.
type Outlet = (usize, RangeInclusive<u64>);

/// A pool, with what is known of it.
#[derive(Clone)]
struct Stream {
    flow: Flow,
    size: RangeInclusive<u64>,
    /// The dice that its members may have come from. `None` stands for a total.
    dice: Vec<Option<DieId>>,
}

#[derive(Clone)]
enum Flow {
    /// The members are still where they were rolled, so `.keep_first` can pick them out.
    Stretches(Vec<Stretch>),
    Node(usize),
}

impl<'e> Engine<'e> {
    /// A walk that gives the one answer, or the tuple of several.
    pub fn walk(&self, asked: &[Asked]) -> Attempt<Walk<'e>> {
        self.build_walk(asked, None, false)
    }

    /// A walk whose caller says which answers matter, as each [becomes known](super::merge).
    pub fn merging_walk(&self, asked: &[Asked]) -> Attempt<Walk<'e>> {
        self.build_walk(asked, None, true)
    }

    /// `horizon` is that of the questions, if they are all about one pool.
    pub(super) fn build_walk(
        &self,
        asked: &[Asked],
        horizon: Option<&Horizon>,
        merges_answers: bool,
    ) -> Attempt<Walk<'e>> {
        let (plan, shared) = (Plan::default(), BTreeMap::new());
        let mut builder =
            Builder { engine: self, horizon, plan, shared, needs_numbers: false, may_miss: false };
        let mut outlets = Vec::with_capacity(asked.len());
        for asked in asked {
            let mut nodes = Vec::new();
            for pool in asked.pools() {
                let stream = builder.pool(pool, scored_steps(asked).len())?;
                nodes.push((builder.node_of(&stream), stream.size));
            }
            outlets.push(nodes);
        }
        let faces = builder.faces()?;
        if builder.pairs_texts_with_symbols(&faces)
            || (builder.needs_numbers && faces.iter().any(|face| face.as_number().is_none()))
        {
            return Err(Stop::Declined);
        }
        // The walk takes a target that has not gone by to lie further on than any face.
        let is_before_zero = |face: &Value| face.as_number() > Some(Number::ZERO);
        if builder.may_miss
            && !(builder.plan.end == Some(End::High) && faces.iter().all(is_before_zero))
        {
            return Err(Stop::Declined);
        }
        for (asked, outlets) in asked.iter().zip(&outlets) {
            let reader = builder.reader(asked, outlets, &faces).ok_or(Stop::Declined)?;
            builder.plan.network.readers.push(reader);
        }
        if !merges_answers {
            builder.choose_score(&outlets, &faces);
        }
        let mut plan = Plan { faces, ..builder.plan };
        plan.network.merges_answers = merges_answers;
        plan.network.is_piecemeal = plan.network.may_be_piecemeal(!builder.shared.is_empty());
        let is_rolled = plan.sources.iter().any(|source| source.member.is_rolled());
        lump(self.budget, &mut plan)?;
        plan.choose_end()?;
        // Known values are one hand. Listing that takes some 300 units of work for each member, and is
        // quicker unless there are many, as in `repeat(100000, 1)kh`.
        let work = || plan.likely_moves(plan.network.from).saturating_add(5000);
        if !is_rolled && horizon.is_some_and(|horizon| horizon.size <= work() / 300) {
            return Err(Stop::Declined);
        }
        Walk::new(self.budget, plan)
    }
}

impl<'a> Builder<'a, '_> {
    /// Leaves out the filters and clamps among the last few steps, which are [`scored_steps`].
    fn pool(&mut self, pool: &Pool, scored: usize) -> Attempt<Stream> {
        self.engine.budget.spend(200 + cost([pool.parts.len() + pool.steps.len(), 200]))?;
        let (mut stream, steps) = match (&pool.parts[..], &pool.steps[..]) {
            ([Part::Group(group)], [Step::Joint(Joint::Unique), steps @ ..]) => {
                (self.unique(group, pool)?, steps)
            }
            ([only], steps) => (self.part(only, pool)?, steps),
            (parts, steps) => {
                let mut streams = Vec::with_capacity(parts.len());
                for part in parts {
                    streams.push(self.part(part, pool)?);
                }
                (self.joined(streams), steps)
            }
        };
        let (steps, scored) = steps.split_at(steps.len() - scored);
        for step in steps.iter().chain(scored.iter().filter(|step| !step.is_single())) {
            stream = self.step(stream, step, pool)?;
        }
        if *stream.size.end() <= i32::MAX as u64 { Ok(stream) } else { Err(Stop::Declined) }
    }

    fn part(&mut self, part: &Part, pool: &Pool) -> Attempt<Stream> {
        Ok(match part {
            Part::Group(group) if group.steps.iter().any(Step::adds_dice) => {
                self.exploding(group, pool)?
            }
            Part::Group(Group { count, source, steps }) => {
                let member = self.engine.member(source, steps, &self.horizon(pool))?;
                self.source(*count, Source { member, is_deck: false }, source.die())
            }
            Part::Deck(deck) => {
                let member = deck.cards.copy(self.engine.budget)?.into();
                self.source(deck.count, Source { member, is_deck: true }, None)
            }
            Part::Mapped(..) => return Err(Stop::Declined),
            Part::Nested(nested) => self.pool(nested, 0)?,
            Part::Against(relation, both) => {
                let (ours, theirs) = (self.pool(&both[0], 0)?, self.pool(&both[1], 0)?);
                let (of, other) = (self.node_of(&ours), self.node_of(&theirs));
                let node = match *relation {
                    Relation::Place { choice, comparison, end, place } => {
                        if *self.plan.end.get_or_insert(end) != end {
                            return Err(Stop::Declined);
                        }
                        (self.needs_numbers, self.may_miss) =
                            (true, self.may_miss || *theirs.size.start() < place);
                        let test =
                            if choice == Choice::Keep { comparison } else { comparison.negated() };
                        let cell = push(&mut self.plan.network.start.numbers, 0);
                        Node::Place { of: [of, other], test, place, cell }
                    }
                    Relation::Cancel => Node::Cancel([of, other]),
                    Relation::Among(choice) => Node::Among([of, other], choice),
                };
                self.thinned(ours, node)
            }
            Part::Shared(shared) => match self.shared.get(&Rc::as_ptr(shared)) {
                Some(known) => known.clone(),
                None => {
                    let stream = self.pool(shared, 0)?;
                    self.shared.entry(Rc::as_ptr(shared)).or_insert(stream).clone()
                }
            },
        })
    }

    /// In `p.keep.one_of(d["hit","crit"])` a face `{hit,crit}` passes on what is rolled for other faces,
    /// and the walk sees one face at a time.
    fn pairs_texts_with_symbols(&self, faces: &[Value]) -> bool {
        let is_among = |node: &Node| matches!(node, Node::Among(..));
        self.plan.network.nodes.iter().any(is_among)
            && faces.iter().any(|face| face.as_text().is_some())
            && faces.iter().any(|face| face.as_symbols().is_some())
    }

    fn horizon(&self, pool: &Pool) -> Cow<'a, Horizon> {
        self.horizon.map_or_else(|| Cow::Owned(Horizon::open(self.engine, pool)), Cow::Borrowed)
    }

    /// The rolls that stop, and a guessed number that go on.
    fn exploding(&mut self, group: &Group, pool: &Pool) -> Attempt<Stream> {
        // Listing is exact for `4d6!kh3`, where the walk would leave some explosions unresolved.
        if self.engine.early_keep(pool).is_some() {
            return Err(Stop::Declined);
        }
        let horizon = self.horizon(pool);
        let Chains { stop, go, rest } =
            self.engine.as_chains(group, &horizon)?.ok_or(Stop::Declined)?;
        let explosions = self.engine.explosions_of(group.count, &go, None, &horizon)?;
        let (most, mut streams) = (explosions.len() as u64 - 1, Vec::new());
        // The guess is of the second of the two sources that are added below.
        self.plan.guesses.push(Guess {
            cell: None,
            numbers: 0..=most,
            source: Some(self.plan.sources.len() + 1),
            odds: Some(explosions),
        });
        for (count, least, part) in [(group.count, group.count, stop), (most, 0, go)] {
            let member =
                self.engine.member(&pool::Source::Totals(part.given().into()), rest, &horizon)?;
            let rolls = self.source(count, Source { member, is_deck: false }, group.source.die());
            streams.push(Stream { size: least.min(*rolls.size.start())..=count, ..rolls });
        }
        // The added dice stand among the others, so no stretch holds the first few.
        let all = self.joined(streams);
        Ok(Stream { flow: Flow::Node(self.node_of(&all)), ..all })
    }

    /// Fair dice that are made unique fall as cards do from a deck of their faces.
    fn unique(&mut self, group: &Group, pool: &Pool) -> Attempt<Stream> {
        let (pool::Source::Fresh(die), []) = (&group.source, &group.steps[..]) else {
            return Err(Stop::Declined);
        };
        let odds = self.engine.roll(self.engine.kind(*die), &self.horizon(pool))?;
        if !odds.is_even() {
            return Err(Stop::Declined);
        }
        let odds = odds.each_once(self.engine.budget)?;
        if group.count > odds.len() as u64 {
            return Err(rules::never_unique().into());
        }
        Ok(self.source(group.count, Source { member: odds.into(), is_deck: true }, Some(*die)))
    }

    fn source(&mut self, count: u64, source: Source, die: Option<DieId>) -> Stream {
        let least = if source.member.dropped.is_zero() { count } else { 0 };
        let stretch = Stretch { source: push(&mut self.plan.sources, source), members: 0..count };
        Stream { flow: Flow::Stretches(vec![stretch]), size: least..=count, dice: vec![die] }
    }

    fn joined(&mut self, streams: Vec<Stream>) -> Stream {
        let sum = |end: fn(&RangeInclusive<u64>) -> &u64| {
            streams.iter().fold(0_u64, |sum, part| sum.saturating_add(*end(&part.size)))
        };
        let size = sum(RangeInclusive::start)..=sum(RangeInclusive::end);
        let mut dice: Vec<_> =
            streams.iter().flat_map(|stream| stream.dice.iter().copied()).collect();
        dice.sort_unstable();
        dice.dedup();
        let stretches = streams.iter().map(|stream| match &stream.flow {
            Flow::Stretches(stretches) => Some(&stretches[..]),
            Flow::Node(_) => None,
        });
        let flow = match stretches.collect::<Option<Vec<_>>>().map(|all| all.concat()) {
            Some(stretches) if stretches.len() <= MAX_STRETCHES => Flow::Stretches(stretches),
            _ => {
                let parts = streams.iter().map(|stream| self.node_of(stream)).collect();
                Flow::Node(self.push(Node::Join(parts)))
            }
        };
        Stream { flow, size, dice }
    }

    fn node_of(&mut self, stream: &Stream) -> usize {
        let stretches = match &stream.flow {
            Flow::Node(node) => return *node,
            Flow::Stretches(stretches) => stretches,
        };
        if let Some((node, _)) = self.plan.inputs.iter().find(|(_, known)| known == stretches) {
            return *node;
        }
        let node = self.push(Node::Input(Vec::new()));
        self.plan.inputs.push((node, stretches.clone()));
        node
    }

    fn push(&mut self, node: Node) -> usize {
        push(&mut self.plan.network.nodes, node)
    }

    /// Every value that a member can have, highest first.
    fn faces(&self) -> Result<Vec<Value>> {
        let rows = self.plan.sources.iter().map(|source| source.member.kept.len()).sum();
        self.engine.budget.check_room(cost([
            rows,
            self.plan.sources.len() + self.plan.network.nodes.len() + 3,
            32,
        ]))?;
        self.engine.budget.spend(cost([rows, self.plan.sources.len() + 3, 20]))?;
        let bounds = self.plan.network.nodes.iter().filter_map(|node| match node {
            Node::Clamp { bound, .. } => Some(bound.clone()),
            _ => None,
        });
        let members = self.plan.sources.iter().map(|source| &source.member.kept);
        let shown = members.flat_map(|odds| odds.entries().rev().map(|(value, _)| value));
        let mut faces = Vec::with_capacity(rows);
        faces.extend(shown.chain(bounds));
        faces.sort_by(|a, b| b.cmp(a));
        faces.dedup();
        Ok(faces)
    }
}

/// Adds an item, and gives its place.
fn push<T>(all: &mut Vec<T>, item: T) -> usize {
    all.push(item);
    all.len() - 1
}
