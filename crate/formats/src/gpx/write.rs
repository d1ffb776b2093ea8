use super::{KINDS, LINE_FIELDS, POINT_FIELDS, POINT_PREFIX};
use crate::NamedTable;
use crate::markup::{OWN_NAMESPACE, XmlWriter, instant, leaves, require_wgs84, time_text};
use crate::tally::Tally;
use alidade_message::{Result, bail, list, msg};
use alidade_project::{Field, FieldType, GeometryKind, Receipt, Shape, Table, Value};
use serde_json::Value as Json;

/// What Garmin's extension holds for a point of a track, in its order. Most sports programs read it.
const SENSORS: [&str; 5] = ["atemp", "wtemp", "depth", "hr", "cad"];
const WAYPOINT: usize = 0;
const ROUTE: usize = 1;
const TRACK: usize = 2;

/// How the fields of a layer are written on one kind of row.
struct Plan<'a> {
    table: &'a Table,
    kind: usize,
    /// For each of the standard's elements, the field that fills it.
    standard: Vec<(&'static str, Option<&'a Field>)>,
    /// The other fields, each with the name of its element.
    extensions: Vec<(String, &'a Field)>,
}

/// Points become waypoints and the rest tracks, or routes if the layer is called that.
pub fn write(layers: &[NamedTable], receipt: &mut Receipt, progress: &dyn Fn(f64)) -> Result<Vec<u8>> {
    require_wgs84("GPX", layers)?;
    let mut xml = XmlWriter::new();
    xml.raw("<gpx version=\"1.1\" creator=\"Alidade\" xmlns=\"http://www.topografix.com/GPX/1/1\" ");
    xml.raw("xmlns:gpxtpx=\"http://www.garmin.com/xmlschemas/TrackPointExtension/v1\" ");
    xml.raw("xmlns:ogr=\"http://osgeo.org/gdal\" ").raw(OWN_NAMESPACE).raw(">\n<metadata><extensions>\n");
    let mut plans = Vec::new();
    for layer in layers {
        for kind in survey(layer, receipt)? {
            plans.push(Plan::new(layer.table, kind, &mut xml, receipt));
        }
    }
    xml.raw("</extensions></metadata>\n");
    if layers.len() > 1 && (0..KINDS.len()).any(|kind| plans.iter().filter(|plan| plan.kind == kind).count() > 1) {
        receipt
            .warnings
            .push(msg!("GPX has no layers, only waypoints, routes and tracks, so rows of a kind are together."));
    }
    let mut rows = 0;
    let ordered = (0..KINDS.len()).flat_map(|kind| plans.iter().filter(move |plan| plan.kind == kind));
    for (index, plan) in ordered.enumerate() {
        let has_lines = plans.iter().any(|other| other.kind != WAYPOINT && std::ptr::eq(other.table, plan.table));
        for (row, shape) in plan.table.shapes().iter().flat_map(|shapes| shapes.iter()).enumerate() {
            xml.row = row;
            let (points, lines): (Vec<_>, Vec<_>) =
                shape.into_iter().flat_map(leaves).partition(|&leaf| is_points(leaf));
            if plan.kind == WAYPOINT {
                for leaf in points {
                    (0..leaf.vertices().len()).for_each(|at| plan.waypoint(&mut xml, leaf, at));
                    rows += leaf.vertices().len();
                }
            } else if !lines.is_empty() || (points.is_empty() && has_lines) {
                plan.line(&mut xml, &lines);
                rows += 1;
            }
            if row % 4096 == 0 {
                progress((index as f64 + row as f64 / plan.table.len() as f64) / plans.len() as f64);
            }
        }
        xml.report(&mut receipt.warnings);
    }
    receipt.rows_out = Some(rows);
    xml.raw("</gpx>\n");
    Ok(xml.out.into_bytes())
}

fn is_points(leaf: Shape) -> bool {
    leaf.kind() != GeometryKind::LineString
}

