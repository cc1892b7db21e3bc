//! Rolls as people first type them, such as `d20+5 with advantage against AC 15`.
//!
//! Nothing here is notation: a phrase is refused, and what it means is offered as a fix. Every word must be
//! understood, since a fix that left one out would answer another question. Where players differ, as on how
//! often `reroll 1s` rerolls, each reading is offered.

mod roll;
mod words;

use self::roll::Roll;
use self::words::Words;

/// Nobody types a longer one, and each of its readings is parsed.
const LONGEST: usize = 200;

const OPENINGS: &str = "what is|whats|what are|how often|how likely|is it|is|does|do|chance|chances|odds|\
    probability|average|of|that|to|i|you|my|roll|rolling|get|getting|throw|throwing|sum|total";

/// Words that change a roll or ask about it, and so cannot be left in a comment.
const RULES: &str = "advantage adv disadvantage dis disadv drop keep highest lowest best worst reroll rerolling \
    explode explodes exploding against vs versus beats beat twice times plus minus least most over under above \
    below more less successes hits count doubled halved half double doubles";

/// What a phrase, or a part of one, is in the notation.
#[derive(Clone, Default)]
pub struct Reading {
    pub text: String,
    /// What tells it from the other readings.
    pub effect: String,
}

/// Each thing that a phrase could mean, likeliest first.
pub fn readings(phrase: &str) -> Vec<Reading> {
    let read = |read: fn(&mut Words) -> Option<Vec<Reading>>| whole(phrase, OPENINGS, read);
    read(roll_first).or_else(|| read(question_first)).unwrap_or_default()
}

/// `d8 or d6 >= 5`. Each word of it is notation, in which `d8` is simply true.
pub fn shared_test(phrase: &str) -> Vec<Reading> {
    whole(phrase, OPENINGS, either_or_both).unwrap_or_default()
}

/// The `>=3` of `at least 3`, if the words say no more than that.
pub fn only_test(phrase: &str) -> Option<String> {
    whole(phrase, "is|being", test).map(|(sign, target)| format!("{sign}{target}"))
}

/// What `read` makes of a phrase after any of some `openings`, if it leaves no word.
fn whole<T>(phrase: &str, openings: &str, read: fn(&mut Words) -> Option<T>) -> Option<T> {
    let words = if phrase.len() > LONGEST { Vec::new() } else { words::cut(phrase) };
    let mut words = Words::new(&words);
    words.skip(openings);
    read(&mut words).filter(|_| words.is_empty())
}

/// Whether some words after a roll may be a part of its rules, as `vs AC 15` is and `fire damage` is not.
pub fn may_be_rules(words: &str) -> bool {
    let words = words::cut(words.get(..LONGEST).unwrap_or(words));
    words.iter().any(|word| word.contains(char::is_numeric) || is_rule(word))
}

/// Of a word in lower case.
pub fn is_rule(word: &str) -> bool {
    RULES.split(' ').any(|rule| rule == word)
}

impl Reading {
    fn new(text: String, effect: &str) -> Self {
        Self { text, effect: effect.into() }
    }

    /// Each of the `firsts` with each of the `seconds`.
    fn pairs(firsts: &[Self], seconds: &[Self], join: impl Fn(&str, &str) -> String) -> Vec<Self> {
        let pair = |first: &Self, second: &Self| {
            let effects = [&*first.effect, &second.effect].into_iter().filter(|it| !it.is_empty());
            Self {
                text: join(&first.text, &second.text),
                effect: Vec::from_iter(effects).join(" and "),
            }
        };
        firsts.iter().flat_map(|first| seconds.iter().map(|second| pair(first, second))).collect()
    }
}

/// `3d6`, and then perhaps `at least 10`, `counting 5+` or `beats d20`.
fn roll_first(words: &mut Words) -> Option<Vec<Reading>> {
    let roll = Roll::read(words)?;
    if words.is_empty() {
        return Some(roll.readings());
    }
    if let Some(difficulty) = words.attempt(difficulty) {
        return Some(asked(&roll.afterthoughts(words), &[(format!("sum(_)>={difficulty}"), "")]));
    }
    if let Some(test) = words.attempt(counted) {
        let roll = roll.afterthoughts(words);
        return roll.pool().map(|_| asked(&roll, &[(format!("count(_{test})"), "")]));
    }
    words.skip("is|being|to|rolls|roll|rolling|gives|gets|get|for|needs|needing");
    if let Some((sign, target)) = words.attempt(test) {
        let roll = roll.afterthoughts(words);
        let mut ways = vec![(format!("sum(_){sign}{target}"), "")];
        if roll.pool().is_some_and(|(count, sides)| count > 1 && target <= sides) {
            ways[0].1 = "for the total";
            ways.push((format!("count(_{sign}{target})"), "to count the dice"));
        }
        return Some(asked(&roll, &ways));
    }
    let signs: &[_] = match words.eat("vs .|vs|versus|against|opposed by") {
        Some(()) => &[(">", "for the chance to be higher"), (">=", "to win ties too")],
        None => &[(words.attempt(sign)?, "")],
    };
    let others = match words.attempt(Roll::read) {
        Some(other) => asked(&other, &[("sum(_)".into(), "")]),
        None => vec![Reading::new(words.number()?.to_string(), "")],
    };
    let ours = asked(
        &roll,
        &Vec::from_iter(signs.iter().map(|(sign, effect)| (format!("sum(_){sign}"), *effect))),
    );
    Some(Reading::pairs(&ours, &others, |ours, theirs| [ours, theirs].concat()))
}

