//! What the algorithms that reshape rows share.

use crate::algorithms::Run;
use crate::algorithms::run::{area, length};
use crate::algorithms::surface::Reader;
use crate::geometry::{
    Parts, antimeridian,
    valid::{make_valid, with_collapsed_outlines},
    visit_simple,
};
use crate::ground;
use alidade_message::{Message, Result, bail, count, grouped, msg, private};
use alidade_project::{Column, Field, FieldRole, FieldType, GeometryKind, Measures, Shape, Shapes, Table, Value};

/// A gigabyte or so, with their fields.
pub const MOST_ROWS: f64 = 4e6;
/// Half a gigabyte of coordinates.
pub const MOST_VERTICES: f64 = 32e6;

pub fn check_metres(param: &'static str, metres: f64) -> Result<()> {
    if !(1e-6..=4e7).contains(&metres) {
        bail!("invalid_arguments", "\"{param}\" is in metres, above 0 and up to 40,000,000.", param = param);
    }
    Ok(())
}

/// Refuses a result that would not fit in memory. `param` is the one to make larger.
pub fn check_size(rows: f64, vertices: f64, param: &'static str) -> Result<()> {
    let figure = |number: f64| grouped(number as u64);
    if rows > MOST_ROWS {
        bail!(
            "too_large",
            "That would make {rows} features, and at most {most} fit in memory. Use a larger \"{param}\", or less of the data.",
            rows = private(figure(rows)),
            most = figure(MOST_ROWS),
            param = param
        );
    }
    if vertices > MOST_VERTICES {
        bail!(
            "too_large",
            "That would make {vertices} vertices, and at most {most} fit in memory. Use a larger \"{param}\", or less of the data.",
            vertices = private(figure(vertices)),
            most = figure(MOST_VERTICES),
            param = param
        );
    }
    Ok(())
}

/// The same rows with other geometry.
pub fn reshaped(mut table: Table, shapes: Shapes) -> Table {
    table.geometry = table.geometry.map(|(_, crs)| (shapes, crs));
    table
}

/// A row for each shape, with the fields of the row in `rows`, which are in order. If any comes twice, all get new ids.
pub fn repeated(table: &Table, rows: &[usize], shapes: Shapes) -> Table {
    let repeats = rows.windows(2).any(|pair| pair[0] == pair[1]);
    let take = |field: &Field| {
        // A file's feature ids have to differ.
        let role = if repeats && field.role == FieldRole::FeatureId { FieldRole::Attribute } else { field.role };
        Field { name: field.name.clone(), role, column: field.column.take(rows) }
    };
    let mut result = Table {
        ids: rows.iter().map(|&row| table.ids[row]).collect(),
        geometry: table.crs().map(|crs| (shapes, crs.clone())),
        fields: table.fields.iter().map(take).collect(),
        members: table.members.clone(),
    };
    if repeats {
        result.renumber();
    }
    result
}

pub fn whole_numbers(numbers: impl IntoIterator<Item = usize>) -> Column {
    Column::from_values(FieldType::Int32, numbers.into_iter().map(|number| Value::Int(number as i64)))
}

