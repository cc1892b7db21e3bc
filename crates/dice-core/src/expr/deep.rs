//! Comparing, hashing, walking and dropping expressions of any depth without recursing far.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};
use std::mem;
use std::sync::Arc;

use super::Inner;
use super::node::Node;
use crate::{Expr, Number};

/// Up to this height, plain recursion is safe on any stack.
const SHALLOW: u32 = 48;

impl Expr {
    /// Visits the nodes in the order written, and each shared one once. It descends into those
    /// for which `enter` is true.
    pub(crate) fn walk<'a>(&'a self, mut enter: impl FnMut(&'a Expr) -> bool) {
        let mut pending = vec![self];
        let mut seen = HashSet::new();
        while let Some(expr) = pending.pop() {
            let is_new = !expr.is_shared() || seen.insert(expr.address());
            if is_new && enter(expr) {
                let first = pending.len();
                expr.node().for_each(&mut |child| pending.push(child));
                pending[first..].reverse();
            }
        }
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        if Arc::ptr_eq(&self.0, &other.0) {
            return true;
        }
        if self.facts().height <= SHALLOW {
            return self.node() == other.node();
        }
        let mut pending = vec![(self, other)];
        let mut seen = HashSet::new();
        while let Some((a, b)) = pending.pop() {
            if a.address() != b.address() && seen.insert((a.address(), b.address())) {
                if a.node().map(&mut |_| ()) != b.node().map(&mut |_| ()) {
                    return false;
                }
                pending.extend(a.node().children().into_iter().zip(b.node().children()));
            }
        }
        true
    }
}

impl Eq for Expr {}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        if self.facts().height <= SHALLOW {
            self.node().hash(state);
        } else {
            self.node().map(&mut |child| child.facts().height).hash(state);
        }
    }
}

impl Drop for Inner {
    #[inline]
    fn drop(&mut self) {
        if self.facts.height > SHALLOW {
            self.drop_deep();
        }
    }
}

impl Inner {
    #[cold]
    fn drop_deep(&mut self) {
        let mut pending = Vec::new();
        self.give_up_children(&mut pending);
        while let Some(expr) = pending.pop() {
            if let Some(mut inner) = Arc::into_inner(expr.0) {
                inner.give_up_children(&mut pending);
            }
        }
    }

    fn give_up_children(&mut self, pending: &mut Vec<Expr>) {
        let node = mem::replace(&mut self.node, Node::Number(Number::ZERO));
        node.for_each(&mut |child| pending.push(child.clone()));
        self.facts.height = 1;
    }
}
