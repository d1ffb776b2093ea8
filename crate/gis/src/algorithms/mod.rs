//! The algorithms: one a file, each defined once. A definition gives the schema that a call is checked against, the
//! signature that the model reads, and all that a form or a reference page needs.

mod buffer;
mod coordinates;
mod count_points;
mod definition;
mod filter;
mod grouping;
mod indexed;
mod overlay;
mod quality;
mod run;
mod surface;

pub use definition::{Algorithm, Definition, Group, Input, Inputs, Takes};
pub use indexed::Indexed;
pub use run::{Output, Run};

/// In the order that people and models see them.
pub const ALGORITHMS: &[Definition] = &[
    Definition::of::<filter::Filter>(),
    Definition::of::<buffer::Buffer>(),
    // Overlay
    Definition::of::<overlay::clip::Clip>(),
    Definition::of::<overlay::intersect::Intersect>(),
    Definition::of::<overlay::difference::Difference>(),
    Definition::of::<overlay::symmetric_difference::SymmetricDifference>(),
    Definition::of::<overlay::union::Union>(),
    Definition::of::<overlay::dissolve::Dissolve>(),
    Definition::of::<overlay::merge_layers::MergeLayers>(),
    Definition::of::<count_points::CountPoints>(),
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
