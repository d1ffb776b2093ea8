//! How a layer is drawn. Classes are computed when the style is set, so drawing reads no statistics.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Paul Tol's "vibrant" scheme without its grey, which is kept for drafts.
const LAYER_COLORS: [&str; 6] = ["#0077bb", "#ee7733", "#009988", "#ee3377", "#33bbee", "#cc3311"];

/// Colours are `#rrggbb`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Style {
    pub coloring: Coloring,
    /// From 0 to 1. `None` leaves it to the map, which draws plain polygons lighter than classed ones.
    pub opacity: Option<f64>,
    /// A point's radius or a line's width, in pixels.
    pub size: Option<f64>,
    pub outline: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Coloring {
    Single {
        color: String,
    },
    Categorised {
        field: String,
        categories: Vec<Category>,
        /// For nulls and for values that are not listed.
        other: String,
    },
    Graduated {
        field: String,
        /// One more than `colors`, ascending. A class holds its upper edge, and the first its lower edge too.
        /// Values beyond either end take the nearest class.
        edges: Vec<f64>,
        colors: Vec<String>,
        no_data: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Category {
    /// The value as [`Value`](crate::Value) displays it.
    pub value: String,
    pub color: String,
}

impl Style {
    pub fn single(color: &str) -> Self {
        Style { coloring: Coloring::Single { color: color.into() }, opacity: None, size: None, outline: None }
    }

    /// The look of a new layer, told apart from the `nth` before it.
    pub fn for_new_layer(nth: usize) -> Self {
        Style::single(LAYER_COLORS[nth % LAYER_COLORS.len()])
    }

    /// The field that decides the colour.
    pub fn field(&self) -> Option<&str> {
        match &self.coloring {
            Coloring::Single { .. } => None,
            Coloring::Categorised { field, .. } | Coloring::Graduated { field, .. } => Some(field),
        }
    }
}
