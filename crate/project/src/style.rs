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
    pub recipe: Recipe,
    pub sizing: Option<Sizing>,
    pub labels: Option<Labels>,
    #[serde(default)]
    pub legend: Legend,
}

/// The wording of the legend's first part. It lasts as long as that is of the same field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "LegendWording")]
pub struct Legend {
    /// Empty for the names of the layer and the field.
    pub title: String,
    /// 0.05 is written as 5%.
    pub percent: bool,
}

/// The choices that made the colouring, under the names that the tools give them. Drawing does not read it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Recipe {
    pub method: Option<String>,
    /// `None` for colours that were chosen one by one.
    pub ramp: Option<String>,
    pub reversed: bool,
}

/// A circle's area, or a line's width, in proportion to a field. A polygon gets a circle at its middle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Sizing {
    pub field: String,
    /// The value that is drawn at the size `largest`.
    pub most: f64,
    /// A radius or a width, in pixels.
    pub largest: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Labels {
    /// A field's exact name, or else a SQL expression.
    pub text: String,
    /// Those that `text` reads.
    pub fields: Vec<String>,
    /// In pixels.
    pub size: f64,
    /// `None` leaves these two to the map, which may be light or dark.
    pub color: Option<String>,
    pub halo: Option<String>,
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
    /// The density of points, in place of the points.
    Heat {
        /// The field that says how much each point counts for.
        field: Option<String>,
        /// From sparse to dense.
        colors: Vec<String>,
        /// How far a point's heat reaches, in pixels.
        radius: f64,
        /// The weight in the heaviest tile of each zoom from 0, which scales the colours.
        peaks: Vec<f64>,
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
        let (coloring, recipe) = (Coloring::Single { color: color.into() }, Recipe::default());
        let legend = Legend::default();
        Style { coloring, opacity: None, size: None, outline: None, recipe, sizing: None, labels: None, legend }
    }

    /// The look of a new layer, told apart from the `nth` before it.
    pub fn for_new_layer(nth: usize) -> Self {
        Style::single(LAYER_COLORS[nth % LAYER_COLORS.len()])
    }

    /// Drops each part that reads a field which is lost. `nth` is as for a new layer.
    pub(crate) fn forget(&mut self, is_lost: &dyn Fn(&str) -> bool, nth: usize) {
        if self.legend_field().is_some_and(is_lost) {
            self.legend = Legend::default();
        }
        if self.field().or(self.weight()).is_some_and(is_lost) {
            Style { coloring: self.coloring, recipe: self.recipe, .. } = Style::for_new_layer(nth);
        }
        self.sizing.take_if(|sizing| is_lost(&sizing.field));
        self.labels.take_if(|labels| labels.fields.iter().any(|field| is_lost(field)));
    }

    /// The field that the legend's first part is of.
    pub fn legend_field(&self) -> Option<&str> {
        self.field().or(self.weight()).or(self.sizing.as_ref().map(|sizing| &*sizing.field))
    }

    /// Whether the legend's first part lists numbers.
    pub fn has_figures(&self) -> bool {
        match self.coloring {
            Coloring::Graduated { .. } => true,
            Coloring::Single { .. } => self.sizing.is_some(),
            _ => false,
        }
    }

    fn weight(&self) -> Option<&str> {
        if let Coloring::Heat { field, .. } = &self.coloring { field.as_deref() } else { None }
    }

    /// The field that decides the colour.
    pub fn field(&self) -> Option<&str> {
        match &self.coloring {
            Coloring::Single { .. } | Coloring::Heat { .. } => None,
            Coloring::Categorised { field, .. } | Coloring::Graduated { field, .. } => Some(field),
        }
    }
}
