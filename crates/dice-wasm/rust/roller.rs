//! Rolling with no request. JavaScript holds each generator, which so outlives a trap, and only the last rolls are held here.

use std::cell::RefCell;

use dice_core::internals::{is_plain, seeded_with, words_of};
use dice_core::{Chooser, Error, ErrorKind, Seeded};
use dice_report::internals::{
    self, Fault, Given, Inline, Reader, Reading, Rolled, Sheet, Source, Start, Thrower,
    read_options,
};
use dice_report::{Format, Limits};
use wasm_bindgen::prelude::*;

use crate::{Thrown, json, spell};

/// JavaScript rounds a larger number.
const MOST_EXACT: u64 = (1 << 53) - 1;

#[wasm_bindgen]
extern "C" {
    /// What a roller asks of its caller, and tells it. No method throws.
    #[wasm_bindgen(typescript_type = "{
        whole(name: string): number;
        text(): string | undefined;
        names(): string[];
        draw(sides: bigint): bigint;
        add(sides: number, face: number, value: number, marks: number): void;
    }")]
    #[derive(Clone)]
    pub type Host;

    /// The value of a variable, or NaN unless that is a whole number.
    #[wasm_bindgen(method)]
    fn whole(this: &Host, name: &str) -> f64;

    /// What it was instead: a text, or a NUL and the name of a type that is of no use.
    #[wasm_bindgen(method)]
    fn text(this: &Host) -> Option<String>;

    #[wasm_bindgen(method)]
    fn names(this: &Host) -> Vec<String>;

    /// A face, or 0 to stop.
    #[wasm_bindgen(method)]
    fn draw(this: &Host, sides: u64) -> u64;

    /// Takes a die, whose marks are bits in the order of its record. An array would take longer to pass than the roll took.
    #[wasm_bindgen(method)]
    fn add(this: &Host, sides: f64, face: f64, value: f64, marks: u8);
}

thread_local! {
    static LAST: RefCell<Vec<Inline<Rolled>>> = const { RefCell::new(Vec::new()) };
}

/// Saved rolls, by name.
#[wasm_bindgen]
pub struct Macros(internals::Macros);

/// A roll that has been read.
#[wasm_bindgen]
pub struct Parsed(internals::Parsed);

/// How one roller reads texts and rolls them.
#[wasm_bindgen]
pub struct Desk {
    reader: Reader,
    thrower: Thrower,
    host: Host,
}

#[wasm_bindgen]
impl Macros {
    /// Each name, and each text.
    #[wasm_bindgen(constructor)]
    pub fn new(heads: Vec<String>, texts: Vec<String>) -> Self {
        Self(heads.into_iter().zip(texts).collect())
    }
}

#[wasm_bindgen]
impl Parsed {
    /// Its notation, and the variables that it still lacks.
    pub fn describe(&self) -> Result<String, Thrown> {
        json(&(self.0.expr().to_string(), self.0.expr().variables()))
    }
}

#[wasm_bindgen]
impl Desk {
    /// From the JSON of a [`Reading`].
    #[wasm_bindgen(constructor)]
    pub fn new(reading: &str, host: Host) -> Result<Self, Thrown> {
        let reading: Reading = read_options(reading)?;
        let source = Source::Seeded(Start::Seed(0).generator());
        let thrower = Thrower::new(source, &reading.limits, chooser(&reading.limits));
        Ok(Self { reader: Reader::new(reading, spell)?, thrower, host })
    }

    /// Reads a text, to be rolled later.
    pub fn parse(&self, text: &str, macros: &Macros) -> Result<Parsed, Thrown> {
        Ok(Parsed(self.reader.read(text, &self.host, &macros.0)?))
    }

    /// Goes on with the generator of some words, or with the host's if there are none.
    pub fn resume(&mut self, words: &[u32]) {
        *self.thrower.source_mut() = match words {
            [] => {
                let host = self.host.clone();
                Source::Own(Box::new(move |sides| draw(&host, sides)))
            }
            words => Source::Seeded(seeded(words)),
        };
    }

    /// One of the words that its generator has come to. Only the first four ever change.
    pub fn word(&self, at: usize) -> u32 {
        match self.thrower.source() {
            Source::Seeded(seeded) => word(seeded, at),
            Source::Own(_) => 0,
        }
    }

    /// Rolls a text, or the roll at its front. It gives the total, or NaN if there is more to be said.
    pub fn roll(&mut self, text: &str, is_front: bool, macros: &Macros) -> Result<f64, Thrown> {
        let read = if is_front { Reader::read_front } else { Reader::read };
        let parsed = read(&self.reader, text, &self.host, &macros.0)?;
        self.roll_one(&parsed)
    }

    /// The same for a roll that has been read. It gives nothing if that must be read again.
    pub fn roll_parsed(&mut self, parsed: &Parsed) -> Result<Option<f64>, Thrown> {
        self.reader.bind(&parsed.0, &self.host).map(|it| self.roll_one(&it)).transpose()
    }

