//! GeoPackage, and the tables of any other SQLite file.

mod catalogue;
mod geometry;
mod index;
mod read;
mod write;

pub use read::read;
pub use write::write;

use crate::Host;
use alidade_message::Result;
use alidade_sqlite::Database;

fn open(file: &[u8], host: &dyn Host) -> Result<Database> {
    Database::open(file, &mut || host.ask("sqlite", serde_json::Value::Null, &[]).map(drop))
}
