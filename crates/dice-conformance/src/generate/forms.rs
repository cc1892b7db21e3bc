//! Every form of the notation in every position of every other, around names that they share.
//!
//! The builders' games seldom put an `if` of a named pool inside a `cancel`, and the odds of
//! `let p = 2d3; tuple(d3.cancel(if d2=1 then p else d2), max(p))` depend on just that. Here each such
//! nesting has a number, and only the rest of the game is left to chance.

use dice_core::Expr;

use super::Generator;

/// Forms that give a number. Each row has spellings with the same holes, which are:
///
/// | Hole | Takes |
/// | --- | --- |
/// | `#` | a number, which may be the total of a pool |
/// | `@` | a pool |
/// | `$` | whatever the whole is wanted as |
/// | `~` | a value that is a member of the whole |
/// | `&` | symbols |
/// | `?` | a pool of symbols |
/// | `^` | a tuple of two |
///
/// `F` is a new definition, which stands before the last `;;`.
const VALUES: &[&[&str]] = &[
    &["2", "1"],
    &["{v=2}"],
    &["r"],
    &["max(@)", "min(@)", "count(@)", "matches(@)", "straight(@)", "distinct(@)"],
    &["count(@>=#)", "@.successes.matched(#)", "@.successes.between(#, 2)"],
    &["@.successes.one_of(@)"],
    &["@.successes(2).failures(#)"],
    &["@.successes(2).failures.one_of(@)"],
    &["nth(@, #)"],
    &["wins(@, @)"],
    &["def F(r, v, n) = r+v*n;; fold(@, #, F)", "def F(r, v, n) = r+(n)d2;; fold(@, #, F)"],
    &["#-#"],
    &["#*#", "#//#", "#%#"],
    &["abs(#)", "not #"],
    &["#**#"],
    &["chance(#)"],
    &["round(#, #)"],
    &["max(#, #)", "min(#, #)"],
    &["#.is_at_least(#)", "#.is_equal(#)"],
    &["# and #"],
    &["# or #"],
    &["let q = @; count(q)*max(q)"],
    &["tuple(#, #)"],
    &["sorted(@).is_greater_than(sorted(@))", "sets(@).is_at_most(sorted(@))"],
    &["symbols(&, \"a\")"],
    &["&.is_equal(\"a\")", "case & when =\"a\" then 1 else 2"],
    &[
        "count(?=\"a\")",
        "count(?.reroll.equal(\"a\")<>\"a\")",
        "count(?.keep.one_of(d[\"a\",\"b\"]))",
    ],
];

const POOLS: &[&[&str]] = &[
    &["p"],
    &["#d2"],
    &["2d#"],
    &["repeat(2, chance(1/(#+1)))"],
    &["draw(#, d[1..3:2])"],
    &["draw(2, d#)"],
    &["draw(#, @)"],
    &["bag(d#)"],
    &["2d[1:#, 2:1]"],
    &["draw(2, d[1:2, 2..3:#])"],
    &["bag(d[1:#, 2])"],
    &["def F = ~;; #d:F"],
    &["each t in #..#; t"],
    &["each t in @; ~"],
    &["each t in @ where #; t"],
    &[
        "each t in @; t%2*#",
        "each t in @ where t>1; t+#",
        "each (t, _) in (each t in @; tuple(t//2, t)); t-#",
    ],
    &["pool(~, ~)"],
    &["repeat(#, ~)"],
    &["@.keep_highest(#)", "@.drop_lowest(#)", "@.keep_lowest(#)"],
    &["@.keep_first(#)", "@.drop_first(#)"],
    &["@.keep.at_least(#)", "@.drop.equal(#)", "@.keep.matched(#)"],
    &["@.keep.one_of(@)", "@.drop.one_of(@, 2)"],
    &["@.cancel(@)"],
    &["@.cancel(#)", "@.keep.one_of(#, 1)"],
    &["@.explodes.equal(#).limit(#)", "@.compounds.at_least(#).limit(#)"],
    &["@.reroll.equal(#)"],
    &["@.reroll.one_of(@)"],
    &["@.explodes.one_of(@).limit(1)"],
    &["@.reroll_always.one_of(@).limit(2)"],
    &["@.reroll_lowest(1).one_of(@)"],
    &["@.critical_success.one_of(@)"],
    &["@.reroll_always.equal(#).limit(#)"],
    &["@.reroll_lowest(#).at_most(#)"],
    &["@.min(#)", "@.max(#)"],
    &["@.critical_success.at_least(#)"],
    &["@.sort_ascending", "@.unique", "@.reroll.unmatched", "@.explodes"],
];

