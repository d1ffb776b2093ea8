use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A coordinate reference system. It carries its own definition, so that a saved layer needs no table to be drawn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Crs {
    /// "EPSG:27700", else WKT.
    pub id: String,
    /// The PROJ string that transforms it, with some words of our own: see `docs/coordinate-systems.md`.
    pub proj: String,
}

impl Crs {
    pub fn wgs84() -> Self {
        Crs { id: "EPSG:4326".into(), proj: "+proj=longlat +datum=WGS84 +no_defs".into() }
    }

    pub fn is_wgs84(&self) -> bool {
        self.id == "EPSG:4326"
    }

    /// For a sentence: the code, or else the name in the WKT.
    pub fn name(&self) -> &str {
        self.id.split('"').nth(1).unwrap_or(&self.id)
    }

    /// Whether coordinates are degrees of longitude and latitude.
    pub fn is_geographic(&self) -> bool {
        self.proj.contains("+proj=longlat")
    }
}
