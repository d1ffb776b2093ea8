use super::number_at;

/// An angle as people write it: `-33.5`, `33,5 S`, `S 33° 30' 0"`, `33:30:00S`.
pub fn degrees(text: &str) -> Option<f64> {
    const HEMISPHERES: [char; 8] = ['N', 'S', 'E', 'W', 'n', 's', 'e', 'w'];
    const MARKS: [char; 13] = [' ', '\u{a0}', '°', 'º', '˚', 'd', ':', '\'', '"', '′', '″', '’', '”'];
    let text = text.trim().replace(',', ".").replace(['−', '–'], "-");
    let lettered = text.strip_suffix(HEMISPHERES).or(text.strip_prefix(HEMISPHERES));
    let signed = lettered.unwrap_or(&text).trim();
    let unsigned = signed.strip_prefix('-').or(signed.strip_suffix('-'));
    let unsigned = unsigned.or(signed.strip_prefix('(').and_then(|text| text.strip_suffix(')')));
    let is_south_or_west = [text.chars().next(), text.chars().last()].iter().flatten().any(|&end| "SWsw".contains(end));
    let (mut rest, mut angle) = (unsigned.unwrap_or(signed), 0.0);
    for per_degree in [1.0, 60.0, 3600.0] {
        let (number, end) = number_at(rest, 0)?;
        let part = Some(number.as_f64()).filter(|&part| per_degree == 1.0 || (0.0..=60.0).contains(&part))?;
        angle += part / per_degree;
        let after = rest[end..].trim_start_matches(MARKS);
        if after.is_empty() {
            return angle.is_finite().then_some(if unsigned.is_some() || is_south_or_west { -angle } else { angle });
        }
        // Only the last part has a fraction, and a mark stands between parts.
        rest = (part.fract() == 0.0 && after.len() < rest.len() - end).then_some(after)?;
    }
    None
}
