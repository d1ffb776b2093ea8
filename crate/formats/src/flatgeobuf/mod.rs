//! FlatGeobuf: a header, an optional index, and a FlatBuffer for each feature.

mod geometry;
mod index;
mod read;
mod view;
mod write;

pub use read::read;
pub use write::write;

const MAGIC: &[u8] = b"fgb\x03fgb\x00";

/// The places of the fields in each table of the format's schema.
mod slot {
    pub mod header {
        pub const NAME: u16 = 0;
        pub const ENVELOPE: u16 = 1;
        pub const GEOMETRY_TYPE: u16 = 2;
        pub const HAS_Z: u16 = 3;
        pub const HAS_M: u16 = 4;
        pub const HAS_T: u16 = 5;
        pub const HAS_TM: u16 = 6;
        pub const COLUMNS: u16 = 7;
        pub const FEATURES_COUNT: u16 = 8;
        pub const INDEX_NODE_SIZE: u16 = 9;
        pub const CRS: u16 = 10;
    }
    pub mod column {
        pub const NAME: u16 = 0;
        pub const TYPE: u16 = 1;
    }
    pub mod crs {
        pub const ORG: u16 = 0;
        pub const CODE: u16 = 1;
        pub const WKT: u16 = 4;
        pub const CODE_STRING: u16 = 5;
    }
    pub mod feature {
        pub const GEOMETRY: u16 = 0;
        pub const PROPERTIES: u16 = 1;
        pub const COLUMNS: u16 = 2;
    }
    pub mod geometry {
        pub const ENDS: u16 = 0;
        pub const XY: u16 = 1;
        pub const Z: u16 = 2;
        pub const M: u16 = 3;
        pub const TYPE: u16 = 6;
        pub const PARTS: u16 = 7;
    }
}

/// In the order of their codes.
#[derive(Clone, Copy, PartialEq)]
enum ColumnType {
    Byte,
    UByte,
    Bool,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Float,
    Double,
    String,
    Json,
    DateTime,
    Binary,
}

impl ColumnType {
    fn coded(code: u8) -> Option<ColumnType> {
        use ColumnType::*;
        let all =
            [Byte, UByte, Bool, Short, UShort, Int, UInt, Long, ULong, Float, Double, String, Json, DateTime, Binary];
        all.get(usize::from(code)).copied()
    }
}
