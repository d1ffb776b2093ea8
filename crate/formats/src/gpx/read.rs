use super::{KINDS, LINE_FIELDS, POINT_FIELDS, POINT_PREFIX};
use crate::coordinate_fields::coordinate;
use crate::markup::{Fields, Outline, Outlines, Tag, Vertex, Xml, declared_type, instant};
use crate::tally::Tally;
use crate::{FileLayer, ReadOptions, limits};
use alidade_message::{Result, bail, msg};
use alidade_project::{Crs, FieldType, GeometryKind, Receipt, Table, Value};
use std::borrow::Cow;

/// Garmin's element for each bend of the road between two points of a route.
const BEND: &str = "rpt";

/// A name, its text, and the type that GPX gives it.
type Entry<'a> = (Cow<'a, str>, Cow<'a, str>, Option<FieldType>);

/// The waypoints, the routes or the tracks.
#[derive(Default)]
struct Rows {
    outlines: Outlines,
    fields: Fields,
    untimed: Tally,
    unplaced: Tally,
    /// Routes with the road between their points, as Garmin's programs compute it.
    computed: Tally,
}

pub fn read(text: &str, options: ReadOptions, progress: &dyn Fn(f64)) -> Result<Vec<FileLayer>> {
    let (mut xml, mut all) = (Xml::new(text, progress), <[Rows; 3]>::default());
    let (mut members, mut roots) = (serde_json::Map::new(), 0);
    // Loggers that append to a file leave several documents in it.
    while xml.child()?.is_some() {
        roots += 1;
        while let Some(tag) = xml.child()? {
            match KINDS.iter().position(|(name, _)| *name == tag.name) {
                Some(0) => all[0].waypoint(tag, &mut xml)?,
                Some(kind) => all[kind].line(&mut xml)?,
                None => about(tag, &mut xml, &mut members, &mut all)?,
            }
        }
    }
    if roots == 0 {
        bail!("invalid_file", "It holds no GPX elements, so it is damaged or incomplete.");
    }
    let is_empty = all.iter().all(|rows| rows.outlines.shapes.is_empty());
    let mut layers = Vec::new();
    for (Rows { outlines, fields, untimed, unplaced, computed }, (_, name)) in all.into_iter().zip(KINDS) {
        if outlines.shapes.is_empty() && !(is_empty && layers.is_empty()) {
            continue;
        }
        let mut receipt = Receipt::default();
        outlines.report(&mut receipt.warnings);
        untimed.report(&mut receipt.warnings, msg!("Some positions of a track have no time that can be read."));
        unplaced.report(&mut receipt.warnings, msg!("Points of a line that have no coordinates were left out."));
        computed.report(&mut receipt.warnings, msg!("The roads computed between the points of a route were left out."));
        let mut table = Table { members: members.clone(), ..Table::with_shapes(outlines.shapes, Crs::wgs84()) };
        fields.finish(&mut table, options, &mut receipt)?;
        layers.push(FileLayer { name: name.into(), table, receipt, ..FileLayer::default() });
    }
    if layers.len() > 1 {
        layers.iter_mut().for_each(FileLayer::name_in_notes);
    }
    xml.report(&mut layers[0].receipt.warnings);
    Ok(layers)
}

/// What the file says of itself, and the types of the fields in a file of ours.
fn about(
    tag: Tag,
    xml: &mut Xml,
    members: &mut serde_json::Map<String, serde_json::Value>,
    all: &mut [Rows; 3],
) -> Result<()> {
    let kind = tag.attribute("of").and_then(|of| KINDS.iter().position(|(name, _)| *name == of));
    match (tag.name, kind) {
        ("metadata" | "extensions", _) => {
            while let Some(tag) = xml.child()? {
                about(tag, xml, members, all)?;
            }
        }
        ("field", Some(kind)) => {
            let [name, type_name] = ["name", "type"].map(|name| tag.attribute(name).unwrap_or_default());
            all[kind].fields.declare(&name, declared_type(&type_name))?;
            xml.skip()?;
        }
        ("name" | "desc" | "keywords", _) => {
            let key = if tag.name == "name" { "title" } else { tag.name };
            let text = xml.text()?;
            members.extend((!text.is_empty()).then(|| (key.into(), text.into())));
        }
        _ => xml.skip()?,
    }
    Ok(())
}

impl Rows {
    fn set_all(&mut self, mut entries: Vec<Entry>) -> Result<()> {
        // The name is what people look for first.
        entries.iter().position(|entry| entry.0 == "name").into_iter().for_each(|at| entries[..=at].rotate_right(1));
        entries.iter().try_for_each(|(name, text, kind)| self.fields.set(name, text, *kind))
    }

