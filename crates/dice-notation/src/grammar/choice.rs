//! `best`, `worst` and `cheapest`.

use dice_core::internals::{Aim, Listed, Menu, Node, is_reserved};
use dice_core::{Result, Text};

use super::{Context, Operand, Parser, Shape};
use crate::lex;
use crate::syntax::Id;

impl Parser<'_> {
    /// The aim of a `best n in` or a `best k from` that is under the cursor.
    pub(super) fn at_choice(&self, context: Context) -> Option<Aim> {
        let aim = Aim::ALL.into_iter().find(|aim| self.spells(self.at, aim.word()))?;
        let after = Some(self.at + aim.word().len()).filter(|&end| !self.in_word(end))?;
        let (name, is_quoted, end) = self.name_token(self.after_space(after))?;
        self.word_in(self.after_space(end), &[("in", ()), ("from", ())])?;
        // With a macro called `best`, the message `best roll in town` is that and a comment.
        let is_call = context.in_message && self.name_end(self.at).is_some();
        ((is_quoted || !is_reserved(&name)) && !is_call).then_some(aim)
    }

    #[inline(never)]
    pub(super) fn choice_among(&mut self, aim: Aim, context: Context) -> Result<Operand> {
        let start = self.at;
        self.enter()?;
        self.advance(aim.word().len());
        let name = [self.new_name()?];
        let is_part = self.eat_keyword("from") || !self.eat_keyword("in");
        let pool = self.pool_or_range(context)?;
        let filter = self.with_names(&name, Shape::Named, |parser| parser.filter(context))?;
        let otherwise = self.eat_keyword("else").then(|| self.expression(context.enclosed()));
        let otherwise = otherwise.transpose()?;
        if !self.eat(";") {
            let hint = "write it as in `best n in 1..6 where n>2 else 0; n*d6`";
            return Err(self.expected("`;`").with_hint(hint));
        }
        let body = self.with_names(&name, Shape::Named, |parser| parser.expression(context))?;
        self.leave();
        let [name] = name.map(|name| name.text);
        let menu = Menu::Among { name, is_part, pool, filter };
        Ok(self.choice(aim, menu, [body].into_iter().chain(otherwise).collect(), start))
    }

    /// The parentheses of `best(hold: t, roll: d6)`.
    #[inline(never)]
    pub(super) fn choice_of_list(
        &mut self,
        aim: Aim,
        start: usize,
        context: Context,
    ) -> Result<Operand> {
        let option =
            |parser: &mut Self| Ok((parser.option_head(context)?, parser.expression(context)?));
        let options = self.parenthesised(|parser| parser.several(option))?;
        let (heads, branches) = options.into_iter().unzip();
        Ok(self.choice(aim, Menu::Listed(heads), branches, start))
    }

    fn choice(
        &mut self,
        aim: Aim,
        menu: Menu<Id>,
        branches: Vec<Operand>,
        start: usize,
    ) -> Operand {
        let shape = branches.iter().fold(Shape::Named, |all, branch| all.with(branch.shape));
        let branches = branches.iter().map(|branch| branch.id).collect();
        Operand { shape, ..self.plain(Node::Choose { aim, menu: menu.into(), branches }, start) }
    }

    /// Reads `spend where luck>0:`, if that is there.
    fn option_head(&mut self, context: Context) -> Result<Listed<Id>> {
        let Some(name) = self.option_name()? else {
            return Ok(Listed { name: None, condition: None });
        };
        let condition = self.filter(context)?;
        if !self.eat(":") {
            let hint = "write it as in `best(miss: 0, spend where luck>0: d6)`";
            return Err(self.expected("`:`").with_hint(hint));
        }
        Ok(Listed { name: Some(name), condition })
    }

    fn option_name(&mut self) -> Result<Option<Text>> {
        let is_text = self.peek() == b'"';
        let end = match is_text {
            true => self.quoted_at(self.at).ok().map(|(_, end)| end),
            false => self.name_token(self.at).map(|(.., end)| end),
        };
        let is_head = end.map(|end| self.after_space(end)).is_some_and(|next| {
            self.byte(next) == b':'
                || self.look(next, lex::word).is_some_and(|it| it.0.eq_ignore_ascii_case("where"))
        });
        is_head.then(|| if is_text { self.quoted() } else { Ok(self.new_name()?.text) }).transpose()
    }
}
