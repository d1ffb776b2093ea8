//! Reads a PROJ string, such as `+proj=laea +lat_0=52 +lon_0=10 +datum=WGS84`.

use super::{Stated, rounded, unreadable};
use crate::crs::definition::{Datum, Definition, Label, Projection, Unit, WGS84_DATUM, numbers, seven};
use crate::crs::methods::{METHODS, Slot};
use crate::crs::{parameter, system::measures};
use alidade_message::Result;

/// PROJ's names for datums, with the EPSG's codes and the ellipsoids.
const DATUMS: [(&str, &str, &str); 10] = [
    ("WGS84", WGS84_DATUM, "WGS84"),
    ("NAD83", "6269", "GRS80"),
    ("NAD27", "6267", "clrk66"),
    ("OSGB36", "6277", "airy"),
    ("potsdam", "6314", "bessel"),
    ("hermannskogel", "6312", "bessel"),
    ("nzgd49", "6272", "intl"),
    ("ire65", "6299", "mod_airy"),
    ("GGRS87", "6121", "GRS80"),
    ("carthage", "6223", "clrk80ign"),
];
/// Words that are read apart from the projection's, or that change no position on the map.
const OTHER_WORDS: &str = "proj datum ellps a b rf f es e R pm units to_meter towgs84 nadgrids axis no_defs wktext type \
    vunits vto_meter geoidgrids geoid_crs title zone south no_uoff no_off";

pub fn read(text: &str) -> Result<Stated> {
    let words: Vec<_> = text.split_whitespace().map(|word| format!("+{}", word.trim_start_matches('+'))).collect();
    let mut proj = words.join(" ");
    let mut key = "";
    if let Some(name) = parameter(&proj, "datum") {
        let known = DATUMS.iter().find(|known| known.0.eq_ignore_ascii_case(name));
        let known = known.ok_or_else(|| unreadable(&format!("the datum {name} is not known")))?;
        let ellipsoid = if parameter(&proj, "ellps").is_some() { String::new() } else { format!("+ellps={}", known.2) };
        (key, proj) = (known.1, proj.replace(&format!("+datum={name}"), &ellipsoid));
    }
    let [radius, polar_radius, meridian, metres] = measures(&proj)?;
    let shift = parameter(&proj, "towgs84").map(|shift| numbers(shift).and_then(|shift| seven(&shift)));
    let inverse_flattening = if radius == polar_radius { 0.0 } else { radius / (radius - polar_radius) };
    let mut datum = Datum {
        label: Label::new(key, "unknown", ""),
        ellipsoid: Label::new("", parameter(&proj, "ellps").unwrap_or("unknown"), ""),
        radius,
        inverse_flattening: (inverse_flattening * 1e9).round() / 1e9,
        has_grid: parameter(&proj, "nadgrids").is_some_and(|grids| grids != "@null"),
        own_shift: shift.map(|shift| shift.ok_or_else(|| unreadable("towgs84 is not 3 or 7 numbers"))).transpose()?,
        ..Datum::default()
    };
    datum.set_meridian("unknown", rounded(meridian));
    // GRS80 has 298.257222101.
    if key.is_empty()
        && datum.inverse_flattening == 298.257_223_563
        && datum.own_shift.is_none_or(|own| own == [0.0; 7])
    {
        datum.label.key = WGS84_DATUM.into();
    }
    let name = parameter(&proj, "proj").ok_or_else(|| unreadable("it has no proj"))?;
    let projection = match name {
        "longlat" | "latlong" | "lonlat" | "latlon" => None,
        _ => Some(projection(&proj, name, Unit::length("unknown", metres))?),
    };
    let label = Label::new("", &format!("Custom {name}"), "");
    let base = if projection.is_some() { Label::new("", "unknown", "") } else { label.clone() };
    let mut definition = Definition::new(label, base, datum, Unit::angle("", 1.0), projection);
    let direction = |letter| ["east", "north", "west", "south"].into_iter().find(|word| word.starts_with(letter));
    let axes = parameter(&proj, "axis").unwrap_or("enu").chars().filter_map(direction).map(String::from);
    definition.point_axes(&axes.collect::<Vec<_>>());
    Ok(Stated { definition, heights: None })
}

fn projection(proj: &str, name: &str, unit: Unit) -> Result<Projection> {
    let has = |flag: &str| proj.split(' ').any(|word| &word[1.min(word.len())..] == flag);
    let method = match name {
        "utm" | "etmerc" => "Transverse Mercator",
        "omerc" if has("no_uoff") || has("no_off") => "Hotine Oblique Mercator (variant A)",
        "omerc" | "somerc" => "Hotine Oblique Mercator (variant B)",
        "geocent" => "geocentric",
        _ => METHODS.iter().find(|method| method.proj == name).map_or(name, |method| method.name),
    };
    let mut projection = Projection::named(method, unit);
    if name == "utm" {
        let zone = parameter(proj, "zone").and_then(|zone| zone.parse().ok()).filter(|zone| (1..=60).contains(zone));
        let zone: u8 = zone.ok_or_else(|| unreadable("it has no zone from 1 to 60"))?;
        projection.set(Slot::Longitude, f64::from(zone) * 6.0 - 183.0);
        projection.set(Slot::Scale, 0.9996);
        projection.set(Slot::Easting, 500_000.0);
        projection.set(Slot::Northing, if has("south") { 1e7 } else { 0.0 });
    } else if name == "krovak" {
        let usual = [(Slot::Latitude, 49.5), (Slot::Scale, 0.9999), (Slot::Parallel, 78.5)];
        usual.into_iter().for_each(|(slot, value)| projection.set(slot, value));
        projection.set(Slot::Longitude, 24.0 + 5.0 / 6.0);
        projection.set(Slot::Azimuth, 30.288_139_752_777_8);
    }
    for word in proj.split_whitespace() {
        let (key, value) = word[1..].split_once('=').unwrap_or((&word[1..], ""));
        let slot = match key {
            "lat_0" => Slot::Latitude,
            "lon_0" | "lonc" => Slot::Longitude,
            "k" | "k_0" => Slot::Scale,
            "x_0" => Slot::Easting,
            "y_0" => Slot::Northing,
            "lat_1" | "lat_ts" => Slot::Parallel,
            "lat_2" => Slot::SecondParallel,
            "alpha" => Slot::Azimuth,
            "gamma" => Slot::Skew,
            "h_0" => Slot::Height,
            _ if OTHER_WORDS.split(' ').any(|other| other == key) || (key, name) == ("R_A", "mill") => continue,
            _ => {
                projection.refuse(key);
                continue;
            }
        };
        match numbers(value).as_deref() {
            Some(&[number]) => projection.set(slot, number),
            _ => return Err(unreadable(&format!("{key} is not a decimal number"))),
        }
    }
    Ok(projection)
}
