//! Refuses a node whose written parts cannot work.

use std::collections::BTreeSet;

use super::definition::Callee;
use super::need::{Grade, Need, uses};
use super::node::{Arg, Choice, Comparison, End, Faces, Menu, Modifier, Node, Sign, Test};
use crate::die::kind::Kind;
use crate::program::ways_of_chance;
use crate::rules::{self, Amount, Criterion, Operand};
use crate::yields::Yields;
use crate::{Error, Expr, Number, Result, Text};

#[inline]
pub(super) fn check(node: &Node) -> Result<()> {
    match node {
        Node::Number(_) | Node::Text(_) | Node::Variable { .. } | Node::Local(_) => Ok(()),
        Node::Dice { count, faces } => {
            amount(count, Amount::Dice)?;
            match faces {
                Faces::Of(_) => Ok(()),
                Faces::Sides(sides) => amount(&sides.clone().into(), Amount::Sides),
                Faces::Counted(runs) => runs.iter().try_for_each(|(_, count)| copies(count)),
                Faces::Chance(chance) => match Arg::from(chance.clone()) {
                    Arg::Written(chance) => ways_of_chance(chance).map(drop),
                    Arg::Computed(_) => number(chance),
                },
            }
        }
        Node::Members(all)
        | Node::Gather(all)
        | Node::Tuple(all)
        | Node::Extreme(_, all)
        | Node::Logic(_, all)
            if all.is_empty() =>
        {
            Err(Error::invalid("at least one argument is needed"))
        }
        Node::Members(_)
        | Node::Gather(_)
        | Node::Total(_)
        | Node::Apart(_)
        | Node::Tuple(_)
        | Node::Label(..) => Ok(()),
        Node::Draw { count, deck } => draw(count, deck).and_then(|()| pools(node)),
        Node::Bag(deck) if deck.facts().is_deck => Ok(()),
        Node::Bag(deck) => Err(no_deck(deck, "bag(d[1..13:4])")),
        Node::DefinedDice { count, callee } => amount(count, Amount::Dice).and(arity(callee, 0)),
        Node::Range(low, high) => {
            [low, high].into_iter().try_for_each(|end| match Arg::from(end.clone()) {
                Arg::Written(end) => rules::range(end, end).map(drop),
                Arg::Computed(_) => number(end),
            })
        }
        Node::Each { names, is_tuple, pool, filter, body } => {
            pools(node)?;
            if *is_tuple && !pool.facts().yields.may_be(Yields::TUPLE) {
                return Err(rules::wrong_size(None, names.len()).or_at(pool.span()));
            }
            filter.iter().try_for_each(number)?;
            filter.iter().chain([body]).try_for_each(|part| values(names, part, "one member"))
        }
        Node::Choose { menu, branches, .. } => pools(node).and_then(|()| choice(menu, branches)),
        Node::Unpack { names, value, body } => unpack(names, value, body),
        Node::Call { callee, arguments } => {
            arity(callee, arguments.len()).and_then(|()| pools(node))
        }
        Node::Fold { callee, .. } => pools(node).and_then(|()| folder(callee)),
        Node::Repeat { times, .. } => amount(times, Amount::Repeats),
        Node::Modified { pool, modifiers } => {
            pools(node)?;
            unique(pool, modifiers)?;
            let mut size = pool.facts().size;
            modifiers.iter().try_for_each(|next| {
                modifier(next, pool, size)?;
                size = next.size_after(size);
                Ok(())
            })
        }
        Node::Ask { question, .. } => {
            pools(node)?;
            question.operands().try_for_each(operand)
        }
        Node::Wins(..) | Node::Let { .. } => pools(node),
        Node::Sum(terms) => terms.iter().try_for_each(|(sign, term)| match sign {
            Sign::Plus if term.facts().yields.may_be(Yields::SYMBOLS) => Ok(()),
            _ => number(term),
        }),
        Node::Product(factors) => factors.iter().try_for_each(|(_, factor)| number(factor)),
        Node::Extreme(_, all) | Node::Logic(_, all) => all.iter().try_for_each(number),
        Node::Unary(_, only)
        | Node::If { condition: only, .. }
        | Node::Given { condition: only, .. } => number(only),
        Node::Compare(Comparison::Equal | Comparison::NotEqual, ..) => Ok(()),
        Node::Compare(_, a, b)
            if [a, b].iter().all(|side| side.facts().yields.may_be(Yields::TUPLE)) =>
        {
            Ok(())
        }
        Node::Power(a, b) | Node::Compare(_, a, b) => number(a).and(number(b)),
        Node::Round { mode, value, places } => {
            number(value)?;
            match places {
                Arg::Written(places) => rules::round(*mode, Number::ZERO, *places).map(drop),
                Arg::Computed(places) => number(places),
            }
        }
        Node::Case { arms, .. } if arms.is_empty() => Err(Error::invalid("`case` needs a `when`")),
        Node::Case { arms, .. } => arms.iter().try_for_each(|(when, _)| match when {
            Test::Matched { .. } => {
                Err(Error::invalid("`matched` is a test for the members of a pool"))
            }
            _ => test(when),
        }),
        Node::Symbols { names, .. } if names.is_empty() => {
            Err(Error::invalid("`symbols` needs the name of a symbol to count"))
        }
        Node::Symbols { of, .. } if of.facts().yields == Yields::NUMBER && of.facts().has_dice => {
            Err(Error::invalid("a number has no symbols to count").or_at(of.span()))
        }
        Node::Symbols { .. } => Ok(()),
    }
}

