//! `each`, bags, dice that are worked out, and `given`.

use dice_core::{Expr, Face, Number, Result, ready};

use super::{Generator, WORDS};

impl Generator {
    /// A pool of one of those forms.
    pub(super) fn card_pool(&mut self, depth: u32) -> Result<Expr> {
        match self.below(12) {
            0 => Expr::bag(self.deck()?),
            1 => Expr::range(self.argument(0), self.argument(depth)),
            2 | 3 => self.pool(depth)?.draw_from(self.argument(0)),
            4 => {
                let faces = [Face::new(1), self.pick(&[Face::new(3), Face::new("a")])];
                let dice = Expr::counted_dice(1, faces.map(|face| (face, self.copies())))?;
                self.pick(&[dice.clone(), dice.clone().draw_from(2)?, Expr::bag(dice)?])
                    .label("x")
                    .keep_first(3)
            }
            5 => {
                let share = Expr::from(1).div_exact(self.argument(depth) + 1);
                Expr::chance(self.pick(&[Number::new(3, 10)?.into(), 0.into(), share]))
            }
            6 => self.defined_dice(),
            7 => {
                let pairs =
                    self.pool(depth)?.each("a", |a| Expr::tuple([a.clone().modulo(2), a]))?;
                pairs.each_parts(["a", "r"], |[a, r]| {
                    self.with_names([(a, false), (r, false)], |it| Ok(it.expr(depth.min(1))))
                })
            }
            8 => self.pool(depth)?.each_where(self.pick(&WORDS), |member| {
                let passes = member.clone().is_at_least(self.argument(depth));
                Ok((passes, self.of_member(member, depth)?))
            }),
            _ => self.pool(depth)?.each(self.pick(&WORDS), |member| self.of_member(member, depth)),
        }
    }

    /// The body of an `each`.
    fn of_member(&mut self, member: Expr, depth: u32) -> Result<Expr> {
        let usual =
            [member.clone().modulo(2), &member * &member, &member + ready::d2(), 4 - &member];
        let usual = self.pick(&usual);
        self.with_names([(member, false)], |it| {
            Ok(if it.below(2) == 0 { usual } else { it.expr(depth) })
        })
    }

    fn copies(&mut self) -> Expr {
        match self.names.iter().rfind(|name| !name.1) {
            Some((name, _)) if self.names.len() % 2 == 1 => name.clone(),
            _ => self.number(),
        }
    }

    /// Now and then it puts a condition on a name, which has just been given, before the rest of its `let`.
    pub(super) fn perhaps_given(&mut self, name: &Expr, body: Expr) -> Result<Expr> {
        match self.below(12) {
            0 => Expr::given(name.clone().is_at_least(self.argument(0)), body),
            1 => Expr::given(self.question(0)?.is_at_most(2), body),
            _ => Ok(body),
        }
    }
}
