//! Bytes into text.

use crate::encoding::Charset;
use alidade_message::{Message, Result, bail, msg, require_engine};
use std::borrow::Cow;

/// UTF-8 if the bytes are that, else what a byte-order mark or an XML declaration says, else a guess, with a warning.
/// `chosen` goes before all but the mark.
pub fn decode<'a>(bytes: &'a [u8], chosen: Option<&str>, warnings: &mut Vec<Message>) -> Result<Cow<'a, str>> {
    let unmarked = bytes.strip_prefix(b"\xef\xbb\xbf");
    let text = match str::from_utf8(unmarked.unwrap_or(bytes)) {
        Ok(text) if unmarked.is_some() || (chosen.is_none() && !bytes.iter().take(2).any(|&byte| byte == 0)) => {
            text.into()
        }
        _ => decode_other(bytes, chosen, warnings)?,
    };
    let head = &text.as_bytes()[..text.len().min(4096)];
    if head.iter().filter(|&&byte| byte < 9 || (14..26).contains(&byte)).count() > 1 + head.len() / 20 {
        bail!("unsupported_format", "It is not text, and not in any format that this version knows.");
    }
    Ok(text)
}

fn decode_other<'a>(bytes: &'a [u8], chosen: Option<&str>, warnings: &mut Vec<Message>) -> Result<Cow<'a, str>> {
    require_engine!();
    let (mark, bytes) =
        encoding_rs::Encoding::for_bom(bytes).map_or((None, bytes), |(mark, size)| (Some(mark), &bytes[size..]));
    let charset = match (mark, chosen, bytes) {
        (Some(mark), ..) if mark != encoding_rs::UTF_8 => Charset::Web(mark),
        (_, Some(chosen), _) => Charset::chosen(chosen)?,
        (_, _, [b'\t'..=b'~', 0, b'\t'..=b'~', 0, ..]) => Charset::Web(encoding_rs::UTF_16LE),
        (_, _, [0, b'\t'..=b'~', 0, b'\t'..=b'~', ..]) => Charset::Web(encoding_rs::UTF_16BE),
        _ => declared_in_xml(bytes).or_else(|| Charset::if_utf8([bytes].into_iter())).unwrap_or_else(|| {
            let guess = Charset::guess(bytes.split(|&byte| byte == b'\n'));
            warnings.push(assumed(guess));
            guess
        }),
    };
    let text = charset.decode(bytes);
    if text.contains('\u{fffd}') {
        warnings.push(garbled(charset));
    }
    Ok(text)
}

pub fn assumed(charset: Charset) -> Message {
    msg!(
        "The text is not UTF-8, so it was read as {encoding}. If letters look wrong, say which encoding it has.",
        encoding = charset.name()
    )
}

pub fn garbled(charset: Charset) -> Message {
    msg!("Some bytes are not letters in {encoding}, and were replaced with �.", encoding = charset.name())
}

/// Unless it is Unicode, which these bytes have been found not to be.
fn declared_in_xml(bytes: &[u8]) -> Option<Charset> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    let declaration = head.trim_start().strip_prefix("<?xml")?.split_once("?>")?.0;
    let label = declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    Charset::named(label).filter(|charset| charset.is_legacy())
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