/// Forms that are a pool where one is wanted, and otherwise a value.
const EITHER: &[&[&str]] = &[
    &["$+$"],
    &["$.label(\"x\")"],
    &["let t = #; $"],
    &["let q = @; $"],
    &["let t = d3; given #; $", "let t = d2; given t>0; let z = d2; given #; $"],
    &["let t = #; given t<>2; $"],
    &["let q = @; given max(q)>1; $", "let q = @; let t = d3; given count(q>=t)>0; $"],
    &["if # then $ else $"],
    &["case # when <=# then $ when =3 then $ else $"],
    &["let (t, _) = ^; $"],
    &["case # when one_of(@) then $ else $"],
    &["best($, $)", "worst($, $)"],
    &["best(a where #: $, b: $)", "cheapest(a where #: $, b: $)"],
    &["best t in @; $", "worst q from @; $", "best q from @; $"],
    &["best t in 1..3 where # else $; $", "worst q from p where # else $; $"],
    &["def F = $;; F"],
    &["def F(r, p) = $;; F(#, @)"],
    &[
        "def F(n, r, p) = if n<=0 then $ else F(n-1, #, @);; F(d2, #, @)",
        "def F(r, p) = if d3>1 then $ else F(#, @);; F(#, @)",
    ],
];

/// Stands for a call of the process in whose body the nesting lies.
const RECURSION: &[&str] = &["G(N, #, @)"];

const HOLES: [char; 7] = ['#', '@', '$', '~', '&', '?', '^'];

/// What fills a hole.
#[derive(Clone, Copy)]
struct Want {
    is_pool: bool,
    holds: Holds,
    names: Names,
    sharing: Sharing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    Numbers,
    Symbols,
    Pairs,
}

/// Those in force. A roll has `r` and `t` for numbers, `p` and `q` for pools, and `s` for symbol dice.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Names {
    None,
    /// `r` and `p`.
    Parameters,
    All,
}

/// Which names the leaves read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sharing {
    Nothing,
    Numbers,
    Pools,
}

const SHARINGS: [Sharing; 3] = [Sharing::Nothing, Sharing::Numbers, Sharing::Pools];

/// One form in one hole of another.
#[derive(Clone, Copy, Debug)]
struct Nesting {
    outer: Form,
    hole: usize,
    inner: Form,
    sharing: Sharing,
}

#[derive(Clone, Copy, Debug)]
struct Form {
    spellings: &'static [&'static str],
    is_pool: bool,
}

struct Writer<'g> {
    generator: &'g mut Generator,
    definitions: Vec<String>,
    /// Whether nothing that is left to chance may spoil the sharing, as a third form or an inner name can.
    is_strict: bool,
}

/// All the nestings that the forms allow.
#[derive(Debug)]
pub struct Nestings(Vec<Nesting>);

impl Default for Nestings {
    fn default() -> Self {
        let mut all = Vec::new();
        for outer in forms() {
            for (hole, letter) in outer.spellings[0].matches(HOLES).enumerate() {
                let wants_pool = matches!(letter, "@" | "?") || (letter == "$" && outer.is_pool);
                // Where a value is wanted, an `if` of pools is one of values.
                let fits =
                    |inner: &Form| inner.is_pool == wants_pool || POOLS.contains(&inner.spellings);
                for inner in forms().filter(fits) {
                    all.extend(SHARINGS.map(|sharing| Nesting { outer, hole, inner, sharing }));
                }
            }
        }
        Self(all)
    }
}

impl Nestings {
    /// After so many numbers, each nesting has had its turn with each kind of sharing.
    pub fn round(&self) -> u64 {
        self.0.len() as u64
    }

    /// The game of a number; `None` if the notation refuses its nesting, as it does `(1+2).keep_highest(1)`.
    pub fn game(&self, number: u64) -> Option<Expr> {
        // A prime stride, so that even a short run is spread over all the forms.
        let nesting = self.0[(number % self.round() * 1_000_003 % self.round()) as usize];
        let mut generator = Generator::new(number);
        // Each nesting is strict in every other round.
        let is_strict = (number % self.round() + number / self.round()).is_multiple_of(2);
        (0..4).find_map(|_| {
            let writer = Writer { generator: &mut generator, definitions: Vec::new(), is_strict };
            let text = writer.game(nesting)?;
            dice_notation::parse(&text).ok()
        })
    }
}

fn forms() -> impl Iterator<Item = Form> {
    let of = |is_pool| move |&spellings| Form { spellings, is_pool };
    let either = || EITHER.iter().chain([&RECURSION]);
    VALUES.iter().chain(either()).map(of(false)).chain(POOLS.iter().chain(either()).map(of(true)))
}

/// The definition of a spelling, which may be empty, and its roll.
fn split(spelling: &str) -> (&str, &str) {
    spelling.split_once(";;").unwrap_or(("", spelling))
}

impl Nesting {
    fn recursions(self) -> impl Iterator<Item = Form> {
        [self.outer, self.inner].into_iter().filter(|form| form.spellings == RECURSION)
    }
}

