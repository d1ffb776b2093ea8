//! What KML and GPX have in common: XML as people write it, and values that come as text.

mod entities;
mod fields;
mod outline;
mod reader;
mod writer;

pub use entities::unescape;
pub use fields::{Fields, declared_type, instant};
pub use outline::{Outline, Outlines, Vertex, leaves, time_text};
pub use reader::{Tag, Xml};
pub use writer::{OWN_NAMESPACE, XmlWriter, require_wgs84};
