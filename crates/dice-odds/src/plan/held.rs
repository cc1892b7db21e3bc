//! The pools that the registers of a turn stand for, each with a number.
//!
//! A hand is kept as runs of equal members, so a shoe of 312 cards is ten runs. What games do to a bag on every turn, which is to
//! draw one and to take it out, is done on those, and the planner is not asked.

use dice_core::Number;
use dice_core::internals::program::{Bound, Op, PoolId, PoolOp, Slot, Term, ValueId, ValueOp};
use dice_core::internals::rules::{Arg, Modifier, Sign};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::names::Binding;
use crate::pool::{DieId, Hand, Member};
use crate::turn::{Machine, Part, Site, Values, Word};
use crate::uses::questions;

#[derive(Default)]
pub(super) struct Held {
    all: IndexSet<Pool, FxBuildHasher>,
    pub bytes: u64,
}

#[derive(PartialEq, Eq, Hash)]
enum Pool {
    Hand(Box<[Run]>),
    Answers(Binding),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Run {
    value: Word,
    count: u64,
    die: Option<DieId>,
}

/// A site, while the registers hold what it reads.
struct Asked<'a> {
    site: &'a Site,
    machine: &'a Machine<'a>,
}

impl Held {
    pub fn word(&mut self, values: &mut Values, binding: Option<Binding>) -> Word {
        match binding {
            None => Word::NOTHING,
            Some(Binding::Total(value)) => values.word(value),
            Some(Binding::Hand(hand)) => {
                let run = |run: &[Member]| Run {
                    value: values.word(run[0].value.clone()),
                    count: run.len() as u64,
                    die: run[0].die,
                };
                self.number(Pool::Hand(hand.chunk_by(|a, b| a == b).map(run).collect()))
            }
            Some(answers) => self.number(Pool::Answers(answers)),
        }
    }

    pub fn binding(&self, values: &Values, word: Word) -> Option<Binding> {
        let members = |run: &Run| {
            std::iter::repeat_n(
                Member { value: values.value(run.value), die: run.die },
                run.count as usize,
            )
        };
        match word.as_pool().map(|number| &self.all[number]) {
            Some(Pool::Hand(runs)) => {
                Some(Binding::Hand(Hand::from_iter(runs.iter().flat_map(members)).into()))
            }
            Some(Pool::Answers(answers)) => Some(answers.clone()),
            None => (word != Word::NOTHING).then(|| Binding::Total(values.value(word))),
        }
    }

    /// Adds the rows of a site to `words`, and gives the ways of each, if it only draws one from a hand or takes some out.
    pub fn answer(
        &mut self,
        site: &Site,
        machine: &Machine,
        words: &mut Vec<Word>,
    ) -> Option<Vec<u64>> {
        let (asked, program) = (Asked { site, machine }, machine.program);
        match site.part {
            // A name that is only asked questions has fewer answers than hands.
            Part::Argument(name, pool) if questions(program, name).is_none() => {
                let left = self.left_of(&asked, pool)?;
                words.push(self.number(Pool::Hand(left.into())));
                Some(vec![1])
            }
            Part::Name { value: Bound::Pool(pool), ref given, .. }
                if questions(program, given[0]).is_none() =>
            {
                let cards = self
                    .cards(&asked, pool)
                    .filter(|_| asked.word(given[0]) == Word::NOTHING)?
                    .to_vec();
                for &Run { value, .. } in &cards {
                    words
                        .push(self.number(Pool::Hand([Run { value, count: 1, die: None }].into())));
                    words.extend(given[1..].iter().map(|&later| asked.word(later)));
                }
                Some(cards.iter().map(|run| run.count).collect())
            }
            Part::Result(id) => {
                let Op::Value(ValueOp::Total(pool)) = program[id] else { return None };
                let cards = self.cards(&asked, pool)?;
                words.extend(cards.iter().map(|run| run.value));
                Some(cards.iter().map(|run| run.count).collect())
            }
            _ => None,
        }
    }

    /// For `draw(1, shoe)`, the shoe, unless it is empty.
    fn cards(&self, asked: &Asked, pool: PoolId) -> Option<&[Run]> {
        let PoolOp::Take { count: Arg::Written(Number::ONE), pool } = asked.machine.program[pool]
        else {
            return None;
        };
        self.named(asked, pool).filter(|runs| !runs.is_empty())
    }

    /// For `shoe.cancel(card)`. Among equal members the earlier are left.
    fn left_of(&self, asked: &Asked, pool: PoolId) -> Option<Vec<Run>> {
        let program = asked.machine.program;
        let PoolOp::Modified { pool, ref modifiers } = program[pool] else { return None };
        let [Modifier::Cancel { others: Arg::Computed(others) }] = modifiers[..] else {
            return None;
        };
        let ValueOp::Ask { pool: others, .. } = program[others] else { return None };
        let mut left = self.named(asked, pool)?.to_vec();
        self.each_run(asked, others, &mut |value, mut count| {
            for run in left.iter_mut().rev().filter(|run| run.value == value) {
                let taken = count.min(run.count);
                (run.count, count) = (run.count - taken, count - taken);
            }
        })?;
        left.retain(|run| run.count > 0);
        left.dedup_by(|next, run| {
            let is_same = (run.value, run.die) == (next.value, next.die);
            run.count += if is_same { next.count } else { 0 };
            is_same
        });
        Some(left)
    }

    /// Visits the members of a pool that is made only of names.
    fn each_run(
        &self,
        asked: &Asked,
        pool: PoolId,
        visit: &mut dyn FnMut(Word, u64),
    ) -> Option<()> {
        match &asked.machine.program[pool] {
            PoolOp::Join(terms) => terms.iter().try_for_each(|term| match *term {
                Term::Pool(pool) => self.each_run(asked, pool, visit),
                Term::Member(Sign::Plus, total) => {
                    asked.total(total).filter(|it| it.as_whole().is_some()).map(|it| visit(it, 1))
                }
                Term::Member(Sign::Minus, _) => None,
            }),
            PoolOp::Members(totals) => {
                totals.iter().try_for_each(|&total| asked.total(total).map(|it| visit(it, 1)))
            }
            _ => self
                .named(asked, pool)
                .map(|runs| runs.iter().for_each(|run| visit(run.value, run.count))),
        }
    }

    fn named(&self, asked: &Asked, pool: PoolId) -> Option<&[Run]> {
        let PoolOp::Local(name) = asked.machine.program[pool] else { return None };
        if let Pool::Hand(runs) = &self.all[asked.word(name).as_pool()?] {
            Some(runs)
        } else {
            None
        }
    }

    fn number(&mut self, pool: Pool) -> Word {
        let bytes = 80
            + match &pool {
                Pool::Hand(runs) => size_of_val(&**runs) as u64,
                Pool::Answers(answers) => answers.bytes(),
            };
        let (number, is_new) = self.all.insert_full(pool);
        self.bytes += if is_new { bytes } else { 0 };
        Word::pool(number)
    }
}

impl Asked<'_> {
    fn word(&self, name: Slot) -> Word {
        let named = self.site.names.iter().find(|(slot, _)| *slot == name);
        named.map_or(Word::NOTHING, |&(_, register)| self.machine[register])
    }

    /// The value of a name for a total.
    fn total(&self, total: ValueId) -> Option<Word> {
        let ValueOp::Local(name) = self.machine.program[total] else { return None };
        Some(self.word(name)).filter(|word| word.as_pool().is_none() && *word != Word::NOTHING)
    }
}
