use crate::tally::Tally;
use crate::{Format, csv, geojson};
use alidade_message::{Result, list, msg};
use alidade_project::{FieldType, Receipt, Table};

#[derive(Clone, Copy, Default)]
pub struct WriteOptions {
    /// In a table, write even points as WKT.
    pub wkt: bool,
}

pub struct Written {
    pub bytes: Vec<u8>,
    pub media_type: &'static str,
    /// Its warnings say what the format could not hold.
    pub receipt: Receipt,
}

/// A file of `table`, in the table's own CRS and order.
pub fn write(format: Format, table: &Table, options: WriteOptions, progress: &dyn Fn(f64)) -> Result<Written> {
    let media_type = format.writable()?;
    let mut receipt = Receipt { rows_out: Some(table.len()), ..Receipt::default() };
    let bytes = match format {
        Format::Csv => csv::write(table, b',', options, &mut receipt, progress)?,
        Format::Tsv => csv::write(table, b'\t', options, &mut receipt, progress)?,
        _ => geojson::write(format, table, &mut receipt, progress)?,
    };
    report_losses(format, table, &mut receipt);
    Ok(Written { bytes, media_type, receipt })
}

/// What no text format holds.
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
    if format != Format::GeoJson && table.members.keys().any(|name| name != "name") {
        receipt.notes.push(msg!(
            "{format} has no place for what the layer says of itself: {members}.",
            format = format.name(),
            members = list(table.members.keys())
        ));
    }
}
