use super::{Column, FieldType, Shapes};
use crate::Crs;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Where in its file a field came from, so that an export can put it back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FieldRole {
    #[default]
    Attribute,
    /// A GeoJSON feature's `id`.
    FeatureId,
    /// A member of a GeoJSON feature that sits beside `properties`.
    ForeignMember,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub role: FieldRole,
    pub column: Column,
}

impl Field {
    pub fn kind(&self) -> FieldType {
        self.column.kind()
    }
}

/// A layer's rows in memory. Every column is as long as `ids`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// A row keeps its id through edits and filters.
    pub ids: Vec<u32>,
    /// `None` for a plain table.
    pub geometry: Option<(Shapes, Crs)>,
    pub fields: Vec<Field>,
    /// What the file said of the layer as a whole, such as GeoJSON's foreign members.
    pub members: serde_json::Map<String, serde_json::Value>,
}

impl Table {
    /// Rows numbered from 1, with no geometry or field yet.
    pub fn with_rows(rows: usize) -> Self {
        Table { ids: (1..=rows as u32).collect(), ..Table::default() }
    }

    pub fn with_shapes(shapes: Shapes, crs: Crs) -> Self {
        let table = Table::with_rows(shapes.len());
        Table { geometry: Some((shapes, crs)), ..table }
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    pub fn shapes(&self) -> Option<&Shapes> {
        self.geometry.as_ref().map(|(shapes, _)| shapes)
    }

    pub fn crs(&self) -> Option<&Crs> {
        self.geometry.as_ref().map(|(_, crs)| crs)
    }

    /// By its exact name. [`LayerData::field`](crate::LayerData::field) is the forgiving look-up.
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.fields.iter().find(|field| field.name == name).map(|field| &field.column)
    }

    /// Adds an attribute and returns its name, which gets `_2`, `_3`... if it is taken in any letter case.
    pub fn add_field(&mut self, name: &str, column: Column) -> String {
        assert!(column.len() == self.len(), "a column has one value a row");
        let (mut free, mut number) = (name.to_owned(), 1);
        while self.fields.iter().any(|field| field.name.eq_ignore_ascii_case(&free)) {
            number += 1;
            free = format!("{name}_{number}");
        }
        self.fields.push(Field { name: free.clone(), role: FieldRole::Attribute, column });
        free
    }

    /// The given rows, in the given order, with their ids. After taking a row twice, call [`Table::renumber`].
    pub fn take(&self, rows: &[usize]) -> Table {
        let take =
            |field: &Field| Field { name: field.name.clone(), role: field.role, column: field.column.take(rows) };
        Table {
            ids: rows.iter().map(|&row| self.ids[row]).collect(),
            geometry: self.geometry.as_ref().map(|(shapes, crs)| (shapes.take(rows), crs.clone())),
            fields: self.fields.iter().map(take).collect(),
            members: self.members.clone(),
        }
    }

    pub fn renumber(&mut self) {
        self.ids = (1..=self.len() as u32).collect();
    }
}
