//! One thread's counts, kept in an array where that can be done.

use dice_core::{Result, Value};

use super::store::{Counts, Store};
use crate::kernel::Sink;

/// The most whole numbers that are counted in the array.
const WIDEST: u64 = 1 << 16;

pub(super) struct Counter<'a> {
    /// The counts of the whole numbers from `low` up.
    near: Vec<u64>,
    low: i64,
    rest: Counts,
    store: &'a Store<'a>,
    /// How large `rest` may grow before it is handed in to the store.
    share: u64,
    /// The rolls in order, if they are wanted, since they were last taken.
    pub(super) rolls: Option<Vec<Value>>,
}

impl<'a> Counter<'a> {
    /// It counts any value, and is fastest for whole numbers from `low` to `high`.
    pub(super) fn new(
        (low, high): (i64, i64),
        keeps_rolls: bool,
        store: &'a Store<'a>,
        threads: usize,
    ) -> Self {
        let spare = high.abs_diff(low).saturating_sub(WIDEST - 1);
        // Results gather in the middle of a range too wide for the array.
        let low = low.saturating_add_unsigned(spare / 2);
        let near = vec![0; high.abs_diff(low).min(WIDEST - 1) as usize + 1];
        let (rolls, share) = (keeps_rolls.then(Vec::new), store.share(threads));
        Self { near, low, rest: Counts::default(), store, share, rolls }
    }

    /// One result may be megabytes long, so the limit is looked at after each that is not whole.
    #[inline]
    pub(super) fn record(&mut self, value: Value) -> Result<()> {
        if let Some(whole) = value.as_i64() {
            self.take(&[whole]);
            return Ok(());
        }
        if let Some(rolls) = &mut self.rolls {
            self.store.make_room_for(&value)?;
            rolls.push(value.clone());
        }
        count_in(&mut self.rest, value);
        self.stay_within_share()
    }

    pub(super) fn stay_within_share(&mut self) -> Result<()> {
        if self.rest.size <= self.share {
            return Ok(());
        }
        self.store.hand_in(std::mem::take(&mut self.rest))
    }

    /// Hands in all that it has counted.
    pub(super) fn finish(mut self) -> Result<()> {
        for (at, &count) in self.near.iter().enumerate().filter(|(_, count)| **count > 0) {
            self.rest.add((self.low + at as i64).into(), count);
        }
        self.store.hand_in(self.rest)
    }
}

impl Sink for Counter<'_> {
    #[inline]
    fn take<T: Copy + Into<i64>>(&mut self, totals: &[T]) {
        let totals = totals.iter().map(|total| (*total).into());
        if let Some(rolls) = &mut self.rolls {
            rolls.extend(totals.clone().map(Value::from));
        }
        let (near, low) = (&mut self.near[..], self.low);
        for total in totals {
            let at = usize::try_from(total.wrapping_sub(low) as u64).ok();
            match at.and_then(|at| near.get_mut(at)) {
                Some(count) => *count += 1,
                None => count_in(&mut self.rest, total.into()),
            }
        }
    }
}

#[cold]
fn count_in(counts: &mut Counts, value: Value) {
    counts.add(value, 1);
}
