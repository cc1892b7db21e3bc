//! The pools that the registers of a turn stand for, each with a number.
//!
//! A hand is kept as runs of equal members, so a shoe of 312 cards is ten runs. What games do to a bag on every turn, which is to
//! count it, to draw one and to take that out, is done on those, and the planner is not asked.

use std::sync::Arc;

use dice_core::internals::program::{Bound, Op, PoolId, PoolOp, Slot, Term, ValueId, ValueOp};
use dice_core::internals::rules::{Arg, Modifier, Question};
use dice_core::{Number, Value};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::names::{Binding, Places};
use crate::algebra::footprint;
use crate::budget::{Budget, cost};
use crate::pool::{DieId, Hand, Member};
use crate::stop::{Attempt, Stop};
use crate::turn::{Machine, Part, Site, Values, Word};
use crate::uses::questions;

#[derive(Debug, Default)]
pub(super) struct Held {
    all: IndexSet<Kept, FxBuildHasher>,
    pub bytes: u64,
}

#[derive(Debug, PartialEq, Eq, Hash)]
enum Kept {
    Hand(Box<[Alike]>),
    Answers(Arc<Places>, Value),
}

/// Equal members that stand together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Alike {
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
            // No process is given a pool that has yet to be rolled.
            None | Some(Binding::Unrolled(_)) => Word::NOTHING,
            Some(Binding::Total(value)) => values.word(value),
            Some(Binding::Hand(hand)) => {
                let run = |run: &[Member]| Alike {
                    value: values.word(run[0].value.clone()),
                    count: run.len() as u64,
                    die: run[0].die,
                };
                self.number(Kept::Hand(hand.chunk_by(|a, b| a == b).map(run).collect()))
            }
            Some(Binding::Answers(places, all)) => self.number(Kept::Answers(places, all)),
        }
    }

    pub fn binding(&self, values: &Values, word: Word) -> Option<Binding> {
        let members = |run: &Alike| {
            std::iter::repeat_n(
                Member { value: values.value(run.value), die: run.die },
                run.count as usize,
            )
        };
        match word.as_pool().map(|number| &self.all[number]) {
            Some(Kept::Hand(runs)) => {
                Some(Binding::Hand(Hand::from_iter(runs.iter().flat_map(members)).into()))
            }
            Some(Kept::Answers(places, all)) => Some(Binding::Answers(places.clone(), all.clone())),
            None => (word != Word::NOTHING).then(|| Binding::Total(values.value(word))),
        }
    }

    /// How large a word is: a number, the parts of a fraction, or how many members a pool has. Only so many words are
    /// below any size.
    #[inline]
    pub fn size(&self, values: &Values, word: Word) -> u64 {
        word.as_whole().map_or_else(|| self.odd_size(values, word), i64::unsigned_abs)
    }

    fn odd_size(&self, values: &Values, word: Word) -> u64 {
        fn of(value: &Value) -> u64 {
            match value {
                Value::Number(number) => {
                    number.numerator().unsigned_abs().max(number.denominator().unsigned_abs())
                }
                Value::Symbols(symbols) => symbols.iter().map(|(_, count)| count).fold(0, u64::max),
                _ => value
                    .as_tuple()
                    .map_or(0, |parts| 1 + parts.iter().map(of).fold(parts.len() as u64, u64::max)),
            }
        }
        match word.as_pool().map(|number| &self.all[number]) {
            Some(Kept::Hand(runs)) => {
                let members = runs.iter().map(|run| run.count).sum();
                runs.iter().map(|run| self.size(values, run.value)).fold(members, u64::max)
            }
            Some(Kept::Answers(_, all)) => of(all),
            None => of(&values.value(word)),
        }
    }

    /// Adds the rows of a site to `words`, and gives the ways of each. It declines unless the site only counts a hand,
    /// draws one from it, or takes some out.
    #[inline(never)]
    pub fn answer(
        &mut self,
        site: &Site,
        machine: &Machine,
        words: &mut Vec<Word>,
        budget: &Budget,
    ) -> Attempt<Vec<u64>> {
        let (asked, program) = (Asked { site, machine }, machine.program);
        match site.part {
            // A name that is only asked questions has fewer answers than hands.
            Part::Argument(name, pool) if questions(program, name).is_none() => {
                let (runs, others) = self.cancelled(&asked, pool).ok_or(Stop::Declined)?;
                budget.spend(cost([runs.len() + 1, others.len() + 10]))?;
                let left = Kept::Hand(left_of(runs, &others));
                words.push(self.number(left));
                Ok(vec![1])
            }
            Part::Name { value: Bound::Pool(pool), ref given, .. }
                if questions(program, given[0]).is_none() =>
            {
                let cards = self
                    .cards(&asked, pool)
                    .filter(|_| asked.word(given[0]) == Word::NOTHING)
                    .ok_or(Stop::Declined)?
                    .to_vec();
                budget.spend(cost([cards.len(), 50 + given.len()]))?;
                for &Alike { value, .. } in &cards {
                    words.push(self.number(Kept::Hand([Alike::one(value)].into())));
                    words.extend(given[1..].iter().map(|&later| asked.word(later)));
                }
                Ok(cards.iter().map(|run| run.count).collect())
            }
            Part::Result(id) => match program[id] {
                Op::Value(ValueOp::Total(pool)) => {
                    let cards = self.cards(&asked, pool).ok_or(Stop::Declined)?;
                    words.extend(cards.iter().map(|run| run.value));
                    Ok(cards.iter().map(|run| run.count).collect())
                }
                Op::Value(ValueOp::Ask { pool, question: Question::Size }) => {
                    let runs = self.named(&asked, pool).ok_or(Stop::Declined)?;
                    words.push(Word::place(runs.iter().map(|run| run.count as usize).sum()));
                    Ok(vec![1])
                }
                _ => Err(Stop::Declined),
            },
            _ => Err(Stop::Declined),
        }
    }

    /// For `draw(1, shoe)`, the shoe, unless it is empty.
    fn cards(&self, asked: &Asked, pool: PoolId) -> Option<&[Alike]> {
        let PoolOp::Take { count: Arg::Written(Number::ONE), pool } = asked.machine.program[pool]
        else {
            return None;
        };
        self.named(asked, pool).filter(|runs| !runs.is_empty())
    }

    /// For `shoe.cancel(card)`, the shoe and the cards.
    fn cancelled(&self, asked: &Asked, pool: PoolId) -> Option<(&[Alike], Vec<Alike>)> {
        let program = asked.machine.program;
        let PoolOp::Modified { pool, ref modifiers } = program[pool] else { return None };
        let [Modifier::Cancel { others: Arg::Computed(others) }] = modifiers[..] else {
            return None;
        };
        let ValueOp::Ask { pool: others, .. } = program[others] else { return None };
        let mut all = Vec::new();
        self.gather(asked, others, &mut all)?;
        Some((self.named(asked, pool)?, all))
    }

    /// Adds the members of a pool that is made only of names.
    fn gather(&self, asked: &Asked, pool: PoolId, all: &mut Vec<Alike>) -> Option<()> {
        match &asked.machine.program[pool] {
            PoolOp::Join(terms) => terms.iter().try_for_each(|term| match *term {
                Term::Pool(pool) => self.gather(asked, pool, all),
                Term::Member(..) => None,
            }),
            PoolOp::Members(totals) => totals
                .iter()
                .try_for_each(|&total| asked.total(total).map(|it| all.push(Alike::one(it)))),
            _ => self.named(asked, pool).map(|runs| all.extend(runs)),
        }
    }

    fn named(&self, asked: &Asked, pool: PoolId) -> Option<&[Alike]> {
        let PoolOp::Local(name) = asked.machine.program[pool] else { return None };
        if let Kept::Hand(runs) = &self.all[asked.word(name).as_pool()?] {
            Some(runs)
        } else {
            None
        }
    }

    fn number(&mut self, pool: Kept) -> Word {
        let bytes = 80
            + match &pool {
                Kept::Hand(runs) => size_of_val(&**runs) as u64,
                Kept::Answers(_, all) => 8 + footprint(all),
            };
        let (number, is_new) = self.all.insert_full(pool);
        self.bytes += if is_new { bytes } else { 0 };
        Word::pool(number)
    }
}

/// What a `.cancel` leaves. Among equal members those are the earlier.
fn left_of(runs: &[Alike], others: &[Alike]) -> Box<[Alike]> {
    let mut left = runs.to_vec();
    for &Alike { value, mut count, .. } in others {
        for run in left.iter_mut().rev().filter(|run| run.value == value) {
            let taken = count.min(run.count);
            (run.count, count) = (run.count - taken, count - taken);
        }
    }
    left.retain(|run| run.count > 0);
    left.dedup_by(|next, run| {
        let is_same = (run.value, run.die) == (next.value, next.die);
        run.count += if is_same { next.count } else { 0 };
        is_same
    });
    left.into()
}

impl Alike {
    fn one(value: Word) -> Self {
        Self { value, count: 1, die: None }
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
