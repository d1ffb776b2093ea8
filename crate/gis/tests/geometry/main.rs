//! Coordinate systems, ground measures and algorithms, against PROJ, GEOS and formulas.

mod buffer;
mod count_points;
mod crs;
mod dissolve;
mod ground;
mod reference;
mod support;
