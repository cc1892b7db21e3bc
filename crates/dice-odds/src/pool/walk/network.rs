//! The steps of some pools and the questions about them, as operations on the counts of one face.

use std::cmp::Ordering;

use dice_core::Value;
use dice_core::internals::rules::{Choice, End, Memory, Query};

use super::node::{Node, Rank, count_of};
use super::reader::Reader;
use crate::algebra::footprint;

/// Each node gives how many members of some pool show the face, from the nodes before it.
pub(super) struct Network {
    pub nodes: Vec<Node>,
    pub readers: Vec<Reader>,
    /// What is remembered before any face, leaving aside guesses.
    pub start: Cells,
    /// The end of the faces at which the walk starts.
    pub from: End,
    /// Whether answers are [merged](super::merge) as they are finished.
    pub merges_answers: bool,
    /// Whether it may be told of a face a batch at a time. A keep makes the same of two 6s and then one
    /// more as of three, but `matches` does not, and the states must then hold the count until it is whole.
    pub is_piecemeal: bool,
}

/// All that the nodes and the readers remember.
#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct Cells {
    pub numbers: Vec<i64>,
    pub values: Vec<Value>,
    pub memories: Vec<Memory>,
}

/// The face that the walk has come to.
#[derive(Clone, Copy)]
pub(super) struct Face<'v> {
    pub place: usize,
    pub value: &'v Value,
}

impl Default for Network {
    fn default() -> Self {
        let (nodes, readers, start) = (Vec::new(), Vec::new(), Cells::default());
        Self { nodes, readers, start, from: End::High, merges_answers: false, is_piecemeal: false }
    }
}

impl Network {
    pub fn ranks(&self) -> impl Iterator<Item = &Rank> {
        self.nodes
            .iter()
            .filter_map(|node| if let Node::Rank(rank) = node { Some(rank) } else { None })
    }

    /// For each node, how many of its members can matter, in the order of a walk `from` one end. Of
    /// `10d6dh2kh3` they are the first five.
    pub fn reaches(&self, from: End) -> Vec<u64> {
        let mut reaches = vec![0; self.nodes.len()];
        for reader in &self.readers {
            let reach = if let Reader::Wins { pairs, .. } = reader { *pairs } else { u64::MAX };
            reader.pools().iter().for_each(|&pool| reaches[pool] = reaches[pool].max(reach));
        }
        for (at, node) in self.nodes.iter().enumerate().rev() {
            let reach = match node {
                Node::Join(_) => reaches[at],
                Node::Rank(rank) => rank.reach(from, reaches[at]),
                _ => u64::MAX,
            };
            node.pools().iter().for_each(|&pool| reaches[pool] = reaches[pool].max(reach));
        }
        reaches
    }

    /// The walk for `straight(20d20kh10)` ends at the tenth die, so the keep need not count them too.
    /// Without its cell, states that differ only in how many are placed share their [replies](super::replies).
    pub fn skip_keeps_of(&mut self, members: u64) {
        for at in 0..self.nodes.len() {
            if let Node::Rank(rank) = &self.nodes[at]
                && rank.leading(self.from) == Some((Choice::Keep, members))
                && let Node::Input(tallies) = &self.nodes[rank.of]
                && tallies.len() == 1
            {
                self.nodes[at] = Node::Input(tallies.clone());
            }
        }
    }

    /// Whether two faces are treated alike, so that what is found for one holds for the other.
    pub fn treats_alike(&self, a: Face, b: Face) -> bool {
        let nodes = |node: &Node| match node {
            Node::Filter { test, .. } => {
                test.needs_sets()
                    || test.matches(a.value).is_ok_and(|passes| test.matches(b.value) == Ok(passes))
            }
            Node::Known(values) => count_of(values, a.value) == count_of(values, b.value),
            Node::Clamp { .. } => false,
            Node::Input(_)
            | Node::Join(_)
            | Node::Cancel(_)
            | Node::Among(..)
            | Node::Place { .. }
            | Node::Rank(_)
            | Node::Expect { .. } => true,
        };
        let readers = |reader: &Reader| match reader {
            Reader::Sum { cell: None, .. } | Reader::Wins { .. } => true,
            Reader::Sum { scores, .. } => scores[a.place] == scores[b.place],
            Reader::Query { query, .. } => {
                matches!(query, Query::Pattern(pattern) if !pattern.needs_values())
            }
            Reader::Fold { step, .. } => !step.needs_values,
            Reader::Total { .. } | Reader::Lowest { .. } => false,
        };
        self.readers.iter().all(readers) && self.nodes.iter().all(nodes)
    }

