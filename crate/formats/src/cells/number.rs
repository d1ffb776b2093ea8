#[derive(Clone, Copy)]
pub enum Number {
    Int(i64),
    Float(f64),
    /// An integer beyond 64 bits, rounded.
    Long(f64),
}

impl Number {
    #[inline]
    pub fn as_f64(self) -> f64 {
        match self {
            Number::Int(number) => number as f64,
            Number::Float(number) | Number::Long(number) => number,
        }
    }
}

const POWERS_OF_TEN: [f64; 19] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18];

/// The number that starts at byte `start`, and where it ends.
#[inline]
pub fn number_at(text: &str, start: usize) -> Option<(Number, usize)> {
    let bytes = text.as_bytes();
    let digit = |at: usize| bytes.get(at).map(|byte| byte.wrapping_sub(b'0')).filter(|&digit| digit < 10);
    let run = |mut at: usize, mut value: u64| {
        while let Some(digit) = digit(at) {
            (at, value) = (at + 1, value.wrapping_mul(10).wrapping_add(digit.into()));
        }
        (at, value)
    };
    let sign = *bytes.get(start)?;
    let first = start + usize::from(sign == b'-' || sign == b'+');
    let (point, whole) = run(first, 0);
    let has_fraction = bytes.get(point) == Some(&b'.') && digit(point + 1).is_some();
    let (mut end, mantissa) = if has_fraction { run(point + 1, whole) } else { (point, whole) };
    if end == first {
        return None;
    }
    let exponent = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
    if matches!(bytes.get(end), Some(b'e' | b'E')) && digit(exponent).is_some() {
        end = run(exponent, 0).0;
    } else if end - first <= 18 && !has_fraction {
        return Some((Number::Int(if sign == b'-' { -(whole as i64) } else { whole as i64 }), end));
    } else if end - first <= 18 && mantissa <= 1 << 53 {
        // Both are exact as floats, so the one division rounds correctly.
        let number = mantissa as f64 / POWERS_OF_TEN[end - point - 1];
        return Some((Number::Float(if sign == b'-' { -number } else { number }), end));
    }
    Some((long_number(&text[start..end], end == point)?, end))
}

#[inline(never)]
fn long_number(text: &str, is_integer: bool) -> Option<Number> {
    match is_integer {
        true => text.parse().map(Number::Int).ok().or_else(|| text.parse().map(Number::Long).ok()),
        false => text.parse().map(Number::Float).ok(),
    }
}

/// The whole of `text` as a number in a program's spelling. Codes such as 007, 12E34 and +4420794600 are not numbers.
#[inline]
pub fn plain_number(text: &str) -> Option<Number> {
    let (number, _) = number_at(text, 0).filter(|&(number, end)| end == text.len() && number.as_f64().is_finite())?;
    match (text.as_bytes(), number) {
        ([b'0', b'0'..=b'9', ..] | [b'-' | b'+', b'0', b'0'..=b'9', ..], _) => None,
        ([b'+', ..], Number::Int(_) | Number::Long(_)) if text.len() > 7 => None,
        ([_, b'0'..=b'9', ..], Number::Float(_)) if text.contains('E') && !text.contains(['.', '+', '-']) => None,
        _ => Some(number),
    }
}

/// Rewrites a number in a person's spelling into `plain`, and gives the currency or percent sign that it had, or a
/// space for none. `decimal` is a point or a comma; the other, a space or an apostrophe may set thousands apart.
pub fn respell(text: &str, decimal: char, plain: &mut String) -> Option<char> {
    const SIGNS: [char; 6] = ['%', '$', '€', '£', '¥', '₹'];
    const MINUSES: [char; 3] = ['-', '−', '–'];
    let bracketed = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
    let unsigned = bracketed.or(text.strip_prefix(MINUSES)).or(text.strip_suffix(MINUSES));
    let body = unsigned.unwrap_or(text);
    let bare = body.strip_prefix(SIGNS).or(body.strip_suffix(SIGNS)).map_or(body, str::trim);
    plain.clear();
    plain.extend(unsigned.map(|_| '-'));
    // The digits since the start or the last thousands mark.
    let (mut group, mut is_grouped, mut is_whole) = (0, false, true);
    for letter in bare.chars() {
        let letter = match letter {
            '！'..='～' => char::from((letter as u32 - 0xfee0) as u8),
            '−' => '-',
            other => other,
        };
        match letter {
            '0'..='9' => group += usize::from(is_whole),
            'e' | 'E' => is_whole = false,
            '+' | '-' => {}
            _ if letter == decimal => is_whole = false,
            '.' | ',' | ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '’' => {
                let fits = if is_grouped { group == 3 } else { (1..=3).contains(&group) };
                (group, is_grouped) = (is_whole && fits).then_some((0, true))?;
                continue;
            }
            _ => return None,
        }
        plain.push(if letter == decimal { '.' } else { letter });
    }
    (!is_grouped || group == 3).then(|| body.chars().find(|letter| SIGNS.contains(letter)).unwrap_or(' '))
}

/// One number in any spelling, taking a point for the decimal mark where it could be either.
pub fn any_number(text: &str) -> Option<f64> {
    if !text.bytes().any(|byte| byte.is_ascii_digit() || byte == 0xef) {
        return None;
    }
    let mut plain = String::new();
    let spelled = |decimal| respell(text, decimal, &mut plain).and_then(|_| plain_number(&plain));
    plain_number(text).or_else(|| ['.', ','].into_iter().find_map(spelled)).map(Number::as_f64)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_code_with_an_e_is_not_a_number() {
        let read = ["12E34", "1.2E34", "12E-3", "1e5", "1E5"].map(super::any_number);
        assert_eq!(read, [None, Some(1.2e34), Some(0.012), Some(1e5), Some(1e5)]);
    }
}
