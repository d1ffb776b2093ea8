use crate::tally::Tally;
use crate::{Format, Host, csv, flatgeobuf, geojson, gpx, kml, parquet, shapefile, xlsx, zip};
use alidade_message::{Result, list, msg, require_engine};
use alidade_project::{FieldType, Receipt, Table};

#[derive(Clone, Copy)]
pub struct NamedTable<'a> {
    pub name: &'a str,
    pub table: &'a Table,
}

#[derive(Clone, Copy, Default)]
pub struct WriteOptions<'a> {
    /// In a table, write even points as WKT.
    pub wkt: bool,
    pub host: &'a dyn Host,
}

pub struct Written {
    pub bytes: Vec<u8>,
    pub media_type: &'static str,
    /// Its warnings say what the format could not hold.
    pub receipt: Receipt,
}

/// A file of one or more layers, each in its own CRS and order.
pub fn write(format: Format, layers: &[NamedTable], options: WriteOptions, progress: &dyn Fn(f64)) -> Result<Written> {
    let media_type = format.writable()?;
    format.check_holds(layers.len())?;
    let mut receipt =
        Receipt { rows_out: Some(layers.iter().map(|layer| layer.table.len()).sum()), ..Receipt::default() };
    let table = layers[0].table;
    let bytes = match format {
        Format::Csv => csv::write(table, b',', options, &mut receipt, progress)?,
        Format::Tsv => csv::write(table, b'\t', options, &mut receipt, progress)?,
        Format::GeoJson | Format::GeoJsonLines | Format::Json | Format::JsonObject => {
            geojson::write(format, table, &mut receipt, progress)?
        }
        _ => {
            let bytes = write_in_engine(format, layers, options, &mut receipt, progress)?;
            layers.iter().for_each(|layer| report_members(format, layer.table, &mut receipt));
            return Ok(Written { bytes, media_type, receipt });
        }
    };
    report_losses(format, table, &mut receipt);
    report_members(format, table, &mut receipt);
    Ok(Written { bytes, media_type, receipt })
}

/// Each of these writers reports its own losses.
fn write_in_engine(
    format: Format,
    layers: &[NamedTable],
    options: WriteOptions,
    receipt: &mut Receipt,
    progress: &dyn Fn(f64),
) -> Result<Vec<u8>> {
    require_engine!();
    match format {
        Format::Kml => kml::write(layers, receipt, progress),
        Format::Kmz => Ok(zip::pack(&[("doc.kml", &kml::write(layers, receipt, progress)?)])),
        Format::FlatGeobuf => flatgeobuf::write(layers[0], options.host, receipt, progress),
        Format::GeoParquet | Format::Parquet => parquet::write(layers[0].table, options.host, receipt, progress),
        Format::Gpx => gpx::write(layers, receipt, progress),
        Format::Xlsx => xlsx::write(layers, options, receipt, progress),
        Format::Shapefile => shapefile::write(layers, options, receipt, progress),
        Format::GeoPackage => crate::geopackage::write(layers, options.host, receipt, progress),
        _ => Err(format.unwritable()),
    }
}

/// What neither JSON nor CSV holds.
fn report_losses(format: Format, table: &Table, receipt: &mut Receipt) {
    let (mut infinite, mut timed) = (Tally::default(), Tally::default());
    let floats: Vec<_> = table.fields.iter().filter(|field| field.kind() == FieldType::Float).collect();
    for row in 0..table.len() {
        if floats.iter().any(|field| field.column.get(row).as_f64().is_some_and(f64::is_infinite)) {
            infinite.add(row);
        }
        let shape = table.shapes().and_then(|shapes| shapes.get(row));
        if shape.is_some_and(|shape| (0..shape.vertices().len()).any(|at| !shape.measures(at).time.is_nan())) {
            timed.add(row);
        }
    }
    infinite.report(&mut receipt.warnings, msg!("Infinity was written as null."));
    timed.report(&mut receipt.warnings, msg!("The time at each vertex was left out."));
    if matches!(format, Format::Json | Format::JsonObject) && table.geometry.is_some() {
        receipt.warnings.push(msg!("Plain JSON holds no geometry, so it was left out."));
    }
}

fn report_members(format: Format, table: &Table, receipt: &mut Receipt) {
    if format != Format::GeoJson && table.members.keys().any(|name| name != "name") {
        receipt.notes.push(msg!(
            "{format} has no place for what the layer says of itself: {members}.",
            format = format.name(),
            members = list(table.members.keys())
        ));
    }
}
