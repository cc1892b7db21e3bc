//! Faces that nothing tells apart are walked as one. For two counts of `30d10`, of `>=7` and of `=1`,
//! there are three faces and not ten.

use dice_core::{Result, Value};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::network::Network;
use super::node::Node;
use super::plan::Plan;
use super::reader::Reader;
use crate::budget::{Budget, cost};

/// Lets the highest face of each kind stand for the others.
pub(super) fn lump(budget: &Budget, plan: &mut Plan) -> Result<()> {
    let Plan { faces, sources, network, .. } = plan;
    let is_total = |reader: &Reader| matches!(reader, Reader::Sum { scores, .. } if scores.is_sorted_by(|a, b| a > b));
    if network.readers.iter().any(is_total)
        || traits(network, 0, faces.first().unwrap_or(&0.into())).is_none()
    {
        return Ok(());
    }
    budget.spend(cost([faces.len(), 60 + 10 * (network.nodes.len() + network.readers.len())]))?;
    // Keeping goes by order, so then only neighbours can be one.
    let ranks = network.ranks().next().is_some();
    let (mut kinds, mut firsts) = (IndexMap::<_, _, FxBuildHasher>::default(), Vec::new());
    for (place, face) in faces.iter().enumerate() {
        let Some(traits) = traits(network, place, face) else { return Ok(()) };
        if ranks && !kinds.contains_key(&traits) {
            kinds.clear();
        }
        firsts.push(*kinds.entry(traits).or_insert(place));
    }
    let kept: Vec<_> = (0..faces.len()).filter(|&place| firsts[place] == place).collect();
    if kept.len() == faces.len() {
        return Ok(());
    }
    for source in sources {
        source.member.kept = source.member.kept.map(budget, |value| {
            Ok(faces
                .binary_search_by(|face| value.cmp(face))
                .map_or(value, |at| faces[firsts[at]].clone()))
        })?;
    }
    for reader in &mut network.readers {
        if let Reader::Sum { scores, .. } = reader {
            *scores = kept.iter().map(|&place| scores[place]).collect();
        }
    }
    *faces = kept.iter().map(|&place| faces[place].clone()).collect();
    Ok(())
}

/// What each test and each sum makes of a face. `None` if something looks at which members are equal.
fn traits(network: &Network, place: usize, face: &Value) -> Option<Vec<i64>> {
    let of_readers = network.readers.iter().map(|reader| match reader {
        Reader::Sum { scores, .. } => scores.get(place).copied(),
        Reader::Wins { .. }
        | Reader::Total { .. }
        | Reader::Query { .. }
        | Reader::Lowest { .. }
        | Reader::Fold { .. } => None,
    });
    let of_nodes = network.nodes.iter().map(|node| match node {
        Node::Filter { test, .. } => test.matches(face).ok().map(i64::from),
        Node::Input(_) | Node::Join(_) | Node::Rank(_) | Node::Expect { .. } => Some(0),
        Node::Cancel(_)
        | Node::Among(..)
        | Node::Place { .. }
        | Node::Known(_)
        | Node::Clamp { .. } => None,
    });
    of_readers.chain(of_nodes).collect()
}
