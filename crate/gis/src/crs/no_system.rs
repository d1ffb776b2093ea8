//! Stands for `system.rs` in the core module. `require_engine!` would not do: merely to link proj4rs keeps all of it,
//! because it exports itself to JavaScript.

use alidade_message::{Result, engine};
use alidade_project::Crs;
use geo::Coord;

pub enum System {}

impl System {
    pub fn new(_: &Crs) -> Result<System> {
        Err(engine::missed())
    }

    pub fn convert(&self, _: &System, _: Coord) -> Option<Coord> {
        match *self {}
    }

    pub fn project(&self, _: Coord) -> Option<Coord> {
        match *self {}
    }
}

pub fn measures(_: &str) -> Result<[f64; 4]> {
    Err(engine::missed())
}
