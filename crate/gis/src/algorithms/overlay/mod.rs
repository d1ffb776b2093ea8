//! Algorithms that cut or merge features by one another.

pub mod clip;
pub mod difference;
pub mod dissolve;
pub mod intersect;
pub mod merge_layers;
mod pieces;
mod sides;
pub mod symmetric_difference;
pub mod totals;
pub mod union;