#[inline]
fn number(expr: &Expr) -> Result<()> {
    let yields = expr.facts().yields;
    let error = match () {
        () if yields.may_be(Yields::NUMBER) => return Ok(()),
        () if yields.may_be(Yields::TEXT) => Error::invalid("a number is needed here, not text"),
        () if yields.may_be(Yields::TUPLE) => {
            Error::invalid("a number is needed here, not a tuple")
        }
        () => Error::invalid("a number is needed here, not symbols")
            .with_hint("count one kind, as in `symbols(r, \"success\")`"),
    };
    Err(error.or_at(expr.span()))
}

#[inline]
fn amount(arg: &Arg, amount: Amount) -> Result<()> {
    match arg {
        Arg::Written(written) => amount.of(*written).map(drop),
        Arg::Computed(computed) => number(computed),
    }
}

fn test(test: &Test) -> Result<()> {
    match test {
        Test::Between(Arg::Written(low), Arg::Written(high)) if low > high => {
            Err(Error::invalid(format!("the range {low}..{high} must run upward")))
        }
        Test::OneOf(set) if set.is_empty() => Err(Error::invalid("`one_of` needs a number")),
        Test::Matched { least, .. } => amount(least, Amount::Set),
        _ => Ok(()),
    }
}

#[inline]
fn pools(node: &Node) -> Result<()> {
    let mut verdict = Ok(());
    uses(node, |pool, used| {
        if pool.facts().grade < used.need.grade() && verdict.is_ok() {
            verdict = Err(not_enough_of_a_pool(pool.facts().grade).or_at(pool.span()));
        }
        // The call of a definition that has yet to be learnt could be anything, a deck among them.
        let is_learnt = pool.facts().nodes < u32::MAX;
        if used.is_drawn_from && pool.facts().is_deck && is_learnt && verdict.is_ok() {
            let error =
                Error::invalid("a name for this die is one roll of it, and no deck to draw from");
            verdict = Err(error
                .with_hint("put its faces in a bag, as in `let deck = bag(d[1..13:4])`")
                .or_at(pool.span()));
        }
    });
    verdict
}

#[cold]
fn not_enough_of_a_pool(grade: Grade) -> Error {
    match grade {
        Grade::Total => Error::invalid("this is a total, and a pool of dice is needed")
            .with_hint("a pool is dice, a sum of dice, `pool(a, b)` or `repeat(n, a)`"),
        Grade::Loose => Error::invalid("a constant is a member of a pool only for keep and drop")
            .with_hint("move the constant outside, or list the members with `pool(a, b)`"),
        _ => Error::invalid("only dice can explode or be rerolled, and this pool holds totals"),
    }
}

