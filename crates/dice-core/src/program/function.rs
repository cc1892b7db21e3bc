//! The definitions that a program calls, and the texts that they come from.

use std::ops::Index;

use super::{Id, Program, SlotRange};
use crate::{Error, Origin, Span, Text};

/// The places in other texts are numbered from here up, one text after another. A span is then all
/// that an engine passes around, and [`Program::attribute`] sorts out the rest.
const FIRST_FOREIGN_PLACE: usize = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(pub(super) u32);

/// A definition, resolved for one way of using it. `def id(x) = x` is two functions in
/// `id(3) + max(id(2d6))`: one of a value, and one of a pool.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: Text,
    pub parameters: SlotRange,
    /// All of its names, which start with its parameters.
    pub slots: SlotRange,
    pub body: Id,
    /// Whether it may come to a definition that calls itself.
    pub is_process: bool,
}

impl FunctionId {
    /// The number of no function.
    pub(crate) const NONE: u32 = u32::MAX;

    pub fn at(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Program {
    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// The function that a node lies in, unless that is the roll itself.
    pub fn function_of(&self, id: Id) -> Option<&Function> {
        self.function_id_of(id).map(|function| &self[function])
    }

    /// The same, by its id.
    pub fn function_id_of(&self, id: Id) -> Option<FunctionId> {
        // The nodes of the functions follow those of the roll and each other, each ending with its body.
        let earlier = self.functions.partition_point(|function| function.body < id);
        (id > self.root && earlier < self.functions.len()).then(|| FunctionId::at(earlier))
    }

    /// The macro or the file that a node's span lies in, if any, and its place in that text.
    pub fn locate(&self, span: Span) -> (Option<&Origin>, Span) {
        match self.origins.iter().rfind(|(first, _)| *first <= span.start()) {
            Some((first, origin)) => {
                (Some(origin), Span::new(span.start() - first, span.end() - first))
            }
            None => (None, span),
        }
    }

    /// Moves an error that lies in a macro or a file into that text.
    #[cold]
    pub fn attribute(&self, error: Error) -> Error {
        let Some((origin, span)) = error.span().map(|span| self.locate(span)) else { return error };
        error.with_span(span).or_in(origin)
    }

    /// Whether a span is in the text of the roll itself.
    #[cfg(feature = "serde")]
    pub(crate) fn is_in_roll(span: Span) -> bool {
        span.start() < FIRST_FOREIGN_PLACE
    }

    /// What is added to the spans of a text.
    pub(crate) fn offset_of(&mut self, origin: &Origin) -> usize {
        let is_same = |(_, known): &&(usize, Origin)| std::ptr::eq(known.text(), origin.text());
        if let Some((first, _)) = self.origins.iter().rfind(is_same) {
            return *first;
        }
        let next = self
            .origins
            .last()
            .map_or(FIRST_FOREIGN_PLACE, |(first, last)| first + last.text().len() + 1);
        self.origins.push((next, origin.clone()));
        next
    }
}

impl Index<FunctionId> for Program {
    type Output = Function;

    #[inline]
    fn index(&self, id: FunctionId) -> &Function {
        &self.functions[id.index()]
    }
}
