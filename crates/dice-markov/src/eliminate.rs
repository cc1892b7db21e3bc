//! Where the states of a loop lead in the end.
//!
//! A state is taken out by sending whatever leads to it straight on to where it leads. This is Gaussian
//! elimination on sparse rows (see Grassmann, Taksar and Heyman, Operations Research 33, 1985), here in
//! whole numbers over a total for each row.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, Gcd};

use crate::components::Component;
use crate::forecast::Forecast;
use crate::meter::{Pace, Room, cost};
use crate::weights::{gcd_cost, product_cost, width};
use crate::{Meter, Model, Result, Step};

/// The work on one term of an equation, if its weights are short.
pub(crate) const TERM: usize = 60;

/// The steps by which a state leaves its loop in the end, and their chances.
pub(crate) struct Exits {
    pub state: usize,
    pub steps: Vec<Step>,
    pub ways: Vec<UBig>,
    pub total: UBig,
}

/// total · x = Σ ways · x[column], for one unknown x. The first columns are the unknowns, and the
/// others are known.
#[derive(Default)]
pub(crate) struct Equation {
    /// In order of column.
    pub terms: Vec<(usize, UBig)>,
    pub total: UBig,
}

/// The exits of the states at which a loop is entered. With `bits`, long weights are rounded down to about so many.
pub(crate) fn exits(
    model: &Model,
    component: Component,
    is_entered: &dyn Fn(usize) -> bool,
    bits: Option<usize>,
) -> Result<Vec<Exits>> {
    // The states are numbered outward from the start. Taking the furthest out first keeps the rows short.
    let (mut order, entered): (Vec<_>, Vec<_>) =
        (0..component.len()).partition(|&at| !is_entered(component.member(at)));
    let first_entered = order.len();
    order.extend(entered);
    let mut columns = vec![0; order.len()];
    order.iter().enumerate().for_each(|(column, &at)| columns[at] = column);
    let states = order.iter().map(|&at| component.member(at));

    let work = cost([component.steps(model).count() + order.len(), TERM]);
    model.meter().afford(2 * work).and_then(|()| model.meter().spend(work))?;
    let _room = Room::of(model.meter(), work)?;
    let exits = ways_out(model, component);
    let column = |step: Step| match component.place(step.to) {
        Some(at) => columns[at],
        None => order.len() + exits.partition_point(|&exit| exit < step),
    };
    let equation = |state| {
        let terms =
            model.steps_of(state).map(|(step, at)| (column(step), model.ways()[at].clone()));
        Equation::new(terms, model.list(state).total.clone())
    };
    let mut equations = Vec::from_iter(states.clone().map(equation));
    solve(model.meter(), &mut equations, first_entered, bits)?;

    let solved = states.zip(equations).skip(first_entered).map(|(state, equation)| {
        let terms = equation.terms.into_iter();
        let (steps, ways) = terms.map(|(column, ways)| (exits[column - order.len()], ways)).unzip();
        Exits { state, steps, ways, total: equation.total }
    });
    Ok(solved.collect())
}

/// The different steps that leave a component, in order.
pub(crate) fn ways_out(model: &Model, component: Component) -> Vec<Step> {
    let mut exits = Vec::from_iter(component.steps(model).filter(|step| !component.holds(step.to)));
    exits.sort_unstable();
    exits.dedup();
    exits
}

/// Leaves the equations from `first_wanted` on with only known columns, and those before it empty.
pub(crate) fn solve(
    meter: &dyn Meter,
    equations: &mut [Equation],
    first_wanted: usize,
    bits: Option<usize>,
) -> Result<()> {
    let columns = |at: usize| equations[at].terms.iter().map(|(column, _)| *column);
    // For each unknown, the later equations that have it.
    let mut users = vec![Vec::new(); equations.len()];
    for at in 0..equations.len() {
        columns(at).take_while(|&column| column < at).for_each(|column| users[column].push(at));
    }
    let held = equations.iter().map(Equation::bytes).sum();
    let mut system =
        System { room: Room::new(meter), held, bits, is_rounded: false, spare: Vec::new() };
    let mut forecast = Forecast::new(meter, equations.len());
    for at in 0..equations.len() {
        forecast.look(equations, &users, at)?;
        let (pivot, later) = equations[at..].split_first_mut().expect("it is one of them");
        if let Some(idle) = pivot.take(at) {
            // If only steps with no weight leave, all of it is unresolved.
            pivot.total = (&pivot.total - idle).max(UBig::ONE);
        }
        forecast.note(at, &users[at], &pivot.total);
        for user in std::mem::take(&mut users[at]) {
            let mut note = |column: usize| {
                if column < user {
                    users[column].push(user);
                }
            };
            system.substitute(&mut later[user - at - 1], at, pivot, &mut note)?;
        }
        if at < first_wanted {
            system.held = system.held.saturating_sub(std::mem::take(pivot).bytes());
        }
    }
    let mut pace = Pace::new(meter, (equations.len() - first_wanted) as u64);
    for at in (first_wanted..equations.len()).rev() {
        let (pivot, later) = equations[at..].split_first_mut().expect("it is one of them");
        while let Some(&(column, _)) =
            pivot.terms.first().filter(|(column, _)| *column <= at + later.len())
        {
            system.substitute(pivot, column, &later[column - at - 1], &mut |_| {})?;
        }
        pace.advance(1)?;
    }
    Ok(())
}

