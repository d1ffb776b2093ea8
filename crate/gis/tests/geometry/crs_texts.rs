//! Definitions in and out, against GDAL's `gdalsrsinfo`.

use crate::support::*;
use alidade_gis::crs::{Texts, Transform, caveat, texts};
use alidade_project::Crs;
use std::{process::Command, rc::Rc};

/// One of each kind: feet, grads and Paris, turned axes, a pole, a sphere, an oblique line, datums with like names.
const SAMPLE: [u16; 14] = [4326, 4267, 3857, 32633, 27700, 2263, 27572, 2056, 21781, 5514, 2053, 3031, 3035, 3376];

const BRITISH: &str = r#"PROJCS["Mine",GEOGCS["GCS_OSGB_1936",DATUM["D_OSGB_1936",SPHEROID["Airy_1830",6377563.396,299.3249646]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.017453292519943295]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",400000.0],PARAMETER["False_Northing",-100000.0],PARAMETER["Central_Meridian",-2.0],PARAMETER["Scale_Factor",0.9996012717],PARAMETER["Latitude_Of_Origin",49.0],UNIT["Meter",1.0]]"#;
const OWN: &str =
    "+proj=laea +lat_0=50 +lon_0=9 +ellps=bessel +towgs84=598.1,73.7,418.2,0.202,0.045,-2.455,6.7 +units=ft";

/// `None` without GDAL.
fn gdal(output: &str, crs: &str) -> Option<String> {
    let Ok(ran) = Command::new("gdalsrsinfo").args(["-o", output, crs]).output() else {
        eprintln!("Skipped: gdalsrsinfo is not installed.");
        return None;
    };
    Some(String::from_utf8(ran.stdout).unwrap().trim().into())
}

fn written(crs: &Crs) -> Texts {
    texts(crs, &mut || Ok(Rc::new(EPSG_TABLE.to_vec()))).unwrap()
}

fn id(text: &str) -> String {
    find_crs(text).unwrap_or_else(|error| panic!("{error}: {text}")).id
}

fn assert_puts(crs: &Crs, degrees: (f64, f64), expected: (f64, f64)) {
    let at = Transform::new(&Crs::wgs84(), crs).unwrap().point(degrees.into()).unwrap();
    assert!((at.x - expected.0).hypot(at.y - expected.1) < 0.03, "{at:?} in {crs:?}");
}

#[test]
fn every_dialect_that_gdal_writes_gives_the_code() {
    for code in SAMPLE.map(|code| format!("EPSG:{code}")) {
        for dialect in ["wkt_esri", "wkt1", "wkt2", "projjson"] {
            let Some(text) = gdal(dialect, &code) else { return };
            assert_eq!(id(&text), code, "{text}");
        }
    }
}

#[test]
fn gdal_finds_the_code_in_what_we_write() {
    for code in SAMPLE {
        let Texts { epsg: written_code, wkt, esri_wkt, projjson } = written(&epsg(code));
        assert_eq!(written_code, Some(code.into()));
        for text in [wkt, esri_wkt, projjson.to_string()] {
            assert_eq!(id(&text), format!("EPSG:{code}"), "{text}");
            // GDAL does not find this one in its own Esri text either.
            if code == 2053 && text.contains("GCS_") {
                continue;
            }
            let Some(found) = gdal("epsg", &text) else { continue };
            assert!(found.lines().any(|line| line == format!("EPSG:{code}")), "{found} for {text}");
        }
    }
}

