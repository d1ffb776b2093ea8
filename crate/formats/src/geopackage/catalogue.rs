//! Which tables of a file are layers, and what it says of them.

use alidade_message::{Message, Result, bail, list, msg};
use alidade_project::FieldType;
use alidade_sqlite::{Cell, Database, identifier, literal};

/// How the names begin of the tables that SQLite, GeoPackage and its extensions keep for themselves.
const INTERNAL: [&str; 6] = ["sqlite_", "gpkg_", "gpkgext_", "rtree_", "nga_", "ogr_empty_table"];
/// The same in a SpatiaLite file, and in a GeoPackage that has its views.
const SPATIALITE: &str = "geometry_columns geom_cols_ref_sys spatial_ref_sys spatialite_history sql_statements_log \
    st_geometry_columns st_spatial_ref_sys data_licenses views_geometry_columns virts_geometry_columns vector_layers idx_";
const OF_QGIS: [&str; 2] = ["layer_styles", "qgis_projects"];

pub struct Entry {
    pub name: String,
    pub is_view: bool,
    /// The name of the column.
    pub geometry: Option<String>,
    pub crs: Option<String>,
    pub json_columns: Vec<String>,
}

pub struct Declared {
    pub name: String,
    /// `None` where only the values can tell.
    pub kind: Option<FieldType>,
    /// It is the table's integer primary key.
    pub is_key: bool,
}

/// Rows as texts, with null as an empty one.
fn texts<const N: usize>(database: &Database, sql: &str) -> Result<Vec<[String; N]>> {
    let mut rows = Vec::new();
    database.query(sql, &mut |row| {
        rows.push(std::array::from_fn(|at| match row.get(at) {
            Some(Cell::Text(text)) => text.to_string(),
            Some(Cell::Int(number)) => number.to_string(),
            _ => String::new(),
        }));
        crate::limits::check_table(rows.len(), 100)
    })?;
    Ok(rows)
}

/// The layers in the order that they were made, and whether the file is a GeoPackage.
pub fn entries(database: &Database, warnings: &mut Vec<Message>) -> Result<(Vec<Entry>, bool)> {
    let tables: Vec<[String; 3]> =
        texts(database, "SELECT name, type, rootpage FROM sqlite_master WHERE type IN ('table', 'view')")?;
    let has = |name: &str| tables.iter().any(|table| table[0].eq_ignore_ascii_case(name));
    let described = |columns: &str, table: &str| match has(table) {
        true => texts::<3>(database, &format!("SELECT {columns} FROM {table}")),
        false => Ok(Vec::new()),
    };
    let is_package = has("gpkg_contents");
    if !is_package && has("tiles") && has("metadata") {
        return Err(crate::format::unreadable("MBTiles"));
    }
    let contents = described("table_name, lower(data_type)", "gpkg_contents")?;
    let geometries = match is_package {
        true => described("table_name, column_name, srs_id", "gpkg_geometry_columns")?,
        false => described("f_table_name, f_geometry_column, srid", "geometry_columns")?,
    };
    let media_types = described("table_name, column_name, mime_type", "gpkg_data_columns")?;

    let (mut entries, mut pictures, mut settings) = (Vec::new(), Vec::new(), Vec::new());
    for [name, kind, root] in &tables {
        let (lower, is_own) = (name.to_lowercase(), |row: &&[String; 3]| row[0].eq_ignore_ascii_case(name));
        let content = contents.iter().find(is_own).map(|row| &*row[1]);
        let is_virtual = |[_, kind, root]: &&[String; 3]| kind == "table" && root == "0";
        let is_internal = INTERNAL.iter().any(|start| lower.starts_with(start))
            || (has("geometry_columns") && SPATIALITE.split(' ').any(|start| lower.starts_with(start)))
            || tables.iter().filter(is_virtual).any(|table| name.starts_with(&format!("{}_", table[0])));
        if (kind == "table" && root == "0") || (is_internal && content.is_none()) || lower == "ogr_empty_table" {
            continue;
        } else if content.is_some_and(|content| content.contains("tiles") || content.contains("coverage")) {
            pictures.push(name);
        } else if OF_QGIS.contains(&&*lower) {
            settings.push(name);
        } else {
            let geometry = geometries.iter().find(is_own);
            let json = media_types.iter().filter(is_own).filter(|row| row[2] == "application/json");
            entries.push(Entry {
                name: name.clone(),
                is_view: kind == "view",
                geometry: geometry.map(|row| row[1].clone()),
                crs: geometry.map(|row| crs(database, &row[2], is_package)).transpose()?.flatten(),
                json_columns: json.map(|row| row[1].clone()).collect(),
            });
        }
    }
    match (entries.is_empty(), pictures.is_empty()) {
        (true, true) => bail!("invalid_file", "It holds no tables."),
        (true, false) => bail!("unsupported_format", "It holds only tiles or rasters, which this version cannot open."),
        (false, false) => warnings.push(msg!("Tiles and rasters were left out: {tables}.", tables = list(pictures))),
        (false, true) => {}
    }
    if !settings.is_empty() {
        warnings.push(msg!("Styles and projects of QGIS were left out: {tables}.", tables = list(settings)));
    }
    let is_missing = |row: &&[String; 3]| !has(&row[0]);
    for [name, ..] in contents.iter().filter(is_missing) {
        warnings.push(msg!("It lists a table \"{name}\" that it does not hold.", name = name));
    }
    Ok((entries, is_package))
}

