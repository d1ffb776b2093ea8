//! Finding in the table what a text defines. Names only propose: two systems are the same if they have one datum and
//! give the same coordinates.

use super::catalogue::{Catalogue, Entry};
use super::definition::{Datum, Definition, Label, Projection, WGS84_DATUM};
use super::methods::{Slot, plain};
use super::shift::{point_in, width};
use super::system::System;
use alidade_project::Crs;

/// How far apart, in metres, two definitions may put a position. Texts round their parameters.
const TOLERANCE: f64 = 0.02;

/// The table's definition if it has this one. Else the text's, with what the table knows of its datum.
pub fn identify(mut stated: Definition, catalogue: &Catalogue) -> Definition {
    notice_web_mercator(&mut stated, catalogue);
    let system = system(&stated);
    let claimed = catalogue.parts(&stated.label.key).map_or(&*stated.label.key, |parts| parts.0);
    if let Some(claimed) = catalogue.entry(claimed).and_then(|entry| catalogue.definition(entry)) {
        // A text may have been edited and have kept its code. One that we cannot follow has only its code to go by.
        let agrees = |system| stated.datum.has_ellipsoid_of(&claimed.datum) && are_same(&stated, system, &claimed);
        if system.as_ref().is_none_or(agrees) {
            return if claimed.label.key.contains(':') { twin(claimed, catalogue) } else { claimed };
        }
    }
    stated.label.key.clear();
    let Some(mut datum) = find_datum(&stated, catalogue) else {
        stated.base.key.clear();
        stated.datum.label.key.clear();
        return stated;
    };
    if (datum.meridian - stated.datum.meridian).abs() > 1e-6 {
        datum.set_meridian(&stated.datum.meridian_name, stated.datum.meridian);
        datum.label.key.clear();
    }
    // Zeros are what some programs write when they know no shift.
    let is_known = |shift: &[f64; 7]| {
        let near = |known: &[f64; 7]| known.iter().zip(shift).all(|(known, given)| (known - given).abs() < 0.01);
        datum.regions.iter().any(|region| near(&region.shift)) || (*shift == [0.0; 7] && !datum.regions.is_empty())
    };
    datum.own_shift = stated.datum.own_shift.filter(|shift| !is_known(shift));
    stated.datum = datum;
    if catalogue.entry(&stated.base.key).is_none_or(|base| base.datum != stated.datum.label.key) {
        stated.base.key.clear();
    }
    let known = system.filter(|_| stated.datum.own_shift.is_none()).and_then(|own| same_as(&stated, &own, catalogue));
    known.unwrap_or(stated)
}

/// The EPSG's code for one of Esri's systems, where it has one.
pub fn twin(esri: Definition, catalogue: &Catalogue) -> Definition {
    let found = system(&esri).and_then(|system| same_as(&esri, &system, catalogue));
    found.filter(|found| !found.label.key.contains(':')).unwrap_or(esri)
}

fn same_as(stated: &Definition, system: &System, catalogue: &Catalogue) -> Option<Definition> {
    let name = plain(&stated.label.name);
    let rank = |entry: &Entry| {
        let is_named = plain(entry.name) == name || plain(entry.esri) == name;
        (!entry.is_epsg(), !is_named, !entry.successor.is_empty())
    };
    let is_alike =
        |entry: &Entry| entry.datum == stated.datum.label.key && entry.method.is_empty() == stated.projection.is_none();
    let is_same = |entry: &Entry| {
        catalogue.on_datum(*entry, stated.datum.clone()).is_some_and(|known| are_same(stated, system, &known))
    };
    catalogue.definition(catalogue.entries().filter(is_alike).filter(is_same).min_by_key(rank)?)
}

fn system(definition: &Definition) -> Option<System> {
    System::new(&Crs { id: String::new(), proj: definition.unshifted_proj().ok()? }).ok()
}

