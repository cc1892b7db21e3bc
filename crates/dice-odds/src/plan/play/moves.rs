//! The moves from a state of a game, found by running its [turn](crate::turn).
//!
//! Nothing here asks the planner, which may start another search. Where a table is lacking this says so, and is called again.

use dice_core::Error;
use dice_core::internals::program::{Id, Program};
use dice_core::internals::rules::{self, Aim};
use dice_markov::Target;
use dice_markov::play::{Game, Lottery, Move, Owner, Term};
use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::super::tables::Tables;
use super::Taken;
use crate::turn::{Exit, Keys, Machine, Part, Role, Then, Turn, Word};

/// The place of the `else` of a choice.
pub(super) const OTHERWISE: u32 = u32::MAX;

/// What has been numbered.
#[derive(Debug)]
pub(super) struct Board {
    /// Their kinds are the turn's entries, and then its sites.
    pub states: Keys,
    pub tables: Tables<Lottery>,
    /// By gain and factor. An end is a gain with a factor of 0.
    pub terms: HashMap<(Word, Word), Term, FxBuildHasher>,
    /// By the word that a [`Part::Mean`] gives.
    pub means: Vec<Term>,
    /// The size of the smallest call that the edge has cut off, since it was last moved.
    pub nearest_cut: u64,
    certain: Lottery,
    words: Vec<Word>,
}

pub(super) struct Mover<'m, 'a> {
    pub machine: &'m mut Machine<'a>,
    pub board: &'m mut Board,
    pub edge: u64,
}

/// Why there is no answer yet. The registers are as they were when it was met.
pub(super) enum Lack {
    /// A site, and the number that its table is to have.
    Table(usize, usize),
    Term(Word, Word),
    Failed(Error),
}

pub(super) type Moved<T> = Result<T, Lack>;

/// The moves of a state, as far as they have been found.
#[derive(Default)]
pub(super) struct Moves {
    pub all: Vec<Move>,
    /// How many rows or options have been tried.
    tried: usize,
}

/// Is told of each call that a move ends in, and of its place.
pub(super) trait Watcher: FnMut(&Machine, usize, u32) {}

impl<F: FnMut(&Machine, usize, u32)> Watcher for F {}

/// Where the code stops.
enum Halt {
    Move(Target, Term),
    /// At a site, whose table has several rows or is of options.
    Rows(usize, usize),
    /// The option fails its `where`.
    Nothing,
}

impl Board {
    pub fn new(turn: &Turn, program: &Program, game: &mut Game) -> Self {
        let entries = turn.entries.iter().map(|entry| entry.parameters.len());
        let mut states =
            Keys::new(entries.chain(turn.sites.iter().map(|site| site.live.len() + 1)));
        for (kind, entry) in turn.entries.iter().enumerate() {
            states.expect_pools(kind, |at| {
                entry.names.get(at).is_some_and(|&name| program[name].is_pool)
            });
        }
        let (tables, certain) =
            (Tables::new(turn), game.add_chances(vec![1_u8.into()], &1_u8.into()));
        Self {
            states,
            tables,
            terms: HashMap::default(),
            means: Vec::new(),
            nearest_cut: u64::MAX,
            certain,
            words: Vec::new(),
        }
    }

    pub fn size(&self) -> usize {
        self.states.count() + self.tables.count()
    }

    #[inline]
    pub fn bytes(&self) -> u64 {
        self.states.bytes() + self.tables.bytes() + 32 * self.terms.capacity() as u64
    }
}

impl Moves {
    #[inline]
    pub fn clear(&mut self) {
        self.all.clear();
        self.tried = 0;
    }
}

