//! Rows in memory, column by column.

mod column;
mod convert;
mod shapes;
mod table;
mod value;

pub(crate) use column::Cells;
pub use column::Column;
pub(crate) use shapes::Node;
pub use shapes::{GeometryKind, Measures, OpenPart, Shape, Shapes};
pub use table::{Field, FieldRole, Table};
pub use value::{FieldType, Timestamp, Value, date_from_ymd, ymd_from_date};