impl Writer<'_> {
    fn game(mut self, nesting: Nesting) -> Option<String> {
        let roll = if nesting.recursions().next().is_some() {
            self.process(nesting)?
        } else {
            let nested = self.nested(nesting, Names::All)?;
            self.witnessed(nested, nesting.sharing)
        };
        Some(self.definitions.concat() + &roll)
    }

    /// The nesting, as a value.
    fn nested(&mut self, nesting: Nesting, names: Names) -> Option<String> {
        let Nesting { outer, hole, inner, sharing } = nesting;
        let want = Want { is_pool: outer.is_pool, holds: Holds::Numbers, names, sharing };
        let text = self.fill(outer, want, &mut |writer, at, want| match at == hole {
            true => {
                // The holes of a definition come first, and cannot read the roll's names.
                let (definition, roll) = split(inner.spellings[0]);
                let [apart, open] = [definition, roll].map(|text| text.matches(HOLES).count());
                let sharer = apart + writer.generator.below(open.max(1));
                let want = Want { is_pool: inner.is_pool, sharing, ..want };
                writer.fill(inner, want, &mut |writer, at, want| {
                    writer.inner_part(want, at == sharer)
                })
            }
            false if writer.is_strict && sharing == Sharing::Nothing => Some(writer.leaf(want)),
            false => {
                let sharing = writer.generator.pick(&SHARINGS);
                Some(writer.leaf(Want { sharing, ..want }))
            }
        })?;
        let questions =
            ["max(@)", "min(@)", "count(@>=2)", "matches(@)", "count(@)", "sum(@.keep_highest(2))"];
        Some(if outer.is_pool { self.generator.pick(&questions).replace('@', &text) } else { text })
    }

    /// A part of the inner form, which is now and then a third.
    fn inner_part(&mut self, want: Want, must_share: bool) -> Option<String> {
        if self.is_strict && (must_share || want.sharing == Sharing::Nothing) {
            return Some(self.leaf(Want { names: want.names.min(Names::Parameters), ..want }));
        }
        let fits = |form: &Form| form.spellings != RECURSION && form.is_pool == want.is_pool;
        if want.names != Names::None && want.holds == Holds::Numbers && self.generator.below(6) == 0
        {
            let form = self.generator.pick(&Vec::from_iter(forms().filter(fits)));
            return self.fill(form, want, &mut |writer, _, want| Some(writer.leaf(want)));
        }
        let is_plain = !must_share && self.generator.below(3) == 0;
        Some(self.leaf(if is_plain { Want { sharing: Sharing::Nothing, ..want } } else { want }))
    }

    /// Gives the names that a roll reads their dice, and may read them again beside it.
    fn witnessed(&mut self, roll: String, sharing: Sharing) -> String {
        let (mut names, mut parts) = (String::new(), Vec::new());
        let of_a_pool = ["max(X)", "min(X)", "count(X>=2)", "sorted(X)", "wins(X, d3)"];
        let all: [(&str, &[&str], &[&str]); 5] = [
            (
                "p",
                &["2d3", "2d2", "d3", "draw(2, d[1..3:2])", "3d2kh2", "(d2)d2", "d2+d3"],
                &of_a_pool,
            ),
            ("q", &["2d2", "d3", "d2+d2"], &of_a_pool),
            ("s", &["2d[{a},{a:2},{b}]"], &["symbols(X.keep_first(1), \"a\")"]),
            ("r", &["d2", "d3", "d2+0"], &["X"]),
            ("t", &["d2"], &["X"]),
        ];
        for (name, values, readers) in all {
            if roll.split(|letter: char| !letter.is_alphabetic()).any(|word| word == name) {
                names += &format!("let {name} = {}; ", self.generator.pick(values));
                let is_read = match self.is_strict {
                    true => sharing != Sharing::Nothing,
                    false => self.generator.below(3) > 0,
                };
                parts.extend(is_read.then(|| self.generator.pick(readers).replace('X', name)));
            }
        }
        parts.insert(self.generator.below(parts.len() + 1), roll);
        match self.generator.below(3) {
            0 if !parts.iter().any(|part| part.contains("sorted")) => names + &parts.join("-"),
            _ => format!("{names}tuple({})", parts.join(", ")),
        }
    }

    /// A process whose turn is the nesting, and that goes on for a few turns or until a roll stops it.
    fn process(&mut self, nesting: Nesting) -> Option<String> {
        let is_counted = nesting.sharing != Sharing::Nothing && self.generator.below(3) > 0;
        let (stops, next) = if is_counted { ("n<=0", "n-1") } else { ("d3>1", "0") };
        let mut turn = self.nested(nesting, Names::Parameters)?;
        let (mut r, mut p) = ("r", "p");
        if nesting.sharing == Sharing::Nothing {
            // Either the last turn reads no parameter, or the others have a `p` of their own.
            match self.generator.below(2) {
                0 => (r, p) = ("1", "2d2"),
                _ => turn = format!("(let p = 2d2; {turn})"),
            }
        }
        let (body, roll) = match nesting.outer.spellings[0].matches(HOLES).nth(nesting.hole) {
            _ if nesting.recursions().any(|call| call.is_pool) => {
                (format!("({r})d2 else {p}.keep_highest(abs({turn}))"), "max(G(1, d2, 2d2))")
            }
            Some("&") => {
                (format!("(min({r}, max({p})))d[{{a}},{{b}}] else {turn}"), "G(1, d2, 2d2)")
            }
            Some("^") => (format!("tuple({r}, max({p})) else {turn}"), "G(1, d2, 2d2)"),
            _ => (format!("{r}+max({p}) else {turn}"), "G(1, d2, 2d2)"),
        };
        self.definitions.push(format!("def G(n, r, p) = if {stops} then {body}; "));
        self.definitions.iter_mut().for_each(|text| *text = text.replace('N', next));
        Some(roll.into())
    }

    /// A spelling of a form in parentheses, with its holes filled.
    fn fill(
        &mut self,
        form: Form,
        whole: Want,
        part: &mut dyn FnMut(&mut Self, usize, Want) -> Option<String>,
    ) -> Option<String> {
        let spelling = self.generator.pick(form.spellings);
        let (definition, roll) = split(spelling);
        let (place, mut holes) = (self.definitions.len(), 0..);
        self.definitions.push(String::new());
        let parameters = if definition.contains('(') { Names::Parameters } else { Names::None };
        let [definition, roll] =
            [(definition, parameters), (roll, whole.names)].map(|(text, names)| {
                let (here, mut filled) = (Want { names, ..whole }, String::new());
                for letter in text.chars() {
                    match here.of_hole(letter) {
                        Some(want) => filled += &part(self, holes.next()?, want)?,
                        None if letter == 'F' => filled += &format!("f_{place}"),
                        None => filled.push(letter),
                    }
                }
                Some(filled)
            });
        self.definitions[place] =
            definition.map(|text| if text.is_empty() { text } else { text + "; " })?;
        Some(format!("({})", roll?))
    }

    fn leaf(&mut self, Want { is_pool, holds, names, sharing }: Want) -> String {
        let sharing = if names == Names::None { Sharing::Nothing } else { sharing };
        let leaves: &[&str] = match (holds, is_pool, sharing) {
            (Holds::Pairs, ..) => {
                return format!(
                    "tuple({}, 1)",
                    self.leaf(Want { is_pool: false, holds: Holds::Numbers, names, sharing })
                );
            }
            (Holds::Symbols, _, Sharing::Nothing) => &["2d[{a},{a:2},{b}]"],
            (Holds::Symbols, _, Sharing::Numbers) => &["(r)d[{a},{b}]"],
            (Holds::Symbols, _, Sharing::Pools) if names == Names::All => &["s"],
            (Holds::Symbols, _, Sharing::Pools) => &["(max(p))d[{a},{b}]"],
            (Holds::Numbers, true, Sharing::Nothing) => &["2d2", "d3", "2d3", "d2"],
            (Holds::Numbers, true, Sharing::Numbers) => {
                &["(r)d2", "(d2+d3).keep_highest(r)", "(t)d2"]
            }
            (Holds::Numbers, true, Sharing::Pools) => {
                &["p", "p", "p", "p.keep_lowest(1)", "p.reroll(1)", "q", "q"]
            }
            (Holds::Numbers, false, Sharing::Nothing) => &["1", "2", "2", "d2", "d2-1", "d3"],
            (Holds::Numbers, false, Sharing::Numbers) => &["r", "r", "r-1", "t"],
            (Holds::Numbers, false, Sharing::Pools) => {
                &["max(p)", "min(p)", "count(p>=2)", "max(q)"]
            }
        };
        let leaf = format!("({})", self.generator.pick(leaves));
        if names == Names::All { leaf } else { leaf.replace("(q", "(p").replace("(t", "(r") }
    }
}

impl Want {
    /// What a letter of a form takes, if it is a hole.
    fn of_hole(self, letter: char) -> Option<Self> {
        let (is_pool, holds) = match letter {
            '#' => (false, Holds::Numbers),
            '@' => (true, if self.is_pool { self.holds } else { Holds::Numbers }),
            '$' => (self.is_pool, self.holds),
            '~' => (false, self.holds),
            '&' => (false, Holds::Symbols),
            '?' => (true, Holds::Symbols),
            '^' => (false, Holds::Pairs),
            _ => return None,
        };
        Some(Self { is_pool, holds, ..self })
    }
}
