//! Functions.

use dice_core::internals::{Aim, Arg, End, Faces, Node, Pattern, Question, Rounding, Unary};
use dice_core::{Die, Error, Number, Result, Text};

use super::method::is_method;
use super::{Context, Operand, Parser, Shape};
use crate::lex;
use crate::source::Place;
use crate::syntax::{Id, Syntax};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Function {
    Abs,
    Round(Rounding),
    Exact,
    Extreme(End),
    Sum,
    Count,
    Nth,
    Pattern(Pattern),
    Wins,
    Pool,
    Repeat,
    Tuple,
    Symbols,
    Draw,
    Bag,
    Chance,
    Fold,
    Choose(Aim),
    ArbitraryDie,
    OddDie,
}

const FUNCTIONS: &[(&str, Function)] = &[
    ("abs", Function::Abs),
    ("floor", Function::Round(Rounding::Down)),
    ("ceil", Function::Round(Rounding::Up)),
    ("ciel", Function::Round(Rounding::Up)),
    ("round", Function::Round(Rounding::Nearest)),
    ("trunc", Function::Round(Rounding::TowardZero)),
    ("exact", Function::Exact),
    ("max", Function::Extreme(End::High)),
    ("min", Function::Extreme(End::Low)),
    ("sum", Function::Sum),
    ("count", Function::Count),
    ("nth", Function::Nth),
    ("wins", Function::Wins),
    ("pool", Function::Pool),
    ("repeat", Function::Repeat),
    ("tuple", Function::Tuple),
    ("symbols", Function::Symbols),
    ("draw", Function::Draw),
    ("bag", Function::Bag),
    ("chance", Function::Chance),
    ("fold", Function::Fold),
    ("best", Function::Choose(Aim::Best)),
    ("worst", Function::Choose(Aim::Worst)),
    ("cheapest", Function::Choose(Aim::Cheapest)),
    ("arbitrary_die", Function::ArbitraryDie),
    ("odd_die", Function::OddDie),
];

fn functions() -> impl Iterator<Item = (&'static str, Function)> {
    let patterns = Pattern::ALL.iter().map(|&pattern| (pattern.name(), Function::Pattern(pattern)));
    FUNCTIONS.iter().copied().chain(patterns)
}

impl Function {
    /// A call with the right number of arguments.
    fn example(self) -> String {
        let example = match self {
            Self::Abs => "abs(d6-d6)",
            Self::Round(_) => "round(10/3)` or `round(10/3, 2)",
            Self::Exact => "exact(7/2)",
            Self::Sum => "sum(3d6+2d4)",
            Self::Nth => "nth(3d6, 2)",
            Self::Wins => "wins(3d6, 2d6)",
            Self::Draw => "draw(5, d[1..13:4])",
            Self::Bag => "bag(d[1..13:4])",
            Self::Chance => "chance(1/3)",
            Self::Repeat => "repeat(6, 4d6dl)",
            Self::Pattern(pattern) => return format!("{}(3d6+2d8)", pattern.name()),
            Self::Extreme(_)
            | Self::Count
            | Self::Pool
            | Self::Tuple
            | Self::Symbols
            | Self::Fold
            | Self::Choose(_)
            | Self::ArbitraryDie
            | Self::OddDie => "max(3d6)",
        };
        example.to_owned()
    }
}

