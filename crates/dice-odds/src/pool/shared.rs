//! Questions about pools that share dice, where no walk is needed.

use std::rc::Rc;

use dice_core::internals::sort;
use dice_core::{Number, Result, Value};

use super::{Asked, Engine, Group, Horizon, Order, Part, Pool, Reading, Step};
use crate::algebra::{Mixer, Odds};
use crate::budget::cost;
use crate::method::Method;
use crate::stop::{Attempt, Stop};

/// Each shared pool multiplies the cases of one die.
const MAX_SHARED: usize = 6;

/// One die of one group, with all the others left out.
struct OneDie<'p> {
    group: &'p Group,
    /// The shared pools that have been rolled, each with what it came to.
    rolled: Vec<(&'p Rc<Pool>, Pool)>,
}

impl Engine<'_> {
    /// The odds of the one answer, or of the tuple of several. For each of the `sums`, which are weights with
    /// places, the first of its answers may be the whole sum, and the others 0.
    pub fn without_a_walk(
        &self,
        asked: &[Asked],
        sums: &[Vec<(i64, usize)>],
    ) -> Attempt<Option<Odds>> {
        if let Some(odds) = self.read_one_pool(asked)? {
            return Ok(Some(odds));
        }
        let views = || {
            let read = asked.iter().map(|asked| match asked {
                Asked::Read(pool, measure) => Ok((pool, Reading::of(measure.clone()))),
                Asked::Wins(_) | Asked::Fold { .. } => Err(Stop::Declined),
            });
            let read = read.collect::<Attempt<Vec<_>>>()?;
            self.read_views(&Vec::from_iter(read.iter().map(|(pool, reading)| (*pool, reading))))
        };
        match self.methods.attempt(Method::DieByDie, || self.die_by_die(asked, sums))? {
            None if asked.iter().flat_map(Asked::pools).any(Pool::is_mapped) => {
                self.methods.attempt(Method::Views, views)
            }
            odds => Ok(odds),
        }
    }

    /// `None` unless the questions are all about one pool and draw nothing, so that any method will do.
    fn read_one_pool(&self, asked: &[Asked]) -> Attempt<Option<Odds>> {
        let (mut shared, mut readings) = (None, Vec::new());
        for asked in asked {
            let Asked::Read(Pool { parts, steps, .. }, measure) = asked else { return Ok(None) };
            let [Part::Shared(pool)] = &parts[..] else { return Ok(None) };
            if !Rc::ptr_eq(shared.get_or_insert(pool), pool)
                || steps.iter().any(|step| step.draws() || step.needs_order())
            {
                return Ok(None);
            }
            readings.push(Reading { steps: steps.clone(), ..Reading::of(measure.clone()) });
        }
        shared.map(|pool| self.read(Pool::clone(pool), &mut readings)).transpose()
    }

    /// In `each x in 10d6!; (x)d4` each die adds something, with all the dice that it leads to.
    #[inline(never)]
    pub(super) fn each_die_by_die(&self, pool: &Pool, readings: &[Reading]) -> Attempt<Odds> {
        match (&pool.parts[..], readings) {
            ([Part::Mapped(..)], [only]) if pool.size() > 1 => {
                self.die_by_die(&[Asked::Read(pool.clone(), only.measure.clone())], &[])
            }
            _ => Err(Stop::Declined),
        }
    }

    /// In `count(p.reroll(1)>=7) - count(p=1)` each die adds to both answers, whatever the others show. So
    /// what one die adds is found by listing its few cases, and is then added up.
    fn die_by_die(&self, asked: &[Asked], sums: &[Vec<(i64, usize)>]) -> Attempt<Odds> {
        let adds = |asked: &Asked| matches!(asked, Asked::Read(pool, measure) if measure.is_additive() && self.sums(pool));
        if !asked.iter().all(adds) {
            return Err(Stop::Declined);
        }
        let (mut groups, mut shared) = (Vec::<&Group>::new(), Vec::<&Rc<Pool>>::new());
        for pool in asked.iter().flat_map(Asked::pools).flat_map(Pool::pools) {
            self.budget.spend(cost([pool.parts.len() + 1, 50 + groups.len()]))?;
            for part in &pool.parts {
                match part {
                    Part::Group(group) => {
                        let is_new = !groups.iter().any(|&known| std::ptr::eq(known, group));
                        groups.extend(is_new.then_some(group));
                    }
                    Part::Shared(pool) => {
                        let is_new = !shared.iter().any(|known| Rc::ptr_eq(known, pool));
                        shared.extend(is_new.then_some(pool));
                    }
                    Part::Nested(_) | Part::Mapped(..) => {}
                    Part::Deck(_) | Part::Against(..) => {
                        return Err(Stop::Declined);
                    }
                }
            }
            if shared.len() > MAX_SHARED || !pool.steps.iter().all(Step::is_single) {
                return Err(Stop::Declined);
            }
        }
        // A pool is deeper than any that it is made from.
        sort::by_key(&mut shared, |pool| pool.depth);
        let dice = groups.iter().fold(1_u64, |all, group| all.saturating_add(group.count));
        let leeway = self.leeway.replace(self.leeway() / dice as f64);
        let each = groups.into_iter().map(|group| {
            let one = self.tuples(&mut OneDie { group, rolled: Vec::new() }, &shared, asked)?;
            Ok((one.map(self.budget, |tuple| netted(&tuple, sums))?, group.count))
        });
        let each = each.collect::<Attempt<Vec<_>>>();
        self.leeway.set(leeway);
        let sum = Odds::sum_of_tuples(self.budget, &each?)?;
        let sum = sum.ok_or(Stop::Declined)?;
        let only = |tuple: Value| Ok(tuple.as_tuple().unwrap_or_default()[0].clone());
        Ok(if asked.len() == 1 { sum.map(self.budget, only)? } else { sum })
    }

    /// What one die adds to each answer. Once the shared pools are rolled, the questions are independent.
    fn tuples<'p>(
        &self,
        die: &mut OneDie<'p>,
        shared: &[&'p Rc<Pool>],
        asked: &[Asked],
    ) -> Attempt<Odds> {
        let Some((&next, later)) = shared.split_first() else {
            return asked.iter().try_fold(
                Odds::certain(Value::Tuple([].into())),
                |tuples, asked| {
                    let Asked::Read(pool, measure) = asked else { return Ok(tuples) };
                    Ok(tuples.followed_by(
                        self.budget,
                        &self.read(die.within(pool), &mut [Reading::of(measure.clone())])?,
                    )?)
                },
            );
        };
        let (pool, mut mixer) = (die.within(next), Mixer::new(self.budget));
        let hands = self.hands(&pool, Order::ByDie, &Horizon::open(self, &pool))?;
        for (hand, ways) in hands.iter() {
            die.rolled.push((next, Pool::of_hand(hand)));
            mixer.add(self.tuples(die, later, asked)?, ways.clone(), &hands.total)?;
            die.rolled.pop();
        }
        Ok(mixer.finish(&hands.tail())?)
    }
}

