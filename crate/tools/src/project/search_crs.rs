use crate::correcting::{self, with_suggestion};
use crate::{Job, Report, Safety, Scope, Tool};
use alidade_gis::crs;
use alidade_message::{Message, Result, bail, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The area of a continent's system lists every country.
const LONGEST_AREA: usize = 100;

pub struct SearchCrs;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// Words of its name or country, or a code: "Lambert 93", "Fiji", "27700".
    query: Option<String>,
    /// Only systems meant for where this layer lies, the most local first.
    layer: Option<String>,
    /// The same for a place: longitude, latitude.
    #[schemars(length(min = 2, max = 2))]
    near: Option<Vec<f64>>,
    /// Default 10.
    #[schemars(range(min = 1, max = 200))]
    limit: Option<usize>,
}

impl Tool for SearchCrs {
    const NAME: &str = "search_crs";
    const DESCRIPTION: &str = "Find coordinate systems by name, code or place, with their units.";
    const SAFETY: Safety = Safety::Read;
    const ESSENTIAL: bool = false;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        args.query.take_if(|query| query.trim().is_empty());
        if args.query.is_none() && args.layer.is_none() && args.near.is_none() {
            bail!("invalid_arguments", "Give a query, a layer, or a place to be near.");
        }
        if args.near.iter().flatten().zip([180.0, 90.0]).any(|(degrees, most)| degrees.abs() > most) {
            bail!("invalid_arguments", "\"near\" is a longitude and then a latitude, in degrees.");
        }
        with_suggestion(Self::NAME, args, |args| {
            args.layer.iter_mut().try_for_each(|layer| correcting::layer(scope, layer).map(drop))
        })?;
        Ok(msg!("Search the coordinate systems"))
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        let table = job.ask("epsg", Value::Null)?;
        let place = match (&args.layer, args.near.as_deref()) {
            (Some(name), _) => match job.layer(name)?.data.geometry.as_ref().and_then(|geometry| geometry.extent) {
                Some(extent) => Some(extent.view),
                None => bail!("no_geometry", "\"{layer}\" has no geometry, so it lies nowhere.", layer = name),
            },
            (_, Some(&[x, y])) => Some([x, y, x, y]),
            _ => None,
        };
        let (found, total) = crs::search(&table, &args.query.unwrap_or_default(), place, args.limit.unwrap_or(10));
        let systems: Value = found.into_iter().map(described).collect();
        // Which systems fit a layer gives away where it lies.
        Ok(match args.layer {
            Some(_) => Report::default().value("total", total).value("systems", systems),
            None => Report::default().fact("total", total).fact("systems", systems),
        })
    }
}

fn described(found: crs::Found) -> Value {
    let area = match found.area.char_indices().nth(LONGEST_AREA) {
        Some((end, _)) => format!("{}…", &found.area[..end]),
        None => found.area,
    };
    let mut system =
        json!({ "crs": found.crs, "name": found.name, "unit": found.unit, "area": area, "bbox": found.bbox });
    if found.deprecated {
        system["deprecated"] = true.into();
    }
    if let Some(successor) = found.replaced_by {
        system["replaced_by"] = successor.into();
    }
    if !found.supported {
        system["supported"] = false.into();
    }
    system
}
