//! Expected values: the EPSG registry.

use crate::support::EPSG_TABLE;
use alidade_gis::crs::search;

#[test]
fn the_system_that_people_mean_comes_first() {
    let cases = [
        ("Lambert 93", 2154),
        ("lambert93", 2154),
        ("Fiji", 3460),
        ("british national grid", 27700),
        ("EPSG:28992", 28992),
        ("WGS 84", 4326),
        ("ETRS89 UTM 32N", 25832),
        ("long island ftUS", 2263),
        ("LV95", 2056),
        ("web mercator", 3857),
    ];
    let first = |query| search(EPSG_TABLE, query, None, 1).0.remove(0).crs;
    assert_eq!(cases.map(|(query, _)| first(query)), cases.map(|(_, code)| format!("EPSG:{code}")));
    assert_eq!(search(EPSG_TABLE, "Atlantis", None, 1).1, 0);
}

#[test]
fn a_result_has_its_unit_and_standing() {
    let one = |code| search(EPSG_TABLE, code, None, 1).0.remove(0);
    assert_eq!((&*one("2263").unit, one("2263").deprecated, one("2263").supported), ("US survey foot", false, true));
    assert_eq!((one("31297").deprecated, one("31297").replaced_by), (true, Some("EPSG:31287".into())));
    assert!(!one("8441").supported);
}

#[test]
fn a_place_finds_the_systems_meant_for_it() {
    let codes = |query, place| search(EPSG_TABLE, query, Some(place), 5).0.into_iter().map(|found| found.crs);
    assert_eq!(codes("WGS 84 UTM", [15.0, 47.0, 15.5, 47.5]).next().unwrap(), "EPSG:32633");
    // Across the antimeridian.
    assert!(codes("", [178.0, -18.0, 181.0, -16.5]).any(|code| code == "EPSG:3460"));
}
