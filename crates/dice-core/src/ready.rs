//! Ready-made dice, as Rust items and by the names that follow `d:` in the notation.
//!
//! ```
//! use dice_core::{Roller, ready};
//!
//! assert_eq!(ready::by_name("d100p"), Some(ready::d100p()));
//! assert_eq!(Roller::scripted([100, 20, 6, 3]).total(&ready::d100p())?, 126);
//! # Ok::<(), dice_core::Error>(())
//! ```

use crate::die::kind::{Handful, Kind, keyed};
use crate::{Die, Exploding, Face, Result, Symbols, Value};

/// The ready-made die of this name, in any letter case.
pub fn by_name(name: &str) -> Option<Die> {
    ALL.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, make)| make())
}

/// Every ready-made die, with its name.
pub fn all() -> impl Iterator<Item = (&'static str, Die)> {
    ALL.iter().map(|(name, make)| (*name, make()))
}

/// The ready-made dice that stand for several, as rolls. Their dice can be kept, counted and seen
/// in a trace, which those inside a [`Die`] cannot.
///
/// ```
/// use dice_core::{Roller, ready};
///
/// let trace = Roller::scripted([5, 3, 1, 6]).roll(&ready::rolls::d4d6dl())?;
/// assert_eq!(trace.to_string(), "4d6dl: [5, 3, (1), 6] = 14");
/// let sixes = ready::rolls::d3d6().successes(6)?;
/// assert_eq!(Roller::scripted([6, 2, 6]).total(&sixes)?, 2);
/// # Ok::<(), dice_core::Error>(())
/// ```
pub mod rolls {
    use crate::Expr;

    /// `3d6`.
    pub fn d3d6() -> Expr {
        Expr::dice(3, super::d6()).expect("3d6 is valid")
    }

    /// `4d6dl`.
    pub fn d4d6dl() -> Expr {
        Expr::dice(4, super::d6()).and_then(|dice| dice.drop_lowest(1)).expect("4d6dl is valid")
    }
}

