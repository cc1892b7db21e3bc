//! `{variables}`: listing them, and supplying their values.

use std::collections::{BTreeMap, HashSet};

use super::node::Node;
use crate::{Error, ErrorKind, Expr, Number, Text};

impl Expr {
    /// `{name}`: a number to be supplied later with [`Expr::bind`].
    pub fn variable(name: impl Into<Text>) -> Self {
        Self::new(Node::Variable { name: name.into(), value: None }, None)
    }

    /// The same expression with a value for each `{name}` that has not been bound. That includes a
    /// `{name=99}` in a text, so a player cannot overrule the caller.
    ///
    /// ```
    /// use dice_core::{Expr, Roller, ready};
    ///
    /// let attack = ready::d20() + Expr::variable("strength");
    /// assert_eq!(Roller::scripted([11]).total(&attack.bind("strength", 3))?, 14);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    #[must_use]
    pub fn bind(&self, name: &str, value: impl Into<Number>) -> Self {
        let value = value.into();
        self.bind_with(|wanted| (wanted == name).then_some(value))
    }

    /// The same expression with a value for each variable that `lookup` knows, such as the
    /// entries of a character sheet.
    #[must_use]
    pub fn bind_with(&self, mut lookup: impl FnMut(&str) -> Option<Number>) -> Self {
        let mut open = Vec::new();
        self.walk(|expr| {
            let is_open = expr.facts().unbound || expr.facts().has_typed_value;
            open.extend(is_open.then_some(expr));
            is_open
        });
        // Children come before their parents.
        open.sort_by_key(|expr| expr.facts().height);
        let mut bound = BTreeMap::<usize, Expr>::new();
        for expr in open {
            let node = match expr.node() {
                Node::Variable { name, .. } => match lookup(name) {
                    value @ Some(_) => Node::Variable { name: name.clone(), value },
                    None => continue,
                },
                node => node.map(&mut |child| bound.get(&child.address()).unwrap_or(child).clone()),
            };
            bound.insert(expr.address(), expr.with_node(node));
        }
        bound.remove(&self.address()).unwrap_or_else(|| self.clone())
    }

    /// The names of the variables that still lack a value, in the order first written.
    pub fn variables(&self) -> Vec<&str> {
        let mut seen = HashSet::new();
        self.open_variables()
            .into_iter()
            .map(|(name, _)| name)
            .filter(|n| seen.insert(*n))
            .collect()
    }

    pub(super) fn missing_variable(&self) -> Option<Error> {
        let (name, place) = *self.open_variables().first()?;
        let message = format!("the variable {{{name}}} has no value");
        Some(Error::new(ErrorKind::UnknownName, message).or_at(place.span()))
    }

    fn open_variables(&self) -> Vec<(&str, &Expr)> {
        let mut found = Vec::new();
        self.walk(|expr| {
            if let Node::Variable { name, value: None } = expr.node() {
                found.push((&**name, expr));
            }
            expr.facts().unbound
        });
        found
    }
}
