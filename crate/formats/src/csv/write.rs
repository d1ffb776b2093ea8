use super::quoting::{is_formula, needs_quotes};
use crate::coordinate_fields::{coordinate, find_pair, heights, is_axis_name};
use crate::tally::Tally;
use crate::{WriteOptions, json, wkt};
use alidade_message::{Result, bail, list, msg};
use alidade_project::{Crs, FieldType, GeometryKind, Receipt, Shape, Shapes, Table, Value};

/// The columns that are added for the geometry.
#[derive(Clone, Copy, PartialEq)]
pub enum Added {
    Nothing,
    Wkt,
    Points { is_angles: bool, has_z: bool },
}

impl Added {
    pub fn to(table: &Table, options: WriteOptions) -> Added {
        let Some((shapes, crs)) = &table.geometry else { return Added::Nothing };
        let is_point = |shape: Shape| shape.kind() == GeometryKind::Point && !shape.is_empty();
        if options.wkt || shapes.has_m() || !shapes.iter().flatten().all(is_point) {
            Added::Wkt
        } else if fields_hold_points(table, shapes, crs) {
            Added::Nothing
        } else {
            Added::Points { is_angles: crs.is_geographic(), has_z: shapes.has_z() }
        }
    }

    pub fn names(self) -> &'static [&'static str] {
        match self {
            Added::Nothing => &[],
            Added::Wkt => &["WKT"],
            Added::Points { is_angles, has_z } => {
                let names = if is_angles { &["longitude", "latitude", "z"] } else { &["x", "y", "z"] };
                &names[..2 + usize::from(has_z)]
            }
        }
    }

    /// Whether a reader could take a field of this name for the geometry.
    fn clashes_with(self, name: &str) -> bool {
        self.names().iter().any(|own| own.eq_ignore_ascii_case(name))
            || matches!(self, Added::Points { is_angles, .. } if is_axis_name(name, is_angles))
    }
}

/// Whether reading the fields alone gives these very points.
fn fields_hold_points(table: &Table, shapes: &Shapes, crs: &Crs) -> bool {
    let Some(pair) = find_pair(&table.fields, !crs.is_geographic()) else { return false };
    let ([xs, ys], zs) = (pair.fields.map(|at| &table.fields[at].column), heights(&table.fields, pair));
    shapes.iter().enumerate().all(|(row, shape)| {
        let at = coordinate(xs.get(row)).zip(coordinate(ys.get(row)));
        let height = shape.map(|shape| shape.measures(0).z).filter(|z| !z.is_nan());
        at == shape.map(|shape| shape.vertices()[0].x_y())
            && (height.is_none() || height == zs.and_then(|zs| zs.get(row).as_f64()))
    })
}

pub fn write(
    table: &Table,
    delimiter: u8,
    options: WriteOptions,
    receipt: &mut Receipt,
    progress: &dyn Fn(f64),
) -> Result<Vec<u8>> {
    let added = Added::to(table, options);
    let mut writer = Writer { out: Vec::new(), delimiter, scratch: Vec::new(), guarded: Tally::default() };
    let names = header(table, added, receipt);
    if names.is_empty() {
        bail!("invalid_arguments", "There is no column to write.");
    }
    names.iter().for_each(|name| writer.text(name, None));
    writer.end_line();
    // A row of nothing but separators would be skipped as blank. Outside a text column, "" is still null.
    let marker = table.fields.iter().position(|field| field.kind() != FieldType::Text);
    let marker = marker.unwrap_or(if added == Added::Nothing { 0 } else { table.fields.len() });
    for row in 0..table.len() {
        let start = writer.out.len();
        table.fields.iter().for_each(|field| writer.value(field.column.get(row), row));
        writer.geometry(table.shapes().and_then(|shapes| shapes.get(row)), added, row);
        if writer.out.len() - start == names.len() {
            writer.out.insert(start + marker, b'"');
            writer.out.insert(start + marker, b'"');
        }
        writer.end_line();
        if row % 4096 == 0 {
            progress(row as f64 / table.len() as f64);
        }
    }
    let guarded = msg!("Text that a spreadsheet would run as a formula was written behind an apostrophe.");
    writer.guarded.report(&mut receipt.notes, guarded);
    if let Some(crs) = table.crs().filter(|crs| !crs.is_wgs84()) {
        receipt.warnings.push(msg!("The coordinates are in {crs}, which this format cannot record.", crs = &crs.id));
    }
    // Without this mark Excel reads UTF-8 as the local code page.
    Ok(if writer.out.is_ascii() { writer.out } else { [b"\xef\xbb\xbf", &writer.out[..]].concat() })
}

