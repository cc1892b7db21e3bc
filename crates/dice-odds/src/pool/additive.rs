//! Totals and counts of independent dice: what one die adds, raised to a power.

use dice_core::internals::Yields;
use dice_core::{Number, Result, Value};

use super::chain::Links;
use super::member::MemberOdds;
use super::{DieId, Engine, Group, Horizon, Measure, Part, Pool, Reading, Source, Step, joined};
use crate::algebra::{Collector, LONG_BITS, Odds};
use crate::stop::{Attempt, Stop};
use crate::weights::big;

/// Each explosion that adds dice makes the later steps be worked out four times.
pub(super) const MAX_ADDING_STEPS: usize = 4;

pub(super) struct Adder<'a> {
    engine: &'a Engine<'a>,
    readings: &'a [Reading],
    horizon: &'a Horizon,
    /// If one die adds this much, it does not matter how much more.
    enough: Option<Number>,
    /// Whether a die that explodes was seen to lower the answer, so that nothing is enough.
    falls: bool,
}

impl Engine<'_> {
    pub(super) fn add_up(
        &self,
        pool: &Pool,
        readings: &[Reading],
        horizon: &Horizon,
    ) -> Attempt<Odds> {
        let is_additive = |reading: &Reading| {
            reading.is_additive() && (!reading.measure.totals() || self.sums(pool))
        };
        let is_short = |group: &&Group| {
            group.steps.iter().filter(|step| step.adds_dice()).count() <= MAX_ADDING_STEPS
        };
        if !pool.steps.is_empty()
            || !readings.iter().all(is_additive)
            || !pool.groups().iter().all(is_short)
            || matches!(&pool.parts[..], [only] if !only.takes_steps())
            || pool.all_parts().any(|part| matches!(part, Part::Shared(_)))
        {
            return Err(Stop::Declined);
        }
        self.adding(pool, readings, horizon, |adder| adder.pool(pool))
    }

    /// Runs a job that works out what some members of a pool add.
    pub(super) fn adding<T>(
        &self,
        pool: &Pool,
        readings: &[Reading],
        horizon: &Horizon,
        job: impl Fn(&mut Adder) -> Attempt<T>,
    ) -> Attempt<T> {
        let enough = match readings {
            [only] => (only.ceiling.zip(horizon.least_score(&only.measure)))
                .filter(|(_, least)| *least >= Number::ZERO || pool.flat().is_some())
                .and_then(|(ceiling, least)| horizon.clearing(ceiling, least)),
            _ => None,
        };
        let mut adder = Adder { engine: self, readings, horizon, enough, falls: false };
        let result = job(&mut adder)?;
        if adder.falls && adder.enough.take().is_some() { job(&mut adder) } else { Ok(result) }
    }
}

