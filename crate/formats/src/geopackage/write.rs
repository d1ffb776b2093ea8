use super::geometry::{self, joined};
use super::index;
use crate::tally::Tally;
use crate::{Host, NamedTable, wkb};
use alidade_message::{Message, Result, bail, count, msg};
use alidade_project::{Crs, Field, FieldRole, FieldType, Receipt, Shapes, Table, Value};
use alidade_sqlite::{Cell, Database, identifier, literal};

/// SQLite's limit, less the key and the geometry.
const MOST_FIELDS: usize = 1998;
/// The first id for a CRS that has no EPSG code.
const OWN_SRS: i32 = 100_000;

pub fn write(layers: &[NamedTable], host: &dyn Host, receipt: &mut Receipt, progress: &dyn Fn(f64)) -> Result<Vec<u8>> {
    let (database, warnings) = (super::open(&[], host)?, &mut receipt.warnings);
    include_str!("schema.sql")
        .split_terminator(';')
        .filter(|sql| !sql.trim().is_empty())
        .try_for_each(|sql| database.execute(sql))?;
    let mut systems = Vec::new();
    for (layer, own) in layers.iter().zip(OWN_SRS..) {
        systems.push(layer.table.crs().map(|crs| declare_crs(&database, crs, own, host, warnings)).transpose()?);
    }
    let total = layers.iter().map(|layer| layer.table.len()).sum::<usize>().max(1) as f64;
    let (mut names, mut done) = (Names::default(), 0);
    for (layer, srs) in layers.iter().zip(systems) {
        let is_reserved =
            ["gpkg", "sqlite_", "rtree_"].iter().any(|start| layer.name.to_lowercase().starts_with(start));
        let name = names.free(&if is_reserved { format!("layer_{}", layer.name) } else { layer.name.into() });
        if name != layer.name {
            warnings.push(msg!("The layer \"{old}\" had to be named \"{new}\".", old = layer.name, new = &name));
        }
        let plan = Plan::new(name, layer.table, srs, warnings)?;
        plan.create(&database)?;
        plan.fill(&database, &|row| progress((done + row) as f64 / total))?;
        plan.describe(&database)?;
        done += layer.table.len();
    }
    database.export()
}

/// Gives its id in the file, which is `own` if it has no code.
fn declare_crs(database: &Database, crs: &Crs, own: i32, host: &dyn Host, warnings: &mut Vec<Message>) -> Result<i32> {
    let texts = host.crs_texts(crs)?;
    let (id, authority) = texts.epsg.map_or((own, "NONE"), |code| (code as i32, "EPSG"));
    if texts.epsg.is_none() && texts.ogc_wkt.is_none() {
        warnings.push(msg!("The coordinate system could not be put in words, so the file does not name one."));
        return Ok(-1);
    }
    let wording = texts.ogc_wkt.unwrap_or_else(|| "undefined".into());
    let (name, wording) = (literal(wording.split('"').nth(1).unwrap_or(&crs.id)), literal(&wording));
    let row = format!("{name}, {id}, '{authority}', {id}, {wording}, NULL");
    database.execute(&format!("INSERT OR IGNORE INTO gpkg_spatial_ref_sys VALUES ({row})")).map(|()| id)
}

/// Names that SQLite can tell apart.
#[derive(Default)]
struct Names(Vec<String>);

impl Names {
    fn free(&mut self, wanted: &str) -> String {
        let stem = if wanted.is_empty() { "unnamed".into() } else { wanted.replace('\0', " ") };
        let (mut name, mut number) = (stem.clone(), 1);
        while self.0.iter().any(|taken| taken.eq_ignore_ascii_case(&name)) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        self.0.push(name.clone());
        name
    }
}

