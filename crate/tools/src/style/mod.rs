//! How layers look, and a look at the map.

mod args;
mod categorised;
mod graduated;
mod render_map;
mod style_layer;

use crate::Definition;

pub const TOOLS: &[Definition] =
    &[Definition::of::<style_layer::StyleLayer>(), Definition::of::<render_map::RenderMap>()];
