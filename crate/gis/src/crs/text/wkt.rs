//! Reads WKT: the OGC's versions 1 and 2, and Esri's.

use super::tree::Node;
use super::{Stated, helmert, not_on_the_map, unreadable};
use crate::crs::definition::{Datum, Definition, Label, Projection, Unit, seven};
use crate::crs::methods::{Slot, plain};
use crate::crs::parameter;
use alidade_message::Result;

const GEOGRAPHIC: &[&str] =
    &["GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS", "GEODETICCRS", "BASEGEOGCRS", "BASEGEODCRS", "GEOCCS"];
const PROJECTED: &[&str] = &["PROJCS", "PROJCRS", "PROJECTEDCRS"];
const VERTICAL: &[&str] = &["VERT_CS", "VERTCS", "VERTCRS", "VERTICALCRS"];
const UNIT: &[&str] = &["UNIT", "LENGTHUNIT", "ANGLEUNIT", "SCALEUNIT"];

pub fn read(text: &str) -> Result<Stated> {
    let nodes = Node::parse(text)?;
    let root = nodes.first().ok_or_else(|| unreadable("it is empty"))?;
    let parts = if root.is(&["COMPD_CS", "COMPOUNDCRS", "COORDINATEMETADATA"]) { &root.children } else { &nodes };
    let first = parts.first().ok_or_else(|| unreadable("it has no parts"))?;
    let vertical = parts.iter().map(unbound).find(|part| part.is(VERTICAL));
    let mut definition = horizontal(unbound(first))?;
    if let Some(shift) = first.child(&["ABRIDGEDTRANSFORMATION"]) {
        let target = first.child(&["TARGETCRS"]).and_then(|target| target.children.first());
        let is_to_wgs84 = target.is_some_and(|target| plain(target.text(0)).starts_with("wgs84"));
        // These have fixed units, and name none.
        let parameters = shift.all(&["PARAMETER"]).filter_map(|parameter| {
            let per_unit = if parameter.text(0).contains("otation") { 3600.0 } else { 1.0 };
            Some((parameter.text(0).to_owned(), parameter.number(1).ok()? / per_unit))
        });
        definition.datum.own_shift = helmert(shift.require(&["METHOD"])?.text(0), parameters).filter(|_| is_to_wgs84);
        definition.datum.has_grid = shift.child(&["PARAMETERFILE"]).is_some();
    }
    Ok(Stated { definition, heights: vertical.map(|vertical| vertical.text(0).into()) })
}

/// The system itself, where it comes bound to a shift.
fn unbound(node: &Node) -> &Node {
    node.child(&["SOURCECRS"]).and_then(|source| source.children.first()).unwrap_or(node)
}

fn label(node: &Node) -> Label {
    let key = node.child(&["AUTHORITY", "ID"]).map(|id| Label::key_of(id.text(0), id.text(1)));
    Label::new(&key.unwrap_or_default(), node.text(0), "")
}

/// The name and size of the unit that a node, or else its first axis, has.
fn unit(node: &Node) -> Result<Option<(&str, f64)>> {
    let unit = node.child(UNIT).or_else(|| node.child(&["AXIS"])?.child(UNIT));
    unit.map(|unit| Ok((unit.text(0), unit.number(1)?))).transpose()
}

fn angle_unit(node: &Node) -> Result<Option<Unit>> {
    Ok(unit(node)?.map(|(name, radians)| Unit::angle(name, radians.to_degrees())))
}

