//! The words that a roll tests for, and whether what it tests can show them.
//!
//! In `let r = d["hit","miss"]; if r="Hit" then "Hit" else 0` the die's words flow into `r`, and
//! `"Hit"` is not among them. The parser refuses such a test, and the printer writes `exact("Hit")`.
//! Two names that are spelt alike in one body are taken as one, which can only let a word pass.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use super::node::{Arg, Faces, Menu, Modifier, Node, Test};
use super::script::Script;
use crate::die::kind::Kind;
use crate::rules::Operand;
use crate::yields::Yields;
use crate::{Expr, Origin, Span, Text, Value};

/// How many words are looked at of those that one name is given, as `w` is in `count(p=w)`.
const MAX_PASSED: usize = 8;

/// A test for a word that cannot be shown.
#[derive(Debug)]
pub struct Unshown {
    pub word: Text,
    /// Of the word, or of the whole `symbols(…)` that it is in.
    pub span: Option<Span>,
    pub origin: Option<Origin>,
    pub asking: Asking,
    /// Where what is tested is written.
    pub subject: Option<Span>,
    /// The words that it can show.
    pub shown: BTreeSet<Text>,
}

/// How a word is tested for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asking {
    /// `count(p="hit")`, or any other test of one value.
    Equal,
    /// `2d["hit","miss"]="hit"`. The total of several texts is a tuple, which equals no word.
    EqualToTuple,
    /// `p.cancel("hit")`, which takes a face that is that text, and none that has such a symbol.
    Cancel,
    /// `symbols(r, "hit")`.
    Symbols,
}

/// The first such test whose word was not written in `exact(…)`, and that is not `excused`.
pub fn unshown_word(roll: &Expr, excused: impl Fn(Asking, &Text) -> bool) -> Option<Unshown> {
    let script = Script::of(roll);
    let mut flow = Flow::of(&script);
    for (body, part) in script.bodies().enumerate() {
        for given in part.nodes(|it| it.facts().has_marks).filter(|it| it.is_given_word()) {
            flow.may_be_anything(Vertex::Node { body, address: given.address() });
        }
    }
    let is_refused = |ask: &Ask| !ask.at.has_exact_word(ask.word) && !excused(ask.asking, ask.word);
    let ask = flow.unshown().into_iter().find(is_refused)?;
    let origin_of = |body: usize| script.definitions.get(body)?.origin.clone();
    Some(Unshown {
        word: ask.word.clone(),
        span: ask.at.span(),
        origin: origin_of(ask.body),
        asking: ask.asking,
        subject: ask.subject.span(),
        shown: flow.words_of(ask.vertex),
    })
}

/// Where each word that symbols are compared with is written.
pub fn words_against_symbols(roll: &Expr) -> Vec<Span> {
    let script = Script::of(roll);
    let flow = Flow::of(&script);
    let asks = flow.showing(|source| source.is_symbol).into_iter();
    let met = asks.filter(|(ask, is_shown)| *is_shown && ask.asking == Asking::Equal);
    met.filter_map(|(ask, _)| ask.at.span()).collect()
}

/// The words that must be printed in `exact(…)`, each with the address of its node.
pub(crate) fn exact_words(script: &Script) -> HashSet<(usize, Text)> {
    let unshown = Flow::of(script).unshown();
    unshown.into_iter().map(|ask| (ask.at.address(), ask.word.clone())).collect()
}

/// Something that has values. `body` is the place of a definition, or the one after them for the roll.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Vertex<'a> {
    Node { body: usize, address: usize },
    Name { body: usize, name: &'a str },
}

struct Source<'a> {
    word: &'a str,
    is_symbol: bool,
    vertex: usize,
}

#[derive(Clone, Copy)]
struct Ask<'a> {
    word: &'a Text,
    /// The node that holds the word, and the body that that is in.
    at: &'a Expr,
    body: usize,
    asking: Asking,
    subject: &'a Expr,
    vertex: usize,
}

