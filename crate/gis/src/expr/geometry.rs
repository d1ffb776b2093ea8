//! The `ST_` functions, each of which reads one figure from a row's geometry.

use super::syntax::unquote;
use super::{Binder, Fault, Op, Typed};
use crate::ground;
use alidade_message::{Result, bail, error};
use alidade_project::{Column, FieldType, GeometryKind, Shape, Table, Value};
use geo::{Centroid, Coord};
use sqlite3_parser::ast::Expr as Tree;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Area,
    Length,
    Perimeter,
    X {
        of_centroid: bool,
    },
    Y {
        of_centroid: bool,
    },
    Z,
    /// A side of the box around it.
    Side {
        of_y: bool,
        greatest: bool,
    },
    Vertices,
    IsEmpty,
    Type,
}

pub const MEASURES: [(&str, Measure); 13] = [
    ("ST_Area", Measure::Area),
    ("ST_Length", Measure::Length),
    ("ST_Perimeter", Measure::Perimeter),
    ("ST_X", Measure::X { of_centroid: false }),
    ("ST_Y", Measure::Y { of_centroid: false }),
    ("ST_Z", Measure::Z),
    ("ST_XMin", Measure::Side { of_y: false, greatest: false }),
    ("ST_YMin", Measure::Side { of_y: true, greatest: false }),
    ("ST_XMax", Measure::Side { of_y: false, greatest: true }),
    ("ST_YMax", Measure::Side { of_y: true, greatest: true }),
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
        let point = |of_centroid: bool| -> Option<Coord> {
            match (shape.kind(), shape.vertices()) {
                (GeometryKind::Point | GeometryKind::MultiPoint, [at]) => Some(*at),
                _ => of_centroid.then(|| shape.to_geo().centroid())?.map(Into::into),
            }
        };
        match self {
            Measure::Area => Value::Float(ground::area_m2(shape)),
            Measure::Length => Value::Float(ground::length_m(shape)),
            Measure::Perimeter => Value::Float(ground::perimeter_m(shape)),
            Measure::X { of_centroid } => point(of_centroid).map_or(Value::Null, |at| Value::Float(at.x)),
            Measure::Y { of_centroid } => point(of_centroid).map_or(Value::Null, |at| Value::Float(at.y)),
            Measure::Z => point(false).map_or(Value::Null, |_| Value::Float(shape.measures(0).z)),
            Measure::Side { of_y, greatest } => {
                let along = shape.vertices().iter().map(|at| if of_y { at.y } else { at.x });
                along.reduce(if greatest { f64::max } else { f64::min }).map_or(Value::Null, Value::Float)
            }
            Measure::Vertices => Value::Int(shape.vertices().len() as i64),
            Measure::IsEmpty => Value::Boolean(shape.is_empty()),
            Measure::Type => Value::Text(shape.kind().name()),
        }
    }
}

impl Binder<'_> {
    pub(super) fn measure(&mut self, measure: Measure) -> Result<Typed> {
        if self.layer.data.geometry.is_none() {
            bail!("no_geometry", "Layer \"{layer}\" is a table, with no geometry.", layer = &self.layer.name);
        }
        Ok(Typed::new(Op::Measure(self.inputs.measure(measure)), Vec::new(), Some(measure.kind())))
    }

    pub(super) fn measure_call(
        &mut self,
        measure: Measure,
        name: &str,
        args: &[Tree],
        span: Option<Range<usize>>,
    ) -> Result<Typed, Fault> {
        let (args, measure) = match (args, measure) {
            ([Tree::FunctionCall { name, args: Some(inner), .. }], Measure::X { .. } | Measure::Y { .. })
                if name.0.eq_ignore_ascii_case("ST_Centroid") =>
            {
                let is_x = matches!(measure, Measure::X { .. });
                (*inner, if is_x { Measure::X { of_centroid: true } } else { Measure::Y { of_centroid: true } })
            }
            _ => (args, measure),
        };
        if !matches!(args, [Tree::Id(word)] if self.is_geometry(&unquote(word.0))) {
            let error = error!(
                "invalid_expression",
                "Write {name}(geometry). Areas and lengths are in true metres whatever the CRS.",
                name = name
            );
            return Err(error.into());
        }
        let typed = self.measure(measure)?;
        let lacks = |dimension| self.layer.data.rows > 0 && !self.layer.data.has_dimension(dimension);
        let instead = match measure {
            Measure::Area | Measure::Perimeter if lacks(2) => None,
            Measure::Length if lacks(1) => Some("ST_Perimeter(geometry)".to_owned()),
            Measure::X { of_centroid: false } | Measure::Y { of_centroid: false } if lacks(0) => {
                Some(format!("{name}(ST_Centroid(geometry))"))
            }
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
