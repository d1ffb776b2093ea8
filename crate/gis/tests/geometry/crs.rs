use crate::support::*;
use alidade_gis::crs::{Transform, caveat, extent, resolve};
use alidade_project::Crs;
use geo::Coord;

#[test]
fn the_usual_spellings_need_no_table() {
    let id = |text| resolve(text, &mut || panic!("{text} is built in")).unwrap().id;
    for text in ["EPSG:4326", " wgs 84 ", "CRS84", "urn:ogc:def:crs:OGC:1.3:CRS84", "urn:ogc:def:crs:OGC::CRS84"] {
        assert_eq!(id(text), "EPSG:4326");
    }
    for text in [
        "32633",
        "epsg:32633",
        "urn:ogc:def:crs:EPSG::32633",
        "urn:ogc:def:crs:EPSG:6.6:32633",
        "http://www.opengis.net/def/crs/EPSG/0/32633",
        "http://www.opengis.net/gml/srs/epsg.xml#32633",
    ] {
        assert_eq!(id(text), "EPSG:32633");
    }
    assert_eq!(id("EPSG:900913"), "EPSG:3857");
}

#[test]
fn what_cannot_be_honoured_is_refused() {
    let refusal = |text| find_crs(text).unwrap_err();
    assert_eq!(
        ["", "EPSG:1", "IGNF:27200", "British", "EPSG:5701"].map(|text| refusal(text).kind.clone()),
        ["unknown_crs"; 5]
    );
    for (code, cause) in [("4978", "geocentric"), ("8441", "Laborde"), ("ESRI:54042", "Winkel")] {
        assert!(refusal(code).kind == "unsupported_crs" && refusal(code).to_string().contains(cause), "{code}");
    }
}

#[test]
fn transforms_agree_with_proj() {
    // From `gdaltransform -s_srs EPSG:4326 -t_srs EPSG:<code>` (PROJ 9.1), with the metres allowed.
    let cases = [
        (27700, (-0.1276, 51.5072), (530_043.195, 180_358.209), 0.01),
        (3857, (10.0, 60.0), (1_113_194.908, 8_399_737.890), 0.001),
        (32633, (15.5, 60.0), (527_888.664, 6_651_516.576), 0.001),
        (32719, (-70.6, -33.4), (351_205.065, 6_303_223.751), 0.001),
        (2154, (2.35, 48.85), (652_301.565, 6_861_302.726), 0.001),
        (28992, (4.9, 52.37), (121_819.365, 487_013.762), 0.05),
        (2056, (7.44, 46.95), (2_600_104.109, 1_199_879.628), 0.01),
        (2263, (-73.98, 40.75), (989_791.457, 212_522.519), 0.01),
        (3413, (-40.0, 75.0), (142_401.981, -1_627_662.093), 0.001),
        (5070, (-100.0, 40.0), (-338_390.588, 1_894_100.140), 0.001),
        (27572, (2.35, 48.85), (600_990.892, 2_427_961.512), 0.01),
        (2053, (28.0, -26.0), (100_120.866, 2_877_217.612), 0.001),
        // From pyproj 3.7 (PROJ 9.5) without grids. The datums of the first six have a shift for each region.
        (31467, (9.2, 48.8), (3_514_768.525, 5_406_965.391), 0.01),
        (26714, (-99.0, 38.0), (500_032.761, 4_205_606.186), 0.01),
        (26704, (-158.0, 60.0), (555_904.200, 6_651_708.675), 0.01),
        (23030, (-3.7, 40.4), (440_707.182, 4_472_597.435), 0.01),
        (23030, (-2.0, 57.0), (560_847.354, 6_318_053.160), 0.01),
        (5514, (14.4, 50.1), (-744_125.863, -1_041_424.275), 0.02),
        (2065, (14.4, 50.1), (1_041_424.275, 744_125.863), 0.02),
        (4805, (18.31, 46.57), (35.97809263, 46.57024728), 2e-7),
        (31370, (4.35, 50.85), (148_679.447, 171_066.810), 0.01),
        (27200, (174.76, -36.85), (2_667_348.022, 6_482_020.316), 0.01),
        (6247, (-74.08, 4.6), (99_727.065, 100_417.445), 0.001),
        (3376, (116.07, 5.98), (708_309.854, 662_280.911), 0.001),
        (4807, (2.35, 48.85), (0.014_993, 54.277_855), 1e-6),
        (54009, (100.0, 40.0), (8_492_765.183, 4_789_399.150), 0.01),
    ];
    for (code, degrees, expected, metres) in cases {
        let there = Transform::new(&Crs::wgs84(), &epsg(code)).unwrap().point(degrees.into()).unwrap();
        assert!((there.x - expected.0).hypot(there.y - expected.1) < metres, "{code}: {there:?}");
        let back = Transform::new(&epsg(code), &Crs::wgs84()).unwrap().point(there).unwrap();
        assert!((back.x - degrees.0).hypot(back.y - degrees.1) < 1e-8, "{code}: {back:?}");
    }
}

