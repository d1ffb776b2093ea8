//! Algorithms that make new shapes from a layer's own.

pub mod bounding_box;
pub mod buffer;
pub mod centroid;
pub mod collect;
pub mod concave_hull;
pub mod convex_hull;
pub mod densify;
pub mod explode;
pub mod extract_vertices;
pub mod force_multi;
pub mod force_single;
pub mod geometry_from_wkt;
pub mod grid;
pub mod lines_to_polygons;
pub mod merge_lines;
pub mod point_on_surface;
pub mod points_along_lines;
pub mod points_from_xy;
pub mod points_to_lines;
pub mod polygonize;
pub mod polygons_to_lines;
pub mod simplify;
pub mod snap_to_grid;
pub mod snap_to_layer;
pub mod split_at_antimeridian;
pub mod split_by_lines;
pub mod voronoi;

mod gathering;
mod grid_plane;
mod moves;
mod planar;
mod rows;
