//! The errors of a game that has no best play.

use dice_core::internals::brief;
use dice_core::internals::program::FunctionId;
use dice_core::{Error, ErrorKind};
use dice_markov::play::Trouble;

use super::Play;
use crate::process::explain;
use crate::turn::Role;

impl Play<'_> {
    #[cold]
    pub(super) fn explain(&self, error: dice_markov::Error) -> Error {
        let dice_markov::Error::Play(trouble, state) = error else { return explain(error) };
        let (kind, message, hint) = match trouble {
            Trouble::Circular => return circular(),
            Trouble::Unbounded => (
                ErrorKind::Endless,
                "going on for ever is better than any way of ending the game, from",
                "give the option that goes on a cost, a risk, or a `where` that runs out",
            ),
            Trouble::Stalemate => (
                ErrorKind::Endless,
                "the two players could together go on for ever, from",
                "see that every turn brings the end nearer, or count the turns and stop after some",
            ),
            Trouble::Grows => (
                ErrorKind::Endless,
                "the mean has no bound, since a loop multiplies its result faster than it ends, from",
                "count the turns, and stop after some",
            ),
            Trouble::Huge => (
                ErrorKind::Arithmetic,
                "the mean does not fit in 64 bits, from",
                "put a limit on the option that goes on, as in `roll where t<100: …`",
            ),
            Trouble::Unproven => (
                ErrorKind::Limit,
                "the game ends so seldom that its best play cannot be proven, from",
                "count the turns, and stop after some",
            ),
        };
        self.at_state(Error::new(kind, message).with_hint(hint), state)
    }

    #[cold]
    pub(super) fn trapped(&self, state: usize) -> Error {
        let message =
            "however it is played, the game may never finish, since there is no sure way out of";
        self.at_state(Error::new(ErrorKind::Endless, message), state)
    }

    /// Ends the message with the state, as in `f(3, [1, 2])`.
    fn at_state(&self, error: Error, state: usize) -> Error {
        let (turn, program, mut words) = (self.machine.turn, self.machine.program, Vec::new());
        let kind = self.found.board.states.get(state, &mut words);
        let shown = words
            .iter()
            .map(|&word| self.shown(word).map_or("…".into(), |it| brief(&it.to_string())));
        let name = |function: Option<FunctionId>| {
            function.map_or("the roll".into(), |it| brief(&program[it].name))
        };
        let (state, span) = match turn.entries.get(kind).map(|entry| (entry, &entry.role)) {
            Some((entry, &Role::Choice { node, .. })) => {
                let names = entry.names.iter().zip(shown);
                let names =
                    names.map(|(&slot, value)| format!("{}={value}", brief(&program[slot].text)));
                let names = Vec::from_iter(names).join(", ");
                let names = if names.is_empty() { names } else { format!(" with {names}") };
                (
                    format!("this choice in `{}`{names}", name(entry.function)),
                    program.about(node).span,
                )
            }
            Some((entry, _)) if words.is_empty() => (format!("`{}`", name(entry.function)), None),
            Some((entry, _)) => {
                (format!("`{}({})`", name(entry.function), Vec::from_iter(shown).join(", ")), None)
            }
            None => (
                format!("a turn of `{}`", name(turn.sites[kind - turn.entries.len()].function)),
                None,
            ),
        };
        let message = format!("{} {state}", error.message());
        error.with_message(message).or_at(span)
    }
}

/// For `def f = best(1, max(f, 2))`.
#[cold]
pub(crate) fn circular() -> Error {
    Error::new(ErrorKind::Invalid, "this call can lead back to a choice that it is part of, and more is then done with its result")
        .with_hint("in a game that loops, a call gives the result, or a number plus a number times it, as in `1 - f(n)` or `exact(f(n)/2)`")
}

#[cold]
pub(super) fn unsure(leaks: bool) -> Error {
    let message = match leaks {
        true => {
            "the mean of an option rests on results that are too rare to list, and may be infinite"
        }
        false => {
            "best play cannot be proven to within the tolerance, and is too long to work out exactly"
        }
    };
    Error::new(ErrorKind::Limit, message)
}
