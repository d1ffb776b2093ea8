//! Features straight into columns.

use super::Geometries;
use crate::growing_column::GrowingColumn;
use crate::json::{Scan, Scanner, Token};
use crate::tally::Tally;
use crate::{FileLayer, cells, limits};
use alidade_message::{list, msg, private};
use alidade_project::{Crs, Field, FieldRole, Receipt, Table, Value};
use std::collections::HashMap;

const ROWS_BETWEEN_REPORTS: usize = 1024;

pub struct Features<'a> {
    pub geometries: Geometries<'a>,
    pub rows: usize,
    slots: Vec<Slot>,
    /// The slots' places by key, for each role.
    places: [HashMap<String, usize>; 3],
    /// The slot written last.
    latest: usize,
    not_finite: Tally,
    repeated: Tally,
    progress: &'a dyn Fn(f64),
}

struct Slot {
    key: String,
    role: FieldRole,
    column: GrowingColumn,
    /// The slot that came after it last time. Features mostly repeat their keys in order, which spares the look-up.
    next: usize,
}

impl<'a> Features<'a> {
    pub fn new(progress: &'a dyn Fn(f64)) -> Self {
        Features {
            geometries: Geometries::default(),
            rows: 0,
            slots: Vec::new(),
            places: Default::default(),
            latest: 0,
            not_finite: Tally::default(),
            repeated: Tally::default(),
            progress,
        }
    }

    pub fn feature(&mut self, scanner: &mut Scanner) -> Scan<()> {
        let start = *scanner;
        let read = scanner.members(&mut |scanner, key| match key {
            "type" => self.feature_type(scanner),
            "geometry" if self.geometries.shapes.len() == self.rows => self.geometries.row(scanner),
            "properties" => self.properties(scanner),
            "id" => self.cell(scanner, key, FieldRole::FeatureId),
            "crs" => self.geometries.read_crs(scanner),
            "bbox" => scanner.skip(),
            "geometry" => Err(scanner.invalid(msg!("A feature has two geometries."))),
            _ => self.cell(scanner, key, FieldRole::ForeignMember),
        });
        self.end_row(&start, read)
    }

    pub fn bare_geometry(&mut self, scanner: &mut Scanner) -> Scan<()> {
        let read = self.geometries.row(scanner);
        self.end_row(scanner, read)
    }

    /// An object that is a row of a table.
    pub fn record(&mut self, scanner: &mut Scanner) -> Scan<()> {
        let read = scanner.members(&mut |scanner, key| match key {
            "geometry" if scanner.peek() != b'"' && self.geometries.shapes.len() == self.rows => {
                self.geometries.row(scanner)
            }
            _ => self.cell(scanner, key, FieldRole::Attribute),
        });
        self.end_row(scanner, read)
    }

    /// A TopoJSON geometry, which carries its own id and properties.
    pub fn topology_object(&mut self, scanner: &mut Scanner) -> Scan<()> {
        let read = self.geometries.row(&mut scanner.clone()).and_then(|()| {
            scanner.members(&mut |scanner, key| match key {
                "properties" => self.properties(scanner),
                "id" => self.cell(scanner, key, FieldRole::FeatureId),
                _ => scanner.skip(),
            })
        });
        self.end_row(scanner, read)
    }

    pub fn finish(self) -> FileLayer {
        let mut receipt = Receipt::default();
        self.geometries.report(&mut receipt.warnings);
        self.not_finite.report(&mut receipt.warnings, msg!("NaN and infinity were read as null."));
        self.repeated.report(&mut receipt.warnings, msg!("Where a feature repeats a key, its first value was kept."));
        let mut table = Table::with_shapes(self.geometries.shapes, Crs::wgs84());
        let mut mixed = Vec::new();
        for Slot { key: mut name, role, column, .. } in self.slots {
            // Properties keep their names; what sits beside them gives way.
            while role != FieldRole::Attribute && (self.places[0].contains_key(&name) || table.column(&name).is_some())
            {
                name.insert_str(0, "feature_");
            }
            mixed.extend(column.mixed.then(|| name.clone()));
            let column = column.finish(self.rows);
            table.fields.push(Field { name, role, column: cells::exact_times(&column).unwrap_or(column) });
        }
        if !mixed.is_empty() {
            receipt.notes.push(msg!("Fields of mixed type were read as text: {fields}.", fields = list(mixed)));
        }
        FileLayer { table, receipt, crs: self.geometries.crs, ..FileLayer::default() }
    }

    fn end_row(&mut self, scanner: &Scanner, read: Scan<()>) -> Scan<()> {
        self.rows += 1;
        match read {
            Err(error) if error.kind == "invalid_file" => {
                return Err(error.then(msg!("That is in feature {number}.", number = self.rows)).into());
            }
            read => read?,
        }
        if self.geometries.shapes.len() < self.rows {
            self.geometries.shapes.push_null();
        }
        if self.rows.is_multiple_of(ROWS_BETWEEN_REPORTS) {
            (self.progress)(scanner.fraction_done());
        }
        Ok(limits::check_table(self.rows, self.slots.len())?)
    }

    fn feature_type(&mut self, scanner: &mut Scanner) -> Scan<()> {
        let start = *scanner;
        match scanner.token()? {
            Token::Text(name) if name != "Feature" && !name.trim().eq_ignore_ascii_case("Feature") => {
                let name = private(crate::text::excerpt(&name));
                Err(start.invalid(msg!("A feature's type is \"{name}\" instead of \"Feature\".", name = name)))
            }
            _ => Ok(()),
        }
    }

    fn properties(&mut self, scanner: &mut Scanner) -> Scan<()> {
        if scanner.peek() != b'{' {
            let start = *scanner;
            return match scanner.token()? {
                Token::Null => Ok(()),
                // PHP writes an empty object so.
                Token::Nested(json) if json == "[]" => Ok(()),
                _ => Err(start.invalid(msg!("A feature's properties must be an object or null."))),
            };
        }
        scanner.members(&mut |scanner, key| self.cell(scanner, key, FieldRole::Attribute))
    }

    fn cell(&mut self, scanner: &mut Scanner, key: &str, role: FieldRole) -> Scan<()> {
        let guess = self.slots.get(self.latest).map_or(0, |slot| slot.next);
        self.latest = match self.slots.get(guess) {
            Some(slot) if slot.role == role && slot.key == key => guess,
            _ => self.look_up(key, role)?,
        };
        let (row, column) = (self.rows, &mut self.slots[self.latest].column);
        match scanner.token()? {
            _ if column.len() > row => self.repeated.add(row),
            Token::Null => {}
            Token::NotFinite => self.not_finite.add(row),
            Token::Boolean(flag) => column.set(row, Value::Boolean(flag)),
            Token::Number(number, digits) => column.set_number(row, number, digits),
            Token::Text(text) => column.set(row, Value::Text(&text)),
            Token::Nested(json) => column.set(row, Value::Json(&json)),
        }
        Ok(())
    }

    #[inline(never)]
    fn look_up(&mut self, key: &str, role: FieldRole) -> Scan<usize> {
        let places = &mut self.places[role as usize];
        let place = places.get(key).copied().unwrap_or(self.slots.len());
        if place == self.slots.len() {
            limits::check_table(self.rows, place + 1)?;
            places.insert(key.into(), place);
            self.slots.push(Slot { key: key.into(), role, column: GrowingColumn::new(), next: 0 });
        }
        self.slots[self.latest].next = place;
        Ok(place)
    }
}