/// The kinds of row that a layer gives. Says what GPX cannot hold of its geometry.
fn survey(layer: &NamedTable, receipt: &mut Receipt) -> Result<Vec<usize>> {
    fn has_polygon(shape: Shape) -> bool {
        shape.kind() == GeometryKind::Polygon || shape.parts().any(has_polygon)
    }
    let Some(shapes) = layer.table.shapes() else {
        bail!("invalid_arguments", "GPX holds only places, and \"{layer}\" has no geometry.", layer = layer.name);
    };
    let [mut areas, mut split, mut nowhere, mut wrapped] = [Tally::default(); 4];
    let (mut has_points, mut has_lines, mut has_segments) = (false, false, false);
    for (row, shape) in shapes.iter().enumerate() {
        let Some(shape) = shape.filter(|shape| !shape.is_empty()) else {
            nowhere.add(row);
            continue;
        };
        let all = leaves(shape);
        let is_pointed = all.iter().any(|&leaf| is_points(leaf));
        has_points |= is_pointed;
        has_lines |= !all.iter().all(|&leaf| is_points(leaf));
        has_segments |= all.len() > 1;
        let tallies = [
            (&mut areas, has_polygon(shape)),
            (&mut split, is_pointed && shape.vertices().len() > 1),
            (&mut wrapped, shape.vertices().iter().any(|at| at.x.abs() > 180.0)),
        ];
        tallies.into_iter().filter(|(_, applies)| *applies).for_each(|(tally, _)| tally.add(row));
    }
    let warnings = &mut receipt.warnings;
    areas.report(warnings, msg!("GPX has no polygons, so their rings were written as lines."));
    split.report(warnings, msg!("A waypoint is one point, so rows of several parts were written once for each."));
    wrapped.report(warnings, msg!("Longitudes beyond 180 degrees were brought within them."));
    if has_points && !has_lines {
        nowhere.report(warnings, msg!("A waypoint needs coordinates, so rows without geometry were left out."));
    }
    if shapes.has_m() {
        warnings.push(msg!("{format} has no M values, so they were left out.", format = "GPX"));
    }
    let is_routes = layer.name.to_lowercase().starts_with(KINDS[ROUTE].1) && !has_segments;
    let line_kind = (has_lines || !has_points).then_some(if is_routes { ROUTE } else { TRACK });
    Ok(has_points.then_some(WAYPOINT).into_iter().chain(line_kind).collect())
}

impl<'a> Plan<'a> {
    /// Also lists the fields in the file, so that they come back with their types and in their order.
    fn new(table: &'a Table, kind: usize, xml: &mut XmlWriter, receipt: &mut Receipt) -> Self {
        let known: &[_] = if kind == WAYPOINT { &POINT_FIELDS } else { &LINE_FIELDS };
        let filler = |name: &str, kind: FieldType| {
            let fits = |field: &Field| {
                kind == FieldType::Text
                    || field.kind() == kind
                    || (kind == FieldType::Float && field.kind().is_numeric())
            };
            let named =
                |name: &str| table.fields.iter().find(|field| field.name.eq_ignore_ascii_case(name) && fits(field));
            named(name).or_else(|| named("description").filter(|_| name == "desc"))
        };
        let standard: Vec<_> = known.iter().map(|&(name, kind)| (name, filler(name, kind))).collect();
        let (mut extensions, mut renamed) = (Vec::<(String, &Field)>::new(), Vec::new());
        for field in &table.fields {
            let element = standard.iter().find(|(_, own)| own.is_some_and(|own| own.name == field.name));
            let mut name = element.map_or_else(|| element_name(&field.name), |(name, _)| name.to_string());
            if element.is_none() {
                let is_taken = |name: &str| {
                    let is_other =
                        name != field.name && table.fields.iter().any(|own| own.name.eq_ignore_ascii_case(name));
                    is_other || extensions.iter().any(|(own, _)| own.eq_ignore_ascii_case(name))
                };
                while is_taken(&name) {
                    name.push('_');
                }
                extensions.push((name.clone(), field));
            }
            if name.eq_ignore_ascii_case(&field.name) {
                name.clone_from(&field.name);
            } else {
                renamed.push(msg!("\"{field}\" as \"{name}\"", field = &field.name, name = &name));
            }
            xml.raw("<alidade:field of=\"").raw(KINDS[kind].0).raw("\" name=\"").text(&name);
            xml.raw("\" type=\"").raw(field.kind().name()).raw("\"/>\n");
        }
        if !renamed.is_empty() {
            receipt.warnings.push(msg!("GPX needed other names for some fields: {names}.", names = list(renamed)));
        }
        if !extensions.is_empty() {
            receipt.notes.push(msg!(
                "These fields were written as extensions, which have no types and which GPS devices ignore: {fields}.",
                fields = list(extensions.iter().map(|(name, _)| name))
            ));
        }
        Plan { table, kind, standard, extensions }
    }

    fn waypoint(&self, xml: &mut XmlWriter, shape: Shape, at: usize) {
        open_point(xml, "wpt", shape, at);
        let (measures, row) = (shape.measures(at), xml.row);
        let time = time_text(measures.time);
        for &(name, field) in &self.standard {
            let value = match (name, field.map_or(Value::Null, |field| field.column.get(row))) {
                ("ele", Value::Null) if !measures.z.is_nan() => Value::Float(measures.z),
                ("time", Value::Null) => time.as_deref().map_or(Value::Null, Value::Text),
                (_, value) => value,
            };
            standard(xml, name, value);
        }
        self.extensions(xml, &[]);
        xml.raw("</wpt>\n");
    }

    fn line(&self, xml: &mut XmlWriter, lines: &[Shape]) {
        let (row, element) = (xml.row, KINDS[self.kind].0);
        xml.raw("<").raw(element).raw(">");
        for &(name, field) in &self.standard {
            standard(xml, name, field.map_or(Value::Null, |field| field.column.get(row)));
        }
        let lists = self.vertex_lists(row, lines.iter().map(|line| line.vertices().len()).sum());
        self.extensions(xml, &lists);
        let (point, mut index) = (if self.kind == ROUTE { "rtept" } else { "trkpt" }, 0);
        for &line in lines {
            xml.raw(if self.kind == ROUTE { "\n" } else { "<trkseg>\n" });
            for at in 0..line.vertices().len() {
                open_point(xml, point, line, at);
                line_point(xml, line, at, &|name| {
                    let (_, values) = lists.iter().find(|(own, _)| element_of(own) == Some(name))?;
                    Some(&values[index]).filter(|value| !value.is_null())
                });
                xml.raw("</").raw(point).raw(">\n");
                index += 1;
            }
            xml.raw(if self.kind == ROUTE { "" } else { "</trkseg>" });
        }
        xml.raw("</").raw(element).raw(">\n");
    }

