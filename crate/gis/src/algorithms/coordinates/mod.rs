//! Changing a layer's coordinate system.

pub mod assign_crs;
pub mod reproject;
