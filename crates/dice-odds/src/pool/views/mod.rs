//! Several questions about one pool, each of which sees only a part of every member.
//!
//! A poker hand is asked about its ranks and about its suits. The walk follows one order of the faces, and these have two.
//! But all that matters of a hand is how many it has of each rank and of each suit, and those counts fit one number, its
//! *key*, to which each card adds something. [`question`] lays out the key, and [`hands`] finds the ways for each.

mod hands;
mod question;

use dashu_int::UBig;
use dice_core::{Result, Value};
use rustc_hash::FxBuildHasher;

use super::{Engine, Horizon, Part, Pool, Reading, joined};
use crate::algebra::{Collector, Odds, Tail, lookup_cost};
use crate::budget::{Lease, cost, size};
use crate::stop::{Attempt, Stop};
use crate::weights::big;
use hands::{Supply, Ways};
use question::{Change, Layout, Question};

type Key = u128;
type Map<K, V> = indexmap::IndexMap<K, V, FxBuildHasher>;
type Set<T> = indexmap::IndexSet<T, FxBuildHasher>;

/// The answers to some of the questions, each by its number.
type Numbers = Box<[u32]>;

/// Asks the questions, and numbers the different answers.
struct Asker<'a> {
    engine: &'a Engine<'a>,
    layout: &'a Layout<'a>,
    answers: Set<Value>,
    room: Lease,
}

impl Engine<'_> {
    /// It declines unless the pools are all made from one deck, or one group of dice, and some by an `each`.
    #[inline(never)]
    pub(super) fn read_views(&self, asked: &[(&Pool, &Reading)]) -> Attempt<Odds> {
        let traced =
            Vec::from_iter(asked.iter().map(|&(pool, reading)| Change::trace(pool, reading)));
        let (source, changes) = (traced[0].0, || traced.iter().flat_map(|(_, changes)| changes));
        if !changes().any(|change| matches!(change, Change::Map(_)))
            || !changes().all(Change::is_plain)
            || !traced.iter().all(|&(other, _)| std::ptr::eq(other, source))
            || asked.iter().any(|(pool, reading)| reading.measure.totals() && !self.sums(pool))
        {
            return Err(Stop::Declined);
        }
        let members = self.members_of(source, &Horizon::open(self, source))?;
        let Some([(count, member)]) = members.as_deref() else { return Err(Stop::Declined) };
        let mut layout = Layout::new(*count, member.kept.present().count());
        for ((_, changes), (_, reading)) in traced.into_iter().zip(asked) {
            self.budget.spend(cost([member.kept.len(), changes.len() + asked.len(), 50]))?;
            // A value that cannot be tested may be one that is never kept.
            let question = Question::new(&member.kept, changes, &reading.measure);
            layout
                .add(question.map_err(|error| Stop::from(error).if_reached())?)
                .ok_or(Stop::Declined)?;
        }
        let weights = member
            .kept
            .entries()
            .map(|(_, ways)| big::from_words(ways))
            .chain([member.dropped.clone()]);
        let supply = Supply::new(
            self.budget,
            *count,
            matches!(source.parts[0], Part::Deck(_)),
            &member.kept.total,
        )?;
        let odds = self.ask_views(&layout, supply, layout.adds.iter().copied().zip(weights))?;
        Ok(odds.with_tail(member.kept.tail.unknown()))
    }

    /// Each kind of member is what it adds to a key, with its weight.
    fn ask_views(
        &self,
        layout: &Layout,
        mut supply: Supply,
        kinds: impl Iterator<Item = (Key, UBig)>,
    ) -> Result<Odds> {
        let (budget, lead) = (self.budget, layout.lead());
        let (leading, others): (Vec<_>, Vec<_>) =
            (0..layout.len()).partition(|&at| layout.mask(at) == lead);
        let mut asker =
            Asker { engine: self, layout, answers: Set::default(), room: Lease::default() };

        // How many keys of the leading view have the same answers, and the same ways for the other views.
        let mut alike = Map::<(Numbers, usize), u64>::default();
        supply.each_hand(kinds, lead, &mut |key, rest| {
            *alike.entry((asker.ask(&leading, key)?, rest)).or_default() += 1;
            budget.spend(lookup_cost(alike.len()))
        })?;

        let mut odds = Collector::new(budget, supply.total.clone());
        let mut known = Map::<usize, Map<Numbers, UBig>>::default();
        let mut numbers = vec![0; layout.len()];
        for ((first, rest), times) in alike {
            if !known.contains_key(&rest) {
                known.insert(rest, asker.ask_all(&others, supply.ways(rest))?);
            }
            for (second, ways) in &known[&rest] {
                let places = leading.iter().zip(&first).chain(others.iter().zip(second));
                places.for_each(|(&at, &number)| numbers[at] = number as usize);
                let answers = numbers.iter().map(|&number| Ok(asker.answers[number].clone()));
                odds.add(joined(answers)?, &big::words(ways), &[times])?;
            }
        }
        odds.finish(Tail::None)
    }
}

impl Asker<'_> {
    fn ask(&mut self, questions: &[usize], key: Key) -> Result<Numbers> {
        self.engine.budget.extend(&mut self.room, 100 + cost([questions.len(), 4]))?;
        let number = |&question: &usize| {
            let (number, is_new) =
                self.answers.insert_full(self.layout.answer(self.engine, question, key)?);
            let bytes = if is_new { 100 + cost([size(self.layout.members), 24]) } else { 0 };
            self.engine.budget.extend(&mut self.room, bytes).map(|()| number as u32)
        };
        questions.iter().map(number).collect()
    }

    /// The ways for each list of answers.
    fn ask_all(&mut self, questions: &[usize], keys: &Ways) -> Result<Map<Numbers, UBig>> {
        let mut all = Map::<Numbers, UBig>::default();
        for (key, ways) in keys {
            *all.entry(self.ask(questions, *key)?).or_default() += ways;
        }
        Ok(all)
    }
}
