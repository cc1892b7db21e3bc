//! The odds of one member of a pool, through the steps that leave it one member.

use dashu_int::UBig;
use dice_core::internals::rules::{self, Criterion};
use dice_core::internals::{End, Kind, exploding_end, kind, penetrates};
use dice_core::{Exploding, Number, Result, Value};

use super::chain::Links;
use super::{Again, DieId, Engine, Horizon, Measure, Part, Pool, Reading, Source, Step};
use crate::algebra::{Collector, Mixer, Odds, Tail};
use crate::budget::cost;
use crate::stop::{Attempt, Stop};
use crate::weights::big;

/// The odds of a member that a filter may have dropped. For `d6.drop(<3)`, 3 to 6 are kept in one way each
/// and it is dropped in two.
pub(crate) struct MemberOdds {
    pub kept: Odds,
    /// Out of the same total.
    pub dropped: UBig,
}

impl From<Odds> for MemberOdds {
    fn from(kept: Odds) -> Self {
        Self { kept, dropped: UBig::ZERO }
    }
}

impl MemberOdds {
    /// Whether more than one thing can become of it.
    pub fn is_rolled(&self) -> bool {
        self.kept.len() + usize::from(!self.dropped.is_zero()) > 1
    }
}

/// A roll that counts one less, if the explosion penetrates.
pub(super) fn lessened(value: Value, penetrate: bool) -> Result<Value> {
    if penetrate {
        Number::try_from(&value)?.checked_sub(Number::ONE).map(Value::from)
    } else {
        Ok(value)
    }
}

