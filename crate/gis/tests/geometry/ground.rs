use crate::support::*;
use alidade_gis::ground::{self, area_m2, length_m, perimeter_m};
use alidade_project::Shape;
use geo::{Densify, Euclidean, GeodesicArea, Geometry};

fn measure(how: fn(Shape) -> f64, geometry: Geometry) -> f64 {
    how(table([geometry]).shapes().unwrap().get(0).unwrap())
}

#[test]
fn areas_and_perimeters_agree_with_geographiclib_at_every_size() {
    for latitude in [-89.0, -45.0, 0.0, 30.0, 69.0] {
        for size in [1e-4, 0.01, 0.9, 20.0] {
            let mut ring = [(10.0, latitude), (10.0 + size, latitude + size / 3.0), (10.0, latitude + size)];
            let Geometry::Polygon(triangle) = polygon(&ring) else { unreachable!() };
            let area = Euclidean.densify(&triangle, size / 500.0).geodesic_area_signed();
            let perimeter = triangle.geodesic_perimeter();
            assert_near(measure(area_m2, polygon(&ring)), area, 1e-4);
            assert_near(measure(perimeter_m, polygon(&ring)), perimeter, 1e-7);
            ring.reverse();
            assert_near(measure(area_m2, polygon(&ring)), area, 1e-4);
        }
    }
}

#[test]
fn the_antimeridian_and_the_poles_are_ordinary_places() {
    let plain = measure(area_m2, rectangle(9.0, 50.0, 11.0, 51.0));
    assert_near(measure(area_m2, rectangle(179.0, 50.0, -179.0, 51.0)), plain, 1e-9);
    assert_near(measure(area_m2, rectangle(179.0, 50.0, 181.0, 51.0)), plain, 1e-9);
    // The surface of the WGS84 ellipsoid, and its cap beyond 80°.
    assert_near(measure(area_m2, rectangle(-180.0, -90.0, 180.0, 90.0)), 5.100_656_217e14, 1e-9);
    assert_near(measure(area_m2, rectangle(-180.0, -90.0, 180.0, -80.0)), 3.908_572_8e12, 1e-6);
    let round_the_pole: Vec<_> = (0..36).map(|step| (f64::from(step) * 10.0 - 180.0, 80.0)).collect();
    assert_near(measure(area_m2, polygon(&round_the_pole)), 3.908_572_8e12, 1e-6);
}

#[test]
fn lengths_are_geodesic() {
    // The quarter meridian, and two degrees of the equator.
    assert_near(measure(length_m, line(&[(0.0, 0.0), (0.0, 90.0)])), 10_001_965.729, 1e-9);
    assert_near(measure(length_m, line(&[(179.0, 0.0), (-179.0, 0.0)])), 222_638.981_6, 1e-9);
    assert_eq!(measure(length_m, rectangle(0.0, 0.0, 1.0, 1.0)), 0.0);
}

#[test]
fn long_edges_keep_their_course_in_an_equal_area_projection() {
    let area =
        |code, ring: &[_]| area_m2(ground::shapes(&table_in(epsg(code), [polygon(ring)])).unwrap().get(0).unwrap());
    assert_near(area(5070, &[(0.0, 1e6), (1e6, 1e6), (0.0, 2e6)]), 5e11, 1e-5);
    assert_near(area(6931, &[(-1e5, -1e5), (1e5, -1e5), (1e5, 1e5), (-1e5, 1e5)]), 4e10, 1e-4);
}
