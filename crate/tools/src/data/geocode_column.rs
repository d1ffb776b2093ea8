use super::photon::{self, Found, Lookup, Place};
use super::{OSM_CREDIT, checked_box, claim_output, existing_layer, tidy};
use crate::{Environment, Job, Outcome, Report, Safety, Scope, Tool};
use alidade_message::{Message, Result, bail, count, list, msg, private};
use alidade_project::{Column, Crs, FieldType, Project, Receipt, Select, Shapes, Table, Value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// The public server asks for a reasonable number of requests, and names none.
const MOST_FOR_PUBLIC_SERVER: usize = 2500;
const EXAMPLES: usize = 3;

pub struct GeocodeColumn;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    layer: String,
    /// The fields that make up the address, from street to country.
    #[schemars(length(min = 1))]
    fields: Vec<String>,
    /// Added to each address, such as "Leeds, UK".
    suffix: Option<String>,
    /// Match only within west, south, east, north.
    bbox: Option<Vec<f64>>,
    /// The most requests to make. 0 uses only the answers had so far, as after Stop.
    most_requests: Option<usize>,
    /// The new layer's name.
    output: Option<String>,
}

impl Tool for GeocodeColumn {
    const NAME: &str = "geocode_column";
    const DESCRIPTION: &str = "Make a point layer of a table's addresses or place names, under one approval.";
    const SAFETY: Safety = Safety::Write;
    const NETWORK: bool = true;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        let layer = existing_layer(&mut args.layer, scope)?;
        for name in &mut args.fields {
            *name = layer.field(name)?.name.clone();
        }
        args.suffix = args.suffix.as_deref().map(tidy).filter(|suffix| !suffix.is_empty());
        if args.bbox.as_deref().map(checked_box).transpose()?.is_some_and(|bbox| bbox[0] > bbox[2]) {
            bail!("invalid_arguments", "The geocoder takes no box across the antimeridian.");
        }
        let output = claim_output(&mut args.output, &format!("{} geocoded", layer.name), scope)?;
        let most = args.allowance(scope.environment).min(layer.data.rows);
        if most == 0 {
            return Ok(msg!("Make \"{output}\" from the addresses that were looked up so far", output = output));
        }
        let sent = [
            Some(msg!(
                "each distinct value of {fields} in \"{layer}\"",
                fields = list(&args.fields),
                layer = &layer.name
            )),
            args.suffix.as_ref().map(|suffix| msg!("followed by \"{suffix}\"", suffix = suffix)),
            args.bbox.as_ref().map(|bbox| msg!("with the box {bbox}", bbox = list(bbox.iter().map(private)))),
        ];
        Ok(msg!(
            "Send {sent} to {host} (at most {requests}, and no other field), to make \"{output}\"",
            sent = list(sent.into_iter().flatten()),
            host = photon::host(scope.environment),
            requests = count(most, "request", "requests"),
            output = output
        ))
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        let layer = job.layer(&args.layer)?;
        let mut table = job.load(&layer, Select { geometry: false, fields: None })?;
        let Addresses { distinct, of_row } = args.addresses(&table);
        if distinct.is_empty() {
            bail!("no_addresses", "No row has an address in {fields}.", fields = list(&args.fields));
        }
        let queries: Vec<&str> = distinct.iter().map(String::as_str).collect();
        let (bbox, most_requests) = (args.bbox.as_deref(), args.allowance(job.environment));
        let Found { places, trouble } =
            photon::look_up(job, Lookup { queries: &queries, candidates: 1, bbox, most_requests })?;
        if places.iter().all(Option::is_none) {
            let Some(trouble) = trouble else { bail!("no_match", "No address has been looked up yet.") };
            return Err(trouble);
        }
        let match_of = |address: &Option<usize>| match address.map(|at| places[at].as_deref()) {
            None => Match::NoAddress,
            Some(None) => Match::NotLookedUp,
            Some(Some([])) => Match::Nothing,
            Some(Some([best, ..])) => Match::Found(best),
        };
        let matches: Vec<Match> = of_row.iter().map(match_of).collect();
        let new_fields = locate(&mut table, &matches);