#[inline]
fn operand(operand: Operand<Expr>) -> Result<()> {
    match operand {
        Operand::Amount(arg, of) => amount(arg, of),
        Operand::Number(arg) => arg.computed().map_or(Ok(()), number),
        Operand::Test(written) => test(written),
        Operand::Members(_) => Ok(()),
    }
}

/// Checks a modifier's operands, and refuses `4d6kh5` and `d6rr6`, which no operand shows alone.
#[inline]
fn modifier(modifier: &Modifier, pool: &Expr, size: Option<u64>) -> Result<()> {
    modifier.operands().try_for_each(operand)?;
    if let Modifier::Rank { choice, count: Arg::Written(count), .. }
    | Modifier::First { choice, count: Arg::Written(count) } = modifier
    {
        rank(*choice, count.numerator() as u64, size)?;
    }
    if let Modifier::Explode { test, limit: None, .. } = modifier {
        stops(pool, test, Kind::on_top)?;
    }
    if let Modifier::RerollAlways { test, limit: None } = modifier {
        stops(pool, test, |die| die.at_or_beyond(End::Low))?;
    }
    Ok(())
}

fn rank(choice: Choice, count: u64, size: Option<u64>) -> Result<()> {
    let message = match (choice, size) {
        (Choice::Keep, _) if count == 0 => "cannot keep 0 dice".to_owned(),
        (Choice::Keep, Some(size)) if count > size => format!("cannot keep {count} of {size} dice"),
        (Choice::Drop, Some(size)) if count >= size && count > 0 => {
            format!("dropping {count} of {size} dice leaves none")
        }
        _ => return Ok(()),
    };
    Err(Error::invalid(message))
}

/// Checks that a modifier which goes on while a die matches can stop.
fn stops(pool: &Expr, when: &Option<Test>, default: impl Fn(&Kind) -> Criterion) -> Result<()> {
    let written = match when.as_ref().map(Test::written) {
        Some(None) => return Ok(()),
        written => written.flatten(),
    };
    for layer in pool.layers(|_| true) {
        let Node::Dice { faces: Faces::Of(die), .. } = layer.node() else { continue };
        if written.is_none() && !die.is_numeric() {
            return Err(Error::invalid("a die that is not numeric has no top or bottom"));
        }
        if die.kind.always(&written.clone().unwrap_or_else(|| default(&die.kind))) {
            return Err(rules::endless());
        }
    }
    Ok(())
}

/// Refuses `7d6u`. After other modifiers the dice may have other values, so the roller finds out.
#[inline]
fn unique(pool: &Expr, modifiers: &[Modifier]) -> Result<()> {
    let (Node::Dice { faces: Faces::Of(die), .. }, [Modifier::Unique, ..]) =
        (pool.node(), modifiers)
    else {
        return Ok(());
    };
    match pool.facts().size.zip(die.kind.most_values()) {
        Some((dice, values)) if dice > values => Err(rules::never_unique()),
        _ => Ok(()),
    }
}

fn draw(count: &Arg, deck: &Expr) -> Result<()> {
    amount(count, Amount::Cards)?;
    let is_deck = deck.facts().is_deck;
    // `draw(2, d6!)` would be a draw from whatever that one die came to.
    let is_one_die = |layer: &Expr| match layer.node() {
        Node::Dice { count, .. } | Node::DefinedDice { count, .. } => {
            *count == Arg::Written(Number::ONE)
        }
        node => matches!(node, Node::Label(..) | Node::Modified { .. }),
    };
    if !is_deck && deck.layers(is_one_die).all(is_one_die) {
        return Err(no_deck(deck, "draw(5, d[1..13:4])"));
    }
    match count.written_count().zip(deck.cards()).filter(|(count, cards)| count > cards) {
        Some((count, cards)) => {
            let of = if is_deck { "faces" } else { "members" };
            Err(Error::invalid(format!("cannot draw {count} of {cards} {of}")))
        }
        None => Ok(()),
    }
}

#[cold]
fn no_deck(deck: &Expr, example: &str) -> Error {
    let error = Error::invalid("a deck is the faces of one die, with no modifiers");
    error.with_hint(format!("write it as in `{example}`")).or_at(deck.span())
}

