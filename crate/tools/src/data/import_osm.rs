use super::download::{self, configured};
use super::osm_query::{Area, filters, query};
use super::photon::{self, Place};
use super::{OSM_CREDIT, checked_box, claim_output, existing_layer, osm_features};
use crate::web::{escape, host_of};
use crate::{Environment, Job, Outcome, Report, Safety, Scope, Tool};
use alidade_gis::crs::wrap_longitude;
use alidade_message::{Message, Result, bail, list, msg, private};
use alidade_project::{Project, Receipt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const PUBLIC_SERVER: &str = "https://overpass-api.de/api/interpreter";

pub struct ImportOsm;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// Each is key, key=value, key=one|other or key!=value. A feature has to fit all of them.
    #[schemars(length(min = 1))]
    tags: Vec<String>,
    /// Fitting any one of the tags is enough.
    any: Option<bool>,
    /// Within the boundary of this town, district or park. Give one of place, layer, view and bbox.
    place: Option<String>,
    /// Within this layer's extent.
    layer: Option<String>,
    /// Within what the map shows.
    view: Option<bool>,
    /// Within west, south, east, north.
    bbox: Option<Vec<f64>>,
    geometry: Option<Geometry>,
    /// The new layer's name.
    output: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Geometry {
    /// As mapped, which is the default.
    All,
    /// Every feature as one point, at its centre.
    Points,
    /// Only the lines.
    Lines,
    /// Only the areas.
    Polygons,
}

impl Tool for ImportOsm {
    const NAME: &str = "import_osm";
    const DESCRIPTION: &str = "Add the OpenStreetMap features that have some tags in an area, once approved.";
    const SAFETY: Safety = Safety::Write;
    const NETWORK: bool = true;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        filters(&args.tags, args.any == Some(true))?;
        args.settle_area(scope)?;
        let usual = args.tags[0].split('=').map(str::trim).rfind(|word| *word != "*").unwrap_or_default();
        let output = claim_output(&mut args.output, &usual.replace('|', ", "), scope)?;
        let (host, tags) = (host_of(&server(scope.environment)), list(&args.tags));
        Ok(match &args.place {
            Some(place) => msg!(
                "Look up \"{place}\" at {geocoder}, and ask {host} for {tags} there, to make \"{output}\"",
                place = place,
                geocoder = photon::host(scope.environment),
                host = host,
                tags = tags,
                output = output
            ),
            None => msg!(
                "Ask {host} for {tags} in the box {bbox}, to make \"{output}\"",
                host = host,
                tags = tags,
                bbox = list(args.bbox.iter().flatten().map(private)),
                output = output
            ),
        })
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        let mut report = Report::default();
        let area = match &args.place {
            Some(place) => boundary(job, place, &mut report)?,
            None => Area::Box(checked_box(args.bbox.as_deref().unwrap_or_default())?),
        };
        let server = server(job.environment);
        let query =
            query(&filters(&args.tags, args.any == Some(true))?, &area, args.geometry == Some(Geometry::Points));
        let answer = download::overpass(job, &format!("{server}?data={}", escape(&query)))?;
        let elements = osm_features::elements(&answer, &host_of(&server))?;
        let dimension = match args.geometry {
            Some(Geometry::Lines) => Some(1),
            Some(Geometry::Polygons) => Some(2),
            _ => None,
        };
        let table = osm_features::table(elements, dimension, &mut report.receipt);
        if table.is_empty() {
            let none = msg!("OpenStreetMap has no such feature there, so no layer was made. Check the tags' spelling.");
            let Receipt { notes, warnings, .. } = report.receipt;
            return Err(alidade_message::Error::new(
                "no_match",
                notes.into_iter().chain(warnings).fold(none, Message::then),
            ));
        }
        report.receipt.rows_out = Some(table.len());
        let layer = job.write_layer(&args.output.unwrap_or_default(), &table, vec![OSM_CREDIT.into()])?;
        let kinds: Vec<_> = layer.data.geometry.iter().flat_map(|it| &it.kinds).map(|kind| kind.name()).collect();
        let fields: Vec<_> = table.fields.iter().take(30).map(|field| field.name.as_str()).collect();
        Ok(report.fact("layer", &*layer.name).fact("geometry", kinds).fact("commonest_fields", fields))
    }

    fn delivered(args: &Args, outcome: &Outcome, project: &Project) -> bool {
        let written = args.output.as_ref().and_then(|name| outcome.wrote(name, project));
        written.is_some_and(|data| Some(data.rows) == outcome.report.receipt.rows_out)
    }
}

impl Args {
    /// Turns a layer or the view into a box, so that the person approves the very numbers that are sent.
    fn settle_area(&mut self, scope: &mut Scope) -> Result<()> {
        let (layer, is_view) = (self.layer.take(), self.view.take() == Some(true));
        let extent = match (&mut self.place, layer, is_view, &self.bbox) {
            (Some(place), None, false, None) => return photon::check(place),
            (None, None, false, Some(bbox)) => return checked_box(bbox).map(drop),
            (None, None, true, None) => match scope.environment.view {
                Some(view) => view,
                None => bail!("no_map", "No map is attached, so there is no view. Give a place, a layer or a bbox."),
            },
            (None, Some(mut name), false, None) => {
                let layer = existing_layer(&mut name, scope)?;
                // The result does not go stale with the layer: the box is what was asked for.
                scope.reads.pop();
                match layer.data.geometry.as_ref().and_then(|geometry| geometry.extent) {
                    Some(extent) => extent.view,
                    None => bail!("no_geometry", "Layer \"{name}\" has no geometry, and so no extent.", name = name),
                }
            }
            _ => bail!("invalid_arguments", "Give exactly one of place, layer, view and bbox."),
        };
        // Outwards to about a metre, which also gives a single point some room.
        let down = |degrees: f64, least: f64| ((degrees * 1e5).ceil() - 1.0).max(least * 1e5) / 1e5;
        let [west, south, east, north] = extent;
        let east = if east > 180.0 { wrap_longitude(east) } else { east };
        let bbox = [down(west, -180.0), down(south, -90.0), -down(-east, -180.0), -down(-north, -90.0)];
        self.bbox = Some(checked_box(&bbox)?.into());
        Ok(())
    }
}

fn server(environment: &Environment) -> String {
    match configured(&environment.overpass_url) {
        None => PUBLIC_SERVER.into(),
        Some(server) if server.ends_with("/interpreter") => server.into(),
        Some(server) if server.ends_with("/api") => format!("{server}/interpreter"),
        Some(server) => format!("{server}/api/interpreter"),
    }
}

/// The best candidate that has an inside.
fn boundary(job: &mut Job, name: &str, report: &mut Report) -> Result<Area> {
    let places = photon::candidates(job, name)?;
    let has_inside = |place: &Place| {
        let is_line = ["highway", "railway", "waterway", "route"].contains(&place.properties.osm_key.as_str());
        place.element().0 != "node" && !is_line
    };
    let Some(rank) = places.iter().position(has_inside) else {
        bail!(
            "no_area",
            "OpenStreetMap has {place} as a point or a line, with no boundary. Give a box instead.",
            place = private(places[0].label())
        );
    };
    report.receipt.notes.push(msg!("The area is {place}.", place = private(places[rank].label())));
    if rank > 0 {
        report.doubt = Some(msg!(
            "The best match, {place}, has no boundary, so a later one was used.",
            place = private(places[0].label())
        ));
    }
    let (kind, id) = places[rank].element();
    Ok(Area::Inside(kind, id))
}
