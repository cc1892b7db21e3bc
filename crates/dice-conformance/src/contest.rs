//! Small games of choices, and a brute force for them that shares nothing with the solver: it tries every way of playing.

use dashu_ratio::RBig;

use crate::Generator;

/// Some states, of which play starts in the first. From each, some way of playing ends.
#[derive(Debug)]
pub struct Contest(Vec<State>);

/// What trying every way of playing has shown.
#[derive(Debug)]
pub struct Tried {
    /// The mean of a way that always ends, and that no player could better by changing one choice.
    pub mean: Option<RBig>,
    /// Whether some way never ends.
    pub may_go_on: bool,
}

#[derive(Debug)]
struct State {
    is_best: bool,
    /// Each option rolls a die, which has a move for each face.
    options: Vec<Vec<Move>>,
}

/// It gives the gain, plus the factor times the result from another state, if it leads to one.
#[derive(Debug)]
struct Move {
    gain: i64,
    next: Option<(usize, RBig)>,
}

impl Contest {
    /// A game for one player, or for two. Its moves may lead back if it `loops`.
    pub fn new(generator: &mut Generator, has_two_players: bool, loops: bool) -> Self {
        let (count, is_best) = (1 + generator.below(4), generator.below(2) == 0);
        let factors: &[_] = if has_two_players { &[2, 2, 2, -2, 1] } else { &[2] };
        let state = |at: usize| {
            let mut options = Vec::new();
            for _ in 0..2 + generator.below(2) {
                let faces = (0..1 + generator.below(3)).map(|_| {
                    let to = generator.below(count + 2);
                    let factor = RBig::from(generator.pick(factors)) / RBig::from(2);
                    let next = (to < count && (loops || to > at)).then_some((to, factor));
                    let gains: &[_] =
                        if next.is_some() { &[0, 0, 0, 0, -1, 1] } else { &[0, 1, 2, 5, -3] };
                    Move { gain: generator.pick(gains), next }
                });
                options.push(Vec::from_iter(faces));
            }
            let way_out = &mut options[generator.below(2)][0];
            way_out.next.take_if(|(to, _)| *to <= at);
            State { is_best: is_best != (has_two_players && generator.below(2) == 0), options }
        };
        Self((0..count).map(state).collect())
    }

    /// The game as notation.
    pub fn text(&self) -> String {
        let of_move = |Move { gain, next }: &Move| match next {
            None => gain.to_string(),
            Some((to, factor)) => {
                format!("{gain} + exact({factor})*at_{to}").replace("exact(1)*", "")
            }
        };
        let of_option = |moves: &Vec<Move>| {
            let arms =
                (1..).zip(moves).map(|(face, it)| format!(" when {face} then {}", of_move(it)));
            match &moves[..] {
                [only] => of_move(only),
                _ => format!("case d{}{}", moves.len(), String::from_iter(arms)),
            }
        };
        let definitions = self.0.iter().enumerate().map(|(at, state)| {
            let options = Vec::from_iter(state.options.iter().map(of_option)).join(", ");
            format!("def at_{at} = {}({options}); ", if state.is_best { "best" } else { "worst" })
        });
        String::from_iter(definitions) + "at_0"
    }

    /// Tries each option in each state that can be come to.
    pub fn try_every_way(&self) -> Tried {
        let mut states = vec![0];
        for _ in &self.0 {
            let moves = states.iter().flat_map(|&at| self.0[at].options.iter().flatten());
            states.extend(Vec::from_iter(moves.filter_map(|it| Some(it.next.as_ref()?.0))));
            states.sort_unstable();
            states.dedup();
        }
        let mut tried = Tried { mean: None, may_go_on: false };
        for mut number in 0..states.iter().map(|&at| self.0[at].options.len()).product() {
            let mut play = vec![&[][..]; self.0.len()];
            for &at in &states {
                let options = &self.0[at].options;
                play[at] = &options[number % options.len()][..];
                number /= options.len();
            }
            let Some(means) = ends(&play).then(|| means(&play)) else {
                tried.may_go_on = true;
                continue;
            };
            let is_content = |&at: &usize| {
                let State { is_best, options } = &self.0[at];
                let mut each = options.iter().map(|moves| mean_of(moves, &means));
                each.all(|mean| if *is_best { mean <= means[at] } else { mean >= means[at] })
            };
            if states.iter().all(is_content) {
                tried.mean = Some(means[0].clone());
            }
        }
        tried
    }
}

/// Whether play with these moves ends from every state. One with no moves is never come to.
fn ends(play: &[&[Move]]) -> bool {
    let mut ends = Vec::from_iter(play.iter().map(|moves| moves.is_empty()));
    for at in (0..play.len()).cycle().take(play.len().pow(2)) {
        ends[at] |= play[at].iter().any(|it| it.next.as_ref().is_none_or(|(to, _)| ends[*to]));
    }
    !ends.contains(&false)
}

/// Those of each state, by Gauss–Jordan elimination. Since play ends, no pivot is 0.
fn means(play: &[&[Move]]) -> Vec<RBig> {
    let mut rows = vec![vec![RBig::ZERO; play.len() + 1]; play.len()];
    for (at, moves) in play.iter().enumerate() {
        rows[at][at] = moves.len().max(1).into();
        for Move { gain, next } in *moves {
            rows[at][play.len()] += RBig::from(*gain);
            next.iter().for_each(|(to, factor)| rows[at][*to] -= factor);
        }
    }
    for at in 0..play.len() {
        let pivot = Vec::from_iter(rows[at].iter().map(|it| it / &rows[at][at]));
        for row in &mut rows {
            let times = row[at].clone();
            row.iter_mut().zip(&pivot).for_each(|(it, by)| *it -= &times * by);
        }
        rows[at] = pivot;
    }
    rows.iter().map(|row| row[play.len()].clone()).collect()
}

fn mean_of(moves: &[Move], means: &[RBig]) -> RBig {
    let after =
        |it: &Move| it.next.as_ref().map_or(RBig::ZERO, |(to, factor)| factor * &means[*to]);
    moves.iter().fold(RBig::ZERO, |sum, it| sum + RBig::from(it.gain) + after(it))
        / RBig::from(moves.len())
}
