//! Telling a variable from a mistyped option, for a language in which both are keywords.

use std::borrow::Cow;

use dice_notation::Dialect;

use crate::{Request, Task, saved};

/// Those of the `names` that no roll or `.dice` file of a request has as a variable.
///
/// Nothing is parsed: a definition that no roll calls may have one, and so may a text that is faulty.
pub fn unmentioned(request: &Request, mut names: Vec<String>) -> Vec<String> {
    let files = request.files.iter().filter(|_| !matches!(request.task, Task::Fair(_)));
    let files = files.map(|file| {
        let mebibytes = (file.contents.len() as u64 >> 20) + 1;
        saved::text(&file.name, &mut saved::decode(&*file.contents), mebibytes).map(Cow::from)
    });
    for text in request.expressions.iter().map(|text| Ok(text.into())).chain(files) {
        // What is wrong with the file is the better thing to hear of.
        let Ok(text) = text else { return Vec::new() };
        // Python respells some letters of a keyword, such as `µ`, so only ASCII is sure to be missing.
        names.retain(|name| name.is_ascii() && !mentions(&text, request.dialect, name));
    }
    names
}

fn mentions(text: &str, dialect: Dialect, name: &str) -> bool {
    if dialect == Dialect::Native {
        return braced(text).any(|it| it == name);
    }
    // Other tools have many ways to write one, such as `@str`, `?{Str|3}` and `@{selected|str}`.
    let (text, name) = (text.to_ascii_lowercase(), name.to_ascii_lowercase());
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(&name).any(|(at, _)| {
        !text[..at].ends_with(is_in_word) && !text[at + name.len()..].starts_with(is_in_word)
    })
}

/// All that may be the name of a variable in a text of our own notation.
pub fn braced(text: &str) -> impl Iterator<Item = &str> {
    let insides = text.split('{').skip(1).filter_map(|rest| rest.split_once(['=', '}']));
    insides.map(|(inside, _)| inside.trim().trim_matches('"'))
}
