//! Sending the weight round a loop that gains, until too little is left to hold.
//!
//! A fight can last any number of rounds. The gains are taken in rising order, so if every way round the loop gains,
//! no weight comes twice to one state with one gain, and one pass is enough.

use std::ops::Range;

use crate::Result;
use crate::bounded::{Flow, add_product, send};
use crate::components::Component;
use crate::meter::{Room, cost};
use crate::strips::{Strip, hull};
use crate::weights::{by_width, row};

/// A member of the loop, and the steps that its weight takes as soon as it comes.
struct Member {
    state: usize,
    turns: Range<usize>,
}

struct Turn {
    to: usize,
    gain: i64,
    /// Its place among the chances.
    place: usize,
    /// Whether it stays in the loop.
    stays: bool,
    /// Whether the weight comes to where this pass has already been.
    goes_back: bool,
}

impl Flow<'_> {
    pub fn circulate(&mut self, component: Component) -> Result<()> {
        let (model, width) = (self.model, self.width);
        let order = self.order(component);
        let mut ranks = vec![0; order.len()];
        order.iter().enumerate().for_each(|(rank, &at)| ranks[at] = rank);
        let steps = |at: usize| {
            let ranks = &ranks;
            model.steps_of(component.member(at)).filter_map(move |(step, place)| {
                let within = component.place(step.to);
                let goes_back = within.is_some_and(|to| (step.gain, ranks[to]) <= (0, ranks[at]));
                let to = step.to.index(model.states())?;
                Some(Turn { to, gain: step.gain, place, stays: within.is_some(), goes_back })
            })
        };
        // All that a state ever holds then fits a strip, and can leave the loop in one go.
        let rises = order.iter().all(|&at| steps(at).all(|turn| !turn.goes_back));
        let (mut members, mut turns) = (Vec::with_capacity(order.len()), Vec::new());
        for &at in &order {
            let first = turns.len();
            turns.extend(steps(at).filter(|turn| turn.stays || !rises));
            members.push(Member { state: component.member(at), turns: first..turns.len() });
        }
        let mut room = Room::of(model.meter(), cost([turns.len() + 2 * members.len(), 64]))?;
        let mut visits = vec![Strip::default(); if rises { members.len() } else { 0 }];
        by_width(
            width,
            #[inline(always)]
            |width| self.go_round(&members, &turns, (&mut visits, &mut room), width),
        )?;
        self.clear(component);
        for (member, visits) in members.iter().zip(&mut visits) {
            visits.trim(width);
            let exits = model.steps_of(member.state).filter(|(step, _)| !component.holds(step.to));
            send(model, &mut self.waiting, visits, exits, &self.chances, width)?;
        }
        Ok(())
    }

    /// The members, so that steps which gain nothing lead forward wherever they can.
    fn order(&self, component: Component) -> Vec<usize> {
        let level = |at: usize| {
            let steps =
                self.model.steps_of(component.member(at)).filter(|(step, _)| step.gain == 0);
            steps.filter_map(move |(step, _)| component.place(step.to))
        };
        let mut sources = vec![0_u32; component.len()];
        (0..component.len()).flat_map(level).for_each(|to| sources[to] += 1);
        let mut order = Vec::from_iter((0..component.len()).rev().filter(|&at| sources[at] == 0));
        let mut done = 0;
        while let Some(&at) = order.get(done) {
            for to in level(at) {
                sources[to] -= 1;
                order.extend((sources[to] == 0).then_some(to));
            }
            done += 1;
        }
        order.extend((0..component.len()).rev().filter(|&at| sources[at] > 0));
        order
    }

    /// If there are `visits`, it notes there all the weight that each member holds.
    #[inline(always)]
    fn go_round(
        &mut self,
        members: &[Member],
        turns: &[Turn],
        (visits, room): (&mut [Strip], &mut Room),
        width: usize,
    ) -> Result<()> {
        let mut due = self.waiting.gains(members.iter().map(|member| member.state), 2 * width);
        let mut weight = vec![0; width];
        let weight = &mut weight[..width];
        while let Some(Range { start: mut gained, mut end }) = due.take() {
            while gained < end {
                let mut work = cost([members.len(), 3]);
                for (at, member) in members.iter().enumerate() {
                    let sum = self.waiting.get_mut(member.state).row_mut(gained, 2 * width);
                    let upper = sum.map(|sum| &mut sum[width..]);
                    let Some(upper) = upper.filter(|upper| !row::is_zero(upper)) else { continue };
                    weight.copy_from_slice(upper);
                    upper.fill(0);
                    work += cost([member.turns.len() + 1, 6 + width * width]);
                    if let Some(visits) = visits.get_mut(at) {
                        visits.rows(room, gained, 1, width)?.copy_from_slice(weight);
                    }
                    for &Turn { to, gain, place, stays, goes_back } in &turns[member.turns.clone()]
                    {
                        let next = gained.saturating_add(gain);
                        let sum = self.waiting.rows(to, next, 1, 2 * width)?;
                        add_product(sum, weight, &self.chances[place * width..][..width]);
                        if goes_back {
                            due = Some(hull(due.unwrap_or(next..next), next..next + 1));
                        } else if stays {
                            end = end.max(next + 1);
                        }
                    }
                }
                self.model.meter().spend(work)?;
                gained += 1;
            }
        }
        Ok(())
    }
}