impl Engine<'_> {
    /// Each group of a pool whose members are independent, as how many it has and the odds of one. Values from `ceiling` up may
    /// be given as one another.
    pub fn independent(
        &self,
        pool: &Pool,
        ceiling: Option<Number>,
    ) -> Result<Option<Vec<(u64, MemberOdds)>>> {
        if !pool.steps.is_empty() || pool.flat().is_none() {
            return Ok(None);
        }
        let horizon =
            Horizon::new(self, pool, &[Reading { ceiling, ..Reading::of(Measure::Total) }]);
        self.members_of(pool, &horizon)
    }

    /// So many members of a pool, drawn blind. It declines unless they are all alike: three of `20d6` are a `3d6`.
    pub fn any_of(&self, pool: &Pool, count: u64) -> Attempt<Pool> {
        let is_one_group = pool.parts.len() == 1 && count > 0;
        let groups = is_one_group.then(|| self.independent(pool, None)).transpose()?.flatten();
        match groups.and_then(|mut groups| groups.pop()) {
            Some((size, member)) if member.dropped.is_zero() => {
                Ok(Pool::of(count.min(size), Source::Totals(member.kept.into())))
            }
            _ => Err(Stop::Declined),
        }
    }

    /// For each part, how many members it has and the odds of one. `None` unless they are all decks, or dice that add no others.
    pub(super) fn members_of(
        &self,
        pool: &Pool,
        horizon: &Horizon,
    ) -> Result<Option<Vec<(u64, MemberOdds)>>> {
        self.budget.spend(cost([pool.parts.len(), 100]))?;
        self.budget.check_room(cost([pool.parts.len(), 300]))?;
        let each = pool.parts.iter().map(|part| match part {
            Part::Group(group) if !group.steps.iter().any(Step::adds_dice) => {
                Some(self.member(&group.source, &group.steps, horizon).map(|it| (group.count, it)))
            }
            Part::Deck(deck) => {
                Some(deck.cards.copy(self.budget).map(|it| (deck.count, it.into())))
            }
            _ => None,
        });
        each.map(Option::transpose).collect()
    }

    /// The odds of a member after some steps, none of which adds dice.
    pub(super) fn member(
        &self,
        source: &Source,
        steps: &[Step],
        horizon: &Horizon,
    ) -> Result<MemberOdds> {
        let first = match source {
            Source::Fresh(die) => self.roll(self.kind(*die), horizon)?.into(),
            Source::Shown(member) => Odds::certain(member.value.clone()).into(),
            Source::Totals(odds) => odds.copy(self.budget)?.into(),
            Source::Thinned(member) => {
                MemberOdds { kept: member.kept.copy(self.budget)?, dropped: member.dropped.clone() }
            }
        };
        steps.iter().try_fold(first, |member, step| self.step(member, source.die(), step, horizon))
    }

    /// Applies a step that looks at one member and adds none.
    pub(super) fn step(
        &self,
        MemberOdds { kept, mut dropped }: MemberOdds,
        die: Option<DieId>,
        step: &Step,
        horizon: &Horizon,
    ) -> Result<MemberOdds> {
        if let Some(die) = die.filter(|_| matches!(step, Step::Reroll(_) | Step::Explode { .. })) {
            let before = kept.total.clone();
            let kept = self.rolled_again(kept, die, step, horizon)?;
            if !dropped.is_zero() {
                dropped *= big::quotient(self.budget, &kept.total, &before)?;
            }
            return Ok(MemberOdds { kept, dropped });
        }
        let mut altered = Collector::new(self.budget, kept.total.clone());
        for (value, ways) in kept.entries() {
            match step.alter(value)? {
                Some(value) => altered.add(value, ways, &[1])?,
                None => dropped += big::from_words(ways),
            }
        }
        Ok(MemberOdds { kept: altered.finish(kept.tail.unknown())?, dropped })
    }

    /// Applies a reroll, or an explosion that compounds. The total becomes a multiple of what it was.
    pub(super) fn rolled_again(
        &self,
        odds: Odds,
        die: DieId,
        step: &Step,
        horizon: &Horizon,
    ) -> Result<Odds> {
        let (Step::Reroll(again) | Step::Explode { again, .. }) = step else { return Ok(odds) };
        let test = self.trigger(die, step)?;
        let [go, stay] = self.triggered(&odds, die, again, &test)?;
        if go.is_empty() {
            return Ok(stay);
        }
        let links = self.fresh_links(die, &test, horizon)?;
        let Step::Explode { penetrate, .. } = step else {
            let mut mixer = Mixer::new(self.budget);
            mixer.include(stay)?;
            mixer.add(self.rerolled(links, again.limit)?, go.mass(), &go.total)?;
            return mixer.finish(&go.tail);
        };
        [&go, &links.go, &links.stop].into_iter().try_for_each(Odds::demand_numbers)?;
        let links = self.lessen(links, *penetrate)?;
        let further = match again.limit {
            Some(limit) => self.limited_chain(&links, limit)?,
            None => {
                let distance = horizon
                    .ceiling
                    .zip(go.ends())
                    .and_then(|(ceiling, (low, _))| ceiling.checked_sub(low).ok());
                self.chains(links, 1, distance, horizon.leeway)?
            }
        };
        further.plus(self.budget, &go)?.beside(self.budget, stay)
    }

    /// The test on which a step rolls a die again.
    pub(super) fn trigger(&self, die: DieId, step: &Step) -> Result<Criterion> {
        match (step.test(), self.kind(die)) {
            (Some(test), _) => Ok(test.clone()),
            (None, Kind::Defined { .. }) => Err(rules::no_top()),
            (None, die) if matches!(step, Step::Explode { .. }) => Ok(die.on_top()),
            (None, die) => Ok(die.at_or_beyond(End::Low)),
        }
    }

    /// The part of a member's odds in which it is rolled again, and the rest.
    pub(super) fn triggered(
        &self,
        odds: &Odds,
        die: DieId,
        again: &Again,
        test: &Criterion,
    ) -> Result<[Odds; 2]> {
        let may = again.limit != Some(0);
        let [go, stay] = odds.split(self.budget, |value| Ok(may && test.matches(value)?))?;
        if !go.is_empty() && again.limit.is_none() && self.always(die, test) {
            return Err(rules::endless());
        }
        Ok([go, stay])
    }

    pub(super) fn fresh_links(
        &self,
        die: DieId,
        test: &Criterion,
        horizon: &Horizon,
    ) -> Result<Links> {
        let [go, stop] =
            self.roll(self.kind(die), horizon)?.split(self.budget, |value| test.matches(value))?;
        Ok(Links { go, stop })
    }

    pub(super) fn lessen(&self, links: Links, penetrate: bool) -> Result<Links> {
        if !penetrate {
            return Ok(links);
        }
        let lessen = |part: Odds| part.map(self.budget, |value| lessened(value, true));
        Ok(Links { go: lessen(links.go)?, stop: lessen(links.stop)? })
    }

    /// The most that a die added by an explosion can be.
    pub(super) fn top(&self, die: DieId, penetrate: bool) -> Option<Number> {
        lessened(self.kind(die).bound(End::High)?.into(), penetrate).ok()?.as_number()
    }

    /// What a die shows once it has been rerolled while it matched, at most `limit` times.
    pub(super) fn rerolled(&self, Links { go, stop }: Links, limit: Option<u64>) -> Result<Odds> {
        let (goes, all) = (go.mass(), go.total.clone());
        let stops = &all - &goes;
        let Some(limit) = limit else {
            return if stops.is_zero() { Err(rules::endless()) } else { Ok(stop.within(stops)) };
        };
        // With p the chance to go on, the last roll is reached with the chance p^(limit−1), and
        // the rolls that stop have the weight 1 + p + … + p^(limit−1).
        let [reached, tries] = [&goes, &all].map(|base| big::power(self.budget, base, limit - 1));
        let (reached, tries) = (reached?, tries?);
        let mut mixer = Mixer::new(self.budget);
        if !stops.is_zero() {
            mixer.add(stop, (&tries * &all - &reached * &goes) / stops, &tries)?;
        }
        mixer.add(go, reached, &tries)?;
        mixer.finish(&Tail::None)
    }

    /// The odds of one roll of a die.
    pub(super) fn roll(&self, die: &Kind, horizon: &Horizon) -> Result<Odds> {
        let budget = self.budget;
        let mut faces = Collector::new(budget, die.sides().into());
        match die {
            Kind::Standard(sides) => return Odds::uniform(budget, 1, *sides),
            Kind::Range { low, .. } => return Odds::uniform(budget, *low, die.sides()),
            Kind::Exploding(exploding) => {
                return self.roll_exploding(exploding, die.sides(), horizon);
            }
            Kind::Rerolling { sides, low, always } => {
                let is_low = |face: &Value| Ok(*face <= (*low as i64).into());
                let [go, stop] = Odds::uniform(budget, 1, *sides)?.split(budget, is_low)?;
                return self.rerolled(Links { go, stop }, (!always).then_some(2));
            }
            Kind::Defined { .. } => return self.defined_odds(die).expect("it is one").copy(budget),
            Kind::Listed(list) => {
                list.faces
                    .iter()
                    .try_for_each(|face| faces.add(face.value().clone(), &[face.count()], &[1]))?;
            }
            Kind::Constant(_) | Kind::Handful(_) => {
                (1..=die.sides()).try_for_each(|at| faces.add(die.value_at(at), &[1], &[1]))?;
            }
        }
        faces.finish(Tail::None)
    }

    /// The die is a plain face, a top face plus a further roll, or a bottom face less one.
    fn roll_exploding(&self, die: &Exploding, sides: u64, horizon: &Horizon) -> Result<Odds> {
        let budget = self.budget;
        let [(top, top_into), (bottom, bottom_into)] =
            [End::High, End::Low].map(|end| exploding_end(die, end));
        let faces = |first: u64, count| {
            Odds::uniform(budget, first as i64, count).map(|part| part.within(sides.into()))
        };
        let mut ending = faces(bottom + 1, sides - top - bottom)?;
        let mut up = faces(sides - top + 1 - u64::from(penetrates(die)), top)?;
        let mut down = faces(1, bottom)?;
        let ceiling = horizon.ceiling.filter(|_| bottom == 0);
        let mut inner = horizon.clone();
        (inner.ceiling, inner.leeway) = (ceiling, horizon.leeway / 2.0);
        if let Some(die) = top_into {
            ending = self.roll(kind(die), &inner)?.plus(budget, &up)?.beside(budget, ending)?;
            up = Odds::nothing();
        }
        if let Some(die) = bottom_into {
            ending = self
                .roll(kind(die), &inner)?
                .negated(budget)?
                .plus(budget, &down)?
                .beside(budget, ending)?;
            down = Odds::nothing();
        }
        if up.is_empty() && down.is_empty() {
            return Ok(ending);
        }
        if bottom == 0 {
            return self.chains(Links { go: up, stop: ending }, 1, ceiling, horizon.leeway);
        }
        let [plain, above, below] = [&ending, &up, &down].map(|part| part.moments(budget));
        let moments = plain?.zip(above?.zip(below?));
        let tail = moments.map_or(Tail::Unknown, |(plain, (above, below))| {
            plain.recurring(&above, &below).into()
        });
        let ending = ending.with_tail(Tail::Unknown);
        let recurs = (up.len() + down.len()) as f64 / sides as f64;
        let (mut odds, mut left) = (ending.copy(budget)?, recurs);
        while left > inner.leeway {
            let raised = odds.copy(budget)?.plus(budget, &up)?;
            let lowered = odds.negated(budget)?.plus(budget, &down)?;
            odds = raised.beside(budget, lowered)?.beside(budget, ending.copy(budget)?)?;
            left *= recurs;
        }
        Ok(odds.with_tail(tail))
    }
}
