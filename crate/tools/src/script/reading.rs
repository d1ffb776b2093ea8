//! Layers into a script, as pages of GeoJSON.

use super::calls::{Calls, tampered};
use alidade_formats::{Format, NamedTable, WriteOptions, write};
use alidade_gis::crs::{Transform, caveat};
use alidade_message::Result;
use alidade_project::{Crs, Layer, Select, Table};
use serde_json::{Value, json};
use std::rc::Rc;

/// A page ends at whichever limit comes first.
const PAGE_ROWS: usize = 1000;
const PAGE_VERTICES: usize = 20_000;
/// Enough for loops over layers inside one another.
const TABLES_KEPT: usize = 4;

#[derive(Default)]
pub struct Reading {
    /// Each layer as it was when it was opened, so that a script may overwrite one while it reads it.
    sources: Vec<(Rc<Layer>, Crs)>,
    /// By source, the latest used last.
    tables: Vec<(usize, Rc<Table>)>,
}

impl Calls<'_, '_> {
    pub fn list_layers(&self) -> Value {
        let describe = |layer: &Rc<Layer>| {
            let fields = layer.data.fields.iter().map(|field| json!({ "name": field.name, "type": field.kind.name() }));
            let (crs, fields) = (layer.data.geometry.as_ref().map(|shapes| &*shapes.crs.id), Value::from_iter(fields));
            json!({ "name": layer.name, "features": layer.data.rows, "crs": crs, "fields": fields })
        };
        self.job.project.layers.iter().filter(|layer| !self.writing.is_temporary(layer)).map(describe).collect()
    }

    pub fn open(&mut self, name: &str, crs: Option<&str>) -> Result<usize> {
        let (layer, crs) = (self.job.layer(name)?, self.crs(crs)?);
        self.credit(&layer.credits);
        self.field_types.note(&layer);
        let sources = &mut self.reading.sources;
        Ok(sources.iter().position(|source| Rc::ptr_eq(&source.0, &layer) && source.1 == crs).unwrap_or_else(|| {
            sources.push((layer, crs));
            sources.len() - 1
        }))
    }

    /// A feature collection, or null after the last row.
    pub fn read(&mut self, source: usize, from: usize) -> Result<String> {
        let (table, name) = (self.table(source)?, self.reading.sources[source].0.name.clone());
        let mut vertices = 0;
        let has_room = |&row: &usize| {
            let before = vertices;
            vertices += table.shapes().and_then(|shapes| shapes.get(row)).map_or(0, |shape| shape.vertices().len());
            before < PAGE_VERTICES
        };
        let rows: Vec<usize> = (from..table.len()).take(PAGE_ROWS).take_while(has_room).collect();
        if rows.is_empty() {
            return Ok("null".into());
        }
        let mut page = table.take(&rows);
        // The script knows which CRS it asked for, and the writer can name only some.
        page.geometry.iter_mut().for_each(|(_, crs)| *crs = Crs::wgs84());
        let written =
            write(Format::GeoJson, &[NamedTable { name: &name, table: &page }], WriteOptions::default(), &|_| {})?;
        self.warn(&name, written.receipt.warnings);
        Ok(String::from_utf8(written.bytes).expect("GeoJSON is UTF-8"))
    }

    fn table(&mut self, source: usize) -> Result<Rc<Table>> {
        let table = match self.reading.tables.iter().position(|(held, _)| *held == source) {
            Some(place) => self.reading.tables.remove(place).1,
            None => {
                let (layer, crs) = self.reading.sources.get(source).ok_or_else(tampered)?.clone();
                let mut table = self.job.load(&layer, Select::ALL)?;
                self.reproject(&layer.name, &mut table, crs)?;
                table.members.clear();
                table.fields.iter_mut().for_each(|field| self.field_types.spell_out_long_integers(field));
                Rc::new(table)
            }
        };
        if self.reading.tables.len() == TABLES_KEPT {
            self.reading.tables.remove(0);
        }
        self.reading.tables.push((source, table.clone()));
        Ok(table)
    }

    pub fn reproject(&mut self, name: &str, table: &mut Table, crs: Crs) -> Result<()> {
        if let Some((shapes, own)) = table.geometry.as_mut().filter(|(_, own)| *own != crs) {
            Transform::new(own, &crs)?.apply(shapes.vertices_mut())?;
            self.warn(name, [caveat(own), caveat(&crs)].into_iter().flatten().collect());
            *own = crs;
        }
        Ok(())
    }
}
