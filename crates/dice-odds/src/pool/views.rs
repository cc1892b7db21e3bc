//! Several questions about one pool, each of which sees only a part of every member.
//!
//! A poker hand is asked about its ranks and about its suits. The walk follows one order of the faces, and these have two.
//! But all that matters of a hand is how many it has of each rank and of each suit, and those counts fit one number, its
//! *key*, to which each card adds something. So the ways for each key are found by adding one kind of card after another,
//! and each view is asked its questions once for each of its own counts.

use std::ops::Range;

use dashu_int::UBig;
use dice_core::{Result, Value};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::hand::choose;
use super::{Engine, Hand, Horizon, Mapping, Member, Part, Pool, Reading, Step, joined};
use crate::algebra::{Collector, Odds, Tail, lookup_cost};
use crate::budget::{Lease, cost, size};
use crate::stop::{Attempt, Stop};
use crate::weights::big;

type Key = u128;
type Ways = IndexMap<Key, UBig, FxBuildHasher>;

/// Something that is done to a hand, and draws nothing.
#[derive(Clone, Copy)]
enum Change<'p> {
    Step(&'p Step),
    Map(&'p Mapping),
}

/// One question, with what stands between it and the members.
struct Question<'p> {
    /// What it sees of each value, by the changes that look at one member at a time.
    images: Vec<Option<Value>>,
    /// The other changes.
    later: Vec<Change<'p>>,
    reading: &'p Reading,
}

/// What a key holds for the questions that see the same.
enum View {
    /// How many members show each of these values, in so many bits.
    Counts(IndexSet<Value, FxBuildHasher>, u32),
    /// What they score, each less the least that one can.
    Sum { least: i64 },
}

/// The members of one part, by what each adds to a key.
struct Supply {
    count: u64,
    kinds: Ways,
    is_deck: bool,
}

