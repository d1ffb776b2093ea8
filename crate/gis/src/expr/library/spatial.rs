//! The `ST_` functions. Measures are metres on the ellipsoid, unless a last argument names a CRS to take them in.

use super::{Answer, Args, Extra, Geometry, System, extra, shaping, text, warn};
use crate::expr::cell::{NULL, boolean, float, int};
use crate::geometry::buffer::Buffer;
use crate::geometry::near::{Figures, Metric};
use crate::geometry::{Bounds, Parts, Prepared, centre, flaw, hull, sets, valid::make_valid, visit_simple};
use crate::ground;
use alidade_message::{Result, bail, msg, private};
use alidade_project::FieldType::{Boolean, Float, Int64, Text};
use alidade_project::{GeometryKind, Shape, Shapes};
use geo::{Area, Coord};
use std::rc::Rc;

/// As the `buffer` algorithm has them.
const SEGMENTS: usize = 21;
const LONGEST_BUFFER: f64 = 9_000_000.0;

pub const SPATIAL: &[Extra] = &[
    extra("ST_Area", "gC", Float, |args| measure(args, ground::area_m2, |shape| shape.to_geo().unsigned_area())),
    extra("ST_Length", "gC", Float, length),
    extra("ST_Perimeter", "gC", Float, |args| measure(args, ground::perimeter_m, |shape| flat_length(shape, 2))),
    extra("ST_Distance", "ggC", Float, |args| Ok(gap(args, 2, f64::INFINITY)?.map_or(NULL, float))),
    extra("ST_DWithin", "ggnC", Boolean, |args| Ok(boolean(gap(args, 3, args.number(2))?.is_some()))),
    extra("ST_X", "g", Float, |args| of_point(args, |shape| shape.vertices()[0].x)),
    extra("ST_Y", "g", Float, |args| of_point(args, |shape| shape.vertices()[0].y)),
    extra("ST_Z", "g", Float, |args| of_point(args, |shape| shape.measures(0).z)),
    extra("ST_M", "g", Float, |args| of_point(args, |shape| shape.measures(0).m)),
    extra("ST_XMin", "g", Float, |args| side(args, |bounds| bounds.min.x)),
    extra("ST_YMin", "g", Float, |args| side(args, |bounds| bounds.min.y)),
    extra("ST_XMax", "g", Float, |args| side(args, |bounds| bounds.max.x)),
    extra("ST_YMax", "g", Float, |args| side(args, |bounds| bounds.max.y)),
    extra("ST_GeometryType", "g", Text, |args| text(args.geometry(0).shape().kind().name())),
    extra("ST_Dimension", "g", Int64, |args| {
        Ok(Parts::of(args.geometry(0).shape()).dimension().map_or(NULL, |dimension| int(dimension.into())))
    }),
    extra("ST_SRID", "g", Int64, |args| {
        Ok(args.geometry(0).system.crs.id.strip_prefix("EPSG:").and_then(|code| code.parse().ok()).map_or(NULL, int))
    }),
    extra("ST_IsEmpty", "g", Boolean, |args| Ok(boolean(args.geometry(0).shape().is_empty()))),
    extra("ST_IsValid", "g", Boolean, |args| Ok(boolean(why_invalid(args.geometry(0)).is_none()))),
    extra("ST_IsValidReason", "g", Text, |args| text(why_invalid(args.geometry(0)).unwrap_or("Valid Geometry".into()))),
    extra("ST_NPoints", "g", Int64, |args| Ok(int(args.geometry(0).shape().vertices().len() as i64))),
    extra("ST_NumGeometries", "g", Int64, |args| Ok(int(members(args.geometry(0).shape()) as i64))),
    extra("ST_NumInteriorRings", "g", Int64, |args| {
        Ok(int(Parts::of(args.geometry(0).shape()).polygons.iter().map(|rings| rings.len() as i64 - 1).sum()))
    }),
    extra("ST_AsText", "g", Text, |args| text(alidade_formats::to_wkt(args.geometry(0).shape()))),
    extra("ST_Intersects", "gg", Boolean, |args| test(args, Prepared::intersects)),
    extra("ST_Disjoint", "gg", Boolean, |args| test(args, Prepared::disjoint)),
    extra("ST_Contains", "gg", Boolean, |args| test(args, Prepared::contains)),
    extra("ST_Within", "gg", Boolean, |args| test(args, Prepared::within)),
    extra("ST_Covers", "gg", Boolean, |args| test(args, Prepared::covers)),
    extra("ST_CoveredBy", "gg", Boolean, |args| test(args, Prepared::covered_by)),
    extra("ST_Touches", "gg", Boolean, |args| test(args, Prepared::touches)),
    extra("ST_Crosses", "gg", Boolean, |args| test(args, Prepared::crosses)),
    extra("ST_Overlaps", "gg", Boolean, |args| test(args, Prepared::overlaps)),
    extra("ST_Equals", "gg", Boolean, |args| test(args, Prepared::equals)),
    shaping("ST_Intersection", "gg", |args| combine(args, Prepared::intersection)),
    shaping("ST_Union", "gg", |args| combine(args, Prepared::union)),
    shaping("ST_Difference", "gg", |args| combine(args, Prepared::difference)),
    shaping("ST_SymDifference", "gg", |args| combine(args, Prepared::symmetric_difference)),
    shaping("ST_Buffer", "gn", buffer),
    shaping("ST_Centroid", "g", |args| {
        reshape(args, |parts, system| Ok(points(centre::centroid_by(&system.ruler, &parts)?)))
    }),
    shaping("ST_PointOnSurface", "g", |args| reshape(args, |parts, _| Ok(points(centre::point_on_surface(&parts))))),
    shaping("ST_ConvexHull", "g", |args| {
        reshape(args, |parts, system| Ok(hull::convex_hull(parts, system.is_geographic)))
    }),
    shaping("ST_Boundary", "g", |args| reshape(args, |parts, _| Ok(hull::boundary(&parts)))),
    shaping("ST_MakeValid", "g", |args| match why_invalid(args.geometry(0)) {
        Some(_) => reshape(args, |parts, _| Ok(parts)),
        None => Ok(args.0[0].owned()),
    }),
    shaping("ST_Envelope", "g", |args| extent(&[args.geometry(0)])),
    shaping("ST_StartPoint", "g", |args| end(args, <[Coord]>::first)),
    shaping("ST_EndPoint", "g", |args| end(args, <[Coord]>::last)),
    shaping("ST_Multi", "g", |args| match args.geometry(0).shape().kind() {
        GeometryKind::Point | GeometryKind::LineString | GeometryKind::Polygon => collect(&[args.geometry(0)]),
        _ => Ok(args.0[0].owned()),
    }),
    shaping("ST_MakeLine", "gg", |args| line(&[args.geometry(0), args.geometry(1)])),
    shaping("ST_Transform", "gc", |args| {
        let system = system(args, 1)?;
        Ok(Geometry::cell(args.geometry(0).shapes_in(&system)?, &system))
    }),
    shaping("ST_SetSRID", "gc", |args| Ok(Geometry::copy_of(Some(args.geometry(0).shape()), &system(args, 1)?))),
    shaping("ST_Point", "nnC", |args| made(&[corner(args, 0)], |at| points(Some(at[0])), &system(args, 2)?)),
    shaping("ST_MakeEnvelope", "nnnnC", |args| made(&[corner(args, 0), corner(args, 2)], rectangle, &system(args, 4)?)),
    shaping("ST_GeomFromText", "aC", from_text),
];

