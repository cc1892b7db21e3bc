//! The game that was last played by hand, which stays solved between the requests for its turns.

use std::sync::{Arc, Mutex, PoisonError};

use dice_odds::BestPlay;

use super::context::Context;
use crate::request::Limits;
use crate::watch::{Stage, Watch};

/// Clones share it.
#[derive(Clone, Debug, Default)]
pub struct KeptGame(Arc<Mutex<Option<Game>>>);

struct Game {
    limits: Limits,
    best: Arc<BestPlay>,
    /// That of the latest request.
    watch: Arc<Mutex<Arc<Watch>>>,
}

impl KeptGame {
    /// A chooser with the limits and the watcher of a request.
    pub fn best_play(&self, context: Context) -> Arc<BestPlay> {
        let (limits, watch) =
            (&context.request.limits, context.watcher.unannounced(Stage::Solving, 0));
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(game) = kept.as_ref().filter(|game| game.limits == *limits) {
            *game.watch.lock().unwrap_or_else(PoisonError::into_inner) = watch;
            return Arc::clone(&game.best);
        }
        let watch = Arc::new(Mutex::new(watch));
        let latest = Arc::clone(&watch);
        let best = Arc::new(BestPlay::new(limits.of_odds().with_watcher(move |so_far| {
            latest
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .count(so_far.work(), so_far.limit())
        })));
        Arc::clone(&kept.insert(Game { limits: limits.clone(), best, watch }).best)
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.best.fmt(f)
    }
}