impl Mover<'_, '_> {
    /// The state of a choice whose names stand for these.
    #[inline]
    pub fn through_door(&mut self, id: Id, names: &[Word]) -> Moved<usize> {
        let turn = self.machine.turn;
        let door = &turn.entries[Turn::door(self.machine.program, id)];
        self.machine.write(&door.parameters, names);
        match self.advance(door.start, 0, &mut |_: &Machine, _, _| {})? {
            Halt::Move(to, _) => Ok(to.as_state().expect("it is the choice")),
            Halt::Rows(..) | Halt::Nothing => unreachable!("a door rolls nothing"),
        }
    }

    /// For the option at a place in the state of a choice.
    #[inline]
    pub fn taken(&mut self, state: usize, place: u32) -> Moved<Taken> {
        let kind = self.board.states.get(state, &mut self.board.words);
        let entry = &self.machine.turn.entries[kind];
        if matches!(&entry.role, Role::Choice { listed, .. } if !listed.is_empty()) {
            return Ok(Taken { branch: place as usize, option: Word::ZERO });
        }
        if place == OTHERWISE {
            return Ok(Taken { branch: 1, option: Word::ZERO });
        }
        self.machine.write(&entry.parameters, &self.board.words);
        let (_, table) = self.options(entry.start)?;
        Ok(Taken { branch: 0, option: self.board.tables.row(table, place as usize, 1)[0] })
    }

    /// Adds the moves of a state that are not yet there, and gives its owner.
    #[inline]
    pub fn expand(
        &mut self,
        state: usize,
        moves: &mut Moves,
        watch: &mut impl Watcher,
    ) -> Moved<Owner> {
        let (turn, board) = (self.machine.turn, &mut *self.board);
        let kind = board.states.get(state, &mut board.words);
        let Some(entry) = turn.entries.get(kind) else {
            let (site, table) = (kind - turn.entries.len(), board.words[0].0 as usize);
            self.machine.write(&turn.sites[site].live, &board.words[1..]);
            return self.roll(site, table, moves, watch);
        };
        self.machine.write(&entry.parameters, &board.words);
        let size = |&word: &Word| board.tables.held.size(&self.machine.values, word);
        let halt = match entry.role {
            Role::Choice { node, ref listed, otherwise } => {
                return self.choose(node, entry.start, (listed, otherwise), moves, watch);
            }
            Role::Mean => Halt::Move(Move::END, board.means[board.words[0].as_place()]),
            _ if board.words.iter().any(|word| size(word) > self.edge) => {
                board.nearest_cut =
                    board.nearest_cut.min(board.words.iter().map(size).fold(0, u64::max));
                Halt::Move(Move::EDGE, Term::SAME)
            }
            Role::Turn | Role::Door(_) => self.advance(entry.start, 0, watch)?,
        };
        if let Halt::Rows(site, table) = halt {
            return self.roll(site, table, moves, watch);
        }
        self.add(halt, moves, 0);
        Ok(Owner::Chance(self.board.certain))
    }

    #[inline]
    fn roll(
        &mut self,
        site: usize,
        table: usize,
        moves: &mut Moves,
        watch: &mut impl Watcher,
    ) -> Moved<Owner> {
        self.each_row(site, table, moves, watch)?;
        Ok(Owner::Chance(self.board.tables[table].chances.expect("it is rolled")))
    }

    #[inline]
    fn choose(
        &mut self,
        node: Id,
        start: u32,
        (listed, otherwise): (&[u32], Option<u32>),
        moves: &mut Moves,
        watch: &mut impl Watcher,
    ) -> Moved<Owner> {
        if listed.is_empty() {
            let (site, table) = self.options(start)?;
            self.each_row(site, table, moves, watch)?;
        }
        while let Some(&start) = listed.get(moves.tried) {
            self.follow(start, moves.tried as u32, moves, watch)?;
        }
        let program = self.machine.program;
        if moves.all.is_empty() {
            let start =
                otherwise.ok_or_else(|| rules::no_option().or_at(program.about(node).span))?;
            self.follow(start, OTHERWISE, moves, watch)?;
        }
        let wants_most = program.choice(node).is_some_and(|choice| choice.aim == Aim::Best);
        Ok(if wants_most { Owner::Most } else { Owner::Least })
    }