/// Where the values of each part of a roll may come from.
#[derive(Default)]
struct Flow<'a> {
    vertices: HashMap<Vertex<'a>, usize>,
    /// For each vertex, those that take its values.
    takers: Vec<Vec<usize>>,
    sources: Vec<Source<'a>>,
    /// Those that may be anything, as a name may in a part of a roll that is printed alone.
    unknown: Vec<usize>,
    asks: Vec<Ask<'a>>,
    /// For the vertex of a name, the written words that it is given, each with its body.
    passed: HashMap<usize, Vec<(&'a Expr, usize)>>,
    /// The tests of pools against names: the name, how it is asked for, the pool and its vertex.
    asks_by_name: Vec<(usize, Asking, &'a Expr, usize)>,
    /// The body that is being read.
    body: usize,
}

impl<'a> Flow<'a> {
    fn of(script: &'a Script) -> Self {
        let definitions = &script.definitions;
        let places: HashMap<_, _> = definitions.iter().map(|it| &it.name).zip(0..).collect();
        let mut flow = Self::default();
        for (body, part) in script.bodies().enumerate() {
            flow.body = body;
            for expr in part.nodes(|_| true) {
                flow.read(expr);
                match expr.node().callee().map(|callee| places.get(callee.name())) {
                    Some(Some(&place)) => flow.read_call(expr, script, place),
                    Some(None) => flow.may_be_anything(flow.key(expr)),
                    None => {}
                }
            }
        }
        for (name, _) in script.roll.facts().free() {
            flow.may_be_anything(Vertex::Name { body: definitions.len(), name });
        }
        for &(name, asking, subject, vertex) in &flow.asks_by_name {
            for &(at, body) in flow.passed.get(&name).into_iter().flatten().take(MAX_PASSED) {
                let ask = |word| Ask { word, at, body, asking, subject, vertex };
                flow.asks.extend(word_of(at).map(ask));
            }
        }
        flow
    }

    fn read(&mut self, expr: &'a Expr) {
        let (body, whole) = (self.body, self.key(expr));
        let parts = match expr.node() {
            Node::Text(word) => return self.shows(whole, word, false),
            Node::Dice { faces: Faces::Of(die), .. } => {
                if let (Kind::Listed(list), false) = (&die.kind, die.is_numeric()) {
                    list.values.iter().for_each(|value| self.has_face(whole, value));
                }
                return;
            }
            Node::Dice { faces, .. } => {
                return faces.counted().for_each(|face| self.has_face(whole, face.value()));
            }
            Node::Each { names, pool, body: rest, .. } => {
                names
                    .iter()
                    .for_each(|name| self.join(self.key(pool), Vertex::Name { body, name }));
                vec![rest]
            }
            Node::Choose { menu, branches, .. } => {
                if let Menu::Among { name, pool, .. } = &**menu {
                    self.join(self.key(pool), Vertex::Name { body, name });
                }
                branches.iter().collect()
            }
            Node::Local(name) => return self.join(Vertex::Name { body, name }, whole),
            Node::Let { name, value, body: rest } => {
                self.give(value, Vertex::Name { body, name });
                vec![rest]
            }
            Node::Unpack { names, value, body: rest } => {
                let tuple = self.key(value);
                names.iter().for_each(|name| self.join(tuple, Vertex::Name { body, name }));
                vec![rest]
            }
            Node::Modified { pool, modifiers } => {
                for modifier in modifiers {
                    if let Modifier::Cancel { others } = modifier {
                        self.ask_of_members(pool, others, Asking::Cancel);
                    }
                    self.read_tests(pool, modifier.operands());
                }
                vec![pool]
            }
            Node::Ask { pool, question } => {
                self.read_tests(pool, question.operands());
                // `sorted(p)` holds the members.
                Vec::from_iter((expr.facts().yields != Yields::NUMBER).then_some(pool))
            }
            Node::Compare(_, left, right) => {
                if word_of(left).is_none() || word_of(right).is_none() {
                    self.ask_of_total(left, right);
                    self.ask_of_total(right, left);
                }
                return;
            }
            Node::Case { subject, arms, otherwise } => {
                let targets = arms.iter().flat_map(|(test, _)| test.args()).flat_map(targets);
                targets.for_each(|target| self.ask_of_total(subject, target));
                arms.iter().map(|(_, then)| then).chain([otherwise]).collect()
            }
            Node::Symbols { of, names } => {
                let (asking, vertex) = (Asking::Symbols, self.vertex(self.key(of)));
                let ask = |word| Ask { word, at: expr, body, asking, subject: of, vertex };
                return self.asks.extend(names.iter().map(ask));
            }
            Node::If { then, otherwise, .. } => vec![then, otherwise],
            Node::Draw { deck: part, .. }
            | Node::Bag(part)
            | Node::Apart(part)
            | Node::Given { body: part, .. }
            | Node::Repeat { body: part, .. }
            | Node::Fold { start: part, .. } => vec![part],
            Node::Members(_)
            | Node::Gather(_)
            | Node::Tuple(_)
            | Node::Sum(_)
            | Node::Total(_)
            | Node::Label(..) => expr.node().children(),
            Node::Call { .. }
            | Node::Number(_)
            | Node::Variable { .. }
            | Node::DefinedDice { .. }
            | Node::Range(..)
            | Node::Wins(..)
            | Node::Product(_)
            | Node::Unary(..)
            | Node::Power(..)
            | Node::Round { .. }
            | Node::Extreme(..)
            | Node::Logic(..) => return,
        };
        parts.into_iter().for_each(|part| self.join(self.key(part), whole));
    }

    /// For a call or a fold of the definition at `place`.
    fn read_call(&mut self, call: &'a Expr, script: &'a Script, place: usize) {
        let definition = &script.definitions[place];
        self.join(Vertex::Node { body: place, address: definition.body.address() }, self.key(call));
        let parameters =
            definition.parameters.iter().map(|name| Vertex::Name { body: place, name });
        match call.node() {
            // The state is the start or an earlier result, and the value is a member.
            Node::Fold { pool, .. } => {
                let given = [self.key(call), self.key(pool)];
                given.into_iter().zip(parameters).for_each(|(from, to)| self.join(from, to));
            }
            node => node.children().into_iter().zip(parameters).for_each(|(argument, name)| {
                self.give(argument, name);
            }),
        }
    }

    fn read_tests(&mut self, pool: &'a Expr, operands: impl Iterator<Item = Operand<'a, Expr>>) {
        for operand in operands {
            if let Operand::Test(Test::Compare(_, target) | Test::Among(target)) = operand {
                self.ask_of_members(pool, target, Asking::Equal);
            }
        }
    }

    fn ask_of_members(&mut self, pool: &'a Expr, target: &'a Arg, asking: Asking) {
        for target in targets(target) {
            self.ask(pool, target, asking);
            if let Node::Local(name) = target.node() {
                let name = self.vertex(Vertex::Name { body: self.body, name });
                let vertex = self.vertex(self.key(pool));
                self.asks_by_name.push((name, asking, pool, vertex));
            }
        }
    }

    fn ask_of_total(&mut self, total: &'a Expr, target: &'a Expr) {
        let facts = total.facts();
        let is_tuple = facts.size > Some(1)
            && facts.yields.may_be(Yields::TEXT)
            && total.layers(|_| true).all(|layer| match layer.node() {
                Node::Label(..) | Node::Modified { .. } => true,
                Node::Sum(_) => false,
                _ => !layer.facts().yields.may_be(Yields::SYMBOLS),
            });
        self.ask(total, target, if is_tuple { Asking::EqualToTuple } else { Asking::Equal });
    }

    fn ask(&mut self, subject: &'a Expr, target: &'a Expr, asking: Asking) {
        if let Some(word) = word_of(target) {
            let (at, vertex) = (target.unlabelled(), self.vertex(self.key(subject)));
            self.asks.push(Ask { word, at, body: self.body, asking, subject, vertex });
        }
    }

    fn has_face(&mut self, die: Vertex<'a>, value: &'a Value) {
        match value {
            Value::Number(_) => {}
            Value::Text(word) => self.shows(die, word, false),
            Value::Symbols(all) => all.iter().for_each(|(word, _)| self.shows(die, word, true)),
            Value::Tuple(parts) => parts.iter().for_each(|part| self.has_face(die, part)),
        }
    }

    fn shows(&mut self, vertex: Vertex<'a>, word: &'a str, is_symbol: bool) {
        let vertex = self.vertex(vertex);
        self.sources.push(Source { word, is_symbol, vertex });
    }

    fn may_be_anything(&mut self, vertex: Vertex<'a>) {
        let vertex = self.vertex(vertex);
        self.unknown.push(vertex);
    }

    fn give(&mut self, value: &'a Expr, name: Vertex<'a>) {
        self.join(self.key(value), name);
        if word_of(value).is_some() {
            let name = self.vertex(name);
            self.passed.entry(name).or_default().push((value.unlabelled(), self.body));
        }
    }

    fn join(&mut self, from: Vertex<'a>, to: Vertex<'a>) {
        let (from, to) = (self.vertex(from), self.vertex(to));
        self.takers[from].push(to);
    }

    fn key(&self, expr: &Expr) -> Vertex<'a> {
        Vertex::Node { body: self.body, address: expr.address() }
    }

    fn vertex(&mut self, key: Vertex<'a>) -> usize {
        *self.vertices.entry(key).or_insert_with(|| {
            self.takers.push(Vec::new());
            self.takers.len() - 1
        })
    }

    /// In the order written.
    fn unshown(&self) -> Vec<Ask<'a>> {
        let (any, texts) = (self.showing(|_| true), self.showing(|source| !source.is_symbol));
        let fails = |((ask, is_shown), (_, is_text)): &((Ask, bool), (Ask, bool))| match ask.asking
        {
            Asking::Equal | Asking::Symbols => !is_shown,
            Asking::Cancel => !is_text,
            Asking::EqualToTuple => true,
        };
        any.into_iter().zip(texts).filter(fails).map(|((ask, _), _)| ask).collect()
    }

    /// Each test, and whether its word reaches what it tests from a source that `counts`.
    fn showing(&self, counts: fn(&Source) -> bool) -> Vec<(Ask<'a>, bool)> {
        const WIDTH: usize = u128::BITS as usize;
        let words = BTreeSet::from_iter(self.asks.iter().map(|ask| &**ask.word));
        let places: HashMap<_, _> = words.into_iter().zip(0_usize..).collect();
        let place = |word: &str| places.get(word).copied();
        let sources = self.sources.iter().filter(|source| counts(source));
        let sources = Vec::from_iter(sources.filter_map(|it| Some((it.vertex, place(it.word)?))));
        let asked = Vec::from_iter(self.asks.iter().map(|ask| places[&**ask.word]));

        let mut answers = Vec::from_iter(self.asks.iter().map(|&ask| (ask, false)));
        // Each word has a bit, so that a table of a thousand results takes eight passes.
        for pass in 0..places.len().div_ceil(WIDTH) {
            let bit = |place: usize| u128::from(place / WIDTH == pass) << (place % WIDTH);
            let anything = self.unknown.iter().map(|&vertex| (vertex, u128::MAX));
            let written = sources.iter().map(|&(vertex, place)| (vertex, bit(place)));
            let shown = self.spread(anything.chain(written));
            for ((ask, is_shown), &place) in answers.iter_mut().zip(&asked) {
                *is_shown |= shown[ask.vertex] & bit(place) != 0;
            }
        }
        answers
    }

    /// For each vertex, the bits of all those that it takes values from.
    fn spread(&self, starts: impl Iterator<Item = (usize, u128)>) -> Vec<u128> {
        let mut bits = vec![0; self.takers.len()];
        let mut pending = VecDeque::new();
        for (vertex, more) in starts.filter(|&(_, more)| more != 0) {
            bits[vertex] |= more;
            pending.push_back(vertex);
        }
        // In the order met, `pool("a", "b", …)` has all of its words before it first passes them on.
        let mut passed_on = vec![0; self.takers.len()];
        while let Some(vertex) = pending.pop_front() {
            if std::mem::replace(&mut passed_on[vertex], bits[vertex]) == bits[vertex] {
                continue;
            }
            for &taker in &self.takers[vertex] {
                if bits[vertex] & !bits[taker] != 0 {
                    bits[taker] |= bits[vertex];
                    pending.push_back(taker);
                }
            }
        }
        bits
    }

    fn words_of(&self, vertex: usize) -> BTreeSet<Text> {
        let mut givers = vec![Vec::new(); self.takers.len()];
        for (giver, takers) in self.takers.iter().enumerate() {
            takers.iter().for_each(|&taker| givers[taker].push(giver));
        }
        let (mut reached, mut pending) = (HashSet::from([vertex]), vec![vertex]);
        while let Some(taker) = pending.pop() {
            pending.extend(givers[taker].iter().filter(|&&giver| reached.insert(giver)));
        }
        let sources = self.sources.iter().filter(|source| reached.contains(&source.vertex));
        sources.map(|source| source.word.into()).collect()
    }
}

fn word_of(expr: &Expr) -> Option<&Text> {
    match expr.unlabelled().node() {
        Node::Text(word) => Some(word),
        _ => None,
    }
}

/// A target, or each argument of a `one_of` or a `cancel`.
fn targets(target: &Arg) -> &[Expr] {
    match target.computed() {
        None => &[],
        Some(target) => match target.node() {
            Node::Gather(parts) => parts,
            _ => std::slice::from_ref(target),
        },
    }
}
