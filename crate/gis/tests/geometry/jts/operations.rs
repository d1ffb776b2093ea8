//! What each of the suites' operations is in our kernels.

use super::compare::same_points;
use super::wkt::{self, Wkt};
use alidade_gis::geometry::{Parts, Prepared, centre, flaw, hull, sets, valid};
use alidade_project::{GeometryKind, Shape, Shapes};

pub struct Call<'a> {
    /// In lower case.
    pub name: &'a str,
    pub shapes: Vec<Wkt>,
    /// The number or pattern after the shapes.
    pub argument: &'a str,
    pub expected: &'a str,
}

pub struct Verdict {
    pub topic: &'static str,
    /// What we found, if it is not what JTS expects.
    pub difference: Option<String>,
}

pub fn replay(call: &Call) -> Verdict {
    let pair = || [0, 1].map(|at| Prepared::of(call.shape(at), false));
    let overlay = |operation: fn(&Prepared, &Prepared) -> Parts| {
        let [a, b] = pair();
        ("overlay", call.valid_geometry(operation(&a, &b)))
    };
    let predicate = |test: fn(&Prepared, &Prepared) -> bool| {
        let [a, b] = pair();
        ("predicates", call.truth(test(&a, &b)))
    };
    let point = |at: Option<geo::Coord>| call.geometry(Parts { points: Vec::from_iter(at), ..Parts::default() });
    let (topic, difference) = match call.name {
        "union" if call.shapes.len() == 1 => ("overlay", call.valid_geometry(sets::merged(call.repaired(), &|_| {}))),
        "union" | "unionng" => overlay(Prepared::union),
        "intersection" | "intersectionng" => overlay(Prepared::intersection),
        "difference" | "differenceng" => overlay(Prepared::difference),
        "symdifference" | "symdifferenceng" => overlay(Prepared::symmetric_difference),
        "relate" => {
            let [a, b] = pair();
            let matrix = a.relate(&b);
            ("predicates", call.truth(matrix.matches(call.argument)).map(|_| matrix.to_string()))
        }
        "contains" => predicate(Prepared::contains),
        "coveredby" => predicate(Prepared::covered_by),
        "covers" => predicate(Prepared::covers),
        "crosses" => predicate(Prepared::crosses),
        "disjoint" => predicate(Prepared::disjoint),
        "equalstopo" => predicate(Prepared::equals),
        "intersects" => predicate(Prepared::intersects),
        "overlaps" => predicate(Prepared::overlaps),
        "touches" => predicate(Prepared::touches),
        "within" => predicate(Prepared::within),
        "isvalid" => ("validity", call.truth(is_valid(&call.shapes[0]))),
        "getboundary" => ("boundary", call.geometry(hull::boundary(&Parts::of(call.shape(0))))),
        "getcentroid" => ("centroid", point(centre::centroid(&Parts::of(call.shape(0))))),
        "getinteriorpoint" => ("interior point", point(centre::point_on_surface(&Parts::of(call.shape(0))))),
        "convexhull" => ("convex hull", call.geometry(hull::convex_hull(Parts::of(call.shape(0)), false))),
        "buffer" | "buffermitredjoin" | "densify" | "distance" | "iswithindistance" | "polygonize" | "simplifytp"
        | "equalsexact" | "equalsnorm" | "issimple" | "minclearance" | "minclearanceline" | "simplifydp" => {
            ("left out: not offered", None)
        }
        other => panic!("the suites have a new operation, {other}"),
    };
    Verdict { topic, difference }
}

/// A ring is a geometry of its own in JTS. Here it only ever bounds a polygon, so that is how it is checked.
fn is_valid(wkt: &Wkt) -> bool {
    let mut shapes = Shapes::default();
    let polygon = wkt.is_ring.then(|| shapes.open(GeometryKind::Polygon));
    shapes.push(wkt.shapes.get(0));
    polygon.into_iter().for_each(|polygon| shapes.close(polygon));
    flaw(shapes.get(0).unwrap(), false).is_none()
}

impl Call<'_> {
    fn shape(&self, at: usize) -> Shape<'_> {
        self.shapes[at].shapes.get(0).unwrap()
    }

    fn repaired(&self) -> Parts {
        valid::repair(self.shape(0), false)
    }

    fn expected_parts(&self) -> Parts {
        Parts::of(wkt::read(self.expected).shapes.get(0).unwrap())
    }

    fn truth(&self, found: bool) -> Option<String> {
        (found != self.expected.parse::<bool>().unwrap()).then(|| found.to_string())
    }

    fn geometry(&self, found: Parts) -> Option<String> {
        (!same_points(&found, &self.expected_parts())).then(|| shown(&found))
    }

    fn valid_geometry(&self, found: Parts) -> Option<String> {
        let mut shapes = Shapes::default();
        found.push_to(&mut shapes);
        let flaw = shapes.get(0).and_then(|shape| flaw(shape, false));
        flaw.map(|flaw| format!("{flaw:?}")).or_else(|| self.geometry(found))
    }
}

fn shown(parts: &Parts) -> String {
    format!("points {:?}, lines {:?}, polygons {:?}", parts.points, parts.lines, parts.polygons).replace("COORD", "")
}
