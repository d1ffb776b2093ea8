//! An Overpass answer as a table.

use alidade_gis::geometry::push_enclosed;
use alidade_message::{Result, bail, count, error, msg};
use alidade_project::{Column, Crs, FieldType, GeometryKind, Receipt, Shapes, Table, Value};
use geo_types::Coord;
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap, HashSet};

/// The rarer tags share one JSON field.
const MOST_TAG_FIELDS: usize = 100;

/// Keys that make a closed way an area, whatever their value.
const AREA_KEYS: &str = "amenity area:highway boundary building building:part craft golf healthcare historic indoor \
    landuse leisure military office place public_transport ruins shop tourism water";
/// Keys that do so but for these values.
const AREAS_EXCEPT: [(&str, &str); 3] = [
    ("aeroway", "taxiway"),
    ("man_made", "cutline embankment pipeline"),
    ("natural", "arete cliff coastline ridge tree_row"),
];
/// Keys that do so only with these values.
const AREAS_ONLY: [(&str, &str); 4] = [
    ("highway", "elevator escape rest_area services"),
    ("power", "generator plant substation transformer"),
    ("railway", "platform roundhouse station turntable"),
    ("waterway", "boatyard dam dock riverbank"),
];

#[derive(Deserialize)]
struct Answer {
    elements: Vec<Element>,
    remark: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
struct Position {
    lon: f64,
    lat: f64,
}

/// A node, way or relation, or a member of a relation.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Element {
    #[serde(rename = "type")]
    kind: String,
    #[serde(alias = "ref")]
    id: i64,
    role: String,
    lon: Option<f64>,
    lat: Option<f64>,
    center: Option<Position>,
    /// A vertex is null if the server lacks its node.
    geometry: Vec<Option<Position>>,
    members: Vec<Element>,
    tags: BTreeMap<String, String>,
}

/// The elements of a whole answer. A server that runs out of time or memory says so only after those that it had.
pub fn elements(bytes: &[u8], host: &str) -> Result<Vec<Element>> {
    let answer: Answer = serde_json::from_slice(bytes).map_err(|cause| match cause.is_eof() {
        true => error!("incomplete", "The answer of {host} was cut off, so none of it was used.", host = host),
        false => error!("network", "{host} did not answer as an Overpass server does.", host = host),
    })?;
    if let Some(remark) = answer.remark.filter(|remark| !remark.trim().is_empty()) {
        let error = error!(
            "incomplete",
            "{host} gave up before it had every feature, so none were used. Ask for a smaller area or fewer tags.",
            host = host
        );
        return Err(error.with_server(remark.chars().take(500).collect::<String>()));
    }
    let (counts, elements): (Vec<_>, _) = answer.elements.into_iter().partition(|element| element.kind == "count");
    if counts.iter().any(|areas| areas.tag("total") == Some("0")) {
        bail!("no_area", "{host} has no area for that place. Give a box instead.", host = host);
    }
    Ok(elements)
}

/// With `dimension`, only the lines (1) or the polygons (2).
pub fn table(mut elements: Vec<Element>, dimension: Option<u8>, receipt: &mut Receipt) -> Table {
    let (mut shapes, mut broken) = (Shapes::default(), 0);
    for element in &elements {
        broken += usize::from(!element.push_to(&mut shapes));
    }
    if broken > 0 {
        receipt.warnings.push(msg!(
            "The outline has a gap in {features}. What there is of it was kept as lines.",
            features = count(broken, "feature", "features")
        ));
    }
    if dimension.is_some() {
        let is_wanted = |row: usize| shapes.get(row).is_some_and(|shape| shape.kind().dimension() == dimension);
        let rows: Vec<usize> = (0..shapes.len()).filter(|&row| is_wanted(row)).collect();
        if rows.len() < shapes.len() {
            let others = count(shapes.len() - rows.len(), "feature", "features");
            receipt.notes.push(msg!("Left out {features} of another kind of geometry.", features = others));
        }
        elements = rows.iter().map(|&row| std::mem::take(&mut elements[row])).collect();
        shapes = shapes.take(&rows);
    }
    let bare = shapes.iter().filter(Option::is_none).count();
    if bare > 0 {
        receipt.warnings.push(msg!("No geometry came for {features}.", features = count(bare, "feature", "features")));
    }
    let mut table = Table::with_shapes(shapes, Crs::wgs84());
    table.add_field("osm_type", Column::from_values(FieldType::Text, elements.iter().map(|it| Value::Text(&it.kind))));
    table.add_field("osm_id", Column::from_values(FieldType::Int64, elements.iter().map(|it| Value::Int(it.id))));
    add_tags(&mut table, &elements, receipt);
    table
}

