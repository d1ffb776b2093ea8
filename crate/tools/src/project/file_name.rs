use alidade_formats::Format;

/// File systems allow 255, and a browser adds " (1)" to a name that is taken.
const LONGEST_STEM_BYTES: usize = 200;

/// `wanted` as a name that any system can save, in no folder, and with an extension that fits the format.
pub fn safe_file_name(wanted: &str, format: Format) -> String {
    // The marks that turn text round could disguise an extension.
    let is_unsafe = |letter: char| {
        letter.is_control()
            || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            || "<>:\"|?*".contains(letter)
    };
    let name = wanted.rsplit(['/', '\\']).next().unwrap_or_default().trim().replace(is_unsafe, "_");
    let fits = |extension: &str| match Format::named(extension) {
        Some(Format::Json) => !matches!(format, Format::Csv | Format::Tsv),
        named => named == Some(format) || extension.eq_ignore_ascii_case("txt"),
    };
    let (stem, extension) = name.rsplit_once('.').filter(|(_, end)| fits(end)).unwrap_or((&name, format.extension()));
    let mut stem = stem.trim_matches(['.', ' ']).to_owned();
    while stem.len() > LONGEST_STEM_BYTES {
        stem.pop();
    }
    let device = stem.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let prefix = match device.as_bytes() {
        b"" => "layer",
        b"con" | b"prn" | b"aux" | b"nul" => "_",
        [b'c', b'o', b'm', digit] | [b'l', b'p', b't', digit] if digit.is_ascii_digit() => "_",
        _ => "",
    };
    format!("{prefix}{stem}.{extension}")
}
