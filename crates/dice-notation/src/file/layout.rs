//! Cutting a file into entries, and finding its comments, before any of it is parsed.

use std::ops::Range;

use dice_core::{Error, ErrorKind, Result, Span};

use crate::lex::{fold, is_in_word};

/// What can only go on from the line before.
const CONTINUATIONS: [&str; 6] = ["then", "else", "when", ")", "]", "+"];

/// Every position is a byte of the file.
pub(super) struct Layout {
    /// The file with spaces in place of its comments, so that all else stays where it was.
    pub code: String,
    pub blocks: Vec<Block>,
}

/// A line that starts in the first column, and those that continue it.
pub(super) struct Block {
    /// From its first token to its last.
    pub range: Range<usize>,
    /// Where each `;` ends. A definition may follow any of them.
    pub semicolons: Vec<usize>,
    /// Its last comment that says anything, from the `#`.
    pub comment: Option<Range<usize>>,
}

/// What the scan is in the middle of.
#[derive(Default)]
pub(super) struct Scan {
    /// Where each `{variable}` so far is. One that is still open is empty.
    pub variables: Vec<Range<usize>>,
    brackets: Option<Brackets>,
    /// Within faces: how many brackets are open, and whether the `:` of a count has gone by.
    depth: usize,
    is_in_count: bool,
    /// The quote that opened a text.
    quote: Option<char>,
    is_escaped: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Brackets {
    /// `d["a]", "b"]` holds texts, and may hold comments.
    Faces,
    /// `[5" blade #2]` holds neither.
    Label,
    /// `{a#b}` or `{"a}b"}`.
    Variable,
}

impl Layout {
    /// The lines of `text` end in `\n`.
    pub fn of(text: &str) -> Result<Self> {
        let (mut code, mut blocks) = (String::with_capacity(text.len()), Vec::<Block>::new());
        // A comment in the first column heads what comes next, unless the entry goes on after it.
        let (mut scan, mut heading) = (Scan::default(), None);
        for line in text.split_inclusive('\n') {
            let (start, line_end) = (code.len(), code.len() + line.trim_end_matches('\n').len());
            let words = line.trim_start_matches(is_space);
            let first = start + line.len() - words.len();
            // Files that were joined have a byte order mark each, which indents nothing.
            let is_indented = text[start..first].contains(char::is_whitespace);
            let is_comment = words.starts_with(|c| fold(c) == '#');
            let hash = if words.is_empty() {
                None
            } else if is_comment && (!is_indented || !scan.hides_comments()) {
                Some(first)
            } else {
                if !is_indented {
                    refuse_continuation(words, first)?;
                    blocks.push(Block { range: first..first, semicolons: vec![], comment: None });
                    (scan, heading) = (Scan::default(), None);
                }
                let block = blocks.last_mut().ok_or_else(|| stray_indent(first..line_end))?;
                block.comment = heading.take().or(block.comment.take());
                let hash = scan.line(&text[first..line_end], first, &mut block.semicolons);
                block.range.end = text[..hash.unwrap_or(line_end)].trim_end_matches(is_space).len();
                hash
            };

            let comment = hash.unwrap_or(line_end)..line_end;
            code.push_str(&text[start..comment.start]);
            code.extend(std::iter::repeat_n(' ', comment.len()));
            code.push_str(&line[line_end - start..]);
            if !words_of(&text[comment.clone()]).is_empty() {
                match blocks.last_mut() {
                    Some(block) if is_indented || !is_comment => block.comment = Some(comment),
                    _ => heading = Some(comment),
                }
            }
        }
        Ok(Self { code, blocks })
    }
}

/// A comment without its `#`.
pub(super) fn words_of(comment: &str) -> &str {
    let mut characters = comment.chars();
    characters.next();
    characters.as_str().trim_matches(is_space)
}

impl Scan {
    pub fn after(variables: Vec<Range<usize>>) -> Self {
        Self { variables, ..Self::default() }
    }

    fn hides_comments(&self) -> bool {
        self.quote.is_some() || self.brackets.is_some_and(|open| open != Brackets::Faces)
    }

