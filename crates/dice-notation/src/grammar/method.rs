//! Methods: `.keep_highest(3)`, `.reroll.less_than(3)`, `.die(20)`.

use dice_core::internals::{
    Arg, Choice, Comparison, End, Faces, Modifier, Node, PAIR, Question, Test,
};
use dice_core::{Error, Number, Result, ready};

use super::postfix::Chain;
use super::suffix::reroll;
use super::{Context, Operand, Parser, Shape};
use crate::lex;
use crate::syntax::Id;

#[derive(Clone, Copy, Debug)]
enum Method {
    Modifier(ModifierMethod),
    Die(DieMethod),
    Limit,
    Successes,
    Failures,
    Compare(Comparison),
    Label,
}

#[derive(Clone, Copy, Debug)]
enum ModifierMethod {
    Rank(Choice, End),
    Filter(Choice),
    Explode { compound: bool, penetrate: bool },
    Reroll { always: bool },
    RerollLowest,
    Clamp(End),
    Critical(End),
    Sort(End),
    First(Choice),
    Cancel,
    Unique,
}

#[derive(Clone, Copy, Debug)]
enum DieMethod {
    Sides,
    Percent,
    Fate,
    VariantFate,
}

#[derive(Clone, Copy, Debug)]
enum TestMethod {
    Compare(Comparison),
    Between,
    OneOf,
    Matched(bool),
}

const METHODS: &[(&str, Method)] = {
    use ModifierMethod::*;
    &[
        ("keep_highest", Method::Modifier(Rank(Choice::Keep, End::High))),
        ("keep_lowest", Method::Modifier(Rank(Choice::Keep, End::Low))),
        ("drop_highest", Method::Modifier(Rank(Choice::Drop, End::High))),
        ("drop_lowest", Method::Modifier(Rank(Choice::Drop, End::Low))),
        ("keep", Method::Modifier(Filter(Choice::Keep))),
        ("drop", Method::Modifier(Filter(Choice::Drop))),
        ("compounds", Method::Modifier(Explode { compound: true, penetrate: false })),
        ("penetrates", Method::Modifier(Explode { compound: true, penetrate: true })),
        ("explodes", Method::Modifier(Explode { compound: false, penetrate: false })),
        ("explodes_penetrating", Method::Modifier(Explode { compound: false, penetrate: true })),
        ("reroll", Method::Modifier(Reroll { always: false })),
        ("reroll_always", Method::Modifier(Reroll { always: true })),
        ("reroll_lowest", Method::Modifier(RerollLowest)),
        ("min", Method::Modifier(Clamp(End::Low))),
        ("max", Method::Modifier(Clamp(End::High))),
        ("critical_success", Method::Modifier(Critical(End::High))),
        ("critical_failure", Method::Modifier(Critical(End::Low))),
        ("sort_ascending", Method::Modifier(Sort(End::Low))),
        ("sort_descending", Method::Modifier(Sort(End::High))),
        ("keep_first", Method::Modifier(First(Choice::Keep))),
        ("drop_first", Method::Modifier(First(Choice::Drop))),
        ("cancel", Method::Modifier(Cancel)),
        ("unique", Method::Modifier(Unique)),
        ("limit", Method::Limit),
        ("successes", Method::Successes),
        ("failures", Method::Failures),
        ("die", Method::Die(DieMethod::Sides)),
        ("percent_die", Method::Die(DieMethod::Percent)),
        ("fate_die", Method::Die(DieMethod::Fate)),
        ("variant_fate_die", Method::Die(DieMethod::VariantFate)),
        ("is_equal", Method::Compare(Comparison::Equal)),
        ("is_not_equal", Method::Compare(Comparison::NotEqual)),
        ("is_greater_than", Method::Compare(Comparison::Greater)),
        ("is_less_than", Method::Compare(Comparison::Less)),
        ("is_at_least", Method::Compare(Comparison::AtLeast)),
        ("is_at_most", Method::Compare(Comparison::AtMost)),
        ("label", Method::Label),
    ]
};

const TESTS: &[(&str, TestMethod)] = &[
    ("equal", TestMethod::Compare(Comparison::Equal)),
    ("not_equal", TestMethod::Compare(Comparison::NotEqual)),
    ("greater_than", TestMethod::Compare(Comparison::Greater)),
    ("less_than", TestMethod::Compare(Comparison::Less)),
    ("at_least", TestMethod::Compare(Comparison::AtLeast)),
    ("at_most", TestMethod::Compare(Comparison::AtMost)),
    ("between", TestMethod::Between),
    ("one_of", TestMethod::OneOf),
    ("matched", TestMethod::Matched(true)),
    ("unmatched", TestMethod::Matched(false)),
];

pub(super) fn is_method(name: &str) -> bool {
    METHODS.iter().any(|(method, _)| method.eq_ignore_ascii_case(name))
}

