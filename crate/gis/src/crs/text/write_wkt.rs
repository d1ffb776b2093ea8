//! Writes WKT 1, as GDAL does and as Esri does.

use super::rounded;
use crate::crs::definition::{Definition, Label, Projection, WGS84_DATUM, joined};
use crate::crs::methods::{Method, Parameter, Slot};
use std::fmt::Write;

pub fn ogc_wkt(definition: &Definition) -> String {
    let Definition { datum, angle, base, .. } = definition;
    let datum_name = if datum.label.key == WGS84_DATUM { "WGS_1984".into() } else { underscored(&datum.label.name) };
    let shift = datum.own_shift.map_or(String::new(), |shift| format!(",TOWGS84[{}]", joined(&shift)));
    let axes = definition.axes().into_iter().map(|axis| {
        let name = axis.name.strip_prefix("Geodetic l").map_or(axis.name.clone(), |rest| format!("L{rest}"));
        format!(",AXIS[{},{}]", quoted(&name), axis.direction.to_uppercase())
    });
    let axes: String = axes.collect();
    let geographic = format!(
        "GEOGCS[{},DATUM[{},SPHEROID[{},{},{}]{shift}{}],PRIMEM[{},{}],UNIT[{},{}]{}{}]",
        quoted(&base.name),
        quoted(&datum_name),
        quoted(&datum.ellipsoid.name),
        datum.radius,
        datum.inverse_flattening,
        authority(&datum.label),
        quoted(&datum.meridian_name),
        datum.meridian,
        quoted(&angle.name),
        rounded(angle.size.to_radians()),
        if definition.projection.is_some() { "" } else { &axes },
        authority(if definition.projection.is_some() { base } else { &definition.label }),
    );
    let Some(projection @ Projection { method: Ok(method), unit, .. }) = &definition.projection else {
        return geographic;
    };
    // GDAL takes the EPSG's own names where WKT 1 has none.
    let pick = |ogc: &'static str, epsg: &'static str| if method.ogc.is_empty() { epsg } else { ogc };
    let mut wkt = format!("PROJCS[{},{geographic}", quoted(&definition.label.name));
    _ = write!(wkt, ",PROJECTION[\"{}\"]", pick(method.ogc, method.name));
    for parameter in method.parameters {
        let value = in_own_unit(definition, projection, parameter.slot);
        _ = write!(wkt, ",PARAMETER[\"{}\",{value}]", pick(parameter.ogc, parameter.name));
    }
    _ = write!(wkt, ",UNIT[{},{}]{axes}", quoted(&unit.name), rounded(unit.size));
    if method.code == 1024 {
        let [lon_0, x_0, y_0] = [Slot::Longitude, Slot::Easting, Slot::Northing].map(|slot| projection.get(slot));
        let unit = if unit.size == 1.0 { "+units=m".into() } else { format!("+to_meter={}", unit.size) };
        _ = write!(
            wkt,
            ",EXTENSION[\"PROJ4\",\"+proj=merc +a=6378137 +b=6378137 +lat_ts=0 +lon_0={lon_0} +x_0={x_0} +y_0={y_0} \
             +k=1 {unit} +nadgrids=@null +wktext +no_defs\"]"
        );
    }
    wkt + &authority(&definition.label) + "]"
}