/// The count of a face.
fn copies(count: &Arg) -> Result<()> {
    match count.computed().filter(|count| count.facts().draws) {
        Some(rolled) => Err(Error::invalid("the count of a face cannot roll dice")
            .with_hint("roll them first, as in `let n = d4; d[1:n, 0:2]`")
            .or_at(rolled.span())),
        None => amount(count, Amount::Copies),
    }
}

fn unpack(names: &[Text], value: &Expr, body: &Expr) -> Result<()> {
    distinct_names(names)?;
    let misfit = |parts| Err(rules::wrong_size(parts, names.len()).or_at(value.span()));
    match value.unlabelled().node() {
        _ if names.is_empty() => Err(Error::invalid("a `let` needs a name")),
        Node::Tuple(parts) if parts.len() != names.len() => misfit(Some(parts.len())),
        _ if !value.facts().yields.may_be(Yields::TUPLE) => misfit(None),
        _ => values(names, body, "a part of a tuple"),
    }
}

#[inline(never)]
fn choice(menu: &Menu<Expr>, branches: &[Expr]) -> Result<()> {
    for condition in menu.conditions() {
        number(condition)?;
        if condition.facts().draws {
            return Err(Error::invalid("the `where` of a choice cannot roll dice, or choose")
                .with_hint("roll them first, as in `let r = d6; best n in 1..6 where n<=r; n`")
                .or_at(condition.span()));
        }
    }
    let has_mean = |branch: &&Expr| branch.facts().yields.may_be(Yields::NUMBER.or(Yields::TUPLE));
    if let Some(branch) = branches.iter().find(|branch| !has_mean(branch)) {
        return Err(rules::no_mean().or_at(branch.span()));
    }
    match menu {
        Menu::Listed(options) => {
            let names = Vec::from_iter(options.iter().filter_map(|option| option.name.clone()));
            if names.is_empty() && options.len() < 2 {
                return Err(Error::invalid("a choice is between two or more options").with_hint(
                    "write it as in `best(d6, 3)`; the highest die is `max(3d6)`, and the lowest `min(3d6)`",
                ));
            }
            distinct_names(&names)
        }
        Menu::Among { name, is_part: true, .. } => distinct_names(std::slice::from_ref(name)),
        Menu::Among { name, filter, .. } => (filter.iter().chain(&branches[..1]))
            .try_for_each(|part| values(std::slice::from_ref(name), part, "one value")),
    }
}

/// Checks some names that each stand for one value, which is `what`.
fn values(names: &[Text], body: &Expr, what: &str) -> Result<()> {
    distinct_names(names)?;
    match names.iter().find(|name| body.facts().use_of(name).need > Need::Either) {
        Some(name) => Err(Error::invalid(format!("`{name}` is {what}, and is used as a pool"))),
        None if names.is_empty() => Err(Error::invalid("at least one name is needed")),
        None => Ok(()),
    }
}

/// Only `_`, for what is not used, may be given twice.
pub(super) fn distinct_names(names: &[Text]) -> Result<()> {
    let mut seen = BTreeSet::new();
    match names.iter().find(|&name| name.is_empty() || (&**name != "_" && !seen.insert(name))) {
        Some(name) if name.is_empty() => Err(Error::invalid("a name cannot be empty")),
        Some(name) => Err(Error::invalid(format!("the name `{name}` is given twice"))),
        None => Ok(()),
    }
}

fn arity(callee: &Callee, given: usize) -> Result<()> {
    let takes = callee.signature().parameters.as_ref().map_or(given, Vec::len);
    let arguments = match takes {
        _ if takes == given => return Ok(()),
        0 => "no arguments".to_owned(),
        1 => "1 argument".to_owned(),
        _ => format!("{takes} arguments"),
    };
    Err(Error::invalid(format!("`{}` takes {arguments}, and is given {given}", callee.name())))
}

fn folder(callee: &Callee) -> Result<()> {
    let hint = "`fold` gives it the state, a value, and how many members show that value";
    arity(callee, 3).map_err(|error| error.with_hint(hint))?;
    if (0..3).any(|place| callee.signature().parameter(place).need > Need::Either) {
        return Err(Error::invalid(format!("`{}` uses an argument as a pool", callee.name()))
            .with_hint(hint));
    }
    Ok(())
}
