//! A pattern's transition, tabulated for a walk.
//!
//! Thousands of states ask what the same memory becomes for the same count. So the memories at each
//! face are numbered, a state holds only its number, and the pattern is asked once for each pair.

use dice_core::Value;
use dice_core::internals::rules::{Memory, Pattern};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

type Numbered<T> = IndexSet<T, FxBuildHasher>;

pub(crate) struct Transitions {
    pattern: Pattern,
    /// One more than the most members that can show a face.
    counts: usize,
    face: Option<usize>,
    /// The memories before and after that face.
    before: Numbered<Memory>,
    after: Numbered<Memory>,
    /// By memory before and then count: one more than the number of the memory after, or 0.
    next: Vec<u32>,
    scratch: Memory,
    last: u32,
    answers: Numbered<Value>,
}

impl Transitions {
    /// The walk starts with the memory that is numbered 0.
    pub fn new(pattern: Pattern, most: u64) -> Self {
        Self {
            pattern,
            counts: most as usize + 1,
            face: None,
            before: Numbered::default(),
            after: Numbered::from_iter([Memory::default()]),
            next: Vec::new(),
            scratch: Memory::default(),
            last: 0,
            answers: Numbered::default(),
        }
    }

    /// The memory once `count` members have shown a face. Its value is `None` if they are dropped.
    #[inline]
    pub fn next(&mut self, memory: u32, face: usize, value: Option<&Value>, count: u64) -> u32 {
        if self.face != Some(face) {
            self.go_on_to(face);
        }
        let at = memory as usize * self.counts + count as usize;
        if self.next[at] == 0 {
            self.next[at] = self.work_out(memory, value, count) + 1;
        }
        self.next[at] - 1
    }

    /// The number of the answer that a memory ends in.
    pub fn finish(&mut self, memory: u32) -> u32 {
        self.answers.insert_full(self.pattern.finish(&self.after[memory as usize])).0 as u32
    }

    pub fn answer(&self, number: u32) -> &Value {
        &self.answers[number as usize]
    }

    #[cold]
    fn go_on_to(&mut self, face: usize) {
        self.face = Some(face);
        std::mem::swap(&mut self.before, &mut self.after);
        self.after.clear();
        self.next.clear();
        self.next.resize(self.before.len() * self.counts, 0);
    }

    /// Kept out of the walk's inner loop, which seldom needs it.
    #[inline(never)]
    fn work_out(&mut self, memory: u32, value: Option<&Value>, count: u64) -> u32 {
        self.scratch.clone_from(&self.before[memory as usize]);
        if let Some(value) = value {
            let taken = self.pattern.next(&mut self.scratch, value, count);
            taken.expect("each face was tried before the walk");
        }
        // The next count often gives what the last did: a run is as long with two 4s as with one.
        if self.after.get_index(self.last as usize) == Some(&self.scratch) {
            return self.last;
        }
        let known = self.after.get_index_of(&self.scratch);
        self.last = known.unwrap_or_else(|| self.after.insert_full(self.scratch.clone()).0) as u32;
        self.last
    }
}