/// As text, the name first and then the commonest.
fn add_tags(table: &mut Table, elements: &[Element], receipt: &mut Receipt) {
    let mut uses: HashMap<&str, usize> = HashMap::new();
    elements.iter().flat_map(|element| element.tags.keys()).for_each(|key| *uses.entry(key).or_default() += 1);
    let mut keys: Vec<&str> = uses.keys().copied().collect();
    keys.sort_unstable_by_key(|&key| (key != "name", std::cmp::Reverse(uses[key]), key));
    let rare: HashSet<&str> = keys.drain(keys.len().min(MOST_TAG_FIELDS)..).collect();
    for key in keys {
        let values = elements.iter().map(|element| element.tag(key).map_or(Value::Null, Value::Text));
        table.add_field(key, Column::from_values(FieldType::Text, values));
    }
    if rare.is_empty() {
        return;
    }
    let mut column = Column::new(FieldType::Json);
    for element in elements {
        let own: BTreeMap<_, _> = element.tags.iter().filter(|(key, _)| rare.contains(key.as_str())).collect();
        let json = serde_json::to_string(&own).expect("tags are JSON");
        column.push(if own.is_empty() { Value::Null } else { Value::Json(&json) });
    }
    receipt.notes.push(msg!(
        "The field {field} holds {tags}, as JSON.",
        field = table.add_field("other_tags", column),
        tags = count(rare.len(), "rarer tag", "rarer tags")
    ));
}

impl Element {
    fn tag(&self, key: &str) -> Option<&str> {
        self.tags.get(key).map(String::as_str)
    }

    fn point(&self) -> Option<Coord> {
        self.lon.zip(self.lat).or(self.center.map(|at| (at.lon, at.lat))).map(Coord::from)
    }

    /// The stretches of a way between its missing vertices.
    fn paths(&self) -> impl Iterator<Item = Vec<Coord>> {
        let stretches = self.geometry.split(Option::is_none).filter(|stretch| stretch.len() > 1);
        stretches.map(|stretch| stretch.iter().flatten().map(|at| Coord { x: at.lon, y: at.lat }).collect())
    }

    fn has_area_tags(&self) -> bool {
        let lists = |words: &str, word: &str| words.split(' ').any(|own| own == word);
        let makes_area = |(key, value): (&String, &String)| {
            lists(AREA_KEYS, key)
                || AREAS_EXCEPT.iter().any(|(own, values)| own == key && !lists(values, value))
                || AREAS_ONLY.iter().any(|(own, values)| own == key && lists(values, value))
        };
        match self.tag("area") {
            Some(area) => area != "no",
            None => self.tags.iter().filter(|(_, value)| *value != "no").any(makes_area),
        }
    }

    /// Appends its row, and says whether its outline was whole.
    fn push_to(&self, shapes: &mut Shapes) -> bool {
        if let Some(point) = self.point() {
            shapes.push_point(point);
            return true;
        }
        let is_area_relation = self.kind == "relation" && matches!(self.tag("type"), Some("multipolygon" | "boundary"));
        let mut seen = HashSet::new();
        let is_part = |member: &&Element| {
            let bounds = matches!(member.role.as_str(), "" | "outer" | "inner" | "enclave" | "exclave");
            member.kind == "way" && (bounds || !is_area_relation) && seen.insert(member.id)
        };
        let ways: Vec<&Element> =
            if self.kind == "way" { vec![self] } else { self.members.iter().filter(is_part).collect() };
        let is_whole = ways.iter().all(|way| !way.geometry.is_empty() && way.geometry.iter().all(Option::is_some));
        let paths: Vec<Vec<Coord>> = ways.iter().flat_map(|way| way.paths()).collect();
        let is_loop = self.kind == "way" && matches!(&paths[..], [path] if path.first() == path.last());
        let is_area = is_area_relation || (is_loop && self.has_area_tags());
        if is_area && is_whole && push_enclosed(&paths, shapes) {
            return true;
        }
        let points: Vec<Coord> = self.members.iter().filter_map(Element::point).collect();
        match &paths[..] {
            [] if points.is_empty() => shapes.push_null(),
            [] => push_vertices(shapes, GeometryKind::MultiPoint, &points),
            [path] => push_vertices(shapes, GeometryKind::LineString, path),
            _ => {
                let lines = shapes.open(GeometryKind::MultiLineString);
                paths.iter().for_each(|path| push_vertices(shapes, GeometryKind::LineString, path));
                shapes.close(lines);
            }
        }
        paths.is_empty() || (is_whole && !is_area)
    }
}

fn push_vertices(shapes: &mut Shapes, kind: GeometryKind, vertices: &[Coord]) {
    let part = shapes.open(kind);
    vertices.iter().for_each(|&at| shapes.vertex(at));
    shapes.close(part);
}
