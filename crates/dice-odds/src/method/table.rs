//! Every way in which odds are found.

/// Makes the enum and its list from one row for each method: its variant, its name, and what it does.
macro_rules! methods {
    ($($variant:ident $name:literal $does:literal,)*) => {
        /// A way of finding odds.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Method {
            $(#[doc = $does] $variant,)*
        }

        impl Method {
            /// All of them. Those for what is read off a pool are tried in this order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// What `dice odds --why` calls it.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            /// What it does, in a line for users.
            pub fn does(self) -> &'static str {
                [$($does),*][self as usize]
            }
        }
    };
}

methods! {
    // For the whole roll, or any node.
    Narrow "narrow" "moves each `let` in, to the smallest part that holds its uses",
    Ceiling "ceiling" "follows explosions only as far as they can change the answer",
    Evaluate "evaluate" "works out the one value of a part that rolls nothing",
    Remember "remember" "reuses the odds of a part whose names stand for what they did before",

    // For a `let`, or a call.
    Residue "residue" "reuses the odds of a `let` whose outer names leave the same to do",
    Unused "unused" "only looks for errors in a name that is never used",
    ManyCounts "many-counts" "merges a pool's many counts as they become known",
    Together "together" "answers at once all that is asked of several named pools",
    Answers "answers" "lets a named pool stand for the answers to what is asked of it",
    Classes "classes" "solves as one the values of a name that leave the same to do",
    Moments "moments" "finds the exact mean of a `let` that adds up exploding dice",
    Process "process" "finds each state of a definition that calls itself, and solves them as a graph",
    Bags "bags" "draws from a bag that a process passes on, and takes from it, by its counts",

    // In setting up a pool.
    Dice "dice" "sums plain dice by a recurrence",
    RolledCount "rolled-count" "sums a rolled number of dice in one pass over the counts",
    Symbols "symbols" "counts symbols die by die",
    Share "share" "leaves a pool that is named within a pool unlisted",
    Against "against" "leaves unlisted the pool that another is cancelled by or tested against",
    Alike "alike" "takes one member for all that are alike, in an `each` or a `draw`",
    Map "map" "leaves unlisted the pool of an `each`, with a table of what each value comes to",
    DieByDie "die-by-die" "adds up what each die gives to several answers",
    Place "place" "reads the highest or the nth as a keep of one",

    // For what is read off a pool: see `Engine::read`.
    Keep "keep" "keeps the highest or lowest of plain dice by a closed form",
    Sum "sum" "adds up what each die scores",
    Cancel "cancel" "sums what is left after a `cancel`, a face at a time",
    Shapes "shapes" "counts the sets and runs of fair dice by their shape",
    Explosions "explosions" "takes each number of explosions apart",
    AddAfterKeep "add-after-keep" "adds what kept dice come to when they are rolled again",
    Scores "scores" "adds up the rolls of an `each` over cards or kept dice, a face at a time",
    Views "views" "counts hands by what each `each` sees of them, as by their ranks and their suits",
    Walk "walk" "walks over the faces, choosing how many dice show each",
    DrawAfterKeep "draw-after-keep" "lists the kept dice, and then rolls them again",
    EarlyKeep "early-keep" "lists only the dice that a keep could leave",

    // The general ways, which never decline.
    Combine "combine" "combines the odds of independent parts",
    Cases "cases" "solves each branch, or each value of a name, in turn",
    Rounds "rounds" "solves a definition that calls itself again and again, resolving more each time",
    List "list" "lists every hand",
    Play "play" "finds the mean of every option of each choice, from the end of the game back",
}

impl Method {
    /// Whether the odds can be found without it, so that it can be turned off.
    pub fn is_shortcut(self) -> bool {
        (self as usize) < Self::Combine as usize
    }
}