impl Engine<'_> {
    /// It declines unless the pools are all made from the same decks and independent dice, some by an `each`.
    pub(super) fn read_views(&self, asked: &[(&Pool, &Reading)]) -> Attempt<Odds> {
        let traced = Vec::from_iter(asked.iter().map(|&(pool, reading)| trace(pool, reading)));
        let (source, changes) = (traced[0].0, || traced.iter().flat_map(|(_, changes)| changes));
        let is_plain = |change: &Change| !matches!(change, Change::Step(step) if step.draws() || step.needs_order());
        if !changes().any(|change| matches!(change, Change::Map(_)))
            || !changes().all(is_plain)
            || !traced.iter().all(|&(other, _)| std::ptr::eq(other, source))
            || asked.iter().any(|(pool, reading)| reading.measure.totals() && !self.sums(pool))
        {
            return Err(Stop::Declined);
        }
        let parts = self.members_of(source, &Horizon::open(self, source))?.ok_or(Stop::Declined)?;
        let values = parts.iter().flat_map(|(_, member)| member.kept.entries().map(|it| it.0));
        let (values, members) = (IndexSet::<_, FxBuildHasher>::from_iter(values), source.size());

        // What each value adds to a key, and last what a member adds that is dropped at its source.
        let (mut adds, mut used) = (vec![0; values.len() + 1], 0);
        let (mut questions, mut views) = (Vec::<Question>::new(), Vec::<(View, Range<u32>)>::new());
        let mut view_of = Vec::<usize>::new();
        for ((_, changes), (_, reading)) in traced.into_iter().zip(asked) {
            self.budget.spend(cost([values.len(), changes.len() + questions.len() + 1, 50]))?;
            // A value that cannot be tested may be one that is never kept.
            let question = Question::new(&values, changes, reading)
                .map_err(|it| Stop::from(it).if_reached())?;
            let is_same = |at: &usize| {
                matches!(views[view_of[*at]].0, View::Counts(..))
                    && questions[*at].images == question.images
            };
            view_of.push((0..questions.len()).find(is_same).map_or(views.len(), |at| view_of[at]));
            if view_of[questions.len()] == views.len() {
                let start = used;
                let view = question.view(members, &mut adds, &mut used).ok_or(Stop::Declined)?;
                views.push((view, start..used));
            }
            questions.push(question);
        }

        let (mut ways, mut total, mut tail) =
            (Ways::from_iter([(0, UBig::ONE)]), UBig::ONE, Tail::None);
        let mut room = Lease::default();
        for (part, (count, member)) in source.parts.iter().zip(&parts) {
            let is_deck = matches!(part, Part::Deck(_));
            let mut supply = Supply { count: *count, kinds: Ways::default(), is_deck };
            for (value, weight) in member.kept.entries() {
                let adds = adds[values.get_index_of(&value).unwrap_or_default()];
                *supply.kinds.entry(adds).or_default() += big::from_words(weight);
            }
            *supply.kinds.entry(adds[values.len()]).or_default() += &member.dropped;
            total =
                big::product(self.budget, &total, &self.hands_in(&supply, &member.kept.total)?)?;
            (ways, room) = self.supplied(ways, &supply, big::width(&total))?;
            tail = tail.either(&member.kept.tail);
        }

        // Each different answer has a number, so that the many keys with the same answers are merged cheaply.
        let mut answers = IndexSet::<Value, FxBuildHasher>::default();
        let mut known = vec![IndexMap::<Key, u32, FxBuildHasher>::default(); questions.len()];
        let (mut merged, mut numbers) =
            (IndexMap::<Box<[u32]>, UBig, FxBuildHasher>::default(), Vec::new());
        for (key, ways) in ways {
            self.budget.spend(cost([questions.len(), 20]) + lookup_cost(merged.len()))?;
            numbers.clear();
            for ((question, known), &view) in questions.iter().zip(&mut known).zip(&view_of) {
                let (view, bits) = &views[view];
                let seen = field(key, bits.clone());
                numbers.push(match known.get(&seen) {
                    Some(&number) => number,
                    None => {
                        self.budget.extend(&mut room, 120 + cost([size(members), 24]))?;
                        let number =
                            answers.insert_full(self.answer_of(question, view, seen, members)?).0;
                        *known.entry(seen).or_insert(number as u32)
                    }
                });
            }
            match merged.get_mut(&numbers[..]) {
                Some(known) => *known += ways,
                None => {
                    self.budget.extend(&mut room, 100 + cost([numbers.len(), 4]))?;
                    merged.insert(numbers[..].into(), ways);
                }
            }
        }
        let mut odds = Collector::new(self.budget, total);
        for (numbers, ways) in merged {
            let answer =
                joined(numbers.iter().map(|&number| Ok(answers[number as usize].clone())))?;
            odds.add(answer, &big::words(&ways), &[1])?;
        }
        Ok(odds.finish(tail)?)
    }

    /// The ways for a supply to fall, if one member falls in `each`.
    fn hands_in(&self, supply: &Supply, each: &UBig) -> Result<UBig> {
        if !supply.is_deck {
            return big::power(self.budget, each, supply.count);
        }
        (0..supply.count).try_fold(UBig::ONE, |hands, k| {
            Ok(big::product(self.budget, &hands, &(each - k))? / (k + 1))
        })
    }

    /// Adds the members of a supply to each key. With n placed, k more are of a kind in C(copies, k) ways if they are cards,
    /// and in C(n+k, k)·weight^k if they are dice.
    fn supplied(&self, start: Ways, supply: &Supply, width: usize) -> Result<(Ways, Lease)> {
        let (count, entry_bytes) = (size(supply.count), 110 + cost([width, 8]));
        let mut room =
            self.budget.lease(cost([count, 100]) + cost([start.len(), size(entry_bytes)]))?;
        let mut layers = vec![Ways::default(); count + 1];
        layers[0] = start;
        let kinds = Vec::from_iter(supply.kinds.iter().filter(|(_, weight)| !weight.is_zero()));
        for (at, &(adds, weight)) in kinds.iter().enumerate() {
            for placed in (0..count).rev() {
                let (before, after) = layers.split_at_mut(placed + 1);
                let (from, mut factor) = (&before[placed], UBig::ONE);
                for (k, to) in (1..).zip(after).take_while(|_| !from.is_empty()) {
                    let more =
                        if supply.is_deck { weight + 1_u8 - k } else { weight * (placed + k) };
                    factor = big::product(self.budget, &factor, &more)? / k;
                    if factor.is_zero() {
                        break;
                    }
                    // The last kind must fill the hand.
                    if at + 1 == kinds.len() && placed + k < count {
                        continue;
                    }
                    let each =
                        lookup_cost(to.len()) + big::product_cost(width, big::width(&factor));
                    self.budget.spend(cost([from.len(), size(each)]))?;
                    self.budget.check_room(cost([from.len(), size(entry_bytes)]))?;
                    let known = to.len();
                    for (key, ways) in from {
                        *to.entry(key + adds * k as Key).or_default() += ways * &factor;
                    }
                    self.budget.extend(&mut room, cost([to.len() - known, size(entry_bytes)]))?;
                }
            }
        }
        Ok((layers.swap_remove(count), room))
    }

    /// The answer to a question, for what a key holds of its view.
    fn answer_of(
        &self,
        question: &Question,
        view: &View,
        seen: Key,
        members: u64,
    ) -> Result<Value> {
        let (values, bits) = match *view {
            View::Sum { least } => return Ok((seen as i64 + least * members as i64).into()),
            View::Counts(ref values, bits) => (values, bits),
        };
        self.budget.spend(cost([size(members) + values.len(), question.later.len() + 2, 30]))?;
        let mut hand = Hand::new();
        for (at, value) in (0..).zip(values) {
            let count = field(seen, at * bits..(at + 1) * bits) as usize;
            hand.extend(std::iter::repeat_n(Member { value: value.clone(), die: None }, count));
        }
        question.later.iter().try_for_each(|change| change.apply(&mut hand))?;
        self.measure(hand, &question.reading.measure)
    }
}

