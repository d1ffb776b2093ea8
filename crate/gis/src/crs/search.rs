//! Finding systems by words, by code and by place.

use super::catalogue::{Catalogue, Entry};
use super::definition::Bounds;
use super::shift::{degrees_outside, point_in, width};

#[derive(Debug)]
pub struct Found {
    /// What [`resolve`](super::resolve) takes.
    pub crs: String,
    pub name: String,
    pub unit: String,
    /// Where it is meant to be used, in words.
    pub area: String,
    /// The same as west, south, east and north.
    pub bbox: [f64; 4],
    pub deprecated: bool,
    pub replaced_by: Option<String>,
    /// Whether its coordinates can be transformed.
    pub supported: bool,
}

/// The best `limit` of the systems that have every word of `query` in their code, name or area, and whose area holds
/// `place`; and how many there are in all.
pub fn search(epsg_table: &[u8], query: &str, place: Option<Bounds>, limit: usize) -> (Vec<Found>, usize) {
    let catalogue = Catalogue::new(epsg_table);
    let mut wanted = words(query);
    wanted.retain(|word| !["epsg", "esri", "the", "of", "crs"].contains(&&**word));
    if let [code] = &mut wanted[..]
        && let Some((horizontal, _)) = catalogue.parts(code)
    {
        *code = horizontal.into();
    }
    let mut ranked: Vec<_> = catalogue
        .entries()
        .filter(|entry| !entry.is_geocentric())
        .filter_map(|entry| Some((rank(entry, &catalogue, &wanted, place)?, entry)))
        .collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let code = |key: &str| if key.contains(':') { key.into() } else { format!("EPSG:{key}") };
    let found = ranked.iter().take(limit).map(|(_, entry)| {
        let (bbox, area) = catalogue.area(entry.area);
        Found {
            crs: code(entry.key),
            name: entry.name.into(),
            unit: catalogue.unit(entry.axes).map_or("", |unit| unit.0).into(),
            area: area.into(),
            bbox,
            deprecated: !entry.successor.is_empty(),
            replaced_by: (entry.successor.len() > 1).then(|| code(entry.successor)),
            supported: catalogue.definition(*entry).is_some_and(|definition| super::identify::can_follow(&definition)),
        }
    });
    (found.collect(), ranked.len())
}

/// Lower is better. `None` if it does not fit.
fn rank(entry: Entry, catalogue: &Catalogue, wanted: &[String], place: Option<Bounds>) -> Option<[i64; 7]> {
    let (bounds, area) = catalogue.area(entry.area);
    if place.is_some_and(|place| !holds(bounds, place)) {
        return None;
    }
    let is_code = matches!(wanted, [word] if entry.key.rsplit(':').next() == Some(word));
    let (name, mut misses) = (words(entry.name), 0);
    for word in wanted.iter().filter(|_| !is_code) {
        // A number is whole; a word may be still being typed.
        let is_number = word.starts_with(|letter: char| letter.is_ascii_digit());
        let starts = |own: &String| own == word || (!is_number && word.len() > 2 && own.starts_with(word));
        misses += match () {
            () if name.contains(word) => 0,
            () if name.iter().any(starts) || words(entry.esri).iter().any(starts) => 1,
            () if words(area).iter().any(starts) => 2,
            () => return None,
        };
    }
    let is_phrase = wanted.len() > 1 && name.windows(wanted.len()).any(|run| run == wanted);
    let is_whole = name == wanted;
    // At a place, the most local system comes first. Without one, that which covers most, such as a national grid.
    let size = ((width(bounds) * (bounds[3] - bounds[1])).max(0.01).log2()).round() as i64;
    let size = if place.is_some() { size } else { -size };
    let is_old = !entry.successor.is_empty();
    let standing = i64::from(is_old) * 2 + i64::from(!entry.is_epsg());
    let fit = misses * 2 - i64::from(is_phrase) - i64::from(is_whole);
    let is_geographic = entry.method.is_empty();
    let size = if misses == 0 && is_phrase && place.is_none() { 0 } else { size };
    Some([-i64::from(is_code), i64::from(is_old), fit, standing, is_geographic.into(), size, name.len() as i64])
}

fn holds(bounds: Bounds, place: Bounds) -> bool {
    // An area's box is rounded, and data reaches a little past a border.
    let slack = 0.1 * width(place).max(place[3] - place[1]).min(10.0);
    [0.0, 0.5, 1.0].iter().all(|&share| degrees_outside(bounds, point_in(place, share, share)) <= slack)
}

/// In lower case, with digits apart from letters, so that "Lambert93" finds "Lambert-93".
fn words(text: &str) -> Vec<String> {
    let (mut words, mut last) = (Vec::<String>::new(), None);
    for letter in text.chars() {
        let kind = letter.is_alphanumeric().then(|| letter.is_ascii_digit());
        match words.last_mut() {
            _ if kind.is_none() => {}
            Some(word) if kind == last => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
        last = kind;
    }
    words
}
