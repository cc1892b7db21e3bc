//! What a reader should be told beside a report.

use dice_core::ErrorKind;
use dice_odds::PlayBounds;

use crate::error::Error;
use crate::warning::Warning;

/// What a reader should be told beside a report.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Caveats {
    /// Such as that some of the trials of a merge are missing.
    pub notes: Vec<String>,
    /// What is doubtful in the expressions, each once. The JSON has them too.
    pub warnings: Vec<Warning>,
    /// Why the report, though sound, is less than was asked for: a simulation was cancelled, or ran
    /// out of trials before it reached its precision.
    pub shortfall: Option<Error>,
    /// The errors of the rolls that were left out of another tool's macro, whose other rolls were answered.
    pub faults: Vec<Error>,
}

impl Caveats {
    /// Whether the watcher stopped a simulation, so that the report has only the trials until then.
    pub fn is_cancelled(&self) -> bool {
        self.shortfall.as_ref().and_then(Error::kind) == Some(ErrorKind::Cancelled)
    }

    /// The notes of what some choices rest on.
    #[inline(never)]
    pub(crate) fn of_play(bounds: PlayBounds) -> Self {
        let edge = bounds.edge().map(|edge| format!("the game seems to have no end of states, and was followed to numbers of {edge}; no play passes those with a chance above the tolerance"));
        let error = bounds.error().map(|error| {
            format!(
                "the choices are not exact, but their mean is within 1e{} of the best",
                error.log10().ceil()
            )
        });
        let judged = bounds
            .is_judged()
            .then(|| "that is judged from what was followed, and is not proven".into());
        Self { notes: edge.into_iter().chain(error).chain(judged).collect(), ..Self::default() }
    }

    /// Adds those of a later answer. The first shortfall stands, unless the later was cancelled.
    pub(crate) fn add(&mut self, later: Self) {
        if self.shortfall.is_none() || later.is_cancelled() {
            self.shortfall = later.shortfall;
        }
        self.notes.extend(later.notes);
        self.warnings.extend(later.warnings);
        self.faults.extend(later.faults);
    }
}
