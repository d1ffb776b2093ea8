//! Places that a call gives in WGS84, as exact coordinates of a layer.

use super::choice::crs_of;
use crate::{Job, Scope, correcting};
use alidade_formats::from_wkt;
use alidade_gis::crs::Transform;
use alidade_gis::editing::{Plane, with_corners};
use alidade_gis::geometry::Bounds;
use alidade_message::{Result, bail, count, error, msg};
use alidade_project::{Layer, Receipt, Select, Shapes, Table};
use geo_types::Coord;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Touching {
    // What the edit touches, when that is known.
    /// Internal.
    neighbours: Option<Vec<Neighbours>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Neighbours {
    layer: String,
    ids: Vec<u32>,
}

impl Touching {
    pub fn prepare(&mut self, scope: &mut Scope) -> Result<()> {
        self.neighbours.iter_mut().flatten().try_for_each(|them| correcting::layer(scope, &mut them.layer).map(drop))
    }

    /// The layer's own features that may lie in a window. Unless they were named, it takes a look at every shape.
    pub fn near(&self, job: &mut Job, layer: &Layer, window: Bounds) -> Result<Table> {
        match &self.neighbours {
            None => features_in(job, layer, window),
            Some(all) => {
                let own = all.iter().filter(|them| them.layer == layer.name).flat_map(|them| &them.ids);
                job.load_features(layer, &own.copied().collect::<Vec<_>>(), Select::GEOMETRY)
            }
        }
    }

    /// `edited`, and after it the polygons that have one of `corners` on a border, with a vertex there.
    pub fn with_neighbours(
        &self,
        edited: &Table,
        corners: &[Coord],
        job: &mut Job,
        layer: &Layer,
        receipt: &mut Receipt,
    ) -> Result<Table> {
        let (mut ids, mut shapes) = (edited.ids.clone(), edited.shapes().cloned().unwrap_or_default());
        let plane = Plane::new(crs_of(layer)?)?;
        let near = match corners.is_empty() {
            true => Table::default(),
            false => self.near(job, layer, plane.around(Bounds::of(corners)))?,
        };
        let mut done: BTreeSet<u32> = ids.iter().copied().collect();
        for (&id, shape) in near.ids.iter().zip(near.shapes().into_iter().flat_map(Shapes::iter)) {
            let Some(shape) = shape.filter(|_| done.insert(id)) else { continue };
            if let Some(shared) = with_corners(shape, corners, &plane)? {
                ids.push(id);
                shapes.push(shared.get(0));
            }
        }
        if ids.len() > edited.len() {
            let neighbours = count(ids.len() - edited.len(), "neighbour", "neighbours");
            receipt
                .notes
                .push(msg!("The border's new vertices were also given to {neighbours}.", neighbours = neighbours));
        }
        Ok(Table { ids, geometry: Some((shapes, crs_of(layer)?.clone())), ..Table::default() })
    }

    /// Moves places from WGS84 into the layer. One on a vertex of a neighbour, or of `own`, becomes that vertex.
    pub fn place(&self, places: &mut [Coord], job: &mut Job, layer: &Layer, own: &Shapes) -> Result<()> {
        let (crs, plane) = (crs_of(layer)?, Plane::new(crs_of(layer)?)?);
        for at in places.iter_mut() {
            *at = plane.place(*at)?;
        }
        if places.is_empty() {
            return Ok(());
        }
        let mut tables = vec![self.near(job, layer, plane.around(Bounds::of(places)))?];
        for them in self.neighbours.iter().flatten().filter(|them| them.layer != layer.name) {
            let other = job.layer(&them.layer)?;
            if Transform::new(crs_of(&other)?, crs)?.is_identity() {
                tables.push(job.load_features(&other, &them.ids, Select::GEOMETRY)?);
            }
        }
        let all = || tables.iter().filter_map(Table::shapes).chain([own]).flat_map(Shapes::iter).flatten();
        let boxes: Vec<Bounds> = all().map(|shape| plane.around(Bounds::of(shape.vertices()))).collect();
        let shapes: Vec<_> = all().zip(boxes).collect();
        for at in places {
            let here = Bounds::at(*at);
            *at = plane.stick(*at, shapes.iter().filter(|(_, bounds)| bounds.meets(&here)).map(|(shape, _)| *shape))?;
        }
        Ok(())
    }
}

/// The features whose boxes meet a window, with their geometry. It holds one decoded chunk at a time.
pub fn features_in(job: &mut Job, layer: &Layer, window: Bounds) -> Result<Table> {
    job.chunks.require(&[(&layer.data, Select::GEOMETRY)])?;
    let (mut rows, mut first) = (Vec::new(), 0);
    let pieces = layer.data.geometry.as_ref().map(|geometry| job.chunks.pieces(geometry.chunks)).transpose()?;
    for piece in pieces.unwrap_or_default() {
        for (row, shape) in job.chunks.shapes_piece(piece)?.iter().enumerate() {
            rows.extend(shape.filter(|shape| Bounds::of(shape.vertices()).meets(&window)).map(|_| first + row));
        }
        first += piece.rows;
    }
    job.chunks.load_rows(&layer.data, &rows, Select::GEOMETRY)
}

/// One row that has a vertex.
pub fn read_wkt(text: &str) -> Result<Shapes> {
    let (shapes, code) = from_wkt(text).filter(|(shapes, _)| !shapes.vertices().is_empty()).ok_or_else(|| {
        error!(
            "invalid_arguments",
            "The geometry is not WKT, such as POINT(10 50), LINESTRING(10 50, 11 51) or POLYGON((10 50, 11 50, 11 51, 10 50))."
        )
    })?;
    if code.is_some_and(|code| code != 4326) {
        bail!("invalid_arguments", "Give WGS84 degrees, whatever the layer's coordinate system.");
    }
    Ok(shapes)
}
