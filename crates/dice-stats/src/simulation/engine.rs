//! Chooses between a kernel, a compiled turn and the roller, and rolls numbered trials on it.

use std::ops::Range;
use std::sync::Arc;

use dice_core::internals::Subject;
use dice_core::internals::program::Program;
use dice_core::{Chooser, Decision, Generator, Limits, Number, Result, Roller, Value};
use dice_odds::internals::turn::Turn;
use rand_pcg::Pcg64Dxsm;

use super::CHUNK;
use super::counter::Counter;
use crate::kernel::Kernel;
use crate::player::Player;

/// About how many dice a kernel rolls between looks at the other threads and the watcher.
const DICE_IN_A_BLOCK: u64 = 1 << 19;

/// The roller, whose trials may each be slow, is offered a pause after this many.
const PAUSE: u64 = 64;

pub(super) enum Engine<'a> {
    Kernel(Box<Kernel>),
    /// With the compiled turn of a game, which rolls the same dice and is tried first.
    Roller(&'a Subject<'a>, Limits, Option<(Box<Turn>, &'a Program)>, Option<Arc<dyn Chooser>>),
}

impl<'a> Engine<'a> {
    pub(super) fn new(
        subject: &'a Subject<'a>,
        program: &'a Program,
        limits: Limits,
        chooser: Option<Arc<dyn Chooser>>,
    ) -> Self {
        let Subject::Expr(_) = subject else { return Self::Roller(subject, limits, None, chooser) };
        match Kernel::compile(program, &limits) {
            Some(kernel) => Self::Kernel(kernel.into()),
            None => Self::Roller(
                subject,
                limits,
                Turn::for_simulation(program).map(|it| (it.into(), program)),
                chooser,
            ),
        }
    }

    /// For one thread, if the roll is a game.
    pub(super) fn player(&self) -> Option<Player<'_>> {
        let Self::Roller(_, limits, Some((turn, program)), _) = self else { return None };
        Some(Player::new(turn, program, *limits))
    }

    /// How many trials a thread should claim at a time: a number of whole chunks.
    pub(super) fn block(&self) -> u64 {
        let chunks = match self {
            Self::Kernel(kernel) => DICE_IN_A_BLOCK / CHUNK as u64 / (kernel.dice() + 8),
            Self::Roller(..) => 1,
        };
        chunks.max(1) * CHUNK as u64
    }

    /// Whether the codes that it gives are the results themselves, as they are for `3d6`.
    pub(super) fn has_whole_results(&self) -> bool {
        match self {
            Self::Kernel(kernel) => kernel.is_whole(),
            Self::Roller(..) => true,
        }
    }

    /// The result that a number stands for. The roller's whole results stand for themselves.
    pub(super) fn value(&self, code: i64) -> Value {
        match self {
            Self::Kernel(kernel) => kernel.value(code),
            Self::Roller(..) => code.into(),
        }
    }

    /// Where those numbers are expected to lie.
    pub(super) fn likely_range(&self) -> (i64, i64) {
        const SPAN: i64 = 2048;
        let bounds = match self {
            Self::Kernel(kernel) => return kernel.range(),
            Self::Roller(Subject::Expr(expr), ..) => expr.bounds(),
            Self::Roller(..) => return (-SPAN, SPAN),
        };
        let whole = |bound: Option<Number>| bound.map(|bound| bound.to_f64() as i64);
        let low = whole(bounds.min()).unwrap_or(-SPAN);
        (low, whole(bounds.max()).unwrap_or(low.saturating_add(2 * SPAN)).max(low))
    }

    /// Rolls trials that begin a chunk, and gives the number of the first that was not rolled.
    /// It stops early if `goes_on`, which is told how many more have been rolled, says to.
    pub(super) fn roll(
        &self,
        seed: u64,
        trials: Range<u64>,
        counter: &mut Counter,
        player: &mut Option<Player>,
        mut goes_on: impl FnMut(u64) -> bool,
    ) -> Result<u64> {
        for chunk in pieces(trials.clone(), CHUNK as u64) {
            let mut generator = generator(seed, chunk.start / CHUNK as u64);
            match self {
                Self::Kernel(kernel) => {
                    kernel.roll(&mut generator, (chunk.end - chunk.start) as usize, counter)
                }
                Self::Roller(subject, limits, _, chooser) => {
                    let mut roller = Roller::from_rng(generator).with_limits(*limits);
                    if let Some(chooser) = chooser.clone() {
                        roller = roller.with_chooser(move |it: &Decision| chooser.choose(it));
                    }
                    for piece in pieces(chunk, PAUSE) {
                        for _ in piece.clone() {
                            counter.record(trial(subject, &mut roller, player)?)?;
                        }
                        if !goes_on(piece.end - piece.start) {
                            return Ok(piece.end);
                        }
                    }
                }
            }
        }
        if let Self::Kernel(_) = self {
            goes_on(trials.end - trials.start);
        }
        Ok(trials.end)
    }
}

#[inline]
fn trial(
    subject: &Subject,
    roller: &mut Roller<Generator<Pcg64Dxsm>>,
    player: &mut Option<Player>,
) -> Result<Value> {
    player.take_if(|game| !game.has_room());
    if let Some(game) = player {
        let start = roller.source().clone();
        if let Some(result) = game.play(roller.source_mut()) {
            return Ok(result);
        }
        *roller.source_mut() = start;
    }
    match subject {
        Subject::Expr(expr) => roller.total(&**expr),
        Subject::Combined(combined) => roller.total(combined),
    }
}

fn pieces(whole: Range<u64>, size: u64) -> impl Iterator<Item = Range<u64>> {
    whole.clone().step_by(size as usize).map(move |start| start..whole.end.min(start + size))
}

/// The generator of one chunk. Its state is a one-to-one scramble of the seed and the chunk's
/// number, so no two chunks of any runs start alike, and neighbours start nowhere near each other.
fn generator(seed: u64, chunk: u64) -> Pcg64Dxsm {
    // The output function of SplitMix64.
    let mix = |word: u64| {
        let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        word ^ word >> 31
    };
    let low = mix(chunk ^ mix(seed));
    let high = mix(seed ^ low);
    Pcg64Dxsm::new(u128::from(high) << 64 | u128::from(low), mix(high).into())
}
