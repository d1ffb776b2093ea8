use super::{shapes_in, wrap_longitude};
use crate::geometry::{eastward, visit_simple};
use alidade_message::Result;
use alidade_project::{Crs, Extent, Table};

const NOTHING: (f64, f64) = (f64::INFINITY, f64::NEG_INFINITY);

/// Where a table's geometry lies in WGS84.
pub fn extent(table: &Table) -> Result<Option<Extent>> {
    if table.shapes().is_none_or(|shapes| shapes.vertices().is_empty()) {
        return Ok(None);
    }
    let shapes = shapes_in(table, &Crs::wgs84())?;
    let (mut across, mut up) = (NOTHING, NOTHING);
    for at in shapes.vertices() {
        include(&mut across, wrap_longitude(at.x));
        include(&mut up, at.y.clamp(-90.0, 90.0));
    }
    let mut cover = Cover([NOTHING; 360]);
    for shape in shapes.iter().flatten() {
        visit_simple(shape, &mut |dimension, part| {
            let path = if dimension == 2 { part.parts().next().unwrap_or(part) } else { part }.vertices();
            let Some(first) = path.first() else { return };
            if dimension == 0 {
                return path.iter().for_each(|at| cover.add(at.x, at.x));
            }
            let (mut span, mut turns) = ((first.x, first.x), 0.0);
            for (start, edge) in path.windows(2).enumerate() {
                let step = edge[1].x - edge[0].x;
                turns += eastward(path, start, dimension == 2) - step;
                include(&mut span, edge[1].x + turns);
            }
            cover.add(span.0, span.1);
        });
    }
    let (west, east) = cover.narrowest().unwrap_or(across);
    Ok(Some(Extent { bbox: [across.0, up.0, across.1, up.1], view: [west, up.0, east, up.1] }))
}

#[inline]
fn include(range: &mut (f64, f64), value: f64) {
    if value < range.0 {
        range.0 = value;
    }
    if value > range.1 {
        range.1 = value;
    }
}

/// The least and greatest longitude that is covered in each degree. It finds the widest gap without a sort.
struct Cover([(f64, f64); 360]);

impl Cover {
    fn add(&mut self, west: f64, east: f64) {
        let start = wrap_longitude(west);
        let end = if start == west { east } else { start + (east - west) };
        self.mark(start, end.min(180.0));
        if end > 180.0 + 1e-6 {
            self.mark(-180.0, (end - 360.0).min(180.0));
        }
    }

    fn mark(&mut self, west: f64, east: f64) {
        let degree = |longitude: f64| ((longitude + 180.0) as usize).min(359);
        for index in degree(west)..=degree(east) {
            include(&mut self.0[index], west.max(index as f64 - 180.0));
            include(&mut self.0[index], east.min(index as f64 - 179.0));
        }
    }

    fn narrowest(&self) -> Option<(f64, f64)> {
        let covered: Vec<_> = self.0.iter().filter(|range| range.0 <= range.1).collect();
        let plain = (covered.first()?.0, covered.last()?.1);
        let crossing = covered.windows(2).map(|pair| (pair[1].0, pair[0].1 + 360.0));
        Some(crossing.fold(plain, |best, next| if next.1 - next.0 < best.1 - best.0 - 1e-6 { next } else { best }))
    }
}
