//! Text into cells. The `csv` crate does not say whether a cell was quoted, which is what tells an empty text from
//! null and a code from a number, and it takes a quote that is never closed for the rest of the file.

use crate::text::{find, place};
use alidade_message::{Error, Result, error};
use std::borrow::Cow;

pub struct Cell<'a> {
    /// Without quotes, or without the spaces round it if it had none.
    pub text: Cow<'a, str>,
    pub is_quoted: bool,
}

#[derive(Clone, Copy)]
pub struct Records<'a> {
    pub text: &'a str,
    pub at: usize,
    pub delimiter: u8,
}

impl<'a> Records<'a> {
    pub fn line(&self) -> usize {
        place(self.text, self.at).0
    }

    /// Puts the next record in `cells`, or says that there is none.
    pub fn next(&mut self, cells: &mut Vec<Cell<'a>>) -> Result<bool> {
        let bytes = self.text.as_bytes();
        cells.clear();
        if self.at >= bytes.len() {
            return Ok(false);
        }
        loop {
            self.skip_spaces();
            let quoted = if bytes.get(self.at) == Some(&b'"') { self.quoted()? } else { None };
            cells.push(quoted.unwrap_or_else(|| {
                let start = self.at;
                self.at = find(bytes, start, [self.delimiter, b'\n', b'\r']);
                Cell { text: self.text[start..self.at].trim_ascii().into(), is_quoted: false }
            }));
            let end = bytes.get(self.at).copied().unwrap_or(b'\n');
            self.at += 1 + usize::from(end == b'\r' && bytes.get(self.at + 1) == Some(&b'\n'));
            if end == b'\n' || end == b'\r' {
                return Ok(true);
            }
            crate::limits::check_table(0, cells.len())?;
        }
    }

    #[inline]
    fn skip_spaces(&mut self) {
        while self.text.as_bytes().get(self.at) == Some(&b' ') {
            self.at += 1;
        }
    }

    /// `None` when the quotes are just part of a cell, as in `"Big" Ben`.
    fn quoted(&mut self) -> Result<Option<Cell<'a>>> {
        let (bytes, open) = (self.text.as_bytes(), self.at);
        let (mut close, mut has_pairs) = (find(bytes, open + 1, [b'"'; 3]), false);
        while bytes.get(close + 1) == Some(&b'"') {
            (close, has_pairs) = (find(bytes, close + 2, [b'"'; 3]), true);
        }
        let inside = &self.text[open + 1..close];
        self.at = close + 1;
        self.skip_spaces();
        let ends_cell = bytes.get(self.at).is_none_or(|byte| [self.delimiter, b'\n', b'\r'].contains(byte));
        if ends_cell && close < bytes.len() {
            let text = if has_pairs { inside.replace("\"\"", "\"").into() } else { inside.into() };
            return Ok(Some(Cell { text, is_quoted: true }));
        }
        self.at = open;
        if close == bytes.len() || inside.contains(['\n', '\r']) { Err(self.unclosed()) } else { Ok(None) }
    }

    #[cold]
    fn unclosed(&self) -> Error {
        let (line, column) = place(self.text, self.at);
        error!(
            "invalid_file",
            "The quote that opens at line {line}, column {column} is never closed: the file is damaged or incomplete.",
            line = line,
            column = column
        )
    }
}

/// Whether a record holds nothing. `""` is a value, unless every cell is written so.
pub fn is_blank(cells: &[Cell], quotes_all: bool) -> bool {
    cells.iter().all(|cell| cell.text.is_empty() && (quotes_all || !cell.is_quoted))
}
