//! Calls of functions. Each is solved once for each list of arguments.
//!
//! A call that is the last thing its function does is a step of a [process](super::explore). Any other
//! is solved within its caller, and may lead back to a call that is still being solved, as in `def boom
//! = let r = d6; if r=6 then boom+boom else r`. That is then given what is known of it so far, which at
//! first is nothing. The whole is solved again and again, and each round resolves more of the weight.

use std::rc::Rc;

use dice_core::internals::program::{Control, FunctionId, Id, Op, ValueOp};
use dice_core::internals::rules::{self, MAX_CALLS};
use dice_core::{Error, ErrorKind, Value};

use super::cases::Cases;
use super::names::Binding;
use super::play::circular;
use super::{Planner, runaway};
use crate::algebra::{Odds, bits_for};
use crate::budget::{Budget, LEAST_COUNTED_BYTES, Lease};
use crate::method::Method;
use crate::process::{endless, no_known_end};
use crate::stop::{Attempt, Stop};
use crate::weights::big;

/// How deeply calls may nest in the first round. Deeper ones are given nothing.
const FIRST_NESTING: usize = 16;
/// Once enough is resolved, deeper calls are still followed, in case they all end and leave nothing
/// unresolved. That stops at this many calls.
const MAX_NEEDLESS_CALLS: usize = 10_000;

/// Only a call of which less than this is resolved can [creep](Round::creeps).
const TINY: f64 = 1e-6;
/// A gain is steady if it is at least this share of the one before.
const STEADY: f64 = 0.999;

#[derive(Default)]
pub(super) struct Calls {
    all: Cases<Call>,
    /// By function.
    has_solved: Vec<bool>,
    room: Lease,
    is_running: bool,
    nesting: usize,
    round: Round,
    /// How often a call has been given less than all of its odds.
    provisional: u64,
    /// The calls for which the stack had no room, each with how deeply it was nested. Each waits for the next.
    waiting: Vec<(usize, usize)>,
}

#[derive(Default)]
struct Call {
    odds: Option<Rc<Odds>>,
    status: Status,
    /// The weight that the last round resolved.
    gained: f64,
    /// How many searches for best play were under way when it began.
    searches: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Status {
    #[default]
    Stale,
    Running,
    /// The odds are the best that this round has.
    SoFar(u32),
    Solved,
}

#[derive(Default)]
struct Round {
    number: u32,
    /// How deeply calls may nest, and whether any wanted to nest deeper.
    allowed: usize,
    was_cut: bool,
    /// The weight that this round has resolved, over all calls.
    gained: f64,
    /// Whether some call gains too little to notice, but no less than it did before. In `def f = if
    /// d1000=1 and d1000=1 and d10000=1 then 1 else max(f,0)` that goes on until all is resolved.
    creeps: bool,
    /// Whether a choice waits until some call is nearly whole, so that the least of gains counts.
    is_awaited: bool,
    /// An overflow, as of `f(2*n)` after 63 calls, and how deeply it was nested. It is the roll's error
    /// only if the calls before it leave too much unresolved.
    overflow: Option<(usize, Error)>,
}

impl Calls {
    #[inline]
    pub fn is_running(&self) -> bool {
        self.is_running
    }

    /// Has the rounds go on while they resolve anything at all.
    pub fn go_on(&mut self) {
        self.round.is_awaited = true;
    }

    /// Whether any call of a function has been solved by itself.
    #[inline]
    pub fn has_solved(&self, function: FunctionId) -> bool {
        self.has_solved.get(function.index()) == Some(&true)
    }

    /// The odds of a call, if they are known for good.
    #[inline]
    pub fn solved(&self, function: FunctionId, arguments: &[Option<Binding>]) -> Option<Rc<Odds>> {
        let call = self.all.get(function.index(), arguments.iter())?;
        call.odds.clone().filter(|_| call.status == Status::Solved)
    }

    /// The values among the arguments of the last call that was met.
    #[cold]
    fn last_arguments(&self) -> Vec<Value> {
        let last = self.all.len().checked_sub(1).map_or(&[][..], |last| self.all.case(last).1);
        let total = |argument: &Option<Binding>| match argument {
            Some(Binding::Total(value)) => Some(value.clone()),
            _ => None,
        };
        last.iter().filter_map(total).collect()
    }

    /// Notes that this round has found nothing for a call, unless its error is the roll's.
    fn record_stop(&mut self, place: usize, stop: Stop) -> Attempt<()> {
        match stop {
            Stop::NothingYet => {}
            Stop::Failed(error) if error.kind() == ErrorKind::Arithmetic && self.nesting > 0 => {
                if self.round.overflow.as_ref().is_none_or(|(nesting, _)| self.nesting < *nesting) {
                    self.round.overflow = Some((self.nesting, error));
                }
            }
            stop => return Err(stop),
        }
        self.all[place].status = Status::SoFar(self.round.number);
        Ok(())
    }