pub fn header(table: &Table, added: Added, receipt: &mut Receipt) -> Vec<String> {
    let (mut names, mut renamed) = (Vec::new(), Vec::new());
    for field in &table.fields {
        let mut name = field.name.clone();
        if added.clashes_with(&name) {
            while table.column(&name).is_some() {
                name.insert_str(0, "source_");
            }
            renamed.push(name.clone());
        }
        names.push(name);
    }
    if !renamed.is_empty() {
        receipt.notes.push(msg!(
            "The geometry is in {columns}. Fields that could be taken for it were renamed: {fields}.",
            columns = list(added.names().iter().copied()),
            fields = list(renamed)
        ));
    }
    names.extend(added.names().iter().map(|&name| name.to_owned()));
    names
}

/// Writes each cell with a delimiter after it; the last of a line then becomes the line's end.
struct Writer {
    out: Vec<u8>,
    delimiter: u8,
    scratch: Vec<u8>,
    guarded: Tally,
}

impl Writer {
    fn end_line(&mut self) {
        self.out.pop();
        self.out.push(b'\n');
    }

    fn value(&mut self, value: Value, row: usize) {
        match value {
            Value::Text(text) => return self.text(text, Some(row)),
            Value::Json(text) if has_punctuation(text) => return self.text(text, Some(row)),
            Value::Null => {}
            Value::Float(number) if number.is_infinite() => {}
            Value::Date(_) | Value::Timestamp(_) => self.out.extend_from_slice(value.to_string().as_bytes()),
            _ => json::write_value(&mut self.out, value),
        }
        self.out.push(self.delimiter);
    }

    /// `row` is `None` in the header.
    fn text(&mut self, text: &str, row: Option<usize>) {
        let guarded = is_formula(text).then(|| format!("'{text}"));
        row.filter(|_| guarded.is_some()).into_iter().for_each(|row| self.guarded.add(row));
        let text = guarded.as_deref().unwrap_or(text);
        let is_quoted = needs_quotes(text);
        self.out.extend(is_quoted.then_some(b'"'));
        for piece in text.split_inclusive('"') {
            self.out.extend_from_slice(piece.as_bytes());
            self.out.extend(piece.ends_with('"').then_some(b'"'));
        }
        self.out.extend(is_quoted.then_some(b'"'));
        self.out.push(self.delimiter);
    }

    fn geometry(&mut self, shape: Option<Shape>, added: Added, row: usize) {
        match shape {
            Some(shape) if added == Added::Wkt => {
                self.scratch.clear();
                wkt::write(&mut self.scratch, shape);
                let quote = self.scratch.contains(&b',').then_some(b'"');
                self.out.extend(quote);
                self.out.extend_from_slice(&self.scratch);
                self.out.extend(quote);
                self.out.push(self.delimiter);
            }
            _ => {
                let numbers = |shape: Shape| [shape.vertices()[0].x, shape.vertices()[0].y, shape.measures(0).z];
                for number in shape.map_or([f64::NAN; 3], numbers).into_iter().take(added.names().len()) {
                    self.value(if number.is_nan() { Value::Null } else { Value::Float(number) }, row);
                }
            }
        }
    }
}

fn has_punctuation(json: &str) -> bool {
    json.trim_start().starts_with(['[', '{', '"'])
}
