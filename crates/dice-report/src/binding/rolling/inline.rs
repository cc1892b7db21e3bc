//! Finding the `[[2d6]]` in a sentence.

use std::ops::Range;

/// Each, with its brackets. One that is never closed is no roll, and nor is any that follows it.
pub fn inline_rolls(sentence: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + sentence[at..].find("[[")?;
        at = start + length(&sentence[start..])?;
        Some(start..at)
    })
}

/// Brackets nest, as in `[[2d6[fire]]]`, and those in a text do not count.
fn length(text: &str) -> Option<usize> {
    let (mut depth, mut is_quoted, mut bytes) = (0_usize, false, text.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match (byte, is_quoted) {
            (b'"', _) => is_quoted = !is_quoted,
            (b'\\', true) => _ = bytes.next(),
            (b'[', false) => depth += 1,
            (b']', false) if depth <= 2 && text[at..].starts_with("]]") => return Some(at + 2),
            (b']', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    #[test]
    fn brackets_nest_and_texts_hide_them() {
        let sentence = r#"é [[2d6[fire]]], [x] [[d["]]\"",1]]] [[a]b]] [[d4"#;
        let found = Vec::from_iter(super::inline_rolls(sentence).map(|it| &sentence[it]));
        assert_eq!(found, ["[[2d6[fire]]]", r#"[[d["]]\"",1]]]"#, "[[a]b]]"]);
    }
}
