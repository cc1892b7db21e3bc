//! Resolving a choice among the members of a pool.

use super::operands::Found;
use super::{Job, Resolver, Role, Start};
use crate::Expr;
use crate::expr::need::{Need, use_of_option};
use crate::expr::node::Node;
use crate::program::{About, Effects, Op, PoolOp, SlotRange};
use crate::rules::Menu;

impl<'e> Resolver<'e> {
    #[inline(never)]
    pub(super) fn plan_among(&mut self, menu: &'e Menu<Expr>, branches: &'e [Expr], wanted: Need) {
        let Menu::Among { name, is_part, pool, filter } = menu else { return };
        let need = use_of_option(menu, branches).given(wanted).max(Need::Members);
        self.jobs.push(Job::Enter(pool, need));
        self.jobs.extend(pool.facts().draws.then_some(Job::NamePool(need)));
        let need = if *is_part { need } else { Need::Total };
        self.jobs.extend([Job::DeclareOption { name, need }, Job::Reveal(1)]);
        self.jobs.extend(filter.iter().map(|filter| Job::Enter(filter, Need::Total)));
        self.jobs.extend([Job::Enter(&branches[0], wanted), Job::Hide]);
        self.jobs.extend(branches.get(1).map(|otherwise| Job::Enter(otherwise, wanted)));
        self.jobs.push(Job::Reveal(1));
    }

    /// A choice knows only names, so `best k from 5d6` is `let pool = 5d6; best k from pool`.
    #[inline(never)]
    pub(super) fn name_pool(&mut self, need: Need) {
        let Some(&pool) = self.finished.last() else { return };
        let bound = Some(self.program.bound(pool));
        let slot = self.program.declare("pool".into(), bound, true, need == Need::Dice);
        let rolled = self.program.about(pool).clone();
        let about = About { has_dice: false, effects: Effects::default(), name: None, ..rolled };
        self.finished.push(self.program.push(Op::Pool(PoolOp::Local(slot)), about, &[]));
    }

    /// If its pool has been given a name, this makes the choice, and leaves the `let` to be made.
    #[inline(never)]
    pub(super) fn leave_choice(&mut self, expr: &'e Expr, role: Role, start: Start) -> Found {
        let Node::Choose { menu, .. } = expr.node() else { return Found::Nothing };
        let Menu::Among { pool, .. } = &**menu else { return Found::Nothing };
        let option = Found::Slots(SlotRange::only(self.scope[start.scope].1));
        if !pool.facts().draws {
            return option;
        }
        let named = self.program[self.finished[start.finished + 1]].local();
        self.make(expr, role, option, start.finished + 1);
        Found::Slot(named.expect("the pool was given a name"))
    }
}
