//! An expression in words.

mod die;
mod pool;

use crate::expr::node::{Aim, Arg, Comparison, End, Factor, Logic, Menu, Node, Sign, Test, Unary};
use crate::expr::script::Script;
use crate::print::{Level, level, name_list, token};
use crate::{Definition, Expr, Number, Rounding};

/// Words for anything taller would be no help, so its notation stands for it.
const MAX_HEIGHT: u32 = 64;

impl Expr {
    /// What the roll does, in English. The wording may change between releases.
    ///
    /// ```
    /// use dice_core::{Expr, ready};
    ///
    /// let stat = Expr::dice(4, ready::d6())?.drop_lowest(1)?;
    /// assert_eq!(stat.describe(), "4 six-sided dice, dropping the lowest");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    pub fn describe(&self) -> String {
        let script = Script::of(self);
        if script.bodies().any(|body| body.facts().height > MAX_HEIGHT) {
            return self.to_string();
        }
        let mut text = words(&script.roll);
        for (at, Definition { name, parameters, body, .. }) in script.definitions.iter().enumerate()
        {
            let parameters = if parameters.is_empty() {
                String::new()
            } else {
                name_list(parameters).replace(',', ", ")
            };
            let opening = if at == 0 { ", where" } else { ". And" };
            text +=
                &format!("{opening} each {}{parameters} is: {}", token::local(name), words(body));
        }
        text
    }
}

