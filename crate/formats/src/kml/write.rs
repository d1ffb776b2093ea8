use super::OWN_STYLE;
use crate::NamedTable;
use crate::markup::{OWN_NAMESPACE, XmlWriter, leaves, require_wgs84, time_text};
use crate::tally::Tally;
use alidade_message::{Result, list, msg};
use alidade_project::GeometryKind::{self, *};
use alidade_project::{Field, FieldType, Receipt, Shape, Table, Value};

/// The elements of a placemark that hold a field of the same name, in the order that KML wants.
const LABELS: [&str; 2] = ["name", "description"];
const TIMES: [&str; 3] = ["timestamp", "begin", "end"];
const ALTITUDE_MODES: [&str; 2] = ["absolute", "relativeToGround"];

/// One layer is the document, and several are its folders.
pub fn write(layers: &[NamedTable], receipt: &mut Receipt, progress: &dyn Fn(f64)) -> Result<Vec<u8>> {
    require_wgs84("KML", layers)?;
    let mut xml = XmlWriter::new();
    xml.raw("<kml xmlns=\"http://www.opengis.net/kml/2.2\" xmlns:gx=\"http://www.google.com/kml/ext/2.2\" ");
    xml.raw(OWN_NAMESPACE).raw(">\n<Document>\n");
    if let [only] = layers {
        xml.element("name", Value::Text(only.name)).raw("\n");
    }
    // Without a style, Google Earth paints polygons solid white.
    xml.raw("<Style id=\"").raw(OWN_STYLE).raw("\"><LineStyle><color>ffb4771f</color><width>2</width></LineStyle>");
    xml.raw("<PolyStyle><color>66b4771f</color></PolyStyle></Style>\n");
    layers.iter().enumerate().for_each(|(index, layer)| schema(&mut xml, index, layer, receipt));
    for (index, layer) in layers.iter().enumerate() {
        if layers.len() > 1 {
            xml.raw("<Folder>").element("name", Value::Text(layer.name)).raw("\n");
        }
        let progress = |share: f64| progress((index as f64 + share) / layers.len() as f64);
        placemarks(&mut xml, index, layer.table, receipt, &progress);
        xml.raw(if layers.len() > 1 { "</Folder>\n" } else { "" });
    }
    xml.raw("</Document>\n</kml>\n");
    Ok(xml.out.into_bytes())
}

fn schema(xml: &mut XmlWriter, index: usize, layer: &NamedTable, receipt: &mut Receipt) {
    xml.raw("<Schema name=\"").text(layer.name).raw(&format!("\" id=\"layer{index}\">\n"));
    let mut as_text = Vec::new();
    for field in &layer.table.fields {
        let is_unsigned = |value: Value| !matches!(value, Value::Int(number) if u32::try_from(number).is_err());
        let kind = match field.kind() {
            FieldType::Boolean => "bool",
            FieldType::Int32 => "int",
            FieldType::Int64 if field.column.iter().all(is_unsigned) => "uint",
            FieldType::Float => "double",
            _ => "string",
        };
        xml.raw("<SimpleField name=\"").text(&field.name).raw("\" type=\"").raw(kind);
        if matches!(kind, "uint" | "string") && field.kind() != FieldType::Text {
            xml.raw("\" alidade:fieldType=\"").raw(field.kind().name());
            as_text.extend((kind == "string" && !TIMES.iter().any(|name| is_time(field, name))).then_some(&field.name));
        }
        xml.raw("\"/>\n");
    }
    xml.raw("</Schema>\n");
    if !as_text.is_empty() {
        receipt.warnings.push(msg!(
            "KML has no type for dates, times, JSON or long integers, so other programs read as text: {fields}.",
            fields = list(as_text)
        ));
    }
}

fn is_time(field: &Field, name: &str) -> bool {
    field.name == name && matches!(field.kind(), FieldType::Date | FieldType::Timestamp)
}