    fn waypoint<'a>(&mut self, tag: Tag<'a>, xml: &mut Xml<'a>) -> Result<()> {
        let mut entries = Vec::new();
        let vertex = point(tag, xml, &mut entries)?;
        self.set_all(entries)?;
        self.outlines.push(Outline::of_vertices(GeometryKind::Point, vec![vertex]))?;
        self.fields.end_row(0)
    }

    /// A route, or a track with a part for each segment.
    fn line(&mut self, xml: &mut Xml) -> Result<()> {
        let (mut parts, mut entries, mut before) = (Vec::new(), Vec::new(), 0);
        self.segment(xml, &mut parts, &mut entries, &mut before)?;
        self.set_all(entries)?;
        let vertices = self.outlines.push(Outline::of_some(parts))?;
        self.fields.end_row(vertices)
    }

    /// Reads the points of the open element as one part, and any segments in it as others. `before` counts vertices.
    fn segment<'a>(
        &mut self,
        xml: &mut Xml<'a>,
        parts: &mut Vec<Outline>,
        entries: &mut Vec<Entry<'a>>,
        before: &mut usize,
    ) -> Result<()> {
        let (mut vertices, mut last) = (Vec::new(), Vec::new());
        while let Some(tag) = xml.child()? {
            match tag.name {
                "trkseg" => self.segment(xml, parts, entries, before)?,
                "trkpt" | "rtept" => {
                    last.clear();
                    let mut vertex = point(tag, xml, &mut last)?;
                    if !(vertex[0].is_finite() && vertex[1].is_finite()) {
                        self.unplaced.add(self.outlines.shapes.len());
                        continue;
                    }
                    if let Some((_, text, _)) = last.iter().find(|entry| entry.0 == "time" && !entry.1.is_empty()) {
                        vertex[3] = instant(text).unwrap_or(f64::NAN);
                        if vertex[3].is_nan() {
                            self.untimed.add(self.outlines.shapes.len());
                        }
                    }
                    if last.iter().any(|entry| entry.0 == BEND) {
                        self.computed.add(self.outlines.shapes.len());
                    }
                    vertices.push(vertex);
                    self.values_at(&last, before)?;
                }
                _ => element(tag, xml, &LINE_FIELDS, entries)?,
            }
        }
        if vertices.len() == 1 {
            self.outlines.lengthen(&mut vertices);
            self.values_at(&last, before)?;
        }
        parts.extend(Outline::of_vertices(GeometryKind::LineString, vertices));
        Ok(())
    }

    /// Adds what a point says of itself to the row's lists, and counts it.
    fn values_at(&mut self, entries: &[Entry], vertex: &mut usize) -> Result<()> {
        for (name, text, kind) in entries.iter().filter(|entry| entry.0 != "ele" && !entry.1.is_empty()) {
            let name = match &**name {
                "time" => "times".into(),
                _ if LINE_FIELDS.iter().any(|(own, _)| name.starts_with(own)) => format!("{POINT_PREFIX}{name}").into(),
                name => Cow::from(name),
            };
            self.fields.set_at(&name, *vertex, text, *kind == Some(FieldType::Text))?;
        }
        *vertex += 1;
        limits::check_vertices(*vertex)
    }
}

fn point<'a>(tag: Tag<'a>, xml: &mut Xml<'a>, entries: &mut Vec<Entry<'a>>) -> Result<Vertex> {
    while let Some(tag) = xml.child()? {
        element(tag, xml, &POINT_FIELDS, entries)?;
    }
    let angle = |name| tag.attribute(name).and_then(|text| coordinate(Value::Text(&text))).unwrap_or(f64::NAN);
    let height = entries.iter().find(|entry| entry.0 == "ele").and_then(|entry| entry.1.replace(',', ".").parse().ok());
    Ok([angle("lon"), angle("lat"), height.unwrap_or(f64::NAN), f64::NAN])
}

/// The values in the element just entered. An extension's are named by the elements that hold them directly.
fn element<'a>(
    tag: Tag<'a>,
    xml: &mut Xml<'a>,
    known: &[(&str, FieldType)],
    entries: &mut Vec<Entry<'a>>,
) -> Result<()> {
    limits::check_table(0, entries.len())?;
    let kind = known.iter().find(|(name, _)| *name == tag.name).map(|(_, kind)| *kind);
    let text = Some(FieldType::Text);
    match tag.name {
        "link" if tag.attribute("href").is_some() => {
            entries.push(("link".into(), tag.attribute("href").unwrap_or_default(), text));
            while let Some(tag) = xml.child()? {
                entries.push((format!("link_{}", tag.name).into(), xml.text()?, text));
            }
        }
        BEND => {
            entries.extend(entries.last().is_none_or(|entry| entry.0 != BEND).then(|| (BEND.into(), "".into(), None)));
            xml.skip()?;
        }
        name if kind.is_some() => entries.push((name.into(), xml.text()?, kind)),
        _ if xml.has_children() => {
            while let Some(tag) = xml.child()? {
                element(tag, xml, &[], entries)?;
            }
        }
        "extensions" => xml.skip()?,
        name => {
            let count = entries.len();
            entries
                .extend(tag.attributes().take(100).map(|(key, value)| (format!("{name}_{key}").into(), value, None)));
            let value = xml.text()?;
            if !value.is_empty() || (entries.len() == count && tag.has_prefix()) {
                entries.push((name.into(), value, None));
            }
        }
    }
    Ok(())
}
