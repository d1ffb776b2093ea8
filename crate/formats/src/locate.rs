//! Where on Earth the layers of a file lie: their CRS, and which axis comes first.

use crate::tally::Tally;
use crate::{File, FileLayer};
use alidade_message::{Error, Result, error, msg, private};
use alidade_project::{Crs, Shapes};
use geo_types::Coord;

/// Gives each layer its CRS, or refuses with `needs_crs` or `swapped_axes`.
///
/// `crs` and `swap_axes` answer those refusals, so each goes to the layers that raise the question. When none does,
/// it is an instruction, and goes to all.
pub fn locate(
    layers: &mut [FileLayer],
    files: &[File],
    crs: Option<&Crs>,
    swap_axes: Option<bool>,
    resolve: &mut dyn FnMut(&str) -> Result<Crs>,
) -> Result<()> {
    let mut doubts = Vec::new();
    for layer in layers.iter_mut() {
        let declared = layer.crs.as_deref().map_or(Ok(Crs::wgs84()), &mut *resolve);
        doubts.push(match (&mut layer.table.geometry, declared) {
            (None, _) => None,
            (Some(_), Err(error)) if error.kind != "unknown_crs" && crs.is_none() => return Err(error),
            (Some(_), Err(error)) => Some(Doubt::Unknown(error)),
            (Some((shapes, own)), Ok(declared)) => {
                *own = declared;
                Doubt::of(shapes, own)
            }
        });
    }
    let asks_crs = |doubt: &Option<Doubt>| matches!(doubt, Some(Doubt::Unknown(_) | Doubt::NotDegrees(_)));
    let asks_swap = |doubt: &Option<Doubt>| matches!(doubt, Some(Doubt::Swapped(_)));
    let (any_crs, any_swap) = (doubts.iter().any(asks_crs), doubts.iter().any(asks_swap));
    for (layer, doubt) in layers.iter_mut().zip(doubts) {
        let crs = crs.filter(|_| asks_crs(&doubt) || !any_crs);
        let swap = swap_axes.filter(|_| asks_swap(&doubt) || !any_swap);
        settle(layer, doubt, crs, swap).map_err(|error| files[layer.file].refusal(error))?;
    }
    Ok(())
}

/// Why a layer cannot be placed as it stands. A tally counts the rows that are off the globe.
enum Doubt {
    Unknown(Error),
    NotDegrees(Tally),
    Swapped(Tally),
    /// Most rows are fine.
    Strays(Tally),
}

impl Doubt {
    fn of(shapes: &Shapes, crs: &Crs) -> Option<Doubt> {
        if !crs.is_geographic() || shapes.vertices().iter().all(is_on_globe) {
            return None;
        }
        let mut strays = Tally::default();
        (0..shapes.len()).filter(|&row| stray_in(shapes, row).is_some()).for_each(|row| strays.add(row));
        Some(if shapes.vertices().iter().all(|at| at.y.abs() <= 360.0 && is_on_globe(&Coord { x: at.y, y: at.x })) {
            Doubt::Swapped(strays)
        } else if are_few(strays, shapes) {
            Doubt::Strays(strays)
        } else {
            Doubt::NotDegrees(strays)
        })
    }
}

/// Maps repeat the world sideways, and rounding leaves the poles a hair beyond 90.
fn is_on_globe(at: &Coord) -> bool {
    at.x.abs() <= 720.0 && at.y.abs() <= 90.001
}

fn stray_in(shapes: &Shapes, row: usize) -> Option<&Coord> {
    shapes.get(row)?.vertices().iter().find(|at| !is_on_globe(at))
}

/// Rows at 0, 0 fit any CRS, so they do not vouch for degrees.
fn are_few(strays: Tally, shapes: &Shapes) -> bool {
    let placed = shapes.iter().flatten().filter(|shape| shape.vertices().iter().any(|at| *at != Coord::zero()));
    strays.rows * 2 < placed.count()
}

fn settle(layer: &mut FileLayer, mut doubt: Option<Doubt>, given: Option<&Crs>, swap: Option<bool>) -> Result<()> {
    let FileLayer { table, receipt, point_fields, crs: declared, if_no_crs, .. } = layer;
    let Some((shapes, crs)) = &mut table.geometry else { return Ok(()) };
    if let Some(given) = given {
        if declared.is_some() && given != crs {
            receipt.notes.push(msg!("{crs} was used in place of the CRS that the file declares.", crs = &given.id));
        }
        if !given.is_geographic() && !shapes.vertices().is_empty() && shapes.vertices().iter().all(is_on_globe) {
            receipt.warnings.push(msg!("The coordinates look like degrees, yet {crs} is projected.", crs = &given.id));
        }
        *crs = given.clone();
    } else if let Some(Doubt::Unknown(error)) = doubt {
        return Err(Error::new("needs_crs", error.into_message()).then(msg!("Say which coordinate system it is in.")));
    }
    if swap == Some(true) {
        shapes.vertices_mut().iter_mut().for_each(|at| *at = Coord { x: at.y, y: at.x });
        if let Some(Ok([x, y])) = point_fields.map(|fields| table.fields.get_disjoint_mut(fields)) {
            std::mem::swap(&mut x.column, &mut y.column);
        }
        receipt.notes.push(msg!("The two coordinates were swapped."));
    }
    if given.is_some() || swap == Some(true) {
        doubt = Doubt::of(shapes, crs);
    }
    let unsaid = if_no_crs.take().filter(|_| declared.is_none() && given.is_none());
    let (error, strays) = match doubt {
        None | Some(Doubt::Unknown(_)) => {
            let assumed = msg!("The coordinates fit longitude and latitude, so WGS84 was assumed.");
            receipt.warnings.extend(unsaid.map(|cause| cause.then(assumed)));
            return Ok(());
        }
        Some(Doubt::Swapped(strays)) if swap.is_none() || !are_few(strays, shapes) => (
            error!(
                "swapped_axes",
                "Latitudes are out of range: longitude and latitude look swapped. Say whether to swap them."
            ),
            strays,
        ),
        Some(Doubt::NotDegrees(strays)) => {
            let ask =
                msg!("The coordinates are not longitude and latitude. Say which coordinate system (CRS) they are in.");
            (Error::new("needs_crs", if let Some(cause) = unsaid { cause.then(ask) } else { ask }), strays)
        }
        // The numbers stay in their columns, so nothing is lost.
        Some(Doubt::Strays(strays) | Doubt::Swapped(strays)) if point_fields.is_some() => {
            let mut kept = Shapes::default();
            (0..shapes.len()).for_each(|row| kept.push(shapes.get(row).filter(|_| stray_in(shapes, row).is_none())));
            *shapes = kept;
            strays.report(&mut receipt.warnings, msg!("Rows whose coordinates are out of range have no geometry."));
            return Ok(());
        }
        Some(Doubt::Strays(strays) | Doubt::Swapped(strays)) => {
            (error!("invalid_file", "Some coordinates are out of range for longitude and latitude."), strays)
        }
    };
    let at = stray_in(shapes, strays.first).copied().unwrap_or_default();
    Err(error.then(msg!(
        "Row {row} has x {x} and y {y}.",
        row = strays.first + 1,
        x = private(at.x),
        y = private(at.y)
    )))
}
