//! Resolving calls: a small definition is written out in the place of each, and any other becomes a
//! function.

use std::collections::{BTreeMap, BTreeSet};

use super::operands::Found;
use super::{Job, Resolver, Role, Start};
use crate::Expr;
use crate::expr::MAX_HEIGHT;
use crate::expr::definition::{Callee, Definition, Table};
use crate::expr::need::Need;
use crate::expr::node::Node;
use crate::program::{Function, FunctionId, SlotRange};

/// The most nodes of a definition that is written out, with those of all that it calls.
const MAX_INLINED: u32 = 2048;
/// The most for a whole program. `def a = b+b; def b = c+c; …` doubles with each definition.
const MAX_INLINED_IN_ALL: u32 = 1 << 15;

/// Engines recurse on what is written out, and not on a call.
const MAX_INLINED_HEIGHT: u32 = 128;

#[derive(Default)]
pub(super) struct Calls<'e> {
    follows: bool,
    /// Where the node that is being resolved is written, and where the calls that led to it are.
    context: Context<'e>,
    callers: Vec<Context<'e>>,
    /// For each call that has been entered and not left, what it adds to the height if it is written out.
    entered: Vec<Option<u32>>,
    /// No node that is being resolved is deeper than this in its roll or function.
    depth: u32,
    inlined: u32,
    /// Every function that is called, by its id.
    wanted: Vec<Instance<'e>>,
    ids: BTreeMap<(*const Definition, Need, Vec<Need>), FunctionId>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Context<'e> {
    /// What an open call refers to.
    table: Option<&'e Table>,
    /// What is added to a span.
    offset: usize,
}

/// A definition, with what its result and its parameters must be.
#[derive(Clone)]
struct Instance<'e> {
    table: &'e Table,
    definition: &'e Definition,
    result: Need,
    parameters: Vec<Need>,
}

impl<'e> Calls<'e> {
    #[inline]
    pub fn new(root: &Expr, follows: bool) -> Self {
        Self { follows, depth: root.facts().height, ..Self::default() }
    }

    /// `None` if the call is not followed.
    pub fn table_of(&self, callee: &'e Callee) -> Option<&'e Table> {
        callee.table().or(self.context.table).filter(|_| self.follows)
    }

    pub fn enter(&mut self, context: Context<'e>) {
        self.callers.push(std::mem::replace(&mut self.context, context));
    }

    pub fn is_inlining(&self) -> bool {
        !self.callers.is_empty()
    }

    #[inline]
    pub fn offset(&self) -> usize {
        self.context.offset
    }

    pub fn table_address(&self) -> usize {
        self.context.table.map_or(0, |table| std::ptr::from_ref(table).addr())
    }

    /// Decides whether a call is written out, and gives what that adds to the height.
    fn inline(&mut self, definition: &Definition) -> Option<u32> {
        let (body, parameters) = (definition.body.facts(), definition.parameters.len() as u32);
        let (nodes, height) =
            (body.nodes.saturating_add(parameters + 1), body.height.saturating_add(parameters + 1));
        // The size of a definition counts all that it calls.
        let more = if self.is_inlining() { parameters } else { nodes };
        if nodes > MAX_INLINED
            || self.inlined + more > MAX_INLINED_IN_ALL
            || self.depth + height > MAX_INLINED_HEIGHT
        {
            return None;
        }
        (self.inlined, self.depth) = (self.inlined + more, self.depth + height);

        Some(height)
    }

    /// The function of a definition that takes and gives only values, as a fold's does.
    pub fn of_values(&mut self, table: &'e Table, definition: &'e Definition) -> FunctionId {
        let parameters = vec![Need::Total; definition.parameters.len()];
        self.id_of(Instance { table, definition, result: Need::Total, parameters })
    }

    fn id_of(&mut self, instance: Instance<'e>) -> FunctionId {
        let key =
            (std::ptr::from_ref(instance.definition), instance.result, instance.parameters.clone());
        *self.ids.entry(key).or_insert_with(|| {
            self.wanted.push(instance);
            FunctionId::at(self.wanted.len() - 1)
        })
    }
}

impl<'e> Resolver<'e> {
    pub(super) fn plan_call(&mut self, callee: &'e Callee, arguments: &'e [Expr], wanted: Need) {
        let Some(table) = self.calls.table_of(callee) else { return };
        let definition = table.definition(callee.name());
        let inlined = self.calls.inline(definition);
        self.calls.entered.push(inlined);
        for (argument, name) in arguments.iter().zip(&definition.parameters) {
            let need = definition.body.facts().use_of(name).given(wanted);
            self.jobs.push(Job::Enter(argument, need));
            self.jobs.extend(inlined.map(|_| Job::Declare { name, need }));
        }
        if inlined.is_some() {
            let context = self.context(table, definition);
            self.jobs.extend([
                Job::Reveal(arguments.len()),
                Job::Inline(context),
                Job::Enter(&definition.body, wanted),
            ]);
        }
    }

