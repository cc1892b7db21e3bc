//! Which of a seed's numbered trials a tally holds, so that none is counted twice.

use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Coverage {
    /// How many trials the whole run has.
    pub(super) planned: u64,
    /// The end of each stretch, by its start. None is empty, and there is a gap after each.
    rolled: BTreeMap<u64, u64>,
    /// The length of them all.
    trials: u64,
}

impl Coverage {
    pub(super) fn of(ranges: impl IntoIterator<Item = Range<u64>>) -> Self {
        let mut coverage = Self::default();
        ranges.into_iter().filter(|range| !range.is_empty()).for_each(|range| coverage.add(range));
        coverage
    }

    /// The stretches, in ascending order.
    pub(super) fn ranges(&self) -> impl Iterator<Item = Range<u64>> {
        self.rolled.iter().map(|(start, end)| *start..*end)
    }

    pub(super) fn trials(&self) -> u64 {
        self.trials
    }

    pub(super) fn missing(&self) -> u64 {
        self.planned - self.trials
    }

    /// The first trials that both hold.
    pub(super) fn overlap(&self, other: &Self) -> Option<Range<u64>> {
        other.ranges().find_map(|theirs| {
            let before = self.rolled.range(..theirs.start).next_back();
            let ours = before.into_iter().chain(self.rolled.range(theirs.clone()));
            ours.map(|(start, end)| theirs.start.max(*start)..theirs.end.min(*end))
                .find(|shared| !shared.is_empty())
        })
    }

    pub(super) fn join(&mut self, other: &Self) {
        other.ranges().for_each(|range| self.add(range));
        self.planned = self.planned.max(other.planned);
    }

    /// Adds a stretch, which swallows those that it touches.
    fn add(&mut self, mut range: Range<u64>) {
        while let Some((&start, &end)) = self.rolled.range(..=range.end).next_back()
            && end >= range.start
        {
            self.rolled.remove(&start);
            self.trials -= end - start;
            range = range.start.min(start)..range.end.max(end);
        }
        self.rolled.insert(range.start, range.end);
        self.trials += range.end - range.start;
        self.planned = self.planned.max(range.end);
    }
}