/// An EPSG code, else well-known text. `None` where the file says that it does not know.
fn crs(database: &Database, id: &str, is_package: bool) -> Result<Option<String>> {
    let Ok(id @ 1..) = id.parse::<i64>() else { return Ok(None) };
    let (table, key, authority, code) = match is_package {
        true => ("gpkg_spatial_ref_sys", "srs_id", "organization", "organization_coordsys_id"),
        false => ("spatial_ref_sys", "srid", "auth_name", "auth_srid"),
    };
    let columns = declared(database, table)?;
    let wordings = ["definition", "definition_12_063", "srtext", "srs_wkt"];
    let wordings: Vec<_> = wordings.into_iter().filter(|name| columns.iter().any(|own| own.name == *name)).collect();
    let sql = format!("SELECT upper({authority}), {code}, {} FROM {table} WHERE {key} = {id}", wordings.join(", "));
    let found = if wordings.is_empty() { None } else { texts::<4>(database, &sql)?.pop() };
    let Some([authority, code, wordings @ ..]) = found else { return Ok(Some(format!("EPSG:{id}"))) };
    let is_unknown = |text: &String| ["Undefined SRS", "Undefined Cartesian"].iter().any(|name| text.contains(name));
    let wording = wordings.into_iter().find(|text| text.contains(['[', '(']));
    Ok(match code.parse() {
        Ok(1024..=32767) if authority == "EPSG" => Some(format!("EPSG:{code}")),
        _ if wording.is_some() || authority == "NONE" => wording.filter(|text| !is_unknown(text)),
        _ => Some(format!("{authority}:{code}")),
    })
}

pub fn declared(database: &Database, table: &str) -> Result<Vec<Declared>> {
    let sql = format!("SELECT name, upper(type), pk FROM pragma_table_xinfo({})", literal(table));
    let columns: Vec<[String; 3]> = texts(database, &sql)?;
    let keys = columns.iter().filter(|column| column[2] != "0").count();
    let declared = |[name, kind, key]: [String; 3]| Declared {
        name,
        is_key: kind == "INTEGER" && key != "0" && keys == 1,
        kind: field_type(&kind),
    };
    Ok(columns.into_iter().map(declared).collect())
}

/// Zero for a view, which would have to be run.
pub fn count_rows(database: &Database, entry: &Entry) -> Result<usize> {
    let sql = format!("SELECT count(*) FROM {}", identifier(&entry.name));
    let rows = if entry.is_view { Vec::new() } else { texts::<1>(database, &sql)? };
    Ok(rows.first().and_then(|[count]| count.parse().ok()).unwrap_or(0))
}

fn field_type(declared: &str) -> Option<FieldType> {
    const TYPES: [(&[&str], FieldType); 8] = [
        (&["BOOL"], FieldType::Boolean),
        (&["TINYINT", "SMALLINT", "MEDIUMINT"], FieldType::Int32),
        (&["INT"], FieldType::Int64),
        (&["JSON"], FieldType::Json),
        (&["TEXT", "CHAR", "CLOB"], FieldType::Text),
        (&["REAL", "FLOA", "DOUB"], FieldType::Float),
        (&["DATETIME", "TIMESTAMP"], FieldType::Timestamp),
        (&["DATE"], FieldType::Date),
    ];
    TYPES.iter().find(|(words, _)| words.iter().any(|word| declared.contains(word))).map(|(_, kind)| *kind)
}