impl<'p> Question<'p> {
    fn new(
        values: &IndexSet<Value, FxBuildHasher>,
        mut changes: Vec<Change<'p>>,
        reading: &'p Reading,
    ) -> Result<Self> {
        let is_single =
            |change: &&Change| !matches!(change, Change::Step(step) if !step.is_single());
        let later = changes.split_off(changes.iter().take_while(is_single).count());
        let image = |value: &Value| {
            let mut hand = vec![Member { value: value.clone(), die: None }];
            changes.iter().try_for_each(|change| change.apply(&mut hand))?;
            Ok(hand.pop().map(|member| member.value))
        };
        Ok(Self { images: values.iter().map(image).collect::<Result<_>>()?, later, reading })
    }

    /// Gives it the bits of a key from those that are `used` on, unless there are too few.
    fn view(&self, members: u64, adds: &mut [Key], used: &mut u32) -> Option<View> {
        let bits_for = |most: u64| u64::BITS - most.leading_zeros();
        let mut take = |bits: u32| {
            Some(std::mem::replace(used, used.checked_add(bits).filter(|&all| all < Key::BITS)?))
        };
        if let Some(scores) = self.scores() {
            let (least, most) = (*scores.iter().min()?, *scores.iter().max()?);
            let span = most.checked_sub(least)?.checked_mul(members.try_into().ok()?)?;
            let start = take(bits_for(span as u64))?;
            adds.iter_mut()
                .zip(scores)
                .for_each(|(adds, score)| *adds += ((score - least) as Key) << start);
            return Some(View::Sum { least });
        }
        let (seen, bits) =
            (IndexSet::from_iter(self.images.iter().flatten().cloned()), bits_for(members));
        let start = take(bits.checked_mul(seen.len().try_into().ok()?)?)?;
        for (adds, image) in adds.iter_mut().zip(&self.images) {
            let at = image.as_ref().and_then(|image| seen.get_index_of(image));
            *adds += at.map_or(0, |at| 1 << (start + at as u32 * bits));
        }
        Some(View::Counts(seen, bits))
    }

    /// What each value adds to the answer, and then a 0, if that is a sum of whole numbers.
    fn scores(&self) -> Option<Vec<i64>> {
        let measure =
            Some(&self.reading.measure).filter(|it| it.is_additive() && self.later.is_empty())?;
        let score =
            |image: Option<&Value>| image.map_or(Some(0), |it| measure.score(it).ok()?.as_i64());
        self.images.iter().map(Option::as_ref).chain([None]).map(score).collect()
    }
}

impl Change<'_> {
    fn apply(self, hand: &mut Hand) -> Result<()> {
        match self {
            Self::Step(step) => choose(hand, step)?,
            Self::Map(mapping) => mapping.apply(hand),
        }
        Ok(())
    }
}

/// The pool whose parts a reading's members come from, and all that is done to them on the way, its own steps first.
fn trace<'p>(mut pool: &'p Pool, reading: &'p Reading) -> (&'p Pool, Vec<Change<'p>>) {
    let mut changes = Vec::from_iter(reading.steps.iter().rev().map(Change::Step));
    loop {
        changes.extend(pool.steps.iter().rev().map(Change::Step));
        pool = match &pool.parts[..] {
            [Part::Shared(inner)] => inner,
            [Part::Nested(inner)] => inner,
            [Part::Mapped(inner, mapping)] => {
                changes.push(Change::Map(mapping));
                inner
            }
            _ => break,
        };
    }
    changes.reverse();
    (pool, changes)
}

fn field(key: Key, bits: Range<u32>) -> Key {
    (key & ((1 << bits.end) - 1)) >> bits.start
}