        let rows = |wanted: &str| count(matches.iter().filter(|row| row.status() == wanted).count(), "row", "rows");
        let has = |wanted: &str| matches.iter().any(|row| row.status() == wanted);
        let mut receipt = Receipt::rows(table.len(), table.len());
        receipt.notes.push(msg!(
            "Matched {rows}, from {addresses}.",
            rows = rows("matched"),
            addresses = count(distinct.len(), "distinct address", "distinct addresses")
        ));
        if has("matched") {
            receipt.notes.push(msg!(
                "By level: {levels}. The geocoder gives its nearest guess, so check the field {field}.",
                levels = list(levels(&matches)),
                field = &new_fields[1]
            ));
        }
        if layer.data.geometry.is_some() {
            receipt.notes.push(msg!("The points take the place of the rows' own geometry."));
        }
        if has("no_match") {
            let missed = distinct.iter().zip(&places).filter(|(_, found)| found.as_ref().is_some_and(Vec::is_empty));
            receipt.warnings.push(msg!(
                "No match, and so no point, for {rows}, such as {examples}.",
                rows = rows("no_match"),
                examples = list(missed.take(EXAMPLES).map(|(address, _)| private(format!("\"{address}\""))))
            ));
        }
        if has("no_address") {
            receipt
                .warnings
                .push(msg!("The address is empty, or too long to be one, in {rows}.", rows = rows("no_address")));
        }
        let doubt = has("not_looked_up").then(|| {
            let rest =
                msg!("Not looked up: {rows}. Geocoding again asks only for those.", rows = rows("not_looked_up"));
            trouble.map_or(rest.clone(), |trouble| trouble.into_message().then(rest))
        });
        let credits = layer.credits.iter().filter(|credit| *credit != OSM_CREDIT).cloned().chain([OSM_CREDIT.into()]);
        let written = job.write_layer(&args.output.unwrap_or_default(), &table, credits.collect())?;
        Ok(Report { doubt, ..receipt.into() }.fact("layer", &*written.name).fact("new_fields", new_fields))
    }

    fn delivered(args: &Args, outcome: &Outcome, project: &Project) -> bool {
        let written = args.output.as_ref().and_then(|name| outcome.wrote(name, project));
        written.is_some_and(|data| Some(data.rows) == outcome.report.receipt.rows_in && data.geometry.is_some())
    }
}

struct Addresses {
    /// Letter case and spacing make no difference.
    distinct: Vec<String>,
    of_row: Vec<Option<usize>>,
}

impl Args {
    fn allowance(&self, environment: &Environment) -> usize {
        let most = if photon::is_public_server(environment) { MOST_FOR_PUBLIC_SERVER } else { u32::MAX as usize };
        self.most_requests.map_or(most, |asked| asked.min(most))
    }

    fn addresses(&self, table: &Table) -> Addresses {
        let columns: Vec<&Column> = self.fields.iter().filter_map(|name| table.column(name)).collect();
        let (mut distinct, mut places) = (Vec::new(), HashMap::new());
        let address = |row| {
            let cells = columns.iter().map(|column| column.get(row)).filter(|cell| !cell.is_null());
            let mut parts: Vec<String> = cells.map(|cell| tidy(&cell.to_string())).collect();
            parts.retain(|part| !part.is_empty());
            parts.extend(self.suffix.clone().filter(|_| !parts.is_empty()));
            let address = Some(parts.join(", ")).filter(|address| photon::fits(address))?;
            Some(*places.entry(address.to_lowercase()).or_insert_with(|| {
                distinct.push(address);
                distinct.len() - 1
            }))
        };
        let of_row = (0..table.len()).map(address).collect();
        Addresses { distinct, of_row }
    }
}

enum Match<'a> {
    Found(&'a Place),
    Nothing,
    NoAddress,
    NotLookedUp,
}

impl Match<'_> {
    fn status(&self) -> &'static str {
        match self {
            Match::Found(_) => "matched",
            Match::Nothing => "no_match",
            Match::NoAddress => "no_address",
            Match::NotLookedUp => "not_looked_up",
        }
    }

    fn place(&self) -> Option<&Place> {
        if let Match::Found(place) = self { Some(place) } else { None }
    }
}

/// Gives each row its point, and what it matched. Returns the names of the new fields.
fn locate(table: &mut Table, matches: &[Match]) -> Vec<String> {
    let mut shapes = Shapes::default();
    for row in matches {
        match row.place() {
            Some(place) => shapes.push_point(place.position().into()),
            None => shapes.push_null(),
        }
    }
    table.geometry = Some((shapes, Crs::wgs84()));
    let of_place = |text: fn(&Place) -> String| {
        let texts: Vec<_> = matches.iter().map(|row| row.place().map(text)).collect();
        Column::from_values(FieldType::Text, texts.iter().map(|text| text.as_deref().map_or(Value::Null, Value::Text)))
    };
    let statuses = Column::from_values(FieldType::Text, matches.iter().map(|row| Value::Text(row.status())));
    vec![
        table.add_field("match_status", statuses),
        table.add_field("match", of_place(Place::label)),
        table.add_field("match_level", of_place(|place| place.level().into())),
        table.add_field("match_osm", of_place(Place::osm_id)),
    ]
}

/// How many rows matched at each level, from the finest.
fn levels(matches: &[Match]) -> impl Iterator<Item = String> {
    const LEVELS: [&str; 9] =
        ["house", "street", "locality", "district", "city", "county", "state", "country", "other"];
    let mut rows = [0; LEVELS.len()];
    for place in matches.iter().filter_map(Match::place) {
        rows[LEVELS.iter().position(|level| *level == place.level()).unwrap_or(LEVELS.len() - 1)] += 1;
    }
    LEVELS.into_iter().zip(rows).filter(|(_, rows)| *rows > 0).map(|(level, rows)| format!("{level} {rows}"))
}
