//! Lines of JSON that are safe to show on a terminal.

use std::io::{self, Write};

use dice_core::internals::is_hidden;
use serde::Serialize;

/// The `format` of every record. Records only ever gain fields, which leaves it as it is.
pub const FORMAT: u32 = 1;

/// Writes `record` and a line end.
pub fn write_line(out: &mut (impl Write + ?Sized), record: &impl Serialize) -> io::Result<()> {
    record.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, TerminalSafe))?;
    out.write_all(b"\n")
}

/// JSON must escape only the controls below the space. This escapes the others too.
struct TerminalSafe;

impl serde_json::ser::Formatter for TerminalSafe {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.is_ascii() && !text.contains('\x7f') {
            return out.write_all(text.as_bytes());
        }
        text.chars().try_for_each(|c| match is_hidden(c) {
            true => write!(out, "\\u{:04x}", u32::from(c)),
            false => write!(out, "{c}"),
        })
    }
}
