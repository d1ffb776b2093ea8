mod decode;
mod guesses;
mod rows;
mod symbols;
mod table;
mod tiles;

use alidade_gis::view::{Rows, View, ViewRequest};
use alidade_project::{Chunks, Crs, GeometryKind, LayerData, Shapes, Style, Table, style::Coloring};
use decode::{Feature, decode};

/// A view worker, and the store that it fetches from.
#[derive(Default)]
struct Bench {
    store: Chunks,
    view: View,
    /// How many chunks each round of the last request fetched.
    fetched: Vec<usize>,
}

impl Bench {
    fn add(&mut self, table: &Table) -> Box<LayerData> {
        Box::new(self.store.store(table, None))
    }

    fn ask(&mut self, request: &ViewRequest) -> Vec<u8> {
        let mut held = Chunks::default();
        self.fetched.clear();
        loop {
            let answer = self.view.answer(request, &mut held);
            let missing = held.take_missing();
            if missing.is_empty() {
                return answer.unwrap();
            }
            self.fetched.push(missing.len());
            missing.into_iter().for_each(|hash| held.receive(hash, self.store.get(hash).unwrap().to_vec()).unwrap());
        }
    }

    fn json(&mut self, request: &ViewRequest) -> serde_json::Value {
        serde_json::from_slice(&self.ask(request)).unwrap()
    }

    fn tile(&mut self, table: &Table, coloring: Coloring, rows: Rows, [zoom, x, y]: [u32; 3]) -> Vec<Feature> {
        let data = self.add(table);
        decode(&self.ask(&ViewRequest::Tile { data, coloring, size_by: None, rows, zoom, x, y }))
    }
}

fn plain() -> Coloring {
    Style::single("#000000").coloring
}

fn points(places: impl IntoIterator<Item = (f64, f64)>) -> Table {
    let mut shapes = Shapes::default();
    places.into_iter().for_each(|at| shapes.push_point(at.into()));
    Table::with_shapes(shapes, Crs::wgs84())
}

fn push_line(shapes: &mut Shapes, vertices: &[(f64, f64)]) {
    let line = shapes.open(GeometryKind::LineString);
    vertices.iter().for_each(|&at| shapes.vertex(at.into()));
    shapes.close(line);
}

fn polygons(polygons: impl IntoIterator<Item = Vec<Vec<(f64, f64)>>>, crs: Crs) -> Table {
    let mut shapes = Shapes::default();
    for rings in polygons {
        let polygon = shapes.open(GeometryKind::Polygon);
        rings.iter().for_each(|ring| push_line(&mut shapes, ring));
        shapes.close(polygon);
    }
    Table::with_shapes(shapes, crs)
}

fn rectangle(west: f64, south: f64, east: f64, north: f64) -> Vec<(f64, f64)> {
    vec![(west, south), (east, south), (east, north), (west, north), (west, south)]
}
