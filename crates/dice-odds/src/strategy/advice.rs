//! How to play one choice.

use dice_core::internals::program::{Id, Program};
use dice_core::internals::sort;
use dice_core::{Aim, Origin, Shown, Span, Text};

/// How to play one choice of a roll.
#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    aim: Aim,
    span: Option<Span>,
    origin: Option<Origin>,
    names: Vec<Text>,
    option_name: Option<Text>,
    situations: Vec<Situation>,
    extent: Extent,
}

/// Which situations some [`Advice`] has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "kebab-case"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Extent {
    /// Every one that any way of playing comes to, ascending.
    All,
    /// The same, but that there is no end of them, and those far out are left off.
    Open,
    /// A few that best play meets most often, since there are many, or more than two names change.
    Likeliest,
}

/// What the names of a choice stand for, and what each option is then worth.
#[derive(Clone, Debug, PartialEq)]
pub struct Situation {
    pub(crate) names: Vec<Shown>,
    pub(crate) options: Vec<(Shown, Option<f64>)>,
    pub(crate) best: usize,
}

impl Advice {
    /// What it plays for.
    pub fn aim(&self) -> Aim {
        self.aim
    }

    /// Where it is written, if it was parsed.
    pub fn span(&self) -> Option<Span> {
        self.span
    }

    /// The macro or the file that this is in, if that is not the roll's own text.
    pub fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref()
    }

    /// The names that its options read, outermost first.
    pub fn names(&self) -> &[Text] {
        &self.names
    }

    /// The `n` of `best n in`, or the `k` of `best k from`.
    pub fn option_name(&self) -> Option<&str> {
        self.option_name.as_deref()
    }

    /// It is empty if the choice is never come to.
    pub fn situations(&self) -> &[Situation] {
        &self.situations
    }

    /// Which situations those are.
    pub fn extent(&self) -> Extent {
        self.extent
    }

    pub(crate) fn new(
        program: &Program,
        id: Id,
        situations: Vec<Situation>,
        extent: Extent,
    ) -> Self {
        let (origin, span) = program.about(id).span.map(|span| program.locate(span)).unzip();
        let names =
            program.effects(id).names().iter().map(|&slot| program[slot].text.clone()).collect();
        let choice = program.choice(id).expect("it is a choice");
        let (aim, option_name) = (choice.aim, choice.name().map(|name| program[name].text.clone()));
        Self {
            aim,
            span,
            origin: origin.flatten().cloned(),
            names,
            option_name,
            situations,
            extent,
        }
    }

    /// A small definition is written out at each of its calls, and its choice is still one.
    pub(super) fn merged(mut all: Vec<Self>) -> Vec<Self> {
        let place = |it: &Self| {
            (it.origin.as_ref().map(|it| it.name().to_owned()), it.span.map(Span::start))
        };
        sort::by(&mut all, |a, b| (place(a), &a.names).cmp(&(place(b), &b.names)));
        all.dedup_by(|later, first| {
            let is_same = first.span.is_some()
                && (place(first), &first.names) == (place(later), &later.names);
            if is_same {
                first.extent = first.extent.max(later.extent);
                first.situations.append(&mut later.situations);
            }
            is_same
        });
        for advice in &mut all {
            let mut seen = std::collections::BTreeSet::new();
            advice.situations.retain(|situation| seen.insert(situation.names.clone()));
            if advice.extent != Extent::Likeliest {
                sort::by(&mut advice.situations, |a, b| a.names.cmp(&b.names));
            }
        }
        all
    }
}

impl Situation {
    /// What each of the choice's [names](Advice::names) stands for.
    pub fn names(&self) -> &[Shown] {
        &self.names
    }

    /// Each option, with its mean if all later choices are the best. One after which the game may never end has none.
    pub fn options(&self) -> &[(Shown, Option<f64>)] {
        &self.options
    }

    /// The place among those of the option to take.
    pub fn best(&self) -> usize {
        self.best
    }

    /// That option.
    pub fn best_option(&self) -> &Shown {
        &self.options[self.best].0
    }
}
