//! What functions need of the job around them. It is kept by thread, so that no algorithm has to pass it to the
//! expressions that it evaluates.

use crate::algorithms::Ground;
use crate::crs::{self, Transform};
use crate::geometry::ruler::Ruler;
use alidade_message::{Message, Result, error};
use alidade_project::Crs;
use std::cell::RefCell;
use std::rc::Rc;

/// How far, in metres, an edge may stray as it moves to another CRS.
const TOLERANCE: f64 = 0.01;

thread_local! {
    static EPSG_TABLE: RefCell<Option<Rc<Vec<u8>>>> = const { RefCell::new(None) };
    static REMARKS: RefCell<Remarks> = const { RefCell::new(Remarks { wants_epsg_table: false, warnings: Vec::new() }) };
    /// By what an expression calls them, or by their id.
    static SYSTEMS: RefCell<Vec<(String, Rc<System>)>> = const { RefCell::new(Vec::new()) };
}

#[derive(Default)]
pub struct Remarks {
    /// An expression failed for want of it. Run the job again with it.
    pub wants_epsg_table: bool,
    pub warnings: Vec<Message>,
}

/// Lends expressions the EPSG table, if the job has it.
pub fn begin_job(epsg_table: Option<Rc<Vec<u8>>>) {
    end_job();
    EPSG_TABLE.set(epsg_table);
}

/// What the expressions since [`begin_job`] have to say.
pub fn end_job() -> Remarks {
    EPSG_TABLE.take();
    SYSTEMS.take();
    REMARKS.take()
}

pub fn warn(warning: Message) {
    REMARKS.with_borrow_mut(|remarks| {
        if !remarks.warnings.contains(&warning) {
            remarks.warnings.push(warning);
        }
    });
}

/// A CRS with its ways to and from the ground, which are too slow to work out for each row.
pub struct System {
    pub crs: Crs,
    pub is_geographic: bool,
    pub ground: Ground,
    pub ruler: Ruler,
    routes: RefCell<Vec<(String, Rc<Transform>)>>,
    /// Until it has been said.
    caveat: RefCell<Option<Message>>,
}

impl System {
    pub fn of(crs: &Crs) -> Result<Rc<System>> {
        match SYSTEMS.with_borrow(|known| known.iter().find(|known| known.1.crs == *crs).cloned()) {
            Some((_, system)) => Ok(system),
            None => {
                let (ground, ruler) = (Ground::new(crs, TOLERANCE)?, Ruler::new(crs)?);
                let (is_geographic, routes, caveat) =
                    (crs.is_geographic(), RefCell::default(), crs::caveat(crs).into());
                let system = Rc::new(System { crs: crs.clone(), is_geographic, ground, ruler, routes, caveat });
                SYSTEMS.with_borrow_mut(|known| known.push((crs.id.clone(), system.clone())));
                Ok(system)
            }
        }
    }

    pub fn named(name: &str) -> Result<Rc<System>> {
        if let Some(system) = SYSTEMS.with_borrow(|known| Some(known.iter().find(|known| known.0 == name)?.1.clone())) {
            return Ok(system);
        }
        let system = System::of(&crs::resolve(name, &mut || {
            EPSG_TABLE.with_borrow(Option::clone).ok_or_else(|| {
                REMARKS.with_borrow_mut(|remarks| remarks.wants_epsg_table = true);
                error!("unknown_crs", "The table of coordinate systems could not be loaded.")
            })
        })?)?;
        SYSTEMS.with_borrow_mut(|known| known.push((name.into(), system.clone())));
        Ok(system)
    }

    pub fn wgs84() -> Result<Rc<System>> {
        System::named("EPSG:4326")
    }

    pub fn is(&self, other: &System) -> bool {
        std::ptr::eq(self, other) || self.crs.proj == other.crs.proj
    }

    pub fn route_to(&self, other: &System) -> Result<Rc<Transform>> {
        let mut routes = self.routes.borrow_mut();
        if let Some((_, route)) = routes.iter().find(|(to, _)| *to == other.crs.proj) {
            return Ok(route.clone());
        }
        let route = Rc::new(Transform::new(&self.crs, &other.crs)?);
        routes.push((other.crs.proj.clone(), route.clone()));
        Ok(route)
    }

    /// For when coordinates, and not just measures, depend on the shift between two systems.
    pub fn warn_of_shift(&self, other: &System) {
        if !self.is(other) {
            [self, other].into_iter().filter_map(|system| system.caveat.take()).for_each(warn);
        }
    }
}
