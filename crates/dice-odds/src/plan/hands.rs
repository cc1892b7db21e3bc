//! The one hand of a pool that draws nothing, as `shoe.cancel(card)` is in each turn of a dealer.

use dice_core::Value;
use dice_core::internals::program::{PoolId, PoolOp, Term, ValueId};
use dice_core::internals::rules::Sign;

use super::Planner;
use super::names::Binding;
use super::picks::Picks;
use crate::budget::cost;
use crate::method::Method;
use crate::pool::{Hand, Member, choose};
use crate::stop::{Attempt, Stop};

impl Planner<'_> {
    /// `None` unless it is made of totals and of hands that have names. Any other is left to the general way, which is
    /// right for these too.
    #[inline]
    pub(super) fn certain_hand(&mut self, id: PoolId) -> Attempt<Option<Hand>> {
        let is_certain =
            self.program.effects(id).is_certain() && self.methods().allow(Method::Evaluate);
        (is_certain && !self.reads_unrolled(id) && self.is_of_hands(id)?)
            .then(|| self.deeper(|planner| planner.hand(id)))
            .transpose()
    }

    /// The answer to a question about such a pool.
    pub(super) fn certain_answer(
        &mut self,
        reader: ValueId,
        pool: PoolId,
    ) -> Attempt<Option<Value>> {
        let hand = if self.reads_unrolled(reader) { None } else { self.certain_hand(pool)? };
        let Some(hand) = hand else { return Ok(None) };
        let reading = self.reading(reader, &mut Picks::default())?;
        self.budget.spend(cost([hand.len() + 4, 20]))?;
        Ok(Some(self.engine.measure(hand, &reading.measure)?))
    }

    fn is_of_hands(&self, id: PoolId) -> Attempt<bool> {
        self.budget.spend(10)?;
        match &self.program[id] {
            PoolOp::Local(slot) => Ok(matches!(self.names[*slot], Some(Binding::Hand(_)))),
            PoolOp::Members(_) => Ok(true),
            PoolOp::Label(pool, _) | PoolOp::Modified { pool, .. } => self.is_of_hands(*pool),
            PoolOp::Join(terms) => terms.iter().try_fold(true, |all, term| match *term {
                Term::Pool(pool) if all => self.is_of_hands(pool),
                Term::Pool(_) | Term::Member(..) => Ok(all),
            }),
            _ => Ok(false),
        }
    }

    #[inline(never)]
    fn hand(&mut self, id: PoolId) -> Attempt<Hand> {
        let hand = self.members(id).map_err(|stop| stop.or_at(self.program.about(id).span))?;
        self.budget.spend(cost([hand.len() + 4, 10]))?;
        self.budget.check_room(cost([hand.len(), 4 * size_of::<Member>()]))?;
        Ok(hand)
    }

    fn members(&mut self, id: PoolId) -> Attempt<Hand> {
        match &self.program[id] {
            PoolOp::Local(slot) => match &self.names[*slot] {
                Some(Binding::Hand(hand)) => Ok(Hand::clone(hand)),
                _ => Err(Stop::Declined),
            },
            PoolOp::Members(totals) => totals
                .iter()
                .map(|&total| Ok(Member { value: self.evaluate(total)?, die: None }))
                .collect(),
            PoolOp::Label(inner, _) => self.hand(*inner),
            PoolOp::Modified { pool, modifiers } => {
                let mut hand = self.hand(*pool)?;
                for modifier in modifiers {
                    self.budget.spend(cost([hand.len() + 4, 15]))?;
                    self.step(modifier, &mut Picks::default())?
                        .map_or(Ok(()), |step| choose(&mut hand, &step))?;
                }
                Ok(hand)
            }
            PoolOp::Join(terms) => terms.iter().try_fold(Hand::new(), |mut all, term| {
                match *term {
                    Term::Pool(pool) => all.extend(self.hand(pool)?),
                    Term::Member(sign, constant) => all.push(self.constant(sign, constant)?),
                }
                Ok(all)
            }),
            _ => Err(Stop::Declined),
        }
    }

    /// The member for a constant in a sum of pools.
    pub(super) fn constant(&mut self, sign: Sign, term: ValueId) -> Attempt<Member> {
        Ok(Member {
            value: sign.apply_to_values(&0.into(), &self.solve(term)?.value(0))?,
            die: None,
        })
    }
}
