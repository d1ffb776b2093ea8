//! Photon, a geocoder of OpenStreetMap data.

use super::download::{configured, explained, refused};
use crate::web::{escape, host_of, public_address};
use crate::{Environment, Job};
use alidade_message::{Error, Result, bail};
use serde::Deserialize;
use serde_json::json;

const PUBLIC_SERVER: &str = "https://photon.komoot.io";
/// Between requests to a server that others may share.
const PAUSE_MS: u32 = 1000;
const LONGEST_QUERY: usize = 300;

/// One candidate for a query.
#[derive(Deserialize)]
pub struct Place {
    geometry: Position,
    pub properties: Properties,
}

#[derive(Deserialize)]
struct Position {
    coordinates: [f64; 2],
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Properties {
    pub name: Option<String>,
    housenumber: Option<String>,
    street: Option<String>,
    postcode: Option<String>,
    city: Option<String>,
    county: Option<String>,
    state: Option<String>,
    country: Option<String>,
    /// house, street, locality, district, city, county, state, country or other.
    #[serde(rename = "type")]
    level: Option<String>,
    pub osm_key: String,
    pub osm_value: String,
    /// N, W or R.
    osm_type: String,
    osm_id: u64,
    /// West, north, east, south.
    extent: Option<[f64; 4]>,
}

impl Place {
    pub fn position(&self) -> [f64; 2] {
        self.geometry.coordinates
    }

    /// From the name to the country, each part once.
    pub fn label(&self) -> String {
        let Properties { name, housenumber, street, postcode, city, county, state, country, .. } = &self.properties;
        let address = street.as_ref().map(|street| match housenumber {
            Some(number) => format!("{number} {street}"),
            None => street.clone(),
        });
        let town = if city.is_some() { city } else { county };
        let mut parts: Vec<&str> = Vec::new();
        for part in [name, &address, postcode, town, state, country].into_iter().flatten() {
            parts.extend((!parts.contains(&part.as_str())).then_some(part.as_str()));
        }
        parts.join(", ")
    }

    /// How fine the match is.
    pub fn level(&self) -> &str {
        self.properties.level.as_deref().unwrap_or("other")
    }

    pub fn element(&self) -> (&'static str, u64) {
        let kind = match self.properties.osm_type.as_str() {
            "R" => "relation",
            "W" => "way",
            _ => "node",
        };
        (kind, self.properties.osm_id)
    }

    /// As "way/38862723".
    pub fn osm_id(&self) -> String {
        let (kind, id) = self.element();
        format!("{kind}/{id}")
    }

    pub fn bbox(&self) -> Option<[f64; 4]> {
        self.properties.extent.map(|[west, one, east, other]| [west, one.min(other), east, one.max(other)])
    }
}

fn server(environment: &Environment) -> &str {
    let server = configured(&environment.photon_url).unwrap_or(PUBLIC_SERVER);
    server.strip_suffix("/api").filter(|rest| !rest.ends_with('/')).unwrap_or(server)
}

pub fn host(environment: &Environment) -> String {
    host_of(server(environment))
}

pub fn is_public_server(environment: &Environment) -> bool {
    host(environment) == host_of(PUBLIC_SERVER)
}

pub fn fits(query: &str) -> bool {
    (1..=LONGEST_QUERY).contains(&query.chars().count())
}

pub fn check(query: &mut String) -> Result<()> {
    *query = super::tidy(query);
    if !fits(query) {
        bail!("invalid_arguments", "A place's name has 1 to {most} characters.", most = LONGEST_QUERY);
    }
    Ok(())
}

pub struct Lookup<'a> {
    pub queries: &'a [&'a str],
    pub candidates: usize,
    pub bbox: Option<&'a [f64]>,
    /// Answers that the host remembers do not count.
    pub most_requests: usize,
}

pub struct Found {
    /// For each query, its candidates from the best down. `None` if it has no answer yet.
    pub places: Vec<Option<Vec<Place>>>,
    /// The last thing that went wrong.
    pub trouble: Option<Error>,
}

#[derive(Deserialize)]
struct Answers {
    bodies: Vec<Option<String>>,
    failure: Option<String>,
    #[serde(default)]
    detail: String,
}

#[derive(Deserialize)]
struct Body {
    features: Vec<Place>,
}

/// All the queries are one need, so that the job is started over once and not once for each.
pub fn look_up(job: &mut Job, lookup: Lookup) -> Result<Found> {
    let server = server(job.environment);
    let within = lookup.bbox.map(|bbox| bbox.iter().map(f64::to_string).collect::<Vec<_>>().join(","));
    let within = within.map(|bbox| format!("&bbox={bbox}")).unwrap_or_default();
    let url = |query: &&str| format!("{server}/api?q={}&limit={}{within}", escape(query), lookup.candidates);
    let is_shared = public_address(&host_of(server), None).is_ok();
    let request = json!({
        "urls": lookup.queries.iter().map(url).collect::<Vec<_>>(),
        "pauseMs": if is_shared { PAUSE_MS } else { 0 },
        "mostRequests": lookup.most_requests,
    });
    let unreadable = || explained("unreadable", "", server);
    let answers = job.ask("geocode", request).map_err(|error| refused(error, server))?;
    let Answers { bodies, failure, detail } = serde_json::from_slice(&answers).map_err(|_| unreadable())?;
    let mut trouble = failure.map(|code| explained(&code, &detail, server));
    let is_on_globe = |place: &Place| place.position()[0].abs() <= 180.0 && place.position()[1].abs() <= 90.0;
    let read = |body: Option<String>| {
        let places = serde_json::from_str::<Body>(&body?).ok().map(|body| body.features);
        let places = places.filter(|places| places.iter().all(is_on_globe));
        if places.is_none() {
            trouble.get_or_insert_with(unreadable);
        }
        places
    };
    Ok(Found { places: bodies.into_iter().map(read).collect(), trouble })
}

/// The candidates for one name, of which there is at least one.
pub fn candidates(job: &mut Job, query: &str) -> Result<Vec<Place>> {
    let mut found = look_up(job, Lookup { queries: &[query], candidates: 8, bbox: None, most_requests: 1 })?;
    match (found.places.pop().flatten(), found.trouble) {
        (Some(places), _) if !places.is_empty() => Ok(places),
        (None, Some(trouble)) => Err(trouble),
        _ => bail!("no_match", "No place was found for \"{query}\".", query = query),
    }
}