impl Adder<'_> {
    fn pool(&mut self, pool: &Pool) -> Attempt<Odds> {
        if let Some(odds) = self.several_sums(pool)? {
            return Ok(odds);
        }
        let mut sum = None;
        for part in &pool.parts {
            let odds = match part {
                Part::Group(group) => self.group(group)?,
                Part::Nested(nested) => self.nested(nested.clone())?,
                Part::Deck(_) | Part::Mapped(..) | Part::Against(..) | Part::Shared(_) => {
                    self.nested(Pool::only(part.clone()))?
                }
            };
            sum = Some(match sum {
                Some(sum) => {
                    odds.plus(self.engine.budget, &sum)?.approximated(self.engine.budget)?
                }
                None => odds,
            });
        }
        Ok(sum.map_or_else(|| self.score(None).map(Odds::certain), Ok)?)
    }

    /// `None` unless there are several readings, of dice that add no others.
    fn several_sums(&mut self, pool: &Pool) -> Result<Option<Odds>> {
        let is_plain = |groups: &Vec<&Group>| {
            !groups.iter().any(|group| group.steps.iter().any(Step::adds_dice))
        };
        let Some(groups) =
            (self.readings.len() > 1).then(|| pool.flat()).flatten().filter(is_plain)
        else {
            return Ok(None);
        };
        let each = groups
            .iter()
            .map(|group| Ok((self.one_of(group)?, group.count)))
            .collect::<Result<Vec<_>>>()?;
        Odds::sum_of_tuples(self.engine.budget, &each)
    }

    /// What one member of a group adds.
    fn one_of(&mut self, group: &Group) -> Result<Odds> {
        let first = self.engine.member(&group.source, &[], self.horizon)?;
        self.member(first, group.source.die(), &group.steps)
    }

    fn nested(&self, pool: Pool) -> Attempt<Odds> {
        let within = |reading: &Reading| Reading { ceiling: self.enough, ..reading.clone() };
        self.engine.read(pool, &mut self.readings.iter().map(within).collect::<Vec<_>>())
    }

    fn group(&mut self, group: &Group) -> Result<Odds> {
        if let Some(odds) = self.fresh_chains(group)? {
            return Ok(odds);
        }
        let one = self.one_of(group)?;
        if group.count == 1 { Ok(one) } else { one.repeated(self.engine.budget, group.count) }
    }

    /// Dice that explode as soon as they are rolled are chains from the start.
    fn fresh_chains(&mut self, group: &Group) -> Result<Option<Odds>> {
        let (Source::Fresh(die), [step @ Step::Explode { compound, penetrate, again }, rest @ ..]) =
            (&group.source, &group.steps[..])
        else {
            return Ok(None);
        };
        // For a plain total it makes no difference which die a further roll is counted with.
        let is_plain = rest.is_empty()
            && self.is_plain_total()
            && self.engine.kind(*die).yields() == Yields::NUMBER;
        if again.limit.is_some() || ((*compound || *penetrate) && !is_plain) {
            return Ok(None);
        }
        let links = self.links(*die, step, rest)?;
        let (engine, is_many) = (self.engine, group.count > LONG_BITS as u64);
        let chains = |count| engine.chains(links, count, self.enough, self.horizon.leeway);
        let chains = match engine.budget.leeway() {
            Some(_) if is_many => chains(1)?.repeated(engine.budget, group.count)?,
            _ => engine.budget.offering(|| is_many, chains(group.count))?,
        };
        if !penetrate {
            return Ok(Some(chains));
        }
        // The first roll of each counts in full.
        chains.plus(self.engine.budget, &Odds::certain((group.count as i64).into())).map(Some)
    }

    /// What a member adds, together with any dice that it leads to.
    pub fn member(
        &mut self,
        mut member: MemberOdds,
        die: Option<DieId>,
        steps: &[Step],
    ) -> Result<Odds> {
        let engine = self.engine;
        for (at, step) in steps.iter().enumerate() {
            let (Some(rolled), Step::Explode { compound: false, again, .. }) = (die, step) else {
                member = engine.step(member, die, step, self.horizon)?;
                continue;
            };
            let (rest, test) = (&steps[at + 1..], engine.trigger(rolled, step)?);
            let [go, stay] = engine.triggered(&member.kept, rolled, again, &test)?;
            let stay = self.member(MemberOdds { kept: stay, ..member }, die, rest)?;
            if go.is_empty() {
                return Ok(stay);
            }
            let (go, links) = (self.member(go.into(), die, rest)?, self.links(rolled, step, rest)?);
            self.note(&go);
            let further = match again.limit {
                Some(limit) => engine.limited_chain(&links, limit)?,
                None => engine.chains(links, 1, self.enough, self.horizon.leeway)?,
            };
            return further.plus(engine.budget, &go)?.beside(engine.budget, stay);
        }
        let MemberOdds { kept, dropped } = member;
        if self.is_plain_total() && dropped.is_zero() {
            return Ok(kept);
        }
        let mut scores = Collector::new(engine.budget, kept.total.clone());
        for (value, ways) in kept.entries() {
            scores.add(self.score(Some(&value))?, ways, &[1])?;
        }
        if !dropped.is_zero() {
            scores.add(self.score(None)?, &big::words(&dropped), &[1])?;
        }
        scores.finish(kept.tail.unknown())
    }

    /// What each die that an explosion draws adds.
    fn links(&mut self, die: DieId, step: &Step, rest: &[Step]) -> Result<Links> {
        let links = self.engine.fresh_links(die, &self.engine.trigger(die, step)?, self.horizon)?;
        let Links { go, stop } =
            self.engine.lessen(links, matches!(step, Step::Explode { penetrate: true, .. }))?;
        let links = Links {
            go: self.member(go.into(), Some(die), rest)?,
            stop: self.member(stop.into(), Some(die), rest)?,
        };
        self.note(&links.go);
        Ok(links)
    }

    fn note(&mut self, goes_on: &Odds) {
        self.falls |= goes_on.ends().is_some_and(|(least, _)| least < Number::ZERO);
    }

    fn is_plain_total(&self) -> bool {
        matches!(self.readings, [Reading { measure: Measure::Total, .. }])
    }

    /// What a member adds to each answer. One that has been dropped is `None`.
    fn score(&self, member: Option<&Value>) -> Result<Value> {
        joined(
            self.readings
                .iter()
                .map(|reading| member.map_or(Ok(0.into()), |value| reading.score(value))),
        )
    }
}