    /// The row's lists that have a value for each vertex, and an element to go in.
    fn vertex_lists(&self, row: usize, vertices: usize) -> Vec<(&str, Vec<Json>)> {
        let lists =
            self.extensions.iter().filter(|(name, _)| element_of(name).is_some()).filter_map(|(name, field)| {
                let Value::Json(text) = field.column.get(row) else { return None };
                let Ok(Json::Array(values)) = serde_json::from_str(text) else { return None };
                let fits = |value: &Json| match value {
                    Json::String(text) => name != "times" || instant(text).is_some(),
                    Json::Number(_) => name != "times",
                    other => other.is_null(),
                };
                (values.len() == vertices && values.iter().all(fits)).then_some((&**name, values))
            });
        lists.collect()
    }

    fn extensions(&self, xml: &mut XmlWriter, lists: &[(&str, Vec<Json>)]) {
        let row = xml.row;
        let own = self.extensions.iter().filter(|(name, _)| !lists.iter().any(|(list, _)| list == name));
        let values: Vec<_> =
            own.map(|(name, field)| (name, field.column.get(row))).filter(|(_, value)| !value.is_null()).collect();
        if !values.is_empty() {
            xml.raw("<extensions>");
            for (name, value) in values {
                xml.element(&format!("ogr:{name}"), value);
            }
            xml.raw("</extensions>");
        }
    }
}

/// The element of a point that a list of this name fills.
fn element_of(list: &str) -> Option<&str> {
    let name = list.strip_prefix(POINT_PREFIX).unwrap_or(list);
    let is_known = SENSORS.contains(&name) || POINT_FIELDS[2..].iter().any(|(own, _)| *own == name);
    if list == "times" { Some("time") } else { is_known.then_some(name) }
}

fn open_point(xml: &mut XmlWriter, element: &str, shape: Shape, at: usize) {
    let place = shape.vertices()[at];
    let longitude = if place.x.abs() > 180.0 { (place.x + 180.0).rem_euclid(360.0) - 180.0 } else { place.x };
    xml.raw("<").raw(element).raw(" lat=\"").number(place.y).raw("\" lon=\"").number(longitude).raw("\">");
}

fn line_point<'a>(xml: &mut XmlWriter, line: Shape, at: usize, listed: &dyn Fn(&str) -> Option<&'a Json>) {
    let measures = line.measures(at);
    let text = |name| listed(name).map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    standard(xml, "ele", if measures.z.is_nan() { Value::Null } else { Value::Float(measures.z) });
    for &(name, _) in &POINT_FIELDS[1..] {
        let own = (name == "time").then(|| time_text(measures.time)).flatten().or_else(|| text(name));
        standard(xml, name, own.as_deref().map_or(Value::Null, Value::Text));
    }
    if SENSORS.iter().any(|name| listed(name).is_some()) {
        xml.raw("<extensions><gpxtpx:TrackPointExtension>");
        for name in SENSORS {
            xml.element(&format!("gpxtpx:{name}"), text(name).as_deref().map_or(Value::Null, Value::Text));
        }
        xml.raw("</gpxtpx:TrackPointExtension></extensions>");
    }
}

fn standard(xml: &mut XmlWriter, name: &str, value: Value) {
    match value {
        Value::Null => xml,
        _ if name == "link" => xml.raw("<link href=\"").value(value).raw("\"/>"),
        Value::Float(number) if number.is_finite() => xml.element(name, Value::Text(&number.to_string())),
        _ => xml.element(name, value),
    };
}

/// Beyond the alphabets listed, XML's editions disagree on what a name may hold.
fn element_name(field: &str) -> String {
    let is_letter = |letter: char| {
        matches!(letter, 'A'..='Z' | 'a'..='z' | '_' | 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ı' | 'Ł'..='ň' | 'Ŋ'..='ž')
            || matches!(letter, 'Α'..='Ρ' | 'Σ'..='ώ' | 'А'..='я' | 'ء'..='غ' | 'ف'..='ي' | 'א'..='ת')
            || matches!(letter, 'ぁ'..='ゔ' | 'ァ'..='ヺ' | '一'..='龥' | '가'..='힣')
    };
    let is_kept = |letter: char| is_letter(letter) || matches!(letter, '0'..='9' | '-' | '.');
    let name: String = field.chars().map(|letter| if is_kept(letter) { letter } else { '_' }).collect();
    if name.starts_with(is_letter) && !matches!(&*name, "extensions" | "rpt") { name } else { format!("_{name}") }
}
