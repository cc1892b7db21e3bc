//! Bags, `each`, `given`, and dice that are worked out.

use super::{arg, local};
use crate::expr::build::build;
use crate::expr::definition::Callee;
use crate::expr::node::{Faces, Node};
use crate::{Expr, Face, Result, Text};

/// Cards, bags and conditions.
impl Expr {
    /// `each name in self; body`: a pool, with the body's result for each kept member.
    ///
    /// ```
    /// use dice_core::{Expr, Roller, ready};
    ///
    /// let squares = Expr::dice(3, ready::d6())?.each("x", |x| Ok(x.clone().times(x)))?;
    /// assert_eq!(Roller::scripted([1, 2, 5]).total(&squares)?, 30);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the closure fails, the name is empty, `self` is no pool, or the body uses a member as a pool.
    pub fn each(
        self,
        name: impl Into<Text>,
        body: impl FnOnce(Expr) -> Result<Expr>,
    ) -> Result<Self> {
        let name = name.into();
        let body = body(local(&name))?;
        build(
            Node::Each { names: vec![name], is_tuple: false, pool: self, filter: None, body },
            None,
        )
    }

    /// `each name in self where condition; body`. The closure gives the condition, and then the body.
    ///
    /// # Errors
    /// As for [`Expr::each`].
    pub fn each_where(
        self,
        name: impl Into<Text>,
        both: impl FnOnce(Expr) -> Result<(Expr, Expr)>,
    ) -> Result<Self> {
        let name = name.into();
        let (filter, body) = both(local(&name))?;
        build(
            Node::Each {
                names: vec![name],
                is_tuple: false,
                pool: self,
                filter: Some(filter),
                body,
            },
            None,
        )
    }

    /// `each (a, b) in self; body`, for members that are tuples.
    ///
    /// # Errors
    /// As for [`Expr::each`], or if a name is given twice.
    pub fn each_parts<const N: usize>(
        self,
        names: [&str; N],
        body: impl FnOnce([Expr; N]) -> Result<Expr>,
    ) -> Result<Self> {
        let names = names.map(Text::from);
        let body = body(names.each_ref().map(local))?;
        build(
            Node::Each { names: names.into(), is_tuple: true, pool: self, filter: None, body },
            None,
        )
    }

    /// The `low..high` of an `each`: a pool of the whole numbers from one to the other. It is empty if it runs backward.
    ///
    /// # Errors
    /// If a written end is not whole.
    pub fn range(low: impl Into<Expr>, high: impl Into<Expr>) -> Result<Self> {
        build(Node::Range(low.into(), high.into()), None)
    }

    /// `bag(deck)`: a pool that holds every face of one die once, and draws nothing.
    ///
    /// ```
    /// use dice_core::{Expr, Roller, ready};
    ///
    /// let rest = Expr::bag(ready::d9())?.cancel(Expr::pool([2, 7])?)?;
    /// assert_eq!(Roller::scripted([2]).total(&rest.draw_from(1)?)?, 3);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the deck is not one die with no modifiers, or the call of a definition that is.
    pub fn bag(deck: impl Into<Expr>) -> Result<Self> {
        build(Node::Bag(deck.into()), None)
    }

    /// `draw(count, self)`: so many of a pool's kept members, none twice. Of one die, it is so many of its faces.
    ///
    /// # Errors
    /// If `self` is no pool, or plainly has fewer members than a written count.
    pub fn draw_from(self, count: impl Into<Expr>) -> Result<Self> {
        build(Node::Draw { count: arg(count), deck: self }, None)
    }

    /// `3d[1:{lands}, 0:60-{lands}]`: dice that show each face on so many sides, which may be computed.
    ///
    /// # Errors
    /// If a number of sides rolls dice, or is written and is not a whole number of 0 or more.
    pub fn counted_dice(
        count: impl Into<Expr>,
        faces: impl IntoIterator<Item = (Face, impl Into<Expr>)>,
    ) -> Result<Self> {
        let runs = faces.into_iter().map(|(face, sides)| ([face.with_count(1)].into(), arg(sides)));
        build(Node::Dice { count: arg(count), faces: Faces::Counted(runs.collect()) }, None)
    }

    /// `3d:red`: dice that are each a roll of a definition, which [`Expr::with_definitions`] gives later.
    ///
    /// # Errors
    /// If a written count is negative or not whole.
    pub fn defined_dice(count: impl Into<Expr>, name: impl Into<Text>) -> Result<Self> {
        build(Node::DefinedDice { count: arg(count), callee: Callee::open(name.into()) }, None)
    }

    /// `chance(probability)`: 1 with that probability, and otherwise 0.
    ///
    /// # Errors
    /// If it is written, and is not from 0 to 1.
    pub fn chance(probability: impl Into<Expr>) -> Result<Self> {
        build(Node::Dice { count: arg(1), faces: Faces::Chance(probability.into()) }, None)
    }

    /// `given condition; body`. Until the condition holds, it starts again the run of [`let_in`](Expr::let_in)s that it
    /// is directly within. Anything between two of those, such as a [`label`](Expr::label), ends the run.
    ///
    /// ```
    /// use dice_core::{Expr, Roller, ready};
    ///
    /// let high = ready::d6().let_in("a", |a| Expr::given(a.clone().is_greater_than(4), a))?;
    /// assert_eq!(Roller::scripted([1, 4, 6]).total(&high)?, 6);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the condition is plainly no number.
    pub fn given(condition: impl Into<Expr>, body: impl Into<Expr>) -> Result<Self> {
        build(Node::Given { condition: condition.into(), body: body.into() }, None)
    }
}
