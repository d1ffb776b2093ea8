//! GPX 1.0 and 1.1.

mod read;
mod write;

pub use read::read;
pub use write::write;

use alidade_project::FieldType::{self, Float, Int32, Text, Timestamp};

/// The elements of a point that hold one value, in the order of the standard.
const POINT_FIELDS: [(&str, FieldType); 18] = [
    ("ele", Float),
    ("time", Timestamp),
    ("magvar", Float),
    ("geoidheight", Float),
    ("name", Text),
    ("cmt", Text),
    ("desc", Text),
    ("src", Text),
    ("link", Text),
    ("sym", Text),
    ("type", Text),
    ("fix", Text),
    ("sat", Int32),
    ("hdop", Float),
    ("vdop", Float),
    ("pdop", Float),
    ("ageofdgpsdata", Float),
    ("dgpsid", Int32),
];

/// Those of a route or a track.
const LINE_FIELDS: [(&str, FieldType); 7] =
    [("name", Text), ("cmt", Text), ("desc", Text), ("src", Text), ("link", Text), ("number", Int32), ("type", Text)];

/// Before the name of a list of what a line's points say of themselves, where it could be taken for the line's own.
const POINT_PREFIX: &str = "point_";

/// Each kind of row: its element, and the name of its layer.
const KINDS: [(&str, &str); 3] = [("wpt", "waypoints"), ("rte", "routes"), ("trk", "tracks")];