/// Defines a function for each die, and the table of them all.
macro_rules! dice {
    (
        standard { $($plain:ident $compounding:ident $sides:literal)* }
        penetrating { $($penetrating:ident $penetrating_sides:literal)* }
        $($(#[$doc:meta])* $function:ident $(as $name:literal)? = $make:expr;)*
    ) => {
        dice! {
            /// A die with one side. It still draws.
            d1 = Die::standard(1);
            $(#[doc = concat!("A standard die with ", $sides, " sides.")]
            $plain = Die::standard($sides);)*
            $(#[doc = concat!("A d", $sides, " that rolls again and adds on its top face.")]
            $compounding = Exploding::new($sides).build();)*
            $(#[doc = concat!("Hackmaster's penetrating d", $penetrating_sides, ".")]
            $penetrating = Exploding::new($penetrating_sides).penetrating().build();)*
            $($(#[$doc])* $function $(as $name)? = $make;)*
        }
    };
    ($($(#[$doc:meta])* $function:ident $(as $name:literal)? = $make:expr;)*) => {
        $($(#[$doc])*
        pub fn $function() -> Die {
            let die: Result<Die> = $make;
            keyed(die.expect("a ready-made die is valid"), dice!(@name $function $($name)?))
        })*

        const ALL: &[(&str, fn() -> Die)] = &[$((dice!(@name $function $($name)?), $function)),*];
    };
    (@name $function:ident) => { stringify!($function) };
    (@name $function:ident $name:literal) => { $name };
}

dice! {
    standard {
        d2 d2x 2  d3 d3x 3  d4 d4x 4  d5 d5x 5  d6 d6x 6  d7 d7x 7  d8 d8x 8  d9 d9x 9
        d10 d10x 10  d11 d11x 11  d12 d12x 12  d13 d13x 13  d14 d14x 14  d15 d15x 15
        d16 d16x 16  d17 d17x 17  d18 d18x 18  d19 d19x 19  d20 d20x 20  d24 d24x 24
        d30 d30x 30  d100 d100x 100  d1000 d1000x 1000  d10000 d10000x 10000
    }
    penetrating { d2p 2  d3p 3  d4p 4  d6p 6  d8p 8  d10p 10  d12p 12  d16p 16 }

    /// Hackmaster's penetrating d20, which steps down to [`d6p`].
    d20p = stepping_down(20, d6p());
    /// Hackmaster's penetrating d24, which steps down to [`d8p`].
    d24p = stepping_down(24, d8p());
    /// Hackmaster's penetrating d30, which steps down to [`d12p`].
    d30p = stepping_down(30, d12p());
    /// Hackmaster's penetrating d100, which steps down to [`d20p`].
    d100p = stepping_down(100, d20p());

    /// Rolemaster's open-ended d100: 96–100 adds a further roll, and 1–5 subtracts one.
    d100rm = Exploding::new(100).with_top(5).with_bottom(5).build();
    /// Rolemaster's high open-ended d100: 96–100 adds a further roll.
    d100ho = Exploding::new(100).with_top(5).build();
    /// Rolemaster's low open-ended d100: 1–5 subtracts a further roll.
    d100lo = Exploding::new(100).with_top(0).with_bottom(5).build();

    /// Always 0. It draws nothing.
    d0 = Ok(Die::constant(0));
    /// 0 to 9.
    d09 = Die::range(0, 9);
    /// Two d6, read as tens and ones.
    d66 = Ok(Die::of(Kind::Handful(Handful::TensAndOnes)));
    /// The sum of three d6, as one die. [`rolls::d3d6`] has them as three.
    d3d6 = Ok(Die::of(Kind::Handful(Handful::SumOfThree)));
    /// The best three of four d6, as one die. [`rolls::d4d6dl`] has them as four.
    d4d6dl = Ok(Die::of(Kind::Handful(Handful::BestThreeOfFour)));

    /// Heads is 1 and tails is 0.
    coin = with_texts([("heads", 1), ("tails", 0)]);
    /// The Fate die: −1, −1, 0, 0, 1, 1.
    fate as "dF" = Die::numeric([-1, -1, 0, 0, 1, 1]);
    /// The variant Fate die: four blanks, +1 and −1.
    variant_fate as "dFv" = Die::numeric([0, 0, 0, 0, 1, -1]);
    /// Backgammon's doubling cube.
    doubling = Die::numeric([2, 4, 8, 16, 32, 64]);
    /// The wargamer's averaging die: 2, 3, 3, 4, 4, 5.
    averaging = Die::numeric([2, 3, 3, 4, 4, 5]);
    /// Four points of the compass, each worth its bearing in degrees.
    compass4 = with_texts(["N", "E", "S", "W"].into_iter().zip((0..).step_by(90)));
    /// Eight points of the compass, each worth its bearing in degrees.
    compass8 = with_texts(
        ["N", "NE", "E", "SE", "S", "SW", "W", "NW"].into_iter().zip((0..).step_by(45))
    );
    /// Two `HIT` and four `arrow`.
    scatter = Die::with_faces([Face::new("HIT").with_count(2), Face::new("arrow").with_count(4)]);
    /// 2, 4, 6, 8, 10 and `MISFIRE`.
    blast = Die::with_faces(
        [2, 4, 6, 8, 10].map(Value::from).into_iter().chain(["MISFIRE".into()]).map(Face::new)
    );

    /// The 52 playing cards, as tuples of a rank from 2 to 14 and a suit: `clubs`, `diamonds`, `hearts` or `spades`.
    cards = Die::with_faces((2..=14).flat_map(|rank| {
        ["clubs", "diamonds", "hearts", "spades"].map(|suit| Face::new([Value::from(rank), suit.into()]))
    }));
    /// The Genesys boost die.
    gsys_boost = genesys("- - S SA AA A");
    /// The Genesys setback die.
    gsys_setback = genesys("- - F F T T");
    /// The Genesys ability die.
    gsys_ability = genesys("- S S SS A A SA AA");
    /// The Genesys difficulty die.
    gsys_difficulty = genesys("- F FF T T T TT FT");
    /// The Genesys proficiency die.
    gsys_proficiency = genesys("- S S SS SS A SA SA SA AA AA !");
    /// The Genesys challenge die.
    gsys_challenge = genesys("- F F FF FF T T FT FT TT TT ?");
    /// The force die, with `dark` and `light` points.
    gsys_force = genesys("D D D D D D DD L L LL LL LL");
}

fn stepping_down(sides: u64, into: Die) -> Result<Die> {
    Exploding::new(sides).penetrating().with_top_into(into).build()
}

fn with_texts(faces: impl IntoIterator<Item = (&'static str, i64)>) -> Result<Die> {
    Die::with_faces(faces.into_iter().map(|(text, value)| Face::new(value).with_text(text)))
}

/// A die from one word for each face, and one character for each symbol on it.
fn genesys(faces: &str) -> Result<Die> {
    const SYMBOLS: [(char, &str); 8] = [
        ('S', "success"),
        ('A', "advantage"),
        ('!', "triumph"),
        ('F', "failure"),
        ('T', "threat"),
        ('?', "despair"),
        ('D', "dark"),
        ('L', "light"),
    ];
    Die::with_faces(faces.split(' ').map(|face| {
        let counts = SYMBOLS.map(|(mark, name)| (name, face.matches(mark).count() as u64));
        Face::new(Symbols::from_iter(counts))
    }))
}
