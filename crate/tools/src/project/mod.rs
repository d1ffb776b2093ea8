//! Files in and out.

mod export_layer;
pub(crate) mod file_name;
mod host;
mod import_files;

use crate::Definition;

pub const TOOLS: &[Definition] = &[Definition::of::<export_layer::ExportLayer>()];
pub const INTERNAL: &[Definition] = &[Definition::of::<import_files::ImportFiles>()];
