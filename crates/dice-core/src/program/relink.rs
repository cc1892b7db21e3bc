//! The same node, on other operands.

use super::{Bound, Control, Each, Id, Op, PoolId, PoolOp, Term, ValueId, ValueOp};

/// New operands, in the order of their draws. Each is of the kind of the one that it replaces.
struct Operands<'a>(std::slice::Iter<'a, Id>);

impl Op {
    pub(super) fn relinked(&self, operands: &[Id]) -> Self {
        let (mut op, mut operands) = (self.clone(), Operands(operands.iter()));
        match &mut op {
            Self::Value(op) => operands.give_to_value(op),
            Self::Pool(op) => operands.give_to_pool(op),
        }
        op
    }
}

impl Operands<'_> {
    fn next(&mut self) -> Id {
        *self.0.next().expect("each operand has a replacement")
    }

    fn value(&mut self) -> ValueId {
        ValueId(self.next())
    }

    fn pool(&mut self) -> PoolId {
        PoolId(self.next())
    }

    fn bound(&mut self, old: Bound) -> Bound {
        match old {
            Bound::Total(_) => Bound::Total(self.value()),
            Bound::Pool(_) => Bound::Pool(self.pool()),
        }
    }

    fn give_to_value(&mut self, op: &mut ValueOp) {
        match op {
            ValueOp::Constant(_) | ValueOp::Variable(_) | ValueOp::Local(_) => {}
            ValueOp::Total(pool) => *pool = self.pool(),
            ValueOp::Ask { pool, question } => {
                (*pool, *question) = (self.pool(), question.map(&mut |_| self.value()));
            }
            ValueOp::Wins(ours, theirs) => (*ours, *theirs) = (self.pool(), self.pool()),
            ValueOp::Fold { pool, start, .. } => (*pool, *start) = (self.pool(), self.value()),
            ValueOp::Sum(terms) => terms.iter_mut().for_each(|(_, term)| *term = self.value()),
            ValueOp::Product(all) => all.iter_mut().for_each(|(_, factor)| *factor = self.value()),
            ValueOp::Unary(_, only)
            | ValueOp::Symbols { of: only, .. }
            | ValueOp::Label(only, _) => {
                *only = self.value();
            }
            ValueOp::Power(left, right) | ValueOp::Compare(_, left, right) => {
                (*left, *right) = (self.value(), self.value());
            }
            ValueOp::Round { value, places, .. } => {
                (*value, *places) = (self.value(), places.map(&mut |_| self.value()));
            }
            ValueOp::Extreme(_, all) | ValueOp::Logic(_, all) | ValueOp::Tuple(all) => {
                all.fill_with(|| self.value());
            }
            ValueOp::Control(control) => self.give_to_control(control, Self::value),
        }
    }

    fn give_to_pool(&mut self, op: &mut PoolOp) {
        match op {
            PoolOp::Local(_) => {}
            PoolOp::Dice { count, faces } | PoolOp::Draw { count, faces } => {
                (*count, *faces) =
                    (count.map(&mut |_| self.value()), faces.map(&mut |_| self.value()));
            }
            PoolOp::Take { count, pool } => {
                (*count, *pool) = (count.map(&mut |_| self.value()), self.pool())
            }
            PoolOp::Bag(faces) => *faces = faces.map(&mut |_| self.value()),
            PoolOp::Range(low, high) => (*low, *high) = (self.value(), self.value()),
            PoolOp::Each(Each { pool, filter, body, .. }) => {
                (*pool, *filter, *body) = (self.pool(), filter.map(|_| self.value()), self.value());
            }
            PoolOp::Members(totals) => totals.fill_with(|| self.value()),
            PoolOp::Repeat { times, body } => {
                (*times, *body) = (times.map(&mut |_| self.value()), self.value());
            }
            PoolOp::Modified { pool, modifiers } => {
                *pool = self.pool();
                modifiers
                    .iter_mut()
                    .for_each(|modifier| *modifier = modifier.map(&mut |_| self.value()));
            }
            PoolOp::Join(terms) => terms.iter_mut().for_each(|term| match term {
                Term::Pool(pool) => *pool = self.pool(),
                Term::Member(_, constant) => *constant = self.value(),
            }),
            PoolOp::Label(inner, _) => *inner = self.pool(),
            PoolOp::Control(control) => self.give_to_control(control, Self::pool),
        }
    }

    fn give_to_control<B>(&mut self, control: &mut Control<B>, branch: fn(&mut Self) -> B) {
        match control {
            Control::Let { value, body, .. } => {
                (*value, *body) = (self.bound(*value), branch(self))
            }
            Control::Unpack { value, body, .. } => (*value, *body) = (self.value(), branch(self)),
            Control::If { condition, then, otherwise } => {
                (*condition, *then, *otherwise) = (self.value(), branch(self), branch(self));
            }
            Control::Case { subject, arms, otherwise } => {
                *subject = self.value();
                for (test, then) in arms {
                    (*test, *then) = (test.map(&mut |_| self.value()), branch(self));
                }
                *otherwise = branch(self);
            }
            Control::Choose { menu, branches, .. } => {
                *menu = menu.map(self, |all, &name, _| (name, all.pool()), |all, _| all.value());
                branches.fill_with(|| branch(self));
            }
            Control::Given { condition, body, .. } => {
                (*condition, *body) = (self.value(), branch(self))
            }
            Control::Inlined { body, .. } | Control::Run { body } => *body = branch(self),
            Control::Call { arguments, .. } => {
                arguments.iter_mut().for_each(|argument| *argument = self.bound(*argument));
            }
        }
    }
}