    /// Whether no later face can change an answer, as none can for `max(p)` once a die has been seen.
    /// `is_exhausted` is room to note the nodes that will give no more members.
    pub fn is_settled(&self, cells: &Cells, face: Face, is_exhausted: &mut Vec<bool>) -> bool {
        is_exhausted.clear();
        for node in &self.nodes {
            is_exhausted.push(match *node {
                Node::Rank(ref rank) => {
                    let passed = cells.numbers[rank.cell] as u64;
                    is_exhausted[rank.of] || rank.leading(self.from) == Some((Choice::Keep, passed))
                }
                Node::Filter { of, .. } | Node::Cancel([of, _]) | Node::Among([of, _], _) => {
                    is_exhausted[of]
                }
                Node::Place { of: [of, _], test, place, cell } => {
                    is_exhausted[of]
                        || cells.numbers[cell] as u64 == place
                            && !test.holds(self.toward(Ordering::Less))
                }
                Node::Join(ref parts) => parts.iter().all(|&part| is_exhausted[part]),
                Node::Input(_) | Node::Known(_) | Node::Clamp { .. } | Node::Expect { .. } => false,
            });
        }
        self.readers.iter().all(|reader| match *reader {
            Reader::Sum { of, ref scores, .. } => {
                is_exhausted[of] || scores[face.place + 1..].iter().all(|&score| score == 0)
            }
            Reader::Wins { of: [_, theirs], .. } => is_exhausted[theirs],
            Reader::Query { of, ref query, memory } => {
                is_exhausted[of] || query.is_settled(&cells.memories[memory])
            }
            Reader::Total { of, .. } | Reader::Lowest { of, .. } => is_exhausted[of],
            Reader::Fold { ref of, step, .. } => {
                !step.draws && of.iter().all(|&pool| is_exhausted[pool])
            }
        })
    }

    /// Whether it gives the same answers if it is told of the lowest face first.
    pub fn is_reversible(&self) -> bool {
        let reader = |reader: &Reader| match reader {
            Reader::Sum { .. } | Reader::Total { .. } => true,
            Reader::Query { query: Query::Pattern(pattern), .. } => pattern.is_reversible(),
            Reader::Query { query, .. } => !matches!(query, Query::Place { .. }),
            Reader::Wins { .. } | Reader::Lowest { .. } | Reader::Fold { .. } => false,
        };
        !self.merges_answers && !self.clamps() && self.readers.iter().all(reader)
    }

    /// Whether it could be [piecemeal](Self::is_piecemeal). If some pools `are_shared`, a batch may be on
    /// both sides of a contest.
    pub fn may_be_piecemeal(&self, are_shared: bool) -> bool {
        let node = |node: &Node| match node {
            Node::Input(_) | Node::Join(_) | Node::Rank(_) | Node::Expect { .. } => true,
            Node::Filter { test, .. } => !test.needs_sets(),
            Node::Cancel(_)
            | Node::Among(..)
            | Node::Place { .. }
            | Node::Known(_)
            | Node::Clamp { .. } => false,
        };
        let reader = |reader: &Reader| match reader {
            Reader::Sum { .. } | Reader::Total { .. } | Reader::Lowest { .. } => true,
            Reader::Wins { .. } => !are_shared,
            Reader::Query { query, .. } => matches!(query, Query::Place { .. }),
            Reader::Fold { .. } => false,
        };
        !self.merges_answers && self.nodes.iter().all(node) && self.readers.iter().all(reader)
    }

    /// Whether the answers are known as soon as it has been told of the last member. `.max(4)` holds the
    /// 6s back until the walk comes to 4, and a fold that draws has a separate stage.
    pub fn answers_at_once(&self) -> bool {
        !self.clamps() && !self.readers.iter().any(Reader::draws)
    }

    fn clamps(&self) -> bool {
        self.nodes.iter().any(|node| matches!(node, Node::Clamp { .. }))
    }

    /// Whether [`Self::is_settled`] is worth asking.
    pub fn may_settle(&self) -> bool {
        let keeps =
            self.ranks().any(|rank| matches!(rank.leading(self.from), Some((Choice::Keep, _))));
        keeps
            || self.nodes.iter().any(|node| matches!(node, Node::Place { .. }))
            || self.readers.iter().all(|reader| match reader {
                Reader::Sum { scores, .. } => scores.last() == Some(&0),
                reader => matches!(reader, Reader::Query { query: Query::Place { .. }, .. }),
            })
    }
}

impl Cells {
    /// About how much memory they hold.
    pub fn bytes(&self) -> u64 {
        let values = self.values.iter().map(footprint).sum::<u64>();
        120 + 8 * self.numbers.len() as u64
            + values
            + self.memories.iter().map(Memory::bytes).sum::<u64>()
    }
}

/// Written out so that `clone_from` reuses the room of the lists.
impl Clone for Cells {
    fn clone(&self) -> Self {
        Self {
            numbers: self.numbers.clone(),
            values: self.values.clone(),
            memories: self.memories.clone(),
        }
    }

    #[inline]
    fn clone_from(&mut self, other: &Self) {
        self.numbers.clone_from(&other.numbers);
        self.values.clone_from(&other.values);
        self.memories.clone_from(&other.memories);
    }
}
