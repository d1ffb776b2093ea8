//! The less common functions of text and numbers.

use super::{Answer, Args, Extra, extra, text};
use crate::expr::cell::{Cell, LONGEST_TEXT, NULL, boolean, float, int, real, whole};
use crate::expr::number;
use alidade_message::{bail, grouped};
use alidade_project::FieldType::{Boolean, Float, Int64, Text};
use alidade_project::Value;

/// Comparing two texts costs the product of their lengths.
const LONGEST_COMPARED: usize = 2000;

pub const WORDS: &[Extra] = &[
    extra("asin", "n", Float, |args| Ok(float(args.number(0).asin()))),
    extra("acos", "n", Float, |args| Ok(float(args.number(0).acos()))),
    extra("atan", "n", Float, |args| Ok(float(args.number(0).atan()))),
    extra("log2", "n", Float, |args| Ok(number::logarithm(args.value(0), f64::log2))),
    extra("starts_with", "aa", Boolean, |args| Ok(boolean(args.text(0).starts_with(&*args.text(1))))),
    extra("ends_with", "aa", Boolean, |args| Ok(boolean(args.text(0).ends_with(&*args.text(1))))),
    extra("contains", "aa", Boolean, |args| Ok(boolean(args.text(0).contains(&*args.text(1))))),
    extra("initcap", "a", Text, |args| text(capitalised(&args.text(0)))),
    extra("unaccent", "a", Text, |args| text(unaccented(&args.text(0)))),
    extra("reverse", "a", Text, |args| text(args.text(0).chars().rev().collect::<String>())),
    extra("repeat", "an", Text, |args| match (args.text(0), args.number(1) as usize) {
        (piece, times) if piece.len().saturating_mul(times) > LONGEST_TEXT => Ok(Cell::TooLong),
        (piece, times) => text(piece.repeat(times)),
    }),
    extra("translate", "aaa", Text, |args| {
        let (from, to) = (args.text(1), args.text(2));
        let swapped = |letter| from.chars().position(|own| own == letter).map_or(Some(letter), |at| to.chars().nth(at));
        text(args.text(0).chars().filter_map(swapped).collect::<String>())
    }),
    extra("char", "n*", Text, |args| {
        text((0..args.0.len()).filter_map(|at| char::from_u32(args.number(at) as u32)).collect::<String>())
    }),
    extra("unicode", "a", Int64, |args| {
        Ok(args.text(0).chars().next().map_or(NULL, |first| int(u32::from(first).into())))
    }),
    extra("levenshtein", "aa", Int64, |args| match (args.text(0), args.text(1)) {
        (a, b) if a.len().max(b.len()) > LONGEST_COMPARED => {
            bail!("invalid_expression", "levenshtein compares texts of up to {most} bytes.", most = LONGEST_COMPARED)
        }
        (a, b) => Ok(int(strsim::levenshtein(&a, &b) as i64)),
    }),
    extra("concat_ws", "aa*", Text, |args| {
        let pieces = (1..args.0.len()).filter(|&at| !args.value(at).is_null()).map(|at| args.text(at));
        if args.value(0).is_null() { Ok(NULL) } else { text(pieces.collect::<Vec<_>>().join(&args.text(0))) }
    })
    .reading_nulls(),
    extra("printf", "aA*", Text, printf),
];

fn capitalised(words: &str) -> String {
    let (mut out, mut is_start) = (String::new(), true);
    for letter in words.chars() {
        if is_start {
            out.extend(letter.to_uppercase())
        } else {
            out.extend(letter.to_lowercase())
        }
        is_start = !letter.is_alphanumeric() && !matches!(letter, '\'' | '’');
    }
    out
}

/// Of Latin letters. Other scripts need their marks.
fn unaccented(words: &str) -> String {
    const WHOLE: &str = "ßss æae ÆAE œoe ŒOE øo ØO łl ŁL đd ĐD ðd ÐD þth ÞTH ıi ħh ĦH";
    let mut out = String::new();
    for letter in words.chars() {
        let plain = WHOLE.split(' ').take_while(|_| !letter.is_ascii()).find_map(|pair| pair.strip_prefix(letter));
        match (plain, letter) {
            (Some(plain), _) => out.push_str(plain),
            (_, '\u{c0}'..='\u{24f}' | '\u{300}'..='\u{36f}' | '\u{1e00}'..='\u{1eff}') => {
                unicode_normalization::char::decompose_canonical(letter, |part| {
                    out.extend(Some(part).filter(|part| !('\u{300}'..='\u{36f}').contains(part)));
                });
            }
            _ => out.push(letter),
        }
    }
    out
}

/// `%d`, `%f` and `%s`, each with a width, a precision, and the flags `-`, `+`, `0` and `,`.
fn printf(args: Args) -> Answer {
    let (format, mut out, mut next) = (args.text(0), String::new(), 1..args.0.len());
    let mut rest = &*format;
    while let Some((before, after)) = rest.split_once('%').filter(|_| out.len() <= LONGEST_TEXT) {
        let (options, after) =
            after.split_at(after.find(|mark| !"-+,.0123456789".contains(mark)).unwrap_or(after.len()));
        let (flags, sizes) = options.split_at(options.find(|mark| !"-+,0".contains(mark)).unwrap_or(options.len()));
        let (width, places) = sizes.split_once('.').unwrap_or((sizes, ""));
        let [width, places] = [width, places].map(|digits| digits.parse::<u8>().ok().map(usize::from));
        let code = after.chars().next();
        let value = if code == Some('%') { Some(Value::Text("%")) } else { next.next().map(|at| args.value(at)) };
        let piece = match (code, value) {
            (Some('s' | '%'), Some(value)) => value.to_string().chars().take(places.unwrap_or(usize::MAX)).collect(),
            (Some(code @ ('d' | 'i' | 'f')), Some(value)) => {
                let value = if let Value::Text(digits) = value { number::parse(digits) } else { Some(value) };
                let Some(value) = value.filter(|&value| real(value).is_finite()) else { return Ok(NULL) };
                digits(value, (code == 'f').then(|| places.unwrap_or(6)), flags, width.unwrap_or(0))
            }
            _ => bail!("invalid_expression", "printf takes a format with %d, %f or %s, and a value for each."),
        };
        let padding = " ".repeat(width.unwrap_or(0).saturating_sub(piece.chars().count()));
        out.extend(if flags.contains('-') { [before, &piece, &padding] } else { [before, &padding, &piece] });
        rest = &after[1..];
    }
    text(out + rest)
}

fn digits(value: Value, places: Option<usize>, flags: &str, width: usize) -> String {
    let written = match places {
        Some(places) => format!("{:.places$}", real(number::round(&[value, Value::Int(places as i64)]).value())),
        None => whole(value).unwrap_or(real(value) as i64).to_string(),
    };
    let sign = if written.starts_with('-') { "-" } else { flags.matches('+').next().unwrap_or_default() };
    let written = written.trim_start_matches('-');
    let (units, fraction) = written.split_at(written.find('.').unwrap_or(written.len()));
    let units = units.parse().ok().filter(|_| flags.contains(',')).map_or(units.into(), grouped);
    let zeros = if flags.contains('0') { width.saturating_sub(sign.len() + units.len() + fraction.len()) } else { 0 };
    format!("{sign}{}{units}{fraction}", "0".repeat(zeros))
}
