//! Coordinate systems, ground measures and algorithms, against PROJ, GEOS and formulas.

mod assign_crs;
mod buffer;
mod check_layer;
mod clip;
mod count_points;
mod crs;
mod crs_search;
mod crs_texts;
mod difference;
mod dissolve;
mod ground;
mod intersect;
mod jts;
mod layers;
mod make_valid;
mod merge_layers;
mod overlay_properties;
mod reference;
mod remove_slivers;
mod reproject;
mod support;
mod symmetric_difference;
mod union;