fn horizontal(node: &Node) -> Result<Definition> {
    let is_projected = node.is(PROJECTED);
    let base = if is_projected { node.require(GEOGRAPHIC)? } else { node };
    // A rotated pole is written as a geographic system with a conversion.
    if !base.is(GEOGRAPHIC) || node.child(&["DERIVINGCONVERSION"]).is_some() {
        return Err(not_on_the_map(node.text(0)));
    }
    let is_geocentric = node.is(&["GEOCCS"]) || base.child(&["CS"]).is_some_and(|cs| plain(cs.text(0)) == "cartesian");
    let angle = angle_unit(base)?.filter(|_| !is_geocentric).unwrap_or(Unit::angle("", 1.0));
    let projection = match is_projected {
        true => Some(projection(node, &angle)?),
        false => is_geocentric.then(|| Projection::named("geocentric", Unit::length("", 1.0))),
    };
    let mut definition = Definition::new(label(node), label(base), datum(base)?, angle, projection);
    let directions: Vec<_> = node.all(&["AXIS"]).take(2).map(|axis| plain(axis.text(1))).collect();
    definition.point_axes(&directions);
    Ok(definition)
}

fn datum(base: &Node) -> Result<Datum> {
    let node = base.require(&["DATUM", "ENSEMBLE", "GEODETICDATUM", "TRF"])?;
    let ellipsoid = node.require(&["SPHEROID", "ELLIPSOID"])?;
    let mut datum = Datum {
        label: label(node),
        ellipsoid: label(ellipsoid),
        radius: ellipsoid.number(1)? * unit(ellipsoid)?.map_or(1.0, |unit| unit.1),
        inverse_flattening: ellipsoid.number(2)?,
        has_grid: node.child(&["EXTENSION"]).is_some_and(|grids| grids.text(1) != "@null"),
        own_shift: node.child(&["TOWGS84"]).map(Node::numbers).transpose()?.and_then(|shift| seven(&shift)),
        ..Datum::default()
    };
    match base.child(&["PRIMEM", "PRIMEMERIDIAN"]) {
        Some(meridian) => datum
            .set_meridian(meridian.text(0), meridian.number(1)? * angle_unit(meridian)?.map_or(1.0, |unit| unit.size)),
        None => datum.set_meridian("", 0.0),
    }
    Ok(datum)
}

fn projection(node: &Node, angle: &Unit) -> Result<Projection> {
    let conversion = node.child(&["CONVERSION"]).unwrap_or(node);
    let (unit_name, metres) = unit(node)?.unwrap_or(("", 1.0));
    let method = conversion.require(&["PROJECTION", "METHOD"])?.text(0);
    let mut projection = Projection::named(method, Unit::length(unit_name, metres));
    let proj = node.child(&["EXTENSION"]).map_or("", |extension| extension.text(1));
    let mut is_on_sphere = parameter(proj, "b") == Some("6378137");
    if plain(method) == "behrmann" {
        projection.set(Slot::Parallel, 30.0);
    }
    let mut mirror = [1.0, 1.0];
    for given in conversion.all(&["PARAMETER"]) {
        let (name, value) = (given.text(0), given.number(1)?);
        match (projection.slot_of(name), &*plain(name)) {
            (Some(Slot::Scale), _) => projection.set(Slot::Scale, value * unit(given)?.map_or(1.0, |unit| unit.1)),
            (Some(slot), _) if slot.is_length() => {
                let own = unit(given)?.map(|(name, metres)| Unit::length(name, metres).size);
                projection.set(slot, value * own.unwrap_or(projection.unit.size));
            }
            (Some(slot), _) => projection.set(slot, value * angle_unit(given)?.map_or(angle.size, |unit| unit.size)),
            (None, "xscale") => mirror[0] = value,
            (None, "yscale") => mirror[1] = value,
            (None, "semiminor") => is_on_sphere = value == 6_378_137.0,
            (None, "semimajor") => {}
            (None, _) => projection.take(name, value),
        }
    }
    match projection.code() {
        9804 if is_on_sphere => projection.become_method(1024),
        // Esri mirrors and turns Krovak's axes to have them point east and north.
        9819 if mirror == [-1.0, 1.0] && projection.get(Slot::Skew) == 90.0 => {
            projection.set(Slot::Skew, 0.0);
            projection.become_method(1041);
        }
        _ if mirror != [1.0, 1.0] => projection.refuse("mirrored axes"),
        _ => {}
    }
    Ok(projection)
}