    /// Rolls those of a sentence. It gives the start and the end of each, as JavaScript counts, with any fault.
    pub fn roll_inline(&mut self, sentence: &str, macros: &Macros) -> Result<String, Thrown> {
        let parsed = self.reader.read_sentence(sentence, &self.host, &macros.0)?;
        let all = self.thrower.roll_inline(&self.reader, parsed);
        let place = |byte: usize| sentence[..byte].encode_utf16().count();
        let spans = all.iter().map(|(at, made)| {
            (place(at.start), place(at.end), made.as_ref().err().cloned().map(Fault::from))
        });
        let spans = json(&Vec::from_iter(spans));
        LAST.set(all);
        spans
    }

    /// Gives the host each die of one of the last rolls. It gives false at one that has more to it than the host takes.
    pub fn last_dice(&self, place: usize) -> bool {
        last(place, |rolled| {
            rolled.trace().dice().all(|die| {
                let is_simple = is_plain(&die) && die.text().is_none() && die.sides() <= MOST_EXACT;
                let Some(value) = exact(die.value()).filter(|_| is_simple) else { return false };
                let marks = [
                    die.is_kept(),
                    die.is_added(),
                    die.is_exploded(),
                    die.is_critical_success(),
                    die.is_critical_failure(),
                    die.is_success(),
                    die.is_failure(),
                ];
                let marks = marks.iter().rev().fold(0, |all, &mark| 2 * all + u8::from(mark));
                self.host.add(die.sides() as f64, die.face() as f64, value, marks);
                true
            })
        })
    }
}

impl Desk {
    fn roll_one(&mut self, parsed: &internals::Parsed) -> Result<f64, Thrown> {
        let rolled = self.thrower.roll(&self.reader, parsed)?;
        let total = exact(rolled.trace().total()).filter(|_| rolled.doubts().is_empty());
        LAST.with_borrow_mut(|last| {
            last.clear();
            last.push((0..0, Ok(rolled)));
        });
        Ok(total.unwrap_or(f64::NAN))
    }
}

/// The words of a generator, from the JSON of a [`Start`].
#[wasm_bindgen]
pub fn generator(options: &str) -> Result<Vec<u32>, Thrown> {
    let seeded = read_options::<Start>(options)?.generator();
    Ok((0..8).map(|at| word(&seeded, at)).collect())
}

/// The JSON that stores the generator of some words.
#[wasm_bindgen]
pub fn stored(words: &[u32]) -> Result<String, Thrown> {
    json(&seeded(words))
}

/// The record of one of the last rolls, and its warnings.
#[wasm_bindgen]
pub fn last_record(place: usize) -> Result<String, Thrown> {
    last(place, |rolled| json(&(rolled.trace(), rolled.doubts())))
}

/// It for a reader, in at most so many characters. The formats are text, Markdown, steps and compact, from 0.
#[wasm_bindgen]
pub fn last_line(place: usize, format: usize, room: usize) -> Option<String> {
    let format = *[Format::Text, Format::Markdown, Format::Steps, Format::Compact].get(format)?;
    last(place, |rolled| rolled.line(format, room))
}

impl Sheet for Host {
    fn get(&self, name: &str) -> Option<Given> {
        let whole = self.whole(name);
        if !whole.is_nan() {
            return Some(Given::Number((whole as i64).into()));
        }
        let text = self.text()?;
        let kind = text.strip_prefix('\0');
        Some(kind.map_or_else(|| Given::of_text(&text), |kind| Given::Other(kind.into())))
    }

    fn names(&self) -> Vec<String> {
        Host::names(self)
    }
}

fn last<T>(place: usize, read: impl FnOnce(&Rolled) -> T) -> T {
    LAST.with_borrow(|last| read(last[place].1.as_ref().expect("it was rolled")))
}

fn draw(host: &Host, sides: u64) -> dice_core::Result<u64> {
    Some(host.draw(sides))
        .filter(|&face| face > 0)
        .ok_or_else(|| Error::new(ErrorKind::Cancelled, "the generator threw"))
}

fn exact(value: &dice_core::Value) -> Option<f64> {
    value.as_i64().filter(|whole| whole.unsigned_abs() <= MOST_EXACT).map(|whole| whole as f64)
}

fn seeded(words: &[u32]) -> Seeded {
    let whole = |words: &[u32]| words.iter().fold(0, |all, &word| all << 32 | u128::from(word));
    seeded_with([whole(&words[..4]), whole(&words[4..])])
}

fn word(seeded: &Seeded, at: usize) -> u32 {
    (words_of(seeded)[at / 4] >> (96 - 32 * (at % 4))) as u32
}

#[cfg(feature = "whole")]
fn chooser(limits: &Limits) -> impl Chooser + use<> {
    dice_odds::BestPlay::new(internals::options_of(limits))
}

#[cfg(not(feature = "whole"))]
fn chooser(_limits: &Limits) -> impl Chooser + use<> {
    |_: &dice_core::Decision| {
        Err(Error::new(ErrorKind::Invalid, "this roller only rolls, and cannot make a choice"))
    }
}
