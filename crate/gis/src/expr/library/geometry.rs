//! A geometry as a value. It knows its CRS, and keeps the indexes that comparing it has called for.

use super::{System, warn};
use crate::expr::cell::{Cell, NULL, Opaque};
use crate::geometry::near::{Figures, Metric};
use crate::geometry::{Parts, Prepared, valid::make_valid};
use alidade_message::{Result, bail, msg, private};
use alidade_project::{Shape, Shapes};
use std::cell::OnceCell;
use std::rc::Rc;

pub struct Geometry {
    /// One row, which is not null.
    shapes: Shapes,
    pub system: Rc<System>,
    prepared: OnceCell<Prepared>,
    in_wgs84: OnceCell<Box<Prepared>>,
    on_ground: OnceCell<Box<Figures>>,
}

impl Geometry {
    /// Of the one row of `shapes`.
    pub fn cell(shapes: Shapes, system: &Rc<System>) -> Cell<'static> {
        if shapes.get(0).is_none() {
            return NULL;
        }
        let (prepared, in_wgs84, on_ground) = Default::default();
        Cell::Geometry(Opaque(Rc::new(Geometry { shapes, system: system.clone(), prepared, in_wgs84, on_ground })))
    }

    pub fn copy_of(shape: Option<Shape>, system: &Rc<System>) -> Cell<'static> {
        let mut shapes = Shapes::default();
        shapes.push(shape);
        Geometry::cell(shapes, system)
    }

    /// Where nothing is left, it is an empty collection, whose area is zero.
    pub fn made_of(parts: &Parts, system: &Rc<System>) -> Cell<'static> {
        let mut shapes = Shapes::default();
        if parts.is_empty() {
            let nothing = shapes.open(alidade_project::GeometryKind::GeometryCollection);
            shapes.close(nothing);
        } else {
            parts.push_to(&mut shapes);
        }
        Geometry::cell(shapes, system)
    }

    pub fn in_cell<'a>(cell: &'a Cell) -> Option<&'a Geometry> {
        if let Cell::Geometry(Opaque(geometry)) = cell { geometry.downcast_ref() } else { None }
    }

    pub fn shape(&self) -> Shape<'_> {
        self.shapes.get(0).expect("a geometry is not null")
    }

    pub fn shapes(&self) -> &Shapes {
        &self.shapes
    }

    /// Refuses eastings and northings that were given as degrees, as `ST_Point` takes them by default.
    pub fn check(&self) -> Result<()> {
        let mut vertices = self.shapes.vertices().iter().take_while(|_| self.system.is_geographic);
        if let Some(at) = vertices.find(|at| !(at.y.abs() <= 90.001 && at.x.abs() <= 720.0)) {
            bail!(
                "invalid_expression",
                "{x}, {y} is no longitude and latitude. Name the CRS, as in ST_Point(x, y, 'EPSG:27700').",
                x = private(at.x),
                y = private(at.y)
            );
        }
        Ok(())
    }

    /// Vertex for vertex.
    pub fn shapes_in(&self, system: &System) -> Result<Shapes> {
        self.check()?;
        self.system.warn_of_shift(system);
        let mut shapes = self.shapes.clone();
        self.system.route_to(system)?.apply(shapes.vertices_mut()).map(|()| shapes)
    }

    /// With its polygons valid.
    pub fn parts(&self) -> Result<Parts> {
        self.check()?;
        let parts = Parts::of(self.shape());
        let (polygons, repaired) = make_valid(parts.polygons, self.system.is_geographic);
        if repaired {
            warn(msg!("Invalid polygons were repaired for the ST_ functions. ST_IsValid(geometry) tells which."));
        }
        Ok(Parts { polygons, ..parts })
    }

    pub fn prepared(&self) -> Result<&Prepared> {
        once(&self.prepared, || Ok(Prepared::new(self.parts()?, self.system.is_geographic)))
    }

    pub fn parts_in_wgs84(&self) -> Result<Parts> {
        self.system.ground.to_wgs84(self.parts()?)
    }

    pub fn in_wgs84(&self) -> Result<&Prepared> {
        match self.system.crs.is_wgs84() {
            true => self.prepared(),
            false => Ok(once(&self.in_wgs84, || Ok(Box::new(Prepared::new(self.parts_in_wgs84()?, true))))?),
        }
    }

    /// Both in one system: their own if they share it, else WGS84, which has room for any two.
    pub fn beside<'a>(&'a self, other: &'a Geometry) -> Result<[&'a Prepared; 2]> {
        self.system.warn_of_shift(&other.system);
        match self.system.is(&other.system) {
            true => Ok([self.prepared()?, other.prepared()?]),
            false => Ok([self.in_wgs84()?, other.in_wgs84()?]),
        }
    }

    /// Its one row is missing if it is empty.
    pub fn on_ground(&self) -> Result<&Figures> {
        Ok(once(&self.on_ground, || {
            let mut figures = Figures::new(Metric::Ground);
            figures.push(&self.parts_in_wgs84()?);
            Ok(Box::new(figures))
        })?)
    }
}

fn once<T>(place: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match place.get() {
        Some(made) => Ok(made),
        None => make().map(|made| place.get_or_init(|| made)),
    }
}