impl Parser<'_> {
    /// The function that is called at a position, and where its name ends.
    pub(super) fn function_at(&self, position: usize) -> Option<(Function, usize)> {
        let is_called = |&(_, end): &_| self.byte(self.after_space(end)) == b'(';
        self.function_named(position).filter(is_called)
    }

    /// In `let sets = d6; if sets (2d6) else 0` the parentheses are a branch. That is kept for the
    /// functions that have not always been there.
    pub(super) fn is_name_before_branch(
        &self,
        (function, end): (Function, usize),
        context: Context,
    ) -> bool {
        let is_later = matches!(
            function,
            Function::Draw
                | Function::Bag
                | Function::Chance
                | Function::Fold
                | Function::Choose(_)
                | Function::Pattern(Pattern::Sorted | Pattern::Sets)
        );
        is_later
            && context.before_branch
            && self.byte(end) != b'('
            && self.name_at(self.at).is_some()
    }

    pub(super) fn function_named(&self, position: usize) -> Option<(Function, usize)> {
        let (word, end) = self.look(position, lex::word)?;
        functions().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, found)| (found, end))
    }

    #[cold]
    pub(super) fn unknown_function(&self, place: Place) -> Error {
        let known = self.defined_names().chain(functions().map(|(name, _)| -> &str { name }));
        let (error, name) = (self.unknown(place, "function", known), self.shown(place));
        if is_method(&name) {
            return error
                .with_hint(format!("it is a method, and follows its dice: `4d6.{name}(…)`"));
        }
        error
    }

    pub(super) fn call(
        &mut self,
        (function, name_end): (Function, usize),
        context: Context,
    ) -> Result<Operand> {
        let start = self.at;
        self.move_to(name_end);
        let mut context = context.enclosed();
        context.exact |=
            matches!(function, Function::Round(_) | Function::Exact | Function::Chance);
        context.per_cent = function == Function::Chance;
        match function {
            Function::Count => self.count_call(start, context),
            Function::Symbols => self.symbols(start, context),
            Function::Fold => self.fold(start, context),
            Function::Choose(aim) => self.choice_of_list(aim, start, context),
            Function::ArbitraryDie | Function::OddDie => self.listed_call(function, start, context),
            _ => {
                let arguments = self.arguments(context)?;
                self.apply(function, &arguments, start)
            }
        }
    }

    pub(super) fn arguments(&mut self, context: Context) -> Result<Vec<Operand>> {
        self.parenthesised(|parser| parser.several(|parser| parser.expression(context)))
    }

    pub(super) fn apply(
        &mut self,
        function: Function,
        arguments: &[Operand],
        start: usize,
    ) -> Result<Operand> {
        let ids = || arguments.iter().map(|argument| argument.id).collect();
        let ask = |pool, question| self.pool(pool).map(|pool| Node::Ask { pool, question });
        let written = |number: i64| Arg::Written(Number::from(number));
        let node = match (function, arguments) {
            (Function::Sum | Function::Exact, [total]) => {
                let group = self.push(Syntax::Group(total.id), start);
                if function == Function::Exact {
                    self.tree.spellings().exact.extend([total.id, group.id]);
                }
                // `exact(1/3)` is how a fraction prints, and `exact("Hit")` a word. Neither was a pool.
                let is_value = matches!(
                    self.tree.items[total.id.0].syntax,
                    Syntax::Plain(Node::Product(_) | Node::Text(_))
                );
                return Ok(Operand {
                    shape: if is_value { Shape::Number } else { Shape::Total },
                    ..group
                });
            }
            (Function::Abs, [value]) => Node::Unary(Unary::Abs, value.id),
            (Function::Round(mode), [value]) => {
                Node::Round { mode, value: value.id, places: written(0) }
            }
            (Function::Round(mode), [value, places]) => {
                Node::Round { mode, value: value.id, places: Arg::Computed(places.id) }
            }
            (Function::Extreme(End::High), &[pool]) => ask(pool, Question::Nth(written(1)))?,
            (Function::Extreme(End::Low), &[pool]) => ask(pool, Question::Lowest)?,
            (Function::Extreme(end), _) => Node::Extreme(end, ids()),
            (Function::Nth, &[pool, rank]) => ask(pool, Question::Nth(Arg::Computed(rank.id)))?,
            (Function::Pattern(pattern), &[pool]) => ask(pool, Question::Pattern(pattern))?,
            (Function::Wins, &[ours, theirs]) => Node::Wins(self.pool(ours)?, self.pool(theirs)?),
            (Function::Pool, _) => Node::Members(ids()),
            (Function::Draw, &[count, deck]) => {
                Node::Draw { count: Arg::Computed(count.id), deck: self.pool(deck)? }
            }
            (Function::Bag, &[deck]) => Node::Bag(self.pool(deck)?),
            (Function::Chance, [chance]) => {
                Node::Dice { count: written(1), faces: Faces::Chance(chance.id) }
            }
            (Function::Repeat, [times, body]) => {
                Node::Repeat { times: Arg::Computed(times.id), body: body.id }
            }
            (Function::Tuple, _) => Node::Tuple(ids()),
            _ => return Err(self.wrong_arguments(function, arguments.len(), start)),
        };
        let is_pool =
            matches!(function, Function::Pool | Function::Repeat | Function::Draw | Function::Bag);
        let shape = if is_pool { Shape::Dice } else { Shape::Number };
        Ok(Operand { shape, ..self.plain(node, start) })
    }

    #[cold]
    fn wrong_arguments(&self, function: Function, given: usize, start: usize) -> Error {
        let arguments = if given == 1 { "argument" } else { "arguments" };
        self.syntax(self.since(start), format!("this function does not take {given} {arguments}"))
            .with_hint(format!("write it as in `{}`", function.example()))
    }

    /// An operand that is wanted as a pool. `sum(…)` leaves no node, so it is refused here.
    pub(super) fn pool(&self, operand: Operand) -> Result<Id> {
        if operand.shape != Shape::Total {
            return Ok(operand.id);
        }
        let error = self.invalid(operand.start, "a total is one number, and no longer a pool");
        Err(error.with_hint("work on the dice first, or pool totals as in `pool(2d6, d8)`"))
    }

    fn symbols(&mut self, start: usize, context: Context) -> Result<Operand> {
        let (of, names) = self.parenthesised(|parser| {
            let of = parser.expression(context)?.id;
            parser.expect(",")?;
            Ok((of, parser.several(Self::symbol_name)?))
        })?;
        let all = names.iter().map(|(name, _)| name.clone()).collect();
        let symbols = self.plain(Node::Symbols { of, names: all }, start);
        let exact = names.into_iter().filter(|(_, is_exact)| *is_exact);
        self.tree.spellings().exact_symbols.extend(exact.map(|(name, _)| (symbols.id, name)));
        Ok(symbols)
    }

    /// `"hit"` or `exact("hit")`, and whether it is the second.
    fn symbol_name(&mut self) -> Result<(Text, bool)> {
        let Some((Function::Exact, end)) = self.function_at(self.at) else {
            return Ok((self.quoted()?, false));
        };
        self.move_to(end);
        Ok((self.parenthesised(Self::quoted)?, true))
    }

    /// `arbitrary_die(count, faces…)` or `odd_die(count, low, high)`.
    fn listed_call(&mut self, of: Function, start: usize, context: Context) -> Result<Operand> {
        let (count, die) = self.parenthesised(|parser| {
            let count = parser.expression(context)?.id;
            parser.expect(",")?;
            if of == Function::ArbitraryDie {
                return Ok((count, Die::numeric(parser.several(Self::ratio)?)));
            }
            let low = parser.integer()?;
            parser.expect(",")?;
            Ok((count, Die::range(low, parser.integer()?)))
        })?;
        let die = self.locate(die, start)?;
        Ok(self.dice_of(Arg::Computed(count), Faces::Of(die), start))
    }
}
