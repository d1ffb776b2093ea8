//! Reads the suites' WKT as it stands, broken rings and empty members included.

use alidade_project::{GeometryKind, GeometryKind::*, Shapes};
use std::{iter::Peekable, str::SplitWhitespace};

type Words<'a> = Peekable<SplitWhitespace<'a>>;

pub struct Wkt {
    /// One row.
    pub shapes: Shapes,
    /// A `LINEARRING`, which is read as a line.
    pub is_ring: bool,
}

pub fn read(text: &str) -> Wkt {
    let text = text.to_uppercase().replace('(', " ( ").replace(')', " ) ").replace(',', " , ");
    let mut shapes = Shapes::default();
    tagged(&mut text.split_whitespace().peekable(), &mut shapes);
    Wkt { shapes, is_ring: text.trim_start().starts_with("LINEARRING") }
}

fn tagged(words: &mut Words, shapes: &mut Shapes) {
    let tag = words.next().unwrap().replace("LINEARRING", "LINESTRING");
    let kinds = [Point, LineString, Polygon, MultiPoint, MultiLineString, MultiPolygon, GeometryCollection];
    body(kinds.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(&tag)).expect(&tag), words, shapes);
}

fn body(kind: GeometryKind, words: &mut Words, shapes: &mut Shapes) {
    let part = shapes.open(kind);
    list(words, &mut |words| match kind {
        MultiPoint if matches!(words.peek(), Some(&"(" | &"EMPTY")) => list(words, &mut |words| vertex(words, shapes)),
        Point | MultiPoint | LineString => vertex(words, shapes),
        Polygon | MultiLineString => body(LineString, words, shapes),
        MultiPolygon => body(Polygon, words, shapes),
        GeometryCollection => tagged(words, shapes),
    });
    shapes.close(part);
}

fn list(words: &mut Words, item: &mut dyn FnMut(&mut Words)) {
    while matches!(words.next(), Some("(" | ",")) {
        item(words);
    }
}

fn vertex(words: &mut Words, shapes: &mut Shapes) {
    let numbers: Vec<f64> = std::iter::from_fn(|| words.next_if(|word| !",)".contains(word))?.parse().ok()).collect();
    shapes.vertex((numbers[0], numbers[1]).into());
}
