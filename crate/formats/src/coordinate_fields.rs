//! Geometry that a table holds in its columns: WKT, GeoJSON, longitude and latitude, or x and y.

use crate::cells::{degrees, is_missing, number_at, text_of};
use crate::geojson::Geometries;
use crate::json::Scanner;
use crate::tally::Tally;
use crate::text::excerpt;
use crate::{FileLayer, ReadOptions, wkt};
use alidade_message::{Result, msg, private};
use alidade_project::{Column, Crs, Field, FieldType, GeometryKind, Value};

/// The words for each axis, a longer one before any that it contains.
const ANGLES: [&str; 2] = [
    "longitudine longitude longitud längengrad laengengrad lengtegraad долгота 经度 経度 경도 long lon lng",
    "latitudine latitude latitud breitengrad breedtegraad широта 纬度 緯度 위도 lat",
];
const LENGTHS: [&str; 2] = ["easting rechtswert x", "northing hochwert y"];
/// What may stand beside an x or a y in a coordinate's name.
const BESIDE_A_LETTER: &str =
    "coord coords coordinate coordinates koordinate coordenada point pos position centroid utm";
const SHAPE_NAMES: &str = "wkt geometry geom thegeom shape geo wktgeom geomwkt geometrywkt geojson";

/// Two fields that hold coordinates.
#[derive(Clone, Copy)]
pub struct Pair {
    /// x, then y.
    pub fields: [usize; 2],
    pub is_angles: bool,
}

/// The best pair of fields, going by their names: `start_lon` goes with `start_lat`, and "colony" with nothing.
pub fn find_pair(fields: &[Field], projected: bool) -> Option<Pair> {
    let names: Vec<String> = fields.iter().map(|field| simple_name(&field.name)).collect();
    let mut best = None;
    for is_angles in [true, false] {
        let on_axis = |axis: usize| -> Vec<(usize, String)> {
            let named = names.iter().enumerate().filter_map(|(at, name)| Some((at, rest_of(name, is_angles, axis)?)));
            named.filter(|&(at, _)| holds_coordinates(&fields[at].column)).collect()
        };
        let ys = on_axis(1);
        for (x, rest) in on_axis(0) {
            let Some(&(y, _)) = ys.iter().find(|(y, other)| *y != x && *other == rest) else { continue };
            let rank = (is_angles == projected, !rest.is_empty());
            if best.is_none_or(|(best, _)| rank < best) {
                best = Some((rank, Pair { fields: [x, y], is_angles }));
            }
        }
    }
    best.map(|(_, pair)| pair)
}

/// Whether a name is that of a coordinate and nothing more.
pub fn is_axis_name(name: &str, is_angles: bool) -> bool {
    (0..2).any(|axis| rest_of(&simple_name(name), is_angles, axis).is_some_and(|rest| rest.is_empty()))
}

