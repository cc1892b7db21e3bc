//! Carries out a plan on columns, which have one lane for each trial of a chunk.

use dice_core::internals::End;
use rand_core::Rng;

use super::faces::Faces;
use super::lane::Lane;
use super::plan::{Die, Operator, Pool, Score, Step, Test, Total};

/// How many trials are rolled at once. Each chunk of a simulation has a generator of its own, which
/// is why neither threads nor shards change a result.
pub(crate) const CHUNK: usize = 1024;

type Column<L> = Vec<L>;

struct Machine<'a, L, R> {
    generator: &'a mut R,
    locals: Vec<Column<L>>,
}

/// Rolls dice of one kind.
struct Hand<'a, L, R> {
    die: &'a Die,
    faces: Faces,
    generator: &'a mut R,
    /// The lanes that are to be rolled again, and what they then rolled.
    again: Vec<u16>,
    fresh: Column<L>,
}

pub(super) fn chunk<L: Lane>(total: &Total, generator: &mut impl Rng) -> Column<L> {
    Machine { generator, locals: Vec::new() }.total(total)
}

impl<L: Lane, R: Rng> Machine<'_, L, R> {
    fn total(&mut self, total: &Total) -> Column<L> {
        match total {
            Total::Constant(number) => vec![L::of(*number); CHUNK],
            Total::Sum(pool, score) => {
                let mut sum = vec![L::ZERO; CHUNK];
                self.add_pool(&mut sum, pool, *score);
                sum
            }
            Total::Chain(first, rest) => {
                let mut column = self.total(first);
                for (operator, operand) in rest {
                    apply(*operator, &mut column, &self.total(operand));
                }
                column
            }
            Total::If(parts) => {
                let [mut column, then, otherwise] = parts.each_ref().map(|part| self.total(part));
                for ((lane, then), otherwise) in column.iter_mut().zip(then).zip(otherwise) {
                    *lane = if *lane == L::ZERO { otherwise } else { then };
                }
                column
            }
            Total::Let(parts) => {
                let value = self.total(&parts[0]);
                self.locals.push(value);
                let body = self.total(&parts[1]);
                self.locals.pop();
                body
            }
            Total::Local(index) => self.locals[*index].clone(),
        }
    }

    fn add_pool(&mut self, sum: &mut [L], pool: &Pool, score: Score) {
        match (pool, score) {
            (Pool::Dice(count, die @ Die { listed: None, .. }), Score::Value)
                if die.steps.is_empty() =>
            {
                let mut faces = Faces::new(die.uniform);
                (0..*count).for_each(|_| faces.roll(self.generator, sum, |sum, face| sum + face));
            }
            _ => self.each_member(pool, &mut |member| add_scores(sum, member, score)),
        }
    }

    fn each_member(&mut self, pool: &Pool, visit: &mut dyn FnMut(&[L])) {
        match pool {
            Pool::Dice(count, die) => {
                let mut hand = Hand::new(die, self.generator);
                let mut column = vec![L::ZERO; CHUNK];
                for _ in 0..*count {
                    hand.roll(&mut column);
                    visit(&column);
                }
            }
            Pool::Repeat(times, total) => (0..*times).for_each(|_| visit(&self.total(total))),
            Pool::Joined(pools) => pools.iter().for_each(|pool| self.each_member(pool, visit)),
            Pool::Kept(pool, end, kept) => {
                let mut members = Vec::new();
                self.each_member(pool, &mut |member| members.push(member.to_vec()));
                select(&mut members, *end, *kept).iter().for_each(|member| visit(member));
            }
        }
    }
}

impl<'a, L: Lane, R: Rng> Hand<'a, L, R> {
    fn new(die: &'a Die, generator: &'a mut R) -> Self {
        Self {
            die,
            faces: Faces::new(die.uniform),
            generator,
            again: Vec::new(),
            fresh: Vec::new(),
        }
    }

    fn roll(&mut self, column: &mut [L]) {
        draw(self.die, &mut self.faces, self.generator, column);
        for step in &self.die.steps {
            match *step {
                Step::Clamp(end, bound) => {
                    let bound = L::of(bound);
                    column.iter_mut().for_each(|lane| *lane = end.opposite().pick(*lane, bound));
                }
                Step::Reroll { test, limit } => {
                    self.find(column, test);
                    self.roll_again(column, test, limit, |_, fresh| fresh);
                }
                Step::Explode { test, limit, less, score } => {
                    self.find(column, test);
                    let less = L::of(less);
                    if let Score::Count(success, failure) = score {
                        let net = net(success, failure);
                        column.iter_mut().for_each(|lane| *lane = net(*lane));
                        self.roll_again(column, test, limit, |sum, fresh| sum + net(fresh - less));
                    } else {
                        self.roll_again(column, test, limit, |sum, fresh| sum + (fresh - less));
                    }
                }
            }
        }
    }

