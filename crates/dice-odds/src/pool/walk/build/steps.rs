//! The nodes for each step of a pool. A step that has none declines.

use std::ops::{Range, RangeInclusive};

use dice_core::internals::Yields;
use dice_core::internals::rules::{Again, Choice, Criterion, End, Joint};

use super::{Builder, Flow, Stream, push};
use crate::algebra::Odds;
use crate::pool::member::MemberOdds;
use crate::pool::walk::node::{Node, Rank};
use crate::pool::walk::plan::{Guess, Source, Stretch};
use crate::pool::{DieId, Pool, Step};
use crate::stop::{Attempt, Stop};

impl Builder<'_, '_> {
    pub(super) fn step(&mut self, stream: Stream, step: &Step, pool: &Pool) -> Attempt<Stream> {
        Ok(match *step {
            Step::Rank { choice, end, count } => self.rank(stream, choice, end, count),
            Step::Filter { choice, ref test } => self.filter(stream, choice, test.clone()),
            Step::Clamp { end, bound } => {
                let (of, guess) = (
                    self.node_of(&stream),
                    if end == End::Low { stream.size.clone() } else { 0..=0 },
                );
                let (cell, bound) = (self.guess(guess, None), bound.into());
                self.needs_numbers = true;
                Stream {
                    flow: Flow::Node(self.push(Node::Clamp { of, end, bound, cell })),
                    ..stream
                }
            }
            Step::Joint(Joint::First { choice, count }) => first(stream, choice, count)?,
            Step::Joint(Joint::Cancel(ref others)) => {
                let (of, other) = (self.node_of(&stream), self.push(Node::Known(others.clone())));
                self.thinned(stream, Node::Cancel([of, other]))
            }
            Step::Reroll(Again { limit: Some(0), .. }) => stream,
            Step::Reroll(Again { limit, .. }) => {
                let [Some(die)] = stream.dice[..] else { return Err(Stop::Declined) };
                let (test, horizon) = (self.trigger(die, step)?, self.horizon(pool));
                let fresh = match limit {
                    Some(1) => self.engine.roll(self.engine.kind(die), &horizon)?,
                    _ if test.needs_sets() || self.engine.always(die, &test) => {
                        return Err(Stop::Declined);
                    }
                    // A face that cannot be tested may be on no die that is left to reroll.
                    _ => (self.engine.fresh_links(die, &test, &horizon))
                        .and_then(|links| self.engine.rerolled(links, limit))
                        .map_err(|error| Stop::from(error).if_reached())?,
                };
                let [chosen, rest] = [Choice::Keep, Choice::Drop]
                    .map(|choice| self.filter(stream.clone(), choice, test.clone()));
                self.replaced(stream, &chosen, &rest, fresh)
            }
            Step::Joint(Joint::RerollLowest { count, ref test }) => {
                let [Some(die)] = stream.dice[..] else { return Err(Stop::Declined) };
                let fresh = self.engine.roll(self.engine.kind(die), &self.horizon(pool))?;
                let eligible = match test {
                    Some(test) => self.filter(stream.clone(), Choice::Keep, test.clone()),
                    None => stream.clone(),
                };
                let chosen = self.rank(eligible, Choice::Keep, End::Low, count);
                let (of, other) = (self.node_of(&stream), self.node_of(&chosen));
                let rest = self.thinned(stream.clone(), Node::Cancel([of, other]));
                self.replaced(stream, &chosen, &rest, fresh)
            }
            Step::Explode { compound: true, .. } => self.compounded(stream, step, pool)?,
            Step::Explode { compound: false, .. } | Step::Joint(Joint::Unique) => {
                return Err(Stop::Declined);
            }
        })
    }

    /// There may be no die left to put to it.
    fn trigger(&self, die: DieId, step: &Step) -> Attempt<Criterion> {
        self.engine.trigger(die, step).map_err(|error| Stop::from(error).if_reached())
    }

