//! Reads a trace back from its JSON, by rolling its notation again with its faces.

use dice_core::internals::json::Written;
use dice_core::internals::{ScriptedChoices, visible, words_against_symbols};
use dice_core::{Error, ErrorKind, Expr, Limits, Result, Rollable, Roller, Span, Trace, Value};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::Options;

const FORMAT: u32 = 1;

/// A trace that serde can read as well as write. It is written just as a [`Trace`] is.
///
/// Reading is [`TraceRecord::replay`] with the default [`Limits`], so it is as safe as rolling a
/// stranger's text. Writing refuses a trace that could not be read in that way.
///
/// ```
/// use dice_notation::stored::StoredTrace;
///
/// let trace = dice_notation::roll("2d6+1 # to hit", &mut dice_core::Roller::scripted([3, 5]))?;
/// let json = serde_json::to_string(&trace)?;
///
/// let StoredTrace(read) = serde_json::from_str(&json)?;
/// assert_eq!(read.to_string(), "2d6+1: [3, 5] + 1 = 9 # to hit");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredTrace(pub Trace);

/// What the JSON of a trace says, before it is checked. Read this in place of [`StoredTrace`] to
/// set the limits, to get a typed error, or for the trace of a [`Combined`](dice_core::Combined).
///
/// It holds the notation, the faces, the choices, the total, the name and the comment. The other fields follow
/// from those, and are not looked at.
///
/// ```
/// use dice_core::{ErrorKind, Limits};
/// use dice_notation::stored::TraceRecord;
///
/// let json = r#"{"format": 1, "notation": "3d6", "faces": [1, 2, 6], "total": 9}"#;
/// let record: TraceRecord = serde_json::from_str(json)?;
/// assert_eq!(record.replay(Limits::default())?.to_string(), "3d6: [1, 2, 6] = 9");
/// let error = record.replay(Limits::default().with_draws(2)).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Limit);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct TraceRecord {
    notation: String,
    faces: Vec<u64>,
    /// From 1.
    choices: Vec<usize>,
    total: Value,
    name: Option<String>,
    comment: Option<String>,
}

impl TraceRecord {
    /// Rolls the notation with the faces, and gives the trace its name and its comment.
    ///
    /// # Errors
    /// If the notation does not parse or passes a limit. It is [`ErrorKind::Invalid`] if the faces
    /// are too few, too many or not on the dice, or do not give the total.
    pub fn replay(&self, limits: Limits) -> Result<Trace> {
        let expr = parse(&self.notation, limits)?;
        self.replay_expr(expr.clone(), limits).or_else(|error| {
            let as_rolled =
                parse(&self.with_words_apart(&expr).ok_or_else(|| error.clone())?, limits);
            as_rolled.and_then(|expr| self.replay_expr(expr, limits)).map_err(|_| error)
        })
    }

    fn replay_expr(&self, mut expr: Expr, limits: Limits) -> Result<Trace> {
        if let Some(name) = &self.name {
            expr = expr.with_name(name.as_str());
        }
        if let Some(comment) = &self.comment {
            expr = expr.with_comment(comment.as_str());
        }
        self.roll(&expr, limits)
    }

    /// Rolls `roll` with the faces. A [`Combined`](dice_core::Combined) needs this, since its
    /// closure is not stored. The trace has the name and the comment of `roll`.
    ///
    /// ```
    /// use dice_core::{Combined, Limits, Roller, ready};
    /// use dice_notation::stored::TraceRecord;
    ///
    /// let doubles = Combined::new(vec![ready::d6(); 2], |dice| dice[0] == dice[1])?;
    /// let trace = Roller::seeded(1).roll(&doubles)?;
    /// let record: TraceRecord = serde_json::from_str(&serde_json::to_string(&trace)?)?;
    /// assert_eq!(record.replay_as(&doubles, Limits::default())?, trace);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`replay`](Self::replay), or if the notation is that of another roll.
    pub fn replay_as(&self, roll: &(impl Rollable + ?Sized), limits: Limits) -> Result<Trace> {
        let wanted = format!("{:#}", roll.subject().expr());
        // The same roll may be spelt another way, as `1d6` is.
        if wanted != self.notation && wanted != format!("{:#}", parse(&self.notation, limits)?) {
            let (stored, wanted) = (brief(&self.notation), brief(&wanted));
            return Err(invalid(format!("the stored roll is `{stored}`, not `{wanted}`")));
        }
        self.roll(roll, limits)
    }

