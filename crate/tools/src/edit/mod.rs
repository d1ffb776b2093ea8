//! Changing a layer's own rows and fields.

mod delete_features;
mod delete_fields;
mod update_values;

use crate::Definition;

pub const TOOLS: &[Definition] = &[
    Definition::of::<delete_features::DeleteFeatures>(),
    Definition::of::<delete_fields::DeleteFields>(),
    Definition::of::<update_values::UpdateValues>(),
];
