//! What each question sees of a member, and where a key holds that.

use dice_core::{Result, Value};

use super::{Key, Set};
use crate::algebra::Odds;
use crate::budget::{cost, size};
use crate::pool::hand::choose;
use crate::pool::{Engine, Hand, Mapping, Measure, Member, Part, Pool, Reading, Step};

/// Something that is done to a hand.
#[derive(Clone, Copy)]
pub(super) enum Change<'p> {
    Step(&'p Step),
    Map(&'p Mapping),
}

/// One question, with what stands between it and the members.
pub(super) struct Question<'p> {
    /// What it sees of each value, by the changes that look at one member at a time.
    images: Vec<Option<Value>>,
    /// The other changes.
    later: Vec<Change<'p>>,
    measure: &'p Measure,
}

pub(super) struct Layout<'p> {
    /// How many a hand has.
    pub members: u64,
    /// What each value adds to a key, and last what a member adds that is dropped at its source.
    pub adds: Vec<Key>,
    /// Each with the place of its view.
    questions: Vec<(Question<'p>, usize)>,
    views: Vec<View>,
}

/// The bits of a key for the questions that see the same.
struct View {
    start: u32,
    end: u32,
    holds: Holds,
}

enum Holds {
    /// How many members show each of these values, which ascend.
    Counts(Set<Value>),
    /// What the members score, each less the least that one can.
    Sum { least: i64 },
}

impl<'p> Change<'p> {
    /// The pool whose parts a reading's members come from, and all that is done to them on the way, its own steps first.
    pub fn trace(mut pool: &'p Pool, reading: &'p Reading) -> (&'p Pool, Vec<Self>) {
        let mut changes = Vec::from_iter(reading.steps.iter().rev().map(Self::Step));
        loop {
            changes.extend(pool.steps.iter().rev().map(Self::Step));
            pool = match &pool.parts[..] {
                [Part::Shared(inner)] => inner,
                [Part::Nested(inner)] => inner,
                [Part::Mapped(inner, mapping)] => {
                    changes.push(Self::Map(mapping));
                    inner
                }
                _ => break,
            };
        }
        changes.reverse();
        (pool, changes)
    }

    /// Whether it draws nothing, and takes no heed of order.
    pub fn is_plain(&self) -> bool {
        match self {
            Self::Step(step) => !step.draws() && !step.needs_order(),
            Self::Map(mapping) => mapping.is_certain(),
        }
    }

    fn apply(self, hand: &mut Hand) -> Result<()> {
        match self {
            Self::Step(step) => choose(hand, step)?,
            Self::Map(mapping) => mapping.apply(hand),
        }
        Ok(())
    }
}

impl<'p> Question<'p> {
    pub fn new(member: &Odds, mut changes: Vec<Change<'p>>, measure: &'p Measure) -> Result<Self> {
        let is_single =
            |change: &&Change| !matches!(change, Change::Step(step) if !step.is_single());
        let later = changes.split_off(changes.iter().take_while(is_single).count());
        let image = |(value, _)| {
            let mut hand = vec![Member { value, die: None }];
            changes.iter().try_for_each(|change| change.apply(&mut hand))?;
            Ok(hand.pop().map(|member| member.value))
        };
        Ok(Self { images: member.entries().map(image).collect::<Result<_>>()?, later, measure })
    }

    /// What each value adds to the answer, and then a 0, if that is a sum of whole numbers.
    fn scores(&self) -> Option<Vec<i64>> {
        let measure = Some(self.measure).filter(|it| it.is_additive() && self.later.is_empty())?;
        let score =
            |image: Option<&Value>| image.map_or(Some(0), |it| measure.score(it).ok()?.as_i64());
        self.images.iter().map(Option::as_ref).chain([None]).map(score).collect()
    }
}

impl<'p> Layout<'p> {
    /// For hands of so many members, which have one of so many values.
    pub fn new(members: u64, values: usize) -> Self {
        Self { members, adds: vec![0; values + 1], questions: Vec::new(), views: Vec::new() }
    }

    /// How many questions it has.
    pub fn len(&self) -> usize {
        self.questions.len()
    }

    /// `None` if a key has no room for it.
    pub fn add(&mut self, question: Question<'p>) -> Option<()> {
        let is_same = |(known, view): &&(Question, usize)| {
            matches!(self.views[*view].holds, Holds::Counts(_)) && known.images == question.images
        };
        let view = self.questions.iter().find(is_same).map_or(self.views.len(), |&(_, view)| view);
        if view == self.views.len() {
            let new = self.view(&question)?;
            self.views.push(new);
        }
        self.questions.push((question, view));
        Some(())
    }

    fn view(&mut self, question: &Question) -> Option<View> {
        let start = self.views.last().map_or(0, |last| last.end);
        let end_of = |bits: u32| start.checked_add(bits).filter(|&end| end < Key::BITS);
        if let Some(scores) = question.scores() {
            let (least, most) = (*scores.iter().min()?, *scores.iter().max()?);
            let end = end_of(bits_for(
                most.checked_sub(least)?.checked_mul(self.members.try_into().ok()?)? as u64,
            ))?;
            self.adds
                .iter_mut()
                .zip(scores)
                .for_each(|(adds, score)| *adds += ((score - least) as Key) << start);
            return Some(View { start, end, holds: Holds::Sum { least } });
        }
        let (mut seen, bits) =
            (Set::from_iter(question.images.iter().flatten().cloned()), bits_for(self.members));
        let end = end_of(bits.checked_mul(seen.len().try_into().ok()?)?)?;
        seen.sort();
        for (adds, image) in self.adds.iter_mut().zip(&question.images) {
            let at = image.as_ref().and_then(|image| seen.get_index_of(image));
            *adds += at.map_or(0, |at| 1 << (start + at as u32 * bits));
        }
        Some(View { start, end, holds: Holds::Counts(seen) })
    }

    /// The bits of a key that a question reads.
    pub fn mask(&self, question: usize) -> Key {
        self.views[self.questions[question].1].mask()
    }

    /// Those of the view that counts the most values, if any counts.
    pub fn lead(&self) -> Key {
        let counting = self.views.iter().filter(|view| matches!(view.holds, Holds::Counts(_)));
        counting.max_by_key(|view| view.end - view.start).map_or(0, View::mask)
    }

    pub fn answer(&self, engine: &Engine, question: usize, key: Key) -> Result<Value> {
        let (Question { later, measure, .. }, view) = &self.questions[question];
        let (view, bits) = (&self.views[*view], bits_for(self.members));
        let mut seen = (key & view.mask()) >> view.start;
        let values = match view.holds {
            Holds::Sum { least } => return Ok((seen as i64 + least * self.members as i64).into()),
            Holds::Counts(ref values) => values,
        };
        engine.budget.spend(cost([size(self.members) + values.len(), later.len() + 1, 20]))?;
        let mut hand = Hand::with_capacity(size(self.members));
        for value in values {
            hand.extend(
                (0..seen & ((1 << bits) - 1)).map(|_| Member { value: value.clone(), die: None }),
            );
            seen >>= bits;
        }
        later.iter().try_for_each(|change| change.apply(&mut hand))?;
        engine.measure(hand, measure)
    }
}

impl View {
    fn mask(&self) -> Key {
        (1 << self.end) - (1 << self.start)
    }
}

fn bits_for(most: u64) -> u32 {
    u64::BITS - most.leading_zeros()
}
