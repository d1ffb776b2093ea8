use super::crs;
use crate::Format;
use crate::json::{write_json, write_text, write_value};
use crate::tally::Tally;
use alidade_message::{Result, bail, count, msg};
use alidade_project::{Field, FieldRole, GeometryKind, Receipt, Shape, Table, Value};
use geojson::{Geometry, GeometryValue, Position};

/// The members that the specification gives a meaning, which a foreign member may not take.
const RESERVED: [&str; 8] = ["type", "features", "geometry", "properties", "coordinates", "geometries", "bbox", "crs"];

pub fn write(format: Format, table: &Table, receipt: &mut Receipt, progress: &dyn Fn(f64)) -> Result<Vec<u8>> {
    let crs = table.crs().filter(|crs| !crs.is_wgs84()).map(crs::member_for);
    let mut writer = Writer { out: Vec::new(), table, beside: Vec::new(), inside: Vec::new(), lost: Tally::default() };
    writer.sort_fields(matches!(format, Format::GeoJson | Format::GeoJsonLines));
    let (between, end) = match format {
        Format::GeoJson => {
            writer.collection_head(crs.as_ref())?;
            (",\n", "\n]}\n")
        }
        Format::Json => {
            writer.put("[\n");
            (",\n", "\n]\n")
        }
        Format::JsonObject if table.len() != 1 => bail!(
            "invalid_arguments",
            "One JSON object holds one row, and there would be {rows}. The format \"json\" writes a list of rows.",
            rows = count(table.len(), "row", "rows")
        ),
        _ => ("\n", "\n"),
    };
    for row in 0..table.len() {
        writer.put(if row == 0 { "" } else { between });
        match format {
            Format::GeoJson => writer.feature(row, None),
            Format::GeoJsonLines => writer.feature(row, crs.as_ref()),
            _ => writer.properties(row),
        }
        if row % 4096 == 0 {
            progress(row as f64 / table.len() as f64);
        }
    }
    writer.put(end);
    if crs.is_some() && format == Format::GeoJsonLines {
        receipt.warnings.push(msg!("Each feature names its CRS, but most programs take this format to be in WGS84."));
    }
    writer.lost.report(&mut receipt.warnings, msg!("GeoJSON holds M values only after a Z, so others were left out."));
    Ok(writer.out)
}

struct Writer<'a> {
    out: Vec<u8>,
    table: &'a Table,
    /// The fields that are members of the feature, and those in its properties, each with its key as JSON.
    beside: Vec<(Vec<u8>, &'a Field)>,
    inside: Vec<(Vec<u8>, &'a Field)>,
    lost: Tally,
}

impl Writer<'_> {
    fn put(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    fn member(&mut self, name: &str, value: &serde_json::Value) {
        self.put(",");
        write_text(&mut self.out, name);
        self.put(":");
        write_json(&mut self.out, value);
    }

    fn sort_fields(&mut self, has_features: bool) {
        let mut has_id = false;
        for field in &self.table.fields {
            let outer_name = match field.role {
                _ if !has_features => None,
                FieldRole::FeatureId if !std::mem::replace(&mut has_id, true) => Some("id"),
                FieldRole::ForeignMember => {
                    Some(self.member_name(field)).filter(|&name| name != "id" && !RESERVED.contains(&name))
                }
                _ => None,
            };
            let mut key = Vec::new();
            write_text(&mut key, outer_name.unwrap_or(&field.name));
            key.push(b':');
            if outer_name.is_some() { &mut self.beside } else { &mut self.inside }.push((key, field));
        }
    }

    /// Undoes the renaming of a member that had the name of a property.
    fn member_name<'f>(&self, field: &'f Field) -> &'f str {
        let is_property = |name: &&str| {
            self.table.fields.iter().any(|other| other.role == FieldRole::Attribute && other.name == *name)
        };
        field.name.strip_prefix("feature_").filter(is_property).unwrap_or(&field.name)
    }

    fn collection_head(&mut self, crs: Option<&serde_json::Value>) -> Result<()> {
        self.put("{\"type\":\"FeatureCollection\"");
        crs.into_iter().for_each(|crs| self.member("crs", crs));
        for (name, value) in &self.table.members {
            if matches!(&**name, "type" | "features" | "crs") {
                bail!("invalid_arguments", "GeoJSON keeps the member \"{name}\" for its own use.", name = name);
            }
            self.member(name, value);
        }
        self.put(",\"features\":[\n");
        Ok(())
    }

    fn feature(&mut self, row: usize, crs: Option<&serde_json::Value>) {
        self.put("{\"type\":\"Feature\"");
        crs.into_iter().for_each(|crs| self.member("crs", crs));
        for (key, field) in &self.beside {
            let value = field.column.get(row);
            if value != Value::Null {
                self.out.push(b',');
                self.out.extend_from_slice(key);
                write_value(&mut self.out, value);
            }
        }
        self.put(",\"properties\":");
        self.properties(row);
        self.put(",\"geometry\":");
        let geometry = self.table.shapes().and_then(|shapes| shapes.get(row)).map(|shape| self.geometry(shape, row));
        serde_json::to_writer(&mut self.out, &geometry).expect("a geometry is JSON");
        self.put("}");
    }

    fn properties(&mut self, row: usize) {
        self.put("{");
        for (index, (key, field)) in self.inside.iter().enumerate() {
            self.out.extend((index > 0).then_some(b','));
            self.out.extend_from_slice(key);
            write_value(&mut self.out, field.column.get(row));
        }
        self.put("}");
    }

    fn geometry(&mut self, shape: Shape, row: usize) -> GeometryValue {
        match shape.kind() {
            GeometryKind::Point => {
                let coordinates = self.positions(shape, row).pop().unwrap_or_else(|| Vec::new().into());
                GeometryValue::Point { coordinates }
            }
            GeometryKind::MultiPoint => GeometryValue::MultiPoint { coordinates: self.positions(shape, row) },
            GeometryKind::LineString => GeometryValue::LineString { coordinates: self.positions(shape, row) },
            GeometryKind::MultiLineString => GeometryValue::MultiLineString { coordinates: self.lines(shape, row) },
            GeometryKind::Polygon => GeometryValue::Polygon { coordinates: self.lines(shape, row) },
            GeometryKind::MultiPolygon => {
                GeometryValue::MultiPolygon { coordinates: shape.parts().map(|part| self.lines(part, row)).collect() }
            }
            GeometryKind::GeometryCollection => GeometryValue::GeometryCollection {
                geometries: shape.parts().map(|part| Geometry::new(self.geometry(part, row))).collect(),
            },
        }
    }

    #[inline(never)]
    fn lines(&mut self, shape: Shape, row: usize) -> Vec<Vec<Position>> {
        shape.parts().map(|part| self.positions(part, row)).collect()
    }

    #[inline(never)]
    fn positions(&mut self, shape: Shape, row: usize) -> Vec<Position> {
        let position = |(index, at): (usize, &geo_types::Coord)| {
            let measures = shape.measures(index);
            match (measures.z.is_nan(), measures.m.is_nan()) {
                (false, true) => vec![at.x, at.y, measures.z].into(),
                (false, false) => vec![at.x, at.y, measures.z, measures.m].into(),
                (true, has_no_m) => {
                    if !has_no_m {
                        self.lost.add(row);
                    }
                    [at.x, at.y].into()
                }
            }
        };
        shape.vertices().iter().enumerate().map(position).collect()
    }
}
