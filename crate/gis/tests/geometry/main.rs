//! Coordinate systems, ground measures and algorithms, against PROJ, GEOS and formulas.

mod crs;
mod ground;
mod support;
