//! Two tables that a query can read besides the layers: one of the layers, and one of their fields.

use crate::Job;
use alidade_gis::geometry::Bounds;
use alidade_gis::sql::{Input, manifest};
use alidade_message::Result;
use alidade_project::FieldType::{self, Float, Int64, Text};
use alidade_project::{Column, Layer, Project, Select, Table, Value};
use std::rc::Rc;

const LAYERS: &str = "project_layers";
const FIELDS: &str = "project_fields";
/// In the layer's own CRS. They take its geometry to find.
const OWN_BOUNDS: [&str; 4] = ["min_x", "min_y", "max_x", "max_y"];

const OF_LAYERS: [(&str, FieldType); 12] = [
    ("name", Text),
    ("features", Int64),
    ("geometry_type", Text),
    ("crs", Text),
    ("west", Float),
    ("south", Float),
    ("east", Float),
    ("north", Float),
    (OWN_BOUNDS[0], Float),
    (OWN_BOUNDS[1], Float),
    (OWN_BOUNDS[2], Float),
    (OWN_BOUNDS[3], Float),
];
const OF_FIELDS: [(&str, FieldType); 3] = [("layer", Text), ("name", Text), ("type", Text)];

/// A layer of the same name comes first.
pub fn find(name: &str, project: &Project) -> Option<Rc<Layer>> {
    let tables = [(LAYERS, &OF_LAYERS[..]), (FIELDS, &OF_FIELDS)];
    let (name, fields) =
        tables.into_iter().find(|table| table.0.eq_ignore_ascii_case(name) && project.find(name).is_err())?;
    Some(Rc::new(manifest(name, fields, 0)))
}

/// The rows of an input that is one of the two.
pub fn table(input: &Input, job: &mut Job) -> Result<Table> {
    let layers = job.project.layers.clone();
    if input.layer.name == FIELDS {
        let fields = layers.iter().flat_map(|layer| layer.data.fields.iter().map(move |field| (layer, field)));
        let rows = fields.map(|(layer, field)| [&*layer.name, &field.name, field.kind.name()].map(Value::Text).into());
        return Ok(of_rows(&OF_FIELDS, rows.collect()));
    }
    let reads_bounds = input.select().fields.into_iter().flatten().any(|name| OWN_BOUNDS.contains(&&**name));
    let wanted = layers.iter().filter(|_| reads_bounds).map(|layer| (&layer.data, Select::GEOMETRY));
    job.chunks.require(&wanted.collect::<Vec<_>>())?;
    let kinds = |layer: &Rc<Layer>| {
        let kinds = layer.data.geometry.iter().flat_map(|geometry| &geometry.kinds).map(|kind| kind.name());
        Some(kinds.collect::<Vec<_>>().join(", ")).filter(|kinds| !kinds.is_empty())
    };
    let (kinds, mut rows): (Vec<_>, _) = (layers.iter().map(kinds).collect(), Vec::new());
    for (layer, kinds) in layers.iter().zip(&kinds) {
        let geometry = layer.data.geometry.as_ref();
        let extent = geometry.and_then(|geometry| geometry.extent);
        let own = extent.filter(|_| reads_bounds).map(|_| job.load(layer, Select::GEOMETRY)).transpose()?;
        let own = own.as_ref().and_then(Table::shapes).map(|shapes| Bounds::of(shapes.vertices()));
        let mut row = vec![Value::Text(&layer.name), Value::Int(layer.data.rows as i64)];
        row.extend(
            [kinds.as_deref(), geometry.map(|geometry| &*geometry.crs.id)]
                .map(|text| text.map_or(Value::Null, Value::Text)),
        );
        for sides in [extent.map(|extent| extent.bbox), own.map(|own| [own.min.x, own.min.y, own.max.x, own.max.y])] {
            row.extend(sides.map_or([Value::Null; 4], |sides| sides.map(Value::Float)));
        }
        rows.push(row);
    }
    Ok(of_rows(&OF_LAYERS, rows))
}

fn of_rows(fields: &[(&str, FieldType)], rows: Vec<Vec<Value>>) -> Table {
    let mut table = Table::with_rows(rows.len());
    for (at, &(name, kind)) in fields.iter().enumerate() {
        table.add_field(name, Column::from_values(kind, rows.iter().map(|row| row[at])));
    }
    table
}