    /// If only one value explodes, each member that shows it is replaced by a die for what that comes to.
    fn compounded(&mut self, stream: Stream, step: &Step, pool: &Pool) -> Attempt<Stream> {
        let [Some(die)] = stream.dice[..] else { return Err(Stop::Declined) };
        let (test, mut faces) = (self.trigger(die, step)?, self.faces()?);
        faces.retain(|face| test.matches(face) != Ok(false));
        let ([face], false) = (&faces[..], test.needs_sets()) else { return Err(Stop::Declined) };
        let kind = self.engine.kind(die);
        if kind.yields() != Yields::NUMBER
            || face.as_number().is_none()
            || self.engine.always(die, &test)
        {
            return Err(Stop::Declined);
        }
        // A face that cannot explode, or overflows when it does, may be one that is never kept.
        let shown = Odds::certain(face.clone());
        let fresh = self.engine.rolled_again(shown, die, step, &self.horizon(pool));
        let fresh = fresh.map_err(|error| Stop::from(error).if_reached())?;
        let [chosen, rest] = [Choice::Keep, Choice::Drop]
            .map(|choice| self.filter(stream.clone(), choice, test.clone()));
        Ok(self.replaced(stream, &chosen, &rest, fresh))
    }

    fn rank(&mut self, stream: Stream, choice: Choice, end: End, count: u64) -> Stream {
        let (of, (least, most)) = (self.node_of(&stream), stream.size.clone().into_inner());
        let count = count.min(most);
        let cell = push(&mut self.plan.network.start.numbers, 0);
        let node = Node::Rank(Rank { of, choice, end, count, size: least..=most, cell });
        let size = if choice == Choice::Keep {
            least.min(count)..=count
        } else {
            least.saturating_sub(count)..=most - count
        };
        self.needs_numbers = true;
        Stream { flow: Flow::Node(self.push(node)), size, ..stream }
    }

    fn filter(&mut self, stream: Stream, choice: Choice, test: Criterion) -> Stream {
        let of = self.node_of(&stream);
        self.thinned(stream, Node::Filter { of, choice, test })
    }

    pub(super) fn thinned(&mut self, stream: Stream, node: Node) -> Stream {
        Stream { flow: Flow::Node(self.push(node)), size: 0..=*stream.size.end(), ..stream }
    }

    /// The members that are not chosen, and a fresh die for each that is. How many those are is a guess.
    fn replaced(&mut self, all: Stream, chosen: &Stream, rest: &Stream, fresh: Odds) -> Stream {
        let (rest, of) = (self.node_of(rest), self.node_of(chosen));
        let cell = self.guess(chosen.size.clone(), Some(self.plan.sources.len()));
        self.push(Node::Expect { of, cell });
        let fresh = Source { member: MemberOdds::from(fresh), is_deck: false };
        let fresh = self.source(*chosen.size.end(), fresh, None);
        let fresh = self.node_of(&fresh);
        Stream { flow: Flow::Node(self.push(Node::Join(vec![rest, fresh]))), ..all }
    }

    /// A cell that starts as any of these numbers.
    fn guess(&mut self, numbers: RangeInclusive<u64>, source: Option<usize>) -> usize {
        let cell = push(&mut self.plan.network.start.numbers, 0);
        self.plan.guesses.extend((numbers != (0..=0)).then_some(Guess {
            cell: Some(cell),
            numbers,
            source,
            odds: None,
        }));
        cell
    }
}

fn first(stream: Stream, choice: Choice, count: u64) -> Attempt<Stream> {
    // After `.drop(1)` it is not known which members are the first.
    let (Flow::Stretches(stretches), true) =
        (stream.flow, stream.size.start() == stream.size.end())
    else {
        return Err(Stop::Declined);
    };
    let mut left = count;
    let cut = |Stretch { source, members: Range { start, end } }| {
        let middle = start + left.min(end - start);
        left -= middle - start;
        Stretch {
            source,
            members: if choice == Choice::Keep { start..middle } else { middle..end },
        }
    };
    let stretches: Vec<_> =
        stretches.into_iter().map(cut).filter(|stretch| !stretch.members.is_empty()).collect();
    let size = stretches.iter().map(|stretch| stretch.members.end - stretch.members.start).sum();
    Ok(Stream { flow: Flow::Stretches(stretches), size: size..=size, dice: stream.dice })
}