/// Lower-case letters and digits, up to a unit in brackets.
fn simple_name(name: &str) -> String {
    let name = name.trim_start_matches(['(', '[']).split(['(', '[']).next().unwrap_or_default();
    name.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// What is left of a name without its word for the axis.
fn rest_of(name: &str, is_angles: bool, axis: usize) -> Option<String> {
    let word = if is_angles { ANGLES } else { LENGTHS }[axis].split(' ').find(|word| name.contains(word))?;
    let rest = name.replacen(word, "", 1);
    match &*rest {
        "" => Some(rest),
        "x" | "y" if is_angles => Some(String::new()),
        _ if word.len() == 1 => BESIDE_A_LETTER.split(' ').any(|known| known == rest).then_some(rest),
        _ => Some(rest),
    }
}

fn holds_coordinates(column: &Column) -> bool {
    let mut values = column.iter().filter(|&cell| cell.as_f64().is_some() || !is_missing(text_of(cell))).peekable();
    values.peek().is_none() || values.take(100).any(|cell| coordinate(cell).is_some())
}

pub fn coordinate(cell: Value) -> Option<f64> {
    let text = text_of(cell);
    let plain = || number_at(text, 0).filter(|&(_, end)| end == text.len()).map(|(number, _)| number.as_f64());
    cell.as_f64().or_else(plain).or_else(|| degrees(text)).filter(|number| number.is_finite())
}

/// A column of angles as numbers, if that loses nothing. In it, 50,110 is never fifty thousand.
pub fn as_numbers(cells: &Column) -> Option<Column> {
    let mut column = Column::new(FieldType::Float);
    for cell in cells.iter() {
        column.push(coordinate(cell).map(Value::Float).or_else(|| is_missing(text_of(cell)).then_some(Value::Null))?);
    }
    Some(column)
}

/// The field called "z" that comes straight after x and y.
pub fn heights(fields: &[Field], pair: Pair) -> Option<&Column> {
    let field = fields.get(pair.fields[1] + 1).filter(|field| field.name.eq_ignore_ascii_case("z"))?;
    field.kind().is_numeric().then_some(&field.column)
}

pub fn is_shape_name(name: &str) -> bool {
    let name = simple_name(name);
    SHAPE_NAMES.split(' ').any(|known| known == name)
}

/// Gives a plain table the geometry that its columns hold. Coordinates stay as attributes too; shapes do not.
pub fn take_geometry(layer: &mut FileLayer, options: ReadOptions) -> Result<()> {
    let fields = &layer.table.fields;
    let with_shapes = (0..fields.len()).filter(|&at| holds_shapes(&fields[at]));
    let shapes = with_shapes.min_by_key(|&at| (fields[at].name != "WKT", !is_shape_name(&fields[at].name)));
    match (shapes, find_pair(fields, options.projected)) {
        _ if options.as_table => {}
        (Some(at), pair) if pair.is_none() || is_shape_name(&fields[at].name) => take_shapes(layer, at)?,
        (_, Some(pair)) => take_points(layer, pair),
        _ => layer.receipt.notes.push(msg!("No column holds coordinates or WKT, so it is a table without geometry.")),
    }
    Ok(())
}

fn shape_text(cell: Value<'_>) -> &str {
    if let Value::Json(json) = cell { json } else { text_of(cell) }
}

fn holds_shapes(field: &Field) -> bool {
    if !matches!(field.kind(), FieldType::Text | FieldType::Json) {
        return false;
    }
    let mut texts = field.column.iter().map(shape_text).filter(|text| !is_missing(text)).take(10).peekable();
    let is_shape = |text| read_shape(text, &mut Geometries::default()).is_ok_and(|read| read);
    if texts.peek().is_none() { field.name == "WKT" } else { texts.any(is_shape) }
}

/// Adds a row, and says whether `text` was a shape.
fn read_shape(text: &str, geometries: &mut Geometries) -> Result<bool> {
    let row = geometries.shapes.len();
    if text.starts_with('{') {
        if geometries.row(&mut Scanner::new(text)).is_err() && geometries.shapes.len() == row {
            geometries.end_row(None)?;
        }
    } else {
        let (part, code) = wkt::read(text, geometries).unzip();
        geometries.end_row(part)?;
        code.flatten().map_or(Ok(()), |code| geometries.declare_crs(format!("EPSG:{code}")))?;
    }
    Ok(geometries.shapes.get(row).is_some())
}

fn take_shapes(layer: &mut FileLayer, at: usize) -> Result<()> {
    let (field, warnings) = (&layer.table.fields[at], &mut layer.receipt.warnings);
    let (mut geometries, mut unread, mut blank) = (Geometries::default(), Tally::default(), Tally::default());
    for (row, text) in field.column.iter().map(shape_text).enumerate() {
        if !read_shape(text, &mut geometries)? {
            if is_missing(text) { blank.add(row) } else { unread.add(row) }
        }
    }
    geometries.report(warnings);
    blank.report(warnings, msg!("Rows with nothing in \"{field}\" have no geometry.", field = &field.name));
    if unread.rows == 0 {
        layer.table.fields.remove(at);
    } else {
        let value = private(excerpt(shape_text(field.column.get(unread.first))));
        let what = msg!(
            "Rows whose \"{field}\" cannot be read, such as {value}, have no geometry.",
            field = &field.name,
            value = value
        );
        unread.report(warnings, what);
    }
    layer.table.geometry = Some((geometries.shapes, Crs::wgs84()));
    layer.crs = geometries.crs;
    Ok(())
}

fn take_points(layer: &mut FileLayer, pair: Pair) {
    let fields = &layer.table.fields;
    let ([xs, ys], zs) = (pair.fields.map(|at| &fields[at]), heights(fields, pair));
    let (mut geometries, mut blank) = (Geometries::default(), Tally::default());
    for row in 0..layer.table.len() {
        let Some((x, y)) = coordinate(xs.column.get(row)).zip(coordinate(ys.column.get(row))) else {
            blank.add(row);
            geometries.shapes.push_null();
            continue;
        };
        let part = geometries.open(GeometryKind::Point);
        geometries.push([x, y, zs.and_then(|zs| zs.get(row).as_f64()).unwrap_or(f64::NAN), f64::NAN]);
        geometries.shapes.close(part);
    }
    layer.receipt.notes.push(msg!("Points were made from \"{x}\" and \"{y}\".", x = &xs.name, y = &ys.name));
    blank.report(&mut layer.receipt.warnings, msg!("Rows without readable coordinates were kept, with no geometry."));
    layer.table.geometry = Some((geometries.shapes, Crs::wgs84()));
    layer.point_fields = Some(pair.fields);
}
