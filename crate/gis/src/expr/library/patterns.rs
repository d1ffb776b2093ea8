//! Regular expressions, which take time in proportion to the text.

use super::{Answer, Args, Extra, extra, text};
use crate::expr::cell::{Cell, LONGEST_TEXT, NULL, boolean, int};
use alidade_message::{Result, bail, error, private};
use alidade_project::FieldType::{Boolean, Int64, Json, Text};
use regex_lite::{Regex, RegexBuilder};
use std::cell::RefCell;
use std::rc::Rc;

const MOST_KEPT: usize = 64;
const MOST_BYTES: usize = 1 << 20;

pub const PATTERNS: &[Extra] = &[
    extra("regexp_like", "aaA", Boolean, |args| Ok(boolean(pattern(args, 2)?.is_match(&args.text(0))))),
    extra("regexp_count", "aa", Int64, |args| Ok(int(pattern(args, 2)?.find_iter(&args.text(0)).count() as i64))),
    extra("regexp_extract", "aaN", Text, extract),
    extra("regexp_replace", "aaaA", Text, replace),
    extra("regexp_split", "aa", Json, |args| {
        Ok(Cell::Json(pattern(args, 2)?.split(&args.text(0)).collect::<serde_json::Value>().to_string()))
    }),
    extra("glob", "aa", Boolean, |args| Ok(boolean(compiled(&of_glob(&args.text(0)))?.is_match(&args.text(1))))),
];

/// The second argument, under the flags at `flags_at`.
fn pattern(args: Args, flags_at: usize) -> Result<Rc<Regex>> {
    match args.text_or(flags_at, "").replace(['g', 'c'], "") {
        flags if flags.is_empty() => compiled(&args.text(1)),
        flags => compiled(&format!("(?{flags}){}", args.text(1))),
    }
}

fn compiled(pattern: &str) -> Result<Rc<Regex>> {
    thread_local!(static KEPT: RefCell<Vec<Rc<Regex>>> = const { RefCell::new(Vec::new()) });
    KEPT.with_borrow_mut(|kept| {
        if let Some(regex) = kept.iter().find(|regex| regex.as_str() == pattern) {
            return Ok(regex.clone());
        }
        let regex = Rc::new(RegexBuilder::new(pattern).size_limit(MOST_BYTES).build().map_err(|cause| {
            error!(
                "invalid_expression",
                "The regular expression {pattern} cannot be used: {cause}.",
                pattern = private(pattern),
                cause = cause.to_string()
            )
        })?);
        kept.truncate(MOST_KEPT);
        kept.insert(0, regex.clone());
        Ok(regex)
    })
}

/// By default the first group, or the whole match if there is none.
fn extract(args: Args) -> Answer {
    let (regex, subject) = (pattern(args, usize::MAX)?, args.text(0));
    let group = if args.0.len() > 2 { args.number(2) as usize } else { usize::from(regex.captures_len() > 1) };
    if group >= regex.captures_len() {
        bail!("invalid_expression", "The regular expression has no group {group}.", group = private(group));
    }
    regex.captures(&subject).and_then(|groups| groups.get(group)).map_or(Ok(NULL), |found| text(found.as_str()))
}

/// Replaces every match. `\1` or `$1` stands for a group.
fn replace(args: Args) -> Answer {
    let (regex, subject, replacement) = (pattern(args, 3)?, args.text(0), args.text(2));
    let (mut out, mut done) = (String::new(), 0);
    for groups in regex.captures_iter(&subject) {
        let found = groups.get(0).expect("the first group is the match");
        out.push_str(&subject[done..found.start()]);
        let mut letters = replacement.chars().peekable();
        while let Some(letter) = letters.next() {
            let is_group = |next: &char| next.to_digit(10).is_some_and(|group| (group as usize) < groups.len());
            match letters.next_if(|next| matches!(letter, '\\' | '$') && (is_group(next) || *next == letter)) {
                Some(digit @ '0'..='9') => {
                    out.extend(groups.get(digit as usize - '0' as usize).map(|group| group.as_str()))
                }
                _ => out.push(letter),
            }
            if out.len() > LONGEST_TEXT {
                return Ok(Cell::TooLong);
            }
        }
        done = found.end();
    }
    text(out + &subject[done..])
}

fn of_glob(glob: &str) -> String {
    let (mut pattern, mut in_class) = ("(?s)^".to_owned(), false);
    for letter in glob.chars() {
        match (letter, in_class) {
            ('*', false) => pattern.push_str(".*"),
            ('?', false) => pattern.push('.'),
            ('[', false) | (']', true) => {
                in_class = !in_class;
                pattern.push(letter);
            }
            ('^' | '-', true) => pattern.push(letter),
            _ => pattern.push_str(&regex_lite::escape(letter.encode_utf8(&mut [0; 4]))),
        }
    }
    pattern + "$"
}
