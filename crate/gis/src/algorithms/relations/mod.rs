//! Algorithms that relate features by where they are.

pub mod apportion;
mod clusters;
pub mod compare_layers;
pub mod count_points;
pub mod dbscan;
pub mod distance_matrix;
mod distances;
pub mod kmeans;
mod matching;
pub mod nearest;
pub mod select_by_location;
pub mod spatial_join;
mod versions;
