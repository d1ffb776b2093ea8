use super::choice::crs_of;
use super::placing::{Touching, read_wkt};
use super::written;
use crate::correcting::{self, with_suggestion};
use crate::{Job, Outcome, Report, Safety, Scope, Tool};
use alidade_gis::editing::{circle, new_corners};
use alidade_gis::query::push_entered;
use alidade_message::{Message, Result, bail, count, msg};
use alidade_project::{Column, GeometryKind, Layer, Patch, Project, Receipt, Shapes, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub struct AddFeatures;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Args {
    layer: String,
    #[schemars(length(min = 1))]
    features: Vec<Feature>,
    #[serde(flatten)]
    touching: Touching,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Feature {
    /// In longitude and latitude.
    wkt: String,
    /// Makes a circle round a POINT.
    #[serde(skip_serializing_if = "Option::is_none")]
    radius_m: Option<f64>,
    /// By field.
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<Map<String, Value>>,
}

impl Tool for AddFeatures {
    const NAME: &str = "add_features";
    const DESCRIPTION: &str = "Add points, lines, polygons or circles to a layer.";
    const SAFETY: Safety = Safety::Write;
    const ESSENTIAL: bool = false;
    type Args = Args;

    fn prepare(args: &mut Args, scope: &mut Scope) -> Result<Message> {
        with_suggestion(Self::NAME, args, |args| {
            let layer = correcting::layer(scope, &mut args.layer)?;
            crs_of(&layer)?;
            args.touching.prepare(scope)?;
            let mut names = args.features.iter().flat_map(|feature| feature.values.iter().flat_map(Map::keys));
            names.try_for_each(|name| layer.field(name).map(drop))
        })?;
        let features = count(args.features.len(), "feature", "features");
        Ok(msg!("Add {features} to \"{layer}\"", features = features, layer = &args.layer))
    }

    fn run(args: Args, job: &mut Job) -> Result<Report> {
        let layer = job.layer(&args.layer)?;
        add(&args.features, &args.touching, &layer, job)
    }

    fn delivered(args: &Args, outcome: &Outcome, project: &Project) -> bool {
        written::delivered(&args.layer, outcome, project)
    }
}

pub fn add(features: &[Feature], touching: &Touching, layer: &Layer, job: &mut Job) -> Result<Report> {
    let mut shapes = Shapes::default();
    for (place, feature) in features.iter().enumerate() {
        feature.push_to(&mut shapes, layer).map_err(|error| match features.len() {
            1 => error,
            _ => error.then(msg!("That is feature {place} of the list.", place = place + 1)),
        })?;
    }
    touching.place(shapes.vertices_mut(), job, layer, &Shapes::default())?;
    let mut table = written::features(layer, vec![0; features.len()], &shapes)?;
    for field in &layer.data.fields {
        let (mut column, is_meant) = (Column::new(field.kind), |name: &str| layer.data.field(name) == Some(field));
        for feature in features {
            let given = feature.values.iter().flatten().find(|(name, _)| is_meant(name));
            push_entered(&mut column, &field.name, given.map_or(&Value::Null, |(_, value)| value))?;
        }
        table.fields.push(alidade_project::Field { name: field.name.clone(), role: field.role, column });
    }
    let mut receipt = Receipt::rows(layer.data.rows, layer.data.rows + table.len());
    let corners = new_corners(shapes.iter().flatten(), &[]);
    let neighbours = touching.with_neighbours(&Table::default(), &corners, job, layer, &mut receipt)?;
    let replace = Some(&neighbours).filter(|neighbours| !neighbours.is_empty());
    table.ids = job.patch(layer, Patch { replace, append: Some(&table), remove: &[] })?;
    written::warn_of_flaws(&table, &mut receipt);
    written::report(receipt, &[&table])
}

impl Feature {
    pub fn fields(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.values.iter().flatten()
    }

    fn push_to(&self, shapes: &mut Shapes, layer: &Layer) -> Result<()> {
        let given = read_wkt(&self.wkt)?;
        match (self.radius_m, given.vertices()) {
            (None, _) => shapes.push(given.get(0)),
            (Some(radius), &[centre]) => {
                let (ring, open) = (circle(centre, radius)?, shapes.open(GeometryKind::Polygon));
                shapes.push_vertices(GeometryKind::LineString, &ring);
                shapes.close(open);
            }
            _ => bail!("invalid_arguments", "A circle's centre is one POINT."),
        }
        shapes.get(shapes.len() - 1).map_or(Ok(()), |shape| written::check_given(shape, layer))
    }
}