/// Makes one geometry of several, in the CRS of the first. There is at least one.
pub type SpatialSummary = fn(&[&Geometry]) -> Answer;

pub const SPATIAL_SUMMARIES: [(&str, SpatialSummary); 4] =
    [("st_union", union), ("st_collect", collect), ("st_extent", extent), ("st_makeline", line)];

/// WGS84 if the argument is not given.
fn system(args: Args, at: usize) -> Result<Rc<System>> {
    System::named(&args.text_or(at, "EPSG:4326"))
}

fn plane(args: Args, at: usize) -> Result<Option<Rc<System>>> {
    let system = (at < args.0.len()).then(|| system(args, at)).transpose()?;
    if let Some(system) = system.as_ref().filter(|system| system.is_geographic) {
        bail!("invalid_expression", "{crs} is in degrees. Leave it out for true metres.", crs = system.crs.name());
    }
    Ok(system)
}

fn measure(args: Args, on_ground: fn(Shape) -> f64, flat: fn(Shape) -> f64) -> Answer {
    let geometry = args.geometry(0);
    let of = |shapes: &Shapes, measure: fn(Shape) -> f64| Ok(shapes.get(0).map(measure).map_or(NULL, float));
    if let Some(plane) = plane(args, 1)? {
        return of(&geometry.shapes_in(&plane)?, flat);
    }
    // The same steps as `ground::shapes`.
    geometry.check()?;
    let route = geometry.system.route_to(&*System::wgs84()?)?;
    if route.is_identity() {
        return of(geometry.shapes(), on_ground);
    } else if !geometry.system.is_geographic {
        return of(&route.keeping_outlines(geometry.shapes())?, on_ground);
    }
    let mut shapes = geometry.shapes().clone();
    route.apply(shapes.vertices_mut())?;
    of(&shapes, on_ground)
}

