//! A layer's spatial index. sql.js is built without SQLite's R-tree, so this packs the tree itself, into the tables in
//! which that module keeps one.

use super::geometry::{Envelope, NO_ENVELOPE, joined};
use alidade_message::Result;

use alidade_sqlite::{Cell, Database, identifier, literal};

/// The most entries that SQLite puts in a node.
const FAN: usize = 51;
const ROOT: i64 = 1;

/// A feature or a node, and its box.
type Entry = (i64, Envelope);

/// Comes after the table's rows, since its triggers call functions that only a GIS has.
pub fn write(database: &Database, table: &str, [key, geometry]: [&str; 2], mut entries: Vec<Entry>) -> Result<()> {
    let name = format!("rtree_{table}_{geometry}");
    let [nodes, owners, parents] = ["node", "rowid", "parent"].map(|part| identifier(&format!("{name}_{part}")));
    database.execute(&format!("CREATE TABLE {nodes} (nodeno INTEGER PRIMARY KEY, data)"))?;
    database.execute(&format!("CREATE TABLE {owners} (rowid INTEGER PRIMARY KEY, nodeno)"))?;
    database.execute(&format!("CREATE TABLE {parents} (nodeno INTEGER PRIMARY KEY, parentnode)"))?;
    let mut first = ROOT + 1;
    for depth in 0.. {
        let is_root = entries.len() <= FAN;
        tile(&mut entries);
        let groups: Vec<_> = if is_root { vec![&entries[..]] } else { entries.chunks(FAN).collect() };
        let number = |group: usize| if is_root { ROOT } else { first + group as i64 };
        database.insert(&format!("INSERT INTO {nodes} VALUES (?, ?)"), groups.len(), &mut |group, row| {
            row.push(Cell::Int(number(group)));
            row.push(Cell::Blob(&node(groups[group], if is_root { depth } else { 0 })));
        })?;
        let mut links: Vec<_> = entries.iter().enumerate().map(|(at, entry)| [entry.0, number(at / FAN)]).collect();
        links.sort_unstable();
        let sql = format!("INSERT INTO {} VALUES (?, ?)", if depth == 0 { &owners } else { &parents });
        database.insert(&sql, links.len(), &mut |at, row| links[at].iter().for_each(|&id| row.push(Cell::Int(id))))?;
        if is_root {
            break;
        }
        let cover = |group: &[Entry]| group.iter().map(|entry| entry.1).fold(NO_ENVELOPE, joined);
        entries = groups.iter().enumerate().map(|(at, group)| (number(at), cover(group))).collect();
        first += entries.len() as i64;
    }
    declare(database, &name, table, [key, geometry])
}

/// Orders entries so that each run of [`FAN`] lies close together: in strips by x, and within each by y.
fn tile(entries: &mut [Entry]) {
    let along =
        |axis: usize| move |a: &Entry, b: &Entry| (a.1[axis] + a.1[axis + 1]).total_cmp(&(b.1[axis] + b.1[axis + 1]));
    entries.sort_by(along(0));
    let strip = (entries.len().div_ceil(FAN).isqrt() + 1) * FAN;
    entries.chunks_mut(strip).for_each(|strip| strip.sort_by(along(2)));
}

fn node(entries: &[Entry], depth: u16) -> Vec<u8> {
    let mut bytes = [depth.to_be_bytes(), (entries.len() as u16).to_be_bytes()].concat();
    for (id, envelope) in entries {
        bytes.extend(id.to_be_bytes());
        for (side, &exact) in envelope.iter().enumerate() {
            let outward = match (side % 2, exact as f32) {
                (0, near) if f64::from(near) > exact => near.next_down(),
                (1, near) if f64::from(near) < exact => near.next_up(),
                (_, near) => near,
            };
            bytes.extend(outward.to_be_bytes());
        }
    }
    bytes.resize(4 + 24 * FAN, 0);
    bytes
}

/// The virtual table, and the triggers that the standard requires, which keep it right when another program edits.
fn declare(database: &Database, name: &str, table: &str, columns: [&str; 2]) -> Result<()> {
    let ([tree, rows], [key, shape]) = ([name, table].map(identifier), columns.map(identifier));
    let sides = ["MinX", "MaxX", "MinY", "MaxY"].map(|side| format!("ST_{side}(NEW.{shape})")).join(", ");
    let put = format!("INSERT OR REPLACE INTO {tree} VALUES (NEW.{key}, {sides});");
    let remove = format!("DELETE FROM {tree} WHERE id = OLD.{key};");
    let present = format!("(NEW.{shape} NOTNULL AND NOT ST_IsEmpty(NEW.{shape}))");
    let absent = format!("(NEW.{shape} ISNULL OR ST_IsEmpty(NEW.{shape}))");
    let (same, other) = (format!("OLD.{key} = NEW.{key}"), format!("OLD.{key} != NEW.{key}"));
    let triggers = [
        (
            "insert",
            format!("INSERT ON {rows} WHEN (NEW.{shape} NOT NULL AND NOT ST_IsEmpty(NEW.{shape}))"),
            put.clone(),
        ),
        ("update1", format!("UPDATE OF {shape} ON {rows} WHEN {same} AND {present}"), put.clone()),
        ("update2", format!("UPDATE OF {shape} ON {rows} WHEN {same} AND {absent}"), remove.clone()),
        ("update3", format!("UPDATE ON {rows} WHEN {other} AND {present}"), format!("{remove} {put}")),
        (
            "update4",
            format!("UPDATE ON {rows} WHEN {other} AND {absent}"),
            format!("DELETE FROM {tree} WHERE id IN (OLD.{key}, NEW.{key});"),
        ),
        ("delete", format!("DELETE ON {rows} WHEN OLD.{shape} NOT NULL"), remove),
    ];
    for (suffix, event, action) in triggers {
        let trigger = identifier(&format!("{name}_{suffix}"));
        database.execute(&format!("CREATE TRIGGER {trigger} AFTER {event} BEGIN {action} END"))?;
    }
    let [name, table, column] = [name, table, columns[1]].map(literal);
    let sql = literal(&format!("CREATE VIRTUAL TABLE {tree} USING rtree(id, minx, maxx, miny, maxy)"));
    database.execute("PRAGMA writable_schema = ON")?;
    database.execute(&format!("INSERT INTO sqlite_master VALUES ('table', {name}, {name}, 0, {sql})"))?;
    database.execute(&format!(
        "INSERT INTO gpkg_extensions VALUES \
        ({table}, {column}, 'gpkg_rtree_index', 'http://www.geopackage.org/spec120/#extension_rtree', 'write-only')"
    ))
}