    fn of(trace: &Trace) -> Self {
        let (notation, total) = (format!("{:#}", trace.expr()), trace.total().clone());
        let choices = trace.choices().map(|place| place + 1).collect();
        Self { notation, faces: trace.faces().collect(), choices, total, name: None, comment: None }
    }

    /// To an earlier release no symbols equalled a text, so `count(2d:gsys_ability="success")` was 0.
    /// This is the notation with each such word in a tuple, which means that still.
    fn with_words_apart(&self, expr: &Expr) -> Option<String> {
        let mut words = Vec::from_iter(words_against_symbols(expr).into_iter().map(Span::range));
        words.sort_by_key(|word| word.start);
        words.dedup();
        let (mut text, mut end) = (String::new(), 0);
        for word in &words {
            let (before, quoted) =
                (self.notation.get(end..word.start)?, &self.notation[word.clone()]);
            text.extend([before, "tuple(", quoted, ")"]);
            end = word.end;
        }
        (!words.is_empty()).then(|| text + &self.notation[end..])
    }

    fn roll(&self, roll: &(impl Rollable + ?Sized), limits: Limits) -> Result<Trace> {
        let script = ScriptedChoices::new(self.choices.iter().copied());
        let mut roller = Roller::scripted(self.faces.iter().copied())
            .with_limits(limits)
            .with_chooser(script.clone());
        let trace = roller.roll(roll)?;
        roller.source().finish().and(script.finish())?;
        if *trace.total() == self.total {
            return Ok(trace);
        }
        let [stored, rolled] = [&self.total, trace.total()].map(|total| brief(&total.to_string()));
        let error = invalid(format!("the stored total is {stored}, but the faces give {rolled}"));
        // Without its closure, a `Combined` gives the tuple of its parts.
        Err(match trace.total() {
            Value::Tuple(_) => {
                error.with_hint("the trace of a `Combined` needs `TraceRecord::replay_as`")
            }
            _ => error,
        })
    }
}

impl<'de> Deserialize<'de> for TraceRecord {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(expecting = "the object of a trace")]
        struct Fields {
            format: u32,
            notation: String,
            faces: Vec<u64>,
            #[serde(default)]
            choices: Vec<usize>,
            total: Written,
            exact: Option<Written>,
            name: Option<String>,
            comment: Option<String>,
        }

        let Fields { format, notation, faces, choices, total, exact, name, comment } =
            Fields::deserialize(deserializer)?;
        if format != FORMAT {
            let message = format!("the trace is stored in format {format}, not {FORMAT}");
            return Err(de::Error::custom(message));
        }
        Ok(Self {
            notation,
            faces,
            choices,
            total: total.with_exact::<D::Error>(exact)?,
            name,
            comment,
        })
    }
}

impl Serialize for StoredTrace {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let replayed = TraceRecord::of(&self.0).replay(Limits::default());
        replayed.map_err(|error| {
            ser::Error::custom(sentence("the trace could not be read back", &error))
        })?;
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for StoredTrace {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let replayed = TraceRecord::deserialize(deserializer)?.replay(Limits::default());
        replayed
            .map(Self)
            .map_err(|error| de::Error::custom(sentence("the trace does not replay", &error)))
    }
}

fn parse(notation: &str, limits: Limits) -> Result<Expr> {
    Options::default().with_limits(limits).for_stored_text().parse(notation)
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

/// An error of serde's is only a text, so the hint goes in that.
fn sentence(lead: &str, error: &Error) -> String {
    let hint = error.hint().map(|hint| format!("; {hint}")).unwrap_or_default();
    format!("{lead}: {}{hint}", error.message())
}

/// The start of a stranger's text, which may be of any length, to quote in a message.
fn brief(text: &str) -> String {
    const MOST: usize = 60;
    match text.char_indices().nth(MOST) {
        Some((end, _)) => format!("{}…", visible(&text[..end])),
        None => visible(text).to_string(),
    }
}
