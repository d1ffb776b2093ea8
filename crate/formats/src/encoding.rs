//! Encodings other than UTF-8. Their tables are in the engine only.

use alidade_message::{Result, bail};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use std::borrow::Cow;
use yore::code_pages::{CP437, CP737, CP850, CP852, CP857, CP860, CP861, CP863, CP865};

/// How much text beyond ASCII a guess rests on.
const SAMPLE_BYTES: usize = 200_000;
const PIECE_BYTES: usize = 1 << 16;

#[derive(Clone, Copy)]
pub enum Charset {
    Web(&'static Encoding),
    /// The web has none of these, but old dBASE files and zips do.
    Dos(u16, fn(&[u8]) -> Cow<str>),
}

impl Charset {
    /// By any of its names, or by the number that Windows and a .cpg know it by.
    pub fn named(label: &str) -> Option<Charset> {
        let label = label.trim_matches(|letter: char| !letter.is_ascii_alphanumeric()).to_ascii_lowercase();
        let number = label.trim_start_matches(|letter: char| !letter.is_ascii_digit());
        let web = |label: &str| Encoding::for_label_no_replacement(label.as_bytes()).map(Charset::Web);
        let by_number = || match number.strip_prefix("8859") {
            Some(part) => web(&format!("iso-8859-{}", part.trim_start_matches(['-', '_', ' ']))),
            None => Charset::code_page(number.parse().ok()?),
        };
        web(&label)
            .or_else(|| web(&label.replace([' ', '_'], "-")))
            .or_else(|| web(&label.replace([' ', '-'], "")))
            .or_else(by_number)
    }

    pub fn code_page(number: u16) -> Option<Charset> {
        let label = match number {
            437 => return Some(Charset::Dos(number, |bytes| CP437.decode(bytes))),
            737 => return Some(Charset::Dos(number, |bytes| CP737.decode(bytes))),
            850 => return Some(Charset::Dos(number, |bytes| CP850.decode(bytes))),
            852 => return Some(Charset::Dos(number, |bytes| CP852.decode(bytes))),
            857 => return Some(Charset::Dos(number, |bytes| CP857.decode_lossy(bytes))),
            860 => return Some(Charset::Dos(number, |bytes| CP860.decode(bytes))),
            861 => return Some(Charset::Dos(number, |bytes| CP861.decode(bytes))),
            863 => return Some(Charset::Dos(number, |bytes| CP863.decode(bytes))),
            865 => return Some(Charset::Dos(number, |bytes| CP865.decode(bytes))),
            866 => "ibm866",
            932 => "shift_jis",
            936 | 54936 => "gb18030",
            949 => "euc-kr",
            950 => "big5",
            10000 => "macintosh",
            10007 => "x-mac-cyrillic",
            20866 => "koi8-r",
            28591..=28605 => &format!("iso-8859-{}", number - 28590),
            65001 => "utf-8",
            _ => &format!("windows-{number}"),
        };
        Encoding::for_label(label.as_bytes()).map(Charset::Web)
    }

    /// The one that the person named.
    pub fn chosen(label: &str) -> Result<Charset> {
        let Some(charset) = Charset::named(label) else {
            bail!(
                "invalid_arguments",
                "There is no encoding \"{name}\". Try one such as utf-8, windows-1250, shift_jis or cp850.",
                name = label
            );
        };
        Ok(charset)
    }

    /// UTF-8 if the pieces are that, but for a few letters that were cut or damaged.
    pub fn if_utf8<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> Option<Charset> {
        let (mut whole, mut broken) = (0, 0);
        for chunk in pieces.filter(|piece| !piece.is_ascii()).flat_map(<[u8]>::utf8_chunks) {
            whole += chunk.valid().bytes().filter(|&byte| byte >= 0xc0).count();
            broken += usize::from(!chunk.invalid().is_empty());
        }
        (whole / 4 >= broken).then_some(Charset::Web(UTF_8))
    }

    /// Whether it is not Unicode, whose claim can be checked.
    pub fn is_legacy(self) -> bool {
        !matches!(self, Charset::Web(encoding) if encoding.output_encoding() == UTF_8)
    }

    /// The likeliest for pieces of text that are not UTF-8.
    pub fn guess<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> Charset {
        let (mut detector, mut fed) = (EncodingDetector::new(Iso2022JpDetection::Deny), 0);
        for piece in pieces.filter(|piece| !piece.is_ascii()) {
            let start = Encoding::ascii_valid_up_to(piece).saturating_sub(20);
            let piece = &piece[start..piece.len().min(start + SAMPLE_BYTES)];
            detector.feed(piece, false);
            fed += piece.len();
            if fed >= SAMPLE_BYTES {
                break;
            }
            detector.feed(b"\n", false);
        }
        Charset::Web(detector.guess(None, Utf8Detection::Deny))
    }

    pub fn name(self) -> String {
        match self {
            Charset::Web(encoding) => encoding.name().replace("windows", "Windows"),
            Charset::Dos(number, _) => format!("CP{number}"),
        }
    }

    /// Bytes that mean nothing in it become U+FFFD.
    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        match self {
            // At one go, room is made for three times the bytes.
            Charset::Web(encoding) if bytes.len() > PIECE_BYTES => {
                let (mut decoder, mut text) = (encoding.new_decoder_without_bom_handling(), String::new());
                let mut buffer = String::with_capacity(PIECE_BYTES * 4);
                text.reserve(bytes.len() + bytes.len() / 8);
                for piece in bytes.chunks(PIECE_BYTES).chain([&[][..]]) {
                    buffer.clear();
                    let _ = decoder.decode_to_string(piece, &mut buffer, piece.is_empty());
                    if text.capacity() - text.len() < buffer.len() {
                        text.reserve_exact(buffer.len() + text.len() / 4);
                    }
                    text.push_str(&buffer);
                }
                text.into()
            }
            Charset::Web(encoding) => encoding.decode_without_bom_handling(bytes).0,
            Charset::Dos(_, decode) => decode(bytes),
        }
    }
}

/// The names in a zip. Windows writes those that are not UTF-8 in the DOS code page of its language.
pub fn decode_names(names: &[Vec<u8>]) -> Vec<String> {
    let others = names.iter().map(Vec::as_slice).filter(|name| str::from_utf8(name).is_err());
    // Where DOS has its accented letters, Windows has punctuation.
    let is_dos = others.clone().all(|name| {
        name.windows(3).all(|run| run.iter().any(u8::is_ascii)) && name.iter().all(|&byte| byte < 0xa6 || byte == 0xe1)
    });
    let charset = match Charset::guess(others) {
        guess if is_dos => Charset::code_page(850).unwrap_or(guess),
        guess => guess,
    };
    names.iter().map(|name| str::from_utf8(name).map_or_else(|_| charset.decode(name).into(), String::from)).collect()
}