    /// Passes over a line that stands at `start`, and gives where its comment starts.
    pub fn line(&mut self, line: &str, start: usize, semicolons: &mut Vec<usize>) -> Option<usize> {
        for (at, typed) in line.char_indices() {
            if let Some(opening) = self.quote {
                // Curly quotes are ordinary characters between straight ones.
                let closes = if opening == '"' { typed == '"' } else { fold(typed) == '"' };
                self.quote = self.quote.filter(|_| self.is_escaped || !closes);
                self.is_escaped = typed == '\\' && !self.is_escaped;
                continue;
            }
            let (before, end) = (&line[..at], at + typed.len_utf8());
            match (self.brackets, fold(typed)) {
                (Some(Brackets::Faces | Brackets::Label), ']') => {
                    (self.brackets, self.depth, self.is_in_count) = (None, 0, false)
                }
                (Some(Brackets::Variable), '}') => {
                    self.brackets = self.is_in_count.then_some(Brackets::Faces);
                    self.variables.last_mut().into_iter().for_each(|open| open.end = start + end);
                }
                (Some(Brackets::Label), _) => {}
                (_, '"') => self.quote = Some(typed),
                (None, '[') if ends_in_die_sign(before) => self.brackets = Some(Brackets::Faces),
                (None, '[') => self.brackets = Some(Brackets::Label),
                // The braces of `d[{hit:2}:{n}]` are first symbols, and then a variable.
                (Some(Brackets::Faces), '(') => self.depth += 1,
                (Some(Brackets::Faces), '{') if !self.is_in_count => self.depth += 1,
                (Some(Brackets::Faces), ')' | '}') => self.depth = self.depth.saturating_sub(1),
                (Some(Brackets::Faces), sign @ (':' | ',')) if self.depth == 0 => {
                    self.is_in_count = sign == ':'
                }
                (None | Some(Brackets::Faces), '{') => {
                    self.brackets = Some(Brackets::Variable);
                    self.variables.push(start + at..start + at);
                }
                (None, ';') => semicolons.push(start + end),
                (None, '#') if is_label(before, &line[end..]) => {}
                (None | Some(Brackets::Faces), '#') => return Some(start + at),
                _ => {}
            }
        }
        None
    }
}

/// True of `2d`, and not of `sword`.
fn ends_in_die_sign(before: &str) -> bool {
    let mut last = before.trim_end_matches(is_space).chars().rev().map(fold);
    matches!(last.next(), Some('d' | 'D'))
        && !last.next().is_some_and(|c| c.is_alphabetic() || c == '_')
}

/// Whether a `#` stands between an operand and a text, as in `5#"Strength"`.
fn is_label(before: &str, after: &str) -> bool {
    let before = before.trim_end_matches(is_space);
    let last_word = before.rsplit(|c| !is_in_word(c)).next().unwrap_or_default();
    after.trim_start_matches(is_space).starts_with(|c| fold(c) == '"')
        && before.ends_with(|c| is_in_word(c) || ")]}\"!%".contains(fold(c)))
        && !is_continuation(last_word)
}

fn is_space(character: char) -> bool {
    fold(character).is_whitespace()
}

fn is_continuation(token: &str) -> bool {
    CONTINUATIONS.iter().any(|word| word.eq_ignore_ascii_case(token))
}

fn refuse_continuation(line: &str, start: usize) -> Result<()> {
    let word = line.split(|c| !is_in_word(c)).next().filter(|word| !word.is_empty());
    let Some(token) = word.or(line.get(..1)).filter(|token| is_continuation(token)) else {
        return Ok(());
    };
    Err(Error::new(ErrorKind::Syntax, format!("an entry cannot start with `{token}`"))
        .with_span(Span::new(start, start + token.len()))
        .with_hint("indent the line, so that it continues the one before"))
}

fn stray_indent(line: Range<usize>) -> Error {
    Error::new(ErrorKind::Syntax, "this line is indented, but there is no entry for it to continue")
        .with_span(Span::new(line.start, line.end))
        .with_hint("start each definition and each roll in the first column")
}
