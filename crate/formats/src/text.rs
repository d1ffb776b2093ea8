//! Bytes into text.

use alidade_message::{Message, Result, bail, msg};
use std::borrow::Cow;

/// UTF-8, or UTF-16 behind its byte-order mark, or else Windows-1252 with a warning.
pub fn decode<'a>(bytes: &'a [u8], warnings: &mut Vec<Message>) -> Result<Cow<'a, str>> {
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes).into(),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes).into(),
        _ => {
            let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
            str::from_utf8(bytes).map(Cow::from).unwrap_or_else(|_| {
                warnings.push(msg!(
                    "The text is not UTF-8, so it was read as Windows-1252. If letters look wrong, save it as UTF-8."
                ));
                yore::code_pages::CP1252.decode(bytes)
            })
        }
    };
    let head = &text.as_bytes()[..text.len().min(4096)];
    if head.iter().filter(|&&byte| byte < 9 || (14..26).contains(&byte)).count() > 1 + head.len() / 20 {
        bail!("unsupported_format", "It is not text, and not in any format that this version knows.");
    }
    Ok(text)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    String::from_utf16_lossy(&bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>())
}

/// What is inside the Markdown code fence that text copied from a chat comes in.
pub fn unfenced(text: &str) -> &str {
    let inside = || text.strip_prefix("```")?.trim_end().strip_suffix("```");
    inside().map_or(text, |inside| inside.trim_start_matches(char::is_alphanumeric))
}

/// The line and column of a byte, both from 1, under any kind of line end.
#[cold]
pub fn place(text: &str, at: usize) -> (usize, usize) {
    let (mut line, mut column, mut previous) = (1, 1, 0);
    for &byte in &text.as_bytes()[..at.min(text.len())] {
        match byte {
            b'\n' if previous == b'\r' => {}
            b'\n' | b'\r' => (line, column) = (line + 1, 1),
            0x80..0xc0 => {}
            _ => column += 1,
        }
        previous = byte;
    }
    (line, column)
}

/// The start of a value, for quoting in a message.
pub fn excerpt(text: &str) -> &str {
    text.char_indices().nth(40).map_or(text, |(end, _)| &text[..end])
}

/// The index of the first of three bytes at or after `from`, else the length. It tests eight bytes at a time.
#[inline(always)]
pub fn find(bytes: &[u8], mut from: usize, wanted: [u8; 3]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    while let Some(word) = bytes.get(from..).and_then(<[u8]>::first_chunk) {
        let word = u64::from_le_bytes(*word);
        let zeros = |byte: u8| {
            let rest = word ^ (ONES * u64::from(byte));
            rest.wrapping_sub(ONES) & !rest
        };
        let found = (zeros(wanted[0]) | zeros(wanted[1]) | zeros(wanted[2])) & (ONES << 7);
        if found != 0 {
            return from + found.trailing_zeros() as usize / 8;
        }
        from += 8;
    }
    (from..bytes.len()).find(|&at| wanted.contains(&bytes[at])).unwrap_or(bytes.len())
}
