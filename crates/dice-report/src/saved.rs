//! Whole files of text, in whichever encoding they were saved.

use std::io::Read;

use dice_core::ErrorKind;

use crate::error::{Error, Result};

/// Reads a file of JSON values, of at most so many mebibytes.
pub fn json(name: &str, file: &mut dyn Read, mebibytes: u64) -> Result<String> {
    let mut text = decoded(name, file, mebibytes)?;
    // Files that were joined have a byte order mark each. But inside a string the same character
    // is part of a value, and a face that has it is not the face that lacks it.
    if text.contains('\u{feff}') {
        let (mut is_quoted, mut is_escaped) = (false, false);
        text.retain(|c| {
            is_quoted ^= c == '"' && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            is_quoted || c != '\u{feff}'
        });
    }
    Ok(text)
}

/// Reads no more than it takes to know that a file is too large, since it may have no end.
pub fn bytes(name: &str, file: &mut dyn Read, mebibytes: u64) -> Result<Vec<u8>> {
    let (most, mut bytes) = (mebibytes << 20, Vec::new());
    if file.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        let message = format!("{name} is larger than {mebibytes} MiB");
        return Err(Error::of_kind(ErrorKind::Limit, message));
    }
    Ok(bytes)
}

/// Decodes UTF-16, where `unit` joins two bytes in the file's order.
pub fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    String::from_utf16_lossy(&Vec::from_iter(bytes.as_chunks().0.iter().copied().map(unit)))
}

fn decoded(name: &str, file: &mut dyn Read, mebibytes: u64) -> Result<String> {
    let bytes = bytes(name, file, mebibytes)?;
    // Without a byte order mark, UTF-16 shows by the zero beside its first letter.
    let mut text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => utf16(&bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => utf16(&bytes, u16::from_be_bytes),
        // What is not UTF-8 is most likely Windows-1252, whose letters are those of Latin-1.
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect()),
    };
    if text.contains('\0') {
        let error = Error::invalid(format!("{name} is not a text file"));
        return Err(error.with_hint("save a spreadsheet as CSV"));
    }
    // DOS ends a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\x1a').len());
    Ok(text)
}
