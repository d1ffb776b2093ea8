//! How layers look, and a look at the map.

mod args;
mod categorised;
mod graduated;
mod heat_map;
mod label_layer;
mod render_map;
mod restyling;
mod set_legend;
mod size_by_field;
mod style_layer;

use crate::Definition;

pub const TOOLS: &[Definition] = &[
    Definition::of::<style_layer::StyleLayer>(),
    Definition::of::<size_by_field::SizeByField>(),
    Definition::of::<heat_map::HeatMap>(),
    Definition::of::<label_layer::LabelLayer>(),
    Definition::of::<set_legend::SetLegend>(),
    Definition::of::<render_map::RenderMap>(),
];
