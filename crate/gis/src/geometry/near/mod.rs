//! The shortest distance between geometries, and an index that finds the nearest.
//!
//! Places are kept as vectors in space, where neither a pole nor the antimeridian is special. A straight line through
//! the Earth is never longer than the way over it, so boxes in space rule out all but a few true distances.

mod figures;
mod gap;
mod index;
mod metric;
mod tree;

pub use figures::{Figure, Figures};
pub use index::{Neighbour, Neighbours};
pub use metric::Metric;
