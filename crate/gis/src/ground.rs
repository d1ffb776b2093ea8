//! Measures on the WGS84 ellipsoid, of shapes in WGS84: [`shapes`] gives those of a table in any CRS.
//!
//! A length is the shortest way from vertex to vertex. An area is what the polygon covers as it is drawn in its own
//! CRS, so that a border along a parallel stays on it, and the areas of the pieces of an overlay add up.

use crate::crs::Transform;
use crate::geometry::{longitude_step, visit_simple};
use alidade_message::Result;
use alidade_project::{Crs, Shape, Shapes, Table};
use geo::{Coord, Distance, Geodesic, Point};
use std::borrow::Cow;
use std::f64::consts::TAU;

pub(crate) const RADIUS: f64 = 6_378_137.0;
/// The square of the eccentricity.
pub(crate) const E2: f64 = 0.006_694_379_990_141_316_5;

/// A table's geometry, ready to be measured.
pub fn shapes(table: &Table) -> Result<Cow<'_, Shapes>> {
    let wgs84 = Crs::wgs84();
    match &table.geometry {
        Some((shapes, crs)) if !crs.is_geographic() => {
            Transform::new(crs, &wgs84)?.keeping_outlines(shapes).map(Cow::Owned)
        }
        _ => crate::crs::shapes_in(table, &wgs84),
    }
}

/// The area of a shape's polygons, in any winding. The lobes of a ring that crosses itself cancel: repair it first.
pub fn area_m2(shape: Shape) -> f64 {
    let mut total = 0.0;
    visit_simple(shape, &mut |dimension, polygon| {
        if dimension == 2 {
            let mut rings = polygon.parts().map(|ring| ring_area_m2(ring.vertices()));
            total += (rings.next().unwrap_or(0.0) - rings.sum::<f64>()).max(0.0);
        }
    });
    total
}

/// The length of a shape's lines. Polygons have a [`perimeter_m`] instead.
pub fn length_m(shape: Shape) -> f64 {
    let mut total = 0.0;
    visit_simple(shape, &mut |dimension, line| {
        if dimension == 1 {
            total += path_length_m(line.vertices());
        }
    });
    total
}

/// The length of all the rings of a shape's polygons.
pub fn perimeter_m(shape: Shape) -> f64 {
    let mut total = 0.0;
    visit_simple(shape, &mut |_, part| total += part.parts().map(|ring| path_length_m(ring.vertices())).sum::<f64>());
    total
}

pub fn distance_m(from: Coord, to: Coord) -> f64 {
    let (east, north) = (to.x - from.x, to.y - from.y);
    if east.abs().max(north.abs()) > 0.02 {
        return Geodesic.distance(Point(from), Point(to));
    }
    // So short an edge is flat to one part in a hundred million.
    let scale = metres_per_degree((from.y + to.y) / 2.0);
    ((east * scale.x).powi(2) + (north * scale.y).powi(2)).sqrt()
}

/// The length of a degree of longitude and of latitude.
pub(crate) fn metres_per_degree(latitude: f64) -> Coord {
    let (sin, cos) = latitude.to_radians().sin_cos();
    let flattening = 1.0 - E2 * sin * sin;
    Coord { x: cos, y: (1.0 - E2) / flattening } * (RADIUS.to_radians() / flattening.sqrt())
}

fn path_length_m(path: &[Coord]) -> f64 {
    path.windows(2).map(|edge| distance_m(edge[0], edge[1])).sum()
}

/// The area from the equator to a latitude, given its sine, per radian of longitude and square radius.
const fn zone(sin: f64) -> f64 {
    let x = E2 * sin * sin;
    let series = 1.0 + x * (2.0 / 3.0 + x * (3.0 / 5.0 + x * (4.0 / 7.0 + x * (5.0 / 9.0 + x * 6.0 / 11.0))));
    (1.0 - E2) * sin * series
}

/// Sums the area between each edge and the equator.
fn ring_area_m2(ring: &[Coord]) -> f64 {
    // Two-point Gauss quadrature, over a few degrees of latitude at a time.
    const NODES: [f64; 2] = [0.211_324_865_405_187_1, 0.788_675_134_594_812_9];
    let Some(mut from) = ring.last() else { return 0.0 };
    let (mut area, mut turned) = (0.0, 0.0);
    for to in ring {
        let (east, north) = (longitude_step(to.x - from.x, true), to.y - from.y);
        let pieces = (north.abs() / 3.0).ceil().clamp(1.0, 60.0);
        for piece in 0..pieces as usize {
            let [a, b] = NODES.map(|node| zone((from.y + north * (piece as f64 + node) / pieces).to_radians().sin()));
            area += east.to_radians() / pieces * (a + b) / 2.0;
        }
        (turned, from) = (turned + east, to);
    }
    // A ring that goes once round the Earth holds the nearer pole.
    let area = if turned.abs() > 180.0 { TAU * zone(1.0) - area.abs() } else { area };
    area.abs() * RADIUS * RADIUS
}
