//! The everyday `ST_` functions of a layer's own geometry, which the core module holds. `library` has them all.

use super::{Binder, Fault, Op, Typed};
use crate::ground;
use alidade_message::{Result, bail, error};
use alidade_project::{Column, FieldType, GeometryKind, Shape, Table, Value};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Area,
    Length,
    Perimeter,
    X,
    Y,
    Z,
    Vertices,
    IsEmpty,
    Type,
}

pub const MEASURES: [(&str, Measure); 9] = [
    ("ST_Area", Measure::Area),
    ("ST_Length", Measure::Length),
    ("ST_Perimeter", Measure::Perimeter),
    ("ST_X", Measure::X),
    ("ST_Y", Measure::Y),
    ("ST_Z", Measure::Z),
    ("ST_NPoints", Measure::Vertices),
    ("ST_IsEmpty", Measure::IsEmpty),
    ("ST_GeometryType", Measure::Type),
];

impl Measure {
    fn kind(self) -> FieldType {
        match self {
            Measure::Vertices => FieldType::Int64,
            Measure::IsEmpty => FieldType::Boolean,
            Measure::Type => FieldType::Text,
            _ => FieldType::Float,
        }
    }

    pub fn of(self, table: &Table) -> Result<Column> {
        let on_ground = matches!(self, Measure::Area | Measure::Length | Measure::Perimeter);
        let on_ground = on_ground.then(|| ground::shapes(table)).transpose()?;
        let Some(shapes) = on_ground.as_deref().or(table.shapes()) else {
            bail!("no_geometry", "The layer's geometry was not loaded.");
        };
        Ok(Column::from_values(
            self.kind(),
            shapes.iter().map(|shape| shape.map_or(Value::Null, |shape| self.read(shape))),
        ))
    }

    fn read(self, shape: Shape) -> Value<'static> {
        let point = match (shape.kind(), shape.vertices()) {
            (GeometryKind::Point | GeometryKind::MultiPoint, [at]) => Some(*at),
            _ => None,
        };
        match self {
            Measure::Area => Value::Float(ground::area_m2(shape)),
            Measure::Length => Value::Float(ground::length_m(shape)),
            Measure::Perimeter => Value::Float(ground::perimeter_m(shape)),
            Measure::X => point.map_or(Value::Null, |at| Value::Float(at.x)),
            Measure::Y => point.map_or(Value::Null, |at| Value::Float(at.y)),
            Measure::Z => point.map_or(Value::Null, |_| Value::Float(shape.measures(0).z)),
            Measure::Vertices => Value::Int(shape.vertices().len() as i64),
            Measure::IsEmpty => Value::Boolean(shape.is_empty()),
            Measure::Type => Value::Text(shape.kind().name()),
        }
    }
}

impl Binder<'_> {
    pub(super) fn check_has_geometry(&self) -> Result<()> {
        if self.layer.data.geometry.is_none() {
            bail!("no_geometry", "Layer \"{layer}\" is a table, with no geometry.", layer = &self.layer.name);
        }
        Ok(())
    }

    pub(super) fn measure(&mut self, measure: Measure) -> Result<Typed> {
        self.check_has_geometry()?;
        Ok(Typed::new(Op::Measure(self.inputs.measure(measure)), Vec::new(), Some(measure.kind())))
    }

    /// Refuses a measure that none of the layer's geometry has.
    pub(super) fn measure_call(
        &mut self,
        measure: Measure,
        name: &str,
        span: Option<Range<usize>>,
    ) -> Result<Typed, Fault> {
        let typed = self.measure(measure)?;
        let lacks = |dimension| self.layer.data.rows > 0 && !self.layer.data.has_dimension(dimension);
        let instead = match measure {
            Measure::Area | Measure::Perimeter if lacks(2) => None,
            Measure::Length if lacks(1) => Some("ST_Perimeter(geometry)".to_owned()),
            Measure::X | Measure::Y if lacks(0) => Some(format!("{name}(ST_Centroid(geometry))")),
            _ => return Ok(typed),
        };
        let error = error!(
            "invalid_expression",
            "Layer \"{layer}\" has no geometry that {name} measures.",
            layer = &self.layer.name,
            name = name
        );
        Err(Fault { fix: span.zip(instead), ..error.into() })
    }
}