/// The memory of the equations, which is counted at the most that they have held, and how long their
/// weights may be.
struct System<'m> {
    room: Room<'m>,
    held: u64,
    bits: Option<usize>,
    is_rounded: bool,
    spare: Vec<(usize, UBig)>,
}

impl System<'_> {
    /// Puts what an unknown is equal to in its place, and notes each column that this adds.
    fn substitute(
        &mut self,
        into: &mut Equation,
        unknown: usize,
        pivot: &Equation,
        note: &mut dyn FnMut(usize),
    ) -> Result<()> {
        self.held = self.held.saturating_sub(into.bytes());
        let Some(times) = into.take(unknown) else { return Ok(()) };
        let each = TERM + product_cost(width(&into.total), width(&pivot.total)) as usize;
        self.room.meter.spend(cost([into.terms.len() + pivot.terms.len() + 1, each]))?;
        into.total *= &pivot.total;
        std::mem::swap(&mut into.terms, &mut self.spare);
        let scaled = self.spare.drain(..).map(|(column, ways)| (column, ways * &pivot.total));
        let mut ours = scaled.peekable();
        for (column, theirs) in &pivot.terms {
            into.terms.extend(std::iter::from_fn(|| ours.next_if(|(before, _)| before < column)));
            let mut ways = theirs * &times;
            match ours.next_if(|(same, _)| same == column) {
                Some((_, more)) => ways += more,
                None => note(*column),
            }
            into.terms.push((*column, ways));
        }
        into.terms.extend(ours);

        match self.bits.filter(|&bits| self.is_rounded || into.total.bit_len() > 2 * bits) {
            Some(bits) => {
                into.round(bits);
                self.is_rounded = true;
            }
            None => into.reduce(self.room.meter)?,
        }
        self.held += into.bytes();
        self.room.reach(self.held)
    }
}

impl Equation {
    pub fn new(terms: impl Iterator<Item = (usize, UBig)>, total: UBig) -> Self {
        let mut terms = Vec::from_iter(terms);
        terms.sort_unstable_by_key(|(column, _)| *column);
        terms.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                earlier.1 += std::mem::take(&mut later.1);
            }
            is_same
        });
        Self { terms, total }
    }

    fn take(&mut self, column: usize) -> Option<UBig> {
        let at = self.terms.binary_search_by_key(&column, |(listed, _)| *listed).ok()?;
        Some(self.terms.remove(at).1)
    }

    /// Rounds each term's share of the total down.
    fn round(&mut self, bits: usize) {
        let excess = self.total.bit_len().saturating_sub(bits);
        if excess > 0 {
            self.total = (&self.total >> excess) + 1_u8;
            self.terms.iter_mut().for_each(|(_, ways)| *ways >>= excess);
        }
    }

    /// Without this the numbers would double in length with each unknown.
    fn reduce(&mut self, meter: &dyn Meter) -> Result<()> {
        let mut common = self.total.clone();
        for (_, ways) in &self.terms {
            if common.is_one() {
                return Ok(());
            }
            let short = width(&common);
            meter.spend(gcd_cost(short) + product_cost(width(&self.total), short))?;
            common = common.gcd(ways);
        }
        if !common.is_one() {
            self.total /= &common;
            self.terms.iter_mut().for_each(|(_, ways)| *ways /= &common);
        }
        Ok(())
    }

    /// About how much memory it holds.
    fn bytes(&self) -> u64 {
        cost([self.terms.len() + 1, 100 + 8 * width(&self.total)])
    }
}
