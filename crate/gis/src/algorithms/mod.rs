//! The algorithms: one a file, each defined once. A definition gives the schema that a call is checked against, the
//! signature that the model reads, and all that a form or a reference page needs.

mod buffer;
mod coordinates;
mod definition;
mod grouping;
mod indexed;
mod joining;
mod keys;
mod overlay;
mod quality;
mod relations;
mod run;
mod surface;
mod tables;

pub use definition::{Algorithm, Definition, Group, Input, Inputs, Takes};
pub use indexed::Indexed;
pub use run::{Output, Run};

/// In the order that people and models see them.
pub const ALGORITHMS: &[Definition] = &[
    // Tables
    Definition::of::<tables::filter::Filter>(),
    Definition::of::<tables::calculate::Calculate>(),
    Definition::of::<tables::select_fields::SelectFields>(),
    Definition::of::<tables::join::Join>(),
    Definition::of::<tables::aggregate::Aggregate>(),
    Definition::of::<tables::sort::Sort>(),
    Definition::of::<tables::rank::Rank>(),
    Definition::of::<tables::remove_duplicates::RemoveDuplicates>(),
    Definition::of::<tables::rename_field::RenameField>(),
    Definition::of::<tables::retype_fields::RetypeFields>(),
    Definition::of::<tables::delete_fields::DeleteFields>(),
    Definition::of::<tables::update_values::UpdateValues>(),
    Definition::of::<tables::delete_features::DeleteFeatures>(),
    Definition::of::<tables::repair_text::RepairText>(),
    Definition::of::<buffer::Buffer>(),
    // Overlay
    Definition::of::<overlay::clip::Clip>(),
    Definition::of::<overlay::intersect::Intersect>(),
    Definition::of::<overlay::difference::Difference>(),
    Definition::of::<overlay::symmetric_difference::SymmetricDifference>(),
    Definition::of::<overlay::union::Union>(),
    Definition::of::<overlay::dissolve::Dissolve>(),
    Definition::of::<overlay::merge_layers::MergeLayers>(),
    // Relations
    Definition::of::<relations::count_points::CountPoints>(),
    Definition::of::<relations::select_by_location::SelectByLocation>(),
    Definition::of::<relations::spatial_join::SpatialJoin>(),
    Definition::of::<relations::nearest::Nearest>(),
    Definition::of::<relations::distance_matrix::DistanceMatrix>(),
    Definition::of::<relations::apportion::Apportion>(),
    Definition::of::<relations::dbscan::Dbscan>(),
    Definition::of::<relations::kmeans::Kmeans>(),
    Definition::of::<relations::compare_layers::CompareLayers>(),
    // Coordinate systems
    Definition::of::<coordinates::reproject::Reproject>(),
    Definition::of::<coordinates::assign_crs::AssignCrs>(),
    // Quality
    Definition::of::<quality::check_layer::CheckLayer>(),
    Definition::of::<quality::make_valid::MakeValid>(),
    Definition::of::<quality::remove_slivers::RemoveSlivers>(),
];

/// Those whose code the core module holds.
pub const IN_CORE: &[&str] = &["filter", "buffer", "dissolve", "count_points"];

pub fn find(name: &str) -> Option<&'static Definition> {
    ALGORITHMS.iter().find(|algorithm| algorithm.name.eq_ignore_ascii_case(name.trim()))
}
