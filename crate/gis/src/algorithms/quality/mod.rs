//! Algorithms that find and mend faults in geometry.

pub mod check_layer;
mod faults;
pub mod make_valid;
pub mod remove_slivers;
