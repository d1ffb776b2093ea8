//! `&amp;` and its kind. No document can add to them, so text never grows.

use std::borrow::Cow;

/// HTML's names for the letters from U+00A0 on, which people also use where only XML's five are allowed.
const LATIN: &str = "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2 \
    sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc Atilde Auml \
    Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml \
    times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave \
    eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave uacute \
    ucirc uuml yacute thorn yuml";
const OTHER_NAMES: &str =
    "amp lt gt quot apos ndash mdash lsquo rsquo ldquo rdquo hellip bull euro trade OElig oelig Scaron scaron";
const OTHER_LETTERS: &str = "&<>\"'–—‘’“”…•€™ŒœŠš";
const LONGEST_NAME: usize = 10;

/// An ampersand that starts no known name stays as it is.
pub fn unescape(text: &str) -> Cow<'_, str> {
    let Some((first, rest)) = text.split_once('&') else { return text.into() };
    let mut plain = first.to_owned();
    for piece in rest.split('&') {
        let end = piece.bytes().take(LONGEST_NAME + 1).position(|byte| byte == b';');
        let known = end.and_then(|end| Some((letter(&piece[..end])?, &piece[end + 1..])));
        let (letter, rest) = known.unwrap_or(('&', piece));
        plain.push(letter);
        plain.push_str(rest);
    }
    plain.into()
}

fn letter(name: &str) -> Option<char> {
    if let Some(number) = name.strip_prefix('#') {
        let (digits, radix) = number.strip_prefix(['x', 'X']).map_or((number, 10), |digits| (digits, 16));
        return char::from_u32(u32::from_str_radix(digits, radix).ok()?).filter(|&letter| letter != '\0');
    }
    let place = |names: &str| names.split(' ').position(|known| known == name);
    match place(OTHER_NAMES) {
        Some(at) => OTHER_LETTERS.chars().nth(at),
        None => char::from_u32(0xa0 + place(LATIN)? as u32),
    }
}