fn length(args: Args) -> Answer {
    if args.geometry(0).shape().kind().dimension() == Some(2) {
        warn(msg!("ST_Length is 0 for a polygon. ST_Perimeter measures its outline."));
    }
    measure(args, ground::length_m, |shape| flat_length(shape, 1))
}

fn flat_length(shape: Shape, wanted: u8) -> f64 {
    let of = |path: Shape| {
        path.vertices().windows(2).map(|edge| (edge[1].x - edge[0].x).hypot(edge[1].y - edge[0].y)).sum::<f64>()
    };
    let mut total = 0.0;
    visit_simple(shape, &mut |dimension, part| match dimension {
        _ if dimension != wanted => {}
        1 => total += of(part),
        _ => total += part.parts().map(of).sum::<f64>(),
    });
    total
}

/// `None` if either is empty, or they are over `limit` apart.
fn gap(args: Args, plane_at: usize, limit: f64) -> Result<Option<f64>> {
    let (a, b) = (args.geometry(0), args.geometry(1));
    let Some(plane) = plane(args, plane_at)? else {
        a.system.warn_of_shift(&b.system);
        return Ok(a.on_ground()?.get(0).zip(b.on_ground()?.get(0)).and_then(|(a, b)| a.gap(b, limit)));
    };
    let mut figures = Figures::new(Metric::Plane(1.0));
    for geometry in [a, b] {
        let parts = geometry.shapes_in(&plane)?.get(0).map(Parts::of).unwrap_or_default();
        figures.push(&Parts { polygons: make_valid(parts.polygons, false).0, ..parts });
    }
    Ok(figures.get(0).zip(figures.get(1)).and_then(|(a, b)| a.gap(b, limit)))
}

fn of_point(args: Args, read: fn(Shape) -> f64) -> Answer {
    let shape = args.geometry(0).shape();
    if shape.kind().dimension() != Some(0) && !shape.is_empty() {
        warn(msg!("Only a point has coordinates. For other shapes, write ST_X(ST_Centroid(geometry))."));
    }
    Ok(if shape.kind().dimension() == Some(0) && shape.vertices().len() == 1 { float(read(shape)) } else { NULL })
}

fn side(args: Args, read: fn(Bounds) -> f64) -> Answer {
    let shape = args.geometry(0).shape();
    Ok(if shape.is_empty() { NULL } else { float(read(Bounds::of(shape.vertices()))) })
}

fn why_invalid(geometry: &Geometry) -> Option<String> {
    flaw(geometry.shape(), geometry.system.is_geographic).map(|flaw| flaw.kind.reason().to_string())
}

fn members(shape: Shape) -> usize {
    match shape.kind() {
        GeometryKind::MultiPoint => shape.vertices().len(),
        GeometryKind::Point | GeometryKind::LineString | GeometryKind::Polygon => usize::from(!shape.is_empty()),
        _ => shape.parts().len(),
    }
}

fn test(args: Args, holds: fn(&Prepared, &Prepared) -> bool) -> Answer {
    args.geometry(0).beside(args.geometry(1)).map(|[a, b]| boolean(holds(a, b)))
}

fn combine(args: Args, operation: fn(&Prepared, &Prepared) -> Parts) -> Answer {
    let (first, second) = (args.geometry(0), args.geometry(1));
    let parts = first.beside(second).map(|[a, b]| operation(a, b))?;
    let parts = if first.system.is(&second.system) { parts } else { first.system.ground.parts_to_layer(parts)? };
    Ok(Geometry::made_of(&parts, &first.system))
}

fn reshape(args: Args, change: fn(Parts, &System) -> Result<Parts>) -> Answer {
    let geometry = args.geometry(0);
    Ok(Geometry::made_of(&change(geometry.parts()?, &geometry.system)?, &geometry.system))
}

