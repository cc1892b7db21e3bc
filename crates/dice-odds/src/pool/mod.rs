//! The odds of what is read off a pool. [`Engine::read`] tries the [methods](Method) in turn, each of
//! which is a file here and may decline. The last lists every hand.

mod additive;
mod bag;
mod cancel;
mod chain;
mod chosen;
mod dependent;
mod dice;
mod enumerate;
mod fair;
mod hand;
mod horizon;
mod keep;
mod mapping;
mod member;
mod model;
mod ranked;
mod reading;
mod remap;
mod scores;
mod shared;
mod views;
mod walk;
mod wins;

use dice_core::internals::Yields;
use dice_core::internals::rules::{Again, Query, Step};
use std::cell::Cell;

use dice::Dice;
pub(crate) use dice::{DieId, KnownDice};

use hand::Order;
pub(crate) use hand::{Hand, Member, choose, values_of};
use horizon::Horizon;
pub(crate) use keep::keep_dice;
pub(crate) use mapping::Mapping;
pub(crate) use member::MemberOdds;
use model::{Deck, Group, Part};
pub(crate) use model::{Pool, Relation, Source};
pub(crate) use ranked::sum_of_places;
pub(crate) use reading::{Measure, Reading};
use reading::{altered, joined};
pub(crate) use walk::{Asked, FoldStep, FoldSteps, Next};

use crate::algebra::Odds;
use crate::budget::{Budget, cost};
use crate::method::{Method, Methods};
use crate::stop::{Attempt, Stop};

pub(crate) struct Engine<'a> {
    pub budget: &'a Budget<'a>,
    /// How much weight each pool that has no top may leave unresolved.
    leeway: Cell<f64>,
    pub methods: Methods<'a>,
    dice: Dice,
}

impl<'a> Engine<'a> {
    #[inline]
    pub fn new(methods: Methods<'a>, leeway: f64) -> Self {
        Self { budget: methods.budget, leeway: leeway.into(), methods, dice: Dice::default() }
    }

    #[inline]
    pub fn leeway(&self) -> f64 {
        self.leeway.get()
    }

    pub fn replace_leeway(&self, leeway: f64) -> f64 {
        self.leeway.replace(leeway)
    }

    /// The odds of the one answer, or of the tuple of several. It declines only a pool with
    /// [shared](Part::Shared) parts, whose hands cannot be listed.
    pub fn read(&self, mut pool: Pool, readings: &mut [Reading]) -> Attempt<Odds> {
        let methods = self.methods;
        if pool.is_mapped() {
            self.unmap(&mut pool, readings)?;
        }
        let has_place =
            |reading: &Reading| matches!(reading.measure, Measure::Answer(Query::Place { .. }));
        if readings.iter().any(has_place)
            && self.yields(&pool) == Yields::NUMBER
            && methods.start(Method::Place)
        {
            readings.iter_mut().for_each(Reading::keep_its_place);
        }
        if let [only] = readings {
            only.steps.drain(..).for_each(|step| pool.apply(step));
        }
        self.budget.spend(500 + cost([pool.parts.len() + pool.steps.len(), 100]))?;
        let horizon = match methods.allow(Method::Ceiling) {
            true => Horizon::new(self, &pool, readings),
            false => Horizon::open(self, &pool),
        };
        horizon.ceiling.inspect(|_| methods.note(Method::Ceiling));
        for &method in Method::ALL {
            let run = || self.read_by(method, &pool, readings, &horizon);
            if let Some(odds) = methods.attempt(method, run)? {
                return Ok(odds);
            }
        }
        Err(Stop::Declined)
    }

    /// A method that is not for pools declines.
    #[inline(always)]
    fn read_by(
        &self,
        method: Method,
        pool: &Pool,
        readings: &[Reading],
        horizon: &Horizon,
    ) -> Attempt<Odds> {
        match method {
            Method::DieByDie | Method::Scores | Method::Views if !pool.is_mapped() => {
                Err(Stop::Declined)
            }
            Method::DieByDie => self.each_die_by_die(pool, readings),
            Method::Keep => self.keep_plain_dice(pool, readings),
            Method::Sum => self.add_up(pool, readings, horizon),
            Method::Cancel => self.add_up_uncancelled(pool, readings),
            Method::Shapes => self.count_shapes(pool, readings, horizon),
            Method::Explosions => self.count_explosions(pool, readings, horizon),
            Method::AddAfterKeep => self.add_after_choosing(pool, readings, horizon),
            Method::Scores => self.add_rolled_scores(pool, readings),
            Method::Views => self.read_views(&Vec::from_iter(readings.iter().map(|it| (pool, it)))),
            Method::Walk => self.walk_faces(pool, readings, horizon),
            Method::DrawAfterKeep => self.draw_after_choosing(pool, readings, horizon),
            Method::List => self.enumerate(pool, readings, horizon),
            _ => Err(Stop::Declined),
        }
    }

    /// The kinds of value that the members may have.
    fn yields(&self, pool: &Pool) -> Yields {
        let of = |source: &Source| match source {
            Source::Fresh(die) | Source::Shown(Member { die: Some(die), .. }) => {
                self.kind(*die).yields()
            }
            Source::Shown(member) => Yields::of(&member.value),
            Source::Totals(odds) => odds.yields(),
            Source::Thinned(member) => member.kept.yields(),
        };
        let parts = pool.outer_pools().into_iter().flat_map(|pool| &pool.parts);
        let each = parts.filter_map(|part| match part {
            Part::Group(group) => Some(of(&group.source)),
            Part::Deck(deck) => Some(deck.cards.yields()),
            Part::Mapped(_, mapping) => mapping.results().map(of).reduce(Yields::or),
            Part::Nested(_) | Part::Against(..) | Part::Shared(_) => None,
        });
        each.reduce(Yields::or).unwrap_or(Yields::NUMBER)
    }

    /// Whether a total of the pool is a plain sum, in which order does not matter.
    fn sums(&self, pool: &Pool) -> bool {
        [Yields::NUMBER, Yields::SYMBOLS].contains(&self.yields(pool))
    }
}
