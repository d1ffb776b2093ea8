//! Finds UTF-8 that was read as a code page of one byte a letter.

use encoding_rs::*;
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// The likeliest first.
const SUSPECTS: [&Encoding; 11] = [
    WINDOWS_1252,
    WINDOWS_1251,
    WINDOWS_1250,
    WINDOWS_1253,
    WINDOWS_1254,
    WINDOWS_1256,
    WINDOWS_1257,
    ISO_8859_2,
    MACINTOSH,
    IBM866,
    KOI8_R,
];
const MOST_LAYERS: usize = 4;

pub struct CodePage {
    pub name: &'static str,
    bytes: FxHashMap<char, u8>,
}

impl CodePage {
    pub fn of(encoding: &'static Encoding) -> CodePage {
        let letter = |byte: u8| encoding.decode_without_bom_handling_and_without_replacement(&[byte])?.chars().next();
        // Latin-1 has controls where Windows has letters, and many programs fill a code page's gaps with them.
        let controls = (0x80..0xa0).map(|byte| (char::from(byte), byte));
        let letters = (0x80..=0xff).filter_map(|byte| Some((letter(byte)?, byte)));
        CodePage { name: encoding.name(), bytes: controls.chain(letters).collect() }
    }

    pub fn suspects() -> Vec<CodePage> {
        SUSPECTS.map(CodePage::of).into()
    }

    /// The bytes that read as `text`.
    pub fn bytes_of(&self, text: &str) -> Option<Vec<u8>> {
        text.chars()
            .map(|letter| if letter.is_ascii() { Some(letter as u8) } else { self.bytes.get(&letter).copied() })
            .collect()
    }

    /// What `text` says if it is UTF-8 that was read as this, and the result could be meant.
    fn undo(&self, text: &str) -> Option<String> {
        String::from_utf8(self.bytes_of(text)?).ok().filter(|meant| meant != text && is_plausible(meant))
    }
}

/// The text as it was meant, and the place in `pages` of the one that it was last read as. Text that could be sound as
/// it stands is changed only if it was read as the page `proven`.
pub fn repair(text: &str, pages: &[CodePage], proven: Option<usize>) -> Option<(String, usize)> {
    let (mut text, page) = repair_once(text, pages, proven)?;
    for _ in 1..MOST_LAYERS {
        let Some((again, _)) = repair_once(&text, pages, None) else { break };
        text = again;
    }
    Some((text, page))
}

fn repair_once(text: &str, pages: &[CodePage], proven: Option<usize>) -> Option<(String, usize)> {
    if text.is_ascii() {
        return None;
    }
    let undo = |text: &str, proven: Option<usize>| {
        let with = |page: usize| Some((pages[page].undo(&with_lost_spaces(text))?, page));
        proven.and_then(with).or_else(|| {
            (0..pages.len())
                .filter_map(with)
                .find(|(meant, _)| is_odd(text) || (is_long(meant) && !is_in_capitals(text)))
        })
    };
    undo(text, proven).or_else(|| {
        // Garbled and sound text may have been put together.
        let words: Vec<_> = text.split_inclusive(' ').map(|word| (word, undo(word, None))).collect();
        let page = words.iter().find_map(|(_, meant)| meant.as_ref())?.1;
        Some((words.iter().map(|(word, meant)| meant.as_ref().map_or(*word, |meant| &meant.0)).collect(), page))
    })
}

/// The second half of a garbled à is a no-break space, which is often trimmed or made a plain one.
fn with_lost_spaces(text: &str) -> Cow<'_, str> {
    if !text.contains('Ã') {
        return text.into();
    }
    let (mut restored, mut before, mut letters) = (String::new(), ' ', text.chars().peekable());
    while let Some(letter) = letters.next() {
        restored.push(letter);
        if letter == 'Ã'
            && (before.is_lowercase() || before == ' ')
            && letters.peek().is_none_or(|&next| next == ' ')
            && text != "Ã"
        {
            restored.push('\u{a0}');
            // One space is the lost half if another follows, or if nothing does.
            let after = letters.clone().nth(1);
            letters.next_if(|_| after.is_none_or(|next| next == ' '));
        }
        before = letter;
    }
    restored.into()
}

/// Whether it has a run of letters and signs that sound text does not.
fn is_odd(text: &str) -> bool {
    let letters: Vec<char> = [' '].into_iter().chain(text.chars()).chain([' ']).collect();
    let is_sign = |letter: char| !letter.is_ascii() && (!letter.is_alphabetic() || "ªºµˆƒ".contains(letter));
    let joins_words = |sign: char| "’‘´·–—…\u{a0}\u{ad}".contains(sign);
    let ends_words = |sign: char| joins_words(sign) || "”“»«›‹®™°²³¹†".contains(sign);
    letters.windows(3).any(|run| {
        let &[before, letter, after] = run else { return false };
        let is_letter = |letter: char| !letter.is_ascii() && !is_sign(letter);
        match (letter, after) {
            _ if letter.is_ascii() => false,
            ('\u{80}'..='\u{9f}', _) | ('â', '€') | ('в', 'Ђ') => true,
            ('Ä' | 'Å', 'Œ' | 'œ' | 'Ž' | 'ž' | 'Š' | 'š' | 'Ÿ') => true,
            ('Ã', _) if before.is_lowercase() => true,
            // But a word in capitals may end in one of these, before a closing quote.
            ('Â' | 'Ã', '\u{80}'..) if !before.is_uppercase() || !"”“»’…".contains(after) => true,
            ('√' | '‚' | '¬' | '─'..='▓', '\u{80}'..) if after != letter => true,
            _ if is_letter(letter) && letter.is_uppercase() => before.is_lowercase() && !after.is_ascii(),
            _ if is_letter(letter) => {
                is_letter(before) && before.is_uppercase() && after.is_uppercase() && !"ßі".contains(letter)
            }
            _ => is_letter(before) && (!ends_words(letter) || (!joins_words(letter) && after.is_alphabetic())),
        }
    })
}

/// In Windows-1251, such Ukrainian words as РІМІНІ are also UTF-8.
fn is_in_capitals(text: &str) -> bool {
    text.chars().all(|letter| letter.is_ascii() || letter.is_uppercase())
}

/// So many letters in a row seldom come out of sound text by chance.
fn is_long(meant: &str) -> bool {
    meant.split(|letter: char| letter.is_ascii()).any(|run| run.chars().count() >= 3)
}

/// Sound text that happens to be UTF-8 comes out with rare scripts, or with two in one word.
fn is_plausible(text: &str) -> bool {
    let is_other_alphabet = |letter: char| matches!(letter, '\u{370}'..='\u{1cff}') && !"μΩ".contains(letter);
    let is_rare = |letter: char| matches!(letter, '\u{700}'..='\u{77f}' | '\u{7c0}'..='\u{89f}' | '\u{2800}'..='\u{28ff}' | '\u{e000}'..='\u{f8ff}');
    let is_mixed = |(a, b): (char, char)| {
        (a.is_ascii_alphabetic() && is_other_alphabet(b)) || (is_other_alphabet(a) && b.is_ascii_alphabetic())
    };
    is_long(text) || !(text.chars().any(is_rare) || text.chars().zip(text.chars().skip(1)).any(is_mixed))
}
