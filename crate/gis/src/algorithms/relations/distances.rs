//! Layers made ready for distances, on the ground or in a plane.

use crate::algorithms::surface::{Ground, Reader};
use crate::algorithms::{Inputs, Run, run::features};
use crate::crs::{Transform, caveat, metres_per_unit};
use crate::geometry::near::{Figure, Figures, Metric};
use crate::geometry::{Bounds, Parts, valid::make_valid};
use alidade_message::{Message, Result, bail, msg};
use alidade_project::{Crs, Table};
use std::cmp::Ordering;

/// How far, in metres, an edge may stray on its way to the ground.
const TOLERANCE: f64 = 0.001;

/// Where distances are measured.
pub struct Space {
    plane: Option<Crs>,
    metric: Metric,
}

/// Reads a table's rows into a [`Space`], one at a time.
pub struct Rows<'a> {
    reader: Reader<'a>,
    way: Way,
    figures: Figures,
    /// The ids of the rows that have nothing to measure to.
    empty: Vec<u32>,
    ids: &'a [u32],
}

enum Way {
    Ground(Ground),
    Plane(Transform),
}

impl Space {
    /// For these tables, whose datum shifts it warns of.
    pub fn new(planar_crs: Option<&str>, tables: &[&Table], run: &mut Run) -> Result<Space> {
        let plane = planar_crs.map(|name| run.crs(name)).transpose()?;
        let mut systems: Vec<&Crs> = tables.iter().filter_map(|table| table.crs()).chain(&plane).collect();
        systems.dedup_by_key(|crs| &crs.proj);
        if systems.len() > 1 {
            systems.into_iter().filter_map(caveat).for_each(|caveat| run.warn(caveat));
        }
        let Some(crs) = &plane else { return Ok(Space { plane, metric: Metric::Ground }) };
        if crs.is_geographic() {
            bail!(
                "invalid_arguments",
                "\"planar_crs\" must be a projected system, and {crs} is in degrees. Leave it out to measure on the ground.",
                crs = &crs.id
            );
        }
        let metric = Metric::Plane(metres_per_unit(crs));
        run.note(msg!("Measures are on the plane of {crs}, not on the ground.", crs = &crs.id));
        Ok(Space { plane, metric })
    }

    pub fn rows<'a>(&self, table: &'a Table) -> Result<Rows<'a>> {
        let reader = Reader::new(table);
        let way = match &self.plane {
            Some(plane) => Way::Plane(Transform::new(reader.crs, plane)?),
            None => Way::Ground(Ground::new(reader.crs, TOLERANCE)?),
        };
        Ok(Rows { reader, way, figures: Figures::new(self.metric), empty: Vec::new(), ids: &table.ids })
    }

    /// All the rows of the input `param`. What was wrong with them goes in the receipt.
    pub fn figures(&self, table: &Table, param: &str, run: &mut Run) -> Result<Figures> {
        let mut rows = self.rows(table)?;
        for row in 0..table.len() {
            let parts = rows.parts(row)?;
            rows.figures.push(&parts);
        }
        rows.report(param, run);
        Ok(rows.figures)
    }
}

impl Rows<'_> {
    pub fn figure(&mut self, row: usize) -> Result<Option<Figure<'_>>> {
        let parts = self.parts(row)?;
        Ok(self.figures.only(&parts))
    }

    pub fn parts(&mut self, row: usize) -> Result<Parts> {
        let mut parts = self.reader.read(row);
        match &self.way {
            Way::Ground(ground) => parts = ground.to_wgs84(parts)?,
            Way::Plane(transform) if transform.is_identity() => {}
            Way::Plane(transform) => {
                let paths = parts.lines.iter_mut().chain(parts.polygons.iter_mut().flatten());
                paths.chain([&mut parts.points]).try_for_each(|path| transform.apply(path))?;
                parts.polygons = make_valid(parts.polygons, false).0;
            }
        }
        self.empty.extend(parts.is_empty().then_some(self.ids[row]));
        Ok(parts)
    }

    pub fn report(&mut self, param: &str, run: &mut Run) {
        self.reader.report_as(&run.layer(param).name, run);
        warn_of_empty(&self.empty, param, run);
    }
}

pub fn warn_of_empty(ids: &[u32], param: &str, run: &mut Run) {
    if let Some(rows) = features(ids) {
        let layer = run.layer(param);
        run.warn(msg!("In \"{layer}\", there is no geometry to go by in {rows}.", layer = &layer.name, rows = rows));
    }
}

/// Whether `layer` and `target` are the same layer, so that a feature is not to be matched with itself.
pub fn is_own_target(run: &Run) -> bool {
    run.layer("layer").id == run.layer("target").id
}

pub fn names(inputs: &Inputs) -> [&String; 2] {
    ["layer", "target"].map(|param| &inputs.layer(param).name)
}

/// A distance that the caller gave, for a summary.
pub fn given(metres: f64) -> Message {
    match metres >= 1000.0 && metres % 100.0 == 0.0 {
        true => msg!("{number} km", number = metres / 1000.0),
        false => msg!("{number} m", number = metres),
    }
}

/// The rows from west to east, then south to north, then by their fields: an order that does not depend on theirs.
pub fn in_place_order(table: &Table) -> Vec<usize> {
    let shapes = Reader::new(table).shapes;
    let vertices = |row: usize| shapes.get(row).map_or(&[][..], |shape| shape.vertices());
    let mut rows: Vec<_> = (0..table.len()).map(|row| (Bounds::of(vertices(row)).min, row)).collect();
    rows.sort_unstable_by(|&(here, a), &(there, b)| {
        here.x.total_cmp(&there.x).then(here.y.total_cmp(&there.y)).then_with(|| {
            let mut fields = table.fields.iter().map(|field| field.column.get(a).total_cmp(field.column.get(b)));
            let [first, second] = [a, b].map(|row| vertices(row).iter().map(|at| at.x_y()));
            let by_shape = || first.partial_cmp(second).unwrap_or(Ordering::Equal);
            fields.find(|order| order.is_ne()).unwrap_or_else(by_shape).then(a.cmp(&b))
        })
    });
    rows.into_iter().map(|(_, row)| row).collect()
}
