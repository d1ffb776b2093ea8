use super::write_text;
use crate::cells::{Number, number_at};
use crate::{limits, text};
use alidade_message::{Error, Message, error, msg, private};
use std::borrow::Cow;

/// The error is boxed so that a result fits in registers.
pub type Scan<T> = Result<T, Box<Error>>;

pub enum Token<'a> {
    Null,
    /// NaN or infinity.
    NotFinite,
    Boolean(bool),
    /// With its digits.
    Number(Number, &'a str),
    Text(Cow<'a, str>),
    /// A list or an object, as compact JSON.
    Nested(String),
}

/// A place in a JSON text. Copy it to look ahead or to come back.
#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Scanner { text, at: 0 }
    }

    pub fn fraction_done(&self) -> f64 {
        self.at as f64 / self.text.len() as f64
    }

    /// The next byte that is not spacing, or 0 at the end.
    #[inline(always)]
    pub fn peek(&mut self) -> u8 {
        loop {
            match self.text.as_bytes().get(self.at) {
                Some(&byte) if byte > b' ' => return byte,
                // The last is what starts each record of a GeoJSON text sequence.
                Some(b' ' | b'\n' | b'\r' | b'\t' | 0x1e) => self.at += 1,
                _ => return 0,
            }
        }
    }

    pub fn is_done(&mut self) -> bool {
        self.peek();
        self.at >= self.text.len()
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        // Not `at += usize::from(found)`: at opt-level 3, Rust 1.95 compiled that to a scanner that stood still.
        if self.peek() != byte {
            return false;
        }
        self.at += 1;
        true
    }

    /// Enters a list (`[`) or an object (`{`), and says whether it has a first item.
    #[inline(always)]
    pub fn enter(&mut self, bracket: u8) -> Scan<bool> {
        if self.eat(bracket) { Ok(!self.eat(bracket + 2)) } else { Err(self.expected(&[bracket])) }
    }

    /// After an item of what `bracket` opened: whether another follows.
    #[inline(always)]
    pub fn more(&mut self, bracket: u8) -> Scan<bool> {
        match self.peek() {
            byte if byte == b',' || byte == bracket + 2 => {
                self.at += 1;
                Ok(byte == b',')
            }
            _ => Err(self.expected(&[b',', bracket + 2])),
        }
    }

    /// Calls `read` at each item of a list.
    #[inline(always)]
    pub fn items(&mut self, mut read: impl FnMut(&mut Self) -> Scan<()>) -> Scan<()> {
        let mut more = self.enter(b'[')?;
        while more {
            read(self)?;
            more = self.more(b'[')?;
        }
        Ok(())
    }

    /// Calls `read` at the value of each member of an object.
    pub fn members(&mut self, read: &mut dyn FnMut(&mut Self, &str) -> Scan<()>) -> Scan<()> {
        let mut more = self.enter(b'{')?;
        while more {
            let key = self.key()?;
            read(self, &key)?;
            more = self.more(b'{')?;
        }
        Ok(())
    }

    #[inline]
    pub fn key(&mut self) -> Scan<Cow<'a, str>> {
        let key = self.string()?;
        if self.eat(b':') { Ok(key) } else { Err(self.expected(b":")) }
    }

    #[inline]
    fn string(&mut self) -> Scan<Cow<'a, str>> {
        if !self.eat(b'"') {
            return Err(self.expected(b"\""));
        }
        let end = text::find(self.text.as_bytes(), self.at, *b"\"\\\\");
        if self.text.as_bytes().get(end) != Some(&b'"') {
            return self.escaped_string().map(Cow::Owned);
        }
        let plain = &self.text[self.at..end];
        self.at = end + 1;
        Ok(plain.into())
    }

    #[inline(never)]
    fn escaped_string(&mut self) -> Scan<String> {
        let (bytes, mut out) = (self.text.as_bytes(), String::new());
        loop {
            let end = text::find(bytes, self.at, *b"\"\\\\");
            out.push_str(&self.text[self.at..end]);
            self.at = end;
            if self.eat(b'"') {
                return Ok(out);
            }
            let simple = bytes.get(end + 1).and_then(|mark| b"\"\\/bfnrt".iter().position(|known| known == mark));
            if let Some(which) = simple {
                out.push(b"\"\\/\x08\x0c\n\r\t"[which].into());
                self.at += 2;
                continue;
            }
            // Half a surrogate pair, as cutting a JavaScript string leaves, becomes U+FFFD.
            let units = char::decode_utf16(std::iter::from_fn(|| self.code_unit()));
            out.extend(units.map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)));
            if self.at == end {
                if !bytes[end..].contains(&b'"') {
                    self.at = bytes.len();
                }
                return Err(self.invalid(msg!("A backslash in a text starts no known escape.")));
            }
        }
    }

    fn code_unit(&mut self) -> Option<u16> {
        let unit = u16::from_str_radix(self.text.get(self.at..self.at + 6)?.strip_prefix("\\u")?, 16).ok()?;
        self.at += 6;
        Some(unit)
    }

    /// A number, if one comes next.
    #[inline(always)]
    pub fn number(&mut self) -> Option<f64> {
        self.peek();
        let (number, end) = number_at(self.text, self.at)?;
        self.at = end;
        Some(number.as_f64())
    }

    pub fn token(&mut self) -> Scan<Token<'a>> {
        let first = self.peek();
        if first == b'"' {
            return self.string().map(Token::Text);
        }
        if first == b'[' || first == b'{' {
            let mut json = Vec::new();
            self.walk(&mut Some(&mut json), 0)?;
            return Ok(Token::Nested(String::from_utf8_lossy(&json).into()));
        }
        if let Some((number, end)) = number_at(self.text, self.at) {
            let digits = &self.text[self.at..end];
            let unsigned = digits.strip_prefix('-').unwrap_or(digits).as_bytes();
            if matches!(unsigned, [b'+' | b'.', ..] | [b'0', b'0'..=b'9', ..]) {
                return Err(self.invalid(msg!("A number starts with a zero, a point or a plus that JSON forbids.")));
            }
            self.at = end;
            let is_finite = !matches!(number, Number::Float(number) if !number.is_finite());
            return Ok(if is_finite { Token::Number(number, digits) } else { Token::NotFinite });
        }
        let (word, token) = match first {
            b't' => ("true", Token::Boolean(true)),
            b'f' => ("false", Token::Boolean(false)),
            b'N' => ("NaN", Token::NotFinite),
            b'I' => ("Infinity", Token::NotFinite),
            b'-' => ("-Infinity", Token::NotFinite),
            _ => ("null", Token::Null),
        };
        let rest = &self.text[self.at..];
        if !rest.starts_with(word) {
            if word.starts_with(rest) {
                self.at = self.text.len();
            }
            return Err(self.expected(b""));
        }
        self.at += word.len();
        Ok(token)
    }

    pub fn skip(&mut self) -> Scan<()> {
        self.walk(&mut None, 0)
    }

    /// The next value as a tree, for small things such as a `crs`.
    pub fn tree(&mut self) -> Scan<serde_json::Value> {
        let mut json = Vec::new();
        self.walk(&mut Some(&mut json), 0)?;
        let tree = serde_json::from_str(&String::from_utf8_lossy(&json));
        tree.map_err(|_| self.invalid(msg!("A number is too large.")))
    }

    /// Passes one value, and copies it to `out` as strict, compact JSON.
    fn walk(&mut self, out: &mut Option<&mut Vec<u8>>, depth: usize) -> Scan<()> {
        fn put(out: &mut Option<&mut Vec<u8>>, bytes: &[u8]) {
            out.iter_mut().for_each(|out| out.extend_from_slice(bytes));
        }
        let bracket = self.peek();
        if bracket != b'[' && bracket != b'{' {
            match self.token()? {
                Token::Text(text) => out.iter_mut().for_each(|out| write_text(out, &text)),
                Token::Number(_, digits) => put(out, digits.as_bytes()),
                Token::Boolean(flag) => put(out, if flag { b"true" } else { b"false" }),
                _ => put(out, b"null"),
            }
            return Ok(());
        }
        if depth == limits::JSON_DEPTH {
            return Err(self.invalid(msg!("Values are nested more than {most} deep.", most = limits::JSON_DEPTH)));
        }
        put(out, &[bracket]);
        let mut more = self.enter(bracket)?;
        while more {
            if bracket == b'{' {
                let key = self.key()?;
                out.iter_mut().for_each(|out| write_text(out, &key));
                put(out, b":");
            }
            self.walk(out, depth + 1)?;
            more = self.more(bracket)?;
            put(out, if more { b"," } else { b"" });
        }
        put(out, &[bracket + 2]);
        Ok(())
    }

    /// An error at this place. At the end of the text, that is the cause.
    #[cold]
    pub fn invalid(&self, cause: Message) -> Box<Error> {
        let (line, column) = text::place(self.text, self.at.min(self.text.trim_end().len()));
        // A number may be cut after its point or its exponent's sign.
        let rest = self.text[self.at..].trim_start_matches(['.', 'e', 'E', '+', '-']);
        Box::new(match rest.trim_start().is_empty() {
            true => error!(
                "invalid_file",
                "The JSON ends early, at line {line}, column {column}: the file is incomplete.",
                line = line,
                column = column
            ),
            false => Error::new("invalid_file", cause).then(msg!(
                "See line {line}, column {column}.",
                line = line,
                column = column
            )),
        })
    }

    /// `marks` are the bytes that could have come next; none stands for a value.
    #[cold]
    fn expected(&self, marks: &[u8]) -> Box<Error> {
        let (before, rest) = self.text.split_at(self.at);
        let found = private(text::excerpt(rest).split(['\r', '\n']).next().unwrap_or_default());
        self.invalid(match *marks {
            _ if rest.starts_with("//") || rest.starts_with("/*") => msg!("JSON does not allow comments."),
            _ if rest.starts_with([']', '}']) && before.trim_end().ends_with(',') => {
                msg!("JSON does not allow a comma after the last item.")
            }
            [one] => msg!("The JSON should have {mark} where it has: {found}.", mark = char::from(one), found = found),
            [_, close] => {
                msg!("The JSON should have a comma or {mark} before: {found}.", mark = char::from(close), found = found)
            }
            _ => msg!("The JSON should have a value where it has: {found}.", found = found),
        })
    }
}
