//! Chains of rolls: each either goes on to another, or stops.
//!
//! However N chains run, they hold N rolls that stop, and a negative binomial number that go on.
//! So `NdSx` is `Nd(S−1)` plus S times that number.

use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;
use dashu_ratio::RBig;
use dice_core::internals::rules;
use dice_core::{Number, Result, Value};

use super::horizon::depth_to_gain;
use super::{Engine, Group, Horizon, Part, Pool, Reading, Source, Step};
use crate::algebra::{Mixer, Moments, Odds, Tail};
use crate::budget::{cost, size};
use crate::stop::{Attempt, Stop};
use crate::weights::{Table, big};

/// With more groups that add dice, there are more cases than there are hands to list.
const MAX_EXPLODING_GROUPS: usize = 3;

/// What a roll adds, in two parts.
pub(super) struct Links {
    pub go: Odds,
    pub stop: Odds,
}

/// A group of dice that explode: the two parts of a roll, and the steps that follow.
pub(super) struct Chains<'g> {
    pub stop: Odds,
    pub go: Odds,
    pub rest: &'g [Step],
}

impl Engine<'_> {
    /// The sum of one chain of 1 to `limit` rolls.
    pub(super) fn limited_chain(&self, links: &Links, limit: u64) -> Result<Odds> {
        let budget = self.budget;
        let mut chain = links.go.copy(budget)?.beside(budget, links.stop.copy(budget)?)?;
        if links.go.is_empty() {
            return Ok(chain);
        }
        budget.afford(cost([size(limit), size(limit) / 64 + 200]))?;
        // Each roll of `d6!>1.limit(100000)` adds at least four rows and widens them all. On average
        // the table is a third of its last size, and each roll passes over it more than three times.
        let rows = size(limit).saturating_mul(links.go.present().count() - 1);
        budget.afford(cost([size(limit), rows, big::power_width(&links.go.total, limit)]))?;
        for _ in 1..limit {
            chain = chain.plus(budget, &links.go)?.beside(budget, links.stop.copy(budget)?)?;
        }
        Ok(chain)
    }

    /// The sum of `count` chains without a limit. If the rolls that go on add up to `enough`, it
    /// does not matter how far beyond.
    pub(super) fn chains(
        &self,
        links: Links,
        count: u64,
        enough: Option<Number>,
        leeway: f64,
    ) -> Result<Odds> {
        let budget = self.budget;
        let chance = |part: &Odds| big::fraction(budget, part.mass(), &part.total);
        let stops = RBig::ONE - chance(&links.go)?;
        if stops.is_zero() {
            return Err(rules::endless());
        }
        // A roll that goes on and adds nothing might as well not have been made.
        let is_nothing = |value: &Value| {
            value.as_tuple().map_or(*value == 0, |all| all.iter().all(|one| *one == 0))
        };
        let [_, go] = links.go.split(budget, |value| Ok(is_nothing(value)))?;
        let adds = chance(&go)?;
        let goes = &adds / (&adds + &stops);
        // The roll that stops is a fresh roll, given that it stops.
        let last = if links.stop.tail.either(&go.tail).is_none() {
            links.stop.given()
        } else {
            let mut scaled = Mixer::new(budget);
            scaled.add(
                links.stop,
                stops.denominator().clone(),
                &stops.numerator().unsigned_abs(),
            )?;
            scaled.finish(&Tail::Unknown)?
        };
        let lasts = last.repeated(budget, count)?;
        if go.is_empty() {
            return Ok(lasts);
        }
        let cap = enough.zip(go.ends()).and_then(|(enough, (gain, _))| depth_to_gain(enough, gain));
        let explosions = self.explosions(count, &goes, cap, leeway * count as f64)?;
        lasts.plus(budget, &go.given().repeated_by(budget, &explosions)?)
    }

    /// How many rolls go on, each with the chance p, before `count` have stopped. It is k with the
    /// chance C(count+k−1, k)·pᵏ·(1−p)^count. More than `cap` count as that many.
    fn explosions(&self, count: u64, p: &RBig, cap: Option<u64>, leeway: f64) -> Result<Odds> {
        // The list ends at the cap, or else once what is left of the weight is within the leeway.
        let (go, all) = (p.numerator().unsigned_abs(), p.denominator());
        let mut ways = vec![big::power(self.budget, &(all - &go), count)?];
        let mut total = big::power(self.budget, all, count)?;
        let mut left = &total - &ways[0];
        let mut lease = self.budget.lease(0)?;
        let is_done = |listed: usize, left: &UBig, total: &UBig| match cap {
            Some(cap) => listed as u64 > cap,
            None => big::ratio(&big::words(left), &big::words(total)) <= leeway,
        };
        while !is_done(ways.len(), &left, &total) {
            let (k, width) = (ways.len() as u64, big::width(&total));
            self.budget.spend(cost([width + 20, big::width(all) + 8]))?;
            self.budget.extend(&mut lease, cost([width + 4, 8]))?;
            let next = &ways[ways.len() - 1] * &go * (count + k - 1) / k;
            (left, total) = (left * all - &next, total * all);
            ways.push(next);
        }
        if let Some(last) = ways.last_mut().filter(|_| cap.is_some()) {
            *last += left;
        }
        let mut table = Table::zeros(self.budget, ways.len(), big::width(&total))?;
        let mut scale = UBig::ONE;
        for (k, ways) in ways.iter().enumerate().rev() {
            table.set(k, &big::product(self.budget, ways, &scale)?);
            scale *= all;
        }
        let mean = RBig::from(count) * p / (RBig::ONE - p);
        let variance = &mean / (RBig::ONE - p);
        let tail = if cap.is_some() { Tail::None } else { Moments::new(mean, variance).into() };
        Ok(Odds::run(0, table, total).with_tail(tail))
    }

    /// `None` unless a group starts with a plain `!`, and draws nothing after that.
    pub(super) fn as_chains<'g>(
        &self,
        group: &'g Group,
        horizon: &Horizon,
    ) -> Result<Option<Chains<'g>>> {
        let (
            Source::Fresh(die),
            [step @ Step::Explode { compound: false, penetrate: false, again }, rest @ ..],
        ) = (&group.source, &group.steps[..])
        else {
            return Ok(None);
        };
        if again.limit.is_some() || rest.iter().any(Step::draws) {
            return Ok(None);
        }
        let Links { go, stop } = self.fresh_links(*die, &self.trigger(*die, step)?, horizon)?;
        Ok((!go.is_empty() && !stop.is_empty() && go.tail.is_none()).then_some(Chains {
            stop,
            go,
            rest,
        }))
    }

    /// How many rolls go on, in the chains of so many dice.
    pub(super) fn explosions_of(
        &self,
        count: u64,
        go: &Odds,
        cap: Option<u64>,
        horizon: &Horizon,
    ) -> Result<Odds> {
        let p = big::fraction(self.budget, go.mass(), &go.total)?;
        self.explosions(count, &p, cap, horizon.leeway * count as f64)
    }

    /// For `10d6!kh5`: once it is known how many dice exploded, the pool is two plain groups.
    pub(super) fn count_explosions(
        &self,
        pool: &Pool,
        readings: &[Reading],
        horizon: &Horizon,
    ) -> Attempt<Odds> {
        let adds = |group: &&Group| group.steps.iter().any(Step::adds_dice);
        let Some(groups) = pool.flat().filter(|_| !pool.draws_late() && self.sums(pool)) else {
            return Err(Stop::Declined);
        };
        // The two groups would forget where each added die stands, which `.keep_first` looks at.
        if pool
            .steps
            .iter()
            .chain(readings.iter().flat_map(|reading| &reading.steps))
            .any(Step::needs_order)
        {
            return Err(Stop::Declined);
        }
        let Some(at) = groups.iter().position(adds) else { return Err(Stop::Declined) };
        let count = groups[at].count;
        if groups.iter().copied().filter(adds).count() > MAX_EXPLODING_GROUPS {
            return Err(Stop::Declined);
        }
        let Some(Chains { stop, go, rest }) = self.as_chains(groups[at], horizon)? else {
            return Err(Stop::Declined);
        };
        let top = groups[at].source.die().and_then(|die| self.top(die, false));
        let cap = horizon.depth_that_matters(&go, top, rest);
        // Enumerating is exact for any keep, since the kept dice can improve only so often.
        if cap.is_none() && self.early_keep(pool).is_some() {
            return Err(Stop::Declined);
        }
        let explosions = self.explosions_of(count, &go, cap, horizon)?;
        let [stop, go] = [stop, go].map(|part| Source::Totals(part.given().into()));
        let group = |count, source: &Source| {
            (count > 0)
                .then(|| Part::Group(Group { count, source: source.clone(), steps: rest.to_vec() }))
        };
        let mut mixer = Mixer::new(self.budget);
        for (k, ways) in explosions.table.rows().enumerate() {
            let mut plain = pool.clone();
            plain
                .parts
                .splice(at..=at, [group(count, &stop), group(k as u64, &go)].into_iter().flatten());
            mixer.add(
                self.read(plain, &mut readings.to_vec())?,
                big::from_words(ways),
                &explosions.total,
            )?;
        }
        Ok(mixer.finish(&explosions.tail)?)
    }
}