fn words(expr: &Expr) -> String {
    match expr.node() {
        Node::Number(number) => token::number(*number),
        Node::Text(text) => token::quoted(text),
        Node::Variable { name, value } => token::variable(name, *value),
        Node::Local(name) => token::local(name),
        Node::Dice { count, faces } => die::dice(count, faces),
        Node::Members(members) => {
            format!("the totals of {}", list(members.iter().map(part), "and"))
        }
        Node::Repeat { times, body } => format!("{} separate totals of {}", arg(times), part(body)),
        Node::Modified { pool, modifiers } => {
            let modifiers: Vec<_> = modifiers.iter().map(pool::modifier).collect();
            format!("{}, {}", part(pool), modifiers.join(", then "))
        }
        Node::Ask { pool, question } => pool::question(question, &part(pool)),
        Node::DefinedDice { count, callee } => {
            let (count, word) = die::how_many(count);
            format!("{count} {word} rolled as {}", token::local(callee.name()))
        }
        Node::Bag(deck) => format!("every face of {}", part(deck)),
        Node::Range(low, high) => format!("the numbers from {} to {}", part(low), part(high)),
        Node::Each { names, is_tuple, pool, filter, body } => {
            let names = if *is_tuple {
                name_list(names).replace(',', ", ")
            } else {
                token::local(&names[0])
            };
            let filter = filter.as_ref().map(|filter| format!(" where {}", condition(filter)));
            format!(
                "for each {names} among {}{}: {}",
                part(pool),
                filter.unwrap_or_default(),
                words(body)
            )
        }
        Node::Given { condition: test, body } => {
            format!("starting again until {}: {}", condition(test), words(body))
        }
        Node::Apart(run) => part(run),
        Node::Choose { aim, menu, branches } => choice(*aim, menu, branches),
        Node::Draw { count, deck } if !deck.facts().is_deck => {
            format!("{} drawn, none twice, from {}", arg(count), part(deck))
        }
        Node::Draw { count, deck } => {
            format!("{} drawn, none twice, from the faces of {}", arg(count), part(deck))
        }
        Node::Fold { pool, start, callee } => format!(
            "what {} becomes through {}, for each different value of {} from the highest down",
            part(start),
            token::local(callee.name()),
            part(pool)
        ),
        Node::Gather(parts) => list(parts.iter().map(part), "or"),
        Node::Total(pool) => format!("the total of {}", part(pool)),
        Node::Call { callee, arguments } if arguments.is_empty() => token::local(callee.name()),
        Node::Call { callee, arguments } => format!(
            "{} of {}",
            token::local(callee.name()),
            list(arguments.iter().map(part), "and")
        ),
        Node::Unpack { names, value, body } => {
            let names = list(names.iter().map(|name| token::local(name)), "and");
            format!("with {names} as the parts of one roll of {}: {}", part(value), words(body))
        }
        Node::Wins(ours, theirs) => {
            format!(
                "how many pairs {} wins outright against {}, pairing from the top",
                part(ours),
                part(theirs)
            )
        }
        Node::Sum(terms) => series(terms, |sign, term| {
            format!("{} {term}", if sign == Sign::Plus { "plus" } else { "minus" })
        }),
        Node::Product(factors) => series(factors, |by, factor| match by {
            Factor::Times => format!("times {factor}"),
            Factor::Over => format!("divided exactly by {factor}"),
            Factor::OverNearest => format!("divided by {factor} and rounded to the nearest"),
            Factor::OverDown => format!("divided by {factor} and rounded down"),
            Factor::Modulo => format!("modulo {factor}"),
        }),
        Node::Unary(Unary::Negate, operand) => format!("minus {}", part(operand)),
        Node::Unary(Unary::Abs, operand) => format!("{} without its sign", part(operand)),
        Node::Unary(Unary::Not, operand) => format!("whether {} is 0", part(operand)),
        Node::Power(base, exponent) => format!("{} to the power of {}", part(base), part(exponent)),
        Node::Round { mode, value, places } => {
            let way = match mode {
                Rounding::Nearest => "to the nearest",
                Rounding::Down => "down",
                Rounding::Up => "up",
                Rounding::TowardZero => "toward 0",
            };
            let at = (*places != Arg::Written(Number::ZERO))
                .then(|| format!(" at {} decimal places", arg(places)));
            format!("{} rounded {way}{}", part(value), at.unwrap_or_default())
        }
        Node::Extreme(end, all) => {
            format!("the {} of {}", most(*end), list(all.iter().map(part), "and"))
        }
        Node::Compare(..) | Node::Logic(..) => format!("whether {}", condition(expr)),
        Node::Let { name, value, body } => {
            format!("with {} as one roll of {}: {}", token::local(name), part(value), words(body))
        }
        Node::If { condition: test, then, otherwise } => {
            format!("if {}, {}; otherwise {}", condition(test), part(then), words(otherwise))
        }
        Node::Case { subject, arms, otherwise } => {
            let arms: Vec<_> = arms
                .iter()
                .map(|(when, then)| format!("if it is {}, {}", test(when), part(then)))
                .collect();
            format!("roll {}: {}; otherwise {}", part(subject), arms.join("; "), words(otherwise))
        }
        Node::Tuple(parts) => format!("a result in parts: {}", list(parts.iter().map(part), "and")),
        Node::Symbols { of, names } => {
            format!(
                "how many {} symbols are on {}",
                list(names.iter().map(|name| token::quoted(name)), "or"),
                part(of)
            )
        }
        Node::Label(inner, label) => format!("{} labelled {}", part(inner), token::quoted(label)),
    }
}

#[inline(never)]
fn choice(aim: Aim, menu: &Menu<Expr>, branches: &[Expr]) -> String {
    let end = most(if aim == Aim::Best { End::High } else { End::Low });
    let only = |test: &Option<Expr>| {
        test.as_ref().map(|test| format!(" where {}", condition(test))).unwrap_or_default()
    };
    match menu {
        Menu::Listed(options) => {
            let each = options.iter().zip(branches).map(|(option, branch)| match &option.name {
                Some(name) => {
                    format!("{} as {}{}", part(branch), token::local(name), only(&option.condition))
                }
                None => part(branch),
            });
            format!("whichever has the {end} mean of {}", list(each, "and"))
        }
        Menu::Among { name, is_part, pool, filter } => {
            let otherwise = branches.get(1).map(|it| format!("; or {} if there is none", part(it)));
            format!(
                "with {} as the {} {}{} that gives this the {end} mean: {}{}",
                token::local(name),
                if *is_part { "part of" } else { "one among" },
                part(pool),
                only(filter),
                part(&branches[0]),
                otherwise.unwrap_or_default()
            )
        }
    }
}