/// `at least one 6 in 4d6`, `10 or more on 3d6` or `doubles with 2d6`.
fn question_first(words: &mut Words) -> Option<Vec<Reading>> {
    let on = |words: &mut Words| {
        words.eat("on|in|with|from|out of|among|when rolling").and_then(|()| Roll::read(words))
    };
    let of_pool = |words: &mut Words, way: String| {
        let roll = on(words)?;
        roll.pool().map(|_| asked(&roll, &[(way, "")]))
    };
    let sets = |words: &mut Words| {
        let size = words
            .eat("doubles|a double|a pair")
            .map(|()| 2)
            .or_else(|| words.eat("triples").map(|()| 3));
        let size = size.or_else(|| words.number().filter(|_| words.eat("of a kind").is_some()))?;
        of_pool(words, format!("matches(_)>={size}"))
    };
    let so_many = |words: &mut Words| {
        let ((sign, count), face) = (test(words)?, words.face()?);
        of_pool(words, format!("count(_={face}){sign}{count}"))
    };
    let how_many = |words: &mut Words| {
        counted(words).and_then(|test| of_pool(words, format!("count(_{test})")))
    };
    let total = |words: &mut Words| {
        let (sign, target) = words.attempt(test).or_else(|| Some(("=", words.face()?)))?;
        let roll = on(words)?;
        let mut ways = vec![(format!("sum(_){sign}{target}"), "")];
        if roll.pool().is_some_and(|(count, sides)| count > 1 && target <= sides) {
            ways[0].1 = "for the total";
            ways.push((format!("count(_{sign}{target})>=1"), "for any one die"));
        }
        Some(asked(&roll, &ways))
    };
    let against = |words: &mut Words| {
        let difficulty = difficulty(words)?;
        Some(asked(&on(words)?, &[(format!("sum(_)>={difficulty}"), "")]))
    };
    (words.attempt(sets).or_else(|| words.attempt(so_many)).or_else(|| words.attempt(how_many)))
        .or_else(|| words.attempt(total))
        .or_else(|| words.attempt(against))
}

fn either_or_both(words: &mut Words) -> Option<Vec<Reading>> {
    words.skip("either|both");
    let first = Roll::read(words)?;
    let is_either = words.eat("or").map(|()| true).or_else(|| words.eat("and").map(|()| false))?;
    let second = Roll::read(words)?;
    words.skip("is|are|rolls|roll");
    let (sign, target) = test(words)?;
    let join = |way: &str, effect: &str| {
        let way = [Reading::new(way.into(), effect)];
        let begun = Reading::pairs(&way, &first.readings(), |way, roll| way.replacen('_', roll, 1));
        Reading::pairs(&begun, &second.readings(), |way, roll| way.replacen('_', roll, 1))
    };
    let each = |word: &str| format!("sum(_){sign}{target} {word} sum(_){sign}{target}");
    Some(match is_either {
        true => join(&each("or"), "for either one"),
        false => [
            join(&each("and"), "for each of them"),
            join(&format!("sum(_+_){sign}{target}"), "for their total"),
        ]
        .concat(),
    })
}

/// Each of some `ways` to ask about a roll, which stands at their `_`.
fn asked(roll: &Roll, ways: &[(String, &str)]) -> Vec<Reading> {
    let ways = Vec::from_iter(ways.iter().map(|(way, effect)| Reading::new(way.clone(), effect)));
    // In `count(5d6!>=5)` the test would be that of the explosion.
    let is_open = |roll: &str, way: &str| roll.contains(['!', 'r']) && way.starts_with("count");
    Reading::pairs(&roll.readings(), &ways, |roll, way| match is_open(roll, way) {
        true => way.replace('_', &format!("({roll})")),
        false => way.replace('_', roll),
    })
}

/// The 15 of `against AC 15`, which a roll must meet.
fn difficulty(words: &mut Words) -> Option<u32> {
    words.skip("to|hit|hits|hitting|beat|beats|pass|meet|against|vs .|vs|versus|a|an");
    words.eat("ac|dc|tn|armor class|armour class")?;
    words.skip("of");
    words.number()
}

/// The test of `hits on 5+` or `count the sixes`.
fn counted(words: &mut Words) -> Option<String> {
    words.skip("and|then|with");
    words.eat("count|counting|how many|number of|successes|success|hits|hitting|succeeding")?;
    words.skip("successes|hits|dice|on|of|at|are");
    let (sign, face) = words.attempt(test).or_else(|| Some(("=", words.faces()?)))?;
    Some(format!("{sign}{face}"))
}

/// `at least 10`, `10 or more` or `10+`.
fn test(words: &mut Words) -> Option<(&'static str, u32)> {
    if let Some(sign) = sign(words) {
        // The 2 of `beats 2 d6` is no target.
        return { *words }.dice().is_none().then(|| Some((sign, words.face()?)))?;
    }
    let target = words.face()?;
    let is_more = words.eat("+|or more|or higher|or above|or greater|and up|and above");
    let sign = is_more
        .map(|()| ">=")
        .or_else(|| words.eat("or less|or lower|or under|or below|or fewer").map(|()| "<="));
    Some((sign?, target))
}

fn sign(words: &mut Words) -> Option<&'static str> {
    const SIGNS: [(&str, &str); 5] = [
        (">=", ">=|at least|meets or beats|beats or ties|ties or beats|equal to or over"),
        ("<=", "<=|at most|no more than|equal to or under|equal or under|at or under"),
        (">", ">|beats|beat|beating|exceeds|over|above|more than|higher than|greater than"),
        ("<", "<|under|below|less than|lower than|fewer than|loses to"),
        ("=", "=|exactly|equals|equal to|ties with|ties"),
    ];
    SIGNS.into_iter().find(|(_, phrases)| words.eat(phrases).is_some()).map(|(sign, _)| sign)
}