#[test]
fn the_datum_is_shifted_on_the_way_to_web_mercator() {
    let at = Transform::new(&epsg(27700), &epsg(3857)).unwrap().point((530_043.195, 180_358.209).into()).unwrap();
    assert!((at.x - 6_378_137.0 * (-0.1276_f64).to_radians()).abs() < 0.02);
}

#[test]
fn lost_accuracy_is_said() {
    let said = |code| caveat(&epsg(code)).map(|caveat| caveat.to_string()).unwrap_or_default();
    assert!(said(26714).contains("regional parameters that are good to between") && said(26714).contains("grid"));
    assert!(said(4272).contains("4 m. The shift grid"));
    assert!(said(27700).contains("2 m"));
    assert!(said(4008).contains("hundreds of metres"));
    assert!(said(7415).contains("Heights are in NAP height") && epsg(7415).id == "EPSG:28992");
    assert_eq!([4326, 3857, 32633, 2154, 7844, 2263, 28992].map(said), [""; 7]);
}

#[test]
fn just_outside_every_region_the_nearest_shift_is_taken() {
    // North of the far Aleutians. From pyproj, which takes their shift for this zone; the main one is 60 m off.
    let at = Transform::new(&Crs::wgs84(), &epsg(3371)).unwrap().point((177.9, 54.05).into()).unwrap();
    assert!((at.x - 559_126.9).hypot(at.y - 5_989_414.7) < 1.0, "{at:?}");
}

#[test]
fn a_regional_shift_has_no_step_at_its_border() {
    // From Spain to Denmark, through several of ED50's regions, whose shifts differ by metres.
    let to_wgs84 = Transform::new(&epsg(4230), &Crs::wgs84()).unwrap();
    let shift = |step: i32| {
        let at = Coord { x: -5.0 + f64::from(step) * 7e-4, y: 40.0 + f64::from(step) * 8e-4 };
        (to_wgs84.point(at).unwrap() - at) * 111_000.0
    };
    let steepest = (0..20_000).map(|step| shift(step + 1) - shift(step)).map(|change| change.x.hypot(change.y));
    assert!(steepest.fold(0.0, f64::max) < 0.2);
}

#[test]
fn a_vertex_with_no_place_is_an_error_that_keeps_it_private() {
    let to_mercator = Transform::new(&Crs::wgs84(), &epsg(3857)).unwrap();
    let error = to_mercator.apply(&mut [Coord { x: 12.5, y: -90.0 }]).unwrap_err();
    assert!(error.to_string().starts_with("The position 12.5, -90 cannot be transformed from EPSG:4326 to EPSG:3857"));
    assert!(!error.message.render(false).contains("12.5"));
}

#[test]
fn extents_wrap_and_views_are_narrow() {
    let of = |rows: Vec<_>| extent(&table(rows)).unwrap().map(|extent| (extent.bbox, extent.view)).unwrap();
    assert_eq!(of(vec![rectangle(-431.0, 1.0, -430.0, 2.0)]), ([-71.0, 1.0, -70.0, 2.0], [-71.0, 1.0, -70.0, 2.0]));
    let cut = vec![rectangle(179.5, 1.0, 180.0, 2.0), rectangle(-180.0, 1.0, -179.75, 2.0)];
    assert_eq!(of(cut), ([-180.0, 1.0, 180.0, 2.0], [179.5, 1.0, 180.25, 2.0]));
    assert_eq!(of(vec![rectangle(179.0, 1.0, -178.0, 2.0)]).1, [179.0, 1.0, 182.0, 2.0]);
    assert_eq!(of(vec![point(170.0, 0.0), point(-170.0, 1.0)]).1, [170.0, 0.0, 190.0, 1.0]);
    assert_eq!(of(vec![rectangle(-180.0, -90.0, 180.0, -80.0)]).1, [-180.0, -90.0, 180.0, -80.0]);
    assert_eq!(of(vec![rectangle(-120.0, 0.0, 120.0, 1.0)]).1, [-120.0, 0.0, 120.0, 1.0]);
    assert_eq!(extent(&table([])), Ok(None));
    let london = extent(&table_in(epsg(27700), [point(530_043.195, 180_358.209)])).unwrap().unwrap();
    assert_near(london.bbox[0], -0.1276, 1e-6);
}