fn placemarks(xml: &mut XmlWriter, index: usize, table: &Table, receipt: &mut Receipt, progress: &dyn Fn(f64)) {
    let find = |wanted: &dyn Fn(&Field) -> bool| table.fields.iter().position(wanted);
    let labels = LABELS.map(|name| find(&|field| field.name.eq_ignore_ascii_case(name)));
    let mut times = TIMES.map(|name| find(&|field| is_time(field, name)));
    // A placemark has a moment or a span, not both.
    if times[0].is_some() {
        times[1..].fill(None);
    }
    let modes = find(&|field| field.name == "altitudeMode");
    let vertex_times = find(&|field| field.name == "times" && field.kind() == FieldType::Json);
    let mut shapes = ShapeWriter { xml, mode: None, losses: Default::default() };
    for row in 0..table.len() {
        let value = |field: Option<usize>| field.map_or(Value::Null, |at| table.fields[at].column.get(row));
        let shape = table.shapes().and_then(|shapes| shapes.get(row));
        shapes.mode = ALTITUDE_MODES.into_iter().find(|mode| value(modes) == Value::Text(mode));
        shapes.mode.take_if(|_| shape.is_none_or(Shape::is_empty));
        // The geometry says these itself.
        let has_track =
            shape.is_some_and(|shape| shape.kind().dimension() == Some(1) && leaves(shape).into_iter().any(is_track));
        let implied = [modes.filter(|_| shapes.mode.is_some()), vertex_times.filter(|_| has_track)];
        let xml = &mut *shapes.xml;
        xml.row = row;
        xml.raw("<Placemark>").element(LABELS[0], value(labels[0])).element(LABELS[1], value(labels[1]));
        let [when, begin, end] = times.map(value);
        if !when.is_null() {
            xml.raw("<TimeStamp>").element("when", when).raw("</TimeStamp>");
        } else if !(begin.is_null() && end.is_null()) {
            xml.raw("<TimeSpan>").element("begin", begin).element("end", end).raw("</TimeSpan>");
        }
        xml.raw(&format!("<styleUrl>#{OWN_STYLE}</styleUrl><ExtendedData><SchemaData schemaUrl=\"#layer{index}\">"));
        for (at, field) in table.fields.iter().enumerate() {
            let is_elsewhere = labels.iter().chain(&times).chain(&implied).any(|&own| own == Some(at));
            if !is_elsewhere && !value(Some(at)).is_null() {
                let value = match value(Some(at)) {
                    // GDAL reads "true" as false.
                    Value::Boolean(flag) => Value::Int(flag.into()),
                    value => value,
                };
                xml.raw("<SimpleData name=\"").text(&field.name).raw("\">").value(value).raw("</SimpleData>");
            }
        }
        xml.raw("</SchemaData></ExtendedData>");
        shape.into_iter().for_each(|shape| shapes.shape(shape));
        shapes.xml.raw("</Placemark>\n");
        if row % 4096 == 0 {
            progress(row as f64 / table.len() as f64);
        }
    }
    let ([empty, alike, timed], warnings) = (shapes.losses, &mut receipt.warnings);
    empty.report(warnings, msg!("KML has no empty geometry, so it was left out."));
    alike.report(warnings, msg!("In KML, a collection whose members are alike is a multi-geometry."));
    timed.report(warnings, msg!("KML has a time at each vertex only on lines, so it was left out elsewhere."));
    if table.shapes().is_some_and(|shapes| shapes.has_m()) {
        warnings.push(msg!("{format} has no M values, so they were left out.", format = "KML"));
    }
    xml.report(warnings);
}

fn is_track(shape: Shape) -> bool {
    (0..shape.vertices().len()).any(|at| !shape.measures(at).time.is_nan())
}

struct ShapeWriter<'a> {
    xml: &'a mut XmlWriter,
    mode: Option<&'static str>,
    /// Empty geometry, collections of one kind, and times.
    losses: [Tally; 3],
}

impl ShapeWriter<'_> {
    fn shape(&mut self, shape: Shape) {
        let (kind, row) = (shape.kind(), self.xml.row);
        if shape.is_empty() {
            return self.losses[0].add(row);
        }
        if matches!(kind, Point | MultiPoint | Polygon) && is_track(shape) {
            self.losses[2].add(row);
        }
        match kind {
            Point => self.run("Point", shape, 0..1),
            LineString if is_track(shape) => self.track(shape),
            LineString => self.run("LineString", shape, 0..shape.vertices().len()),
            Polygon => {
                self.open("Polygon");
                for (index, ring) in leaves(shape).into_iter().enumerate() {
                    let side = if index == 0 { "outerBoundaryIs>" } else { "innerBoundaryIs>" };
                    self.xml.raw("<").raw(side).raw("<LinearRing>");
                    self.coordinates(ring, 0..ring.vertices().len());
                    self.xml.raw("</LinearRing></").raw(side);
                }
                self.xml.raw("</Polygon>");
            }
            _ => {
                let is_all = |kind: GeometryKind| shape.parts().all(|part| part.is_empty() || part.kind() == kind);
                if kind == GeometryCollection && [Point, LineString, Polygon].into_iter().any(is_all) {
                    self.losses[1].add(row);
                }
                let is_tracks = kind == MultiLineString && shape.parts().all(is_track);
                let name = if is_tracks { "gx:MultiTrack>" } else { "MultiGeometry>" };
                self.xml.raw("<").raw(name);
                (0..shape.vertices().len())
                    .take_while(|_| kind == MultiPoint)
                    .for_each(|at| self.run("Point", shape, at..at + 1));
                shape.parts().for_each(|part| self.shape(part));
                self.xml.raw("</").raw(name);
            }
        }
    }

    fn open(&mut self, name: &str) {
        self.xml.raw("<").raw(name).raw(">");
        match self.mode {
            Some(mode) => self.xml.element("altitudeMode", Value::Text(mode)),
            // Else a long line cuts through hills.
            None => self.xml.raw(if name == "LineString" { "<tessellate>1</tessellate>" } else { "" }),
        };
    }

    fn run(&mut self, name: &str, shape: Shape, vertices: std::ops::Range<usize>) {
        self.open(name);
        self.coordinates(shape, vertices);
        self.xml.raw("</").raw(name).raw(">");
    }

    fn coordinates(&mut self, shape: Shape, vertices: std::ops::Range<usize>) {
        let mut before = "<coordinates>";
        for at in vertices {
            self.xml.raw(std::mem::replace(&mut before, " "));
            self.position(shape, at, ",");
        }
        self.xml.raw("</coordinates>");
    }

    fn position(&mut self, shape: Shape, at: usize, separator: &str) {
        let (place, z) = (shape.vertices()[at], shape.measures(at).z);
        self.xml.number(place.x).raw(separator).number(place.y);
        if !z.is_nan() {
            self.xml.raw(separator).number(z);
        }
    }

    fn track(&mut self, line: Shape) {
        self.open("gx:Track");
        for at in 0..line.vertices().len() {
            self.xml.element("when", Value::Text(&time_text(line.measures(at).time).unwrap_or_default()));
        }
        for at in 0..line.vertices().len() {
            self.xml.raw("<gx:coord>");
            self.position(line, at, " ");
            self.xml.raw("</gx:coord>");
        }
        self.xml.raw("</gx:Track>");
    }
}
