//! The strongly connected components of a graph, by Tarjan's method with a stack of its own.

/// The nodes that `start` leads to. Those of a component stand together, in the order that they
/// were met, and before any other component that they lead to.
pub(super) fn earliest_first(mut edges: Vec<Vec<usize>>, start: usize) -> Vec<usize> {
    /// The rank of a node whose component is finished, which lowers no other.
    const FINISHED: usize = usize::MAX;

    // The nodes whose component is not finished. A node's rank is at first its place among them,
    // and then the lowest place that it is known to lead back to.
    let mut open = vec![start];
    let mut ranks = vec![None; edges.len()];
    ranks[start] = Some(0);
    let (mut path, mut order) = (vec![(start, 0)], Vec::new());
    while let Some(&(node, place)) = path.last() {
        match edges[node].last().copied() {
            Some(next) if ranks[next].is_none() => {
                ranks[next] = Some(open.len());
                path.push((next, open.len()));
                open.push(next);
            }
            Some(next) => {
                ranks[node] = ranks[node].min(ranks[next]);
                edges[node].pop();
            }
            None => {
                path.pop();
                if ranks[node] == Some(place) {
                    for member in open.drain(place..).rev() {
                        ranks[member] = Some(FINISHED);
                        order.push(member);
                    }
                }
            }
        }
    }
    order.reverse();
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_stands_together_before_what_it_leads_to() {
        // 1, 2 and 3 are a loop, which 1 leaves for 4 and 5. Nothing leads to 6.
        for from_one in [vec![2, 4], vec![4, 2]] {
            let edges = vec![vec![1], from_one, vec![3], vec![1], vec![5], vec![], vec![0]];
            assert_eq!(earliest_first(edges, 0), [0, 1, 2, 3, 4, 5]);
        }
    }
}
