//! The working of choices, names and calls.
//!
//! A call is its name and arguments, and then its body and its result in braces: `twice([7]){7 + 7 →
//! 14}`. One that is the last thing its definition does ends those braces and opens its own, so that
//! a long process reads as one turn after another.

use super::{Part, Worker};
use crate::print::Level;
use crate::program::{Control, Op, PoolId, PoolOp, Slot, ValueId, ValueOp};
use crate::rules::Menu;
use crate::{Shown, Value};

impl<'a> Worker<'_, 'a> {
    pub(super) fn control<B: Copy>(&mut self, step: u32, control: &'a Control<B>) {
        let index = self.index;
        let children: Vec<_> = index.children(step).collect();
        let Some((&last, before)) = children.split_last() else { return };
        match control {
            Control::Let { .. } | Control::Unpack { .. } => {
                let is_tuple = matches!(control, Control::Unpack { .. });
                self.put(if is_tuple { "let (" } else { "let " });
                for (at, slot) in control.slots().iter().enumerate() {
                    self.parts.extend((at > 0).then_some(Part::Syntax(", ")));
                    self.parts.push(Part::Name(&index.program[slot].text));
                }
                self.parts.extend(is_tuple.then_some(Part::Syntax(")")));
                self.parts.push(Part::Operator("="));
                self.operand(step + 1, Level::Or);
                self.put("; ");
                self.result(last);
            }
            Control::If { .. } => {
                let is_false = index.value(step + 1).is_some_and(|condition| *condition == 0);
                self.choice("if ", before, if is_false { " else " } else { " then " }, last);
            }
            Control::Run { .. } => {
                for &failed in before {
                    self.result(failed);
                    self.put(", so again: ");
                }
                self.result(last);
            }
            Control::Given { .. } => {
                self.put("given ");
                self.operand(step + 1, Level::Or);
                if !before.is_empty() {
                    self.put("; ");
                    self.result(last);
                }
            }
            Control::Choose { aim, menu, .. } => self.option(step, aim.word(), menu, last),
            Control::Case { .. } => self.choice("case ", before, " then ", last),
            Control::Call { function, .. } => {
                self.invocation(step, &index.program[*function].name, before, last)
            }
            Control::Inlined { name, arguments, .. } => {
                // Each argument is the value of a `let`, whose body is the next.
                let (mut values, mut body) = (Vec::new(), last);
                for _ in 0..*arguments {
                    values.push(body + 1);
                    body = index.children(body).last().unwrap_or(body);
                }
                self.invocation(step, name, &values, body);
            }
        }
    }

    /// As in `fold([2, 5, 2], 0, f){0 + 5 → 5} {5 + 2 → 7}`.
    pub(super) fn fold(&mut self, step: u32, name: &'a str) {
        for (at, child) in self.index.children(step).enumerate() {
            match at {
                0 => {
                    self.put("fold(");
                    self.pool(child);
                }
                1 => {
                    self.put(", ");
                    self.step(child);
                    self.parts.extend([Part::Syntax(", "), Part::Name(name), Part::Syntax(")")]);
                }
                _ => {
                    self.put(if at == 2 { "{" } else { " {" });
                    self.bodies.push((self.parts.len(), child));
                    self.outcome(child);
                }
            }
        }
    }

    /// The parts, with the working of each body put in its place.
    pub(super) fn with_bodies(self) -> Vec<Part<'a>> {
        let index = self.index;
        let open = |Self { parts, bodies, .. }| (parts.into_iter(), 0, bodies.into_iter());
        let (mut all, mut stack) = (Vec::new(), vec![open(self)]);
        while let Some((parts, taken, bodies)) = stack.last_mut() {
            let Some((place, body)) = bodies.next() else {
                all.extend(parts);
                stack.pop();
                continue;
            };
            all.extend(parts.take(place - std::mem::replace(taken, place)));
            let mut inner = Self::new(index);
            inner.result(body);
            stack.push(open(inner));
        }
        all
    }

    /// What decided an `if` or a `case`, and the one branch that was taken.
    fn choice(
        &mut self,
        opening: &'static str,
        deciding: &[u32],
        before_branch: &'static str,
        branch: u32,
    ) {
        let Some((&subject, targets)) = deciding.split_first() else { return };
        self.put(opening);
        self.operand(subject, Level::Or);
        self.asides(targets.iter().copied());
        self.put(before_branch);
        self.result(branch);
    }

    /// As in `best(again: [2])`, `best(option 2: [2])` and `best k = [5, 6]; 11`.
    #[inline(never)]
    fn option(
        &mut self,
        step: u32,
        aim: &'static str,
        menu: &Menu<ValueId, PoolId, Slot>,
        branch: u32,
    ) {
        self.put(aim);
        match (menu, self.index.taken(step)) {
            (Menu::Listed(_), Some(Shown::Value(Value::Text(name)))) => {
                self.parts.extend([Part::Syntax("("), Part::Name(name)])
            }
            (Menu::Listed(_), Some(Shown::Value(place))) => {
                self.parts.extend([Part::Syntax("(option "), Part::Value(place.clone())])
            }
            (&Menu::Among { name, .. }, Some(option)) => {
                let name = Part::Name(&self.index.program[name].text);
                self.parts.extend([Part::Syntax(" "), name, Part::Operator("=")]);
                self.shown(option);
                self.put("; ");
                return self.result(branch);
            }
            _ => self.put("(no option"),
        }
        self.put(": ");
        self.result(branch);
        self.put(")");
    }

    fn shown(&mut self, option: &Shown) {
        let members = match option {
            Shown::Value(value) => return self.parts.push(Part::Value(value.clone())),
            Shown::Pool(members) => members,
        };
        self.put("[");
        for (at, member) in members.iter().enumerate() {
            self.parts.extend((at > 0).then_some(Part::Syntax(", ")));
            self.parts.push(Part::Value(member.clone()));
        }
        self.put("]");
    }

    fn invocation(&mut self, step: u32, name: &'a str, arguments: &[u32], body: u32) {
        self.parts.push(Part::Name(name));
        for (at, &argument) in arguments.iter().enumerate() {
            self.put(if at == 0 { "(" } else { ", " });
            self.step(argument);
        }
        self.parts.extend((!arguments.is_empty()).then_some(Part::Syntax(")")));
        let ends_its_caller = self.ends_a_call(step);
        self.put(if ends_its_caller { "} {" } else { "{" });
        self.bodies.push((self.parts.len(), body));
        if !ends_its_caller {
            self.outcome(step);
        }
    }

    /// Closes the braces of a call. The members of a pool have been shown already.
    fn outcome(&mut self, step: u32) {
        if let (Op::Value(_), Some(result)) = (self.index.op(step), self.index.value(step)) {
            self.parts.extend([Part::Syntax(" → "), Part::Value(result.clone())]);
        }
        self.put("}");
    }

    /// What a choice or a call came to. If that is a pool, its members have been shown already.
    fn result(&mut self, step: u32) {
        match self.index.op(step) {
            Op::Value(_) => self.step(step),
            Op::Pool(PoolOp::Control(control)) => self.control(step, control),
            Op::Pool(_) => {
                self.put("…");
                self.labels_and_asides(step);
            }
        }
    }

    /// Whether a step is the last thing that some call does.
    fn ends_a_call(&self, mut step: u32) -> bool {
        while self.index.is_last(step) {
            step = self.index.parent(step);
            match self.index.op(step) {
                Op::Value(ValueOp::Control(Control::Call { .. } | Control::Inlined { .. }))
                | Op::Pool(PoolOp::Control(Control::Call { .. } | Control::Inlined { .. })) => {
                    return true;
                }
                Op::Value(ValueOp::Control(_)) | Op::Pool(PoolOp::Control(_)) => {}
                Op::Value(_) | Op::Pool(_) => break,
            }
        }
        false
    }
}