/// For a `.prj` file. A method that Esri has no word for is written as GDAL would read it.
pub fn esri_wkt(definition: &Definition) -> String {
    let Definition { datum, angle, base, .. } = definition;
    let name = |label: &Label, prefix: &str| match underscored(&label.name) {
        _ if !label.esri.is_empty() => quoted(&label.esri),
        name if name.starts_with(prefix) => quoted(&name),
        name => quoted(&format!("{prefix}{name}")),
    };
    // Esri's programs pass over a shift, which the others need.
    let shift = datum.own_shift.map_or(String::new(), |shift| format!(",TOWGS84[{}]", joined(&shift)));
    let geographic = format!(
        "GEOGCS[{},DATUM[{},SPHEROID[{},{:?},{:?}]{shift}],PRIMEM[{},{:?}],UNIT[{},{:?}]]",
        name(base, "GCS_"),
        name(&datum.label, "D_"),
        name(&datum.ellipsoid, ""),
        datum.radius,
        datum.inverse_flattening,
        quoted(&datum.meridian_name),
        datum.meridian,
        quoted(angle.esri_name()),
        rounded(angle.size.to_radians()),
    );
    let Some(projection @ Projection { method: Ok(method), unit, .. }) = &definition.projection else {
        return geographic;
    };
    let is_turned = definition.unshifted_proj().is_ok_and(|proj| proj.contains("+axis="));
    if method.esri.is_empty() || (is_turned && !matches!(method.code, 9808 | 9819)) {
        return ogc_wkt(definition);
    }
    let (method, parameters) = as_esri_has_it(definition, projection, method);
    let mut wkt = format!("PROJCS[{},{geographic},PROJECTION[\"{method}\"]", name(&definition.label, ""));
    parameters.iter().for_each(|(name, value)| _ = write!(wkt, ",PARAMETER[\"{name}\",{value:?}]"));
    wkt + &format!(",UNIT[{},{:?}]]", quoted(unit.esri_name()), rounded(unit.size))
}

fn as_esri_has_it(
    definition: &Definition,
    projection: &Projection,
    method: &Method,
) -> (&'static str, Vec<(&'static str, f64)>) {
    let value = |slot| in_own_unit(definition, projection, slot);
    let mut parameters: Vec<&Parameter> = method.parameters.iter().collect();
    let order = [Slot::Easting, Slot::Northing, Slot::Longitude, Slot::Parallel, Slot::SecondParallel, Slot::Scale];
    parameters.sort_by_key(|parameter| order.iter().position(|slot| *slot == parameter.slot).unwrap_or(order.len()));
    let mut given: Vec<_> = parameters.iter().map(|parameter| (parameter.esri, value(parameter.slot))).collect();
    let mut name = method.esri;
    match method.code {
        9801 => given.insert(3, ("Standard_Parallel_1", value(Slot::Latitude))),
        // Esri would give a negative scale, which GDAL refuses.
        9808 => name = method.ogc,
        9806 => given.insert(3, ("Scale_Factor", 1.0)),
        9829 if value(Slot::Parallel) < 0.0 => name = "Stereographic_South_Pole",
        1024 => given.splice(3.., [("Standard_Parallel_1", 0.0), ("Auxiliary_Sphere_Type", 0.0)]).for_each(drop),
        9804 => {
            let (datum, scale) = (&definition.datum, projection.get(Slot::Scale));
            let e2 = 1.0 - (datum.polar_radius() / datum.radius).powi(2);
            let parallel = ((1.0 - scale * scale).max(0.0) / (1.0 - e2 * scale * scale)).sqrt().asin().to_degrees();
            given.splice(3.., [("Standard_Parallel_1", rounded(parallel / definition.angle.size))]).for_each(drop);
        }
        9812 | 9815 if value(Slot::Azimuth) == value(Slot::Skew) => {
            given.retain(|(name, _)| *name != "XY_Plane_Rotation");
            name = match method.code {
                9812 => "Hotine_Oblique_Mercator_Azimuth_Natural_Origin",
                _ => "Hotine_Oblique_Mercator_Azimuth_Center",
            };
        }
        9819 => given.extend([("X_Scale", 1.0), ("Y_Scale", 1.0), ("XY_Plane_Rotation", 0.0)]),
        1041 => given.extend([("X_Scale", -1.0), ("Y_Scale", 1.0), ("XY_Plane_Rotation", 90.0)]),
        _ => {}
    }
    (name, given)
}

fn in_own_unit(definition: &Definition, projection: &Projection, slot: Slot) -> f64 {
    let unit = match slot {
        Slot::Scale => 1.0,
        _ if slot.is_length() => projection.unit.size,
        _ => definition.angle.size,
    };
    // The table's metres have 14 digits, so the last of a converted value would be noise.
    let value = projection.get(slot) / unit;
    if unit == 1.0 { rounded(value) } else { format!("{value:.12e}").parse().unwrap_or(value) }
}

fn authority(label: &Label) -> String {
    label
        .authority_and_code()
        .map_or(String::new(), |(authority, code)| format!(",AUTHORITY[\"{authority}\",\"{code}\"]"))
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "'"))
}

fn underscored(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric() && letter != '+');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}