    /// Keeps the odds of a call. If they are provisional, they are rounded to so many `bits`.
    #[inline(never)]
    fn record(
        &mut self,
        budget: &Budget,
        place: usize,
        mut odds: Odds,
        bits: Option<usize>,
    ) -> Attempt<()> {
        odds.entries()
            .rev()
            .take_while(|(value, _)| value.as_tuple().is_some())
            .try_for_each(|(value, _)| rules::check_nesting(&value))?;
        let function = self.all.case(place).0;
        self.has_solved.resize(self.has_solved.len().max(function + 1), false);
        self.has_solved[function] |= bits.is_none();
        let (call, round) = (&mut self.all[place], &mut self.round);
        if call.odds.is_none() {
            budget.extend(&mut self.room, odds.bytes().min(LEAST_COUNTED_BYTES))?;
        }
        call.status = Status::Solved;
        if let Some(bits) = bits {
            let resolved = |odds: &Odds| big::share(&odds.mass(), &odds.total);
            let (now, before) = (resolved(&odds), call.odds.as_deref().map_or(0.0, resolved));
            // This is taken before rounding, which would hide the least of gains.
            let gained = now - before;
            round.creeps |= now < TINY && gained > 0.0 && gained >= STEADY * call.gained;
            odds = odds.rounded(budget, bits)?;
            let unresolved = call.odds.as_deref().map_or(1.0, Odds::unresolved);
            round.gained += (unresolved - odds.unresolved()).max(0.0);
            (call.status, call.gained) = (Status::SoFar(round.number), gained);
        }
        call.odds = (!odds.is_empty()).then(|| odds.into());
        Ok(())
    }
}

impl Planner<'_> {
    /// Runs a job, and tells whether what it found is final. It is not if it rests on a call that has only
    /// some of its odds as yet.
    #[inline(always)]
    pub(super) fn with_finality<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let before = self.calls.provisional;
        (run(self), before == self.calls.provisional)
    }

    /// Whether a node is the first to come to a call. In `let hp = 3d6; rounds(hp)` that is the `let`, so
    /// that all of its cases are one process.
    #[inline]
    pub(super) fn starts_calls<B>(&self, id: Id, control: &Control<B>) -> bool {
        !self.calls.is_running && (matches!(control, Control::Call { .. }) || self.leads.on(id))
    }

    /// The odds of such a node.
    #[inline(never)]
    pub(super) fn outermost(&mut self, id: Id) -> Attempt<Odds> {
        self.in_rounds(&mut |planner| match &planner.program[id] {
            _ if planner.leads.on(id) => planner.process(id, None),
            Op::Value(ValueOp::Control(control)) => planner.control(id, control),
            _ => planner.outcome(id),
        })
    }

    /// The odds of a call that is not a step of a process.
    #[inline(never)]
    pub(super) fn call(
        &mut self,
        function: FunctionId,
        arguments: &[Option<Binding>],
    ) -> Attempt<Rc<Odds>> {
        let (bytes, Calls { all, room, .. }) =
            (400 + Binding::bytes_of(arguments.iter()), &mut self.calls);
        self.budget.spend(bytes / 4)?;
        let new = || self.budget.extend(room, bytes).map(|()| Call::default());
        let place = all.place(function.index(), arguments.iter(), new)?;
        if self.calls.is_running {
            return self.called(place);
        }
        self.in_rounds(&mut |planner| Ok(planner.called(place)?.copy(planner.budget)?)).map(Rc::new)
    }

    fn called(&mut self, place: usize) -> Attempt<Rc<Odds>> {
        let (searches, calls) = (self.searches(), &mut self.calls);
        match calls.all[place].status {
            Status::Running if searches > calls.all[place].searches => {
                return Err(circular().into());
            }
            Status::Solved | Status::Running => {}
            Status::SoFar(round) if round == calls.round.number => {}
            _ if calls.nesting >= calls.round.allowed => calls.round.was_cut = true,
            _ if calls.nesting > 0 && self.depth.is_deep_for_a_call() => {
                calls.waiting.push((place, calls.nesting));
                return Err(Stop::Postponed);
            }
            Status::Stale | Status::SoFar(_) => self.run(place)?,
        }
        let call = &self.calls.all[place];
        self.calls.provisional += u64::from(call.status != Status::Solved);
        call.odds.clone().ok_or(Stop::NothingYet)
    }

    #[inline(never)]
    fn run(&mut self, place: usize) -> Attempt<()> {
        let (function, arguments) = self.calls.all.case(place);
        let (function, arguments) = (FunctionId::at(function), arguments.to_vec());
        let body = self.program[function].body;
        (self.calls.all[place].status, self.calls.all[place].searches) =
            (Status::Running, self.searches());
        self.calls.nesting += 1;
        let (odds, is_final) = self.with_finality(|planner| {
            planner.inside(function, &arguments, |planner| match planner.leads.on(body) {
                true => planner.process(body, Some(function)),
                false => planner.outcome(body),
            })
        });
        self.calls.nesting -= 1;
        self.calls.all[place].status = Status::Stale;
        let bits = (!is_final).then(|| bits_for(self.engine.leeway()));
        match odds {
            Ok(odds) => self.calls.record(self.budget, place, odds, bits),
            Err(stop) => self.calls.record_stop(place, stop),
        }
    }

    /// What the rounds come to is final, although the calls within them were not.
    fn in_rounds(&mut self, solve: &mut dyn FnMut(&mut Self) -> Attempt<Odds>) -> Attempt<Odds> {
        let provisional = self.calls.provisional;
        self.calls.is_running = true;
        let odds = self.rounds(solve);
        (self.calls.is_running, self.calls.provisional) = (false, provisional);
        odds.map_err(|stop| runaway::advise(self.program, &self.calls.last_arguments(), stop))
    }

    fn rounds(&mut self, solve: &mut dyn FnMut(&mut Self) -> Attempt<Odds>) -> Attempt<Odds> {
        let (leeway, mut allowed, mut enough) = (self.engine.leeway(), FIRST_NESTING, None);
        let first = self.calls.round.number + 1;
        loop {
            self.calls.round =
                Round { number: self.calls.round.number + 1, allowed, ..Round::default() };
            let odds = match self.with_finality(|planner| planner.round(solve)) {
                (Ok(odds), true) => return Ok(odds),
                (Ok(odds), false) => Some(odds.rounded(self.budget, bits_for(leeway))?)
                    .filter(|odds| !odds.is_empty()),
                (Err(Stop::NothingYet), _) => None,
                (Err(Stop::Failed(error)), _) if error.kind() == ErrorKind::Cancelled => {
                    return Err(error.into());
                }
                (Err(stop), _) => return enough.ok_or(stop),
            };
            self.methods().note(Method::Rounds);
            let (round, left) = (&self.calls.round, odds.as_ref().map_or(1.0, Odds::unresolved));
            let may_deepen = round.was_cut && allowed < MAX_CALLS;
            let may_all_end = may_deepen
                && round.overflow.is_none()
                && self.calls.all.len() <= MAX_NEEDLESS_CALLS;
            // The first round has nothing before it, by which to tell whether its gains are steady.
            let least = if round.is_awaited { 0.0 } else { left * 1e-9 };
            let is_stuck = round.gained <= least && !may_deepen && round.number > first;
            match odds {
                Some(odds) if left <= leeway && may_all_end => enough = Some(odds),
                // What rounding and exploding dice lose shrinks with the leeway, when all is solved again.
                Some(odds) if left <= leeway || (is_stuck && left <= leeway * 1e6) => {
                    return Ok(odds);
                }
                _ if is_stuck => return Err(self.why_stuck().into()),
                _ => {}
            }
            if may_deepen {
                allowed = MAX_CALLS.min(2 * allowed);
            }
        }
    }

    /// Solves first, from the bottom of the stack, each call for which there was no room.
    fn round(&mut self, solve: &mut dyn FnMut(&mut Self) -> Attempt<Odds>) -> Attempt<Odds> {
        loop {
            let next = self.calls.waiting.last().copied();
            let attempt = match next {
                Some((place, nesting)) => {
                    self.calls.nesting = nesting;
                    self.run(place).map(|()| None)
                }
                None => solve(self).map(Some),
            };
            let Calls { all, waiting, nesting, .. } = &mut self.calls;
            *nesting = 0;
            match attempt {
                Ok(Some(odds)) => return Ok(odds),
                Ok(None) => _ = waiting.pop(),
                // A call that comes back to one that is waiting has gone round a loop.
                Err(Stop::Postponed) => {
                    next.into_iter().for_each(|(place, _)| all[place].status = Status::Running)
                }
                Err(stop) => {
                    waiting.drain(..).for_each(|(place, _)| all[place].status = Status::Stale);
                    return Err(stop);
                }
            }
        }
    }

    /// The error of a roll whose rounds no longer resolve anything.
    #[cold]
    fn why_stuck(&mut self) -> Error {
        let (program, Calls { all, round, .. }) = (self.program, &mut self.calls);
        let leaks = |call: &Call| {
            call.status == Status::Solved && call.odds.iter().any(|odds| !odds.tail.is_none())
        };
        // Weight may be unresolved for another reason than that calls are still going on.
        let may_hide_an_end = self.budget.leeway().is_some()
            || program.ids().any(|id| program.effects(id).is_endless())
            || (0..all.len()).any(|place| leaks(&all[place]));
        match round.overflow.take() {
            Some((_, error)) => error,
            None if round.was_cut => rules::too_many_calls(),
            None if round.creeps => Error::new(
                ErrorKind::Limit,
                "the process ends so seldom that its odds would take too long",
            )
            .with_hint("make its call of itself the last thing that it does, or only add to that"),
            None if may_hide_an_end => no_known_end(),
            None => endless(),
        }
    }
}
