//! `best`, `worst` and `cheapest`.

use super::{exprs, local};
use crate::expr::build::build;
use crate::expr::node::Node;
use crate::rules::{Aim, Listed, Menu};
use crate::{Expr, Result, Text};

/// What follows the pool of [`Expr::choose_in`] or [`Expr::choose_from`]. A body alone converts to one.
#[derive(Clone, Debug)]
pub struct Among {
    body: Expr,
    filter: Option<Expr>,
    otherwise: Option<Expr>,
}

impl Among {
    /// What each option comes to.
    pub fn new(body: impl Into<Expr>) -> Self {
        Self { body: body.into(), filter: None, otherwise: None }
    }

    /// `where condition`: the options for which it is 0 are not offered.
    #[must_use]
    pub fn only_where(self, condition: impl Into<Expr>) -> Self {
        Self { filter: Some(condition.into()), ..self }
    }

    /// `else result`: what the choice comes to if there is no option.
    #[must_use]
    pub fn or_else(self, result: impl Into<Expr>) -> Self {
        Self { otherwise: Some(result.into()), ..self }
    }
}

impl From<Expr> for Among {
    fn from(body: Expr) -> Self {
        Self::new(body)
    }
}

/// Choices. A roller needs a [`Chooser`](crate::Chooser) to make them.
impl Expr {
    /// `best(a, b)`: one of some options, of which only that one is rolled.
    ///
    /// # Errors
    /// If there are fewer than two, or one is plainly no number.
    pub fn choose(aim: Aim, options: impl IntoIterator<Item = impl Into<Expr>>) -> Result<Self> {
        let branches = exprs(options);
        let menu =
            Menu::Listed(vec![Listed { name: None, condition: None }; branches.len()]).into();
        build(Node::Choose { aim, menu, branches }, None)
    }

    /// `best(hold: a, spend where luck>0: b)`. Each option is its name, any condition, and its result.
    ///
    /// # Errors
    /// If there is none, a name is given twice, a condition rolls dice, or a result is plainly no number.
    pub fn choose_named<'n>(
        aim: Aim,
        options: impl IntoIterator<Item = (&'n str, Option<Expr>, Expr)>,
    ) -> Result<Self> {
        let split = |(name, condition, result): (&str, _, _)| {
            (Listed { name: Some(name.into()), condition }, result)
        };
        let (listed, branches) = options.into_iter().map(split).unzip();
        build(Node::Choose { aim, menu: Menu::Listed(listed).into(), branches }, None)
    }

    /// `best name in self; body`: one of the different values of a pool, or of a [range](Expr::range).
    ///
    /// ```
    /// use dice_core::{Aim, Among, Expr, ready};
    ///
    /// let bid = Expr::range(1, 6)?.choose_in(Aim::Best, "n", |n| {
    ///     let wins = Expr::from(ready::d6()).is_at_least(n.clone());
    ///     Ok(Among::new(wins.times(n.clone())).only_where(n.is_at_most(5)))
    /// })?;
    /// assert_eq!(bid.to_string(), "best n in 1..6 where n<=5;(d6>=n)*n");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the closure fails, `self` is no pool, the condition rolls dice, or the name is used as a pool.
    pub fn choose_in<O: Into<Among>>(
        self,
        aim: Aim,
        name: impl Into<Text>,
        options: impl FnOnce(Expr) -> Result<O>,
    ) -> Result<Self> {
        let name = name.into();
        self.choose_among(aim, false, options(local(&name))?.into(), name)
    }

    /// `best name from self; body`: one of the different parts of a pool.
    ///
    /// # Errors
    /// If the closure fails, `self` is no pool, or the condition rolls dice.
    pub fn choose_from<O: Into<Among>>(
        self,
        aim: Aim,
        name: impl Into<Text>,
        options: impl FnOnce(Expr) -> Result<O>,
    ) -> Result<Self> {
        let name = name.into();
        self.choose_among(aim, true, options(local(&name))?.into(), name)
    }

    fn choose_among(self, aim: Aim, is_part: bool, options: Among, name: Text) -> Result<Self> {
        let Among { body, filter, otherwise } = options;
        let menu = Menu::Among { name, is_part, pool: self, filter }.into();
        let branches = [body].into_iter().chain(otherwise).collect();
        build(Node::Choose { aim, menu, branches }, None)
    }
}
