//! Between flat shapes and the `geo` types, which have no Z, M or time.

use super::{GeometryKind, Shape, Shapes};
use geo_types::{
    Coord, Geometry, GeometryCollection, LineString, MultiLineString, MultiPoint, MultiPolygon, Point, Polygon,
};

impl Shape<'_> {
    /// An empty point, which `geo` cannot hold, becomes an empty multi-point.
    pub fn to_geo(self) -> Geometry {
        match (self.kind(), self.vertices()) {
            (GeometryKind::Point, &[at]) => Point(at).into(),
            (GeometryKind::Point | GeometryKind::MultiPoint, all) => {
                MultiPoint(all.iter().copied().map(Point).collect()).into()
            }
            (GeometryKind::LineString, _) => self.line().into(),
            (GeometryKind::Polygon, _) => self.polygon().into(),
            (GeometryKind::MultiLineString, _) => MultiLineString(self.parts().map(Shape::line).collect()).into(),
            (GeometryKind::MultiPolygon, _) => MultiPolygon(self.parts().map(Shape::polygon).collect()).into(),
            (GeometryKind::GeometryCollection, _) => {
                Geometry::GeometryCollection(GeometryCollection(self.parts().map(Shape::to_geo).collect()))
            }
        }
    }

    fn line(self) -> LineString {
        LineString(self.vertices().to_vec())
    }

    fn polygon(self) -> Polygon {
        let mut rings = self.parts().map(Shape::line);
        Polygon::new(rings.next().unwrap_or(LineString(Vec::new())), rings.collect())
    }
}

impl Shapes {
    /// Appends a row, or a part when one is open.
    pub fn push_geo(&mut self, geometry: &Geometry) {
        match geometry {
            Geometry::Point(point) => self.push_vertices(GeometryKind::Point, &[point.0]),
            Geometry::Line(line) => self.push_vertices(GeometryKind::LineString, &[line.start, line.end]),
            Geometry::LineString(line) => self.push_vertices(GeometryKind::LineString, &line.0),
            Geometry::Polygon(polygon) => self.push_polygon(polygon),
            Geometry::Rect(rect) => self.push_polygon(&rect.to_polygon()),
            Geometry::Triangle(triangle) => self.push_polygon(&triangle.to_polygon()),
            Geometry::MultiPoint(points) => {
                self.push_each(GeometryKind::MultiPoint, &points.0, |shapes, point| shapes.vertex(point.0));
            }
            Geometry::MultiLineString(lines) => {
                self.push_each(GeometryKind::MultiLineString, &lines.0, |shapes, line| {
                    shapes.push_vertices(GeometryKind::LineString, &line.0);
                })
            }
            Geometry::MultiPolygon(polygons) => {
                self.push_each(GeometryKind::MultiPolygon, &polygons.0, Self::push_polygon)
            }
            Geometry::GeometryCollection(all) => {
                self.push_each(GeometryKind::GeometryCollection, &all.0, Self::push_geo)
            }
        }
    }

    /// Appends a point, multi-point, line or ring.
    pub fn push_vertices(&mut self, kind: GeometryKind, vertices: &[Coord]) {
        let part = self.open(kind);
        self.xy.extend_from_slice(vertices);
        self.close(part);
    }

    pub fn push_polygon(&mut self, polygon: &Polygon) {
        let part = self.open(GeometryKind::Polygon);
        if !polygon.exterior().0.is_empty() {
            for ring in [polygon.exterior()].into_iter().chain(polygon.interiors()) {
                self.push_vertices(GeometryKind::LineString, &ring.0);
            }
        }
        self.close(part);
    }

    fn push_each<T>(&mut self, kind: GeometryKind, members: &[T], push: fn(&mut Shapes, &T)) {
        let part = self.open(kind);
        members.iter().for_each(|member| push(self, member));
        self.close(part);
    }
}

impl FromIterator<Option<Geometry>> for Shapes {
    fn from_iter<I: IntoIterator<Item = Option<Geometry>>>(rows: I) -> Self {
        let mut shapes = Shapes::default();
        for row in rows {
            match row {
                Some(geometry) => shapes.push_geo(&geometry),
                None => shapes.push_null(),
            }
        }
        shapes
    }
}
