//! Taking the mappings out of several questions, so that the walk can answer them.
//!
//! In `let h = draw(7, d:cards); …` each of `each (r, _) in h.keep_first(2); r` and `each (r, _) in h; r` sees only ranks. So
//! `h` may as well be dealt from a deck of ranks, and both be parts of that.

use std::collections::BTreeMap;
use std::rc::Rc;

use dice_core::Result;
use dice_core::internals::rules::Joint;

use super::{Asked, Engine, Mapping, Part, Pool, Reading, Step};
use crate::budget::cost;
use crate::stop::{Attempt, Stop};

struct Remapper<'r> {
    engine: &'r Engine<'r>,
    /// What each shared pool has become, with the mapping that it was seen through.
    shared: BTreeMap<*const Pool, (Option<&'r Mapping>, Rc<Pool>)>,
}

impl Engine<'_> {
    /// Either each deck is seen through one mapping, which then goes into it; or else each sum is [unmapped](Self::unmap).
    #[inline(never)]
    pub fn remap(&self, asked: &mut [Asked]) -> Result<()> {
        let pools = || asked.iter().flat_map(Asked::pools);
        let mut remapper = Remapper { engine: self, shared: BTreeMap::new() };
        match pools().map(|pool| remapper.pool(pool, None)).collect::<Attempt<Vec<_>>>() {
            Ok(new) => asked
                .iter_mut()
                .flat_map(Asked::pools_mut)
                .zip(new)
                .for_each(|(pool, new)| *pool = new),
            Err(Stop::Failed(error)) => return Err(error),
            Err(_) => {
                for asked in asked {
                    let Asked::Read(pool, measure) = asked else { continue };
                    let mut readings = [Reading::of(measure.clone())];
                    self.unmap(pool, &mut readings)?;
                    [Reading { measure: *measure, .. }] = readings;
                }
            }
        }
        Ok(())
    }
}

impl<'r> Remapper<'r> {
    /// A pool with no mapped part, which is this one as it is `seen`.
    fn pool(&mut self, pool: &'r Pool, seen: Option<&'r Mapping>) -> Attempt<Pool> {
        self.engine.budget.spend(cost([pool.parts.len() + pool.steps.len() + 1, 100]))?;
        let is_blind = |step: &Step| matches!(step, Step::Joint(Joint::First { .. }));
        if seen.is_some() && !pool.steps.iter().all(is_blind) {
            return Err(Stop::Declined);
        }
        let parts = pool.parts.iter().map(|part| self.part(part, seen)).collect::<Attempt<_>>()?;
        Ok(Pool { parts, steps: pool.steps.clone(), ..*pool })
    }

    fn part(&mut self, part: &'r Part, seen: Option<&'r Mapping>) -> Attempt<Part> {
        Ok(match (part, seen) {
            (Part::Group(_) | Part::Deck(_), None) => part.clone(),
            (Part::Deck(deck), Some(mapping)) => {
                Part::Deck(mapping.of_deck(self.engine.budget, deck)?.ok_or(Stop::Declined)?)
            }
            (Part::Nested(inner), _) => Part::Nested(self.pool(inner, seen)?),
            (Part::Mapped(inner, mapping), None) => Part::Nested(self.pool(inner, Some(mapping))?),
            (Part::Against(relation, both), None) => Part::Against(
                *relation,
                Box::new([self.pool(&both[0], None)?, self.pool(&both[1], None)?]),
            ),
            (Part::Shared(inner), _) => Part::Shared(match self.shared.get(&Rc::as_ptr(inner)) {
                Some((None, known)) if seen.is_none() => known.clone(),
                Some((Some(first), known)) if seen.is_some_and(|it| it.is_like(first)) => {
                    known.clone()
                }
                Some(_) => return Err(Stop::Declined),
                None => {
                    let new = Rc::new(self.pool(inner, seen)?);
                    self.shared.insert(Rc::as_ptr(inner), (seen, new.clone()));
                    new
                }
            }),
            (Part::Group(_) | Part::Mapped(..) | Part::Against(..), Some(_)) => {
                return Err(Stop::Declined);
            }
        })
    }
}