/// Whether the two give the same coordinates over the known one's area, and a little beyond if that is small.
fn are_same(stated: &Definition, own: &System, known: &Definition) -> bool {
    let unit = |definition: &Definition| definition.projection.as_ref().map(|projection| projection.unit.size);
    let metres = match (unit(stated), unit(known)) {
        (None, None) => 111_000.0,
        (Some(own), Some(known)) if (own / known - 1.0).abs() < 1e-7 => own,
        _ => return false,
    };
    let Some(other) = system(known) else { return false };
    let reach = |degrees: f64| 0.4_f64.max(0.5 / degrees);
    let (across, up) = (reach(width(known.area)), reach(known.area[3] - known.area[1]));
    let mut compared = 0;
    for (east, north) in [(0.1, 0.2), (-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (-0.3, 0.1), (0.2, -0.3)] {
        let at = point_in(known.area, 0.5 + east * across, 0.5 + north * up);
        match (own.project(at), other.project(at)) {
            (Some(one), Some(other)) if (one.x - other.x).hypot(one.y - other.y) * metres < TOLERANCE => compared += 1,
            (None, None) => {}
            _ => return false,
        }
    }
    compared >= 3
}

/// By its code, its name, or the name of its geographic system; and only if the ellipsoid bears that out.
fn find_datum(stated: &Definition, catalogue: &Catalogue) -> Option<Datum> {
    let bare = |name: &str| {
        let name = ["D_", "GCS_"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
        plain(name).trim_end_matches("ensemble").to_owned()
    };
    let (name, base) = (bare(&stated.datum.label.name), bare(&stated.base.name));
    let is_vague = |name: &str| name.is_empty() || name.starts_with("unknown") || name.starts_with("notspecified");
    let mut proposed = vec![vec![&*stated.datum.label.key]];
    proposed.push(catalogue.entry(&stated.base.key).map(|base| base.datum).into_iter().collect());
    for name in [name, base].into_iter().filter(|name| !is_vague(name)) {
        let (mut first, mut other) = (Vec::new(), Vec::new());
        for (key, names, others) in catalogue.datum_names() {
            if names.iter().any(|known| bare(known) == name) {
                first.push(key);
            } else if others.split('|').any(|known| bare(known) == name) {
                other.push(key);
            }
        }
        proposed.extend([first, other]);
    }
    let title = plain(&stated.label.name);
    if is_vague(&bare(&stated.datum.label.name)) && stated.datum.own_shift.is_none() && !is_vague(&title) {
        let titled = catalogue.entries().filter(|entry| plain(entry.name) == title || plain(entry.esri) == title);
        proposed.push(titled.map(|entry| entry.datum).collect());
    }
    let fitting = proposed.into_iter().flatten().filter_map(|key| catalogue.datum(key));
    let mut fitting = fitting.filter(|datum| datum.has_ellipsoid_of(&stated.datum)).peekable();
    let first = fitting.peek().cloned();
    // Esri has one name for a datum and for its variant on another meridian.
    fitting.find(|datum| (datum.meridian - stated.datum.meridian).abs() < 1e-6).or(first)
}

/// Before it had a method of its own, Web Mercator was written as Mercator on a sphere, or told only by its name.
fn notice_web_mercator(stated: &mut Definition, catalogue: &Catalogue) {
    let name = plain(&stated.label.name);
    let is_named = ["pseudomercator", "webmercator", "google", "popularvisuali"].iter().any(|word| name.contains(word));
    let is_mercator = |projection: &&mut Projection| matches!(projection.code(), 9804 | 1024);
    if let Some(projection) = stated.projection.as_mut().filter(is_mercator)
        && stated.datum.radius == 6_378_137.0
        && (is_named || stated.datum.inverse_flattening == 0.0)
        && projection.get(Slot::Scale) == 1.0
        && let Some(wgs84) = catalogue.datum(WGS84_DATUM)
    {
        projection.become_method(1024);
        (stated.datum, stated.base) = (wgs84, Label::new("4326", "WGS 84", "GCS_WGS_1984"));
    }
}

pub fn can_follow(definition: &Definition) -> bool {
    system(definition).is_some()
}
