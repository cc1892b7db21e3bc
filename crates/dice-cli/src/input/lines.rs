//! Expressions one to a line, in a file as any editor saves it.

use std::io::{self, BufRead, Read};

use dice_core::{Error, Limit, Limits};

use crate::failure::{self, Result};

/// Reads a line at a time, so that a program can hold a conversation through a pipe.
pub struct Lines<'a> {
    input: Box<dyn BufRead + 'a>,
    /// The most bytes in a line.
    longest: u64,
    number: usize,
}

impl<'a> Lines<'a> {
    pub fn new(mut input: impl BufRead + 'a, longest: Option<u64>) -> io::Result<Self> {
        // UTF-16, which is what `>` writes in Windows PowerShell.
        let input: Box<dyn BufRead> = match input.fill_buf()? {
            [0xff, 0xfe, ..] => Box::new(from_utf16(input, u16::from_le_bytes)?),
            [0xfe, 0xff, ..] => Box::new(from_utf16(input, u16::from_be_bytes)?),
            _ => Box::new(input),
        };
        let longest = longest.unwrap_or(Limits::default().text() as u64);
        Ok(Self { input, longest, number: 0 })
    }

    /// The number of the line last read, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The next line that is neither blank nor a `#` comment, or what is wrong with it.
    pub fn next_expression(&mut self) -> io::Result<Option<Result<String>>> {
        // Room for a byte order mark and a line end.
        let most = self.longest.saturating_add(5);
        loop {
            let mut line = Vec::new();
            if self.input.by_ref().take(most).read_until(b'\n', &mut line)? == 0 {
                return Ok(None);
            }
            self.number += 1;
            if line.len() as u64 == most && !line.ends_with(b"\n") {
                // The line may have no end, so nothing after it is read.
                self.input = Box::new(io::empty());
                let message = format!("the text is more than {} bytes long", self.longest);
                let error = Error::over(Limit::Text, message).with_hint("raise `--max-text`");
                return Ok(Some(Err(error.into())));
            }
            let Ok(line) = String::from_utf8(line) else {
                let error = failure::invalid("the text is not UTF-8");
                return Ok(Some(Err(error.with_hint("save the file as UTF-8"))));
            };
            let text = line.trim_start_matches('\u{feff}').trim();
            if text.contains('\r') {
                let error = failure::invalid("the lines end in a lone carriage return");
                return Ok(Some(Err(error.with_hint("save the file with LF or CRLF line ends"))));
            }
            if !text.is_empty() && !text.starts_with('#') {
                return Ok(Some(Ok(text.into())));
            }
        }
    }
}

fn from_utf16(mut input: impl Read, unit: fn([u8; 2]) -> u16) -> io::Result<io::Cursor<String>> {
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes)?;
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    Ok(io::Cursor::new(String::from_utf16_lossy(&units)))
}