#[test]
fn a_code_is_found_by_what_the_text_does_and_not_by_its_name() {
    assert_eq!(id(BRITISH), "EPSG:27700");
    assert_eq!(id(&format!("\u{feff}{}\r\n\0", BRITISH.replace('[', "(").replace(']', ")"))), "EPSG:27700");
    assert_eq!(id("+proj=utm +zone=33 +south +datum=WGS84 +units=m +no_defs"), "EPSG:32733");
    assert_eq!(id("+proj=merc +a=6378137 +b=6378137 +lat_ts=0 +lon_0=0 +k=1 +nadgrids=@null +wktext"), "EPSG:3857");
    assert_eq!(id("OSGB36 / British National Grid"), "EPSG:27700");
    assert_eq!(id(r#"{"id":{"authority":"OGC","code":"CRS84"}}"#), "EPSG:4326");
    assert_eq!(id("ESRI:102718"), "EPSG:2263");
}

#[test]
fn a_near_miss_is_never_a_match() {
    let claimed =
        BRITISH.replace("Mine", "British_National_Grid").replace("1.0]]", r#"1.0],AUTHORITY["EPSG","27700"]]"#);
    assert_eq!(id(&claimed), "EPSG:27700");
    // It keeps its datum's shift. The position is PROJ's for EPSG:27700, plus the metre.
    let moved = find_crs(&claimed.replace("400000.0", "400001.0")).unwrap();
    assert!(moved.id.starts_with("PROJCS[") && !moved.id.contains("27700"));
    assert_puts(&moved, (-0.1276, 51.5072), (530_044.195, 180_358.209));

    let strange = find_crs(&BRITISH.replace("OSGB_1936", "Mine")).unwrap();
    assert!(strange.id.starts_with("PROJCS[") && caveat(&strange).unwrap().to_string().contains("hundreds of metres"));
    for (old, new) in
        [("\"Meter\",1.0", "\"Foot\",0.3048"), ("6377563.396", "6378388"), ("46]]", "46],TOWGS84[1,2,3]]")]
    {
        assert!(id(&BRITISH.replace(old, new)).starts_with("PROJCS["), "{new}");
    }
}

#[test]
fn a_system_of_ones_own_keeps_its_shift_in_every_dialect() {
    // From pyproj.
    let check = |text: &str| assert_puts(&find_crs(text).unwrap(), (10.0, 51.0), (230_553.958, 366_909.985));
    check(OWN);
    let Texts { epsg, wkt, esri_wkt, projjson } = written(&find_crs(OWN).unwrap());
    assert_eq!(epsg, None);
    for text in [wkt, esri_wkt, projjson.to_string()] {
        check(&text);
        ["wkt2", "projjson"].iter().filter_map(|dialect| gdal(dialect, &text)).for_each(|again| check(&again));
    }
}

#[test]
fn a_compound_system_gives_its_horizontal_part_and_says_so() {
    let esri = format!(r#"{BRITISH},VERTCS["Newlyn",VDATUM["Ordnance_Datum_Newlyn"],UNIT["Meter",1.0]]"#);
    let from_gdal = ["wkt1", "wkt2", "projjson"].into_iter().filter_map(|dialect| gdal(dialect, "EPSG:7405"));
    for text in [esri, "EPSG:7405".into(), "EPSG:27700+5701".into()].into_iter().chain(from_gdal) {
        let crs = find_crs(&text).unwrap();
        assert!(crs.id == "EPSG:27700" && caveat(&crs).unwrap().to_string().contains("Heights are in"), "{text}");
        assert!(Transform::new(&crs, &epsg(27700)).unwrap().is_identity());
    }
}

#[test]
fn what_would_be_ignored_is_refused_by_name() {
    let said = |text: &str| find_crs(text).unwrap_err().to_string();
    assert!(said(&BRITISH.replace("Transverse_Mercator", "Loximuthal")).contains("Loximuthal"));
    assert!(said(&BRITISH.replace("UNIT[\"Meter", "PARAMETER[\"Twist\",3],UNIT[\"Meter")).contains("Twist"));
    assert!(said("+proj=longlat +a=3396190 +b=3376200").contains("not one of the Earth"));
    assert!(said("+proj=tmerc +datum=WGS84 +lon_wrap=180").contains("lon_wrap"));
    assert!(said(r#"LOCAL_CS["Site grid",UNIT["metre",1]]"#).contains("Site grid"));
    assert!(said(&"A[\"".repeat(2).replace('"', "\"\",").repeat(50)).contains("nested"));
}

#[test]
fn a_text_cut_short_is_refused() {
    for text in [BRITISH, &written(&epsg(2263)).projjson.to_string()] {
        assert!((0..text.len()).step_by(23).all(|end| find_crs(&text[..end]).is_err()));
    }
}
