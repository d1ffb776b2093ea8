//! Changes to single features, made in their layer's own plane. What is not touched is copied bit for bit.

mod plane;
mod reshape;
mod share;
mod shift;
mod split_merge;
mod touch;
mod turn;

pub use plane::{Plane, circle};
pub use reshape::{Grip, Near, Reshaped, reshape};
pub use share::{new_corners, with_corners};
pub use shift::Shift;
pub use split_merge::{cut_out, merge, push_as_multi, size, split};
pub use touch::Nearest;
pub(crate) use touch::paths;
pub use turn::Turn;

/// In metres. Places this near each other are one, whatever rounding or a change of coordinate system did to them.
const TOUCHING: f64 = 0.001;