fn buffer(args: Args) -> Answer {
    let (geometry, metres) = (args.geometry(0), args.number(1));
    if metres.abs() > LONGEST_BUFFER {
        bail!("invalid_expression", "ST_Buffer takes metres, up to 9,000,000, not {metres}.", metres = private(metres));
    }
    let polygons = if metres == 0.0 {
        geometry.parts()?.polygons
    } else if metres.abs() < 0.01 {
        bail!("invalid_expression", "ST_Buffer takes metres whatever the CRS, and at least 0.01.");
    } else {
        let around = Buffer::new(metres, SEGMENTS).around(geometry.parts_in_wgs84()?);
        geometry.system.ground.to_layer(make_valid(around, false).0)?
    };
    Ok(Geometry::made_of(&polygons.into(), &geometry.system))
}

fn points(at: Option<Coord>) -> Parts {
    Parts { points: at.into_iter().collect(), ..Parts::default() }
}

fn end(args: Args, pick: fn(&[Coord]) -> Option<&Coord>) -> Answer {
    let geometry = args.geometry(0);
    let at = pick(geometry.shape().vertices()).filter(|_| geometry.shape().kind().dimension() == Some(1));
    Ok(at.map_or(NULL, |&at| Geometry::made_of(&points(Some(at)), &geometry.system)))
}

fn corner(args: Args, first: usize) -> Coord {
    Coord { x: args.number(first), y: args.number(first + 1) }
}

fn made(corners: &[Coord], make: fn(&[Coord]) -> Parts, system: &Rc<System>) -> Answer {
    let is_finite = corners.iter().all(|at| at.x.is_finite() && at.y.is_finite());
    Ok(if is_finite && !corners.is_empty() { Geometry::made_of(&make(corners), system) } else { NULL })
}

/// A point or a line if it has no area.
fn rectangle(within: &[Coord]) -> Parts {
    let Bounds { min, max } = Bounds::of(within);
    hull::outlined_by(hull::convex_ring(vec![min, Coord { x: max.x, y: min.y }, max, Coord { x: min.x, y: max.y }]))
}

fn from_text(args: Args) -> Answer {
    let Some((shapes, code)) = alidade_formats::from_wkt(&args.text(0)) else {
        warn(msg!("ST_GeomFromText gave null for text that is not well-known text."));
        return Ok(NULL);
    };
    Ok(Geometry::cell(shapes, &code.map_or_else(|| system(args, 1), |code| System::named(&code.to_string()))?))
}

fn in_one_crs(all: &[&Geometry]) -> Result<Shapes> {
    let mut shapes = Shapes::default();
    for geometry in all {
        match geometry.system.is(&all[0].system) {
            true => shapes.push(Some(geometry.shape())),
            false => shapes.push(geometry.shapes_in(&all[0].system)?.get(0)),
        }
    }
    Ok(shapes)
}

fn union(all: &[&Geometry]) -> Answer {
    let (system, mut parts) = (&all[0].system, Parts::default());
    for geometry in all {
        geometry.system.warn_of_shift(system);
        parts.extend(match geometry.system.is(system) {
            true => geometry.parts()?,
            false => system.ground.parts_to_layer(geometry.parts_in_wgs84()?)?,
        });
    }
    Ok(Geometry::made_of(&sets::merged(parts, &|_| {}), system))
}

fn collect(all: &[&Geometry]) -> Answer {
    use GeometryKind::*;
    let (members, mut shapes) = (in_one_crs(all)?, Shapes::default());
    let kind = match members.kinds()[..] {
        [Point | MultiPoint] | [Point, MultiPoint] => MultiPoint,
        [LineString | MultiLineString] | [LineString, MultiLineString] => MultiLineString,
        [Polygon | MultiPolygon] | [Polygon, MultiPolygon] => MultiPolygon,
        _ => GeometryCollection,
    };
    let whole = shapes.open(kind);
    for member in members.iter().flatten() {
        visit_simple(member, &mut |_, part| match kind {
            MultiPoint => {
                part.vertices().iter().enumerate().for_each(|(at, &xy)| shapes.vertex_with(xy, part.measures(at)))
            }
            _ => shapes.push(Some(part)),
        });
    }
    shapes.close(whole);
    Ok(Geometry::cell(shapes, &all[0].system))
}

fn extent(all: &[&Geometry]) -> Answer {
    made(in_one_crs(all)?.vertices(), rectangle, &all[0].system)
}

fn line(all: &[&Geometry]) -> Answer {
    let (stops, mut shapes) = (in_one_crs(all)?, Shapes::default());
    match stops.vertices() {
        [] | [_] => shapes.push_null(),
        vertices => shapes.push_vertices(GeometryKind::LineString, vertices),
    }
    Ok(Geometry::cell(shapes, &all[0].system))
}