    /// The site and the table of the options of `best n in` or `best k from`.
    #[inline(never)]
    fn options(&mut self, start: u32) -> Moved<(usize, usize)> {
        match self.advance(start, 0, &mut |_: &Machine, _, _| {})? {
            Halt::Rows(site, table) => Ok((site, table)),
            Halt::Move(..) | Halt::Nothing => unreachable!("its options come first"),
        }
    }

    #[inline(always)]
    fn each_row(
        &mut self,
        site: usize,
        table: usize,
        moves: &mut Moves,
        watch: &mut impl Watcher,
    ) -> Moved<()> {
        let site = &self.machine.turn.sites[site];
        for row in moves.tried..self.board.tables[table].rows {
            self.machine
                .write(&site.outputs, self.board.tables.row(table, row, site.outputs.len()));
            self.follow(site.next, row as u32, moves, watch)?;
        }
        Ok(())
    }

    /// Adds the move that some code comes to.
    #[inline(never)]
    fn follow(
        &mut self,
        next: u32,
        place: u32,
        moves: &mut Moves,
        watch: &mut impl Watcher,
    ) -> Moved<()> {
        let halt = self.advance(next, place, watch)?;
        self.add(halt, moves, place);
        Ok(())
    }

    #[inline(always)]
    fn add(&mut self, halt: Halt, moves: &mut Moves, place: u32) {
        moves.tried += 1;
        let (to, term) = match halt {
            Halt::Move(to, term) => (to, term),
            Halt::Rows(site, table) => {
                let turn = self.machine.turn;
                let words = [Word(table as i64)]
                    .into_iter()
                    .chain(self.machine.read(&turn.sites[site].live));
                (
                    Target::state(self.board.states.number(turn.entries.len() + site, words)),
                    Term::SAME,
                )
            }
            Halt::Nothing => return,
        };
        moves.all.push(Move { to, term, place });
    }

    /// Runs the code, through any sites that have only one answer.
    #[inline(always)]
    fn advance(&mut self, mut next: u32, place: u32, watch: &mut impl Watcher) -> Moved<Halt> {
        let Self { machine, board, .. } = self;
        let term = |board: &Board, gain: Word, factor: Word| match (gain, factor) {
            (Word::ZERO, Word::ONE) => Ok(Term::SAME),
            _ => board.terms.get(&(gain, factor)).copied().ok_or(Lack::Term(gain, factor)),
        };
        loop {
            let at = match machine.run(next)? {
                Exit::Site(at) => at,
                Exit::End(Word::NOTHING) => return Ok(Halt::Nothing),
                Exit::End(result) => {
                    return Ok(Halt::Move(Move::END, term(board, result, Word::ZERO)?));
                }
                Exit::Call(at) => {
                    let call = &machine.turn.calls[at];
                    let Then::Scale { gain, factor, .. } = call.then else {
                        unreachable!("it is played")
                    };
                    let term = term(board, machine[gain], machine[factor])?;
                    let state = board.states.number(call.entry, machine.read(&call.arguments));
                    watch(machine, at, place);
                    return Ok(Halt::Move(Target::state(state), term));
                }
            };
            let site = &machine.turn.sites[at];
            let table =
                board.tables.known(machine, at, site).map_err(|table| Lack::Table(at, table))?;
            if board.tables[table].chances.is_some() || matches!(site.part, Part::Options(_)) {
                return Ok(Halt::Rows(at, table));
            }
            next = match board.tables[table].rows {
                0 => machine.pass_guard(site.next - 1).expect("only the site of a key may fail"),
                _ => {
                    machine.write(&site.outputs, board.tables.row(table, 0, site.outputs.len()));
                    site.next
                }
            };
        }
    }
}

impl From<Error> for Lack {
    #[cold]
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}
