//! Reading layers. These tools are in every request, so each word of their schemas is paid for many times.

mod describe_layer;
mod field_values;
mod list_layers;
mod query_layer;
pub(crate) mod rows;
mod sample_features;

use crate::Definition;

pub const TOOLS: &[Definition] = &[
    Definition::of::<list_layers::ListLayers>(),
    Definition::of::<describe_layer::DescribeLayer>(),
    Definition::of::<sample_features::SampleFeatures>(),
    Definition::of::<field_values::FieldValues>(),
    Definition::of::<query_layer::QueryLayer>(),
];

pub(crate) use rows::cell;