    /// Notes the lanes that meet a test.
    fn find(&mut self, column: &[L], test: Test) {
        // The tests are a loop of their own, since that one can be vectorised.
        let (holds, mut meets) = (holds(test), [false; CHUNK]);
        meets.iter_mut().zip(column).for_each(|(meets, lane)| *meets = holds(*lane));
        self.again.resize(CHUNK, 0);
        let (again, mut found) = (&mut self.again[..CHUNK], 0);
        for (at, meets) in meets.iter().enumerate() {
            again[found % CHUNK] = at as u16;
            found += usize::from(*meets);
        }
        self.again.truncate(found);
    }

    /// Rolls the noted lanes until each fails the test, at most `limit` times.
    fn roll_again(&mut self, column: &mut [L], test: Test, limit: u64, update: impl Fn(L, L) -> L) {
        let holds = holds(test);
        for _ in 0..limit {
            if self.again.is_empty() {
                return;
            }
            self.fresh.resize(self.again.len(), L::ZERO);
            draw(self.die, &mut self.faces, self.generator, &mut self.fresh);
            let (again, mut found) = (&mut self.again[..], 0);
            for (index, fresh) in self.fresh.iter().enumerate() {
                let at = again[index];
                column[usize::from(at)] = update(column[usize::from(at)], *fresh);
                again[found] = at;
                found += usize::from(holds(*fresh));
            }
            self.again.truncate(found);
        }
    }
}

fn draw<L: Lane>(die: &Die, faces: &mut Faces, generator: &mut impl Rng, lanes: &mut [L]) {
    match &die.listed {
        None => faces.roll(generator, lanes, |_, face| face),
        Some(values) => faces.roll(generator, lanes, |_, at: L| L::of(values[at.into() as usize])),
    }
}

/// The `kept` members nearest an end, found by moving out whichever side has fewer.
fn select<L: Lane>(members: &mut [Column<L>], end: End, kept: usize) -> &[Column<L>] {
    let dropped = members.len() - kept;
    let (toward, moved) = if kept <= dropped { (end, kept) } else { (end.opposite(), dropped) };
    for place in 0..moved {
        let (best, others) = members[place..].split_first_mut().expect("fewer than all are moved");
        for other in others {
            match toward {
                End::Low => order(best, other),
                End::High => order(other, best),
            }
        }
    }
    if kept <= dropped { &members[..kept] } else { &members[dropped..] }
}

fn order<L: Lane>(low: &mut [L], high: &mut [L]) {
    for (low, high) in low.iter_mut().zip(high) {
        (*low, *high) = (L::min(*low, *high), L::max(*low, *high));
    }
}

fn add_scores<L: Lane>(sum: &mut [L], member: &[L], score: Score) {
    match score {
        Score::Value => zip(sum, member, L::add),
        Score::Count(success, None) => {
            let holds = holds(success);
            zip(sum, member, |sum, lane| sum + holds(lane).into());
        }
        Score::Count(success, failure) => {
            let net = net(success, failure);
            zip(sum, member, |sum, lane| sum + net(lane));
        }
    }
}

fn net<L: Lane>(success: Test, failure: Option<Test>) -> impl Fn(L) -> L {
    let (succeeds, fails) = (holds(success), holds(failure.unwrap_or(Test::NEVER)));
    move |lane| L::from(succeeds(lane)) - fails(lane).into()
}

fn holds<L: Lane>(Test { interval, inside }: Test) -> impl Fn(L) -> bool {
    let (low, high) = (L::nearest(interval.low), L::nearest(interval.high));
    move |lane| ((low <= lane) & (lane <= high)) == inside
}

fn apply<L: Lane>(operator: Operator, left: &mut [L], right: &[L]) {
    match operator {
        Operator::Plus => zip(left, right, L::add),
        Operator::Minus => zip(left, right, L::sub),
        Operator::Times => zip(left, right, L::mul),
        Operator::OverDown => zip(left, right, L::div_euclid),
        Operator::OverNearest => zip(left, right, |a, b| {
            let rest = a.rem_euclid(b);
            a.div_euclid(b) + (rest >= b - rest).into()
        }),
        Operator::Modulo => zip(left, right, L::rem_euclid),
        Operator::Distance => zip(left, right, |a, b| a.max(b) - a.min(b)),
        Operator::Pick(End::High) => zip(left, right, L::max),
        Operator::Pick(End::Low) => zip(left, right, L::min),
        Operator::Compare(how) => {
            let [less, equal, greater] = [-1, 0, 1].map(|side| how.holds(side.cmp(&0)));
            zip(left, right, |a, b| (less & (a < b) | equal & (a == b) | greater & (a > b)).into());
        }
        Operator::And => zip(left, right, |a, b| ((a != L::ZERO) & (b != L::ZERO)).into()),
        Operator::Or => zip(left, right, |a, b| ((a != L::ZERO) | (b != L::ZERO)).into()),
    }
}

#[inline]
fn zip<L: Lane>(left: &mut [L], right: &[L], combine: impl Fn(L, L) -> L) {
    left.iter_mut().zip(right).for_each(|(left, right)| *left = combine(*left, *right));
}