    /// `None` if the call is not followed.
    pub(super) fn leave_call(
        &mut self,
        expr: &'e Expr,
        wanted: Need,
        start: Start,
    ) -> Option<Found> {
        let callee = expr.node().callee()?;
        let table = self.calls.table_of(callee)?;
        if let Node::Fold { .. } = expr.node() {
            return Some(Found::Function(
                self.calls.of_values(table, table.definition(callee.name())),
            ));
        }
        if let Some(height) = self.calls.entered.pop()? {
            (self.calls.context, self.calls.depth) =
                (self.calls.callers.pop()?, self.calls.depth - height);
            while self.scope.len() > start.scope {
                let (_, slot) = self.scope.pop()?;
                self.make(expr, Role::of(wanted), Found::Slot(slot), self.finished.len() - 2);
            }
            return Some(Found::Nothing);
        }
        let definition = table.definition(callee.name());
        let need = |(&argument, name)| match self.program.as_pool(argument) {
            Some(_) => definition.body.facts().use_of(name).given(wanted).max(Need::Members),
            None => Need::Total,
        };
        let parameters =
            self.finished[start.finished..].iter().zip(&definition.parameters).map(need).collect();
        Some(Found::Function(self.calls.id_of(Instance {
            table,
            definition,
            result: wanted,
            parameters,
        })))
    }

    /// Resolves every function that is called, from the roll or from another.
    #[inline]
    pub(super) fn functions(&mut self) -> Option<Vec<Function>> {
        let (mut functions, mut seen) = (Vec::new(), BTreeSet::new());
        while let Some(instance) = self.calls.wanted.get(functions.len()).cloned() {
            let made = self.program.ids().len();
            functions.push(self.function(&instance)?);
            if !seen.insert(std::ptr::from_ref(instance.definition)) {
                self.repeated += self.program.ids().len() - made;
            }
        }
        Some(functions)
    }

    fn function(&mut self, instance: &Instance<'e>) -> Option<Function> {
        let Definition { name, parameters, body, .. } = instance.definition;
        self.calls.depth = Some(body.facts().height).filter(|&height| height <= MAX_HEIGHT)?;
        self.calls.context = self.context(instance.table, instance.definition);

        // A node belongs to one function, since its names are kept in that function's frame.
        self.shared.clear();
        self.scope.clear();
        let first = self.program.slots();
        parameters
            .iter()
            .zip(&instance.parameters)
            .for_each(|(name, &need)| self.declare(name, None, need));
        self.jobs.extend([Job::Enter(body, instance.result), Job::Reveal(parameters.len())]);
        Some(Function {
            name: name.clone(),
            parameters: SlotRange::new(first, first + parameters.len()),
            body: self.work()?,
            slots: SlotRange::new(first, self.program.slots()),

            is_process: body.facts().nodes == u32::MAX,
        })
    }

    fn context(&mut self, table: &'e Table, definition: &Definition) -> Context<'e> {
        let offset = definition.origin.as_ref().map_or(0, |origin| self.program.offset_of(origin));
        Context { table: Some(table), offset }
    }
}
