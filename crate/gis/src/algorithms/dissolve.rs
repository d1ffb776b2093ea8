use super::run::{area, length};
use super::surface::{Ground, Reader};
use super::{Algorithm, Group, Input, Inputs, Run, Takes};
use crate::geometry::{Parts, overlay};
use alidade_message::{Message, Result, bail, count, list, msg, private};
use alidade_project::{Column, FieldRole, FieldType, Shapes, Table, Value};
use geo::Coord;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{cmp::Ordering, collections::HashSet};

pub struct Dissolve;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Params {
    layer: String,
    /// Fields whose values make a group. Without them, all rows are one group.
    by: Option<Vec<String>>,
    /// Numeric fields to add up in each group. They keep their names.
    sum: Option<Vec<String>>,
}

impl Algorithm for Dissolve {
    const NAME: &str = "dissolve";
    const DESCRIPTION: &str =
        "Merge the features of each group into one. Keeps `by` and `sum`, adds `count`, drops other fields.";
    const GROUP: Group = Group::Overlay;
    const INPUTS: &[Input] = &[Input::new("layer", Takes::Geometry).only_fields(&["by", "sum"])];
    type Params = Params;

    fn prepare(params: &mut Params, inputs: &Inputs) -> Result<Message> {
        let layer = inputs.layer("layer");
        for names in [&mut params.by, &mut params.sum] {
            let all = names.take().unwrap_or_default();
            for (_, name) in all.iter().enumerate().filter(|(index, name)| !all[..*index].contains(name)) {
                names.get_or_insert_default().push(name.clone());
            }
        }
        for name in params.sum.iter().flatten() {
            let kind = layer.field(name)?.kind;
            if !kind.is_numeric() {
                bail!(
                    "wrong_type",
                    "Field \"{field}\" is {kind}, so it cannot be summed.",
                    field = name,
                    kind = kind.name()
                );
            }
        }
        Ok(match &params.by {
            Some(by) => msg!("Dissolve \"{layer}\" by {fields}", layer = &layer.name, fields = list(by)),
            None => msg!("Dissolve \"{layer}\" into one feature", layer = &layer.name),
        })
    }

    fn run(params: Params, run: &mut Run) -> Result<Table> {
        let table = run.table("layer");
        let column = |name: &String| table.column(name).expect("the field was checked");
        let by = params.by.unwrap_or_default();
        let keys: Vec<&Column> = by.iter().map(column).collect();
        let compare = |&a: &usize, &b: &usize| {
            let mut orders = keys.iter().map(|key| key.get(a).total_cmp(key.get(b)));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        };
        let mut rows: Vec<usize> = (0..table.len()).collect();
        alidade_project::sort_by(&mut rows, compare);
        let groups: Vec<&[usize]> = rows.chunk_by(|a, b| compare(a, b).is_eq()).collect();

        let mut result = merge_shapes(&table, &groups, run)?;
        let firsts: Vec<usize> = groups.iter().map(|group| group[0]).collect();
        for (name, key) in by.iter().zip(&keys) {
            result.fields.push(alidade_project::Field {
                name: name.clone(),
                role: FieldRole::Attribute,
                column: key.take(&firsts),
            });
            let nulls = key.iter().filter(|value| value.is_null()).count();
            if nulls > 0 {
                let rows = count(nulls, "row", "rows");
                run.warn(msg!(
                    "\"{field}\" is null in {rows}; null is a group like any other.",
                    field = name,
                    rows = rows
                ));
            }
        }
        for name in params.sum.iter().flatten() {
            let sums = sums(column(name), &groups);
            let [before, after] = [column(name), &sums].map(|values| private(total(values.iter())));
            run.note(msg!(
                "\"{field}\" adds up to {before} before and {after} after.",
                field = name,
                before = before,
                after = after
            ));
            run.add_field(&mut result, name, sums);
        }
        let sizes = groups.iter().map(|group| Value::Int(group.len() as i64));
        run.add_field(&mut result, "count", Column::from_values(FieldType::Int32, sizes));
        Ok(result)
    }
}

