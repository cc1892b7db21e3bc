//! `best`, `worst` and `cheapest`.

use dice_core::{Aim, Among, Expr, Result};

use super::{Generator, WORDS};

impl Generator {
    pub(super) fn choice(&mut self, depth: u32) -> Result<Expr> {
        let (aim, name) = (self.pick(&Aim::ALL), self.pick(&WORDS));
        match self.below(4) {
            0 => Expr::choose(aim, [self.expr(depth), self.expr(depth)]),
            1 => {
                let first = (name, Some(self.number()), self.expr(depth));
                Expr::choose_named(aim, [first, (self.pick(&WORDS), None, self.expr(depth))])
            }
            2 => self.pool(depth)?.choose_in(aim, name, |it| self.among(it, false, depth)),
            _ => self.pool(depth.min(1))?.choose_from(aim, name, |it| self.among(it, true, depth)),
        }
    }

    fn among(&mut self, option: Expr, is_pool: bool, depth: u32) -> Result<Among> {
        let body = self.with_names([(option.clone(), is_pool)], |it| Ok(it.expr(depth.max(1))))?;
        let (among, passes) = (Among::new(body), option.is_at_most(self.number()));
        Ok(match self.below(4) {
            0 => among.only_where(passes),
            1 => among.only_where(passes).or_else(self.expr(depth)),
            _ => among,
        })
    }
}