impl Parser<'_> {
    /// Reads the method at the dot under the cursor, if a word follows that dot.
    pub(super) fn method(&mut self, chain: &mut Chain, context: Context) -> Result<bool> {
        if self.at_new_sentence(context) {
            return Ok(false);
        }
        let name = self.after_space(self.at + 1);
        let Some((method, end)) = self.word_in(name, METHODS) else {
            return self.trailing_test(chain, context);
        };
        self.move_to(end);
        self.skip_empty_parentheses();
        match method {
            Method::Modifier(method) => {
                let modifier = self.modifier_method(method, context)?;
                self.modify(chain, modifier)?;
                let unequal = |dice: &str, target: &str| {
                    format!("{}.not_equal({target})", dice.trim_end_matches("()"))
                };
                self.refuse_untaken_inequality(chain, unequal);
                Ok(())
            }
            Method::Limit => self.limit(chain, name, context),
            Method::Successes => self.successes(chain, context),
            Method::Failures => {
                let test = self.required_test(Some(Comparison::AtMost), context)?;
                self.failures(chain, test)
            }
            Method::Die(method) => self.die_method(method, chain, context),
            Method::Compare(comparison) => self.compare_method(comparison, chain, context),
            Method::Label => {
                let label = self.parenthesised(Self::quoted)?;
                self.label(chain, label)
            }
        }?;
        Ok(true)
    }

    /// Whether the dot under the cursor is a full stop, as in the message `2d6. Cancel that`.
    fn at_new_sentence(&self, context: Context) -> bool {
        const WORDS: [&str; 6] =
            ["cancel", "unique", "matched", "unmatched", "keep_first", "drop_first"];
        let word = self.after_space(self.at + usize::from(self.peek() == b'.'));
        let is_listed = |(word, _): (&str, _)| WORDS.iter().any(|it| it.eq_ignore_ascii_case(word));
        context.in_message
            && word > self.at + 1
            && self.look(word, lex::word).is_some_and(is_listed)
    }

    pub(super) fn at_die_method(&self) -> bool {
        let method = || self.word_in(self.after_space(self.at + 1), METHODS);
        self.peek() == b'.' && matches!(method(), Some((Method::Die(_), _)))
    }

    fn modifier_method(&mut self, method: ModifierMethod, cx: Context) -> Result<Modifier<Id>> {
        let one = Arg::Written(Number::from(1));
        Ok(match method {
            ModifierMethod::Rank(choice, end) => {
                Modifier::Rank { choice, end, count: self.optional_argument(cx)?.unwrap_or(one) }
            }
            ModifierMethod::Filter(choice) => {
                Modifier::Filter { choice, test: self.required_test(None, cx)? }
            }
            ModifierMethod::Explode { compound, penetrate } => {
                let test = self.method_test(None, cx)?;
                Modifier::Explode { compound, penetrate, test, limit: None }
            }
            ModifierMethod::Reroll { always } => {
                reroll(always, self.method_test(Some(Comparison::AtMost), cx)?)
            }
            ModifierMethod::RerollLowest => {
                let count = self.optional_argument(cx)?.unwrap_or(one);
                Modifier::RerollLowest { count, test: self.method_test(None, cx)? }
            }
            ModifierMethod::Clamp(end) => Modifier::Clamp { end, bound: self.argument(cx)? },
            ModifierMethod::Critical(end) => {
                Modifier::Critical { end, test: self.method_test(Some(end.toward()), cx)? }
            }
            ModifierMethod::Sort(first) => Modifier::Sort { first },
            ModifierMethod::First(choice) => {
                Modifier::First { choice, count: self.optional_argument(cx)?.unwrap_or(one) }
            }
            ModifierMethod::Cancel => Modifier::Cancel { others: self.gathered(cx)? },
            ModifierMethod::Unique => Modifier::Unique,
        })
    }

    /// An empty pair of parentheses is as good as none.
    fn skip_empty_parentheses(&mut self) {
        if self.peek() == b'(' && self.byte(self.after_space(self.at + 1)) == b')' {
            self.move_to(self.after_space(self.at + 1) + 1);
        }
    }

    fn argument(&mut self, context: Context) -> Result<Arg<Id>> {
        let argument = self.parenthesised(|parser| parser.expression(context.enclosed()))?;
        Ok(Arg::Computed(argument.id))
    }

    /// Whether a method's parentheses are under the cursor. After a space, where a branch or the
    /// rest of a message may follow, they are that unless they start with a number.
    fn at_arguments(&self, context: Context) -> bool {
        let may_end = context.before_branch || context.in_message;
        let is_own = || !context.before_branch && self.literal_at(self.after_space(self.at + 1));
        self.peek() == b'(' && (self.touching() || !may_end || is_own())
    }

    fn optional_argument(&mut self, context: Context) -> Result<Option<Arg<Id>>> {
        if self.at_arguments(context) { self.argument(context).map(Some) } else { Ok(None) }
    }

    /// `.at_least(2)`, or an argument that is compared in the way that `bare` gives.
    fn method_test(&mut self, bare: Option<Comparison>, cx: Context) -> Result<Option<Test<Id>>> {
        if self.at_arguments(cx) {
            let Some(comparison) = bare else { return Err(self.no_test()) };
            return Ok(Some(Test::Compare(comparison, self.argument(cx)?)));
        }
        let test =
            self.word_in(self.after_space(self.at + usize::from(self.peek() == b'.')), TESTS);
        let Some((test, end)) = test.filter(|_| self.peek() == b'.' && !self.at_new_sentence(cx))
        else {
            return Ok(None);
        };
        self.move_to(end);
        Ok(Some(match test {
            TestMethod::Compare(comparison) => Test::Compare(comparison, self.argument(cx)?),
            TestMethod::OneOf => self.one_of(cx)?,
            TestMethod::Matched(is_wanted) => {
                self.skip_empty_parentheses();
                Test::Matched {
                    least: self.optional_argument(cx)?.unwrap_or(Arg::Written(PAIR)),
                    is_wanted,
                }
            }
            TestMethod::Between => self.parenthesised(|parser| {
                let low = parser.expression(cx.enclosed())?;
                parser.expect(",")?;
                let high = parser.expression(cx.enclosed())?;
                Ok(Test::Between(Arg::Computed(low.id), Arg::Computed(high.id)))
            })?,
        }))
    }

    fn required_test(&mut self, bare: Option<Comparison>, context: Context) -> Result<Test<Id>> {
        self.method_test(bare, context)?.ok_or_else(|| self.no_test())
    }

    #[cold]
    fn no_test(&self) -> Error {
        self.expected("a test").with_hint("name it, as in `.at_least(5)` or `.equal(1)`")
    }

    /// A test in method form after a short modifier, as in `d6!.at_least(5)`.
    fn trailing_test(&mut self, chain: &mut Chain, context: Context) -> Result<bool> {
        let (dot, name) = (self.at, self.after_space(self.at + 1));
        let Some(test) = self.method_test(None, context)? else {
            let is_prose = context.in_message && name > dot + 1;
            if is_prose || self.look(name, lex::word).is_none() {
                return Ok(false);
            }
            let pool = self.since(chain.operand.start);
            self.move_to(name);
            let names = METHODS.iter().map(|entry| entry.0).chain(TESTS.iter().map(|test| test.0));
            let error = self.unknown(self.next_token(), "method", names);
            return Err(if self.at_keyword("map") || self.at_keyword("each") {
                self.offer_each(error, pool)
            } else {
                error
            });
        };
        match chain.modifiers.last_mut() {
            Some(
                Modifier::Explode { test: slot @ None, .. }
                | Modifier::Reroll { test: slot @ None }
                | Modifier::RerollAlways { test: slot @ None, .. }
                | Modifier::Critical { test: slot @ None, .. },
            ) => *slot = Some(test),
            _ => {
                let error = self.syntax(self.since(dot), "nothing before this test takes one");
                let example = match test {
                    Test::Matched { .. } => "5d6.keep.matched",
                    _ => "6d10.successes.equal(7)",
                };
                return Err(error.with_hint(format!("say what it is for, as in `{example}`")));
            }
        }
        chain.end = self.end;
        Ok(true)
    }

    fn limit(&mut self, chain: &mut Chain, start: usize, context: Context) -> Result<()> {
        let times = self.argument(context)?;
        match chain.modifiers.last_mut() {
            Some(
                Modifier::Explode { limit: limit @ None, .. }
                | Modifier::RerollAlways { limit: limit @ None, .. },
            ) => *limit = Some(times),
            _ => {
                let message = "`.limit` must come straight after an explosion or an `rr`";
                return Err(self
                    .invalid(start, message)
                    .with_hint("write it as in `d6!.limit(2)`"));
            }
        }
        chain.end = self.end;
        Ok(())
    }

    fn successes(&mut self, chain: &mut Chain, context: Context) -> Result<()> {
        let success = self.required_test(Some(Comparison::AtLeast), context)?;
        self.seal(chain);
        let question = Question::Count { success, failure: None };
        let count = Node::Ask { pool: self.pool(chain.operand)?, question };
        let count = self.plain(count, chain.operand.start);
        self.rebase(chain, Operand { shape: Shape::Count, ..count })
    }

    fn compare_method(&mut self, by: Comparison, chain: &mut Chain, cx: Context) -> Result<()> {
        self.seal(chain);
        let right = self.parenthesised(|parser| parser.expression(cx.enclosed()))?;
        let compared = Node::Compare(by, chain.operand.id, right.id);
        let compared = self.plain(compared, chain.operand.start);
        self.rebase(chain, compared)
    }

    fn die_method(&mut self, method: DieMethod, chain: &mut Chain, cx: Context) -> Result<()> {
        self.seal(chain);
        let Operand { id: count, start, .. } = chain.operand;
        let faces = match method {
            DieMethod::Sides => {
                Faces::Sides(self.parenthesised(|parser| parser.expression(cx.enclosed()))?.id)
            }
            DieMethod::Percent => Faces::Of(self.standard(Number::from(100), start)?),
            DieMethod::Fate if self.at_arguments(cx) => {
                Faces::Of(self.parenthesised(Self::fate_faces)?)
            }
            DieMethod::Fate => Faces::Of(ready::fate()),
            DieMethod::VariantFate => Faces::Of(ready::variant_fate()),
        };
        let dice = self.dice_of(Arg::Computed(count), faces, start);
        self.rebase(chain, dice)
    }
}