fn merge_shapes(table: &Table, groups: &[&[usize]], run: &mut Run) -> Result<Table> {
    let mut reader = Reader::new(table);
    let ground = Ground::new(reader.crs, f64::INFINITY)?;
    let (mut shapes, mut rows_done) = (Shapes::default(), 0);
    // Each is a total before and after.
    let (mut areas, mut lengths, mut points) = ([0.0; 2], [0.0; 2], [0; 2]);
    let mut measure = |when: usize, parts: &Parts| -> Result<()> {
        areas[when] += ground.area_m2(&parts.polygons)?;
        lengths[when] += ground.length_m(&parts.lines)?;
        points[when] += parts.points.len();
        Ok(())
    };
    for group in groups {
        let progress = |done: f64| run.progress((rows_done as f64 + done * group.len() as f64) / table.len() as f64);
        let mut all = Parts::default();
        for (index, &row) in group.iter().enumerate() {
            let parts = reader.read(row);
            measure(0, &parts)?;
            all.points.extend(parts.points);
            all.lines.extend(parts.lines);
            all.polygons.extend(parts.polygons);
            progress(0.3 * index as f64 / group.len() as f64);
        }
        let mut seen = Seen::default();
        all.points.retain(|&at| seen.insert(key(at, at)));
        all.lines = without_repeats(&all.lines, &mut seen);
        if group.len() > 1 {
            all.polygons = overlay::union(all.polygons, &|done| progress(0.3 + 0.7 * done));
        }
        measure(1, &all)?;
        all.push_to(&mut shapes);
        rows_done += group.len();
    }

    if areas[0] > 0.0 {
        let [before, after] = areas.map(area);
        run.note(msg!("The areas add up to {before} before and {after} after.", before = before, after = after));
    }
    if lengths[0] > 0.0 {
        let [before, after] = lengths.map(length);
        run.note(msg!("The lengths add up to {before} before and {after} after.", before = before, after = after));
    }
    if points[0] > points[1] {
        run.note(msg!(
            "Merged {points} with others at the same place.",
            points = count(points[0] - points[1], "point", "points")
        ));
    }
    reader.report(run);
    reader.report_flattening(run);
    run.warn_of(&reader.missing, |rows| {
        msg!("There is no geometry in {rows}; counts and sums include them.", rows = rows)
    });
    Ok(Table::with_shapes(shapes, reader.crs.clone()))
}

type Seen = HashSet<[u64; 4], rustc_hash::FxBuildHasher>;

/// The same for an edge in either direction.
fn key(a: Coord, b: Coord) -> [u64; 4] {
    let (a, b) = if a.x_y() <= b.x_y() { (a, b) } else { (b, a) };
    // Adding zero turns -0 into 0.
    [a.x, a.y, b.x, b.y].map(|number| (number + 0.0).to_bits())
}

/// The lines, less the edges that an earlier one has.
fn without_repeats(lines: &[Vec<Coord>], seen: &mut Seen) -> Vec<Vec<Coord>> {
    let mut kept = Vec::new();
    for line in lines {
        let stretches = line.chunk_by(|&from, &to| from == to || seen.insert(key(from, to)));
        kept.extend(
            stretches
                .filter(|stretch| stretch.iter().any(|&at| at != stretch[0]) || stretch.len() == line.len())
                .map(<[Coord]>::to_vec),
        );
    }
    kept
}

/// Nulls are skipped, and a group of nothing else sums to null. Integers stay exact while they fit.
fn sums(values: &Column, groups: &[&[usize]]) -> Column {
    let totals: Vec<Value> = groups.iter().map(|group| total(group.iter().map(|&row| values.get(row)))).collect();
    let has_floats = totals.iter().any(|total| matches!(total, Value::Float(_)));
    Column::from_values(if has_floats { FieldType::Float } else { values.kind() }, totals)
}

fn total<'a>(values: impl Iterator<Item = Value<'a>>) -> Value<'a> {
    let add = |sum: Value<'a>, value: Value<'a>| match (sum, value) {
        (Value::Int(a), Value::Int(b)) if a.checked_add(b).is_some() => Value::Int(a + b),
        _ => Value::Float(sum.as_f64().unwrap_or(0.0) + value.as_f64().unwrap_or(0.0)),
    };
    values.filter(|value| !value.is_null()).reduce(add).unwrap_or(Value::Null)
}