/// One layer as a table.
struct Plan<'a> {
    name: String,
    key: String,
    ids: Vec<i64>,
    /// The column's name, its shapes and the id of their CRS.
    geometry: Option<(String, &'a Shapes, i32)>,
    fields: Vec<(String, &'a Field)>,
}

impl<'a> Plan<'a> {
    fn new(name: String, table: &'a Table, srs: Option<i32>, warnings: &mut Vec<Message>) -> Result<Self> {
        if table.fields.len() > MOST_FIELDS {
            bail!(
                "too_large",
                "A GeoPackage layer holds at most {most}.",
                most = count(MOST_FIELDS, "field", "fields")
            );
        }
        let (mut names, mut fields) = (Names::default(), Vec::new());
        for field in &table.fields {
            let name = names.free(&field.name);
            if name != field.name {
                warnings.push(msg!("The field \"{old}\" had to be named \"{new}\".", old = &field.name, new = &name));
            }
            fields.push((name, field));
        }
        // Readers go through a table in the order of its key, so ids serve only while they ascend.
        let ascending = |ids: Vec<i64>| ids.is_sorted_by(|a, b| a < b).then_some(ids);
        let own_ids = |(at, (_, field)): (usize, &(String, &Field))| {
            let id = |value| if let Value::Int(id @ 0..) = value { Some(id) } else { None };
            let is_id = field.role == FieldRole::FeatureId && field.kind().is_numeric();
            Some((at, ascending(is_id.then(|| field.column.iter().map(id).collect::<Option<_>>())??)?))
        };
        let (key, ids) = match fields.iter().enumerate().find_map(own_ids) {
            Some((at, ids)) => (fields.remove(at).0, ids),
            None => {
                let ids = ascending(table.ids.iter().map(|&id| id.into()).collect());
                (names.free("fid"), ids.unwrap_or_else(|| (1..=table.len() as i64).collect()))
            }
        };
        let mut timed = Tally::default();
        for (row, shape) in table.shapes().into_iter().flat_map(Shapes::iter).enumerate() {
            if shape.is_some_and(|shape| (0..shape.vertices().len()).any(|at| !shape.measures(at).time.is_nan())) {
                timed.add(row);
            }
        }
        timed.report(warnings, msg!("The time at each vertex was left out."));
        let geometry = table.shapes().zip(srs).map(|(shapes, srs)| (names.free("geom"), shapes, srs));
        Ok(Plan { name, key, ids, geometry, fields })
    }

    fn create(&self, database: &Database) -> Result<()> {
        const TYPES: [&str; 8] = ["BOOLEAN", "MEDIUMINT", "INTEGER", "REAL", "TEXT", "DATE", "DATETIME", "TEXT"];
        let key = (&self.key, "INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL".to_owned());
        let geometry = self.geometry.iter().map(|(name, shapes, _)| (name, type_name(shapes)));
        let fields = self.fields.iter().map(|(name, field)| (name, TYPES[field.kind() as usize].to_owned()));
        let columns = [key].into_iter().chain(geometry).chain(fields);
        let columns: Vec<_> = columns.map(|(name, kind)| format!("{} {kind}", identifier(name))).collect();
        database.execute(&format!("CREATE TABLE {} ({})", identifier(&self.name), columns.join(", ")))
    }

    fn fill(&self, database: &Database, progress: &dyn Fn(usize)) -> Result<()> {
        let others = ", ?".repeat(self.fields.len() + usize::from(self.geometry.is_some()));
        let (sql, mut blob) = (format!("INSERT INTO {} VALUES (?{others})", identifier(&self.name)), Vec::new());
        database.insert(&sql, self.ids.len(), &mut |row, batch| {
            batch.push(Cell::Int(self.ids[row]));
            if let Some((_, shapes, srs)) = &self.geometry {
                blob.clear();
                shapes.get(row).into_iter().for_each(|shape| geometry::write(&mut blob, shape, *srs));
                batch.push(if blob.is_empty() { Cell::Null } else { Cell::Blob(&blob) });
            }
            self.fields.iter().for_each(|(_, field)| batch.push(cell(field.column.get(row))));
            if row % 4096 == 0 {
                progress(row);
            }
        })
    }

    fn describe(&self, database: &Database) -> Result<()> {
        let table = literal(&self.name);
        for (name, _) in self.fields.iter().filter(|(_, field)| field.kind() == FieldType::Json) {
            let row = format!("{table}, {}, NULL, NULL, NULL, 'application/json', NULL", literal(name));
            database.execute(&format!("INSERT INTO gpkg_data_columns VALUES ({row})"))?;
        }
        let contents =
            "INSERT INTO gpkg_contents (table_name, identifier, data_type, srs_id, min_x, max_x, min_y, max_y)";
        let Some((column, shapes, srs)) = &self.geometry else {
            return database
                .execute(&format!("{contents} VALUES ({table}, {table}, 'attributes', 0, NULL, NULL, NULL, NULL)"));
        };
        let boxes =
            self.ids.iter().zip(shapes.iter()).filter_map(|(&id, shape)| Some((id, geometry::envelope(shape?)?)));
        let boxes: Vec<_> = boxes.collect();
        let extent = boxes.iter().map(|entry| entry.1).reduce(joined);
        let sql = format!("{contents} VALUES ({table}, {table}, 'features', {srs}, ?, ?, ?, ?)");
        database.insert(&sql, 1, &mut |_, row| {
            (0..4).for_each(|side| row.push(extent.map_or(Cell::Null, |extent| Cell::Float(extent[side]))));
        })?;
        // Whether no geometry has it, all do, or some.
        let presence = |which: usize| {
            let has = || shapes.iter().flatten().map(|shape| wkb::dimensions(shape)[which]);
            if has().all(|has| !has) { 0 } else { 2 - u8::from(has().all(|has| has)) }
        };
        let (kind, z, m) = (type_name(shapes), presence(0), presence(1));
        let row = format!("{table}, {}, '{kind}', {srs}, {z}, {m}", literal(column));
        database.execute(&format!("INSERT INTO gpkg_geometry_columns VALUES ({row})"))?;
        index::write(database, &self.name, [&self.key, column], boxes)
    }
}

fn type_name(shapes: &Shapes) -> String {
    match shapes.kinds()[..] {
        [kind] => kind.name().to_ascii_uppercase(),
        _ => "GEOMETRY".into(),
    }
}

fn cell(value: Value<'_>) -> Cell<'_> {
    match value {
        Value::Null => Cell::Null,
        Value::Boolean(flag) => Cell::Int(flag.into()),
        Value::Int(number) => Cell::Int(number),
        Value::Float(number) => Cell::Float(number),
        Value::Text(text) | Value::Json(text) => Cell::Text(text.into()),
        Value::Timestamp(time) if time.micros % 1_000_000 == 0 => {
            // The standard wants milliseconds.
            let mut text = value.to_string();
            text.insert_str(text.find('T').unwrap_or_default() + "THH:MM:SS".len(), ".000");
            Cell::Text(text.into())
        }
        Value::Date(_) | Value::Timestamp(_) => Cell::Text(value.to_string().into()),
    }
}