/// The points or multi-points, lines and polygons of a row, less the empty ones.
pub fn simple_parts(shape: Option<Shape<'_>>) -> Vec<Shape<'_>> {
    let mut parts = Vec::new();
    shape
        .into_iter()
        .for_each(|shape| visit_simple(shape, &mut |_, part| parts.extend((!part.is_empty()).then_some(part))));
    parts
}

/// The lines and rings of a row.
pub fn paths_of(shape: Option<Shape<'_>>) -> Vec<Shape<'_>> {
    let parts = simple_parts(shape).into_iter().flat_map(|part| [part].into_iter().chain(part.parts()));
    parts.filter(|part| part.kind() == GeometryKind::LineString && !part.is_empty()).collect()
}

/// For algorithms that keep such rows.
pub fn warn_of_missing(table: &Table, run: &mut Run) {
    let rows = Reader::new(table).shapes.iter().zip(&table.ids);
    let ids: Vec<u32> = rows.filter(|(shape, _)| shape.is_none_or(Shape::is_empty)).map(|(_, &id)| id).collect();
    run.warn_of(&ids, |rows| msg!("There is no geometry in {rows}, before or after.", rows = rows));
}

/// A shape's parts made valid and cut at 180°, if they were not, and whether they needed repair.
pub fn remade(shape: Shape, geographic: bool) -> Option<(Parts, bool)> {
    if shape.kind().dimension().is_some_and(|dimension| dimension < 2) {
        return None;
    }
    let mut parts = Parts::of(shape);
    let is_cut = geographic && parts.polygons.iter().any(antimeridian::leaves_the_map);
    let repaired;
    (parts.polygons, repaired) =
        if is_cut { antimeridian::cut_polygons(parts.polygons) } else { make_valid(parts.polygons, geographic) };
    (repaired || is_cut).then_some((parts, repaired))
}

/// Appends parts in place of a shape, as a multi-polygon if that was one.
pub fn push_instead(parts: &Parts, shape: Shape, shapes: &mut Shapes) {
    let stays_multi = shape.kind() == GeometryKind::MultiPolygon && parts.polygons.len() == 1;
    let multi = stays_multi.then(|| shapes.open(GeometryKind::MultiPolygon));
    parts.push_to(shapes);
    multi.into_iter().for_each(|open| shapes.close(open));
}

pub fn has_measures(shape: Shape) -> bool {
    let Measures { z, m, .. } = shape.measures(0);
    !(shape.is_empty() || (z.is_nan() && m.is_nan()))
}

pub fn warn_of_flattened(ids: &[u32], run: &mut Run) {
    run.warn_of(ids, |rows| msg!("The polygons that were rebuilt from {rows} have no Z or M values.", rows = rows));
}

/// The table with its polygons valid and cut at 180°. Rows that need neither stay exact to the bit.
pub fn mended(table: Table, run: &mut Run) -> Table {
    mended_with(table, run, |rows| msg!("Invalid polygons were repaired for this step in {rows}.", rows = rows))
}

pub fn mended_with(table: Table, run: &mut Run, warning: fn(Message) -> Message) -> Table {
    let (reader, mut shapes) = (Reader::new(&table), Shapes::default());
    let (geographic, mut repairs, mut collapsed, mut flattened) = (reader.crs.is_geographic(), vec![], vec![], vec![]);
    for (shape, &id) in reader.shapes.iter().zip(&table.ids) {
        let Some((shape, (parts, repaired))) = shape.and_then(|shape| Some((shape, remade(shape, geographic)?))) else {
            shapes.push(shape);
            continue;
        };
        if parts.polygons.is_empty() {
            collapsed.push(id)
        } else {
            repairs.extend(repaired.then_some(id))
        }
        flattened.extend(has_measures(shape).then_some(id));
        push_instead(&parts, shape, &mut shapes);
    }
    run.warn_of(&repairs, warning);
    run.warn_of(&collapsed, |rows| msg!("The polygons of {rows} enclose no area.", rows = rows));
    warn_of_flattened(&flattened, run);
    reshaped(table, shapes)
}

/// Rows whose vertices were moved, with their polygons valid again. One that has shrunk to nothing stays as it was.
pub fn revalidated(table: &Table, moved: &Shapes, run: &mut Run) -> Table {
    let (reader, mut shapes) = (Reader::new(table), Shapes::default());
    let (geographic, mut repairs, mut collapsed, mut flattened) = (reader.crs.is_geographic(), vec![], vec![], vec![]);
    for ((old, new), &id) in reader.shapes.iter().zip(moved.iter()).zip(&table.ids) {
        let is_dot = |part: &Shape| part.kind() == GeometryKind::LineString && part.vertices().len() < 2;
        let Some(new) = new else {
            shapes.push(old);
            continue;
        };
        let (mut parts, rebuilt) = (simple_parts(Some(new)), remade(new, geographic));
        let has_dots = parts.extract_if(.., |part| is_dot(part)).count() > 0;
        match rebuilt {
            None if !has_dots => shapes.push(Some(new)),
            None if !parts.is_empty() => {
                crate::geometry::path::push_parts(&parts, true, &mut shapes);
                repairs.push(id);
            }
            Some((mut parts, repaired)) if !parts.polygons.is_empty() => {
                parts.lines.retain(|line| line.len() > 1);
                push_instead(&parts, new, &mut shapes);
                repairs.extend(repaired.then_some(id));
                flattened.extend(has_measures(new).then_some(id));
            }
            _ => {
                shapes.push(old);
                collapsed.push(id);
            }
        }
    }
    run.warn_of(&repairs, |rows| msg!("Parts crossed or collapsed in {rows}, and were repaired.", rows = rows));
    run.warn_of(&collapsed, |rows| msg!("Left {rows} unchanged, as nothing would remain.", rows = rows));
    warn_of_flattened(&flattened, run);
    repeated(table, &(0..table.len()).collect::<Vec<_>>(), shapes)
}

pub fn vertex_count(table: &Table) -> usize {
    table.shapes().map_or(0, |shapes| shapes.vertices().len())
}

pub fn note_vertices(before: &Table, after: &Table, run: &mut Run) {
    let [before, after] = [before, after].map(|table| count(vertex_count(table), "vertex", "vertices"));
    run.note(msg!("There were {before}, and there are {after}.", before = before, after = after));
}

/// The area of a table's polygons and the length of its lines, on the ground.
pub fn totals(table: &Table) -> Result<[f64; 2]> {
    let add = |[area, length]: [f64; 2], shape| [area + ground::area_m2(shape), length + ground::length_m(shape)];
    Ok(ground::shapes(table)?.iter().flatten().fold([0.0; 2], add))
}

/// Gives the receipt the areas and lengths that the tables have.
pub fn note_totals(before: Option<&Table>, after: &Table, run: &mut Run) -> Result<()> {
    let ([area_was, length_was], [area_is, length_is]) = (before.map_or(Ok([0.0; 2]), totals)?, totals(after)?);
    if area_was > 0.0 && area_is > 0.0 {
        let [before, after] = [area_was, area_is].map(area);
        run.note(msg!("The areas add up to {before} before and {after} after.", before = before, after = after));
    } else if area_is > 0.0 {
        run.note(msg!("The areas add up to {area}.", area = area(area_is)));
    }
    if length_was > 0.0 && length_is > 0.0 {
        let [before, after] = [length_was, length_is].map(length);
        run.note(msg!("The lengths add up to {before} before and {after} after.", before = before, after = after));
    } else if length_is > 0.0 {
        run.note(msg!("The lengths add up to {length}.", length = length(length_is)));
    }
    Ok(())
}

/// A row's valid parts. If its polygons enclose nothing, their outlines stand in for them.
pub fn parts_or_outlines(reader: &mut Reader, row: usize) -> Parts {
    with_collapsed_outlines(reader.read(row), reader.shapes.get(row))
}
