use alidade_project::{Timestamp, Value, date_from_ymd};

const MONTHS: &str = "january february march april may june july august september october november december";
pub const MICROS_PER_DAY: i64 = 86_400_000_000;

/// A date or a timestamp in any common spelling. `day_first` decides only dates like 01/02/2024; with points between
/// the numbers, the day always comes first.
pub fn moment(text: &str, day_first: bool) -> Option<Value<'static>> {
    let mut cursor = Cursor(text);
    let days = cursor.date(day_first)?;
    if cursor.0.is_empty() {
        return Some(Value::Date(days));
    }
    (cursor.eat("T") || cursor.eat(", ") || cursor.eat(" ")).then_some(())?;
    let (of_day, offset) = (cursor.time()?, cursor.offset()?);
    let micros = i64::from(days) * MICROS_PER_DAY + of_day - i64::from(offset.unwrap_or(0)) * 60_000_000;
    cursor.0.is_empty().then_some(Value::Timestamp(Timestamp { micros, offset }))
}

struct Cursor<'a>(&'a str);

impl Cursor<'_> {
    fn eat(&mut self, word: &str) -> bool {
        let split = self.0.split_at_checked(word.len()).filter(|(head, _)| head.eq_ignore_ascii_case(word));
        split.map(|(_, rest)| self.0 = rest).is_some()
    }

    /// A number of at most `most` digits, and how many it has.
    fn digits(&mut self, most: usize) -> Option<(u32, usize)> {
        let length = self.0.bytes().take(most).take_while(u8::is_ascii_digit).count();
        let (digits, rest) = self.0.split_at(length);
        self.0 = rest;
        (length > 0).then(|| (digits.bytes().fold(0, |value, digit| value * 10 + u32::from(digit - b'0')), length))
    }

    /// A number with its length, or a month's name with the length 0.
    fn part(&mut self) -> Option<(u32, usize)> {
        self.digits(4).or_else(|| {
            let length = self.0.bytes().take_while(u8::is_ascii_alphabetic).count();
            let (word, rest) = self.0.split_at(length);
            let starts = |name: &str| length >= 3 && Cursor(name).eat(word);
            self.0 = rest;
            Some((MONTHS.split(' ').position(starts)? as u32 + 1, 0))
        })
    }

    fn mark(&mut self) -> Option<&'static str> {
        ["-", "/", ". ", ".", ", ", " "].into_iter().find(|mark| self.eat(mark))
    }

    fn date(&mut self, day_first: bool) -> Option<i32> {
        let (first, mark, second, again, third) =
            (self.part()?, self.mark()?, self.part()?, self.mark()?, self.part()?);
        let is_named = first.1 == 0 || second.1 == 0;
        let (year, month, day) = match (first.1, second.1, third.1) {
            _ if !is_named && (mark != again || mark.starts_with([' ', ','])) => return None,
            (4, 0..=2, 1..=2) => (first, second, third),
            (0, 1..=2, 2 | 4) => (third, first, second),
            (1..=2, 0, 2 | 4) => (third, second, first),
            // With other marks, a short year would make dates of version numbers and codes.
            (1..=2, 1..=2, 2 | 4) if third.1 == 4 || mark == "/" => {
                if day_first || mark.starts_with('.') {
                    (third, second, first)
                } else {
                    (third, first, second)
                }
            }
            _ => return None,
        };
        // Two digits are read as POSIX reads them.
        let year = match year {
            (year @ ..69, 2) => year + 2000,
            (year, 2) => year + 1900,
            (year, _) => year,
        };
        date_from_ymd(year as i32, month.0, day.0)
    }

    fn sixtieth(&mut self) -> Option<u32> {
        self.digits(2).filter(|&(value, length)| value < 60 && length == 2).map(|(value, _)| value)
    }

    /// Microseconds since midnight.
    fn time(&mut self) -> Option<i64> {
        let mut hour = self.digits(2).filter(|&(hour, _)| hour < 24 && self.eat(":"))?.0;
        let minute = self.sixtieth()?;
        let second = if self.eat(":") { self.sixtieth()? } else { 0 };
        let (fraction, length) = if self.eat(".") { self.digits(6)? } else { (0, 6) };
        while length == 6 && self.eat("0") {}
        self.eat(" ");
        if let Some(half) = ["AM", "PM"].iter().position(|half| self.eat(half)) {
            hour = (hour <= 12).then_some(hour % 12 + 12 * half as u32)?;
            self.eat(" ");
        }
        Some(
            i64::from((hour * 60 + minute) * 60 + second) * 1_000_000
                + i64::from(fraction * 10u32.pow(6 - length as u32)),
        )
    }

    /// Minutes east of UTC, if the time says.
    fn offset(&mut self) -> Option<Option<i16>> {
        let is_utc = self.eat("Z") || self.eat("UTC") || self.eat("GMT");
        let is_west = self.eat("-");
        if !is_west && !self.eat("+") {
            return Some(is_utc.then_some(0));
        }
        let hours = self.digits(2).filter(|&(hours, _)| hours < 24)?.0;
        let minutes = if self.eat(":") || !self.0.is_empty() { self.sixtieth()? } else { 0 };
        Some(Some((hours * 60 + minutes) as i16 * if is_west { -1 } else { 1 }))
    }
}
