//! What a reader or writer needs from outside this crate.

use alidade_message::{Result, bail};
use alidade_project::Crs;
use serde_json::Value;
use std::rc::Rc;

/// In a worker, a call may fail only because its answer has not come yet, and the job is then run again from the start.
/// So ask before any long work, and pass every error up.
pub trait Host {
    /// Asks one of the services of `web/src/services.ts`, such as a library that exists only in JavaScript.
    fn ask(&self, service: &str, _request: Value, _bytes: &[u8]) -> Result<Rc<Vec<u8>>> {
        bail!("unsupported_format", "This needs the service \"{service}\", which is not here.", service = service)
    }

    fn crs_texts(&self, crs: &Crs) -> Result<CrsTexts> {
        Ok(CrsTexts { epsg: crs.id.strip_prefix("EPSG:").and_then(|code| code.parse().ok()), ..CrsTexts::default() })
    }
}

/// A coordinate system in the words of each format. A writer warns when the one that it needs is missing.
#[derive(Clone, Debug, Default)]
pub struct CrsTexts {
    pub epsg: Option<u32>,
    pub ogc_wkt: Option<String>,
    pub esri_wkt: Option<String>,
    pub projjson: Option<Value>,
}

/// Has no services, and knows a coordinate system only by its code.
pub struct NoHost;

impl Host for NoHost {}

impl Default for &dyn Host {
    fn default() -> Self {
        &NoHost
    }
}
