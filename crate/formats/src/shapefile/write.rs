use super::write_dbf::write_dbf;
use super::write_shp::write_shp;
use super::{LINE, MULTIPOINT, POINT, POLYGON};
use crate::tally::Tally;
use crate::{File, NamedTable, WriteOptions, zip};
use alidade_message::{Message, Result, bail, list, msg};
use alidade_project::{GeometryKind, Receipt, Shape, Table};

/// Programs take a Shapefile's offsets as signed 32-bit numbers.
const LARGEST_PART: usize = i32::MAX as usize;

/// The rows that go into one Shapefile, which holds one kind of shape.
struct Sheet {
    kind: u32,
    suffix: &'static str,
    rows: Vec<usize>,
}

/// One zip of all the layers' files.
pub fn write(
    layers: &[NamedTable],
    options: WriteOptions,
    receipt: &mut Receipt,
    progress: &dyn Fn(f64),
) -> Result<Vec<u8>> {
    let texts = layers.iter().map(|layer| layer.table.crs().map(|crs| options.host.crs_texts(crs)).transpose());
    let texts = texts.collect::<Result<Vec<_>>>()?;
    let mut files: Vec<(String, Vec<u8>)> = Vec::new();
    for (done, (&NamedTable { name, table }, texts)) in layers.iter().zip(texts).enumerate() {
        let (mut warnings, mut stems) = (Vec::new(), Vec::new());
        let prj = texts.and_then(|texts| texts.esri_wkt);
        let sheets = sheets(table);
        let dbfs = write_dbf(table, &sheets.iter().map(|sheet| &sheet.rows[..]).collect::<Vec<_>>(), &mut warnings)?;
        for (sheet, dbf) in sheets.iter().zip(dbfs) {
            let stem = free_stem(name, if sheets.len() > 1 { sheet.suffix } else { "" }, &files);
            let mut add = |extension, bytes| files.push((format!("{stem}.{extension}"), bytes));
            if let Some(shapes) = table.shapes() {
                let (shp, shx) = write_shp(shapes, &sheet.rows, sheet.kind);
                add("shp", shp);
                add("shx", shx);
            }
            add("dbf", dbf);
            prj.iter().for_each(|prj| add("prj", prj.clone().into()));
            add("cpg", "UTF-8".into());
            stems.push(stem);
        }
        if stems.len() > 1 {
            warnings.push(msg!(
                "A Shapefile holds one kind of shape, so the layer was split into: {files}.",
                files = list(stems)
            ));
        }
        match table.crs() {
            None => warnings.push(msg!("It has no geometry, so only a .dbf table was written.")),
            Some(crs) if prj.is_none() => {
                warnings.push(msg!("No .prj file could be written for {crs}.", crs = crs.name()))
            }
            _ => {}
        }
        report_shapes(table, &mut warnings);
        let says = |warning| if layers.len() > 1 { File { name, bytes: &[] }.says(warning) } else { warning };
        receipt.warnings.extend(warnings.into_iter().map(says));
        progress((done + 1) as f64 / layers.len() as f64 / 2.0);
    }
    if files.iter().any(|(_, bytes)| bytes.len() > LARGEST_PART) {
        bail!("too_large", "A Shapefile holds at most 2 GB. Write a GeoPackage instead.");
    }
    Ok(zip::pack(&files.iter().map(|(name, bytes)| (&**name, &**bytes)).collect::<Vec<_>>()))
}

/// The points, lines or polygons in a shape, at any depth.
pub fn simple_parts<'a>(shape: Shape<'a>, visit: &mut dyn FnMut(Shape<'a>)) {
    match shape.kind() {
        _ if shape.is_empty() => {}
        GeometryKind::Point | GeometryKind::MultiPoint | GeometryKind::LineString | GeometryKind::Polygon => {
            visit(shape)
        }
        _ => shape.parts().for_each(|part| simple_parts(part, visit)),
    }
}

/// At least one. A collection is in each that it has parts for, and a row without a shape is in the first.
fn sheets(table: &Table) -> Vec<Sheet> {
    let mut sheets = [(POINT, "_points"), (LINE, "_lines"), (POLYGON, "_polygons")].map(|(kind, suffix)| Sheet {
        kind,
        suffix,
        rows: Vec::new(),
    });
    let mut without = Vec::new();
    for row in 0..table.len() {
        let Some(shape) = table.shapes().and_then(|shapes| shapes.get(row)).filter(|shape| !shape.is_empty()) else {
            without.push(row);
            continue;
        };
        simple_parts(shape, &mut |part| {
            let sheet = &mut sheets[usize::from(part.kind().dimension().unwrap_or_default())];
            let is_again = sheet.rows.last() == Some(&row);
            if sheet.kind == POINT && (is_again || part.kind() == GeometryKind::MultiPoint) {
                sheet.kind = MULTIPOINT;
            }
            sheet.rows.extend((!is_again).then_some(row));
        });
    }
    let first = sheets.iter().position(|sheet| !sheet.rows.is_empty()).unwrap_or_default();
    sheets[first].rows.append(&mut without);
    alidade_project::sort_by(&mut sheets[first].rows, usize::cmp);
    sheets
        .into_iter()
        .enumerate()
        .filter(|(at, sheet)| *at == first || !sheet.rows.is_empty())
        .map(|(_, sheet)| sheet)
        .collect()
}

/// A name that any system can unpack, and that no other layer has.
fn free_stem(name: &str, suffix: &str, files: &[(String, Vec<u8>)]) -> String {
    let name = name.replace(|letter: char| letter.is_control() || "/\\<>:\"|?*".contains(letter), "_");
    let name: String = name.trim_matches(['.', ' ']).chars().take(60).collect();
    let wanted = format!("{}{suffix}", if name.is_empty() { "layer" } else { &name });
    let (mut stem, mut number) = (wanted.clone(), 1);
    while files.iter().any(|(taken, _)| taken.to_lowercase() == stem.to_lowercase() + ".dbf") {
        number += 1;
        stem = format!("{wanted}_{number}");
    }
    stem
}

fn report_shapes(table: &Table, warnings: &mut Vec<Message>) {
    let Some(shapes) = table.shapes() else { return };
    let has_multipoints = shapes.kinds().contains(&GeometryKind::MultiPoint);
    let [mut collections, mut regrouped, mut timed, mut flat] = [Tally::default(); 4];
    for (row, shape) in shapes.iter().enumerate().filter_map(|(row, shape)| Some((row, shape?))) {
        match shape.kind() {
            GeometryKind::GeometryCollection => collections.add(row),
            GeometryKind::MultiLineString | GeometryKind::MultiPolygon if shape.parts().len() == 1 => {
                regrouped.add(row)
            }
            GeometryKind::Point if has_multipoints => regrouped.add(row),
            _ => {}
        }
        for measures in (0..shape.vertices().len()).map(|vertex| shape.measures(vertex)) {
            if !measures.time.is_nan() {
                timed.add(row);
            }
            if shapes.has_z() && measures.z.is_nan() {
                flat.add(row);
            }
        }
    }
    collections.report(warnings, msg!("Geometry collections were taken apart by kind of shape."));
    regrouped.report(warnings, msg!("A Shapefile does not tell a single shape from a multi-shape of one part."));
    timed.report(warnings, msg!("The time at each vertex was left out."));
    flat.report(warnings, msg!("Among shapes with heights, a missing height was written as 0."));
}
