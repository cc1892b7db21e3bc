//! The steps of a pool, each as what it does to the number of members that show a face.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::slice::from_ref;
use std::sync::Arc;

use dice_core::internals::rules::{Choice, Comparison, Criterion, End};
use dice_core::{Result, Value};

use super::network::{Cells, Face, Network};

/// Gives how many members of one pool show the face. `of` is an earlier node, and `cell` is a place among
/// the numbers of the [`Cells`].
pub(super) enum Node {
    /// The sum of some of the tallies that the walk chooses.
    Input(Vec<usize>),
    Join(Vec<usize>),
    Filter {
        of: usize,
        choice: Choice,
        test: Criterion,
    },
    /// What is left of the first pool, once the second has cancelled it.
    Cancel([usize; 2]),
    /// The members of the first pool that the second has, or those that it has not.
    Among([usize; 2], Choice),
    /// The members of the first pool that pass a test, whose target is the second's member at a `place` from the end at
    /// which the walk starts. Its cell holds how many of those have gone by.
    Place {
        of: [usize; 2],
        test: Comparison,
        place: u64,
        cell: usize,
    },
    /// Values that are known already, highest first.
    Known(Arc<[Value]>),
    Rank(Rank),
    /// For the `High` end its cell holds the members above the bound until that comes. For the `Low`
    /// end it holds a guess of how many members are to come, which all count as the bound.
    Clamp {
        of: usize,
        end: End,
        bound: Value,
        cell: usize,
    },
    /// It only checks a guess of how many members are to come.
    Expect {
        of: usize,
        cell: usize,
    },
}

/// Keeping or dropping the highest or the lowest.
pub(super) struct Rank {
    pub of: usize,
    pub choice: Choice,
    pub end: End,
    pub count: u64,
    /// How many members it may be given.
    pub size: RangeInclusive<u64>,
    /// If it is [leading](Self::leading), how many members have gone by, up to those that it chooses.
    /// If not, a guess of how many are to come.
    pub cell: usize,
}

impl Network {
    /// Works out every node's count from those that were chosen. It is false if a guess was wrong.
    pub fn flow(
        &self,
        cells: &mut [i64],
        face: Face,
        tallies: &[u64],
        counts: &mut Vec<u64>,
    ) -> Result<bool> {
        counts.clear();
        for node in &self.nodes {
            let share = |choice, all: u64, chosen: u64| {
                if choice == Choice::Keep { chosen } else { all - chosen }
            };
            let count = match *node {
                Node::Input(ref parts) => parts.iter().map(|&part| tallies[part]).sum(),
                Node::Join(ref parts) => parts.iter().map(|&part| counts[part]).sum(),
                Node::Filter { of, .. } if counts[of] == 0 => 0,
                Node::Filter { of, choice, ref test } => share(
                    choice,
                    counts[of],
                    counts[of] * u64::from(test.matches_set(face.value, counts[of])?),
                ),
                Node::Cancel([of, other]) => counts[of].saturating_sub(counts[other]),
                Node::Among([of, other], choice) => {
                    share(choice, counts[of], counts[of] * counts[other].min(1))
                }
                Node::Place { of: [of, other], test, place, cell } => {
                    let before = cells[cell] as u64;
                    cells[cell] = (before + counts[other]).min(place) as i64;
                    let so_far = if before == place {
                        Ordering::Less
                    } else if cells[cell] as u64 == place {
                        Ordering::Equal
                    } else {
                        Ordering::Greater
                    };
                    counts[of] * u64::from(test.holds(self.toward(so_far)))
                }
                Node::Known(ref values) => count_of(values, face.value),
                Node::Rank(ref rank @ Rank { of, cell, .. }) => match rank.leading(self.from) {
                    Some((choice, count)) => {
                        let chosen = counts[of].min(count - cells[cell] as u64);
                        cells[cell] += chosen as i64;
                        share(choice, counts[of], chosen)
                    }
                    None => {
                        let Some(later) = take(&mut cells[cell], counts[of]) else {
                            return Ok(false);
                        };
                        let chosen = counts[of].min(rank.count.saturating_sub(later));
                        share(rank.choice, counts[of], chosen)
                    }
                },
                Node::Clamp { of, end: End::High, ref bound, cell } => {
                    cells[cell] += counts[of] as i64;
                    if face.value > bound { 0 } else { std::mem::take(&mut cells[cell]) as u64 }
                }
                Node::Clamp { of, end: End::Low, ref bound, cell } => {
                    let Some(later) = take(&mut cells[cell], counts[of]) else { return Ok(false) };
                    match face.value.cmp(bound) {
                        Ordering::Greater => counts[of],
                        Ordering::Equal => counts[of] + later,
                        Ordering::Less => 0,
                    }
                }
                Node::Expect { of, cell } if take(&mut cells[cell], counts[of]).is_none() => {
                    return Ok(false);
                }
                Node::Expect { .. } => 0,
            };
            counts.push(count);
        }
        Ok(true)
    }

    /// How two values compare, given that the first is met earlier if it is `Greater`.
    pub fn toward(&self, order: Ordering) -> Ordering {
        if self.from == End::High { order } else { order.reverse() }
    }

    /// Whether every guess has come true.
    pub fn is_fulfilled(&self, cells: &Cells) -> bool {
        self.nodes.iter().all(|node| match *node {
            Node::Rank(ref rank) => {
                rank.leading(self.from).is_some() || cells.numbers[rank.cell] == 0
            }
            Node::Clamp { cell, .. } | Node::Expect { cell, .. } => cells.numbers[cell] == 0,
            Node::Input(_)
            | Node::Join(_)
            | Node::Filter { .. }
            | Node::Cancel(_)
            | Node::Among(..)
            | Node::Place { .. }
            | Node::Known(_) => true,
        })
    }
}

impl Node {
    /// The nodes that it takes members from.
    pub fn pools(&self) -> &[usize] {
        match self {
            Self::Input(_) | Self::Known(_) => &[],
            Self::Join(parts) => parts,
            Self::Cancel(both) | Self::Among(both, _) | Self::Place { of: both, .. } => both,
            Self::Filter { of, .. }
            | Self::Rank(Rank { of, .. })
            | Self::Clamp { of, .. }
            | Self::Expect { of, .. } => from_ref(of),
        }
    }
}

impl Rank {
    /// What it does to the first members that a walk `from` one end meets, if that can be said. From the
    /// top, `10d6kl3` drops the first 7.
    #[inline]
    pub fn leading(&self, from: End) -> Option<(Choice, u64)> {
        if self.end == from {
            return Some((self.choice, self.count));
        }
        let opposite = if self.choice == Choice::Keep { Choice::Drop } else { Choice::Keep };
        (self.size.start() == self.size.end()).then(|| (opposite, self.size.end() - self.count))
    }

    /// How many members it must be given for the first `wanted` of those that it leaves to be known.
    pub fn reach(&self, from: End, wanted: u64) -> u64 {
        match self.leading(from) {
            Some((Choice::Keep, count)) => count.min(wanted),
            Some((Choice::Drop, count)) => count.saturating_add(wanted),
            None => u64::MAX,
        }
    }
}

/// How often a value is among some, which are highest first.
pub(super) fn count_of(values: &[Value], value: &Value) -> u64 {
    (values.partition_point(|known| known >= value) - values.partition_point(|known| known > value))
        as u64
}

/// Takes some members from those that were guessed to come, and gives how many are left.
#[inline]
fn take(to_come: &mut i64, count: u64) -> Option<u64> {
    *to_come -= count as i64;
    u64::try_from(*to_come).ok()
}
