//! One place by its name: the candidates, and one of them as a layer.

use super::photon::{self, Place};
use super::{OSM_CREDIT, claim_output};
use crate::web::UNTRUSTED;
use crate::{Job, Outcome, Report, ResultTable, Safety, Scope, Tool};
use alidade_message::{Message, Result, bail, count, msg, private};
use alidade_project::{Column, Crs, FieldType, Project, Receipt, Shapes, Table, Value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

pub struct FindPlace;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Query {
    /// A place's name or an address, with its town and country.
    query: String,
}

impl Tool for FindPlace {
    const NAME: &str = "find_place";
    const DESCRIPTION: &str = "List the places that fit a name or address, with position and box, once approved.";
    const SAFETY: Safety = Safety::Read;
    const NETWORK: bool = true;
    const ESSENTIAL: bool = false;
    type Args = Query;

    fn prepare(args: &mut Query, scope: &mut Scope) -> Result<Message> {
        photon::check(&mut args.query)?;
        Ok(msg!("Look up \"{query}\" at {host}", query = &args.query, host = photon::host(scope.environment)))
    }

    fn run(args: Query, job: &mut Job) -> Result<Report> {
        let row = |(at, place): (usize, &Place)| {
            let [lon, lat] = place.position();
            let kind = &place.properties.osm_value;
            vec![json!(at + 1), json!(place.label()), json!(kind), json!(lon), json!(lat), json!(place.bbox())]
        };
        let rows: Vec<_> = photon::candidates(job, &args.query)?.iter().enumerate().map(row).collect();
        let columns = ["candidate", "place", "kind", "lon", "lat", "bbox"].map(String::from).into();
        let table = Some(ResultTable { columns, total_rows: rows.len(), rows, show: false });
        Ok(Report { table, ..Report::default() }.fact("notice", UNTRUSTED).fact("credit", OSM_CREDIT))
    }
}

pub struct GeocodePlace;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// A place's name or an address, with its town and country.
    query: String,
    /// Which of find_place's candidates. By default the first.
    #[schemars(range(min = 1))]
    candidate: Option<usize>,
    /// The new layer's name.
    output: Option<String>,
}

impl Tool for GeocodePlace {
    const NAME: &str = "geocode_place";
    const DESCRIPTION: &str = "Add one place or address as a point layer, once approved.";
    const SAFETY: Safety = Safety::Write;
    const NETWORK: bool = true;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        photon::check(&mut args.query)?;
        Ok(msg!(
            "Look up \"{query}\" at {host}, to make \"{output}\"",
            query = &args.query,
            host = photon::host(scope.environment),
            output = claim_output(&mut args.output, &args.query, scope)?
        ))
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        let places = photon::candidates(job, &args.query)?;
        let Some(place) = places.get(args.candidate.unwrap_or(1).saturating_sub(1)) else {
            bail!("no_match", "Only {found} came back.", found = count(places.len(), "candidate", "candidates"));
        };
        let mut shapes = Shapes::default();
        shapes.push_point(place.position().into());
        let mut table = Table::with_shapes(shapes, Crs::wgs84());
        let name = place.properties.name.as_ref().unwrap_or(&args.query);
        let (label, id) = (place.label(), place.osm_id());
        for (field, text) in
            [("name", name.as_str()), ("match", &label), ("match_level", place.level()), ("match_osm", &id)]
        {
            table.add_field(field, Column::from_values(FieldType::Text, [Value::Text(text)]));
        }
        let layer = job.write_layer(&args.output.unwrap_or_default(), &table, vec![OSM_CREDIT.into()])?;
        let notes = vec![msg!("It matched {place}.", place = private(label))];
        let receipt = Receipt { rows_out: Some(1), notes, ..Receipt::default() };
        Ok(Report::from(receipt).fact("layer", &*layer.name).fact("candidates", places.len()))
    }

    fn delivered(args: &Args, outcome: &Outcome, project: &Project) -> bool {
        args.output.as_ref().and_then(|name| outcome.wrote(name, project)).is_some_and(|data| data.rows == 1)
    }
}
