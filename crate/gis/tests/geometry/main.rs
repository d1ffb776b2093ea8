//! Coordinate systems, ground measures and algorithms, against PROJ, GEOS and formulas.

mod assign_crs;
mod buffer;
mod count_points;
mod crs;
mod crs_search;
mod crs_texts;
mod dissolve;
mod ground;
mod reference;
mod reproject;
mod support;