/// In parentheses, unless it is a plain noun.
fn part(expr: &Expr) -> String {
    let is_noun = level(expr) >= Level::Signed
        && (expr.facts().height == 1 || matches!(expr.node(), Node::Label(..)));
    if is_noun { words(expr) } else { format!("({})", words(expr)) }
}

fn series<T: Copy>(all: &[(T, Expr)], join: impl Fn(T, String) -> String) -> String {
    all[1..].iter().fold(part(&all[0].1), |text, (by, next)| text + " " + &join(*by, part(next)))
}

fn condition(expr: &Expr) -> String {
    match expr.node() {
        Node::Compare(comparison, left, right) => {
            let left = if left.facts().has_dice {
                format!("the total of {}", part(left))
            } else {
                part(left)
            };
            format!("{left} is {}", compared(*comparison, target(right, part)))
        }
        Node::Logic(logic, all) => {
            let one = |one: &Expr| {
                if level(one) <= Level::And {
                    format!("({})", condition(one))
                } else {
                    condition(one)
                }
            };
            list(all.iter().map(one), if *logic == Logic::Or { "or" } else { "and" })
        }
        _ => format!("{} is not 0", part(expr)),
    }
}

fn test(test: &Test) -> String {
    match test {
        Test::Compare(comparison, with) => {
            let words = with.computed().map_or_else(|| arg(with), |of| target(of, |_| arg(with)));
            compared(*comparison, words)
        }
        Test::Between(low, high) => format!("from {} to {}", arg(low), arg(high)),
        Test::OneOf(set) => list(set.iter().copied().map(token::number), "or"),
        Test::Among(members) => {
            let parts = members.computed().map(|all| all.node().children()).unwrap_or_default();
            let verb = if parts.into_iter().all(is_text) { "showing" } else { "among" };
            format!("{verb} {}", gathered(members))
        }
        Test::Matched { least, is_wanted } => {
            format!("{}in a set of {} or more", if *is_wanted { "" } else { "not " }, arg(least))
        }
    }
}

/// A face is "showing" a text both if it is that text and if it has that symbol among others.
fn target(target: &Expr, words: impl Fn(&Expr) -> String) -> String {
    if is_text(target) { format!("showing {}", words(target)) } else { words(target) }
}

fn is_text(expr: &Expr) -> bool {
    matches!(expr.unlabelled().node(), Node::Text(_))
}

fn compared(comparison: Comparison, target: String) -> String {
    match comparison {
        Comparison::Equal => target,
        Comparison::NotEqual => format!("not {target}"),
        Comparison::Less => format!("less than {target}"),
        Comparison::AtMost => format!("{target} or less"),
        Comparison::Greater => format!("more than {target}"),
        Comparison::AtLeast => format!("{target} or more"),
    }
}

fn arg(arg: &Arg) -> String {
    match arg {
        Arg::Written(number) => token::number(*number),
        Arg::Computed(expr) if expr.facts().has_dice => format!("({})", words(expr)),
        Arg::Computed(expr) => part(expr),
    }
}

/// The arguments of `one_of` or `cancel`, which have their own parentheses.
fn gathered(members: &Arg) -> String {
    members.computed().map_or_else(|| arg(members), words)
}

fn most(end: End) -> &'static str {
    if end == End::High { "highest" } else { "lowest" }
}

fn list(items: impl Iterator<Item = String>, joiner: &str) -> String {
    let mut items: Vec<_> = items.collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {joiner} {last}", items.join(", ")) }
}
