//! Changing a layer's own rows and fields.

mod add_features;
mod add_field;
mod choice;
mod create_layer;
mod delete_features;
mod delete_fields;
mod duplicate_features;
mod merge_features;
mod move_features;
mod placing;
mod rename_field;
mod reshape_features;
mod select_features;
mod set_values;
mod split_features;
mod transform_features;
mod update_values;
mod written;

use crate::Definition;

pub const TOOLS: &[Definition] = &[
    Definition::of::<delete_features::DeleteFeatures>(),
    Definition::of::<delete_fields::DeleteFields>(),
    Definition::of::<update_values::UpdateValues>(),
    Definition::of::<set_values::SetValues>(),
    Definition::of::<add_field::AddField>(),
    Definition::of::<rename_field::RenameField>(),
    Definition::of::<create_layer::CreateLayer>(),
    Definition::of::<add_features::AddFeatures>(),
    Definition::of::<move_features::MoveFeatures>(),
    Definition::of::<transform_features::TransformFeatures>(),
    Definition::of::<reshape_features::ReshapeFeatures>(),
    Definition::of::<split_features::SplitFeatures>(),
    Definition::of::<merge_features::MergeFeatures>(),
    Definition::of::<duplicate_features::DuplicateFeatures>(),
    Definition::of::<select_features::SelectFeatures>(),
];
