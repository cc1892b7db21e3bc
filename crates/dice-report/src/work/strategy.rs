//! Finding best play, and how to play each choice.

use dice_core::internals::{brief, facts};
use dice_core::{Expr, Shown, Value};

use super::context::{Binder, Context};
use super::input::Input;
use super::task::Work;
use crate::caveats::Caveats;
use crate::error::{Error, Result};
use crate::parts::strategy::Advised;
use crate::parts::{Part, Sink};
use crate::request::task;

pub struct Advising<'a> {
    context: Context<'a>,
    binder: Binder<'a>,
    fixed: Vec<(&'a str, Shown)>,
}

impl<'a> Advising<'a> {
    #[inline(never)]
    pub fn new(context: Context<'a>, task: &'a task::Strategy) -> Result<Self> {
        let mut fixed = Vec::<(&str, Shown)>::new();
        for (name, text) in &task.at {
            if fixed.iter().any(|(known, _)| known == name) {
                return Err(Error::invalid(format!("the name `{}` is fixed twice", brief(name))));
            }
            fixed.push((
                name,
                shown(text).map_err(|error| error.about(&context.names.setting("at")))?,
            ));
        }
        Ok(Self { context, binder: Binder::new(context)?, fixed })
    }
}

impl Work for Advising<'_> {
    fn expression(&mut self, input: &Input, sink: &mut dyn Sink) -> Result<Caveats> {
        self.binder.answer(input, |expr, warnings| {
            if !is_a_game(expr, input)? {
                let note = format!("`{}` has no choice", brief(&crate::parts::title_of(expr)));
                return Ok(Caveats { notes: vec![note], ..Caveats::default() });
            }

            sink.make_room()?;
            let advised = self.context.odds(|options| {
                let mut strategy = options.strategy(expr)?;
                let choices = strategy.advice(&self.fixed)?;
                let (mean, bounds) = (strategy.mean().cloned(), strategy.bounds());
                Ok(Advised {
                    roll: expr.clone(),
                    mean,
                    bounds,
                    choices,
                    warnings: warnings.clone(),
                })
            })?;
            let caveats = advised.bounds.map_or_else(Caveats::default, Caveats::of_play);
            sink.take(Part::Strategy(Box::new(advised))).map(|()| caveats)
        })
    }
}

/// A file may hold other rolls beside its games, but a roll that is given alone must have a choice.
pub fn is_a_game(roll: &Expr, input: &Input) -> Result<bool> {
    match facts(roll).has_choices {
        true => Ok(true),
        false if input.typed().is_none() => Ok(false),
        false => Err(Error::invalid("this roll has no choice in it")
            .with_hint("write one as in `let r = d6; best(keep: r, again: d6)`")),
    }
}

/// `40`, `1/2`, `axe`, `(1, 2)` for a tuple, or `[5, 6, 6]` for a pool.
fn shown(text: &str) -> Result<Shown> {
    let text = text.trim();
    let value = |text: &str| match text.trim().parse::<dice_core::Number>() {
        Ok(number) => Ok(Value::from(number)),
        Err(_) if text.trim().is_empty() || text.contains(['[', ']', '(', ')']) => {
            let error = Error::invalid(format!("`{}` is not a value", brief(text)));
            Err(error.with_hint("write a number, a text, or a pool such as `[5,6,6]`"))
        }
        Err(_) => Ok(text.trim().trim_matches('"').into()),
    };
    let list = |open: char, close: char| {
        let inside = text.strip_prefix(open)?.strip_suffix(close)?.trim();
        Some(
            inside.split(',').filter(|_| !inside.is_empty()).map(value).collect::<Result<Vec<_>>>(),
        )
    };
    Ok(match (list('[', ']'), list('(', ')')) {
        (Some(members), _) => Shown::Pool(members?),
        (_, Some(parts)) => Shown::Value(parts?.into_iter().collect()),
        _ => Shown::Value(value(text)?),
    })
}