fn netted(answers: &Value, sums: &[Vec<(i64, usize)>]) -> Result<Value> {
    let mut answers = answers.as_tuple().unwrap_or_default().to_vec();
    for terms in sums {
        let sum = terms.iter().try_fold(Number::ZERO, |sum, &(weight, at)| {
            let answer = Number::try_from(&std::mem::replace(&mut answers[at], 0.into()))?;
            sum.checked_add(answer.checked_mul(weight.into())?)
        });
        answers[terms[0].1] = sum?.into();
    }
    Ok(answers.into_iter().collect())
}

impl OneDie<'_> {
    /// What it leads to in a pool.
    fn within(&self, pool: &Pool) -> Pool {
        let mut share = Pool::default();
        for part in &pool.parts {
            match part {
                Part::Group(group) if std::ptr::eq(group, self.group) => {
                    share.join(Pool::only(Part::Group(Group { count: 1, ..group.clone() })));
                }
                Part::Nested(nested) => share.join(self.within(nested)),
                Part::Shared(shared) => {
                    let rolled = self.rolled.iter().filter(|(known, _)| Rc::ptr_eq(known, shared));
                    rolled.for_each(|(_, members)| share.join(members.clone()));
                }
                Part::Mapped(inner, mapping) => {
                    share
                        .join(Pool::only(Part::Mapped(self.within(inner).into(), mapping.clone())));
                }
                Part::Group(_) | Part::Deck(_) | Part::Against(..) => {}
            }
        }
        pool.steps.iter().for_each(|step| share.apply(step.clone()));
        share
    }
}
